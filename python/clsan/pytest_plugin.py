"""`pytest --clsan`: fails each test that has a finding."""

from __future__ import annotations

import functools
import os
from collections import Counter
from collections.abc import Generator
from typing import Any

import pytest

from . import _api, _live, _loading
from ._children import Children
from ._records import Finding, Gap, Reader, texts_of

Wrapper = Generator[None, Any, None]


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("clsan", "checking OpenCL with clsan")
    group.addoption("--clsan", action="store_true", help="check OpenCL, and fail each test that has a finding")
    group.addoption("--clsan-require-checked", action="store_true", help="also fail on launches that go unchecked")
    group.addoption("--clsan-allow-warnings", action="store_true", help="list warnings, but fail only on errors")
    group.addoption("--clsan-options", action="append", default=[], metavar="TEXT", help="as in CLSAN_OPTIONS")


def _start(given: Any) -> bool:  # noqa: ANN401
    """Returns whether clsan is asked for. Only --clsan-options may stand in addopts without turning it on."""
    if not (given.clsan or given.clsan_require_checked):
        return False
    try:
        _loading.start(" ".join(given.clsan_options))
    except _loading.Error as error:
        raise pytest.UsageError(f"--clsan: {error}") from None
    _live.is_shown_by_pytest = True
    _api.divert(lambda: None)
    return True


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may use OpenCL."""
    _start(early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "clsan_expect(*kinds, required=True): under --clsan, findings of these kinds, or of any if none is named, "
        "do not fail the test. Unless required is false, it fails without them.",
    )
    if _start(config.option):
        config.pluginmanager.register(Checker(config), "clsan-checker")


def _count(number: int, noun: str, plural: str = "s") -> str:
    return f"{number} {noun}{'' if number == 1 else plural}"


def _is_well_formed(mark: pytest.Mark) -> bool:
    """A kind that was given by keyword would leave a marker that accepts every finding."""
    return all(isinstance(kind, str) for kind in mark.args) and set(mark.kwargs) <= {"required"}


def _kinds(mark: pytest.Mark) -> list[str]:
    return [kind.lower() for kind in mark.args]


class Checker:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.reader = Reader()
        self.children: Children | None = None
        self.is_running = False
        self.unchecked = 0
        # What is said at the end. xdist's workers send theirs.
        self.counts: Counter[str] = Counter()
        self.remarks: list[str] = []
        self.failures: list[str] = []
        os.register_at_fork(after_in_child=self._after_fork)

    def _after_fork(self) -> None:
        """A test's child hands its findings to the parent. One that is forked to run tests judges them itself."""
        if self.is_running and self.children:
            _api.divert(functools.partial(self.children.send_from_fork, self.reader))

    def _take(self) -> tuple[list[Finding], list[str]]:
        """The findings since the last call, and the text of the gaps."""
        counts = _api.wait()
        findings, gaps = self.reader.findings(), self.reader.gaps()
        theirs: tuple[list[Finding], list[Gap]] = self.children.take() if self.children else ([], [])
        texts = [gap.text for gap in gaps + theirs[1]]
        before, self.unchecked = self.unchecked, counts.launches - counts.checked - counts.filtered
        if self.unchecked > before and not gaps:
            texts.append("clsan: note: a launch was not checked, for a reason that was given before")
        return findings + theirs[0], texts

    def _fails(self, finding: Finding) -> bool:
        """A call that failed has told the test itself, which may be what it tests."""
        return finding.is_error or not (self.config.option.clsan_allow_warnings or finding.kind == "failed-call")

    def _judge(self, marks: list[pytest.Mark], has_passed: bool) -> list[str]:
        """The texts of what fails the stretch that has just ended."""
        findings, gaps = self._take()
        others = [each for each in findings if all(mark.args and each.kind not in _kinds(mark) for mark in marks)]
        self.counts["expected"] += len(findings) - len(others)
        faults = texts_of([each for each in others if self._fails(each)])
        self.remarks += texts_of([each for each in others if not self._fails(each)])
        (faults if self.config.option.clsan_require_checked else self.remarks).extend(gaps)
        found = {finding.kind for finding in findings}
        for mark in marks:
            if has_passed and mark.kwargs.get("required", True):
                missing = [kind for kind in _kinds(mark) if kind not in found] if mark.args or found else ["a finding"]
                faults += [f"clsan: the test expects {kind}, but there was none" for kind in missing]
        return faults

    @pytest.hookimpl(trylast=True)
    def pytest_sessionstart(self) -> None:
        if not self.config.pluginmanager.has_plugin("dsession"):
            self.children = Children()
        _api.label("the collection of tests")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Wrapper:
        self.failures += self._judge([], False)
        _api.label(item.nodeid)
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_call(self) -> Wrapper:
        self.is_running = True
        yield
        self.is_running = False

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Wrapper:
        """A finding becomes the phase's exception, so that xfail, --lf, -x and JUnit treat it as any other."""
        # Subtests and fixtures count towards their test.
        if self.is_running or (call.when == "setup" and not call.excinfo):
            yield
            return
        marks = list(item.iter_markers("clsan_expect"))
        faults = self._judge(list(filter(_is_well_formed, marks)), call.when == "call" and not call.excinfo)
        if call.when == "call" and not all(map(_is_well_formed, marks)):
            faults.append("clsan: clsan_expect takes each kind as a string of its own, and no keyword but 'required'")
        text = "\n\n".join(faults)
        if call.when == "teardown":
            _api.label(None)
        failure = None
        if text and (not call.excinfo or call.excinfo.errisinstance(pytest.skip.Exception)):
            try:
                pytest.fail(text, pytrace=False)
            except pytest.fail.Exception:
                failure = call.excinfo = pytest.ExceptionInfo.from_current()
        report = (yield).get_result()
        if text and (not failure or call.excinfo is not failure):
            report.sections.append(("clsan", text))
        if text and report.skipped:
            self.remarks.append(text)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:  # noqa: ANN401
        sent = getattr(node, "workeroutput", {}).pop("clsan", None)
        if sent:
            self.counts.update(sent["counts"])
            self.remarks += sent["remarks"]
            self.failures += sent["failures"]

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self.failures += self._judge([], False)
        self.counts.update(_api.wait()._asdict())
        if self.children:
            self.counts.update(self.children.counts)
        if hasattr(self.config, "workeroutput"):
            sent = {"counts": dict(self.counts), "remarks": self.remarks, "failures": self.failures}
            self.config.workeroutput["clsan"] = sent
            return
        if (
            self.config.option.clsan_require_checked
            and not self.counts["launches"]
            and not self.config.option.collectonly
        ):
            self.failures.append("clsan: require-checked: no kernel ran")
        if self.failures and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _total(self) -> str:
        counts = self.counts
        findings = [_count(counts["errors"], "error"), _count(counts["warnings"], "warning")]
        findings += [f"{counts[key]} {key}" for key in ("expected", "suppressed") if counts[key]]
        filtered = f", {counts['filtered']} filtered out" if counts["filtered"] else ""
        launches = _count(counts["launches"], "launch", "es")
        return f"clsan: {', '.join(findings)}; {counts['checked']} of {launches} checked{filtered}"

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:  # noqa: ANN401
        for title, texts in (("clsan, not failing", self.remarks), ("clsan, failing the run", self.failures)):
            if texts:
                terminalreporter.section(title, red=texts is self.failures)
                terminalreporter.write_line("\n".join(dict.fromkeys(texts)))
        terminalreporter.write_line(self._total())

    def pytest_unconfigure(self) -> None:
        """Leaks are found only as the process ends, so the library prints those."""
        _api.divert(None)
        _api.call("clsan_skip_summary", None)

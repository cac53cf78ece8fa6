"""Runs the example of each kind: it gives the report that the manual shows, and its repair gives none."""

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from harness import ROOT, RUNCASE, case_flags, kinds, run

PAGE = ROOT / "docs/kinds.md"
SECTION = r"^##? {}\n.*?```c\n(?P<code>.*?)```\n\n```text\n(?P<report>.*?)```\n\n```diff\n(?P<diff>.*?)```"


TABLE = r"^\| Kind \|.*?\n\n"


def page_of(kind):
    """A check that has a folder has its section there."""
    own = ROOT / "checks" / kind / "README.md"
    return own if own.exists() else PAGE


def with_table(page):
    """The page, with its index made from common/kinds.def."""
    rows = ["| Kind | Severity | Default | Meaning |", "|---|---|---|---|"]
    for kind in kinds():
        link = f"#{kind.name}" if page_of(kind.name) == PAGE else f"../checks/{kind.name}/README.md"
        severity, state = "error" if kind.is_error else "warning", "on" if kind.is_on else "off"
        rows.append(f"| [{kind.name}]({link}) | {severity} | {state} | {kind.meaning} |")
    return re.sub(TABLE, lambda _: "\n".join(rows) + "\n\n", page, count=1, flags=re.MULTILINE | re.DOTALL)


def repaired(code, diff):
    before, after = ("".join(line[1:] for line in diff.splitlines(True) if line[0] != sign) for sign in "+-")
    assert code.count(before) == 1, "the repair does not fit the example"
    return code.replace(before, after)


def checked(code):
    with tempfile.TemporaryDirectory() as scratch:
        example = Path(scratch, "example.c")
        example.write_text(code)
        if "//! kernel" in code:
            return run([RUNCASE, example], case_flags(example))
        shutil.copy(Path(__file__).with_name("host.c.in"), Path(scratch, "host.c"))
        defines = ["-DRELEASES_BUFFER"] if "clReleaseMemObject(buffer)" in code else []
        built = run(["cc", "-g", *defines, "host.c", "-lOpenCL"], cwd=scratch)
        assert built.status == 0, built.err
        return run([Path(scratch, "a.out")], case_flags(example))


def shown(done):
    """The report without the lines that speak of the test's own host program."""
    lines = re.sub(r"[^\s(]*/(?=example\.c|host\.c|runcase\.c)", "", done.err).splitlines(True)
    return "".join(line for line in lines if not line.startswith("clsan: ") and not re.match(" .*runcase", line))


def outline(report):
    """What no schedule changes: the headline without its numbers or, with two sides, the kinds and the code."""
    if not re.search(r"note:|both accesses", report):
        return re.sub(r"\d+", "N", report.partition("\n")[0])
    return set(re.findall(r"\[([a-z-]+)\]$", report, re.MULTILINE)), set(
        re.findall(r"^ +\d+ \| .*", report, re.MULTILINE)
    )


def check(kind, update):
    page = page_of(kind).read_text()
    section = re.search(SECTION.format(kind), page, re.MULTILINE | re.DOTALL)
    assert section, f"{kind}: {page_of(kind)} has no section with an example, a report and a repair"
    faulty = checked(section["code"])
    assert set(faulty.kinds()) == {kind}, f"{kind}: the example gives {faulty.kinds()}\n{faulty.err}"
    if update:
        page_of(kind).write_text(page[: section.start("report")] + shown(faulty) + page[section.end("report") :])
    else:
        assert outline(shown(faulty)) == outline(section["report"]), f"{kind}: the report is now\n{faulty.err}"
    clean = checked(repaired(section["code"], section["diff"]))
    assert not (clean.status or clean.kinds() or clean.of_type("unchecked")), f"{kind}: the repair gives\n{clean.err}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=[kind.name for kind in kinds()])
    parser.add_argument("--update", action="store_true", help="write the reports and the index into the manual")
    args = parser.parse_args()
    if args.update:
        PAGE.write_text(with_table(PAGE.read_text()))
    for name in args.kinds:
        check(name, args.update)

"""Runs the examples of docs/kinds.md: each gives the report that the page shows, and its repair gives none."""

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from harness import ROOT, RUNCASE, case_flags, run

PAGE = ROOT / "docs/kinds.md"
SECTION = r"^## {}\n.*?```c\n(?P<code>.*?)```\n\n```text\n(?P<report>.*?)```\n\n```diff\n(?P<diff>.*?)```"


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
        built = run(["cc", "-g", "host.c", "-lOpenCL"], cwd=scratch)
        assert built.status == 0, built.err
        return run([Path(scratch, "a.out")], [])


def shown(done):
    """The report without the lines that speak of the test's own host program."""
    lines = re.sub(r"/\S*/(?=example\.c|host\.c|runcase\.c)", "", done.err).splitlines(True)
    return "".join(line for line in lines if not line.startswith("clsan: ") and not re.match(" .*runcase", line))


def outline(report):
    """What no schedule changes: the headline without its numbers or, with two sides, the kinds and the code."""
    if not re.search(r"note:|both accesses", report):
        return re.sub(r"\d+", "N", report.partition("\n")[0])
    return set(re.findall(r"\[([a-z-]+)\]$", report, re.MULTILINE)), set(
        re.findall(r"^ +\d+ \| .*", report, re.MULTILINE)
    )


def check(kind, update):
    page = PAGE.read_text()
    section = re.search(SECTION.format(kind), page, re.MULTILINE | re.DOTALL)
    faulty = checked(section["code"])
    assert set(faulty.kinds()) == {kind}, f"{kind}: the example gives {faulty.kinds()}\n{faulty.err}"
    if update:
        PAGE.write_text(page[: section.start("report")] + shown(faulty) + page[section.end("report") :])
    else:
        assert outline(shown(faulty)) == outline(section["report"]), f"{kind}: the report is now\n{faulty.err}"
    clean = checked(repaired(section["code"], section["diff"]))
    assert not (clean.status or clean.kinds() or clean.of_type("unchecked")), f"{kind}: the repair gives\n{clean.err}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=re.findall(r"^## (.*)", PAGE.read_text(), re.MULTILINE))
    parser.add_argument("--update", action="store_true", help="write the reports into the page")
    args = parser.parse_args()
    for name in args.kinds:
        check(name, args.update)

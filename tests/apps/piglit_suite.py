"""Runs piglit's OpenCL API tests and its program tests with and without clsan, and compares their outcomes.

    PYTHONPATH=tests/support python3 tests/apps/piglit_suite.py [--programs N] [--keep FOLDER]

It takes about an hour on two cores. The programs are those with the fewest kernels.
"""

import argparse
import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import run

PIGLIT = next(Path("/usr/lib").glob("*/piglit"), None)


def commands(programs):
    tests = {path.name: [path] for path in sorted(PIGLIT.glob("bin/cl-api-*")) + sorted(PIGLIT.glob("bin/cl-custom-*"))}
    files = [*PIGLIT.glob("tests/cl/program/**/*.cl"), *PIGLIT.glob("generated_tests/cl/**/*.cl")]
    files += PIGLIT.glob("*tests/cl/**/*.program_test")
    files.sort(key=lambda file: (file.read_text(errors="replace").count("kernel_name"), file))
    for file in files[:programs]:
        tests[str(file.relative_to(PIGLIT))] = [PIGLIT / "bin/cl-program-tester", file]
    return tests


def outcome(command, flags, kept):
    """The exit status and each subtest's result, with what clsan said. One that is kept is not run again."""
    if not kept.exists():
        done = run(command, flags, cwd=PIGLIT)
        results = [done.status, *re.findall(r"^PIGLIT: (.*)", done.out, re.MULTILINE)]
        records = [record for record in done.records if record["type"] != "source"]
        kept.write_text(json.dumps({"results": results, "records": records}))
    return json.loads(kept.read_text())


def compare(tests, folder):
    totals = Counter()
    for name, command in tests.items():
        stem = name.replace("/", "_")
        bare = outcome(command, None, folder / f"{stem}.bare")
        checked = outcome(command, ["--error-exitcode=0"], folder / f"{stem}.checked")
        same = bare["results"] == checked["results"]
        totals.update({"tests": 1, "passed bare": "pass" in str(bare["results"][-1]), "differ": not same})
        if not same:
            print(f"{name}: differs: {[line for line in checked['results'] if line not in bare['results']][:3]}")
        for record in checked["records"]:
            if record["type"] == "summary":
                totals.update({"launches": record["launches"], "checked": record["checked"]})
            elif record["type"] in ("finding", "unchecked"):
                print(f"{name}: {record.get('kernel')}: {record.get('kind', 'unchecked')} {record.get('reason', '')}")
    print(", ".join(f"{count} {what}" for what, count in totals.items()))
    return 1 if totals["differ"] else 0


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--programs", type=int, default=520)
    parser.add_argument("--keep", type=Path, help="keep each outcome here, so that a run can be resumed")
    given = parser.parse_args()
    if not PIGLIT:
        sys.exit("piglit is not installed")
    with tempfile.TemporaryDirectory() as scratch:
        folder = given.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        return compare(commands(given.programs), folder)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Runs host programs and their repairs under clsan, and prints each that falls short. See README.md."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from harness import run

HERE = Path(__file__).resolve().parent


def flags_for(tool, text):
    line = re.search(rf"^//! {tool}(.*)", text, re.MULTILINE)
    return line[1].split() if line else None


def build(source, fixed, folder):
    program = Path(folder, source.stem)
    extra = flags_for("cc", source.read_text()) or []
    subprocess.run(["cc", "-g", f"-DFIXED={fixed}", *extra, "-o", program, source, "-lOpenCL", "-pthread"], check=True)
    return program


def checked(source, fixed, flags):
    with tempfile.TemporaryDirectory() as folder:
        return run([build(source, fixed, folder)], flags, {"ASAN_OPTIONS": "detect_leaks=0"}, timeout=90)


def says(finding, kind, line, text):
    notes = [note["message"] for note in finding.get("notes", [])]
    words = " ".join([finding["message"], *notes, *finding.get("details", [])])
    return finding["kind"] == kind and finding.get("called_from", {}).get("line") == line and text in words


def fault(source):
    text = source.read_text()
    expected, allowed = (set(re.findall(rf"// {word}: ([a-z-]+)", text)) for word in ("expect", "allow"))
    flags = flags_for("clsan", text)
    done = checked(source, 0, ["--check=all"] if flags is None else flags)
    if missed := expected - set(done.kinds()):
        return f"missed: {sorted(missed)}\n{done.err}"
    if false := set(done.kinds()) - expected - allowed:
        return f"false report: {sorted(false)}\n{done.err}"
    for number, line in enumerate(text.splitlines(), 1):
        mark = re.search(r'// expect: ([a-z-]+) "(.*)"', line)
        if mark and not any(says(finding, mark[1], number, mark[2]) for finding in done.of_type("finding")):
            return f"line {number} does not give {mark[2]!r}\n{done.err}"
    repair = checked(source, 1, ["--check=all"])
    if repair.kinds() or repair.of_type("unchecked") or repair.status or "right" not in repair.out.split():
        return f"the repair gives status {repair.status}, {repair.out.strip()!r}\n{repair.err}"
    return None


def main():
    places = [Path(place) for place in sys.argv[1:]] or [HERE / "programs"]
    sources = [file for place in places for file in (sorted(place.glob("*.c")) if place.is_dir() else [place])]
    failed = 0
    for source in sources:
        if why := fault(source):
            failed += 1
            print(f"{source.name}: {why}", flush=True)
    print(f"{len(sources) - failed} passed, {failed} failed")
    return 1 if failed or not sources else 0


if __name__ == "__main__":
    sys.exit(main())

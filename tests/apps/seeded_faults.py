#!/usr/bin/env python3
"""Plants one fault at a time in the kernels that a real application launches, and says whether clsan finds it.

A fault is a barrier taken out, or an index raised by one. It is caught if clsan reports something that it did not
report before. Otherwise Oclgrind, which shares no code with clsan, is asked whether the changed kernel has a fault.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from harness import LIBRARY, PROGRAMS, ROOT, Run, read_records, run  # noqa: E402

SITE_FIELDS = re.findall(
    r"\w+(?=[,;])",
    re.sub(r"/\*.*?\*/", "", (ROOT / "common/facts.h").read_text().split("struct site_facts {")[1].split("}")[0]),
)
BARRIER, LAST_ACCESS, SHARED_SPACES = 5, 3, (1, 2)


@dataclass(frozen=True, order=True)
class Fault:
    what: str
    kernel: str
    line: int
    text: str  # of the line, with the fault
    program: Path

    def plant(self) -> Path:
        lines = self.program.read_text("latin-1").split("\n")
        lines[self.line - 1] = self.text
        seeded = self.program.with_suffix(".seeded")
        seeded.write_text("\n".join(lines), "latin-1")
        return seeded


class Application:
    def __init__(self, script: str, folder: Path) -> None:
        self.command = ["bash", str(Path(__file__).with_name(f"{script}.sh"))]
        self.folder = folder
        self.sources = folder / "sources"
        self.sources.mkdir()

    def run(self, options: str = "") -> Run:
        """The last layer is the nearest to the application, so clsan sees the planted fault."""
        report = self.folder / "report.jsonl"
        report.unlink(missing_ok=True)
        layers = f"{LIBRARY}:{PROGRAMS / 'libseeding_layer.so'}"
        env = {"OPENCL_LAYERS": layers, "SEEDED": self.sources, "CLSAN_CACHE_DIR": self.folder / "cache"}
        done = run(self.command, env={**env, "CLSAN_OPTIONS": f"json={report} {options}"})
        done.records = read_records(report)
        return done

    def simulate(self) -> set[str] | None:
        """Oclgrind's complaints, by their first line's words and their kernel; None if it did not get to the end."""
        log = self.folder / "oclgrind.log"
        log.write_text("")
        env = {
            "OPENCL_LAYERS": PROGRAMS / "libseeding_layer.so",
            "SEEDED": self.sources,
            "OCLGRIND_LOG": log,
            "OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
            "OCLGRIND_DATA_RACES": "1",
            "OCLGRIND_MAX_ERRORS": "200000",
        }
        done = run(self.command, env=env, timeout=900)
        found = re.findall(
            r"^(\w[^\n]*?)(?: (?:at|of) [^\n]*)?\n\s*Kernel: (\w+)", log.read_text(errors="replace"), re.MULTILINE
        )
        return {" in ".join(each) for each in found} if done.status in (0, 1) else None

    def faults(self) -> list[Fault]:
        """At the sites that the rewriter listed for the kernels that were launched."""
        programs = {path.read_text("latin-1"): path for path in self.sources.iterdir()}
        faults = set()
        for entry in (self.folder / "cache").glob("rewritten-*"):
            answer = json.JSONDecoder().raw_decode(entry.read_bytes().decode(errors="replace"))[0]
            for kernel in answer["kernels"]:
                for at in range(0, len(kernel["sites"]), len(SITE_FIELDS)):
                    site = dict(zip(SITE_FIELDS, kernel["sites"][at:], strict=False))
                    text = answer["files"][site["file"]][1]
                    if text in programs and (change := changed(text.split("\n")[site["line"] - 1], site)):
                        faults.add(Fault(change[0], kernel["name"], site["line"], change[1], programs[text]))
        return sorted(faults)


def changed(line: str, site: dict[str, int]) -> tuple[str, str] | None:
    start = site["column"] - 1
    before, own, after = line[:start], line[start : start + site["width"]], line[start + site["width"] :]
    if site["kind"] == BARRIER and re.fullmatch(r"barrier\s*\(.*\)", own):
        return "barrier", before + after
    if site["kind"] <= LAST_ACCESS and site["space"] in SHARED_SPACES and re.fullmatch(r"\w+\[.*\]", own):
        return "index", f"{before}{own[:-1]} + 1]{after}"
    return None


def findings(done: Run) -> set[tuple[str, str, int]]:
    return {(each["kind"], each["kernel"], each["access"].get("line", 0)) for each in done.of_type("finding")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("application", choices=["clblast", "opencv"])
    parser.add_argument("--each", type=int, default=15, help="how many faults of each sort")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-oclgrind", action="store_true")
    options = parser.parse_args()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        application = Application(options.application, Path(folder))
        known, faults = findings(application.run()), application.faults()
        simulated = None if options.no_oclgrind else application.simulate()
        random.Random(options.seed).shuffle(faults)
        for what in ("barrier", "index"):
            for fault in [fault for fault in faults if fault.what == what][: options.each]:
                seeded = fault.plant()
                done = application.run()
                new = sorted({kind for kind, _, _ in findings(done) - known})
                verdict = "caught" if new else "unchecked" if done.coverage_fault() else "not caught"
                if verdict == "not caught" and simulated is not None:
                    again = application.simulate()
                    new = sorted(again - simulated) if again is not None else []
                    verdict = "undecided" if again is None else "missed" if new else "no fault for Oclgrind either"
                seeded.unlink()
                tally[verdict] += 1
                results = "wrong" if done.status else "right"
                print(
                    f"{fault.kernel}:{fault.line} {what}: {verdict} {new}, results {results}: {fault.text.strip()}",
                    flush=True,
                )
    print(dict(tally))
    return 1 if tally["missed"] or tally["unchecked"] or not tally["caught"] else 0


if __name__ == "__main__":
    sys.exit(main())

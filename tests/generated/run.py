#!/usr/bin/env python3
"""Runs generated kernels under clsan, with and without its shortcuts, and prints each that falls short.

A kernel passes if, by kind and buffer, nothing false is reported and nothing is missed; its buffers hold what the model
computed; it was checked in full; and both runs agree. OCL_ICD_VENDORS or CASE_PLATFORM picks the driver.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from generate import generate
from language import Kernel
from verdict import RACES, Finding, Verdict
from writer import case_text

HOST = Path(__file__).with_name("host.py")
SECONDS_A_KERNEL = 60


@dataclass
class Outcome:
    buffers: dict[str, str] = field(default_factory=dict)
    records: list[dict[str, Any]] = field(default_factory=list)
    failure: str = ""


def run_cases(checker: list[str], files: list[Path]) -> dict[str, Outcome]:
    """Runs the files in one process; if that fails, each in its own, to find the one to blame."""
    with tempfile.NamedTemporaryFile("r") as report:
        limit = ["timeout", "--signal=KILL", str(SECONDS_A_KERNEL + 10 * len(files))]
        prefix = [*checker, "--error-exitcode=0", f"--json={report.name}", "--"] if checker else []
        command = [*limit, *prefix, sys.executable, "-B", str(HOST), *map(str, files)]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        records = [json.loads(line) for line in Path(report.name).read_text().splitlines()]
    if done.returncode and len(files) > 1:
        return {file.stem: run_cases(checker, [file])[file.stem] for file in files}
    if done.returncode:
        return {files[0].stem: Outcome(failure=f"exit status {done.returncode}: {done.stderr.strip()[-300:]}")}
    launched = sum(record["launches"] for record in records if record["type"] == "summary")
    failure = "the summary leaves launches out" if checker and launched < len(files) else ""
    return {
        line["kernel"]: Outcome(line["buffers"], [r for r in records if r.get("kernel") == line["kernel"]], failure)
        for line in map(json.loads, done.stdout.splitlines())
    }


def findings(kernel: Kernel, outcome: Outcome) -> set[Finding]:
    roots = {array.name: (binding.parent or array).name for array, binding in kernel.bindings.items()}
    return {
        (record["kind"], roots.get(record.get("buffer", {}).get("name"), ""))
        for record in outcome.records
        if record["type"] == "finding"
    }


def wrong_buffer(kernel: Kernel, verdict: Verdict, outcome: Outcome) -> str | None:
    for index, array in enumerate(kernel.arguments()):
        if array.name in verdict.results:
            pairs = zip(verdict.results[array.name], bytes.fromhex(outcome.buffers[str(index)]), strict=True)
            for at, (right, found) in enumerate(pairs):
                if right not in (None, found):
                    return f"byte {at} of {array.name} is {found}, not {right}"
    return None


def shortfall(kernel: Kernel, verdict: Verdict, outcome: Outcome) -> str | None:
    if outcome.failure:
        return outcome.failure
    if gaps := [record for record in outcome.records if record["type"] == "unchecked"]:
        return f"unchecked: {gaps[0]['reason']}"
    found = findings(kernel, outcome)
    if false := found - verdict.allowed:
        return f"false report: {sorted(false)}"
    if missed := [sorted(choices) for choices in verdict.required if not choices & found]:
        return f"missed: {missed}"
    return wrong_buffer(kernel, verdict, outcome)


def settled(verdict: Verdict, found: set[Finding]) -> set[Finding]:
    """Leaves out what the schedule may decide: the findings that a race allows beside itself."""
    racy = {root for kind, root in verdict.allowed if kind in RACES}
    sure = {finding for choices in verdict.required if len(choices) == 1 for finding in choices}
    return {(kind, root) for kind, root in found if root not in racy or (kind, root) in sure}


def driver_gets_wrong(kernel: Kernel, verdict: Verdict, folder: Path) -> bool:
    """Whether a correct kernel gives wrong results with no checker, as some with barriers in loops do on PoCL."""
    if verdict.required:
        return False
    bare = run_cases([], [folder / f"{kernel.name}.cl"])[kernel.name]
    return not bare.failure and wrong_buffer(kernel, verdict, bare) is not None


def check_batch(clsan: str | None, folder: Path, seeds: range) -> tuple[Counter[str], list[str]]:
    cases = [generate(seed) for seed in seeds]
    files = [folder / f"{kernel.name}.cl" for kernel, _ in cases]
    for file, case in zip(files, cases, strict=True):
        file.write_text(case_text(*case))
    modes = {"default": [clsan], "--no-shortcuts": [clsan, "--no-shortcuts"]} if clsan else {"bare": []}
    runs = {mode: run_cases(checker, files) for mode, checker in modes.items()}
    tally: Counter[str] = Counter()
    faults = []
    for kernel, verdict in cases:
        tally.update({min(choices)[0] for choices in verdict.required} or {"correct"})
        outcomes = {mode: run[kernel.name] for mode, run in runs.items()}
        reasons = [f"{mode}: {why}" for mode, run in outcomes.items() if (why := shortfall(kernel, verdict, run))]
        verdicts = {frozenset(settled(verdict, findings(kernel, outcome))) for outcome in outcomes.values()}
        if not reasons and len(verdicts) > 1:
            reasons = [f"a shortcut changes the verdict: {[sorted(found) for found in verdicts]}"]
        if reasons and clsan and driver_gets_wrong(kernel, verdict, folder):
            tally["miscompiled by the driver with no checker"] += 1
            blind = replace(verdict, results={})
            reasons = [f"{mode}: {why}" for mode, run in outcomes.items() if (why := shortfall(kernel, blind, run))]
        faults += [f"{kernel.name}: {'; '.join(reasons)}"] if reasons else []
    return tally, faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clsan", default="build/bin/clsan", help="the checker")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20, help="how many seeds")
    parser.add_argument("-j", "--jobs", type=int, default=1, help="processes at a time")
    parser.add_argument("--batch", type=int, default=20, help="kernels in each process")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the case files here")
    parser.add_argument("--bare", action="store_true", help="check the model itself: correct kernels, with no checker")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    seeds = seeds[options.first % 2 :: 2] if options.bare else seeds
    batches = [seeds[at : at + options.batch] for at in range(0, len(seeds), options.batch)]
    total: Counter[str] = Counter()
    failed = 0
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(options.jobs) as pool:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for tally, faults in pool.map(partial(check_batch, None if options.bare else options.clsan, folder), batches):
            total += tally
            failed += len(faults)
            print("".join(f"{fault}\n" for fault in faults), end="", flush=True)
    print(", ".join(f"{count} {kind}" for kind, count in total.most_common()))
    print(f"{len(seeds) - failed} passed, {failed} failed")
    return 1 if failed or not seeds else 0


if __name__ == "__main__":
    sys.exit(main())

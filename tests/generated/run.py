#!/usr/bin/env python3
"""Compares clsan with the oracle on generated kernels, or on case files, and prints each that falls short.

OCL_ICD_VENDORS or CASE_PLATFORM picks the driver. tests/README.md says more.
"""

from __future__ import annotations

import argparse
import json
import os
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from cases import Case
from checker import MODES, Checker, shortfall
from generate import decided, generate
from oracle import BUILD, Oracle
from topics import TOPICS
from verdict import SCHEDULES, Verdict, case_text


def from_files(folder: Path, files: list[Path], dropped: Counter) -> list[tuple[Case, Verdict]]:
    cases = [Case.parse(file.stem, file.read_text()).renamed(file.stem) for file in files]
    traces = Oracle(folder, cases).run(cases, SCHEDULES)
    return [(case, verdict) for case in cases if (verdict := decided(case, traces[case.name], dropped))]


def compare(options: argparse.Namespace, checker: Checker, cases: list[tuple[Case, Verdict]], tally: Counter) -> None:
    failed = set()
    for mode in options.modes:
        outcomes = checker.outcomes(mode, cases)
        for case, verdict in (pair for pair in cases if pair[0].name in outcomes):
            tally[f"judged ({mode})"] += 1
            tally["proved whole"] += outcomes[case.name].proved
            found = shortfall(verdict, outcomes[case.name])
            found = checker.confirmed(mode, case, verdict) if found and found.is_failure() else found
            if not found:
                continue
            tally[f"{found.sort} ({mode})"] += 1
            comment = f"{mode}: {found.sort}: {' '.join(found.detail.split())}"
            print(f"{case.name}: {comment}", flush=True)
            if options.failures and case.name not in failed:
                (options.failures / f"{case.name}.cl").write_text(case_text(case, verdict, comment))
            failed |= {case.name} if found.is_failure() else set()
    tally["failed"] += len(failed)


def check_batch(options: argparse.Namespace, batch: list) -> Counter:
    tally, dropped = Counter(), Counter()
    if options.seconds and time.time() > options.started + options.seconds:
        return tally
    with tempfile.TemporaryDirectory() as scratch:
        cases = (from_files if options.files else partial(generate, topics=options.topics))(
            Path(scratch), batch, dropped
        )
        for case, verdict in cases:
            tally.update(["kernels", *(f"with {kind}" for kind in verdict.kinds() or ["no fault"])])
            if options.keep:
                (options.keep / f"{case.name}.cl").write_text(case_text(case, verdict))
        compare(options, Checker(options.clsan.resolve(), Path(scratch)), cases, tally)
    return tally + Counter({f"dropped: {why}": count for why, count in dropped.items()})


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="case files, in place of seeds")
    parser.add_argument("--clsan", type=Path, default=os.environ.get("CLSAN", BUILD / "bin/clsan"))
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20, help="how many seeds")
    parser.add_argument("--seconds", type=float, help="start no batch after this long")
    parser.add_argument("-j", "--jobs", type=int, default=1, help="batches at a time")
    parser.add_argument("--batch", type=int, default=20, help="kernels in each process")
    parser.add_argument("--modes", nargs="*", choices=[*MODES, "prover", "bare"], default=list(MODES))
    parser.add_argument("--topics", nargs="+", choices=TOPICS, default=[], help="give every kernel one of these")
    parser.add_argument("--failures", type=Path, metavar="FOLDER", help="write each case that falls short here")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="write every case here")
    parser.add_argument("--tally", type=Path, metavar="FILE", help="add the counts to those in this JSON file")
    return parser.parse_args(namespace=argparse.Namespace(started=time.time()))


def main() -> int:
    options = parse_options()
    for folder in filter(None, [options.failures, options.keep]):
        folder.mkdir(parents=True, exist_ok=True)
    work = options.files or list(range(options.first, options.first + options.count))
    batches = [work[at : at + options.batch] for at in range(0, len(work), options.batch)]
    earlier = Counter(json.loads(options.tally.read_text()) if options.tally and options.tally.exists() else {})
    total = Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        for tally in filter(None, pool.map(partial(check_batch, options), batches)):
            total += tally
            if options.tally:
                options.tally.write_text(json.dumps(earlier + total, indent=1, sort_keys=True) + "\n")
    print("".join(f"{count:7} {what}\n" for what, count in sorted(total.items())), end="")
    print(f"{total['failed']} of {total['kernels']} kernels failed, in {sum(os.times()[:4]):.0f} core-seconds")
    return 1 if total["failed"] or not total["kernels"] else 0


if __name__ == "__main__":
    sys.exit(main())

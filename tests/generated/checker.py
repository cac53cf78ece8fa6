"""Runs cases on an OpenCL driver, under clsan or bare, and says how each falls short of its verdict."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from cases import Case
from oracle import BUILD
from proofs import findings_left_open
from verdict import VALUE_CHECKS, Mark, Verdict

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from spirv import Uncompiled, compile_module

MODES = {"default": [], "no-shortcuts": ["--no-shortcuts"], "values": [VALUE_CHECKS]}
EARLIER_LAUNCHES = 12  # enough for clsan to trust what it remembers


@dataclass
class Outcome:
    buffers: list[bytes] = field(default_factory=list)
    marks: set[Mark] = field(default_factory=set)
    unchecked: str = ""
    ended: str = ""  # how, if not by running to its end
    proved: bool = False


class Shortfall(NamedTuple):
    """Sorts that begin with `apart` are not failures of clsan's promises."""

    sort: str
    detail: str = ""

    def is_failure(self) -> bool:
        return not self.sort.startswith("apart")


@dataclass
class Checker:
    clsan: Path
    folder: Path

    def run_process(self, mode: str, cases: list[Case]) -> dict[str, Outcome]:
        """The outcomes up to the case that ended the process, if one did."""
        report = self.folder / "report.jsonl"
        report.write_text("")
        prefix = [] if mode == "bare" else [self.clsan, *MODES[mode], "--error-exitcode=0", f"--json={report}", "--"]
        caches = {name: str(self.folder / name) for name in ("POCL_CACHE_DIR", "CLSAN_CACHE_DIR", "CUDA_CACHE_PATH")}
        done = subprocess.run(
            [*prefix, BUILD / "tests/bin/run_jobs"],
            input="".join(map(jobs, cases)),
            cwd=self.folder,
            env=os.environ | caches,
            capture_output=True,
            errors="replace",
            check=False,
        )
        printed = re.findall(r"^(result|unbuilt) (\S+)(.*) end$", done.stdout, re.MULTILINE)
        counts = Counter(name for _, name, _ in printed)
        finished = {case.name for case in cases if counts[case.name] == 1 + EARLIER_LAUNCHES * bool(case.earlier)}
        outcomes = {
            name: Outcome([bytes.fromhex(word) for word in buffers.split()], ended="unbuilt" * (word == "unbuilt"))
            for word, name, buffers in printed
            if name in finished
        }
        if done.returncode or len(outcomes) < len(cases):
            blamed = cases[min(len(outcomes), len(cases) - 1)]
            outcomes[blamed.name] = Outcome(ended=f"status {done.returncode}: {done.stderr.strip()[-200:]}")
        by_kernel = {case.kernel: outcomes[case.name] for case in cases if case.name in outcomes}
        for line in report.read_text().splitlines(keepends=True):
            if line.endswith("\n"):
                take_record(json.loads(line), by_kernel)
        return outcomes

    def run(self, mode: str, cases: list[Case]) -> dict[str, Outcome]:
        outcomes = {}
        for case in cases:
            (source := self.folder / f"{case.name}.cl").write_text(case.source)
            if options := os.environ.get("CASE_SPIRV"):
                with suppress(Uncompiled):
                    compile_module(source, source.with_suffix(".spv"), f"-g {options} {case.options}")
        while rest := [case for case in cases if case.name not in outcomes]:
            outcomes |= self.run_process(mode, rest)
        return outcomes

    def outcomes(self, mode: str, cases: list[tuple[Case, Verdict]]) -> dict[str, Outcome]:
        """Of the cases that the mode can judge: a bare faulty kernel may do anything, and no proof is needed."""
        cases = [(case, verdict) for case, verdict in cases if mode == "values" or not verdict.needs_value_checks]
        if mode == "prover":
            return {case.name: proof_outcome(case, verdict) for case, verdict in cases if verdict.required}
        return self.run(mode, [case for case, verdict in cases if mode != "bare" or not verdict.allowed])

    def alone(self, mode: str, case: Case, verdict: Verdict) -> Shortfall | None:
        outcome = self.outcomes(mode, [(case, verdict)]).get(case.name)
        return outcome and shortfall(verdict, outcome)

    def confirmed(self, mode: str, case: Case, verdict: Verdict) -> Shortfall | None:
        """Runs a case alone, since an earlier one may have damaged the process, and bare if that can clear clsan."""
        found = self.alone(mode, case, verdict)
        if found and found.is_failure() and mode != "bare" and (bare := self.alone("bare", case, verdict)):
            return Shortfall("apart: the bare driver differs too", f"{found.sort}; bare: {bare.sort}")
        if found and found.sort == "crash or hang" and self.crashes_the_compiler(case):
            return Shortfall("apart: the driver does not build it", found.detail)
        return found

    def crashes_the_compiler(self, case: Case) -> bool:
        """A faulty kernel must not run bare, but it may be built so."""
        command = [BUILD / "tests/bin/run_jobs", "--only-build"]
        done = subprocess.run(command, input=case.job().encode(), cwd=self.folder, capture_output=True, check=False)
        return done.returncode < 0


def proof_outcome(case: Case, verdict: Verdict) -> Outcome:
    try:
        return Outcome(marks=findings_left_open(case, verdict))
    except ValueError as refusal:
        return Outcome(unchecked=str(refusal))


def jobs(case: Case) -> str:
    return replace(case, arguments=case.earlier).job() * (EARLIER_LAUNCHES if case.earlier else 0) + case.job()


def take_record(record: dict, outcomes: dict[str, Outcome]) -> None:
    outcome = outcomes.get(record.get("kernel"), Outcome())
    if record["type"] == "finding":
        sides = [record[side] for side in ("access", "other") if record.get(side)] or [{}]
        outcome.marks |= {(side.get("line", 0), record["kind"]) for side in sides}
    elif record["type"] == "unchecked":
        outcome.unchecked = record["reason"]
    elif record["type"] == "summary":
        for name, counts in record.get("kernels", {}).items():
            outcomes.get(name, Outcome()).proved = bool(counts.get("proved"))


def shortfall(verdict: Verdict, outcome: Outcome) -> Shortfall | None:
    if outcome.ended == "unbuilt":
        return Shortfall("apart: the driver does not build it")
    # Guard bands, which stand in for a missing twin, name no line.
    allowed = verdict.allowed | {(0, kind) for _, kind in verdict.allowed if outcome.unchecked}
    if false := set() if verdict.open_ended else outcome.marks - allowed:
        return Shortfall(f"false {min(kind for _, kind in false)}", f"lines {sorted({line for line, _ in false})}")
    if outcome.unchecked and (verdict.allowed or not (outcome.ended or wrong_buffer(verdict, outcome))):
        reason = re.sub(r"\S*/\S*|<Spelling.*?>:?|'.*?'|-?\d+", "_", outcome.unchecked.partition(";")[0])
        return Shortfall(f"apart: unchecked: {reason[:160]}", outcome.unchecked.partition(";")[0])
    if outcome.ended:
        return Shortfall("crash or hang", outcome.ended)
    if missed := sorted(sorted(choices) for choices in verdict.required if not choices & outcome.marks):
        return Shortfall(f"missed {min(kind for _, kind in missed[0])}", f"lines {sorted({n for n, _ in missed[0]})}")
    return wrong_buffer(verdict, outcome)


def wrong_buffer(verdict: Verdict, outcome: Outcome) -> Shortfall | None:
    for index, (right, found) in enumerate(
        zip(verdict.buffers, outcome.buffers, strict=bool(outcome.buffers and verdict.buffers))
    ):
        for at in (at for at, byte in enumerate(right or []) if byte not in (None, found[at])):
            sort = "changed result" + " beside an overrun" * bool(verdict.allowed)
            return Shortfall(sort, f"byte {at} of buffer {index} is {found[at]}, not {right[at]}")
    return None

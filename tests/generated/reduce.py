#!/usr/bin/env python3
"""Shrinks a case on which clsan falls short, for as long as it falls short in the same way, and prints what is left.

Edits are made to the text, blindly. The oracle is cheap, and throws out those that are not valid or not defined before
any reaches a driver.
"""

from __future__ import annotations

import argparse
import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cases import Case
from checker import MODES, Checker
from oracle import BUILD, Oracle
from verdict import SCHEDULES, UndecidedError, Verdict, case_text, judge

AT_A_TIME = 24
# The name of a type, a function or a variable that one line declares, with no side effect.
DECLARED = re.compile(
    r"typedef .* (\w+);$|(?:\w+[ *]+)+(\w+)\(.*\}$| *(?:\w+[ *]+)+(\w+)(?:\[\d*\])?(?: = [\w ()*+{},]*)?;$"
)


def with_lines(case: Case, lines: list[str]) -> Case:
    return replace(case, source="".join(line + "\n" for line in lines))


def statement_end(lines: list[str], first: int) -> int:
    depth = 0
    for at in range(first, len(lines)):
        depth += lines[at].count("{") - lines[at].count("}")
        if depth <= 0:
            return at + 1
    return len(lines)


def without_lines(case: Case) -> Iterator[Case]:
    lines = case.source.splitlines()
    for first in reversed(range(len(lines))):
        end = statement_end(lines, first)
        if lines[first].strip().startswith(("}", "kernel ")):
            continue
        yield with_lines(case, lines[:first] + lines[end:])
        if end > first + 2:
            inner = [line.removeprefix("    ") for line in lines[first + 1 : end - 1]]
            yield with_lines(case, lines[:first] + inner + lines[end:])


def with_simpler_expressions(case: Case) -> Iterator[Case]:
    """Puts something short in the place of a right side or an index."""
    for found in re.finditer(r"(?<==) ([^;{}]{8,});$|\[([^][\n]{8,})\]", case.source, re.MULTILINE):
        start, end = found.span(found.lastindex)
        names = re.findall(r"\b(?:me|mate|sum|[a-z]\d+)\b", found[found.lastindex])
        for short in [*names[:1], "1"]:
            yield replace(case, source=case.source[:start] + short + case.source[end:])


def without_unused(case: Case) -> Case:
    """Takes out the arguments, and the declarations of one line, whose names occur once."""
    while True:
        lines = case.source.splitlines()
        for line in lines:
            found = DECLARED.match(line)
            if found and len(re.findall(rf"\b{found[found.lastindex]}\b", case.source)) == 1 and "goto" not in line:
                lines.remove(line)
        if len(lines) == case.source.count("\n"):
            break
        case = with_lines(case, lines)
    head = re.search(rf"{case.kernel}\((.*)\) {{", case.source)
    parameters = head[1].split(", ")
    if any(argument.sort in ("same", "sub") for argument in case.arguments):
        return case
    kept = [
        at
        for at, text in enumerate(parameters)
        if len(re.findall(rf"\b{re.split('[ *]', text)[-1]}\b", case.source)) > 1
    ]
    source = case.source[: head.start(1)] + ", ".join(parameters[at] for at in kept) + case.source[head.end(1) :]
    arguments, earlier = (tuple(given[at] for at in kept if given) for given in (case.arguments, case.earlier))
    return replace(case, source=source, arguments=arguments, earlier=earlier)


def smaller(case: Case) -> list[Case]:
    """The edits, the boldest first."""
    edits = [*without_lines(case), *with_simpler_expressions(case), replace(case, earlier=())]
    return sorted(
        dict.fromkeys(edit for edit in edits if edit != case), key=lambda edit: len(without_unused(edit).source)
    )


def difference(case: Case, edit: Case) -> frozenset[str]:
    return frozenset(case.source.splitlines()) ^ frozenset(edit.source.splitlines())


class Reducer:
    def __init__(self, checker: Checker, mode: str, case: Case, verdict: Verdict, sort: str) -> None:
        self.checker, self.mode, self.case, self.verdict, self.sort = checker, mode, case, verdict, sort
        self.useless: set[frozenset[str]] = set()

    def fails_alike(self, case: Case, verdict: Verdict) -> bool:
        missed = self.sort.removeprefix("missed ")
        if not verdict.kinds() <= self.verdict.kinds() or (missed != self.sort and missed not in verdict.kinds()):
            return False
        found = self.checker.alone(self.mode, case, verdict)
        if not found or found.sort != self.sort:
            return False
        return self.mode == "bare" or not found.is_failure() or not self.checker.alone("bare", case, verdict)

    def step(self, deadline: float) -> bool:
        """Tries some edits, up to the first that works. False if none is left."""
        edits = [edit for edit in smaller(self.case) if difference(self.case, edit) not in self.useless][:AT_A_TIME]
        tidy = [without_unused(edit) for edit in edits]
        for edit, (case, verdict) in zip(edits, judged(self.checker.folder, tidy), strict=True):
            if time.time() > deadline:
                return False
            if verdict and self.fails_alike(case, verdict):
                self.case, self.verdict = case, verdict
                return True
            self.useless.add(difference(self.case, edit))
        return bool(edits)


def judged(folder: Path, cases: list[Case]) -> Iterator[tuple[Case, Verdict | None]]:
    named = [replace(case, name=f"edit{at}", earlier=()) for at, case in enumerate(cases)]
    oracle = Oracle(folder, named)
    for case, twin in zip(cases, named, strict=True):
        try:
            before = replace(twin, arguments=case.earlier)
            spoiled = case.earlier and judge(before, oracle.run([before], SCHEDULES)[twin.name]).allowed
            yield case, None if spoiled else judge(twin, oracle.run([twin], SCHEDULES)[twin.name])
        except UndecidedError:
            yield case, None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--clsan", type=Path, default=os.environ.get("CLSAN", BUILD / "bin/clsan"))
    parser.add_argument("--seconds", type=float, default=300, help="stop after this long")
    parser.add_argument("--modes", nargs="+", choices=[*MODES, "prover", "bare"], default=["prover", *MODES])
    options = parser.parse_args()
    deadline = time.time() + options.seconds
    with tempfile.TemporaryDirectory() as scratch:
        checker = Checker(options.clsan.resolve(), Path(scratch))
        ((case, verdict),) = judged(checker.folder, [Case.parse("k", options.file.read_text()).renamed("k")])
        if not verdict:
            sys.exit("the oracle has no answer for this case")
        for mode in options.modes:
            if found := checker.confirmed(mode, case, verdict):
                reducer = Reducer(checker, mode, case, verdict, found.sort)
                while reducer.step(deadline):
                    pass
                print(case_text(reducer.case, reducer.verdict, f"{mode}: {found.sort}"), end="")
                return 0
    sys.exit("clsan does not fall short on this case")


if __name__ == "__main__":
    sys.exit(main())

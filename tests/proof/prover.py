#!/usr/bin/env python3
"""Runs the rewriter and the prover alone, with no driver. As a command, it shows what is proved of case files."""

from __future__ import annotations

import enum
import json
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from harness import BUILD, PROGRAMS, kinds

TYPE_SIZES = {"char": 1, "short": 2, "half": 2, "int": 4, "float": 4, "long": 8, "double": 8}


class Proved(enum.IntFlag):
    IN_BOUNDS = 1
    ALIGNED = 2
    RACE_FREE = 4
    INITIALISED = 8
    CONVERGENT = 16
    PRECONDITION = 32
    UNREACHED = 64


CLEAN = Proved(63)


@dataclass
class Buffer:
    """Sizes are in bytes. Buffers with one root, other than 0, share memory. None says that all is initialised."""

    size: int
    initialised: tuple[int, int] | None = None
    root: int = 0
    origin: int = 0


@dataclass
class Launch:
    size: Sequence[int]
    local: Sequence[int] | None
    arguments: Sequence[Buffer | int | None]
    offset: Sequence[int] = ()

    def request(self) -> dict[str, Any]:
        return {
            "global": [*self.size, 1, 1][:3],
            "local": [*self.local, 1, 1][:3] if self.local else [0, 0, 0],
            "offset": [*self.offset, 0, 0, 0][:3],
            "arguments": [asdict(each) if isinstance(each, Buffer) else each for each in self.arguments],
        }


@dataclass
class Footprint:
    read: list[list[int]]
    written: list[list[int]]
    writes_nothing_else: bool


@dataclass
class Proof:
    lines: dict[int, Proved]  # what holds for every site of a line
    footprints: list[Footprint]
    seconds: float

    def unproved(self) -> dict[int, Proved]:
        return {line: CLEAN & ~bits for line, bits in sorted(self.lines.items()) if CLEAN & ~bits}


def ask_rewriter(request: dict[str, Any]) -> dict[str, Any]:
    command = [BUILD / "lib/clsan/clsan-rewriter"]
    answer = json.loads(subprocess.run(command, input=json.dumps(request), capture_output=True, text=True).stdout)
    if "refused" in answer:
        raise ValueError(answer["refused"])
    return answer


def rewrite(source: str, kernel: str, defines: Sequence[str] = ()) -> list[dict[str, Any]]:
    """The facts of the kernel; or of all kernels, if the source has a program-scope variable.

    A kind that is off by default is checked if the source says "check KIND", as in a comment.
    """
    unit = ask_rewriter({"command": "preprocess", "text": source, "defines": defines, "headers": {}, "macros": {}})
    checks = sum(1 << bit for bit, kind in enumerate(kinds()) if kind.is_on or f"check {kind.name}" in source)
    dialect = {"target": "spir64", "version": 200, "generic": True}
    request = {"command": "rewrite", "kernel": kernel, "units": [unit], "dialect": dialect, "checks": checks}
    return ask_rewriter(request)["kernels"]


def proof_from(answer: dict[str, Any]) -> Proof:
    lines: dict[int, Proved] = {}
    for line, bits in answer["sites"]:
        lines[line] = Proved(bits & lines.get(line, bits))
    return Proof(lines, [Footprint(*each) for each in answer["objects"]], answer["seconds"])


def prove(jobs: Sequence[tuple[dict[str, Any], Sequence[Launch]]]) -> list[list[Proof]]:
    """A proof for each launch of each kernel."""
    lines = (
        json.dumps({"kernel": facts, "launches": [each.request() for each in launches]}) for facts, launches in jobs
    )
    done = subprocess.run([PROGRAMS / "prove"], input="\n".join(lines), stdout=subprocess.PIPE, text=True, check=True)
    return [[proof_from(answer) for answer in json.loads(line)] for line in done.stdout.splitlines()]


def case_arguments(lines: list[list[str]]) -> list[Buffer | int | None]:
    arguments: list[Any] = []
    for kind, *words in lines:
        if kind == "buffer":
            size = TYPE_SIZES[words[0].removeprefix("u")] * int(words[1])
            arguments.append(Buffer(size, (0, 0) if words[2] == "uninit" else None, root=len(arguments) + 1))
        elif kind == "same":
            arguments.append(arguments[int(words[0])])
        elif kind == "sub":
            arguments.append(Buffer(int(words[2]), root=arguments[int(words[0])].root, origin=int(words[1])))
        elif kind in ("local", "null"):
            arguments.append(Buffer(int(words[0]) if words else 0))
        else:
            arguments.append(None if kind in ("half", "float", "double") else int(words[0], 0))
    return arguments


def prove_case(source: str, repeats: int = 1) -> Proof:
    """Proves the launch in the `//!` lines of a case file, and returns the quickest of the repeats."""
    lines = [shlex.split(line) for line in re.findall(r"^ *//! (.*)", source, re.MULTILINE)]
    words = {line[0]: line[1:] for line in lines}
    size, local, offset = ([int(word) for word in words.get(key, [])] for key in ("global", "local", "offset"))
    launch = Launch(size, local, case_arguments([line[1:] for line in lines if line[0] == "arg"]), offset)
    name = words["kernel"][0]
    kernels = rewrite(source, name, [word for word in words.get("options", []) if word.startswith("-D")])
    facts = next(each for each in kernels if each["name"] == name)
    return min(prove([(facts, [launch] * repeats)])[0], key=lambda proof: proof.seconds)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        proof = prove_case(path.read_text(errors="replace"), repeats=5)
        left = [f"line {line} not {bits.name}" for line, bits in proof.unproved().items()]
        print(f"{path.stem:40} {proof.seconds * 1e6:6.0f} us  {'; '.join(left) or 'proved whole'}")

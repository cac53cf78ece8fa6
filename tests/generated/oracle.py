"""Builds cases for the host with clang, runs them in native/schedule.c, and reads what they did.

ORACLE_CLANG and ORACLE_LD name the compiler and the linker, and CLSAN_BUILD the build tree.
"""

from __future__ import annotations

import os
import re
import shlex
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cases import Case
from instrument import instrumented

BUILD = Path(os.environ.get("CLSAN_BUILD", Path(__file__).resolve().parents[2] / "build")).resolve()
CLANG = shlex.split(os.environ.get("ORACLE_CLANG", "clang-19"))
LINKER = shlex.split(os.environ.get("ORACLE_LD", "ld"))
TARGET = ["-cc1", "-triple", "x86_64-linux-gnu", "-O0", "-mrelocation-model", "pic", "-pic-level", "2"]
UNDEFINED = "signed-integer-overflow,integer-divide-by-zero,float-cast-overflow"
FRONT_END = [
    *("-x", "cl", "-cl-std=CL1.2", "-finclude-default-header", "-fdeclare-opencl-builtins", "-ffp-contract=off"),
    *("-debug-info-kind=line-tables-only", f"-fsanitize={UNDEFINED},array-bounds", f"-fsanitize-trap={UNDEFINED}"),
    *("-fsanitize-recover=array-bounds", "-fsanitize-minimal-runtime", "-emit-llvm"),
    *("-Wno-everything", "-Werror=unsequenced", "-Werror=return-type", "-Werror=int-conversion"),
    *("-Werror=incompatible-pointer-types", "-Werror=implicit-int", "-Wundef"),
    *("-include", str(Path(__file__).resolve().with_name("native") / "scopes.cl")),
]


class Access(NamedTuple):
    """An access to global or local memory, or a faulty or unset one to any, as native/memory.c prints it."""

    operation: str  # r, w or a
    space: str  # g, l, c or p
    item: int
    group: int
    barriers: int  # how many the work-item has passed
    fences: int  # how many of those named this space
    line: int
    object: int  # an argument's index, or a higher number for a variable
    object_size: int
    offset: int
    size: int
    alignment: int
    mask: int  # the bytes of a vector that are meant
    unwritten: int
    stored: bytes
    clock: int = 0  # how many fences the work-item has passed that reach the device
    waits: int = 0  # and how many waits for copies
    copy: int = 0  # the number in its group of the asynchronous copy that makes it
    narrow: int = 0  # it is an atomic of the work-group's scope

    def inside(self) -> bool:
        return 0 <= self.offset <= self.object_size - self.size

    def used(self) -> list[int]:
        return [at for at in range(self.size) if self.mask >> at % 64 & 1]


class Fence(NamedTuple):
    accesses_before: int
    item: int
    number: int
    releases: int
    acquires: int


@dataclass
class Trace:
    accesses: list[Access] = field(default_factory=list)
    divergent: set[int] = field(default_factory=set)  # the lines of barriers
    buffers: list[bytes] = field(default_factory=list)
    padding: set[tuple[int, int]] = field(default_factory=set)  # each an object and a byte that holds no result
    bad_indices: set[int] = field(default_factory=set)  # their lines
    non_finite: set[int] = field(default_factory=set)  # the lines that make a NaN or an infinity
    undefined_names: set[int] = field(default_factory=set)  # those of the conditions that take one for 0
    fences: list[Fence] = field(default_factory=list)
    copies: dict[tuple[int, int], int] = field(default_factory=dict)  # the line, by group and number
    waited: dict[tuple[int, int], int] = field(default_factory=dict)  # likewise, the number of the wait for it
    trap: tuple[int, int] | None = None  # the line, and clang's number for the check of arithmetic that failed
    undefined: str = ""


@cache
def headers() -> str:
    return subprocess.check_output([*CLANG, "-print-resource-dir"], text=True).strip() + "/include"


def translate(folder: Path, names: list[str], undefined_names: dict[str, set[int]]) -> dict[str, str]:
    """Makes NAME.ll of each NAME.cl, and gives the error of each that has one. clang makes nothing after an error."""
    errors = {}
    while names:
        command = [*CLANG, *TARGET, "-internal-isystem", headers(), *FRONT_END, *(f"{name}.cl" for name in names)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        for name, line in re.findall(r"^(\S+)\.cl:(\d+):.*\[-Wundef\]", done.stderr, re.MULTILINE):
            undefined_names[name].add(int(line))
        names = [name for name in names if not (folder / f"{name}.ll").exists()]
        for name in names:
            if error := re.search(rf"^{re.escape(name)}\.cl:.*error.*", done.stderr, re.MULTILINE):
                errors[name] = error[0]
        if names and names[0] not in errors:
            raise RuntimeError(done.stderr)
        names = [name for name in names if name not in errors]
    return errors


class Oracle:
    """Some cases, built together. They may then be run with any arguments."""

    def __init__(self, folder: Path, cases: list[Case]) -> None:
        self.folder = folder
        for case in cases:
            (folder / f"{case.name}.cl").write_text(case.source)
            (folder / f"{case.name}.ll").unlink(missing_ok=True)
        self.undefined_names = defaultdict(set)
        self.errors = translate(folder, [case.name for case in cases], self.undefined_names)
        built = []
        for case in [case for case in cases if case.name not in self.errors]:
            file = folder / f"{case.name}.ll"
            if re.search(r"(div|rem) i128|fp i128|to[su]i .* to i128", text := file.read_text()):
                self.errors[case.name] = "it needs library routines for long long, which drivers lack"
            else:
                file.write_text(instrumented(text, case.name, case.kernel))
                built.append(case)
        if built:
            self.tool(*CLANG, *TARGET, "-w", "-emit-obj", "-x", "ir", *(f"{case.name}.ll" for case in built))
            self.tool(*LINKER, "-shared", "-o", "kernels.so", *(f"{case.name}.o" for case in built))

    def tool(self, *command: str | Path, text: str = "") -> str:
        return subprocess.check_output(command, cwd=self.folder, input=text, text=True)

    def run(self, cases: list[Case], schedules: int) -> dict[str, list[Trace]]:
        traces = {name: [Trace(undefined=f"not valid: {error}")] for name, error in self.errors.items()}
        jobs = "".join(case.job() for case in cases if case.name not in self.errors)
        printed = self.tool(BUILD / "tests/bin/oracle", "./kernels.so", str(schedules), text=jobs) if jobs else ""
        trace = Trace()
        for line in printed.splitlines():
            match line.split():
                case ["access", operation, space, *words] if len(words) in (13, 17):
                    numbers, stored, rest = map(int, words[:12]), bytes.fromhex(words[12][1:]), map(int, words[13:])
                    trace.accesses.append(Access(operation, space, *numbers, stored, *rest))
                case ["run", name]:
                    traces.setdefault(name, []).append(trace := Trace(undefined_names=self.undefined_names[name]))
                case ["fence", *numbers]:
                    trace.fences.append(Fence(len(trace.accesses), *map(int, numbers)))
                case ["copy" | "waited" as what, group, copy, number]:
                    (trace.copies if what == "copy" else trace.waited).setdefault((int(group), int(copy)), int(number))
                case ["non-finite", number]:
                    trace.non_finite.add(int(number))
                case ["padding", index, offset, size]:
                    trace.padding |= {(int(index), int(offset) + at) for at in range(int(size))}
                case ["divergent", number]:
                    trace.divergent.add(int(number))
                case ["index", number]:
                    trace.bad_indices.add(int(number))
                case ["trap", number, check]:
                    trace.trap = int(number), int(check)
                case ["buffer", contents]:
                    trace.buffers.append(bytes.fromhex(contents))
                case ["undefined", *why]:
                    trace.undefined = " ".join(why)
        return traces

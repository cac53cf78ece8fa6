#!/usr/bin/env python3
"""Compares proofs of random launches with a run of every work-item, and prints each that claims too much."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from prover import Buffer, Launch, Proof, Proved, prove, rewrite
from random_kernels import OPENCL_PRELUDE, kernel_lines, random_launch

HERE = Path(__file__).resolve().parent
KERNELS_A_BATCH, LAUNCHES_A_KERNEL = 100, 12
JUDGED = (Proved.IN_BOUNDS, Proved.ALIGNED, Proved.RACE_FREE, Proved.INITIALISED)


def launch_words(kernel: int, launch: Launch, local: list[int]) -> str:
    words = [kernel]
    for dimension in range(2):
        words += [launch.size[dimension], local[dimension], launch.offset[dimension]]
    for index, argument in enumerate(launch.arguments[:5]):
        if isinstance(argument, Buffer):
            known = argument.initialised[1] if argument.initialised else 2**20 * (index < 2)
            words += [argument.size, argument.root - 1 if argument.root else index, argument.origin, known]
        else:
            words.append(argument or 0)
    return " ".join(map(str, words))


def enumerate_all(source: str, first_lines: list[int], launches: list[str]) -> list[Any]:
    table = ", ".join(f"{{k{index}, {line}}}" for index, line in enumerate(first_lines))
    text = f'#include "tests/proof/enumerate.h"\n#line {first_lines[0]}\n{source}\n'
    text += f"const struct kernel kernels[] = {{{table}}};\n"
    with tempfile.TemporaryDirectory() as scratch:
        kernels, program = Path(scratch, "kernels.o"), Path(scratch, "enumerate")
        compiler = ["clang-19", f"-I{HERE.parents[1]}"]
        subprocess.run([*compiler, "-w", "-fwrapv", "-c", "-xc", "-", "-o", kernels], input=text, text=True, check=True)
        subprocess.run([*compiler, "-O2", HERE / "enumerate.c", kernels, "-o", program], check=True)
        done = subprocess.run([program], input="\n".join(launches), stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def bytes_in(ranges: list[list[int]]) -> set[int]:
    return {byte for begin, end in ranges for byte in range(begin, min(end, begin + 2**15))}


def bytes_between(edges: str) -> set[int]:
    numbers = [int(word) for word in edges.split()]
    return bytes_in([numbers[i : i + 2] for i in range(0, len(numbers), 2)])


def false_claims(proof: Proof, truth: list[Any], tally: Counter[str]) -> Iterator[str]:
    diverges, faults, *touched = truth
    if diverges and all(bits & Proved.CONVERGENT for bits in proof.lines.values()):
        yield "the barriers diverge"
    for line, fault in faults:
        if proof.lines[line] & fault:
            yield f"line {line} is not {Proved(proof.lines[line] & fault).name}"
        for bit in JUDGED:
            tally[f"{bit.name} {'false' if fault & bit else 'proved' if proof.lines[line] & bit else 'true'}"] += 1
    for index, footprint in enumerate(proof.footprints[:2]):
        read, written = bytes_between(touched[2 * index]), bytes_between(touched[2 * index + 1])
        if bytes_in(footprint.read) - read or bytes_in(footprint.written) - written:
            yield f"buffer {index} is not touched as in {footprint}"
        if footprint.writes_nothing_else and bytes_in(footprint.written) != written:
            yield f"buffer {index} is written outside {footprint.written}"
        tally[f"WRITES {'proved' if footprint.writes_nothing_else else 'true'}"] += bool(written)


def check_batch(seeds: range, tally: Counter[str]) -> Iterator[str]:
    randoms = [Random(seed) for seed in seeds]
    kernels = [kernel_lines(random, f"k{index}") for index, random in enumerate(randoms)]
    first_lines = [1 + OPENCL_PRELUDE.count("\n") + sum(map(len, kernels[:index])) for index in range(len(kernels))]
    source = "\n".join(line for lines in kernels for line in lines)
    launches = [[random_launch(random) for _ in range(LAUNCHES_A_KERNEL)] for random in randoms]

    facts = rewrite(OPENCL_PRELUDE + source, "k0")
    proofs = prove([(kernel, [launch for launch, _ in own]) for kernel, own in zip(facts, launches, strict=True)])
    requests = [launch_words(index, *launch) for index, own in enumerate(launches) for launch in own]
    for position, truth in enumerate(enumerate_all(source, first_lines, requests)):
        index, turn = divmod(position, LAUNCHES_A_KERNEL)
        if truth and (claims := list(false_claims(proofs[index][turn], truth, tally))):
            listing = "\n".join(f"{number:5} {line}" for number, line in enumerate(kernels[index], first_lines[index]))
            yield f"seed {seeds[index]}: {'; '.join(claims)}\n{launches[index][turn]}\n{listing}\n"
        tally["launches"] += bool(truth)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first kernel")
    parser.add_argument("--kernels", type=int, default=1000)
    options = parser.parse_args()
    tally: Counter[str] = Counter()
    failures, end = 0, options.seed + options.kernels
    for first in range(options.seed, end, KERNELS_A_BATCH):
        for failure in check_batch(range(first, min(first + KERNELS_A_BATCH, end)), tally):
            print(failure, flush=True)
            failures += 1
    print(f"{failures} of {tally['launches']} launches have a false claim")
    names = [str(bit.name) for bit in JUDGED] + ["WRITES"]
    for name in names:
        proved, missed, false = (tally[f"{name} {outcome}"] for outcome in ("proved", "true", "false"))
        print(f"{name:12} {proved} proved, {missed} true but not proved, {false} false")
    # A prover that proved nothing would never be wrong.
    return int(failures > 0 or any(3 * tally[f"{name} proved"] < tally[f"{name} true"] for name in names))


if __name__ == "__main__":
    sys.exit(main())

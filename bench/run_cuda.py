#!/usr/bin/env python3
"""Runs case files as CUDA kernels through CuPy, timed as runcase times them, and prints a line for each: its name and
its median in seconds.

    run_cuda.py TIMED_LAUNCHES CASE.cl...
"""

import re
import statistics
import sys
import time
from pathlib import Path

import cupy  # type: ignore[import]
import numpy

TYPES = {"uchar": "uint8", "int": "int32", "uint": "uint32", "float": "float32"}
ENOUGH_SECONDS = 2.0


def as_cuda(source: str) -> str:
    """A kernel's last parameter, if it is local memory, becomes CUDA's dynamic shared memory."""
    source = re.sub(r", __local (\w+) \*(\w+)\) \{", r") { extern __shared__ \1 \2[];", source)
    return Path(__file__).with_name("opencl.cuh").read_text() + source


def buffer(kind: str, count: int, contents: str) -> object:
    if contents.startswith("random="):
        limit = int(contents.removeprefix("random="))
        return cupy.asarray(numpy.random.default_rng(0).integers(limit, size=count).astype(TYPES[kind]))
    return cupy.asarray((numpy.arange(count) * (contents == "iota")).astype(TYPES[kind]))


def median_seconds(source: str, launches: int) -> float:
    lines = [line.split() for line in re.findall(r"^//! (.*)", source, re.MULTILINE)]
    words = {line[0]: line[1:] for line in lines}
    block = tuple(map(int, words["local"]))
    grid = tuple(int(size) // each for size, each in zip(words["global"], block, strict=True))
    shared = sum(int(line[2]) for line in lines if line[:2] == ["arg", "local"])
    passed = [line[1:] for line in lines if line[0] == "arg" and line[1] != "local"]
    buffers = {index: buffer(arg[1], int(arg[2]), arg[3]) for index, arg in enumerate(passed) if arg[0] == "buffer"}
    kernel = cupy.RawKernel(as_cuda(source), words["kernel"][0], options=("-default-device",))

    seconds: list[float] = []
    while len(seconds) <= launches and sum(seconds[1:]) < ENOUGH_SECONDS:
        arguments = tuple(
            buffers[index]
            if index in buffers
            else numpy.dtype(TYPES[arg[0]]).type(int(arg[1]) + len(seconds) * ("rising" in arg))
            for index, arg in enumerate(passed)
        )
        cupy.cuda.runtime.deviceSynchronize()
        start = time.perf_counter()
        kernel(grid, block, arguments, shared_mem=shared)
        cupy.cuda.runtime.deviceSynchronize()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


if __name__ == "__main__":
    for case in map(Path, sys.argv[2:]):
        print("timed", case.stem, median_seconds(case.read_text(), int(sys.argv[1])), flush=True)

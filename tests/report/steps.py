"""Sample findings, and running the `emit` program that reports them."""

import json

from harness import CLSAN, PROGRAMS, run

SOURCE = """\
kernel void shift(global int *cells, int n) {
    int i = get_global_id(0);
    int next = cells[i + 1];
    cells[i] = next * n;
}
"""
READ = {"op": "read", "line": 3, "column": 16, "width": 12, "item": 0}
WRITE = {"op": "write", "line": 4, "column": 5, "width": 8, "item": 1}
COMMON = {"kernel": "shift", "source": SOURCE, "buffer": "cells"}
RACE = {**COMMON, "kind": "data-race", "access": WRITE, "other": READ, "offset": 4, "count": 999, "relation": 2}
OVERRUN = {
    **COMMON,
    "kind": "out-of-bounds",
    "access": {**READ, "item": 999},
    "offset": 4000,
    "span": [4000, 4100],
    "count": 25,
}
WARNING = {**COMMON, "kind": "uninitialized-read", "access": READ, "offset": 4}
LAUNCH, UNCHECKED, CRASH = {"launch": "shift"}, {"unchecked": "fft"}, {"crash": True}


def emit(*steps):
    return [PROGRAMS / "emit", *map(json.dumps, steps)]


def report(*words, **how):
    return run([CLSAN, "report", *words], **how)


def moved(finding, prelude):
    """The same finding in a source that has more lines in front."""
    lines = prelude.count("\n")
    sides = {
        key: {**finding[key], "line": finding[key]["line"] + lines} for key in ("access", "other") if key in finding
    }
    return {**finding, **sides, "source": prelude + finding["source"]}

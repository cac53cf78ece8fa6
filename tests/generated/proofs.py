"""Asks clsan's prover alone about a faulty case. With no driver to wait for, that is far quicker than a launch."""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path

from cases import Case
from topics import SCOPE_FEATURES
from verdict import RACES, Verdict

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "proof"))
from prover import Proved, prove_case

HAS_SCOPES = " ".join(f"-D{feature}" for feature in SCOPE_FEATURES)
RULED_OUT_BY = dict.fromkeys(RACES, Proved.RACE_FREE) | {
    "out-of-bounds": Proved.IN_BOUNDS,
    "misaligned-access": Proved.ALIGNED,
    "uninitialized-read": Proved.INITIALISED,
    "array-bounds": Proved.PRECONDITION,
    "barrier-divergence": Proved.CONVERGENT,
}


def findings_left_open(case: Case, verdict: Verdict) -> set[tuple[int, str]]:
    """Those of the true findings that the proof leaves to be checked. A refusal is a ValueError."""
    lines = prove_case(case.source + replace(case, options=HAS_SCOPES).directives()).lines
    return {
        (line, kind)
        for line, kind in verdict.allowed
        if kind not in RULED_OUT_BY or (line in lines and not lines[line] & (RULED_OUT_BY[kind] | Proved.UNREACHED))
    }

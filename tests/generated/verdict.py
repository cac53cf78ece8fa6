"""The right answer for a generated kernel: the definition of each kind, applied to every access and every pair.

Where the definitions leave room, the answer allows each reading of them.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from dataclasses import dataclass, field

from language import Barrier, Bindings, Kernel, Place
from model import Access, Byte, Trace, UndecidedError, initial_byte, interpret

RACES = {"data-race", "same-value-race", "missing-fence", "vector-lane-sharing"}
Finding = tuple[str, str]  # a kind, and the name of a root buffer or array; "" for a barrier


@dataclass
class Verdict:
    required: set[frozenset[Finding]] = field(default_factory=set)  # at least one of each set must be reported
    allowed: set[Finding] = field(default_factory=set)
    marks: dict[Place | Barrier, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))  # kind to word
    results: dict[str, list[int | None]] = field(default_factory=dict)  # each buffer's bytes, where they are decided

    def allow(self, kinds: set[str], access: Access) -> None:
        for kind in kinds:
            self.allowed.add((kind, access.root))
            self.marks[access.place].setdefault(kind, "allow")


def race_kinds(a: Access, b: Access) -> set[str]:
    """What two accesses to one byte, or to one vector, may be called. Empty if they do not race."""
    if a.operation == b.operation != "write":
        return set()
    if a.item == b.item:
        if a.barriers == b.barriers and a.place.scalar != b.place.scalar and "uchar" not in scalars(a, b):
            raise UndecidedError("the compiler may assume that pointers to different types do not alias")
        return set()
    if a.group == b.group and a.fences != b.fences:
        return set()
    fence = {"missing-fence"} if a.group == b.group and a.barriers != b.barriers else set()
    stores = a.operation == b.operation == "write"
    if not set(a.touched) & set(b.touched):
        if stores and a.vector == b.vector:
            return fence | {"vector-lane-sharing"}
        raise UndecidedError("a component is used beside a different kind of access to its vector")
    if not stores:
        return fence or {"data-race"}
    theirs = dict(zip(b.touched, b.stored, strict=False))
    pairs = [(mine, theirs[byte]) for byte, mine in zip(a.touched, a.stored, strict=False) if byte in theirs]
    if any(x != y and None not in (x, y) for x, y in pairs):
        return fence or {"data-race"}
    if a.touched == b.touched and None not in a.stored + b.stored:
        return fence | {"same-value-race"}
    return fence | {"same-value-race", "data-race"}


def scalars(*accesses: Access) -> set[str]:
    return {access.place.scalar for access in accesses}


def find_races(trace: Trace) -> list[tuple[Access, Access, set[str]]]:
    users: dict[Byte, list[Access]] = defaultdict(list)
    for access in trace.accesses:
        for byte in access.vector:
            users[byte].append(access)
    crowds = {tuple(crowd) for crowd in users.values() if len(crowd) > 1}
    pairs = (
        pair
        for crowd in crowds
        if {access.operation for access in crowd} not in ({"read"}, {"atomic"})
        for pair in itertools.combinations(crowd, 2)
    )
    return [(a, b, kinds) for a, b in pairs if (kinds := race_kinds(a, b))]


def judge_races(trace: Trace, unsure_roots: set[str], verdict: Verdict) -> None:
    atomics: dict[int, set[int]] = defaultdict(set)
    for access in trace.accesses:
        if access.operation == "atomic":
            atomics[access.group].add(access.barriers)

    def may_hand_over(a: Access, b: Access) -> bool:
        """A barrier is also a fence, so with an atomic on each side the schedule may order the two."""
        return any(at > a.barriers for at in atomics[a.group]) and any(at < b.barriers for at in atomics[b.group])

    certain: dict[str, set[frozenset[str]]] = defaultdict(set)
    for a, b, kinds in find_races(trace):
        for access in (a, b):
            verdict.allow(kinds | ({"same-value-race", "missing-fence"} if "data-race" in kinds else set()), access)
        if not may_hand_over(a, b) and not may_hand_over(b, a) and a.root not in unsure_roots:
            certain[a.root].add(frozenset(kinds))
    for root, readings in certain.items():
        # A race of one kind may stand in for a milder one on the same buffer.
        kinds = {"data-race"} if frozenset({"data-race"}) in readings else set().union(*readings)
        verdict.required.add(frozenset((kind, root) for kind in kinds))


def judge_accesses(trace: Trace, unsure_roots: set[str], verdict: Verdict) -> None:
    racy_roots = unsure_roots | {root for kind, root in verdict.allowed if kind in RACES}
    roots: dict[tuple[Place, str], set[str]] = defaultdict(set)
    certain = set()
    for access in trace.accesses:
        verdict.allow(access.faults, access)
        if access.root in unsure_roots:
            verdict.allow(RACES, access)
        if access.root in racy_roots and access.operation != "write":
            verdict.allow({"uninitialized-read"}, access)
        for kind in access.faults:
            roots[access.place, kind].add(access.root)
            if len(access.faults) == 1 and not (kind == "uninitialized-read" and access.root in racy_roots):
                certain.add((access.place, kind))
    for place, kind in certain:
        # A place is reported once, so one that goes wrong in two buffers need name only one.
        verdict.required.add(frozenset((kind, root) for root in roots[place, kind]))
        verdict.marks[place][kind] = "expect"


def judge(kernel: Kernel, bindings: Bindings) -> Verdict:
    first = interpret(kernel, bindings)
    racy = {byte for a, b, _ in find_races(first) for byte in a.vector + b.vector}
    # Whether a misaligned or forbidden access takes place is left open, and so is all that follows a divergent barrier.
    unsure_roots = {
        access.root
        for access in first.accesses
        if access.faults & {"misaligned-access", "access-flags"} or (first.divergent and access.operation != "read")
    }

    def is_unsure(byte: Byte) -> bool:
        return byte in racy or byte[0] in unsure_roots

    trace = interpret(kernel, bindings, is_unsure) if racy or unsure_roots else first
    verdict = Verdict()
    judge_races(trace, unsure_roots, verdict)
    judge_accesses(trace, unsure_roots, verdict)
    if trace.divergent:
        verdict.required = {frozenset({("barrier-divergence", "")})}
        verdict.allowed.add(("barrier-divergence", ""))
        for barrier in trace.divergent:
            verdict.marks[barrier]["barrier-divergence"] = "allow"
    if verdict.allowed and not verdict.required:
        raise UndecidedError("neither surely correct nor surely faulty")
    for array in kernel.arguments():
        if array.space != "local" and not bindings[array].parent and array.name not in kernel.unordered:
            spots = [(array.name, None, at) for at in range(bindings[array].size)]
            verdict.results[array.name] = [
                None if is_unsure(byte) else trace.memory.get(byte, initial_byte(array, byte[2])) for byte in spots
            ]
    return verdict

"""Which accesses of a trace are ordered: by a work-item's own order, a barrier, a wait, or a release and an acquire."""

from __future__ import annotations

import math
from collections import defaultdict

from cases import Case
from oracle import Access, Trace

Clocks = dict[int, int]  # for some work-items, how many of their fences are known to have been passed


def latest(a: Clocks, b: Clocks) -> Clocks:
    return {item: max(a.get(item, 0), b.get(item, 0)) for item in a | b}


def acquired(case: Case, trace: Trace) -> dict[tuple[int, int], Clocks]:
    """What each work-item knows after each of its fences. Only fences that reach the device are in a trace."""
    known, released, seen, at_address = (defaultdict(dict) for _ in range(4))
    done = 0
    for fence in trace.fences:
        for access in trace.accesses[done : fence.accesses_before]:
            if access.operation == "a" and access.space == "g" and access.inside() and not access.narrow:
                root, origin = case.root(access.object)
                address = root, origin + access.offset
                seen[access.item] = latest(seen[access.item], at_address[address])
                at_address[address] = latest(at_address[address], released[access.item])
        done = fence.accesses_before
        now = latest(known[fence.item, fence.number - 1], seen[fence.item] if fence.acquires else {})
        known[fence.item, fence.number] = now
        if fence.releases:
            released[fence.item] = now | {fence.item: fence.number}
    return known


class Order:
    def __init__(self, case: Case, trace: Trace) -> None:
        self.known, self.waited = acquired(case, trace), trace.waited

    def precedes(self, a: Access, b: Access) -> bool:
        if a.copy:
            return a.group == b.group and self.waited.get((a.group, a.copy), math.inf) <= b.waits
        if a.group == b.group and a.fences < b.fences:
            return True
        return a.space == "g" and self.known.get((b.item, b.clock), {}).get(a.item, 0) > a.clock

    def may_race(self, a: Access, b: Access) -> bool:
        if a.operation == b.operation != "w":
            return a.group != b.group and bool(a.narrow or b.narrow)
        if (a.item, a.copy) == (b.item, b.copy):
            return False
        return not self.precedes(a, b) and not self.precedes(b, a)

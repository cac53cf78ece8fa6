"""The right answer for a case: the definition of each kind in docs/kinds.md, applied to the oracle's traces.

Where the definitions leave room, the answer allows each reading of them. A new kind is one more function in RULES.
"""

from __future__ import annotations

import itertools
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from cases import Case
from oracle import Access, Trace
from ordering import Order

SCHEDULES = 3
VALUE_CHECKS = "--check=integer-overflow,division-by-zero,conversion-overflow,non-finite-result,undefined-macro"
MOST_ADDRESSES = 4  # of atomics, that clsan promises to tell apart
RACES = {"data-race", "same-value-race", "missing-fence", "vector-lane-sharing"}
# By clang's numbers for its checks. Any other is of an overflow.
TRAPS = {3: {"division-by-zero", "integer-overflow"}, 5: {"conversion-overflow"}}
Mark = tuple[int, str]  # a line and a kind


class UndecidedError(Exception):
    """The case has no single right answer."""


@dataclass
class Verdict:
    required: set[frozenset[Mark]] = field(default_factory=set)  # one of each set must be reported
    allowed: set[Mark] = field(default_factory=set)
    expected: set[Mark] = field(default_factory=set)  # what a case file can say of `required`
    buffers: list[list[int | None] | None] = field(default_factory=list)  # their bytes, where they are decided
    open_ended: bool = False  # after this fault, any other finding may be true
    unset: set[Mark] = field(default_factory=set)  # allowed, and one is required if the unset bytes change the outcome
    needs_value_checks: bool = False  # its fault is of a kind that is off by default

    def expect(self, mark: Mark) -> None:
        self.required.add(frozenset({mark}))
        self.allowed.add(mark)
        self.expected.add(mark)

    def kinds(self) -> set[str]:
        return {min(kind for _, kind in choices) for choices in self.required}


def single_accesses(case: Case, trace: Trace, verdict: Verdict) -> None:
    for access in trace.accesses:
        faults = set()
        if not access.inside():
            if all(0 <= access.offset + at < access.object_size for at in access.used()):
                raise UndecidedError("a component is in bounds, and its vector is not")
            faults.add("out-of-bounds")
        if access.offset % access.alignment:
            faults.add("misaligned-access")
        flag = case.arguments[case.root(access.object)[0]].flag if access.space == "g" else ""
        if flag and access.operation != {"readonly": "r", "writeonly": "w"}[flag]:
            faults.add("access-flags")
        verdict.allowed |= {(access.line, kind) for kind in faults}
        if len(faults) == 1:
            verdict.expect((access.line, *faults))
        elif faults:
            verdict.required.add(frozenset((access.line, kind) for kind in faults))
        # Whether a misaligned or forbidden access takes place is left open.
        verdict.open_ended |= bool(faults - {"out-of-bounds"})


def race_kinds(a: Access, b: Access, shift: int) -> set[str]:
    """What two unordered accesses that overlap may be called. b begins `shift` bytes after a."""
    fence = {"missing-fence"} if a.group == b.group and a.barriers != b.barriers else set()
    stores = a.operation == b.operation == "w"
    if a.copy or b.copy:
        # No fence would order what comes after the start of a copy.
        fence = set() if min(a, b, key=lambda access: access.barriers).copy else fence
        return fence | {"data-race"} | ({"same-value-race"} if stores else set())
    common = set(a.used()) & {at + shift for at in b.used()}
    if not common:
        if stores and (shift, a.size) == (0, b.size):
            return fence | {"vector-lane-sharing"}
        raise UndecidedError("a component is used beside another kind of access to its vector")
    lanes = {"vector-lane-sharing"} if stores and a.mask != b.mask else set()
    if not stores or any(a.stored[at] != b.stored[at - shift] for at in common):
        return (fence or {"data-race"}) | lanes
    return fence | lanes | {"same-value-race"} | (set() if (shift, a.size) == (0, b.size) else {"data-race"})


def racing_pairs(case: Case, trace: Trace) -> dict[int, list[tuple[Access, Access, set[str]]]]:
    users = defaultdict(list)
    written = {case.root(access.object)[0] for access in trace.accesses if access.operation != "r"}
    for access in dict.fromkeys(trace.accesses):
        root, origin = case.root(access.object)
        if root in written and access.space in "gl" and access.inside():
            users[root, access.group if access.space == "l" else 0].append((origin + access.offset, access))
    pairs, order = defaultdict(list), Order(case, trace)
    for (root, _), found in users.items():
        found.sort()
        for index, (start, a) in enumerate(found):
            for later, b in itertools.islice(found, index + 1, None):
                if later >= start + a.size:
                    break
                if order.may_race(a, b):
                    pairs[root].append((a, b, race_kinds(a, b, later - start)))
    return pairs


def races_and_unwritten(case: Case, trace: Trace, verdict: Verdict) -> None:
    atomics = defaultdict(set)
    for access in trace.accesses:
        if access.operation == "a":
            atomics[access.group].add(access.barriers)

    def may_hand_over(a, b):
        """A barrier is also a fence, so with an atomic on each side the schedule may order the two."""
        return any(at > a.barriers for at in atomics[a.group]) and any(at < b.barriers for at in atomics[b.group])

    races = racing_pairs(case, trace)
    if trace.fences and any(a.operation == "a" and not a.inside() for a in trace.accesses):
        raise UndecidedError("a lock may be out of bounds")
    if (
        races
        and trace.fences
        and len({(a.object, a.offset) for a in trace.accesses if a.operation == "a"}) > MOST_ADDRESSES
    ):
        raise UndecidedError("two locks may share a class of address")
    for pairs in races.values():
        lines = {access.line for a, b, _ in pairs for access in (a, b)}
        kinds = set().union(*(kinds for _, _, kinds in pairs))
        # Racing stores may store values that a race has changed.
        verdict.allowed |= set(
            itertools.product(lines, kinds | ({"same-value-race"} if "data-race" in kinds else set()))
        )
        certain = [pair for pair in pairs if not may_hand_over(*pair[:2]) and not may_hand_over(*pair[1::-1])]
        if not certain:
            continue
        # A race of one kind may stand in for a milder one on the same buffer.
        kinds = {"data-race"} if any(kinds == {"data-race"} for _, _, kinds in certain) else kinds
        verdict.required.add(frozenset(itertools.product(lines, kinds)))
        if len(kinds) == 1:
            always = lines.intersection(*({a.line, b.line} for a, b, _ in pairs))
            verdict.expected |= set(itertools.product(always, kinds))
    for access in trace.accesses:
        if case.root(access.object)[0] in races and access.operation != "w":
            verdict.allowed.add((access.line, "uninitialized-read"))
        elif access.unwritten and access.space == "p":
            verdict.unset |= {(line + 1, "uninitialized-use") for line in range(case.source.count("\n"))}
        elif access.unwritten and access.operation == "a":
            verdict.expect((access.line, "uninitialized-read"))
        elif access.unwritten:
            verdict.unset.add((access.line, "uninitialized-read"))


def indices(case: Case, trace: Trace, verdict: Verdict) -> None:
    """clang checks every array, and clsan calls an index that leaves a whole object out-of-bounds, if it is used."""
    for line in trace.bad_indices:
        verdict.allowed.add((line, "array-bounds"))
        has_row = re.search(r"\]\)*\[|(\.|->)\w+\)*\[", case.source.splitlines()[line - 1])
        if has_row and not any(kind == "out-of-bounds" for _, kind in verdict.allowed):
            verdict.expect((line, "array-bounds"))


def values(_: Case, trace: Trace, verdict: Verdict) -> None:
    for kind, lines in (("non-finite-result", trace.non_finite), ("undefined-macro", trace.undefined_names)):
        for line in lines:
            verdict.expect((line, kind))
            verdict.needs_value_checks = True


def unfinished_copies(_: Case, trace: Trace, verdict: Verdict) -> None:
    for copy, line in trace.copies.items():
        if copy not in trace.waited:
            verdict.expect((line, "unfinished-copy"))


def divergence(_: Case, trace: Trace, verdict: Verdict) -> None:
    if marks := {(line, "barrier-divergence") for line in trace.divergent}:
        verdict.required = {frozenset(marks)}
        verdict.allowed |= marks
        verdict.expected = marks if len(marks) == 1 else set()
        verdict.open_ended = True


RULES = [single_accesses, races_and_unwritten, indices, values, unfinished_copies, divergence]


def judge_trace(case: Case, trace: Trace) -> Verdict:
    if trace.undefined and not trace.trap:
        raise UndecidedError(trace.undefined)
    verdict = Verdict()
    for rule in RULES:
        rule(case, trace, verdict)
    if not trace.trap:
        return verdict
    if verdict.allowed or verdict.unset:
        raise UndecidedError("arithmetic after another fault")
    line, check = trace.trap
    marks = {(line, kind) for kind in TRAPS.get(check, {"integer-overflow"})}
    return Verdict(
        {frozenset(marks)}, marks, marks if len(marks) == 1 else set(), open_ended=True, needs_value_checks=True
    )


def footprint(trace: Trace) -> Counter:
    return Counter((a.line, a.operation, a.offset, a.space == "p" or a.object) for a in trace.accesses)


def contents(case: Case, trace: Trace) -> list[list[int | None]]:
    indices = [index for index, argument in enumerate(case.arguments) if argument.sort in ("buffer", "image")]
    buffers = dict(zip(indices, map(list, trace.buffers), strict=True))
    for index, at in trace.padding:
        root, origin = case.root(index)
        buffers[root][origin + at] = None
    return list(buffers.values())


def judge(case: Case, traces: list[Trace]) -> Verdict:
    """What all schedules agree on. They must make the same accesses, or else the faults depend on luck."""
    verdict, *others = (judge_trace(case, trace) for trace in traces)
    if any(trace.trap for trace in traces):
        if not all(trace.trap for trace in traces):
            raise UndecidedError("the arithmetic depends on the schedule")
        return verdict
    strays = any(
        footprint(trace) != footprint(traces[0]) or trace.divergent != traces[0].divergent for trace in traces[1:]
    )
    # Each schedule has other garbage in unset bytes. With no other fault, only that can change the outcome.
    differs = strays or any(contents(case, trace) != contents(case, traces[0]) for trace in traces[1:])
    if differs and (marks := verdict.unset) and not any(each.allowed for each in (verdict, *others)):
        undecided = [None] * len(traces[0].buffers)
        return Verdict({frozenset(marks)}, marks, marks if len(marks) == 1 else set(), undecided, strays)
    if strays:
        raise UndecidedError("the accesses depend on the schedule")
    for other in others:
        verdict.required &= other.required
        verdict.expected &= other.expected
        verdict.allowed |= other.allowed
        verdict.needs_value_checks |= other.needs_value_checks
    if verdict.allowed and not verdict.required:
        raise UndecidedError("neither surely correct nor surely faulty")
    verdict.allowed |= verdict.unset
    if verdict.open_ended:
        ends = {"barrier-divergence", "misaligned-access", "access-flags"}
        verdict.required = {choices for choices in verdict.required if any(kind in ends for _, kind in choices)}
    decided = {kind for _, kind in verdict.allowed} <= {"out-of-bounds", "array-bounds", "uninitialized-use"}
    for first, *rest in zip(*(contents(case, trace) for trace in traces), strict=True):
        verdict.buffers.append(first if decided and all(first == other for other in rest) else None)
    return verdict


def case_text(case: Case, verdict: Verdict, comment: str = "") -> str:
    lines = case.source.splitlines()
    for number in {line for line, _ in verdict.allowed}:
        for word, marks in (("expect", verdict.expected), ("allow", verdict.allowed - verdict.expected)):
            if kinds := sorted(kind for line, kind in marks if line == number):
                lines[number - 1] += f" // {word}: {', '.join(kinds)}"
    undecided = any(buffer is None or None in buffer for buffer in verdict.buffers)
    unordered = "//! unordered\n" if undecided and not verdict.allowed else ""
    unordered += f"//! clsan {VALUE_CHECKS}\n" * verdict.needs_value_checks
    # The comment comes last, so that it can name lines.
    return "\n".join(lines) + "\n" + case.directives() + unordered + "".join(f"// {c}\n" for c in comment.splitlines())

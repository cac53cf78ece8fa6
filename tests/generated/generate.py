"""Turns seeds into cases and their right answers. Three seeds in four get a slip, in the source or in the launch.

Every buffer is cut to just what the oracle saw the kernel use, so a correct case is one element from a faulty one.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

from cases import SIZES, Argument, Case
from composer import SOURCE_SLIPS, Composer
from oracle import Oracle, Trace
from topics import TOPICS, TopicComposer
from verdict import SCHEDULES, UndecidedError, Verdict, judge

LAUNCH_SLIPS = [*["short"] * 11, "uninit", "alias", "flag", "scalar"]
LARGEST_BUFFER = 1 << 15
SUB_BUFFER_ALIGNMENT = 512  # enough for every driver
MOST_ARGUMENTS, MOST_LINES = 24, 90
ATTEMPTS = 6
SEEDS_FOR_A_TOPIC = 33  # one in so many gets each


def with_argument(case: Case, index: int, argument: Argument) -> Case:
    return replace(case, arguments=(*case.arguments[:index], argument, *case.arguments[index + 1 :]))


def roomy(case: Case) -> Case:
    return replace(
        case, arguments=tuple(replace(a, size=LARGEST_BUFFER) if is_memory(a) else a for a in case.arguments)
    )


def is_memory(argument: Argument) -> bool:
    return argument.sort in ("buffer", "local")


def fitted(case: Case, trace: Trace) -> Case:
    reach = Counter()
    for access in trace.accesses:
        if access.inside():
            reach[access.object] = max(reach[access.object], access.offset + access.size)
    sizes = [reach[index] or a.size if is_memory(a) else a.size for index, a in enumerate(case.arguments)]
    return replace(case, arguments=tuple(replace(a, size=n) for a, n in zip(case.arguments, sizes, strict=True)))


def aliased(case: Case, dice: Random, buffers: list[int]) -> Case:
    """Passes one buffer, or a part of it, in the place of another of its type."""
    pairs = [(a, b) for a in buffers for b in buffers if a < b and case.arguments[a].scalar == case.arguments[b].scalar]
    if not pairs or "constant" in case.source:
        return case
    parent, child = dice.choice(pairs)
    origin, size = dice.choice([0, 0, SUB_BUFFER_ALIGNMENT]), case.arguments[child].size
    whole = replace(case.arguments[parent], size=max(case.arguments[parent].size, origin + size))
    part = Argument("sub", size, parent=parent, origin=origin) if origin or dice.random() < 0.5 else None
    return with_argument(with_argument(case, parent, whole), child, part or Argument("same", parent=parent))


def slipped(case: Case, slip: str, dice: Random, trace: Trace) -> Case:
    used = sorted({access.object for access in trace.accesses if access.object < len(case.arguments)})
    used = [index for index in used if case.arguments[index].sort != "image"]
    buffers = [index for index in used if case.arguments[index].sort == "buffer"]
    scalars = [index for index, argument in enumerate(case.arguments) if argument.sort == "scalar"]
    choices = {"short": used, "scalar": scalars}.get(slip, buffers)
    if slip not in LAUNCH_SLIPS or not choices:
        return case
    if slip == "alias":
        return aliased(case, dice, buffers)
    # The last buffer takes the result, and is the least interesting.
    index = dice.choice(choices[:-1] * 3 + choices[-1:])
    old = case.arguments[index]
    last = max((a for a in trace.accesses if a.object == index), key=lambda a: a.offset, default=None)
    if slip == "short":
        cut = last.size if last.mask + 1 != 2**64 else SIZES[old.scalar]
        return with_argument(case, index, replace(old, size=old.size - cut or old.size))
    if slip == "scalar":
        return with_argument(case, index, replace(old, contents=str(int(old.contents) + 1)))
    flag = dice.choice(["readonly", "writeonly"])
    return with_argument(case, index, replace(old, flag=flag) if slip == "flag" else replace(old, contents="uninit"))


def decided(case: Case, traces: list[Trace], dropped: Counter) -> Verdict | None:
    try:
        return judge(case, traces)
    except UndecidedError as error:
        dropped[str(error).partition(":")[0]] += 1
        return None


def drafted(seed: int, dice: Random, topics: list[str]) -> tuple[Case, str]:
    """A case and its slip. With `topics`, every seed has one of those."""
    at = seed // 4 % len(topics) if topics else seed % SEEDS_FOR_A_TOPIC
    topic = (topics or TOPICS)[at] if at < len(TOPICS) else ""
    slip = dice.choice([topic] * 5 + ["short", ""] if topic else SOURCE_SLIPS + LAUNCH_SLIPS) if seed % 4 else ""
    return (TopicComposer(dice, slip, topic) if topic else Composer(dice, slip)).compose(f"k{seed}"), slip


def attempt(
    folder: Path, seeds: list[int], number: int, dropped: Counter, topics: list[str]
) -> dict[int, tuple[Case, Verdict]]:
    drafts = {}
    for seed in seeds:
        dice = Random(f"{seed}/{number}")
        case, slip = drafted(seed, dice, topics)
        if len(case.arguments) <= MOST_ARGUMENTS and case.source.count("\n") <= MOST_LINES:
            drafts[seed] = (case, slip, dice)
    oracle = Oracle(folder, [case for case, _, _ in drafts.values()])
    surveys = oracle.run([roomy(case) for case, _, _ in drafts.values()], 1)
    cases = {}
    for seed, (case, slip, dice) in drafts.items():
        (survey,) = surveys[case.name]
        tight = roomy(case) if survey.trap else fitted(case, survey)
        cases[seed] = slipped(tight, slip, dice, survey)
        if cases[seed] != tight and dice.random() < 0.25:
            verdict = decided(tight, oracle.run([tight], SCHEDULES)[case.name], Counter())
            cases[seed] = replace(cases[seed], earlier=tight.arguments if verdict and not verdict.allowed else ())
    traces = oracle.run(list(cases.values()), SCHEDULES)
    return {
        seed: (case, verdict) for seed, case in cases.items() if (verdict := decided(case, traces[case.name], dropped))
    }


def generate(folder: Path, seeds: list[int], dropped: Counter, topics: list[str]) -> list[tuple[Case, Verdict]]:
    """A seed whose kernel has no single right answer tries again. `dropped` counts the reasons."""
    made = {}
    for number in range(ATTEMPTS):
        if rest := [seed for seed in seeds if seed not in made]:
            made |= attempt(folder, rest, number, dropped, topics)
    return [made[seed] for seed in seeds if seed in made]

"""Turns a seed into a kernel and its right answer. Even seeds are correct kernels, and odd ones faulty.

Every buffer is cut to just what the kernel uses, so a correct kernel is one element away from a faulty one.
"""

from __future__ import annotations

import random
from dataclasses import replace

from composer import Composer
from language import SIZES, Array, Binding, Bindings, Kernel
from model import UndecidedError, interpret
from verdict import Verdict, judge

SOURCE_SLIPS = [
    *("neighbour", "neighbour", "overflow", "narrow", "offset", "shared-slot", "shared-slot", "peek", "skew"),
    *("unwritten", "unwritten", "lanes", "same-value", "barrier", "barrier", "fence", "fence"),
    *("divergence", "divergence"),
]
BINDING_SLIPS = ["short", "short", "short", "alias", "alias", "flag"]
SUB_BUFFER_ALIGNMENT = 512  # enough for every driver
LARGEST_ARRAY = 8192
MOST_ARGUMENTS = 24


def fitted(composer: Composer) -> Bindings:
    kernel = composer.kernel
    again = {array: region.arrays[0] for region in composer.regions for array in region.arrays[1:]}
    reach = interpret(kernel, {array: Binding(LARGEST_ARRAY, again.get(array)) for array in kernel.arrays}).reach
    bindings = {}
    for array in kernel.arrays:
        root, element = again.get(array, array), SIZES[array.element]
        used = max(reach.get(other, 0) for other in kernel.arrays if again.get(other, other) is root)
        size = min(max(-(-used // element), 1) * element, LARGEST_ARRAY if array.is_argument else 2048)
        bindings[array] = Binding(size, again.get(array))
    return bindings


def lone_buffers(bindings: Bindings) -> list[Array]:
    parents = {binding.parent for binding in bindings.values()}
    return [a for a in bindings if a.space == "global" and not bindings[a].parent and a not in parents]


def nested(kernel: Kernel, dice: random.Random, overlapping: bool) -> Bindings:
    """Makes one argument a part of an earlier one, or the same buffer."""
    bindings = dict(kernel.bindings)
    buffers = [array for array in lone_buffers(bindings) if not array.name.startswith(("table", "bins", "hits"))]
    if len(buffers) < 2:
        return bindings
    parent, child = sorted(dice.sample(buffers, 2), key=kernel.arrays.index)
    blocks = -(-bindings[parent].size // SUB_BUFFER_ALIGNMENT)
    origin = SUB_BUFFER_ALIGNMENT * (dice.randrange(blocks) if overlapping else blocks)
    size = max(bindings[parent].size, origin + bindings[child].size + -bindings[child].size % SIZES[parent.element])
    bindings[parent] = Binding(size)
    same = origin == 0 and dice.random() < 0.7
    bindings[child] = Binding(size, parent) if same else Binding(bindings[child].size, parent, origin)
    return bindings


def with_slip(kernel: Kernel, dice: random.Random, slip: str) -> Bindings:
    if slip == "alias":
        return nested(kernel, dice, overlapping=True)
    bindings = dict(kernel.bindings)
    if slip == "flag":
        for array in lone_buffers(bindings)[-2:]:
            bindings[array] = replace(bindings[array], flag=dice.choice(["", "readonly", "writeonly"]))
        return bindings
    shared = {array for array, binding in bindings.items() if binding.parent and binding.origin is None}
    shared |= {binding.parent for binding in bindings.values() if binding.parent}
    if choices := [a for a in kernel.arrays if a not in shared and bindings[a].size > SIZES[a.element]]:
        array = dice.choice(choices)
        bindings[array] = replace(bindings[array], size=bindings[array].size - SIZES[array.element])
    return bindings


def attempt(name: str, dice: random.Random, slip: str) -> tuple[Kernel, Verdict]:
    composer = Composer(name, dice, slip)
    kernel = composer.compose()
    if len(kernel.arguments()) + len(kernel.scalars) > MOST_ARGUMENTS:
        raise UndecidedError("more arguments than a device need take")
    kernel.bindings = fitted(composer)
    if dice.random() < 0.2:
        kernel.bindings = nested(kernel, dice, overlapping=False)
    if slip in BINDING_SLIPS:
        if judge(kernel, kernel.bindings).allowed:
            raise UndecidedError("faulty before the slip")
        clean, kernel.bindings = kernel.bindings, with_slip(kernel, dice, slip)
        declared_alike = all(clean[a] == kernel.bindings[a] for a in kernel.arrays if not a.is_argument)
        kernel.earlier = clean if declared_alike and dice.random() < 0.6 else None
    elif composer.planned_slip:
        raise UndecidedError("no chance to slip")
    return kernel, judge(kernel, kernel.bindings)


def generate(seed: int) -> tuple[Kernel, Verdict]:
    dice = random.Random(seed)
    slips = SOURCE_SLIPS + BINDING_SLIPS
    faulty = seed % 2 == 1
    while True:
        # Some correct kernels have a slip too, one that happens to do no harm.
        slip = slips[seed // 2 * 7 % len(slips)] if faulty else dice.choice(slips + [""] * 10)
        try:
            kernel, verdict = attempt(f"seed{seed}", dice, slip)
        except UndecidedError:
            continue
        if bool(verdict.required) == faulty:
            return kernel, verdict

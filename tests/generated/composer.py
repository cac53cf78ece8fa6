"""Composes a random kernel that is meant to be correct, except for one slip of a chosen sort.

Nothing here decides whether the kernel is correct: verdict.py does. Each writable array is cut into slots, and between
two barriers it is either read by all, or each slot is owned by one work-item.
"""

from __future__ import annotations

import math
import random
from dataclasses import dataclass, replace

from language import (
    SIZES,
    Array,
    Assign,
    Atomic,
    Barrier,
    Binary,
    Cast,
    Expression,
    For,
    If,
    Kernel,
    Number,
    Place,
    Query,
    Return,
    Statement,
    Store,
    Variable,
)

ITEM, LANE, GROUP, SUM = Variable("item"), Variable("lane"), Variable("group"), Variable("sum")
SCALARS = ["uchar", "ushort", "uint", "uint", "uint", "ulong"]
FENCED = ("global", "local")
FORMS = {1: "index index index arrow", 2: "index vload lane field", 3: "vload field", 4: "index arrow vload lane"}


def op(left: Expression | int, operator: str, right: Expression | int) -> Binary:
    return Binary(operator, *(Number(side) if isinstance(side, int) else side for side in (left, right)))


@dataclass
class Region:
    """Writable memory, and what the work-items may do with it until the next barrier."""

    arrays: list[Array]  # arguments that are to be one buffer
    slot_size: int
    by_group: bool  # each group keeps to its own slots, so a barrier can pass them between work-items
    slot: Expression | None = None  # the work-item's own; None while all may read


class Composer:
    def __init__(self, name: str, dice: random.Random, slip: str) -> None:
        self.dice, self.planned_slip = dice, slip
        self.has_groups = dice.random() < 0.6 or slip in ("fence", "barrier", "divergence")
        local = dice.choice([[4], [6], [8], [16], [32], [4, 2], [3, 2], [4, 4], [1, 4], [2, 2, 2], [3, 1, 2]])
        whole = [size * dice.choice([1, 2, 2, 3] if axis == 0 else [1, 1, 2]) for axis, size in enumerate(local)]
        offset = [dice.choice([0, 0, 0, 1, 5]) for _ in local]
        self.kernel = Kernel(name, whole, local, offset, self.has_groups or dice.random() < 0.7)
        self.items, self.lanes = math.prod(whole), math.prod(local)
        self.regions: list[Region] = []
        self.inputs: list[Array] = []
        self.counters: list[Variable] = []
        self.declarations: list[Statement] = []
        self.names = 0

    def slips(self, sort: str) -> bool:
        if sort != self.planned_slip or self.dice.random() < 0.5:
            return False
        self.planned_slip = ""
        return True

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def array(self, stem: str, space: str, element: str, contents: list[int] | None) -> Array:
        is_argument = space == "global" or (space != "private" and self.dice.random() < 0.5)
        self.kernel.arrays.append(Array(self.fresh(stem), space, element, is_argument, contents))
        return self.kernel.arrays[-1]

    def data(self) -> list[int]:
        return [self.dice.randrange(200) for _ in range(self.dice.choice([1, 5, 7]))]

    def constant(self, value: int, kind: str = "int") -> Expression:
        """A number, in the source or as an argument."""
        if self.dice.random() < 0.6:
            return Number(value, kind)
        name = self.fresh("n")
        self.kernel.scalars[name] = Number(value, kind)
        return Variable(name)

    def look_up(self, values: list[int], index: Expression) -> Expression:
        return Cast("int", Place(self.array("table", "global", "uint", values), index, "uint"))

    def permuted(self, index: Expression, count: int) -> Expression:
        """Takes 0 .. count - 1 to the same numbers, in some order."""
        index, last = Cast("int", index), count - 1
        width = self.dice.choice([d for d in range(1, count + 1) if count % d == 0])
        half = (count + 1) // 2
        forms = [
            lambda: index,
            lambda: index,
            lambda: op(self.constant(last), "-", index),
            lambda: op(op(index, "+", self.constant(self.dice.randrange(count))), "%", self.constant(count)),
            lambda: op(index, "^", self.constant((count & -count) - 1)),
            lambda: op(op(op(index, "%", width), "*", count // width), "+", op(index, "/", self.constant(width))),
            lambda: op(op(index, ">>", 1), "+", op(op(index, "&", 1), "*", self.constant(half))),
            lambda: op(op(index, "min", self.constant(last)), "max", 0),
            lambda: self.look_up(self.dice.sample(range(count), count), index),
            lambda: Cast("int", op(op(Cast("uint", index), "+", self.constant(2**32 - 3, "uint")), "+", 3)),
        ]
        return self.dice.choice(forms)()

    def scattered(self, index: Expression, count: int) -> Expression:
        """Takes 0 .. count - 1 to some of those numbers."""
        index = Cast("int", index)
        step = self.dice.choice([*self.counters, Number(1)])
        forms = [
            lambda: op(index, "/", self.constant(2)),
            lambda: op(index, "&", self.constant(self.dice.choice([1, 3, 6]))),
            lambda: op(op(index, "+", step), "min", self.constant(count - 1)),
            lambda: op(op(index, "-", step), "max", 0),
            lambda: op(op(op(index, "*", 3), "+", step), "%", self.constant(count)),
            lambda: self.look_up([self.dice.randrange(count) for _ in range(5)], index),
            lambda: self.constant(self.dice.randrange(count)),
        ]
        return self.dice.choice(forms)()

    def spoiled(self, slot: Expression) -> Expression:
        if self.slips("neighbour"):
            return op(slot, self.dice.choice("+-"), self.constant(1))
        if self.slips("overflow"):
            # The product is exact in 64 bits, and wraps to an index that is negative, or another's, in 32.
            factor = self.constant(self.dice.choice([2**31, 2**31 + 1, 2**30]), "uint")
            return Cast("int", op(Cast("uint", slot), "*", factor))
        if self.slips("narrow"):
            return op(Cast("uchar", op(slot, "+", self.constant(253))), "-", 253)
        return slot

    def slot_of(self, region: Region, owned: bool) -> Expression:
        spread = self.permuted if owned and not self.slips("shared-slot") else self.scattered
        if region.arrays[0].space == "local":
            return spread(LANE, self.lanes)
        if not region.by_group:
            return spread(ITEM, self.items)
        stride = self.lanes - 1 if self.slips("shared-slot") else self.lanes
        return op(op(GROUP, "*", self.constant(stride)), "+", spread(LANE, self.lanes))

    def place(self, array: Array, slot: Expression, slot_size: int, whole: bool = False) -> Place:
        """An access inside one slot, of some width and form."""
        # A local argument is only known to be aligned for its own type.
        limit = SIZES[array.element] if array.space == "local" and array.is_argument else 16
        shapes = [
            (scalar, lanes, form)
            for scalar in [array.element] * 8 + SCALARS
            for lanes, forms in FORMS.items()
            for form in forms.split()
            if slot_size % (SIZES[scalar] * lanes) == 0
            and SIZES[scalar] * (1 if form in ("vload", "field") else lanes) <= limit
            and (not whole or (SIZES[scalar] * lanes == slot_size and form not in ("lane", "field")))
        ]
        scalar, lanes, form = self.dice.choice(shapes)
        parts = slot_size // (SIZES[scalar] * lanes)
        index = self.spoiled(slot)
        if parts > 1:
            within = op(self.counters[-1], "%", parts) if self.counters else Number(self.dice.randrange(parts))
            index = op(op(index, "*", parts), "+", within)
        place = Place(array, index, scalar, lanes, form, self.dice.randrange(lanes))
        place.in_helper = self.dice.random() < 0.2
        if SIZES[scalar] > 1 and limit == 16 and self.slips("skew"):
            place.skew = SIZES[scalar] * (1 if form in ("vload", "field") else lanes) // 2
        return place

    def consume(self, place: Place) -> Statement:
        return Assign(SUM.name, op(op(SUM, "*", 3), "+", place))

    def read_input(self) -> list[Statement]:
        if not self.inputs or self.dice.random() < 0.4:
            space = self.dice.choice(["global", "global", "constant"])
            self.inputs.append(self.array("in", space, self.dice.choice(SCALARS), self.data()))
        array = self.dice.choice(self.inputs)
        index, count = (ITEM, self.items) if array.is_argument else (op(ITEM, "%", 4), 4)
        slot = self.dice.choice([self.permuted, self.scattered])(index, count)
        if self.counters and array.is_argument:
            slot = op(op(self.counters[-1], "*", self.constant(count)), "+", slot)
        place = self.place(array, slot, SIZES[array.element] * self.dice.choice([1, 1, 2, 3, 4]))
        alike = [a for a in self.inputs if a is not array and (a.space, a.element) == (array.space, array.element)]
        if alike and array.space == "global":
            place.unless = self.condition(), alike[0]
        return [self.consume(place)]

    def use_private(self) -> list[Statement]:
        array = self.array("own", "private", "uint", self.data())
        first, second = (self.scattered(op(ITEM, "%", 4), 4) for _ in range(2))
        return [Store(self.place(array, first, 4), SUM), self.consume(self.place(array, second, 4))]

    def use_region(self, region: Region) -> list[Statement]:
        array = self.dice.choice(region.arrays)
        if region.slot is None or self.slips("peek"):
            return [self.consume(self.place(array, self.slot_of(region, owned=False), region.slot_size))]
        place = self.place(array, region.slot, region.slot_size)
        if self.dice.random() < 0.3:
            return [self.consume(place)]
        operator = "" if place.form == "vload" else self.dice.choice(["", "", "+", "^"])
        return [Store(place, op(SUM, "+", ITEM), operator)]

    def use_atomics(self) -> list[Statement]:
        bins = self.array("bins", "global", "uint", None if self.slips("unwritten") else [0])
        place = Place(bins, self.spoiled(self.scattered(ITEM, self.items)), "uint")
        if self.dice.random() < 0.7:
            atomic = Atomic(place, self.dice.choice(["add", "max", "xor"]), SUM)
            return [atomic, self.consume(replace(place))] if self.slips("peek") else [atomic]
        # Each ticket is drawn once, whatever the order.
        hits, ticket = self.array("hits", "global", "uint", [0]), self.fresh("ticket")
        self.kernel.unordered.add(hits.name)
        draw = Atomic(Place(bins, Number(0), "uint"), "add", Number(1), ticket)
        return [draw, Store(Place(hits, Variable(ticket), "uint"), ITEM)]

    def use_one_slot(self) -> list[Statement]:
        """Stores that are correct as long as one work-item makes them all."""
        array = self.array("flag", "global", "uint", [0])
        if self.dice.random() < 0.5 and self.planned_slip != "same-value":
            shared = self.slips("lanes")
            slot = op(ITEM, "/", 2) if shared else ITEM
            halves: list[Statement] = [Store(Place(array, slot, "uint", 2, "lane", part), SUM) for part in (0, 1)]
            return [If(op(op(ITEM, "&", 1), "==", 0), halves[:1], halves[1:])]
        store = Store(Place(array, self.constant(self.dice.randrange(3)), "uint"), self.constant(7))
        chosen = self.constant(self.dice.randrange(2, self.items))
        return [If(op(ITEM, "<" if self.slips("same-value") else "==", chosen), [store])]

    def condition(self) -> Expression:
        index = Cast("int", LANE if self.has_groups and self.dice.random() < 0.5 else ITEM)
        forms = [
            lambda: op(index, self.dice.choice(["<", ">="]), self.constant(self.dice.randrange(1, self.lanes))),
            lambda: op(Cast("int", ITEM), "<", self.constant(self.items - self.dice.randrange(3))),
            lambda: op(op(index, "%", self.constant(self.dice.choice([2, 3]))), "==", 0),
            lambda: op(self.look_up(self.data(), index), "<", 100),
        ]
        return self.dice.choice(forms)()

    def loop(self, limit: Expression, has_barriers: bool = False) -> list[Statement]:
        self.counters.append(Variable(self.fresh("i")))
        body = self.stretch() + self.barrier() + self.stretch() + self.barrier() if has_barriers else self.step(1)
        return [For(self.counters.pop().name, limit, body)]

    def step(self, depth: int = 0) -> list[Statement]:
        roll = self.dice.random()
        if depth < 2 and roll < 0.15:
            return [If(self.condition(), self.step(depth + 1), self.step(depth + 1) if roll < 0.05 else [])]
        if depth == 0 and roll < 0.27:
            return self.loop(self.constant(3) if roll < 0.22 else op(Cast("int", ITEM), "%", 3))
        if self.planned_slip in ("lanes", "same-value") and roll > 0.7:
            return self.use_one_slot()
        if self.dice.random() < 0.55:
            return self.use_region(self.dice.choice(self.regions))
        uses = [self.read_input] * 4 + [self.use_private, self.use_atomics, self.use_atomics, self.use_one_slot]
        return self.dice.choice(uses)()

    def stretch(self) -> list[Statement]:
        return [statement for _ in range(self.dice.randint(1, 2)) for statement in self.step()]

    def barrier(self) -> list[Statement]:
        """A barrier, after which the slots of the memory that it should fence change hands."""
        spaces = tuple(sorted({region.arrays[0].space for region in self.regions if region.by_group}))
        statements: list[Statement] = []
        for region in self.regions:
            if region.by_group:
                region.slot = None
                statements += self.claim(region) if self.dice.random() < 0.4 else []
                statements += self.use_region(region)
        if self.slips("barrier"):
            return statements
        if self.slips("fence"):
            spaces = self.dice.choice([(), *((space,) for space in FENCED if space not in spaces)])
        barrier = Barrier(spaces if self.dice.random() < 0.8 else FENCED, self.dice.random() < 0.2)
        uniform = op(GROUP if self.dice.random() < 0.5 else self.constant(1), "<", 2)
        guard = self.condition() if self.slips("divergence") else uniform
        forms: list[list[Statement]] = [
            [If(guard, [barrier], [replace(barrier)])],
            [If(guard, [barrier])],
            [If(guard, [], [Return()]), barrier],
            [For(self.fresh("i"), op(guard, "+", 1), [barrier])],
        ]
        return (self.dice.choice(forms) if guard is not uniform or self.dice.random() < 0.3 else [barrier]) + statements

    def claim(self, region: Region) -> list[Statement]:
        slot, name = self.slot_of(region, owned=True), self.fresh("slot")
        self.declarations.append(Assign(name, Number(0), self.dice.choice(["int", "int", "uint", "long"])))
        region.slot = Variable(name)
        return [Assign(name, slot)]

    def open_region(self, space: str, by_group: bool) -> list[Statement]:
        element = self.dice.choice(SCALARS)
        contents = None if space == "local" or self.dice.random() < 0.4 else self.data()
        arrays = [self.array("tile" if space == "local" else "out", space, element, contents)]
        if space == "global" and self.dice.random() < 0.15:
            arrays.append(self.array("again", space, element, contents))
        region = Region(arrays, SIZES[element] * self.dice.choice([1, 1, 1, 2, 3, 4]), by_group)
        self.regions.append(region)
        statements = self.claim(region)
        assert region.slot
        store = Store(self.place(arrays[0], region.slot, region.slot_size, whole=True), op(SUM, "+", ITEM))
        return [*statements, If(self.condition(), [store]) if contents is None and self.slips("unwritten") else store]

    def linear(self, position: str, extent: str) -> Expression:
        total: Expression | None = None
        for axis in reversed(range(len(self.kernel.global_size))):
            part: Expression = Query(position, axis)
            if position == "get_global_id" and self.kernel.offset[axis] and not self.slips("offset"):
                part = op(part, "-", Query("get_global_offset", axis))
            total = op(op(total, "*", Query(extent, axis)), "+", part) if total else part
        assert total
        return total

    def compose(self) -> Kernel:
        kind = self.dice.choice(["int", "int", "uint", "ulong"])
        self.declarations += [
            Assign(ITEM.name, self.linear("get_global_id", "get_global_size"), kind),
            Assign(SUM.name, Number(1), "uint"),
        ]
        body = self.read_input()
        if self.has_groups:
            self.declarations.append(Assign(LANE.name, self.linear("get_local_id", "get_local_size"), kind))
            self.declarations.append(Assign(GROUP.name, self.linear("get_group_id", "get_num_groups"), kind))
            body += self.open_region(self.dice.choice(["local", "local", "global"]), by_group=True)
        elif self.dice.random() < 0.4:
            limit = self.constant(self.items - self.dice.randrange(1, 3))
            body.insert(0, If(op(Cast("int", ITEM), ">=", limit), [Return()]))
        body += self.open_region("global", by_group=False)
        body += self.stretch()
        if self.has_groups:
            body += self.barrier()
            body += self.loop(self.constant(2), has_barriers=True) if self.dice.random() < 0.2 else self.stretch()
        last = self.regions[-1]
        assert last.slot
        body.append(Store(self.place(last.arrays[-1], last.slot, last.slot_size), SUM))
        self.kernel.body = self.declarations + body
        return self.kernel

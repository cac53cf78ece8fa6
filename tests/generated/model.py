"""Runs a generated kernel on the host, one work-item at a time, and lists every access that it makes.

A value that a race or an uninitialised byte decides is None. A kernel whose addresses or branches depend on one is
refused, so the list is the same under every schedule.
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field

from language import (
    SIZES,
    Array,
    Assign,
    Atomic,
    Barrier,
    Binary,
    Bindings,
    Cast,
    Expression,
    For,
    If,
    Kernel,
    Number,
    Place,
    Query,
    Statement,
    Store,
    Variable,
)

Value = tuple[int | None, str]
Byte = tuple[str, int | None, int]  # the root's name, the group or work-item that has this copy, and the offset
Stop = tuple[Barrier, tuple[int, ...]]  # a barrier, and the counters of the loops around it

RANK = ["int", "uint", "long", "ulong"]
COMPARISONS: dict[str, Callable[[int, int], int]] = {"<": operator.lt, "==": operator.eq, ">=": operator.ge}
ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: abs(a) // b * (-1 if a < 0 else 1),
    "%": lambda a, b: abs(a) % b * (-1 if a < 0 else 1),
    "&": operator.and_,
    "^": operator.xor,
    ">>": operator.rshift,
    "min": min,
    "max": max,
}
ATOMICS = {"add": "+", "max": "max", "xor": "^"}


class UndecidedError(Exception):
    """The language leaves open what this kernel does."""


def convert(value: int, to: str) -> int:
    bits = 8 * SIZES[to]
    value %= 1 << bits
    return value - (1 << bits) if to in ("int", "long") and value >> (bits - 1) else value


def calculate(sign: str, left: Value, right: Value) -> Value:
    operands = [left] if sign == ">>" else [left, right]
    common = RANK[max(RANK.index(kind) if kind in RANK else 0 for _, kind in operands)]
    if left[0] is None or right[0] is None:
        return None, "int" if sign in COMPARISONS else common
    a, b = convert(left[0], common), convert(right[0], common)
    if sign in COMPARISONS:
        return int(COMPARISONS[sign](a, b)), "int"
    exact = ARITHMETIC[sign](a, b)
    if common in ("int", "long") and convert(exact, common) != exact:
        raise UndecidedError("signed overflow")
    return convert(exact, common), common


@dataclass(eq=False)
class Access:
    place: Place
    operation: str  # read, write or atomic
    root: str
    item: int
    group: int
    barriers: int  # that the work-item has passed
    fences: int  # those of them that name this memory
    touched: list[Byte]
    vector: list[Byte]  # the whole vector, for an access to one component
    faults: set[str]
    stored: list[int | None] = field(default_factory=list)


@dataclass
class Trace:
    accesses: list[Access] = field(default_factory=list)
    divergent: set[Barrier] = field(default_factory=set)
    memory: dict[Byte, int | None] = field(default_factory=dict)
    reach: dict[Array, int] = field(default_factory=dict)  # one past the highest byte used through each array


def initial_byte(root: Array, offset: int) -> int | None:
    if root.contents is None:
        return None
    index, byte = divmod(offset, SIZES[root.element])
    return root.contents[index % len(root.contents)] >> 8 * byte & 255


@dataclass
class WorkItem:
    kernel: Kernel
    bindings: Bindings
    is_unsure: Callable[[Byte], bool]
    trace: Trace
    number: int
    group: int
    ids: dict[str, list[int]]
    variables: dict[str, Value]
    passed: list[Barrier] = field(default_factory=list)

    def evaluate(self, expression: Expression) -> Value:
        if isinstance(expression, Number):
            return expression.value, expression.type
        if isinstance(expression, Variable):
            return self.variables[expression.name]
        if isinstance(expression, Query):
            return self.ids[expression.function][expression.dimension], "ulong"
        if isinstance(expression, Binary):
            return calculate(expression.operator, self.evaluate(expression.left), self.evaluate(expression.right))
        if isinstance(expression, Cast):
            value = self.evaluate(expression.operand)[0]
            return None if value is None else convert(value, expression.type), expression.type
        total: Value = (0, "uint")
        for lane in self.load(*self.locate(expression, "read")):
            total = calculate("+", total, (lane, "uint"))
        return total

    def decide(self, expression: Expression) -> int:
        value = self.evaluate(expression)[0]
        if value is None:
            raise UndecidedError("an address or a branch depends on the schedule")
        return value

    def locate(self, place: Place, operation: str) -> tuple[Access, Array]:
        array = place.unless[1] if place.unless and self.decide(place.unless[0]) else place.array
        binding = self.bindings[array]
        root = binding.parent or array
        start = convert(self.decide(place.index), "long") * place.stride + place.skew
        whole = part = range(start, start + place.stride)
        if place.form in ("lane", "field"):
            part = whole[place.part * SIZES[place.scalar] :][: SIZES[place.scalar]]
        if place.form != "lane":
            whole = part
        self.trace.reach[array] = max(self.trace.reach.get(array, 0), whole.stop)

        faults = set()
        if part.start < 0 or part.stop > binding.size:
            faults.add("out-of-bounds")
            whole = part = range(0)
        elif whole.stop > binding.size:
            raise UndecidedError("a component is inside the buffer, and its vector is not")
        if self.bindings[root].flag == ("writeonly" if operation == "read" else "readonly"):
            faults.add("access-flags")
        if operation == "atomic" and self.bindings[root].flag:
            faults.add("access-flags")
        if place.skew:
            faults.add("misaligned-access")

        owner = {"local": self.group, "private": self.number}.get(array.space)
        touched, vector = ([(root.name, owner, (binding.origin or 0) + i) for i in span] for span in (part, whole))
        fences = sum(array.space in barrier.spaces for barrier in self.passed)
        access = Access(
            place, operation, root.name, self.number, self.group, len(self.passed), fences, touched, vector, faults
        )
        self.trace.accesses.append(access)
        return access, root

    def load(self, access: Access, root: Array) -> list[int | None]:
        memory = self.trace.memory
        if root.contents is None and any(byte not in memory for byte in access.touched):
            access.faults.add("uninitialized-read")
        elif root.contents is None and any(byte not in memory for byte in access.vector):
            raise UndecidedError("a component is initialised, and its vector is not")
        if not access.touched:
            return [0]
        found = [None if self.is_unsure(b) else memory.get(b, initial_byte(root, b[2])) for b in access.touched]
        size = SIZES[access.place.scalar]
        lanes = [[byte for byte in found[at : at + size] if byte is not None] for at in range(0, len(found), size)]
        return [int.from_bytes(lane, "little") if len(lane) == size else None for lane in lanes]

    def store(self, access: Access, lanes: list[int | None]) -> None:
        size = SIZES[access.place.scalar]
        access.stored = [None if lane is None else lane >> 8 * i & 255 for lane in lanes for i in range(size)]
        self.trace.memory.update(zip(access.touched, access.stored, strict=False))

    def run_store(self, statement: Store) -> None:
        place = statement.place
        value = self.evaluate(Cast(place.scalar, statement.value))
        count = 1 if place.form in ("lane", "field") else place.lanes
        lanes = [calculate("+", value, (i, "ulong")) for i in range(count)]
        if statement.operator:
            old = self.load(*self.locate(place, "read"))
            lanes = [calculate(statement.operator, (a, "ulong"), b) for a, b in zip(old, lanes, strict=False)]
        self.store(self.locate(place, "write")[0], [lane for lane, _ in lanes])

    def run_atomic(self, statement: Atomic) -> None:
        value = self.evaluate(Cast("uint", statement.value))
        access, root = self.locate(statement.place, "atomic")
        old = self.load(access, root)[0], "uint"
        self.store(access, [calculate(ATOMICS[statement.function], old, value)[0]])
        if statement.result:
            self.variables[statement.result] = old

    def run(self, body: list[Statement], counters: tuple[int, ...] = ()) -> Generator[Stop, None, bool]:
        """Yields at each barrier, and returns whether the work-item has left the kernel."""
        for statement in body:
            if isinstance(statement, Assign):
                to = statement.declared or self.variables[statement.name][1]
                self.variables[statement.name] = self.evaluate(Cast(to, statement.value))
            elif isinstance(statement, Store):
                self.run_store(statement)
            elif isinstance(statement, Atomic):
                self.run_atomic(statement)
            elif isinstance(statement, Barrier):
                yield statement, counters
                self.passed.append(statement)
            elif isinstance(statement, If):
                branch = statement.then if self.decide(statement.condition) else statement.otherwise
                if (yield from self.run(branch, counters)):
                    return True
            elif isinstance(statement, For):
                for counter in range(self.decide(statement.limit)):
                    self.variables[statement.counter] = counter, "int"
                    if (yield from self.run(statement.body, (*counters, counter))):
                        return True
            else:
                return True
        return False


def points(sizes: list[int]) -> Iterator[list[int]]:
    return (list(point) for point in itertools.product(*map(range, sizes)))


def run_group(items: list[WorkItem], trace: Trace) -> None:
    running = [item.run(item.kernel.body) for item in items]
    while any(stops := [next(item, None) for item in running]):
        barriers = {stop and stop[0] for stop in stops}
        if len(barriers) > 1:
            trace.divergent |= {barrier for barrier in barriers if barrier}
        elif len(set(stops)) > 1 and not trace.divergent:
            raise UndecidedError("one barrier, in different rounds of a loop")


def interpret(kernel: Kernel, bindings: Bindings, is_unsure: Callable[[Byte], bool] = lambda _: False) -> Trace:
    trace = Trace()
    counts = [whole // part for whole, part in zip(kernel.global_size, kernel.local_size, strict=True)]
    numbers = itertools.count()
    for group, group_id in enumerate(points(counts)):
        items = []
        for local_id in points(kernel.local_size):
            axes = zip(kernel.offset, group_id, kernel.local_size, local_id, strict=True)
            ids = {
                "get_global_id": [offset + g * size + i for offset, g, size, i in axes],
                "get_local_id": local_id,
                "get_group_id": group_id,
                "get_global_size": kernel.global_size,
                "get_local_size": kernel.local_size,
                "get_num_groups": counts,
                "get_global_offset": kernel.offset,
            }
            scalars: dict[str, Value] = {name: (n.value, n.type) for name, n in kernel.scalars.items()}
            items.append(WorkItem(kernel, bindings, is_unsure, trace, next(numbers), group, ids, scalars))
        run_group(items, trace)
    return trace

"""Composes a random kernel that is meant to be correct, except for one slip of a chosen sort.

Nothing here decides whether it is correct: the oracle does. Between statements, each work-item owns one slot of each
array that is written. `me` numbers the work-items of the launch, and `mate` those of a group.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from random import Random

from arithmetic import gather, integer, steering, update, value
from cases import Argument, Case
from shapes import INTEGERS, RECORDS, SCALARS, VECTORS, Shape, number
from writer import BOTH_FENCES, FENCES, Step, Writer

GROUP_SLIPS = ["no-barrier", "fence", "divergence", "divergence", "unwritten", "small-local", "other-group"]
SOURCE_SLIPS = [*GROUP_SLIPS, "shared-slot", "shared-slot", "neighbour", "below", "small-table", "plain-counter"]
SOURCE_SLIPS += ["lanes", "misaligned", "same-value", "divergence", "divergence", "shared-slot", "shared-slot"]
SOURCE_SLIPS += ["unset", "unset", "unset", "unset", "long-row", "long-row", "overflow", "overflow"]
MOST_ARGUMENTS = 14


@dataclass
class Array:
    name: str
    space: str  # with its qualifiers
    shape: Shape
    width: int = 1  # how many elements a slot has
    start: int = 0


class Composer(Writer):
    def __init__(self, dice: Random, slip: str) -> None:
        super().__init__(dice)
        self.slip = slip
        self.grouped = self.together = slip in GROUP_SLIPS or self.chance(0.45)
        self.local = self.pick((4,), (8,), (8,), (16,), (6,), (4, 2), (2, 3), (4, 4), (2, 2, 2), (3, 1, 2))
        self.size = tuple(side * self.pick(1, 2, 3 if side < 5 and len(self.local) < 3 else 2) for side in self.local)
        self.offset = tuple(self.pick(0, 1, 5) for _ in self.local) if self.chance(0.2) else ()
        self.items, self.mates = math.prod(self.size), math.prod(self.local)
        self.declarations: list[str] = []
        self.inputs: list[Array] = []
        self.outputs: list[Array] = []
        self.depth = self.loops = 0

    def slips(self, name: str, share: float = 0.7) -> bool:
        if self.slip != name or not self.chance(share):
            return False
        self.slip = ""
        return True

    def linear(self, ids: list[str], query: str, sizes: tuple[int, ...]) -> str:
        text = ids[-1]
        for d in reversed(range(len(ids) - 1)):
            text = f"({text}) * {self.pick(f'{query}({d})', sizes[d], self.scalar(sizes[d]))} + {ids[d]}"
        return text

    def number_work_items(self) -> None:
        dimensions = range(len(self.size))
        ids = [f"get_global_id({d})" for d in dimensions]
        if self.offset:
            ids = [f"{ids[d]} - {self.pick(f'get_global_offset({d})', self.offset[d])}" for d in dimensions]
        me = self.linear(ids, "get_global_size", self.size)
        if self.grouped:
            groups = tuple(size // side for size, side in zip(self.size, self.local, strict=True))
            mate = self.linear([f"get_local_id({d})" for d in dimensions], "get_local_size", self.local)
            group = self.linear([f"get_group_id({d})" for d in dimensions], "get_num_groups", groups)
            self.say(f"int mate = {mate};", f"int group = {group};")
            me = me if len(self.size) == 1 else f"group * {self.mates} + mate"
        self.say(f"int me = {me};", "uint sum = 1;")
        self.shared |= {"me": "int", "mate": "int", "group": "int"}

    def shape(self) -> Shape:
        shape = self.dice.choice(self.pick(SCALARS, SCALARS, SCALARS, VECTORS, RECORDS))
        if shape.declaration and shape.declaration not in self.top:
            self.top.insert(0, shape.declaration)
        return shape

    def buffer(self, stem: str, space: str, shape: Shape, contents: str = "") -> Array:
        contents = contents or "values=" + ",".join(str(self.dice.randrange(100)) for _ in range(self.pick(5, 7, 11)))
        kind = f"{space} {shape.name} *"
        name = self.parameter(stem, kind, Argument("buffer", shape.size, shape.scalar, contents))
        return Array(name, space, shape, self.pick(1, 1, 1, 2, 3, 4), self.pick(0, 0, 0, 1, 3))

    def some(self, arrays: list[Array], stem: str, *spaces: str) -> Array:
        if not arrays or (self.chance(0.3) and len(arrays) < 3):
            shape = arrays[0].shape if arrays and self.chance(0.4) else self.shape()
            arrays.append(self.buffer(stem, self.pick(*spaces), shape))
        return self.dice.choice(arrays)

    def input(self) -> Array:
        return self.some(self.inputs, "in", "global const", "global const", "global", "constant")

    def output(self) -> Array:
        return self.some(self.outputs, "out", "global")

    def local_array(self, shape: Shape, width: int = 1, start: int = 0) -> Array:
        kind = f"local {shape.name} *"
        if self.chance(0.3) and self.slip != "small-local":
            name = self.parameter("tile", kind, Argument("local", shape.size))
        else:
            name = self.fresh("tile")
            self.shared[name] = kind
            count = (self.mates - 1) * width + start + 1 - self.slips("small-local", 1)
            self.declarations.append(f"local {shape.name} {name}[{count}];")
        return Array(name, "local", shape, width, start)

    def element(self, array: Array, index: str) -> str:
        if not self.chance(self.disguise):
            return f"{array.name}[{index}]"
        alike = [a.name for a in self.inputs + self.outputs if (a.space, a.shape) == (array.space, array.shape)]
        index = index if index.isidentifier() else self.let("int", index)
        words = {"p": array.name, "o": self.pick(array.name, *alike), "x": index}
        return self.idiom("elements", words | {"E": array.shape.name, "S": array.space})

    def slot_index(self, array: Array, owner: str, within: int | str = 0) -> str:
        step, keen = Step(), True
        if self.slips("shared-slot", 0.5):
            folds = [("/", 2), ("&", 3), ("%", self.items - 1), ("|", 1), ("+", f"({self.formula()} & 1)")]
            step = step.then(*self.pick(*folds))
        elif self.slips("neighbour", 0.4):
            step = step.then("+", 1)
        elif self.slips("below", 0.5):
            step = step.then("-", 1 + array.start)
        else:
            keen = False
        index = self.through(owner, step.then("*", array.width).then("+", array.start), keen)
        return f"{index} + {within}" if within else index

    def slot(self, array: Array, owner: str = "me", within: int | str = 0) -> str:
        return self.element(array, self.slot_index(array, owner, within))

    def part(self, shape: Shape) -> tuple[str, str]:
        whole = not shape.parts or (not shape.declaration and self.chance(0.5))
        return ("", shape.name) if whole else self.pick(*shape.parts.items())

    def counters(self) -> list[str]:
        return [name for name in self.scope if name.startswith("i")]

    def formula(self) -> str:
        return steering(self, ["me", "me", *["mate", "group"] * self.grouped, *self.counters()], self.pick(1, 2, 3))

    def any_index(self) -> str:
        """An index to read at, which is not negative."""
        base = self.pick("me", "me", *["mate", "group"] * self.grouped, *self.counters() * 2)
        if not self.plain and self.chance(0.3):
            return self.element(self.buffer("at", "global const", number(self.pick("int", "uchar", "uint"))), base)
        if self.chance(0.3):
            return self.pick("max((int)$, 0)", "($ + 300)", "($ & 127)", "abs((int)$)").replace("$", self.formula())
        edge, other = self.known(self.pick(3, self.items - 1, self.items)), self.pick("me", *self.counters())
        base = self.pick(
            *[base] * 6,
            f"({base} * {edge} + {other})",
            f"({self.items + 9} - {base})",
            f"min((int){base} + 1, {edge})",
            f"clamp((int){base} - 2, 0, {edge})",
            f"({base} > 0 ? {base} - 1 : {edge})",
            f"(({base} + 1) % {edge})",
            f"({base} * {other})",
            f"(uchar)({base} - 1)",
        )
        changes = [("+", 1), ("+", 1), ("+", 4), ("*", 2), ("*", 3), ("<<", 1), (">>", 1), ("/", 3), ("^", 1), ("|", 2)]
        return self.through(base, Step(tuple(self.dice.sample(changes, self.pick(0, 1, 1, 2)))), self.chance(0.4))

    def condition(self, uniform: bool) -> str:
        if not uniform and self.chance(0.25):
            return f"{self.formula()} {self.pick('<', '>', '<=', '>=', '==', '!=')} {self.formula()}"
        if not uniform:
            base = self.through(self.pick("me", "mate" if self.grouped else "me"), Step())
            edge = self.known(self.pick(1, 3, self.mates - 1, self.items - 1, self.items - 3))
            return self.pick(*[f"{base} {op} {edge}" for op in ("<", "<", "<=", ">=", "!=")], f"{base} % 3 == 1")
        return f"{self.uniform(self.pick(1, 2, 2, 3))} {self.pick('> 0', '> 1', '>= 2', '!= 1', '% 2 == 0')}"

    def uniform(self, about: int) -> str:
        """A small number that is the same throughout a group."""
        base = f"(group % 2 + {about})" if self.grouped and self.chance(0.3) else self.known(about)
        if self.slips("divergence"):
            drift = self.pick("get_local_id(0) % 2", "(get_local_id(0) == 1)", "(get_global_id(0) & 1)")
            return self.through(base, Step().then("+", drift), keen=True)
        return self.through(base, Step())

    def barrier(self, space: str) -> None:
        if self.slips("fence"):
            self.say(f"barrier({self.pick('0', *(flag for name, flag in FENCES.items() if name != space))});")
        elif not self.slips("no-barrier"):
            self.say(f"barrier({self.pick(FENCES[space], FENCES[space], BOTH_FENCES)});")

    def read(self) -> None:
        array = self.input()
        suffix, kind = self.part(array.shape)
        if array.shape in SCALARS and self.chance(0.2):
            count = self.pick(2, 3, 4, 8)
            place = f"vload{count}({self.any_index()}, {array.name} + {self.pick(0, 1, 2)})"
            gather(self, place, f"{kind}{count}")
        else:
            gather(self, self.element(array, self.any_index()) + suffix, kind)

    def reinterpret(self) -> None:
        array = self.buffer("raw", "global const", number("uchar"))
        shape = self.pick(number("uint"), number("ushort"), number("uint", 2), number("int", 4))
        at = self.through("me", Step().then("*", shape.size + self.slips("misaligned", 1)))
        gather(self, f"(*(global const {shape.name} *)({array.name} + {at}))", shape.name)

    def write(self) -> None:
        array = self.output()
        suffix, kind = self.part(array.shape)
        if array.shape in SCALARS and array.width > 1 and self.chance(0.4):
            vector = value(self, f"{kind}{array.width}")
            self.say(f"vstore{array.width}({vector}, {self.through('me', Step())}, {array.name} + {array.start});")
        elif array.shape.declaration and array.shape.copied_whole and self.chance(0.3):
            copy = self.let(array.shape.name, self.slot(array))
            self.say(f"{copy}{suffix} = {value(self, kind)};")
            self.say(f"{self.slot(array)} = {copy};")
        else:
            counter = f"{self.pick(*self.counters())} % {array.width}" if self.counters() else 0
            place = self.slot(array, within=self.pick(counter, self.dice.randrange(array.width))) + suffix
            self.say(update(self, place, kind) if self.chance(0.5) else f"{place} = {value(self, kind)};")

    def scatter(self) -> None:
        """Stores through a permutation that is read from memory."""
        order = self.dice.sample(range(self.items), self.items)
        order[0] = order[self.slips("shared-slot") * -1]
        places = self.buffer("to", "global const", number("int"), "values=" + ",".join(map(str, order)))
        array = self.buffer("scattered", "global", self.shape())
        suffix, kind = self.part(array.shape)
        self.say(update(self, self.element(array, self.element(places, "me")) + suffix, kind))

    def stride(self) -> None:
        """A loop that shares out more elements than there are work-items, or fewer."""
        array, row = self.buffer("rows", "global", self.dice.choice(SCALARS)), self.fresh("row")
        end, by = self.known(self.dice.randrange(2, 2 * self.items)), self.items - self.slips("shared-slot")
        self.say(f"for ({self.pick('int', 'uint')} {row} = me; {row} < {end}; {row} += {self.literal(by)}) {{")
        with self.block():
            self.say(update(self, self.element(array, row), array.shape.name))
        self.say("}")

    def components(self) -> None:
        array = self.buffer("pairs", "global", number(self.pick("int", "float", "short"), 2))
        index = self.let("int", self.through("me", Step().then("/", 1 + self.slips("lanes", 1))))
        self.say(f"if (me % 2) {array.name}[{index}].x = me;", f"else {array.name}[{index}].y = 1;")

    def table(self) -> None:
        name, count, space = self.fresh("table"), self.pick(3, 4, 8), self.pick("constant", "private")
        shape = number(self.pick("int", "uchar", "long", "ushort"))
        numbers = ", ".join(str(self.dice.randrange(100)) for _ in range(count))
        (self.top if space == "constant" else self.lines).append(f"{space} {shape.name} {name}[] = {{{numbers}}};")
        array = Array(name, space, shape)
        for access in range(1 + (space == "private"), 0, -1):
            slip = self.slips("small-table")
            index = self.through("me", Step().then("%", count).then("+", int(slip)), slip)
            if access == 2:
                self.say(f"{self.element(array, index)} = sum;")
            else:
                gather(self, self.element(array, index), shape.name)

    def spare(self) -> None:
        """A private variable that starts unset, and gets the part that is then used."""
        shape, name, count = self.shape(), self.fresh("spare"), self.pick(0, 0, 3)
        suffix, kind = self.part(shape)
        self.say(f"{shape.name} {name}{f'[{count}]' * bool(count)};")
        place = self.element(Array(name, "private", shape), f"me % {count}") if count else name
        condition = self.condition(False) if self.slips("unset", 1) else self.truth(True)
        self.say(f"if ({condition}) {place}{suffix} = {value(self, kind)};")
        if self.chance(0.3):
            place = self.let(shape.name, place)
        if kind in INTEGERS and self.chance(0.7):
            small = self.let("int", f"(uchar){place}{suffix} & 15")
            self.say(f"sum += {self.through(small, Step().then('+', 1), keen=True)};")
        else:
            gather(self, place + suffix, kind)

    def grid(self) -> None:
        """An index into a row, or into an array that is a member."""
        name, width = self.fresh("grid"), self.pick(2, 3, 5)
        column = self.through("me", Step().then("%", width).then("+", int(self.slips("long-row", 1))), self.chance(0.5))
        if self.chance(0.5):
            self.say(f"uint {name}[2][{width}] = {{{{1, 2}}, {{3, me}}}};", f"sum += {name}[0][{column}];")
        else:
            self.say(f"struct {{ uint row[{width}], next; }} {name} = {{{{1, me}}, 7}};")
            self.say(f"{name}.row[{column}] += sum;", f"sum += {name}.next + {name}.row[1];")

    def limit(self) -> None:
        """Arithmetic that comes to the edge of its type."""
        step = self.let("int", self.through("me", Step().then("%", 3).then("+", int(self.slips("overflow", 1)))))
        edges = ["INT_MAX - 2 + $", "INT_MIN + 2 - $", "$ * (INT_MAX / 2)", "-(INT_MIN + 3 - $)", "LONG_MAX - 2 + $"]
        edges += ["(uchar)(253.0f + $)", "(short)(-32766.0f - $)", "7 / (3 - $)", "$ * (LONG_MIN / 2)"]
        if self.chance(0.3):
            name = self.let("int", "INT_MAX - 2")
            self.say(f"{name} += {step};", f"sum += {name};")
        else:
            self.say(f"sum += (uint)({self.pick(*edges).replace('$', step)});")

    def atomic(self, array: Array, index: str) -> None:
        place = self.element(array, index)
        operand = f"({array.shape.name}){integer(self, 1)}"
        calls = [f"atomic_{name}(&{place}, {operand});" for name in ("add", "sub", "min", "max", "or", "and", "xor")]
        self.say(self.pick(*calls, f"atomic_inc(&{place});", f"atomic_dec(&{place});"))

    def count(self) -> None:
        array = self.buffer("counts", "global", number(self.pick("int", "uint")))
        self.atomic(array, self.any_index())
        if self.slips("plain-counter", 1):
            self.say(self.pick(f"sum += {array.name}[me];", f"{array.name}[me] = 0;"))
        elif self.chance(0.2):
            self.say(f"sum += atomic_cmpxchg({self.buffer('own', 'global', array.shape).name} + me, 7, me);")

    def fill_slot(self, array: Array, owner: str) -> tuple[str, str]:
        suffix, kind = self.part(array.shape)
        place = self.slot(array, owner) + suffix
        self.say(f"if (mate != {self.mates - 1}) " * self.slips("unwritten") + f"{place} = {value(self, kind)};")
        return suffix, kind

    def exchange(self) -> None:
        """Each writes its slot, and after a barrier reads another's."""
        is_local = self.slip != "other-group" and (self.chance(0.7) or self.slip in ("small-local", "unwritten"))
        array = self.local_array(self.shape(), self.pick(1, 1, 2), self.pick(0, 0, 1)) if is_local else self.output()
        suffix, kind = self.fill_slot(array, "mate" if is_local else "me")
        self.barrier(array.space)
        last = self.mates - 1
        other = self.pick(f"({last} - mate)", f"((mate + 1) % {self.mates})", "(mate ^ 1)", "(mate / 2)", str(last))
        if not is_local:
            other = f"((me + 1) % {self.items})" if self.slips("other-group") else f"(me - mate + {other})"

        def look():
            gather(self, self.slot(array, other) + suffix, kind)

        self.pick(look, look, lambda: self.branch(False, look), lambda: self.loop(False, look))()
        if self.loops or not is_local:
            self.barrier(array.space)

    def tree(self) -> None:
        tile, by = self.local_array(number("uint")), self.fresh("by")
        self.fill_slot(tile, "mate")
        self.barrier("local")
        self.say(f"for (int {by} = {self.known(self.mates // 2)}; {by} > 0; {by} {self.pick('>>= 1', '/= 2')}) {{")
        with self.block():
            mine, theirs = self.element(tile, "mate"), self.element(tile, f"mate + {by}")
            self.say(f"if (mate {'<=' if self.slips('neighbour') else '<'} {by}) {mine} += {theirs};")
            self.barrier("local")
        self.say("}", f"sum += {tile.name}[0];")
        if self.loops:
            self.barrier("local")

    def histogram(self) -> None:
        tile = self.local_array(number("uint"))
        self.fill_slot(tile, "mate")
        self.barrier("local")
        self.atomic(tile, self.through("mate", Step().then("%", 3)))
        self.barrier("local")
        gather(self, self.slot(tile, "mate"), "uint")

    def set_piece(self) -> None:
        words = {
            "x": self.let("int", self.through("me", Step())),
            "in": lambda: self.buffer("in", "global const", number("int")).name,
            "out": lambda: self.buffer("out", "global", number("int")).name,
            "tile": lambda: self.local_array(number("int")).name,
            "last": str(self.mates - 1),
        }
        self.idiom("statements", words, barrier=lambda: self.barrier("local"))
        if self.loops and self.together:
            self.barrier("local")

    def flag(self) -> None:
        found = self.buffer("found", "global", number("int"))
        condition = self.condition(False) if self.slips("same-value") else f"me == {self.known(2)}"
        self.say(f"if ({condition}) {self.element(found, '0')} = 1;")

    def nested(self, uniform: bool, body) -> None:
        together, self.together = self.together, self.together and uniform
        self.depth += 1
        body() if body else self.statements(self.pick(1, 1, 2))
        self.depth -= 1
        self.together = together

    def branch(self, uniform: bool | None = None, body=None) -> None:
        uniform = self.chance(0.8 if self.together else 0.3) if uniform is None else uniform
        words = {"x": f"({self.condition(uniform)})"}
        self.idiom("branches", words, body=lambda: self.nested(uniform, body), other=lambda: self.nested(uniform, None))

    def loop(self, uniform: bool | None = None, body=None) -> None:
        uniform = self.chance(0.8 if self.together else 0.5) if uniform is None else uniform
        rounds = self.let(
            "int", self.uniform(self.pick(1, 2, 3)) if uniform else self.through("me", Step().then("%", 3))
        )
        counter = self.fresh("i")

        def round_():
            self.scope[counter] = "int"
            self.loops += 1
            self.nested(uniform, body)
            self.loops -= 1

        self.idiom("loops", {"x": rounds, "i": counter}, body=round_)

    def call(self) -> None:
        with self.helper():
            self.nested(True, lambda: (self.maybe_leave("return sum;"), self.statements(self.pick(1, 2))))

    def maybe_leave(self, how: str) -> None:
        if self.chance(0.3):
            uniform = self.together and self.chance(0.8)
            condition = self.condition(uniform)
            self.say(f"if (!({condition})) {how}")
            self.together &= uniform

    def statements(self, count: int) -> None:
        for _ in range(count):
            choices = (
                [self.read] * 4
                + [self.write] * 4
                + [self.table, self.spare, self.spare, self.pick(self.grid, self.limit)]
            )
            if len(self.parameters) < MOST_ARGUMENTS:
                choices += [self.count, self.stride, self.pick(self.reinterpret, self.components, self.flag)]
                choices += [self.set_piece] * 6
                choices += [self.scatter] * (0 if self.plain else 3)
            if self.together:
                choices += [self.exchange] * 8 + [self.tree, self.histogram] * 2
            if self.depth < 2:
                choices += [self.branch, self.branch, self.loop, self.loop, self.call] * (2 - self.depth)
            self.dice.choice(choices)()

    def commit_slip(self) -> None:
        """Says a statement that gives the slip a place, if none has yet."""
        places = {"small-table": self.table, "plain-counter": self.count, "lanes": self.components}
        places |= {"misaligned": self.reinterpret, "same-value": self.flag}
        places |= {"unset": self.spare, "long-row": self.grid, "overflow": self.limit}
        places |= {"neighbour": lambda: (self.write(), self.write())}
        if self.together:
            places |= dict.fromkeys(GROUP_SLIPS, self.exchange)
            places["divergence"] = lambda: self.pick(self.branch, self.loop)(True, self.exchange)
        places.get(self.slip, lambda: None)()

    def opening(self) -> None:
        """What all work-items come to first: see topics.py."""

    def compose(self, name: str) -> Case:
        """The size of each buffer and local argument is, so far, that of one element."""
        with self.block():
            self.number_work_items()
            self.opening()
            self.maybe_leave("return;")
            self.statements(self.pick(1, 1, 2, 2, 3))
            self.commit_slip()
            result = self.buffer("result", "global", number("uint"))
            self.say(f"{self.slot(result)} = sum;")
        parameters = ", ".join(f"{kind} {name}".replace("* ", "*") for name, (kind, _) in self.parameters.items())
        head = [f"kernel void {name}({parameters}) {{", *(f"    {line}" for line in self.declarations)]
        source = "\n".join([*self.top, *head, *self.lines, "}", ""])
        arguments = tuple(argument for _, argument in self.parameters.values())
        local = self.local if self.grouped or self.chance(0.6) else ()
        return Case(name, source, name, self.size, local, self.offset, arguments)

"""Statements that only a few kernels get, as each keeps a kernel from some drivers, modes or proofs.

A kernel has at most one topic. Its slip, if it has one, is named after the topic.
"""

from __future__ import annotations

from dataclasses import replace
from random import Random

from arithmetic import gather, integer
from cases import IMAGE_WIDTH, PIXEL_SIZE, Argument, Case
from composer import Composer
from shapes import number
from writer import FENCES, Step

TOPICS = ["floats", "macros", "copies", "pixels", "scopes", "locks"]
SCOPE_FEATURES = ["__opencl_c_atomic_scope_device", "__opencl_c_atomic_order_acq_rel"]
# A driver that lacks them does not build the kernel, which is then counted apart.
NEEDS_SCOPES = [
    "#if " + " || ".join(f"!defined({feature})" for feature in SCOPE_FEATURES),
    '#error "needs the atomics of OpenCL C 3.0"',
    "#endif",
]
# Each is exact while $ is at most 2, and is not finite at 3.
EDGES = ["6.0f / (3 - $)", "(3.0f - $) / (3 - $)", "0x1p125f * (1 << $)", "sqrt($ < 3 ? 4.0f : -1.0f)"]
EDGES += ["-0x1p127f - 0x1p126f * ($ == 3) * 2", "((float4)(1, 2, 6, 4) / (float4)(1, 1, 3 - $, 2)).z"]
EDGES += ["((float3)(0x1p125f, 1, 2) * (1 << $)).x", "((float2)(1, 0x1p125f) * (float)(1 << $)).y"]
ONWARDS = ["$", "$", "($) * 0.5f", "-($)", "0.25f * ($) * -1", "($) / 4", "max($, 1.0f)", "((float2)(1, 0.5f) * ($)).y"]


class TopicComposer(Composer):
    def __init__(self, dice: Random, slip: str, topic: str) -> None:
        super().__init__(dice, slip)
        self.topic = topic
        if topic in ("copies", "scopes", "locks"):
            self.grouped = self.together = True
        if topic in ("scopes", "locks") and self.items == self.mates:
            self.size, self.items = (2 * self.size[0], *self.size[1:]), 2 * self.items

    def opening(self) -> None:
        def in_helper():
            with self.helper():
                self.nested(True, body)

        body = getattr(self, self.topic)
        places = [body, body, in_helper]
        if self.topic in ("floats", "macros", "copies"):
            uniform = self.topic == "copies" or self.chance(0.5)
            places += [lambda: self.loop(uniform, body), lambda: self.branch(uniform, body)]
        self.pick(*places)()

    def compose(self, name: str) -> Case:
        case = super().compose(name)
        if self.topic != "scopes":
            return case
        return replace(case, source="\n".join([*NEEDS_SCOPES, case.source]), options="-cl-std=CL3.0")

    def floats(self) -> None:
        """An operation that comes to the edge of the finite, and others that pass its result on."""
        step = self.let("int", self.through("me", Step().then("%", 3).then("+", int(self.slips("floats", 1)))))
        name = self.let("float", self.pick(*ONWARDS).replace("$", self.pick(*EDGES).replace("$", step)))
        for _ in range(self.pick(0, 1, 2)):
            later = self.pick(f"{name} = {self.pick(*ONWARDS)};", "$ *= 0.5f;", "$ /= 2;", "$ = $ * 0 + 1;")
            self.say(later.replace("$", name))
        self.say(f"sum += {name} > 0.3f;")

    def macros(self) -> None:
        name, absent = self.fresh("WITH"), self.fresh("WITHOUT")
        self.top.insert(0, f"#define {name} {self.pick(0, 1, 2)}")
        tested = f"{name}_" if self.slips("macros", 1) else name
        if self.chance(0.3):
            self.top.insert(0, f"#define {(alias := self.fresh('ALIAS'))} ({tested} + 0)")
            tested = alias
        tests = ["$", "!$", "$ > 1", f"defined({absent}) || $", f"!defined {absent} && $ == 1"]
        test = self.pick(*tests).replace("$", tested)
        self.say(*self.pick([f"#if {test}"], [f"#ifdef {absent}", f"#if {absent}", "#endif", f"#elif {test}"]))
        self.say("sum += 3;", "#else", "sum ^= 5;", "#endif")

    def copies(self) -> None:
        """A group's share of a buffer is copied to a tile and read, or a tile is filled and copied out."""
        slip = self.pick("some", "arguments", "no-wait", "unordered", "unordered") * self.slips("copies", 1)
        shape = number(self.pick("int", "uchar", "float"))
        inwards, stride = self.chance(0.5), self.pick(1, 1, 2)
        tile, far = self.local_array(shape), self.buffer("far", "global const" if inwards else "global", shape)
        if not inwards:
            self.fill_slot(tile, "mate")
            if slip != "unordered":
                self.barrier("local")
        share = f"{far.name} + {self.through('group', Step().then('*', self.mates * stride))}"
        count = self.known(self.mates) + " - (mate == 1)" * (slip == "arguments")
        given = [*([tile.name, share] if inwards else [share, tile.name]), count, *[str(stride)] * (stride > 1), "0"]
        event, call = self.fresh("event"), f"async_work_group_{'strided_' * (stride > 1)}copy({', '.join(given)})"
        if slip == "some":
            self.say(f"event_t {event} = 0;", f"if (mate != 1) {event} = {call};")
        else:
            self.say(f"event_t {event} = {call};")
        if self.chance(0.3):
            self.barrier("local")
        other = self.pick("mate", f"({self.mates - 1} - mate)")
        if slip == "unordered" and inwards:
            gather(self, self.slot(tile, other), "int")
        if slip == "no-wait":
            return
        self.say(f"wait_group_events(1, &{event});")
        gather(self, self.slot(tile, other), shape.name)
        if self.loops:
            self.barrier("local")

    def pixels(self) -> None:
        rows = -(-self.items // IMAGE_WIDTH)
        argument = Argument("image", rows * IMAGE_WIDTH * PIXEL_SIZE, "int", "zero")
        image, step = self.parameter("image", "write_only image2d_t", argument), Step()
        if self.slips("pixels", 1):
            step = step.then(*self.pick(("/", 2), ("&", 3), ("%", self.items - 1), ("|", 1)))
        at = self.let("int", self.through("me", step))
        colour = self.pick(f"(int4)(1, 2, (int){integer(self, 1)}, me)", "(int4)(me)", "(int4)(7)")
        self.say(f"write_imagei({image}, (int2)({at} % {IMAGE_WIDTH}, {at} / {IMAGE_WIDTH}), {colour});")

    def guard_a_total(self, take: list[str], give: list[str]) -> None:
        """Only one work-item of a group waits for a lock, as those of a GPU's group may run in step."""
        total = self.buffer("total", "volatile global", number("uint"))
        self.say(f"if (mate == {self.pick(0, 0, self.mates - 1)}) {{")
        with self.block():
            self.say(*take, f"{total.name}[0] += {self.pick('group + 1', 'me + 3')};", *give)
        self.say("}")

    def locks(self) -> None:
        slip = self.pick("other", "other", "other", "acquire", "release") * self.slips("locks", 1)
        locks = self.buffer("locks", "global", number("int"), "zero")
        which = f"group % 2 * {self.pick(1, 2, 8, 24, 840)}" if slip == "other" else self.known(self.pick(0, 3))
        lock, fence = f"{locks.name} + {self.let('int', which)}", f"mem_fence({FENCES['global']});"
        take = self.pick(f"while (atomic_cmpxchg({lock}, 0, 1)) {{}}", f"while (atomic_xchg({lock}, 1)) {{}}")
        give = self.pick(f"atomic_xchg({lock}, 0);", f"atomic_and({lock}, 0);")
        self.guard_a_total([take, *[fence] * (slip != "acquire")], [*[fence] * (slip != "release"), give])

    def scopes(self) -> None:
        """A counter of the group's own, whose atomics need reach no further; or a lock, whose fences must."""
        words = self.buffer("words", "global", number("int"), "zero")
        word, slips = f"(global atomic_int *){words.name}", self.slips("scopes", 1)
        if self.chance(0.4):
            scope = "work_group" if slips else self.pick("work_group", "device")
            index = self.through("group", Step().then("/", 2 if slips or scope == "device" else 1))
            self.say(f"atomic_fetch_add_explicit({word} + {index}, me, memory_order_relaxed, memory_scope_{scope});")
            return
        narrow, sides = self.pick("acquire", "release") * slips, {}
        for order in ("acquire", "release"):
            scope = "work_group" if order == narrow else "device"
            fences = [f"atomic_work_item_fence({FENCES['global']}, memory_order_{order}, memory_scope_{scope});"]
            fences *= order == narrow or self.chance(0.5)
            sides[order] = fences, f"memory_order_{'relaxed' if fences else order}, memory_scope_device"
        (after, acquiring), (before, releasing) = sides.values()
        self.guard_a_total(
            [f"while (atomic_exchange_explicit({word}, 1, {acquiring})) {{}}", *after],
            [*before, f"atomic_store_explicit({word}, 0, {releasing});"],
        )

"""Random kernels that are valid both as OpenCL C and, under enumerate.h, as C; and random launches of them.

Each access has a line of its own. Indices are mostly of the shapes that real kernels use, so that many are right or
nearly right, which is where a proof can go wrong.
"""

from __future__ import annotations

from random import Random

from prover import Buffer, Launch

OPENCL_PRELUDE = """
global int makes_the_rewriter_answer_for_all_kernels;
#define KERNEL(name) kernel void name(global int *A, global int *B, local int *S, int n, uint m, global int *data)
#define SPACE_A global
#define SPACE_B global
#define SPACE_S local
#define LOAD(p) (void)+*(p)
#define STORE(p) *(p) = 1
#define UPDATE(p) *(p) += 1
#define ATOMIC(p) atomic_inc(p)
#define ACCESS(deed, buffer, type, index) deed((SPACE_##buffer type *)buffer + (index))
#define ACCESS_AT_BYTE(deed, buffer, index) deed((SPACE_##buffer int *)((SPACE_##buffer char *)buffer + (index)))
#define POINTER(buffer) SPACE_##buffer int *
#define START(buffer) buffer
#define THROUGH(deed, pointer) deed(pointer)
#define PAIR(x, y) (int2)((int)(x), (int)(y))
#define SELECT select
#define ABS abs
#define BARRIER(flags) barrier(flags)
#define DATA(index) data[index]
#define TAKE(buffer, index, amount) atomic_add((SPACE_##buffer uint *)buffer + (index), amount)
#define RESTART
#define TABLE constant
#define STEP
"""

IDS = {
    "gx": "get_global_id(0)",
    "gy": "get_global_id(1)",
    "lx": "get_local_id(0)",
    "ly": "get_local_id(1)",
    "group": "get_group_id(0)",
    "width": "get_global_size(0)",
    "size": "get_local_size(0)",
}
TYPES = ["int"] * 6 + ["uint"] * 3 + ["ulong", "long", "uchar", "short"]
FENCES = ["CLK_LOCAL_MEM_FENCE"] * 2 + ["CLK_GLOBAL_MEM_FENCE", "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE", "0"]


class Writer:
    def __init__(self, random: Random, name: str) -> None:
        self.random = random
        self.name = name
        self.helpers: list[str] = []
        self.lines: list[str] = []
        self.variables: list[str] = []
        self.indices: list[str] = []
        self.buffers = random.choice(["A", "S", "S", "AB", "AS", "ABS"])
        self.jumps: tuple[str, ...] = ()
        self.names = 0

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def small(self) -> str:
        return self.pick("1", "1", "2", "2", "3", "4", "4", "5", "8", "16")

    def uniform(self) -> str:
        return self.pick(self.small(), self.small(), "n", "n", "m", "size", "size", "width")

    def atom(self) -> str:
        if self.variables and self.chance(0.5):
            return self.pick(*self.variables)
        return self.pick("gx", "gx", "gx", "lx", "lx", "lx", "gy", "ly", "group", self.uniform())

    def expression(self, depth: int) -> str:
        if depth <= 0 or self.chance(0.2):
            return self.atom()
        a, b, k, u = self.expression(depth - 1), self.expression(depth - 2), self.small(), self.uniform()
        if self.chance(0.6):
            usual = [f"{a} + {b}", f"{a} + {u}", f"{a} - {u}", f"{a} * {u}", f"{a} * {u} + {b}", f"{u} - 1 - {a}"]
            return f"({self.pick(*usual, f'{a} / {k}', f'{a} % {k}', f'{a} ^ {k}', f'{a} & ({u} - 1)')})"
        divisor = f"(({u} & 63) + 1)"
        rare = [
            *(f"{a} {op} {b}" for op in "*-&|^"),
            *(f"{a} {op} {self.pick('1', '2', '3', '29', f'({b} & 3)')}" for op in ("<<", ">>")),
            *(f"{a} {op} {divisor}" for op in "/%"),
            *(f"{function}((int){a}, (int){b})" for function in ("min", "max")),
            f"({self.pick(*TYPES)}){a}",
            f"{a} | {k}",
            f"{a} & ~{k}",
            f"-{a}",
            f"({a} + {k}) % width",
            f"{a} + {self.pick('2147483640', '4294967290U', '250')}",
            f"{a} * {self.pick('1073741824', '65536', '4611686018427387904L')}",
            f"{self.condition(0)} ? {a} : {b}",
            f"clamp((int){a}, 0, {k})",
            f"ABS((int){a})",
            f"SELECT((int){a}, (int){b}, (int){self.condition(0)})",
            self.condition(0),
            f"DATA({a})",
            f"{self.helper()}({a}, {b})",
        ]
        chosen = self.pick(*rare)
        if not chosen.startswith(self.name):
            self.helpers.pop()
        return f"({chosen})"

    def helper(self) -> str:
        name = f"{self.name}_{self.new_name()}"
        body = self.pick(
            "return a * 4 + b;",
            "if (a < 0) return 0; if (a >= b) return b - 1; return a;",
            "for (int i = 0; i < 4; i++) if (a + i > b) return i; return a;",
            "while (a > 3 && a < 99) a -= 4; return a + b;",
        )
        self.helpers.append(f"static int {name}(int a, int b) {{ {body} }}")
        return name

    def condition(self, depth: int) -> str:
        if depth > 0 and self.chance(0.3):
            return f"({self.pick('', '', '!')}{self.condition(depth - 1)} {self.pick('&&', '||')} {self.condition(0)})"
        if self.chance(0.1):
            return f"({self.atom()})"
        right = self.pick(self.uniform(), self.uniform(), "0", self.atom())
        return f"({self.expression(depth)} {self.pick('<', '<', '<', '<=', '>', '>=', '==', '!=')} {right})"

    def new_name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def access(self, _depth: int = 0) -> None:
        index = (
            self.pick(*self.indices)
            if self.indices and self.chance(0.4)
            else self.expression(self.random.choice([0, 1, 1, 2, 3]))
        )
        self.indices.append(index)
        deed, buffer = (
            self.pick("LOAD", "LOAD", "STORE", "STORE", "STORE", "UPDATE", "ATOMIC"),
            self.pick(*self.buffers),
        )
        kind = "int" if deed == "ATOMIC" else self.pick(*["int"] * 10, "char", "long")
        if self.chance(0.03):
            self.lines.append(f"ACCESS_AT_BYTE({deed}, {buffer}, {index});")
        else:
            self.lines.append(f"ACCESS({deed}, {buffer}, {kind}, {index});")

    def barrier(self, _depth: int) -> None:
        self.lines.append(f"BARRIER({self.pick(*FENCES)});")

    def fill(self, depth: int) -> None:
        """Local memory is stored, under a guard, and loaded from under a like one."""
        guards = ["1", "1", "gx < n", "gx + 1 < n", "gx < n && gy < m", "lx < m", "ly == 0", self.condition(1)]
        loop, index = self.random.choice(
            [
                *[("", "lx")] * 2,
                ("", "ly * size + lx"),
                ("", "lx * 3 + ly"),
                ("for (int i = lx; i < m; i += size)", "i"),
                (f"for (int i = 0; i < 2 && {self.condition(0)}; i++)", "lx * 2 + i"),
            ]
        )
        self.lines.append(f"{loop} {{ STEP; if ({self.pick(*guards)}) ACCESS(STORE, S, int, {index}); }}")
        self.barrier(depth)
        index = self.pick("lx", "lx + 1", "lx / 2", "size - 1 - lx", "0", "lx * size + ly", self.expression(1))
        self.lines.append(f"if ({self.pick(*guards)}) ACCESS(LOAD, S, int, {index});")

    def sweep(self, _depth: int) -> None:
        """A work-item fills a table of its own, or nearly does, and looks something up in it."""
        buffer, count = self.pick(*self.buffers), self.pick("2", "4", "4", "(n & 7)")
        start = f"{self.pick('lx', 'gx', self.expression(1))} * {self.pick('4', count)}"
        index = self.pick("i", "i", "i", "i * 2", "i + (DATA(i) & 1)", "i / 2")
        guard = self.pick("", "", "", f"if {self.condition(0)}", "if (i != 1)", "if (i == m) break;")
        self.lines.append(
            f"for (int i = 0; i < {count}; i++) {{ {guard} ACCESS(STORE, {buffer}, int, {start} + {index}); }}"
        )
        self.lines.append(f"ACCESS(LOAD, {buffer}, int, {start} + (DATA(gx) & {self.pick('1', '3', '3', '7')}));")

    def ticket(self, depth: int) -> None:
        """Takes a place from a counter, which others may lower or set, and stores there or near it."""
        name, counter, target = self.new_name(), self.pick("A", "S"), self.pick("B", "B", "S")
        place, amount = self.pick("0", "0", "0", "1", "(gx & 1)"), self.pick("1", "1", "2", "(lx & 3)", "-1", "1 << 31")
        if counter == "S" and self.chance(0.6):
            self.barrier(depth)
            self.lines.append("RESTART; if (!lx && !ly) { ACCESS(STORE, S, int, 0); ACCESS(STORE, S, int, 1); }")
            self.barrier(depth)
        self.lines.append(f"uint {name} = TAKE({counter}, {place}, {amount});")
        index = self.pick(name, name, f"{name} + 1", f"{name} / 2", f"{name} * 2 + {place}", f"{name} & 7")
        loop, more = self.random.choice([("", "")] * 3 + [(f"for (uint i = 0; i < ({amount}) % 4u; i++)", " + i")])
        self.lines.append(f"if ({name} < 60) {loop} ACCESS(STORE, {target}, int, 2 + {index}{more});")
        self.indices.append(f"(2 + {name})")

    def define(self, _depth: int) -> None:
        name = self.new_name()
        self.lines.append(f"{self.pick(*TYPES)} {name} = {self.expression(2)};")
        self.variables.append(name)

    def define_pair(self, _depth: int) -> None:
        name = self.new_name()
        self.lines.append(
            f"int2 {name} = PAIR({self.expression(1)}, {self.atom()}){self.pick('', '', ' * 2', ' + n', ' >> 1')};"
        )
        self.variables += [f"{name}.x", f"{name}.y"]
        change = self.pick(
            "", "", f"= {name}.yx", "+= PAIR(1, n)", f"= PAIR({name}.y, {name}.x + 1)", ".yx = PAIR(gx, lx)"
        )
        self.lines.append(f"{name}{change};")

    def define_array(self, _depth: int) -> None:
        """Its elements are set in one of the ways that kernels do, and are then variables like any other."""
        name, kind, count = self.new_name(), self.pick(*TYPES), self.random.choice([2, 3, 4])
        helper, first, second = f"{self.name}_{name}", self.expression(1), self.expression(1)
        turned = self.pick(f"({first} + i) % width", f"{first} + i * {self.uniform()}", f"{helper}_table[i] + {first}")
        self.helpers.append(f"static TABLE {kind} {helper}_table[4] = {{1, -1, {self.small()}}};")
        self.helpers.append(
            f"static void {helper}({kind} *to, int n, int a) "
            f"{{ for (int i = 0; i < n; i++) {self.pick('to[i] = a + i', '*to++ = a', 'to[n - 1 - i] += a')}; }}"
        )
        self.lines.append(
            f"{kind} {name}[{count}] = {{{self.pick(first, f'{first}, {second}', f'[1] = {first}', '0')}}}; "
            + self.pick(
                "",
                f"for (int i = 0; i < {count}; i++) {name}[i] = {turned};",
                f"{helper}({name}, {count}, {second});",
                f"for (int i = 0; i < (n & 3); i++) {helper}({name} + 1, 1, {name}[1] + 1);",
                f"if {self.condition(0)} {name}[1] = {second};",
                f"*((char *){name} + {self.pick('0', '1')}) = {self.small()};",
                f"{kind} {name}_other = 1; *({self.condition(0)} ? {name} : &{name}_other) = {second};",
            )
        )
        self.variables += [f"{name}[0]", f"{name}[1]", f"{name}[(uint){self.atom()} % {count}]"]

    def define_returned_pair(self, _depth: int) -> None:
        name = self.new_name()
        early = self.pick("", "if (a > 5) return PAIR(b, 1);")
        self.helpers.append(
            f"static int2 {self.name}_{name}(int a, int b) {{ {early} return PAIR(a % 4, a / 4 + b); }}"
        )
        self.lines.append(f"int2 {name} = {self.name}_{name}({self.expression(1)}, {self.atom()});")
        self.variables += [f"{name}.x", f"{name}.y"]

    def walk(self, _depth: int) -> None:
        """Moves a pointer by amounts that keep it nearest to its own buffer on the host."""
        name, buffer, count = self.new_name(), self.pick(*self.buffers), self.pick(self.small(), "(short)n")
        start = f"START({buffer}) + (short){self.expression(1)}"
        access = f"THROUGH({self.pick('LOAD', 'STORE', 'UPDATE')}, {name}{self.pick('', '', ' + 1', ' - 1')}); STEP;"
        other = f"START({self.pick(*self.buffers.replace('S', '')) if buffer != 'S' else buffer})"
        self.lines += [
            f"POINTER({buffer}) {name} = {start};",
            self.pick(
                f"for (POINTER({buffer}) end = {name} + {count}; {name} {self.pick('<', '!=', '<=')} end; {name}++) {{",
                f"for (int i = 0; i < {count}; i++, {name} {self.pick('+=', '-=')} (short){self.uniform()}) {{",
                f"for (int i = 0; i < {count}; i++, {name} = {other} + i) {{",
                f"if ({self.condition(0)}) {name} = {other} + lx; {{",
                f"if ({name} - START({buffer}) < {count}) {{",
            ),
            access + " }",
        ]

    def assign(self, _depth: int) -> None:
        if self.variables:
            change = self.pick(f"+= {self.uniform()}", "++", f"= {self.expression(1)}", "*= 2", f"-= {self.atom()}")
            self.lines.append(f"{self.pick(*self.variables)} {change};")

    def block(self, depth: int, jumps: tuple[str, ...], *names: str) -> None:
        variables, indices = list(self.variables), list(self.indices)
        self.variables += names * 2
        for _ in range(self.random.randint(1, 3) if depth else self.random.randint(2, 6)):
            simple = (
                [self.access] * 8
                + [self.barrier] * 2
                + [self.define, self.assign, self.assign, self.define_pair, self.walk]
                + [self.define_array, self.define_array, self.define_returned_pair, self.sweep, self.ticket]
            )
            simple += [self.fill] if "S" in self.buffers else []
            nested = [self.branch] * 3 + [self.loop] * 3 + [self.switch] if depth < 3 else []
            if self.chance(0.07):
                self.lines.append(f"if {self.condition(1)} {self.pick(*jumps)};")
            self.jumps = jumps
            self.random.choice(simple + nested)(depth + 1)
        self.variables, self.indices = variables, indices

    def branch(self, depth: int) -> None:
        jumps = self.jumps
        self.lines.append(f"if {self.condition(1)} {{")
        self.block(depth, jumps)
        if self.chance(0.4):
            self.lines.append("} else {")
            self.block(depth, jumps)
        self.lines.append("}")

    def switch(self, depth: int) -> None:
        jumps = (*self.jumps, "break")
        self.lines.append(f"switch ({self.expression(1)}) {{")
        for label in self.random.sample(["case 0", "case 1", "case 4", "default"], 2):
            self.lines.append(f"{label}: {{")
            self.block(depth, jumps)
            self.lines.append(self.pick("} break;", "}"))
        self.lines.append("}")

    def loop(self, depth: int) -> None:
        i, kind, limit = self.new_name(), self.pick(*TYPES), self.pick(self.uniform(), self.expression(1))
        opening, closing = self.random.choice(
            [
                *[(f"for ({kind} {i} = 0; {i} < {limit}; {i}++)", "")] * 3,
                (f"for ({kind} {i} = lx; {i} < {limit}; {i} += size)", ""),
                (f"for ({kind} {i} = gx; {i} <= {limit}; {i} += width)", ""),
                (f"for ({kind} {i} = {self.atom()}; {i} != {limit}; {i} += {self.small()})", ""),
                (f"for ({kind} {i} = {limit}; {i} >= {self.pick('0', '1')}; {i}--)", ""),
                (f"for ({kind} {i} = {limit}; {i}--;)", ""),
                (f"for ({kind} {i} = 0; {i} < {limit} && {self.condition(0)}; {i}++)", ""),
                (f"for ({kind} {i} = {self.atom()}; {i} > 2 && {i} < 9; {i}++)", ""),
                (f"for ({kind} {i} = size / 2; {i} > 0; {i} >>= 1)", ""),
                (f"for ({kind} {i} = 1; {i} < {limit}; {i} *= 2)", ""),
                (f"{kind} {i} = 0; do", f"while (++{i} < {limit});"),
                (f"{kind} {i} = {self.atom()}; while ({i}++ < {limit})", ""),
            ]
        )
        self.lines.append(opening + " { STEP;")
        self.block(depth, ("return", "break", "continue"), i)
        self.lines.append("} " + closing)
        if not opening.startswith("for"):
            self.variables.append(i)


def kernel_lines(random: Random, name: str) -> list[str]:
    writer = Writer(random, name)
    ids = " ".join(f"{writer.pick('int', 'int', 'int', 'uint', 'ulong')} {id} = {call};" for id, call in IDS.items())
    if "S" in writer.buffers and writer.chance(0.5):
        writer.fill(0)
    writer.block(0, ("return",))
    return [*writer.helpers, f"KERNEL({name}) {{ {ids}", *writer.lines, "}"]


def random_launch(random: Random) -> tuple[Launch, list[int]]:
    """A launch, and the size that its groups have, which the launch may leave to the driver."""
    local = [random.choice([1, 2, 3, 4, 4, 6, 8, 8, 16]), random.choice([1, 1, 1, 1, 2, 3])]
    size = [local[0] * random.choice([1, 1, 2, 3, 4]), local[1] * random.choice([1, 1, 1, 2])]
    shape = random.random()
    if shape > 0.9:
        size[0] += random.randrange(local[0])
    count = size[0] * size[1]

    def near(*values: int) -> int:
        return max(random.choice(values) + random.choice([0, 0, 0, 0, -1, 1]), 0)

    a, b = (Buffer(4 * near(size[0], count, 2 * count, 64, 1000), root=root) for root in (1, 2))
    if random.random() < 0.5:
        a.initialised = (0, 4 * near(0, size[0]))
    elif random.random() < 0.3:
        b.root, b.origin = 1, 4 * random.choice([0, 0, 32])
    shared = Buffer(4 * near(local[0], local[0] * local[1], 2 * local[0], 200))
    n = near(size[0], size[0], local[0], 4, 0) if random.random() < 0.95 else random.choice([-3, 2**31 - 1, -(2**31)])
    m = near(size[0], local[0], 2, 8) if random.random() < 0.95 else 2**32 - 1
    offset = [random.choice([0] * 12 + [1, 8, 2**31 - 4, 2**32 - 2]), random.choice([0] * 7 + [1])]
    return Launch(size, None if shape < 0.1 else local, [a, b, shared, n, m, Buffer(4000)], offset), local

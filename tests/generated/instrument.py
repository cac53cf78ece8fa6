"""Sends every load and store of clang's unoptimised LLVM text through native/memory.c.

Nothing here knows OpenCL C: clang has already decided what is evaluated, in which order and at which address.
"""

from __future__ import annotations

import itertools
import re
from collections import defaultdict

OFFSET_BITS, FIRST_STATIC = 44, 64  # as in native/memory.c
ALL = -1
NAME = r"%[\w.-]+"
POINTER = rf"{NAME}|null|(?:getelementptr|inttoptr) .*\)"
LOAD = re.compile(rf"  ({NAME}) = load (?:volatile )?(.+?), ptr ({POINTER}), align (\d+)")
BY_VALUE = re.compile(rf"byval\((.*?)\) align (\d+) ({NAME}|(?:getelementptr|inttoptr) .*?to ptr\)(?:[^()%]*\))?)")
ON_FLOATS = re.compile(rf"  ({NAME}) = f(?:add|sub|mul|div) (float|<(\d+) x float>) (.*)")
DECLARATIONS = """
@oracle.stored = internal global [512 x i8] zeroinitializer, align 128
declare void @oracle_static(i64, ptr, i64)
declare ptr @oracle_private(ptr, i64)
declare ptr @oracle_load(ptr, i64, i64, i64, i32)
declare void @oracle_store(ptr, ptr, i64, i64, i64, i32)
declare void @oracle_fill(ptr, i8, i64, i32)
declare void @oracle_padding(ptr, i64)
declare i64 @oracle_call(i32, i32)
declare void @oracle_return(i64)
declare void @oracle_floats(ptr, i64, i64, i32)
declare void @oracle_trap(i8, i32)
"""


def size_of(kind: str) -> str:
    return f"i64 ptrtoint (ptr getelementptr ({kind}, ptr null, i32 1) to i64)"


def operands(text: str) -> list[str]:
    """Splits at the commas that are in no brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([{<") - (character in ")]}>")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def leading_type(text: str) -> str:
    depth = 0
    for at, character in enumerate(text):
        depth += (character in "([{<") - (character in ")]}>")
        if character in " ," and not depth:
            return text[:at]
    return text


class Lanes:
    """clang loads a whole vector to use or replace some of its components. This finds which bytes are meant."""

    def __init__(self, body: list[str]) -> None:
        self.users = defaultdict(list)
        self.stored = {}
        for line in body:
            for name in re.findall(NAME, line.partition(" = ")[2] or line) if " x " in line else ():
                self.users[name].append(line)

    def of_load(self, name: str, kind: str, pointer: str) -> int:
        vector = re.fullmatch(r"<(\d+) x (?:i(\d+)|(float)|double)>", kind)
        if not vector or len(self.users[name]) > 1:
            return ALL
        if not self.users[name]:
            return 0
        count, width = int(vector[1]), int(vector[2] or (32 if vector[3] else 64)) // 8
        user = self.users[name][0]
        result, _, rest = user.strip().partition(" = ")
        operation, _, rest = rest.partition(" ")
        if not operation.endswith(("element", "shufflevector")) or not rest.startswith(f"{kind} {name},"):
            return ALL
        parts = [part for part in operands(rest) if not part.startswith("!")]
        lanes = [int(lane) for lane in re.findall(r"i\d+ (\d+)", parts[-1])] + [0] * ("zeroinit" in parts[-1])

        def mask(lanes):
            return sum((2**width - 1) << lane * width for lane in set(lanes)) if lanes and count * width <= 64 else ALL

        if operation == "extractelement" or parts[1].endswith("poison"):
            return ALL if result.startswith("%extractVec") else mask(lanes)
        if not any(line.startswith("  store") and f"{result}, ptr {pointer}," in line for line in self.users[result]):
            return ALL
        replaced = lanes if operation == "insertelement" else [at for at, lane in enumerate(lanes) if lane >= count]
        self.stored[result] = mask(replaced)
        return ALL if self.stored[result] == ALL else 0


def store(text: str, lanes: Lanes, line: str) -> list[str]:
    value, pointer, alignment = operands(text.removeprefix("  store ").removeprefix("volatile "))
    size = size_of(leading_type(value))
    how = f"{size}, i64 {alignment.split()[1]}, i64 {lanes.stored.get(value.split()[-1], ALL)}, i32 {line}"
    out = [f"  store {value}, ptr @oracle.stored", f"  call void @oracle_store({pointer}, ptr @oracle.stored, {how})"]
    if re.match(r"<3 x |<4 x .*(%extractVec|(undef|poison)>)", value):
        out.append(f"  call void @oracle_padding({pointer}, {size})")
    return out


def on_floats(found: re.Match, line: str) -> list[str]:
    """The operation, and a look at its operands and its result."""
    result, kind, lanes, given = found.groups()
    stores = [
        f"  store {kind} {value}, ptr getelementptr (float, ptr @oracle.stored, i64 {16 * at})"
        for at, value in enumerate([*operands(given), result])
    ]
    return [found[0], *stores, f"  call void @oracle_floats(ptr @oracle.stored, i64 {lanes or 1}, i64 16, i32 {line})"]


class Module:
    def __init__(self, text: str) -> None:
        self.lines = dict(re.findall(r"^!(\d+) = (?:distinct )?!DILocation\(line: (\d+)", text, re.MULTILINE))
        self.numbers = itertools.count(1)
        self.statics: dict[str, str] = {}
        self.setup: list[str] = []

    def with_addresses(self, text: str) -> str:
        return re.sub(r"@[\w.]+", lambda m: self.statics.get(m[0], m[0]), text)

    def static(self, line: str) -> str:
        """A local variable or a constant. The code gets its made-up address in place of its name."""
        name, sort, rest = re.match(r"(@[\w.]+) = .*?\b(global|constant) (.*)", line).groups()
        number, rest = len(self.statics), self.with_addresses(rest)
        self.statics[name] = f"inttoptr (i64 {(2 * (FIRST_STATIC + number) + 1) << OFFSET_BITS - 1} to ptr)"
        contents = name if sort == "constant" else "null"
        self.setup.append(f"  call void @oracle_static(i64 {number}, ptr {contents}, {size_of(leading_type(rest))})")
        return f"{name} = internal {sort} {rest}"

    def fetch(self, out: list[str], pointer: str, size: str, alignment: str, mask: int, line: str) -> str:
        name = f"%oracle.{next(self.numbers)}"
        out.append(f"  {name} = call ptr @oracle_load(ptr {pointer}, {size}, i64 {alignment}, i64 {mask}, i32 {line})")
        return name

    def block_move(self, text: str, line: str) -> list[str]:
        target, source, size, _ = operands(text[text.index("(") + 1 : text.rindex(")")])
        target, source = (re.sub(r"^ptr (align \d+ )?", "", part) for part in (target, source))
        if "memset" in text:
            return [f"  call void @oracle_fill(ptr {target}, {source}, {size}, i32 {line})"]
        out = []
        value = self.fetch(out, source, size, "1", ALL, line)
        return [*out, f"  call void @oracle_store(ptr {target}, ptr {value}, {size}, i64 1, i64 -1, i32 {line})"]

    def call(self, text: str, line: str) -> list[str]:
        out, site = [], next(self.numbers)
        text = BY_VALUE.sub(
            lambda m: f"byval({m[1]}) align {m[2]} {self.fetch(out, m[3], size_of(m[1]), '1', ALL, line)}", text
        )
        out.append(f"  %oracle.{site} = call i64 @oracle_call(i32 {line}, i32 {site})")
        return [*out, text, f"  call void @oracle_return(i64 %oracle.{site})"]

    def instruction(self, text: str, lanes: Lanes) -> list[str]:
        place = re.search(r"!dbg !(\d+)", text)
        line = self.lines.get(place[1], "0") if place else "0"
        text = re.sub(r", ![\w.]+ !\d+", "", text)
        if found := re.match(rf"  ({NAME}) = alloca (.*), align", text):
            return [f"  {found[1]} = call ptr @oracle_private(ptr null, {size_of(found[2])})"]
        if " = load " in text:
            name, kind, pointer, alignment = LOAD.match(text).groups()
            out = []
            value = self.fetch(out, pointer, size_of(kind), alignment, lanes.of_load(name, kind, pointer), line)
            return [*out, f"  {name} = load {kind}, ptr {value}, align 1"]
        if text.startswith("  store "):
            return store(text, lanes, line)
        if found := ON_FLOATS.match(text):
            return on_floats(found, line)
        if "@llvm.mem" in text:
            return self.block_move(text, line)
        if "call " in text and "@llvm." not in text:
            return self.call(text, line)
        return [re.sub(r"@llvm.ubsantrap\((i8 \d+)", rf"@oracle_trap(\1, i32 {line}", text)]

    def function(self, head: str, body: list[str]) -> list[str]:
        copies = [
            f"  {m[3]} = call ptr @oracle_private(ptr {m[3]}.passed, {size_of(m[1])})" for m in BY_VALUE.finditer(head)
        ]
        head = re.sub(r"^define (dso_local |internal )*| ![\w.]+ !\d+", "", BY_VALUE.sub(r"\g<0>.passed", head))
        body = list(map(self.with_addresses, body))
        lanes = Lanes(body)
        code = [new for line in body[1:] for new in self.instruction(line, lanes)]
        return [f"define internal {head}", body[0], *copies, *code, "}"]


def entries(text: str, name: str, kernel: str, setup: list[str]) -> list[str]:
    kinds = [leading_type(part) for part in operands(re.search(rf"^define .*@{kernel}\((.*)\) #", text, re.M)[1])]
    out = [f'define void @"statics.{name}"() {{', *setup, "  ret void", "}"]
    out.append(f'define void @"launch.{name}"(ptr %values) {{')
    for at, kind in enumerate(kinds):
        out += [f"  %p{at} = getelementptr i64, ptr %values, i64 {at}", f"  %v{at} = load {kind}, ptr %p{at}"]
    values = ", ".join(f"{kind} %v{at}" for at, kind in enumerate(kinds))
    return [*out, f"  call void @{kernel}({values})", "  ret void", "}"]


def instrumented(text: str, name: str, kernel: str) -> str:
    """The module, with the entries statics.NAME and launch.NAME and no other symbol."""
    module, out = Module(text), []
    text = text.replace("__ubsan_handle_out_of_bounds_minimal", "oracle_bad_index")
    # The calling convention is the host's, and a narrow argument is widened by whoever receives it.
    lines = iter(re.sub(r" (spir_kernel|signext)\b(?=.*!kernel_arg)| spir_kernel", "", text).splitlines())
    for line in lines:
        if line.startswith("define "):
            out += module.function(line, list(itertools.takewhile(lambda line: line != "}", lines)))
        elif re.match(r"@[A-Za-z_]", line):
            out.append(module.static(line))
        elif not line.startswith(("!", "@")):
            out.append(line)
    return "\n".join([*out, DECLARATIONS, *entries(text, name, kernel, module.setup), ""])

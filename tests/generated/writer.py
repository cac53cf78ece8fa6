"""Writes a generated kernel as a case file, with each access on a line of its own."""

from __future__ import annotations

from language import (
    SIZES,
    Array,
    Assign,
    Atomic,
    Barrier,
    Binary,
    Binding,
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
from verdict import Verdict

FENCES = {"local": "CLK_LOCAL_MEM_FENCE", "global": "CLK_GLOBAL_MEM_FENCE"}
SUFFIXES = {"int": "", "uint": "u", "long": "L", "ulong": "UL"}


def qualifier(array: Array) -> str:
    return "" if array.space == "private" else f"__{array.space} "


def value_type(place: Place) -> str:
    return place.scalar + (str(place.lanes) if place.lanes > 1 and place.form not in ("lane", "field") else "")


def target_type(place: Place) -> str:
    if place.form == "field":
        return f"struct {place.scalar}_by_{place.lanes}"
    return place.scalar + (str(place.lanes) if place.lanes > 1 and place.form != "vload" else "")


def lvalue(place: Place, pointer: str, index: str) -> str:
    if place.form == "arrow":
        return f"*({pointer} + {index})"
    return f"{pointer}[{index}]" + {"lane": f".s{place.part}", "field": f".f{place.part}"}.get(place.form, "")


def load_text(place: Place, pointer: str, index: str) -> str:
    return f"vload{place.lanes}({index}, {pointer})" if place.form == "vload" else lvalue(place, pointer, index)


def store_text(store: Store, pointer: str, index: str, value: str) -> str:
    if store.place.form == "vload":
        return f"vstore{store.place.lanes}({value}, {index}, {pointer});"
    return f"{lvalue(store.place, pointer, index)} {store.operator}= {value};"


class Writer:
    def __init__(self, kernel: Kernel, verdict: Verdict) -> None:
        self.kernel, self.verdict = kernel, verdict
        self.definitions: dict[str, None] = {}  # in order, each once
        self.sites: list[Place | Barrier] = []  # those on the line being written

    def marked(self, text: str, sites: list[Place | Barrier]) -> str:
        marks = {(word, kind) for site in sites for kind, word in self.verdict.marks.get(site, {}).items()}
        for word in ("expect", "allow"):
            if kinds := sorted(kind for mark, kind in marks if mark == word):
                text += f"  // {word}: {', '.join(kinds)}"
        return text

    def helper(self, place: Place, result: str, parameters: str, body: str) -> str:
        name = f"helper{len(self.definitions)}"
        head = f"{result} {name}({qualifier(place.array)}{target_type(place)} *p, long i{parameters})"
        self.definitions[self.marked(f"{head} {{ {body} }}", [place])] = None
        return name

    def pointer(self, place: Place) -> str:
        text, space = place.array.name, qualifier(place.array)
        if place.form == "field":
            fields = ", ".join(f"f{i}" for i in range(place.lanes))
            self.definitions[f"{target_type(place)} {{ {place.scalar} {fields}; }};"] = None
        if place.unless:
            text = f"({self.expression(place.unless[0])} ? {place.unless[1].name} : {text})"
        if place.skew:
            text = f"(({space}uchar *){text} + {place.skew})"
        same = target_type(place) == place.array.element and not place.skew
        return text if same else f"(({space}{target_type(place)} *){text})"

    def load(self, place: Place) -> str:
        pointer, index, loaded = self.pointer(place), self.expression(place.index), value_type(place)
        if place.in_helper:
            text = self.helper(place, loaded, "", f"return {load_text(place, 'p', 'i')};") + f"({pointer}, {index})"
        else:
            self.sites.append(place)
            text = load_text(place, pointer, index)
        if loaded == place.scalar:
            return text if loaded == "uint" else f"(uint){text}"
        total = " + ".join(f"(uint)v.s{i}" for i in range(place.lanes))
        self.definitions[f"uint sum_{loaded}({loaded} v) {{ return {total}; }}"] = None
        return f"sum_{loaded}({text})"

    def expression(self, node: Expression) -> str:
        if isinstance(node, Number):
            return f"{node.value}{SUFFIXES[node.type]}"
        if isinstance(node, Variable):
            return node.name
        if isinstance(node, Query):
            return f"{node.function}({node.dimension})"
        if isinstance(node, Cast):
            return f"({node.type}){self.expression(node.operand)}"
        if isinstance(node, Binary):
            left, right = self.expression(node.left), self.expression(node.right)
            call = node.operator in ("min", "max")
            return f"{node.operator}({left}, {right})" if call else f"({left} {node.operator} {right})"
        return self.load(node)

    def store(self, store: Store) -> str:
        place, stored = store.place, value_type(store.place)
        pointer, index = self.pointer(place), self.expression(place.index)
        value = self.expression(Cast(place.scalar, store.value))
        if stored != place.scalar:
            value = f"({stored})({value}) + ({stored})({', '.join(map(str, range(place.lanes)))})"
        if place.in_helper:
            name = self.helper(place, "void", f", {stored} v", store_text(store, "p", "i", "v"))
            return f"{name}({pointer}, {index}, {value});"
        self.sites.append(place)
        return store_text(store, pointer, index, value)

    def barrier(self, barrier: Barrier) -> str:
        text = f"barrier({' | '.join(FENCES[space] for space in barrier.spaces) or 0});"
        self.sites.append(barrier)
        if not barrier.in_helper:
            return text
        name = "_".join(("meet", *barrier.spaces))
        divergent = any(isinstance(site, Barrier) for site in self.verdict.marks)
        self.definitions[f"void {name}(void) {{ {text} }}" + "  // allow: barrier-divergence" * divergent] = None
        return f"{name}();"

    def first_line(self, node: Statement) -> str:
        if isinstance(node, Assign):
            return f"{node.declared or ''} {node.name} = {self.expression(node.value)};".lstrip()
        if isinstance(node, Store):
            return self.store(node)
        if isinstance(node, Atomic):
            self.sites.append(node.place)
            target = lvalue(node.place, self.pointer(node.place), self.expression(node.place.index))
            call = f"atomic_{node.function}(&{target}, {self.expression(Cast('uint', node.value))});"
            return f"uint {node.result} = {call}" if node.result else call
        if isinstance(node, Barrier):
            return self.barrier(node)
        if isinstance(node, If):
            return f"if ({self.expression(node.condition).removeprefix('(').removesuffix(')')}) {{"
        if isinstance(node, For):
            return f"for (int {node.counter} = 0; {node.counter} < {self.expression(node.limit)}; {node.counter}++) {{"
        return "return;"

    def block(self, body: list[Statement]) -> list[str]:
        lines = []
        for node in body:
            self.sites = []
            lines.append(self.marked(self.first_line(node), self.sites))
            if isinstance(node, For):
                lines += [*self.block(node.body), "}"]
            elif isinstance(node, If):
                lines += self.block(node.then)
                lines += ["} else {", *self.block(node.otherwise), "}"] if node.otherwise else ["}"]
        return [f"    {line}" for line in lines]

    def declaration(self, array: Array) -> str:
        count = self.kernel.bindings[array].size // SIZES[array.element]
        text = f"{qualifier(array)}{array.element} {array.name}[{count}] __attribute__((aligned(16)))"
        if array.contents is None:
            return f"{text};"
        return f"{text} = {{{', '.join(str(array.contents[i % len(array.contents)]) for i in range(count))}}};"

    def argument(self, array: Array, binding: Binding) -> str:
        if array.space == "local":
            return f"local {binding.size}"
        if binding.parent:
            parent = self.kernel.arguments().index(binding.parent)
            return f"same {parent}" if binding.origin is None else f"sub {parent} {binding.origin} {binding.size}"
        contents = "uninit" if array.contents is None else "values=" + ",".join(map(str, array.contents))
        return f"buffer {array.element} {binding.size // SIZES[array.element]} {contents} {binding.flag}".rstrip()

    def directives(self) -> list[str]:
        kernel = self.kernel
        sizes = {"global": kernel.global_size, "local": kernel.local_size * kernel.gives_local_size}
        lines = [f"kernel {kernel.name}"]
        for name, numbers in (sizes | {"offset": kernel.offset}).items():
            lines += [f"{name} {' '.join(map(str, numbers))}"] * any(numbers)
        for word, bindings in (("arg", kernel.bindings), ("earlier", kernel.earlier)):
            if bindings:
                lines += [f"{word} {self.argument(array, bindings[array])}" for array in kernel.arguments()]
                lines += [f"{word} {number.type} {number.value}" for number in kernel.scalars.values()]
        return [f"//! {line}" for line in lines + ["unordered"] * bool(kernel.unordered)]


def case_text(kernel: Kernel, verdict: Verdict) -> str:
    writer = Writer(kernel, verdict)
    body = writer.block(kernel.body)
    parameters = [f"{qualifier(array)}{array.element} *{array.name}" for array in kernel.arguments()]
    parameters += [f"{number.type} {name}" for name, number in kernel.scalars.items()]
    declared = [array for array in kernel.arrays if not array.is_argument]
    lines = [
        *writer.directives(),
        *(writer.declaration(array) for array in declared if array.space == "constant"),
        *writer.definitions,
        f"__kernel void {kernel.name}({', '.join(parameters)}) {{",
        *(f"    {writer.declaration(array)}" for array in declared if array.space != "constant"),
        *body,
        "}",
    ]
    return "\n".join(lines) + "\n"

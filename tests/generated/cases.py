"""A case file (tests/cases/README.md) as a value, and its launch as a job for the programs in native/."""

from __future__ import annotations

import re
import struct
from dataclasses import dataclass, replace

FORMATS = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "long": "q", "ulong": "Q"}
FORMATS |= {"float": "f", "double": "d"}
SIZES = {name: struct.calcsize(code) for name, code in FORMATS.items()}
SORTS = ["buffer", "local", "same", "sub", "scalar", "image"]
IMAGE_WIDTH, PIXEL_SIZE = 4, 16  # as in native/job.h
FLAGS = {"": 1, "writeonly": 2, "readonly": 4}


def packed(scalar: str, value: str | int) -> bytes:
    if scalar in ("float", "double"):
        return struct.pack(FORMATS[scalar], float(value))
    return (int(value) % 256 ** SIZES[scalar]).to_bytes(SIZES[scalar], "little")


def random_values(limit: int, count: int) -> list[int]:
    state, values = 88172645463325252, []
    for _ in range(count):
        state ^= (state << 13) % 2**64
        state ^= state >> 7
        state ^= (state << 17) % 2**64
        values.append(state % limit)
    return values


@dataclass(frozen=True)
class Argument:
    sort: str
    size: int = 0
    scalar: str = "uchar"
    contents: str = "uninit"  # of a scalar, its value
    flag: str = ""
    parent: int = 0
    origin: int = 0

    @staticmethod
    def parse(words: list[str]) -> Argument:
        match words:
            case ["buffer", scalar, count, *rest]:
                return Argument("buffer", SIZES[scalar] * int(count), scalar, *rest)
            case ["image", size]:
                return Argument("image", int(size), "int", "zero")
            case ["local", size]:
                return Argument("local", int(size))
            case ["same", parent]:
                return Argument("same", parent=int(parent))
            case ["sub", parent, origin, size]:
                return Argument("sub", int(size), parent=int(parent), origin=int(origin))
        return Argument("scalar", SIZES[words[0]], words[0], words[1])

    def __str__(self) -> str:
        return {
            "buffer": f"buffer {self.scalar} {self.size // SIZES[self.scalar]} {self.contents} {self.flag}".strip(),
            "local": f"local {self.size}",
            "image": f"image {self.size}",
            "same": f"same {self.parent}",
            "sub": f"sub {self.parent} {self.origin} {self.size}",
            "scalar": f"{self.scalar} {self.contents}",
        }[self.sort]

    def pattern(self) -> bytes:
        how, _, detail = self.contents.partition("=")
        count = self.size // SIZES[self.scalar]
        if how == "random":
            values = random_values(int(detail), count)
        else:
            values = {"uninit": [], "zero": [0], "iota": range(count), "values": detail.split(",")}.get(how, [how])
        return b"".join(packed(self.scalar, value) for value in values)


@dataclass(frozen=True)
class Case:
    name: str
    source: str  # with no `//!` lines and no marks
    kernel: str
    size: tuple[int, ...]
    local: tuple[int, ...]
    offset: tuple[int, ...]
    arguments: tuple[Argument, ...]
    earlier: tuple[Argument, ...] = ()  # the arguments of correct launches that come first
    options: str = ""

    @staticmethod
    def parse(name: str, text: str) -> Case:
        def lines(word):
            return [line.split() for line in re.findall(rf"^//! {word} (.*)", text, re.MULTILINE)]

        sizes = [tuple(map(int, (lines(word) or [[]])[0])) for word in ("global", "local", "offset")]
        source = "".join(line + "\n" for line in text.splitlines() if not line.startswith("//"))
        source = re.sub(r" *// (expect|allow):.*", "", source)
        arguments = [tuple(map(Argument.parse, lines(word))) for word in ("arg", "earlier")]
        return Case(name, source, lines("kernel")[0][0], *sizes, *arguments, " ".join((lines("options") or [[]])[0]))

    def renamed(self, name: str) -> Case:
        """The kernel takes the name too, so that a report of many launches tells them apart."""
        kernel = re.sub(r"\W", "_", name)
        source = re.sub(rf"\bvoid {self.kernel}\(", f"void {kernel}(", self.source)
        return replace(self, name=name, kernel=kernel, source=source)

    def root(self, index: int) -> tuple[int, int]:
        """The argument that owns an object's bytes, and where in it they begin."""
        if index >= len(self.arguments) or self.arguments[index].sort not in ("same", "sub"):
            return index, 0
        root, origin = self.root(self.arguments[index].parent)
        return root, origin + self.arguments[index].origin

    def directives(self) -> str:
        sizes = {"global": self.size, "local": self.local, "offset": self.offset}
        lines = [f"kernel {self.kernel}", *(f"{word} {' '.join(map(str, v))}" for word, v in sizes.items() if v)]
        lines += [f"options {self.options}"] * bool(self.options)
        lines += [f"arg {argument}" for argument in self.arguments] + [f"earlier {a}" for a in self.earlier]
        return "".join(f"//! {line}\n" for line in lines)

    def job(self) -> str:
        words = [self.name, self.kernel, f"-w {self.options};", len(self.size)]
        for d in range(3):
            words += [(*self.size, 1, 1)[d], (*self.local, 1, 1)[d] if self.local else 0, (*self.offset, 0, 0, 0)[d]]
        words.append(len(self.arguments))
        for a in self.arguments:
            pattern = a.pattern()
            words += [SORTS.index(a.sort), a.size, a.parent, a.origin, FLAGS[a.flag], len(pattern), *pattern]
        return " ".join(map(str, words)) + "\n"

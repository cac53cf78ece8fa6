"""The types that arrays are made of, and the parts of each that an access may name."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from cases import SIZES

INTEGERS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"]
SWIZZLES = {2: {"x": 1, "y": 1, "hi": 1, "yx": 2}, 3: {"x": 1, "z": 1, "s1": 1, "xz": 2}}
SWIZZLES[4] = {"x": 1, "w": 1, "s2": 1, "lo": 2, "odd": 2, "wx": 2, "xyz": 3, "wzyx": 4}
SWIZZLES[8] = {"s0": 1, "s7": 1, "s35": 2, "hi": 4, "even": 4}


@dataclass(frozen=True)
class Shape:
    name: str
    scalar: str  # of the case file's buffer
    size: int
    parts: dict[str, str] = field(default_factory=dict)  # a suffix, and the type that it gives
    declaration: str = ""
    copied_whole: bool = True  # false if it has padding, whose bytes a copy may or may not keep


def lanes(kind: str) -> tuple[str, int]:
    scalar, count = re.fullmatch(r"(\D+)(\d*)", kind).groups()
    return scalar, int(count or 1)


def number(scalar: str, count: int = 1) -> Shape:
    def named(count):
        return scalar + str(count) * (count > 1)

    parts = {f".{swizzle}": named(width) for swizzle, width in SWIZZLES.get(count, {}).items()}
    return Shape(named(count), scalar, SIZES[scalar] * (count + (count == 3)), parts)


def record(name: str, size: int, body: str, parts: str, copied_whole: bool = True) -> Shape:
    members = dict(part.split(":") for part in parts.split())
    return Shape(name, "uchar", size, members, f"typedef {body} {name};", copied_whole)


SCALARS = [number(scalar) for scalar in [*INTEGERS, "float", "float", "int", "int", "uint", "uint"]]
VECTORS = [number(scalar, n) for scalar in ("uchar", "short", "int", "uint", "ulong", "float") for n in SWIZZLES]
RECORDS = [
    record("Pair", 8, "struct { int first, second; }", ".first:int .second:int"),
    record("Row", 16, "struct { uint cells[3]; short low, high; }", ".cells[0]:uint .cells[2]:uint .high:short"),
    record("Padded", 24, "struct { char tag; long wide; short last; }", ".tag:char .wide:long .last:short", False),
    record("Packed", 7, "struct __attribute__((packed)) { char tag; int n; short s; }", ".tag:char .n:int .s:short"),
    record("Word", 4, "union { uint whole; uchar bytes[4]; }", ".whole:uint .bytes[3]:uchar .bytes[0]:uchar"),
    record("Inner", 16, "struct { int n; union { uint u; struct { int a, b, c; }; }; }", ".n:int .a:int .b:int .c:int"),
    record("Nested", 12, "struct { struct { short x, y; } at[2]; int id; }", ".at[1].y:short .at[0].x:short .id:int"),
    record("Body", 32, "struct { int4 at; uint2 by; long m; }", ".at:int4 .at.z:int .by:uint2 .by.y:uint .m:long"),
    record("Spaced", 32, "struct { int n; int far __attribute__((aligned(16))); }", ".n:int .far:int", False),
]

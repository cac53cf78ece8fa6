"""Random values of any type, which are seldom undefined. `sum` is a uint that gathers results, and steers nothing."""

from __future__ import annotations

from shapes import INTEGERS, lanes
from writer import Writer

EXTREMES = ["INT_MIN", "INT_MAX", "LONG_MIN", "ULONG_MAX", "0x80000000", "-1", "'z'", "'\\377'", "4294967296", "255u"]
EXTREMES += ["(-2147483647 - 1)", "0xffffffffffULL", "CHAR_MIN", "true", "sizeof(long3)"]
OF_TWO = ["min", "max", "rotate", "add_sat", "sub_sat", "hadd", "rhadd", "mul_hi", "abs_diff"]


def integer(w: Writer, depth: int = 2) -> str:
    if depth == 0 or w.chance(0.2):
        return w.pick("sum", "sum", "me", str(w.dice.randrange(300)), w.pick(*EXTREMES))
    a, b, kind = integer(w, depth - 1), integer(w, depth - 1), w.pick(*INTEGERS)
    return w.pick(
        f"(({w.pick('uint', 'ulong')})(uint){a} {w.pick('+', '-', '*')} (uint){b})",
        f"((char){a} {w.pick('+', '-', '*')} (ushort){b})",
        f"({a} {w.pick('&', '|', '^', '<', '>=', '==', '&&', '||')} {b})",
        f"(({kind}){a} >> {b})",
        f"((uint){a} << {b})",
        f"(({kind}){a} {w.pick('/', '%')} ((uchar){b} + 1))",
        f"({w.pick('~', '!', f'({kind})', '(bool)')}{a})",
        f"(me & 2 ? {a} : {b})",
        f"{w.pick(*OF_TWO)}(({kind}){a}, ({kind}){b})",
        f"{w.pick('popcount', 'clz', f'convert_{w.pick(*INTEGERS)}_sat')}(({kind}){a})",
    )


def steering(w: Writer, names: list[str], depth: int) -> str:
    """A value for an index or a condition: mostly small, and of the sort that a proof tries to bound."""
    if depth == 0:
        return w.pick(*names)
    a, k, kind = steering(w, names, depth - 1), w.known(w.pick(1, 2, 3, 4, 5, 7, 8, 16)), w.pick(*INTEGERS)
    b = steering(w, names, w.dice.randrange(depth)) if w.chance(0.4) else k
    return w.pick(
        *(f"({a} {operator} {b})" for operator in "++--*&|^"),
        f"({b} - {a})",
        f"(({a} - {b}) {w.pick('/', '%', '>>')} {k})",
        f"({a} {w.pick('/', '%', '*')} {w.pick('', '-')}{k})",
        f"((uint){a} {w.pick('<<', '>>')} {w.pick(1, 2, 33)})",
        f"(({kind})({a} {w.pick('+', '-', '*')} {w.pick(3, 60, 120, 250, 32760, '0x7ffffffcu')}) % 256)",
        f"({a} {w.pick('<', '>=', '==')} ({kind}){b} ? {k} : {a})",
        f"({a} + ({b} {w.pick('<', '>', '!=', '&&')} {k}))",
        f"{w.pick('min', 'max', 'abs_diff', 'hadd', 'sub_sat')}(({kind})({a} - 2), ({kind}){b})",
        f"({w.pick('-', '~', '!')}({a}))",
    )


def value(w: Writer, kind: str) -> str:
    scalar, count = lanes(kind)
    if count == 1:
        return f"(float)(char){integer(w, 1)}" if scalar == "float" else integer(w)
    parts = [f"({scalar})(char){integer(w, int(at < 2))}" for at in range(w.pick(1, count))]
    made = f"({kind})({', '.join(parts)})"
    return w.pick(made, made, f"max({made}, ({kind})(3))", f"convert_{kind}({made} > ({kind})(9))")


def update(w: Writer, place: str, kind: str) -> str:
    """A statement that reads and writes `place`, with a right side of another type where the language allows one."""
    scalar, count = lanes(kind)
    small = w.pick("(me & 3)", "(me < 5)", "(bool)(sum & 4)", "(char)sum", "3")
    if count > 1:
        small = small if scalar in ("int", "uint", "ulong", "float") else f"({scalar}){small}"
        return f"{place} {w.pick('+=', '-=')} {w.pick(small, f'{value(w, kind)} * {small}', value(w, kind))};"
    if scalar == "float":
        return w.pick(f"{place} += {small};", f"{place} -= 2.0f * {small};", f"{place} *= -1;", f"{place}++;")
    return w.pick(
        f"{place} {w.pick('^=', '|=', '&=', '>>=')} {integer(w, 1)};",
        f"{place} {w.pick('+=', '-=', '*=')} (ulong){integer(w, 1)};",
        f"{place} {w.pick('/=', '%=')} {w.pick('3', '-7L', '5u', '(me + 1)')};",
        f"sum += {w.pick(f'{place}++', f'--{place}', f'({place} += 200u)', f'({place} = me * 37)')};",
    )


def gather(w: Writer, place: str, kind: str) -> None:
    """Adds the value at `place` to `sum`."""
    scalar, count = lanes(kind)
    cast = "(int)" * (scalar == "float")
    if count > 1:
        name = w.let(kind, place)
        w.say(f"sum = sum * 31 + (uint){cast}{name}.s0 + 3 * (uint){cast}{name}.s{count - 1};")
    else:
        w.say(f"sum {w.pick('+=', '^=', '-=')} {w.pick('(uint)', '(ulong)')}{cast}{place};")

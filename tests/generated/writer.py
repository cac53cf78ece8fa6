"""The text of a kernel as it is composed: its names, scopes, helpers and arguments, and the idioms that fill it."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

from cases import Argument
from idioms import filled, idioms

INDEX_TYPES = ["int", "int", "int", "uint", "uint", "size_t", "long", "ulong", "short", "ushort", "ptrdiff_t"]
FENCES = {"local": "CLK_LOCAL_MEM_FENCE", "global": "CLK_GLOBAL_MEM_FENCE"}
BOTH_FENCES = " | ".join(FENCES.values())


@dataclass(frozen=True)
class Step:
    """A change to a value, as operators and their right sides. A number there may be spelled in any way."""

    operations: tuple[tuple[str, int | str], ...] = ()

    def then(self, operator: str, operand: int | str) -> Step:
        return self if (operator, operand) in (("*", 1), ("+", 0)) else Step((*self.operations, (operator, operand)))


class Writer:
    def __init__(self, dice: Random) -> None:
        self.dice = dice
        self.disguise = dice.choice([0.1, 0.2, 0.3, 0.5])  # how often a plain thing is said by an idiom
        self.plain = dice.random() < 0.6  # nothing steers by data, so that proofs have a chance
        self.top: list[str] = []
        self.lines: list[str] = []
        self.parameters: dict[str, tuple[str, Argument]] = {}  # by name, the type and what is passed
        self.shared: dict[str, str] = {}  # what the whole kernel sees, with the type that a helper would take it as
        self.scope: dict[str, str] = {}
        self.together = True  # whether a barrier may stand here
        self.numbers = itertools.count()

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def pick(self, *choices):
        return self.dice.choice(choices)

    def fresh(self, stem: str = "v") -> str:
        return f"{stem}{next(self.numbers)}"

    def say(self, *lines: str) -> None:
        self.lines += lines

    def let(self, kind: str, value: str) -> str:
        name = self.fresh()
        self.say(f"{kind} {name} = {value};")
        self.scope[name] = kind
        return name

    def parameter(self, stem: str, kind: str, argument: Argument) -> str:
        name = self.fresh(stem)
        self.parameters[name] = (kind, argument)
        self.shared[name] = kind
        return name

    def scalar(self, value: int) -> str:
        """A value that only the launch knows."""
        for name, (_, argument) in self.parameters.items():
            if argument.sort == "scalar" and argument.contents == str(value):
                return name
        kind = self.pick("int", "int", "uint", "long", "ulong", "ushort" if value < 65536 else "int")
        return self.parameter("n", kind, Argument.parse([kind, str(value)]))

    def datum(self, value: int) -> str:
        """A value that is read from memory, and is the same for all."""
        buffer = Argument("buffer", 4, "int", f"values={value}")
        name = next((name for name, (_, given) in self.parameters.items() if given == buffer), None)
        name = name or self.parameter("same", "global const int *", buffer)
        return f"{name}[{self.pick('0', '1', 'get_global_id(0) % 4')}]"

    def known(self, value: int) -> str:
        if not self.plain and self.chance(0.3):
            return self.datum(value)
        return f"(int){self.scalar(value)}" if self.chance(0.6) else str(value)

    def literal(self, value: int | str, in_kernel: bool = True) -> str:
        if isinstance(value, str) or not self.chance(self.disguise + 0.1):
            return str(value)
        if in_kernel and self.chance(0.4):
            return self.scalar(value)
        spellings = [f"{value}{suffix}" for suffix in ("u", "L", "UL", "ULL", "LL")] + [hex(value), f"0{value:o}"]
        return self.pick(*spellings, *[f"'\\{value:o}'", f"sizeof(char[{value}])"] * (0 < value < 128))

    def stepped(self, step: Step, value: str, in_kernel: bool = True) -> str:
        for operator, operand in step.operations:
            value = f"({value} {operator} {self.literal(operand, in_kernel)})"
        return value

    def bump(self, step: Step, name: str, in_kernel: bool) -> str:
        if step.operations == (("+", 1),) and self.chance(0.6):
            return self.pick(f"{name}++", f"++{name}")
        if step.operations and self.chance(0.6):
            return "(" + ", ".join(f"{name} {op}= {self.literal(by, in_kernel)}" for op, by in step.operations) + ")"
        return f"({name} = {self.stepped(step, name, in_kernel)})"

    def truth(self, holds: bool) -> str:
        one = self.known(1)
        if holds:
            return self.pick(f"({one} > 0)", f"({one} != 2)", f"(me + {one} > 0)", f"!!{one}")
        return self.pick(f"({one} < 1)", f"({one} == 3)", f"(me < {one} - 1)", f"!{one}")

    def idiom(
        self,
        family: str,
        words: dict[str, str | Callable[[], str]],
        step: Step | None = None,
        **blocks: Callable[[], None],
    ) -> str:
        """Says the statements of a random idiom, and gives its value. A word may be made when it is first needed."""
        text = self.dice.choice([text for text in idioms(family) if self.together or "barrier" not in text])
        words = {"T": self.pick(*INDEX_TYPES), "fence": self.pick(*FENCES.values()), **words}
        anew = {"true": lambda: self.truth(True), "false": lambda: self.truth(False), "one": lambda: self.known(1)}
        anew["either"] = lambda: self.pick("(me & 1)", "(me < 3)", self.truth(True))

        def word(name):
            if name not in words and name not in anew:
                words[name] = self.fresh(name)
            if callable(words.get(name)):
                words[name] = words[name]()
            return words.get(name) or anew[name]()

        def call(name, operand):
            return (self.stepped if name == "step" else self.bump)(step, operand, not line.startswith("^"))

        for line in text.splitlines():
            if line.strip()[1:] in blocks:
                with self.block(line.removesuffix(line.lstrip())):
                    blocks[line.strip()[1:]]()
            elif line.startswith("=> "):
                return filled(line[3:], word, call)
            else:
                (self.top if line.startswith("^") else self.lines).append(filled(line.removeprefix("^ "), word, call))
        return ""

    def through(self, value: str, step: Step, keen: bool = False) -> str:
        """The changed value, perhaps by a roundabout way. A slip is `keen` to hide."""
        names_variables = any(re.search(r"\b(me|mate|group|[a-z]+\d+)\b", str(by)) for _, by in step.operations)
        if names_variables or not self.chance(0.85 if keen else self.disguise):
            return self.stepped(step, value)
        result = self.idiom("values", {"x": value}, step)
        return (
            self.let(self.pick(*INDEX_TYPES), result) if self.chance(0.3) or "+" in result or "--" in result else result
        )

    @contextmanager
    def block(self, indent: str = "    ") -> Iterator[None]:
        outer, scope, self.lines = self.lines, dict(self.scope), []
        yield
        self.lines, self.scope = outer + [indent + line for line in self.lines], scope

    @contextmanager
    def helper(self) -> Iterator[None]:
        """Moves what is said into a function, which takes the variables that it names and gives back `sum`."""
        outer, together, self.lines = self.lines, self.together, []
        with self.block():
            yield
        named = set(re.findall(r"\w+", " ".join(self.lines)))
        taken = {name: kind for name, kind in (self.shared | self.scope).items() if name in named}
        name = self.fresh("helper")
        parameters = ", ".join(["uint sum", *(f"{kind} {name}" for name, kind in taken.items())])
        self.top += [f"{self.pick('', '', 'static ')}uint {name}({parameters}) {{", *self.lines, "    return sum;", "}"]
        self.lines, self.together = [*outer, f"sum = {name}({', '.join(['sum', *taken])});"], together

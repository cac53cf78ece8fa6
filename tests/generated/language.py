"""The small part of OpenCL C that generated kernels are written in, as plain data.

writer.py turns it into a case file and model.py interprets it, so neither reads the other's output.
"""

from __future__ import annotations

from dataclasses import dataclass, field

SIZES = {"uchar": 1, "ushort": 2, "int": 4, "uint": 4, "long": 8, "ulong": 8}


@dataclass(frozen=True)
class Number:
    value: int
    type: str = "int"


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Query:
    """A work-item function, such as get_global_id(0)."""

    function: str
    dimension: int


@dataclass(frozen=True)
class Binary:
    """A C operator, or min or max."""

    operator: str
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Cast:
    type: str
    operand: Expression


@dataclass(eq=False)
class Array:
    """A pointer argument, or an array that the kernel declares."""

    name: str
    space: str
    element: str
    is_argument: bool
    contents: list[int] | None  # repeated to fill it; None leaves it uninitialised


@dataclass(eq=False)
class Place:
    """One access in the source. As an expression it loads, and gives the sum of the lanes as a uint."""

    array: Array
    index: Expression  # in units of `stride`
    scalar: str
    lanes: int = 1
    form: str = "index"  # or "arrow": *(p + i); "vload": vloadN and vstoreN; "lane": one component; "field"
    part: int = 0  # which component, or which field of a struct of `lanes` scalars
    skew: int = 0  # bytes added to the pointer before its cast, which misalign it
    in_helper: bool = False
    unless: tuple[Expression, Array] | None = None  # where the condition holds, this other array is used

    @property
    def stride(self) -> int:
        return SIZES[self.scalar] * self.lanes


Expression = Number | Variable | Query | Binary | Cast | Place


@dataclass
class Assign:
    name: str
    value: Expression
    declared: str | None = None  # the type, where this declares the variable


@dataclass
class Store:
    """Lane i of a vector gets the value plus i."""

    place: Place
    value: Expression
    operator: str = ""  # "+" for +=


@dataclass
class Atomic:
    place: Place
    function: str  # add, max or xor
    value: Expression
    result: str | None = None


@dataclass
class If:
    condition: Expression
    then: list[Statement]
    otherwise: list[Statement] = field(default_factory=list)


@dataclass
class For:
    counter: str
    limit: Expression
    body: list[Statement]


@dataclass
class Return:
    pass


@dataclass(eq=False)
class Barrier:
    spaces: tuple[str, ...]
    in_helper: bool = False


Statement = Assign | Store | Atomic | If | For | Return | Barrier


@dataclass(frozen=True)
class Binding:
    """The memory behind an array: its own, or a part of an earlier argument's."""

    size: int
    parent: Array | None = None
    origin: int | None = None  # of a sub-buffer; None with a parent is that same buffer again
    flag: str = ""  # readonly or writeonly


Bindings = dict[Array, Binding]


@dataclass
class Kernel:
    name: str
    global_size: list[int]
    local_size: list[int]
    offset: list[int]
    gives_local_size: bool
    arrays: list[Array] = field(default_factory=list)
    scalars: dict[str, Number] = field(default_factory=dict)
    body: list[Statement] = field(default_factory=list)
    bindings: Bindings = field(default_factory=dict)
    earlier: Bindings | None = None  # those of the clean launches that come first
    unordered: set[str] = field(default_factory=set)  # buffers whose contents the order of atomics decides

    def arguments(self) -> list[Array]:
        return [array for array in self.arrays if array.is_argument]

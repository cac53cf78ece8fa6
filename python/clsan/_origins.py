"""Finds the Python string that a place in a kernel came from.

A kernel's text is often put together from several strings, or filled in from a template. So each string that holds the
place's first word is compared with the kernel outwards from there, apart from white space and quotes. It is taken only
if it agrees up to its own ends or its placeholders, or else over a long way. The one that agrees furthest wins.
"""

from __future__ import annotations

import ast
import copy
import functools
import linecache
import os
import re
import sys
import sysconfig
import warnings
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

Record = dict[str, Any]

LEAST_AGREEMENT, LONG_AGREEMENT, MACRO_DEPTH, MACRO_WIDTH = 4, 40, 3, 8
LINE_END = re.compile(r"\r\n|\r|\n")
# What a string's spelling adds to its text, or a format takes from it; and in the group, a character that counts.
CHARACTER = re.compile(r"""\\[ntr]|\b[rRfFbBuU]{1,2}(?=['"])|[\s'"\\]+|([{}%])\1*|(.)""")
ENDS_PLACEHOLDER = re.compile(r"(\}|%(\(\w+\))?[\w.]{1,4}|\$\w+)$")
BINDINGS = re.compile(r"/(pyopencl|pytools|_pytest|clsan)/(characterize/|compyte/)?[^/]*$")


@dataclass(frozen=True)
class Squeezed:
    text: str
    offsets: list[int]
    """Of each character, in the whole."""


def squeeze(text: str, begin: int = 0, end: int | None = None) -> Squeezed:
    kept = [match for match in CHARACTER.finditer(text, begin, end or len(text)) if match.lastindex]
    return Squeezed("".join(match[0][0] for match in kept), [match.start() for match in kept])


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in LINE_END.finditer(text))]


class Literal(NamedTuple):
    squeezed: Squeezed
    siblings: list[str]
    """The other strings in the same call, such as an ElementwiseKernel's arguments and name."""


def _strings(node: ast.AST, call: ast.Call | None) -> Iterator[tuple[ast.expr, ast.Call | None]]:
    if isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)):
        yield node, call
    # A string that stands alone is documentation.
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from _strings(child, node if isinstance(node, ast.Call) else call)


@functools.lru_cache(maxsize=256)
def literals(text: str) -> list[Literal]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            strings = list(_strings(ast.parse(text), None))
    except (SyntaxError, ValueError, RecursionError):
        return []
    starts, lines = line_starts(text), LINE_END.split(text)

    def offset(line: int, byte: int) -> int:
        return starts[line - 1] + len(lines[line - 1].encode()[:byte].decode(errors="ignore"))

    made: list[Literal] = []
    by_call: dict[ast.Call, list[str]] = {}
    for node, call in strings:
        end = offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        made.append(Literal(squeeze(text, offset(node.lineno, node.col_offset), end), []))
        if call:
            made[-1] = made[-1]._replace(siblings=by_call.setdefault(call, []))
            by_call[call].append(made[-1].squeezed.text)
    return made


def _is_in_memory(entry: Any) -> bool:  # noqa: ANN401
    """Whether an entry of linecache has lines, but no file's time."""
    return len(entry) == 4 and entry[1] is None


@functools.cache
def _may_hold_kernels(file: str) -> bool:
    """Parsing all that is installed would take many seconds."""
    if "-packages/" not in file:
        return not file.startswith(sysconfig.get_path("stdlib"))
    try:
        return b"pyopencl" in Path(file).read_bytes()
    except OSError:
        return False


def _python_files(record: Record) -> dict[str, int]:
    """The files to search, each with a rank for ties: the stack's, then a notebook's cells from the latest."""
    loaded = (vars(module).get("__file__") for module in list(sys.modules.values()) if type(module) is type(sys))
    files = {name: 0 for name in loaded if isinstance(name, str) and name.endswith(".py") and _may_hold_kernels(name)}
    cells = [name for name, entry in list(linecache.cache.items()) if _is_in_memory(entry)]
    call = record.get("called_from", {})
    stack = [frame["file"] for frame in (call, *call.get("callers", [])) if "file" in frame]
    files.update((name, rank) for rank, name in enumerate([*cells, *reversed(stack)], 1))
    return {name: rank for name, rank in files.items() if not BINDINGS.search(name)}


def _agreement(kernel: str, at: int, literal: str, found: int) -> int:
    left = right = 0
    while left < min(at, found) and kernel[at - left - 1] == literal[found - left - 1]:
        left += 1
    while right < min(len(kernel) - at, len(literal) - found) and kernel[at + right] == literal[found + right]:
        right += 1
    before, after = literal[max(0, found - left - 32) : found - left], literal[found + right : found + right + 1]
    is_whole = (not before or ENDS_PLACEHOLDER.search(before)) and after in ("", "{", "%", "$")
    return left + right if left + right >= (LEAST_AGREEMENT if is_whole else LONG_AGREEMENT) else 0


class Match(NamedTuple):
    score: tuple[int, int, int]
    file: str
    offset: int


def _matches(kernel: Squeezed, at: int, word: str, files: dict[str, int]) -> Iterator[Match]:
    for name, rank in files.items():
        text = "".join(linecache.getlines(name))
        for literal, siblings in literals(text) if word in text else []:
            for found in re.finditer(f"(?={re.escape(word)})", literal.text):
                if agreement := _agreement(kernel.text, at, literal.text, found.start()):
                    support = sum(len(sibling) for sibling in siblings if sibling in kernel.text)
                    yield Match((agreement, support, rank), name, literal.offsets[found.start()])


def _find(source: str, offset: int, subject: str, files: dict[str, int], depth: int = 0) -> Match | None:
    """pyopencl puts the expressions of reductions and scans into macros, so a macro's name leads on to its body."""
    kernel, word = _squeezed_kernel(source), re.compile(r"\w+|[^\s'\"\\]").search(source, offset)
    if not word:
        return None
    matches = sorted(_matches(kernel, bisect_left(kernel.offsets, word.start()), word[0], files), reverse=True)
    if matches:
        return matches[0] if len(matches) == 1 or matches[0].score != matches[1].score else None
    definition = rf"#\s*define\s+{re.escape(word[0])}\b(?:\([^()]*\))?((?:\\\r?\n|.)*)"
    bodies = [match.span(1) for match in re.compile(definition).finditer(source, 0, offset)]
    for name in _names(source, *bodies[-1], subject) if bodies and depth < MACRO_DEPTH else []:
        if match := _find(source, name, subject, files, depth + 1):
            return match
    return None


def _names(source: str, begin: int, end: int, subject: str) -> list[int]:
    """Where a macro's body uses the finding's buffer, or else where it uses what may be other macros."""
    names = list(re.compile(r"\b[A-Za-z_]\w*").finditer(source, begin, end))
    own = [name.start() for name in names if name[0] in (subject, subject.removesuffix("__base"))]
    return own or [name.start() for name in names][:MACRO_WIDTH]


@functools.lru_cache(maxsize=4)
def _squeezed_kernel(source: str) -> Squeezed:
    return squeeze(source)


def _show_at(place: Record, match: Match) -> None:
    """Gives the place its origin, and the Python line in place of the kernel's."""
    text = "".join(linecache.getlines(match.file))
    starts = line_starts(text)
    number = bisect_left(starts, match.offset + 1)
    line, character = LINE_END.split(text)[number - 1], match.offset - starts[number - 1]
    begin, end = place.get("mark", (0, 0))
    marked = place.get("code", "")[begin:end]
    if not marked or not line.startswith(marked, character):
        marked = re.findall(r"\w*(?:\[[^][]*\])?", line[character:])[0]
    name = os.path.relpath(match.file) if match.file.startswith(os.path.join(os.getcwd(), "")) else match.file
    column = len(line[:character].encode()) + 1
    place["origin"] = {"file": name, "line": number, "column": column, "character": character}
    place["code"], place["mark"] = line, [character, character + max(len(marked), 1)]


def _places(part: object) -> Iterator[Record]:
    """The sides, the notes, and the lines that values came from."""
    if isinstance(part, dict) and "source" in part and "line" in part and "file" not in part:
        yield part
    for child in list(part.values()) if isinstance(part, dict) else part if isinstance(part, list) else []:
        yield from _places(child)


def locate(record: Record, source_of: Callable[[str], str | None]) -> Record:
    """Adds an `origin` to each place that it finds, and returns a copy of the record that quotes the Python lines."""
    shown, files = copy.deepcopy(record), _python_files(record)
    subject = record.get("buffer", {}).get("name", "")
    for place, quoting in list(zip(_places(record), _places(shown), strict=True)):
        source = source_of(place["source"])
        if not source:
            continue
        offset = line_starts(source)[place["line"] - 1] + place.get("code_from", 0) + place.get("mark", [0])[0]
        match = _find(source, offset, subject, files)
        # The library may have found the text in a file, which a short string does not overrule.
        if match and ("origin" not in place or match.score[0] >= LONG_AGREEMENT):
            _show_at(quoting, match)
            place["origin"] = quoting["origin"]
    return shown

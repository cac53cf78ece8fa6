"""Findings and gaps, as Python objects."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from ctypes import c_int, c_uint64
from dataclasses import dataclass, field
from typing import Any

from . import _api, _origins

Record = dict[str, Any]


@dataclass(frozen=True)
class Finding:
    kind: str
    is_error: bool
    kernel: str | None
    label: str | None
    text: str = field(repr=False)
    record: Record = field(repr=False)
    """The JSON record. A place that was found in a Python string has an `origin`."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Gap:
    """A note that a kernel was not checked in full."""

    kernel: str
    reason: str
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


def _text_of(record: Record, follows: bool = False) -> str:
    return (_api.call_for_text("clsan_format", _api.as_text(json.dumps(record)), c_int(follows)) or "").rstrip("\n")


def texts_of(findings: list[Finding]) -> list[str]:
    """One text for each cause: a finding that shares the last one's adds a line to that."""
    texts: list[str] = []
    last = None
    for finding in findings:
        group = finding.record.get("group")
        if group and group == last:
            texts[-1] += "\n" + _text_of(finding.record, follows=True)
        else:
            texts.append(finding.text)
        last = group
    return texts


def make_finding(record: Record, sources: dict[str, str] | None = None) -> Finding:
    """`sources` has the kernel texts, by id, of a record from another process."""

    def source_of(name: str) -> str | None:
        return _api.call_for_text("clsan_source", _api.as_text(name)) if sources is None else sources.get(name)

    text = _text_of(_origins.locate(record, source_of))
    is_error = record["severity"] == "error"
    return Finding(record["kind"], is_error, record.get("kernel"), record.get("label"), text, record)


def make_gap(record: Record) -> Gap:
    return Gap(record.get("kernel", ""), record["reason"], _text_of(record))


def _records(function: str, index: int) -> Iterator[Record]:
    while line := _api.call_for_text(function, c_uint64(index), c_int(_api.JSON)):
        yield json.loads(line)
        index += 1


def findings(start: int = 0) -> list[Finding]:
    """Waits, and returns this process's findings from that index on."""
    _api.wait()
    return [make_finding(record) for record in _records("clsan_finding", start)]


def gaps(start: int = 0) -> list[Gap]:
    _api.wait()
    return [make_gap(record) for record in _records("clsan_gap", start)]


class Reader:
    """Takes each finding and gap once, without waiting."""

    def __init__(self) -> None:
        self._restart()
        os.register_at_fork(after_in_child=self._restart)

    def _restart(self) -> None:
        self._taken = {"clsan_finding": 0, "clsan_gap": 0}

    def records(self, function: str) -> list[Record]:
        new = list(_records(function, self._taken[function]))
        self._taken[function] += len(new)
        return new

    def findings(self) -> list[Finding]:
        return [make_finding(record) for record in self.records("clsan_finding")]

    def gaps(self) -> list[Gap]:
        return [make_gap(record) for record in self.records("clsan_gap")]

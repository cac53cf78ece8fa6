"""Reads the records of the programs that this process starts, as the clsan command does for its own."""

from __future__ import annotations

import atexit
import fcntl
import json
import os
import tempfile
from collections import Counter

from . import _api
from ._records import Finding, Gap, Reader, make_finding, make_gap

VARIABLE = "CLSAN_COLLECTOR"
COUNTED = ("launches", "checked", "filtered", "suppressed")
RELAYED = b'{"is_relayed"'


def _deliver(path: str, lines: bytes) -> None:
    with open(path, "ab") as collector:
        fcntl.lockf(collector, fcntl.LOCK_EX, 1)
        collector.write(lines)


class Children:
    """Make it once the library is loaded, so that this process itself delivers nothing here."""

    def __init__(self) -> None:
        # The file has no name, and lasts as long as the process.
        with tempfile.TemporaryFile() as file:
            self._descriptor = os.dup(file.fileno())
        self._rest = b""
        self._sources: dict[str, str] = {}
        self.counts: Counter[str] = Counter()
        self._commands = os.environ.get(VARIABLE)
        self._path = os.environ[VARIABLE] = f"/proc/{os.getpid()}/fd/{self._descriptor}"
        self._owner = os.getpid()
        atexit.register(self._read)

    def _read(self) -> bytes:
        """The new whole lines. The clsan command, if there is one, gets them too. A child of fork leaves them alone."""
        while self._owner == os.getpid() and (more := os.read(self._descriptor, 1 << 20)):
            self._rest += more
        lines, end, self._rest = self._rest.rpartition(b"\n")
        if lines and self._commands:
            _deliver(
                self._commands, b"".join(each + end for each in lines.splitlines() if not each.startswith(RELAYED))
            )
        return lines

    def send_from_fork(self, reader: Reader) -> None:
        """In a child of fork, whose library delivers only to the command, if at all."""
        records = reader.records("clsan_finding") + reader.records("clsan_gap")
        names = {record["source"] for record in records if "source" in record}
        texts = {name: _api.call_for_text("clsan_source", _api.as_text(name)) for name in names}
        sources = [{"type": "source", "id": name, "text": text} for name, text in texts.items() if text]
        lines = (json.dumps({"is_relayed": True, **record}) + "\n" for record in sources + records)
        _deliver(self._path, "".join(lines).encode())

    def take(self) -> tuple[list[Finding], list[Gap]]:
        findings, gaps = [], []
        for record in map(json.loads, filter(None, self._read().splitlines())):
            if record["type"] == "source":
                self._sources[record["id"]] = record["text"]
            elif record["type"] == "finding":
                findings.append(make_finding(record, self._sources))
                self.counts[record["severity"] + "s"] += 1
            elif record["type"] == "unchecked" and not record.get("filtered"):
                gaps.append(make_gap(record))
            elif record["type"] == "summary":
                self.counts.update({key: record[key] for key in COUNTED})
        return findings, gaps

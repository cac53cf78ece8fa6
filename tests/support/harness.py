"""What the tests and the benchmark share: where the build is, and running a command with or without clsan."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLSAN_BUILD", ROOT / "build")).resolve()
CLSAN = Path(os.environ.get("CLSAN", BUILD / "bin/clsan")).resolve()
LIBRARY = CLSAN.parents[1] / "lib/libclsan.so"
PROGRAMS = BUILD / "tests/bin"
RUNCASE = Path(os.environ.get("RUNCASE", PROGRAMS / "runcase"))
TOOLS = Path(os.environ.get("CLSAN_TEST_TOOLS", BUILD / "tools"))
ERROR_STATUS, SKIPPED, TIMED_OUT, MISUSE = 66, 77, 124, 125

Record = dict[str, Any]
Words = Sequence[str | Path]


@dataclass
class Kind:
    name: str
    is_error: bool
    is_on: bool
    meaning: str


def kinds() -> list[Kind]:
    """The rows of common/kinds.def."""
    row = r'^KIND\(\w+,\s*\w+,\s*"(.*?)",\s*(\w+),\s*(\w+),\s*\w+,\s*"(.*?)"\)'
    rows = re.findall(row, (ROOT / "common/kinds.def").read_text(), re.MULTILINE)
    return [Kind(name, severity == "ERROR", state == "ON", meaning) for name, severity, state, meaning in rows]


@dataclass
class Run:
    status: int
    out: str
    err: str
    records: list[Record] = field(default_factory=list)

    def of_type(self, name: str) -> list[Record]:
        return [record for record in self.records if record.get("type") == name]

    def kinds(self) -> list[str]:
        return sorted(finding["kind"] for finding in self.of_type("finding"))

    def coverage_fault(self) -> str | None:
        """Silence counts only if every launch was checked in full."""
        if gaps := self.of_type("unchecked"):
            return f"unchecked: {gaps[0].get('reason')}"
        totals = self.of_type("summary")
        if any(t["checked"] != t["launches"] for t in totals) or not sum(t["launches"] for t in totals):
            return f"the summary does not say that every launch was checked: {totals}"
        return None


def read_records(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def run(
    command: Words,
    flags: Words | None = None,
    env: Mapping[str, str | Path] | None = None,
    cwd: Path | None = None,
    timeout: float = 300,
) -> Run:
    """Runs a command bare, or under clsan when flags are given, even none. `env` adds to the environment."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.jsonl")
        prefix: Words = [] if flags is None else [CLSAN, "--json", report, *flags, "--"]
        with subprocess.Popen(
            [*prefix, *command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
            cwd=cwd,
            errors="replace",
            start_new_session=True,
        ) as child:
            try:
                out, err = child.communicate(timeout=timeout)
            except subprocess.TimeoutExpired:
                os.killpg(child.pid, signal.SIGKILL)
                return Run(TIMED_OUT, "", f"no end after {timeout} s")
        return Run(child.returncode, out, err, read_records(report))


def caches_in(folder: Path) -> dict[str, Path]:
    """The variables that put the driver's cache, an application's and clsan's in the folder."""
    names = ["POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR", "APP_CACHE", "CLSAN_CACHE_DIR"]
    return {name: folder / name for name in names}


def case_files(places: Sequence[str], home: Path) -> list[Path]:
    """The case files that folders and files name, each looked for under `home` first."""
    files = []
    for place in places:
        path = home / place if (home / place).exists() else Path(place)
        files += sorted(path.glob("*.cl")) if path.is_dir() else [path]
    if not files or not all(file.is_file() for file in files):
        sys.exit(f"no such cases: {' '.join(places)}")
    return files


def case_flags(case: Path) -> list[str]:
    lines = re.findall(r"^//! clsan (.*)", case.read_text(errors="replace"), re.MULTILINE)
    return [flag for line in lines for flag in shlex.split(line)]


class TestCase(unittest.TestCase):
    """A test with a folder of its own, `self.tmp`."""

    maxDiff = None

    def setUp(self) -> None:
        self.tmp = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.tmp / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def need(self, tool: str | Path) -> str:
        """The path of a program on PATH, or of a file. Skips the test if it is missing."""
        found = shutil.which(tool) if isinstance(tool, str) else str(tool)
        if not found or not Path(found).exists():
            self.skipTest(f"{tool} is not installed")
        return found

    def expect(self, done: Run, status: int = 0) -> Run:
        self.assertEqual(done.status, status, done.out[-3000:] + done.err[-3000:])
        return done

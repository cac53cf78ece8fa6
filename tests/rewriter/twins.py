"""Makes a kernel's twin with the rewriter alone, and has clang compile it as a driver would be asked to."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import LIBRARY, PROGRAMS

CLANG = Path(os.environ.get("CLSAN_LLVM_DIR", "/usr/lib/llvm-19"), "bin/clang")


@dataclass(frozen=True)
class Language:
    standard: str
    version: int
    is_generic: bool = False
    cpp: int = 0

    def dialect(self) -> dict:
        return {"target": "spir64", "version": self.version, "generic": self.is_generic, "cpp": self.cpp}

    def flags(self) -> list[str]:
        generic = "-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue"
        return [
            *("-x", "clcpp" if self.cpp else "cl", f"-cl-std={self.standard}", "-cl-ext=+all"),
            *([] if self.is_generic else [f"-cl-ext={generic}"]),
        ]


# The library builds the twin of an OpenCL C 1.1 program as 1.2, which has `static`.
C12, C20 = Language("CL1.2", 120), Language("CL2.0", 200, True)
C30, C30_GENERIC = Language("CL3.0", 300), Language("CL3.0", 300, True)
CPP = Language("CLC++1.0", 200, True, 100)
EVERY_C = (C12, C20, C30, C30_GENERIC)


def ask(program: Path, request: dict) -> dict:
    done = subprocess.run([program], input=json.dumps(request), stdout=subprocess.PIPE, text=True, check=True)
    answer = json.loads(done.stdout)
    assert "refused" not in answer, answer["refused"]
    return answer


class Twin:
    def __init__(
        self, source: str, language: Language = C12, kernel: str = "k", defines: Sequence[str] = (), checks: int = -1
    ) -> None:
        rewriter = LIBRARY.parent / "clsan/clsan-rewriter"
        unit = ask(rewriter, {"command": "preprocess", "text": source, "defines": defines, "headers": {}, "macros": {}})
        request = {
            "command": "rewrite",
            "kernel": kernel,
            "units": [unit],
            "dialect": language.dialect(),
            "checks": checks,
        }
        answer = ask(rewriter, request)
        self.text = answer["texts"][0]
        self.prefixes = ask(PROGRAMS / "variants", answer)

    def variants(self, name: str, settings: Sequence[str] = ()) -> list[tuple[str, str]]:
        """A name and the whole text for these settings of the switches, or for all in variants.c."""
        return [(f"{name}.{setting}", self.prefixes[setting] + self.text) for setting in settings or self.prefixes]


def complaints(language: Language, sources: Iterable[tuple[str, str]]) -> str:
    """clang's errors for pairs of a name and a text. One process takes them all, as it is slow to start."""
    headers = CLANG.parents[1] / "lib/clang/19/include"
    with tempfile.TemporaryDirectory() as scratch:
        names = []
        for name, text in sources:
            Path(scratch, name).write_text(text)
            names.append(name)
        assert names
        command = [CLANG, "-cc1", "-triple", "spir64", "-fsyntax-only", "-w", "-ferror-limit", "3"]
        command += ["-internal-isystem", headers, "-finclude-default-header", "-fdeclare-opencl-builtins"]
        command += ["-fblocks"] if language.is_generic and not language.cpp else []
        done = subprocess.run([*command, *language.flags(), *names], cwd=scratch, capture_output=True, text=True)
    return re.sub(r"(.{300}).+", r"\1...", done.stderr) or ("clang failed" if done.returncode else "")

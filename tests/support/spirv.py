"""Compiles OpenCL C to SPIR-V, as an application's build would. SPIRV_CLANG and SPIRV_TRANSLATOR name the tools."""

from __future__ import annotations

import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

CLANG = os.environ.get("SPIRV_CLANG", "clang-15")
TRANSLATOR = os.environ.get("SPIRV_TRANSLATOR", "llvm-spirv-15")


class Uncompiled(Exception):
    """The compiler or the translator does not take the source."""


def compile_module(source: Path, module: Path, options: str | Sequence[str] = "-g -O0") -> Path:
    words = shlex.split(options) if isinstance(options, str) else options
    bitcode = module.with_suffix(".bc")
    for command in (
        [CLANG, "-c", "-target", "spir64", "-emit-llvm", "-cl-std=CL1.2", "-w", *words, "-o", bitcode, source],
        [TRANSLATOR, "--spirv-ext=+SPV_INTEL_subgroups,+SPV_INTEL_fp_fast_math_mode", "-o", module, bitcode],
    ):
        done = subprocess.run(command, capture_output=True, errors="replace", check=False)
        if done.returncode:
            module.unlink(missing_ok=True)
            raise Uncompiled(f"{command[0]}: {done.stderr.strip()[:200]}")
    return module

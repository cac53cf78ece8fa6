"""Puts the library between this process and OpenCL, after the process has started."""

from __future__ import annotations

import ctypes
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import _api

# As the command does: cached binaries have no source, and recycled buffers would count as written.
SWITCHES = {
    "PYOPENCL_NO_CACHE": "1",
    "OPENCV_OPENCL_CACHE_ENABLE": "0",
    "OPENCV_OPENCL_BUFFERPOOL_LIMIT": "0",
    "OPENCV_OPENCL_HOST_PTR_BUFFERPOOL_LIMIT": "0",
    "OPENCV_OPENCL_SVM_BUFFERPOOL_LIMIT": "0",
    "AF_MEM_DEBUG": "1",
}


class Error(RuntimeError):
    """clsan could not be turned on."""


class TooLateError(Error):
    """OpenCL has started without clsan."""


def installation() -> Path:
    """The prefix of clsan's own files: inside a wheel, or around a package that was installed with clsan."""
    package = Path(__file__).resolve().parent
    for prefix in (package / "native", *package.parents[3:4]):
        if (prefix / "lib/libclsan.so").exists():
            return prefix
    raise Error(f"the package in {package} has no libclsan.so; install it with pip, or with clsan")


def _loaders() -> set[str]:
    """The OpenCL loaders in this process. A wheel brings its own, under a name such as libOpenCL-1a2b3c4d.so.1."""
    maps = os.fsdecode(Path("/proc/self/maps").read_bytes())
    return set(re.findall(r" (/(?:.*/)?libOpenCL[^/\s]*)$", maps, re.MULTILINE))


def _is_checked(loader: str) -> bool:
    """Starts the loader, which reads its layers only then."""
    functions = ctypes.CDLL(loader)
    functions.clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))
    functions.clGetExtensionFunctionAddress.restype = ctypes.c_void_p
    return bool(functions.clGetExtensionFunctionAddress(b"clIsSanitizedCLSAN"))


def _load() -> None:
    layers = [layer for layer in os.environ.get("OPENCL_LAYERS", "").split(":") if layer]
    if not any(Path(layer).name == "libclsan.so" for layer in layers):
        layers.append(str(installation() / "lib/libclsan.so"))
    os.environ["OPENCL_LAYERS"] = ":".join(layers)
    if not all(map(_is_checked, _loaders())):
        raise TooLateError(
            "it is too late to turn clsan on: OpenCL has started without it, or was imported with a loader that "
            "ignores layers. Restart Python, or the notebook's kernel, and turn clsan on before importing pyopencl"
        )
    # In the global scope its functions come before the loader's, as if it were preloaded.
    try:
        ctypes.CDLL(next(layer for layer in layers if Path(layer).name == "libclsan.so"), os.RTLD_GLOBAL)
    except OSError as cause:
        raise Error(f"cannot load clsan: {cause}") from cause


@contextmanager
def _restoring_on_error(*variables: str) -> Iterator[None]:
    before = {variable: os.environ[variable] for variable in variables if variable in os.environ}
    try:
        yield
    except Error:
        for variable in variables:
            os.environ.pop(variable, None)
        os.environ.update(before)
        raise


def start(options: str) -> None:
    """Adds to CLSAN_OPTIONS, and loads clsan unless it is there. It may be called again with the same options."""
    with _restoring_on_error("CLSAN_OPTIONS", "OPENCL_LAYERS"):
        given = os.environ.get("CLSAN_OPTIONS", "")
        if not f" {given}".endswith(f" {options}") and options:
            os.environ["CLSAN_OPTIONS"] = f"{given} {options}".strip()
        if not _api.is_enabled():
            _load()
        if complaint := _api.call_for_text("clsan_check_options"):
            raise Error(complaint)
    if "pyopencl" in sys.modules and "PYOPENCL_NO_CACHE" not in os.environ:
        # It has looked for the variable already.
        sys.modules["pyopencl"]._PYOPENCL_NO_CACHE = True  # type: ignore[attr-defined]
    for variable, value in SWITCHES.items():
        os.environ.setdefault(variable, value)

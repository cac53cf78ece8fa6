"""The library's functions, by ctypes: those of clsan.h, and those that layer/calls/api.c has for bindings."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from typing import Any, NamedTuple

JSON = 1
_library: ctypes.CDLL | None = None
_callbacks: list[object] = []


class Counts(NamedTuple):
    """What this process has had so far."""

    findings: int = 0
    errors: int = 0
    warnings: int = 0
    suppressed: int = 0
    launches: int = 0
    checked: int = 0
    filtered: int = 0
    gaps: int = 0


def library() -> ctypes.CDLL | None:
    """The copy of clsan that is in this process, however it came in."""
    global _library
    if _library is None:
        try:
            found = ctypes.CDLL("libclsan.so", os.RTLD_NOLOAD)
            found.clsan_look_up.restype = c_void_p
        except (OSError, AttributeError):
            return None
        _library = found
    return _library


def call(function: str, result: Any, *arguments: Any) -> Any:  # noqa: ANN401
    """The arguments are ctypes values. Returns None without clsan."""
    loaded = library()
    address = loaded.clsan_look_up(function.encode()) if loaded else None
    return CFUNCTYPE(result, *map(type, arguments))(address)(*arguments) if address else None


def call_for_text(function: str, *arguments: Any) -> str | None:  # noqa: ANN401
    address = call(function, c_void_p, *arguments)
    if not address:
        return None
    text = ctypes.string_at(address).decode(errors="replace")
    ctypes.CDLL(None).free(c_void_p(address))
    return text


def as_text(text: str | None) -> c_char_p:
    return c_char_p(None if text is None else text.replace("\0", "\\0").encode(errors="backslashreplace"))


def _address(memory: object) -> c_void_p:
    memory = getattr(memory, "base_data", memory)
    if memory is None or isinstance(memory, int):
        return c_void_p(memory)
    for attribute in ("int_ptr", "svm_ptr"):
        if hasattr(memory, attribute):
            return c_void_p(getattr(memory, attribute))
    if hasattr(memory, "__array_interface__"):
        return c_void_p(memory.__array_interface__["data"][0])
    raise TypeError(f"expected a buffer, an array, SVM or an address, not {type(memory).__name__}")


def is_enabled() -> bool:
    return library() is not None


def label(text: str | None) -> None:
    """Copies `text` into the findings of the calls that follow, and lets each place be reported again."""
    call("clsan_label", None, as_text(text))


def name(memory: object, text: str) -> None:
    """Gives findings a name for a pyopencl buffer, array or SVM, or for a cl_mem or a pointer as a number."""
    call("clsan_name", None, _address(memory), as_text(text))


def hand_out(memory: object, size: int) -> None:
    """A pool of your own hands out `size` bytes. They count as unset, and what follows them is out of bounds."""
    call("clsan_hand_out", None, _address(memory), c_size_t(size))


def take_back(memory: object) -> None:
    """The pool has the block back, so later commands may not use it."""
    call("clsan_take_back", None, _address(memory))


def unset(memory: object, offset: int, size: int) -> None:
    """These bytes count as unset again. For a pyopencl array, they count from the start of its `base_data`."""
    call("clsan_unset", None, _address(memory), c_size_t(offset), c_size_t(size))


def wait() -> Counts:
    """Waits until the launches so far have been checked."""
    counts = (c_uint64 * len(Counts._fields))()
    call("clsan_wait", None, ctypes.pointer(counts), c_size_t(ctypes.sizeof(counts)))
    return Counts(*counts)


def divert(show: Callable[[], None] | None) -> None:
    """The library prints no more findings, and has the main thread call `show` soon after each. None ends that."""

    def when_pending(_: int) -> int:
        if show:
            show()
        return 0

    # A call may still be pending when the next diversion begins.
    callback = CFUNCTYPE(c_int, c_void_p)(when_pending)
    _callbacks.append(callback)
    notify = ctypes.cast(ctypes.pythonapi.Py_AddPendingCall, c_void_p) if show else c_void_p()
    call("clsan_divert", None, notify, ctypes.cast(callback, c_void_p), c_void_p())

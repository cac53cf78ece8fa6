"""Has pyopencl's pools tell clsan what they hand out and take back.

The library runs this file when pyopencl first makes a context or a queue, so it works without the package.
"""

import ctypes
import os
import sys
import threading
from collections.abc import Callable
from typing import Any

library = ctypes.CDLL("libclsan.so", os.RTLD_NOLOAD)
library.clsan_look_up.restype = ctypes.c_void_p
# These keep the interpreter's lock, so that clsan can read the stack.
hand_out = ctypes.PYFUNCTYPE(None, ctypes.c_void_p, ctypes.c_size_t)(library.clsan_look_up(b"clsan_hand_out"))
take_back = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(library.clsan_look_up(b"clsan_take_back"))

# A pool may have a block back, and give it to another thread, before the block's lease ends.
lock = threading.RLock()
owners: dict[int, int] = {}


class Lease:
    """Lives in a block's attributes, and so ends with it. A block takes no weak references."""

    def __init__(self, address: int, size: int) -> None:
        self.address = address
        with lock:
            owners[address] = id(self)
            hand_out(address, size)

    def __del__(self) -> None:
        with lock:
            if owners.get(self.address) == id(self):
                del owners[self.address]
                take_back(self.address)


def follow_allocating(original: Callable[..., Any], attribute: str) -> Callable[..., Any]:
    def allocate(pool: object, size: int) -> object:
        block = original(pool, size)
        if block is not None and size:
            block._clsan_lease = Lease(getattr(block, attribute), size)
        return block

    allocate.__doc__ = original.__doc__
    return allocate


def follow_releasing(original: Callable[..., Any]) -> Callable[..., Any]:
    def release(block: object, *arguments: object, **keywords: object) -> object:
        result = original(block, *arguments, **keywords)
        vars(block).pop("_clsan_lease", None)
        return result

    release.__doc__ = original.__doc__
    return release


def follow(pool_name: str, block_name: str, attribute: str) -> None:
    """A pyopencl that was built for OpenCL 1.2 has no pool of SVM."""
    bindings = sys.modules["pyopencl._cl"]
    pool, block = getattr(bindings, pool_name, None), getattr(bindings, block_name, None)
    for method in ("allocate", "__call__"):
        if pool and method in vars(pool):
            setattr(pool, method, follow_allocating(getattr(pool, method), attribute))
    for method in ("release", "enqueue_release"):
        if block and method in vars(block):
            setattr(block, method, follow_releasing(getattr(block, method)))


follow("MemoryPool", "PooledBuffer", "int_ptr")
follow("SVMPool", "PooledSVM", "svm_ptr")

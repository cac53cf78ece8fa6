"""An ordinary OpenCL application that launches many generated case files in one process.

For each it prints one line of JSON: the kernel's name and the bytes of its buffers. `//! earlier` lines are like `arg`
lines, for launches that come first. CASE_PLATFORM picks the platform by part of its name.
"""

from __future__ import annotations

import ctypes
import json
import os
import re
import sys
from ctypes import byref, c_char_p, c_size_t, c_uint64, c_void_p
from pathlib import Path

from language import SIZES

EARLIER_LAUNCHES = 12
FLAGS = {"": 1, "writeonly": 2, "readonly": 4}
COPY_HOST_PTR, PLATFORM_NAME, BUILD_LOG, REGION, ALL_DEVICES = 32, 0x902, 0x1183, 0x1220, 0xFFFFFFFF
opencl = ctypes.CDLL("libOpenCL.so.1")


def call(name: str, *arguments: object) -> None:
    if error := getattr(opencl, name)(*arguments):
        sys.exit(f"{name}: error {error}")


def create(name: str, *arguments: object) -> c_void_p:
    function, error = getattr(opencl, name), ctypes.c_int()
    function.restype = c_void_p
    handle = function(*arguments, byref(error))
    if error.value:
        sys.exit(f"{name}: error {error.value}")
    return c_void_p(handle)


def pick_device() -> c_void_p:
    platforms, count, device = (c_void_p * 16)(), ctypes.c_uint(), c_void_p()
    call("clGetPlatformIDs", len(platforms), platforms, byref(count))
    for platform in map(c_void_p, platforms[: count.value]):
        name = ctypes.create_string_buffer(256)
        call("clGetPlatformInfo", platform, PLATFORM_NAME, c_size_t(len(name)), name, None)
        wanted = os.environ.get("CASE_PLATFORM", "") in name.value.decode()
        if wanted and not opencl.clGetDeviceIDs(platform, c_uint64(ALL_DEVICES), 1, byref(device), None):
            return device
    sys.exit("no device")


def directives(source: str, name: str) -> list[list[str]]:
    return [line.split() for line in re.findall(rf"^//! {name} (.*)", source, re.MULTILINE)]


def packed(kind: str, values: list[int]) -> bytes:
    return b"".join((value % 256 ** SIZES[kind]).to_bytes(SIZES[kind], "little") for value in values)


class Host:
    def __init__(self) -> None:
        self.device = pick_device()
        self.context = create("clCreateContext", None, 1, byref(self.device), None, None)
        self.queue = create("clCreateCommandQueue", self.context, self.device, c_uint64(0))

    def build(self, source: str) -> c_void_p:
        program = create("clCreateProgramWithSource", self.context, 1, byref(c_char_p(source.encode())), None)
        if opencl.clBuildProgram(program, 1, byref(self.device), b"-w", None, None):
            log = ctypes.create_string_buffer(1 << 16)
            call("clGetProgramBuildInfo", program, self.device, BUILD_LOG, c_size_t(len(log)), log, None)
            sys.exit(log.value.decode())
        return program

    def buffer(self, kind: str, count: str, contents: str, flag: str = "") -> c_void_p:
        data, flags = None, FLAGS[flag]
        if contents != "uninit":
            values = [int(value) for value in contents.removeprefix("values=").split(",")]
            data, flags = packed(kind, [values[i % len(values)] for i in range(int(count))]), flags | COPY_HOST_PTR
        return create("clCreateBuffer", self.context, c_uint64(flags), c_size_t(int(count) * SIZES[kind]), data)

    def launch(self, kernel: c_void_p, source: str, arguments: list[list[str]]) -> dict[int, str]:
        buffers: dict[int, c_void_p] = {}
        for index, (sort, *words) in enumerate(arguments):
            if sort == "buffer":
                buffers[index] = self.buffer(*words)
            elif sort == "sub":
                region = (c_size_t * 2)(int(words[1]), int(words[2]))
                buffers[index] = create("clCreateSubBuffer", buffers[int(words[0])], c_uint64(0), REGION, region)
            if sort == "local":
                call("clSetKernelArg", kernel, index, c_size_t(int(words[0])), None)
            else:
                owner = int(words[0]) if sort == "same" else index
                value = packed(sort, [int(words[0])]) if sort in SIZES else bytes(buffers[owner])
                call("clSetKernelArg", kernel, index, c_size_t(len(value)), value)
        sizes = [directives(source, name) for name in ("offset", "global", "local")]
        arrays = [(c_size_t * 3)(*map(int, found[0])) if found else None for found in sizes]
        call("clEnqueueNDRangeKernel", self.queue, kernel, len(sizes[1][0]), *arrays, 0, None, None)
        results = {}
        for index, buffer in reversed(buffers.items()):
            if arguments[index][0] == "buffer":
                data = ctypes.create_string_buffer(SIZES[arguments[index][1]] * int(arguments[index][2]))
                call("clEnqueueReadBuffer", self.queue, buffer, 1, c_size_t(), c_size_t(len(data)), data, 0, None, None)
                results[index] = data.raw.hex()
            call("clReleaseMemObject", buffer)
        return results

    def run(self, source: str) -> None:
        name = directives(source, "kernel")[0][0]
        program = self.build(source)
        kernel = create("clCreateKernel", program, name.encode())
        if earlier := directives(source, "earlier"):
            for _ in range(EARLIER_LAUNCHES):
                self.launch(kernel, source, earlier)
        buffers = self.launch(kernel, source, directives(source, "arg"))
        print(json.dumps({"kernel": name, "buffers": buffers}), flush=True)
        call("clReleaseKernel", kernel)
        call("clReleaseProgram", program)


if __name__ == "__main__":
    host = Host()
    for path in sys.argv[1:]:
        host.run(Path(path).read_text())

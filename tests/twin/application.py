"""Runs a few lines of pyopencl as an application under clsan."""

from __future__ import annotations

import os
import textwrap

from harness import Run, TestCase, run

PRELUDE = """
import numpy as np, pyopencl as cl
from numpy import int32
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
RW = cl.mem_flags.READ_WRITE

def build(source, options=""):
    program = cl.Program(context, source).build(options)
    return {name: cl.Kernel(program, name) for name in program.kernel_names.split(";")}

def ints(values):
    return cl.Buffer(context, RW | cl.mem_flags.COPY_HOST_PTR, hostbuf=np.array(values, int32))

def unwritten(count):
    return cl.Buffer(context, RW, 4 * count)

def read(buffer):
    values = np.empty(buffer.size // 4, int32)
    cl.enqueue_copy(queue, values, buffer)
    return values.tolist()
"""


class ApplicationTest(TestCase):
    def application(self, script: str, *flags: str, **env: str) -> Run:
        path = self.write("application.py", PRELUDE + textwrap.dedent(script))
        # Python does not free all that it has, which matters if clsan is built with AddressSanitizer.
        env = {"PYOPENCL_NO_CACHE": "1", "ASAN_OPTIONS": f"{os.environ.get('ASAN_OPTIONS', '')}:detect_leaks=0", **env}
        return self.expect(run(["/usr/bin/python3", path], ["--error-exitcode=0", *flags], env, self.tmp))

    def expect_findings(self, done: Run, *expected: tuple[str, str, int]) -> None:
        """Each is a kind, a kernel and the line of the access. All launches must have been checked."""
        found = [(each["kind"], each["kernel"], each["access"]["line"]) for each in done.of_type("finding")]
        self.assertEqual(sorted(found), sorted(expected), done.err)
        self.assertIsNone(done.coverage_fault())

"""Running Python with the package as the build has laid it out."""

import importlib.util
import re
import sys
import textwrap

from harness import BUILD, TestCase, run

SITE = BUILD / "lib/python3/dist-packages"

# `fill(buffer, n)` sets n ints; line 6 has its store.
PRELUDE = '''\
import numpy as np, pyopencl as cl, pyopencl.tools
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
program = cl.Program(context, """
kernel void fill(global int *out) {
    out[get_global_id(0)] = 1;
}""").build()
kernel = program.fill
def fill(buffer, count):
    kernel(queue, (count,), None, buffer)
def ints(count):
    return cl.Buffer(context, cl.mem_flags.READ_WRITE, 4 * count)
'''


def outcomes(output):
    """From pytest's -rA."""
    pairs = re.findall(r"^(PASSED|FAILED|ERROR|XFAIL|XPASS) \S+::(\S+)", output, re.MULTILINE)
    return {name: outcome for outcome, name in pairs}


class WithPackage(TestCase):
    def setUp(self):
        super().setUp()
        for module in ("pyopencl", "pytest", "xdist", "IPython", "mako"):
            if not importlib.util.find_spec(module):
                self.skipTest(f"{module} is not installed")
        self.write("helpers.py", PRELUDE)
        self.env = {"PYTHONPATH": f"{SITE}:{self.tmp}", "XDG_CACHE_HOME": self.tmp / ".cache"}

    def script(self, text, flags=None):
        path = self.write("script.py", textwrap.dedent(text))
        return run([sys.executable, path], flags, self.env, self.tmp)

    def pytest(self, *words, cwd=None, python=sys.executable, flags=None):
        command = [python, "-m", "pytest", "-rA", "-p", "no:cacheprovider", *words]
        return run(command, flags, self.env, cwd or self.tmp)

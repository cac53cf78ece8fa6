"""However clsan gets into a process, and however the process gets OpenCL, each launch is checked once."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import harness
from harness import LIBRARY, PROGRAMS
from scenario import SCENARIOS, ScenarioTest, run_alone

PRELOAD = {"LD_PRELOAD": LIBRARY}
LAYER = {"OPENCL_LAYERS": LIBRARY}
WAYS = [PRELOAD, LAYER, {**PRELOAD, **LAYER}]

PYOPENCL = """
import numpy, pyopencl as cl
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
numbers = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numpy.arange(60, dtype="i"))
source = "kernel void k(global int *p) {\\n\\n\\n if (p[get_global_id(0) + 1] == -7 && !get_global_id(0)) *p = 0;\\n}"
cl.Program(context, source).build().k(queue, (60,), None, numbers).wait()
"""


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def system_loader():
    return re.search(r"libOpenCL\.so\.1 => (\S+)", output_of("ldd", SCENARIOS))[1]


class WaysIn(ScenarioTest):
    def every_way(self, command, env):
        self.expect_overrun(harness.run(command, ["--error-exitcode=0"], env))
        for way in WAYS:
            with self.subTest(way=way, env=env):
                self.expect_overrun(run_alone(command, {**way, **env}, self.tmp))

    def test_linked(self):
        self.every_way([SCENARIOS, "plain"], {})

    def test_opened_by_name(self):
        for name in ["libOpenCL.so.1", "libOpenCL.so"]:
            self.every_way([PROGRAMS / "scenarios_opened", "plain"], {"OPENED_LOADER": name})

    def test_opened_by_path(self):
        command = [PROGRAMS / "scenarios_opened", "plain"]
        self.expect_overrun(harness.run(command, ["--error-exitcode=0"], {"OPENED_LOADER": system_loader()}))

    def test_linked_and_opened(self):
        command = [PROGRAMS / "scenarios_mixed", "plain"]
        self.every_way(command, {"OPENED_LOADER": "libOpenCL.so"})
        # The real loader has this name from the start, unless clsan's own library of that name is preloaded too.
        preload = f"{LIBRARY}:{LIBRARY.parent}/clsan/libOpenCL.so.1"
        self.expect_overrun(run_alone(command, {"LD_PRELOAD": preload, "OPENED_LOADER": "libOpenCL.so.1"}, self.tmp))

    def test_python(self):
        if harness.run([sys.executable, "-c", "import pyopencl"]).status:
            self.skipTest("pyopencl is not installed")
        self.every_way([sys.executable, "-c", PYOPENCL], {"PYOPENCL_NO_CACHE": "1", "ASAN_OPTIONS": "detect_leaks=0"})

    def test_newer_loader(self):
        folder = Path(self.need(harness.TOOLS / "tools/lib/libOpenCL.so.1")).parent
        (self.tmp / "libOpenCL.so.1").symlink_to(folder / "libOpenCL.so.1")
        env = {"LD_LIBRARY_PATH": self.tmp, "OPENED_LOADER": "libOpenCL.so.1"}
        self.every_way([SCENARIOS, "plain"], env)
        self.every_way([PROGRAMS / "scenarios_opened", "plain"], env)

    def test_two_copies(self):
        copy = shutil.copytree(LIBRARY.parent, self.tmp / "moved") / LIBRARY.name
        for env in [
            {**PRELOAD, "OPENCL_LAYERS": copy},
            {"LD_PRELOAD": f"{LIBRARY}:{copy}"},
            {"OPENCL_LAYERS": f"{LIBRARY}:{copy}"},
        ]:
            with self.subTest(env=env):
                done = run_alone([SCENARIOS, "plain"], env, self.tmp)
                self.expect_overrun(done)
                self.assertEqual(len(done.of_type("summary")), 1)

    def test_another_layer(self):
        other = PROGRAMS / "libcounting_layer.so"
        for env in [
            {**PRELOAD, "OPENCL_LAYERS": other},
            {"OPENCL_LAYERS": f"{other}:{LIBRARY}"},
            {"OPENCL_LAYERS": f"{LIBRARY}:{other}"},
        ]:
            with self.subTest(env=env):
                done = run_alone([SCENARIOS, "plain"], env, self.tmp)
                self.expect_overrun(done)
                self.assertIn("the other layer sees a launch", done.out)

    def test_application_with_address_sanitizer(self):
        self.every_way([self.need(PROGRAMS / "scenarios_asan"), "plain"], {"ASAN_OPTIONS": "detect_leaks=0"})

    def test_process_without_opencl(self):
        done = self.expect(run_alone(["cat", "/proc/self/maps"], PRELOAD, self.tmp))
        self.assertEqual((done.err, done.records), ("", []))
        self.assertIn(str(LIBRARY), done.out)
        self.assertNotIn(str(Path(system_loader()).resolve()), done.out)

    def test_symbols(self):
        def symbols(library, which):
            return set(re.findall(r" [TUi] (\w+)", output_of("nm", "--dynamic", which, library)))

        exported = symbols(LIBRARY, "--defined-only")
        self.assertEqual(
            {name for name in exported if not re.match("cl[A-Z]", name)},
            {"__asan_default_options", "clsan_look_up", "clsan_on_finding"},
        )
        self.assertLessEqual(symbols(system_loader(), "--defined-only") - {"clGetICDLoaderInfoOCLICD"}, exported)
        imported = symbols(LIBRARY, "--undefined-only")
        self.assertEqual([name for name in imported if re.match("cl[A-Z]|json_|ffi_|XXH", name)], [])

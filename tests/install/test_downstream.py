"""Other projects that use clsan: through find_package, and through the recipe for pytest."""

import re
import sys
from pathlib import Path

from example import EXAMPLE, WithExample
from harness import CLSAN, ERROR_STATUS, PROGRAMS, ROOT, read_records, run

AWKWARD_PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(awkward NONE)
enable_testing()
find_package(clsan REQUIRED)
clsan_check_tests(EXCLUDE left-out)
add_subdirectory(inner)
"""
AWKWARD_TESTS = r"""
set(race [[{"kind": "data-race"}]])
add_test(NAME words COMMAND printf "<%s>" "" "a;b" "\${c}" "d \"e\"")
set_tests_properties(words PROPERTIES PASS_REGULAR_EXPRESSION [[^<><a.b><\${c}><d "e">]])
add_test(NAME "by/output" COMMAND ${EMIT} ${race})
set_tests_properties("by/output" PROPERTIES PASS_REGULAR_EXPRESSION .)
add_test(NAME left-out COMMAND ${EMIT} ${race})
"""
PYTHON_TEST = """
import numpy, pyopencl, pyopencl.array

def test_blur():
    queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
    values = pyopencl.array.to_device(queue, numpy.ones(64, numpy.float32))
    out = pyopencl.array.empty_like(values)
    pyopencl.Program(queue.context, open("blur.cl").read()).build().blur(queue, (64,), (64,), values.data, out.data)
    queue.finish()
"""


class Downstream(WithExample):
    def configure(self, source, *definitions):
        self.expect(run(["cmake", "-S", source, "-B", self.tmp / "build", *definitions]))
        self.expect(run(["cmake", "--build", self.tmp / "build"]))

    def test_the_example_goes_red_on_its_race_and_green_on_the_repair(self):
        ctest = ["ctest", "--test-dir", self.tmp / "build", "--output-on-failure"]
        self.configure(EXAMPLE, f"-DCMAKE_PREFIX_PATH={self.install()}")
        self.assertIn("[data-race]", self.expect(run(ctest), 8).out)
        self.configure(EXAMPLE, "-DKERNEL=repaired.cl")
        self.expect(run(ctest))
        (summary,) = read_records(self.tmp / "build/clsan/blur.jsonl")
        self.assertEqual((summary["checked"], summary["errors"]), (1, 0))

    def test_googletest_fails_each_test_that_has_a_finding(self):
        self.need(Path("/usr/include/gtest/gtest.h"))
        self.configure(ROOT / "examples/gtest", f"-DCMAKE_PREFIX_PATH={self.install()}")
        self.assertIn("[  PASSED  ] 3 tests", self.expect(run([self.tmp / "build/scale_test"])).out)
        done = self.expect(run([self.tmp / "build/scale_test"], []), 1)
        faulty = ["Scale.RoundedUp", "Scale.OneTooMany"]
        self.assertEqual(re.findall(r"FAILED  \] (\S+) \(", done.out), faulty)
        self.assertEqual([finding["label"] for finding in done.of_type("finding")], faulty)

    def test_tests_keep_their_words_and_fail_in_any_directory(self):
        self.write("source/CMakeLists.txt", AWKWARD_PROJECT)
        self.write("source/inner/CMakeLists.txt", AWKWARD_TESTS)
        self.configure(self.tmp / "source", f"-DCMAKE_PREFIX_PATH={self.install()}", f"-DEMIT={PROGRAMS}/emit")
        for folder in ("build", "build/inner"):
            output = run(["ctest", "-j3", "--test-dir", self.tmp / folder]).out
            results = dict(re.findall(r"Test +#\d: (\S+) \W+(\w+)", output))
            self.assertEqual(results, {"words": "Passed", "by/output": "Failed", "left-out": "Passed"}, output)
        self.assertEqual(len(list(self.tmp.glob("build/clsan/*.jsonl"))), 2)

    def test_the_recipe_for_pytest(self):
        if run([sys.executable, "-c", "import pyopencl, pytest"]).status:
            self.skipTest("pytest and pyopencl are not installed")
        (recipe,) = re.findall(r"^    (clsan .*pytest.*)", (ROOT / "docs/ci.md").read_text(), re.MULTILINE)
        self.write("test_blur.py", PYTHON_TEST)
        env = {"PATH": f"{CLSAN.parent}:/usr/bin:/bin", "XDG_CACHE_HOME": self.tmp / ".cache"}
        for kernel, status in [("faulty.cl", ERROR_STATUS), ("repaired.cl", 0)]:
            self.write("blur.cl", (EXAMPLE / kernel).read_text())
            done = self.expect(run(["sh", "-c", recipe], env=env, cwd=self.tmp), status)
            self.assertEqual(done.err.count("blur.cl:6:") > 0, status != 0, done.err)

"""examples/pytest has three planted faults, which must fail their three tests and no other."""

import shutil
import sys

from harness import BUILD, ROOT, run
from package import WithPackage, outcomes

EXAMPLE = ROOT / "examples/pytest"
PLANTED = {"test_differences": "out-of-bounds", "test_total": "uninitialized-", "test_mirroring": "data-race"}


class Example(WithPackage):
    def assert_finds_the_planted(self, *words, cwd=EXAMPLE, **how):
        output = self.expect(self.pytest("--clsan", "--clsan-require-checked", *words, cwd=cwd, **how), 1).out
        failed = {name for name, outcome in outcomes(output).items() if outcome != "PASSED"}
        self.assertEqual((failed, len(outcomes(output))), (set(PLANTED), 6), output)
        self.assertIn("8 of 8 launches checked", output)
        lines = (EXAMPLE / "smooth/__init__.py").read_text().splitlines()
        places = [f"smooth/__init__.py:{number}:" for number, line in enumerate(lines, 1) if "FAULT:" in line]
        for (name, kind), place in zip(PLANTED.items(), (places[2], places[0], places[1]), strict=True):
            report = output.split(f"_ {name} _")[1].split("\n__")[0]
            self.assertRegex(report, rf"(?s){place}.*\[{kind}.*called from {name} .*during \S+::{name}")

    def test_with_and_without_a_pool_after_a_bare_run(self):
        self.assertEqual(set(outcomes(self.expect(self.pytest(cwd=EXAMPLE)).out).values()), {"PASSED"})
        self.assertTrue(list(self.tmp.glob(".cache/pyopencl/*/*/binary")), "the bare run is to cache its binaries")
        for pool in ("none", "buffers", "svm"):
            with self.subTest(pool):
                self.assert_finds_the_planted("--pool", pool)

    def test_with_workers_from_a_wheel_in_a_fresh_environment(self):
        """The wheel is made from this build, as compiling again would take a minute."""
        for part in ("python", "CMakeLists.txt"):
            self.expect(run(["cp", "-r", ROOT / part, self.tmp]))
        pip = [sys.executable, "-m", "pip", "--no-cache-dir", "--disable-pip-version-check"]
        build = [*pip, "wheel", "--no-build-isolation", "--no-index", "-w", self.tmp, self.tmp / "python"]
        self.expect(run(build, env={"CLSAN_BUILD": BUILD}))
        (wheel,) = self.tmp.glob("clsan-*-py3-none-linux_*.whl")
        python = self.tmp / "my env/bin/python"
        self.expect(run([sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", python.parents[1]]))
        self.expect(run([python, *pip[1:], "install", "--no-index", "--no-compile", wheel]))
        shutil.copytree(EXAMPLE, self.tmp / "example")
        self.env["PYTHONPATH"] = ""
        self.assert_finds_the_planted("--pool", "buffers", "-n", "2", cwd=self.tmp / "example", python=python)
        self.assertIn("clsan", self.expect(run([python.parent / "clsan", "--version"], env=self.env)).out)

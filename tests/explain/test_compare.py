"""Two recorded runs are compared, launch by launch; shared virtual memory can be recorded, saved and replayed."""

import shutil

from harness import CLSAN, ERROR_STATUS, MISUSE, PROGRAMS, TestCase, run

STEPS = PROGRAMS / "steps"
PLAIN, DRIFTING = "-DDRIFT=0", "-DDRIFT=1"
LEAKY = {"ASAN_OPTIONS": "detect_leaks=0"}


class Compare(TestCase):
    def record(self, name, *words, flags=()):
        return self.expect(run([STEPS, *words], ["--record", name, *flags], LEAKY, self.tmp))

    def clsan(self, *words, status=ERROR_STATUS):
        return self.expect(run([CLSAN, *words], cwd=self.tmp), status)

    def test_the_first_launch_and_buffer_that_differ_are_shown(self):
        for memory in [], ["2", "svm"]:
            self.record("old run", PLAIN, *memory)
            self.record("new", DRIFTING, *memory)
            lines = self.clsan("compare", "old run", "new").out.splitlines()
            self.assertEqual(
                lines[:6],
                [
                    "launch 3, of kernel 'scale', is the first whose results differ",
                    "  element 5 of 'values' (argument 0) is 20 in old run, but 21 in new",
                    "    3 values differ, in bytes 20..31",
                    "  it was given the same sizes, arguments and data",
                    "  what ran differs:",
                    '    build options: "-DDRIFT=0" in old run, but "-DDRIFT=1" in new',
                ],
            )
            self.assertIn("launched from iterate (", lines[6])
            self.assertEqual(lines[-1], "clsan: the results differ; 2 launches agree")
            self.assertIn(
                "6 launches agree", self.clsan("compare", "--replay-tolerance=0.1", "old run", "new", status=0).out
            )
            self.assertIn("1 of 1 launch checked", self.clsan("rerun", "new/process-1/000003-scale", status=0).err)
            shutil.rmtree(self.tmp / "old run")
            shutil.rmtree(self.tmp / "new")

    def test_an_argument_that_differs_is_named_and_rounding_is_let_pass(self):
        for name, factor in ("a", "2"), ("b", "2.00001"), ("c", "3"):
            self.record(name, PLAIN, factor)
        self.assertIn("no result differs; 6 launches agree", self.clsan("compare", "a", "b", status=0).out)
        self.clsan("compare", "--replay-tolerance=0", "a", "b")
        self.assertIn("'factor' (argument 1) is 2 in a, but 3 in c", self.clsan("compare", "a", "c").out)

    def test_what_cannot_be_compared_is_said(self):
        self.record("all", PLAIN)
        self.record("some", PLAIN, flags=["--kernel=scale"])
        done = self.clsan("compare", "all", "some", status=0)
        self.assertIn("kernel 'count' is launched more often in all", done.out)
        self.assertIn("3 launches agree, 3 in only one run", done.out)
        self.clsan("compare", "--require-checked", "all", "some")
        self.assertIn("holds a run already", self.clsan("--record", "all", "true", status=MISUSE).err)
        self.assertIn("holds no launch", self.clsan("compare", "all", ".", status=MISUSE).err)
        (self.tmp / "some/process-1/000002-scale/result-0.bin").unlink()
        self.assertIn("cannot read result-0.bin", self.clsan("compare", "all", "some", status=MISUSE).err)

    def test_pointers_in_shared_memory_are_followed_in_copies(self):
        self.assertEqual(self.record("a", PLAIN, "2", "list").out, "40 41 40 43\n")
        self.record("b", PLAIN, "2", "list")
        self.record("c", PLAIN, "3", "list")
        self.assertEqual(self.clsan("compare", "a", "b", status=0).out, "clsan: no result differs; 1 launch agrees\n")
        self.assertIn("byte 8 of an allocation that is no argument", self.clsan("compare", "a", "c").out)

        for flag in "--replay", "--replay=twin":
            replayed = self.expect(run([STEPS, PLAIN, "2", "list"], [flag], LEAKY))
            self.assertEqual((replayed.out, replayed.coverage_fault()), ("40 41 40 43\n", None))

        faulty = self.expect(
            run([STEPS, PLAIN, "4", "list"], ["--save-launch", "saved"], LEAKY, self.tmp), ERROR_STATUS
        )
        self.assertIn(faulty.of_type("finding")[0]["message"], self.clsan("rerun", "saved").err)

"""What `pytest --clsan` makes of each way in which a test can have a finding."""

from package import WithPackage, outcomes

VERDICTS = """
import subprocess, sys, unittest
import pytest
from helpers import *

def overrun():
    fill(ints(8), 9)

@pytest.fixture
def faulty_setup():
    overrun()

@pytest.fixture
def faulty_teardown():
    yield
    overrun()

def test_FAILED_without_waiting(): overrun()
def test_PASSED_after_a_fault(): fill(ints(8), 8)
def test_FAILED_at_the_same_place(): overrun()
def test_FAILED_in_its_fixture(faulty_setup): pass
def test_ERROR_in_teardown(faulty_teardown): pass
def test_PASSED_after_teardown(): pass

def test_FAILED_before_a_skip():
    overrun()
    pytest.skip()

def test_FAILED_twice():
    overrun()
    assert 1 == 2

def test_FAILED_in_a_child():
    subprocess.run([sys.executable, "-c", "from helpers import *; fill(ints(8), 9)"], check=True)

def test_PASSED_on_an_error_that_it_expects():
    with pytest.raises(cl.Error):
        cl.Kernel(program, "missing")

@pytest.mark.xfail
def test_XFAIL_by_a_finding(): overrun()

@pytest.mark.clsan_expect("out-of-bounds")
def test_PASSED_as_expected(): overrun()

@pytest.mark.clsan_expect("out-of-bounds")
def test_FAILED_for_want_of_a_finding(): pass

@pytest.mark.clsan_expect("data-race", required=False)
def test_FAILED_by_another_kind(): overrun()

@pytest.mark.clsan_expect("data-race", required=False)
def test_PASSED_without_what_it_allows(): pass

@pytest.mark.clsan_expect("Out-Of-Bounds")
def test_PASSED_in_any_letter_case(): overrun()

@pytest.mark.clsan_expect(kind="data-race")
def test_FAILED_by_a_keyword(): overrun()

@pytest.mark.clsan_expect(["out-of-bounds"])
def test_FAILED_by_a_list(): pass

class Old(unittest.TestCase):
    test_FAILED_in_a_class = lambda self: overrun()
"""
UNCHECKED = """
from helpers import *

def test_binary():
    binaries = [open("fill.bin", "rb").read()]
    cl.Program(context, context.devices, binaries).build().fill(queue, (8,), None, ints(8))

def test_binary_again(): test_binary()
def test_source(): fill(ints(8), 8)
"""
FORKING = """
import multiprocessing

def work(count):
    import helpers
    helpers.fill(helpers.ints(8), count)
    helpers.queue.finish()

def test_child(count=9):
    child = multiprocessing.get_context("fork").Process(target=work, args=[count])
    child.start()
    child.join()

def test_correct_child(): test_child(8)
"""


class Plugin(WithPackage):
    def test_verdicts(self):
        self.write("test_verdicts.py", VERDICTS)
        output = self.expect(self.pytest("--clsan"), 1).out
        results = outcomes(output)
        self.assertEqual(len(results), VERDICTS.count(" test_"), output)
        self.assertEqual(results, {name: name.split("_")[1] for name in results}, output)
        self.assertRegex(output, r"(?s)assert 1 == 2.*?-- clsan --.*?helpers.py:6:5: error")
        self.assertRegex(output, r"_by_a_list _+\nclsan: clsan_expect takes each kind as a string")
        self.assertRegex(output, r"(?s)clsan, not failing.*\[failed-call\]")
        self.assertEqual(output.count("[failed-call]"), 1, "pytest's look at the program's attributes is no finding")

    def test_a_child_of_fork_fails_its_test(self):
        self.write("test_forking.py", FORKING)
        output = self.expect(self.pytest("--clsan"), 1).out
        self.assertEqual(outcomes(output), {"test_child": "FAILED", "test_correct_child": "PASSED"})
        self.assertIn("helpers.py:6:5: error", output)

    def test_under_the_command_both_get_each_finding(self):
        self.write("test_verdicts.py", VERDICTS)
        flags = ["--error-exitcode=0", "--gen-suppressions", self.tmp / "known.supp"]
        done = self.expect(self.pytest("--clsan", "-k", "child", flags=flags), 1)
        self.assertEqual(outcomes(done.out), {"test_FAILED_in_a_child": "FAILED"})
        self.assertIn("in 2 processes: 1 error, 0 warnings; 1 of 1", done.err)
        self.expect(self.pytest("--clsan", "--clsan-options=suppressions=known.supp", "-k", "child or same_place"))

    def test_the_switch_fails_unchecked_launches(self):
        self.expect(self.script("from helpers import *; open('fill.bin', 'wb').write(program.binaries[0])"))
        self.write("test_unchecked.py", UNCHECKED)
        words = ["--clsan", "--clsan-options=cache-size=0:only=data-race"]
        self.assertIn("1 of 3 launches checked", self.expect(self.pytest(*words)).out)
        output = self.expect(self.pytest(*words, "--clsan-require-checked"), 1).out
        self.assertEqual(list(outcomes(output).values()), ["PASSED", "FAILED", "FAILED"])
        self.assertEqual(output.count("\nclsan: note: kernel 'fill' was not checked"), 2, output)

    def test_a_run_without_kernels_is_not_checked(self):
        self.write("test_nothing.py", "def test_nothing(): pass")
        self.assertIn("no kernel ran", self.expect(self.pytest("--clsan-require-checked"), 1).out)

    def test_a_finding_outside_any_test_fails_the_run(self):
        self.write("conftest.py", "from helpers import *\nfill(ints(8), 9)\n")
        self.write("test_nothing.py", "def test_nothing(): pass")
        output = self.expect(self.pytest("--clsan"), 1).out
        self.assertEqual(outcomes(output), {"test_nothing": "PASSED"})
        self.assertRegex(output, r"(?s)failing the run.*\[out-of-bounds\].*conftest.py:2")
        self.write("my rules.supp", "out-of-bounds kernel=fill")
        output = self.expect(self.pytest("--clsan", "--clsan-options", "suppressions='my rules.supp'")).out
        self.assertIn("1 suppressed", output)

    def test_wrong_options_stop_the_run(self):
        for options, cause in (("chek=all", "unknown option"), ("suppressions=missing", "cannot read")):
            self.assertIn(cause, self.expect(self.pytest("--clsan", "--clsan-options", options), 4).err)

"""clsan in scripts and notebooks, with the package and without."""

from harness import ERROR_STATUS
from package import WithPackage

POOLS = """\
    from pyopencl.tools import ImmediateAllocator, MemoryPool, SVMAllocator, SVMPool
    from helpers import *
    for pool in MemoryPool(ImmediateAllocator(queue)), SVMPool(SVMAllocator(context, queue=queue)):
        a, b = pool(4000), pool(size=4000)
        fill(a, 1000)
        cl.enqueue_copy(queue, b, a)
        kernel.set_args(b)
        queue.finish()
        del a, b
        assert pool.active_blocks == 0
        pool(4000).release()
    cl.enqueue_nd_range_kernel(queue, kernel, (1,), None)
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    block = pool.allocate(4000)
    fill(block, 1001)
    cl.enqueue_copy(queue, np.empty(4001, np.uint8), block)
"""


class Scripts(WithPackage):
    def test_the_command_follows_pools_and_stacks_without_the_package(self):
        self.env["PYTHONPATH"] = ""
        done = self.expect(self.script(POOLS, []), ERROR_STATUS)
        self.assertEqual(done.kinds(), ["bad-transfer", "out-of-bounds", "use-after-release"], done.err)
        calls = {finding["kind"]: finding["called_from"] for finding in done.of_type("finding")}
        self.assertEqual((calls["out-of-bounds"]["function"], calls["out-of-bounds"]["line"]), ("fill", 10))
        self.assertEqual([frame["line"] for frame in calls["out-of-bounds"]["callers"]], [15])
        # pyopencl lets go of the interpreter's lock for this call.
        self.assertEqual(calls["bad-transfer"]["line"], 16)
        self.assertIn("The driver knows only the pool's whole buffer", done.err)

    def test_a_script_gets_its_findings(self):
        done = self.script("""
            import sys, clsan
            assert not clsan.is_enabled() and clsan.wait() == clsan.Counts() and clsan.findings() == []
            import pyopencl
            clsan.enable(error_exitcode=3, skip_kernel=["a", "it's"])
            from helpers import *
            out = ints(8)
            clsan.name(out, "résumé")
            clsan.label("step 1")
            fill(out, 9)
            queue.finish()
            print("after", file=sys.stderr)
            (finding,) = clsan.findings()
            print(finding.kind, finding.label, finding.record["access"]["origin"]["line"], clsan.wait().checked)
        """)
        self.assertEqual(self.expect(done, 3).out, "out-of-bounds step 1 6 1\n")
        self.assertRegex(done.err, r"(?s)^helpers.py:6:5: error.*named 'résumé'.*\nafter\nclsan: 1 error")

    def test_one_cause_is_one_report(self):
        done = self.script("""
            import clsan
            clsan.enable()
            from helpers import *
            two = cl.Program(context, "kernel void two(global int *p) { int i = get_global_id(0) + 1;"
                "p[i] = 1;"
                "p[i] += 2; }").build()
            two.two(queue, (8,), None, ints(8))
            print(len(clsan.findings()))
        """)
        self.assertEqual((self.expect(done).out, done.err.count(": error: ")), ("2\n", 1), done.err)
        self.assertRegex(done.err, r"script.py:7:\d+: note: same cause")

    def test_turning_it_on_after_opencl_has_started_is_too_late(self):
        done = self.script("from helpers import *\nimport clsan\nclsan.enable()")
        self.assertIn("TooLateError: it is too late", self.expect(done, 1).err)

    def test_a_cell_that_is_run_again_reports_again(self):
        done = self.script("""
            import sys
            from IPython.core.interactiveshell import InteractiveShell
            shell = InteractiveShell.instance()
            cells = ["%load_ext clsan", open("helpers.py").read(), "fill(ints(8), 9)", "fill(ints(8), 9)",
                     "import clsan; clsan.enable(); fill(ints(8), 8)"]
            for cell in cells:
                shell.run_cell(cell, store_history=True).raise_error()
                print("=====", file=sys.stderr)
        """)
        outputs = self.expect(done).err.split("=====\n")
        self.assertEqual([output.count("[out-of-bounds]") for output in outputs], [0, 0, 1, 1, 0, 0], done.err)
        self.assertRegex(outputs[3], r"(?s)^In \[2\]:6:5: error.*\(In \[4\]:1\).*during In \[4\]")

    def test_an_exception_survives_the_calls_that_its_unwinding_makes(self):
        done = self.script(
            """
            from helpers import *
            pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
            try:
                [ints(8), pool(8), {}["key"]]
            except KeyError as error:
                print(error)
            """,
            [],
        )
        self.assertEqual(self.expect(done).out, "'key'\n")

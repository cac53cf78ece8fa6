"""A program can be stopped inside the call that has the error, and a finding outlives a host that dies."""

import signal

from example import HOST, Histogram, line_of
from harness import ERROR_STATUS, run


class Stops(Histogram):
    def debugged(self, flags, *commands):
        steps = [word for command in ("set breakpoint pending on", *commands) for word in ("-ex", command)]
        return run(
            [self.need("gdb"), "-nx", "-batch", *steps, self.program],
            flags,
            {"DEBUGINFOD_URLS": "", "ASAN_OPTIONS": "detect_leaks=0"},
        )

    def test_without_a_debugger_the_process_ends_inside_the_first_launch(self):
        done = self.expect(self.checked("--break-on-error"), ERROR_STATUS)
        self.assertEqual(done.out, "")
        self.assertIn("1 error, 0 warnings; 1 of 1 launch checked", done.err)

    def test_a_debugger_gets_a_trap_inside_the_call_and_can_go_on(self):
        done = self.debugged(["--break-on-error"], "run", "backtrace", "continue")
        before, _, after = done.out.partition("SIGTRAP")
        self.assertNotIn("launch 0 returned", before)
        self.assertRegex(after, rf"(?s) step \([^\n]*histogram.c:{line_of(HOST, '// step launches')}.*exited normally")
        self.assertIn("10 of 10 launches checked", done.err)

    def test_a_debugger_can_break_on_a_function(self):
        done = self.debugged(["--sync"], "break clsan_on_finding", "run", "backtrace")
        self.assertRegex(done.out, r'(?s)clsan_on_finding \([^\n]*"out-of-bounds"\).* step \([^\n]*number=0')

    def test_halting_counts_the_launch_and_saves_it(self):
        done = self.expect(self.checked("--halt-on-error", "--save-launch", self.tmp / "saved"), ERROR_STATUS)
        self.assertIn("1 error, 0 warnings; 1 of 1 launch checked", done.err)
        self.assertEqual(len(list(self.tmp.glob("saved/*/launch.json"))), 1)

    def test_a_launch_that_waits_for_the_host_is_not_waited_for(self):
        done = self.expect(self.checked("--sync", mode="gate"), ERROR_STATUS)
        self.assertIn("is not waited for", done.err)
        self.assertIn("2 of 2 launches checked", done.err)

    def test_a_finding_outlives_a_host_that_never_waits(self):
        for mode, number in ("abort", signal.SIGABRT), ("crash", signal.SIGSEGV):
            done = self.expect(self.checked(mode=mode), 128 + number)
            self.assertEqual(done.kinds(), ["out-of-bounds"])
            self.assertIn("(element 31 of 31)", done.err)

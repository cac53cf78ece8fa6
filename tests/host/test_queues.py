"""Out-of-order queues: what clsan adds takes bounded memory, hides no race and hangs nothing."""

from scenario import ScenarioTest


class Queues(ScenarioTest):
    def peak(self, way):
        self.checked("in_flight", way)  # compiling takes memory of its own, and each way may need another twin
        done = self.expect(self.checked("in_flight", way))
        self.assertEqual(done.kinds(), [])
        return done, int(done.out.split()[0])

    def test_memory_stays_within_twice_that_of_an_in_order_queue(self):
        _, least = self.peak("in-order")
        for way in ("chained", "together"):
            done, peak = self.peak(way)
            self.assertIsNone(done.coverage_fault())
            self.assertLess(peak, 2 * least, way)
        done, peak = self.peak("apart")
        self.assertIn("out-of-order queue", done.coverage_fault())
        self.assertLess(peak, 2 * least)

    def test_only_sync_points_and_barriers_order_a_command_buffer(self):
        self.same_as_bare("loose_command_buffer", "point", launches=2)
        self.expect_overrun(self.checked("loose_command_buffer", "barrier"), launches=2)
        self.assertIn("command-race", self.expect(self.checked("loose_command_buffer", "nothing")).kinds())

    def test_kernels_with_no_twin_may_wait_for_each_other(self):
        env = {"POCL_DEVICES": "pthread pthread", "CLSAN_LLVM_DIR": self.tmp, "CLSAN_CACHE_DIR": self.tmp}
        (summary,) = self.expect(self.checked("signalling", env=env)).of_type("summary")
        self.assertEqual((summary["launches"], summary["checked"]), (2, 0))

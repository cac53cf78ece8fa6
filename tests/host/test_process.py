"""The application cannot tell that clsan is there, and loses no finding by what it does to its process."""

import signal
from pathlib import Path

import harness
from scenario import ScenarioTest


def line_of(file, text):
    lines = Path(__file__).with_name(file).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


class Process(ScenarioTest):
    def test_queries(self):
        self.assertIn("the buffer is gone", self.same_as_bare("queries").out)

    def test_invalid_calls(self):
        self.same_as_bare("invalid_calls")

    def test_user_event(self):
        self.same_as_bare("user_event", launches=2)
        self.same_as_bare("user_event", "out-of-order", launches=2)

    def test_launch_in_callback(self):
        self.same_as_bare("launch_in_callback", launches=2)

    def test_threads(self):
        self.same_as_bare("threads", launches=200)
        self.same_as_bare("threads", "one queue", launches=200)

    def test_a_build_holds_up_no_other_twin_and_is_made_once(self):
        done = self.checked("launches_during_a_build", env={"OPENCL_LAYERS": harness.PROGRAMS / "libhooking_layer.so"})
        self.expect_overrun(done, launches=4)
        self.assertEqual(done.out, "1 built\ndone\n")

    def test_fork_and_exec(self):
        self.assertEqual(len(self.same_as_bare("fork_and_exec", launches=2).of_type("summary")), 2)

    def test_own_sigchld_handler(self):
        self.checked("plain")
        # The finding needs a helper, for the host's places, however warm the caches are.
        done = self.checked("own_sigchld")
        self.expect_overrun(done)
        self.assertIn("called_from", done.of_type("finding")[0])
        self.assertIn("0 children ended", done.out)

    def test_closed_streams(self):
        self.same_as_bare("closed_streams", env={"CLSAN_CACHE_DIR": self.tmp})

    def test_exit_without_waiting(self):
        self.expect_overrun(self.checked("exit_without_waiting"))

    def test_exit_behind_user_event(self):
        self.expect_unchecked(self.checked("exit_behind_user_event"), "the process ended before the launch did")

    def test_launch_at_exit(self):
        self.same_as_bare("launch_at_exit", launches=2)

    def test_finding_survives_a_kill(self):
        for wait in ["event", "finish", "read", "poll"]:
            with self.subTest(wait):
                done = self.expect(self.checked("killed_after_wait", wait), 128 + signal.SIGKILL)
                self.assertEqual(done.kinds(), ["out-of-bounds"])

    def test_host_places(self):
        finding = self.checked("plain").of_type("finding")[0]
        places = [finding["called_from"], finding["created_in"]]
        self.assertEqual(
            [(place["function"], Path(place["file"]).name, place["line"]) for place in places],
            [
                ("launch", "scene.c", line_of("scene.c", "clEnqueueNDRangeKernel")),
                ("scene_open", "scene.c", line_of("scene.c", "scene.in = clCreateBuffer")),
            ],
        )

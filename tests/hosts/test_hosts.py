"""What the host programs show besides their findings."""

import harness
from judge import HERE, build


class Hosts(harness.TestCase):
    def checked(self, name, flags):
        return harness.run([build(HERE / f"programs/{name}.c", 0, self.tmp)], flags)

    def test_refused_launches_are_counted(self):
        done = self.expect(self.checked("argument-left-out-error-ignored", []))
        self.assertIn("0 of 0 launches checked, 1 more refused", done.err)
        self.assertEqual(done.of_type("summary")[0]["refused"], 1)
        done = self.checked("argument-left-out-error-ignored", ["--require-checked", "--no-check=failed-call"])
        self.expect(done, harness.ERROR_STATUS)
        self.assertIn("every launch was refused", done.err)

    def test_repeats_count_once(self):
        done = self.expect(self.checked("sizes-tried-in-turn", []))
        self.assertEqual((done.kinds(), done.out), (["failed-call"], "right\n"))

    def test_each_repeat_of_a_race_is_counted(self):
        done = self.checked("repeats-behind-another-queue", [])
        self.assertRegex(done.err, r"\b10 times")

    def test_leaks_are_off_by_default(self):
        self.assertEqual(self.expect(self.checked("kernels-and-queues-never-released", [])).kinds(), [])

    def test_a_rule_for_command_race_still_hides_a_changed_source(self):
        self.assertEqual(self.checked("source-reused-while-write-pends", []).kinds(), ["host-race"])
        rules = self.tmp / "known.supp"
        rules.write_text("command-race\n")
        done = self.expect(self.checked("source-reused-while-write-pends", [f"--suppressions={rules}"]))
        self.assertEqual(done.kinds(), [])

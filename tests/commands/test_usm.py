"""The checks between commands follow unified shared memory too."""

import harness


class Usm(harness.TestCase):
    def test_each_kind(self):
        program = [harness.PROGRAMS / "commands", "usm"]
        self.assertEqual(self.expect(harness.run(program, [])).kinds(), [])
        done = self.expect(harness.run([*program, "faulty"], []), harness.ERROR_STATUS)
        self.assertEqual(done.kinds(), ["bad-transfer", "command-race", "use-after-release"])

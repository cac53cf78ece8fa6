"""The checks on the code's own structure pass what is right and fail what is wrong."""

import signal

import harness


class Structure(harness.TestCase):
    def floors(self, file, header):
        self.write(header, "")
        self.write(file, f'#include <stdio.h>\n#include "{header}"\n')
        return harness.run([harness.ROOT / "scripts/check-floors", file], cwd=self.tmp)

    def test_a_folder_includes_only_lower_floors(self):
        for file, header in [
            ("layer/twin/a.c", "layer/twin/b.h"),
            ("layer/twin/a.c", "checks/some-check/b.h"),
            ("checks/some-check/a.c", "layer/proof/b.h"),
            ("tests/host/a.c", "cli/b.h"),
        ]:
            self.expect(self.floors(file, header))
        for file, header in [
            ("layer/objects/a.c", "layer/twin/b.h"),
            ("layer/guard/a.c", "layer/commands/b.h"),
            ("checks/some-check/a.c", "checks/another/b.h"),
            ("rewriter/parse/a.c", "rewriter/b.h"),
            ("common/a.c", "tests/support/b.h"),
        ]:
            self.assertIn(f"{file}:2: ", self.expect(self.floors(file, header), 1).out)
        self.assertIn("on no floor", self.expect(self.floors("layer/new/a.c", "common/b.h"), 1).out)

    def test_locks_are_taken_in_order_and_not_held_across_a_build(self):
        for steps in ("crhl", "hHr", "lLm", "cb", "rRb"):
            self.expect(harness.run([harness.PROGRAMS / "lock_order", steps]))
        for steps in ("hr", "lm", "rr", "rb", "lb"):
            done = self.expect(harness.run([harness.PROGRAMS / "lock_order", steps], cwd=self.tmp), -signal.SIGABRT)
            self.assertIn("a fault of its own (locks.c:", done.err)

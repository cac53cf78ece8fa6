"""Runs the scenarios, which are small applications in C."""

from pathlib import Path

import harness

SCENARIOS = harness.PROGRAMS / "scenarios"
ODD = {"OPENCL_LAYERS": harness.PROGRAMS / "libodd_layer.so"}


def run_alone(command, env, cwd=None):
    """Runs a command with no help from the clsan command, and reads the records that the library writes."""
    report = Path(cwd, "alone.jsonl")
    report.unlink(missing_ok=True)
    options = f"json='{report}':{env.get('CLSAN_OPTIONS', '')}"
    done = harness.run(command, env={**env, "CLSAN_OPTIONS": options}, cwd=cwd, timeout=120)
    done.records = harness.read_records(report)
    return done


class ScenarioTest(harness.TestCase):
    def checked(self, *words, env=None, flags=()):
        return harness.run([SCENARIOS, *words], ["--error-exitcode=0", *flags], env, timeout=120)

    def expect_overrun(self, done, launches=1):
        """Each launch was checked once, and only the overrun on line 4 and calls that fail on purpose were found."""
        self.expect(done)
        self.assertIsNone(done.coverage_fault())
        self.assertEqual(sum(summary["launches"] for summary in done.of_type("summary")), launches)
        found = {(finding["kind"], finding.get("access", {}).get("line")) for finding in done.of_type("finding")}
        found -= {("failed-call", None), ("argument-mismatch", None)}
        self.assertEqual(found, {("out-of-bounds", 4)}, done.err)

    def expect_unchecked(self, done, reason):
        self.expect(done)
        self.assertEqual(done.kinds(), [])
        self.assertRegex(" ".join(gap["reason"] for gap in done.of_type("unchecked")), reason)
        self.assertEqual([(summary["launches"], summary["checked"]) for summary in done.of_type("summary")], [(1, 0)])

    def same_as_bare(self, *words, launches=1, env=None):
        bare = self.expect(harness.run([SCENARIOS, *words], env=env, timeout=120))
        done = self.checked(*words, env=env)
        self.expect_overrun(done, launches)
        self.assertEqual(done.out, bare.out)
        return done

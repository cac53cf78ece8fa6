"""When something that clsan needs fails, the application's results are right and clsan says what it missed.

FAULT_SAMPLE=all fails every call and every allocation in turn; the default is an even sample of each.
"""

import os
import re
import shutil
import signal
from pathlib import Path

from harness import LIBRARY, PROGRAMS
from scenario import SCENARIOS, ScenarioTest, run_alone

SAMPLE = os.environ.get("FAULT_SAMPLE", "25")
COUNTS = re.compile(r"(?P<FAIL_CALL>\d+) calls, (?P<FAIL_ALLOCATION>\d+) allocations, (?P<left>-?\d+) objects left")


class Faults(ScenarioTest):
    def fail_in_turn(self, variable):
        def attempt(number):
            done = self.expect(run_alone([PROGRAMS / "scenarios_faulty", "plain"], {variable: str(number)}, self.tmp))
            self.assertEqual(COUNTS.search(done.out)["left"], "0", done.err)
            return done

        attempt(0)
        sound = attempt(0)
        self.expect_overrun(sound)
        total = int(COUNTS.search(sound.out)[variable])
        stride = 1 if SAMPLE == "all" else max(1, total // int(SAMPLE))
        missed = 0
        for number in range(1, total + 1, stride):
            with self.subTest(f"{variable}={number}"):
                done = attempt(number)
                self.assertLessEqual({f.get("kind") for f in done.of_type("finding")}, {"out-of-bounds", None})
                if done.of_type("summary") and not done.of_type("finding"):
                    missed += 1
                    summary = done.of_type("summary")[0]
                    self.assertTrue(summary.get("errors") or not summary.get("checked"), done.err)
                    self.assertTrue(variable == "FAIL_ALLOCATION" or done.of_type("unchecked"), done.err)
        self.assertGreater(missed, 0, "no fault took effect")
        print(f"{variable}: {len(range(1, total + 1, stride))} of {total} tried; {missed} left the launch unchecked")

    def test_each_call_fails(self):
        self.fail_in_turn("FAIL_CALL")

    def test_each_allocation_fails(self):
        self.fail_in_turn("FAIL_ALLOCATION")

    def with_rewriter(self, script, options="", env=None):
        """Runs a copy of the library whose rewriter is the script, or is missing."""
        home = self.tmp / "lib"
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(LIBRARY.parent, home, ignore=shutil.ignore_patterns("clsan-rewriter"))
        if script:
            self.write("lib/clsan/clsan-rewriter", f"#!/bin/sh\n{script}\n").chmod(0o755)
        own = {"LD_PRELOAD": home / LIBRARY.name, "CLSAN_CACHE_DIR": self.tmp / "cache", "CLSAN_OPTIONS": options}
        return run_alone([SCENARIOS, "plain"], own | (env or {}), self.tmp)

    def test_missing_helper(self):
        self.expect_unchecked(self.with_rewriter(None), "missing")

    def test_killed_helper(self):
        self.expect_unchecked(self.with_rewriter("kill -KILL $$"), "killed")

    def test_babbling_helper(self):
        self.expect_unchecked(self.with_rewriter("echo '{\"twin\": [1, 2'"), ".")

    def test_broken_invariant(self):
        script = f"""'{LIBRARY.parent}/clsan/clsan-rewriter' "$@" | sed 's/"objects": *[[][-0-9, ]*]/"objects":[]/'"""
        done = self.with_rewriter(script, env={"CLSAN_TEST_NO_ABORT": "1"})
        self.expect_unchecked(done, r"a fault of its own \(\w+\.c:\d+: .*maintainers")
        aborts = os.environ.get("CLSAN_TEST_ASSERTIONS") == "1"
        self.expect(self.with_rewriter(script), -signal.SIGABRT if aborts else 0)

    def test_hung_helper(self):
        done = self.with_rewriter(f"echo $$ > '{self.tmp}/pid'; exec sleep 600", "helper-timeout=1")
        self.expect_unchecked(done, "helper-timeout")
        self.assertFalse(Path("/proc", (self.tmp / "pid").read_text().strip()).exists())

    def test_full_disk(self):
        # A file where the cache should be makes every write to it fail.
        env = {"LD_PRELOAD": LIBRARY, "CLSAN_CACHE_DIR": self.write("cache", ""), "CLSAN_OPTIONS": "json=/dev/full"}
        done = self.expect(run_alone([SCENARIOS, "plain"], env, self.tmp))
        self.assertIn("[out-of-bounds]", done.err)
        self.assertIn("No space left on device", done.err)

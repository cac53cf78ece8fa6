"""The corpus's runner, on programs of its own."""

import json

from harness import ROOT, TestCase, run

SOURCES = {
    "good.cl": "kernel void k(global int *a) { if (a[get_global_id(0)]) barrier(CLK_LOCAL_MEM_FENCE); a[SHIFT] = 1; }",
    "no-twin.cl": "kernel void k(global int *a) { __builtin_ia32_pause(); }",
    "refused.cl": "kernel void k(",
}


class Corpus(TestCase):
    def test_counts_only_what_builds_bare(self):
        for name, source in SOURCES.items():
            self.write(name, source)
        self.write(
            "own.json", json.dumps([{"package": "own", "file": name, "options": "-DSHIFT=1"} for name in SOURCES])
        )
        done = self.expect(run([ROOT / "tests/corpus/run", "--corpus", self.tmp]), 1)
        self.assertIn("no-twin.cl k: clang cannot parse the source", done.out)
        self.assertEqual(done.out.splitlines()[-1].split(), ["all", "2", "1", "50.00%", "1", "0"])

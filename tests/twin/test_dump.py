"""--dump shows why a launch was cleared, and what was built for one that was not."""

from application import ApplicationTest

LAUNCHES = '''
kernels = build("""kernel void plain(global int *out) { out[get_global_id(0)] = 1; }
kernel void scatter(global int *out, global const int *at) {
    out[at[get_global_id(0)]] = 2;
}""")
for _ in range(3):
    kernels["plain"](queue, (4,), None, ints([0] * 4))
    kernels["scatter"](queue, (2,), None, ints([0] * 4), ints([3, 1]))
queue.finish()
'''


class Dump(ApplicationTest):
    def only(self, pattern):
        (path,) = self.tmp.glob(f"my dump/{pattern}")
        return path.read_text()

    def rows(self, kernel):
        rows = [line.split(None, 4) for line in self.only(f"{kernel}-*/sites-*.txt").splitlines() if line[:1].isdigit()]
        return {(place.split(":")[0], site): (proved, checked, why) for place, site, proved, checked, why in rows}

    def test_cleared_and_instrumented(self):
        self.expect_findings(self.application(LAUNCHES, "--dump=my dump"))
        self.assertIn("the original ran, as nothing was left", self.only("plain-*/sites-*.txt"))
        self.assertEqual(self.rows("plain")["1", "store"][:2], ("bounds,alignment,races", "-"))
        self.assertIn("plain", self.only("plain-*/rewritten-*.cl"))
        self.assertEqual(list(self.tmp.glob("my dump/plain-*/twin-*")), [])

        _, checked, why = self.rows("scatter")["3", "store"]
        self.assertRegex(checked, "bounds.*races")
        self.assertRegex(why, "memory|data|load")
        self.assertIn(self.only("scatter-*/rewritten-*.cl"), self.only("scatter-*/twin-*.cl"))
        self.assertRegex(self.only("scatter-*/twin-*.log"), "^options: .*-w")

    def test_a_kernel_with_no_twin(self):
        self.application(LAUNCHES, "--dump=my dump", CLSAN_LLVM_DIR=str(self.tmp), CLSAN_CACHE_DIR=str(self.tmp))
        self.assertRegex(self.only("plain-*/sites-*.txt"), "ran unchecked: .*clang")

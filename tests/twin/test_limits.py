# A kernel keeps to one line, so that its findings are easy to place.
# ruff: noqa: E501
"""Launches that are very faulty, very many, or too large for a shadow."""

from application import ApplicationTest


class Limits(ApplicationTest):
    def test_a_billion_violations_hide_nothing(self):
        done = self.application('''
flood = build("""kernel void flood(global int *a, int rounds) {
    int i = get_global_id(0), sum = 0;
    for (int k = 0; k < rounds; k++) sum += a[4 + k];
    if (i == 999) a[-1] = sum;
}""")["flood"]
flood(queue, (1000,), None, ints([0] * 4), int32(1000000)).wait()
''')
        self.expect_findings(done, ("out-of-bounds", "flood", 3), ("out-of-bounds", "flood", 4))
        self.assertEqual([each["count"] for each in done.of_type("finding")], [1 << 24, 1])

    def test_memory_stays_flat(self):
        done = self.application("""
import resource
scatter = build("kernel void scatter(global int *a, global int *at) { a[at[get_global_id(0)]] = 1; }")["scatter"]
buffers = ints([0] * 64), ints(range(64))
scatter.set_args(*buffers)
for rounds in (20, 180):
    for _ in range(rounds):
        for _ in range(500):
            cl.enqueue_nd_range_kernel(queue, scatter, (64,), (64,))
        queue.finish()
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
""")
        self.expect_findings(done)
        early, late = map(int, done.out.split())
        self.assertLess(late - early, 4096, "KiB more after 100,000 launches than after 10,000")

    def test_bounds_are_checked_without_room_for_shadow(self):
        done = self.application(
            """
poke = build("kernel void poke(global char *a, global int *at) { a[at[get_global_id(0)]] = 1; }")["poke"]
large = cl.Buffer(context, RW, queue.device.max_mem_alloc_size // 2)
poke(queue, (2,), None, large, ints([0, -1])).wait()
""",
            "--no-check=uninitialized-read",
            POCL_MEMORY_LIMIT="1",
        )
        self.assertEqual(done.kinds(), ["out-of-bounds"])
        [gap] = done.of_type("unchecked")
        self.assertIn("data-race", gap["kinds"])
        self.assertNotIn("out-of-bounds", gap["kinds"])
        self.assertIn("no room", gap["reason"])

    def test_divergence_is_found_when_local_memory_is_full(self):
        done = self.application('''
full = build("""kernel void full(global int *a, local int *all) {
    if (a[get_global_id(0)] == 3) return;
    barrier(CLK_LOCAL_MEM_FENCE);
}""")["full"]
full(queue, (8,), (4,), ints(range(8)), cl.LocalMemory(queue.device.local_mem_size)).wait()
''')
        self.expect_findings(done, ("barrier-divergence", "full", 3))

    def test_launches_in_flight_on_an_out_of_order_queue(self):
        done = self.application("""
scatter = build("kernel void scatter(global int *a, global int *at) { a[at[get_global_id(0)]] = get_global_id(0); }")["scatter"]
loose = cl.CommandQueue(context, properties=cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE)
places = ints(range(4096))
targets = [unwritten(4096) for _ in range(40)]
for target in targets:
    scatter(loose, (4096,), None, target, places)
loose.finish()
print(all(read(target) == list(range(4096)) for target in targets))
""")
        self.expect_findings(done)
        self.assertEqual(done.out, "True\n")


class OneSiteWithTwoFaults(ApplicationTest):
    def test_a_rule_for_one_does_not_hide_the_other(self):
        rules = self.tmp / "rules"
        rules.write_text("data-race buffer=a\nout-of-bounds buffer=a\n")
        done = self.application(
            '''
both = build("""void put(global int *p, int i) { p[0] = i; }
void pass(global int *p, int i) { p[4 + i] = i; }
kernel void both(global int *a, global int *b) {
    int i = get_global_id(0);
    put(a, i), put(b, i), pass(a, i), pass(b, i);
}""")["both"]
both(queue, (4,), None, ints([0] * 4), ints([0] * 4)).wait()
''',
            f"--suppressions={rules}",
        )
        found = {(finding["kind"], finding["buffer"]["name"]) for finding in done.of_type("finding")}
        self.assertEqual(found, {("data-race", "b"), ("out-of-bounds", "b")})

    def test_a_helper_is_reported_for_each_kernel_that_misuses_it(self):
        done = self.application('''
kernels = build("""void put(global int *p, int i) { p[i] = 1; }
kernel void above(global int *a) { put(a, 4); }
kernel void below(global int *a) { put(a, -1); }""")
for name in ("above", "below", "above"):
    kernels[name](queue, (1,), None, ints([0] * 4)).wait()
''')
        self.expect_findings(done, ("out-of-bounds", "above", 1), ("out-of-bounds", "below", 1))

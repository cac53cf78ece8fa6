"""A launch that is nearly like many clean ones must not inherit their verdict."""

from application import ApplicationTest

# The product of two ids is beyond the prover, so only the twin, and then its remembered verdict, clears these launches.
CLEAN_LAUNCHES = '''
mix = build("""kernel void mix_up(global int *to, global const int *from, int step) {
    int i = get_global_id(0), square = i * i % 64;
    int value = from[square * step];
    to[(square + i) % 2 + i] = value;
}""")["mix_up"]
to, source = ints([0] * 64), ints(range(64))
for _ in range(20):
    mix(queue, (64,), (8,), to, source, int32(1))
    queue.finish()
'''


class Remembering(ApplicationTest):
    def expect_kind(self, last_launch, kind):
        for flags in ([], ["--recheck"], ["--no-shortcuts"]):
            done = self.application(CLEAN_LAUNCHES + last_launch + "\nqueue.finish()", *flags)
            self.assertEqual(set(done.kinds()), {kind}, done.err)
            remembered = done.of_type("summary")[0]["kernels"]["mix_up"].get("remembered", 0)
            self.assertEqual(remembered, 0 if flags else 19)

    def test_shorter_buffer(self):
        self.expect_kind("mix(queue, (64,), (8,), to, ints(range(57)), int32(1))", "out-of-bounds")

    def test_alias(self):
        self.expect_kind("mix(queue, (64,), (8,), to, to, int32(1))", "data-race")

    def test_other_scalar(self):
        self.expect_kind("mix(queue, (64,), (8,), to, source, int32(2))", "out-of-bounds")

    def test_unwritten_buffer(self):
        self.expect_kind("mix(queue, (64,), (8,), to, unwritten(64), int32(1))", "uninitialized-read")

    def test_a_faulty_verdict_is_not_remembered(self):
        done = self.application("""
poke = build("kernel void poke(global int *a) { a[get_global_id(0) * get_global_id(0)] = 1; }")["poke"]
whole = ints([0] * 1024)
part = whole.get_sub_region(0, 16)
for _ in range(3):
    poke(queue, (4,), None, part)
    print(sum(read(whole)))
""")
        self.assertEqual(done.out.split(), ["2", "2", "2"])


class OneGroupForAll(ApplicationTest):
    def test_only_a_late_group_races(self):
        done = self.application('''
late = build("""kernel void late(global int *out) {
    local int stage[8];
    int lane = get_local_id(0);
    stage[get_group_id(0) == 99 ? lane * lane % 8 : lane] = lane;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = stage[0];
}""")["late"]
late(queue, (800,), (8,), unwritten(800)).wait()
''')
        self.expect_findings(done, ("data-race", "late", 4))

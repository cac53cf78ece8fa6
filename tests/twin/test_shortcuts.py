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


# The twin gives 0 for a load past the table's end, and the original would find the rest of the parent there.
GATHERS = '''
kernels = build("""kernel void gather(global int *to, global const int *table, global const int *at, int first) {
    local int passed[4];
    int i = get_global_id(0);
    passed[i] = at[i] + first;
    barrier(CLK_LOCAL_MEM_FENCE);
    to[i] = table[passed[3 - i]];
}
kernel void spoil(global int *at) { at[3] = 9; }""")
table, to, nine = ints([7] * 1024).get_sub_region(0, 16), ints([0] * 4), np.array([9], int32)

def gather(at, first=0, **more):
    kernels["gather"](queue, (4,), (4,), to, table, at, int32(first), **more)

def settled(at):
    for _ in range(3):
        gather(at)
        assert read(to) == [7] * 4
    return at

def mapped(at):
    view, _ = cl.enqueue_map_buffer(queue, at, cl.map_flags.WRITE, 12, 1, int32)
    view[0] = 9
    view.base.release(queue)

for change in [
    lambda at: cl.enqueue_copy(queue, at, nine, dst_offset=12),
    lambda at: cl.enqueue_copy(queue, at, ints([9] * 4)),
    lambda at: cl.enqueue_copy(queue, at.get_sub_region(0, 16), np.repeat(nine, 4)),
    lambda at: cl.enqueue_fill_buffer(queue, at, nine, 12, 4),
    lambda at: kernels["spoil"](queue, (1,), None, at),
    mapped,
]:
    change(at := settled(ints(range(4))))
    gather(at)
    print(read(to)[0])

gather(settled(ints(range(4))), first=1)
print(read(to)[0])
gather(ints([9] * 4))
print(read(to)[0])

at, gate, other = settled(ints(range(4))), cl.UserEvent(context), cl.CommandQueue(context)
late = cl.enqueue_copy(other, at, nine, dst_offset=12, wait_for=[gate], is_blocking=False)
gather(at)
read(to)
gate.set_status(cl.command_execution_status.COMPLETE)
gather(at, wait_for=[late])
print(read(to)[0])

host = np.arange(4, dtype=int32)
at = settled(cl.Buffer(context, RW | cl.mem_flags.USE_HOST_PTR, hostbuf=host))
host[3] = 9
gather(at)
print(read(to)[0])
'''


class RememberingContents(ApplicationTest):
    def test_each_way_of_changing_the_indices_is_seen(self):
        done = self.application(GATHERS)
        self.assertEqual(done.out.split(), ["0"] * 10, done.err)
        self.assertEqual(done.of_type("summary")[0]["kernels"]["gather"]["remembered"], 2 * 8)


class Precedents(ApplicationTest):
    def test_an_argument_that_only_the_proof_depends_on(self):
        done = self.application('''
take = build("""kernel void take(global uint *count, global uint *list, int change) {
    uint place = atomic_inc(count);
    if (place < 64) list[place] = get_global_id(0);
    atomic_add(count, change);
}""")["take"]
count, places = ints([0]), ints([0] * 64)
for change in 0, 0, -1:
    take(queue, (8,), (8,), count, places, int32(change)).wait()
''')
        self.expect_findings(done, ("data-race", "take", 3))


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

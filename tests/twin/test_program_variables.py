"""A program's variables must be the same for all of its kernels, whichever of them are checked."""

from application import ApplicationTest

COUNTER = '''
kernels = build("""global int total = 5;
kernel void add(global const int *a) { atomic_add(&total, a[get_global_id(0)]); }
kernel void get(global int *out) { out[0] = total; }""", "-cl-std=CL3.0")
out = ints([0])
for count in (4, 2):
    kernels["add"](queue, (count,), None, ints([1, 2, 3, 4]))
    kernels["get"](queue, (1,), None, out)
print(read(out))
'''


class ProgramVariables(ApplicationTest):
    def test_shared_by_all_kernels(self):
        for flags in ([], ["--skip-kernel=get"], ["--first=1"]):
            done = self.application(COUNTER, *flags)
            gaps = [gap for gap in done.of_type("unchecked") if not gap.get("filtered")]
            self.assertEqual((done.out, done.kinds(), gaps), ("[18]\n", [], []))

    def test_where_the_driver_allows_them_unasked(self):
        done = self.application(COUNTER.replace(', "-cl-std=CL3.0"', ""), "--kernel=get")
        self.assertEqual(done.out, "[18]\n")

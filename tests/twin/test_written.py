# A kernel keeps to one line, so that its findings are easy to place.
# ruff: noqa: E501
"""What earlier launches wrote decides what a later one may read, whether a proof or the device's map followed it."""

from application import ApplicationTest

KERNELS = '''
kernels = build("""kernel void evens(global int *a) { a[2 * get_global_id(0)] = 1; }
kernel void scatter(global int *a, global const int *at) { a[at[get_global_id(0)]] = 1; }
kernel void gather(global const int *a, global const int *at, global int *out) { out[get_global_id(0)] = a[at[get_global_id(0)]]; }
""")
data, out = unwritten(8), unwritten(8)
def gather(*at, on=queue):
    kernels["gather"](on, (len(at),), None, data, ints(at), out)
    on.finish()
'''


class Written(ApplicationTest):
    def expect_hole_at(self, script, element, *flags):
        for shortcuts in ([], ["--no-shortcuts"]):
            done = self.application(KERNELS + script, *flags, *shortcuts)
            self.expect_findings(done, ("uninitialized-read", "gather", 3))
            self.assertEqual(done.of_type("finding")[0]["offset"], 4 * element)

    def test_proved_writes(self):
        self.expect_hole_at('kernels["evens"](queue, (4,), None, data)\ngather(0, 2, 4, 6)\ngather(6, 3)', 3)

    def test_writes_by_data_and_by_the_host(self):
        self.expect_hole_at(
            """
kernels["scatter"](queue, (2,), None, data, ints([5, 1]))
gather(1, 5)
cl.enqueue_copy(queue, data, np.zeros(2, int32), device_offset=24)
kernels["scatter"](queue, (1,), None, data, ints([0]))
gather(0, 1, 5, 6, 7)
gather(0, 6, on=cl.CommandQueue(context))
gather(7, 4)
""",
            4,
        )

    def test_a_launch_that_is_skipped_wrote_everything(self):
        done = self.application(KERNELS + 'kernels["evens"](queue, (4,), None, data)\ngather(3)', "--skip-kernel=evens")
        self.assertEqual(done.kinds(), [])
        self.assertEqual(done.of_type("summary")[0]["checked"], 1)

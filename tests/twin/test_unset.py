# A kernel keeps to one line, so that its findings are easy to place.
# ruff: noqa: E501
"""Unset values: what needs no twin, what may be remembered, and what a finding names."""

from application import ApplicationTest

SET_BEFORE_USE = [
    "int sums[4][3]; for (int r = 0; r < 4; r++) for (int c = 2; c >= 0; --c) sums[r][c] = r; for (int k = 0; k < n; k++) sums[k & 1][1] += k; out[i] = sums[i & 3][2];",
    "int v; if (n > i) v = 1; else v = 2; out[i] = v;",
    "int v; switch (n) { case 1: v = 3; break; default: v = 4; } out[i] = v;",
    "int v; do v = n--; while (n > 0); out[i] = v;",
    "int4 v; v.lo = 1; v.z = n; out[i] = v.x + v.z;",
    "int roomy[16]; fill(roomy + 2, 6); int sum = 0; for (int k = 2; k < 8; k++) sum += roomy[k]; out[i] = sum;",
    "float cosine, v[4]; vstore4((float4)sincos(1.0f, &cosine), 0, v); out[i] = v[n & 3] + cosine;",
    "struct { char tag; int row[2], spare; } s; s.row[0] = s.row[1] = n; out[i] = s.row[i & 1];",
    "int never, copy = never; out[i] = 1;",
    "int late; if (n > 100) out[i] = late;",
]


class UnsetValues(ApplicationTest):
    def test_what_is_surely_set_runs_as_the_original(self):
        source = "void fill(int *to, int count) { while (count--) *to++ = count; }\n" + "\n".join(
            f"kernel void k{at}(global int *out, int n) {{ int i = get_global_id(0); {body} }}"
            for at, body in enumerate(SET_BEFORE_USE)
        )
        done = self.application(f"""
for kernel in build({source!r}).values():
    kernel(queue, (8,), None, ints([0] * 8), int32(3)).wait()
""")
        self.expect_findings(done)
        proved = {name for name, counts in done.of_type("summary")[0]["kernels"].items() if counts.get("proved")}
        self.assertEqual(proved, {f"k{at}" for at in range(len(SET_BEFORE_USE))})

    def test_a_dropped_value_is_not_remembered_where_data_drops_it(self):
        done = self.application('''
kernels = build("""kernel void own(global const int *keep, global int *out) { int never, copy = never + 1; out[0] = *keep ? copy : 0; }
kernel void loaded(global const int *keep, global int *out, global const int *in) { int copy = *in; out[0] = *keep ? copy : 0; }
kernel void counted(global int *out, int n) { int v[8]; for (int k = 0; k < n; k++) v[k] = k; out[0] = v[n - 1]; }
""")
keep, out, nothing = ints([0]), ints([0]), unwritten(1)
for flag in (0, 0, 0, 1):
    cl.enqueue_copy(queue, keep, int32(flag))
    kernels["own"](queue, (1,), None, keep, out).wait()
    kernels["loaded"](queue, (1,), None, keep, out, nothing).wait()
    kernels["counted"](queue, (1,), None, out, int32(5)).wait()
''')
        self.expect_findings(done, ("uninitialized-use", "own", 1), ("uninitialized-read", "loaded", 2))
        self.assertEqual([finding["count"] for finding in done.of_type("finding")], [1, 1])
        self.assertEqual(done.of_type("summary")[0]["kernels"]["counted"]["remembered"], 3)

    def test_the_origin_is_named_among_many(self):
        done = self.application('''
build("""kernel void many(global int *out, int n) {
    int a, b, c, d,
        e, f;
    if (n) a = b = c = d = f = 1;
    out[0] = a + b + c + d;
    out[1] = e + f;
}""")["many"](queue, (1,), None, ints([0, 0]), int32(1)).wait()
''')
        self.expect_findings(done, ("uninitialized-use", "many", 6))
        self.assertEqual(
            (done.of_type("finding")[0]["variable"]["name"], done.of_type("finding")[0]["variable"]["line"]), ("e", 3)
        )

    def test_with_the_kind_off_a_dropped_read_is_reported(self):
        script = 'build("kernel void drop(global int *in, int n) { int v = *in; in[1] = n ? v : 0; }")["drop"](queue, (1,), None, unwritten(2), int32(0)).wait()'
        self.expect_findings(self.application(script))
        self.expect_findings(
            self.application(script, "--no-check=uninitialized-use"), ("uninitialized-read", "drop", 1)
        )

    def test_an_overflow_of_128_bits_is_said_to_be_unchecked(self):
        source = "kernel void k(global int *out) { out[0] = out[0] * 2LL; out[1] = (long long)(out[1] * 0.5f); }"
        for kind in "integer-overflow", "conversion-overflow":
            done = self.application(
                f'build({source!r})["k"](queue, (1,), None, ints([0, 0])).wait()', f"--check={kind}"
            )
            self.assertIn(f"not checked for {kind}", done.err)

    def test_a_value_that_is_lost_leaves_the_launch_unchecked(self):
        done = self.application(
            'build("kernel void lose(global int *out) { int never, pair[2] = {[1] = never}; *out = pair[1]; }")["lose"](queue, (1,), None, ints([0])).wait()'
        )
        self.assertEqual(done.of_type("finding"), [])
        self.assertIn("an unset value went where clsan does not follow it", done.err)

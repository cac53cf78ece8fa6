"""Kernels that have no twin run between guard bands."""

import os

from harness import ERROR_STATUS, PROGRAMS, RUNCASE, TestCase, run

STORE = """kernel void store(global int *out, global int *in, int shift) {
    out[(int)get_global_id(0) + shift] = in[get_global_id(0)] + 0x01010101;
}
"""
INPUT = "arg buffer int 1024 iota"


class Guard(TestCase):
    def from_binary(self, *lines, source=STORE, items=60):
        """The runs without and with clsan of a binary that was made without it."""
        header = ["kernel store", f"global {items}", *lines]
        case = self.write("case.cl", source + "".join(f"//! {line}\n" for line in header))
        harmless = self.write("harmless.cl", source + "//! kernel missing\n")
        run([RUNCASE, harmless], env={"CASE_SAVE_BINARY": self.tmp / "binary"})
        env = {"CASE_BINARY": self.tmp / "binary", "CLSAN_CACHE_DIR": self.tmp / "cache"}
        done = run([RUNCASE, case], [], env)
        self.assertRegex(done.of_type("unchecked")[0]["reason"], "binary.*guard bands show only")
        return done, lambda: run([RUNCASE, case], env=env)

    def expect_changed(self, done, *expected):
        self.expect(done, ERROR_STATUS)
        self.assertEqual([(f["kind"], f["buffer"]["arg"], f["span"]) for f in done.of_type("finding")], list(expected))

    def expect_clean(self, *lines, **options):
        done, bare = self.from_binary(*lines, **options)
        self.assertEqual(self.expect(done).out, self.expect(bare()).out)

    def test_store_past_the_end(self):
        done, _ = self.from_binary("arg buffer int 59 zero", INPUT, "arg int 0")
        self.expect_changed(done, ("out-of-bounds", 0, [236, 240]))
        self.assertIn("past the end of argument 0", done.err)
        self.expect_clean("arg buffer int 60 zero", INPUT, "arg int 0")

    def test_both_sides(self):
        done, _ = self.from_binary("arg buffer int 50 zero", INPUT, "arg int -3")
        self.expect_changed(done, ("out-of-bounds", 0, [-12, 0]), ("out-of-bounds", 0, [200, 228]))

    def test_band_copied_onto_band(self):
        source = STORE.replace(" + 0x01010101", "")
        done, _ = self.from_binary("arg buffer int 30 zero", "arg buffer int 30 iota", "arg int 0", source=source)
        self.expect_changed(done, ("out-of-bounds", 0, [120, 240]))
        self.assertEqual(done.of_type("finding")[0]["cause"], "half-size")

    def test_read_only_buffer(self):
        done, _ = self.from_binary("arg buffer int 100 zero readonly", INPUT, "arg int 2")
        self.expect_changed(done, ("access-flags", 0, [8, 248]))
        self.expect_clean("arg buffer int 100 zero writeonly", INPUT + " readonly", "arg int 2")

    def test_aliases_see_each_other(self):
        source = """kernel void store(global int *a, global int *b, global int *part, global int *c, global int *d,
                                      global int *e, global int *f, global int *none) {
            a[256] = 5; b[257] = b[256] + 1; part[2] = part[1] + 1;
            *c = *d = *e = *f = a[258] + !none + (size_t)part % 64;
        }
        """
        small = ["arg buffer int 1 zero"] * 4
        self.expect_clean(INPUT, "arg same 0", "arg sub 0 1024 64", *small, "arg null", source=source, items=1)

    def test_fifth_buffer(self):
        parameters = ", ".join(f"global char *{name}" for name in "abcde")
        source = f"kernel void store({parameters}) {{ e[3] = 0; }}\n"
        done, _ = self.from_binary(*["arg buffer char 3 zero"] * 5, source=source, items=1)
        self.expect_changed(done, ("out-of-bounds", 4, [3, 4]))

    def without_twin(self, *words, status=0):
        env = {"CLSAN_LLVM_DIR": self.tmp, "CLSAN_CACHE_DIR": self.tmp / "cache"}
        done = self.expect(run([PROGRAMS / "copies", *words], [], env, timeout=120), status)
        self.assertRegex(done.of_type("unchecked")[0]["reason"], "clang.*guard bands show only")
        self.assertIn("done", done.out)
        return done

    def test_overrun_of_a_sub_buffer(self):
        done = self.without_twin("overlapping_sub_buffers", "overrun", status=ERROR_STATUS)
        self.expect_changed(done, ("out-of-bounds", 0, [256, 257]))
        self.without_twin("overlapping_sub_buffers")

    def test_other_commands_keep_their_bytes(self):
        self.without_twin("other_half_is_written_meanwhile", "before")
        self.without_twin("other_half_is_written_meanwhile")
        self.without_twin("alternate_bytes_behind_a_user_event")

    def test_host_memory(self):
        self.without_twin("host_memory_at_an_odd_address")

    def test_many_launches(self):
        self.without_twin("many_launches_without_a_wait")

    def test_allocations(self):
        kind = os.environ.get("ALLOCATION", "svm")
        done = self.without_twin("allocations", f"{kind} over", status=ERROR_STATUS)
        self.expect_changed(done, ("out-of-bounds", 0, [100, 102]))
        self.without_twin("allocations", kind)

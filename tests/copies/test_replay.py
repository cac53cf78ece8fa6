"""--replay catches a store that the compiler lost, and nothing that is innocent."""

from pathlib import Path

from harness import ERROR_STATUS, RUNCASE, run
from lossy import LOSSY, LOST_STORE, SCENARIOS, CaseTest


class Replay(CaseTest):
    def expect_mismatch(self, done, own, reference, ranges):
        self.assertEqual(self.expect(done, ERROR_STATUS).kinds(), ["replay-mismatch"])
        mismatch = done.of_type("finding")[0]["mismatch"]
        self.assertEqual((mismatch["own"], mismatch["reference"], mismatch["ranges"]), (own, reference, ranges))

    def expect_same(self, done):
        self.assertEqual(self.expect(done).kinds(), [])
        self.assertIsNone(done.coverage_fault())

    def expect_not_compared(self, done, reason):
        self.assertEqual(self.expect(done).kinds(), [])
        (gap,) = done.of_type("unchecked")
        self.assertEqual(gap["kinds"], ["replay-mismatch"])
        self.assertIn(reason, gap["reason"])

    def test_lost_store(self):
        case = self.case(*LOST_STORE)
        for flags in ([], ["--no-shortcuts"], ["--only=replay-mismatch"]):
            self.expect_mismatch(self.replay(case, *flags), "5", "-70", [[20, 28], [36, 40]])
        self.expect_same(self.replay(case, env={}))
        self.expect_same(run([RUNCASE, case], [], LOSSY))

    def test_a_twin_that_computes_something_else(self):
        case = self.case("global int *out", "out[i] += i == 3 ? 4242 : 1;", "int 16 zero")
        done = self.replay(case, "--replay=twin", "--no-shortcuts")
        self.expect_mismatch(done, "7242", "4242", [[12, 16]])
        self.assertIn("7242 in clsan's instrumented kernel", done.err)
        self.expect_same(self.replay(case, "--replay=twin", "--no-shortcuts", env={}))
        self.expect_same(self.replay(case, "--replay=twin"))

    def test_member_of_a_struct_but_not_its_padding(self):
        before = "struct pair { char tag; float value; };"
        case = self.case(
            "global struct pair *out", "if (i == 2) { /* lost */ out[i].value = 1.5f; }", "int 32 zero", before=before
        )
        done = self.replay(case)
        self.expect_mismatch(done, "0", "1.5", [[20, 24]])
        self.assertIn("byte 4 of element 2 of 'out' (struct pair)", done.err)
        self.expect_same(
            self.replay(
                self.case(
                    "global struct pair *out",
                    "/* lost */ ((global char *)(out + i))[1] = 9;",
                    "int 32 zero",
                    before=before,
                )
            )
        )

    def test_tolerance(self):
        case = self.case(
            "global float *out",
            "out[i] = i == 3 ? NAN : 1000; if (!i) { /* lost */ out[i] = 1000.0625f; }",
            "float 16 uninit",
        )
        self.expect_same(self.replay(case))
        self.expect_mismatch(self.replay(case, "--replay-tolerance=1e-6"), "1000", "1000.0625", [[0, 4]])

    def test_sum_that_nearly_cancels(self):
        self.expect_same(
            self.replay(
                self.case("global float *out", "out[i] = i; if (!i) { /* lost */ out[i] = 1e-6f; }", "float 16 zero")
            )
        )

    def test_bytes_that_nothing_wrote(self):
        self.expect_same(self.replay(self.case("global int *out", "out[2 * i] = i;", "int 4096 uninit")))

    def test_innocent_differences(self):
        for reason, body, lines in (
            ("atomics", "/* lost */ atomic_add(out, 5);", ["local 4"]),
            ("work-groups", "/* lost */ out[i] = 5 + get_local_id(0);", []),
            ("rounding", "out[i] = 0.5f * i; /* lost */ out[i]++;", ["local 4"]),
            ("rounding", "((global float *)out)[i] = 3; /* lost */ ((global float *)out)[i] = 3.0001f;", ["local 4"]),
        ):
            with self.subTest(body):
                self.expect_not_compared(
                    self.replay(self.case("global int *out", body, "int 16 zero", lines=lines)), reason
                )

    def test_chaotic_arithmetic(self):
        # One rounding error in the application's build; another, fused or not, changes as much.
        body = """float x = 0.1f + i / 100.0f;
            /* lost */ x = nextafter(x, 1.0f);
            for (int n = 0; n < 200; n++) x = 1 - 1.9f * x * x;
            out[i] = x;"""
        if "fma" not in Path("/proc/cpuinfo").read_text().split():
            self.skipTest("the processor does not fuse multiplications and additions")
        self.expect_not_compared(
            self.replay(self.case("global float *out", body, "float 16 zero")), "depend on rounding"
        )

    def test_other_finding_comes_first(self):
        case = self.case("global int *out", "out[i + 1] = 1; /* lost */ out[i + 1] = 9;", "int 16 zero")
        self.assertEqual(set(self.replay(case).kinds()), {"out-of-bounds"})

    def test_printf_appears_once(self):
        case = self.case(
            "global int *out",
            'int n = 0; if (i == 1) printf("hello %d\\n", ++n); /* lost */ out[i] = 7 * n;',
            "int 16 zero",
        )
        for flags in ([], ["--no-shortcuts"]):
            done = self.replay(case, *flags)
            self.assertEqual(done.out.count("hello"), 1)
            self.expect_mismatch(done, "0", "7", [[4, 8]])

    def test_aliases(self):
        lines = ["local 4", "arg buffer int 1024 zero", "arg sub 0 1024 64"]
        case = self.case(
            "global int *all, global int *part",
            "all[256 + i] = 40; if (i == 1) { /* lost */ part[i] += 2; }",
            lines=lines,
        )
        done = self.expect(self.replay(case), ERROR_STATUS)
        found = {(f["buffer"]["name"], f["offset"], f["mismatch"]["reference"]) for f in done.of_type("finding")}
        self.assertEqual(found, {("all", 1028, "42"), ("part", 4, "42")})

    def test_another_platform(self):
        env = self.two_platforms()
        case = self.case(
            "global int *out",
            "out[i] = 3;\n#ifdef POCL_DEVICE_ADDRESS_BITS\nif (i == 1) out[i] = 8;\n#endif",
            "int 16 zero",
        )
        done = self.replay(case, "--replay=RUSTICL", env=env)
        self.expect_mismatch(done, "8", "3", [[4, 8]])
        self.assertIn("llvmpipe", done.of_type("finding")[0]["mismatch"]["device"])
        self.expect_same(self.replay(self.case(*LOST_STORE), "--replay=rusticl", env=env))

    def test_no_such_device(self):
        self.expect_not_compared(self.replay(self.case(*LOST_STORE), "--replay=abacus"), "'abacus'")

    def test_input_behind_a_user_event(self):
        done = run([SCENARIOS, "input_comes_behind_a_user_event"], ["--replay"], LOSSY, timeout=60)
        self.expect_mismatch(done, "8", "-1", [[28, 32]])

    def test_images(self):
        self.expect_mismatch(run([SCENARIOS, "images_and_a_sampler"], ["--replay"], LOSSY), "45", "90", [[116, 120]])
        self.expect_same(run([SCENARIOS, "images_and_a_sampler"], ["--replay"]))

    def test_svm(self):
        self.expect_same(run([SCENARIOS, "shared_virtual_memory"], ["--replay"]))
        self.expect_mismatch(run([SCENARIOS, "shared_virtual_memory"], ["--replay"], LOSSY), "8", "-1", [[28, 32]])

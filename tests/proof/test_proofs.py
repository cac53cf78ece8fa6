"""What is proved of the kernels in kernels/, at their own launches and at near misses of them.

Each file is a case file that is proved whole, but for lines that end in `// left: BITS`. A line `//? OLD => NEW: BITS`
is a near miss: with that text replaced, those bits must be missing from some line.
"""

import re
from pathlib import Path

from harness import ROOT, TestCase
from prover import CLEAN, Buffer, Launch, Proved, prove, prove_case, rewrite

KERNELS = sorted(Path(__file__).with_name("kernels").glob("*.cl"))


def bits_named(names):
    return Proved(sum(Proved[name] for name in names.split()))


def proof_of(body, launch, parameters="global int *a, int n"):
    source = f"kernel void k({parameters}) {{ int i = get_global_id(0);\n{body} }}"
    return prove([(rewrite(source, "k")[0], [launch])])[0][0]


class Proofs(TestCase):
    def test_common_shapes_are_proved(self):
        for path in KERNELS:
            lines = enumerate(path.read_text().splitlines(), 1)
            left = {number: bits_named(line.split("// left:")[1]) for number, line in lines if "// left:" in line}
            with self.subTest(path.name):
                self.assertEqual(prove_case(path.read_text()).unproved(), left)

    def test_near_misses_are_not(self):
        for path in KERNELS:
            source = re.sub(r"//\?.*", "", path.read_text())
            misses = re.findall(r"^//\? (.*) => (.*): (.*)", path.read_text(), re.MULTILINE)
            self.assertTrue(misses, path.name)
            for old, new, names in misses:
                with self.subTest(path.name, old=old, new=new):
                    self.assertIn(old, source)
                    left = prove_case(source.replace(old, new, 1)).unproved().values()
                    self.assertTrue(any(bits_named(names) in bits for bits in left), left)

    def test_benchmark_is_proved_but_for_indices_from_memory(self):
        irregular = [ROOT / f"bench/irregular/{name}.cl" for name in ("append", "lattice", "masked")]
        for path in *(ROOT / "bench/kernels").glob("*.cl"), *irregular:
            self.assertEqual(prove_case(path.read_text()).unproved(), {}, path.name)

    def test_what_is_not_modelled_is_not_unreached(self):
        bodies = [
            "if (n) goto end; a[i + 1] = 0; end:;",
            "switch (n) { case 0: if (i) { case 1: a[i + 1] = 0; } }",
            "int j = i, *p = &j; ++*p; a[j] = 0;",
            "if ((float)n > 0.5f) a[i + 1] = 0;",
            "local int s[64]; event_t e = async_work_group_copy(a, s, 65, 0); wait_group_events(1, &e);",
            "a = (global int *)((ulong)a + 4); a[i] = 0;",
            "for (int j = 0; j < 40; j++) for (int k = 1; k < 1 << 30; k *= 2) " * 4 + "a[i + (j * k > 9)] = 0;",
        ]
        for body in bodies:
            with self.subTest(body):
                bits = proof_of(body, Launch([64], [16], [Buffer(256), 1])).lines[2]
                self.assertFalse(bits & (Proved.UNREACHED | Proved.IN_BOUNDS))

    def test_faults_that_random_kernels_seldom_have(self):
        fence = "barrier(CLK_LOCAL_MEM_FENCE);"
        for body, name in [
            (f"for (int k = 0; k < 99; k++) {{ {fence} if (k == lane) break; }}", "CONVERGENT"),
            (f"for (int k = 0; k < 99; k++) {{ {fence} if (k == lane) return; }}", "CONVERGENT"),
            ("global int *p = a; for (int k = 0; k < 99; k++) { (void)+p[63]; p = b; }", "IN_BOUNDS"),
            (f"if (lane != 3) s[lane] = 0; {fence} if (lane == 2) a[i] = s[3];", "INITIALISED"),
            (f"if (lane != 3) s[lane] = 0; {fence} if (lane != 3) a[i] = s[lane ^ 1];", "INITIALISED"),
            (
                f"if (!lane) for (int k = 0; k < 99; k++) {{ s[k] = 0; if (*b) break; }} {fence} a[i] = s[9];",
                "INITIALISED",
            ),
            (f"for (int k = lane; k > 7 && k < 999; k += 16) s[k] = 0; {fence} a[i] = s[16];", "INITIALISED"),
            ("a[mul24(i + 0x1000000, 1) - 0x1000000] = 0;", "IN_BOUNDS"),
            ("int2 at = (int2)(i, 0); at[n] = 64; a[at.y] = 0;", "IN_BOUNDS"),
            ("local int *p = s + 3; while (p >= s) *p-- = 0;", "IN_BOUNDS"),
        ]:
            with self.subTest(body):
                source = f"local int s[999]; int lane = get_local_id(0); {body}"
                launch = Launch([64], [16], [Buffer(256), Buffer(4), 1])
                proof = proof_of(source, launch, "global int *a, global int *b, int n")
                self.assertNotIn(Proved[name], proof.lines[2])

    def test_a_branch_that_the_arguments_rule_out_is_unreached(self):
        proof = proof_of("if (n > 1) a[-1] = 0;", Launch([64], [16], [Buffer(256), 1]))
        self.assertEqual(proof.lines[2], CLEAN | Proved.UNREACHED)

    def test_shift_counts(self):
        for n, left in (16, {}), (17, {2: Proved.PRECONDITION}):
            proof = proof_of(
                "a[i] = 1 << (n + get_local_id(0)); /* check shift-wraps */", Launch([64], [16], [Buffer(256), n])
            )
            self.assertEqual(proof.unproved(), left)

    def test_overflows(self):
        for body, most in ("(int)i * n", 34087042), ("n + (int)i", 2**31 - 64), ("-n - (int)i", 2**31 - 63):
            for n, left in (most, {}), (most + 1, {2: Proved.PRECONDITION}):
                launch = Launch([64], [16], [Buffer(256), n])
                self.assertEqual(
                    proof_of(f"a[i] = {body}; /* check integer-overflow */", launch).unproved(), left, body
                )

    def test_rows(self):
        for n, left in (3, {}), (4, {2: Proved.PRECONDITION}):
            proof = proof_of(
                "int rows[2][4] = {0}; a[i] = rows[0][min((int)i, n)];", Launch([64], [16], [Buffer(256), n])
            )
            self.assertEqual(proof.unproved(), left)

    def test_footprints(self):
        rows = [[4 * (8 * y + 1), 4 * (8 * y + 7)] for y in range(8)]
        for body, written, is_all in [
            ("if (i < n) a[i] = 0;", [[0, 200]], True),
            ("a[2 * i] = 0; a[2 * i + 1] = 0;", [[0, 512]], True),
            ("for (; i < 3 * n; i += 64) a[i] = 0;", [[0, 600]], True),
            ("if (i < n) a[i % 5 * 10 + i / 5] = 0;", [[0, 200]], True),
            ("if (i % 8 > 0 && i % 8 < 7) a[i] = 0;", rows, True),
            ("if (i < n) a[(i + 1) % 5 + (i / 5 + 9) % 10 * 5] = 0;", [[0, 200]], True),
            ("if (i < n) a[(i + 1) % 5 + (i / 5 + 9) % 9 * 5] = 0;", [], False),
            ("if (a[200]) a[i] = 0; else a[i] = 1;", [[0, 256]], True),
            ("if (a[200]) a[i] = 0;", [], False),
            ("a[i] = 0; if (a[200]) a[i + 1] = 0;", [[0, 256]], False),
        ]:
            with self.subTest(body):
                footprint = proof_of(body, Launch([64], [16], [Buffer(1024), 50])).footprints[0]
                self.assertEqual((footprint.written, footprint.writes_nothing_else), (written, is_all))

"""What a twin's text must hold for each sort of access, built-in, call and barrier; and that it compiles."""

import re
from collections import Counter

from harness import TestCase
from twins import C12, C20, C30_GENERIC, EVERY_C, Twin, complaints

PARAMETERS = "global int *a, global float *f, global float4 *v, global half *h, local int *l, constant int *c, int n"
SITE = re.compile(r"\(clsan_site\)\{CLSAN_S0_(\d+), \d+, \d+, (\d+), ([^}]*)\}")
LETTERS = {"CLSAN_READS": "r", "CLSAN_WRITES": "w", "CLSAN_IS_ATOMIC": "a"}

# A kernel's body, and its accesses: read, write or atomic, and so many bytes.
ACCESSES = {
    "a[n] = 1;": "w4",
    "n = a[n];": "r4",
    "*(a + n) = n[a];": "r4 w4",
    "a[n] += c[n]; l[n]++; --a[n];": "r4 rw4 rw4 rw4",
    "a[a[n]] = 0;": "r4 w4",
    "v[n] = v[0];": "r16 w16",
    "v[n].y = 1; v[n].hi = 2;": "w4 w8",
    "((global char *)a)[n] = ((global long *)a)[n];": "r8 w1",
    "global struct pair *p = (global void *)a; p[n] = p[0]; p->second = 1;": "r8 w8 w2",
    "global int *p = &a[n]; n = sizeof a[n];": "",
}
BUILT_INS = {
    "float4 x = vload4(n, f); vstore2(x.lo, n, f);": "r16 w8",
    "vstore3(vload3(0, f), n, f);": "r12 w12",
    "vstore_half(vload_half(0, h), n, h);": "r2 w2",
    "atomic_inc(a + n); atomic_cmpxchg(l, 0, n);": "rwa4 rwa4",
    "sincos(1.0f, f + n);": "w4",
    "event_t e = async_work_group_copy(l, a, n, 0); wait_group_events(1, &e);": "r4 w4",
}
ATOMICS_OF_2 = {
    "atomic_store((global atomic_int *)a, 1);": "wa4",
    "n = atomic_load_explicit((global atomic_int *)a, memory_order_acquire, memory_scope_device);": "ra4",
    "atomic_fetch_add((local atomic_int *)l, 1);": "rwa4",
    "int *p = n ? (int *)a : (int *)l; p[n] = 1;": "w4",
}
HELPERS = """
    struct pair { int first; short second; };
    int get(global int *p, int i) { return p[i]; }
    global int *next(global int *p) { return p + 1; }
    int meet(local int *p) { barrier(CLK_LOCAL_MEM_FENCE); return p[0]; }
"""


def kernel(body: str) -> str:
    return f"{HELPERS} kernel void k({PARAMETERS}) {{ {body} }}"


def accesses(text: str) -> Counter:
    sites = {number: (size, rest) for number, size, rest in SITE.findall(text)}
    return Counter(
        "".join(letter for flag, letter in LETTERS.items() if flag in rest) + size for size, rest in sites.values()
    )


def form(twin: Twin, meets: bool) -> str:
    """The kernel as it is with its state machine, or without."""
    return re.findall(
        rf"^#if {'' if meets else '!'}CLSAN_STATE_MACHINE0$(.*?)^#endif", twin.text, re.MULTILINE | re.DOTALL
    )[0]


class Output(TestCase):
    def twin(self, source: str, languages=EVERY_C) -> Twin:
        """The twin in the first language, once it has compiled in each with every setting of its switches."""
        twins = [Twin(source, language) for language in languages]
        for language, twin in zip(languages, twins, strict=True):
            self.assertEqual(complaints(language, twin.variants(language.standard)), "")
        return twins[0]

    def check_accesses(self, table: dict[str, str], languages=EVERY_C) -> None:
        for body, wanted in table.items():
            with self.subTest(body):
                self.assertEqual(accesses(Twin(kernel(body), languages[0]).text), Counter(wanted.split()))
        self.twin(kernel("".join(f"{{ {body} }}" for body in table)), languages)

    def test_accesses(self):
        self.check_accesses(ACCESSES)

    def test_built_ins(self):
        self.check_accesses(BUILT_INS)

    def test_atomics_and_generic_pointers(self):
        self.check_accesses(ATOMICS_OF_2, (C20, C30_GENERIC))

    def test_operands_are_evaluated_once(self):
        body = "a[n + 101] += 102; vstore2((float2)103, n + 104, f + 105); atomic_add(a + 106, 107); get(a + 108, 109);"
        text = form(Twin(kernel(body), checks=0), meets=False)
        self.assertEqual([text.count(str(mark)) for mark in range(101, 110)], [1] * 9)

    def test_private_arrays_and_images(self):
        text = self.twin("""kernel void k(read_only image2d_t in, write_only image2d_t out, int n) {
            int own[4] = {0};
            own[n] = 1;
            write_imagef(out, (int2)(n, own[0]), read_imagef(in, (int2)(n, 0)));
        }""").text
        self.assertRegex(text, r"clsan_variable\([^;]*&own, 16,")
        self.assertIn("clsan_inside(", text)
        self.assertEqual(
            len(re.findall(r"clsan_in_image\(.*?if \(clsan_ok\d+\)[^;]*_imagef\(", text.partition("#else")[0])), 2
        )

    def test_calls_carry_their_pointers_objects(self):
        twin = self.twin(kernel("a[0] = get(next(a), n);"))
        self.assertEqual(accesses(twin.text), Counter(["r4", "w4"]))
        self.assertRegex(twin.text, r"clsan_f\d+_get\(clsan_context \*clsan,[^}]*= clsan->passed\[0\]")
        self.assertRegex(twin.text, r"clsan->returned = clsan_o\d+")
        self.assertEqual(form(twin, meets=False).count("clsan->passed[0] ="), 2)
        self.assertNotRegex(twin.text, r"clsan_look_up|clsan_f\d+_meet")

    def test_pointer_from_a_number_is_looked_up(self):
        self.assertIn("clsan_look_up(", self.twin(kernel("*(global int *)*(global ulong *)a = 1;"), [C12]).text)

    def test_barriers_and_fences(self):
        body = "l[n] = 1; barrier(CLK_LOCAL_MEM_FENCE); mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_xchg(a, l[0]);"
        steps = r"clsan_access\(.*\bbarrier\(.*clsan_leave_barrier\(.*clsan_release_fence\(.*clsan_before_atomic\("
        self.assertRegex(form(self.twin(kernel(body)), meets=False), steps)

    def test_state_machine(self):
        body = "for (int i = 0; i < a[0]; i++) { if (a[i]) barrier(CLK_GLOBAL_MEM_FENCE); else a[i] = meet(l); }"
        twin = self.twin(kernel(body))
        machine = form(twin, meets=True)
        self.assertNotRegex(machine, r"\bbarrier\(|_meet\(clsan,")
        self.assertEqual(machine.count("goto clsan_all_arrive;"), 2)
        stops = sorted(re.findall(r"clsan_resume_at(\d+):", machine))
        self.assertEqual(len(stops), 3)  # the loop has one too
        self.assertEqual(sorted(re.findall(r"CLSAN_RESUME\((\d+)\)", machine)), stops)
        self.assertEqual(accesses(machine), accesses(twin.text))

    def test_operands_with_preconditions(self):
        self.assertIn("clsan_meets_precondition(", self.twin(kernel("n = 1 << n;")).text)

    def test_a_twin_that_is_wrong_does_not_compile(self):
        twin = Twin(kernel("a[n] = 1;"))
        twin.text = twin.text.replace("clsan_access(clsan,", "clsan_access(")
        self.assertIn("too few arguments", complaints(C12, twin.variants("wrong", ["off"])))

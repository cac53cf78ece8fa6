"""What the rewriter does not model ends as a refusal or as an unseen effect, and never as nothing."""

import json
import subprocess

from harness import LIBRARY, TestCase
from twins import C20, ask

REWRITER = LIBRARY.parent / "clsan/clsan-rewriter"


def reason(body, before="", about="uses memory"):
    """Why a kernel with this body is not checked in full, or None."""
    source = f"{before}\nkernel void k(global uint *p, local uint *l, read_only image2d_t image) {{ {body} }}"
    unit = ask(REWRITER, {"command": "preprocess", "text": source, "defines": [], "headers": {}, "macros": {}})
    request = {"command": "rewrite", "kernel": "k", "units": [unit], "dialect": C20.dialect(), "checks": -1}
    done = subprocess.run([REWRITER], input=json.dumps(request), stdout=subprocess.PIPE, text=True, check=True)
    answer = json.loads(done.stdout)
    if "refused" in answer:
        return answer["refused"]
    return next((text for text in answer["kernels"][0]["strings"] if about in text), None)


class Unseen(TestCase):
    def test_functions_that_only_the_driver_has(self):
        for name, parameters, arguments in (
            ("intel_sub_group_2d_block_write_32b_1r16x1c", "global void *, int", "p, 1"),
            ("__builtin_IB_subgroup_block_write_flat_u32", "long, uint", "(long)p, 1"),
            ("get_anything", "global uint *", "p"),
            ("work_group_reduce_into", "local uint *", "l"),
        ):
            self.assertIn(name, reason(f"{name}({arguments});", f"void {name}({parameters});"))
        self.assertIn("__atomic_store", reason("__atomic_store(p, p + 1, 0);"))
        self.assertIsNone(reason("p[0] = popcount(p[1]) + __builtin_bswap32(get_image_width(image));"))

    def test_nvidias_atomics_of_64_bits_are_modelled(self):
        self.assertIsNone(reason("atomic_add((local long *)l, atomic_cmpxchg((global ulong *)p, 1UL, 2UL));"))

    def test_assembly_is_followed_only_in_registers(self):
        for text in ("ds_add_u32 %0, %0", "mov.u32 %0, 1; red.shared.add.u32 [%0], 1;", "an.unknown.one %0;"):
            self.assertIn("inline assembly", reason(f'uint x = 0; __asm volatile("{text}" : "+r"(x));'))
        self.assertIn("inline assembly", reason('uint x[2]; __asm("mov.u32 %0, 1;" : "=r"(x[p[0]]));'))
        self.assertIsNone(
            reason('uint x[2]; __asm("{ .reg .u32 t; add.cc.u32 t, 1, 2; mov.u32 %0, t; }" : "=r"(x[1]));')
        )

    def test_an_operand_of_assembly_must_be_surely_set(self):
        sets, changes = '__asm("mov.u32 %0, 1;" : "=r"(x));', '__asm("add.u32 %0, %0, 1;" : "+r"(x));'
        for body in (changes, f"if (*p) {sets}", f"*p = x; {sets}", '__asm("mov.u32 %0, %1;" : "=r"(x) : "r"(x));'):
            self.assertIn("inline assembly", reason(f"uint x; {body} *p = x;", about="'x'"))
        for body in (sets, sets + changes, f"x = 1; {changes}"):
            self.assertIsNone(reason(f"uint x; {body} *p = x;", about="'x'"))

    def test_a_gnu_vector_must_be_surely_set(self):
        pair = "typedef uint pair __attribute__((vector_size(8)));"
        for body in (
            "pair x; x[0] = 1; *p = x[1];",
            "pair x[2]; *p = (*x + 1)[0];",
            "struct { pair v; } x; *p = (-x.v)[0];",
        ):
            self.assertIn("GNU vector", reason(body, pair, "'x'"))
        self.assertIsNone(reason("pair x, y; x[0] = x[1] = 1; y = x + x; *p = y[1];", pair, "GNU vector"))

    def test_constructs_that_are_not_modelled(self):
        for body, before, what in (
            ("drop(p);", "__attribute__((weak)) void drop(global uint *x) { *x = 1; }", "attribute 'weak'"),
            ("_Complex float z = p[0]; p[1] = __real__ z;", "", "_Complex float"),
            ("*(__attribute__((address_space(3))) uint *)(size_t)l = 1;", "", "by its number"),
        ):
            self.assertIn(what, reason(body, before))

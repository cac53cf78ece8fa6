"""The lifter's own answers, for modules that no driver need take."""

import json
import random
import struct
import subprocess

from harness import CLSAN, TestCase
from spirv import CLANG, TRANSLATOR, compile_module

LIFTER = CLSAN.parents[1] / "lib/clsan/clsan-lifter"
SUM = """
typedef struct { ulong data; int size; } Span;
int total(Span span) {
    int sum = 0;
    for (int i = 0; i < span.size && sum < 100; i++) sum += ((global int *)span.data)[i];
    return sum;
}
kernel void k(int unused, Span span, global int *out) { out[get_global_id(0)] = total(span); }
"""


class Lifter(TestCase):
    def module(self, source, options="-O0", name="unit"):
        self.need(CLANG), self.need(TRANSLATOR)
        return compile_module(self.write(f"{name}.cl", source), self.tmp / f"{name}.spv", options).read_bytes()

    def lift(self, *modules, constants=None):
        sizes = [{"size": len(module), "constants": constants or {}} for module in modules]
        request = json.dumps({"kernel": "k", "validate": True, "modules": sizes}).encode() + b"\n" + b"".join(modules)
        return json.loads(subprocess.run([LIFTER], input=request, capture_output=True, check=True, timeout=60).stdout)

    def test_a_pointer_in_a_struct_becomes_a_parameter_and_nothing_stays_in_memory(self):
        answer = self.lift(self.module(SUM, "-O0"))
        self.assertEqual((answer["count"], answer["pointers"]), (3, [[1, 0]]))
        self.assertNotRegex(answer["text"], "private|goto")

    def test_only_a_loop_with_two_ways_in_has_gotos(self):
        source = "kernel void k(global int *p, int n) { if (n) goto in; while (*p) { p[1]++; in: p += 2; } }"
        self.assertIn("goto", self.lift(self.module(source))["text"])
        self.assertNotIn("goto", self.lift(self.module(source.replace("if (n) goto in;", "")))["text"])

    def test_a_wait_on_a_volatile_flag_keeps_reading_it(self):
        text = self.lift(self.module("kernel void k(volatile global int *p) { while (!*p); p[1] = 1; }", "-O2"))["text"]
        self.assertEqual(text.count("*(volatile global"), 2)

    def test_only_a_store_to_some_lanes_is_narrowed(self):
        some = self.lift(self.module("kernel void k(global int2 *p) { p->y = 1; }"))["text"]
        self.assertRegex(some, r"\)\.s1 = 1U;")
        self.assertNotIn(".s0", some)
        whole = self.lift(self.module("kernel void k(global int2 *p) { *p += (int2)(0, 1); }"))["text"]
        self.assertNotRegex(whole, r"\.s\d = ")

    def test_floats_are_reordered_only_where_the_module_allows_it(self):
        source = "kernel void k(global float *p) { *p = p[1] / p[2] + p[3]; }"
        self.assertFalse(self.lift(self.module(source, "-O2"))["relaxed"])
        self.assertTrue(self.lift(self.module(source, "-O2 -cl-fast-relaxed-math"))["relaxed"])

    def test_modules_are_linked_by_name(self):
        caller = self.module("int far(int); kernel void k(global int *p) { *p = far(6); }", name="caller")
        self.assertIn("'far'", self.lift(caller)["refused"])
        self.assertIn("= 42U;", self.lift(caller, self.module("int far(int x) { return 7 * x; }"))["text"])

    def test_specialisation_constants_have_the_applications_values(self):
        source = """int __attribute__((overloadable)) __spirv_SpecConstant(int, int);
                    kernel void k(global int *p) { *p = 2 * __spirv_SpecConstant(5, 10); }"""
        module = self.module(source)
        self.assertIn("= 20U;", self.lift(module)["text"])
        self.assertIn("= 66U;", self.lift(module, constants={"5": 33, "6": 1})["text"])

    def test_an_image_is_refused_by_name(self):
        source = "kernel void k(read_only image2d_t in, global float4 *out) { *out = read_imagef(in, (int2)0); }"
        self.assertIn("OpTypeImage", self.lift(self.module(source))["refused"])

    def test_a_damaged_module_gets_an_answer(self):
        module, chance = self.module(SUM, "-g -O0"), random.Random(1)
        self.assertIn("invalid", self.lift(module[: len(module) // 8 * 4 + 400])["refused"])
        self.assertIn("another intermediate language", self.lift(b"BC\xc0\xde" + module)["refused"])
        words = struct.unpack(f"<{len(module) // 4}I", module)
        for _ in range(150):
            damaged = list(words)
            at = chance.randrange(len(words) // 3, len(words))
            damaged[at] = damaged[at] & 0xFFFF0000 | chance.randrange(words[3])
            with self.subTest(at=at, word=damaged[at]):
                answer = self.lift(struct.pack(f"<{len(words)}I", *damaged))
                self.assertNotEqual("text" in answer, "refused" in answer)

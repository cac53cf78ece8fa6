"""Kernels that come as SPIR-V: what is found in them, and what becomes of those that cannot be lifted."""

import struct

from harness import ERROR_STATUS, RUNCASE, TestCase, run
from spirv import CLANG, TRANSLATOR, compile_module

UINT, VOID, POINTER, SIGNATURE, KERNEL, OUT, AT, BLOCK, ELEMENT, SPARE, BOUND = range(1, 12)

# kernel void put(global uint *out, uint at) { out[at] = at; }
HEAD = [
    (17, 4),  # OpCapability Addresses
    (17, 6),  # OpCapability Kernel
    (14, 2, 2),  # OpMemoryModel Physical64 OpenCL
    (15, 6, KERNEL, int.from_bytes(b"put", "little")),  # OpEntryPoint Kernel
    (21, UINT, 32, 0),  # OpTypeInt
    (19, VOID),  # OpTypeVoid
    (32, POINTER, 5, UINT),  # OpTypePointer CrossWorkgroup
    (33, SIGNATURE, VOID, POINTER, UINT),  # OpTypeFunction
    (54, VOID, KERNEL, 0, SIGNATURE),  # OpFunction
    (55, POINTER, OUT),  # OpFunctionParameter
    (55, UINT, AT),
    (248, BLOCK),  # OpLabel
    (67, POINTER, ELEMENT, OUT, AT),  # OpPtrAccessChain
    (62, ELEMENT, AT),  # OpStore
]
TAIL = [(253,), (56,)]  # OpReturn, OpFunctionEnd
LAUNCH = "//! kernel put\n//! global 1\n//! arg buffer uint 8 zero\n//! arg uint {}\n"


def assembled(instructions) -> bytes:
    words = [0x07230203, 0x00010000, 0, BOUND, 0]
    for code, *operands in instructions:
        words += [(len(operands) + 1) << 16 | code, *operands]
    return struct.pack(f"<{len(words)}I", *words)


class Modules(TestCase):
    def put(self, at, flags=None, instructions=(*HEAD, *TAIL)):
        module = self.write("put.spv", assembled(instructions))
        return run([RUNCASE, self.write("case.cl", LAUNCH.format(at))], flags, {"CASE_IL": module})

    def compiled(self, text, options):
        self.need(CLANG), self.need(TRANSLATOR)
        case = self.write("a folder/case.cl", text)
        return [RUNCASE, case], {"CASE_IL": compile_module(case, self.tmp / "case.spv", options)}

    def test_without_debug_information_a_finding_names_the_argument_and_asks_for_it(self):
        done = self.expect(self.put(9, []), ERROR_STATUS)
        (finding,) = done.of_type("finding")
        self.assertEqual((finding["kind"], finding["kernel"], finding["buffer"]["arg"]), ("out-of-bounds", "put", 0))
        self.assertNotIn("line", finding["access"])
        self.assertIn("compile it with -g", done.err)
        self.assertNotRegex(done.err, r"\bv\d+|lifted")

    def test_a_store_inside_is_proved_and_arrives(self):
        done = self.expect(self.put(7, []))
        self.assertEqual(done.out, self.expect(self.put(7)).out)
        self.assertNotEqual(done.out, self.expect(self.put(6)).out)
        self.assertEqual(done.of_type("summary")[0]["kernels"]["put"].get("proved"), 1)

    def test_a_kernel_is_named_demangled_and_filtered_by_either_name(self):
        symbol = struct.unpack("<2I", b"_ZTS3put") + (0,)
        module = self.write("put.spv", assembled([*HEAD[:3], (15, 6, KERNEL, *symbol), *HEAD[4:], *TAIL]))
        command = [RUNCASE, self.write("case.cl", LAUNCH.format(9).replace("put", "_ZTS3put"))]
        for flag in ("--kernel=put", "--kernel=_ZTS3put"):
            done = self.expect(run(command, [flag], {"CASE_IL": module}), ERROR_STATUS)
            self.assertEqual(done.of_type("finding")[0]["kernel"], "put")
        for flag in ("--skip-kernel=_ZTS*", f"--suppressions={self.write('rules', 'out-of-bounds kernel=_ZTS3put')}"):
            self.assertEqual(run(command, [flag], {"CASE_IL": module}).kinds(), [], flag)

    def test_an_invalid_module_runs_between_guard_bands(self):
        twice = [HEAD[0], HEAD[1], HEAD[2], HEAD[3], HEAD[4], (19, SPARE), *HEAD[5:], *TAIL]
        done = self.expect(self.put(9, [], twice), ERROR_STATUS)
        self.assertRegex(done.of_type("unchecked")[0]["reason"], "SPIR-V is invalid: Duplicate.*guard bands")
        self.assertEqual(done.of_type("finding")[0]["span"], [36, 40])

    def test_what_is_not_modelled_is_named_and_runs_unchanged(self):
        text = LAUNCH.format(3) + "global uint calls;\n"
        text += "kernel void put(global uint *out, uint at) { out[at] = ++calls; }\n"
        command, environment = self.compiled(text, "-g -O2 -cl-std=CL2.0")
        done = self.expect(run(command, [], environment))
        self.assertRegex(done.of_type("unchecked")[0]["reason"], "OpVariable .*'calls'")
        self.assertEqual(done.out, self.expect(run(command, env=environment)).out)

    def test_a_finding_names_the_line_in_an_inlined_helper(self):
        text = LAUNCH.format(8) + "void set(global uint *to, uint at) {\n    to[at] = 1;\n}\n"
        text += "kernel void put(global uint *out, uint at) { set(out, at); }\n"
        for level in ("-O0", "-O2"):
            command, environment = self.compiled(text, f"-g {level}")
            done = self.expect(run(command, [], environment), ERROR_STATUS)
            (finding,) = done.of_type("finding")
            self.assertEqual((finding["access"]["line"], finding["buffer"]["name"]), (6, "out"))
            self.assertIn("to[at] = 1;", done.err)
            self.assertEqual(done.err.count("is optimised, which hides array-bounds"), level == "-O2")

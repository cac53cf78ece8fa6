"""A kernel that comes as SPIR-V has no twin, and runs between guard bands."""

import struct

from harness import ERROR_STATUS, RUNCASE, TestCase, run

UINT, VOID, POINTER, SIGNATURE, KERNEL, OUT, AT, BLOCK, ELEMENT, BOUND = range(1, 11)

# kernel void put(global uint *out, uint at) { out[at] = at; }
INSTRUCTIONS = [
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
    (253,),  # OpReturn
    (56,),  # OpFunctionEnd
]


def module() -> bytes:
    words = [0x07230203, 0x00010000, 0, BOUND, 0]
    for code, *operands in INSTRUCTIONS:
        words += [(len(operands) + 1) << 16 | code, *operands]
    return struct.pack(f"<{len(words)}I", *words)


class SpirV(TestCase):
    def put(self, at, flags=None):
        case = self.write("case.cl", f"//! kernel put\n//! global 1\n//! arg buffer uint 8 zero\n//! arg uint {at}\n")
        return run([RUNCASE, case], flags, {"CASE_IL": self.write("put.spv", module())})

    def test_store_past_the_end(self):
        (finding,) = self.expect(self.put(9, []), ERROR_STATUS).of_type("finding")
        self.assertEqual((finding["kind"], finding["buffer"]["arg"], finding["span"]), ("out-of-bounds", 0, [36, 40]))

    def test_store_inside_arrives_and_is_not_called_checked(self):
        done = self.expect(self.put(7, []))
        self.assertEqual(done.out, self.expect(self.put(7)).out)
        self.assertNotEqual(done.out, self.expect(self.put(6)).out)
        self.assertRegex(done.of_type("unchecked")[0]["reason"], "SPIR-V.*guard bands")

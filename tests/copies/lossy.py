"""Writes small cases, and runs them on a driver that loses marked stores in optimised builds."""

from pathlib import Path

from harness import PROGRAMS, RUNCASE, TestCase, run

LOSSY = {"OPENCL_LAYERS": PROGRAMS / "liblossy_layer.so"}
SCENARIOS = PROGRAMS / "copies"
LOST_STORE = (
    "global int *out",
    "out[i] = i; if (i == 5 || i == 6 || i == 9) { /* lost */ out[i] = -70; }",
    "int 16 zero",
)


class CaseTest(TestCase):
    def case(self, parameters, body, *buffers, before="", lines=("local 4",)):
        header = ["kernel k", "global 16", *lines, *(f"arg buffer {buffer}" for buffer in buffers)]
        source = f"{before}\nkernel void k({parameters}) {{\n    int i = get_global_id(0);\n    {body}\n}}\n"
        return self.write("case.cl", source + "".join(f"//! {line}\n" for line in header))

    def two_platforms(self):
        for name in ("pocl.icd", "rusticl.icd"):
            self.write(f"vendors/{name}", Path(self.need(Path("/etc/OpenCL/vendors", name))).read_bytes())
        return {"OCL_ICD_VENDORS": self.tmp / "vendors", "CASE_PLATFORM": "Portable"}

    def replay(self, case, *flags, env=LOSSY):
        return run([RUNCASE, case], ["--replay", *flags], env)

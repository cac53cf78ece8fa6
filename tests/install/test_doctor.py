"""`clsan doctor`, `register` and `unregister`."""

import re

from example import WithExample
from harness import CLSAN, MISUSE, TOOLS, run


class Doctor(WithExample):
    def loader_with_registry(self):
        (self.tmp / "loader").mkdir()
        (self.tmp / "loader/libOpenCL.so.1").symlink_to(self.need(TOOLS / "tools/lib/libOpenCL.so.1"))
        return {"LD_LIBRARY_PATH": self.tmp / "loader", "OPENCL_LAYER_PATH": self.tmp / "layers"}

    def test_doctor_finds_its_planted_faults(self):
        text = self.expect(run([CLSAN, "doctor"])).out
        self.assertRegex(text, r"loader +/\S+/libOpenCL.so.1")
        self.assertRegex(text, r"clsan, LD_PRELOAD +works")
        self.assertRegex(text, r"checks +out-of-bounds, data-race")

    def test_doctor_gives_the_cure_for_a_missing_driver(self):
        text = self.expect(run([CLSAN, "doctor"], env={"OCL_ICD_VENDORS": self.tmp}), 1).out
        self.assertIn("apt-get install pocl-opencl-icd", text)

    def test_a_registered_clsan_checks_every_program_until_it_is_unregistered(self):
        env = self.loader_with_registry()
        self.assertIn("is now checked", self.expect(run([CLSAN, "register"], env=env)).out)
        self.assertIn("[data-race]", self.expect(run(self.blur("faulty.cl"), env=env)).err)
        self.assertIn("Removed", self.expect(run([CLSAN, "unregister"], env=env)).out)
        self.assertEqual(run(self.blur("faulty.cl"), env=env).err, "")
        self.assertIn("nothing was removed", self.expect(run([CLSAN, "unregister"], env=env)).out)

    def test_register_says_when_the_loader_looks_elsewhere(self):
        text = self.expect(run([CLSAN, "register", self.tmp / "other"], env=self.loader_with_registry())).out
        self.assertIn(f"set OPENCL_LAYER_PATH={self.tmp}/other", text)

    def test_register_says_when_the_loader_has_no_registry(self):
        if not re.search(r"ICD Loader 2\.3\.[01]\)", run([CLSAN, "doctor"], env={"OCL_ICD_VENDORS": self.tmp}).out):
            self.skipTest("the system's loader may have a registry")
        done = self.expect(run([CLSAN, "register"], env={"OPENCL_LAYER_PATH": self.tmp}))
        self.assertIn("has no layer registry", done.err)

    def test_register_names_a_directory_that_it_cannot_write(self):
        self.assertIn("file/clsan.lay", self.expect(run([CLSAN, "register", self.write("file", "")]), MISUSE).err)

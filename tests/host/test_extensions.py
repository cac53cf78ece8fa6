"""Extensions that only the newer drivers have."""

import os

from scenario import ScenarioTest


class Extensions(ScenarioTest):
    def test_svm(self):
        self.same_as_bare("svm_middle")
        self.same_as_bare("svm_stored_pointer")

    def test_usm(self):
        self.same_as_bare("usm")

    def test_command_buffer(self):
        self.same_as_bare("command_buffer", launches=2)

    def test_mutable_command(self):
        self.same_as_bare("mutable_command", launches=2)

    def test_unknown_setter(self):
        if "pocl" not in os.path.basename(os.environ["OCL_ICD_VENDORS"]):
            self.skipTest("only PoCL has cl_ext_buffer_device_address")
        self.expect_unchecked(self.checked("unknown_setter"), "an extension that clsan does not know")

    def test_a_buffer_with_an_address_is_not_copied(self):
        if "pocl" not in os.path.basename(os.environ["OCL_ICD_VENDORS"]):
            self.skipTest("only PoCL has cl_ext_buffer_device_address")
        self.expect_unchecked(
            self.checked("device_address", env={"CLSAN_LLVM_DIR": self.tmp, "CLSAN_CACHE_DIR": self.tmp}), "clang"
        )

    def test_variables_stay_where_they_are_or_clsan_warns(self):
        if "pocl" not in os.path.basename(os.environ["OCL_ICD_VENDORS"]):
            self.skipTest("only PoCL allows variables with no option")
        done = self.expect(self.checked("first_from_callback", "variable"))
        self.assertEqual(done.of_type("summary")[0]["checked"], 0)
        self.assertIn("an earlier launch had to run on the original's", done.err)
        self.assertNotIn("RESULTS MAY BE WRONG", done.err)
        self.assertIn("RESULTS MAY BE WRONG", self.expect(self.checked("unknown_setter", "variable")).err)

"""What only PoCL 7 has: cl_ext_buffer_device_address, and program-scope variables with no option."""

from scenario import ScenarioTest


class PoclOnly(ScenarioTest):
    def test_unknown_setter(self):
        self.expect_unchecked(self.checked("unknown_setter"), "an extension that clsan does not know")

    def test_a_buffer_with_an_address_is_not_copied(self):
        self.expect_unchecked(
            self.checked("device_address", env={"CLSAN_LLVM_DIR": self.tmp, "CLSAN_CACHE_DIR": self.tmp}), "clang"
        )

    def test_variables_stay_where_they_are_or_clsan_warns(self):
        done = self.expect(self.checked("first_from_callback", "variable"))
        self.assertEqual(done.of_type("summary")[0]["checked"], 0)
        self.assertIn("an earlier launch had to run on the original's", done.err)
        self.assertNotIn("RESULTS MAY BE WRONG", done.err)
        self.assertIn("RESULTS MAY BE WRONG", self.expect(self.checked("unknown_setter", "variable")).err)

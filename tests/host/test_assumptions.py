"""What the specification allows a driver, and Intel's runtime makes use of."""

from scenario import ODD, ScenarioTest


class Assumptions(ScenarioTest):
    def test_nothing_is_built_in_a_callback(self):
        for _ in ("cold", "warm"):
            done = self.expect(self.checked("first_from_callback", env={"CLSAN_CACHE_DIR": self.tmp}))
            self.assertEqual((done.kinds(), done.of_type("summary")[0]["checked"]), (["out-of-bounds"], 2))
            self.assertIn("callback", done.coverage_fault())

    def test_variables_stay_with_the_twin(self):
        done = self.expect(self.checked("variables_and_malloc"))
        self.assertEqual(done.kinds(), [])
        self.assertIn("did not see allocated", done.coverage_fault())

    def test_a_twin_keeps_the_size_of_sub_groups(self):
        self.assertIsNone(self.expect(self.checked("sub_groups")).coverage_fault())
        self.expect_unchecked(self.checked("sub_groups", env=ODD), "size of sub-group")

"""What the host wrote counts as initialised, exactly; and memory that is no buffer is checked too."""

from scenario import ODD, ScenarioTest


class Memory(ScenarioTest):
    def test_host_writes(self):
        for way in ["write", "fill", "map", "copy", "sub-buffer", "rectangles"]:
            for scenario, kinds in [("filled", []), ("nearly_filled", ["uninitialized-read"])]:
                with self.subTest(way=way, scenario=scenario):
                    done = self.expect(self.checked(scenario, way))
                    self.assertIsNone(done.coverage_fault())
                    self.assertEqual(done.kinds(), kinds)

    def test_svm_middle(self):
        self.same_as_bare("svm_middle")

    def test_svm_stored_pointer(self):
        self.same_as_bare("svm_stored_pointer")

    def test_command_buffer_of_the_old_form(self):
        self.same_as_bare("command_buffer", "old", launches=2)

    def test_svm_that_is_freed_later(self):
        self.same_as_bare("svm_freed_later")
        self.assertEqual(self.checked("svm_freed_later", "after").kinds(), ["use-after-release"])

    def test_a_buffer_on_svm_is_that_svm(self):
        self.assertEqual(self.expect(self.checked("buffer_on_svm", "0")).kinds(), [])
        self.assertEqual(self.expect(self.checked("buffer_on_svm", "1")).kinds(), ["data-race"])

    def test_levels_of_a_mipmap_do_not_race(self):
        self.assertEqual(self.expect(self.checked("two_levels")).kinds(), ["command-race"])
        self.assertEqual(self.expect(self.checked("two_levels", env=ODD)).kinds(), [])

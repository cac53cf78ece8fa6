"""Extensions that only the newer drivers have."""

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

"""Launches are checked from source, however the application came by its kernel."""

from pathlib import Path

import harness
from scenario import SCENARIOS, ScenarioTest


class Programs(ScenarioTest):
    def test_compiled_and_linked(self):
        self.same_as_bare("linked")

    def test_build_callback(self):
        self.same_as_bare("build_callback")

    def test_rebuilt(self):
        self.same_as_bare("rebuilt", launches=2)

    def test_cloned(self):
        self.same_as_bare("cloned")

    def test_several_strings(self):
        self.same_as_bare("several_strings")

    def test_two_devices(self):
        self.same_as_bare("two_devices", launches=2, env={"POCL_DEVICES": "pthread pthread"})

    def test_two_platforms(self):
        for name in ["pocl.icd", "rusticl.icd"]:
            (self.tmp / name).symlink_to(self.need(Path("/etc/OpenCL/vendors", name)))
        self.same_as_bare("two_platforms", launches=2, env={"OCL_ICD_VENDORS": self.tmp})

    def test_binary_saved_under_clsan(self):
        binary, env = self.tmp / "kernel.bin", {"CLSAN_CACHE_DIR": self.tmp / "cache"}
        self.expect_overrun(self.checked("save_binary", binary, env=env))
        self.expect_overrun(self.checked("load_binary", binary, env=env))
        self.expect(harness.run([SCENARIOS, "load_binary", binary]))
        kept = [self.tmp / "cache", *(self.tmp / "cache").rglob("*")]
        self.assertEqual([path for path in kept if path.stat().st_mode & 0o077], [])

    def test_binary_saved_before_clsan(self):
        binary = self.tmp / "kernel.bin"
        self.expect(harness.run([SCENARIOS, "save_binary", binary]))
        done = self.checked("load_binary", binary, env={"CLSAN_CACHE_DIR": self.tmp / "cache"})
        self.expect_unchecked(done, "clear that once")

"""Applications that cached binaries without clsan are checked all the same, and their caches are left alone."""

import shutil
from pathlib import Path

from harness import run
from scenario import SCENARIOS, ScenarioTest

SWITCHES = ["sh", "-c", 'echo "$PYOPENCL_NO_CACHE ${OPENCV_OPENCL_CACHE_DIR##*/} $XDG_CACHE_HOME"']


class Caches(ScenarioTest):
    def test_only_switches_that_the_user_left_unset(self):
        env = {"XDG_CACHE_HOME": "/mine"}
        self.assertEqual(run(SWITCHES, [], env).out, "1 caches /mine\n")
        self.assertEqual(run(SWITCHES, [], {**env, "OPENCV_OPENCL_CACHE_DIR": "/own"}).out, "1 own /mine\n")

    def test_pools_are_switched_off(self):
        pools = ["sh", "-c", "echo $OPENCV_OPENCL_BUFFERPOOL_LIMIT $OPENCV_OPENCL_SVM_BUFFERPOOL_LIMIT $AF_MEM_DEBUG"]
        self.assertEqual(run(pools, []).out, "0 0 1\n")

    def test_hashcat_alone_gets_a_folder_for_the_run(self):
        program = shutil.copy(SCENARIOS, self.tmp / "hashcat")
        before, after, _ = self.expect(run([program, "cache_home"], [], {"XDG_CACHE_HOME": self.tmp})).out.splitlines()
        self.assertEqual((Path(before).name, after), ("caches", str(self.tmp)))
        self.assertFalse(Path(before).parent.exists())

    def test_an_installed_hashcat_keeps_its_folder_until_its_sources_change(self):
        def folder_of_a_run():
            folder = Path(self.expect(run([program, "cache_home"], [], env)).out.splitlines()[0])
            (folder / "kernels").rmdir()
            return folder

        env = {"XDG_CACHE_HOME": self.tmp, "CLSAN_CACHE_DIR": self.tmp / "cache"}
        self.write("share/hashcat/OpenCL/m00000.cl", "")
        program = shutil.copy(SCENARIOS, self.write("bin/hashcat", ""))
        folder = folder_of_a_run()
        unknown = self.write(f"cache/{folder.name}/hashcat/kernels/m00000.kernel", "a binary with no source")
        self.assertEqual((folder_of_a_run(), unknown.exists()), (self.tmp / "cache" / folder.name, False))
        self.write("share/hashcat/OpenCL/m00000.cl", "// edited")
        self.assertNotEqual(folder_of_a_run(), folder)

"""Real applications give their right results under clsan, with every launch checked and only the known findings."""

import re
from pathlib import Path

from harness import TestCase, run


class Applications(TestCase):
    def faulty_kernels(self, name, *flags):
        """Runs a script, and returns the kernels in which errors were found."""
        script = Path(__file__).with_name(f"{name}.sh")
        packages = re.findall(r"^# needs: (.*)", script.read_text(), re.MULTILINE)[0].split()
        if run(["dpkg", "--status", *packages]).status:
            self.skipTest(f"it needs {' '.join(packages)}")
        done = self.expect(run([script], ["--error-exitcode=0", *flags], timeout=580))
        self.assertIn(f"{name} ok", done.out)
        self.assertIsNone(done.coverage_fault())
        return {finding.get("kernel") for finding in done.of_type("finding") if finding["severity"] == "error"}

    def test_boost_compute(self):
        self.assertEqual(self.faulty_kernels("boost_compute"), set())

    def test_clblast(self):
        self.assertEqual(self.faulty_kernels("clblast"), set())

    def test_clblast_replayed(self):
        self.assertEqual(self.faulty_kernels("clblast", "--replay"), set())

    def test_clfft(self):
        self.assertLessEqual(self.faulty_kernels("clfft"), {"fft_fwd"})

    def test_clpeak(self):
        self.assertEqual(self.faulty_kernels("clpeak"), set())

    def test_ffmpeg(self):
        self.assertEqual(self.faulty_kernels("ffmpeg"), set())

    def test_hashcat(self):
        self.assertEqual(self.faulty_kernels("hashcat"), {"gpu_bzero", "r_markov"})

    def test_hcxkeys(self):
        self.assertEqual(self.faulty_kernels("hcxkeys"), set())

    def test_opencv(self):
        self.assertEqual(self.faulty_kernels("opencv"), {"stage2_hysteresis"})

    def test_openmm(self):
        self.assertEqual(self.faulty_kernels("openmm"), {"integrateVerletPart2"})

    def test_piglit(self):
        self.assertEqual(self.faulty_kernels("piglit"), {"opencl_pmk_kernel", "kernel_fun"})

    def test_pyopencl(self):
        self.assertLessEqual(self.faulty_kernels("pyopencl", "--no-built-in-suppressions"), {"scan_lev1", "scan_lev2"})

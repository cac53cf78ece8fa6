"""The example application, and an installed clsan to run it under."""

from harness import BUILD, ROOT, TestCase, run

EXAMPLE = ROOT / "examples/blur"


class WithExample(TestCase):
    def blur(self, kernel):
        if not (self.tmp / "blur").exists():
            self.expect(run(["cc", "-o", self.tmp / "blur", EXAMPLE / "blur.c", "-lOpenCL"]))
        return [self.tmp / "blur", EXAMPLE / kernel]

    def install(self):
        """Installs, and then moves the tree to a path that is hard to quote."""
        self.expect(run(["cmake", "--install", BUILD, "--prefix", self.tmp / "first"]))
        return (self.tmp / "first").rename(self.tmp / "my tools")

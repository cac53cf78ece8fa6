"""Builds and runs histogram.c."""

from pathlib import Path

from harness import TestCase, run

HERE = Path(__file__).resolve().parent
HOST, HEADER = HERE / "histogram.c", HERE / "histogram.cl"


def line_of(file, words):
    return next(number for number, line in enumerate(file.read_text().splitlines(), 1) if words in line)


class Histogram(TestCase):
    def setUp(self):
        super().setUp()
        self.program = self.tmp / "histogram"
        self.expect(run(["cc", "-g", f'-DHEADERS="{HERE}"', "-o", self.program, HOST.name, "-lOpenCL"], cwd=HERE))

    def checked(self, *flags, mode="", cwd=HERE):
        return run([self.program, mode], flags, {"ASAN_OPTIONS": "detect_leaks=0:handle_segv=0"}, cwd=cwd)

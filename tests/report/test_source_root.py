"""--source-root finds the file that a kernel's text came from."""

import json

from harness import TestCase, run
from steps import RACE, SOURCE, WRITE, emit, moved


class SourceRoot(TestCase):
    def place(self, finding=RACE):
        """The file, line and column that SARIF gives the finding, or None if it names no file under the root."""
        self.done = run(emit(finding), ["--source-root", self.tmp, "--sarif", self.tmp / "out.sarif"])
        (result,) = json.loads((self.tmp / "out.sarif").read_text())["runs"][0]["results"]
        place = result["locations"][0]["physicalLocation"]
        if "uriBaseId" not in place["artifactLocation"]:
            return None
        return place["artifactLocation"]["uri"], place["region"]["startLine"], place["region"]["startColumn"]

    def test_a_file_behind_a_prelude(self):
        self.write("src/shift.cl", "\ufeff// A licence.\r\n" + SOURCE.replace("\n", "\r\n"))
        self.write("src/near.cl", SOURCE.replace("i + 1", "i + 2"))
        self.assertEqual(self.place(moved(RACE, "#define A 1\n#define B 2\n#define C 3\n")), ("src/shift.cl", 5, 5))

    def test_string_literals_in_c(self):
        literals = "".join(f'  "{line}\\n"\n' for line in SOURCE.splitlines())
        self.write("host.c", f"#include <CL/cl.h>\nconst char *source =\n{literals};\n")
        self.assertEqual(self.place(), ("host.c", 6, 8))

    def test_a_kernel_that_a_macro_made_into_one_line(self):
        self.write("host.c", f"const char *source = STRINGIFY(\n{SOURCE});\n")
        source = " ".join(SOURCE.split())
        access = {**WRITE, "line": 1, "column": source.index("cells[i] =") + 1}
        self.assertEqual(self.place({**RACE, "source": source, "access": access, "other": None}), ("host.c", 5, 5))

    def test_the_original_wins_over_its_copies(self):
        for name in ("kernels/shift.cl", "build/shift.cl", ".cache/shift.cl"):
            self.write(name, SOURCE)
        self.write("build/CMakeCache.txt", "")
        self.write("generated.h", f'const char *source = R"({SOURCE})";')
        self.assertEqual(self.place(), ("kernels/shift.cl", 4, 5))

    def test_an_included_file_is_named_from_the_root(self):
        header = self.write("include/shift.h", SOURCE)
        self.assertEqual(self.place({**RACE, "access": {**WRITE, "file": str(header)}}), ("include/shift.h", 4, 5))

    def test_nothing_is_guessed(self):
        self.write("one_line.cl", "    cells[i] = next * n;\n")
        self.assertIsNone(self.place())
        self.assertIn("in no file", self.done.err)
        self.write("a.cl", SOURCE)
        self.write("b.cl", SOURCE)
        self.assertIsNone(self.place())
        self.assertIn("in several files", self.done.err)

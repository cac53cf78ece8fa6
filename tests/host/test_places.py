"""The helper that names the places in a host program."""

import json
import subprocess

from harness import LIBRARY, TestCase


def output_of(*command, **more):
    return subprocess.run(command, check=True, capture_output=True, text=True, **more).stdout


class Places(TestCase):
    def test_debug_information_in_a_file_of_its_own(self):
        program, debug = self.tmp / "program", self.write(".debug/program.dbg", "")
        output_of(self.need("cc"), "-g", "-o", program, self.write("program.c", "\n\nint main(void) { return 0; }\n"))
        address = next(int(line[:16], 16) for line in output_of("nm", program).splitlines() if line.endswith(" main"))
        output_of(self.need("objcopy"), "--only-keep-debug", program, debug)
        output_of("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", program)
        answer = output_of(LIBRARY.parent / "clsan/clsan-places", input=json.dumps([[str(program), address]]))
        self.assertEqual([(frame["function"], frame["line"]) for frame in json.loads(answer)], [("main", 3)])

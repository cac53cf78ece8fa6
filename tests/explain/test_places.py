"""Every output gives the user's own file and line, the call that did it, and one count."""

import json
import re
import shutil

from example import HEADER, HERE, HOST, Histogram, line_of
from harness import CLSAN, ERROR_STATUS, LIBRARY, run

PLACES = [
    f"histogram.cl:{line_of(HEADER, '// the overrun')}:5",
    f"histogram.c:{line_of(HOST, '// the faulty call')}:34",
    f"histogram.c:{line_of(HOST, 'int value = data')}:38",
]


def places(text):
    return re.findall(r"^(\S+:\d+:\d+): (?:error|note): (?!\d+ times)", text, re.MULTILINE)


class Places(Histogram):
    def test_a_run_its_report_and_its_rerun_name_the_same_lines(self):
        stored, saved, sarif = self.tmp / "run.jsonl", self.tmp / "saved", self.tmp / "run.sarif"
        live = self.checked("--json", stored, "--save-launch", saved, "--sarif", sarif, "--source-root", HERE)
        self.assertEqual(places(live.err), PLACES)
        self.assertIn("note: this is in 'bump', called here", live.err)
        self.assertEqual(places(run([CLSAN, "report", stored], cwd=HERE).out), PLACES)
        self.assertEqual(places(run([CLSAN, "rerun", saved], cwd=HERE).err), PLACES)
        self.assertEqual(places(run([CLSAN, "report", stored], cwd=self.tmp).out), [f"{HERE}/{at}" for at in PLACES])
        (result,) = json.loads(sarif.read_text())["runs"][0]["results"]
        related = [each["physicalLocation"] for each in result["locations"] + result["relatedLocations"]]
        written = [
            f"{at['artifactLocation']['uri']}:{at['region']['startLine']}:{at['region']['startColumn']}"
            for at in related
        ]
        self.assertEqual(written, PLACES)

    def test_the_file_is_found_with_no_flag_and_by_the_bare_library(self):
        done = run([self.program], env={"OPENCL_LAYERS": LIBRARY}, cwd=self.tmp)
        self.assertEqual(places(done.err), [f"{HERE}/{at}" for at in PLACES])

    def test_an_edited_saved_source_is_named_itself(self):
        self.checked("--save-launch", self.tmp / "saved")
        (source,) = self.tmp.glob("saved/*/source-0.cl")
        source.write_text("// tried\n" + source.read_text())
        again = self.expect(run([CLSAN, "rerun", "saved"], cwd=self.tmp), ERROR_STATUS)
        self.assertEqual(places(again.err)[0], f"{source.relative_to(self.tmp)}:{line_of(source, 'atomic_inc')}:5")

    def test_the_terminal_and_the_report_give_one_total(self):
        live = self.checked("--json", self.tmp / "run.jsonl")
        for text in live.err, run([CLSAN, "report", self.tmp / "run.jsonl"]).out:
            self.assertEqual(
                re.findall(r"\d+ times[a-z ]*[a-z]", text), ["30 times in this launch", "300 times in all"]
            )
        twice = run(["sh", "-c", '"$0"; "$0"', self.program], [])
        self.assertIn("600 times in all", twice.err)

    def test_only_the_first_launch_of_a_finding_is_saved_under_its_name(self):
        name = "histogram-out-of-bounds-bins"
        done = run(["sh", "-c", '"$0"; "$0"', self.program], ["--save-launch", "saved"], cwd=self.tmp)
        self.assertEqual([folder.name for folder in self.tmp.glob("saved/*")], [name])
        self.assertIn(f"  the launch is saved, for 'clsan rerun', in saved/{name}\n  why:", done.err)
        self.assertEqual(done.of_type("finding")[0]["saved_in"], str(self.tmp / "saved" / name))

        shutil.rmtree(self.tmp / "saved" / name)
        mine = self.write(f"saved/{name}/launch.json", "{}")
        self.assertIn(f"in saved/{name}-2\n", self.checked("--save-launch", "saved", cwd=self.tmp).err)
        self.assertEqual(mine.read_text(), "{}")

"""include/clsan.h, from C and from C++."""

import json
import shutil

from harness import BUILD, CLSAN, ERROR_STATUS, LIBRARY, PROGRAMS, ROOT, TestCase, read_records, run

PROGRAM = PROGRAMS / "api"
PLACES = ("buffer", "sub-buffer", "svm")


class Api(TestCase):
    def silent(self, scenario, places):
        done = self.expect(run([PROGRAM, scenario], [], {"PLACES": places}))
        self.assertEqual((done.out, done.kinds(), done.of_type("unchecked")), ("done\n", [], []), done.err)

    def twins(self, scenario, kind, **facts):
        """The scenario is silent, and its faulty twin has one finding. Returns those."""
        findings = []
        for places in PLACES:
            with self.subTest(scenario, places=places):
                self.silent(scenario, places)
                done = run([PROGRAM, scenario, "faulty"], [], {"PLACES": places})
                self.assertEqual((done.out, done.kinds(), done.of_type("unchecked")), ("done\n", [kind], []), done.err)
                findings += done.of_type("finding")
                self.assertEqual({key: findings[-1].get(key) for key in facts}, facts)
        return findings

    def test_slack_is_out_of_bounds(self):
        for finding in self.twins("slack", "out-of-bounds", offset=40):
            self.assertEqual((finding["buffer"]["size"], finding["buffer"]["label"]), (40, "weights"))
            self.assertGreaterEqual(finding["buffer"]["whole_size"], 1024)
            self.assertEqual(finding["created_in"]["function"], "handed_out")
        self.twins("slack_after_the_argument_was_set", "out-of-bounds", offset=40)
        self.twins("slack_in_a_transfer", "bad-transfer", excess=1)

    def test_a_recycled_block_is_unset(self):
        self.twins("recycled", "uninitialized-read", offset=36)
        self.twins("recycled_before_a_wait", "uninitialized-read")
        self.twins("neighbour_keeps_its_data", "uninitialized-read")
        self.twins("offsets_into_one_buffer", "uninitialized-read", offset=36)
        self.twins("handed_out_while_mapped", "uninitialized-read")

    def test_a_returned_block_is_released(self):
        self.twins("returned", "use-after-release", misuse="returned")
        self.twins("recycled_across_queues", "command-race")

    def test_nonsense_is_ignored(self):
        for places in PLACES:
            self.silent("nonsense_is_ignored", places)

    def test_threads(self):
        self.silent("threads", "svm")

    def assert_labelled(self, output):
        self.assertTrue(output.startswith("held up: 0\n4 errors; 8 of 8\n"), output)
        self.assertIn("\n  during first\n", output)
        records = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
        self.assertEqual([(r.get("label"), r["count"]) for r in records], [("again", 2), ("again", 2), (None, 2)])

    def test_each_label_reports_a_place_again(self):
        stored, merged = self.tmp / "run.jsonl", self.tmp / "merged.jsonl"
        self.assert_labelled(self.expect(run([PROGRAM, "labels"], ["--json", stored]), ERROR_STATUS).out)
        self.assertIn("during first, again\n", run([CLSAN, "report", stored, "--json", merged]).out)
        (finding,) = (record for record in read_records(merged) if record["type"] == "finding")
        self.assertEqual((finding["count"], finding["other_labels"]), (8, ["again"]))

    def test_each_way_in_answers(self):
        shutil.copytree(BUILD / "lib", self.tmp / "lib")
        for way in ({"OPENCL_LAYERS": LIBRARY}, {"LD_PRELOAD": LIBRARY, "OPENCL_LAYERS": self.tmp / "lib/libclsan.so"}):
            self.assert_labelled(self.expect(run([PROGRAM, "labels"], env=way)).out)

    def test_without_clsan_the_calls_do_nothing(self):
        self.assertEqual(self.expect(run([PROGRAM, "labels"])).out, "held up: 0\n0 errors; 0 of 0\ndone\n")
        self.assertEqual(self.expect(run([PROGRAM, "recycled"], env={"PLACES": "svm"})).out, "done\n")

    def test_the_header_is_strict_c_and_cpp(self):
        source = self.write("use.c", "#include <clsan.h>\nint main(void) { return clsan_is_loaded(); }\n")
        for compiler in (["cc", "-std=c99"], ["clang-19", "-xc++", "-std=c++11"]):
            flags = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{ROOT}/include"]
            self.expect(run([*compiler, *flags, source, "-o", self.tmp / "use"]))
            self.expect(run([self.tmp / "use"]), 0)

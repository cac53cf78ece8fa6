"""Accepting known findings, by file and by comment."""

import json
import xml.etree.ElementTree as ET

from harness import CLSAN, ERROR_STATUS, MISUSE, TestCase, run
from steps import LAUNCH, OVERRUN, RACE, READ, SOURCE, UNCHECKED, WRITE, emit, moved, report

LONGER = SOURCE + "    cells[0] = 1;\n    cells[1] = 2;\n"
THIRD, FOURTH = {**WRITE, "line": 6}, {**WRITE, "line": 7}


def race(access, other, buffer="cells"):
    sides = {"access": access, "other": other or {"op": "read", "item": 5}}
    return {**RACE, **sides, "source": LONGER, "buffer": buffer}


class Suppressions(TestCase):
    def under(self, rules, *steps):
        return run(emit(*steps), ["--suppressions", self.write("known.supp", rules)])

    def test_a_rule_accepts_only_what_it_names(self):
        for rule, is_accepted in [
            ("data-race", True),
            ("out-of-bounds", False),
            ("out-of-bounds, data-race kernel=sh*", True),
            ("all kernel=shif", False),
            ("data-race program=emit buffer=cells", True),
            ("data-race program=other", False),
            ('data-race source="cells[i]=next"', True),
            ('data-race source="next = cells[i + 1]"', True),
            ('data-race source="ells[i]"', False),
            ('data-race source="cells[i] =" other-source="int next"', True),
            ('data-race source="int next" other-source="cells[i] ="', True),
            ('data-race source="int next" other-source="int next"', False),
            ("data-race kernel=?h[i]f* buffer=*l*s program=e\\mit", True),
            ("data-race kernel=Shift", False),
            ("data-race call=clFinish", False),
        ]:
            with self.subTest(rule):
                self.expect(self.under(rule, RACE), 0 if is_accepted else ERROR_STATUS)

    def test_generated_rules_survive_moved_lines_and_hide_nothing_new(self):
        run(emit(RACE), ["--gen-suppressions", self.tmp / "new.supp"])
        done = self.under((self.tmp / "new.supp").read_text(), moved(RACE, "\n#define N 3\n"), OVERRUN)
        self.assertEqual((done.kinds(), done.of_type("summary")[0]["suppressed"]), (["out-of-bounds"], 1))
        self.assertNotIn("never used", done.err)

    def test_generating_into_the_file_in_use_keeps_its_rules(self):
        known = self.write("known.supp", "data-race")
        run(emit(RACE, OVERRUN), ["--suppressions", known, "--gen-suppressions", known])
        self.expect(run(emit(RACE, OVERRUN), ["--suppressions", known]))

    def test_a_program_id_tells_apart_kernels_of_one_name(self):
        small, large = moved(RACE, "#define N 8\n"), moved(RACE, "#define N 64\n")
        program = run(emit(small), []).of_type("finding")[0]["program"]
        self.expect(self.under(f"data-race program={program}", moved(small, "// moved\n\n")), 0)
        self.expect(self.under(f"data-race program={program}", large), ERROR_STATUS)

    def test_a_file_reads_the_same_however_it_was_saved(self):
        rules = "# known\ndata-race kernel=shift\nout-of-bounds buffer=cells # the halo\n"
        for saved in (
            rules.replace("\n", "\r\n"),
            rules.replace("\n", "\r"),
            "\ufeff" + rules.removeprefix("# known\n"),
            rules.replace("\n", " \n\n\t"),
            rules.replace("data-race kernel=", "Data-Race KERNEL = ").rstrip(),
            rules.replace("known", "connu \xe0").encode("latin-1"),
        ):
            with self.subTest(saved):
                self.expect(self.under(saved, RACE, OVERRUN))

    def test_a_wrong_line_is_named_and_the_program_is_not_run(self):
        for line in ("data-rase", "data-race kernal=x", 'data-race source="x', "data-race kernel="):
            done = self.expect(self.under(f"# known\r\n\r\n{line}\r\n", RACE), MISUSE)
            self.assertIn("known.supp:3:", done.err)
            self.assertEqual(done.records, [])
        self.assertIn("UTF-16", self.expect(self.under("data-race".encode("utf-16"), RACE), MISUSE).err)

    def test_unused_rules_get_one_notice(self):
        text = self.under("data-race\nshift-wraps\nleak\nall kernel=x\n", RACE).err
        self.assertEqual(text.count("never used"), 1)
        self.assertIn("known.supp:2: this suppression was never used, like 2 more", text)

    def test_a_comment_accepts_its_kind_on_its_line(self):
        def with_comment(finding, comment):
            return {**finding, "source": SOURCE.replace("1];", f"1]; {comment}")}

        comment = "// clsan: ignore data-race (the value is only a hint)"
        done = run(emit(with_comment(RACE, comment), with_comment(OVERRUN, comment)), [])
        self.assertEqual(done.kinds(), ["out-of-bounds"])
        self.expect(run(emit(with_comment(RACE, 'printf("// clsan: ignore data-race");')), []), ERROR_STATUS)

    def test_report_applies_rules_afterwards(self):
        run(emit(RACE), ["--json", self.tmp / "run.jsonl"])
        done = self.expect(report(self.tmp / "run.jsonl", "--suppressions", self.write("known.supp", "data-race")))
        self.assertIn("0 errors, 0 warnings, 1 suppressed", done.out)

    def test_built_in_rules_can_be_turned_off(self):
        source = "\n\npsc_interval_results[psc_GID_0] = psc_partial_scan_buffer[psc_interval_end - 1];\nx = 1;"
        finding = {**RACE, "kind": "missing-fence", "kernel": "scan_lev1", "source": source}
        self.assertEqual(
            run(emit(finding), []).err, "clsan: 0 errors, 0 warnings, 1 suppressed; 0 of 0 launches checked\n"
        )
        self.assertEqual(run(emit(finding), ["--no-built-in-suppressions"]).kinds(), ["missing-fence"])

    def baseline(self, *steps):
        run(emit(*steps), ["--gen-suppressions", self.tmp / "new.supp"])
        return (self.tmp / "new.supp").read_text()

    def test_generated_rules_name_the_buffer_and_both_sides(self):
        rules = self.baseline(race(WRITE, READ))
        for known in (race(WRITE, READ), race(READ, WRITE), race(WRITE, None), race(READ, None)):
            self.expect(self.under(rules, known))
        for new in (race(WRITE, READ, "halo"), race(WRITE, THIRD), race(THIRD, READ), race(WRITE, WRITE)):
            self.expect(self.under(rules, race(WRITE, READ), new), ERROR_STATUS)

    def test_generated_rules_cover_repeats_and_other_schedules(self):
        seen = [
            race(WRITE, READ),
            race(WRITE, READ, "ha[l]o*"),
            race(THIRD, READ),
            {**race(READ, WRITE), "kernel": "k"},
        ]
        by_library = self.tmp / "library.supp"
        run(emit(*seen), env={"CLSAN_OPTIONS": f"gen-suppressions={by_library}"})
        for rules in (self.baseline(*seen), by_library.read_text()):
            self.expect(self.under(rules, *seen, race(WRITE, THIRD)))
            for new in (race(FOURTH, READ), race(THIRD, READ, "ha[l]o*"), race(WRITE, READ, "halo")):
                self.expect(self.under(rules, new), ERROR_STATUS)

    def test_report_finds_a_new_buffer_among_the_repeats(self):
        known = self.write("known.supp", self.baseline(RACE))
        run(emit(RACE, {**RACE, "buffer": "halo"}), ["--json", self.tmp / "run.jsonl"])
        report(self.tmp / "run.jsonl", "--json", self.tmp / "merged.jsonl")
        for stored in ("run.jsonl", "merged.jsonl"):
            self.expect(report(self.tmp / stored, "--suppressions", known), ERROR_STATUS)

    def test_a_rule_without_a_line_names_the_caller(self):
        call = {"kind": "bad-transfer", "caller": "operator[]"}
        rules = self.baseline(call)
        self.expect(self.under(rules, call))
        self.expect(self.under(rules, {**call, "caller": "main"}), ERROR_STATUS)

    def test_sarif_and_junit_show_what_is_suppressed(self):
        ignored = {**OVERRUN, "kernel": "k", "source": SOURCE.replace("1];", "1]; // clsan: ignore all")}
        known, outputs = self.write("known.supp", "\ndata-race"), ["--sarif=out.sarif", "--junit=out.xml"]
        steps = emit(RACE, LAUNCH, ignored, {**OVERRUN, "kernel": "new"})
        run(steps, ["--json=plain.jsonl"], cwd=self.tmp)
        for command in (
            [CLSAN, "--json=run.jsonl", "--suppressions", known, *outputs, "--", *steps],
            [CLSAN, "report", "run.jsonl", "--json=merged.jsonl", *outputs],
            [CLSAN, "report", "merged.jsonl", *outputs],
            [CLSAN, "report", "plain.jsonl", "--suppressions", known, *outputs],
        ):
            done = self.expect(run(command, cwd=self.tmp), ERROR_STATUS)
            self.assertIn("1 error, 0 warnings, 2 suppressed", done.out + done.err)
            results = json.loads((self.tmp / "out.sarif").read_text())["runs"][0]["results"]
            self.assertEqual(
                [result["suppressions"] for result in results],
                [[], [{"kind": "inSource"}], [{"kind": "external", "justification": "known.supp:2"}]],
            )
            cases = {case.get("classname"): case[0].tag for case in ET.parse(self.tmp / "out.xml").iter("testcase")}
            self.assertEqual(cases, {"clsan.new": "failure", "clsan.k": "skipped", "clsan.shift": "skipped"})

    def test_pruning_removes_only_what_had_its_chance(self):
        kept = "\ufeff# ours\r\n\r\n# two\r\ndata-race\r\n{}\r\n{}leak\r\nall kernel=ff*"
        before = kept.format("  out-of-bounds kernel=gone\r\n", "# stale\r\ndata-race kernel=gone\r\n\r\n")
        known = self.write("known.supp", before)
        flags = ["--suppressions", known, "--prune-suppressions"]
        for cut_short in (emit(RACE, {"crash": True}), ["true"]):
            self.assertIn("no suppressions were pruned", run(cut_short, flags).err)
            self.assertEqual(known.read_bytes().decode(), before)
        self.assertIn("pruned 2 unused", self.expect(run(emit(RACE, UNCHECKED), flags)).err)
        self.assertEqual(known.read_bytes().decode(), kept.format("", ""))

    def test_a_write_that_is_cut_short_leaves_the_old_file(self):
        run(emit(OVERRUN), ["--json", self.tmp / "run.jsonl"])
        known = self.write("known.supp", "leak\n")
        known.chmod(0o640)
        (self.tmp / "link").symlink_to(known)
        command = [CLSAN, "report", self.tmp / "run.jsonl", "--gen-suppressions", self.tmp / "link"]
        self.assertIn("cannot write", self.expect(run(["prlimit", "--fsize=20", *command]), MISUSE).err)
        run(emit(OVERRUN, {"file_size": 20}), env={"CLSAN_OPTIONS": f"gen-suppressions={known}"})
        self.assertEqual((known.read_text(), len(list(self.tmp.iterdir()))), ("leak\n", 3))
        run([*command, "--suppressions", known])
        self.assertRegex(known.read_text(), "^leak\n\n# .*\nout-of-bounds kernel=shift buffer=cells source=")
        self.assertEqual(known.stat().st_mode & 0o777, 0o640)

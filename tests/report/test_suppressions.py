"""Accepting known findings, by file and by comment."""

from harness import ERROR_STATUS, MISUSE, TestCase, run
from steps import OVERRUN, RACE, SOURCE, emit, moved, report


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

    def test_an_unused_rule_gets_one_notice(self):
        text = self.under("data-race\nshift-wraps\n", RACE).err
        self.assertEqual(text.count("never used"), 1)
        self.assertIn("known.supp:2: this suppression was never used", text)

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

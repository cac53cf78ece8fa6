"""What each release wrote and offered still works. A folder here is a release's commit, and is never changed."""

from pathlib import Path

from harness import CLSAN, ERROR_STATUS, LIBRARY, RUNCASE, TestCase, read_records, run

RELEASES = [report.parent for report in Path(__file__).parent.glob("*/report.jsonl")]


def findings(records):
    """Without the fields that name the process that wrote them."""
    chosen = [record for record in records if record["type"] == "finding"]
    return [{key: value for key, value in record.items() if key not in ("id", "pid", "pids")} for record in chosen]


def places(records):
    return [(finding["kind"], finding["access"]["line"]) for finding in findings(records)]


class Released(TestCase):
    def setUp(self):
        super().setUp()
        self.assertTrue(RELEASES)

    def convert(self, command, stored):
        output = self.tmp / "again.jsonl"
        self.expect(run([CLSAN, command, "--json", output, stored]), ERROR_STATUS)
        return read_records(output)

    def test_reports_are_read_whole(self):
        for release in RELEASES:
            report = release / "report.jsonl"
            self.assertEqual(findings(self.convert("report", report)), findings(read_records(report)))

    def test_saved_launches_give_their_findings(self):
        for release in RELEASES:
            again = self.convert("rerun", release / "saved")
            self.assertEqual(places(again), places(read_records(release / "report.jsonl")))

    def test_suppressions_still_match(self):
        for release in RELEASES:
            done = self.expect(run([RUNCASE, release / "faults.cl"], ["--suppressions", release / "known.supp"]))
            self.assertEqual(done.of_type("summary")[0]["suppressed"], 2)

    def test_flags_and_symbols_remain(self):
        usage = run([CLSAN, "--help"]).out
        symbols = run(["nm", "-D", "--defined-only", "--just-symbols", LIBRARY]).out.split()
        for release in RELEASES:
            for flag in (release / "flags.txt").read_text().split():
                self.assertRegex(usage, rf"\s{flag}\b")
            released = set((release / "symbols.txt").read_text().split())
            self.assertLessEqual(released, {symbol.split("@")[0] for symbol in symbols})

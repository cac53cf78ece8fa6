"""A finding fails the run whatever happens to its record, and so does a record that is lost."""

import json
import os
import shlex
from xml.etree import ElementTree

from harness import CLSAN, ERROR_STATUS, MISUSE, TestCase, read_records, run
from steps import LAUNCH, RACE, emit, report

OUTPUTS = ["--junit=out.xml", "--sarif=out.sarif", "--html=out.html"]
SUMMARY = '{"type":"summary","pid":1,"launches":1,"checked":1}\n'


def ignored(*steps):
    """A child whose parent makes nothing of its status."""
    return ["sh", "-c", f"{shlex.join(map(str, emit(*steps)))}; true"]


class Losses(TestCase):
    def failures(self):
        return [each.get("message") for each in ElementTree.parse(self.tmp / "out.xml").iter("failure")]

    def expect_loss(self, done, cause):
        self.expect(done, MISUSE)
        self.assertRegex(done.out + done.err, f"a record is lost: .*{cause}")
        self.assertRegex(self.failures()[0], cause)
        (invocation,) = json.loads((self.tmp / "out.sarif").read_text())["runs"][0]["invocations"]
        self.assertFalse(invocation["executionSuccessful"])
        self.assertRegex((self.tmp / "out.html").read_text(), f'(?s)<header class="failed">.*{cause}')

    def expect_delivery(self, obstacle):
        done = self.expect(run(ignored(LAUNCH, obstacle, RACE), OUTPUTS, cwd=self.tmp), ERROR_STATUS)
        self.assertEqual([record["type"] for record in done.records], ["source", "finding", "summary"])
        self.assertEqual(len(self.failures()), 1)
        self.assertNotIn("lost", done.err)
        self.expect(run(ignored(obstacle, LAUNCH), ["--require-checked"]))

    def test_no_room_on_the_disk(self):
        self.expect_delivery({"file_size": 100})

    def test_a_child_of_another_user(self):
        if os.geteuid():
            self.skipTest("only root can become another user")
        self.expect_delivery({"user": 65534})

    def test_a_record_that_cannot_be_delivered(self):
        steps = {"descriptors": 0}, RACE, {"descriptors": 64}
        self.expect_loss(run([CLSAN, *OUTPUTS, *ignored({"descriptors": 0}, RACE)], cwd=self.tmp), "Too many open")
        self.expect(run([CLSAN, *ignored(*steps)]), ERROR_STATUS)

    def test_a_process_that_cannot_reach_the_command_fails_by_itself(self):
        gone = {"CLSAN_COLLECTOR": self.tmp / "gone"}
        self.assertIn("could not be delivered", self.expect(run(emit(RACE), env=gone), ERROR_STATUS).err)
        self.expect(run(emit(LAUNCH), env=gone), MISUSE)

    def test_the_mailbox_wants_its_password(self):
        spoil = 'CLSAN_MAILBOX=$(echo "$CLSAN_MAILBOX" | sed "s/./x/40") CLSAN_COLLECTOR=gone "$@"; true'
        self.expect_loss(run([CLSAN, *OUTPUTS, "sh", "-c", spoil, "-", *emit(RACE)], cwd=self.tmp), "deliver")

    def test_a_record_that_cannot_be_written(self):
        self.expect_loss(run([CLSAN, "--json=/dev/full", *OUTPUTS, *emit(LAUNCH)], cwd=self.tmp), "No space left")
        self.expect(run(emit(LAUNCH), env={"CLSAN_OPTIONS": "json=/dev/full error-exitcode=66"}), MISUSE)

    def test_a_collector_that_the_program_removed(self):
        self.expect_loss(run(["sh", "-c", 'rm "$CLSAN_COLLECTOR"'], OUTPUTS, cwd=self.tmp), "cannot read")

    def test_only_a_torn_last_line_is_forgiven(self):
        torn = '{"type":"finding","message":"caf\\u00'
        for end in ("", "\n", "\r\n\n"):
            self.assertIn("cut off", self.expect(report(self.write("run.jsonl", SUMMARY + torn + end))).err)
        for text in (f"{torn}\n{SUMMARY}", SUMMARY + "{},{},", SUMMARY + '{"type" 1, "pid": 2', SUMMARY + "oops\n"):
            path = self.write("run.jsonl", text)
            self.expect_loss(report(path, "--json=merged.jsonl", *OUTPUTS, cwd=self.tmp), "run.jsonl:[12]")
            self.assertEqual(read_records(self.tmp / "merged.jsonl")[-1]["damaged"], 1)
            self.expect(report(self.tmp / "merged.jsonl"), MISUSE)

    def test_a_huge_line_is_refused_unparsed(self):
        path = self.write("run.jsonl", SUMMARY + '{"type":"finding","notes":[' + "{}," * 3_000_000)
        self.expect_loss(report(path, *OUTPUTS, cwd=self.tmp), "limit of a million values")

    def test_junit_names_are_unique(self):
        finding = {"type": "finding", "pid": 1, "kind": "data-race", "kernel": "k"}
        lines = "".join(json.dumps({**finding, "access": {"line": 1, "place": place}}) + "\n" for place in "ab")
        report(self.write("run.jsonl", lines), *OUTPUTS, cwd=self.tmp)
        self.assertEqual(
            len({case.get("name") for case in ElementTree.parse(self.tmp / "out.xml").iter("testcase")}), 2
        )

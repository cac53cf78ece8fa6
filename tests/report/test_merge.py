"""`clsan report`, and many processes writing at once."""

import json
import os
import random
import subprocess

from harness import CLSAN, ERROR_STATUS, MISUSE, TestCase, read_records, run
from steps import LAUNCH, OVERRUN, RACE, READ, UNCHECKED, WRITE, emit, moved, report


def minimal(line, **more):
    """A finding with no more than the fields that the format promises."""
    access = {"op": "write", "file": "k.cl", "line": line, "column": 3}
    return {"type": "finding", "pid": 1, "kind": "data-race", "kernel": "k", "count": 1, "access": access, **more}


def as_lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def spoiled(value, chance):
    """A copy of a JSON value, with wrong types and extreme numbers here and there."""
    if chance.random() < 0.06:
        return chance.choice([None, -1, 2**63 - 1, -(2**63), 1.5, "", "<\0\x1b>", [], {}, [[]], True])
    if isinstance(value, dict):
        return {key: item if key in ("type", "pid") else spoiled(item, chance) for key, item in value.items()}
    return [spoiled(item, chance) for item in value] if isinstance(value, list) else value


class Merge(TestCase):
    def recorded(self, name, *steps, **how):
        run([CLSAN, "--json", self.tmp / name, *emit(*steps)], **how)
        return self.tmp / name

    def merged(self, *files):
        self.expect(report(*files, "--json", self.tmp / "merged.jsonl"), ERROR_STATUS)
        *records, summary = read_records(self.tmp / "merged.jsonl")
        return [record for record in records if record["type"] == "finding"], summary

    def test_report_prints_what_the_run_printed(self):
        done = run(emit(LAUNCH, RACE, UNCHECKED), ["--json", self.tmp / "run.jsonl"])
        self.assertEqual(self.expect(report(self.tmp / "run.jsonl"), ERROR_STATUS).out, done.err)

    def test_one_finding_for_each_place_with_its_ranks(self):
        swapped = {**RACE, "access": READ, "other": WRITE}
        files = [
            self.recorded("7.jsonl", LAUNCH, RACE, RACE, env={"PMI_RANK": "7"}),
            self.recorded("2.jsonl", LAUNCH, swapped, OVERRUN, env={"PMI_RANK": "2"}),
        ]
        for inputs in (files, [self.tmp / "merged.jsonl"]):
            findings, summary = self.merged(*inputs)
            found = [(finding["kind"], finding["count"], finding["ranks"]) for finding in findings]
            self.assertEqual(found, [("out-of-bounds", 25, [2]), ("data-race", 3 * 999, [2, 7])])
            self.assertEqual((summary["errors"], summary["launches"], summary["processes"]), (2, 2, 2))

    def test_a_cut_file_is_read_up_to_the_cut(self):
        text = as_lines([minimal(1), minimal(2)])
        for cut in (len(text) - 5, len(text) // 2 + 1):
            done = self.expect(report(self.write("cut.jsonl", text[:cut])), ERROR_STATUS)
            self.assertIn("cut.jsonl:2: the file is cut off here", done.err)
            self.assertIn("1 error,", done.out)

    def test_half_a_line_does_not_swallow_the_next_process(self):
        path = self.write("run.jsonl", as_lines([minimal(1)])[:30])
        run([CLSAN, "--append", "--json", path, *emit(RACE)])
        done = self.expect(report(path), ERROR_STATUS)
        self.assertIn("run.jsonl:1: this line is damaged", done.err)

    def test_a_file_reads_the_same_however_it_was_saved(self):
        path = self.recorded("run.jsonl", LAUNCH, RACE)
        text, right = path.read_text(), report(path)
        for saved in (
            text.replace("\n", "\r\n"),
            "\ufeff" + text,
            text.replace("\n", "\n \n"),
            text.rstrip(),
            text.replace("\n", "\r"),
            text.replace('"line":4', '"line":4.0'),
        ):
            self.assertEqual(report(self.write("saved.jsonl", saved)), right)

    def test_nothing_is_skipped_in_silence(self):
        self.assertIn("is empty", self.expect(report(self.write("empty.jsonl", ""))).err)
        self.assertIn("'Finding'", report(self.write("odd.jsonl", as_lines([minimal(1, type="Finding")]))).err)

    def test_other_files_are_refused(self):
        for content in ("hello\n", '{"a": 1}\n', "[]", "{\n}\n", as_lines([minimal(1)]).encode("utf-16")):
            self.assertIn("other.txt", self.expect(report(self.write("other.txt", content)), MISUSE).err)
        self.expect(report(self.tmp / "missing"), MISUSE)
        self.assertIn("limit", self.expect(report("/dev/zero"), MISUSE).err)

    def test_a_hundred_thousand_records(self):
        records = (minimal(i % 50 + 1 if i % 2 else i + 100, pid=i, rank=i) for i in range(100_000))
        findings, _ = self.merged(self.write("many.jsonl", as_lines(records)))
        self.assertEqual((len(findings), sum(len(finding["ranks"]) for finding in findings)), (50_025, 100_000))

    def test_spoiled_records_still_give_well_formed_reports(self):
        records = read_records(self.recorded("run.jsonl", LAUNCH, RACE, OVERRUN, UNCHECKED))
        self.write("src/shift.cl", RACE["source"])
        for seed in range(20):
            chance = random.Random(seed)
            variants = [spoiled(record, chance) for record in records * 20]
            path = self.write(
                "spoiled.jsonl", as_lines(record for record in variants if isinstance(record, dict) and record)
            )
            outputs = [f"--{name}=out.{name}" for name in ("json", "sarif", "junit", "html", "gen-suppressions")]
            done = report(path, "--source-root=src", *outputs, cwd=self.tmp)
            self.assertIn(done.status, (0, ERROR_STATUS), f"seed {seed}: {done.err}")
            self.assertNotIn("\x1b", done.out)
            self.assertTrue(json.loads((self.tmp / "out.sarif").read_text())["runs"][0]["results"])

    def test_commands_that_share_a_file_lose_nothing(self):
        path = self.write("shared.jsonl", "stale\n")
        gate = ["sh", "-c", '"$@"; echo done; read -r _', "-"]
        steps = [moved(RACE, "// padding\n" * 500 * (i + 1)) for i in range(8)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        children = [subprocess.Popen([CLSAN, "--json", path, *gate, *emit(step)], **pipes) for step in steps]
        for child in children:
            child.stdout.readline()
        for child in children:
            child.communicate()
        self.assertEqual(
            sorted(record["type"] for record in read_records(path)), sorted(8 * ["source", "finding", "summary"])
        )

    def test_mpirun_on_either_side_of_clsan(self):
        mpirun = [self.need("mpirun"), "--oversubscribe", "-n", "4", *(["--allow-run-as-root"] * (os.geteuid() == 0))]
        clsan = [CLSAN, "--error-exitcode=0", "--json", self.tmp / "run.jsonl"]
        for prefix in ([*mpirun, *clsan], [*mpirun, *clsan], [*clsan, *mpirun]):
            self.expect(run([*prefix, *emit(LAUNCH, RACE)]))
            (finding,), summary = self.merged(self.tmp / "run.jsonl")
            self.assertEqual((finding["ranks"], summary["launches"]), ([0, 1, 2, 3], 4))

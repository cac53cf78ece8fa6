"""A launch that --save-launch wrote gives the same findings under `clsan rerun`, without its application."""

import json

from harness import CLSAN, ERROR_STATUS, MISUSE, RUNCASE, read_records, run
from lossy import LOSSY, LOST_STORE, SCENARIOS, CaseTest

OVERRUN = ("global int *out, global const int *where", "out[where[i]] = i;", "int 15 zero", "int 16 iota")


def facts(done):
    return [(f["kind"], f["buffer"]["name"], f["offset"]) for f in done.of_type("finding")]


class Rerun(CaseTest):
    def save(self, command, *flags, env=None):
        self.saved = self.tmp / "saved launches"
        return run(command, ["--save-launch", self.saved, *flags], env)

    def rerun(self, *words, env=None):
        report = self.tmp / "rerun.jsonl"
        done = run([CLSAN, "rerun", "--json", report, *words], env=env)
        done.records = read_records(report)
        return done

    def expect_reproduced(self, command, kind, *flags, env=None):
        first = self.save(command, *flags, env=env)
        self.assertEqual(first.kinds(), [kind])
        (folder,) = self.saved.iterdir()
        self.assertIn(str(folder), first.err)
        again = self.rerun(folder, env=env)
        self.assertEqual((again.status, facts(again)), (first.status, facts(first)), again.err)
        self.assertNotIn("launched from", again.err)
        self.assertNotIn("created in", again.err)
        return folder

    def test_overrun_that_depends_on_the_input(self):
        folder = self.expect_reproduced([RUNCASE, self.case(*OVERRUN)], "out-of-bounds")
        self.assertEqual(folder.stat().st_mode & 0o077, 0)
        self.assertEqual(self.rerun(self.saved).kinds(), ["out-of-bounds"])
        source = folder / "source-0.cl"
        source.write_text(source.read_text().replace("out[where", "if (where[i] < 15) out[where"))
        self.assertIsNone(self.expect(self.rerun(folder)).coverage_fault())

    def test_clean_launch_is_not_saved(self):
        self.expect(self.save([RUNCASE, self.case(*LOST_STORE)]))
        self.assertFalse(self.saved.exists())

    def test_on_another_device(self):
        self.save([RUNCASE, self.case(*OVERRUN)])
        done = self.expect(self.rerun(self.saved, "rusticl", env=self.two_platforms()), ERROR_STATUS)
        self.assertIn("ran on llvmpipe", done.out)
        self.assertIn("'abacus'", self.expect(self.rerun(self.saved, "abacus"), MISUSE).err)

    def test_lost_store(self):
        folder = self.expect_reproduced([RUNCASE, self.case(*LOST_STORE)], "replay-mismatch", "--replay", env=LOSSY)
        self.expect(self.rerun(folder))

    def test_bytes_that_nothing_wrote(self):
        case = self.case(
            "global int *out, global int *in", "if (i == 3) out[i] = in[i];", "int 16 zero", "int 16 uninit"
        )
        self.expect_reproduced([RUNCASE, case], "uninitialized-read")

    def test_header_that_is_gone(self):
        header = self.write("headers/reach.h", "#define REACH (STEP + 1)\n")
        lines = [f"options -I {header.parent} -DSTEP=2"]
        case = self.case(
            "global int *out", "if (!i) out[REACH] = 1;", "int 3 zero", before="#include <reach.h>", lines=lines
        )
        first = self.save([RUNCASE, case])
        header.unlink()
        self.assertEqual(facts(self.expect(self.rerun(self.saved), ERROR_STATUS)), facts(first))

    def test_linked_program(self):
        self.expect_reproduced([SCENARIOS, "linked_from_two_sources"], "out-of-bounds")

    def test_binary(self):
        run(
            [RUNCASE, self.case(*OVERRUN[:2], "int 16 zero", "int 16 iota")],
            env={"CASE_SAVE_BINARY": self.tmp / "binary"},
        )
        self.save(
            [RUNCASE, self.case(*OVERRUN)],
            env={"CASE_BINARY": self.tmp / "binary", "CLSAN_CACHE_DIR": self.tmp / "cache"},
        )
        self.assertEqual(self.rerun(self.saved).kinds(), ["out-of-bounds"])

    def test_folder_that_cannot_be_written(self):
        self.write("saved launches", "a file")
        self.assertIn(
            "was not saved: cannot write", self.expect(self.save([RUNCASE, self.case(*OVERRUN)]), ERROR_STATUS).err
        )

    def test_edited_and_damaged_folders(self):
        self.assertIn("holds no launch", self.expect(self.rerun(self.tmp), MISUSE).err)
        self.save([RUNCASE, self.case(*OVERRUN)])
        (manifest,) = self.saved.glob("*/launch.json")
        text = manifest.read_text()
        manifest.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
        self.expect(self.rerun(self.saved), ERROR_STATUS)
        for damaged, complaint in (
            (text[:40], "launch.json:"),
            (text.replace("memory-0.bin", "../memory-0.bin"), "not in its folder"),
            (text.replace("memory-0.bin", "memory-1.bin"), "has 64 bytes"),
            (json.dumps({**json.loads(text), "args": [{"memory": 9}]}), "argument 0"),
            (json.dumps({**json.loads(text), "kernel": "other"}), "no such kernel"),
        ):
            manifest.write_text(damaged)
            self.assertIn(complaint, self.expect(self.rerun(self.saved), MISUSE).err)

"""The text and the records that one process writes."""

import os
import pty
import subprocess

from harness import TestCase, read_records, run
from steps import LAUNCH, OVERRUN, RACE, READ, SOURCE, UNCHECKED, WARNING, WRITE, emit


def on_terminal(command, **env):
    ours, theirs = pty.openpty()
    subprocess.run(command, stderr=theirs, env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}, check=True)
    text = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    return text


class Text(TestCase):
    def test_a_race_shows_both_sides(self):
        lines = run(emit(LAUNCH, RACE)).err.splitlines()
        self.assertEqual(
            lines[:7],
            [
                "<shift>:4:5: error: work-item 1 writes bytes of 'cells' that work-item 0 reads [data-race]",
                "    4 |     cells[i] = next * n;",
                "      |     ^~~~~~~~",
                "<shift>:3:16: note: work-item 0 reads them here; the two are in different work-groups, which no "
                "barrier orders",
                "    3 |     int next = cells[i + 1];",
                "      |                ^~~~~~~~~~~~",
                "  bytes 4..7 of 'cells' (argument 0, 4000 bytes), kernel 'shift', global 1024; "
                "999 times in this launch",
            ],
        )
        self.assertEqual(lines[-1], "clsan: 1 error, 0 warnings; 1 of 1 launch checked")

    def test_each_likely_cause_is_named(self):
        for cause, words in enumerate(["rounded up", "exactly half", "three quarters"], 1):
            self.assertIn(words, run(emit({**OVERRUN, "cause": cause})).err)
        for cause, words in enumerate(["one slot", "two arguments share"], 4):
            self.assertIn(words, run(emit({**RACE, "cause": cause})).err)

    def test_a_missing_fence_names_the_barrier_and_the_flag(self):
        text = run(emit({**RACE, "kind": "missing-fence", "barrier": {"line": 2, "column": 5}})).err
        self.assertIn("the barrier on line 2 between them lacks CLK_GLOBAL_MEM_FENCE", text)

    def test_the_hosts_call_is_named_and_does_not_split_a_finding(self):
        text = run(emit({**RACE, "caller": "run", "caller_file": "/src/search.c"}, {**RACE, "caller": "again"})).err
        self.assertIn("\n  launched from run (search.c:212)\n", text)
        self.assertIn("1 error,", text)

    def test_repeats_are_counted_from_either_side(self):
        done = run(emit(RACE, {**RACE, "access": READ, "other": WRITE, "count": 5}), [])
        (finding,), (summary,) = done.of_type("finding"), done.of_type("summary")
        self.assertEqual((summary["errors"], summary["repeats"]), (1, {finding["id"]: {"count": 5}}))

    def test_a_record_has_the_fixed_fields_and_guesses_none(self):
        (finding,) = run(emit({**RACE, "other": {"op": "read", "line": 3}}), []).of_type("finding")
        self.assertEqual(finding["buffer"], {"arg": 0, "name": "cells", "size": 4000})
        wanted = {"op": "write", "size": 4, "space": "global", "line": 4, "column": 5, "global_id": [1, 0, 0]}
        self.assertEqual({key: finding["access"][key] for key in wanted}, wanted)
        self.assertFalse({"file", "column", "global_id"} & set(finding["other"]))

    def test_line_endings_do_not_change_the_text(self):
        for source in (SOURCE.replace("\n", "\r\n"), SOURCE.replace("\n", "\r"), "\ufeff" + SOURCE):
            self.assertEqual(run(emit({**RACE, "source": source})).err, run(emit(RACE)).err)

    def test_escape_sequences_do_not_reach_the_terminal(self):
        text = run(emit({**RACE, "buffer": "\x1b[2J", "source": SOURCE.replace("n;", "n; // \x1b]0;x\x07")})).err
        self.assertIn("// ?]0;x?", text)
        self.assertNotIn("\x1b", text)

    def test_a_huge_line_is_shown_around_its_column(self):
        source = "x;" * 20000 + "cells[9] = 1;" + "y;" * 20000
        text = run(emit({**OVERRUN, "source": source, "access": {"line": 1, "column": 40001, "width": 8}})).err
        code, caret = text.splitlines()[1:3]
        self.assertLess(len(code), 300)
        self.assertEqual(code[caret.index("^") :][:8], "cells[9]")

    def test_colour_is_for_terminals_that_want_it(self):
        self.assertIn("\x1b[1;31merror", on_terminal(emit(RACE)))
        self.assertNotIn("\x1b", on_terminal(emit(RACE), NO_COLOR="1"))
        self.assertIn("\x1b", run(emit(RACE), ["--color=always"]).err)

    def test_a_slow_build_shows_progress_on_a_terminal(self):
        text = on_terminal(emit({"build": "quick"}, {"build": "slow", "seconds": 3}))
        self.assertIn("still building the checked copy of kernel 'slow'", text)
        self.assertNotIn("quick", text)

    def test_so_do_many_short_builds_and_a_first_launch(self):
        builds = [{"build": f"k{n}", "seconds": 1} for n in range(5)]
        text = on_terminal(emit(*builds, {"first_launch": "large", "seconds": 3}))
        self.assertIn("still building checked copies of kernels", text)
        self.assertIn("to compile and run the checked copy of kernel 'large'", text)

    def test_a_gap_is_said_once(self):
        text = run(emit(UNCHECKED, UNCHECKED, LAUNCH)).err
        self.assertEqual(text.count("kernel 'fft' was not checked: the program was loaded as a binary"), 1)
        self.assertIn("1 of 3 launches checked", text)

    def test_the_bare_library_changes_the_status_only_on_request(self):
        self.expect(run(emit(RACE)), 0)
        self.expect(run(emit(RACE), env={"CLSAN_OPTIONS": "error_exitcode=9"}), 9)
        self.expect(run(emit(WARNING), env={"CLSAN_OPTIONS": "error-exitcode=9"}), 0)

    def test_the_bare_library_names_a_wrong_option_and_goes_on(self):
        done = run(emit(RACE), env={"CLSAN_OPTIONS": f"frob=1:json='{self.tmp}/a b.jsonl'"})
        self.assertIn("unknown option 'frob'", done.err.splitlines()[0])
        self.assertEqual(read_records(self.tmp / "a b.jsonl")[-1]["errors"], 1)

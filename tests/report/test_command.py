"""Running a program: flags, exit statuses, signals, and child processes."""

import os
import shlex
import signal
import subprocess

from harness import CLSAN, ERROR_STATUS, MISUSE, TestCase, read_records, run
from steps import CRASH, LAUNCH, OVERRUN, RACE, UNCHECKED, WARNING, emit


def shell(script, *steps):
    """A script in which {} stands for a process that takes the steps."""
    return ["sh", "-c", script.replace("{}", shlex.join(map(str, emit(*steps))))]


class Command(TestCase):
    def test_the_programs_own_status_comes_first(self):
        self.expect(run(shell("{}; exit 3", RACE), []), 3)
        self.expect(run(emit(RACE), []), ERROR_STATUS)
        self.expect(run(emit(WARNING), []), 0)
        self.expect(run(emit(RACE), ["--error-exitcode", "7"]), 7)
        self.expect(run(emit(RACE), ["--error-exitcode=0"]), 0)

    def test_a_program_that_cannot_start(self):
        self.assertIn("command not found", self.expect(run(["no-such-program"], []), 127).err)
        self.expect(run([self.write("plain.txt", "")], []), 126)

    def test_a_program_without_opencl_is_left_alone(self):
        done = self.expect(run([CLSAN, "printf", "%s|", "--json", "", "a b"]))
        self.assertEqual((done.out, done.err), ("--json||a b|", ""))

    def test_a_wrong_use_gets_one_line_that_names_it(self):
        for words, name in [
            (["--frob", "true"], "--frob"),
            (["-x", "true"], "-x"),
            (["--only=data-rase", "true"], "data-rase"),
            (["--first=-1", "true"], "first"),
            (["--error-exitcode=256", "true"], "256"),
            (["--json", "--", "true"], "json"),
            (["--sarif", self.tmp, "true"], str(self.tmp)),
            (["--json", self.write("file", "") / "x", "true"], "file/x"),
            (["--source-root", self.tmp / "gone", "true"], "gone"),
            (["report", "--replay", "x"], "replay"),
            (["report"], "report"),
            ([], "no program"),
        ]:
            with self.subTest(words):
                (line,) = self.expect(run([CLSAN, *words]), MISUSE).err.splitlines()
                self.assertIn(name, line)
        self.assertIn("'frob'", self.expect(run(["true"], [], env={"CLSAN_OPTIONS": "frob"}), MISUSE).err)

    def test_help_and_version(self):
        self.assertIn("--gen-suppressions=FILE", self.expect(run([CLSAN, "--help"])).out)
        self.assertRegex(self.expect(run([CLSAN, "--version"])).out, r"^clsan \d+\.\d+\.\d+\n$")

    def test_flags_come_after_the_environment(self):
        env = {"CLSAN_OPTIONS": "only=out-of-bounds"}
        self.assertEqual(run(emit(RACE, OVERRUN), [], env=env).kinds(), ["out-of-bounds"])
        self.assertEqual(run(emit(RACE, OVERRUN), ["--only=data-race"], env=env).kinds(), ["data-race"])

    def test_an_error_in_a_silenced_child_is_shown_and_fails_the_run(self):
        done = self.expect(run(shell("{} 2>/dev/null; true", LAUNCH, RACE), []), ERROR_STATUS)
        self.assertEqual(done.err.count("[data-race]"), 1)

    def test_children_are_summed_up(self):
        done = run(shell("{}; {}", LAUNCH, RACE), [])
        self.assertEqual(len(done.of_type("summary")), 2)
        self.assertTrue(done.err.endswith("in 2 processes: 1 error, 0 warnings; 2 of 2 launches checked\n"), done.err)

    def test_a_crash_loses_no_finding(self):
        done = self.expect(run(emit(RACE, CRASH), []), 128 + signal.SIGKILL)
        self.assertEqual(done.kinds(), ["data-race"])
        self.assertIn("1 process ended with no summary", done.err)

    def test_files_start_afresh_and_stay_put(self):
        name = 'new folder/it\'s: "run".jsonl'
        for flags, count in [([], 1), ([], 1), (["--append"], 2)]:
            run([CLSAN, "--json", name, *flags, *shell("cd /; {}", LAUNCH)], cwd=self.tmp)
            self.assertEqual(len(read_records(self.tmp / name)), count)

    def test_the_log_takes_all_the_text(self):
        self.assertEqual(run(shell("{}; {}", RACE), ["--log", self.tmp / "log"]).err, "")
        self.assertIn("in 2 processes", (self.tmp / "log").read_text())

    def test_a_file_for_each_process(self):
        run([CLSAN, "--json=run-%p.jsonl", *shell("{}; {}", LAUNCH)], cwd=self.tmp)
        names = {path.name: f"run-{read_records(path)[0]['pid']}.jsonl" for path in self.tmp.iterdir()}
        self.assertEqual((len(names), list(names)), (2, list(names.values())))

    def test_warnings_as_errors(self):
        self.expect(run(emit(WARNING), ["--warnings-as-errors"]), ERROR_STATUS)

    def test_halt_on_error(self):
        done = self.expect(run(emit(WARNING, RACE, OVERRUN), ["--halt-on-error"]), ERROR_STATUS)
        self.assertEqual(done.kinds(), ["data-race", "uninitialized-read"])

    def test_require_checked(self):
        self.expect(run(emit(LAUNCH, {"launch": "other"}), ["--require-checked", "--kernel=sh*"]), 0)
        self.expect(run(emit(LAUNCH, UNCHECKED), ["--require-checked"]), ERROR_STATUS)
        self.assertIn("no kernel ran", self.expect(run(["true"], ["--require-checked"]), ERROR_STATUS).err)

    def test_filters(self):
        launches = emit(*({"launch": name} for name in ["gemm_a", "gemm_a", "gemm_a", "gemm_b", "dot"]))
        for flags, checked in [
            (["--kernel=gemm*"], 4),
            (["--kernel=gemm*", "--skip-kernel=*_b"], 3),
            (["--kernel=dot,gemm_b"], 2),
            (["--first=2"], 4),
        ]:
            (summary,) = run(launches, flags).of_type("summary")
            self.assertEqual((summary["launches"], summary["checked"]), (5, checked), flags)

    def test_a_signal_reaches_the_program_and_nothing_is_left_behind(self):
        command = [CLSAN, "sh", "-c", "echo ready; exec sleep 60"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, "TMPDIR": self.tmp}) as child:
            child.stdout.readline()
            self.assertEqual([path.stat().st_mode & 0o777 for path in self.tmp.iterdir()], [0o700])
            child.terminate()
            self.assertEqual(child.wait(), 128 + signal.SIGTERM)
        self.assertEqual(list(self.tmp.iterdir()), [])

    def test_a_full_disk_is_not_a_pass(self):
        self.assertIn("No space left", self.expect(run(emit(LAUNCH), ["--junit=/dev/full"]), MISUSE).err)

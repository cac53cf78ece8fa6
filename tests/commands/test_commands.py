"""Each fault between commands is reported with the right facts, and its correct twin is not."""

import subprocess
from pathlib import Path

import harness

PROGRAM = harness.PROGRAMS / "commands"


def source_line(place):
    return Path(place.get("directory", ""), place["file"]).read_text().splitlines()[place["line"] - 1]


class Commands(harness.TestCase):
    def silent(self, *words, flags=()):
        done = self.expect(harness.run([PROGRAM, *words], flags))
        self.assertEqual((done.out, done.kinds(), done.of_type("unchecked")), ("done\n", [], []))

    def found(self, scenario):
        done = self.expect(harness.run([PROGRAM, scenario, "faulty"], []), harness.ERROR_STATUS)
        self.assertEqual((done.out, len(done.kinds())), ("done\n", 1), done.err)
        return done.of_type("finding")[0]

    def twins(self, kind, misuse, **scenarios):
        for scenario, facts in scenarios.items():
            with self.subTest(scenario):
                self.silent(scenario)
                finding = self.found(scenario)
                facts = {"kind": kind, "misuse": misuse, **facts}
                finding["size"] = finding["access"].get("size")
                self.assertEqual({key: finding.get(key) for key in facts}, facts)

    def test_bounds(self):
        self.twins(
            "bad-transfer",
            "past-end",
            read_past_end={"excess": 1, "offset": 513, "size": 512},
            fill_past_sub_buffer={"excess": 4, "offset": 4, "buffer": {"size": 256, "sub_buffer": True}},
            map_past_end={"excess": 1},
            rectangle_past_end={"excess": 64},
            image_past_end={"excess": 2, "axis": 1},
            svm_past_end={"excess": 1, "buffer": {"size": 1024, "allocation": True}},
            negative_offset={"misuse": "negative"},
        )

    def test_overlap(self):
        self.twins(
            "bad-transfer",
            "overlap",
            copy_onto_itself={"offset": 511, "size": 1},
            rectangle_onto_itself={"offset": 15, "size": 1},
        )

    def test_order(self):
        whole = {"offset": 0, "size": 1024}
        self.twins(
            "command-race",
            "unordered",
            by_event=whole,
            by_finish_with_a_later_queue=whole,
            by_blocking_call=whole,
            by_wait_for_a_later_command=whole,
            by_polling=whole,
            by_callback=whole,
            by_barrier=whole,
            by_marker={"offset": 512, "size": 512},
            by_user_event=whole,
            by_a_long_chain=whole,
        )

    def test_shared_bytes(self):
        self.twins(
            "command-race",
            "unordered",
            kernels_on_halves={"offset": 508, "size": 4, "kernel": "fill"},
            sub_buffer_and_parent={"offset": 512, "size": 1},
            interleaved_rectangles={"offset": 31, "size": 1},
            parts_of_an_image={"size": 4},
            parts_of_svm={"offset": 512, "size": 1},
            two_reads_into_one_array={"buffer": None, "size": 1024},
        )

    def test_bytes_that_only_a_twin_knows(self):
        self.silent("bytes_that_depend_on_data")
        self.assertEqual(self.found("bytes_that_depend_on_data")["other"]["kernel"], "step_up")
        done = self.expect(harness.run([PROGRAM, "bytes_that_depend_on_data", "faulty"], ["--only=command-race"]))
        self.assertEqual([gap["kinds"] for gap in done.of_type("unchecked")], [["command-race"]])

    def test_mappings(self):
        self.twins(
            "command-race",
            "mapped",
            kernel_on_a_mapping={"offset": 512, "size": 4},
            read_of_a_mapping={"offset": 512, "size": 512},
            kernel_on_mapped_svm={"offset": 0, "size": 1024},
            unmap_on_another_queue={"misuse": "unordered", "offset": 512},
        )

    def test_host_memory(self):
        whole = {"size": 1024}
        self.twins(
            "host-race",
            "host-changed",
            source_changed=whole,
            source_read_into=whole,
            source_filled_behind_a_user_event=whole,
        )
        self.silent("source_unmapped_after_an_unseen_wait")

    def test_lifetimes(self):
        self.twins(
            "use-after-release",
            "released",
            launch_on_released={"buffer": {"arg": 0, "name": "out", "size": 1024}},
            read_of_released={},
            migration_of_released={},
            released_as_argument={},
            released_twice={},
            launch_on_freed={"kernel": "fill"},
            copy_from_freed={},
            freed_while_in_use={"misuse": "freed-early"},
        )

    def test_places(self):
        race = self.found("by_event")
        self.assertIn("clEnqueueReadBuffer", source_line(race["access"]["host"]))
        self.assertIn("clEnqueueNDRangeKernel", source_line(race["other"]["host"]))
        self.assertIn("clCreateBuffer", source_line(race["created_in"]))
        self.assertIn("clReleaseMemObject", source_line(self.found("launch_on_released")["released_in"]))

    def test_notes_without_debug_information(self):
        stripped = self.tmp / "stripped"
        subprocess.run(["strip", "--strip-debug", "-o", stripped, PROGRAM], check=True)
        done = harness.run([stripped, "launch_on_released", "faulty"], [])
        self.assertRegex(done.err, r"note: it was released in \w*launch_on_released")

    def test_kinds_are_apart(self):
        self.silent("by_event", "faulty", flags=["--no-check=command-race"])
        done = harness.run([PROGRAM, "kernels_on_halves", "faulty"], ["--only=command-race"])
        self.assertEqual(done.kinds(), ["command-race"])

    def test_threads(self):
        self.silent("threads_on_shared_queues")

    def test_memory_stays_flat(self):
        self.silent("many_commands")

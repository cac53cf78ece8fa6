"""A finding has the host's whole stack, for the launch and for the buffer's creation."""

from example import HERE, HOST, Histogram, line_of
from harness import run


def frames(place):
    return [(frame["function"], frame["line"]) for frame in [place, *place["callers"]]]


class Stacks(Histogram):
    def test_the_launch_and_the_buffer_have_every_frame_up_to_main(self):
        done = self.checked(cwd=HERE.parent)
        (finding,) = done.of_type("finding")
        launch = [("launch", "clEnqueueNDRangeKernel"), ("step", "// step launches"), ("main", "// main steps")]
        creation = [("make_buffer", "return clCreateBuffer"), ("main", "// main makes")]
        for key, stack in ("called_from", launch), ("created_in", creation):
            expected = [(function, line_of(HOST, words)) for function, words in stack]
            self.assertEqual(frames(finding[key]), expected)
            self.assertIn("\n    called from ".join(f"{f} (explain/histogram.c:{n})" for f, n in expected), done.err)

    def test_the_frames_of_a_deep_library_are_passed_over(self):
        (self.tmp / "include").mkdir()
        (self.tmp / "include/deep.h").write_text(
            "#include <CL/cl.h>\nstatic void flush(int depth) { if (depth) flush(depth - 1); else clFlush(0); }\n"
        )
        (self.tmp / "own.c").write_text(f'#include "{self.tmp}/include/deep.h"\nint main(void) {{ flush(4); }}\n')
        self.expect(run(["cc", "-g", "own.c", "-lOpenCL"], cwd=self.tmp))
        done = run([self.tmp / "a.out"], [], cwd=self.tmp)
        self.assertIn("main (own.c:2), through 5 frames of libraries", done.err)
        self.assertEqual(done.of_type("finding")[0]["called_from"]["function"], "flush")

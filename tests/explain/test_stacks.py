"""A finding has the host's whole stack, for the launch and for the buffer's creation."""

from example import HERE, HOST, Histogram, line_of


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

"""Each reason for "not checked" ends with what to do about it, and the manual has the same list."""

from harness import ROOT, TestCase, run
from steps import emit


class Cures(TestCase):
    def test_the_manual_lists_the_table(self):
        rows = [
            line for line in (ROOT / "docs/unchecked.md").read_text().splitlines() if line.startswith(('| "', "| Any"))
        ]
        self.assertEqual(
            rows, run(emit({"cures": True})).out.splitlines(), "paste in what `emit '{\"cures\": 1}'` prints"
        )

    def test_reasons_end_with_their_cures(self):
        for reason, cure in [
            ("clsan's helper program took longer than helper-timeout allows", "Raise --helper-timeout."),
            ("the kernel uses bit-fields, which clsan does not follow; the driver had no room", "with --skip-kernel."),
            ("the source nests more than the limit of 2000 levels", "into smaller parts."),
            ("the launch cannot be compared: 4 GiB of earlier launches' inputs are still waiting", "or --first."),
            ("something new", "clsan's maintainers."),
        ]:
            done = run(emit({"unchecked": "k", "reason": reason}), [])
            (gap,) = done.of_type("unchecked")
            self.assertTrue(gap["reason"].startswith(f"{reason}. ") and gap["reason"].endswith(cure), gap)
            self.assertIn(f"{gap['reason']}\n", done.err)

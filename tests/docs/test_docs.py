"""The manual keeps in step with the program."""

import re

from harness import BUILD, CLSAN, ROOT, TestCase, kinds, run
from kinds import PAGE, outline, with_table


class Docs(TestCase):
    def test_the_options_page_is_made_from_the_table(self):
        stale = "run: cmake --build build --target update-docs"
        self.assertEqual((ROOT / "docs/options.md").read_text(), (BUILD / "options.md").read_text(), stale)

    def test_the_index_of_kinds_is_made_from_the_table(self):
        self.assertEqual(PAGE.read_text(), with_table(PAGE.read_text()), "run: tests/docs/kinds.py --update")

    def test_the_program_lists_the_kinds_that_the_tests_read(self):
        listed = re.findall(r"^  ([a-z-]+) ", run([CLSAN, "--help"]).out.partition("Kinds:")[2], re.MULTILINE)
        self.assertEqual([kind.name for kind in kinds()], listed)

    def test_the_readme_shows_the_real_report(self):
        self.expect(run(["cc", "-g", "-o", self.tmp / "blur", ROOT / "examples/blur/blur.c", "-lOpenCL"]))
        report = run([self.tmp / "blur", ROOT / "examples/blur/faulty.cl"], []).err
        shown = re.search(r"faulty.cl\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
        self.assertEqual(outline(report), outline(shown))

    def test_links_lead_somewhere(self):
        pages = [
            ROOT / "README.md",
            *ROOT.glob("docs/*.md"),
            *ROOT.glob("tests/**/README.md"),
            *ROOT.glob("checks/*/*.md"),
        ]
        links = [(page, link) for page in pages for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text())]
        self.assertGreater(len(links), 10)
        self.assertEqual([(page.name, link) for page, link in links if not (page.parent / link).exists()], [])

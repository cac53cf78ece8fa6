"""SARIF, JUnit and HTML."""

import json
import os
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from harness import TOOLS, TestCase, run
from steps import LAUNCH, OVERRUN, RACE, READ, SOURCE, UNCHECKED, WARNING, WRITE, emit, moved

MARKUP = "<script>document.title='x'</script>&amp;]]>\"'"
ODD = {
    **RACE,
    "kernel": MARKUP,
    "buffer": MARKUP + "\x01",
    "source": SOURCE.replace("n;", f"n; // {MARKUP} \u00e9\x0c\uffff"),
    "access": {**WRITE, "file": "my dir/<a>#1.cl"},
}


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def classed(self, tag, name):
        return [attributes for found, attributes in self.elements if found == tag and attributes.get("class") == name]


class Formats(TestCase):
    def written(self, name, *steps, flags=()):
        run(emit(*steps), [f"--{name}", self.tmp / f"out.{name}", *flags])
        return (self.tmp / f"out.{name}").read_text()

    def sarif_run(self, *steps):
        return json.loads(self.written("sarif", *steps))["runs"][0]

    def test_sarif_fits_its_schema(self):
        schema = json.loads(Path(self.need(TOOLS / "sarif-schema.json")).read_text())
        import jsonschema

        self.write("src/shift.cl", SOURCE)
        on_host = {"kind": "bad-transfer"}
        for steps in ([], [LAUNCH, RACE, OVERRUN, WARNING, UNCHECKED, moved(ODD, "\n"), on_host]):
            for flags in ([], ["--source-root", self.tmp]):
                jsonschema.validate(json.loads(self.written("sarif", *steps, flags=flags)), schema)

    def test_sarif_has_both_sides_and_the_gaps(self):
        log = self.sarif_run(RACE, UNCHECKED)
        (result,), (artifact,) = log["results"], log["artifacts"]
        here, there = (result[key][0]["physicalLocation"] for key in ("locations", "relatedLocations"))
        self.assertEqual((result["ruleId"], result["level"]), ("data-race", "error"))
        self.assertEqual(here["region"], {"startLine": 4, "startColumn": 5, "endColumn": 13})
        self.assertEqual(there["region"]["startLine"], 3)
        self.assertEqual((artifact["location"], artifact["contents"]["text"]), (here["artifactLocation"], SOURCE))
        self.assertIn("'fft'", log["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"])

    def test_sarif_escapes_file_names(self):
        (result,) = self.sarif_run(ODD)["results"]
        self.assertEqual(
            result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "my%20dir/%3Ca%3E%231.cl"
        )

    def test_fingerprints_survive_moved_lines_and_swapped_sides(self):
        def fingerprints(*steps):
            return [result["partialFingerprints"] for result in self.sarif_run(*steps)["results"]]

        first = fingerprints(RACE, OVERRUN)
        later = fingerprints(moved({**RACE, "access": READ, "other": WRITE}, "\n\n"), moved(OVERRUN, "\n\n"))
        self.assertCountEqual(first, later)
        self.assertNotEqual(*first)
        self.assertNotEqual(*fingerprints(RACE, moved(RACE, "\n")))

    def test_junit_fails_exactly_what_fails_the_run(self):
        steps = [LAUNCH, {"launch": "clean"}, RACE, WARNING, UNCHECKED]
        for flags, failures, skipped in [([], 1, 1), (["--warnings-as-errors"], 2, 1), (["--require-checked"], 2, 0)]:
            suite = ElementTree.fromstring(self.written("junit", *steps, flags=flags))[0]
            counted = [len(suite), len(suite.findall("*/failure")), len(suite.findall("*/skipped"))]
            self.assertEqual(counted, [4, failures, skipped])
            self.assertEqual([int(suite.get(key)) for key in ("tests", "failures", "skipped")], counted)
        nothing = ElementTree.fromstring(self.written("junit", flags=["--require-checked"]))
        self.assertEqual(nothing.find(".//failure").get("message"), "no kernel ran")

    def test_junit_keeps_markup_as_text(self):
        (case,) = ElementTree.fromstring(self.written("junit", ODD))[0]
        self.assertEqual(case.get("classname"), f"clsan.{MARKUP}")
        self.assertIn(f"// {MARKUP} \u00e9", case[0].text)

    def test_html_marks_both_sides(self):
        marks = re.findall(r'<mark class="(\w+)">(.*?)</mark>', self.written("html", RACE))
        self.assertEqual(marks, [("other", "cells[i + 1]"), ("access", "cells[i]")])

    def test_html_draws_an_overrun_past_the_end(self):
        page = Page(self.written("html", OVERRUN))
        (whole,), (hit,), (span,) = (page.classed("rect", name) for name in ("whole", "access", "span"))
        self.assertEqual(int(hit["x"]), int(whole["x"]) + int(whole["width"]))
        self.assertGreater(int(span["width"]), int(hit["width"]))
        self.assertIn("read by work-item 999", page.text)

    def test_html_in_a_browser(self):
        self.written("html", {"launch": MARKUP}, ODD, OVERRUN, UNCHECKED)
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
        flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={self.tmp}/profile"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        page = Page(self.expect(run([self.need("chromium"), *flags, "--dump-dom", self.tmp / "out.html"])).out)
        tags = [tag for tag, _ in page.elements]
        self.assertEqual([tags.count(tag) for tag in ("section", "svg", "script", "link", "img")], [2, 2, 0, 0, 0])
        self.assertIn(f"// {MARKUP} \u00e9", page.text)
        self.assertIn("the program was loaded as a binary", page.text)

"""A wrong address is traced to the step that made it wrong, and findings that share that step are shown as one."""

import re

from example import HERE, line_of
from harness import CLSAN, RUNCASE, TestCase, run

ADVICE, CALLS, CAUSES, UNROLLED = (HERE / f"{name}.cl" for name in ("advice", "calls", "causes", "unrolled"))


def values(side):
    return {value["name"]: value.get("value") for value in reversed(side.get("values", []))}


class Causes(TestCase):
    def test_each_cause_is_named_at_its_line_and_no_other_is_made_up(self):
        done = run([RUNCASE, CAUSES], [])
        found = {finding["buffer"]["name"]: finding for finding in done.of_type("finding")}
        lines = enumerate(CAUSES.read_text().splitlines(), 1)
        expected = {
            name: (kind, at) for at, line in lines for kind, name in re.findall(r"// cause: (\S+) (\w+)$", line)
        }
        blamed = {name: (f["blame"]["kind"], f["blame"]["line"]) for name, f in found.items() if "blame" in f}
        self.assertEqual(blamed, expected, done.err)
        self.assertEqual(set(found) - set(expected), {"hashed", "rounds"})

        for name, finding in found.items():
            if finding["kind"] == "out-of-bounds":
                self.assertEqual(int(finding["access"]["index"]["value"]) * 4, finding["offset"], name)
        for side in found["narrow"]["access"], found["narrow"]["other"]:
            x, y, _ = side["global_id"]
            self.assertEqual(values(side), {"x": str(x), "y": str(y), "height": "8"})
        self.assertEqual(values(found["scattered"]["access"])["target"], "127")
        self.assertEqual(values(found["loose"]["access"]), {"k": "128"})
        self.assertEqual(found["wide"]["needed"], [0, 4 * (7 * 17 + 16)])
        self.assertIn("the launch needs 540 bytes of 'wide', which has 512", done.err)
        self.assertIn("arguments: width = 16, height = 8, scale = 0.5", done.err)

        calls = [(call["function"], call["code"][slice(*call["mark"])]) for call in found["called"]["access"]["calls"]]
        self.assertEqual(calls, [("fetch", "fetch(from, at + 3)"), ("pair", "pair(called, min(i, 125))")])

    def test_one_cause_gives_one_report_and_the_file_keeps_each(self):
        stored, page = self.tmp / "run.jsonl", self.tmp / "run.html"
        live = run([CLSAN, "--json", stored, "--html", page, RUNCASE, UNROLLED])
        for text in live.err, run([CLSAN, "report", stored]).out:
            self.assertEqual(re.findall(r": error: .*\[(.*)\]", text), ["data-race", "out-of-bounds"], text)
            self.assertEqual(text.count("note: same cause: "), 7 + 2)
            self.assertRegex(text, rf"unrolled.cl:{line_of(UNROLLED, '16 >> 1')}:14: note: this shift's count is")
            self.assertIn("'16 >> (1 + to)'", text)
            self.assertNotIn("barrier(CLK_GLOBAL", text.partition("[out-of-bounds]")[0])
            self.assertIn("11 errors", text)
        self.assertEqual(stored.read_text().count('"type":"finding"'), 11)
        self.assertEqual(page.read_text().count("<section"), 2)
        self.assertIn("7 more with the same cause", page.read_text())

    def test_advice_is_given_only_where_it_holds(self):
        done = run([RUNCASE, ADVICE], [])
        found = {
            (finding.get("buffer", {}).get("name"), finding["kind"]): finding for finding in done.of_type("finding")
        }
        self.assertIn("Put barrier(CLK_LOCAL_MEM_FENCE) between", found["parted", "data-race"]["fix"])
        self.assertNotIn("barrier", found["branched", "data-race"]["fix"])
        self.assertIn("read into a variable", found["stepped", "data-race"]["fix"])
        self.assertEqual(found["summed", "data-race"]["group"], found["summed", "out-of-bounds"]["group"])
        self.assertIn("Make 'i <= 8' stop one short", found["summed", "data-race"]["fix"])
        self.assertIn(f"advice.cl:{line_of(ADVICE, 'brief[15]')}:15: note: 'brief' is declared here", done.err)
        self.assertIn(f"advice.cl:{line_of(ADVICE, 'i < 12')}:17: note: this stores to 'partial'", done.err)
        self.assertIn("this test lets 'k' be 4", done.err.partition("[array-bounds]")[2])

    def sides(self, *flags):
        return {f["buffer"]["name"]: f["access"] for f in run([RUNCASE, CALLS], flags).of_type("finding")}

    def test_the_call_that_overran_is_named(self):
        (call,) = self.sides("--sync")["first"]["calls"]
        self.assertEqual((call["line"], call["column"]), (line_of(CALLS, "the first's call"), 12))

    def test_the_call_of_a_load_that_reports_late_is_found_or_narrowed_down(self):
        sides = self.sides()
        self.assertEqual([call["line"] for call in sides["second"]["calls"]], [line_of(CALLS, "the second's lowest")])
        self.assertNotIn("calls", sides["first"])
        self.assertIn(line_of(CALLS, "the first's call"), [call["line"] for call in sides["first"]["possible_calls"]])

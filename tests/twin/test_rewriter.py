"""The rewriter alone, on source that is damaged or past its limits: it must answer, and never crash or hang."""

import json
import os
import random
import re
import resource
import subprocess

from harness import LIBRARY, ROOT, TestCase

REWRITER = LIBRARY.parent / "clsan/clsan-rewriter"
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))
PIECE = re.compile(r"\w+|\s+|.", re.DOTALL)
ODDITIES = [
    "\\\n",
    "\r",
    "/*",
    "*/",
    '"',
    "'",
    "#line 7\n",
    "\n#pragma unroll\n",
    "(",
    ")",
    "\xff",
    "&",
    "*",
    "-",
    ".x",
    "[0]",
]


def cap_memory():
    if "asan" not in os.environ.get("LD_PRELOAD", "") and "ASAN_OPTIONS" not in os.environ:
        resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))


def ask(request):
    done = subprocess.run(
        [REWRITER],
        input=json.dumps(request).encode(),
        capture_output=True,
        timeout=60,
        check=True,
        preexec_fn=cap_memory,
    )
    return json.loads(done.stdout)


def rewrite(source, kernel):
    unit = ask({"command": "preprocess", "text": source, "defines": [], "headers": {}, "macros": {}})
    if "refused" in unit:
        return unit
    dialect = {"target": "spir64", "version": 120}
    return ask({"command": "rewrite", "kernel": kernel, "units": [unit], "dialect": dialect, "checks": -1})


def damage(source, chance):
    """One or two small changes, so that much of the result still compiles and reaches the later passes."""
    pieces = PIECE.findall(source[source.index("\n", source.rindex("//!")) :])
    for _ in range(chance.randint(1, 2)):
        at = chance.randrange(len(pieces))
        alike = [piece for piece in pieces if piece[0].isalpha() == pieces[at][0].isalpha()]
        pieces[at] = chance.choice([chance.choice(alike), f"({pieces[at]})", pieces[at] + chance.choice(ODDITIES)])
    return "".join(pieces)


class Rewriter(TestCase):
    def test_other_kernels_get_the_answers_that_they_would_alone(self):
        source = "int at(global int *a, int i) { return a[i]; }\n"
        source += "".join(f"kernel void k{n}(global int *a) {{ a[{n}] = at(a, a[1]); }}\n" for n in range(4))
        source += "kernel void bad(global int *a) { a[0] = no_such_name; }\n"
        unit = ask({"command": "preprocess", "text": source, "defines": [], "headers": {}, "macros": {}})
        request = {"command": "rewrite", "units": [unit], "dialect": {"target": "spir64", "version": 120}, "checks": -1}
        answer = ask({**request, "kernel": "k2", "others": {"patience": 1000, "but": {"k0": None}}})
        others = answer.pop("others")
        # How many there are depends on the time that they take.
        self.assertEqual(list(others), ["k3", "bad", "k1"][: max(len(others), 1)])
        for name, given in {"k2": answer, **others}.items():
            self.assertIn(given, (None, ask({**request, "kernel": name})), name)
        self.assertTrue(any(others.values()))

    def test_damaged_sources(self):
        cases = sorted((ROOT / "tests/cases").glob("*/*.cl"))
        rewritten = 0
        for seed in range(ROUNDS):
            chance = random.Random(seed)
            text = chance.choice(cases).read_text()
            source = damage(text, chance)
            with self.subTest(seed=seed, source=source):
                answer = rewrite(source, re.findall(r"//! kernel (\w+)", text)[0])
                self.assertTrue(answer.keys() & {"texts", "refused"})
                rewritten += "texts" in answer
        self.assertGreater(rewritten, ROUNDS // 30)  # a few are, and each new case changes the sample

    def test_deep_nesting_is_refused(self):
        answer = rewrite("kernel void k(global int *a) { a[0] = a[1]" + " + a[1]" * 5000 + "; }", "k")
        self.assertIn("limit of 2000 levels", answer["refused"])

    def test_error_outside_a_function_is_refused(self):
        source = "struct __attribute__((packed)) { vendor_t x; } typedef pair; kernel void k(global int *a) {}"
        self.assertIn("vendor_t", rewrite(source, "k")["refused"])

    def test_macros_that_explode_are_refused(self):
        macros = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(40))
        answer = rewrite("#define M0 " + "x" * 200 + "\n" + macros + "M40", "k")
        self.assertIn("limit of 32 MiB", answer["refused"])

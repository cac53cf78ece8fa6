"""Code in a Python string maps to its file and line."""

from package import WithPackage

# `check` takes a kernel, the start of a place in it, and the line of this text that the place must be found at.
SPELLINGS = r'''
import clsan._origins as origins

def check(kernel, marked, line, subject=""):
    number, text = next((n, text) for n, text in enumerate(kernel.splitlines(), 1) if marked in text and "#" not in text)
    place = {"source": "", "line": number, "code": text, "mark": [text.index(marked), text.index(marked) + len(marked)]}
    origins.locate({"access": place, "buffer": {"name": subject}}, lambda _: kernel)
    assert place.get("origin", {}).get("line") == line, (kernel, place)

def here():
    import sys
    return sys._getframe(1).f_lineno

def within(body):
    return "kernel void k(global int *p) {\n" + body + ";\n}"

n = 3
check(within("é; alpha[i] = 0"), "alp", here())
check(within("int a;\n"
             "beta[i] = 1"), "bet", here())
check(within(f"if (x) {{ gamma[i + {n}] = 2; }}"), "gam", here())
check(within("%s d; delta[i + %d] = 3" % ("float", n)), "del", here())
check(within("""int e;
    epsilon[i] = \
        zeta[i]"""), "zet", here())
check("#define IN(i) (eta[i] * theta[i + 1])\n#define GET(i) IN(i)\n" + within("".join(["x = G", "E", "T(i)"])), "GE", here(), "theta")
twice = ["iota[i] = 4",
         "iota[i] = 4"]
check(within(twice[0]), "iot", None)
check(within("KAPPA[I] = 5".lower()), "kap", None)
unrelated = "kappa[i] = 6"
'''  # noqa: E501


class Origins(WithPackage):
    def test_spellings(self):
        for ending in ("\n", "\r\n"):
            self.write("spellings.py", "\ufeff" + SPELLINGS.replace("\n", ending))
            self.expect(self.script("import spellings"))

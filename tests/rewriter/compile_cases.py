#!/usr/bin/env python3
"""Checks that the twin of each case compiles with its switches off, on, and in between. It needs no driver."""

import argparse
import re
import shlex
import sys
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from harness import ROOT, case_files
from twins import C12, C20, C30_GENERIC, CPP, Twin, complaints

STANDARDS = {"-cl-std=CL2.0": C20, "-cl-std=CL3.0": C30_GENERIC, "-cl-std=CLC++": CPP}


def setting(text: str, name: str) -> list[str]:
    return shlex.split(" ".join(re.findall(rf"^//! {name} (.*)", text, re.MULTILINE)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", nargs="+", metavar="FOLDER_OR_CASE")
    args = parser.parse_args()
    sources = defaultdict(list)
    for case in case_files(args.places, ROOT / "tests/cases"):
        text = case.read_text(errors="replace")
        options = setting(text, "options")
        defines = [option for option in options if option.startswith("-D")]
        language = next((STANDARDS[option] for option in options if option in STANDARDS), C12)
        try:
            twin = Twin(text, language, setting(text, "kernel")[0], defines)
        except AssertionError as refusal:
            sys.exit(f"{case}: {refusal}")
        sources[language] += twin.variants(case.name)
    errors = "".join(complaints(language, variants) for language, variants in sources.items())
    print(f"{errors}{sum(map(len, sources.values()))} variants")
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())

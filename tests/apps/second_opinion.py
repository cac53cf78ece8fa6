#!/usr/bin/env python3
"""Lists by kernel what Oclgrind, which shares no code with clsan, finds in a program; or clsan on another driver."""

from __future__ import annotations

import argparse
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from harness import run

COMPLAINT = re.compile(r"^(\w[^\n]*?)(?: (?:at|of|to) [^\n]*)?\n\s*Kernel: (\w+)", re.MULTILINE)


def by_oclgrind(command: list[str], uninitialised: bool) -> tuple[int, Counter[tuple[str, str]]]:
    with tempfile.NamedTemporaryFile("r", errors="replace") as log:
        env = {"OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so", "OCLGRIND_LOG": log.name}
        env |= {"OCLGRIND_DATA_RACES": "1", "OCLGRIND_UNIFORM_WRITES": "1", "OCLGRIND_MAX_ERRORS": "200000"}
        env |= {"OCLGRIND_UNINITIALIZED": str(int(uninitialised))}
        done = run(command, env=env, timeout=900)
        return done.status, Counter((kernel, what) for what, kernel in COMPLAINT.findall(log.read()))


def by_clsan(command: list[str], driver: str) -> tuple[int, Counter[tuple[str, str]]]:
    done = run(command, ["--error-exitcode=0", "--no-built-in-suppressions"], {"OCL_ICD_VENDORS": driver}, timeout=900)
    return done.status, Counter((each.get("kernel", ""), each["kind"]) for each in done.of_type("finding"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--driver", metavar="FILE.icd", help="run clsan on this driver, and not Oclgrind")
    parser.add_argument("--uninitialised", action="store_true", help="have Oclgrind follow uninitialised values too")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    status, found = (
        by_clsan(args.command, args.driver) if args.driver else by_oclgrind(args.command, args.uninitialised)
    )
    for (kernel, what), count in sorted(found.items()):
        print(f"{kernel}: {what} ({count})")
    return status


if __name__ == "__main__":
    sys.exit(main())

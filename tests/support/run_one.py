"""Runs one test method of a unittest file, and exits with 77 if it was skipped: run_one.py FILE METHOD."""

import sys
import unittest
from pathlib import Path

from harness import SKIPPED

file, method = Path(sys.argv[1]), sys.argv[2]
sys.path.insert(0, str(file.parent))
result = unittest.main(file.stem, argv=[file.name, "-k", f"*.{method}"], exit=False).result
if result.skipped and result.wasSuccessful():
    print(f"skipped: {result.skipped[0][1]}")
    sys.exit(SKIPPED)
sys.exit(0 if result.wasSuccessful() and result.testsRun else 1)

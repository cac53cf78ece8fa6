# These take minutes and need large packages, so scripts/test leaves them out: run `ctest -L applications`.
clsan_python_tests(test_apps.py LABELS applications)

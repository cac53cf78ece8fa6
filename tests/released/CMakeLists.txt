clsan_python_tests(test_released.py)

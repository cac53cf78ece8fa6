clsan_python_tests(test_install.py)
clsan_python_tests(test_downstream.py)
clsan_python_tests(test_doctor.py)

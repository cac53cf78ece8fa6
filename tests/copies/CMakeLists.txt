clsan_test_program(copies SOURCES guarded.c ../host/scene.c LIBRARIES OpenCL)

clsan_python_tests(test_guard.py)

clsan_test_program(api SOURCES api.c ../commands/stage.c ../host/scene.c LIBRARIES OpenCL)
target_compile_options(api PRIVATE -g -O0)
clsan_test_program(ranges_test SOURCES ranges_test.c LIBRARIES clsan_common)

clsan_test(api/ranges COMMAND ranges_test)
clsan_python_tests(test_api.py)

clsan_test_program(commands SOURCES stage.c bounds.c order.c host_memory.c lifetimes.c ../host/scene.c LIBRARIES OpenCL)
target_compile_options(commands PRIVATE -g -O0)

clsan_python_tests(test_commands.py)
clsan_python_tests(test_usm.py DRIVER intel)

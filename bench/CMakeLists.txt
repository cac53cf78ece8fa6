# The host programs of the benchmarks. They are built with the tests' programs, and so travel with those to a GPU.
clsan_test_program(bench_launches SOURCES launches.c LIBRARIES OpenCL pthread)
clsan_test_program(bench_builds SOURCES builds.c LIBRARIES OpenCL)

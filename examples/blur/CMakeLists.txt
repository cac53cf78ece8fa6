# A project of its own, whose test goes red on the race in faulty.cl, and green with -DKERNEL=repaired.cl.
cmake_minimum_required(VERSION 3.20)
project(blur C)
set(KERNEL faulty.cl CACHE STRING "The kernel to test")

find_package(OpenCL REQUIRED)
add_executable(blur blur.c)
target_link_libraries(blur PRIVATE OpenCL::OpenCL)

enable_testing()
add_test(NAME blur COMMAND blur ${PROJECT_SOURCE_DIR}/${KERNEL})

find_package(clsan REQUIRED)
clsan_check_tests(FLAGS --require-checked)

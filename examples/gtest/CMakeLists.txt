# GoogleTest with clsan: cmake -B build && cmake --build build && clsan -- build/scale_test
cmake_minimum_required(VERSION 3.20)
project(scale CXX)

find_package(GTest REQUIRED)
find_package(OpenCL REQUIRED)
find_package(clsan REQUIRED)

add_executable(scale_test scale_test.cpp)
target_compile_options(scale_test PRIVATE -g)
target_compile_features(scale_test PRIVATE cxx_std_17)
target_link_libraries(scale_test PRIVATE GTest::gtest OpenCL::OpenCL clsan::api)

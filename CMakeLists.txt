cmake_minimum_required(VERSION 3.20)
project(clsan VERSION 0.1.0 LANGUAGES C ASM DESCRIPTION "A sanitizer for OpenCL")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
endif()
option(CLSAN_TESTS "Build the tests" ON)
option(CLSAN_WERROR "Treat compiler warnings as errors" OFF)
option(CLSAN_ASSERTIONS "Abort at a broken invariant, and check the order of locks: for tests" ${CLSAN_WERROR})
set(CLSAN_SANITIZE "" CACHE STRING "Build everything with -fsanitize=THIS, such as address,undefined or thread")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
                    $<$<BOOL:${CLSAN_WERROR}>:-Werror>)
if(CLSAN_SANITIZE)
  add_compile_options(-fsanitize=${CLSAN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CLSAN_SANITIZE})
endif()
add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=300 CLSAN_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

# The build tree has the installed layout, so that the parts find each other the same way in both.
set(CLSAN_BIN ${PROJECT_BINARY_DIR}/bin)
set(CLSAN_LIB ${PROJECT_BINARY_DIR}/lib)
set(CLSAN_HELPERS ${PROJECT_BINARY_DIR}/lib/clsan)

include(cmake/embed.cmake)

enable_testing()
foreach(part common report rewriter lifter checks layer shims cli python)
  add_subdirectory(${part})
endforeach()
if(CLSAN_TESTS AND EXISTS ${PROJECT_SOURCE_DIR}/tests/CMakeLists.txt)
  add_subdirectory(tests)
endif()

include(cmake/install.cmake)

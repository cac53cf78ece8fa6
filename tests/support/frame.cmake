# The functions that add tests. tests/README.md describes them.
find_program(CLSAN_PYTHON python3 HINTS /usr/bin REQUIRED)
set(CLSAN_TEST_TOOLS ${PROJECT_BINARY_DIR}/tools CACHE PATH "Where scripts/install-test-tools put its downloads")
set(CLSAN_TEST_CACHES ${PROJECT_BINARY_DIR}/tests/cache CACHE PATH "Where clsan and drivers keep what they build for tests")
set(CLSAN_TEST_BIN ${PROJECT_BINARY_DIR}/tests/bin)

file(STRINGS ${PROJECT_SOURCE_DIR}/tests/quick.txt CLSAN_QUICK_PATTERNS REGEX "^[^#]")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/quick.txt)

set(CLSAN_ICD_pocl /etc/OpenCL/vendors/pocl.icd)
set(CLSAN_ICD_rusticl /etc/OpenCL/vendors/rusticl.icd)
set(CLSAN_ICD_pocl7 ${CLSAN_TEST_TOOLS}/pocl7/etc/OpenCL/vendors/pocl.icd)
set(CLSAN_ICD_intel ${CLSAN_TEST_TOOLS}/intel/etc/OpenCL/vendors/intel-ocl-cpu.icd)

# A sanitizer's runtime loads libstdc++ before any driver does, and the system's is too old for Intel's.
if(CLSAN_SANITIZE)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/tests/libstdc++)
  foreach(library libstdc++.so.6 libgcc_s.so.1)
    file(CREATE_LINK ${CLSAN_TEST_TOOLS}/intel/lib/${library} ${PROJECT_BINARY_DIR}/tests/libstdc++/${library} SYMBOLIC)
  endforeach()
  set(CLSAN_ENVIRONMENT_intel LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/libstdc++)
endif()

# clsan_test_program(NAME SOURCES file... [LIBRARIES library...])
function(clsan_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLSAN_TEST_BIN})
endfunction()

# clsan_test(NAME [DRIVER pocl|rusticl|pocl7|intel] [TIER name] [LABELS label...] [ENVIRONMENT NAME=VALUE...]
#            COMMAND word...)
function(clsan_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "DRIVER;TIER" "LABELS;ENVIRONMENT;COMMAND")
  if(NOT ARG_DRIVER)
    set(ARG_DRIVER pocl)
  endif()
  list(POP_FRONT ARG_COMMAND program)
  if(TARGET ${program})
    set(program $<TARGET_FILE:${program}>)
  endif()
  set(environment
      CLSAN=${CLSAN_BIN}/clsan CLSAN_LIBRARY=${CLSAN_LIB}/libclsan.so CLSAN_BUILD=${PROJECT_BINARY_DIR}
      CLSAN_TEST_TOOLS=${CLSAN_TEST_TOOLS} CLSAN_OPTIONS= CLSAN_CACHE_DIR=${CLSAN_TEST_CACHES}/clsan
      OCL_ICD_VENDORS=${CLSAN_ICD_${ARG_DRIVER}} RUSTICL_ENABLE=llvmpipe
      POCL_CACHE_DIR=${CLSAN_TEST_CACHES}/${ARG_DRIVER} MESA_SHADER_CACHE_DIR=${CLSAN_TEST_CACHES}/mesa
      PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support PYTHONDONTWRITEBYTECODE=1
      ${CLSAN_ENVIRONMENT_${ARG_DRIVER}} ${ARG_ENVIRONMENT})
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/support/with-driver ${program} ${ARG_COMMAND}
           CONFIGURATIONS ${ARG_TIER})
  foreach(pattern ${CLSAN_QUICK_PATTERNS})
    if(name MATCHES "^${pattern}")
      list(APPEND ARG_LABELS quick)
      set_property(GLOBAL APPEND PROPERTY CLSAN_QUICK_PATTERNS_USED ${pattern})
    endif()
  endforeach()
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS "${ARG_DRIVER};${ARG_TIER};${ARG_LABELS}"
                       TIMEOUT 600 SKIP_RETURN_CODE 77)
endfunction()

# clsan_python_tests(FILE [what clsan_test takes, but COMMAND]) adds each test_ method as FOLDER/FILE/METHOD.
function(clsan_python_tests file)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "DRIVER" "")
  get_filename_component(path ${file} ABSOLUTE)
  file(RELATIVE_PATH suite ${PROJECT_SOURCE_DIR}/tests ${path})
  string(REGEX REPLACE "(test_)?([^/]*)\\.py$" "\\2" suite ${suite})
  if(ARG_DRIVER)
    string(APPEND suite /${ARG_DRIVER})
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(STRINGS ${path} definitions REGEX "^    def test_")
  foreach(definition ${definitions})
    string(REGEX REPLACE " *def test_([A-Za-z0-9_]+).*" "\\1" method ${definition})
    clsan_test(${suite}/${method} ${ARGN}
               COMMAND ${CLSAN_PYTHON} ${PROJECT_SOURCE_DIR}/tests/support/run_one.py ${path} test_${method})
  endforeach()
endfunction()

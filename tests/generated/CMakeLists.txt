# instrument.py knows how x86-64 passes arguments.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()

find_program(CLSAN_ORACLE_CLANG clang-19 REQUIRED)
set(builtins ${CMAKE_CURRENT_SOURCE_DIR}/native/builtins.cl)
add_custom_command(OUTPUT builtins.o DEPENDS ${builtins} native/scopes.cl
                   COMMAND ${CLSAN_ORACLE_CLANG} -x cl -cl-std=CL1.2 -O0 -fPIC -Wno-psabi -c ${builtins} -o builtins.o)

clsan_test_program(oracle SOURCES native/schedule.c native/memory.c native/copies.c native/job.c
                                  ${CMAKE_CURRENT_BINARY_DIR}/builtins.o
                   LIBRARIES m ${CMAKE_DL_LIBS})
set_target_properties(oracle PROPERTIES ENABLE_EXPORTS ON C_VISIBILITY_PRESET default)
# Sanitizers do not follow its coroutines, and it holds nothing of clsan for them to check.
target_compile_options(oracle PRIVATE -fno-sanitize=all)
target_link_options(oracle PRIVATE -fno-sanitize=all)
clsan_test_program(run_jobs SOURCES native/application.c native/job.c LIBRARIES OpenCL)

clsan_test(generated/sample COMMAND ${CLSAN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run.py --count 8)
clsan_test(generated/proofs COMMAND ${CLSAN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run.py --modes prover --count 100 --batch 50)
clsan_python_tests(test_oracle.py)

clsan_test_program(copies SOURCES guarded.c replayed.c ../host/scene.c LIBRARIES OpenCL)

add_library(lossy_layer MODULE lossy_layer.c ../support/layer.c)
set_target_properties(lossy_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CLSAN_TEST_BIN})

foreach(file guard replay rerun)
  clsan_python_tests(test_${file}.py)
endforeach()
foreach(test many_launches other_commands_keep_their_bytes)
  clsan_test(copies/guard/intel/${test} DRIVER intel
             COMMAND ${CLSAN_PYTHON} ${PROJECT_SOURCE_DIR}/tests/support/run_one.py
                     ${CMAKE_CURRENT_SOURCE_DIR}/test_guard.py test_${test})
endforeach()
clsan_test(copies/correct_cases COMMAND ${CLSAN_PYTHON} ${PROJECT_SOURCE_DIR}/tests/cases/judge --correct --flag=--replay
                                        field)
clsan_test(copies/guard/intel/usm DRIVER intel ENVIRONMENT ALLOCATION=usm
           COMMAND ${CLSAN_PYTHON} ${PROJECT_SOURCE_DIR}/tests/support/run_one.py ${CMAKE_CURRENT_SOURCE_DIR}/test_guard.py
                   test_allocations)

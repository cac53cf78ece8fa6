file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
  clsan_python_tests(${file})
endforeach()

clsan_test_program(steps SOURCES steps.c LIBRARIES OpenCL)
foreach(driver pocl7 rusticl intel)
  clsan_test(explain/causes/${driver}/the_call_that_overran_is_named DRIVER ${driver}
             COMMAND ${CLSAN_PYTHON} ${PROJECT_SOURCE_DIR}/tests/support/run_one.py
                     ${CMAKE_CURRENT_SOURCE_DIR}/test_causes.py test_the_call_that_overran_is_named)
endforeach()

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
  clsan_python_tests(${file})
endforeach()

clsan_test_program(steps SOURCES steps.c LIBRARIES OpenCL)

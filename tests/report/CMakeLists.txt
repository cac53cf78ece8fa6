clsan_test_program(emit SOURCES emit.c LIBRARIES clsan_report)

foreach(topic text command suppressions merge formats source_root losses cures)
  clsan_python_tests(test_${topic}.py)
endforeach()

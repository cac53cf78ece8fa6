clsan_python_tests(test_modules.py DRIVER intel)

# Cases that between them need each of the lifter's passes. The long tier has all of them.
set(judge ${CLSAN_PYTHON} ${PROJECT_SOURCE_DIR}/tests/cases/judge)
foreach(case field/match-barrier-in-branch field/vector-lanes-local field/byte-struct-copies
             reports/float-sum-by-compare-and-swap exact/contraction-follows-its-pragmas)
  clsan_test(spirv/cases/${case} DRIVER intel COMMAND ${judge} --spirv=-O0 ${case}.cl)
endforeach()
clsan_python_tests(test_lifter.py)

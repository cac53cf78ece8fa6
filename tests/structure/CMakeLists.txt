# With assertions, whatever the rest of the build has.
clsan_test_program(lock_order SOURCES lock_order.c ${PROJECT_SOURCE_DIR}/common/invariant.c ${PROJECT_SOURCE_DIR}/common/locks.c)
target_compile_definitions(lock_order PRIVATE CLSAN_ASSERTIONS)

clsan_python_tests(test_structure.py)

clsan_test(generated/sample COMMAND ${CLSAN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run.py --clsan ${CLSAN_BIN}/clsan --count 16)

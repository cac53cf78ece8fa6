clsan_test_program(prove SOURCES prove.c LIBRARIES clsan_proof)
clsan_python_tests(test_proofs.py)
clsan_test(proof/random COMMAND ${CLSAN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/differential.py --kernels 300)

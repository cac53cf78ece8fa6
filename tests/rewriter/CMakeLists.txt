# Of widths.c it needs one function, and not what the others call.
clsan_test_program(variants SOURCES variants.c ${PROJECT_SOURCE_DIR}/layer/twin/definitions.c
                                    ${PROJECT_SOURCE_DIR}/layer/twin/widths.c
                   LIBRARIES clsan_device_code clsan_common -Wl,--gc-sections)
target_compile_options(variants PRIVATE -ffunction-sections)

clsan_python_tests(test_output.py)

file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tests/cases ${PROJECT_SOURCE_DIR}/tests/cases/*/*.cl)
list(TRANSFORM cases REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  clsan_test(rewriter/cases/${folder} COMMAND ${CLSAN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/compile_cases.py ${folder})
endforeach()

clsan_python_tests(test_unseen.py)
clsan_test_program(decisions SOURCES decisions.c LIBRARIES clsan_rewriter)
# The rewriter leaves its memory to the end of its process.
clsan_test(rewriter/decisions COMMAND env ASAN_OPTIONS=detect_leaks=0 $<TARGET_FILE:decisions>)

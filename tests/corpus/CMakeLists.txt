# build_twins holds the library's own code, so it looks for the rewriter beside itself.
get_target_property(shims clsan_library SOURCES)
list(REMOVE_ITEM shims jansson_stdin.c)
list(TRANSFORM shims PREPEND ${PROJECT_SOURCE_DIR}/shims/)
clsan_test_program(build_twins SOURCES build_twins.c ${shims}
                   LIBRARIES clsan_layer ${FFI_ARCHIVE} ${JANSSON_ARCHIVE} ${CMAKE_DL_LIBS})
file(MAKE_DIRECTORY ${CLSAN_TEST_BIN})
file(CREATE_LINK ../../lib/clsan ${CLSAN_TEST_BIN}/clsan SYMBOLIC)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
add_library(recording_layer MODULE recording_layer.c ../support/layer.c)
target_link_libraries(recording_layer PRIVATE PkgConfig::GLIB)
set_target_properties(recording_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CLSAN_TEST_BIN})

clsan_python_tests(test_corpus.py)

# These take minutes and need large packages, so they are a tier of their own: `scripts/test applications`.
clsan_python_tests(test_apps.py TIER applications)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
add_library(seeding_layer MODULE seeding_layer.c ../support/layer.c)
target_link_libraries(seeding_layer PRIVATE PkgConfig::GLIB)
set_target_properties(seeding_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CLSAN_TEST_BIN})

# Each folder here that has a CMakeLists.txt adds its own tests, with the functions of support/frame.cmake.
include(support/frame.cmake)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(${PROJECT_SOURCE_DIR}/bench bench)

# A test that is renamed must not drop out of the quick tier unnoticed.
get_property(used GLOBAL PROPERTY CLSAN_QUICK_PATTERNS_USED)
foreach(pattern ${CLSAN_QUICK_PATTERNS})
  if(NOT pattern IN_LIST used)
    message(WARNING "tests/quick.txt: no test matches ${pattern}")
  endif()
endforeach()

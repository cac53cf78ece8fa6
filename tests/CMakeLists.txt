# Each folder here that has a CMakeLists.txt adds its own tests, with the functions of support/frame.cmake.
include(support/frame.cmake)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

# A test that is renamed must not drop out of the quick tier unnoticed.
get_property(tests GLOBAL PROPERTY CLSAN_TESTS)
file(STRINGS quick.txt patterns REGEX "^[^#]")
foreach(pattern ${patterns})
  set(chosen ${tests})
  list(FILTER chosen INCLUDE REGEX "^${pattern}")
  if(NOT chosen)
    message(WARNING "tests/quick.txt: no test matches ${pattern}")
  endif()
endforeach()

# Each folder here that has a CMakeLists.txt adds its own tests, with the functions of support/frame.cmake.
include(support/frame.cmake)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

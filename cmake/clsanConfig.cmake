# find_package(clsan) gives the targets clsan::clsan, which is the command, and clsan::api, for clsan.h, and:
#
#   clsan_check_tests([FLAGS flag...] [INCLUDE regex] [EXCLUDE regex])
#
# Every CTest test of the project, in any directory, then runs under clsan and leaves its records in
# <build>/clsan/<test>.jsonl. INCLUDE and EXCLUDE choose tests by name. It needs CMake 3.19.
if(NOT TARGET clsan::clsan)
  get_filename_component(_clsan_command "${CMAKE_CURRENT_LIST_DIR}/../../../bin/clsan" ABSOLUTE)
  add_executable(clsan::clsan IMPORTED)
  set_target_properties(clsan::clsan PROPERTIES IMPORTED_LOCATION "${_clsan_command}")
  unset(_clsan_command)
  add_library(clsan::api INTERFACE IMPORTED)
  get_filename_component(_clsan_include "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
  set_target_properties(clsan::api PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_clsan_include}"
                                              INTERFACE_LINK_LIBRARIES "${CMAKE_DL_LIBS}")
  unset(_clsan_include)
endif()

# CTest may be started in any directory, so each one names the script.
function(_clsan_include_below directory)
  get_property(others DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILES)
  set_property(DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILES "${CMAKE_BINARY_DIR}/clsan-tests.cmake" ${others})
  get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _clsan_include_below("${child}")
  endforeach()
endfunction()

function(clsan_check_tests)
  cmake_parse_arguments(PARSE_ARGV 0 ARG "" "INCLUDE;EXCLUDE" "FLAGS")
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "clsan_check_tests: '${ARG_UNPARSED_ARGUMENTS}' must follow FLAGS, INCLUDE or EXCLUDE")
  endif()
  get_target_property(command clsan::clsan IMPORTED_LOCATION)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/clsanWrapTests.cmake" "${CMAKE_BINARY_DIR}/clsan-tests.cmake" @ONLY)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _clsan_include_below "${CMAKE_SOURCE_DIR}")
endfunction()

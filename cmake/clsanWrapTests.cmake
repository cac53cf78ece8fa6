# clsan_check_tests fills this in, and CTest reads it before the project's tests. CMake cannot change a test's command
# once it is added, so the command is changed here, as CTest adds it. That also reaches tests that are discovered late.
if(COMMAND _clsan_wraps_tests)
  return()
endif()
function(_clsan_wraps_tests)
endfunction()

function(add_test name program)
  set(include [==[@ARG_INCLUDE@]==])
  set(exclude [==[@ARG_EXCLUDE@]==])
  set(flags [==[@ARG_FLAGS@]==])
  set(words "")
  # A program that is named without a path may lie beside the test's file.
  if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/${program}" AND NOT IS_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}/${program}")
    set(program "${CMAKE_CURRENT_LIST_DIR}/${program}")
  endif()
  # Each word is quoted by itself, to keep those that are empty or hold a semicolon.
  set(index 2)
  while(index LESS ARGC)
    string(APPEND words " \"\${ARGV${index}}\"")
    math(EXPR index "${index} + 1")
  endwhile()

  set(checker "")
  if((NOT include OR name MATCHES "${include}") AND NOT (exclude AND name MATCHES "${exclude}"))
    string(REGEX REPLACE "[^-A-Za-z0-9_.]" "_" file "${name}")
    if(NOT file STREQUAL name)
      string(MD5 digest "${name}")
      string(SUBSTRING "${file}" 0 200 file)
      string(APPEND file "-${digest}")
    endif()
    set(checker [==[@command@]==] --json [==[@CMAKE_BINARY_DIR@]==] ${flags} --)
    list(TRANSFORM checker APPEND "/clsan/${file}.jsonl" AT 2)
  endif()
  cmake_language(EVAL CODE "_add_test(\"\${name}\" \${checker} \"\${program}\" ${words})")

  # A test with PASS_REGULAR_EXPRESSION ignores the exit status.
  if(checker AND NOT flags MATCHES "--error-exitcode[=;]0")
    set_tests_properties("${name}" PROPERTIES FAIL_REGULAR_EXPRESSION "clsan: (in [0-9]+ processes: )?[1-9][0-9]* error")
  endif()
endfunction()

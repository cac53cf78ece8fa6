clsan_python_tests(test_docs.py)

file(STRINGS ${PROJECT_SOURCE_DIR}/docs/kinds.md headings REGEX "^## ")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/kinds.md)
foreach(heading ${headings})
  string(REPLACE "## " "" kind ${heading})
  clsan_test(docs/kinds/${kind} COMMAND ${CLSAN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/kinds.py ${kind})
endforeach()

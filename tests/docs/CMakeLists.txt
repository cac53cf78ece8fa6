clsan_python_tests(test_docs.py)

file(STRINGS ${PROJECT_SOURCE_DIR}/common/kinds.def rows REGEX "^KIND\\(")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/common/kinds.def)
foreach(row ${rows})
  string(REGEX REPLACE "^[^\"]*\"([^\"]*)\".*" "\\1" kind ${row})
  clsan_test(docs/kinds/${kind} COMMAND ${CLSAN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/kinds.py ${kind})
endforeach()

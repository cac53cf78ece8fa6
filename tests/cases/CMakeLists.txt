clsan_test_program(runcase SOURCES runcase.c LIBRARIES OpenCL)

# A case needs no entry here. Its "//! driver NAME" line, if it has one, picks another driver than PoCL.
file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cl)
foreach(case ${cases})
  string(REGEX REPLACE "\\.cl$" "" name ${case})
  file(STRINGS ${case} driver REGEX "^//! driver ")
  string(REPLACE "//! driver " "" driver "${driver}")
  set(judge ${CLSAN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/judge ${case})
  clsan_test(cases/${name} DRIVER ${driver} COMMAND ${judge})
  clsan_test(cases-no-shortcuts/${name} DRIVER ${driver} COMMAND ${judge} --flag=--no-shortcuts)
endforeach()

foreach(driver pocl7 intel rusticl)
  clsan_test(cases-${driver}/field DRIVER ${driver} COMMAND ${CLSAN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/judge field)
endforeach()

clsan_test_program(runcase SOURCES runcase.c LIBRARIES OpenCL)

# rusticl silently ends a loop after 65,535 rounds.
set(beyond_rusticl tricky/race-after-many-barriers tricky/seventy-thousand-barriers)

# Without the shortcuts less of the host's code runs, so a sanitizer has nothing more to see.
if(NOT CLSAN_SANITIZE)
  set(both --both)
endif()

# A case needs no entry here. Its "//! driver NAME" line, if it has one, picks another driver than PoCL. Where one test
# runs it with and without the shortcuts, the driver builds only once a twin that both need.
file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cl)
foreach(case ${cases})
  string(REGEX REPLACE "\\.cl$" "" name ${case})
  file(STRINGS ${case} driver REGEX "^//! driver ")
  string(REPLACE "//! driver " "" driver "${driver}")
  set(judge ${CLSAN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/judge ${case})
  if(name MATCHES "^exact/")
    clsan_test(cases/${name} DRIVER ${driver} COMMAND ${judge} ${both})
  else()
    clsan_test(cases/${name} DRIVER ${driver} COMMAND ${judge})
  endif()
  if(driver)
    continue()
  endif()
  foreach(other pocl7 intel rusticl)
    if(name MATCHES "^field/")
      clsan_test(cases-${other}/${name} DRIVER ${other} COMMAND ${judge})
    endif()
    if(NOT (other STREQUAL rusticl AND name IN_LIST beyond_rusticl))
      clsan_test(drivers/${other}/${name} DRIVER ${other} TIER drivers COMMAND ${judge} --both)
    endif()
  endforeach()
endforeach()

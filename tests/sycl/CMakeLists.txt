# DPC++ is large and slow, so these are a tier of their own: `scripts/test sycl`.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} programs/*.cpp)
foreach(program ${programs})
  foreach(level O0 O2)
    get_filename_component(name ${program} NAME_WE)
    if(name STREQUAL values AND level STREQUAL O2)
      continue()
    endif()
    clsan_test(sycl/${name}/${level} TIER sycl
               COMMAND ${CLSAN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/judge ${CMAKE_CURRENT_SOURCE_DIR}/${program} ${level})
  endforeach()
endforeach()
clsan_test(sycl/eigen TIER sycl COMMAND ${CLSAN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/judge ${CMAKE_CURRENT_SOURCE_DIR}/eigen.cpp O2)

# Every case that needs no other driver, as SPIR-V, but for those whose fault or whose language no module can hold.
set(beyond_spirv exact/index-with-long-long-literal field/packed-result-shift-before-cast values/define-never-passed
                 values/define-never-passed-fixed exact/clangs-own-atomics exact/values-that-are-not-what-they-seem)
# Of these only some faults are found, or the last bits differ: see "What optimisation hides" in docs/sycl.md.
list(APPEND beyond_spirv values/every-signed-overflow values/member-index-reaches-next-member
     values/unset-value-at-each-use values/tested-sums-stay-fused)
file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tests/cases
     ../cases/exact/*.cl ../cases/field/*.cl ../cases/reports/*.cl ../cases/tricky/*.cl ../cases/values/*.cl)
foreach(case ${cases})
  string(REGEX REPLACE "\\.cl$" "" name ${case})
  if(NOT name IN_LIST beyond_spirv)
    clsan_test(sycl/cases/${name} DRIVER intel TIER sycl
               COMMAND ${CLSAN_PYTHON} ${PROJECT_SOURCE_DIR}/tests/cases/judge --spirv=-O0 ${case})
  endif()
endforeach()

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

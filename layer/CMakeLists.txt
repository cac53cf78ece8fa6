# An object library, so that a wrapper's definition always wins over the weak one that passes the call on.
add_library(clsan_layer OBJECT calls/pass.c)
target_link_libraries(clsan_layer PUBLIC clsan_report clsan_common)

foreach(part twin proof commands copies)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()

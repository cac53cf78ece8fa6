find_library(LIBDW dw REQUIRED)

add_executable(clsan-places main.c variables.c)
target_link_libraries(clsan-places PRIVATE clsan_common ${LIBDW} -l:libstdc++.so.6)
set_target_properties(clsan-places PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLSAN_HELPERS})

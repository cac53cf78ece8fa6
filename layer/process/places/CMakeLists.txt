find_library(LIBDW dw REQUIRED)

# It needs only the demangler, and to load all of libstdc++ takes longer than the rest of its work.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libstdc++.a OUTPUT_VARIABLE demangler
                OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT IS_ABSOLUTE "${demangler}")
  set(demangler -l:libstdc++.so.6)
endif()

add_executable(clsan-places main.c variables.c)
target_link_libraries(clsan-places PRIVATE clsan_common ${LIBDW} ${demangler})
set_target_properties(clsan-places PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLSAN_HELPERS})

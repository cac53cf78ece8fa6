add_library(clsan_common STATIC cache.c facts.c files.c invariant.c kinds.c locks.c options.c packed.c paths.c ranges.c
                                scalars.c wire.c)
target_link_libraries(clsan_common PUBLIC jansson m)
if(CLSAN_ASSERTIONS)
  target_compile_definitions(clsan_common PRIVATE CLSAN_ASSERTIONS)
endif()

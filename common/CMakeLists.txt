add_library(clsan_common STATIC cache.c files.c kinds.c options.c paths.c ranges.c scalars.c wire.c)
target_link_libraries(clsan_common PUBLIC jansson m)

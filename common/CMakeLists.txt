add_library(clsan_common STATIC cache.c files.c kinds.c options.c paths.c ranges.c)

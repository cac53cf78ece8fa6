target_sources(clsan_layer PRIVATE changes.c guard.c passes.c shadows.c spans.c station.c)

add_library(clsan_copies_code STATIC)
clsan_embed(clsan_copies_code bands_code bands.h bands.cl)
target_link_libraries(clsan_layer PUBLIC clsan_copies_code)

file(GLOB sources CONFIGURE_DEPENDS captured/*.c)
add_library(clsan_captured STATIC ${sources})
target_link_libraries(clsan_captured PUBLIC clsan_report clsan_quiet)

add_library(clsan_replay_code STATIC)
clsan_embed(clsan_replay_code silent_code silent.cl)
clsan_embed(clsan_replay_code unfused_code unfused.cl)

file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(clsan_layer PRIVATE ${sources})
target_link_libraries(clsan_layer PUBLIC clsan_replay_code clsan_captured)

add_library(clsan_specimen STATIC specimen/devices.c specimen/folder.c specimen/program.c specimen/run.c
                                  specimen/specimen.c)
target_link_libraries(clsan_specimen PUBLIC clsan_report clsan_quiet)

add_library(clsan_copies_code STATIC)
clsan_embed(clsan_copies_code bands_code bands.h bands.cl)
clsan_embed(clsan_copies_code silent_code replay/silent.cl)
clsan_embed(clsan_copies_code unfused_code replay/unfused.cl)

target_sources(clsan_layer PRIVATE
  changes.c guard.c passes.c shadows.c spans.c station.c
  replay/capture.c replay/compare.c replay/outputs.c replay/reference.c replay/replay.c replay/save.c replay/sources.c replay/verdict.c)
target_link_libraries(clsan_layer PUBLIC clsan_copies_code clsan_specimen)

add_executable(clsan-rerun specimen/rerun.c)
target_link_libraries(clsan-rerun PRIVATE clsan_specimen ${CMAKE_DL_LIBS} -Wl,--no-as-needed OpenCL)
set_target_properties(clsan-rerun PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLSAN_HELPERS})

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.74)

add_executable(clsan_command
  baseline.c caches.c compare.c conclude.c doctor.c mailbox.c main.c register.c report.c rerun.c run.c streams.c
  base/complain.c base/help.c base/layout.c base/merge.c base/merge_file.c base/program.c base/request.c base/scratch.c
  base/squeeze.c compare/differences.c compare/recorded.c doctor/trial.c locate/locate.c locate/match.c
  formats/html.c formats/html_buffer.c formats/html_listing.c formats/junit.c formats/lines.c formats/markup.c
  formats/sarif.c)
clsan_embed(clsan_command html_style formats/html.css)
target_link_libraries(clsan_command PRIVATE clsan_captured clsan_report PkgConfig::GLIB)
set_target_properties(clsan_command PROPERTIES OUTPUT_NAME clsan RUNTIME_OUTPUT_DIRECTORY ${CLSAN_BIN})

add_executable(clsan-locate base/complain.c base/squeeze.c locate/locate.c locate/main.c locate/match.c)
target_link_libraries(clsan-locate PRIVATE clsan_report PkgConfig::GLIB)
set_target_properties(clsan-locate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLSAN_HELPERS})

add_executable(clsan-probe doctor/probe.c)
clsan_embed(clsan-probe probe_source doctor/probe.cl)
target_link_libraries(clsan-probe PRIVATE clsan_report OpenCL ${CMAKE_DL_LIBS})
set_target_properties(clsan-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLSAN_HELPERS})

add_executable(clsan-rerun rerunner.c)
target_link_libraries(clsan-rerun PRIVATE clsan_captured ${CMAKE_DL_LIBS} -Wl,--no-as-needed OpenCL)
set_target_properties(clsan-rerun PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLSAN_HELPERS})

add_subdirectory(manual)

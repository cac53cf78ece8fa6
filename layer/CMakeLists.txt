# An object library, so that a wrapper's definition always wins over the weak one that passes the call on.
add_library(clsan_layer OBJECT
  allocations.c backtrace.c binaries.c callers.c collect.c exit.c flight.c helper.c hidden.c home.c landing.c launch.c memory.c programs.c record.c
  settings.c chain.c written.c transfer.c
  calls/buffers.c calls/contexts.c calls/events.c calls/kernels.c calls/launches.c calls/pass.c calls/programs.c
  calls/markers.c calls/queues.c calls/start.c calls/svm.c calls/transfers.c calls/waits.c
  recorded/command_buffer.c recorded/commands.c recorded/play.c)
add_library(clsan_quiet STATIC quiet.c)
target_link_libraries(clsan_layer PUBLIC clsan_report clsan_common clsan_quiet)

foreach(part places twin proof commands copies)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()

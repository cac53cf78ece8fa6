# An object library, so that a wrapper's definition always wins over the weak one that passes the call on.
file(GLOB sources CONFIGURE_DEPENDS
  process/*.c objects/*.c launch/*.c guard/*.c lift/*.c commands/*.c validate/*.c
  watch/*.c pipeline/*.c calls/*.c calls/command_buffers/*.c)
list(FILTER sources EXCLUDE REGEX "/process/quiet\\.c$")
add_library(clsan_layer OBJECT ${sources})
add_library(clsan_quiet STATIC process/quiet.c)
target_link_libraries(clsan_quiet PUBLIC clsan_common)
add_library(clsan_guard_code STATIC)
clsan_embed(clsan_guard_code bands_code guard/bands.h guard/bands.cl)
target_link_libraries(clsan_layer PUBLIC clsan_report clsan_common clsan_quiet clsan_guard_code)

foreach(part process/places proof twin replay)
  add_subdirectory(${part})
endforeach()

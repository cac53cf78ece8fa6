# The dependencies are linked in and hidden, so that the library neither offers the application a second copy of their
# symbols nor binds to the application's.
find_library(JANSSON_ARCHIVE libjansson.a REQUIRED)
find_library(FFI_ARCHIVE NAMES libffi_pic.a libffi.a REQUIRED)

add_library(clsan_library SHARED extensions.c hashcat.c hashcat_binaries.c jansson_stdin.c layer.c loader.c preload.c)
target_link_libraries(clsan_library PRIVATE clsan_layer ${FFI_ARCHIVE} ${CMAKE_DL_LIBS})
target_link_options(clsan_library PRIVATE -static-libgcc
                    "SHELL:-Wl,--whole-archive ${JANSSON_ARCHIVE} -Wl,--no-whole-archive"
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--wrap=stdin
                    LINKER:-Bsymbolic,--as-needed,-z,nodelete,-z,defs)
set_target_properties(clsan_library PROPERTIES OUTPUT_NAME clsan LIBRARY_OUTPUT_DIRECTORY ${CLSAN_LIB}
                                               LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

foreach(suffix so so.1)
  add_library(clsan_name_${suffix} SHARED name.c)
  target_link_libraries(clsan_name_${suffix} PRIVATE clsan_library)
  target_link_options(clsan_name_${suffix} PRIVATE
                      LINKER:--no-as-needed,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/versions.map)
  set_target_properties(clsan_name_${suffix} PROPERTIES OUTPUT_NAME OpenCL SUFFIX .${suffix}
                        LIBRARY_OUTPUT_DIRECTORY ${CLSAN_HELPERS} BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/..)
endforeach()

# It runs before any sanitizer's runtime has started.
add_library(clsan_heap SHARED heap.c)
target_compile_options(clsan_heap PRIVATE -fno-sanitize=all -fno-builtin)
target_link_options(clsan_heap PRIVATE -fno-sanitize=all)
target_link_libraries(clsan_heap PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(clsan_heap PROPERTIES OUTPUT_NAME clsan-heap LIBRARY_OUTPUT_DIRECTORY ${CLSAN_HELPERS})

add_executable(clsan-manual manual.c ../base/help.c)
target_link_libraries(clsan-manual PRIVATE clsan_common PkgConfig::GLIB)

function(clsan_page template output)
  get_filename_component(folder ${output} DIRECTORY)
  add_custom_command(OUTPUT ${output} DEPENDS clsan-manual ${template} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
                     COMMAND clsan-manual ${CMAKE_CURRENT_SOURCE_DIR}/${template} ${output})
  target_sources(clsan_pages PRIVATE ${output})
endfunction()

add_custom_target(clsan_pages ALL)
clsan_page(clsan.1.in ${PROJECT_BINARY_DIR}/share/man/man1/clsan.1)
clsan_page(completion.bash.in ${PROJECT_BINARY_DIR}/share/bash-completion/completions/clsan)
clsan_page(options.md.in ${PROJECT_BINARY_DIR}/options.md)

add_custom_target(update-docs VERBATIM
                  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_BINARY_DIR}/options.md ${PROJECT_SOURCE_DIR}/docs)
add_dependencies(update-docs clsan_pages)

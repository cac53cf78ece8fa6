file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(clsan_layer PRIVATE ${sources})

set(device_files ../common/abi.h layout.h cell.h context.cl faults.cl values.cl release_acquire.cl race.cl bounds.cl map.cl
                 marks.cl written.cl access.cl lookup.cl image.cl copy.cl barrier.cl machine.cl start.cl)
list(TRANSFORM device_files PREPEND ${PROJECT_SOURCE_DIR}/device/)
add_library(clsan_device_code STATIC)
clsan_embed(clsan_device_code device_code ${device_files})
clsan_embed(clsan_device_code probe_code ${PROJECT_SOURCE_DIR}/device/probe.cl)
target_link_libraries(clsan_layer PUBLIC clsan_device_code)

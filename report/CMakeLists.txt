find_package(Threads REQUIRED)
find_library(JANSSON jansson REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(clsan_report STATIC ${sources})
target_link_libraries(clsan_report PUBLIC clsan_common ${JANSSON} Threads::Threads)
clsan_embed(clsan_report built_in_rules built_in.supp)

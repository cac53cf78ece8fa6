find_package(Threads REQUIRED)
find_library(JANSSON jansson REQUIRED)

add_library(clsan_report STATIC cures.c delivery.c describe.c ledger.c progress.c record.c report.c sink.c source.c suppress.c
                                suppress_generate.c suppress_match.c suppress_save.c tally.c
                                text.c wording.c wording_access.c wording_commands.c wording_order.c
                                statuses.c wording_arguments.c wording_host.c wording_lifetimes.c wording_refusals.c wording_replay.c
                                stop.c story.c wording_stacks.c wording_story.c)
target_link_libraries(clsan_report PUBLIC clsan_common ${JANSSON} Threads::Threads)
clsan_embed(clsan_report built_in_rules built_in.supp)

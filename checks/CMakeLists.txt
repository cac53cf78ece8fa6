# A check needs no entry here. Its sites.c runs in the rewriter, its test.cl in the twin, and its wording.c in the report.
file(GLOB sites CONFIGURE_DEPENDS */sites.c)
file(GLOB wordings CONFIGURE_DEPENDS */wording.c)
target_sources(clsan_rewriter PRIVATE ${sites})
target_sources(clsan_report PRIVATE ${wordings})

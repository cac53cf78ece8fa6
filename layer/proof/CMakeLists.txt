add_library(clsan_proof STATIC
  affine.c arrays.c bounds.c evaluate.c events.c footprint.c initialised.c integers.c loops.c overlap.c path.c pattern.c
  proof.c queries.c races.c states.c sweeps.c tickets.c trace.c witness.c work.c)
target_link_libraries(clsan_proof PUBLIC clsan_common)
target_link_libraries(clsan_layer PUBLIC clsan_proof)

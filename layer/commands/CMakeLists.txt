target_sources(clsan_layer PRIVATE bounds.c command.c commands.c doomed.c loans.c mappings.c order.c quarantine.c races.c
  released.c use.c)

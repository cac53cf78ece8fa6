/* What the host and the passes of bands.cl agree on. A padded copy is a band, the copy of a span, and another band. */
#ifndef CLSAN_BANDS_H
#define CLSAN_BANDS_H

enum {
    CHUNK = 16,        /* the bytes of a padded copy that one work-item sees to */
    SPANS_IN_PASS = 4, /* the spans that one command sees to */
    MARK_LIMIT = 0x7fffffff
};

enum zone { ZONE_BEFORE, ZONE_INSIDE, ZONE_AFTER, ZONES };

/* The changed bytes of a zone, counted from its start and stopping at MARK_LIMIT. All 0 if there are none. */
struct mark {
    unsigned int to_limit; /* MARK_LIMIT less the lowest, so that both grow by atomic_max */
    unsigned int end;
};

#endif

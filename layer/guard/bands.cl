/* The two passes around a launch on padded copies. Each reads and writes a byte once at most, for all spans at once. */

struct span {
    global uchar *own;      /* the application's bytes */
    global uchar *padded;   /* from the start of the lower band */
    global uchar *original; /* the bytes as they were, if something else may change `own` meanwhile; or null */
    ulong lead, size, total;
    uint number;
};

#define PARAMETERS(n) global uchar *own##n, global uchar *padded##n, global uchar *original##n, ulong4 shape##n
#define SPAN(n) span_of(own##n, padded##n, original##n, shape##n, first + n)

struct span span_of(global uchar *own, global uchar *padded, global uchar *original, ulong4 shape, uint number) {
    struct span span = {own + shape.s0, padded, original, shape.s1, shape.s2, shape.s3, number};
    return span;
}

/* From the top down, because the kernel in between goes from the bottom up: each starts on what is still cached. */
ulong chunk_start(void) {
    return ((ulong)(get_num_groups(0) - 1 - get_group_id(0)) * get_local_size(0) + get_local_id(0)) * CHUNK;
}

/* Bytes from 0x90 to 0xaf, which are rare as integers and tiny as floats, so that adding to them shows. They differ
 * between spans, so that copying one band onto another shows too. */
uint4 band(ulong at, uint number) {
    uint4 noise = ((uint)(at / 4) + (uint4)(0, 1, 2, 3)) * 0x9e3779b1u;
    return ((((noise >> 3) & 0x1f1f1f1fu) + number % 32 * 0x01010101u) & 0x1f1f1f1fu) + 0x90909090u;
}

uchar band_byte(ulong at, uint number) {
    uint4 words = band(at / CHUNK * CHUNK, number);
    uint2 pair = at & 8 ? words.hi : words.lo;
    uchar4 bytes = as_uchar4(at & 4 ? pair.hi : pair.lo);
    uchar2 two = at & 2 ? bytes.hi : bytes.lo;
    return at & 1 ? two.hi : two.lo;
}

global uint4 *wide(global uchar *bytes) { return (global uint4 *)bytes; }

bool is_in_band(struct span span, ulong at) { return at + CHUNK <= span.lead || at >= span.lead + span.size; }

/* The application's own memory, under CL_MEM_USE_HOST_PTR, may have any alignment. */
bool is_wide_inside(struct span span, ulong at) {
    return at >= span.lead && at + CHUNK <= span.lead + span.size && ((size_t)span.own | span.lead) % CHUNK == 0;
}

void fill_chunk(struct span span, ulong at) {
    if (at >= span.total) return;
    if (is_wide_inside(span, at)) {
        uint4 value = *wide(span.own + (at - span.lead));
        *wide(span.padded + at) = value;
        if (span.original) *wide(span.original + (at - span.lead)) = value;
    } else if (is_in_band(span, at)) {
        *wide(span.padded + at) = band(at, span.number);
    } else {
        for (ulong byte = at; byte < at + CHUNK; byte++) {
            ulong offset = byte - span.lead;
            uchar value = offset < span.size ? span.own[offset] : band_byte(byte, span.number);
            span.padded[byte] = value;
            if (span.original && offset < span.size) span.original[offset] = value;
        }
    }
}

void note(global struct mark *mark, ulong offset) {
    uint capped = (uint)min(offset, (ulong)MARK_LIMIT - 1);
    if (mark->to_limit < MARK_LIMIT - capped) atomic_max(&mark->to_limit, MARK_LIMIT - capped);
    if (mark->end <= capped) atomic_max(&mark->end, capped + 1);
}

void settle_bytes(struct span span, ulong at, global uchar *before, global struct mark *marks, bool is_read_only) {
    for (ulong byte = at; byte < at + CHUNK; byte++) {
        ulong offset = byte - span.lead;
        uchar value = span.padded[byte];
        if (value == (offset < span.size ? before[offset] : band_byte(byte, span.number))) continue;
        if (offset < span.size) span.own[offset] = value;
        if (byte < span.lead) note(marks + ZONE_BEFORE, byte);
        else if (offset >= span.size) note(marks + ZONE_AFTER, offset - span.size);
        else if (is_read_only) note(marks + ZONE_INSIDE, offset);
    }
}

/* Stores the bytes that changed and no other, since another command may be writing those. */
void store_changed(global uchar *own, uint value, uint before) {
    uchar4 bytes = as_uchar4(value);
    char4 changed = bytes != as_uchar4(before);
    if (changed.s0) own[0] = bytes.s0;
    if (changed.s1) own[1] = bytes.s1;
    if (changed.s2) own[2] = bytes.s2;
    if (changed.s3) own[3] = bytes.s3;
}

void settle_chunk(struct span span, ulong at, global struct mark *marks, bool is_read_only) {
    if (at >= span.total) return;
    global uchar *before = span.original ? span.original : span.own;
    uint4 value = *wide(span.padded + at);
    if (is_wide_inside(span, at)) {
        global uchar *own = span.own + (at - span.lead);
        uint4 old = *wide(before + (at - span.lead));
        if (all(value == old)) return;
        if (!is_read_only && !span.original) {
            *wide(own) = value;
            return;
        }
        if (!is_read_only) {
            store_changed(own, value.s0, old.s0);
            store_changed(own + 4, value.s1, old.s1);
            store_changed(own + 8, value.s2, old.s2);
            store_changed(own + 12, value.s3, old.s3);
            return;
        }
    } else if (is_in_band(span, at) && all(value == band(at, span.number))) {
        return;
    }
    settle_bytes(span, at, before, marks + span.number * ZONES, is_read_only);
}

/* `first` numbers the first span, and `sealed` has a bit for each that is read-only. */
kernel void fill(global struct mark *marks, uint first, uint sealed, PARAMETERS(0), PARAMETERS(1), PARAMETERS(2),
                 PARAMETERS(3)) {
    ulong at = chunk_start();
    if (get_global_id(0) < SPANS_IN_PASS * ZONES) {
        struct mark none = {0, 0};
        marks[first * ZONES + get_global_id(0)] = none;
    }
    fill_chunk(SPAN(0), at);
    fill_chunk(SPAN(1), at);
    fill_chunk(SPAN(2), at);
    fill_chunk(SPAN(3), at);
}

kernel void settle(global struct mark *marks, uint first, uint sealed, PARAMETERS(0), PARAMETERS(1), PARAMETERS(2),
                   PARAMETERS(3)) {
    ulong at = chunk_start();
    settle_chunk(SPAN(0), at, marks, sealed & 1);
    settle_chunk(SPAN(1), at, marks, sealed & 2);
    settle_chunk(SPAN(2), at, marks, sealed & 4);
    settle_chunk(SPAN(3), at, marks, sealed & 8);
}

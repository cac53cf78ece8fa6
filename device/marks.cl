/* Unset values. An integer, and memory, have a byte of marks for each byte, and a vector for each component: see CLSAN_MARK. A private
 * variable has an array of them. Local memory has them in its map, whose lowest bit says that the byte was written. */
#if CLSAN_FOLLOWS

CLSAN_INLINE void clsan_use(clsan_context *clsan, uint site, uint marks) {
    if (marks) clsan_report_variant(clsan->reporter, CLSAN_FAULT_USE, site, marks >> 1, 0);
}

/* A read of unwritten bytes is then reported as if its value mattered. */
CLSAN_INLINE void clsan_lose(clsan_context *clsan, uint site, uint marks) {
    clsan_use(clsan, site, marks & CLSAN_SHARED_MARKS);
    if (marks & CLSAN_PRIVATE_MARKS) clsan_gap(clsan->reporter, CLSAN_GAP_UNSET);
}

CLSAN_INLINE void clsan_note_unset(clsan_context *clsan, uint marks) {
    if (marks & CLSAN_PRIVATE_MARKS) clsan_gap(clsan->reporter, CLSAN_HAS_READ_UNSET);
}

CLSAN_INLINE clsan_object clsan_with_marks(clsan_object object, clsan_marks marks) {
    object.marks = marks;
    return object;
}

CLSAN_INLINE uchar clsan_all_marks(clsan_marks marks, uint count) {
    uchar all = 0;
    for (uint i = 0; i < count; i++) all |= marks[i];
    return all;
}

CLSAN_INLINE ulong clsan_in_each_byte(uchar marks) { return marks * 0x0101010101010101UL; }

CLSAN_INLINE uchar clsan_in_any_byte(ulong marks) {
    uint half_of_them = (uint)(marks | marks >> 32);
    half_of_them |= half_of_them >> 16;
    return (uchar)(half_of_them | half_of_them >> 8);
}

CLSAN_INLINE ulong clsan_bytes_of(clsan_marks marks, uint size) {
    ulong all = 0;
    for (uint i = 0; i < size; i++) all |= (ulong)marks[i] << 8 * i;
    return all;
}

/* All bits in each byte that has any. */
CLSAN_INLINE ulong clsan_bytes_not_zero(ulong value) {
    ulong low = clsan_in_each_byte(0x7f);
    return ((((value & low) + low) | value) & ~low) / 128 * 255;
}

CLSAN_INLINE ulong clsan_sign_extended(ulong marks, uint size) {
    return size < 8 ? marks | clsan_in_each_byte((uchar)(marks >> 8 * (size - 1))) << 8 * size : marks;
}

/* A byte of the result comes from one of the operand's, or from two. */
CLSAN_INLINE ulong clsan_shifted_marks(ulong marks, uint count, uint size, bool is_left, bool is_signed) {
    count %= size < 8 ? 32 : 64;
    ulong sign = is_signed ? clsan_in_each_byte((uchar)(marks >> 8 * (size - 1))) : 0;
    if (is_signed) marks = clsan_sign_extended(marks, size);
    if (count % 8) marks |= is_left ? marks << 8 : marks >> 8;
    count -= count % 8;
    return is_left ? marks << count : marks >> count | (sign & ~(~0UL >> count));
}

#ifdef CLK_RGBA
CLSAN_INLINE uchar clsan_in_channels(uchar4 marks, int order) {
    if (order == CLK_R || order == CLK_INTENSITY || order == CLK_LUMINANCE) return marks.x;
    if (order == CLK_A || order == CLK_RA) return marks.w | (order == CLK_RA ? marks.x : 0);
    return marks.x | marks.y | (order == CLK_RG ? 0 : marks.z | (order == CLK_RGB ? 0 : marks.w));
}
#endif

CLSAN_INLINE void clsan_fill(clsan_marks to, uint size, uchar value) {
    for (uint i = 0; i < size; i++) to[i] = value;
}

/* Gives each of `count` marks to `width` bytes. `from` is null for a value that is set. */
CLSAN_INLINE void clsan_spread(clsan_marks to, clsan_marks from, uint count, uint width) {
    for (uint i = 0; i < count * width; i++) to[i] = from ? from[i / width] : 0;
}

/* The parts of a value in memory: `count` of `width` bytes, and in the order that `lanes` gives, if that is not null. */
typedef struct {
    ulong address;
    clsan_marks lanes;
    uint count, width, in_lane;
} clsan_parts;

CLSAN_INLINE ulong clsan_part_address(clsan_parts parts, uint part) {
    return parts.address + (parts.lanes ? parts.lanes[part / parts.in_lane] * parts.in_lane + part % parts.in_lane : part) * parts.width;
}

/* Comes before the access's check, which marks what an update writes. Bytes that nothing wrote get `own_mark`. */
CLSAN_INLINE void clsan_read_marks(clsan_object object, clsan_site site, clsan_parts parts, bool is_record, uchar own_mark,
                                   clsan_marks to) {
    bool has_map = (site.checks & CLSAN_CHECK_WRITTEN) && (object.flags & CLSAN_HAS_MAP);
    for (uint part = 0; part < parts.count; part++) {
        ulong address = clsan_part_address(parts, part), offset = address - object.base;
        bool counts = (object.marks || has_map) && clsan_holds(object, address, parts.width);
        uchar marks = 0;
        for (uint i = 0; counts && i < parts.width; i++) {
            if (object.marks) marks |= object.marks[offset + i];
            else if (object.map[offset + i] != 1) {
                uchar found = ((volatile __global uchar *)object.map)[offset + i];
                marks |= found ? found & ~1 : !is_record || clsan_is_data(site, part) ? own_mark : 0;
            }
        }
        to[part] = marks;
    }
}

CLSAN_INLINE void clsan_write_marks(clsan_context *clsan, clsan_object object, clsan_site site, clsan_parts parts, bool is_record,
                                    clsan_marks from) {
    uchar all = from ? clsan_all_marks(from, parts.count) : 0;
    bool has_map = all && object.space == CLSAN_LOCAL && (object.flags & CLSAN_HAS_MAP);
    for (uint part = 0; (object.marks || has_map) && part < parts.count; part++) {
        ulong address = clsan_part_address(parts, part), offset = address - object.base;
        for (uint i = 0; i < parts.width && clsan_holds(object, address, parts.width); i++) {
            if (object.marks) object.marks[offset + i] = from ? from[part] : 0;
            else object.map[offset + i] = from[part] | 1;
        }
    }
    if (object.marks || object.space == CLSAN_LOCAL) return;
    /* A struct's padding, and what only some members of a union have, may be stored unset. */
    if (is_record && all) {
        all = 0;
        for (uint part = 0; part < parts.count; part++) all |= clsan_is_data(site, part) ? from[part] : 0;
    }
    if (object.space == CLSAN_GLOBAL) clsan_use(clsan, site.index, all);
    else clsan_lose(clsan, site.index, all);
}

#endif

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

CLSAN_INLINE ulong clsan_rotated_marks(ulong marks, uint count, uint size) {
    count %= 8 * size;
    return clsan_shifted_marks(marks, count, 8, true, false) |
           (count ? clsan_shifted_marks(marks, 8 * size - count, 8, false, false) : 0);
}

/* `lacking` has a bit for each channel that does not count. */
CLSAN_INLINE uchar clsan_in_channels(uchar4 marks, uint lacking) {
    return (lacking & 1 ? 0 : marks.x) | (lacking & 2 ? 0 : marks.y) | (lacking & 4 ? 0 : marks.z) | (lacking & 8 ? 0 : marks.w);
}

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

typedef uint __attribute__((may_alias, aligned(1))) clsan_loose_marks;

/* Most accesses to private variables are to whole words, and a large kernel has thousands, so these two are kept short.
 * Their parts are bytes or words. */
CLSAN_INLINE void clsan_read_own_words(clsan_object object, ulong address, uint words, bool are_bytes, clsan_marks to) {
    CLSAN_PRIVATE clsan_four_marks *from = (CLSAN_PRIVATE clsan_four_marks *)(object.marks + (address - object.base));
    bool has_marks = object.marks && clsan_holds(object, address, 4 * words);
    for (uint i = 0; i < words; i++) {
        uint four = has_marks ? from[i] : 0;
        if (are_bytes) ((CLSAN_PRIVATE clsan_loose_marks *)to)[i] = four;
        else to[i] = clsan_in_any_byte(four);
    }
}

CLSAN_INLINE void clsan_write_own_words(clsan_object object, ulong address, uint words, bool are_bytes, clsan_marks from) {
    CLSAN_PRIVATE clsan_four_marks *to = (CLSAN_PRIVATE clsan_four_marks *)(object.marks + (address - object.base));
    for (uint i = 0; object.marks && clsan_holds(object, address, 4 * words) && i < words; i++)
        to[i] = !from ? 0 : are_bytes ? ((CLSAN_PRIVATE clsan_loose_marks *)from)[i] : from[i] * (uint)CLSAN_FOUR_WRITTEN;
}

CLSAN_INLINE void clsan_read_own_marks(clsan_object object, clsan_parts parts, clsan_marks to) {
    for (uint part = 0; part < parts.count; part++) {
        ulong address = clsan_part_address(parts, part);
        bool has_marks = object.marks && clsan_holds(object, address, parts.width);
        to[part] = has_marks ? clsan_all_marks(object.marks + (address - object.base), parts.width) : 0;
    }
}

CLSAN_INLINE void clsan_write_own_marks(clsan_object object, clsan_parts parts, clsan_marks from) {
    for (uint part = 0; object.marks && part < parts.count; part++) {
        ulong address = clsan_part_address(parts, part);
        if (clsan_holds(object, address, parts.width))
            clsan_fill(object.marks + (address - object.base), parts.width, from ? from[part] : 0);
    }
}

/* Comes before the access's check, which marks what an update writes. Bytes that nothing wrote get `own_mark`, and the
 * rest of `to` stays as it is. */
CLSAN_INLINE void clsan_read_marks(const clsan_context *clsan, clsan_object object, clsan_site site, clsan_parts parts,
                                   bool is_record, uchar own_mark, clsan_marks to) {
    if (!clsan_checks(site, CLSAN_CHECK_WRITTEN) || !(object.flags & CLSAN_HAS_MAP)) return;
    ulong first = parts.address + (parts.lanes ? site.lane_skip : 0);
    bool is_inside = !clsan_checks(site, CLSAN_CHECK_BOUNDS) || clsan_holds(object, first, site.size);
    if (!is_inside || (!is_record && clsan_is_plainly_written(clsan_map_of(clsan, object, first - object.base), site,
                                                              clsan_goes_by_fours(object, site))))
        return;
    for (uint part = 0; part < parts.count; part++) {
        ulong address = clsan_part_address(parts, part);
        clsan_map_at at = clsan_map_of(clsan, object, address - object.base);
        if (clsan_holds(object, address, parts.width) && (!is_record || CLSAN_MARKS_AT(uchar, at, 0) != 1))
            to[part] = (uchar)clsan_marks_in_map(at.in_global, at.in_local, at.is_local, parts.width, ~0UL,
                                                 !is_record || clsan_is_data(site, part) ? own_mark : 0);
    }
}

CLSAN_INLINE void clsan_write_marks(clsan_context *clsan, clsan_object object, clsan_site site, clsan_parts parts, bool is_record,
                                    clsan_marks from) {
    uchar all = from ? clsan_all_marks(from, parts.count) : 0;
    bool has_map = all && object.space == CLSAN_LOCAL && (object.flags & CLSAN_HAS_MAP);
    for (uint part = 0; has_map && part < parts.count; part++) {
        ulong address = clsan_part_address(parts, part);
        clsan_map_at at = clsan_map_of(clsan, object, address - object.base);
        for (uint i = 0; i < parts.width && clsan_holds(object, address, parts.width); i++)
            CLSAN_SET_MARKS_AT(uchar, at, i, from[part] | 1);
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

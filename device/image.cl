/* The bounds of images, and races on their pixels. An image's object has its width and height in `base`, and its depth in `size`. */

CLSAN_INLINE clsan_object clsan_image(const clsan_context *clsan, uint id) {
    __global const struct clsan_entry *entry = clsan_entry_of(clsan, id);
    clsan_object image = clsan_variable(entry->size | entry->start << 32, entry->cells, id);
    image.flags = (uint)entry->flags;
    image.cells = clsan->shadow + entry->lane_cells;
    image.cell_log2 = CLSAN_PIXEL_LOG2;
    return image;
}

CLSAN_INLINE clsan_object clsan_sampler(uint bits) {
    clsan_object sampler = clsan_nameless();
    uint modes = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_ADDRESS_CLAMP | CLK_ADDRESS_REPEAT | CLK_ADDRESS_MIRRORED_REPEAT;
    if ((bits & modes) == CLK_ADDRESS_NONE) sampler.flags |= CLSAN_SAMPLER_UNBOUNDED;
    if (bits & CLK_NORMALIZED_COORDS_TRUE) sampler.flags |= CLSAN_SAMPLER_NORMALISES;
    return sampler;
}

CLSAN_INLINE int4 clsan_extent(clsan_object image) {
    return (int4)((int)image.base, (int)(image.base >> 32), (int)image.size, 1);
}

CLSAN_INLINE bool clsan_in_image(clsan_context *clsan, clsan_object image, int4 at, uint site) {
    if (image.id == CLSAN_NO_OBJECT || all(as_uint4(at) < as_uint4(clsan_extent(image)))) return true;
    clsan_report(clsan->reporter, CLSAN_FAULT_BOUNDS, site, image.id, (ulong)(long)at.x, as_ulong(at.yz));
    return false;
}

CLSAN_INLINE int4 clsan_pixel(clsan_object image, clsan_object sampler, float4 at) {
    if (sampler.flags & CLSAN_SAMPLER_NORMALISES) at *= convert_float4(clsan_extent(image));
    return convert_int4_sat_rtn(at);
}

CLSAN_INLINE void clsan_visit_pixel(clsan_context *clsan, clsan_object image, int4 at, clsan_site site, const uchar *colour) {
    if (!(image.flags & CLSAN_HAS_CELLS)) return;
    int4 extent = clsan_extent(image);
    site.size = 1 << CLSAN_PIXEL_LOG2;
    site.mask = ~0UL;
    ulong pixel = at.x + extent.x * (at.y + (ulong)extent.y * at.z);
    clsan_check_races(clsan, image, pixel << CLSAN_PIXEL_LOG2, site, colour, clsan->visit.item);
}

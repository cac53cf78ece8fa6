#include "layer/twin/overruns.h"

enum { USUAL_GROUP = 256 };

enum cause overrun_cause(const struct launch *launch, const struct finding *finding) {
    uint64_t size = finding->subject.size, needed = (uint64_t)finding->span[1], width = finding->access.size;
    if (!finding->has_span || finding->span[0] < 0 || !size || finding->access.space == SPACE_PRIVATE)
        return CAUSE_NONE;
    /* These causes lie in a size that the host chose. */
    if (finding->subject.arg < 0 && finding->subject.name) return CAUSE_NONE;
    if ((uint64_t)finding->span[0] > size + width) return CAUSE_NONE;
    if (needed == 2 * size) return CAUSE_HALF_SIZE;
    /* The last access to a float3 may be to any of its three components. */
    if (size % 12 == 0 && needed <= size / 3 * 4 && needed + 12 >= size / 3 * 4 && needed > size + 12)
        return CAUSE_THREE_QUARTERS;
    uint64_t items = launch->global_size[0] * launch->global_size[1] * launch->global_size[2], each = needed / items;
    uint64_t group = launch->local_size[0] ? launch->local_size[0] : USUAL_GROUP;
    bool is_rounded =
        each && needed % items == 0 && size % each == 0 && items == launch->global_size[0] && items % group == 0;
    return is_rounded && finding->access.space == SPACE_GLOBAL && items - size / each < group && items - size / each > 1
               ? CAUSE_ROUNDED_UP
               : CAUSE_NONE;
}

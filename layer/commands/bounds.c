#include "layer/commands/bounds.h"

#include "layer/commands/use.h"
#include "report/report.h"

static struct finding finding_for(const struct transfer *transfer, const struct use *use, struct range bytes,
                                  enum misuse misuse) {
    struct finding finding = {
        .kind = KIND_BAD_TRANSFER,
        .misuse = misuse,
        .access = {.operation = use->writes ? OPERATION_WRITE : OPERATION_READ, .call = transfer->call},
        .called_from = callers_place(&transfer->callers)};
    use_describe(use, bytes, &finding);
    return finding;
}

/* Returns whether the side overruns its buffer or allocation. */
static bool check_bytes(const struct transfer *transfer, const struct side *side) {
    const struct use *use = side_use(side);
    if (side->is_image || !use || !use->memory || use_fits(use)) return false;
    struct finding finding = finding_for(transfer, use, use->hull, MISUSE_PAST_END);
    bool overflows = use->hull.end > INT64_MAX;
    finding.excess = overflows ? 0 : use->hull.end - use->memory->origin - use->memory->size;
    if (overflows) {
        finding.misuse = MISUSE_NEGATIVE;
        finding.has_offset = false;
        finding.access.size = 0;
    }
    return report_finding(&finding);
}

static void check_pixels(const struct transfer *transfer, const struct side *side) {
    if (!side->is_image || !side->has_use) return;
    for (unsigned axis = 0; axis < 3; axis++) {
        size_t end = 0, limit = side->memory->extent[axis];
        bool overflows = __builtin_add_overflow(side->origin[axis], transfer->region[axis], &end) || end > INT64_MAX;
        if (!overflows && end <= limit) continue;
        struct finding finding =
            finding_for(transfer, &side->use, (struct range){0}, overflows ? MISUSE_NEGATIVE : MISUSE_PAST_END);
        finding.axis = axis;
        finding.excess = overflows ? 0 : end - limit;
        report_finding(&finding);
        return;
    }
}

static void check_overlap(const struct transfer *transfer) {
    const struct use *source = side_use(&transfer->source), *target = side_use(&transfer->target);
    if (!source || !target || !use_may_clash(source, target) || !use_fits(source) || !use_fits(target)) return;
    struct use from = *source, to = *target;
    struct range shared;
    /* A buffer may be read into, or written from, its own host memory. */
    if (!transfer->source.handle != !transfer->target.handle && from.hull.begin == to.hull.begin) return;
    use_list_block(&from);
    use_list_block(&to);
    if (ranges_meet(&from.bytes, &to.bytes, &shared)) {
        struct finding finding = finding_for(transfer, &to, shared, MISUSE_OVERLAP);
        report_finding(&finding);
    }
    ranges_clear(&from.bytes);
    ranges_clear(&to.bytes);
}

cl_int bounds_check(const struct transfer *transfer) {
    bool harms = check_bytes(transfer, &transfer->source) && transfer->source.pointer;
    harms |= check_bytes(transfer, &transfer->target) && transfer->target.pointer;
    if (!transfer->source.is_image) check_overlap(transfer);
    return harms ? CL_INVALID_VALUE : CL_SUCCESS;
}

void bounds_check_images(const struct transfer *transfer) {
    check_pixels(transfer, &transfer->source);
    check_pixels(transfer, &transfer->target);
    if (transfer->source.is_image && transfer->status == CL_MEM_COPY_OVERLAP) check_overlap(transfer);
}

/* The preprocessor has listed the names that conditions took for 0. One in a function that the kernel never calls does
 * not concern it. */
#include "rewriter/analyse/preconditions.h"

static bool encloses(struct unit *unit, const struct declaration *function, struct source_place place) {
    struct source_place first = source_place(unit->source, function->first, function->first),
                        last = source_place(unit->source, function->last, function->last);
    return first.file == place.file && first.line <= place.line && last.file == place.file && place.line <= last.line;
}

static bool concerns(const struct kernel *kernel, struct unit *unit, struct source_place place) {
    EACH (struct function, function, kernel->functions)
        if (function->unit == unit && encloses(unit, function->declaration, place)) return true;
    for (unsigned i = 0; i < unit->functions->len; i++)
        if (encloses(unit, &g_array_index(unit->functions, struct declaration, i), place)) return false;
    return true;
}

void find_undefined_macro(struct site_search *search, struct node *node) {
    if (node != search->kernel->entry->body) return;
    EACH (struct unit, unit, search->kernel->units)
        EACH (struct undefined_name, undefined, unit->source->undefined)
            if (concerns(search->kernel, unit, undefined->place))
                report_always(search, undefined->place, undefined->name);
}

#include "layer/twin/sites_table.h"

#include "common/options.h"
#include "device/layout.h"

enum { LIST_SIZE = 96 };

struct named_bit {
    unsigned bit;
    const char *name;
};

static const struct named_bit proof_names[] = {{PROVED_UNREACHED, "unreached"}, {PROVED_IN_BOUNDS, "bounds"},
                                               {PROVED_ALIGNED, "alignment"},   {PROVED_RACE_FREE, "races"},
                                               {PROVED_INITIALISED, "written"}, {PROVED_CONVERGENT, "divergence"},
                                               {PROVED_PRECONDITION, "value"},  {0}};
static const struct named_bit access_checks[] = {{CLSAN_CHECK_BOUNDS, "bounds"},   {CLSAN_CHECK_ALIGNMENT, "alignment"},
                                                 {CLSAN_CHECK_FLAGS, "flags"},     {CLSAN_CHECK_RACES, "races"},
                                                 {CLSAN_CHECK_WRITTEN, "written"}, {0}};

struct list {
    char text[LIST_SIZE];
};

static struct list list_of(const struct named_bit *names, unsigned bits) {
    struct list list = {"-"};
    for (size_t length = 0; names->name; names++)
        if (bits & names->bit)
            length +=
                (size_t)snprintf(list.text + length, sizeof list.text - length, "%s%s", length ? "," : "", names->name);
    return list;
}

static const char *kind_of(const struct site_facts *site) {
    static const char *const names[] = {
        [SITE_LOAD] = "load",   [SITE_STORE] = "store",     [SITE_UPDATE] = "update", [SITE_ATOMIC] = "atomic",
        [SITE_IMAGE] = "image", [SITE_BARRIER] = "barrier", [SITE_ORIGIN] = "unset",  [SITE_VALUE] = "value"};
    if (site->kind == SITE_VALUE) return kind_name((enum kind)site->check);
    return (size_t)site->kind < sizeof names / sizeof *names ? names[site->kind] : "other";
}

/* Only those that mean something at this kind of site, and with what the source alone shows. */
static unsigned proofs_at(const struct site_facts *site, unsigned proofs) {
    if (proofs & PROVED_UNREACHED) return PROVED_UNREACHED;
    if (site->kind == SITE_BARRIER) return site_may_diverge(site) ? proofs & PROVED_CONVERGENT : PROVED_CONVERGENT;
    if (site->kind == SITE_ORIGIN) return 0;
    if (site->kind == SITE_VALUE) return proofs & PROVED_PRECONDITION;
    proofs |= site->in_bounds ? PROVED_IN_BOUNDS : 0;
    if (site->kind == SITE_IMAGE) return proofs & PROVED_IN_BOUNDS;
    return proofs & (PROVED_IN_BOUNDS | PROVED_RACE_FREE | (site->alignment ? PROVED_ALIGNED : 0) |
                     (site->needs_value ? PROVED_INITIALISED : 0));
}

static struct list checks_at(const struct site_facts *site, const struct strategy *strategy, unsigned proofs,
                             unsigned checks) {
    if (site->kind == SITE_BARRIER)
        return (site->is_of_sub_group ? checks : strategy->may_diverge && !proofs) ? (struct list){"divergence"}
                                                                                   : (struct list){"-"};
    if ((site->kind == SITE_VALUE || site->kind == SITE_ORIGIN) && checks) return (struct list){"value"};
    return list_of(access_checks, checks);
}

static const char *why_checked(const struct twin_kernel *kernel, const struct strategy *strategy, size_t index) {
    const struct site_facts *site = &kernel->facts.sites[index];
    if (site->kind == SITE_ORIGIN) return "the variable may be read before it is set, so its value is followed";
    if (options()->no_shortcuts) return "--no-shortcuts was given";
    if (strategy->checks[index] == CLSAN_CHECK_FLAGS) return "the buffer's flags forbid this access";
    if (strategy->checks[index] == CLSAN_CHECK_WRITTEN && !site->needs_value)
        return "it marks the bytes that it writes";
    if (!strategy->has_proof || kernel->facts.traits.slice_root < 0) return "the prover does not model this kernel";
    if (!strategy->proof.is_traced) return "the prover ran out of its budget on this launch";
    if (site->looks_up) return "its pointer is of unknown provenance";
    if (site->varies & VARIES_WITH_DATA) return "its address, or whether it runs, depends on data in memory";
    return "the prover could not show it safe for these sizes and arguments";
}

static const char *why_cleared(const struct site_facts *site, unsigned proofs) {
    if (proofs & PROVED_UNREACHED) return "no work-item of this launch reaches it";
    if (site_is_settled(site) || (site->kind == SITE_BARRIER && !site_may_diverge(site)))
        return "the source alone shows it safe";
    return "what is not proved cannot go wrong here, or is turned off";
}

void sites_table(FILE *out, const struct twin_kernel *kernel, const struct strategy *strategy) {
    static const char row[] = "%-12s %-8s %-32s %-32s %s\n";
    const struct kernel_facts *facts = &kernel->facts;
    if (facts->traits.unseen >= 0)
        (void)fprintf(out, "not followed: %s\n", kernel_string(kernel, facts->traits.unseen));
    (void)fputc('\n', out);
    (void)fprintf(out, row, "line", "site", "proved", "checked", "why");
    word file = -1;
    for (size_t i = 0; i < facts->site_count; i++) {
        const struct site_facts *site = &facts->sites[i];
        if (site->kind == SITE_USE) continue;
        const char *name =
            (size_t)site->file < kernel->rewritten->file_count ? kernel->rewritten->files[site->file].name : NULL;
        if (site->file != file && (name || file >= 0))
            (void)fprintf(out, "in %s:\n", name ? name : "the program's own text");
        file = site->file;
        char place[48];
        (void)snprintf(place, sizeof place, "%d:%d", (int)site->line, (int)site->column);
        unsigned proofs = proofs_at(site, strategy->has_proof ? strategy->proof.sites[i] : 0);
        struct list checks = checks_at(site, strategy, proofs, strategy->checks[i]);
        bool is_proved = proofs == proofs_at(site, ~(unsigned)PROVED_UNREACHED) && !site_is_settled(site);
        const char *why = strcmp(checks.text, "-") != 0 ? why_checked(kernel, strategy, i)
                          : is_proved                   ? "proved for these sizes and arguments"
                                                        : why_cleared(site, proofs);
        (void)fprintf(out, row, place, kind_of(site), list_of(proof_names, proofs).text, checks.text, why);
    }
}

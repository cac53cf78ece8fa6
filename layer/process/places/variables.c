#include "layer/process/places/variables.h"

#include <dwarf.h>
#include <stdbool.h>
#include <stdlib.h>

struct variable static_variable(Dwfl_Module *module, Dwarf_Addr address) {
    GElf_Off offset = 0;
    GElf_Sym symbol;
    const char *name = dwfl_module_addrinfo(module, address, &offset, &symbol, NULL, NULL, NULL);
    if (!name || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || offset >= symbol.st_size) return (struct variable){0};
    return (struct variable){name, (int64_t)offset, (int64_t)(symbol.st_size - offset)};
}

struct search {
    Dwarf_Addr address;
    int64_t offset; /* from the frame's base */
    struct variable largest;
    bool is_in_scope;
};

/* The expression under that name, if it is one operation that holds everywhere. */
static const Dwarf_Op *sole_operation(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    return !dwarf_getlocation(dwarf_attr(entry, name, &attribute), &operations, &count) && count == 1 ? operations
                                                                                                      : NULL;
}

static void consider(Dwarf_Die *entry, bool is_in_scope, struct search *search) {
    const Dwarf_Op *location = sole_operation(entry, DW_AT_location);
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    Dwarf_Word size = 0;
    if (!location || location->atom != DW_OP_fbreg ||
        !dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), &type) ||
        dwarf_aggregate_size(&type, &size))
        return;
    int64_t before = search->offset - (int64_t)location->number, room = (int64_t)size - before;
    if (before < 0 || room <= 0) return;
    search->is_in_scope |= is_in_scope;
    if (room > search->largest.room) search->largest = (struct variable){dwarf_diename(entry), before, room};
}

/* An optimiser lets variables share bytes, and blurs their scopes, so the largest that lies there is the answer. */
static void search_scope(Dwarf_Die *scope, bool is_in_scope, struct search *search) {
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) consider(&child, is_in_scope, search);
        if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
            search_scope(&child, dwarf_haspc(&child, search->address) > 0, search);
    }
}

struct variable local_variable(Dwarf_Die *unit, Dwarf_Addr address, int64_t offset) {
    Dwarf_Die *innermost = NULL, *scopes = NULL;
    int count = dwarf_getscopes(unit, address, &innermost) > 0 ? dwarf_getscopes_die(innermost, &scopes) : 0, at = 0;
    while (at < count && dwarf_tag(&scopes[at]) != DW_TAG_subprogram) at++;
    const Dwarf_Op *base = at < count ? sole_operation(&scopes[at], DW_AT_frame_base) : NULL;
    /* gcc counts from the frame's end. clang counts from x86-64's frame pointer, which is two words lower. */
    struct search search = {address, offset + (base && base->atom == DW_OP_reg6 ? 16 : 0), {0}, false};
    if (base && (base->atom == DW_OP_call_frame_cfa || base->atom == DW_OP_reg6))
        search_scope(&scopes[at], true, &search);
    free(innermost);
    free(scopes);
    return search.is_in_scope ? search.largest : (struct variable){0};
}

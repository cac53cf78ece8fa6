/* clsan-places: names the places in a host program that a stack of calls came from.
 *
 * Reads a JSON array of frames, innermost first, each [module, address within it]. Writes an array with the function,
 * file, directory, line and module of each, leaving out what is not known. An inlined function has a frame of its own.
 * The array starts outside OpenCL's C++ bindings, and ends with main.
 *
 * Or it reads an object with a module and an address, and writes the name, `before` and `room` of the variable there.
 * With an offset too, the address is a call's, and the variable is in that function's frame. */
#include "common/wire.h"
#include "layer/process/places/variables.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* libstdc++'s, which has no header for C. */
char *demangle(const char *name, char *buffer, size_t *length, int *status) __asm__("__cxa_demangle");

struct spot {
    const char *function, *file, *directory;
    int line;
};

static bool in_bindings(struct spot spot) {
    const char *name = spot.function ? spot.function : "";
    return (spot.file && strstr(spot.file, "/CL/") && strstr(spot.file, ".hpp")) ||
           !strncmp(name, "_ZN2cl", strlen("_ZN2cl")) || !strncmp(name, "_ZNK2cl", strlen("_ZNK2cl"));
}

static Dwarf_Word number_of(Dwarf_Die *scope, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    return dwarf_formudata(dwarf_attr(scope, name, &attribute), &value) ? 0 : value;
}

/* clang leaves out the table of address ranges that libdwfl would find the unit by. */
static Dwarf_Die *unit_at(Dwfl_Module *module, Dwarf_Addr address, Dwarf_Addr *bias) {
    Dwarf_Die *unit = dwfl_module_nextcu(module, NULL, bias);
    while (unit && dwarf_haspc(unit, address - *bias) <= 0) unit = dwfl_module_nextcu(module, unit, bias);
    return unit;
}

/* Without the suffix that a compiler gives a specialised copy, such as ".constprop.0". */
static json_t *function_name(const char *symbol) {
    char *plain = strndup(symbol, strcspn(symbol, "."));
    char *readable = plain && !strncmp(plain, "_Z", 2) ? demangle(plain, NULL, NULL, NULL) : NULL;
    json_t *name = plain ? wire_from_text(readable ? readable : plain) : NULL;
    free(readable);
    free(plain);
    return name;
}

static bool may_have_debug_file(const char *file, const char *link) {
    static const char *const ways[][2] = {{"", ""}, {"", ".debug/"}, {"/usr/lib/debug", ""}};
    const char *name = basename(file);
    bool may_have = link && *link == '/' && !access(link, F_OK);
    for (size_t i = 0; !may_have && i < sizeof ways / sizeof *ways; i++) {
        char path[PATH_MAX];
        int length = snprintf(path, sizeof path, "%s%.*s%s%s%s", ways[i][0], (int)(name - file), file, ways[i][1],
                              link ? link : name, link ? "" : ".debug");
        may_have = length >= PATH_MAX || !access(path, F_OK);
    }
    return may_have;
}

/* The standard search ends by loading a client for servers of debug information, which takes longer than all else. */
static int find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base, const char *file,
                           const char *link, GElf_Word sum, char **found) {
    char real[PATH_MAX];
    bool is_near =
        file && (may_have_debug_file(file, link) || (realpath(file, real) && may_have_debug_file(real, link)));
    return (is_near ? dwfl_standard_find_debuginfo : dwfl_build_id_find_debuginfo)(module, data, name, base, file, link,
                                                                                   sum, found);
}

static Dwfl_Module *open_module(const json_t *name, Dwfl **session) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_debug_file};
    char *path = wire_to_text(name);
    *session = dwfl_begin(&callbacks);
    Dwfl_Module *module = path ? dwfl_report_elf(*session, path, path, -1, 0, true) : NULL;
    dwfl_report_end(*session, NULL, NULL);
    free(path);
    return module;
}

static json_t *describe_variable(const json_t *question) {
    Dwfl *session = NULL;
    Dwfl_Module *module = open_module(json_object_get(question, "module"), &session);
    Dwarf_Addr address = (Dwarf_Addr)json_integer_value(json_object_get(question, "address")), bias = 0;
    const json_t *offset = json_object_get(question, "offset");
    Dwarf_Die *unit = module && offset ? unit_at(module, address, &bias) : NULL;
    struct variable variable = {0};
    if (unit) variable = local_variable(unit, address - bias, json_integer_value(offset));
    else if (module && !offset) variable = static_variable(module, address);
    json_t *answer = json_pack("{so* sI sI}", "name", variable.name ? function_name(variable.name) : NULL, "before",
                               (json_int_t)variable.before, "room", (json_int_t)variable.room);
    dwfl_end(session);
    return answer;
}

static void add_spot(json_t *stack, struct spot spot, json_t *module) {
    if (!json_array_size(stack) && in_bindings(spot)) return;
    bool is_relative = spot.file && *spot.file != '/' && spot.directory;
    json_array_append_new(
        stack, json_pack("{so* so* so* si sO}", "function", spot.function ? function_name(spot.function) : NULL, "file",
                         spot.file ? wire_from_text(spot.file) : NULL, "directory",
                         is_relative ? wire_from_text(spot.directory) : NULL, "line", spot.line, "module", module));
}

/* Adds the functions that were inlined at the address, and moves the spot out to where the last of them was called. */
static void add_inlined(json_t *stack, Dwarf_Die *unit, Dwarf_Addr address, struct spot *spot, json_t *module) {
    Dwarf_Die *innermost = NULL, *scopes = NULL;
    Dwarf_Files *files = NULL;
    int count = dwarf_getscopes(unit, address, &innermost) > 0 ? dwarf_getscopes_die(innermost, &scopes) : 0;
    if (dwarf_getsrcfiles(unit, &files, NULL)) count = 0;
    for (int i = 0; i < count; i++) {
        if (dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine) continue;
        add_spot(stack, (struct spot){dwarf_diename(&scopes[i]), spot->file, spot->directory, spot->line}, module);
        spot->file = dwarf_filesrc(files, number_of(&scopes[i], DW_AT_call_file), NULL, NULL);
        spot->line = (int)number_of(&scopes[i], DW_AT_call_line);
    }
    free(innermost);
    free(scopes);
}

/* Returns whether the function is main. */
static bool add_frame(json_t *stack, Dwfl_Module *module, Dwarf_Addr address, json_t *name) {
    GElf_Off offset = 0;
    GElf_Sym symbol;
    struct spot spot = {.function =
                            module ? dwfl_module_addrinfo(module, address, &offset, &symbol, NULL, NULL, NULL) : NULL};
    if (spot.function && offset >= symbol.st_size) spot.function = NULL;

    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = module ? unit_at(module, address, &bias) : NULL;
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address - bias) : NULL;
    if (line) {
        Dwarf_Attribute directory;
        spot.directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &directory));
        spot.file = dwarf_linesrc(line, NULL, NULL);
        dwarf_lineno(line, &spot.line);
        add_inlined(stack, unit, address - bias, &spot, name);
    }
    add_spot(stack, spot, name);
    return spot.function && !strcmp(spot.function, "main");
}

static bool is_c_library(const json_t *frame) {
    const char *module = json_string_value(json_array_get(frame, 0));
    return module && strstr(module, "/libc.so");
}

/* The C library's frames at the far end only start the program or a thread. */
static json_t *describe_stack(const json_t *frames) {
    size_t count = json_array_size(frames);
    if (count > 2 && is_c_library(json_array_get(frames, count - 2))) count--;
    while (count > 1 && is_c_library(json_array_get(frames, count - 1))) count--;
    json_t *stack = json_array(), *opened = NULL;
    Dwfl *session = NULL;
    Dwfl_Module *module = NULL;
    for (size_t i = 0; i < count; i++) {
        json_t *frame = json_array_get(frames, i), *name = json_array_get(frame, 0);
        if (!json_equal(name, opened)) {
            dwfl_end(session);
            module = open_module(opened = name, &session);
        }
        if (add_frame(stack, module, (Dwarf_Addr)json_integer_value(json_array_get(frame, 1)), name)) break;
    }
    dwfl_end(session);
    return stack;
}

int main(void) {
    /* libdw would fetch debug information from these servers, and keep the application waiting. */
    unsetenv("DEBUGINFOD_URLS");
    json_t *question = json_loadf(stdin, 0, NULL);
    json_t *answer = json_is_object(question) ? describe_variable(question) : describe_stack(question);
    int status = answer && !json_dumpf(answer, stdout, JSON_COMPACT) ? EXIT_SUCCESS : EXIT_FAILURE;
    json_decref(answer);
    json_decref(question);
    return status;
}

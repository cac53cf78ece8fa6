/* clsan-lifter turns one kernel of a SPIR-V program into OpenCL C, for the rewriter. Standard input has a line of JSON,
 * and then the bytes of each module:
 *
 *   {"kernel": NAME, "checks": KINDS, "validate": BOOLEAN,
 *    "modules": [{"size": BYTES, "constants": {SPEC_ID: BITS, ...}}, ...]}
 *
 * It answers with "name", the kernel's as its source has it; and with "refused", a reason, or
 *
 *   "text"      the OpenCL C, whose kernel is called "entry"
 *   "count"     of the kernel's own parameters
 *   "pointers"  [ARGUMENT, BYTE] for each further parameter: a pointer that the application passes inside an argument
 *   "relaxed"   whether the module lets the driver reorder all of its arithmetic on floats
 *   "optimised" whether the module's compiler has optimised some of the kernel
 *   "hidden"    the kind_set of the checks of values whose faults may not show in the text
 *   "places"    "files", and "lines" with [FILE, LINE, COLUMN] for each line of the text, or null */
#include "common/files.h"
#include "common/wire.h"
#include "lifter/ir/refuse.h"
#include "lifter/print/print.h"
#include "lifter/read/debug.h"
#include "lifter/read/validate.h"
#include "lifter/simplify/simplify.h"
#include "lifter/translate/kinds.h"
#include "lifter/translate/translate.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { STACK_BYTES = 512 << 20, LARGEST_REQUEST = 1 << 30 };

static json_t *places_of(GPtrArray *places) {
    json_t *files = json_array(), *lines = json_array();
    GPtrArray *names = g_ptr_array_new();
    EACH (const struct place, place, places) {
        unsigned file = names->len;
        if (place && !g_ptr_array_find_with_equal_func(names, place->file, g_str_equal, &file)) {
            g_ptr_array_add(names, (void *)place->file);
            json_array_append_new(files, wire_from_text(g_path_is_absolute(place->file)
                                                            ? g_canonicalize_filename(place->file, "/")
                                                            : place->file));
        }
        json_array_append_new(
            lines, place ? json_pack("[III]", (json_int_t)file, (json_int_t)place->line, (json_int_t)place->column)
                         : json_null());
    }
    return json_pack("{s:o,s:o}", "files", files, "lines", lines);
}

static json_t *answer_for(struct function *function) {
    struct printed printed = print_kernel(function);
    json_t *pointers = json_array();
    EACH (struct parameter, parameter, function->parameters)
        if (parameter->holder)
            json_array_append_new(pointers, json_pack("[iI]", parameter->holder->index, (json_int_t)parameter->offset));
    return json_pack("{s:b,s:b,s:I,s:s,s:s,s:o,s:i,s:o,s:o}", "optimised", is_optimised, "relaxed",
                     relaxed_operations && !strict_operations, "hidden", (json_int_t)kinds_hidden, "text", printed.text,
                     "entry", printed.entry, "name", wire_from_text(refusal_name), "count",
                     (int)(function->parameters->len - json_array_size(pointers)), "pointers", pointers, "places",
                     places_of(printed.places));
}

static void *serve(void *unused) {
    size_t size = 0, index;
    const char *input = descriptor_read(STDIN_FILENO, LARGEST_REQUEST, &size);
    if (!input) refuse("the SPIR-V is larger than the limit of 1 GiB");
    const char *bytes = memchr(input, '\n', size);
    const json_t *request = bytes ? json_loadb(input, (size_t)(bytes++ - input), 0, NULL) : NULL, *each;
    const char *name = wire_to_text(json_object_get(request, "kernel"));
    if (!name || !bytes) refuse("the lifter was given no kernel");
    refusal_name = demangled(name);
    kinds_wanted = (kind_set)json_integer_value(json_object_get(request, "checks"));
    GPtrArray *modules = g_ptr_array_new();
    json_array_foreach (json_object_get(request, "modules"), index, each) {
        size_t length = MIN((size_t)json_integer_value(json_object_get(each, "size")), size - (size_t)(bytes - input));
        const struct module *module = module_read(bytes, length, json_object_get(each, "constants"), modules);
        if (json_is_true(json_object_get(request, "validate"))) validate(module);
        bytes += length;
    }
    struct function *function = translate_kernel(modules, name);
    simplify(function);
    json_dumpf(answer_for(function), stdout, JSON_COMPACT);
    return unused;
}

/* The passes recurse over blocks and calls, so they get a stack of a known size. */
int main(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, serve, NULL)) refuse("the lifter has no memory for its stack");
    return pthread_join(thread, NULL);
}

/* This process frees nothing, as it ends after one request. LeakSanitizer, in a build that has it, asks here. */
__attribute__((visibility("default"))) int leaks_are_expected(void) __asm__("__lsan_is_turned_off");
int leaks_are_expected(void) { return 1; }

/* A layer for `collect`. It keeps the source and the options of each build in the folder RECORDED, and has the driver
 * build an empty program instead, which takes no time. */
#include "tests/support/layer.h"

#include <glib.h>

static GData *sources;

static GQuark key_of(cl_program program) {
    g_autofree char *name = g_strdup_printf("%p", (void *)program);
    return g_quark_from_string(name);
}

static cl_program create_empty(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                               cl_int *status) {
    GString *source = g_string_new("");
    for (cl_uint i = 0; i < count; i++)
        g_string_append_len(source, strings[i], lengths && lengths[i] ? (gssize)lengths[i] : -1);
    const char *empty = "kernel void empty(void) {}";
    cl_program program = layer_next.clCreateProgramWithSource(context, 1, &empty, NULL, status);
    g_datalist_id_set_data_full(&sources, key_of(program), g_string_free(source, FALSE), g_free);
    return program;
}

static cl_int record_build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                           void (*notify)(cl_program, void *), void *data) {
    const char *source = g_datalist_id_get_data(&sources, key_of(program));
    if (source) {
        g_autofree char *record = g_strconcat(options ? options : "", "\f", source, NULL);
        g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, record, -1);
        g_autofree char *path = g_build_filename(g_getenv("RECORDED"), hash, NULL);
        g_file_set_contents_full(path, record, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    }
    return layer_next.clBuildProgram(program, count, devices, "", notify, data);
}

void layer_hook(cl_icd_dispatch *own) {
    own->clCreateProgramWithSource = create_empty;
    own->clBuildProgram = record_build;
}

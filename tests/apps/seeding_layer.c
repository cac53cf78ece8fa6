/* A layer for seeded_faults.py. It keeps each program's source in the folder SEEDED, under a hash of the text, and
 * hands the driver the file of that name with ".seeded" added instead, if there is one. */
#include "tests/support/layer.h"

#include <glib.h>

static cl_program create_seeded(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                                cl_int *status) {
    g_autoptr(GString) source = g_string_new("");
    for (cl_uint i = 0; i < count; i++)
        g_string_append_len(source, strings[i], lengths && lengths[i] ? (gssize)lengths[i] : -1);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, source->str, -1);
    g_autofree char *path = g_build_filename(g_getenv("SEEDED"), hash, NULL);
    g_autofree char *seeded_path = g_strconcat(path, ".seeded", NULL);
    g_autofree char *seeded = NULL;
    g_file_set_contents(path, source->str, -1, NULL);
    const char *text = g_file_get_contents(seeded_path, &seeded, NULL, NULL) ? seeded : source->str;
    return layer_next.clCreateProgramWithSource(context, 1, &text, NULL, status);
}

void layer_hook(cl_icd_dispatch *own) { own->clCreateProgramWithSource = create_seeded; }

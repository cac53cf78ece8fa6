/* clsan-locate: finds a finding's files for the library, which so needs no GLib in the application's process. It reads
 * an object with the `finding`, the `sources` by their ids and the `search`, and writes the finding with its origins,
 * and with `is_hopeless` if locate_live says so. */
#include "cli/locate/locate.h"

#include <stdlib.h>

int main(void) {
    json_auto_t *request = json_loadf(stdin, 0, NULL);
    json_t *finding = json_object_get(request, "finding");
    if (locate_live(finding, json_object_get(request, "sources"), json_object_get(request, "search")))
        json_object_set_new(finding, "is_hopeless", json_true());
    return json_dumpf(finding, stdout, JSON_COMPACT) ? EXIT_FAILURE : EXIT_SUCCESS;
}

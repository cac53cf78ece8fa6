#include "cli/caches.h"

#include "cli/base/scratch.h"
#include "common/own_caches.h"

#include <glib.h>
#include <sys/stat.h>

/* clFFT and ViennaCL are not here, as they cache only where the user has named a folder. */
static const struct {
    const char *name, *value; /* NULL stands for the run's own folder */
} switches[] = {{"PYOPENCL_NO_CACHE", "1"},
                {"OPENCV_OPENCL_CACHE_DIR", NULL},
                {"AF_JIT_KERNEL_CACHE_DIRECTORY", NULL},
                {OWN_CACHES_VARIABLE, NULL},
                /* These recycle buffers, whose old contents would count as written. */
                {"OPENCV_OPENCL_BUFFERPOOL_LIMIT", "0"},
                {"OPENCV_OPENCL_HOST_PTR_BUFFERPOOL_LIMIT", "0"},
                {"OPENCV_OPENCL_SVM_BUFFERPOOL_LIMIT", "0"},
                {"AF_MEM_DEBUG", "1"}};

char **caches_bypass(char **environment) {
    g_autofree char *folder = scratch_path("caches");
    gboolean has_folder = !mkdir(folder, 0700);
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        if (switches[i].value || has_folder)
            environment =
                g_environ_setenv(environment, switches[i].name, switches[i].value ? switches[i].value : folder, FALSE);
    return environment;
}

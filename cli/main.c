/* The clsan command. A first argument that names no command starts the flags and the program to run. */
#include "cli/commands.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(char **args);
} commands[] = {{"report", command_report}, {"rerun", command_rerun},       {"compare", command_compare},
                {"doctor", command_doctor}, {"register", command_register}, {"unregister", command_unregister}};

int main(int count, char **args) {
    /* Whole lines, so that they do not mix with those of other processes. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    for (size_t i = 0; count > 1 && i < G_N_ELEMENTS(commands); i++)
        if (!strcmp(args[1], commands[i].name)) return commands[i].run(args + 2);
    return command_run(args + 1);
}

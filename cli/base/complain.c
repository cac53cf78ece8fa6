/* Writes each message as one line, whatever the names in it hold. */
#include "cli/base/complain.h"

#include "report/text.h"

#include <stdlib.h>

static void say_line(json_t *message) {
    fputs("clsan: ", stderr);
    text_plain(stderr, message ? json_string_value(message) : "out of memory");
    fputc('\n', stderr);
    json_decref(message);
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_line(string_vformat(format, arguments));
    va_end(arguments);
}

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_line(string_vformat(format, arguments));
    va_end(arguments);
    exit(STATUS_MISUSE);
}

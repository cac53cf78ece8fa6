/* Escapes text, and captures what report/text.c prints. */
#include "cli/formats/markup.h"

#include "cli/base/complain.h"
#include "report/text.h"

#include <string.h>

void markup_part(FILE *out, const char *text, size_t size) {
    for (const char *end = text + size; text < end;) {
        const char *start = text;
        uint32_t character = string_next(&text);
        bool is_forbidden = character == 0xfffe || character == 0xffff;
        if (is_forbidden || (character != '\n' && text_is_control(character))) fputs("&#xfffd;", out);
        else if (character < 0x80 && strchr("<>&\"'", (int)character)) fprintf(out, "&#%u;", character);
        else fwrite(start, 1, (size_t)(text - start), out);
    }
}

void markup_text(FILE *out, const char *text) { markup_part(out, text, strlen(text)); }

struct capture {
    char *text;
    size_t size;
};

static FILE *begin(struct capture *capture) {
    FILE *out = open_memstream(&capture->text, &capture->size);
    if (!out) give_up("out of memory");
    return out;
}

static char *end(struct capture *capture, FILE *out) {
    if (fclose(out)) give_up("out of memory");
    if (capture->size && capture->text[capture->size - 1] == '\n') capture->text[capture->size - 1] = '\0';
    return capture->text;
}

char *plain_record(void (*print)(FILE *out, const json_t *record, bool color), const json_t *record) {
    struct capture capture = {0};
    FILE *out = begin(&capture);
    print(out, record, false);
    return end(&capture, out);
}

char *plain_place(const json_t *finding, const json_t *place) {
    struct capture capture = {0};
    FILE *out = begin(&capture);
    text_place(out, finding, place);
    return end(&capture, out);
}

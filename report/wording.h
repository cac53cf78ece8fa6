/* The sentences of a finding: what happened, where else to look, why it is wrong, and the repair. They go into the
 * finding's record, from which every format shows them. Each family of kinds has a file of its own. */
#pragma once

#include "report/describe.h"

void word_finding(json_t *record, const struct finding *finding);

/* The rest is for the files that word the kinds. */

#define KIND(constant, symbol, ...) void word_##symbol(json_t *record, const struct finding *finding);
#include "common/kinds.def"
#undef KIND

/* Adds words to the end of "message" (one line, no full stop), "why" or "fix" (whole sentences). */
void say(json_t *record, const char *key, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* Points at another place. `place` may be NULL. */
void say_note(json_t *record, const struct place *place, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* Adds a line of facts. */
void say_detail(json_t *record, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Words that are passed by value, so that a sentence needs no clean-up. */
struct phrase {
    char text[320];
};

struct phrase phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* "4 bytes", "1 byte" */
struct phrase phrase_count(uint64_t count, const char *noun);
/* "1.5", "-inf" or "NaN", of a float of `size` bytes whose bits are at the top of `bits` */
struct phrase phrase_float(uint64_t bits, uint64_t size);
/* "work-item (3,0)", or `unknown` */
struct phrase phrase_who(const struct finding *finding, const struct access *access, const char *unknown);
/* "run (search.c:212)", or "" if nothing is known */
struct phrase phrase_host_place(const struct host_place *place);
/* Adds the stacks of the host's call and of the object's creation, a line for each frame. */
void say_host_stacks(json_t *record, const struct finding *finding);
/* The frame that stands for a stack: the innermost, unless that lies deep in a runtime. */
const struct host_place *host_place_to_show(const struct host_place *place);
/* "clEnqueueReadBuffer" or "kernel 'fill'" */
struct phrase phrase_command(const struct access *side);
/* "CL_INVALID_VALUE", or "NULL" for 0 */
struct phrase phrase_status(int status);
/* Ends the words with where: "here" if there is a line to point at. With no place at all, there is nothing to say. */
void say_host_note(json_t *record, const struct host_place *place, struct phrase words);
/* A scalar of the type that the letter names: see common/scalars.h. */
struct phrase phrase_value(char letter, uint64_t bits);
/* These say what the record's own fields hold: the calls that led to a side, where its object is declared and stored
 * to, the arguments, and the blame, whose repair replaces the kind's. */
void say_calls(json_t *record, const char *side);
void say_surroundings(json_t *record, const struct finding *finding);
void say_arguments(json_t *record);
void say_blame(json_t *record, const struct finding *finding);
/* "reads" */
const char *phrase_verb(const struct access *access);
/* "buffer", "sub-buffer", "image" or "allocation" */
const char *phrase_object(const struct subject *subject);
/* "'power'", "argument 2" or "local memory" */
struct phrase phrase_subject(const struct finding *finding);

/* A command that uses memory, for as long as another could race with it. Which bytes it uses is worked out only when
 * one might, so a program with one in-order queue never pays for that. */
#pragma once

#include "layer/commands/transfer.h"
#include "layer/launch/launch.h"
#include "layer/objects/order.h"

struct command {
    struct ordered ordered;
    const char *call;
    bool is_mapping;  /* a map or an unmap, which stands for the host's use of the region */
    bool is_buffered; /* a blocking write, which has taken its source by the time that its call returns */

    struct launch launch; /* a copy, to ask the prover with; a transfer has only its callers */

    struct lock listing;
    atomic_bool is_listed, has_admitted_doubt;
    size_t use_count;
    struct use uses[];
};

/* Each gives a command its place in the order. It returns a reference, or NULL if the command is not known to use any
 * memory. That may be an earlier command's record, which now stands for this one: see order_repeat. */
struct command *command_place_transfer(const struct transfer *transfer, const struct request *request,
                                       struct standing *standing);
struct command *command_place_launch(struct launch *launch, const struct request *request, struct standing *standing);
/* Places a command, which may be NULL, and returns it. */
struct command *command_place(struct command *command, const struct request *request, struct standing *standing);

/* The unmap that ends the mapping which `map` began. */
struct command *command_of_unmap(const struct transfer *transfer, const struct use *map);

/* Lists the bytes of its uses, if that is still to do. It may wait for the rewriter, so hold no lock. */
void command_list_bytes(struct command *command);

/* No shared byte was found in this use. Says so if that may be for want of knowing them all. */
void command_admit_doubt(struct command *command, const struct use *use);

/* Makes the command one side of a finding; the first side also gives the finding its kernel and its host's place. */
void command_describe(const struct command *command, bool writes, struct finding *finding, struct access *side);

/* Whether a use of a later command's could race with one of `earlier`'s, going by their hulls. */
bool command_may_clash(const struct use *use, const struct command *earlier, const struct use *its_use);
/* The later command comes first. */
void command_report_race(struct command *const commands[2], const struct use *const uses[2], struct range bytes,
                         enum misuse misuse);

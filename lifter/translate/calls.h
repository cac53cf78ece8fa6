/* Translates a function in the place of its call. */
#pragma once

#include "lifter/translate/translator.h"

/* `arguments` has one item for each parameter. The builder ends in the block that follows the call. */
struct item inline_call(struct builder *builder, struct module *module, uint32_t function, const struct item *arguments,
                        uint32_t count);

/* What a user can do about each reason for leaving a launch unchecked. docs/unchecked.md lists the same table. */
#pragma once

struct cure {
    const char
        *phrases; /* parts of the reasons that it is for, with '|' between them; NULL in the last, for all others */
    const char *text;
};

extern const struct cure cures[];

/* The cure for the phrase that comes first in the reason. */
const char *cure_for(const char *reason);

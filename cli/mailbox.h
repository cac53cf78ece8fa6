/* Takes the records that a process cannot add to the collector's file, as when the disk is full or the process runs as
 * another user. The other end is report/delivery.h. */
#pragma once

#include <stdio.h>

/* Starts to listen, and returns the value for MAILBOX_VARIABLE, for the caller to free. Gives up on failure. */
char *mailbox_open(void);
/* Stops, and returns the lines that came, for the caller to close; NULL if none did. */
FILE *mailbox_close(void);
/* The errno of a process that could only say that it has lost a record, or 0. */
int mailbox_distress(void);

/* Gets this process's records to the clsan command. That is how errors in children, and errors before a crash, reach
 * the exit status and the other formats.
 *
 * A record is added to the collector, a private file. Failing that it is sent to the command's mailbox, a socket.
 * Failing that too, the command gets a signal which says that the run has lost a record. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#define COLLECTOR_VARIABLE "CLSAN_COLLECTOR"
/* Two tokens, the socket's name and the password, and then the command's process id. */
#define MAILBOX_VARIABLE "CLSAN_MAILBOX"

/* The signal is one that any other process with that id would ignore. */
enum { MAILBOX_TOKEN = 32, MAILBOX_SIGNAL = SIGURG };

static inline struct sockaddr_un mailbox_address(const char name[MAILBOX_TOKEN]) {
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "\0clsan-"};
    memcpy(address.sun_path + sizeof "clsan-", name, MAILBOX_TOKEN);
    return address;
}

/* Whether the process runs under the command. */
bool delivery_is_expected(void);
/* Delivers one line, or takes NULL for one that could not be made. On failure the cause is in errno. */
bool deliver(const char *line);

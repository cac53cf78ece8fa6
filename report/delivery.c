#include "report/delivery.h"

#include "common/files.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BOTH_TOKENS = 2 * MAILBOX_TOKEN };

static char collector[PATH_MAX], mailbox[BOTH_TOKENS + 16];
/* Once set it stays, as the command reads the mailbox after the file and a process's records must keep their order. */
static int file_failure;

/* The application may clear its environment later. */
__attribute__((constructor)) static void note_addresses(void) {
    const char *path = getenv(COLLECTOR_VARIABLE), *tokens = getenv(MAILBOX_VARIABLE);
    snprintf(collector, sizeof collector, "%s", path ? path : "");
    snprintf(mailbox, sizeof mailbox, "%s", tokens && strlen(tokens) > BOTH_TOKENS ? tokens : "");
}

bool delivery_is_expected(void) { return *collector; }

static bool send_line(const char *line) {
    struct sockaddr_un address = mailbox_address(mailbox);
    int sender = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (sender < 0) return false;
    char receipt = 0;
    bool is_taken = !TEMP_FAILURE_RETRY(connect(sender, (struct sockaddr *)&address, sizeof address)) &&
                    descriptor_write(sender, mailbox + MAILBOX_TOKEN, MAILBOX_TOKEN) &&
                    descriptor_write(sender, line, strlen(line)) && TEMP_FAILURE_RETRY(read(sender, &receipt, 1)) == 1;
    close(sender);
    return is_taken;
}

bool deliver(const char *line) {
    if (line && !file_failure && !file_append(collector, 0, line, strlen(line))) file_failure = errno;
    if (line && (!file_failure || (*mailbox && send_line(line)))) return true;
    int cause = line ? file_failure : ENOMEM;
    pid_t command = *mailbox ? (pid_t)strtol(mailbox + BOTH_TOKENS, NULL, 10) : 0;
    if (command > 0) sigqueue(command, MAILBOX_SIGNAL, (union sigval){.sival_int = cause});
    errno = cause;
    return false;
}

/* An abstract socket needs no disk and has no permissions, so anyone can connect to it. A sender shows that it belongs
 * to the run by the password, which is only in the program's environment. */
#include "cli/mailbox.h"

#include "cli/base/complain.h"
#include "report/delivery.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 10, CHUNK = 1 << 16 };

static struct {
    int listener;
    char *password;
    GThread *thread;
    GString *lines;
} box;

static volatile sig_atomic_t distress;

static void note_distress(int number, siginfo_t *from, void *context) {
    (void)number, (void)context;
    if (from->si_code == SI_QUEUE) distress = from->si_value.sival_int;
}

static char *random_token(void) {
    guint64 bits[2];
    if (getentropy(bits, sizeof bits)) give_up("cannot get random bytes: %s", strerror(errno));
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", bits[0], bits[1]);
}

/* A sender that gets no receipt knows that its line is lost. */
static void take_line(int sender) {
    char chunk[CHUNK];
    setsockopt(sender, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = PATIENCE_SECONDS}, sizeof(struct timeval));
    if (recv(sender, chunk, MAILBOX_TOKEN, MSG_WAITALL) != MAILBOX_TOKEN ||
        memcmp(chunk, box.password, MAILBOX_TOKEN) != 0)
        return;
    gsize start = box.lines->len;
    for (ssize_t got = 0; (got = read(sender, chunk, sizeof chunk)) > 0 || (got && errno == EINTR);) {
        if (got < 0) continue;
        g_string_append_len(box.lines, chunk, got);
        if (chunk[got - 1] != '\n') continue;
        send(sender, "", 1, MSG_NOSIGNAL);
        return;
    }
    g_string_truncate(box.lines, start);
}

static void *serve(void *unused) {
    for (int sender = 0; (sender = accept4(box.listener, NULL, NULL, SOCK_CLOEXEC)) >= 0 || errno == EINTR;) {
        if (sender < 0) continue;
        take_line(sender);
        close(sender);
    }
    /* Senders are turned away from now on, rather than left to wait. */
    shutdown(box.listener, SHUT_RDWR);
    return unused;
}

static int listen_at(const char *name) {
    struct sockaddr_un address = mailbox_address(name);
    int made = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (made < 0) return -1;
    /* Kept clear of the standard streams, which may be closed. */
    int listener = fcntl(made, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(made);
    if (listener < 0 || (!bind(listener, (struct sockaddr *)&address, sizeof address) && !listen(listener, SOMAXCONN)))
        return listener;
    close(listener);
    return -1;
}

/* Where sockets are forbidden, the file and the signal are left. */
char *mailbox_open(void) {
    g_autofree char *name = random_token();
    box.password = random_token();
    box.lines = g_string_new(NULL);
    box.listener = listen_at(name);
    sigaction(MAILBOX_SIGNAL, &(struct sigaction){.sa_sigaction = note_distress, .sa_flags = SA_SIGINFO | SA_RESTART},
              NULL);
    /* The thread inherits this mask, and so takes none of the signals that are meant for the program. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (box.listener >= 0) box.thread = g_thread_try_new("mailbox", serve, NULL, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (box.listener >= 0 && !box.thread) close(box.listener);
    return g_strdup_printf("%s%s%d", name, box.password, (int)getpid());
}

FILE *mailbox_close(void) {
    if (box.thread) {
        shutdown(box.listener, SHUT_RDWR);
        g_thread_join(box.thread);
        close(box.listener);
    }
    FILE *lines = box.lines->len ? fmemopen(box.lines->str, box.lines->len, "r") : NULL;
    if (box.lines->len && !lines) distress = errno;
    return lines;
}

int mailbox_distress(void) { return distress; }

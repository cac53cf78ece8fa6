#include "layer/commands/loans.h"

#include "common/options.h"
#include "layer/commands/backings.h"
#include "layer/commands/lent.h"
#include "layer/launch/collect.h"

#include <time.h>
#include <utlist.h>

enum { LOANS_ENDED_TOGETHER = 32, NAP_NANOSECONDS = 100000, MOST_NAPS = 100000 };

/* It is held while memory is compared, so that no other thread's wait returns, and lets the memory change, meanwhile.
 */
static struct lock lock = LOCK(LOCK_LOANS);
static struct loan *loans, *closed;
static atomic_size_t loan_count;
/* Spans all that the driver may change by commands which have lost their loans, until all of `unsure_tickets` end. */
static struct range unsure, unsure_tickets;

/* A child of fork has no commands. The loans stay reachable, for the sake of a leak checker. */
static void disown_loans(void) {
    __attribute__((used)) static struct loan *inherited;
    lock_init(&lock, LOCK_LOANS);
    if (loans) inherited = loans;
    loans = closed = NULL;
    loan_count = 0;
    lent_clear();
}

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, disown_loans); }

/* Returns whether any of the loans that were taken out gave a finding that counts. */
static bool unlock_and_report(void) {
    struct loan *loan = closed;
    closed = NULL;
    lock_drop(&lock);
    bool counts = false;
    for (struct loan *next = NULL; loan; loan = next) {
        next = loan->next;
        counts |= loan_close(loan);
    }
    return counts;
}

static void distrust(const struct loan *loan) {
    hull_widen(&unsure, loan->addresses);
    hull_widen(&unsure_tickets, (struct range){loan->ticket, loan->ticket + 1});
}

static void trust_what_has_ended(void) {
    while (unsure_tickets.begin < unsure_tickets.end && order_progress(unsure_tickets.begin) == PROGRESS_ENDED)
        unsure_tickets.begin++;
    if (unsure_tickets.begin == unsure_tickets.end) unsure = unsure_tickets = (struct range){0};
}

/* The count changes only under the lock, which makes a plain store enough. */
static void count_loans(int change) {
    atomic_store_explicit(&loan_count, loan_count + (size_t)change, memory_order_release);
}

static void take_out(struct loan *loan) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the list holds the loan, so it is not empty.
    DL_DELETE(loans, loan);
    count_loans(-1);
    lent_remove(loan);
    LL_PREPEND(closed, loan);
}

static void end_loan(struct loan *loan, bool has_ended, struct glimpse *glimpse) {
    loan_inspect(loan, glimpse);
    if (loan->may_change && !has_ended && !(loan->use && loan->use->memory)) distrust(loan);
    take_out(loan);
}

static struct loan *loan_new(ticket command, struct range addresses, bool may_change) {
    struct loan *loan = malloc(sizeof *loan);
    if (loan) *loan = (struct loan){.ticket = command, .addresses = addresses, .may_change = may_change};
    else if (may_change) distrust(&(struct loan){.ticket = command, .addresses = addresses});
    return loan;
}

/* Nothing more is to be found in it, but it may have to go on saying that the driver changes the memory. */
static void stop_watching(struct loan *loan) {
    struct loan *rest = loan->may_change && !loan->use->memory ? loan_new(loan->ticket, loan->addresses, true) : NULL;
    if (rest) {
        DL_PREPEND(loans, rest);
        count_loans(1);
        lent_add(rest);
    }
    take_out(loan);
}

/* The oldest make room several at a time, so that those in one page take one look. */
static void add_loan(struct loan *loan) {
    struct glimpse glimpse;
    glimpse.page = 0;
    for (size_t due = loan_count >= LOANS_KEPT ? LOANS_ENDED_TOGETHER : 0; due && loans; due--)
        end_loan(loans, false, &glimpse);
    record_retain(loan->command);
    DL_APPEND(loans, loan);
    count_loans(1);
    lent_add(loan);
}

static bool may_change(struct range addresses) {
    for (struct loan *const *each = lent_at(addresses); *each; each++)
        if ((*each)->may_change) return true;
    return hulls_overlap(unsure, addresses);
}

/* Lets the queue's commands end, without the application's knowing. Nothing that may wait for the host is waited for.
 */
static bool complete(cl_command_queue queue) {
    cl_event marker = NULL;
    cl_int status = CL_QUEUED;
    if (!collect_may_block() || event_any_open() || driver.clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker))
        return false;
    driver.clFlush(queue);
    for (int naps = 0; naps < MOST_NAPS && !event_any_open() && !order_any_stall(); naps++) {
        if (driver.clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL)) break;
        if (status <= CL_COMPLETE) break;
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
    driver.clReleaseEvent(marker);
    return status == CL_COMPLETE;
}

/* Launches in a row on one buffer share a loan, which lasts until the latest has ended. */
static bool extend(const struct loan *wanted, struct command **replaced) {
    for (struct loan *const *each = lent_at(wanted->addresses); *each; each++) {
        struct loan *loan = *each;
        if (!loan->command || loan->use->memory != wanted->use->memory || loan->may_change != wanted->may_change ||
            loan->command->is_mapping || wanted->command->is_mapping ||
            memcmp(&loan->addresses, &wanted->addresses, sizeof loan->addresses) != 0)
            continue;
        *replaced = loan->command;
        loan->command = record_retain(wanted->command);
        loan->use = wanted->use;
        loan->ticket = wanted->ticket;
        return true;
    }
    return false;
}

static void arm(struct loan *loan, bool is_complete) {
    /* The gaps between a rectangle's rows are the host's. */
    struct range addresses = loan->addresses;
    if (!loan->command->launch.kernel && !block_is_dense(loan->use->block))
        addresses.end = addresses.begin + loan->use->block.width;
    enum trap_reach reach = is_complete ? TRAP_PAGES : loan->may_change ? TRAP_ACCESSES : TRAP_WRITES;
    loan->trap = trap_arm(addresses, reach, loans_review);
}

static bool is_steady(const struct loan *loan) {
    return !may_change(loan->addresses) && (!loan->use->memory || backings_is_steady(loan->use->memory));
}

/* The same transfer again takes over the last one's loan, unless that has something to show. */
static void succeed(const struct loan *wanted, ticket superseded) {
    for (struct loan *const *each = lent_at(wanted->addresses); *each; each++) {
        struct loan *loan = *each;
        if (loan->ticket != superseded || memcmp(&loan->addresses, &wanted->addresses, sizeof loan->addresses) != 0)
            continue;
        bool is_unchanged = loan->use == wanted->use && loan->has_digest && wanted->has_digest && !loan->trap &&
                            !memcmp(&loan->digest, &wanted->digest, sizeof loan->digest) &&
                            !frame_is_gone(&loan->frame);
        if (loan->command ? is_unchanged : wanted->may_change) take_out(loan);
    }
}

/* Returns whether the loan is needed. */
static bool begin_loan(struct loan *loan, const struct standing *standing, bool is_complete,
                       struct command **replaced) {
    enum progress progress = order_progress(loan->ticket);
    trust_what_has_ended();
    bool may_note = (is_complete || !loan->may_change) && is_steady(loan);
    if (progress == PROGRESS_ENDED || (progress == PROGRESS_FREE && loan->use->memory && extend(loan, replaced)))
        return false;
    /* Behind a user event, what is to be read need not be ready before that is set. A launch may read what it writes.
     */
    bool is_due = (loan->may_change && !loan->command->launch.kernel) || progress == PROGRESS_FREE;
    loan->is_waiting = !is_due;
    if (is_due && may_note) loan_note_contents(loan, true);
    if (standing->superseded && !loan->use->memory) succeed(loan, standing->superseded);
    add_loan(loan);
    if (is_due && options()->intrudes) arm(loan, is_complete);
    return true;
}

void loans_add(struct command *command, const struct use *use, struct range addresses, cl_command_queue queue,
               const struct standing *standing) {
    struct frame frame = frame_holding(addresses.begin);
    bool is_complete =
        options()->intrudes && use->writes && !use->memory && !backings_overlap(addresses, NULL) && complete(queue);
    backings_watch_heap(addresses.begin);
    struct command *replaced = NULL;
    lock_take(&lock);
    if (!loan_count) loan_forget_pages();
    struct loan *loan = loan_new(standing->ticket, addresses, use->writes || command->is_mapping);
    if (loan) {
        loan->command = command;
        loan->use = use;
        loan->frame = frame;
        if (!begin_loan(loan, standing, is_complete, &replaced)) free(loan);
    }
    unlock_and_report();
    record_release(replaced);
}

void loans_follow_gate(void) {
    if (!loan_count) return;
    lock_take(&lock);
    for (struct loan *loan = loans; loan; loan = loan->next) {
        if (!loan->is_waiting || order_progress(loan->ticket) != PROGRESS_FREE) continue;
        loan->is_waiting = false;
        if (is_steady(loan)) loan_note_contents(loan, false);
        if (options()->intrudes) arm(loan, false);
    }
    lock_drop(&lock);
}

void loans_recall(struct range addresses, bool changes) {
    if (!loan_count || (!changes && !options()->intrudes)) return;
    lock_take(&lock);
    for (struct loan *const *each = lent_at(addresses); *each; each++) {
        struct loan *loan = *each;
        if (!loan->command) continue;
        if (changes) loan_inspect(loan, NULL);
        else if (loan->may_change && !loan->use->memory) loan_lift_trap(loan);
        if (loan->verdict || changes) stop_watching(loan);
    }
    unlock_and_report();
}

void loans_expect_changes(struct range addresses, ticket command) {
    lock_take(&lock);
    struct loan *loan = loan_new(command, addresses, true);
    if (loan) add_loan(loan);
    unlock_and_report();
}

void loans_review(void) {
    if (!lent_has_frames() && !traps_any_sprung()) return;
    lock_take(&lock);
    for (struct loan *loan = traps_any_sprung() || lent_frame_is_gone() ? loans : NULL, *next = NULL; loan;
         loan = next) {
        next = loan->next;
        if (!trap_is_sprung(loan->trap) && !frame_is_gone(&loan->frame)) continue;
        loan_lift_trap(loan);
        stop_watching(loan);
    }
    unlock_and_report();
}

bool loans_check_free(struct range block) {
    if (!loan_count) return false;
    lock_take(&lock);
    for (struct loan *const *each = lent_at(block); *each; each++) {
        struct loan *loan = *each;
        if (!loan->command) continue;
        loan_lift_trap(loan);
        if (!loan->verdict && order_progress(loan->ticket) <= PROGRESS_FREE) {
            loan->verdict = MISUSE_HOST_FREED;
            callers_capture(&loan->touch.callers);
        }
        stop_watching(loan);
    }
    return unlock_and_report();
}

void loans_settle(void) {
    if (!loan_count) return;
    struct glimpse glimpse;
    glimpse.page = 0;
    lock_take(&lock);
    loan_forget_pages();
    for (struct loan *loan = loans, *next = NULL; loan; loan = next) {
        next = loan->next;
        enum progress progress = order_progress(loan->ticket);
        if (progress >= PROGRESS_ENDED) end_loan(loan, progress == PROGRESS_ENDED, &glimpse);
    }
    unlock_and_report();
}

void loans_forget(void) {
    if (!loan_count) return;
    lock_take(&lock);
    loan_forget_pages();
    for (struct loan *loan = loans, *next = NULL; loan; loan = next) {
        next = loan->next;
        if (!loan->command) continue;
        trap_lift(loan->trap, &loan->touch);
        stop_watching(loan);
    }
    unlock_and_report();
}

/* A frame that has gone by now says nothing: main may return with a command pending that nobody needs. */
__attribute__((destructor(200))) static void finish(void) {
    lock_take(&lock);
    for (struct loan *loan = loans; loan; loan = loan->next) {
        lent_remove(loan);
        loan->frame.slot = NULL;
        lent_add(loan);
    }
    lock_drop(&lock);
    loans_review();
    loans_forget();
}

#include "layer/commands/loans.h"

#include "common/cache.h"
#include "report/report.h"

#include <sys/uio.h>
#include <unistd.h>
#include <utlist.h>

enum {
    LOANS_KEPT = 256,
    PIECE_BYTES = 1 << 16,
    PIECES_READ = 1 << 10, /* of a larger write, so many are spread evenly over it */
    ROWS_READ = 1 << 12
};

struct loan {
    struct loan *prev, *next;
    ticket command;
    struct range addresses;
    bool is_watched; /* or else the driver may change it */
    struct block block;
    struct digest digest;
    const char *call;
    struct callers callers;
};

/* It is held while memory is compared, so that no other thread's wait returns, and lets the memory change, meanwhile.
 */
static struct lock lock = LOCK(LOCK_LOANS);
static struct loan *loans;
static atomic_size_t loan_count;
/* Spans all that the driver may change by commands which are no longer followed. */
static struct range unsure;

/* A child of fork has no commands. The loans stay reachable, for the sake of a leak checker. */
static void disown_loans(void) {
    __attribute__((used)) static struct loan *inherited;
    lock_init(&lock, LOCK_LOANS);
    if (loans) inherited = loans;
    loans = NULL;
    loan_count = 0;
}

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, disown_loans); }

static bool overlap(struct range a, struct range b) { return a.begin < b.end && b.begin < a.end; }

/* The kernel makes the copy, so memory that has been given back to it is an error and not a crash. */
static bool digest_range(struct digest *digest, uint64_t start, uint64_t size) {
    static char piece[PIECE_BYTES];
    uint64_t stride = size / PIECES_READ > PIECE_BYTES ? size / PIECES_READ : PIECE_BYTES;
    for (uint64_t at = 0; at < size; at += stride) {
        size_t length = size - at < PIECE_BYTES ? size - at : PIECE_BYTES;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer.
        struct iovec to = {piece, length}, from = {(void *)(uintptr_t)(start + at), length};
        if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) != (ssize_t)length) return false;
        digest_add(digest, piece, length);
    }
    return true;
}

static bool digest_loan(const struct loan *loan, struct digest *digest) {
    struct block block = loan->block;
    if (block_is_dense(block)) return digest_range(digest, block.start, loan->addresses.end - block.start);
    size_t rows = block.rows * block.slices, stride = (rows - 1) / ROWS_READ + 1;
    for (size_t row = 0; row < rows; row += stride)
        if (!digest_range(digest, block_row_start(block, row), block.width)) return false;
    return true;
}

/* What lies under a buffer with CL_MEM_USE_HOST_PTR may be changed by any command on that buffer. Guarded by `lock`. */
static struct {
    struct range addresses;
    bool found;
} search;

static void search_buffer(void *record) {
    const struct memory *memory = record;
    uint64_t start = (uintptr_t)memory->host_pointer;
    search.found |= start && overlap(search.addresses, (struct range){start, start + memory->size});
}

static bool lies_under_buffer(struct range addresses) {
    search.addresses = addresses;
    search.found = false;
    record_each(RECORD_MEMORY, search_buffer);
    return search.found;
}

static void compare(const struct loan *loan) {
    struct digest now = {0};
    if (!digest_loan(loan, &now) || !memcmp(&now, &loan->digest, sizeof now)) return;
    if (lies_under_buffer(loan->addresses)) return;
    struct finding finding = {.kind = KIND_COMMAND_RACE,
                              .misuse = MISUSE_HOST_CHANGED,
                              .access = {.operation = OPERATION_READ,
                                         .size = loan->block.width * loan->block.rows * loan->block.slices,
                                         .call = loan->call},
                              .called_from = callers_place(&loan->callers)};
    report_finding(&finding);
}

static void remove_loan(struct loan *loan) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the list holds the loan, so it is not empty.
    DL_DELETE(loans, loan);
    loan_count--;
    free(loan);
}

static void distrust(struct range addresses) {
    if (!unsure.end || addresses.begin < unsure.begin) unsure.begin = addresses.begin;
    if (addresses.end > unsure.end) unsure.end = addresses.end;
}

static void close_loan(struct loan *loan, bool has_ended) {
    if (loan->is_watched) compare(loan);
    else if (!has_ended) distrust(loan->addresses);
    remove_loan(loan);
}

static bool add_loan(struct loan loan) {
    if (loan_count == LOANS_KEPT) close_loan(loans, false);
    struct loan *added = malloc(sizeof *added);
    if (!added) return false;
    *added = loan;
    DL_APPEND(loans, added);
    loan_count++;
    return true;
}

static bool may_change(struct range addresses) {
    for (const struct loan *loan = loans; loan; loan = loan->next)
        if (!loan->is_watched && overlap(loan->addresses, addresses)) return true;
    return overlap(unsure, addresses);
}

void loans_watch(const struct transfer *transfer, const struct use *source, ticket command) {
    struct loan loan = {.command = command,
                        .addresses = source->hull,
                        .is_watched = true,
                        .block = source->block,
                        .call = transfer->call,
                        .callers = transfer->callers};
    /* Behind a user event, the memory need not be ready before that is set. */
    if (order_progress(command) != PROGRESS_FREE) return;
    lock_take(&lock);
    if (!may_change(loan.addresses) && digest_loan(&loan, &loan.digest)) add_loan(loan);
    lock_drop(&lock);
}

void loans_recall(struct range addresses) {
    if (!loan_count) return;
    lock_take(&lock);
    for (struct loan *loan = loans, *next = NULL; loan; loan = next) {
        next = loan->next;
        if (loan->is_watched && overlap(loan->addresses, addresses)) close_loan(loan, false);
    }
    lock_drop(&lock);
}

void loans_expect_changes(struct range addresses, ticket command) {
    lock_take(&lock);
    if (!add_loan((struct loan){.command = command, .addresses = addresses})) distrust(addresses);
    lock_drop(&lock);
}

void loans_settle(void) {
    if (!loan_count) return;
    lock_take(&lock);
    for (struct loan *loan = loans, *next = NULL; loan; loan = next) {
        next = loan->next;
        enum progress progress = order_progress(loan->command);
        if (progress >= PROGRESS_ENDED) close_loan(loan, progress == PROGRESS_ENDED);
    }
    lock_drop(&lock);
}

void loans_forget(void) {
    if (!loan_count) return;
    lock_take(&lock);
    for (struct loan *loan = loans, *next = NULL; loan; loan = next) {
        next = loan->next;
        if (loan->is_watched) remove_loan(loan);
    }
    lock_drop(&lock);
}

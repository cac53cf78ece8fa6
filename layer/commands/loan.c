#include "layer/commands/loan.h"

#include "common/options.h"
#include "layer/commands/backings.h"
#include "layer/process/peek.h"

enum {
    PIECE_BYTES = 1 << 16,
    PIECES_READ = 1 << 10, /* of a larger transfer, so many are spread evenly over it */
    ROWS_READ = 1 << 12,
    PAGES_KEPT = 256,
    SAMPLE_BYTES = 1 << 12,
    INTRUSIVE_SAMPLE_BYTES = 1 << 22
};

/* The lock of the loans guards `piece`. */
static bool digest_range(struct digest *digest, uint64_t start, uint64_t size) {
    static char piece[PIECE_BYTES];
    uint64_t stride = size / PIECES_READ > PIECE_BYTES ? size / PIECES_READ : PIECE_BYTES;
    for (uint64_t at = 0; at < size; at += stride) {
        size_t length = size - at < PIECE_BYTES ? size - at : PIECE_BYTES;
        if (peek(piece, start + at, length) != PEEK_DONE) return false;
        digest_add(digest, piece, length);
    }
    return true;
}

static bool digest_block(struct block block, struct digest *digest) {
    size_t rows = block.rows * block.slices, stride = (rows - 1) / ROWS_READ + 1;
    if (block_is_dense(block)) return digest_range(digest, block.start, rows * block.width);
    for (size_t row = 0; row < rows; row += stride)
        if (!digest_range(digest, block_row_start(block, row), block.width)) return false;
    return true;
}

/* The page of a block that is dense and lies in one; or 0. */
static uint64_t page_of(struct block block) {
    uint64_t offset = block.start % PAGE_BYTES;
    return block.rows == 1 && block.slices == 1 && block.width <= PAGE_BYTES - offset ? block.start - offset : 0;
}

/* A pointer that the application gives to a transfer may be one that only the device can follow, so a page is first
 * read by a system call. That takes longer than the driver's own call, and is not needed again while the page is lent.
 */
static struct readable_page { uint64_t page, era; } readable_pages[PAGES_KEPT];
static uint64_t era;

void loan_forget_pages(void) { era++; }

static bool digest_given(struct block block, struct digest *digest) {
    uint64_t page = options()->intrudes ? 0 : page_of(block);
    struct readable_page *known = &readable_pages[(page * 0x9e3779b97f4a7c15U >> 32) % PAGES_KEPT];
    if (page && known->page == page && known->era == era) {
        digest_add(digest, (const void *)block.start, block.width); // NOLINT(performance-no-int-to-ptr)
        return true;
    }
    if (!digest_block(block, digest)) return false;
    *known = (struct readable_page){page, era};
    return true;
}

static bool digest_glimpsed(struct block block, struct digest *digest, struct glimpse *glimpse) {
    uint64_t page = glimpse ? page_of(block) : 0;
    if (!page) return digest_block(block, digest);
    if (glimpse->page != page) glimpse->page = peek(glimpse->bytes, page, PAGE_BYTES) == PEEK_DONE ? page : 0;
    if (glimpse->page) digest_add(digest, glimpse->bytes + (block.start - page), block.width);
    return glimpse->page != 0;
}

void loan_note_contents(struct loan *loan, bool is_given) {
    if (!loan->use->memory)
        loan->has_digest = (is_given ? digest_given : digest_block)(loan->use->block, &loan->digest);
    else loan->sample = sample_take(loan->addresses, options()->intrudes ? INTRUSIVE_SAMPLE_BYTES : SAMPLE_BYTES);
}

void loan_lift_trap(struct loan *loan) {
    struct touch touch;
    bool has_sprung = trap_lift(loan->trap, &touch);
    loan->trap = NULL;
    if (loan->verdict) return;
    if (frame_is_gone(&loan->frame)) {
        loan->verdict = MISUSE_FRAME_GONE;
    } else if (has_sprung) {
        loan->verdict = MISUSE_HOST_TOUCHED;
        loan->touch = touch;
    }
}

void loan_inspect(struct loan *loan, struct glimpse *glimpse) {
    struct digest now = {0};
    loan_lift_trap(loan);
    if (loan->verdict) return;
    if (loan->sample) loan->touch.address = sample_first_change(loan->sample);
    bool differs = loan->has_digest && digest_glimpsed(loan->use->block, &now, glimpse) &&
                   memcmp(&now, &loan->digest, sizeof now) != 0;
    /* Any command on another buffer that lies there may have changed it. */
    if ((differs || loan->touch.address) && !backings_overlap(loan->addresses, loan->use->memory))
        loan->verdict = MISUSE_HOST_CHANGED;
}

/* A launch may well use only a part of its buffer, and leave the rest to the host. */
static bool concerns_command(const struct loan *loan) {
    const struct use *use = loan->use;
    if (!loan->command->launch.kernel || !loan->touch.address) return true;
    command_list_bytes(loan->command);
    uint64_t byte = loan->touch.address - loan->addresses.begin + use->hull.begin;
    return (use->is_vague && !use->memory->address) || ranges_cover(&use->bytes, (struct range){byte, byte + 1});
}

static bool report_verdict(const struct loan *loan) {
    struct finding finding = {.kind = KIND_HOST_RACE, .misuse = loan->verdict};
    bool has_own_place = loan->verdict == MISUSE_HOST_TOUCHED || loan->verdict == MISUSE_HOST_FREED;
    struct access *command = has_own_place ? &finding.other : &finding.access;
    bool is_map = loan->command->is_mapping;
    command_describe(loan->command, loan->use->writes || is_map, &finding, command);
    if (has_own_place) {
        finding.access.operation = loan->touch.writes ? OPERATION_WRITE : OPERATION_READ;
        finding.called_from = callers_place(&loan->touch.callers);
    } else if (loan->use->memory) {
        use_describe(loan->use, (struct range){0}, &finding);
    }
    struct block block = loan->use->block;
    command->size =
        loan->use->memory ? loan->addresses.end - loan->addresses.begin : block.width * block.rows * block.slices;
    return report_finding(&finding);
}

bool loan_close(struct loan *loan) {
    bool counts = loan->verdict && concerns_command(loan) && report_verdict(loan);
    record_release(loan->command);
    free(loan->sample);
    free(loan);
    return counts;
}

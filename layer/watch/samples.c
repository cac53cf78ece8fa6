#include "layer/watch/samples.h"

#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PIECES = 8 };

struct sample {
    size_t count, size;
    struct iovec pieces[PIECES];
    unsigned char bytes[];
};

static bool copy_pieces(const struct sample *sample, void *to) {
    struct iovec whole = {to, sample->size};
    return syscall(SYS_process_vm_readv, getpid(), &whole, 1UL, sample->pieces, sample->count, 0UL) ==
           (long)sample->size;
}

struct sample *sample_take(struct range addresses, size_t most) {
    size_t size = addresses.end - addresses.begin, count = size > most ? PIECES : 1;
    size_t piece = size > most ? most / PIECES : size;
    struct sample *sample = malloc(sizeof *sample + count * piece);
    if (!sample) return NULL;
    sample->count = count;
    sample->size = count * piece;
    for (size_t i = 0; i < count; i++)
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer.
        sample->pieces[i] = (struct iovec){(void *)(addresses.begin + (size - piece) * i / (PIECES - 1)), piece};
    if (copy_pieces(sample, sample->bytes)) return sample;
    free(sample);
    return NULL;
}

uint64_t sample_first_change(const struct sample *sample) {
    unsigned char *now = malloc(sample->size);
    size_t at = sample->size, piece = sample->pieces[0].iov_len;
    if (now && copy_pieces(sample, now) && memcmp(now, sample->bytes, sample->size) != 0)
        for (at = 0; now[at] == sample->bytes[at];) at++;
    free(now);
    return at < sample->size ? (uintptr_t)sample->pieces[at / piece].iov_base + at % piece : 0;
}

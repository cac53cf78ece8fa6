#include "layer/process/peek.h"

#include <errno.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum peek peek(void *to, uintptr_t from, size_t size) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer.
    struct iovec local = {to, size}, remote = {(void *)from, size};
    int callers_errno = errno;
    long copied = syscall(SYS_process_vm_readv, getpid(), &local, 1UL, &remote, 1UL, 0UL);
    bool is_unmapped = copied >= 0 || errno == EFAULT;
    errno = callers_errno;
    if (copied == (long)size) return PEEK_DONE;
    return is_unmapped ? PEEK_UNMAPPED : PEEK_FORBIDDEN;
}

#include "layer/watch/signals.h"

#ifdef __x86_64__

#include "common/ranges.h"

#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

/* A handler writes a finding, on a stack of its own because the thread's may be what is protected. */
enum { STACK_SIZE = 1 << 20, FROM_PERF_EVENT = 6, PAGE_WAS_WRITTEN = 2 };

static bool (*fault_handler)(const struct interruption *);
static void (*watchpoint_handler)(const struct interruption *);
static struct sigaction earlier_fault, earlier_trap;
static struct range libc_code[2];
static const void *block_functions[4];
static pthread_key_t stack_key;

static bool is_in_libc(const char *code) {
    for (size_t i = 0; i < 2; i++)
        if ((uintptr_t)code >= libc_code[i].begin && (uintptr_t)code < libc_code[i].end) return true;
    return false;
}

static struct interruption describe(const siginfo_t *info, const ucontext_t *context, bool is_fault) {
    const greg_t *registers = context->uc_mcontext.gregs;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is a pointer.
    const char *code = (const char *)registers[REG_RIP];
    struct interruption where = {(uintptr_t)info->si_addr, registers[REG_ERR] & PAGE_WAS_WRITTEN, code, is_fault,
                                 .is_in_libc = is_in_libc(code)};
    where.is_cramped = context->uc_stack.ss_size && context->uc_stack.ss_size < STACK_SIZE;
    const void *function = where.is_in_libc ? _Unwind_FindEnclosingFunction((void *)code) : NULL;
    for (size_t i = 0; function && i < sizeof block_functions / sizeof *block_functions; i++) {
        if (function != block_functions[i]) continue;
        where.operands[0] = (uint64_t)registers[REG_RDI];
        where.operands[1] = (uint64_t)registers[REG_RSI];
    }
    return where;
}

static void pass_on(const struct sigaction *earlier, int number, siginfo_t *info, void *context) {
    bool is_default = earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN;
    if (is_default || earlier->sa_flags & SA_RESETHAND) {
        /* A fault comes again by itself. */
        sigaction(number, earlier, NULL);
        if (number != SIGSEGV || info->si_code <= 0) (void)raise(number);
    } else if (earlier->sa_flags & SA_SIGINFO) {
        earlier->sa_sigaction(number, info, context);
    } else {
        earlier->sa_handler(number);
    }
}

static bool is_own_watchpoint(const siginfo_t *info) {
    /* The kernel's si_perf_data follows si_addr, but the C library has no name for it. */
    uint64_t tag = 0;
    memcpy(&tag, (const char *)&info->si_addr + sizeof info->si_addr, sizeof tag);
    return info->si_code == FROM_PERF_EVENT && tag == SIGNALS_TAG;
}

static void handle(int number, siginfo_t *info, void *context) {
    int callers_errno = errno;
    bool is_fault = number == SIGSEGV, is_own = is_fault ? info->si_code == SEGV_ACCERR : is_own_watchpoint(info);
    struct interruption where = is_own ? describe(info, context, is_fault) : (struct interruption){0};
    if (is_own && is_fault) is_own = fault_handler(&where);
    else if (is_own) watchpoint_handler(&where);
    errno = callers_errno;
    if (!is_own) pass_on(is_fault ? &earlier_fault : &earlier_trap, number, info, context);
}

/* The application may have put a handler of its own in front, which passes on to this one. To go in front of that again
 * would make a ring, so then there are no more traps. */
static bool install(int number, struct sigaction *earlier, bool is_first) {
    struct sigaction own = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART}, now;
    if (sigaction(number, NULL, &now)) return false;
    if (now.sa_sigaction == handle) return true;
    return (is_first || now.sa_handler == SIG_DFL) && !sigaction(number, &own, earlier);
}

static int note_libc(struct dl_phdr_info *module, size_t size, void *data) {
    (void)size, (void)data;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; part++) {
        if (part->p_type != PT_LOAD || !(part->p_flags & PF_X)) continue;
        struct range code = {module->dlpi_addr + part->p_vaddr, module->dlpi_addr + part->p_vaddr + part->p_memsz};
        if (strstr(module->dlpi_name, "/libc.so")) libc_code[0] = code;
        if (module->dlpi_addr && module->dlpi_addr == getauxval(AT_BASE)) libc_code[1] = code;
    }
    return 0;
}

static void drop_stack(void *stack) {
    stack_t now;
    if (!sigaltstack(NULL, &now) && now.ss_sp == stack) sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    munmap(stack, STACK_SIZE);
}

static bool provide_stack(void) {
    stack_t now;
    if (sigaltstack(NULL, &now)) return false;
    if (!(now.ss_flags & SS_DISABLE)) return true;
    void *stack = pthread_getspecific(stack_key);
    if (!stack) stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    return stack != MAP_FAILED && !pthread_setspecific(stack_key, stack) &&
           !sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = STACK_SIZE}, NULL);
}

bool signals_take(bool (*on_fault)(const struct interruption *), void (*on_watchpoint)(const struct interruption *)) {
    bool is_first = !fault_handler;
    if (is_first) {
        if (pthread_key_create(&stack_key, drop_stack)) return false;
        fault_handler = on_fault;
        watchpoint_handler = on_watchpoint;
        dl_iterate_phdr(note_libc, NULL);
        memcpy(block_functions, (const void *[]){memcpy, memmove, memset, memcmp}, sizeof block_functions);
    }
    return install(SIGSEGV, &earlier_fault, is_first) && install(SIGTRAP, &earlier_trap, is_first) && provide_stack();
}

struct unwinding {
    const struct interruption *where;
    bool has_arrived;
    size_t depth;
    struct callers callers;
};

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *context, void *data) {
    struct unwinding *unwinding = data;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is a pointer.
    char *code = (char *)_Unwind_GetIP(context);
    bool is_interrupted = !unwinding->has_arrived && code == unwinding->where->code;
    unwinding->has_arrived |= is_interrupted;
    if (!unwinding->has_arrived || (!unwinding->depth && is_in_libc(code))) return _URC_NO_REASON;
    /* Places are those of the bytes before these addresses. */
    unwinding->callers.at[unwinding->depth++] = code + (is_interrupted && unwinding->where->is_before);
    return unwinding->depth < CALLER_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct callers signals_callers(const struct interruption *where) {
    struct unwinding unwinding = {.where = where};
    _Unwind_Backtrace(note_frame, &unwinding);
    return unwinding.callers;
}

#else

bool signals_take(bool (*on_fault)(const struct interruption *), void (*on_watchpoint)(const struct interruption *)) {
    (void)on_fault, (void)on_watchpoint;
    return false;
}

struct callers signals_callers(const struct interruption *where) {
    (void)where;
    return (struct callers){0};
}

#endif

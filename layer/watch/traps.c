/* Only pages that lie wholly inside the memory are protected: a system call on any other would fail in a correct
 * program. For the rest there are watchpoints, of which a thread has four. */
#include "layer/watch/traps.h"

#include "layer/watch/signals.h"
#include "report/report.h"

#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TRAPS = 64, POINTS = 4, WORD = 8 };
enum state { STATE_FREE, STATE_ARMED, STATE_BUSY, STATE_SPRUNG };

struct point {
    atomic_int descriptor; /* plus 1, so that 0 is none */
    uint64_t address, size, value;
};

struct trap {
    _Atomic enum state state;
    enum trap_reach reach;
    pthread_t thread;
    struct range addresses, pages;
    struct point points[POINTS];
    struct touch touch;
};

static struct trap traps[TRAPS];
static atomic_uint sprung_count, lifted_count;
static void (*tell)(void);
/* The handlers must not make the dynamic linker allocate these, so arming a trap, or a call, comes first. */
static _Thread_local unsigned call_depth;
static _Thread_local bool has_called;

void traps_enter_call(void) { call_depth++; }
void traps_leave_call(void) { call_depth--, has_called = true; }
bool traps_in_application(void) { return has_called && !call_depth; }

// NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer.
static void *pointer_to(uint64_t address) { return (void *)address; }
static bool holds(struct range range, uint64_t address) { return address >= range.begin && address < range.end; }

__attribute__((no_sanitize("address", "thread"))) static uint64_t value_at(const struct point *point) {
    uint64_t value = 0;
    for (size_t i = 0; i < point->size; i++)
        value = value << 8 | ((volatile unsigned char *)pointer_to(point->address))[i];
    return value;
}

static void close_points(struct trap *trap, size_t kept) {
    for (size_t i = kept; i < POINTS; i++) {
        int descriptor = atomic_exchange(&trap->points[i].descriptor, 0);
        if (descriptor) close(descriptor - 1);
    }
}

static void disarm(struct trap *trap) {
    close_points(trap, 0);
    if (trap->pages.end)
        mprotect(pointer_to(trap->pages.begin), trap->pages.end - trap->pages.begin, PROT_READ | PROT_WRITE);
    lifted_count++;
}

static bool seize(struct trap *trap) {
    enum state armed = STATE_ARMED;
    return atomic_compare_exchange_strong(&trap->state, &armed, STATE_BUSY);
}

static void spring(struct trap *trap, const struct interruption *where, uint64_t address, bool writes) {
    trap->touch = (struct touch){address, writes, signals_callers(where)};
    sprung_count++;
    trap->state = STATE_SPRUNG;
    if (where->is_in_libc || where->is_cramped) return;
    call_depth++;
    tell();
    call_depth--;
}

static bool on_fault(const struct interruption *where) {
    for (struct trap *trap = traps; trap < traps + TRAPS; trap++) {
        if (!holds(trap->pages, where->address) || !seize(trap)) continue;
        disarm(trap);
        trap->pages = (struct range){0};
        if (!traps_in_application()) trap->state = STATE_ARMED;
        else spring(trap, where, where->address, where->writes);
        return true;
    }
    /* Another thread may be lifting the trap, or have just done so. The access is then worth another try. */
    static _Thread_local unsigned seen;
    bool has_changed = false;
    for (struct trap *trap = traps; trap < traps + TRAPS; trap++) has_changed |= trap->state == STATE_BUSY;
    has_changed |= seen != lifted_count;
    seen = lifted_count;
    return has_changed;
}

/* The C library's string functions read whole vectors, and so past the end of a neighbour. */
static bool is_meant(const struct trap *trap, const struct interruption *where) {
    return !where->is_in_libc || holds(trap->addresses, where->operands[0]) ||
           holds(trap->addresses, where->operands[1]);
}

static void on_watchpoint(const struct interruption *where) {
    for (struct trap *trap = traps; !call_depth && trap < traps + TRAPS; trap++) {
        const struct point *point = trap->points;
        while (point < trap->points + POINTS && !(point->descriptor && point->address == where->address)) point++;
        if (point == trap->points + POINTS || !is_meant(trap, where) || !seize(trap)) continue;
        disarm(trap);
        spring(trap, where, point->address, trap->reach == TRAP_WRITES || value_at(point) != point->value);
        return;
    }
}

/* On the largest aligned piece that holds `address` and lies inside the memory. */
static void set_point(struct trap *trap, struct point *point, uint64_t address) {
    uint64_t size = WORD;
    while (address / size * size < trap->addresses.begin || address / size * size + size > trap->addresses.end)
        size /= 2;
    point->address = address / size * size;
    point->size = size;
    for (const struct point *earlier = trap->points; earlier < point; earlier++)
        if (earlier->address == point->address) return;
    if (trap->reach != TRAP_WRITES) point->value = value_at(point);
    struct perf_event_attr wanted = {.type = PERF_TYPE_BREAKPOINT,
                                     .size = sizeof wanted,
                                     .bp_type = trap->reach == TRAP_WRITES ? HW_BREAKPOINT_W : HW_BREAKPOINT_RW,
                                     .bp_addr = point->address,
                                     .bp_len = size,
                                     .sample_period = 1,
                                     .exclude_kernel = 1,
                                     .exclude_hv = 1,
                                     .sigtrap = 1,
                                     .remove_on_exec = 1,
                                     .sig_data = SIGNALS_TAG};
    point->descriptor = (int)syscall(SYS_perf_event_open, &wanted, 0, -1, -1, PERF_FLAG_FD_CLOEXEC) + 1;
    static bool has_told;
    if (point->descriptor || errno == ENOSPC || has_told) return;
    has_told = true;
    report_notice("host-race sees reads only of whole pages here, because perf_event_open gives no watchpoint: %s",
                  strerror(errno));
}

/* Older traps keep their first word. A change is found by a hash too, so for reads they give up even that. */
static void make_room_for(enum trap_reach reach) {
    for (struct trap *trap = traps; trap < traps + TRAPS; trap++)
        if (trap->state == STATE_ARMED && pthread_equal(trap->thread, pthread_self()))
            close_points(trap, trap->reach != TRAP_WRITES || reach == TRAP_WRITES);
}

static void set_points(struct trap *trap) {
    struct range all = trap->addresses;
    uint64_t size = all.end - all.begin, second = size > WORD ? WORD : 0;
    uint64_t offsets[POINTS] = {0, size - 1, second, size / 2};
    make_room_for(trap->reach);
    for (size_t i = 0; i < (trap->reach == TRAP_WRITES ? 1 : POINTS); i++)
        set_point(trap, &trap->points[i], all.begin + offsets[i]);
}

static void protect_pages(struct trap *trap) {
    uint64_t page = (uint64_t)getpagesize();
    struct range pages = {(trap->addresses.begin + page - 1) / page * page, trap->addresses.end / page * page};
    if (pages.begin >= pages.end) return;
    trap->pages = pages;
    if (mprotect(pointer_to(pages.begin), pages.end - pages.begin, PROT_NONE)) trap->pages = (struct range){0};
}

static void lift_all(void) {
    for (struct trap *trap = traps; trap < traps + TRAPS; trap++) trap_lift(trap, &(struct touch){0});
}

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, lift_all); }

struct trap *trap_arm(struct range addresses, enum trap_reach reach, void (*on_sprung)(void)) {
    struct trap *trap = traps;
    while (trap < traps + TRAPS && trap->state != STATE_FREE) trap++;
    if (trap == traps + TRAPS || !signals_take(on_fault, on_watchpoint)) return NULL;
    tell = on_sprung;
    *trap = (struct trap){STATE_BUSY, reach, pthread_self(), .addresses = addresses};
    set_points(trap);
    if (reach == TRAP_PAGES) protect_pages(trap);
    trap->state = STATE_ARMED;
    return trap;
}

bool trap_is_sprung(const struct trap *trap) { return trap && trap->state == STATE_SPRUNG; }
bool traps_any_sprung(void) { return sprung_count != 0; }

bool trap_lift(struct trap *trap, struct touch *touch) {
    if (!trap) return false;
    while (trap->state != STATE_FREE && trap->state != STATE_SPRUNG && !seize(trap)) sched_yield();
    bool has_sprung = trap->state == STATE_SPRUNG;
    if (trap->state == STATE_BUSY) disarm(trap);
    if (has_sprung) *touch = trap->touch, sprung_count--;
    trap->state = STATE_FREE;
    return has_sprung;
}

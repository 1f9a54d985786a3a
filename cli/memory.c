#include "cli/memory.h"

#include "cli/rescue.h"

#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { BATCH_BYTES = 1 << 16, MEBIBYTE = 1 << 20, SPACE_PER_ARENA = 512 << 20 };

static _Atomic double limit = INFINITY;
static _Atomic int64_t used;
static _Thread_local int64_t uncounted; /* batched, so that threads seldom touch `used` */

void xo_memory_exhausted(void) {
    xo_rescue("the system's memory limit was reached",
              "ask for fewer digits or a smaller model, or give the program more memory");
}

/* Comes before each allocation, so that one huge request is refused without being made. */
static void admit(double bytes) {
    const bool writing = xo_rescue_yield();
    if (!writing && (double)used + bytes > limit) {
        char message[XO_MESSAGE_BYTES];
        snprintf(message, sizeof message, "the memory limit of %.0f MiB was reached",
                 limit / MEBIBYTE);
        xo_rescue(message, "ask for fewer digits or a smaller model, or raise --memory-limit");
    }
}

static void count(int64_t change) {
    uncounted += change;
    if (llabs(uncounted) >= BATCH_BYTES) {
        used += uncounted;
        uncounted = 0;
    }
}

static int64_t block_size(void *block) {
    return (int64_t)malloc_usable_size(block);
}

static void *counted(void *block, int64_t replaced) {
    if (!block) {
        xo_memory_exhausted();
    }
    count(block_size(block) - replaced);
    return block;
}

static void *allocate(size_t size) {
    admit((double)size);
    return counted(malloc(size), 0);
}

static void *allocate_zeroed(size_t items, size_t size) {
    admit((double)items * (double)size);
    return counted(calloc(items, size), 0);
}

static void *reallocate(void *block, size_t size) {
    const int64_t before = block_size(block);
    admit((double)size - (double)before);
    return counted(realloc(block, size ? size : 1), before);
}

static void release(void *block) {
    xo_rescue_yield();
    count(-block_size(block));
    free(block);
}

static void *reallocate_for_gmp(void *block, size_t old_size, size_t size) {
    (void)old_size;
    return reallocate(block, size);
}

static void release_for_gmp(void *block, size_t size) {
    (void)size;
    release(block);
}

__attribute__((noreturn)) static void flint_gave_up(void) {
    xo_rescue("a limit of the arithmetic library was reached",
              "please report this input: it should have been refused with its reason");
}

/* Each thread's arena reserves much address space, and one that cannot maps every block apart. */
static void fit_arenas_to_address_space(void) {
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
        mallopt(M_ARENA_MAX, (int)FLINT_MIN(1 + space.rlim_cur / SPACE_PER_ARENA, INT_MAX));
    }
}

void xo_memory_install(void) {
    fit_arenas_to_address_space();
    mp_set_memory_functions(allocate, reallocate_for_gmp, release_for_gmp);
    __flint_set_memory_functions(allocate, allocate_zeroed, reallocate, release);
    flint_set_abort(flint_gave_up);
}

void xo_memory_set_limit(double bytes) {
    limit = bytes;
}

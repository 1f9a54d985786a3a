#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for madvise */
#include "exact/region.h"

#include "exact/flint_compat.h"

#include <assert.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* The blocks are recorded in shadow memory: one byte for each grain of address space. The byte of
 * a block's first grain holds its length in grains, or LONG_BLOCK with the length in the next
 * bytes, which are the block's own too. Every other byte is 0. No two blocks share a byte, so
 * threads need no lock. */
enum {
    GRAIN = _Alignof(max_align_t),
    LONG_BLOCK = UINT8_MAX,
    LENGTH_BYTES = 8,
    PAGE_GRAINS = 1 << 14,
    BUCKETS = 1 << 12,
    BATCH_BYTES = 1 << 16,   /* that a thread allocates between checkpoints */
    RESERVE_BYTES = 4 << 20, /* freed to make room for reporting that memory has run out */
    LARGE_BYTES = 4 << 20,
    MOST_CONDEMNED = 2, /* the computation, and then the report of it */
};

typedef _Atomic uint8_t shadow_byte;

typedef struct shadow_page {
    struct shadow_page *next;
    uintptr_t number; /* of its first grain, divided by PAGE_GRAINS */
    shadow_byte bytes[PAGE_GRAINS + LENGTH_BYTES];
} shadow_page;

typedef struct {
    shadow_page *_Atomic buckets[BUCKETS];
} shadow;

struct xo_region {
    shadow *live; /* shadows[n], where those before it are condemned */
    double limit;
    xo_region_handler handler;
    _Atomic int64_t used; /* bytes, less those that threads have not yet added */
    void *_Atomic reserve;
    shadow shadows[MOST_CONDEMNED];
};

static _Thread_local struct {
    xo_region *region;
    size_t allowance;     /* bytes until the next checkpoint */
    int64_t uncounted;    /* batched, so that threads seldom touch `used` */
    shadow_page *spare;   /* at hand before each allocation, so that recording one cannot fail */
    bool clearing_caches; /* this cannot be done twice, so it is spared the limit */
    bool dropping_blocks;
} here;

static struct {
    void *(*gmp_allocate)(size_t);
    void *(*gmp_reallocate)(void *, size_t, size_t);
    void (*gmp_release)(void *, size_t);
    void *(*allocate)(size_t);
    void *(*allocate_zeroed)(size_t, size_t);
    void *(*reallocate)(void *, size_t);
    void (*release)(void *);
    void *(*allocate_aligned)(size_t, size_t);
    void (*release_aligned)(void *);
} previous;

/* Shadow memory */

static inline uint8_t peek(const shadow_byte *byte) {
    return atomic_load_explicit(byte, memory_order_relaxed);
}

static inline void poke(shadow_byte *byte, size_t value) {
    atomic_store_explicit(byte, (uint8_t)value, memory_order_relaxed);
}

/* NULL if the address has no page yet. */
static inline shadow_byte *byte_of(shadow *map, uintptr_t address) {
    const uintptr_t number = address / GRAIN / PAGE_GRAINS;
    shadow_page *page = map->buckets[number % BUCKETS];
    while (page && page->number != number) {
        page = page->next;
    }
    return page ? &page->bytes[address / GRAIN % PAGE_GRAINS] : NULL;
}

static shadow_byte *add_page(shadow *map, uintptr_t address) {
    shadow_page *page = here.spare;
    page->number = address / GRAIN / PAGE_GRAINS;
    shadow_page *_Atomic *bucket = &map->buckets[page->number % BUCKETS];
    for (;;) {
        page->next = *bucket;
        shadow_byte *byte = byte_of(map, address); /* another thread may have added the page */
        if (byte) {
            return byte;
        }
        shadow_page *first = page->next;
        if (atomic_compare_exchange_strong(bucket, &first, page)) {
            here.spare = NULL;
            here.allowance = 0;
            return byte_of(map, address);
        }
    }
}

/* The first byte of the block, or NULL if the shadow does not hold it. */
static inline shadow_byte *find(shadow *map, const void *block) {
    shadow_byte *byte = (uintptr_t)block % GRAIN ? NULL : byte_of(map, (uintptr_t)block);
    return byte && peek(byte) ? byte : NULL;
}

static inline size_t grains_at(const shadow_byte *byte) {
    if (peek(byte) != LONG_BLOCK) {
        return peek(byte);
    }
    size_t grains = 0;
    for (size_t i = LENGTH_BYTES; i > 0; i--) {
        grains = grains << 8 | peek(byte + i);
    }
    return grains;
}

/* malloc's own header and the shadow cost about one more grain. */
static inline int64_t cost(size_t grains) {
    return (int64_t)((grains + 1) * GRAIN);
}

static inline void record(const void *block, size_t grains) {
    shadow *map = here.region->live;
    shadow_byte *byte = byte_of(map, (uintptr_t)block);
    byte = byte ? byte : add_page(map, (uintptr_t)block);
    poke(byte, FLINT_MIN(grains, LONG_BLOCK));
    for (size_t i = 0; grains >= LONG_BLOCK && i < LENGTH_BYTES; i++) {
        poke(byte + 1 + i, grains >> 8 * i);
    }
    here.uncounted += cost(grains);
}

static inline void erase(shadow_byte *byte) {
    const size_t grains = grains_at(byte);
    for (size_t i = 0; grains >= LONG_BLOCK && i < LENGTH_BYTES; i++) {
        poke(byte + 1 + i, 0);
    }
    poke(byte, 0);
    here.uncounted -= cost(grains);
}

static void free_blocks(const shadow_page *page) {
    for (size_t i = 0; i < PAGE_GRAINS;) {
        const size_t grains = grains_at(&page->bytes[i]);
        if (grains > 0) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): the address is all that is recorded */
            free((void *)((page->number * PAGE_GRAINS + i) * GRAIN));
        }
        i += FLINT_MAX(grains, 1);
    }
}

static void shadow_clear(shadow *map, bool with_blocks) {
    for (size_t i = 0; i < BUCKETS; i++) {
        for (shadow_page *page = map->buckets[i]; page;) {
            shadow_page *next = page->next;
            if (with_blocks) {
                free_blocks(page);
            }
            free(page);
            page = next;
        }
    }
}

/* Allocation in a region */

static _Noreturn void give_up(xo_region_event event) {
    free(atomic_exchange(&here.region->reserve, NULL));
    here.region->handler(event);
    abort();
}

static void checkpoint(size_t wanted) {
    xo_region *region = here.region;
    const int64_t used = atomic_fetch_add(&region->used, here.uncounted) + here.uncounted;
    if (here.uncounted > BATCH_BYTES / 4) {
        /* A thread's heap may grow by only what is asked for, at a system call for each page. */
        void *volatile room = malloc(BATCH_BYTES - 4 * GRAIN);
        free(room);
    }
    here.uncounted = 0;
    if (!here.clearing_caches) {
        if ((double)used + (double)wanted > region->limit) {
            give_up(XO_REGION_FULL);
        }
        here.allowance = here.spare ? BATCH_BYTES : 0;
        region->handler(XO_REGION_CHECKPOINT);
    }
    here.spare = here.spare ? here.spare : calloc(1, sizeof *here.spare);
    if (!here.spare) {
        give_up(XO_REGION_NO_MEMORY);
    }
    here.allowance = BATCH_BYTES;
}

/* Comes before each allocation, so that one huge request is refused without being made. */
static inline void admit(size_t bytes) {
    if (bytes < here.allowance) {
        here.allowance -= bytes;
    } else {
        checkpoint(bytes);
    }
}

/* malloc need not align a block to a grain unless it holds a whole one. */
static inline size_t padded(size_t size) {
    return FLINT_MAX(size, GRAIN);
}

/* Huge pages spare most page faults. The advice covers whole pages, so that realloc can still move
 * the block's mapping in one piece. */
static void ask_for_huge_pages(char *block, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t offset = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise(block - offset, size + offset, MADV_HUGEPAGE);
#else
    (void)block;
    (void)size;
#endif
}

static inline void *adopt(void *block, size_t size) {
    if (!block) {
        give_up(XO_REGION_NO_MEMORY);
    }
    if (size >= LARGE_BYTES) {
        ask_for_huge_pages(block, size);
    }
    record(block, (size - 1) / GRAIN + 1);
    return block;
}

static inline void *take(size_t size) {
    size = padded(size);
    admit(size);
    return adopt(malloc(size), size);
}

static void *take_zeroed(size_t count, size_t size) {
    size_t bytes = 0;
    bytes = __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : padded(bytes);
    admit(bytes);
    return adopt(calloc(1, bytes), bytes);
}

static inline bool is_condemned(const void *block) {
    return here.region->live != here.region->shadows && find(here.region->shadows, block);
}

/* NULL if the block is not the region's. When this gives up, the block is as it was. */
static void *resize(void *block, size_t size) {
    if (!block) {
        return take(size);
    }
    size = padded(size);
    xo_region *region = here.region;
    shadow_byte *byte = find(region->live, block);
    if (!byte && !is_condemned(block)) {
        admit(size);
        return NULL;
    }
    byte = byte ? byte : find(region->shadows, block);
    const size_t grains = grains_at(byte);
    admit(size - FLINT_MIN(size, grains * GRAIN));
    erase(byte); /* first, since another thread may get the address as soon as it is free */
    void *moved = realloc(block, size);
    if (!moved) {
        record(block, grains);
    }
    return adopt(moved, size);
}

/* False if the block is not the region's. */
static inline bool give_back(void *block) {
    if (here.dropping_blocks) {
        return true;
    }
    shadow_byte *byte = find(here.region->live, block);
    if (!byte) {
        return is_condemned(block);
    }
    erase(byte);
    free(block);
    return true;
}

void xo_region_refuse(void) {
    if (here.region) {
        give_up(XO_REGION_FULL);
    }
    abort();
}

void *xo_region_calloc(size_t count, size_t size) {
    return here.region ? take_zeroed(count, size) : calloc(FLINT_MAX(count, 1), FLINT_MAX(size, 1));
}

void *xo_region_realloc(void *block, size_t size) {
    void *moved = here.region ? resize(block, size) : NULL;
    moved = moved ? moved : realloc(block, FLINT_MAX(size, 1));
    if (!moved && here.region) {
        give_up(XO_REGION_NO_MEMORY);
    }
    return moved;
}

void xo_region_release(void *block) {
    if (!here.region || !give_back(block)) {
        free(block);
    }
}

/* The hooks of GMP and FLINT */

static void *gmp_allocate(size_t size) {
    return here.region ? take(size) : previous.gmp_allocate(size);
}

static void *gmp_reallocate(void *block, size_t old_size, size_t size) {
    void *moved = here.region ? resize(block, size) : NULL;
    return moved ? moved : previous.gmp_reallocate(block, old_size, size);
}

static void gmp_release(void *block, size_t size) {
    if (!here.region || !give_back(block)) {
        previous.gmp_release(block, size);
    }
}

static void *allocate(size_t size) {
    return here.region ? take(size) : previous.allocate(size);
}

static void *allocate_zeroed(size_t count, size_t size) {
    return here.region ? take_zeroed(count, size) : previous.allocate_zeroed(count, size);
}

static void *reallocate(void *block, size_t size) {
    void *moved = here.region ? resize(block, size) : NULL;
    return moved ? moved : previous.reallocate(block, size);
}

static void release(void *block) {
    if (!here.region || !give_back(block)) {
        previous.release(block);
    }
}

#if __FLINT_RELEASE >= 30100

static void *allocate_aligned(size_t alignment, size_t size) {
    if (!here.region) {
        return previous.allocate_aligned(alignment, size);
    }
    alignment = padded(alignment);
    size = FLINT_MAX((size + alignment - 1) / alignment, 1) * alignment;
    admit(size);
    return adopt(aligned_alloc(alignment, size), size);
}

static void release_aligned(void *block) {
    if (!here.region || !give_back(block)) {
        previous.release_aligned(block);
    }
}

/* The older call would change how aligned blocks are freed, even those that the host holds. */
static void hook_flint(void) {
    __flint_get_all_memory_functions(&previous.allocate, &previous.allocate_zeroed,
                                     &previous.reallocate, &previous.release,
                                     &previous.allocate_aligned, &previous.release_aligned);
    __sync_synchronize();
    __flint_set_all_memory_functions(allocate, allocate_zeroed, reallocate, release,
                                     allocate_aligned, release_aligned);
}

#else

static void hook_flint(void) {
    __flint_get_memory_functions(&previous.allocate, &previous.allocate_zeroed,
                                 &previous.reallocate, &previous.release);
    __sync_synchronize();
    __flint_set_memory_functions(allocate, allocate_zeroed, reallocate, release);
}

#endif

__attribute__((noreturn)) static void flint_gave_up(void) {
    if (here.region) {
        give_up(XO_REGION_ABORT);
    }
    abort();
}

void xo_region_install(void) {
    assert(!previous.allocate);
    mp_get_memory_functions(&previous.gmp_allocate, &previous.gmp_reallocate,
                            &previous.gmp_release);
    __sync_synchronize(); /* the host's threads may call a hook at once */
    mp_set_memory_functions(gmp_allocate, gmp_reallocate, gmp_release);
    hook_flint();
    flint_set_abort(flint_gave_up);
}

/* Regions */

xo_region *xo_region_new(double limit, xo_region_handler handler) {
    xo_region *region = calloc(1, sizeof *region);
    void *reserve = malloc(RESERVE_BYTES);
    if (!region || !reserve) {
        free(region);
        free(reserve);
        return NULL;
    }
    region->live = region->shadows;
    region->limit = limit;
    region->handler = handler;
    region->reserve = reserve;
    return region;
}

void xo_region_free(xo_region *region) {
    for (size_t i = 0; i < MOST_CONDEMNED && &region->shadows[i] <= region->live; i++) {
        shadow_clear(&region->shadows[i], &region->shadows[i] < region->live);
    }
    free(region->reserve);
    free(region);
}

xo_region *xo_region_enter(xo_region *region) {
    xo_region *left = here.region;
    if (left) {
        left->used += here.uncounted;
    }
    free(here.spare);
    memset(&here, 0, sizeof here);
    here.region = region;
    return left;
}

void xo_region_clear_caches(bool damaged) {
    here.clearing_caches = true;
    here.dropping_blocks = damaged;
    _fmpz_cleanup(); /* first, so that the integers of other caches need no room in its pool */
    flint_cleanup();
    here.clearing_caches = here.dropping_blocks = false;
}

void xo_region_condemn(xo_region *region) {
    assert(region->live < region->shadows + MOST_CONDEMNED);
    region->live++;
}

void xo_region_set_limit(xo_region *region, double limit) {
    region->limit = limit;
}

/* A region knows every block that its threads take from GMP, MPFR, FLINT and exact/containers.h, so
 * that it can limit them, and free them when a computation is abandoned.
 *
 * The blocks are plain ones from malloc, with no header. So they may outlive the region, a block
 * from before it may be freed in it, and Valgrind and the sanitizers see each one by itself. */
#ifndef XO_EXACT_REGION_H
#define XO_EXACT_REGION_H

#include <stdbool.h>
#include <stddef.h>

typedef struct xo_region xo_region;

typedef enum {
    XO_REGION_CHECKPOINT, /* the thread has allocated some more since the last one */
    XO_REGION_FULL,       /* the next block would pass the limit */
    XO_REGION_NO_MEMORY,  /* the system has refused a block */
    XO_REGION_ABORT,      /* FLINT has given up */
} xo_region_event;

/* Called on the thread that allocates. It returns only from a checkpoint. */
typedef void (*xo_region_handler)(xo_region_event event);

/* Takes over the allocators of GMP and FLINT, once in a process. On a thread that is in no region,
 * they pass every call to the allocators that were there before. */
void xo_region_install(void);

/* The limit is in bytes. NULL if there is no memory. */
xo_region *xo_region_new(double limit, xo_region_handler handler);

/* Frees the condemned blocks. Any other stays its owner's, so that a leak is still a leak. */
void xo_region_free(xo_region *region);

/* Moves this thread into the region, or with NULL out of any, and gives the one that it was in. */
xo_region *xo_region_enter(xo_region *region);

/* Empties this thread's caches in FLINT and MPFR. After a jump they are `damaged`, perhaps half
 * written: their blocks are then not freed, and the region must be condemned afterwards. */
void xo_region_clear_caches(bool damaged);

/* These two need all other threads to have left. A condemned block stays readable, even if it is
 * freed, until the region is. Blocks that are taken later are not condemned with it. */
void xo_region_condemn(xo_region *region);
void xo_region_set_limit(xo_region *region, double limit);

/* Gives up as for a block past the limit. */
_Noreturn void xo_region_refuse(void);

/* calloc, realloc and free in this thread's region, if it has one; only without one can they give
 * NULL. A block from before the region stays outside it, however it grows. */
void *xo_region_calloc(size_t count, size_t size);
void *xo_region_realloc(void *block, size_t size);
void xo_region_release(void *block);

#endif

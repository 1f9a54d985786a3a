/* Allocation. All of it goes through FLINT, so that one hook in the program sees exhaustion. */
#ifndef XO_EXACT_MEMORY_H
#define XO_EXACT_MEMORY_H

#include "exact/flint_compat.h"

#define XO_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* `count` zeroed items; release with xo_free. Zeroed fmpz, arb, mag and arf values are valid. */
#define XO_NEW(type, count) ((type *)xo_allocate(count, sizeof(type)))
void *xo_allocate(size_t count, size_t size);
void xo_free(void *memory);

/* A growing array; a zeroed one is empty. Release with xo_free(array.items). */
#define XO_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Appends a zeroed item and gives its address, which the next push may move. */
#define XO_PUSH(array)                                                                             \
    ((array).items = xo_make_room((array).items, (array).count, &(array).capacity,                 \
                                  sizeof(__typeof__(*(array).items))),                             \
     &(array).items[(array).count++])
void *xo_grow(void *items, size_t *capacity, size_t size);

static inline void *xo_make_room(void *items, size_t count, size_t *capacity, size_t size) {
    items = count == *capacity ? xo_grow(items, capacity, size) : items;
    memset((char *)items + count * size, 0, size);
    return items;
}

/* Zeroed blocks that are all released together; a zeroed arena is empty. */
typedef struct {
    XO_ARRAY(char *) blocks;
    size_t used; /* of the last block */
    size_t size;
} xo_arena;

#define XO_ARENA_NEW(arena, type, count) ((type *)xo_arena_take(arena, (count) * sizeof(type)))
void *xo_arena_take(xo_arena *arena, size_t size);
void xo_arena_clear(xo_arena *arena);

#endif

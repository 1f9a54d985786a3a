#include "exact/memory.h"

#include <stddef.h>

enum { FIRST_CAPACITY = 4, ARENA_BLOCK = 1 << 15 };

void *xo_allocate(size_t count, size_t size) {
    return flint_calloc(count ? count : 1, size ? size : 1);
}

void xo_free(void *memory) {
    flint_free(memory);
}

void *xo_grow(void *items, size_t *capacity, size_t size) {
    *capacity = *capacity ? 2 * *capacity : FIRST_CAPACITY;
    return flint_realloc(items, *capacity * size);
}

void *xo_arena_take(xo_arena *arena, size_t size) {
    const size_t alignment = _Alignof(max_align_t);
    size = (size + alignment - 1) / alignment * alignment;
    if (arena->blocks.count == 0 || size > arena->size - arena->used) {
        arena->size = size > ARENA_BLOCK ? size : ARENA_BLOCK;
        arena->used = 0;
        *XO_PUSH(arena->blocks) = xo_allocate(arena->size, 1);
    }
    char *start = arena->blocks.items[arena->blocks.count - 1] + arena->used;
    arena->used += size;
    return start;
}

void xo_arena_clear(xo_arena *arena) {
    for (size_t i = 0; i < arena->blocks.count; i++) {
        xo_free(arena->blocks.items[i]);
    }
    xo_free(arena->blocks.items);
    *arena = (xo_arena){0};
}

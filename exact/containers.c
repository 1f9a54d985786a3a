#include "exact/containers.h"
#include "exact/region.h"
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 4, ARENA_BLOCK = 1 << 15 };

/* Outside a guard there is nowhere to jump to, and only small blocks are taken there. */
static void *granted(void *memory) {
    if (!memory) {
        abort();
    }
    return memory;
}

void *xo_allocate(size_t count, size_t size) {
    return granted(xo_region_calloc(count, size));
}

void *xo_reallocate(void *memory, size_t size) {
    return granted(xo_region_realloc(memory, size));
}

void xo_free(void *memory) {
    xo_region_release(memory);
}

/* The capacity changes last, so that a jump out of the allocation leaves the array whole. */
void *xo_grow(void *items, size_t *capacity, size_t size) {
    const size_t larger = *capacity ? 2 * *capacity : FIRST_CAPACITY;
    items = xo_reallocate(items, larger * size);
    *capacity = larger;
    return items;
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

/* Strings */

enum { LEAST_CAPACITY = 24 }; /* most numbers then take one allocation */

/* Makes room for `extra` bytes and a terminator, and gives the end of the text. */
static char *reserve(xo_text *text, size_t extra) {
    if (text->length + extra >= text->capacity) {
        const size_t capacity = FLINT_MAX(2 * text->length + extra + 1, LEAST_CAPACITY);
        text->bytes = xo_reallocate(text->bytes, capacity);
        text->capacity = capacity;
    }
    return text->bytes + text->length;
}

void xo_text_append(xo_text *text, const char *bytes, size_t length) {
    char *end = reserve(text, length);
    memcpy(end, bytes, length);
    end[length] = '\0';
    text->length += length;
}

void xo_text_add(xo_text *text, const char *string) {
    xo_text_append(text, string, strlen(string));
}

void xo_text_vformat(xo_text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    vsnprintf(reserve(text, length), length + 1, format, again);
    va_end(again);
    text->length += length;
}

void xo_text_format(xo_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    xo_text_vformat(text, format, arguments);
    va_end(arguments);
}

void xo_text_add_fmpz(xo_text *text, const fmpz_t x) {
    text->length += strlen(fmpz_get_str(reserve(text, fmpz_sizeinbase(x, 10) + 1), 10, x));
}

void xo_text_add_fmpq(xo_text *text, const fmpq_t x) {
    xo_text_add_fmpz(text, fmpq_numref(x));
    if (!fmpz_is_one(fmpq_denref(x))) {
        xo_text_add(text, "/");
        xo_text_add_fmpz(text, fmpq_denref(x));
    }
}

const char *xo_text_string(const xo_text *text) {
    return text->bytes ? text->bytes : "";
}

char *xo_text_take(xo_text *text) {
    *reserve(text, 0) = '\0';
    char *string = text->bytes;
    *text = (xo_text){0};
    return string;
}

void xo_text_clear(xo_text *text) {
    xo_free(text->bytes);
    *text = (xo_text){0};
}

char *xo_string_copy(const char *string) {
    return xo_string_slice(string, strlen(string));
}

char *xo_string_slice(const char *bytes, size_t length) {
    xo_text text = {0};
    xo_text_append(&text, bytes, length);
    return xo_text_take(&text);
}

/* The hash index */

enum { FIRST_SLOTS = 16 };

static void place(xo_index *index, xo_index_slot slot) {
    const size_t mask = index->capacity - 1;
    size_t at = slot.hash & mask;
    while (index->slots[at].successor) {
        at = (at + XO_INDEX_STRIDE) & mask;
    }
    index->slots[at] = slot;
}

void xo_index_add(xo_index *index, uint64_t hash, uint32_t item) {
    if (3 * index->count >= 2 * index->capacity) {
        const xo_index old = *index;
        index->capacity = old.capacity ? 2 * old.capacity : FIRST_SLOTS;
        index->slots = XO_NEW(xo_index_slot, index->capacity);
        for (size_t i = 0; i < old.capacity; i++) {
            if (old.slots[i].successor) {
                place(index, old.slots[i]);
            }
        }
        xo_free(old.slots);
    }
    place(index, (xo_index_slot){xo_index_shorten(hash), item + 1});
    index->count++;
}

void xo_index_clear(xo_index *index) {
    xo_free(index->slots);
    *index = (xo_index){0};
}

static uint64_t hash_fmpz(uint64_t hash, const fmpz_t x) {
    /* Half of this less 1 is prime too, so the powers of a small number do not repeat. */
    const ulong prime = (UWORD(1) << 61) - 2373;
    return xo_hash_mix(hash, COEFF_IS_MPZ(*x) ? fmpz_fdiv_ui(x, prime) : (uint64_t)*x);
}

uint64_t xo_hash_fmpq(uint64_t hash, const fmpq_t x) {
    return hash_fmpz(hash_fmpz(hash, fmpq_numref(x)), fmpq_denref(x));
}

uint64_t xo_hash_string(const char *string) {
    uint64_t hash = 0;
    for (; *string; string++) {
        hash = xo_hash_mix(hash, (unsigned char)*string);
    }
    return hash;
}

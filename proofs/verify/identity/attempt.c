#include "proofs/verify/identity/attempt.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>

enum { MOST_WORK = 60000000 };

typedef struct block {
    struct block *next;
    bool is_fraction;
    uint64_t bytes[];
} block;

const char *obstacle;
static jmp_buf *innermost, *outermost;
static block *blocks;
static size_t work;

void give_up(const char *reason) {
    obstacle = reason;
    longjmp((double)work > vf_limit(MOST_WORK) ? *outermost : *innermost, 1);
}

bool attempt(void (*task)(void *), void *argument) {
    jmp_buf here;
    jmp_buf *volatile outer = innermost;
    innermost = &here;
    if (!outer) {
        outermost = &here;
        work = 0;
    }
    volatile bool done = false;
    if (setjmp(here) == 0) {
        task(argument);
        done = true;
    }
    innermost = outer;
    outermost = outer ? outermost : NULL;
    return done;
}

void poly_spend(size_t amount) {
    work += amount;
    if ((double)work > vf_limit(MOST_WORK)) {
        give_up("the work is past the limit");
    }
}

void *poly_allocate(size_t count, size_t size) {
    poly_spend(count * size + 2 * sizeof(block));
    block *fresh = vf_allocate(1, sizeof(block) + count * size);
    fresh->next = blocks;
    blocks = fresh;
    return fresh->bytes;
}

mpq_ptr poly_new_fraction(void) {
    mpq_ptr value = poly_allocate(1, sizeof(mpq_t));
    mpq_init(value);
    blocks->is_fraction = true;
    return value;
}

void release_memory(void) {
    while (blocks) {
        block *next = blocks->next;
        if (blocks->is_fraction) {
            mpq_clear((mpq_ptr)blocks->bytes);
        }
        free(blocks);
        blocks = next;
    }
}

/* Which methods a result came from, for --explain. */
#ifndef XO_EXACT_METHOD_H
#define XO_EXACT_METHOD_H

#include <stddef.h>
#include <stdint.h>

/* Each engine keeps a constant one beside the code of each of its methods. */
typedef struct {
    const char *name;  /* "the continued fraction of the incomplete beta function" */
    const char *bound; /* a clause: "successive convergents bracket the value" */
    const char *page;  /* that derives the bound: "docs/methods/tails.md" */
} xo_method;

enum { XO_MOST_KNOWN_METHODS = 128 };

/* Bit i stands for the i-th method that the context came to know. */
typedef struct {
    uint64_t bits[XO_MOST_KNOWN_METHODS / 64];
} xo_method_set;

typedef struct {
    const xo_method *known[XO_MOST_KNOWN_METHODS];
    size_t count;
    xo_method_set used; /* by the computation under way */
} xo_method_log;

/* Call it whenever the method gives a value, also one that it had kept. */
void xo_method_note(xo_method_log *log, const xo_method *method);

/* Notes what another log has, such as that of a worker's context. */
void xo_method_merge(xo_method_log *log, const xo_method_log *other);

static inline void xo_method_set_add(xo_method_set *set, xo_method_set more) {
    for (size_t i = 0; i < XO_MOST_KNOWN_METHODS / 64; i++) {
        set->bits[i] |= more.bits[i];
    }
}

/* The i-th known method if it is in use, and else NULL. */
static inline const xo_method *xo_method_used(const xo_method_log *log, size_t i) {
    return log->used.bits[i / 64] >> (i % 64) & 1 ? log->known[i] : NULL;
}

#endif

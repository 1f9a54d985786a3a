/* Remembered values of definitions and calls. */
#ifndef XO_LANG_MACHINE_MEMO_H
#define XO_LANG_MACHINE_MEMO_H

#include "lang/machine/tuples.h"

/* How a value was made. Runs of values share one. */
typedef struct {
    xo_effort effort;
    int detail; /* of the trace */
    xo_method_set methods;
    uint64_t operations;
} xo_memo_origin;

typedef struct {
    xo_value value;
    uint32_t origin;
    uint32_t older; /* the entry for the same call at another effort, or XO_ABSENT */
} xo_memo_entry;

/* A call is a tuple whose head is the number of its definition. A zeroed memo is empty. */
typedef struct xo_memo {
    const struct xo_memo *inherited; /* NULL, or one that is also read; clearing keeps it */
    xo_tuples calls;
    XO_ARRAY(uint32_t) newest; /* the entry of each call */
    XO_ARRAY(xo_memo_entry) entries;
    XO_ARRAY(xo_memo_origin) origins;
    size_t size; /* values and their arguments */
} xo_memo;

/* Whether something made at one effort is what the present effort would make. Taking more, such
 * as a narrower ball, would let a result depend on what was asked before it. */
static inline bool xo_effort_serves(const xo_effort *made, xo_doubt doubt,
                                    const xo_effort *present) {
    return doubt ? xo_effort_equal(made, present)
                 : (!made->provenance || made->provenance == present->provenance) &&
                       made->exact_bits <= present->exact_bits &&
                       made->exact_work <= present->exact_work;
}

/* NULL when there is none; the next xo_memo_store may move it. A value is stored with the methods
 * in use and the operations that it took, and finding it notes both again. */
const xo_value *xo_memo_find(const xo_memo *memo, const xo_tuple *call, xo_context *ctx);
void xo_memo_store(xo_memo *memo, const xo_tuple *call, const xo_value *value, uint64_t operations,
                   const xo_context *ctx);
void xo_memo_clear(xo_memo *memo);

#endif

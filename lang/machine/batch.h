/* The body of a loop for many turns at once, as far as it keeps to words. Each node is then visited
 * once for the whole batch. It cannot fail and changes nothing: a turn that it leaves XO_BOXED, as
 * it does for any construct that it does not know, is run by the machine in the usual way. */
#ifndef XO_LANG_MACHINE_BATCH_H
#define XO_LANG_MACHINE_BATCH_H

#include "lang/machine/evaluator.h"

enum { XO_BATCH_TURNS = 64 };

typedef struct {
    xo_word turns[XO_BATCH_TURNS];
} xo_batch;

/* In place of the body's word, in a turn that fails the test of its clause. */
#define XO_FILTERED (XO_TRUE + 1)

/* The clause's variable takes each of the first `count` values. A turn has its body's word only if
 * it is known to pass the test. */
void xo_batch_run(xo_batch *out, const xo_node *body, const xo_node *clause, const xo_batch *values,
                  size_t count, const xo_frame *frame);

#endif

/* Deep recursion on a small stack, such as a browser's. A call that would nest too deep is put off:
 * the calls above it fail, it is worked out and remembered, and they are made again. */
#ifndef XO_LANG_MACHINE_SEGMENTS_H
#define XO_LANG_MACHINE_SEGMENTS_H

#include "lang/machine/evaluator.h"

/* The calls in one segment, or 0 where the stack holds all that the limit allows. */
#ifndef XO_NESTED_CALLS
#define XO_NESTED_CALLS 0
#endif

typedef bool xo_call_runner(xo_value *out, const xo_tuple *call, xo_memo *memo, xo_frame *inner);

/* Gives what `run` gives. */
bool xo_call_in_segments(xo_value *out, const xo_tuple *call, xo_memo *memo, xo_frame *inner,
                         xo_call_runner *run);

#endif

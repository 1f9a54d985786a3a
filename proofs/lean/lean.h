/* The conclusions of a trace as theorems, in one file for Lean 4 (docs/guide/lean.md). */
#ifndef XO_PROOFS_LEAN_LEAN_H
#define XO_PROOFS_LEAN_LEAN_H

#include "numeric/trace.h"

typedef struct {
    const char *name;
    const char *text;
} xo_lean_source;

/* The files of proofs/lean/library, and then one with no name. */
extern const xo_lean_source xo_lean_library[];

/* Adds a line to `missing` for each conclusion that has no theorem. */
bool xo_lean_write(xo_text *text, xo_strings *missing, const xo_step *conclusions, size_t count,
                   xo_context *ctx);

#endif

/* The states that a `solution` step lists, and the search for their values. */
#ifndef XO_PROOFS_WITNESS_LISTING_H
#define XO_PROOFS_WITNESS_LISTING_H

#include "models/chain/linear.h"
#include "proofs/witness/vector.h"

/* Arrays are as long as the vector's. */
typedef struct {
    xo_vector *x;
    uint32_t count; /* of states */
    bool *listed;
    xo_system *system; /* the caller's to make */
    xo_number *found;
    xo_effort effort; /* these two are the context's, which clearing puts back */
    xo_method_log methods;
} xo_listing;

/* Lists every state marked `open` whose value is defined. */
void xo_listing_init(xo_listing *s, xo_vector *x, const bool *open, const xo_context *ctx);
void xo_listing_clear(xo_listing *s, xo_context *ctx);

/* Drops the marked states and all that need them. */
void xo_listing_drop(xo_listing *s, bool *marks);

/* Solves the system for other right sides, or for the vector's own into `found`. */
bool xo_listing_solve(xo_number *out, const xo_listing *s, xo_right_side side, void *data,
                      xo_context *ctx);
bool xo_listing_find(xo_listing *s, xo_context *ctx);

/* Appends a space and x. */
void xo_add_hexadecimal(xo_text *line, const fmpz_t x);

#endif

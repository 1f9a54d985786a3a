/* The Independent Chip Model: what each stack is worth in prizes. */
#ifndef XO_MODELS_ICM_ICM_H
#define XO_MODELS_ICM_ICM_H

#include "models/icm/field.h"
#include "numeric/number.h"

typedef struct {
    const xo_number *stacks;
    size_t players;
    const xo_number *prizes; /* first place first; those past the last player are not paid */
    size_t places;
} xo_tournament;

/* All the chips, and all the prizes that are paid. */
void xo_tournament_chips(xo_number *out, const xo_tournament *tournament, const xo_context *ctx);
void xo_tournament_pool(xo_number *out, const xo_tournament *tournament, const xo_context *ctx);

/* What each of `players` gets when they tie for the places from `first` on, counted from 0. */
bool xo_tournament_share(xo_number *out, const xo_tournament *tournament, size_t first,
                         size_t players, xo_context *ctx);

/* One equity for each player, in the order given. Empty stacks have just gone out, and share the
 * places behind the rest. Checks its input. */
bool xo_icm(xo_number *equities, const xo_tournament *tournament, xo_context *ctx);

/* As xo_icm, but computes and sets only the equities of the wanted players (NULL for all). */
bool xo_icm_some(xo_number *equities, const xo_tournament *tournament, const bool *wanted,
                 xo_context *ctx);

/* rows[player][k] is the chance of finishing in place k + 1. A player who is not wanted has a NULL
 * row. The prizes of the tournament are not read. */
bool xo_icm_places(xo_number *const *rows, const xo_tournament *tournament, size_t places,
                   xo_context *ctx);

/* The equity of each stack of each variant of a table, beside the stacks of `others`, which may all
 * be empty. The variants share nearly all their work, and record no steps. `found` is false where
 * that method does not apply: for many digits, and when all with chips in a variant are paid. */
bool xo_icm_variants(bool *found, xo_number *equities, const xo_tournament *others,
                     xo_table_variants table, xo_context *ctx);

#endif

/* Pools of draws, as multisets with their chances. */
#ifndef XO_MODELS_RANDOM_POOL_H
#define XO_MODELS_RANDOM_POOL_H

#include "models/random/law.h"

/* `atoms` holds the atom of each draw, in rising order. */
typedef bool (*xo_pool_visit)(const size_t *atoms, const fmpz_t weight, const fmpz_t denominator,
                              void *data);

/* Visits every multiset of `size` draws from the table, in lexicographic order. Without
 * replacement, each weight is a number of items. Too many multisets are refused before the first.
 */
bool xo_pool_each(const xo_law *law, slong size, bool replaces, xo_pool_visit visit, void *data,
                  xo_context *ctx);

/* Of that size, from so many kinds of item. */
double xo_multiset_count(double kinds, double size);

/* How many multisets there are, or infinity when that is far past the limit. */
double xo_pool_count(const xo_law *law, slong size, bool replaces);

#endif

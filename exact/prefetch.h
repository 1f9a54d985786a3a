/* Hides the wait for memory in a run of lookups in a large hash index. */
#ifndef XO_EXACT_PREFETCH_H
#define XO_EXACT_PREFETCH_H

#include "exact/containers.h"

/* Starts to fetch the first slots that xo_index_find will probe for this hash. It must be inlined,
 * since GCC drops a call that does nothing but prefetch. */
__attribute__((always_inline)) static inline void xo_index_prefetch(const xo_index *index,
                                                                    uint64_t hash) {
    if (index->count > 0) {
        const size_t at = xo_index_shorten(hash);
        __builtin_prefetch(&index->slots[at & (index->capacity - 1)]);
        __builtin_prefetch(&index->slots[(at + XO_INDEX_STRIDE) & (index->capacity - 1)]);
    }
}

#endif

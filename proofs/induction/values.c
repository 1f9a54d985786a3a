#include "proofs/induction/values.h"

void xo_trial_empty_table(xo_trial *trial) {
    trial->point_count = 0;
    trial->overflow = false;
    trial->varied = false;
    memset(trial->used, 0, trial->problem->pool.symbols.count * sizeof(bool));
}

xo_nf *xo_trial_value(xo_algebra *a, uint32_t symbol, xo_nf *const *arguments) {
    xo_trial *trial = a->trial;
    const size_t arity = a->problem->pool.symbols.items[symbol].arity;
    xo_point point = {.symbol = symbol, .value = trial->usual[symbol]};
    bool listed = arity <= XO_MOST_POINT_ARGUMENTS;
    for (size_t i = 0; i < arity && listed; i++) {
        listed = xo_nf_get_si(&point.arguments[i], arguments[i]);
    }
    trial->unchosen |= point.value == NULL;
    if (point.value == NULL || (!listed && trial->varied)) {
        return xo_give_up(a, XO_TROUBLE_UNSHOWN, "an unknown has no value");
    }
    trial->used[symbol] |= trial->noting;
    for (size_t i = 0; i < trial->point_count && listed; i++) {
        const xo_point *old = &trial->points[i];
        if (old->symbol == symbol &&
            memcmp(old->arguments, point.arguments, sizeof point.arguments) == 0) {
            return xo_nf_fraction(a, old->value);
        }
    }
    if (trial->noting && arity > 0) {
        if (listed && trial->point_count < XO_MOST_POINTS) {
            trial->points[trial->point_count++] = point;
        } else {
            trial->overflow = true;
        }
    }
    return xo_nf_fraction(a, point.value);
}

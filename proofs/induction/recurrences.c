#include "proofs/induction/recurrences.h"

#include "symbolic/hypergeometric.h"
#include "symbolic/notation.h"

/* Sums whose ends are at constant distances, and the part of the range that all of them have. */
typedef struct {
    xo_nf_range ranges[XO_MOST_TELESCOPED];
    size_t places[XO_MOST_TELESCOPED]; /* in the list */
    size_t count;
    xo_nf_range common;
} family;

static size_t sum_count(xo_algebra *a) {
    return FLINT_MIN(xo_reasoning_of(a)->sums.count, (size_t)XO_MOST_TELESCOPED);
}

static bool is_near(slong *gap, xo_algebra *a, xo_nf *x, xo_nf *y) {
    return xo_nf_get_si(gap, xo_nf_sub(a, x, y)) && FLINT_ABS(*gap) <= XO_MOST_UNROLLED;
}

static family family_of(xo_algebra *a, size_t first, size_t count, bool *taken) {
    family it = {.common = xo_reasoning_of(a)->sums.items[first].range};
    for (size_t i = first; i < count; i++) {
        const xo_nf_range range = xo_reasoning_of(a)->sums.items[i].range;
        slong later = 0;
        slong earlier = 0;
        if (!taken[i] && is_near(&later, a, range.first, it.common.first) &&
            is_near(&earlier, a, it.common.last, range.last)) {
            it.common.first = later > 0 ? range.first : it.common.first;
            it.common.last = earlier > 0 ? range.last : it.common.last;
            it.ranges[it.count] = range;
            it.places[it.count++] = i;
            taken[i] = true;
        }
    }
    return it;
}

/* The sum of the terms that lie outside the common range. */
static xo_nf *overhang(xo_algebra *a, const xo_nf_range *range, const xo_nf_range *common) {
    slong before = 0;
    slong after = 0;
    xo_nf_get_si(&before, xo_nf_sub(a, common->first, range->first));
    xo_nf_get_si(&after, xo_nf_sub(a, range->last, common->last));
    xo_nf *sum = xo_nf_si(a, 0);
    for (slong i = 0; i < before + after; i++) {
        xo_nf *at = i < before ? xo_nf_add_si(a, range->first, i)
                               : xo_nf_add_si(a, range->last, before - i);
        sum = xo_nf_add(a, sum, xo_nf_range_term(a, range, at));
    }
    return sum;
}

static size_t relate_family(xo_telescoped *out, xo_algebra *a, family *it) {
    if (!xo_nf_at_most(a, it->common.first, it->common.last)) {
        return 0;
    }
    const xo_knowledge outer = a->known;
    xo_nf_range_open(a, &it->common);
    xo_nf *terms[XO_MOST_TELESCOPED];
    for (size_t j = 0; j < it->count; j++) {
        terms[j] = xo_nf_range_term(a, &it->ranges[j], xo_nf_variable(a, it->common.index));
    }
    xo_telescoped found[XO_MOST_TELESCOPED];
    const size_t count = xo_telescope(found, a, terms, it->count, it->common.index,
                                      it->common.first, it->common.last);
    a->known = outer;
    for (size_t i = 0; i < count; i++) {
        out[i] = (xo_telescoped){.total = found[i].total};
        for (size_t j = 0; j < it->count; j++) {
            xo_nf *weight = found[i].weights[j];
            if (!xo_nf_is_zero(weight)) {
                out[i].weights[it->places[j]] = weight;
                xo_nf *more = xo_nf_mul(a, weight, overhang(a, &it->ranges[j], &it->common));
                out[i].total = xo_nf_aligned(a, xo_nf_add(a, out[i].total, more));
            }
        }
    }
    return count;
}

size_t xo_relate_sums(xo_telescoped out[XO_MOST_TELESCOPED], xo_algebra *a) {
    const size_t sums = sum_count(a);
    bool taken[XO_MOST_TELESCOPED] = {0};
    size_t count = 0;
    for (size_t i = 0; i < sums && !a->trouble; i++) {
        if (!taken[i]) {
            family it = family_of(a, i, sums, taken);
            count += relate_family(out + count, a, &it);
        }
    }
    return count;
}

xo_nf *xo_relation_gap(xo_algebra *a, const xo_telescoped *relation) {
    xo_nf *gap = xo_nf_neg(a, relation->total);
    for (size_t i = 0; i < XO_MOST_TELESCOPED; i++) {
        if (relation->weights[i]) {
            xo_nf *sum = xo_reasoning_of(a)->sums.items[i].value;
            gap = xo_nf_add(a, gap, xo_nf_mul(a, relation->weights[i], sum));
        }
    }
    return gap;
}

char *xo_relation_text(xo_algebra *a, const xo_telescoped *relation, const char *const *names) {
    xo_text text = {0};
    xo_nf *unit = NULL;
    for (size_t i = 0; i < XO_MOST_TELESCOPED; i++) {
        if (relation->weights[i] == NULL) {
            continue;
        }
        unit = unit ? unit : xo_nf_factorize(a, relation->weights[i]).constant;
        xo_nf *weight = xo_nf_div(a, relation->weights[i], unit);
        const bool negative = fmpq_sgn(xo_nf_factorize(a, weight).constant->value) < 0;
        const char *size = xo_show_factor(a, negative ? xo_nf_neg(a, weight) : weight);
        const bool plain = strcmp(size, "1") == 0;
        xo_text_add(&text, negative ? " - " : text.length > 0 ? " + " : "");
        xo_text_format(&text, "%s%s%s", plain ? "" : size, plain ? "" : " * ", names[i]);
    }
    xo_text_format(&text, " = %s", xo_show(a, xo_nf_div(a, relation->total, unit)));
    return xo_text_take(&text);
}

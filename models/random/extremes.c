#include "models/random/extremes.h"

void xo_extremes_init(xo_extremes *range) {
    *range = (xo_extremes){.least = {{0, 1}}, .greatest = {{0, 1}}};
}

void xo_extremes_clear(xo_extremes *range) {
    fmpq_clear(range->least);
    fmpq_clear(range->greatest);
}

void xo_extremes_set(xo_extremes *out, const xo_extremes *range) {
    out->has_least = range->has_least;
    out->has_greatest = range->has_greatest;
    fmpq_set(out->least, range->least);
    fmpq_set(out->greatest, range->greatest);
}

void xo_extremes_set_ends(xo_extremes *out, const fmpq_t least, const fmpq_t greatest) {
    out->has_least = out->has_greatest = true;
    fmpq_set(out->least, least);
    fmpq_set(out->greatest, greatest);
}

void xo_extremes_join(xo_extremes *out, const xo_extremes *range) {
    out->has_least &= range->has_least;
    out->has_greatest &= range->has_greatest;
    if (fmpq_cmp(range->least, out->least) < 0) {
        fmpq_set(out->least, range->least);
    }
    if (fmpq_cmp(range->greatest, out->greatest) > 0) {
        fmpq_set(out->greatest, range->greatest);
    }
}

void xo_extremes_add(xo_extremes *out, const xo_extremes *a, const xo_extremes *b) {
    out->has_least = a->has_least && b->has_least;
    out->has_greatest = a->has_greatest && b->has_greatest;
    fmpq_add(out->least, a->least, b->least);
    fmpq_add(out->greatest, a->greatest, b->greatest);
}

void xo_extremes_max(xo_extremes *out, const xo_extremes *a, const xo_extremes *b) {
    const bool by_a = !b->has_least || (a->has_least && fmpq_cmp(a->least, b->least) > 0);
    fmpq_set(out->least, by_a ? a->least : b->least);
    fmpq_set(out->greatest, fmpq_cmp(a->greatest, b->greatest) > 0 ? a->greatest : b->greatest);
    out->has_least = a->has_least || b->has_least;
    out->has_greatest = a->has_greatest && b->has_greatest;
}

static int sign_of_end(const xo_extremes *range, bool upper) {
    if (upper) {
        return range->has_greatest ? fmpq_sgn(range->greatest) : 1;
    }
    return range->has_least ? fmpq_sgn(range->least) : -1;
}

/* The ends are among the four products of ends, where 0 times an infinite one is 0. */
void xo_extremes_mul(xo_extremes *out, const xo_extremes *a, const xo_extremes *b) {
    xo_extremes product, corner;
    xo_extremes_init(&product);
    xo_extremes_init(&corner);
    bool any = false;
    bool endless[2] = {false, false}; /* downward and upward */
    for (int i = 0; i < 4; i++) {
        const bool upper_a = i & 1;
        const bool upper_b = i & 2;
        const int sign = sign_of_end(a, upper_a) * sign_of_end(b, upper_b);
        const bool finite = (upper_a ? a->has_greatest : a->has_least) &&
                            (upper_b ? b->has_greatest : b->has_least);
        if (!finite && sign != 0) {
            endless[sign > 0] = true;
            continue;
        }
        fmpq_mul(corner.least, upper_a ? a->greatest : a->least, upper_b ? b->greatest : b->least);
        xo_extremes_set_ends(&corner, corner.least, corner.least);
        (any ? xo_extremes_join : xo_extremes_set)(&product, &corner);
        any = true;
    }
    product.has_least &= !endless[0];
    product.has_greatest &= !endless[1];
    xo_extremes_set(out, &product);
    xo_extremes_clear(&product);
    xo_extremes_clear(&corner);
}

void xo_extremes_affine(xo_extremes *range, const fmpq_t scale, const fmpq_t shift) {
    xo_extremes point;
    xo_extremes_init(&point);
    xo_extremes_set_ends(&point, scale, scale);
    xo_extremes_mul(range, range, &point);
    xo_extremes_set_ends(&point, shift, shift);
    xo_extremes_add(range, range, &point);
    xo_extremes_clear(&point);
}

bool xo_extremes_allow(const xo_extremes *range, xo_relation relation, const fmpq_t x) {
    const int low = range->has_least ? fmpq_cmp(range->least, x) : -1;
    const int high = range->has_greatest ? fmpq_cmp(range->greatest, x) : 1;
    return (low < 0 && xo_relation_allows(relation, -1)) ||
           (high > 0 && xo_relation_allows(relation, 1)) ||
           (low <= 0 && high >= 0 && xo_relation_allows(relation, 0));
}

xo_relation xo_relation_negated(xo_relation relation) {
    static const xo_relation negated[] = {
        [XO_LESS] = XO_AT_LEAST, [XO_AT_MOST] = XO_GREATER, [XO_EQUAL] = XO_UNEQUAL,
        [XO_UNEQUAL] = XO_EQUAL, [XO_AT_LEAST] = XO_LESS,   [XO_GREATER] = XO_AT_MOST,
    };
    return negated[relation];
}

xo_relation xo_relation_mirrored(xo_relation relation) {
    static const xo_relation MIRRORED[] = {XO_GREATER, XO_AT_LEAST, XO_EQUAL,
                                           XO_UNEQUAL, XO_AT_MOST,  XO_LESS};
    return MIRRORED[relation];
}

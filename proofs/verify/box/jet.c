#include "proofs/verify/box/jet.h"

#include <stdlib.h>

enum { MOST_END_EXPONENT = 1 << 24, SHORT_BITS = 256 };

struct vf_box vf_box;

typedef struct block {
    struct block *next;
    max_align_t memory[];
} block;

static block *blocks;

void *vf_jets_allocate(size_t count, size_t size) {
    block *fresh = vf_allocate(1, sizeof(block) + count * size);
    fresh->next = blocks;
    blocks = fresh;
    return fresh->memory;
}

void vf_jets_release(void) {
    while (blocks) {
        block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
}

static bool is_finite(num x) {
    return x && (x->exact || (mpfr_number_p(x->low) && mpfr_number_p(x->high)));
}

static num shortened(num x) {
    return x && x->exact && !vf_box.exact && vf_bits(x) > SHORT_BITS ? vf_loosened(x) : x;
}

static vf_jet *jet_new(num value, num centre, bool varies) {
    if (!is_finite(value)) {
        return NULL;
    }
    vf_jet *x = vf_jets_allocate(1, sizeof(vf_jet));
    *x = (vf_jet){shortened(value), is_finite(centre) ? shortened(centre) : NULL,
                  varies ? vf_jets_allocate(vf_box.count, sizeof(num)) : NULL};
    vf_box.work += varies ? (double)vf_box.count + 2 : 1;
    return x;
}

jet vf_jet_constant(num x) {
    return jet_new(x, x, false);
}

jet vf_jet_input(size_t index, num low, num high, num centre) {
    if (vf_same(low, high)) {
        vf_box.offsets[index] = NULL;
        return vf_jet_constant(low);
    }
    vf_jet *x = jet_new(vf_applied(vf_hull, low, high), centre, true);
    x->slopes[index] = ONE;
    vf_box.offsets[index] = SUB(x->value, centre);
    return x;
}

jet vf_jet_rough(num value) {
    return jet_new(value, NULL, true);
}

/* By the mean value theorem, f(x) = f(centre) + the sum of the slopes times the offsets. */
static void narrow(vf_jet *x) {
    num form = x->centre;
    for (size_t i = 0; i < vf_box.count; i++) {
        form = x->slopes[i] ? ADD(form, MUL(x->slopes[i], vf_box.offsets[i])) : form;
    }
    if (form->exact) {
        x->value = form;
        return;
    }
    vf_number *both = vf_loosened(x->value);
    mpfr_max(both->low, both->low, form->low, MPFR_RNDD);
    mpfr_min(both->high, both->high, form->high, MPFR_RNDU);
    x->value = both;
}

/* The chain rule, from the derivatives in a and in b, which may be NULL. */
static jet compose(num value, num centre, jet a, num in_a, jet b, num in_b) {
    const jet operands[] = {a, b};
    const num partials[] = {in_a, in_b};
    vf_jet *x = jet_new(value, centre, a->slopes || (b && b->slopes));
    for (size_t j = 0; x && x->slopes && j < 2; j++) {
        if (!operands[j] || !operands[j]->slopes) {
            continue;
        }
        x->centre = operands[j]->centre && is_finite(partials[j]) ? x->centre : NULL;
        for (size_t i = 0; x->centre && i < vf_box.count; i++) {
            if (operands[j]->slopes[i]) {
                num term = shortened(MUL(partials[j], operands[j]->slopes[i]));
                x->slopes[i] = x->slopes[i] ? ADD(x->slopes[i], term) : term;
            }
        }
    }
    if (x && x->centre && a->slopes && b && b->slopes) {
        narrow(x);
    }
    return x;
}

static jet apply(void (*f)(vf_number *, num, num), jet a, num in_a, jet b, num in_b) {
    return compose(vf_applied(f, a->value, b->value),
                   a->centre && b->centre ? vf_applied(f, a->centre, b->centre) : NULL, a, in_a, b,
                   in_b);
}

jet vf_jet_through(jet a, num value, num derivative, num centre) {
    return a ? compose(value, centre, a, derivative, NULL, NULL) : NULL;
}

jet vf_jet_add(jet a, jet b) {
    return a && b ? apply(vf_add, a, ONE, b, ONE) : NULL;
}

jet vf_jet_sub(jet a, jet b) {
    return a && b ? apply(vf_sub, a, ONE, b, vf_integer(-1)) : NULL;
}

jet vf_jet_mul(jet a, jet b) {
    if (a && a == b) {
        return vf_jet_pow(a, vf_jet_constant(vf_integer(2)));
    }
    return a && b ? apply(vf_mul, a, b->value, b, a->value) : NULL;
}

jet vf_jet_div(jet a, jet b) {
    if (!a || !b) {
        return NULL;
    }
    num inverse = DIV(ONE, b->value);
    return apply(vf_div, a, inverse, b, SUB(ZERO, DIV(a->value, POW(b->value, vf_integer(2)))));
}

/* The derivatives are b a^(b - 1) and a^b log a. */
jet vf_jet_pow(jet a, jet b) {
    if (!a || !b) {
        return NULL;
    }
    num in_a = !a->slopes || vf_is_exactly(b->value, 0)
                   ? ZERO
                   : MUL(b->value, POW(a->value, SUB(b->value, ONE)));
    num in_b = b->slopes && vf_low_sign(a->value) > 0
                   ? MUL(POW(a->value, b->value), vf_through(mpfr_log, a->value))
                   : NULL;
    return apply(vf_pow, a, in_a, b, in_b);
}

/* Where either may be the one that is kept, the slope lies between the two slopes. */
static jet extreme(void (*f)(vf_number *, num, num), jet a, jet b, jet if_below, jet if_above) {
    if (!a || !b) {
        return NULL;
    }
    num share = vf_applied(vf_hull, ZERO, ONE);
    bool (*const below)(num, num) = vf_box.pointwise ? vf_below : vf_at_most;
    return below(a->value, b->value)   ? if_below
           : below(b->value, a->value) ? if_above
                                       : apply(f, a, share, b, share);
}

jet vf_jet_min(jet a, jet b) {
    return extreme(vf_min, a, b, a, b);
}

jet vf_jet_max(jet a, jet b) {
    return extreme(vf_max, a, b, b, a);
}

jet vf_jet_exp(jet a) {
    num value = a ? vf_through(mpfr_exp, a->value) : NULL;
    return vf_jet_through(a, value, value, a && a->centre ? vf_through(mpfr_exp, a->centre) : NULL);
}

jet vf_jet_log(jet a) {
    if (!a || vf_low_sign(a->value) <= 0) {
        return NULL;
    }
    return vf_jet_through(a, vf_through(mpfr_log, a->value), DIV(ONE, a->value),
                          a->centre ? vf_through(mpfr_log, a->centre) : NULL);
}

num vf_end_fraction(num x, bool high) {
    if (x->exact) {
        return x;
    }
    mpfr_srcptr end = high ? x->high : x->low;
    if (!mpfr_zero_p(end) && labs(mpfr_get_exp(end)) > MOST_END_EXPONENT) {
        return NULL;
    }
    vf_number *out = vf_fresh();
    mpfr_get_q(out->fraction, end);
    return out;
}

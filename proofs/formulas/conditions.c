#include "proofs/formulas/conditions.h"

#include "symbolic/notation.h"

enum { SIGN_WORK = 300000 };

xo_signs xo_try_signs(xo_algebra *a, xo_nf *x) {
    if (a->trouble) {
        return XO_ANY_SIGN;
    }
    const slong spare = FLINT_MAX(a->work - SIGN_WORK, 0);
    a->work -= spare;
    const xo_signs signs = xo_nf_signs(a, x);
    a->work = spare + FLINT_MAX(a->work, 0);
    a->trouble = XO_TROUBLE_NONE;
    return signs;
}

static void suppose(xo_algebra *a, xo_condition condition) {
    a->known.facts =
        xo_fact_new(a, condition.form, xo_relation_signs(condition.relation), a->known.facts);
}

static void add(xo_conditions *conditions, xo_algebra *a, xo_nf *x, xo_signs signs) {
    *XO_PUSH(*conditions) = (xo_condition){x, xo_signs_relation(signs)};
    suppose(a, conditions->items[conditions->count - 1]);
}

/* A divisor is not 0, so it has the sign of its reciprocal. */
void xo_conditions_add(xo_conditions *conditions, xo_algebra *a, xo_nf *x, xo_signs signs) {
    const xo_nf_factors factors = xo_nf_factorize(a, x);
    bool turned = fmpq_sgn(factors.constant->value) < 0;
    xo_nf *rest = xo_nf_si(a, 1);
    for (size_t i = 0; i < factors.count; i++) {
        const xo_nf_factor factor = factors.items[i];
        const bool needed = !(signs & XO_ZERO) && factor.exponent > 0;
        const bool odd = factor.exponent % 2 != 0 && signs != XO_NOT_ZERO;
        const xo_signs own = xo_try_signs(a, factor.base);
        const xo_signs side = factor.exponent < 0 || needed ? own & XO_NOT_ZERO : own;
        const bool settled = side == XO_POSITIVE || side == XO_NEGATIVE;
        if (needed && (own & XO_ZERO) && (settled || !odd)) {
            add(conditions, a, factor.base, side);
        }
        turned ^= odd && side == XO_NEGATIVE;
        if (!settled && (odd || ((signs & XO_ZERO) && factor.exponent > 0))) {
            rest = xo_nf_mul(a, rest, xo_nf_pow_si(a, factor.base, odd ? 1 : 2));
        }
    }
    if (!rest->value) {
        add(conditions, a, rest, turned ? xo_signs_negated(signs) : signs);
    }
}

void xo_conditions_prune(xo_conditions *conditions, xo_algebra *a) {
    for (size_t left = conditions->count; left > 0; left--) {
        const xo_condition first = conditions->items[0];
        memmove(conditions->items, conditions->items + 1, --conditions->count * sizeof first);
        a->known.facts = NULL;
        for (size_t i = 0; i < conditions->count; i++) {
            suppose(a, conditions->items[i]);
        }
        const xo_signs signs = xo_relation_signs(first.relation);
        if (xo_try_signs(a, first.form) & ~signs) {
            xo_conditions_add(conditions, a, first.form, signs);
        }
    }
}

/* A condition as `left` in a relation to `right`, with an unknown alone on the left if it can be.
 */
typedef struct {
    xo_nf *left;
    xo_relation relation;
    xo_nf *right;
} solved_condition;

static solved_condition solve(xo_algebra *a, xo_condition condition) {
    xo_nf *x = condition.form;
    const int atom = xo_nf_last_atom(a, x);
    xo_nf *slope = xo_nf_degree(a, x, atom) == 1 ? xo_nf_coefficient(a, x, atom, 1) : NULL;
    if (!slope || !slope->value) {
        return (solved_condition){x, condition.relation, xo_nf_si(a, 0)};
    }
    const xo_signs signs = xo_relation_signs(condition.relation);
    return (solved_condition){
        a->atoms[atom].form,
        xo_signs_relation(fmpq_sgn(slope->value) < 0 ? xo_signs_negated(signs) : signs),
        xo_nf_div(a, xo_nf_coefficient(a, x, atom, 0), xo_nf_neg(a, slope))};
}

size_t xo_conditions_write(xo_text *text, const xo_conditions *conditions, size_t first,
                           xo_algebra *a) {
    solved_condition last = solve(a, conditions->items[first]);
    const solved_condition next =
        first + 1 < conditions->count ? solve(a, conditions->items[first + 1]) : last;
    const bool paired = last.relation >= XO_AT_LEAST && next.relation <= XO_AT_MOST &&
                        xo_nf_equal(a, last.left, next.left);
    if (paired) {
        xo_text_format(text, "%s %s ", xo_show_briefly(a, last.right),
                       last.relation == XO_GREATER ? "<" : "<=");
        last = next;
    }
    xo_text_format(text, "%s %s %s", xo_show_briefly(a, last.left), xo_relation_sign(last.relation),
                   xo_show_briefly(a, last.right));
    return paired ? 2 : 1;
}

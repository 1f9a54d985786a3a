#include "proofs/verify/series/cursor.h"

#include <limits.h>

enum { LONGEST_EXACT_BITS = 1 << 13 };

bool vf_cursor_read(vf_cursor *c, bool exactly) {
    *c = (vf_cursor){.exactly = exactly,
                     .n = vf_pooled(1),
                     .core = vf_pooled_si(1),
                     .latest = vf_pooled(1),
                     .scratch = vf_pooled(1)};
    return vf_read_term(&c->term);
}

void vf_keep_short(vf_number *x, bool exactly) {
    if (!exactly) {
        vf_shorten(x, LONGEST_EXACT_BITS);
    }
}

void vf_cursor_advance(const vf_cursor *c) {
    const vf_term *t = &c->term;
    vf_set(c->latest, c->core);
    vf_times_quotient(c->latest, t->top, t->bottom, c->n);
    for (size_t i = 0; i < t->powers && vf_charge(c->latest, c->scratch, c->scratch); i++) {
        vf_add(c->scratch, c->n, &t->offsets[i]);
        vf_charged_pow(c->scratch, c->scratch, &t->exponents[i]);
        vf_mul(c->latest, c->latest, c->scratch);
    }
    vf_times_quotient(c->core, t->up, t->down, c->n);
    vf_keep_short(c->core, c->exactly);
    mpz_add_ui(mpq_numref(c->n->fraction), mpq_numref(c->n->fraction), 1);
}

/* t(n + 1) / t(n) is above / below, but for the powers, whose ratio is at most `rise`. */
static bool check_ratio(const vf_term *t, long cut_off, const vf_number *ratio) {
    const vf_number *zero = vf_pooled(1);
    const vf_number *one = vf_pooled_si(1);
    vf_number *rise = vf_pooled_si(1);
    vf_number *x = vf_pooled(1);
    for (size_t i = 0; i < t->powers; i++) {
        vf_add(x, vf_pooled_si(cut_off), &t->offsets[i]);
        vf_div(x, one, x);
        vf_add(x, one, x);
        vf_loosen(x);
        vf_charged_pow(x, x, &t->exponents[i]);
        vf_max(x, one, x);
        vf_mul(rise, rise, x);
    }
    const vf_polynomial above =
        vf_shifted(vf_times(vf_times(t->up, t->bottom), vf_shifted(t->top, 1)), cut_off);
    const vf_polynomial below =
        vf_shifted(vf_times(vf_times(t->down, t->top), vf_shifted(t->bottom, 1)), cut_off);
    vf_div(x, ratio, below.at);
    vf_div(rise, rise, below.at);
    const vf_polynomial room = vf_times((vf_polynomial){x, 1}, below);
    bool ok = vf_require_order(zero, true, ratio, "the ratio bound is not above 0") &&
              vf_require_order(ratio, true, one, "the ratio bound is not below 1");
    for (int side = 0; ok && side < 2; side++) {
        const vf_polynomial margin = vf_plus(room, rise, above);
        for (size_t i = 0; ok && i < margin.count; i++) {
            ok = vf_require_order(zero, i == 0, &margin.at[i], "the ratio bound is not shown");
        }
        vf_neg(rise, rise);
    }
    return ok;
}

bool vf_read_ratio(vf_cursor *c, long *cut_off) {
    c->rest = vf_pooled(1);
    if (!vf_whole(cut_off, 0, LONG_MAX - 1) || !vf_operand(c->rest) ||
        !check_ratio(&c->term, *cut_off, c->rest)) {
        return false;
    }
    vf_sub(c->scratch, vf_pooled_si(1), c->rest);
    vf_div(c->rest, c->rest, c->scratch);
    vf_loosen(c->rest);
    return true;
}

void vf_bound_rest(vf_number *out, const vf_cursor *c) {
    vf_mul(out, c->latest, c->rest);
    vf_abs(out, out);
}

bool vf_is_negligible(const vf_number *x, const vf_number *beside, vf_number *scratch) {
    vf_abs(scratch, beside);
    vf_loosen(scratch);
    mpfr_div_2si(scratch->high, scratch->high, mpfr_get_default_prec(), MPFR_RNDU);
    return mpfr_lessequal_p(x->high, scratch->high);
}

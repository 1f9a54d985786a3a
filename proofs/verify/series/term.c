#include "proofs/verify/series/term.h"

#include <limits.h>
#include <stdlib.h>

enum { MOST_FACTORS = 200 };

bool vf_read_count(const vf_number **out) {
    const char *what = "the count is not a whole number above 0";
    vf_number *count = vf_accept("inf") ? NULL : vf_pooled(1);
    *out = count;
    return !count || (vf_whole_operand(count, what) && vf_require(vf_low_sign(count) > 0, what));
}

/* Gamma(slope (n + 1) + offset) / Gamma(slope n + offset) is a product of `slope` lines. */
static bool read_gamma(vf_term *term) {
    long slope = 0;
    long power = 0;
    vf_number *offset = vf_pooled(1);
    if (!vf_whole(&slope, 1, LONG_MAX) || !vf_operand(offset) ||
        !vf_whole(&power, -LONG_MAX, LONG_MAX)) {
        return false;
    }
    vf_polynomial *side = power > 0 ? &term->up : &term->down;
    if ((double)side->count + (double)slope * (double)labs(power) > MOST_FACTORS ||
        term->gamma_count == VF_MOST_GAMMAS) {
        return vf_fail(VF_UNCHECKED, "its factorials are past the limit");
    }
    for (long i = 0; i < slope * labs(power); i++) {
        const vf_polynomial line = vf_zeros(2);
        vf_add(&line.at[0], offset, vf_pooled_si(i % slope));
        vf_set_si(&line.at[1], slope);
        *side = vf_times(*side, line);
    }
    term->gammas[term->gamma_count++] = (vf_gamma){slope, power, offset};
    term->may_have_pole |=
        power < 0 && vf_proven_sign(offset) <= 0 && (!offset->exact || vf_is_whole(offset));
    return true;
}

bool vf_read_term(vf_term *term) {
    *term = (vf_term){.scale = vf_pooled(1), .base = vf_pooled(1), .down = {vf_pooled_si(1), 1}};
    term->up = (vf_polynomial){term->base, 1};
    vf_polynomial offsets = {0};
    vf_polynomial exponents = {0};
    bool ok = vf_operand(term->scale) && vf_operand(term->base) && vf_read_polynomial(&term->top) &&
              vf_read_polynomial(&term->bottom);
    while (ok && vf_accept("gamma")) {
        ok = read_gamma(term);
    }
    if (ok && vf_accept("powers")) {
        ok = vf_read_list(&offsets) && vf_read_list(&exponents) &&
             vf_require(offsets.count == exponents.count, "the powers do not pair up");
    }
    for (size_t i = 0; ok && i < offsets.count; i++) {
        ok = vf_require_order(vf_pooled(1), true, &offsets.at[i], "an offset is not above zero");
    }
    term->offsets = offsets.at;
    term->exponents = exponents.at;
    term->powers = offsets.count;
    return ok;
}

vf_number *vf_growth(const vf_term *term, vf_polynomial top, vf_polynomial bottom) {
    vf_number *growth = vf_pooled_si((long)top.count - (long)bottom.count);
    for (size_t i = 0; i < term->powers; i++) {
        vf_add(growth, growth, &term->exponents[i]);
    }
    return growth;
}

/* Adds the logarithm of each gamma(slope n + offset)^power, or takes it away. */
static bool add_log_gammas(vf_number *out, long sign, const vf_term *term, const vf_number *n) {
    for (const vf_gamma *g = term->gammas; g < term->gammas + term->gamma_count; g++) {
        vf_number *x = vf_pooled(1);
        vf_set(x, g->offset);
        vf_add_product(x, vf_pooled_si(g->slope), n);
        if (vf_low_sign(x) <= 0) {
            return vf_fail(VF_UNCHECKED, "it needs the gamma function of a number at most 0");
        }
        vf_add_log_gamma(out, vf_pooled_si(sign * g->power), x);
    }
    return true;
}

bool vf_move_core(vf_number *core, const vf_term *term, const vf_number *from,
                  const vf_number *to) {
    vf_number *x = vf_pooled(2);
    vf_set(&x[1], term->base);
    if (!core->exact) {
        vf_loosen(&x[1]);
    }
    vf_sub(x, to, from);
    vf_charged_pow(x, &x[1], x);
    vf_mul(core, core, x);
    if (term->gamma_count == 0) {
        return true;
    }
    vf_set_si(x, 0);
    const bool ok = add_log_gammas(x, 1, term, to) && add_log_gammas(x, -1, term, from);
    vf_increasing(x, mpfr_exp, x);
    vf_mul(core, core, x);
    return ok;
}

/* By Stirling's formula, gamma(s n + b) is about sqrt(2 pi) s^(b - 1/2) n^(b - 1/2) (s n / e)^(s
 * n). Where up / down tends to 1, the last factors cancel with base^n. This multiplies by the rest
 * of the limit of h(n) over its power of n. */
static bool times_stirling(vf_number *out, const vf_term *term) {
    enum { LOG, ROOT, HALF, X, Y, COUNT };
    vf_number *v = vf_pooled(COUNT);
    if (!add_log_gammas(&v[LOG], -1, term, &v[X]) || !vf_has_work()) {
        return false;
    }
    mpq_set_ui(v[HALF].fraction, 1, 2);
    vf_pi(&v[ROOT]);
    vf_add(&v[ROOT], &v[ROOT], &v[ROOT]);
    vf_increasing(&v[ROOT], mpfr_log, &v[ROOT]);
    for (const vf_gamma *g = term->gammas; g < term->gammas + term->gamma_count; g++) {
        vf_increasing(&v[X], mpfr_log, vf_pooled_si(g->slope));
        vf_sub(&v[Y], g->offset, &v[HALF]);
        vf_mul(&v[X], &v[X], &v[Y]);
        vf_add_product(&v[X], &v[HALF], &v[ROOT]);
        vf_add_product(&v[LOG], vf_pooled_si(g->power), &v[X]);
    }
    vf_increasing(&v[LOG], mpfr_exp, &v[LOG]);
    vf_mul(out, out, &v[LOG]);
    return true;
}

bool vf_add_limit(vf_number *out, const vf_term *term, vf_polynomial top, vf_polynomial bottom) {
    const vf_polynomial up = term->up;
    const vf_polynomial down = term->down;
    const vf_number *rate = vf_over_lead(up, 0, down);
    vf_number *size = vf_pooled(1);
    vf_number *growth = vf_growth(term, top, bottom);
    vf_abs(size, rate);
    vf_add(growth, growth, vf_over_lead(up, 1, up));
    vf_sub(growth, growth, vf_over_lead(down, 1, down));
    const bool level = up.count == down.count;
    const bool vanishes = up.count < down.count || (level && vf_below(size, vf_pooled_si(1))) ||
                          (level && vf_is_exactly(size, 1) && vf_proven_sign(growth) < 0);
    const bool settles = level && vf_is_exactly(rate, 1) && vf_is_exactly(growth, 0);
    if (!(vanishes || settles) || term->may_have_pole || vf_proven_sign(vf_lead(bottom)) == 0) {
        return vf_fail(VF_UNCHECKED, "a term has no limit that this verifier can find");
    }
    vf_number *limit = settles ? vf_over_lead(top, 0, bottom) : vf_pooled(1);
    const bool ok = !settles || term->gamma_count == 0 || times_stirling(limit, term);
    vf_add(out, out, limit);
    return ok;
}

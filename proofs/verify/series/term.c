#include "proofs/verify/series/term.h"

#include <limits.h>
#include <stdlib.h>

/* ---- The pool, the count of work, and polynomials -------------------------------------------- */

enum {
    MOST_COEFFICIENTS = 500,
    MOST_WORK = 2000000000,
    LEAST_CHARGE = 100,
    POWER_WORK = 20,
    GAMMA_WORK = 4,
    MOST_CUT_OFF = 1 << 24
};

typedef struct block {
    vf_polynomial numbers;
    struct block *next;
} block;

static block *pool;
static double work;

static vf_polynomial keep(vf_polynomial numbers) {
    block *added = vf_allocate(1, sizeof *added);
    *added = (block){numbers, pool};
    pool = added;
    return numbers;
}

vf_number *vf_pooled(size_t count) {
    work += (double)count * (LEAST_CHARGE * 10 + (double)mpfr_get_default_prec() / 2);
    return keep((vf_polynomial){vf_numbers_new(count), count}).at;
}

vf_number *vf_pooled_si(long value) {
    vf_number *x = vf_pooled(1);
    vf_set_si(x, value);
    return x;
}

bool vf_has_work(void) {
    return work <= vf_limit(MOST_WORK);
}

bool vf_release(bool ok) {
    while (pool) {
        block *next = pool->next;
        vf_numbers_free(pool->numbers.at, pool->numbers.count);
        free(pool);
        pool = next;
    }
    ok = vf_has_work() ? ok : vf_fail(VF_UNCHECKED, "it is past the limit of work");
    work = 0;
    return ok;
}

static double limbs(const vf_number *x) {
    return x->exact ? (double)vf_fraction_limbs(x->fraction)
                    : (double)mpfr_get_default_prec() / GMP_NUMB_BITS;
}

bool vf_charge(const vf_number *a, const vf_number *b, const vf_number *c) {
    work += LEAST_CHARGE + 4 * (limbs(a) + limbs(b) + limbs(c)) +
            (limbs(a) * limbs(b) + (limbs(a) + limbs(b)) * limbs(c)) / 16;
    return vf_has_work();
}

void vf_charged_pow(vf_number *out, const vf_number *base, const vf_number *exponent) {
    work += POWER_WORK * (double)mpfr_get_default_prec();
    if (vf_has_work()) {
        vf_pow(out, base, exponent);
        vf_charge(out, out, exponent);
    }
}

void vf_add_log_gamma(vf_number *out, const vf_number *factor, const vf_number *x) {
    vf_number *log = vf_pooled(1);
    work += (double)mpfr_get_default_prec() * (double)mpfr_get_default_prec() * GAMMA_WORK;
    if (vf_has_work()) {
        vf_log_gamma(log, x);
        vf_add_product(out, factor, log);
    }
}

void vf_add_product(vf_number *out, const vf_number *a, const vf_number *b) {
    vf_number product;
    vf_init(&product);
    if (vf_charge(out, a, b)) {
        vf_mul(&product, a, b);
        vf_add(out, out, &product);
    }
    vf_clear(&product);
}

vf_polynomial vf_zeros(size_t count) {
    return (vf_polynomial){vf_pooled(count), count};
}

static vf_polynomial trimmed(vf_polynomial p) {
    while (p.count > 1 && vf_is_exactly(&p.at[p.count - 1], 0)) {
        p.count--;
    }
    return p;
}

vf_polynomial vf_times(vf_polynomial a, vf_polynomial b) {
    const vf_polynomial out = vf_zeros(a.count + b.count - 1);
    for (size_t i = 0; i < a.count * b.count && vf_has_work(); i++) {
        vf_add_product(&out.at[i / b.count + i % b.count], &a.at[i / b.count], &b.at[i % b.count]);
    }
    return out;
}

vf_polynomial vf_plus(vf_polynomial a, const vf_number *factor, vf_polynomial b) {
    const vf_polynomial out = vf_zeros(a.count > b.count ? a.count : b.count);
    for (size_t i = 0; i < a.count; i++) {
        vf_set(&out.at[i], &a.at[i]);
    }
    for (size_t i = 0; i < b.count; i++) {
        vf_add_product(&out.at[i], factor, &b.at[i]);
    }
    return trimmed(out);
}

vf_polynomial vf_moved(vf_polynomial p, const vf_number *step) {
    const vf_polynomial out = vf_plus(p, step, vf_zeros(1));
    for (size_t i = 1; i < out.count && vf_has_work(); i++) {
        for (size_t j = out.count - 1; j >= i; j--) {
            vf_add_product(&out.at[j - 1], step, &out.at[j]);
        }
    }
    return out;
}

vf_polynomial vf_shifted(vf_polynomial p, long by) {
    return vf_moved(p, vf_pooled_si(by));
}

/* Whether the signs of the coefficients show that p has no zero from 0 on. */
static bool keeps_sign(vf_polynomial p) {
    const int sign = vf_proven_sign(p.at);
    bool keeps = sign != 0;
    for (size_t i = 1; i < p.count; i++) {
        keeps &= vf_proven_sign(&p.at[i]) == sign || vf_is_exactly(&p.at[i], 0);
    }
    return keeps;
}

bool vf_pass_zeros(long *cut_off, vf_polynomial p) {
    for (*cut_off = 0; !keeps_sign(vf_shifted(p, *cut_off));) {
        *cut_off = 2 * *cut_off + 1;
        if (*cut_off > MOST_CUT_OFF || !vf_has_work()) {
            return vf_fail(VF_UNCHECKED, "a divisor may be zero past the limit of the cut-off");
        }
    }
    return true;
}

vf_number *vf_over_lead(vf_polynomial p, size_t places, vf_polynomial unit) {
    vf_number *out = vf_pooled(1);
    if (places < p.count) {
        vf_div(out, vf_lead(p) - places, vf_lead(unit));
    }
    return out;
}

void vf_times_quotient(vf_number *out, vf_polynomial top, vf_polynomial bottom,
                       const vf_number *n) {
    vf_number *values = vf_numbers_new(2);
    for (size_t side = 0; side < 2; side++) {
        const vf_polynomial p = side ? bottom : top;
        for (size_t i = p.count; i-- > 0 && vf_charge(&values[side], n, &p.at[i]);) {
            vf_mul(&values[side], &values[side], n);
            vf_add(&values[side], &values[side], &p.at[i]);
        }
    }
    if (vf_charge(out, &values[0], &values[1])) {
        vf_div(values, &values[0], &values[1]);
        vf_mul(out, out, values);
    }
    vf_numbers_free(values, 2);
}

/* A list may be empty, and keeps its zeros. */
static bool read_list(vf_polynomial *out) {
    *out = (vf_polynomial){0};
    const bool ok = vf_operands(&out->at, &out->count);
    return keep(*out).count <= MOST_COEFFICIENTS
               ? ok
               : vf_fail(VF_UNCHECKED, "a list is past the limit of %d", MOST_COEFFICIENTS);
}

bool vf_read_polynomial(vf_polynomial *out) {
    const bool ok = read_list(out) && vf_require(out->count > 0, "a polynomial is empty");
    *out = trimmed(*out);
    return ok;
}

/* ---- Terms and their limits ------------------------------------------------------------------ */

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
        ok = read_list(&offsets) && read_list(&exponents) &&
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

/* By Stirling's formula gamma(s n + b) ~ sqrt(2 pi) (s n)^(b - 1/2) (s n / e)^(s n). Where up /
 * down tends to 1, the last factors cancel with base^n. So h(n) over its power of n tends to the
 * product of (sqrt(2 pi) s^(b - 1/2) / gamma(b))^power, by which this multiplies. */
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

/* Let up / down = z (1 + a / n + ...), so that h(n) is of the order of z^n n^a, and let the rest
 * of the term grow like n^e. The limit is 0 if |z| < 1, or if |z| = 1 and a + e < 0. It is a
 * constant if z = 1 and a + e = 0. */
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

/* ---- The values one by one, and a bound on the rest ------------------------------------------ */

enum { LONGEST_EXACT_BITS = 1 << 13 };

vf_cursor vf_cursor_at_start(const vf_term *term, bool exactly) {
    return (vf_cursor){.term = *term,
                       .exactly = exactly,
                       .n = vf_pooled(1),
                       .core = vf_pooled_si(1),
                       .latest = vf_pooled(1),
                       .scratch = vf_pooled(1)};
}

bool vf_cursor_read(vf_cursor *c, bool exactly) {
    vf_term term;
    const bool ok = vf_read_term(&term);
    *c = vf_cursor_at_start(&term, exactly);
    return ok;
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

/* Proves |t(n + 1)| <= r |t(n)| for n >= N = cut_off. But for the powers, whose ratio is at most
 * g = `rise`, t(n + 1) / t(n) = A(n) / B(n). It is enough that both (r B(n + N) +- g A(n + N)) /
 * B(N) have a positive constant and no negative coefficient. */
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

bool vf_take_ratio(vf_cursor *c, long cut_off, const vf_number *ratio) {
    c->rest = vf_pooled(1);
    vf_sub(c->scratch, vf_pooled_si(1), ratio);
    vf_div(c->rest, ratio, c->scratch);
    vf_loosen(c->rest);
    return check_ratio(&c->term, cut_off, ratio);
}

bool vf_read_ratio(vf_cursor *c, long *cut_off) {
    vf_number *ratio = vf_pooled(1);
    return vf_whole(cut_off, 0, LONG_MAX - 1) && vf_operand(ratio) &&
           vf_take_ratio(c, *cut_off, ratio);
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

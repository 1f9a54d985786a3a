/* Sums of independent draws: scaled and shifted values, sums and repeats. */
#include "models/random/inversion.h"
#include "models/random/node.h"

#include "numeric/functions.h"
#include "numeric/rounding.h"

enum {
    MOST_ADDENDS = 1 << 16, /* a larger sum is the sum of its two parts, which may be shared */
    MOST_MIXING = 60000000, /* atoms of all the tables that a random count mixes */
};

static const xo_random_kind AFFINE, SUM, REPEAT;

static bool is_constant(const xo_random *x) {
    return x->extremes.has_least && x->extremes.has_greatest &&
           fmpq_equal(x->extremes.least, x->extremes.greatest);
}

/* A sum taken apart */

/* `count` draws of scale * x. */
typedef struct {
    xo_random *x;
    fmpq_t scale;
    fmpz_t count;
} addend;

typedef struct {
    XO_ARRAY(addend) addends;
    fmpq_t shift;
} linear_form;

static void linear_form_clear(linear_form *form) {
    for (size_t i = 0; i < form->addends.count; i++) {
        fmpq_clear(form->addends.items[i].scale);
        fmpz_clear(form->addends.items[i].count);
    }
    xo_free(form->addends.items);
    fmpq_clear(form->shift);
}

static void add_addend(linear_form *form, xo_random *x, const fmpq_t scale, const fmpz_t count) {
    addend *last = form->addends.count > 0 ? &form->addends.items[form->addends.count - 1] : NULL;
    if (!last || last->x != x || !fmpq_equal(last->scale, scale)) {
        last = XO_PUSH(form->addends);
        last->x = x;
        fmpq_set(last->scale, scale);
    }
    fmpz_add(last->count, last->count, count);
}

static bool take_apart(linear_form *form, xo_random *x, const fmpq_t scale, const fmpz_t count,
                       xo_context *ctx) {
    if (fmpz_is_zero(count) || fmpq_is_zero(scale)) {
        return true;
    }
    fmpq_t part;
    fmpq_init(part);
    fmpq_mul_fmpz(part, scale, count);
    bool ok = xo_stack_has_room(ctx);
    if (ok && is_constant(x)) {
        fmpq_addmul(form->shift, part, x->extremes.least);
    } else if (ok && x->kind == &AFFINE) {
        fmpq_addmul(form->shift, part, x->numbers[1].fraction);
        fmpq_mul(part, scale, x->numbers[0].fraction);
        ok = xo_require_table_value(&x->numbers[0], ctx) &&
             xo_require_table_value(&x->numbers[1], ctx) &&
             take_apart(form, x->operands[0], part, count, ctx);
    } else if (ok && x->kind == &SUM && x->addends <= MOST_ADDENDS) {
        ok = take_apart(form, x->operands[0], scale, count, ctx) &&
             take_apart(form, x->operands[1], scale, count, ctx);
    } else if (ok && x->kind == &REPEAT && is_constant(x->operands[0]) &&
               x->operands[1]->kind != &SUM) {
        fmpq_mul_fmpz(part, x->operands[0]->extremes.least, count);
        ok = take_apart(form, x->operands[1], scale, fmpq_numref(part), ctx);
    } else if (ok) {
        add_addend(form, x, scale, count);
    }
    fmpq_clear(part);
    return ok;
}

/* x is a sum, a scaled value, or a fixed number of draws. */
static bool linear_form_init(linear_form *form, xo_random *x, xo_context *ctx) {
    *form = (linear_form){.shift = {{0, 1}}};
    const fmpq *one = XO_NUMBER_ONE.fraction;
    if (x->kind == &REPEAT && x->operands[1]->kind == &SUM) {
        add_addend(form, x->operands[1], one, fmpq_numref(x->operands[0]->extremes.least));
        return true;
    }
    return x->kind == &SUM ? take_apart(form, x->operands[0], one, fmpq_numref(one), ctx) &&
                                 take_apart(form, x->operands[1], one, fmpq_numref(one), ctx)
                           : take_apart(form, x, one, fmpq_numref(one), ctx);
}

/* The table of one draw of the addend. */
static bool addend_law(xo_law *out, const addend *part, slong bits, xo_context *ctx) {
    const xo_law *law = xo_random_law_to(part->x, bits + (slong)fmpz_bits(part->count), ctx);
    if (law) {
        xo_law_set(out, law);
        xo_law_affine(out, part->scale, XO_NUMBER_ZERO.fraction);
    }
    return law != NULL;
}

/* Halving keeps the operands of each convolution alike in length. */
static bool add_up(xo_law *out, const addend *parts, size_t count, slong bits, xo_context *ctx) {
    if (count == 0) {
        xo_law_set_constant(out, XO_NUMBER_ZERO.fraction);
        return true;
    }
    if (count == 1) {
        return addend_law(out, parts, bits, ctx) && xo_law_power(out, out, parts->count, bits, ctx);
    }
    xo_law rest;
    xo_law_init(&rest);
    const bool ok = add_up(out, parts, count / 2, bits, ctx) &&
                    add_up(&rest, parts + count / 2, count - count / 2, bits, ctx) &&
                    xo_law_convolve(out, out, &rest, bits, ctx);
    xo_law_clear(&rest);
    return ok;
}

static slong bits_for_each(const linear_form *form, slong bits) {
    return bits + (slong)FLINT_BIT_COUNT(form->addends.count);
}

static bool linear_law(xo_law *out, xo_random *x, slong bits, xo_context *ctx) {
    linear_form form;
    const bool ok =
        linear_form_init(&form, x, ctx) &&
        add_up(out, form.addends.items, form.addends.count, bits_for_each(&form, bits), ctx);
    xo_law_affine(out, XO_NUMBER_ONE.fraction, form.shift);
    linear_form_clear(&form);
    return ok;
}

/* Long sums of few kinds of draw, without their table */

enum { LEAST_DRAWS = 16, MOST_KINDS = 64, MOST_TABLE_BITS = 1 << 16, SEARCH_QUESTIONS = 20 };

static bool invert_form(xo_number *out, xo_inversion *outcome, const linear_form *form,
                        xo_sum_question question, slong table_bits, bool *lacking,
                        xo_context *ctx) {
    xo_draws *draws = XO_NEW(xo_draws, form->addends.count);
    bool ok = true;
    for (; ok && question.count < form->addends.count; question.count++) {
        const addend *part = &form->addends.items[question.count];
        xo_law *law = &draws[question.count].law;
        draws[question.count].count = part->count;
        xo_law_init(law);
        ok = addend_law(law, part, table_bits, ctx);
        xo_law_tighten(law);
        *lacking |= law->doubt != 0;
    }
    question.draws = draws;
    ok = ok && xo_invert_sum(out, outcome, &question, ctx);
    for (size_t i = 0; i < question.count; i++) {
        xo_law_clear(&draws[i].law);
    }
    xo_free(draws);
    return ok;
}

/* What the tables of the draws miss must be small beside the chance, so a far tail is asked again
 * of longer ones. With a NULL `out`, it says whether inversion would serve a search. */
static bool ask_inversion(bool *done, xo_number *out, xo_random *x, xo_relation relation,
                          const fmpq_t bound, xo_context *ctx) {
    if (x->draws < LEAST_DRAWS || x->addends > MOST_KINDS ||
        (x->kind == &REPEAT && !is_constant(x->operands[0]))) {
        return true;
    }
    linear_form form;
    bool ok = linear_form_init(&form, x, ctx);
    fmpq_sub(form.shift, bound, form.shift);
    const slong bits = bits_for_each(&form, xo_random_bits(ctx));
    const xo_sum_question question = {
        .relation = relation, form.shift, ctx->effort.accuracy + 4, out ? 1 : SEARCH_QUESTIONS};
    xo_inversion outcome = {0};
    bool lacking = false;
    ok = ok && invert_form(out, &outcome, &form, question, bits, &lacking, ctx);
    const slong wanted = bits_for_each(&form, question.bits + outcome.zeros);
    if (ok && out && outcome.done && lacking && wanted > bits && wanted < MOST_TABLE_BITS) {
        ok = invert_form(out, &outcome, &form, question,
                         wanted / FLINT_BITS * FLINT_BITS + FLINT_BITS, &lacking, ctx);
    }
    *done = outcome.done;
    linear_form_clear(&form);
    return ok;
}

static bool long_sum_chance(bool *done, xo_number *out, xo_random *x, xo_relation relation,
                            const fmpq_t bound, xo_context *ctx) {
    return !x->lattice.known || ask_inversion(done, out, x, relation, bound, ctx);
}

static void set_lattice_point(fmpq_t out, const xo_random *x, const fmpz_t k) {
    fmpq_mul_fmpz(out, x->lattice.step, k);
    fmpq_add(out, out, x->lattice.origin);
}

/* From point k of the lattice, steps that double find the quantile, and steps that halve close in
 * on it. */
static bool search_quantile(xo_number *out, xo_random *x, const xo_number *q, fmpz_t k, fmpz_t step,
                            xo_context *ctx) {
    fmpz ends[2] = {0, 0}; /* whose cdf is below q, and at least q */
    bool found[2] = {false, false};
    xo_number cdf;
    xo_number_init(&cdf);
    xo_number_set_si(out, 0);
    bool ok = true;
    while (ok && !fmpz_is_zero(step)) {
        bool reached = false;
        set_lattice_point(out->fraction, x, k);
        ok = xo_random_chance_at(&cdf, x, XO_AT_MOST, out->fraction, ctx) &&
             xo_number_relate(&reached, &cdf, XO_AT_LEAST, q, ctx);
        fmpz_set(&ends[reached], k);
        found[reached] = true;
        if (found[!reached]) {
            fmpz_sub(step, &ends[1], &ends[0]);
            fmpz_fdiv_q_2exp(step, step, 1);
        } else {
            fmpz_mul_2exp(step, step, 1);
        }
        (reached ? fmpz_sub : fmpz_add)(k, k, step);
    }
    set_lattice_point(out->fraction, x, &ends[1]);
    xo_number_clear(&cdf);
    fmpz_clear(&ends[0]);
    fmpz_clear(&ends[1]);
    return ok;
}

static bool long_sum_quantile(bool *done, xo_number *out, xo_random *x, const xo_number *q,
                              xo_context *ctx) {
    if (!x->lattice.known || fmpq_is_zero(x->lattice.step) || x->draws < LEAST_DRAWS) {
        return true;
    }
    xo_number *moments = xo_numbers_new(2);
    fmpz places[2] = {0, 0}; /* the mean and a quarter of the deviation, in steps */
    arb_t ball;
    arb_init(ball);
    const bool known = xo_random_moments(moments, moments + 1, x, ctx);
    const xo_number step = {.fraction = {*x->lattice.step}};
    xo_number_sub(moments, moments, &(xo_number){.fraction = {*x->lattice.origin}}, ctx);
    bool ok = known ? xo_number_div(moments, moments, &step, ctx) &&
                          xo_number_div(moments + 1, moments + 1, &step, ctx) &&
                          xo_number_div(moments + 1, moments + 1, &step, ctx)
                    : ctx->failure.status != XO_STOPPED;
    for (size_t i = 0; known && ok && i < 2; i++) {
        xo_number_ball(ball, moments + i, FLINT_BITS);
        if (arf_cmpabs_2exp_si(arb_midref(ball), 2 * (slong)FLINT_BITS) < 0) {
            xo_float_whole(places + i, arb_midref(ball), ARF_RND_NEAR);
        }
    }
    fmpz_abs(places + 1, places + 1);
    fmpz_sqrt(places + 1, places + 1);
    fmpz_cdiv_q_ui(places + 1, places + 1, 4);
    xo_number_set_si(moments, 0);
    set_lattice_point(moments->fraction, x, places);
    ok = ok &&
         (fmpz_is_zero(places + 1) ||
          ask_inversion(done, NULL, x, XO_AT_MOST, moments->fraction, ctx)) &&
         (!*done || search_quantile(out, x, q, places, places + 1, ctx));
    xo_numbers_free(moments, 2);
    fmpz_clear(places);
    fmpz_clear(places + 1);
    arb_clear(ball);
    return ok;
}

/* scale * x + shift */

static bool affine_moments(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx) {
    if (!xo_random_moments(mean, variance, x->operands[0], ctx)) {
        return false;
    }
    xo_number_mul(mean, mean, &x->numbers[0], ctx);
    xo_number_add(mean, mean, &x->numbers[1], ctx);
    for (int i = 0; variance && i < 2; i++) {
        xo_number_mul(variance, variance, &x->numbers[0], ctx);
    }
    return true;
}

static bool affine_chance(bool *done, xo_number *out, xo_random *x, xo_relation relation,
                          const fmpq_t bound, xo_context *ctx) {
    *done = true;
    xo_number inner;
    xo_number_init(&inner);
    xo_number_set_fmpq(&inner, bound);
    xo_number_sub(&inner, &inner, &x->numbers[1], ctx);
    int sign = 0;
    bool ok = xo_number_sign(&sign, &x->numbers[0], ctx);
    if (ok && sign == 0) {
        bool holds = false;
        ok = xo_number_relate(&holds, &XO_NUMBER_ZERO, relation, &inner, ctx);
        xo_number_set_si(out, holds);
    } else if (ok) {
        ok = xo_number_div(&inner, &inner, &x->numbers[0], ctx) &&
             xo_random_chance_near(out, x->operands[0],
                                   sign > 0 ? relation : xo_relation_mirrored(relation), &inner,
                                   ctx);
    }
    xo_number_clear(&inner);
    return ok;
}

/* The q-quantile of -X is minus the greatest v with P(X < v) <= 1 - q. That is the quantile of X at
 * 1 - q, unless the cdf there is exactly 1 - q; then only the table tells. */
static bool affine_quantile(bool *done, xo_number *out, xo_random *x, const xo_number *q,
                            xo_context *ctx) {
    xo_number rest, cdf;
    xo_number_init(&rest);
    xo_number_init(&cdf);
    xo_number_complement(&rest, q, ctx);
    int sign = 0;
    *done = true;
    const bool ok =
        xo_number_sign(&sign, &x->numbers[0], ctx) &&
        xo_random_quantile_at(out, x->operands[0], sign < 0 ? &rest : q, ctx) &&
        (sign >= 0 || (xo_random_chance_near(&cdf, x->operands[0], XO_AT_MOST, out, ctx) &&
                       xo_number_relate(done, &cdf, XO_GREATER, &rest, ctx)));
    xo_number_mul(out, out, &x->numbers[0], ctx);
    xo_number_add(out, out, &x->numbers[1], ctx);
    xo_number_clear(&rest);
    xo_number_clear(&cdf);
    return ok;
}

static const xo_random_kind AFFINE = {"random_affine", linear_law,      affine_moments,
                                      affine_chance,   affine_quantile, NULL};

xo_random *xo_random_affine(xo_random *x, const xo_number *scale, const xo_number *shift,
                            xo_context *ctx) {
    const xo_number numbers[] = {*scale, *shift};
    xo_random *y = x ? xo_random_new(&AFFINE, x, NULL, numbers, 2, ctx) : NULL;
    if (!y) {
        return NULL;
    }
    y->addends = x->addends;
    y->draws = x->draws;
    if (!scale->doubt && !shift->doubt) {
        xo_extremes_set(&y->extremes, &x->extremes);
        xo_extremes_affine(&y->extremes, scale->fraction, shift->fraction);
        y->attained = x->attained;
        fmpq_mul(y->lattice.step, x->lattice.step, scale->fraction);
        fmpq_abs(y->lattice.step, y->lattice.step);
        fmpq_set(y->lattice.origin, shift->fraction);
        fmpq_addmul(y->lattice.origin, x->lattice.origin, scale->fraction);
        y->lattice.known = x->lattice.known;
    }
    xo_norm_bound size = {0};
    xo_norm_bound_set_number(&size, scale);
    xo_norm_bound_mul(&y->norm, &x->norm, &size);
    xo_norm_bound_set_number(&size, shift);
    xo_norm_bound_add(&y->norm, &y->norm, &size);
    mag_clear(size.size);
    return xo_random_made(y, ctx);
}

/* x + y */

static bool sum_moments(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx) {
    xo_number *other = xo_numbers_new(2);
    const bool ok = xo_random_moments(mean, variance, x->operands[0], ctx) &&
                    xo_random_moments(other, variance ? other + 1 : NULL, x->operands[1], ctx);
    xo_number_add(mean, mean, other, ctx);
    if (variance) {
        xo_number_add(variance, variance, other + 1, ctx);
    }
    xo_numbers_free(other, 2);
    return ok;
}

static const xo_random_kind SUM = {"random_sum",    linear_law,        sum_moments,
                                   long_sum_chance, long_sum_quantile, NULL};

xo_random *xo_random_sum(xo_random *x, xo_random *y, xo_context *ctx) {
    xo_random *sum = x && y ? xo_random_new(&SUM, x, y, NULL, 0, ctx) : NULL;
    if (sum) {
        sum->addends = FLINT_MIN(x->addends + y->addends + 1, MOST_ADDENDS + 1);
        sum->draws = x->draws + y->draws;
        xo_extremes_add(&sum->extremes, &x->extremes, &y->extremes);
        sum->attained = x->attained && y->attained;
        xo_value_lattice_add(&sum->lattice, &x->lattice, &y->lattice);
        xo_norm_bound_add(&sum->norm, &x->norm, &y->norm);
    }
    return xo_random_made(sum, ctx);
}

/* The sum of n draws of x, where n may be random */

typedef struct {
    const xo_law *counts;
    const xo_law *draw;
    slong bits;
} compound;

/* The table of the draws by which one atom of the count exceeds another, or 0 for NULL. */
static bool draws_between(xo_law *out, const compound *job, const size_t *from, size_t to,
                          xo_context *ctx) {
    fmpq_t count, before;
    fmpq_init(count);
    fmpq_init(before);
    xo_law_value(count, job->counts, to);
    if (from) {
        xo_law_value(before, job->counts, *from);
    }
    fmpq_sub(count, count, before);
    const bool ok = xo_law_power(out, job->draw, fmpq_numref(count), job->bits, ctx);
    fmpq_clear(count);
    fmpq_clear(before);
    return ok;
}

/* The sum, given that the count is one of these atoms, less the draws of the first; and their
 * weight. Halving keeps most tables short. `out` has no atoms yet. */
static bool mix_counts(xo_law *out, fmpz_t weight, const compound *job, size_t first, size_t count,
                       xo_context *ctx) {
    if (count == 1) {
        xo_law_set_constant(out, XO_NUMBER_ZERO.fraction);
        out->rounded = job->counts->rounded;
        fmpz_set(weight, &job->counts->atoms.items[first].weight);
        return true;
    }
    const size_t half = count / 2;
    xo_law low, high, gap;
    fmpz weights[2] = {0, 0};
    xo_law_init(&low);
    xo_law_init(&high);
    xo_law_init(&gap);
    bool ok = mix_counts(&low, &weights[0], job, first, half, ctx) &&
              mix_counts(&high, &weights[1], job, first + half, count - half, ctx) &&
              draws_between(&gap, job, &first, first + half, ctx) &&
              xo_law_convolve(&high, &high, &gap, job->bits, ctx);
    fmpz_add(weight, &weights[0], &weights[1]);
    /* Each level of halving is taken to cost as much as this one. */
    const size_t all = job->counts->atoms.count;
    const size_t work = high.atoms.count * (all / count) * FLINT_BIT_COUNT(all);
    ok = ok &&
         (work <= MOST_MIXING ||
          xo_fail(ctx, XO_LIMIT, "a random number of so many draws is past the limit of work") ||
          xo_cure(ctx, "use a fixed number of draws; the mean and variance have no such limit")) &&
         xo_law_mix(out, &low, &weights[0], weight, job->bits, ctx) &&
         xo_law_mix(out, &high, &weights[1], weight, job->bits, ctx);
    xo_law_clear(&low);
    xo_law_clear(&high);
    xo_law_clear(&gap);
    fmpz_clear(&weights[0]);
    fmpz_clear(&weights[1]);
    return ok;
}

static bool compound_law(xo_law *out, xo_random *x, slong bits, xo_context *ctx) {
    const xo_law *counts = xo_random_law_to(x->operands[0], bits + 1, ctx);
    if (!counts || counts->atoms.count == 0) {
        return counts && xo_imprecise(ctx, counts->doubt, "this count is not known well enough");
    }
    xo_law least, more;
    fmpq_t most;
    fmpz_t weight;
    xo_law_init(&least);
    xo_law_init(&more);
    fmpq_init(most);
    fmpz_init(weight);
    xo_law_value(most, counts, counts->atoms.count - 1);
    bits += 2 + (slong)fmpz_bits(fmpq_numref(most));
    const compound job = {counts, xo_random_law_to(x->operands[1], bits, ctx), bits};
    const bool ok = job.draw && mix_counts(&more, weight, &job, 0, counts->atoms.count, ctx) &&
                    draws_between(&least, &job, NULL, 0, ctx) &&
                    xo_law_convolve(&more, &more, &least, bits, ctx) &&
                    xo_law_mix(out, &more, weight, counts->denominator, bits, ctx);
    if (ok && counts->doubt) {
        xo_extremes_mul(&more.missing, &counts->missing, &x->operands[1]->extremes);
        (out->doubt ? xo_extremes_join : xo_extremes_set)(&out->missing, &more.missing);
        out->complete = xo_law_is_complete(out) && xo_law_is_complete(counts);
        out->doubt |= counts->doubt;
    }
    xo_law_clear(&least);
    xo_law_clear(&more);
    fmpq_clear(most);
    fmpz_clear(weight);
    return ok;
}

static bool repeat_law(xo_law *out, xo_random *x, slong bits, xo_context *ctx) {
    return (is_constant(x->operands[0]) ? linear_law : compound_law)(out, x, bits, ctx);
}

/* Wald's identities: E S = E N E X, and Var S = E N Var X + Var N (E X)^2. */
static bool repeat_moments(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx) {
    xo_number *count = xo_numbers_new(2);
    const bool ok = xo_random_moments(count, variance ? count + 1 : NULL, x->operands[0], ctx) &&
                    xo_random_moments(mean, variance, x->operands[1], ctx);
    if (variance) {
        xo_number_mul(variance, variance, count, ctx);
        xo_number_mul(count + 1, count + 1, mean, ctx);
        xo_number_addmul(variance, count + 1, mean, ctx);
    }
    xo_number_mul(mean, mean, count, ctx);
    xo_numbers_free(count, 2);
    return ok;
}

static const xo_random_kind REPEAT = {"random_repeat", repeat_law,        repeat_moments,
                                      long_sum_chance, long_sum_quantile, NULL};

static bool check_count(xo_random *count, xo_context *ctx) {
    if (count->lattice.known && fmpz_is_one(fmpq_denref(count->lattice.origin)) &&
        fmpz_is_one(fmpq_denref(count->lattice.step)) &&
        !xo_extremes_allow(&count->extremes, XO_LESS, XO_NUMBER_ZERO.fraction)) {
        return true;
    }
    const xo_law *law = xo_random_law(count, ctx);
    xo_number value;
    fmpz_t whole;
    xo_number_init(&value);
    fmpz_init(whole);
    bool ok = law != NULL;
    for (size_t i = 0; ok && i < law->atoms.count; i++) {
        xo_law_value(value.fraction, law, i);
        ok = xo_require_whole(whole, &value, "the number of draws", ctx) &&
             xo_require_nonnegative(&value, "the number of draws", ctx);
    }
    xo_number_clear(&value);
    fmpz_clear(whole);
    return ok;
}

xo_random *xo_random_repeat(xo_random *count, xo_random *x, xo_context *ctx) {
    xo_random *sum = count && x && check_count(count, ctx)
                         ? xo_random_new(&REPEAT, count, x, NULL, 0, ctx)
                         : NULL;
    if (sum) {
        sum->addends = x->addends;
        sum->draws = x->draws * (is_constant(count) ? fmpq_get_d(count->extremes.least) : 1);
        xo_extremes_mul(&sum->extremes, &count->extremes, &x->extremes);
        sum->attained = count->attained && x->attained;
        sum->lattice.known = count->lattice.known && x->lattice.known;
        fmpq_mul(sum->lattice.origin, count->lattice.origin, x->lattice.origin);
        fmpq_mul(sum->lattice.step, count->lattice.step, x->lattice.origin);
        fmpq_gcd(sum->lattice.step, sum->lattice.step, x->lattice.step);
        /* Given N, Minkowski's inequality gives N ||X||_p. */
        xo_norm_bound_mul(&sum->norm, &count->norm, &x->norm);
    }
    return xo_random_made(sum, ctx);
}

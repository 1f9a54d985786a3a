/* Means, chances and quantiles of random values. */
#include "models/random/node.h"

#include "numeric/functions.h"
#include "numeric/trace.h"

enum { MOST_BOUND_BITS = 1 << 22 };              /* in the exponent of an inexact bound */
enum { SPARE_ZEROS = 16, MOST_ZEROS = 1 << 30 }; /* that a verifier needs no hint of, and takes */

static const double MOST_FAR_BITS = 1e8; /* in a table that may still be doubled for a far tail */

static const xo_method BY_TABLE = {"a table of the chance of each value",
                                   "its weights are exact, or lower bounds whose shortfall from 1 "
                                   "bounds the error",
                                   "docs/methods/random.md"};
static const xo_method BY_MOMENTS = {"the moments of independent draws",
                                     "they are exact, or Hoelder's inequality bounds what a table "
                                     "leaves out",
                                     "docs/methods/random.md"};

xo_recording xo_random_begin(const char *kind, const xo_random *x, xo_context *ctx) {
    xo_recording recording = xo_record_begin(ctx, kind, NULL);
    if (recording.active) {
        xo_text_format(&recording.line, " $%d", x->step);
    }
    return recording;
}

void xo_random_hint(xo_recording *recording, const xo_number *value) {
    if (!recording->active || xo_number_is_exact(value)) {
        return;
    }
    const slong zeros = -arf_abs_bound_lt_2exp_si(arb_midref(value->ball));
    if (zeros > SPARE_ZEROS && zeros < MOST_ZEROS) {
        xo_text_format(&recording->line, " %ld", zeros);
    }
}

bool xo_random_mean(xo_number *out, xo_random *x, xo_context *ctx) {
    xo_recording recording = xo_random_begin("random_mean", x, ctx);
    xo_method_note(&ctx->methods, &BY_MOMENTS);
    const bool ok = xo_random_moments(out, NULL, x, ctx);
    xo_random_hint(&recording, out);
    return xo_record_end(&recording, ok, out, ctx);
}

bool xo_random_variance(xo_number *out, xo_random *x, xo_context *ctx) {
    xo_recording recording = xo_random_begin("random_variance", x, ctx);
    xo_method_note(&ctx->methods, &BY_MOMENTS);
    xo_number mean;
    xo_number_init(&mean);
    const bool ok = xo_random_moments(&mean, out, x, ctx);
    xo_number_clear(&mean);
    xo_random_hint(&recording, out);
    return xo_record_end(&recording, ok, out, ctx);
}

/* Chances */

/* The number of atoms below the bound, or at most at it. */
static size_t count_below(const xo_law *law, const fmpq_t bound, bool inclusive) {
    fmpq_t point;
    fmpq_init(point);
    fmpq_sub(point, bound, law->origin);
    fmpq_div(point, point, law->step);
    size_t low = 0;
    for (size_t high = law->atoms.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (fmpq_cmp_fmpz(point, &law->atoms.items[middle].point) >= !inclusive) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    fmpq_clear(point);
    return low;
}

bool xo_law_chance(xo_number *out, const xo_law *law, const fmpz *sums, const fmpz_t missing,
                   xo_relation relation, const fmpq_t bound, xo_context *ctx) {
    const size_t cuts[] = {0, count_below(law, bound, false), count_below(law, bound, true),
                           law->atoms.count};
    fmpz_t weight, open;
    fmpz_init(weight);
    fmpz_init(open);
    for (int sign = -1; sign <= 1; sign++) {
        if (xo_relation_allows(relation, sign)) {
            fmpz_add(weight, weight, sums + cuts[sign + 2]);
            fmpz_sub(weight, weight, sums + cuts[sign + 1]);
        }
    }
    if (!xo_extremes_allow(&law->missing, xo_relation_negated(relation), bound)) {
        fmpz_add(weight, weight, missing);
    } else if (xo_extremes_allow(&law->missing, relation, bound)) {
        fmpz_set(open, missing);
    }
    /* A table that is only cut short becomes exact once it reaches past the bound. */
    const bool cut_short = !law->rounded && law->missing.has_least != law->missing.has_greatest;
    const bool ok = xo_law_bound_chance(out, weight, open, law->denominator,
                                        cut_short ? XO_ROUNDED : law->doubt, ctx);
    xo_method_note(&ctx->methods, &BY_TABLE);
    fmpz_clear(weight);
    fmpz_clear(open);
    return ok;
}

/* Whether the chance is known to be above 0, and too small for its bounds to have the accuracy. An
 * extreme that is attained shows a tail to be so. */
static bool is_too_small(const xo_number *chance, const xo_random *x, xo_relation relation,
                         const xo_context *ctx) {
    return chance->doubt && fmpq_is_zero(chance->fraction) &&
           (arb_is_positive(chance->ball) || (x->attained && relation != XO_EQUAL)) &&
           arb_rel_accuracy_bits(chance->ball) < ctx->effort.accuracy &&
           arf_cmpabs_2exp_si(arb_midref(chance->ball), -SPARE_ZEROS) < 0;
}

/* A table's bits count from 1, so a far tail needs as many more as it has leading zeros. */
static bool chance_by_table(xo_number *out, xo_random *x, xo_relation relation, const fmpq_t bound,
                            xo_context *ctx) {
    fmpz_t missing;
    fmpz_init(missing);
    bool ok = true;
    bool again = true;
    for (slong bits = xo_random_bits(ctx); ok && again; bits *= 2) {
        const fmpz *sums = NULL;
        const xo_law *law = xo_random_cumulative(&sums, x, bits, ctx);
        if (law) {
            fmpz_sub(missing, law->denominator, sums + law->atoms.count);
        }
        ok = law && xo_law_chance(out, law, sums, missing, relation, bound, ctx);
        again = ok && is_too_small(out, x, relation, ctx) &&
                (double)bits * (double)law->atoms.count < MOST_FAR_BITS &&
                (slong)(fmpz_bits(law->denominator) - fmpz_bits(missing)) > bits - SPARE_ZEROS;
    }
    fmpz_clear(missing);
    return ok;
}

/* The greatest point of the lattice that is at most x, or below it. */
static void point_under(fmpq_t out, const xo_value_lattice *lattice, const fmpq_t x, bool below) {
    fmpq_t steps;
    fmpq_init(steps);
    fmpq_sub(steps, x, lattice->origin);
    fmpq_div(steps, steps, lattice->step);
    fmpz_sub_ui(fmpq_numref(steps), fmpq_numref(steps), below);
    fmpz_fdiv_q(fmpq_numref(steps), fmpq_numref(steps), fmpq_denref(steps));
    fmpq_mul_fmpz(out, lattice->step, fmpq_numref(steps));
    fmpq_add(out, out, lattice->origin);
    fmpq_clear(steps);
}

static bool has_lattice(const xo_random *x) {
    return x->lattice.known && !fmpq_is_zero(x->lattice.step);
}

static bool chance_on_lattice(xo_number *out, xo_random *x, xo_relation relation,
                              const fmpq_t bound, xo_context *ctx) {
    const bool may_hold = xo_extremes_allow(&x->extremes, relation, bound);
    if (!may_hold || !xo_extremes_allow(&x->extremes, xo_relation_negated(relation), bound)) {
        xo_number_set_si(out, may_hold);
        return true;
    }
    bool done = false;
    return xo_stack_has_room(ctx) && xo_work(ctx, 1) &&
           (!x->kind->chance || x->kind->chance(&done, out, x, relation, bound, ctx)) &&
           (done || chance_by_table(out, x, relation, bound, ctx));
}

bool xo_random_chance_at(xo_number *out, xo_random *x, xo_relation relation, const fmpq_t bound,
                         xo_context *ctx) {
    if (!has_lattice(x)) {
        return chance_on_lattice(out, x, relation, bound, ctx);
    }
    fmpq_t point;
    fmpq_init(point);
    point_under(point, &x->lattice, bound, relation == XO_LESS || relation == XO_AT_LEAST);
    bool ok = true;
    if (relation != XO_EQUAL && relation != XO_UNEQUAL) {
        const bool lower = xo_relation_allows(relation, -1);
        ok = chance_on_lattice(out, x, lower ? XO_AT_MOST : XO_GREATER, point, ctx);
    } else {
        xo_number_set_si(out, 0);
        ok = !fmpq_equal(point, bound) || chance_on_lattice(out, x, XO_EQUAL, point, ctx);
        if (relation == XO_UNEQUAL) {
            xo_number_complement(out, out, ctx);
        }
    }
    fmpq_clear(point);
    return ok;
}

static bool find_ends(fmpq_t low, fmpq_t high, const xo_number *x, const xo_context *ctx) {
    arf_t ends[2];
    arf_init(ends[0]);
    arf_init(ends[1]);
    xo_number_bounds(ends[0], ends[1], x, ctx->effort.precision);
    bool fits = true;
    for (size_t i = 0; fits && i < 2; i++) {
        fits = arf_cmpabs_2exp_si(ends[i], MOST_BOUND_BITS) < 0 &&
               (arf_is_zero(ends[i]) || arf_cmpabs_2exp_si(ends[i], -MOST_BOUND_BITS) > 0);
    }
    if (fits) {
        xo_float_fraction(low, ends[0]);
        xo_float_fraction(high, ends[1]);
    }
    arf_clear(ends[0]);
    arf_clear(ends[1]);
    return fits;
}

/* A tail is monotonic in its bound, so it lies between its values at the ends. */
static bool chance_between(xo_number *out, xo_random *x, xo_relation relation, const fmpq_t low,
                           const fmpq_t high, xo_doubt doubt, xo_context *ctx) {
    const bool tail = relation != XO_EQUAL && relation != XO_UNEQUAL;
    xo_number other;
    xo_number_init(&other);
    bool ok = xo_random_chance_at(out, x, tail ? relation : XO_LESS, low, ctx) &&
              xo_random_chance_at(&other, x, tail ? relation : XO_AT_MOST, high, ctx);
    const bool same = xo_number_identical(out, &other);
    if (ok && !tail && same && !out->doubt) {
        xo_number_set_si(out, relation == XO_UNEQUAL);
    } else if (ok && (!tail || (!same && ctx->effort.continuous))) {
        ok = xo_imprecise(ctx, doubt | out->doubt, "this bound may be one of the random values");
    } else if (ok && !same) {
        ok = xo_number_set_between(out, out, &other, ctx->effort.precision,
                                   doubt | out->doubt | other.doubt, ctx);
    }
    xo_number_clear(&other);
    return ok;
}

bool xo_random_chance_near(xo_number *out, xo_random *x, xo_relation relation,
                           const xo_number *bound, xo_context *ctx) {
    if (xo_number_is_exact(bound)) {
        return xo_random_chance_at(out, x, relation, bound->fraction, ctx);
    }
    fmpq_t low, high, point;
    fmpq_init(low);
    fmpq_init(high);
    fmpq_init(point);
    bool ok = find_ends(low, high, bound, ctx) ||
              xo_imprecise(ctx, bound->doubt, "this bound is too large or too small to compare");
    if (ok && has_lattice(x)) {
        point_under(point, &x->lattice, high, false);
    }
    ok = ok && (has_lattice(x) && fmpq_cmp(point, low) < 0
                    ? xo_random_chance_at(out, x, relation, low, ctx)
                    : chance_between(out, x, relation, low, high, bound->doubt, ctx));
    fmpq_clear(low);
    fmpq_clear(high);
    fmpq_clear(point);
    return ok;
}

bool xo_random_chance(xo_number *out, xo_random *x, xo_relation relation, const xo_number *bound,
                      xo_context *ctx) {
    xo_recording recording = xo_random_begin("random_chance", x, ctx);
    if (recording.active) {
        xo_text_format(&recording.line, " %s", xo_relation_sign(relation));
        xo_trace_operand(&recording.line, bound, ctx);
    }
    xo_number chance;
    xo_number_init(&chance);
    const bool ok = xo_random_chance_near(&chance, x, relation, bound, ctx);
    xo_number_swap(out, &chance);
    xo_number_clear(&chance);
    xo_random_hint(&recording, out);
    return xo_record_end(&recording, ok, out, ctx);
}

/* Quantiles */

/* Whether weight / denominator is proven to be at least q, or else below it. */
static bool is_proven(const fmpz_t weight, const xo_law *law, xo_relation relation,
                      const xo_number *q, xo_context *ctx) {
    xo_number chance;
    xo_number_init(&chance);
    fmpq_set_fmpz_frac(chance.fraction, weight, law->denominator);
    bool holds = false;
    const bool decided = xo_number_relate(&holds, &chance, relation, q, ctx);
    xo_number_clear(&chance);
    return decided && holds;
}

static bool quantile_by_table(xo_number *out, xo_random *x, const xo_number *q, xo_context *ctx) {
    const fmpz *sums = NULL;
    const xo_law *law = xo_random_cumulative(&sums, x, xo_random_bits(ctx), ctx);
    if (!law) {
        return false;
    }
    size_t atom = 0;
    for (size_t high = law->atoms.count; atom < high;) {
        const size_t middle = atom + (high - atom) / 2;
        if (is_proven(sums + middle + 1, law, XO_AT_LEAST, q, ctx)) {
            high = middle;
        } else {
            atom = middle + 1;
        }
    }
    bool ok = atom < law->atoms.count;
    if (ok) {
        xo_law_value(out->fraction, law, atom);
        xo_number_drop_ball(out);
        fmpz_t below;
        fmpz_init(below);
        if (xo_extremes_allow(&law->missing, XO_LESS, out->fraction)) {
            fmpz_sub(below, law->denominator, sums + law->atoms.count);
        }
        fmpz_add(below, below, sums + atom);
        ok = is_proven(below, law, XO_LESS, q, ctx);
        fmpz_clear(below);
    }
    xo_method_note(&ctx->methods, &BY_TABLE);
    ctx->failure.tie = false;
    return ok ||
           xo_imprecise(ctx, law->doubt | q->doubt,
                        "a cdf is too close to this chance to tell which value is its quantile");
}

static bool give_extreme(xo_number *out, xo_random *x, bool greatest, xo_context *ctx) {
    xo_extremes range;
    xo_extremes_init(&range);
    const xo_law *law = x->attained ? NULL : xo_random_law(x, ctx);
    bool ok =
        x->attained ||
        (law && (xo_law_is_complete(law) ||
                 xo_fail(ctx, law->doubt == XO_ROUNDED ? XO_IMPRECISE : XO_UNDECIDED,
                         "the %s of these values is not known", greatest ? "greatest" : "least")));
    if (ok && law) {
        range.has_least = range.has_greatest = true;
        xo_law_value(range.least, law, 0);
        xo_law_value(range.greatest, law, law->atoms.count - 1);
    } else if (ok) {
        xo_extremes_set(&range, &x->extremes);
    } else if (law) {
        ctx->failure.doubt = law->doubt;
    }
    ok = ok && ((greatest ? range.has_greatest : range.has_least) ||
                xo_fail(ctx, XO_INVALID, "this random value has no %s value",
                        greatest ? "greatest" : "least") ||
                xo_cure(ctx, "ask for a chance strictly between 0 and 1"));
    xo_number_set_fmpq(out, greatest ? range.greatest : range.least);
    xo_extremes_clear(&range);
    return ok;
}

bool xo_random_quantile_at(xo_number *out, xo_random *x, const xo_number *q, xo_context *ctx) {
    if (xo_number_is_zero(q) || xo_number_is_one(q)) {
        return give_extreme(out, x, xo_number_is_one(q), ctx);
    }
    bool done = false;
    return xo_stack_has_room(ctx) &&
           (!x->kind->quantile || x->kind->quantile(&done, out, x, q, ctx)) &&
           (done || quantile_by_table(out, x, q, ctx));
}

bool xo_random_quantile(xo_number *out, xo_random *x, const xo_number *q, xo_context *ctx) {
    xo_recording recording = xo_random_begin("random_quantile", x, ctx);
    if (recording.active) {
        xo_trace_operand(&recording.line, q, ctx);
    }
    xo_number value;
    xo_number_init(&value);
    const bool ok = xo_require_probability(q, "the chance of a quantile", ctx) &&
                    xo_random_quantile_at(&value, x, q, ctx);
    xo_number_swap(out, &value);
    xo_number_clear(&value);
    return xo_record_end(&recording, ok, out, ctx);
}

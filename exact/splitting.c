#include "exact/splitting.h"

#include "exact/guard.h"

#include <assert.h>
#include <math.h>

enum { LEAF_TERMS = 32, THREAD_BITS = 1 << 19 };

/* Over a run of ratios, their product is top / bottom and their running products, each with its
 * weight, add up to sum / bottom. */
typedef struct {
    fmpz_t top, bottom, sum;
} run;

static void run_clear(run *r) {
    fmpz_clear(r->top);
    fmpz_clear(r->bottom);
    fmpz_clear(r->sum);
}

typedef void (*leaf_runner)(run *out, const void *terms, ulong from, ulong to);

static void run_linear(run *out, const void *terms, ulong from, ulong to) {
    const xo_term_ratio *ratio = terms;
    fmpz_t top, bottom;
    fmpz_init_set(top, ratio->top);
    fmpz_init_set(bottom, ratio->bottom);
    fmpz_addmul_ui(top, ratio->top_step, from);
    fmpz_addmul_ui(bottom, ratio->bottom_step, from);
    fmpz_one(out->top);
    fmpz_one(out->bottom);
    for (ulong j = from; j < to; j++) {
        fmpz_mul(out->top, out->top, top);
        fmpz_mul(out->bottom, out->bottom, bottom);
        fmpz_mul(out->sum, out->sum, bottom);
        fmpz_add(out->sum, out->sum, out->top);
        fmpz_add(top, top, ratio->top_step);
        fmpz_add(bottom, bottom, ratio->bottom_step);
    }
    fmpz_clear(top);
    fmpz_clear(bottom);
}

static void run_weighted(run *out, const void *terms, ulong from, ulong to) {
    const xo_weighted_ratio *ratio = terms;
    fmpz_t n, value;
    fmpz_init_set_ui(n, from);
    fmpz_init(value);
    fmpz_one(out->top);
    fmpz_one(out->bottom);
    for (ulong j = from; j < to; j++) {
        fmpz_poly_evaluate_horner_fmpz(value, ratio->top, n);
        fmpz_mul(out->top, out->top, value);
        fmpz_poly_evaluate_horner_fmpz(value, ratio->bottom, n);
        fmpz_mul(out->bottom, out->bottom, value);
        fmpz_mul(out->sum, out->sum, value);
        fmpz_add_ui(n, n, 1);
        fmpz_poly_evaluate_horner_fmpz(value, ratio->weight, n);
        fmpz_addmul(out->sum, out->top, value);
    }
    fmpz_clear(n);
    fmpz_clear(value);
}

/* `out` starts as zeros. */
static bool split(run *out, leaf_runner leaf, const void *ratio, ulong from, ulong to,
                  xo_context *ctx) {
    if (to - from <= LEAF_TERMS) {
        leaf(out, ratio, from, to);
        return xo_work(ctx, to - from);
    }
    const ulong middle = from + (to - from) / 2;
    run later = {0};
    const bool ok =
        split(out, leaf, ratio, from, middle, ctx) && split(&later, leaf, ratio, middle, to, ctx);
    if (ok) {
        fmpz_mul(out->sum, out->sum, later.bottom);
        fmpz_addmul(out->sum, out->top, later.sum);
        fmpz_mul(out->top, out->top, later.top);
        fmpz_mul(out->bottom, out->bottom, later.bottom);
    }
    run_clear(&later);
    return ok;
}

bool xo_split_sum(fmpz_t numerator, fmpz_t denominator, const xo_term_ratio *ratio, ulong count,
                  xo_context *ctx) {
    assert(count > 0);
    run all = {0};
    const bool ok = split(&all, run_linear, ratio, 0, count - 1, ctx);
    fmpz_add(numerator, all.sum, all.bottom);
    fmpz_swap(denominator, all.bottom);
    run_clear(&all);
    return ok;
}

bool xo_split_exactly(fmpq_t out, const xo_weighted_ratio *ratio, ulong count, xo_context *ctx) {
    assert(count > 0);
    run all = {0};
    const bool ok = split(&all, run_weighted, ratio, 0, count - 1, ctx);
    if (ok) {
        fmpz_poly_get_coeff_fmpz(all.top, ratio->weight, 0);
        fmpz_addmul(all.sum, all.top, all.bottom);
        fmpq_set_fmpz_frac(out, all.sum, all.bottom);
    }
    run_clear(&all);
    return ok;
}

static double value_bits(const fmpz_poly_t p, double count) {
    return fabs((double)fmpz_poly_max_bits(p)) + (double)fmpz_poly_degree(p) * log2(count + 1);
}

double xo_split_bits_per_term(const xo_weighted_ratio *ratio, double count) {
    return fmax(value_bits(ratio->top, count), value_bits(ratio->bottom, count));
}

typedef struct {
    const xo_weighted_ratio *ratio;
    ulong end;         /* of all the ratios: no one needs the top of a run that ends there */
    ulong exact_terms; /* longer runs would outgrow the precision */
    slong precision;
} rounding;

typedef struct {
    const rounding *plan;
    ulong from, to;
    arb_t top, bottom, sum;
} rounded_run;

static void rounded_run_clear(rounded_run *r) {
    arb_clear(r->top);
    arb_clear(r->bottom);
    arb_clear(r->sum);
}

/* The four products that join two runs, each written over a factor that no other one reads. */
static bool join_product(void *data, size_t job, size_t worker, xo_context *ctx) {
    (void)worker;
    rounded_run *early = data;
    rounded_run *late = early + 1;
    arb_ptr products[] = {early->sum, late->sum, early->bottom, late->top};
    arb_mul(products[job], products[job], job % 2 ? early->top : late->bottom,
            early->plan->precision);
    return xo_work(ctx, 1);
}

static bool run_jobs(xo_job job, rounded_run *halves, size_t jobs, xo_context *ctx) {
    if (ctx->threads > 1 && halves->plan->precision >= THREAD_BITS) {
        return xo_parallel(job, halves, jobs, ctx);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < jobs; i++) {
        ok = job(halves, i, 0, ctx);
    }
    return ok;
}

static bool split_rounded(void *data, size_t job, size_t worker, xo_context *ctx) {
    (void)worker;
    rounded_run *out = (rounded_run *)data + job;
    const rounding *plan = out->plan;
    if (out->to - out->from <= plan->exact_terms) {
        run exact = {0};
        const bool ok = split(&exact, run_weighted, plan->ratio, out->from, out->to, ctx);
        arb_set_round_fmpz(out->top, exact.top, plan->precision);
        arb_set_round_fmpz(out->bottom, exact.bottom, plan->precision);
        arb_set_round_fmpz(out->sum, exact.sum, plan->precision);
        run_clear(&exact);
        return ok;
    }
    const ulong middle = out->from + (out->to - out->from) / 2;
    rounded_run halves[] = {{.plan = plan, .from = out->from, .to = middle},
                            {.plan = plan, .from = middle, .to = out->to}};
    const bool ok = run_jobs(split_rounded, halves, 2, ctx) &&
                    run_jobs(join_product, halves, out->to == plan->end ? 3 : 4, ctx);
    arb_add(out->sum, halves[0].sum, halves[1].sum, plan->precision);
    arb_swap(out->bottom, halves[0].bottom);
    arb_swap(out->top, halves[1].top);
    rounded_run_clear(&halves[0]);
    rounded_run_clear(&halves[1]);
    return ok;
}

bool xo_split_to_ball(arb_t out, const xo_weighted_ratio *ratio, ulong count, slong precision,
                      xo_context *ctx) {
    assert(count > 0);
    /* Exact runs end at 1/64 of the precision: balls are faster, as they drop factors of 2. */
    const double fitting = (double)precision / 64 / xo_split_bits_per_term(ratio, (double)count);
    const rounding plan = {ratio, count - 1, (ulong)fmax(LEAF_TERMS, fitting), precision};
    rounded_run all = {.plan = &plan, .to = plan.end};
    const bool ok = split_rounded(&all, 0, 0, ctx);
    arb_div(out, all.sum, all.bottom, precision);
    if (!fmpz_poly_is_zero(ratio->weight)) {
        arb_add_fmpz(out, out, ratio->weight->coeffs, precision);
    }
    rounded_run_clear(&all);
    return ok;
}

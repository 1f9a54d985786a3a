/* At each time of the rule, one sweep finds the distribution of the number of clocks that have
 * rung, and each wanted player's own clock is then divided out, so no table is stored. Sums are
 * whole numbers of units, which makes them the same in any order and on any number of threads. */
#include "models/icm/integral_fixed.h"

#include "exact/containers.h"
#include "exact/guard.h"
#include "models/icm/poisson_binomial.h"

#include <math.h>

/* ---- Sizes and cost -------------------------------------------------------------------------- */

/* The nodes and the lengths of numbers that an accuracy takes. */
typedef struct {
    xo_icm_plan plan;
    slong rule_accuracy;
    slong negligible; /* chances below 2^-this are dropped */
    slong precision;  /* of the balls that give the chances */
    size_t limbs;
    slong unit_bits; /* the last place of an entry is 2^-this */
    size_t columns;  /* results of each class */
    size_t wanted;   /* classes */
} parameters;

enum {
    CHANCE_GUARD_BITS = 6, /* for the rounding of exp, which also keeps two limbs quick */
    EXP_PRODUCTS = 12,     /* the work of one exp */
    ROOT_EXPS = 20,        /* the work of finding one node */
};

static slong bits_of(size_t count) {
    return (slong)FLINT_BIT_COUNT(count);
}

/* The plan is to be cleared even when this fails. */
static bool parameters_init(parameters *p, const xo_icm_integrand *question, xo_context *ctx) {
    const xo_field *field = question->field;
    const slong player_bits = bits_of(field->players + 2);
    /* Errors add up over the whole range of times, which is about as long as the places. */
    *p = (parameters){.rule_accuracy =
                          question->accuracy + bits_of(field->places) + CHANCE_GUARD_BITS,
                      .columns = question->each_place ? field->places : 1,
                      .wanted = xo_field_wanted(field)};
    p->negligible = p->rule_accuracy + player_bits;
    const slong bits = p->negligible + player_bits + bits_of((size_t)p->negligible / 16);
    p->limbs = (size_t)FLINT_MAX(2, (bits + XO_FIXED_INTEGER_BITS + FLINT_BITS - 1) / FLINT_BITS);
    p->unit_bits = FLINT_BITS * (slong)p->limbs - XO_FIXED_INTEGER_BITS;
    p->precision = FLINT_MIN(p->negligible + CHANCE_GUARD_BITS, p->unit_bits);
    return xo_icm_plan_init(&p->plan, field, p->rule_accuracy, ctx);
}

/* An estimate of the entries kept at one time. A band grows as the root of the number of clocks
 * that have rung. */
static double band_width(const parameters *p, const xo_field *field) {
    const double nats = (double)p->negligible * M_LN2;
    const double places = (double)field->places;
    return fmin(nats / 4 + 2 * sqrt(nats * places), fmin((double)field->players, 2 * places));
}

xo_icm_cost xo_icm_fixed_cost(const xo_icm_integrand *question) {
    const xo_field *field = question->field;
    xo_icm_cost cost = {.work = INFINITY, .fraction_bits = INFINITY};
    if (question->accuracy > (slong)XO_MOST_LIMBS * FLINT_BITS) {
        return cost;
    }
    xo_context quiet;
    xo_context_init(&quiet);
    parameters p;
    if (!parameters_init(&p, question, &quiet)) {
        cost.work =
            quiet.failure.status == XO_LIMIT ? cost.work : 0; /* solving says what is wrong */
    } else if (p.limbs <= XO_MOST_LIMBS && !COEFF_IS_MPZ(MAG_EXP(p.plan.top_prize))) {
        const double limbs = (double)p.limbs;
        const double bits = limbs * FLINT_BITS;
        const double times = (double)xo_icm_plan_nodes(&p.plan);
        const double exps = times * (double)(field->class_count + p.wanted + ROOT_EXPS);
        const double steps =
            times * band_width(&p, field) * (double)(field->players + 3 * p.wanted);
        cost.work =
            steps * limbs * (limbs + 2) / 2 + exps * EXP_PRODUCTS * xo_multiplication_work(bits);
        cost.memory_bits =
            (2 * times + (double)(p.wanted * p.columns)) * (8 * sizeof(xo_number) + bits);
    }
    xo_icm_plan_clear(&p.plan);
    return cost;
}

/* ---- The integral ---------------------------------------------------------------------------- */

static const xo_method IN_FIXED_POINT = {
    "Gauss's rule on ICM's integral, in fixed point",
    "the rule's error and the tail are bounded, and each truncation is counted",
    "docs/methods/icm-precision.md"};

enum { TIME_GUARD_BITS = 32, STEPS_PER_OPERATION = 8 };

/* The weights of each wanted class are scaled to add up to at most 1, so that 1 chip against
 * 10^17 keeps its digits. */
typedef struct {
    size_t class_index;
    size_t cutoff; /* from this node on q is negligible, and nodes are skipped */
    slong scale;   /* s weight, summed before the cutoff, is at most 2^this */
    mag_t skipped; /* at least the sum of s q weight over the other nodes */
} wanted_class;

typedef struct {
    xo_poisson_binomial rings;
    ulong *rung; /* by class */
    ulong *sums; /* by wanted class and column */
    mag_t chance_radius;
    mag_t weight_radius;
} workspace;

typedef struct {
    const xo_icm_integrand *question;
    parameters sizes;
    xo_icm_rule rule;
    arb_ptr stacks;
    wanted_class *classes_wanted;
    xo_fixed_factor *prizes; /* divided by 2^prize_scale */
    ulong *prize_limbs;
    slong prize_scale;
    mag_t prize_sizes; /* the sum of the scaled prizes that one result reads */
    mag_t prize_radius;
    workspace *spaces;
    size_t workers;
} integral;

static void scale_prizes(integral *in) {
    const xo_field *field = in->question->field;
    const size_t limbs = in->sizes.limbs;
    in->prizes = XO_NEW(xo_fixed_factor, field->places);
    in->prize_limbs = XO_NEW(ulong, field->places * limbs);
    if (in->question->each_place) {
        mag_one(in->prize_sizes);
        return;
    }
    arb_t prize;
    mag_t size;
    arb_init(prize);
    mag_init(size);
    in->prize_scale = fmpz_get_si(MAG_EXPREF(in->sizes.plan.top_prize));
    for (size_t k = 0; k < field->places; k++) {
        xo_number_ball(prize, &field->prizes[k], in->sizes.precision);
        arb_mul_2exp_si(prize, prize, -in->prize_scale);
        in->prizes[k] =
            (xo_fixed_factor){in->prize_limbs + k * limbs, arf_sgn(arb_midref(prize)) < 0};
        xo_fixed_from_arf(in->prizes[k].size, arb_midref(prize), limbs);
        arb_get_mag(size, prize);
        mag_add(in->prize_sizes, in->prize_sizes, size);
        mag_max(in->prize_radius, in->prize_radius, arb_radref(prize));
    }
    arb_clear(prize);
    mag_clear(size);
}

static void find_cutoff(wanted_class *a, const integral *in) {
    mag_ptr scratch = _mag_vec_init(4);
    mag_ptr stack = scratch;
    mag_ptr x = scratch + 1;
    mag_ptr weight = scratch + 2;
    mag_ptr mass = scratch + 3;
    arb_get_mag_lower(stack, &in->stacks[a->class_index]);
    for (size_t j = 0; j < in->rule.count; j++) {
        arb_get_mag(weight, &in->rule.weights[j]);
        arb_get_mag_lower(x, &in->rule.times[j]);
        mag_mul_lower(x, x, stack);
        if (a->cutoff == j && mag_get_d(x) < (double)in->sizes.negligible) {
            a->cutoff++;
            mag_add(mass, mass, weight);
        } else {
            mag_expinv(x, x);
            mag_addmul(a->skipped, x, weight);
        }
    }
    arb_get_mag(stack, &in->stacks[a->class_index]);
    mag_mul(a->skipped, a->skipped, stack);
    mag_mul(mass, mass, stack);
    a->scale = fmpz_get_si(MAG_EXPREF(mass));
    _mag_vec_clear(scratch, 4);
}

static void prepare(integral *in, const xo_context *ctx) {
    const xo_field *field = in->question->field;
    const parameters *p = &in->sizes;
    in->stacks = _arb_vec_init((slong)field->class_count);
    in->classes_wanted = XO_NEW(wanted_class, p->wanted);
    wanted_class *next = in->classes_wanted;
    for (size_t c = 0; c < field->class_count; c++) {
        xo_number_ball(&in->stacks[c], field->classes[c].stack,
                       in->sizes.precision + TIME_GUARD_BITS);
        if (!field->classes[c].unwanted) {
            next->class_index = c;
            find_cutoff(next++, in);
        }
    }
    scale_prizes(in);
    in->workers = xo_workers(in->rule.count, ctx);
    in->spaces = XO_NEW(workspace, in->workers);
    for (workspace *w = in->spaces; w < in->spaces + in->workers; w++) {
        xo_poisson_binomial_init(&w->rings, field->players, field->places, p->limbs,
                                 p->unit_bits - p->negligible);
        w->rung = XO_NEW(ulong, field->class_count * p->limbs);
        w->sums = XO_NEW(ulong, p->wanted * p->columns * p->limbs);
    }
}

static void release(integral *in) {
    for (workspace *w = in->spaces; w < in->spaces + in->workers; w++) {
        xo_poisson_binomial_clear(&w->rings);
        xo_free(w->rung);
        xo_free(w->sums);
        mag_clear(w->chance_radius);
        mag_clear(w->weight_radius);
    }
    for (size_t i = 0; i < in->sizes.wanted; i++) {
        mag_clear(in->classes_wanted[i].skipped);
    }
    xo_free(in->spaces);
    xo_free(in->classes_wanted);
    xo_free(in->prizes);
    xo_free(in->prize_limbs);
    mag_clear(in->prize_sizes);
    mag_clear(in->prize_radius);
    _arb_vec_clear(in->stacks, (slong)in->question->field->class_count);
}

/* Charges the context for the steps taken since the last call. */
static bool count_steps(xo_poisson_binomial *rings, xo_context *ctx) {
    const uint64_t operations = 1 + rings->steps / STEPS_PER_OPERATION;
    rings->steps = 0;
    return xo_work(ctx, operations);
}

static bool count_rings(workspace *w, const integral *in, size_t node, xo_context *ctx) {
    const xo_field *field = in->question->field;
    const size_t limbs = in->sizes.limbs;
    arb_t x;
    arb_init(x);
    for (size_t c = 0; c < field->class_count; c++) {
        arb_mul(x, &in->stacks[c], &in->rule.times[node], in->sizes.precision);
        arb_neg(x, x);
        arb_expm1(x, x, in->sizes.precision);
        xo_fixed_from_arf(w->rung + c * limbs, arb_midref(x), limbs);
        mag_max(w->chance_radius, w->chance_radius, arb_radref(x));
    }
    arb_clear(x);
    bool likely = false;
    for (const wanted_class *a = in->classes_wanted; a < in->classes_wanted + in->sizes.wanted;
         a++) {
        likely |= node < a->cutoff && xo_fixed_top_bit(w->rung + a->class_index * limbs, limbs);
    }
    xo_poisson_binomial_start(&w->rings, likely ? field->players + 1 : field->places);
    bool ok = true;
    for (size_t c = 0; c < field->class_count; c++) {
        for (size_t i = 0; ok && i < field->classes[c].players; i++) {
            xo_poisson_binomial_add(&w->rings, w->rung + c * limbs);
            ok = count_steps(&w->rings, ctx);
        }
    }
    return ok;
}

static bool visit_node(void *data, size_t node, size_t worker, xo_context *ctx) {
    const integral *in = data;
    const parameters *p = &in->sizes;
    workspace *w = &in->spaces[worker];
    ulong size[XO_MOST_LIMBS];
    arb_t x;
    arb_init(x);
    bool ok = count_rings(w, in, node, ctx);
    for (size_t i = 0; ok && i < p->wanted; i++) {
        const wanted_class *a = &in->classes_wanted[i];
        if (node >= a->cutoff) {
            continue;
        }
        arb_mul(x, &in->stacks[a->class_index], &in->rule.weights[node], in->sizes.precision);
        arb_mul_2exp_si(x, x, -a->scale);
        xo_fixed_from_arf(size, arb_midref(x), p->limbs);
        mag_max(w->weight_radius, w->weight_radius, arb_radref(x));
        const xo_fixed_factor weight = {size, false};
        ulong *sums = w->sums + i * p->columns * p->limbs;
        xo_poisson_binomial_remove(&w->rings, w->rung + a->class_index * p->limbs);
        if (in->question->each_place) {
            xo_poisson_binomial_add_places(sums, &weight, &w->rings);
        } else {
            xo_poisson_binomial_add_prize(sums, &weight, in->prizes, &w->rings);
        }
        ok = count_steps(&w->rings, ctx);
    }
    arb_clear(x);
    return ok;
}

static void merge_workspaces(integral *in) {
    const parameters *p = &in->sizes;
    workspace *all = in->spaces;
    for (const workspace *w = all + 1; w < all + in->workers; w++) {
        for (size_t i = 0; i < p->wanted * p->columns * p->limbs; i += p->limbs) {
            mpn_add_n(all->sums + i, all->sums + i, w->sums + i, (mp_size_t)p->limbs);
        }
        mag_max(all->chance_radius, all->chance_radius, w->chance_radius);
        mag_max(all->weight_radius, all->weight_radius, w->weight_radius);
    }
}

void xo_icm_sum_error(mag_t error, const xo_icm_sum_errors *of) {
    mag_t x;
    mag_init(x);
    mag_mul(error, of->entry, of->prize_sizes);
    mag_add(x, of->step, of->chance);
    mag_mul_ui(x, x, 2 * of->players); /* one more clock may turn a prize of 1 into one of -1 */
    mag_add(error, error, x);
    mag_mul_ui(x, of->step, of->places);
    mag_add(error, error, x);
    mag_add(error, error, of->prize);
    mag_add(x, of->step, of->weight);
    mag_mul_ui(x, x, 2 * of->nodes);
    mag_add(error, error, x);
    mag_clear(x);
}

static void bound_sums(mag_t error, const integral *in) {
    const xo_field *field = in->question->field;
    mag_t step, entry;
    mag_init(step);
    mag_init(entry);
    xo_poisson_binomial_step_error(step, &in->spaces->rings);
    xo_poisson_binomial_entry_error(entry, &in->spaces->rings);
    xo_icm_sum_error(error,
                     &(xo_icm_sum_errors){field->players, field->places, in->rule.count,
                                          in->prize_sizes, step, entry, in->spaces->chance_radius,
                                          in->prize_radius, in->spaces->weight_radius});
    mag_clear(step);
    mag_clear(entry);
}

/* The error of the rule, plus P * skipped for the skipped nodes, plus that of the sums in the
 * scale of the result. */
static void bound_result(mag_t error, const mag_t of_sums, const wanted_class *a,
                         const integral *in) {
    const xo_icm_plan *plan = &in->sizes.plan;
    mag_t x;
    mag_init(x);
    arb_get_mag(x, &in->stacks[a->class_index]);
    xo_icm_plan_error(error, plan, x);
    mag_addmul(error, a->skipped, plan->top_prize);
    mag_mul_2exp_si(x, of_sums, a->scale + in->prize_scale);
    mag_add(error, error, x);
    mag_clear(x);
}

static bool set_results(xo_number *const *results, const integral *in, xo_context *ctx) {
    const parameters *p = &in->sizes;
    const xo_doubt doubt = xo_field_ball_doubt(in->question->field);
    const ulong *sum = in->spaces->sums;
    mag_t of_sums;
    fmpz_t units;
    arb_t ball;
    mag_init(of_sums);
    fmpz_init(units);
    arb_init(ball);
    bound_sums(of_sums, in);
    bool ok = true;
    for (const wanted_class *a = in->classes_wanted; ok && a < in->classes_wanted + p->wanted;
         a++) {
        bound_result(arb_radref(ball), of_sums, a, in);
        for (size_t k = 0; ok && k < p->columns; k++, sum += p->limbs) {
            fmpz_set_signed_ui_array(units, sum, (slong)p->limbs);
            arf_set_fmpz(arb_midref(ball), units);
            arf_mul_2exp_si(arb_midref(ball), arb_midref(ball),
                            a->scale + in->prize_scale - p->unit_bits);
            ok = xo_number_set_ball(&results[a->class_index][k], ball, doubt, ctx);
        }
    }
    mag_clear(of_sums);
    fmpz_clear(units);
    arb_clear(ball);
    return ok;
}

static bool integrate(xo_number *const *results, integral *in, xo_context *ctx) {
    prepare(in, ctx);
    ctx->progress = (xo_progress){"integrating ICM to many digits", 0, .total = in->rule.count};
    bool ok = xo_parallel(visit_node, in, in->rule.count, ctx);
    merge_workspaces(in);
    ok = ok && set_results(results, in, ctx);
    release(in);
    return ok;
}

bool xo_icm_fixed_rows(xo_number *const *results, const xo_icm_integrand *question,
                       xo_context *ctx) {
    xo_method_note(&ctx->methods, &IN_FIXED_POINT);
    integral in = {.question = question};
    bool ok = parameters_init(&in.sizes, question, ctx);
    if (ok) {
        ok =
            xo_icm_rule_init(&in.rule, &in.sizes.plan, in.sizes.precision + TIME_GUARD_BITS, ctx) &&
            integrate(results, &in, ctx);
        xo_icm_rule_clear(&in.rule);
    }
    xo_icm_plan_clear(&in.sizes.plan);
    return ok;
}

bool xo_icm_fixed(xo_number *equities, const xo_icm_integrand *question, xo_context *ctx) {
    xo_number **rows = XO_NEW(xo_number *, question->field->class_count);
    for (size_t c = 0; c < question->field->class_count; c++) {
        rows[c] = &equities[c];
    }
    const bool ok = xo_icm_fixed_rows(rows, question, ctx);
    xo_free((void *)rows);
    return ok;
}

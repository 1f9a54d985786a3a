/* At each time of the rule, one sweep tallies all the clocks, and each wanted player's own clock is
 * then divided out, so no table is stored. Sums are whole numbers of units, which makes them the
 * same in any order and on any number of threads. docs/methods/icm-precision.md derives the bound.
 */
#include "models/icm/precise.h"

#include "exact/memory.h"
#include "exact/parallel.h"
#include "models/icm/rule.h"
#include "models/icm/tally.h"

static const xo_method IN_FIXED_POINT = {
    "the trapezoid rule on ICM's integral, in fixed point",
    "the step and both ends are bounded, and each truncation is counted",
    "docs/methods/icm-precision.md"};

enum { TIME_GUARD_BITS = 32, STEPS_PER_OPERATION = 8 };

typedef struct {
    size_t class_index;
    size_t reach;  /* from this time on, the clock has all but surely rung */
    slong scale;   /* s times the sizes of the weights within reach add up to at most 2^this */
    mag_t skipped; /* bounds the sum of s q times the sizes of the other weights */
} asker;

typedef struct {
    xo_tally tally;
    ulong *rung; /* by class */
    ulong *sums; /* by asker and column */
    mag_t chance_radius;
    mag_t weight_radius;
} workspace;

typedef struct {
    const xo_icm_integrand *question;
    xo_icm_plan plan;
    xo_icm_rule rule;
    arb_ptr stacks;
    asker *askers;
    xo_factor *prizes; /* divided by 2^prize_scale */
    ulong *prize_limbs;
    slong prize_scale;
    mag_t prize_sizes; /* the sum of the scaled prizes that one result reads */
    mag_t prize_radius;
    workspace *spaces;
    size_t workers;
} integral;

static void scale_prizes(integral *in) {
    const xo_field *field = in->question->field;
    const size_t limbs = in->plan.limbs;
    in->prizes = XO_NEW(xo_factor, field->places);
    in->prize_limbs = XO_NEW(ulong, field->places * limbs);
    if (in->question->each_place) {
        mag_one(in->prize_sizes);
        return;
    }
    arb_t prize;
    mag_t size;
    arb_init(prize);
    mag_init(size);
    in->prize_scale = fmpz_get_si(MAG_EXPREF(in->plan.nodes.top_prize));
    for (size_t k = 0; k < field->places; k++) {
        xo_number_ball(prize, &field->prizes[k], in->plan.precision);
        arb_mul_2exp_si(prize, prize, -in->prize_scale);
        in->prizes[k] = (xo_factor){in->prize_limbs + k * limbs, arf_sgn(arb_midref(prize)) < 0};
        xo_share_of_arf(in->prizes[k].size, arb_midref(prize), limbs);
        arb_get_mag(size, prize);
        mag_add(in->prize_sizes, in->prize_sizes, size);
        mag_max(in->prize_radius, in->prize_radius, arb_radref(prize));
    }
    arb_clear(prize);
    mag_clear(size);
}

static void find_reach(asker *a, const integral *in) {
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
        if (a->reach == j && mag_get_d(x) < (double)in->plan.negligible) {
            a->reach++;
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
    const xo_icm_plan *p = &in->plan;
    in->stacks = _arb_vec_init((slong)field->class_count);
    in->askers = XO_NEW(asker, p->wanted);
    asker *next = in->askers;
    for (size_t c = 0; c < field->class_count; c++) {
        xo_number_ball(&in->stacks[c], field->classes[c].stack,
                       in->plan.precision + TIME_GUARD_BITS);
        if (!field->classes[c].unwanted) {
            next->class_index = c;
            find_reach(next++, in);
        }
    }
    scale_prizes(in);
    in->workers = xo_workers(in->rule.count, ctx);
    in->spaces = XO_NEW(workspace, in->workers);
    for (workspace *w = in->spaces; w < in->spaces + in->workers; w++) {
        xo_tally_init(&w->tally, field->players, field->places, p->limbs,
                      p->unit_bits - p->negligible);
        w->rung = XO_NEW(ulong, field->class_count * p->limbs);
        w->sums = XO_NEW(ulong, p->wanted * p->columns * p->limbs);
    }
}

static void release(integral *in) {
    for (workspace *w = in->spaces; w < in->spaces + in->workers; w++) {
        xo_tally_clear(&w->tally);
        xo_free(w->rung);
        xo_free(w->sums);
        mag_clear(w->chance_radius);
        mag_clear(w->weight_radius);
    }
    for (size_t i = 0; i < in->plan.wanted; i++) {
        mag_clear(in->askers[i].skipped);
    }
    xo_free(in->spaces);
    xo_free(in->askers);
    xo_free(in->prizes);
    xo_free(in->prize_limbs);
    mag_clear(in->prize_sizes);
    mag_clear(in->prize_radius);
    _arb_vec_clear(in->stacks, (slong)in->question->field->class_count);
}

/* Counts the steps taken since the last call. */
static bool count_steps(xo_tally *tally, xo_context *ctx) {
    const uint64_t operations = 1 + tally->steps / STEPS_PER_OPERATION;
    tally->steps = 0;
    return xo_work(ctx, operations);
}

static bool tally_clocks(workspace *w, const integral *in, size_t node, xo_context *ctx) {
    const xo_field *field = in->question->field;
    const size_t limbs = in->plan.limbs;
    arb_t x;
    arb_init(x);
    for (size_t c = 0; c < field->class_count; c++) {
        arb_mul(x, &in->stacks[c], &in->rule.times[node], in->plan.precision);
        arb_neg(x, x);
        arb_expm1(x, x, in->plan.precision);
        xo_share_of_arf(w->rung + c * limbs, arb_midref(x), limbs);
        mag_max(w->chance_radius, w->chance_radius, arb_radref(x));
    }
    arb_clear(x);
    bool likely = false;
    for (const asker *a = in->askers; a < in->askers + in->plan.wanted; a++) {
        likely |= node < a->reach && xo_share_is_likely(w->rung + a->class_index * limbs, limbs);
    }
    xo_tally_start(&w->tally, likely ? field->players + 1 : field->places);
    bool ok = true;
    for (size_t c = 0; c < field->class_count; c++) {
        for (size_t i = 0; ok && i < field->classes[c].players; i++) {
            xo_tally_add(&w->tally, w->rung + c * limbs);
            ok = count_steps(&w->tally, ctx);
        }
    }
    return ok;
}

static bool visit_node(void *data, size_t node, size_t worker, xo_context *ctx) {
    const integral *in = data;
    const xo_icm_plan *p = &in->plan;
    workspace *w = &in->spaces[worker];
    ulong size[XO_MOST_LIMBS];
    arb_t x;
    arb_init(x);
    bool ok = tally_clocks(w, in, node, ctx);
    for (size_t i = 0; ok && i < p->wanted; i++) {
        const asker *a = &in->askers[i];
        if (node >= a->reach) {
            continue;
        }
        arb_mul(x, &in->stacks[a->class_index], &in->rule.weights[node], in->plan.precision);
        arb_mul_2exp_si(x, x, -a->scale);
        xo_share_of_arf(size, arb_midref(x), p->limbs);
        mag_max(w->weight_radius, w->weight_radius, arb_radref(x));
        const xo_factor weight = {size, arf_sgn(arb_midref(x)) < 0};
        ulong *sums = w->sums + i * p->columns * p->limbs;
        xo_tally_silence(&w->tally, w->rung + a->class_index * p->limbs);
        if (in->question->each_place) {
            xo_tally_add_places(sums, &weight, &w->tally);
        } else {
            xo_tally_add_prize(sums, &weight, in->prizes, &w->tally);
        }
        ok = count_steps(&w->tally, ctx);
    }
    arb_clear(x);
    return ok;
}

static void merge_workspaces(integral *in) {
    const xo_icm_plan *p = &in->plan;
    workspace *all = in->spaces;
    for (const workspace *w = all + 1; w < all + in->workers; w++) {
        for (size_t i = 0; i < p->wanted * p->columns * p->limbs; i += p->limbs) {
            mpn_add_n(all->sums + i, all->sums + i, w->sums + i, (mp_size_t)p->limbs);
        }
        mag_max(all->chance_radius, all->chance_radius, w->chance_radius);
        mag_max(all->weight_radius, all->weight_radius, w->weight_radius);
    }
}

/* The error of a sum, in which the weights and prizes are scaled to at most 1. */
static void bound_sums(mag_t error, const integral *in) {
    const xo_field *field = in->question->field;
    mag_t step;
    mag_t x;
    mag_init(step);
    mag_init(x);
    xo_tally_step_error(step, &in->spaces->tally);
    xo_tally_level_error(error, &in->spaces->tally);
    mag_mul(error, error, in->prize_sizes);
    mag_add(x, step, in->spaces->chance_radius);
    mag_mul_ui(x, x, 2 * field->players); /* one more clock may turn a prize of 1 into one of -1 */
    mag_add(error, error, x);
    mag_mul_ui(x, step, field->places);
    mag_add(error, error, x);
    mag_add(error, error, in->prize_radius);
    mag_add(x, step, in->spaces->weight_radius);
    mag_mul_ui(x, x, 2 * in->rule.count);
    mag_add(error, error, x);
    mag_add(error, error, in->rule.fold_error);
    mag_clear(step);
    mag_clear(x);
}

static void bound_result(mag_t error, const mag_t of_sums, const asker *a, const integral *in) {
    const xo_icm_nodes *nodes = &in->plan.nodes;
    mag_t size;
    mag_t x;
    mag_init(size);
    mag_init(x);
    mag_add_ui_2exp_si(size, a->skipped, 1, a->scale);
    mag_mul(size, size, nodes->top_prize);
    xo_icm_nodes_error(error, nodes, in->question->field->classes[a->class_index].stack, size);
    mag_addmul(error, a->skipped, nodes->top_prize);
    mag_mul_2exp_si(x, of_sums, a->scale + in->prize_scale);
    mag_add(error, error, x);
    mag_clear(size);
    mag_clear(x);
}

static bool set_results(xo_number *const *results, const integral *in, xo_context *ctx) {
    const xo_icm_plan *p = &in->plan;
    const xo_doubt doubt = in->question->field->doubt ? in->question->field->doubt : XO_ROUNDED;
    const ulong *sum = in->spaces->sums;
    mag_t of_sums;
    fmpz_t units;
    arb_t ball;
    mag_init(of_sums);
    fmpz_init(units);
    arb_init(ball);
    bound_sums(of_sums, in);
    bool ok = true;
    for (const asker *a = in->askers; ok && a < in->askers + p->wanted; a++) {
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

bool xo_icm_precise_rows(xo_number *const *results, const xo_icm_integrand *question,
                         xo_context *ctx) {
    xo_method_note(&ctx->methods, &IN_FIXED_POINT);
    integral in = {.question = question};
    bool ok = xo_icm_plan_init(&in.plan, question, ctx);
    if (ok) {
        ok = xo_icm_rule_init(&in.rule, &in.plan.nodes, in.plan.rule_accuracy,
                              in.plan.precision + TIME_GUARD_BITS, ctx) &&
             integrate(results, &in, ctx);
        xo_icm_rule_clear(&in.rule);
    }
    xo_icm_nodes_clear(&in.plan.nodes);
    return ok;
}

bool xo_icm_precise(xo_number *equities, const xo_icm_integrand *question, xo_context *ctx) {
    xo_number **rows = XO_NEW(xo_number *, question->field->class_count);
    for (size_t c = 0; c < question->field->class_count; c++) {
        rows[c] = &equities[c];
    }
    const bool ok = xo_icm_precise_rows(rows, question, ctx);
    xo_free((void *)rows);
    return ok;
}

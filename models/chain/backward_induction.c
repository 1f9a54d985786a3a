/* Fractions are whole numbers over one denominator, so that a step takes no gcd. A step that
 * changes nothing ends the work, since every later one would repeat it. */
#include "models/chain/backward_induction.h"

#include "models/chain/arithmetic.h"

#include <assert.h>
#include <flint/fmpz_vec.h>
#include <math.h>

static const xo_method BACKWARD = {"backward induction over the steps",
                                   "none in fractions; otherwise ball arithmetic",
                                   "docs/methods/policies.md"};

/* The cost of all the steps is judged only after a trial, since a fixed point may come early. */
enum { TRIAL_SHARE = 8, TRIAL_ARROWS = 30000000, STEP_WORK = 16, PRODUCT_WORK = 20 };

static xo_id_range open_choices(const xo_finite_horizon *problem, uint32_t state) {
    return problem->held && problem->held[state] ? (xo_id_range){0, 0}
                                                 : xo_chain_choices(problem->chain, state);
}

static const xo_number *end_value(const xo_finite_horizon *problem, uint32_t state) {
    const bool target = problem->targets && problem->targets[state];
    return problem->ends ? &problem->ends[state]
                         : xo_chain_number(problem->chain, target ? XO_ONE_ID : XO_ZERO_ID);
}

static xo_number_id amount_of(const xo_finite_horizon *problem, uint32_t arrow) {
    return xo_chain_amount(problem->chain, problem->reward, arrow);
}

static double step_size(const xo_finite_horizon *problem) {
    return (double)problem->chain->arrows.count + xo_chain_state_count(problem->chain) + STEP_WORK;
}

typedef struct {
    fmpz *now, *next; /* for each state, over the denominator */
    fmpz *weights;    /* for each number id that is a chance, over the scale */
    fmpz *amounts;    /* for each that is an amount, over the first denominator */
    fmpz_t denominator, scale;
    fmpz_t growth; /* of the denominator since the first */
    fmpz_t sum, term;
} fractions;

static bool too_long(xo_context *ctx) {
    return xo_imprecise(ctx, XO_ROUNDED, "the fractions of this many steps are too long");
}

/* Makes `common` a multiple of the denominator of x. Imprecise unless it stays short. */
static bool take_in(fmpz_t common, const xo_number *x, xo_context *ctx) {
    fmpz_lcm(common, common, fmpq_denref(x->fraction));
    return (xo_number_is_exact(x) && xo_exact_is_cheap(ctx, (double)fmpz_bits(common), 0)) ||
           too_long(ctx);
}

static bool start_fractions(fractions *f, const xo_finite_horizon *problem, xo_context *ctx) {
    const xo_chain *chain = problem->chain;
    for (uint32_t arrow = 0; arrow < chain->arrows.count; arrow++) {
        fmpz_one(&f->weights[chain->arrows.items[arrow].chance]);
        fmpz_one(&f->amounts[amount_of(problem, arrow)]);
    }
    bool ok = true;
    for (xo_number_id id = 0; ok && id < chain->numbers.count; id++) {
        const xo_number *x = xo_chain_number(chain, id);
        ok = (fmpz_is_zero(&f->weights[id]) || take_in(f->scale, x, ctx)) &&
             (fmpz_is_zero(&f->amounts[id]) || take_in(f->denominator, x, ctx));
    }
    for (uint32_t state = 0; ok && state < xo_chain_state_count(chain); state++) {
        ok = take_in(f->denominator, end_value(problem, state), ctx);
    }
    for (xo_number_id id = 0; ok && id < chain->numbers.count; id++) {
        if (!fmpz_is_zero(&f->weights[id])) {
            xo_numerator_over(&f->weights[id], xo_chain_number(chain, id)->fraction, f->scale);
        }
        if (!fmpz_is_zero(&f->amounts[id])) {
            xo_numerator_over(&f->amounts[id], xo_chain_number(chain, id)->fraction,
                              f->denominator);
        }
    }
    for (uint32_t state = 0; ok && state < xo_chain_state_count(chain); state++) {
        xo_numerator_over(&f->now[state], end_value(problem, state)->fraction, f->denominator);
    }
    return ok;
}

static void sum_fractions(fractions *f, const xo_finite_horizon *problem, xo_id_range arrows) {
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = problem->chain->arrows.items[i];
        if (arrow.target != XO_STOP) {
            (i == arrows.first ? fmpz_mul : fmpz_addmul)(f->sum, &f->now[arrow.target],
                                                         &f->weights[arrow.chance]);
        } else if (i == arrows.first) {
            fmpz_zero(f->sum);
        }
        if (amount_of(problem, i) != XO_ZERO_ID) {
            fmpz_mul(f->term, &f->amounts[amount_of(problem, i)], &f->weights[arrow.chance]);
            fmpz_addmul(f->sum, f->term, f->growth);
        }
    }
}

/* Takes one step back, and says whether a value moved. */
static bool step_fractions(fractions *f, const xo_finite_horizon *problem) {
    bool moved = false;
    for (uint32_t state = 0; state < xo_chain_state_count(problem->chain); state++) {
        const xo_id_range choices = open_choices(problem, state);
        fmpz *best = &f->next[state];
        for (uint32_t choice = choices.first; choice < choices.end; choice++) {
            sum_fractions(f, problem, xo_choice_arrows(problem->chain, choice));
            if (choice == choices.first || fmpz_cmp(f->sum, best) * problem->sense > 0) {
                fmpz_swap(best, f->sum);
            }
        }
        if (choices.first == choices.end) {
            fmpz_mul(best, &f->now[state], f->scale);
        } else if (!moved) {
            fmpz_mul(f->term, &f->now[state], f->scale);
            moved = !fmpz_equal(f->term, best);
        }
    }
    fmpz *past = f->now;
    f->now = f->next;
    f->next = past;
    fmpz_mul(f->denominator, f->denominator, f->scale);
    fmpz_mul(f->growth, f->growth, f->scale);
    return moved;
}

static bool follow_fractions(fractions *f, const xo_finite_horizon *problem, xo_context *ctx) {
    const double growth = fmpz_dlog(f->scale) / log(2);
    double spent = 0;
    bool moved = true;
    for (uint64_t step = 0; moved && step < problem->steps; step++) {
        const bool trial =
            spent < fmin(ctx->effort.exact_work / TRIAL_SHARE, (double)TRIAL_ARROWS * PRODUCT_WORK);
        const double judged = trial ? 1 : (double)(problem->steps - step);
        const double bits = (double)fmpz_bits(f->denominator) + judged * growth;
        const double work =
            step_size(problem) * (PRODUCT_WORK + (bits / 64 + 1) * (growth / 64 + 1));
        if (!xo_exact_is_cheap(ctx, bits, spent + judged * work) ||
            judged * step_size(problem) > (double)XO_MOST_STEP_WORK) {
            return too_long(ctx);
        }
        ctx->progress = (xo_progress){"taking steps", step, .total = problem->steps};
        if (!xo_work(ctx, 1 + (uint64_t)work / (uint64_t)ctx->effort.precision)) {
            return false;
        }
        spent += work;
        moved = step_fractions(f, problem);
    }
    return true;
}

static bool in_fractions(xo_number *out, const xo_finite_horizon *problem, xo_id_range wanted,
                         xo_context *ctx) {
    const slong states = xo_chain_state_count(problem->chain);
    const slong numbers = (slong)problem->chain->numbers.count;
    fractions f = {_fmpz_vec_init(states),
                   _fmpz_vec_init(states),
                   _fmpz_vec_init(numbers),
                   _fmpz_vec_init(numbers),
                   .denominator = {1},
                   .scale = {1},
                   .growth = {1}};
    bool ok = start_fractions(&f, problem, ctx) && follow_fractions(&f, problem, ctx);
    for (uint32_t state = wanted.first; ok && state < wanted.end; state++) {
        xo_number *value = &out[state - wanted.first];
        xo_number_set_si(value, 0);
        fmpq_set_fmpz_frac(value->fraction, &f.now[state], f.denominator);
        ok = xo_work(ctx, 1);
    }
    _fmpz_vec_clear(f.now, states);
    _fmpz_vec_clear(f.next, states);
    _fmpz_vec_clear(f.weights, numbers);
    _fmpz_vec_clear(f.amounts, numbers);
    fmpz_clear(f.denominator);
    fmpz_clear(f.scale);
    fmpz_clear(f.growth);
    fmpz_clear(f.sum);
    fmpz_clear(f.term);
    return ok;
}

typedef struct {
    arb_ptr now, next; /* for each state */
    arb_ptr numbers;   /* by id */
    arb_t sum;
    slong precision;
} balls;

static void sum_balls(balls *b, const xo_finite_horizon *problem, xo_id_range arrows) {
    arb_zero(b->sum);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = problem->chain->arrows.items[i];
        if (arrow.target != XO_STOP && arrow.chance == XO_ONE_ID) {
            arb_set(b->sum, &b->now[arrow.target]);
        } else if (arrow.target != XO_STOP) {
            arb_addmul(b->sum, &b->numbers[arrow.chance], &b->now[arrow.target], b->precision);
        }
        if (amount_of(problem, i) != XO_ZERO_ID) {
            arb_addmul(b->sum, &b->numbers[arrow.chance], &b->numbers[amount_of(problem, i)],
                       b->precision);
        }
    }
}

/* |max(x, y) - max(a, b)| <= max(|x - a|, |y - b|), and likewise for min. */
static void keep_better(arb_t best, arb_t other, xo_sense sense) {
    const bool close = arb_overlaps(best, other);
    if (arf_cmp(arb_midref(other), arb_midref(best)) * sense > 0) {
        arb_swap(best, other);
    }
    if (close) {
        mag_max(arb_radref(best), arb_radref(best), arb_radref(other));
    }
}

static bool step_balls(balls *b, const xo_finite_horizon *problem) {
    bool moved = false;
    for (uint32_t state = 0; state < xo_chain_state_count(problem->chain); state++) {
        const xo_id_range choices = open_choices(problem, state);
        if (choices.first == choices.end) {
            arb_set(&b->next[state], &b->now[state]);
        }
        for (uint32_t choice = choices.first; choice < choices.end; choice++) {
            sum_balls(b, problem, xo_choice_arrows(problem->chain, choice));
            if (choice == choices.first) {
                arb_swap(&b->next[state], b->sum);
            } else {
                keep_better(&b->next[state], b->sum, problem->sense);
            }
        }
        moved = moved || !arb_equal(&b->next[state], &b->now[state]);
    }
    arb_ptr past = b->now;
    b->now = b->next;
    b->next = past;
    return moved;
}

static bool follow_balls(balls *b, const xo_finite_horizon *problem, xo_context *ctx) {
    const bool too_many = (double)problem->steps * step_size(problem) > (double)XO_MOST_STEP_WORK;
    bool moved = true;
    for (uint64_t step = 0; moved && step < problem->steps; step++) {
        if (too_many && (double)step * step_size(problem) > TRIAL_ARROWS) {
            return xo_fail(ctx, XO_LIMIT,
                           "looking ahead so many steps passes the limit of %lld arrows taken",
                           XO_MOST_STEP_WORK) ||
                   xo_cure(ctx, "ask about fewer steps, or about all of play");
        }
        ctx->progress = (xo_progress){"taking steps", step, .total = problem->steps};
        if (!xo_work(ctx, (uint64_t)step_size(problem))) {
            return false;
        }
        moved = step_balls(b, problem);
    }
    return true;
}

static bool in_balls(xo_number *out, const xo_finite_horizon *problem, xo_id_range wanted,
                     xo_context *ctx) {
    const uint32_t states = xo_chain_state_count(problem->chain);
    const slong numbers = (slong)problem->chain->numbers.count;
    balls b = {_arb_vec_init(states), _arb_vec_init(states), _arb_vec_init(numbers),
               .precision = ctx->effort.precision};
    xo_doubt doubt = problem->chain->doubt;
    for (xo_number_id id = 0; id < numbers; id++) {
        xo_number_ball(&b.numbers[id], xo_chain_number(problem->chain, id), b.precision);
    }
    for (uint32_t state = 0; state < states; state++) {
        xo_number_ball(&b.now[state], end_value(problem, state), b.precision);
        doubt |= end_value(problem, state)->doubt;
    }
    bool ok = follow_balls(&b, problem, ctx);
    for (uint32_t state = wanted.first; ok && state < wanted.end; state++) {
        ok = xo_set_from_balls(&out[state - wanted.first], &b.now[state], doubt, ctx);
    }
    _arb_vec_clear(b.now, states);
    _arb_vec_clear(b.next, states);
    _arb_vec_clear(b.numbers, numbers);
    arb_clear(b.sum);
    return ok;
}

bool xo_backward_induction(xo_number *out, const xo_finite_horizon *problem, xo_id_range wanted,
                           xo_context *ctx) {
    assert(problem->steps <= XO_MOST_STEPS && wanted.end <= xo_chain_state_count(problem->chain));
    const xo_progress outer = ctx->progress;
    xo_method_note(&ctx->methods, &BACKWARD);
    const bool ok = in_fractions(out, problem, wanted, ctx) ||
                    (ctx->failure.status == XO_IMPRECISE && in_balls(out, problem, wanted, ctx));
    ctx->progress = outer;
    return ok;
}

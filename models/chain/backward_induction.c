/* Fractions are whole numbers over one denominator, so that a step takes no gcd. A step that
 * changes nothing ends the work, since every later one would repeat it. */
#include "models/chain/backward_induction.h"

#include "models/chain/arithmetic.h"
#include "models/chain/horizon.h"
#include "models/chain/long_horizon.h"
#include "models/chain/tracked.h"

#include <assert.h>
#include <flint/fmpz_vec.h>
#include <flint/ulong_extras.h>
#include <math.h>

static const xo_method BACKWARD = {"backward induction over the steps",
                                   "none in fractions; otherwise balls, or a count of roundings",
                                   "docs/methods/policies.md"};

/* The cost of all the steps is judged only after a trial, since a fixed point may come early. */
enum { TRIAL_SHARE = 8, TRIAL_ARROWS = 30000000, STEP_WORK = 16, PRODUCT_WORK = 20 };

/* No more than XO_MOST_STEP_WORK steps are taken, so exponents stay far within a word. */
enum { FLOAT_BITS = 1 << 16 };

/* So many steps cost more than finding the chance over all of play. */
enum { LEAST_LONG_STEPS = 4096 };
enum { SQUARING_WORK = 4 }; /* of a product of balls, where an arrow in floats is 1 */

enum { FIRST_PERIOD = 60, SPARE_BITS = 8 };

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

/* ---- Steps in fractions ---- */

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

/* ---- Rounded steps: in balls, or in wide floats where nothing is negative ---- */

typedef struct {
    arb_ptr now, next; /* for each state */
    arb_ptr numbers;   /* by id */
    arb_t sum;
    slong precision;
} balls;

/* The precision is set. */
static void balls_init(balls *b, const xo_finite_horizon *problem) {
    const xo_chain *chain = problem->chain;
    b->now = _arb_vec_init(xo_chain_state_count(chain));
    b->next = _arb_vec_init(xo_chain_state_count(chain));
    b->numbers = _arb_vec_init((slong)chain->numbers.count);
    for (xo_number_id id = 0; id < chain->numbers.count; id++) {
        xo_number_ball(&b->numbers[id], xo_chain_number(chain, id), b->precision);
    }
    for (uint32_t state = 0; state < xo_chain_state_count(chain); state++) {
        xo_number_ball(&b->now[state], end_value(problem, state), b->precision);
    }
}

static void balls_clear(balls *b, const xo_finite_horizon *problem) {
    if (b->now) {
        _arb_vec_clear(b->now, xo_chain_state_count(problem->chain));
        _arb_vec_clear(b->next, xo_chain_state_count(problem->chain));
        _arb_vec_clear(b->numbers, (slong)problem->chain->numbers.count);
        arb_clear(b->sum);
    }
}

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

/* Every operation rounds down, and sums, products, max and min keep a relative error. So a value
 * that has been through k roundings is at least (1 - 2^-XO_WIDE_BITS)^k of the truth. */
typedef struct {
    xo_wide *now, *next; /* for each state, and XO_STOP; NULL when balls are used */
    xo_wide *numbers;    /* by id */
    xo_wide *earnings;   /* the mean amount of each choice */
    uint32_t widest;     /* choice, in arrows */
} floats;

/* False unless x is exact and not negative, and so short that no exponent overflows. */
static bool read_float(xo_wide *out, const xo_number *x) {
    if (!xo_number_is_exact(x) || fmpq_sgn(x->fraction) < 0 || xo_number_bits(x) > FLOAT_BITS) {
        return false;
    }
    arf_t rounded;
    arf_init(rounded);
    arf_set_fmpq(rounded, x->fraction, (slong)2 * FLINT_BITS, ARF_RND_DOWN);
    *out = xo_wide_of_arf(rounded);
    arf_clear(rounded);
    return true;
}

static void floats_clear(floats *f) {
    xo_free(f->now);
    xo_free(f->next);
    xo_free(f->numbers);
    xo_free(f->earnings);
    *f = (floats){0};
}

/* Leaves it zeroed unless floats can hold the problem. */
static void floats_init(floats *f, const xo_finite_horizon *problem) {
    const xo_chain *chain = problem->chain;
    const uint32_t states = xo_chain_state_count(chain);
    *f = (floats){XO_NEW(xo_wide, states + 1), XO_NEW(xo_wide, states + 1),
                  XO_NEW(xo_wide, chain->numbers.count),
                  .earnings = XO_NEW(xo_wide, xo_chain_choice_count(chain) + 1)};
    bool fits = true;
    for (xo_number_id id = 0; fits && id < chain->numbers.count; id++) {
        fits = read_float(&f->numbers[id], xo_chain_number(chain, id));
    }
    for (uint32_t state = 0; fits && state < states; state++) {
        fits = read_float(&f->now[state], end_value(problem, state));
    }
    for (uint32_t choice = 0; fits && choice < xo_chain_choice_count(chain); choice++) {
        const xo_id_range arrows = xo_choice_arrows(chain, choice);
        f->widest = FLINT_MAX(f->widest, arrows.end - arrows.first);
        for (uint32_t i = arrows.first; i < arrows.end; i++) {
            const xo_wide chance = f->numbers[chain->arrows.items[i].chance];
            f->earnings[choice] = xo_wide_add(
                f->earnings[choice], xo_wide_mul(chance, f->numbers[amount_of(problem, i)]));
        }
    }
    if (!fits) {
        floats_clear(f);
    }
}

static inline bool is_below(xo_wide a, xo_wide b) {
    return a.high && b.high && a.exponent != b.exponent ? a.exponent < b.exponent
                                                        : xo_wide_mantissa(a) < xo_wide_mantissa(b);
}

static inline xo_wide sum_floats(const floats *f, const xo_chain *chain, uint32_t choice) {
    const xo_id_range arrows = xo_choice_arrows(chain, choice);
    xo_wide sum = f->earnings[choice];
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_number_id chance = chain->arrows.items[i].chance;
        const xo_wide value = f->now[xo_arrow_slot(chain, i)];
        sum =
            xo_wide_add(sum, chance == XO_ONE_ID ? value : xo_wide_mul(f->numbers[chance], value));
    }
    return sum;
}

static bool step_floats(floats *f, const xo_finite_horizon *problem) {
    const uint32_t states = xo_chain_state_count(problem->chain);
    for (uint32_t state = 0; state < states; state++) {
        const xo_id_range choices = open_choices(problem, state);
        xo_wide best = f->now[state];
        for (uint32_t choice = choices.first; choice < choices.end; choice++) {
            const xo_wide sum = sum_floats(f, problem->chain, choice);
            if (choice == choices.first || is_below(best, sum) == (problem->sense == XO_MAXIMIZE)) {
                best = sum;
            }
        }
        f->next[state] = best;
    }
    xo_wide *past = f->now;
    f->now = f->next;
    f->next = past;
    return memcmp(f->now, f->next, states * sizeof *f->now) != 0;
}

typedef struct {
    const xo_finite_horizon *problem;
    balls balls;
    floats floats;
    uint64_t taken; /* steps */
} induction;

/* In a step, a term is rounded in reading its chance, in its product, and in at most w sums, where
 * w is the widest choice. An amount starts with w + 3 roundings and an end value with 1. So after
 * n steps k <= (n + 1) (w + 3), and as k u <= 1/2, the truth is at most 1 + 2 k u times the float.
 * A chance that has come to 1 from below is exact. */
static void enclose(arb_t out, const induction *run, uint32_t state) {
    const xo_finite_horizon *problem = run->problem;
    if (!run->floats.now) {
        arb_set(out, &run->balls.now[state]);
        return;
    }
    xo_wide_to_arf(arb_midref(out), run->floats.now[state]);
    mag_t roundings;
    mag_init(roundings);
    if (!arf_is_one(arb_midref(out)) || problem->reward != XO_NO_REWARD || problem->ends) {
        mag_set_ui(roundings, run->taken + 1);
        mag_mul_ui(roundings, roundings, (ulong)run->floats.widest + 3);
    }
    arf_get_mag(arb_radref(out), arb_midref(out));
    mag_mul(arb_radref(out), arb_radref(out), roundings);
    mag_mul_2exp_si(arb_radref(out), arb_radref(out), 1 - XO_WIDE_BITS);
    mag_clear(roundings);
}

/* A step that changes nothing counts as all that are left. */
static bool take_rounded_steps(induction *run, uint64_t count, xo_context *ctx) {
    const xo_finite_horizon *problem = run->problem;
    const bool too_many = (double)problem->steps * step_size(problem) > (double)XO_MOST_STEP_WORK;
    for (const uint64_t end = run->taken + count; run->taken < FLINT_MIN(end, problem->steps);) {
        if (too_many && (double)run->taken * step_size(problem) > TRIAL_ARROWS) {
            return xo_fail(ctx, XO_LIMIT,
                           "looking ahead so many steps passes the limit of %lld arrows taken",
                           XO_MOST_STEP_WORK) ||
                   xo_cure(ctx, "ask about fewer steps, or about all of play");
        }
        ctx->progress = (xo_progress){"taking steps", run->taken, .total = problem->steps};
        if (!xo_work(ctx, (uint64_t)step_size(problem))) {
            return false;
        }
        const bool moved =
            run->floats.now ? step_floats(&run->floats, problem) : step_balls(&run->balls, problem);
        run->taken = moved ? run->taken + 1 : problem->steps;
    }
    return true;
}

/* ---- Extrapolation ---- */

/* A step keeps the order of two lists of values, and a constant added to all of them, XO_STOP's
 * included. So if p steps have changed each value by an amount in [a, b], so do the next p, and m
 * periods of p steps change it by an amount in [m a, m b]. */

static bool can_stop(const xo_chain *chain) {
    bool stops = false;
    for (size_t arrow = 0; !stops && arrow < chain->arrows.count; arrow++) {
        stops = chain->arrows.items[arrow].target == XO_STOP;
    }
    return stops;
}

/* A ball that holds the change of every value. */
static void bound_changes(arb_t out, const induction *run, arb_srcptr before) {
    const slong precision = 2 * run->balls.precision;
    arb_t change;
    arf_t low, high, end;
    arb_init(change);
    arf_init(low);
    arf_init(high);
    arf_init(end);
    if (!can_stop(run->problem->chain)) {
        arf_pos_inf(low);
        arf_neg_inf(high);
    }
    for (uint32_t state = 0; state < xo_chain_state_count(run->problem->chain); state++) {
        enclose(change, run, state);
        arb_sub(change, change, &before[state], precision);
        arb_get_lbound_arf(end, change, precision);
        arf_min(low, low, end);
        arb_get_ubound_arf(end, change, precision);
        arf_max(high, high, end);
    }
    arb_set_interval_arf(out, low, high, precision);
    arb_clear(change);
    arf_clear(low);
    arf_clear(high);
    arf_clear(end);
}

/* Whether each wanted value is as accurate as the effort asks, with `rest` added. */
static bool is_narrow(const induction *run, const arb_t rest, xo_id_range wanted,
                      const xo_context *ctx) {
    arb_t value;
    arb_init(value);
    bool narrow = true;
    for (uint32_t state = wanted.first; narrow && state < wanted.end; state++) {
        const xo_id_range choices = open_choices(run->problem, state);
        enclose(value, run, state);
        arb_add(value, value, rest, run->balls.precision);
        narrow = choices.first == choices.end ||
                 arb_rel_accuracy_bits(value) >= ctx->effort.accuracy + SPARE_BITS;
    }
    arb_clear(value);
    return narrow;
}

/* Play may repeat itself with any period, so this is a multiple of the least numbers: of as many as
 * keep it within the steps taken. */
static uint64_t choose_period(uint64_t taken) {
    uint64_t period = FIRST_PERIOD;
    for (uint64_t factor = 2; period / n_gcd(period, factor) * factor <= taken; factor++) {
        period = period / n_gcd(period, factor) * factor;
    }
    return period;
}

/* Takes steps until `rest`, which starts as 0, can stand for what the others would add. */
static bool follow(arb_t rest, induction *run, xo_id_range wanted, xo_context *ctx) {
    const uint64_t steps = run->problem->steps;
    const uint32_t states = xo_chain_state_count(run->problem->chain);
    arb_ptr before = steps > (uint64_t)4 * FIRST_PERIOD ? _arb_vec_init(states) : NULL;
    bool ok = true;
    while (ok && run->taken < steps) {
        const uint64_t period = choose_period(run->taken);
        const uint64_t periods = (steps - run->taken) / period;
        if (!before || periods < 3) {
            ok = take_rounded_steps(run, steps - run->taken, ctx);
            break;
        }
        /* The tries are spaced by a share of the steps taken, so that they cost little. */
        const uint64_t skipped = FLINT_MIN(run->taken / 4 / period, periods - 2);
        ok = take_rounded_steps(run, (steps - run->taken) % period + skipped * period, ctx);
        for (uint32_t state = 0; state < states; state++) {
            enclose(&before[state], run, state);
        }
        ok = ok && take_rounded_steps(run, period, ctx);
        bound_changes(rest, run, before);
        arb_mul_ui(rest, rest, (steps - run->taken) / period, run->balls.precision);
        if (is_narrow(run, rest, wanted, ctx)) {
            break;
        }
        arb_zero(rest);
    }
    if (before) {
        _arb_vec_clear(before, states);
    }
    return ok;
}

static bool with_rounding(xo_number *out, const xo_finite_horizon *problem, xo_id_range wanted,
                          xo_context *ctx) {
    const uint32_t states = xo_chain_state_count(problem->chain);
    induction run = {problem, .balls.precision = ctx->effort.precision};
    if (ctx->effort.precision <= XO_WIDE_BITS) {
        floats_init(&run.floats, problem);
    }
    if (!run.floats.now) {
        balls_init(&run.balls, problem);
    }
    xo_doubt doubt = problem->chain->doubt;
    for (uint32_t state = 0; state < states; state++) {
        doubt |= end_value(problem, state)->doubt;
    }
    arb_t rest, value;
    arb_init(rest);
    arb_init(value);
    bool ok = follow(rest, &run, wanted, ctx);
    for (uint32_t state = wanted.first; ok && state < wanted.end; state++) {
        const xo_id_range choices = open_choices(problem, state);
        enclose(value, &run, state);
        if (choices.first < choices.end) {
            arb_add(value, value, rest, ctx->effort.precision);
        }
        ok = xo_set_from_balls(&out[state - wanted.first], value, doubt, ctx);
    }
    arb_clear(rest);
    arb_clear(value);
    balls_clear(&run.balls, problem);
    floats_clear(&run.floats);
    return ok;
}

/* ---- One start's chance of a target within very many steps ---- */

static bool is_long_reach(const xo_finite_horizon *problem, xo_id_range wanted) {
    return problem->steps >= LEAST_LONG_STEPS && wanted.end - wanted.first == 1 &&
           problem->targets && problem->held == problem->targets && !problem->ends &&
           problem->reward == XO_NO_REWARD;
}

/* With no choice to make a step is linear, and a small matrix is better squared. */
static bool is_worth_squaring(const xo_finite_horizon *problem) {
    const uint32_t states = xo_chain_state_count(problem->chain);
    bool linear = true;
    for (uint32_t state = 0; linear && state < states; state++) {
        const xo_id_range choices = xo_chain_choices(problem->chain, state);
        linear = choices.end - choices.first <= 1;
    }
    const double squaring = SQUARING_WORK * pow(states, 3) * log2((double)problem->steps);
    return linear && squaring < fmin((double)problem->steps * (double)problem->chain->arrows.count,
                                     (double)XO_MOST_STEP_WORK);
}

/* Imprecise if neither the chance over all of play nor squaring serves. */
static bool reach_at_length(xo_number *out, const xo_finite_horizon *problem, uint32_t start,
                            xo_context *ctx) {
    const xo_targets goal = {problem->targets, false};
    const xo_policy_question question = {problem->chain, start, problem->sense, XO_NO_REWARD, goal};
    const bool found = xo_long_horizon_chance(out, &question, problem->steps, ctx);
    if (found || ctx->failure.status != XO_IMPRECISE || !is_worth_squaring(problem)) {
        return found;
    }
    xo_horizon *horizon = xo_horizon_new(problem->chain);
    const bool ok = xo_horizon_answer(
        out, horizon, &(xo_horizon_question){XO_ASK_WITHIN, start, goal, problem->steps}, ctx);
    xo_horizon_free(horizon);
    return ok;
}

bool xo_backward_induction(xo_number *out, const xo_finite_horizon *problem, xo_id_range wanted,
                           xo_context *ctx) {
    assert(problem->steps <= XO_MOST_STEPS && wanted.end <= xo_chain_state_count(problem->chain));
    const xo_progress outer = ctx->progress;
    xo_method_note(&ctx->methods, &BACKWARD);
    bool tracks = false;
    if (!xo_tracks_steps(&tracks, problem->chain, problem->steps, ctx) || tracks) {
        return tracks && xo_tracked_horizon(out, problem, &XO_NUMBER_ZERO, wanted, ctx);
    }
    const bool ok =
        in_fractions(out, problem, wanted, ctx) ||
        (ctx->failure.status == XO_IMPRECISE && is_long_reach(problem, wanted) &&
         reach_at_length(out, problem, wanted.first, ctx)) ||
        (ctx->failure.status == XO_IMPRECISE && with_rounding(out, problem, wanted, ctx));
    ctx->progress = outer;
    return ok;
}

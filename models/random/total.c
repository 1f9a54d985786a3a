#include "models/random/total.h"

#include "models/chain/parts.h"
#include "models/chain/rows.h"
#include "models/chain/solver.h"
#include "models/chain/sweep.h"
#include "models/random/node.h"

#include <flint/fmpq_vec.h>
#include <math.h>

/* ---- One part of a game ---- */

typedef struct {
    xo_chain chain;
    xo_lattice lattice;
} part;

static const xo_method IN_ROWS = {"a row of fixed-point chances for each state",
                                  "all is rounded down, and what is lost bounds the error",
                                  "docs/methods/totals.md"};

static const xo_method IN_PARTS = {"the sum of the independent parts of a game",
                                   "none: play passes each cut state, and never goes back",
                                   "docs/methods/totals.md"};

/* Most work on the table of one part, and of one with a loss that repeats, which has no forecast.
 */
static const double MOST_TABLE_WORK = 3e10, MOST_LOSING_WORK = 6e9;

/* The roundings of the rows are many. */
enum { GUARD_BITS = 16 };

static slong limbs_for(slong bits) {
    return (bits + GUARD_BITS + FLINT_BITS - 1) / FLINT_BITS;
}

static void release_part(void *data) {
    part *p = data;
    xo_lattice_clear(&p->lattice);
    xo_chain_clear(&p->chain);
    xo_free(p);
}

static bool order_walk(xo_walk *out, const part *p, xo_context *ctx) {
    return xo_walk_order(out, &p->lattice.walk, (const fmpz[]){1}, false, ctx);
}

static void value_at(fmpq_t out, const xo_lattice *lattice, const fmpz_t total) {
    fmpq_mul_fmpz(out, lattice->span, total);
    fmpq_add(out, out, lattice->origin);
}

static bool is_complete(const xo_sweep *sweep, const xo_stage *stage, slong bits) {
    if (stage->ended || stage->atoms == 0) {
        return stage->ended;
    }
    const xo_number *cdf = &sweep->atoms.items[stage->atoms - 1].cdf;
    if (cdf->doubt) {
        return arf_cmpabs_2exp_si(arb_midref(stage->beyond.ball), -bits) < 0;
    }
    fmpz_t rest;
    fmpz_init(rest);
    fmpz_sub(rest, fmpq_denref(cdf->fraction), fmpq_numref(cdf->fraction));
    const bool small = (slong)fmpz_bits(rest) + bits < (slong)fmpz_bits(fmpq_denref(cdf->fraction));
    fmpz_clear(rest);
    return small;
}

/* Sweeps on until at most 2^-bits is left, unless that takes more work, or with `exact` a ball. */
static bool sweep_out(bool *done, xo_sweep *sweep, slong bits, bool exact, xo_context *ctx) {
    const double most_work = exact ? ctx->effort.exact_work : MOST_TABLE_WORK;
    for (size_t stage = sweep->stages.count ? sweep->stages.count - 1 : 0;; stage++) {
        if (!xo_sweep_reach(sweep, stage, ctx)) {
            return false;
        }
        const xo_stage *now = &sweep->stages.items[stage];
        *done = is_complete(sweep, now, bits);
        if (*done || now->full || now->work > most_work || (exact && now->rounded)) {
            return true;
        }
    }
}

static bool law_of_sweep(xo_law *out, const xo_sweep *sweep, const xo_lattice *lattice, slong bits,
                         xo_context *ctx) {
    const xo_stage *last = &sweep->stages.items[sweep->stages.count - 1];
    const size_t count = sweep->atoms.count;
    fmpq *values = _fmpq_vec_init((slong)count);
    xo_number *chances = XO_NEW(xo_number, count); /* borrowed */
    for (size_t i = 0; i < count; i++) {
        value_at(&values[i], lattice, &sweep->atoms.items[i].total);
        chances[i] = sweep->atoms.items[i].pmf;
    }
    const bool ok = xo_law_set_chances(out, values, chances, count, last->ended, bits, ctx);
    if (ok && !last->ended && !out->rounded) {
        out->missing.has_least = true;
        value_at(out->missing.least, lattice, &last->next);
    }
    _fmpq_vec_clear(values, (slong)count);
    xo_free(chances);
    return ok;
}

static void law_of_rows(xo_law *out, xo_rows *rows, slong limbs, const xo_random *x) {
    const xo_lattice *lattice = &((const part *)x->data)->lattice;
    xo_law law;
    xo_law_init(&law);
    xo_law_take_weights(&law, rows->weights, rows->count);
    fmpq_mul_si(law.origin, lattice->span, rows->first);
    fmpq_add(law.origin, law.origin, lattice->origin);
    fmpq_set(law.step, lattice->span);
    fmpz_one_2exp(law.denominator, (ulong)limbs * FLINT_BITS);
    const bool endless = !x->extremes.has_least || !x->extremes.has_greatest;
    law.doubt = x->doubt | XO_ROUNDED | (endless ? XO_IRRATIONAL : 0);
    law.rounded = true;
    xo_extremes_set(&law.missing, &x->extremes);
    xo_law_swap(out, &law);
    xo_law_clear(&law);
}

/* By the sweep while its fractions are cheap, then by rows, and if the totals lie too far apart for
 * those, by the sweep after all. */
static bool part_law(xo_law *out, xo_random *x, slong bits, xo_context *ctx) {
    const part *p = x->data;
    if (p->lattice.doubt) {
        return xo_imprecise(ctx, p->lattice.doubt,
                            "a reward is not a fraction, so its total has no table") ||
               xo_cure(ctx, "ask of the game itself, as cdf(start, reward, x)");
    }
    const bool sweeps = p->lattice.losing == XO_ABSENT;
    const slong sweep_bits = x->extremes.has_greatest ? WORD_MAX / 2 : bits;
    xo_walk walk = {0};
    xo_sweep sweep;
    xo_rows rows = {0};
    bool swept = false;
    bool ok = order_walk(&walk, p, ctx);
    xo_sweep_init(&sweep, &walk);
    ok = ok && (!sweeps || x->doubt || sweep_out(&swept, &sweep, sweep_bits, true, ctx));
    ok = ok && (swept || xo_rows_init(&rows, &walk, limbs_for(bits),
                                      sweeps ? MOST_TABLE_WORK : MOST_LOSING_WORK, ctx));
    ok = ok && (swept || rows.found || !sweeps || sweep_out(&swept, &sweep, bits, false, ctx));
    if (ok && swept) {
        ok = law_of_sweep(out, &sweep, &p->lattice, bits, ctx);
    } else if (ok && rows.found) {
        xo_method_note(&ctx->methods, &IN_ROWS);
        law_of_rows(out, &rows, limbs_for(bits), x);
    } else if (ok) {
        ok = xo_fail(ctx, XO_LIMIT,
                     "the table of this total is past the limit of work, or of %d million values",
                     XO_MOST_VALUES / 1000000) ||
             xo_cure(ctx, "round the rewards to a larger common unit, or bound the rounds");
    }
    xo_rows_clear(&rows);
    xo_sweep_clear(&sweep);
    xo_walk_clear(&walk);
    return ok;
}

static bool part_moments(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx) {
    xo_solver *solver = xo_solver_new(&((const part *)x->data)->chain);
    const bool ok =
        xo_chain_answer(mean, solver, &(xo_chain_question){.ask = XO_ASK_MEAN}, ctx) &&
        (!variance ||
         xo_chain_answer(variance, solver, &(xo_chain_question){.ask = XO_ASK_VARIANCE}, ctx));
    xo_solver_free(solver);
    return ok;
}

static const xo_random_kind PART = {NULL, part_law, part_moments, .release = release_part};

/* With m the greatest mean number of steps T from any state, E T^k <= k! m^k for whole k. So with
 * k = ceil(p), the p-norm of T is at most m (k!)^(1/k) <= m (k + 1) / 2 <= 2 m p. */
static bool bound_norm(xo_norm_bound *out, const xo_chain *chain, xo_context *ctx) {
    xo_solver *solver = xo_solver_new(chain);
    xo_number steps;
    arb_t ball;
    mag_t size, longest;
    xo_number_init(&steps);
    arb_init(ball);
    mag_init(size);
    mag_init(longest);
    bool ok = true;
    for (uint32_t state = 0; ok && state < xo_chain_state_count(chain); state++) {
        ok = xo_chain_answer(&steps, solver,
                             &(xo_chain_question){XO_ASK_MEAN, state, .reward = XO_STEPS}, ctx);
        xo_number_ball(ball, &steps, MAG_BITS);
        arb_get_mag(size, ball);
        mag_max(longest, longest, size);
    }
    mag_zero(out->size);
    for (uint32_t arrow = 0; arrow < chain->arrows.count; arrow++) {
        xo_number_ball(ball, xo_chain_number(chain, xo_chain_amount(chain, 0, arrow)), MAG_BITS);
        arb_get_mag(size, ball);
        mag_max(out->size, out->size, size);
    }
    mag_mul(out->size, out->size, longest);
    mag_mul_2exp_si(out->size, out->size, 1);
    out->degree = 1;
    xo_number_clear(&steps);
    arb_clear(ball);
    mag_clear(size);
    mag_clear(longest);
    xo_solver_free(solver);
    return ok;
}

/* Where play can repeat a loss, the greatest total is the least of the opposite amounts. */
static bool find_extremes(xo_extremes *out, const part *p, xo_context *ctx) {
    const xo_lattice *lattice = &p->lattice;
    out->has_least = lattice->losing == XO_ABSENT;
    if (out->has_least) {
        out->has_greatest = lattice->repeating == XO_ABSENT;
        value_at(out->least, lattice, lattice->least);
        value_at(out->greatest, lattice, lattice->greatest);
        return true;
    }
    xo_lattice opposite;
    const bool ok = xo_lattice_init(&opposite, (xo_total){&p->chain, .negated = true}, ctx);
    out->has_greatest = opposite.losing == XO_ABSENT;
    value_at(out->greatest, &opposite, opposite.least);
    fmpq_neg(out->greatest, out->greatest);
    xo_lattice_clear(&opposite);
    return ok;
}

/* Takes the chain, and leaves an empty one. */
static xo_random *make_part(xo_chain *chain, bool with_norm, xo_context *ctx) {
    xo_random *x = xo_random_new(&PART, NULL, NULL, NULL, 0, ctx);
    part *p = x->data = XO_NEW(part, 1);
    p->chain = *chain;
    *chain = (xo_chain){0};
    x->doubt = p->chain.doubt;
    bool ok = xo_lattice_init(&p->lattice, (xo_total){.chain = &p->chain}, ctx);
    if (ok && !p->lattice.doubt) {
        ok = find_extremes(&x->extremes, p, ctx);
        x->attained = true;
        xo_value_lattice_set(&x->lattice, p->lattice.origin, p->lattice.span);
    }
    const bool bounded = x->extremes.has_least && x->extremes.has_greatest;
    if (!ok || (with_norm && !bounded && !bound_norm(&x->norm, &p->chain, ctx))) {
        xo_random_release(x);
        return NULL;
    }
    return xo_random_made(x, ctx);
}

/* ---- A game as the sum of its parts ---- */

/* A zeroed one is empty. */
typedef struct {
    xo_random *sum;
    size_t count;
    xo_random **parts;
    slong *repeats;
    /* A trial of the rows with one limb: the work that it took, or gave up at, and a generous
     * measure of the values of the sum that matter. */
    double work;
    bool tabled;
    double width;
} series;

static void series_clear(series *s) {
    for (size_t i = 0; i < s->count; i++) {
        xo_random_release(s->parts[i]);
    }
    xo_random_release(s->sum);
    xo_free((void *)s->parts);
    xo_free(s->repeats);
    *s = (series){0};
}

/* By halves, so that the tree is shallow. */
static xo_random *add_up(const series *s, size_t first, size_t end, xo_context *ctx) {
    if (end - first == 1 && s->repeats[first] == 1) {
        return xo_random_share(s->parts[first]);
    }
    const size_t middle = first + (end - first) / 2;
    const xo_number times = {.fraction = {{s->repeats[first], 1}}};
    xo_random *left =
        middle > first ? add_up(s, first, middle, ctx) : xo_random_constant(&times, ctx);
    xo_random *right = middle > first && left ? add_up(s, middle, end, ctx) : NULL;
    xo_random *sum = middle > first ? xo_random_sum(left, right, ctx)
                                    : xo_random_repeat(left, s->parts[first], ctx);
    xo_random_release(left);
    xo_random_release(right);
    return sum;
}

static bool series_init(series *s, xo_total total, const bool *settled, bool with_norm,
                        xo_context *ctx) {
    xo_parts parts = xo_total_parts(total, settled, true);
    *s = (series){.count = parts.count,
                  .parts = XO_NEW(xo_random *, parts.count),
                  .repeats = XO_NEW(slong, parts.count)};
    bool ok = true;
    for (size_t i = 0; ok && i < parts.count; i++) {
        s->repeats[i] = parts.items[i].count;
        s->parts[i] = make_part(&parts.items[i].chain, with_norm, ctx);
        ok = s->parts[i] != NULL;
    }
    s->sum = ok ? add_up(s, 0, s->count, ctx) : NULL;
    xo_parts_clear(&parts);
    return s->sum != NULL;
}

static bool is_one_part(const series *s) {
    return s->sum == s->parts[0];
}

/* The widths of independent parts add up as their standard deviations do. */
static bool try_rows(series *s, double most_work, xo_context *ctx) {
    if (s->tabled || s->work >= most_work) {
        return true;
    }
    double work = 0;
    double squares = 0;
    fmpq_t step, ratio;
    fmpq_init(step);
    fmpq_init(ratio);
    for (size_t i = 0; i < s->count; i++) {
        fmpq_gcd(step, step, s->parts[i]->lattice.step);
    }
    bool ok = true;
    bool found = true;
    for (size_t i = 0; ok && found && i < s->count; i++) {
        xo_walk walk = {0};
        xo_rows rows = {0};
        ok = order_walk(&walk, s->parts[i]->data, ctx) &&
             xo_rows_init(&rows, &walk, 1, most_work - work, ctx);
        found = rows.found;
        work += rows.work;
        fmpq_div(ratio, s->parts[i]->lattice.step, step);
        squares += (double)s->repeats[i] * pow((double)rows.count * fmpq_get_d(ratio), 2);
        xo_rows_clear(&rows);
        xo_walk_clear(&walk);
    }
    if (ok) {
        s->tabled = found;
        s->work = found ? work : most_work;
        s->width = sqrt(squares);
    }
    fmpq_clear(step);
    fmpq_clear(ratio);
    return ok;
}

/* ---- Questions, by the walk of the whole game or by the sum of its parts ---- */

struct xo_game_totals {
    const xo_chain *chain;
    xo_totals *totals;
    series parts; /* for this start and reward, at this effort */
    uint32_t start, reward;
    xo_effort effort;
    bool by_parts; /* the latest answer */
    bool walks;    /* a verifier finds it best by the walk of the whole game */
};

xo_game_totals *xo_game_totals_new(const xo_chain *chain) {
    xo_game_totals *game = XO_NEW(xo_game_totals, 1);
    *game = (xo_game_totals){chain, .totals = xo_totals_new(chain, false)};
    return game;
}

void xo_game_totals_free(xo_game_totals *game) {
    if (game) {
        series_clear(&game->parts);
        xo_totals_free(game->totals);
        xo_free(game);
    }
}

const xo_totals *xo_game_totals_witness(const xo_game_totals *game) {
    return game->walks ? game->totals : NULL;
}

/* Whether the parts should take less work than the forecast. The cost of a cell grows with the
 * square of its limbs, and the rows lengthen as well. */
static bool prefers_parts(bool *out, xo_game_totals *game, const xo_total_question *question,
                          const xo_total_forecast *forecast, xo_context *ctx) {
    enum { BIT_WORK = 4 };
    series *s = &game->parts;
    if (!s->sum || game->start != question->start || game->reward != question->reward ||
        !xo_effort_equal(&game->effort, &ctx->effort)) {
        series_clear(s);
        game->start = question->start;
        game->reward = question->reward;
        game->effort = ctx->effort;
        const xo_total total = {game->chain, question->start, .reward = question->reward};
        if (!series_init(s, total, forecast->lattice->settled, false, ctx)) {
            return false;
        }
    }
    *out = forecast->lattice->losing != XO_ABSENT;
    if (*out) {
        return true;
    }
    const slong bits = xo_random_bits(ctx);
    const double scale = pow((double)limbs_for(bits), 2.5);
    const double budget = fmin(forecast->work, MOST_TABLE_WORK / 2);
    const bool ok = try_rows(s, budget / scale, ctx);
    const double adding =
        is_one_part(s) ? 0 : s->width * (double)bits * BIT_WORK * log2(1 + (double)s->count);
    *out = s->tabled && s->work * scale + adding < budget;
    return ok;
}

/* A table bounds a small chance poorly. More precision mends that, up to a point. */
static bool ask_parts(xo_number *out, xo_game_totals *game, const xo_total_question *question,
                      const xo_total_forecast *forecast, xo_context *ctx) {
    enum { MOST_BLUNT_PRECISION = 400 };
    xo_random *sum = game->parts.sum;
    const bool ok =
        question->ask == XO_ASK_QUANTILE
            ? xo_random_quantile(out, sum, question->x, ctx)
            : xo_random_chance(out, sum, xo_total_relation(question->ask), question->x, ctx);
    if (!is_one_part(&game->parts)) {
        xo_method_note(&ctx->methods, &IN_PARTS);
    }
    if (forecast->lattice->losing != XO_ABSENT) {
        return ok;
    }
    /* The walk of the whole game would give a fraction, although the support may be endless. */
    const xo_doubt doubt = game->chain->doubt | question->x->doubt | XO_ROUNDED;
    const bool imprecise = !ok && ctx->failure.status == XO_IMPRECISE;
    if (imprecise) {
        ctx->failure.doubt = doubt;
    } else if (ok && out->doubt) {
        out->doubt = doubt;
    }
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, out, ctx->effort.precision);
    const bool blunt = imprecise || (ok && arb_rel_accuracy_bits(ball) < ctx->effort.accuracy);
    arb_clear(ball);
    game->by_parts = (ok || ctx->failure.status != XO_LIMIT) &&
                     !(blunt && forecast->sharp && ctx->effort.precision > MOST_BLUNT_PRECISION);
    return ok || !game->by_parts;
}

bool xo_game_totals_answer(xo_number *out, xo_game_totals *game, const xo_total_question *question,
                           bool whole, xo_context *ctx) {
    xo_total_forecast forecast = {0};
    game->by_parts = false;
    ctx->unrecorded++;
    const bool ok =
        (!whole || xo_totals_forecast(&forecast, game->totals, question, ctx)) &&
        (forecast.work == 0 || prefers_parts(&game->by_parts, game, question, &forecast, ctx)) &&
        (!game->by_parts || ask_parts(out, game, question, &forecast, ctx)) &&
        (game->by_parts || xo_totals_answer(out, game->totals, question, ctx));
    game->walks = !ok || !game->by_parts ||
                  (is_one_part(&game->parts) && forecast.lattice->losing == XO_ABSENT);
    if (ok && game->by_parts && game->walks) {
        xo_totals_take_lattice(game->totals);
    }
    ctx->unrecorded--;
    return ok;
}

/* ---- The random value: its operand is the sum of the parts ---- */

typedef struct {
    xo_parts whole;
    xo_game_totals *game; /* of that one part */
    xo_mutex mutex;
} played;

static void release_played(void *data) {
    played *p = data;
    xo_game_totals_free(p->game);
    xo_parts_clear(&p->whole);
    xo_free(p);
}

static bool total_law(xo_law *out, xo_random *x, slong bits, xo_context *ctx) {
    const xo_law *law = xo_random_law_to(x->operands[0], bits, ctx);
    if (law) {
        xo_law_set(out, law);
    }
    return law != NULL;
}

static bool total_moments(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx) {
    return xo_random_moments(mean, variance, x->operands[0], ctx);
}

static bool ask_played(xo_number *out, xo_random *x, xo_total_ask ask, const xo_number *argument,
                       xo_context *ctx) {
    played *p = x->data;
    xo_lock(&p->mutex);
    const bool ok =
        xo_game_totals_answer(out, p->game, &(xo_total_question){ask, .x = argument}, true, ctx);
    xo_unlock(&p->mutex);
    return ok;
}

static bool total_chance(bool *done, xo_number *out, xo_random *x, xo_relation relation,
                         const fmpq_t bound, xo_context *ctx) {
    const xo_total_ask ask = relation == XO_EQUAL     ? XO_ASK_PMF
                             : relation == XO_AT_MOST ? XO_ASK_CDF
                                                      : XO_ASK_SF;
    *done = true;
    return ask_played(out, x, ask, &(xo_number){.fraction = {*bound}}, ctx);
}

static bool total_quantile(bool *done, xo_number *out, xo_random *x, const xo_number *q,
                           xo_context *ctx) {
    *done = true;
    return ask_played(out, x, XO_ASK_QUANTILE, q, ctx);
}

static const xo_random_kind TOTAL = {NULL,         total_law,      total_moments,
                                     total_chance, total_quantile, release_played};

/* With inexact amounts there is no lattice. */
static const xo_random_kind INEXACT_TOTAL = {NULL, total_law, .moments = total_moments};

static xo_random *make_total(xo_random *sum, xo_total total, const xo_lattice *lattice,
                             xo_context *ctx) {
    xo_random *x = xo_random_new(lattice->doubt ? &INEXACT_TOTAL : &TOTAL, sum, NULL, NULL, 0, ctx);
    xo_extremes_set(&x->extremes, &sum->extremes);
    x->attained = sum->attained;
    xo_norm_bound_set(&x->norm, &sum->norm);
    if (!lattice->doubt) {
        xo_value_lattice_set(&x->lattice, lattice->origin, lattice->span);
        played *p = x->data = XO_NEW(played, 1);
        *p =
            (played){xo_total_parts(total, lattice->settled, false), .mutex = XO_MUTEX_INITIALIZER};
        p->game = xo_game_totals_new(&p->whole.items->chain);
    }
    return x;
}

xo_random *xo_random_total(const xo_chain *chain, uint32_t start, uint32_t reward, xo_step step,
                           xo_context *ctx) {
    const xo_total total = {chain, start, .reward = reward};
    xo_lattice lattice;
    series parts = {0};
    ctx->unrecorded++;
    const bool ok =
        xo_lattice_init(&lattice, total, ctx) &&
        (lattice.unending == XO_ABSENT ||
         xo_fail(ctx, XO_INVALID,
                 "the total may be infinite: play never ends from %s, and goes on earning",
                 xo_chain_name(chain, lattice.unending).text) ||
         xo_cure(ctx,
                 "give play a way to stop from there; cdf(start, reward, x) and sf take such a "
                 "game as it is")) &&
        series_init(&parts, total, lattice.settled, true, ctx);
    xo_random *x = ok ? make_total(parts.sum, total, &lattice, ctx) : NULL;
    if (x) {
        x->step = step;
        x = xo_random_made(x, ctx);
    }
    ctx->unrecorded--;
    series_clear(&parts);
    xo_lattice_clear(&lattice);
    return x;
}

#include "models/chain/totals.h"

#include "models/chain/bracket.h"
#include "models/chain/recurrence.h"
#include "models/chain/solver.h"
#include "models/chain/sweep.h"
#include "numeric/functions.h"
#include "numeric/rounding.h"

#include <assert.h>
#include <math.h>

/* ---- One total on its lattice, each question by the method that suits it ---- */

/* The distribution of one total at one effort. What it keeps saves work, and changes no answer. */
typedef struct {
    xo_total total;
    bool hasty;
    xo_effort effort;
    xo_solver *solver; /* its own, since the values of a shared one vary with its past */
    xo_lattice lattice;
    xo_number finite; /* the chance of a finite total */
    xo_walk ordered;
    xo_sweep sweep;
    xo_recurrence *recurrence;
    xo_bracket bracket;
    xo_bracket tail_bracket;
    fmpz_t grid;                 /* as xo_totals_grid gives it, in spans of the lattice */
    xo_total_forecast *forecast; /* NULL, or it is filled in place of a choice that is costly */
} distribution;

static const xo_method ON_A_GRID = {
    "rounding each reward down and up to a grid",
    "the two rounded games bracket the true one, and the sweep's roundings are counted",
    "docs/methods/totals.md"};

static const xo_method BY_RECURRENCE = {"the recurrence of the total's generating function",
                                        "it holds exactly, and is run in ball arithmetic",
                                        "docs/methods/totals.md"};

static const xo_method SWEPT = {"adding up the chance of each total in turn",
                                "none in fractions; in balls nothing is subtracted",
                                "docs/methods/totals.md"};

/* Work that the sweep does before any other method is considered. */
static const double FIRST_SWEEP_WORK = 3e7;
/* Work that the sweep does before its forecast may give it up for the finest bracket. */
static const double TRIAL_SWEEP_WORK = 1e9;
/* A forecast above this is not worth that trial. */
static const double HOPELESS_SWEEP_WORK = 3e12;
/* Most work that the sweep may have done, or be forecast to need; above this, another method. */
static const double MOST_SWEEP_WORK = 3e10;
/* The same limit, and that of the recurrence, for hasty totals. */
static const double HASTY_SWEEP_WORK = 3e8;
static const double HASTY_RECURRENCE_WORK = XO_MOST_RECURRENCE_WORK / 10;

enum { LONGEST_DOUBLE_BITS = 1000, PREVIEW_WORK = 100000000, MOST_PREVIEW_ACCURACY = 64 };

/* A preview is a bracket that may settle the question before a slow, sharp method is needed. */
typedef enum { SWEEP, RECURRENCE, BRACKET, PREVIEW } method;

static void distribution_free(distribution *d) {
    if (d) {
        fmpz_clear(d->grid);
        xo_bracket_clear(&d->bracket);
        xo_bracket_clear(&d->tail_bracket);
        xo_solver_free(d->solver);
        xo_recurrence_free(d->recurrence);
        xo_sweep_clear(&d->sweep);
        xo_walk_clear(&d->ordered);
        xo_lattice_clear(&d->lattice);
        xo_number_clear(&d->finite);
        xo_free(d);
    }
}

static bool make_distribution(distribution **out, xo_total total, bool hasty, xo_context *ctx) {
    distribution *d = XO_NEW(distribution, 1);
    *d = (distribution){total,
                        hasty,
                        ctx->effort,
                        xo_solver_new(total.chain),
                        .finite = XO_NUMBER_ONE,
                        .tail_bracket = {.tail = true}};
    const xo_lattice *lattice = &d->lattice;
    bool ok = xo_lattice_init(&d->lattice, total, ctx);
    if (ok && lattice->unending != XO_ABSENT) {
        const xo_chain_question settles = {XO_ASK_REACH, total.start,
                                           .goal = {lattice->settled, true}};
        ok = xo_chain_answer(&d->finite, d->solver, &settles, ctx);
    }
    if (ok && lattice->walk.count > 0 && lattice->losing == XO_ABSENT) {
        ok = xo_walk_order(&d->ordered, &lattice->walk, (const fmpz[]){1}, false, ctx);
        xo_sweep_init(&d->sweep, &d->ordered);
        d->recurrence = xo_recurrence_new(&d->ordered, &d->finite);
    }
    if (!ok) {
        distribution_free(d);
        return false;
    }
    *out = d;
    return true;
}

/* The method for a total, chosen again at each stage of the sweep, whose forecast improves as it
 * goes. A grid is of no use for the chance of a `single` total. */
static method choose(const distribution *d, size_t stage, const fmpz_t total, bool single,
                     const xo_context *ctx) {
    const xo_stage *now = &d->sweep.stages.items[stage];
    if (now->work <= FIRST_SWEEP_WORK) {
        return SWEEP;
    }
    const bool hasty = d->hasty;
    const slong bits = (slong)fmpz_bits(total);
    const double left = xo_sweep_work_left(&d->sweep, stage, total, ctx);
    const double recurrence = xo_recurrence_work(d->recurrence, bits, ctx);
    if (!now->rounded && now->work + left <= ctx->effort.exact_work) {
        return SWEEP;
    }
    const bool sweeps = left <= fmin(recurrence, hasty ? HASTY_SWEEP_WORK : MOST_SWEEP_WORK) &&
                        now->work <= MOST_SWEEP_WORK;
    const bool previews = !single && ctx->effort.accuracy <= MOST_PREVIEW_ACCURACY &&
                          ctx->effort.exact_work <= FIRST_SWEEP_WORK;
    const double size = bits < LONGEST_DOUBLE_BITS ? fmpz_get_d(total) : (double)INFINITY;
    if (d->forecast) {
        /* A preview often leaves the work to be done after all. */
        const double preview =
            4 * (xo_bracket_work(&d->lattice.walk, size, true, ctx) + PREVIEW_WORK);
        d->forecast->work = fmin(fmin(left, recurrence), previews ? preview : left);
        d->forecast->sharp = sweeps || recurrence <= XO_MOST_RECURRENCE_WORK;
        return PREVIEW;
    }
    if (!sweeps && recurrence > (hasty ? HASTY_RECURRENCE_WORK : XO_MOST_RECURRENCE_WORK)) {
        if (hasty || now->full || now->work > TRIAL_SWEEP_WORK || left > HOPELESS_SWEEP_WORK) {
            return BRACKET;
        }
        return previews ? PREVIEW : SWEEP;
    }
    if (previews && xo_bracket_work(&d->lattice.walk, size, !sweeps, ctx) + PREVIEW_WORK <
                        (sweeps ? left : recurrence) / 2) {
        return PREVIEW;
    }
    return sweeps ? SWEEP : RECURRENCE;
}

static void note(method chosen, xo_context *ctx) {
    xo_method_note(&ctx->methods, chosen == SWEEP        ? &SWEPT
                                  : chosen == RECURRENCE ? &BY_RECURRENCE
                                                         : &ON_A_GRID);
}

static void note_grid(distribution *d, method chosen, const xo_bracket *bracket,
                      const fmpz_t total) {
    enum { FEW_TOTALS = 4096, WIDEST_GAP = 256 };
    const xo_atom *atom = chosen == SWEEP ? xo_sweep_find(&d->sweep, total) : NULL;
    const size_t count = atom ? (size_t)(atom - d->sweep.atoms.items) + 1 : 0;
    if (chosen == BRACKET || chosen == PREVIEW) {
        fmpz_set(d->grid, bracket->unit);
    } else if (chosen == RECURRENCE ||
               (count > FEW_TOTALS && fmpz_cmp_ui(total, WIDEST_GAP * count) < 0)) {
        fmpz_one(d->grid);
    }
}

static xo_doubt doubt_of(const xo_bracket *bracket, method chosen) {
    return chosen == PREVIEW ? XO_ROUNDED : xo_bracket_doubt(bracket);
}

/* Sweeps past the total, unless another method turns out to be better. Every question starts at
 * the first stage, so it gets the method that it would get alone. */
static bool approach(method *chosen, distribution *d, const fmpz_t total, bool single,
                     xo_context *ctx) {
    *chosen = SWEEP;
    for (size_t stage = 0; *chosen == SWEEP; stage++) {
        if (!xo_sweep_reach(&d->sweep, stage, ctx)) {
            return false;
        }
        const xo_stage *now = &d->sweep.stages.items[stage];
        if (now->ended || fmpz_cmp(&now->next, total) > 0) {
            break;
        }
        *chosen = choose(d, stage, total, single, ctx);
    }
    note(*chosen, ctx);
    return true;
}

/* This and the next take a total of the lattice's walk. */
static bool lattice_pmf(xo_number *out, distribution *d, const fmpz_t total, xo_context *ctx) {
    const xo_lattice *lattice = &d->lattice;
    const bool possible =
        lattice->walk.count > 0 && fmpz_cmp(total, lattice->least) >= 0 &&
        (lattice->repeating != XO_ABSENT || fmpz_cmp(total, lattice->greatest) <= 0);
    xo_number_set_si(out, 0);
    method chosen = SWEEP;
    if (!possible || !approach(&chosen, d, total, true, ctx)) {
        return !possible;
    }
    if (chosen == RECURRENCE) {
        return xo_recurrence_pmf(out, d->recurrence, total, ctx);
    }
    if (chosen == BRACKET) {
        return xo_fail(ctx, XO_LIMIT,
                       "the chance of this one total is past the limit of work: too many pairs of "
                       "a state and a total lie below it") ||
               xo_cure(ctx, "ask for a range, as cdf(start, reward, b) - cdf(start, reward, a)");
    }
    const xo_atom *atom = xo_sweep_find(&d->sweep, total);
    if (atom && fmpz_equal(&atom->total, total)) {
        xo_number_set(out, &atom->pmf);
    }
    return true;
}

/* With `tail` this is 1 - cdf. */
static bool lattice_cdf(xo_number *out, distribution *d, const fmpz_t total, bool tail,
                        xo_context *ctx) {
    const xo_lattice *lattice = &d->lattice;
    fmpz_zero(d->grid);
    const bool below = lattice->walk.count == 0 || fmpz_cmp(total, lattice->least) < 0;
    if (below || (lattice->repeating == XO_ABSENT && fmpz_cmp(total, lattice->greatest) >= 0)) {
        xo_number_set(out, below ? &XO_NUMBER_ZERO : &d->finite);
        if (tail) {
            xo_number_complement(out, out, ctx);
        }
        return true;
    }
    method chosen = SWEEP;
    if (!approach(&chosen, d, total, false, ctx)) {
        return false;
    }
    xo_bracket *bracket = tail ? &d->tail_bracket : &d->bracket;
    bool ok = true;
    if (chosen == SWEEP && tail) {
        xo_sweep_tail(out, &d->sweep, xo_sweep_find(&d->sweep, total), ctx);
    } else if (chosen == SWEEP) {
        xo_number_set(out, &xo_sweep_find(&d->sweep, total)->cdf);
    } else if (chosen == RECURRENCE) {
        ok = xo_recurrence_cdf(out, d->recurrence, total, tail, ctx);
    } else {
        ok = xo_bracket_cdf(out, bracket, &lattice->walk, total, ctx);
        out->doubt = out->doubt ? doubt_of(bracket, chosen) : 0;
    }
    note_grid(d, chosen, bracket, total);
    return ok;
}

/* The mean on the lattice, where there is one: a guess that only chooses the method. */
static bool guess_quantile(fmpz_t out, const distribution *d, xo_context *ctx) {
    if (d->lattice.unending != XO_ABSENT) {
        return true;
    }
    xo_number mean;
    xo_number_init(&mean);
    const xo_number span = {.fraction = {*d->lattice.span}};
    const xo_number origin = {.fraction = {*d->lattice.origin}};
    arb_t ball;
    arb_init(ball);
    const xo_chain_question question = {XO_ASK_MEAN, d->total.start, .reward = d->total.reward};
    bool ok = xo_chain_answer(&mean, d->solver, &question, ctx);
    xo_number_sub(&mean, &mean, &origin, ctx);
    ok = ok && xo_number_div(&mean, &mean, &span, ctx);
    xo_number_ball(ball, &mean, ctx->effort.precision);
    if (ok && arf_cmpabs_2exp_si(arb_midref(ball), XO_MOST_EXACT_BITS) < 0) {
        xo_float_whole(out, arb_midref(ball), ARF_RND_CEIL);
    }
    arb_clear(ball);
    xo_number_clear(&mean);
    return ok;
}

/* Finds the stage at which the cdf reaches q, or leaves a guess at the quantile for another
 * method. */
static bool approach_chance(method *chosen, size_t *stage, fmpz_t guess, distribution *d,
                            const xo_number *q, xo_context *ctx) {
    xo_sweep *sweep = &d->sweep;
    bool guessed = false;
    *chosen = SWEEP;
    for (*stage = 0; *chosen == SWEEP; ++*stage) {
        if (!xo_sweep_reach(sweep, *stage, ctx)) {
            return false;
        }
        const xo_stage *now = &sweep->stages.items[*stage];
        bool enough = now->ended;
        if (!enough && now->atoms > 0 &&
            !xo_number_relate(&enough, &sweep->atoms.items[now->atoms - 1].cdf, XO_AT_LEAST, q,
                              ctx)) {
            return false;
        }
        if (enough) {
            break;
        }
        if (!guessed && now->work > FIRST_SWEEP_WORK) {
            guessed = true;
            if (!guess_quantile(guess, d, ctx)) {
                return false;
            }
        }
        if (fmpz_cmp(guess, &now->next) <= 0) {
            fmpz_mul_ui(guess, &now->next, 2);
            fmpz_add_ui(guess, guess, 1);
        }
        *chosen = choose(d, *stage, guess, false, ctx);
    }
    return true;
}

static bool refuse_infinite(const distribution *d, bool unbounded, xo_context *ctx) {
    const xo_lattice *lattice = &d->lattice;
    if (unbounded) {
        return xo_fail(ctx, XO_INVALID,
                       "the quantile is infinite: play can return to %s any number of times, so "
                       "no total is the greatest",
                       xo_chain_name(d->total.chain, lattice->repeating).text) ||
               xo_cure(ctx, "ask for a chance below %s", xo_brief(&d->finite).text);
    }
    return xo_fail(ctx, XO_INVALID,
                   "the quantile is infinite: play never ends from %s, and the chance of a finite "
                   "total is %s",
                   xo_chain_name(d->total.chain, lattice->unending).text,
                   xo_brief(&d->finite).text) ||
           xo_cure(ctx, "ask for a smaller chance, or give play a way to stop from there");
}

/* Bounds on the quantile, as totals of the lattice's walk, and the doubt that there is if they
 * differ. */
static bool lattice_quantile(fmpz_t low, fmpz_t high, xo_doubt *doubt, distribution *d,
                             const xo_number *q, xo_context *ctx) {
    const xo_lattice *lattice = &d->lattice;
    fmpz_zero(d->grid);
    int order = 1;
    if (lattice->walk.count > 0 && !xo_number_compare(&order, q, &d->finite, ctx)) {
        return false;
    }
    if (order > 0 || (order == 0 && lattice->repeating != XO_ABSENT)) {
        return refuse_infinite(d, order == 0, ctx);
    }
    if (order == 0 || xo_number_is_zero(q)) {
        fmpz_set(low, order == 0 ? lattice->greatest : lattice->least);
        fmpz_set(high, low);
        return true;
    }
    fmpz_t guess;
    fmpz_init(guess);
    method chosen = SWEEP;
    size_t stage = 0;
    bool ok = approach_chance(&chosen, &stage, guess, d, q, ctx);
    note(chosen, ctx);
    if (ok && (chosen == BRACKET || chosen == PREVIEW)) {
        ok = xo_bracket_quantile(low, high, &d->bracket, &lattice->walk, q, guess, ctx);
        *doubt = doubt_of(&d->bracket, chosen);
    } else if (ok) {
        ok = chosen == SWEEP
                 ? xo_sweep_quantile(low, &d->sweep, stage, q, ctx)
                 : xo_recurrence_quantile(low, d->recurrence, q, (slong)fmpz_bits(guess), ctx);
        fmpz_set(high, low);
    }
    /* A preview that is past the limit leaves the question to a sharper method. */
    const bool previewed = !ok && chosen == PREVIEW && ctx->failure.status == XO_LIMIT;
    if (previewed || (!ok && ctx->failure.status == XO_IMPRECISE)) {
        ok = xo_imprecise(ctx, previewed ? XO_ROUNDED : ctx->failure.doubt,
                          "the cdf at some total is too close to the chance to tell them apart");
    }
    note_grid(d, chosen, &d->bracket, high);
    fmpz_clear(guess);
    return ok;
}

/* ---- Questions in the units of the reward, with inexact numbers at their bounds ---- */

enum { KEPT_DISTRIBUTIONS = 4 };

struct xo_totals {
    const xo_chain *chain;
    bool hasty;
    distribution *kept[KEPT_DISTRIBUTIONS]; /* the one used last comes first */
};

xo_totals *xo_totals_new(const xo_chain *chain, bool hasty) {
    xo_totals *totals = XO_NEW(xo_totals, 1);
    *totals = (xo_totals){.chain = chain, .hasty = hasty};
    return totals;
}

void xo_totals_free(xo_totals *totals) {
    if (totals) {
        for (size_t i = 0; i < KEPT_DISTRIBUTIONS; i++) {
            distribution_free(totals->kept[i]);
        }
        xo_free(totals);
    }
}

static bool serves(const distribution *d, xo_total total, const xo_context *ctx) {
    return d && d->total.start == total.start && d->total.reward == total.reward &&
           d->total.upper == total.upper && xo_effort_equal(&d->effort, &ctx->effort);
}

static bool distribution_of(distribution **out, xo_totals *totals,
                            const xo_total_question *question, bool upper, xo_context *ctx) {
    const xo_total total = {totals->chain, question->start, question->reward, .upper = upper};
    size_t found = 0;
    while (found < KEPT_DISTRIBUTIONS && !serves(totals->kept[found], total, ctx)) {
        found++;
    }
    if (found == KEPT_DISTRIBUTIONS) {
        distribution_free(totals->kept[--found]);
        totals->kept[found] = NULL;
        if (!make_distribution(&totals->kept[found], total, totals->hasty, ctx)) {
            return false;
        }
    }
    *out = totals->kept[found];
    for (; found > 0; found--) {
        totals->kept[found] = totals->kept[found - 1];
    }
    totals->kept[0] = *out;
    return true;
}

/* The walk's total at or below a bound of x; `hit` says whether it is that bound itself. */
static bool locate(fmpz_t out, bool *hit, const xo_lattice *lattice, const xo_number *x, bool upper,
                   xo_context *ctx) {
    fmpq_t place;
    fmpq_init(place);
    const bool ok = xo_total_bound(place, x, upper, ctx);
    if (ok && lattice->walk.count > 0) {
        fmpq_sub(place, place, lattice->origin);
        fmpq_div(place, place, lattice->span);
    }
    *hit = fmpz_is_one(fmpq_denref(place));
    fmpz_fdiv_q(out, fmpq_numref(place), fmpq_denref(place));
    fmpq_clear(place);
    return ok;
}

/* Widens `out` to hold all that lies between it and the other number. */
static bool join(xo_number *out, const xo_number *other, xo_doubt doubt, xo_context *ctx) {
    if (xo_number_identical(out, other)) {
        return true;
    }
    if (ctx->effort.continuous) {
        return xo_imprecise(ctx, doubt, "this value may jump between its bounds");
    }
    return xo_number_set_between(out, out, other, ctx->effort.precision,
                                 doubt | out->doubt | other->doubt, ctx);
}

static bool pmf(xo_number *out, distribution *d, const xo_number *x, xo_context *ctx) {
    if (d->lattice.doubt) {
        return xo_imprecise(ctx, d->lattice.doubt,
                            "a reward is not a fraction, so no total can be shown to equal %s",
                            xo_brief(x).text) ||
               xo_cure(ctx, "ask for a range, as cdf(start, reward, b) - cdf(start, reward, a)");
    }
    fmpz_t low, high;
    fmpz_init(low);
    fmpz_init(high);
    bool hit = false;
    bool ok = locate(high, &hit, &d->lattice, x, true, ctx) &&
              locate(low, &hit, &d->lattice, x, false, ctx);
    if (ok && !hit && fmpz_equal(low, high)) {
        xo_number_set_si(out, 0);
    } else if (ok) {
        ok = x->doubt ? xo_imprecise(ctx, x->doubt, "the total asked for is not known exactly")
                      : lattice_pmf(out, d, low, ctx);
    }
    fmpz_clear(low);
    fmpz_clear(high);
    return ok;
}

static bool cdf_at_bound(xo_number *out, distribution *d, const xo_number *x, bool upper, bool tail,
                         xo_context *ctx) {
    fmpz_t total;
    fmpz_init(total);
    bool hit = false;
    const bool ok =
        locate(total, &hit, &d->lattice, x, upper, ctx) && lattice_cdf(out, d, total, tail, ctx);
    fmpz_clear(total);
    return ok;
}

static bool quantile(xo_number *out, distribution *d, const xo_number *q, xo_context *ctx) {
    xo_number ends[2];
    xo_number_init(&ends[0]);
    xo_number_init(&ends[1]);
    xo_doubt doubt = 0;
    bool ok = lattice_quantile(fmpq_numref(ends[0].fraction), fmpq_numref(ends[1].fraction), &doubt,
                               d, q, ctx);
    for (size_t i = 0; ok && i < XO_COUNT(ends); i++) {
        fmpq_mul(ends[i].fraction, ends[i].fraction, d->lattice.span);
        fmpq_add(ends[i].fraction, ends[i].fraction, d->lattice.origin);
    }
    ok = ok && join(&ends[0], &ends[1], doubt, ctx);
    xo_number_swap(out, &ends[0]);
    xo_number_clear(&ends[0]);
    xo_number_clear(&ends[1]);
    return ok;
}

/* The cdf rises with x and falls with each amount, and a quantile rises with each amount. So the
 * answers at two corners, each with all amounts at one bound, enclose the true one. */
static bool at_corner(xo_number *out, distribution *d, const xo_total_question *question,
                      bool upper_x, xo_context *ctx) {
    if (question->ask == XO_ASK_QUANTILE) {
        return quantile(out, d, question->x, ctx);
    }
    return cdf_at_bound(out, d, question->x, upper_x, question->ask == XO_ASK_SF, ctx);
}

static bool answer(xo_number *out, xo_totals *totals, const xo_total_question *question,
                   xo_context *ctx) {
    const bool of_chance = question->ask == XO_ASK_QUANTILE;
    distribution *d = NULL;
    if ((of_chance && !xo_require_probability(question->x, "the chance", ctx)) ||
        !distribution_of(&d, totals, question, false, ctx)) {
        return false;
    }
    if (d->lattice.losing != XO_ABSENT) {
        return xo_total_refuse_loss(totals->chain, d->lattice.losing, ctx);
    }
    if (question->ask == XO_ASK_PMF) {
        return pmf(out, d, question->x, ctx);
    }
    const xo_doubt doubt = d->lattice.doubt | (of_chance ? 0 : question->x->doubt);
    xo_number other;
    xo_number_init(&other);
    const bool ok =
        at_corner(out, d, question, true, ctx) &&
        (!doubt || (distribution_of(&d, totals, question, d->lattice.doubt != 0, ctx) &&
                    at_corner(&other, d, question, false, ctx) && join(out, &other, doubt, ctx)));
    xo_number_clear(&other);
    return ok;
}

bool xo_totals_answer(xo_number *out, xo_totals *totals, const xo_total_question *question,
                      xo_context *ctx) {
    assert(question->start < xo_chain_state_count(totals->chain) && out != question->x);
    xo_number_set_si(out, 0);
    ctx->unrecorded++;
    const bool ok = answer(out, totals, question, ctx);
    ctx->unrecorded--;
    return ok;
}

/* Sweeps as the answer would, as far as its first costly choice. */
static bool look_ahead(distribution *d, const xo_total_question *question, xo_context *ctx) {
    const xo_lattice *lattice = &d->lattice;
    fmpz_t total;
    fmpz_init(total);
    method chosen = SWEEP;
    bool ok = true;
    bool inside = false;
    if (question->ask == XO_ASK_QUANTILE) {
        size_t stage = 0;
        ok = xo_number_is_zero(question->x) ||
             (xo_number_relate(&inside, question->x, XO_LESS, &XO_NUMBER_ONE, ctx) &&
              (!inside || approach_chance(&chosen, &stage, total, d, question->x, ctx)));
    } else {
        const bool single = question->ask == XO_ASK_PMF;
        bool hit = false;
        ok = locate(total, &hit, lattice, question->x, true, ctx);
        inside = ok && (hit || !single) && fmpz_cmp(total, lattice->least) >= 0 &&
                 (lattice->repeating != XO_ABSENT ||
                  fmpz_cmp(total, lattice->greatest) < (single ? 1 : 0));
        ok = ok && (!inside || approach(&chosen, d, total, single, ctx));
    }
    fmpz_clear(total);
    return ok || ctx->failure.status == XO_IMPRECISE;
}

bool xo_totals_forecast(xo_total_forecast *out, xo_totals *totals,
                        const xo_total_question *question, xo_context *ctx) {
    const xo_method_set used = ctx->methods.used;
    distribution *d = NULL;
    ctx->unrecorded++;
    bool ok = (question->ask != XO_ASK_QUANTILE ||
               xo_require_probability(question->x, "the chance", ctx)) &&
              distribution_of(&d, totals, question, false, ctx);
    if (ok) {
        const xo_lattice *lattice = &d->lattice;
        const bool tabled = !lattice->doubt && lattice->unending == XO_ABSENT;
        *out = (xo_total_forecast){lattice,
                                   .work = tabled && lattice->losing != XO_ABSENT ? HUGE_VAL : 0};
        d->forecast = out;
        ok = !tabled || out->work > 0 || look_ahead(d, question, ctx);
        d->forecast = NULL;
    }
    ctx->unrecorded--;
    ctx->methods.used = used;
    return ok;
}

bool xo_totals_grid(fmpq_t out, const xo_totals *totals) {
    const distribution *d = totals->kept[0];
    fmpq_mul_fmpz(out, d->lattice.span, d->grid);
    return d->lattice.shifted;
}

void xo_totals_take_lattice(xo_totals *totals) {
    fmpz_one(totals->kept[0]->grid);
}

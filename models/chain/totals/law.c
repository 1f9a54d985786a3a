#include "models/chain/totals/law.h"

#include "numeric/rounding.h"

#include <math.h>

static const xo_method ON_A_GRID = {
    "rounding each reward down and up to a grid",
    "the two rounded games bracket the true one, and the sweep's roundings are counted",
    "docs/methods/totals.md"};

static const xo_method LEAPT = {"the recurrence of the total's generating function",
                                "it holds exactly, and is run in ball arithmetic",
                                "docs/methods/totals.md"};

static const xo_method SWEPT = {"adding up the chance of each total in turn",
                                "none in fractions; in balls nothing is subtracted",
                                "docs/methods/totals.md"};

/* The sweep always gets the first. It gets the second before a forecast can give it up for the
 * finest bracket, and goes on only if it should end within the third. */
static const double FIRST_SWEEP_WORK = 3e7;
static const double TRIAL_SWEEP_WORK = 1e9;
static const double MOST_SWEEP_WORK = 3e10;
static const double HASTY_SWEEP_WORK = 3e8;
static const double HASTY_LEAP_WORK = XO_MOST_LEAP_WORK / 10;

enum { LONGEST_DOUBLE_BITS = 1000, PREVIEW_WORK = 100000000, MOST_PREVIEW_ACCURACY = 64 };

/* A preview is a bracket that may settle the question before a slow, sharp method is needed. */
typedef enum { SWEEP, LEAP, BRACKET, PREVIEW } method;

xo_law *xo_law_new(xo_total total, xo_context *ctx) {
    xo_law *law = XO_NEW(xo_law, 1);
    *law = (xo_law){total, ctx->effort, xo_solver_new(total.chain), .finite = XO_NUMBER_ONE,
                    .tail_bracket = {.tail = true}};
    const xo_lattice *lattice = &law->lattice;
    bool ok = xo_lattice_init(&law->lattice, total, ctx) &&
              (lattice->unending == XO_ABSENT ||
               xo_chain_reach(&law->finite, law->solver, total.start,
                              (xo_targets){lattice->settled, true}, ctx));
    if (ok && lattice->walk.count > 0) {
        ok = xo_walk_order(&law->ordered, &lattice->walk, (const fmpz[]){1}, false, ctx);
        xo_sweep_init(&law->sweep, &law->ordered);
        law->leap = xo_leap_new(&law->ordered, &law->finite);
    }
    if (!ok) {
        xo_law_free(law);
        return NULL;
    }
    return law;
}

void xo_law_free(xo_law *law) {
    if (law) {
        fmpz_clear(law->grid);
        xo_bracket_clear(&law->bracket);
        xo_bracket_clear(&law->tail_bracket);
        xo_solver_free(law->solver);
        xo_leap_free(law->leap);
        xo_sweep_clear(&law->sweep);
        xo_walk_clear(&law->ordered);
        xo_lattice_clear(&law->lattice);
        xo_number_clear(&law->finite);
        xo_free(law);
    }
}

/* Asked again at each stage of the sweep, whose forecast improves as it goes. A grid is of no use
 * for the chance of a `single` total. */
static method choose(const xo_law *law, size_t stage, const fmpz_t total, bool single,
                     const xo_context *ctx) {
    const xo_stage *now = &law->sweep.stages.items[stage];
    if (now->work <= FIRST_SWEEP_WORK) {
        return SWEEP;
    }
    const bool hasty = law->total.hasty;
    const slong bits = (slong)fmpz_bits(total);
    const double left = xo_sweep_work_left(&law->sweep, stage, total, law->lattice.period, ctx);
    const double leap = xo_leap_work(law->leap, bits, ctx);
    if (!now->rounded && now->work + left <= ctx->effort.exact_work) {
        return SWEEP;
    }
    const bool sweeps = left <= fmin(leap, hasty ? HASTY_SWEEP_WORK : MOST_SWEEP_WORK) &&
                        now->work <= MOST_SWEEP_WORK;
    const bool previews = !single && ctx->effort.accuracy <= MOST_PREVIEW_ACCURACY &&
                          ctx->effort.exact_work <= FIRST_SWEEP_WORK;
    if (!sweeps && leap > (hasty ? HASTY_LEAP_WORK : XO_MOST_LEAP_WORK)) {
        if (hasty || now->full || now->work > TRIAL_SWEEP_WORK) {
            return BRACKET;
        }
        return previews ? PREVIEW : SWEEP;
    }
    const double size = bits < LONGEST_DOUBLE_BITS ? fmpz_get_d(total) : (double)INFINITY;
    if (previews && xo_bracket_work(&law->lattice.walk, size, !sweeps, ctx) + PREVIEW_WORK <
                        (sweeps ? left : leap) / 2) {
        return PREVIEW;
    }
    return sweeps ? SWEEP : LEAP;
}

static void note(method chosen, xo_context *ctx) {
    xo_method_note(&ctx->methods, chosen == SWEEP ? &SWEPT : chosen == LEAP ? &LEAPT : &ON_A_GRID);
}

static void note_grid(xo_law *law, method chosen, const xo_bracket *bracket, const fmpz_t total) {
    enum { FEW_TOTALS = 4096, WIDEST_GAP = 256 };
    const xo_atom *atom = chosen == SWEEP ? xo_sweep_find(&law->sweep, total) : NULL;
    const size_t count = atom ? (size_t)(atom - law->sweep.atoms.items) + 1 : 0;
    if (chosen == BRACKET || chosen == PREVIEW) {
        fmpz_set(law->grid, bracket->unit);
    } else if (chosen == LEAP ||
               (count > FEW_TOTALS && fmpz_cmp_ui(total, WIDEST_GAP * count) < 0)) {
        fmpz_one(law->grid);
    }
}

static xo_doubt doubt_of(const xo_bracket *bracket, method chosen) {
    return chosen == PREVIEW ? XO_ROUNDED : xo_bracket_doubt(bracket);
}

/* Sweeps past the total, unless another method turns out to be better. Every question starts at
 * the first stage, so it gets the method that it would get alone. */
static bool approach(method *chosen, xo_law *law, const fmpz_t total, bool single,
                     xo_context *ctx) {
    *chosen = SWEEP;
    for (size_t stage = 0; *chosen == SWEEP; stage++) {
        if (!xo_sweep_reach(&law->sweep, stage, ctx)) {
            return false;
        }
        const xo_stage *now = &law->sweep.stages.items[stage];
        if (now->ended || fmpz_cmp(&now->next, total) > 0) {
            break;
        }
        *chosen = choose(law, stage, total, single, ctx);
    }
    note(*chosen, ctx);
    return true;
}

bool xo_law_pmf(xo_number *out, xo_law *law, const fmpz_t total, xo_context *ctx) {
    const xo_lattice *lattice = &law->lattice;
    fmpz_t excess;
    fmpz_init(excess);
    fmpz_sub(excess, total, lattice->least);
    const bool possible =
        lattice->walk.count > 0 && fmpz_sgn(excess) >= 0 &&
        fmpz_divisible(excess, lattice->period) &&
        (lattice->repeating != XO_ABSENT || fmpz_cmp(total, lattice->greatest) <= 0);
    fmpz_clear(excess);
    xo_number_set_si(out, 0);
    method chosen = SWEEP;
    if (!possible || !approach(&chosen, law, total, true, ctx)) {
        return !possible;
    }
    if (chosen == LEAP) {
        return xo_leap_pmf(out, law->leap, total, ctx);
    }
    if (chosen == BRACKET) {
        return xo_fail(ctx, XO_LIMIT,
                       "the chance of this one total is past the limit of work: too many pairs of "
                       "a state and a total lie below it") ||
               xo_cure(ctx, "ask for a range, as cdf(start, reward, b) - cdf(start, reward, a)");
    }
    const xo_atom *atom = xo_sweep_find(&law->sweep, total);
    if (atom && fmpz_equal(&atom->total, total)) {
        xo_number_set(out, &atom->pmf);
    }
    return true;
}

bool xo_law_cdf(xo_number *out, xo_law *law, const fmpz_t total, bool tail, xo_context *ctx) {
    const xo_lattice *lattice = &law->lattice;
    fmpz_zero(law->grid);
    const bool below = lattice->walk.count == 0 || fmpz_cmp(total, lattice->least) < 0;
    if (below || (lattice->repeating == XO_ABSENT && fmpz_cmp(total, lattice->greatest) >= 0)) {
        xo_number_set(out, below ? &XO_NUMBER_ZERO : &law->finite);
        if (tail) {
            xo_number_complement(out, out, ctx);
        }
        return true;
    }
    method chosen = SWEEP;
    if (!approach(&chosen, law, total, false, ctx)) {
        return false;
    }
    xo_bracket *bracket = tail ? &law->tail_bracket : &law->bracket;
    bool ok = true;
    if (chosen == SWEEP && tail) {
        xo_sweep_tail(out, &law->sweep, xo_sweep_find(&law->sweep, total), ctx);
    } else if (chosen == SWEEP) {
        xo_number_set(out, &xo_sweep_find(&law->sweep, total)->cdf);
    } else if (chosen == LEAP) {
        ok = xo_leap_cdf(out, law->leap, total, tail, ctx);
    } else {
        ok = xo_bracket_cdf(out, bracket, &lattice->walk, total, ctx);
        out->doubt = out->doubt ? doubt_of(bracket, chosen) : 0;
    }
    note_grid(law, chosen, bracket, total);
    return ok;
}

/* The mean on the lattice, where there is one: a guess that only chooses the method. */
static bool guess_quantile(fmpz_t out, const xo_law *law, xo_context *ctx) {
    if (law->lattice.unending != XO_ABSENT) {
        return true;
    }
    xo_number mean, step;
    xo_number_init(&mean);
    xo_number_init(&step);
    arb_t ball;
    arb_init(ball);
    xo_number_set_fmpq(&step, law->lattice.step);
    const bool ok = xo_chain_mean(&mean, law->solver, law->total.start, law->total.reward, ctx) &&
                    xo_number_div(&mean, &mean, &step, ctx);
    xo_number_ball(ball, &mean, ctx->effort.precision);
    if (ok && arf_cmpabs_2exp_si(arb_midref(ball), XO_MOST_EXACT_BITS) < 0) {
        arf_get_fmpz(out, arb_midref(ball), ARF_RND_CEIL);
        fmpz_sub(out, out, law->lattice.origin);
    }
    arb_clear(ball);
    xo_number_clear(&mean);
    xo_number_clear(&step);
    return ok;
}

/* Finds the stage at which the cdf reaches q, or leaves a guess at the quantile for another
 * method. */
static bool approach_chance(method *chosen, size_t *stage, fmpz_t guess, xo_law *law,
                            const xo_number *q, xo_context *ctx) {
    xo_sweep *sweep = &law->sweep;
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
            if (!guess_quantile(guess, law, ctx)) {
                return false;
            }
        }
        if (fmpz_cmp(guess, &now->next) <= 0) {
            fmpz_mul_ui(guess, &now->next, 2);
            fmpz_add_ui(guess, guess, 1);
        }
        *chosen = choose(law, *stage, guess, false, ctx);
    }
    return true;
}

static bool refuse_infinite(const xo_law *law, bool unbounded, xo_context *ctx) {
    const xo_lattice *lattice = &law->lattice;
    if (unbounded) {
        return xo_fail(ctx, XO_INVALID,
                       "the quantile is infinite: play can return to %s any number of times, so "
                       "no total is the greatest",
                       xo_chain_name(law->total.chain, lattice->repeating).text) ||
               xo_cure(ctx, "ask for a chance below %s", xo_brief(&law->finite).text);
    }
    return xo_fail(ctx, XO_INVALID,
                   "the quantile is infinite: play never ends from %s, and the chance of a finite "
                   "total is %s",
                   xo_chain_name(law->total.chain, lattice->unending).text,
                   xo_brief(&law->finite).text) ||
           xo_cure(ctx, "ask for a smaller chance, or give play a way to stop from there");
}

bool xo_law_quantile(fmpz_t low, fmpz_t high, xo_doubt *doubt, xo_law *law, const xo_number *q,
                     xo_context *ctx) {
    const xo_lattice *lattice = &law->lattice;
    fmpz_zero(law->grid);
    int order = 1;
    if (lattice->walk.count > 0 && !xo_number_compare(&order, q, &law->finite, ctx)) {
        return false;
    }
    if (order > 0 || (order == 0 && lattice->repeating != XO_ABSENT)) {
        return refuse_infinite(law, order == 0, ctx);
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
    bool ok = approach_chance(&chosen, &stage, guess, law, q, ctx);
    note(chosen, ctx);
    if (ok && (chosen == BRACKET || chosen == PREVIEW)) {
        ok = xo_bracket_quantile(low, high, &law->bracket, &lattice->walk, q, guess, ctx);
        *doubt = doubt_of(&law->bracket, chosen);
        if (!ok && chosen == PREVIEW && ctx->failure.status == XO_LIMIT) {
            ctx->failure.status = XO_IMPRECISE;
            ctx->failure.doubt = XO_ROUNDED;
        }
    } else if (ok) {
        ok = chosen == SWEEP ? xo_sweep_quantile(low, &law->sweep, stage, q, ctx)
                             : xo_leap_quantile(low, law->leap, q, (slong)fmpz_bits(guess), ctx);
        fmpz_set(high, low);
    }
    if (!ok && ctx->failure.status == XO_IMPRECISE) {
        ok = xo_imprecise(ctx, ctx->failure.doubt,
                          "the cdf at some total is too close to the chance to tell them apart");
    }
    note_grid(law, chosen, &law->bracket, high);
    fmpz_clear(guess);
    return ok;
}

#include "models/chain/bracket.h"

#include "models/chain/fourier.h"

#include <float.h>
#include <math.h>

enum {
    MOST_CELL_BITS = 23,
    SCOUT_CELLS = 1 << 14,
    QUICK_SCOUT_CELLS = 1 << 16, /* past which a Fourier series scouts sooner */
    LAST_SCOUTS = 3,
    MOST_PRODUCTS = 1 << 30, /* for one curve */
    MOST_FILL = 8,           /* times that, once the cycles that rounding frees are taken out */
    MOST_HISTORY = 1 << 25,  /* values kept for the moves that look back at them */
    BOUND_PRECISION = 128,
};

/* Values stay at or above this, or are 0, so that underflow costs less than one rounding. */
static const double SMALLEST = 0x1p-900;

/* The latest values of a node's cdf; cell t is at t & mask. */
typedef struct {
    double *values;
    size_t mask;
} history;

typedef struct {
    double chance;
    size_t delay;
    history source;
} tap;

/* Moves that are longer than the grid add nothing within it. */
static bool counts(const xo_walk_move *move, size_t cells) {
    return move->target != XO_UNENDING && fmpz_cmp_ui(&move->amount, cells) < 0;
}

/* Gives each node, and XO_SETTLED after them, its mask; returns the room that they need. */
static size_t size_histories(history *histories, const xo_walk *walk, size_t cells) {
    size_t room = walk->count + 1;
    for (size_t i = 0; i < walk->moves.count; i++) {
        const xo_walk_move *move = &walk->moves.items[i];
        if (counts(move, cells) && move->target != XO_SETTLED) {
            history *h = &histories[move->target];
            for (; h->mask < fmpz_get_ui(&move->amount); h->mask = 2 * h->mask + 1) {
                room += h->mask + 1;
            }
        }
    }
    return room;
}

static double chance_bound(const xo_number *chance, bool upper) {
    arf_t low, high;
    arf_init(low);
    arf_init(high);
    xo_number_bounds(low, high, chance, DBL_MANT_DIG);
    const double bound =
        upper ? fmax(arf_get_d(high, ARF_RND_CEIL), SMALLEST) : arf_get_d(low, ARF_RND_FLOOR);
    arf_clear(low);
    arf_clear(high);
    return bound < SMALLEST ? 0 : fmin(bound, 1);
}

/* A sum of n products rounds each term at most n times, and underflow counts as once more. */
static tap *make_taps(xo_grid_curve *curve, const xo_walk *walk, const history *histories,
                      size_t cells, bool upper) {
    tap *taps = XO_NEW(tap, walk->moves.count);
    double *roundings = XO_NEW(double, walk->count);
    curve->shortest = cells;
    for (uint32_t node = 0; node < walk->count; node++) {
        const xo_id_range moves = xo_walk_moves(walk, node);
        for (uint32_t i = moves.first; i < moves.end; i++) {
            const xo_walk_move *move = &walk->moves.items[i];
            taps[i] = (tap){chance_bound(&walk->chances.items[move->chance], upper),
                            counts(move, cells) ? fmpz_get_ui(&move->amount) : cells,
                            histories[FLINT_MIN(move->target, walk->count)]};
            if (taps[i].delay > 0) {
                curve->shortest = FLINT_MIN(curve->shortest, taps[i].delay);
            } else if (move->target != XO_SETTLED) {
                roundings[node] = fmax(roundings[node], roundings[move->target]);
            }
        }
        roundings[node] += moves.end - moves.first + 1;
        curve->roundings = fmax(curve->roundings, roundings[node]);
    }
    xo_free(roundings);
    return taps;
}

/* F(node, t) is the sum of chance F(target, t - amount) over the node's moves. Below a total of
 * 0, and at XO_UNENDING, F is `outside`: 0 for the cdf and 1 for the tail. */
static void run_cell(const xo_walk *walk, const tap *taps, const history *histories, size_t cell,
                     double least, double outside) {
    const tap *t = taps;
    for (uint32_t node = 0; node < walk->count; node++) {
        double sum = 0;
        for (const tap *end = taps + walk->first.items[node + 1]; t < end; t++) {
            sum +=
                t->chance *
                (t->delay <= cell ? t->source.values[(cell - t->delay) & t->source.mask] : outside);
        }
        sum = sum > 1 ? 1 : sum;
        histories[node].values[cell & histories[node].mask] = sum < SMALLEST ? least : sum;
    }
}

static bool run_curve(xo_grid_curve *curve, const xo_walk *walk, history *histories, size_t room,
                      size_t cells, bool upper, bool tail, xo_context *ctx) {
    double *store = XO_NEW(double, room);
    for (size_t node = 0, used = 0; node <= walk->count; used += histories[node++].mask + 1) {
        histories[node].values = store + used;
    }
    histories[walk->count].values[0] = tail ? 0 : 1;
    tap *taps = make_taps(curve, walk, histories, cells, upper);
    const history *start = &histories[walk->start];
    const size_t batch = 1 + SCOUT_CELLS / walk->moves.count;
    curve->values = XO_NEW(double, cells);
    bool ok = true;
    for (size_t cell = 0; ok && cell < cells;) {
        for (const size_t end = FLINT_MIN(cells, cell + batch); cell < end; cell++) {
            run_cell(walk, taps, histories, cell, upper ? SMALLEST : 0, tail ? 1 : 0);
            curve->values[cell] = start->values[cell & start->mask];
        }
        ctx->progress =
            (xo_progress){"bracketing a total", upper * cells + cell, .total = 2 * cells};
        ok = xo_work(ctx, batch * walk->moves.count / 64);
    }
    xo_free(taps);
    xo_free(store);
    return ok;
}

/* Smaller amounts raise the cdf and lower the tail. A curve is left without values when it is too
 * large. */
static bool make_curve(xo_bracket *bracket, const xo_walk *walk, bool upper, xo_context *ctx) {
    xo_walk rounded = {0};
    history *histories = XO_NEW(history, walk->count + 1);
    bool ok = xo_walk_order(&rounded, walk, bracket->unit, upper == bracket->tail, ctx);
    const size_t room = size_histories(histories, &rounded, bracket->cells);
    if (ok && room <= MOST_HISTORY + 2 * (size_t)walk->count &&
        rounded.moves.count * bracket->cells <= (size_t)MOST_FILL * MOST_PRODUCTS) {
        ok = run_curve(upper ? &bracket->upper : &bracket->lower, &rounded, histories, room,
                       bracket->cells, upper, bracket->tail, ctx);
    }
    xo_walk_clear(&rounded);
    xo_free(histories);
    return ok;
}

void xo_bracket_clear(xo_bracket *bracket) {
    fmpz_clear(bracket->unit);
    xo_free(bracket->lower.values);
    xo_free(bracket->upper.values);
    *bracket = (xo_bracket){.tail = bracket->tail};
}

/* The least of 1, 2, 5, 10, 20, ... that covers the total: round prices then need no rounding. */
static void choose_unit(fmpz_t unit, const fmpz_t total, size_t cells) {
    fmpz_t too_small;
    fmpz_init(too_small);
    fmpz_fdiv_q_ui(too_small, total, cells);
    fmpz_set_ui(unit, 10);
    fmpz_pow_ui(unit, unit, FLINT_MAX(fmpz_sizeinbase(too_small, 10), 2) - 2);
    for (int i = 0; fmpz_cmp(unit, too_small) <= 0; i++) {
        fmpz_mul_ui(unit, unit, i % 3 == 1 ? 5 : 4);
        fmpz_divexact_ui(unit, unit, 2);
    }
    fmpz_clear(too_small);
}

static size_t most_cells(const xo_walk *walk) {
    return FLINT_MIN((size_t)1 << MOST_CELL_BITS, MOST_PRODUCTS / walk->moves.count);
}

/* Leaves the bracket empty when a curve is too large. */
static bool make_grid(xo_bracket *bracket, const xo_walk *walk, const fmpz_t unit, size_t cells,
                      xo_context *ctx) {
    xo_bracket_clear(bracket);
    fmpz_set(bracket->unit, unit);
    bracket->cells = cells;
    const bool ok = make_curve(bracket, walk, false, ctx) &&
                    (!bracket->lower.values || make_curve(bracket, walk, true, ctx));
    if (!ok || !bracket->upper.values) {
        xo_bracket_clear(bracket);
    }
    return ok;
}

/* Makes a grid that covers the total with about `wanted` cells, unless it has one. The unit does
 * not depend on the grid that it had, and a longer grid has the same values. */
static bool cover(xo_bracket *bracket, const xo_walk *walk, const fmpz_t total, size_t wanted,
                  xo_context *ctx) {
    const size_t most = most_cells(walk);
    fmpz_t unit, last;
    fmpz_init(unit);
    fmpz_init(last);
    bool ok = true;
    bool made = false;
    for (size_t cells = FLINT_MIN(wanted, most); ok && !made; cells = (cells + 1) / 2) {
        choose_unit(unit, total, cells);
        fmpz_fdiv_q(last, total, unit);
        const size_t asked = fmpz_get_ui(last) + 1;
        /* A second question on the same grid is likely to be followed by more. */
        const size_t longer = FLINT_MIN(cells, 2 * bracket->cells);
        if (fmpz_equal(unit, bracket->unit) && bracket->cells < asked && asked < longer) {
            ok = make_grid(bracket, walk, unit, longer, ctx);
        }
        if (ok && (!fmpz_equal(unit, bracket->unit) || bracket->cells < asked)) {
            ok = make_grid(bracket, walk, unit, asked, ctx);
        }
        made = bracket->cells > 0;
        bracket->asked = asked;
        bracket->finest = wanted >= most || cells < wanted;
    }
    fmpz_clear(unit);
    fmpz_clear(last);
    return ok;
}

static size_t wanted_cells(const xo_context *ctx) {
    return (size_t)1 << FLINT_MIN(ctx->effort.accuracy, MOST_CELL_BITS);
}

double xo_bracket_work(const xo_walk *walk, double total, bool lattice, const xo_context *ctx) {
    const double cells = (double)FLINT_MIN(wanted_cells(ctx), most_cells(walk));
    return lattice && total > cells ? (double)INFINITY
                                    : 4 * fmin(total, cells) * (double)walk->moves.count;
}

/* A value at cell t has had at most n = roundings (floor(t / shortest) + 1) roundings. It is off by
 * a factor within (1 +- 2^-53)^n, and so within 1 +- n 2^-52, as n is far below 2^52. */
static void read_curve(arf_t out, const xo_grid_curve *curve, size_t cell, bool upper) {
    const size_t stretches = cell / curve->shortest + 1;
    const double error = curve->roundings * (double)stretches * DBL_EPSILON;
    arf_t factor;
    arf_init(factor);
    arf_set_d(factor, upper ? error : -error);
    arf_add_ui(factor, factor, 1, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_set_d(out, curve->values[cell]);
    arf_mul(out, out, factor, ARF_PREC_EXACT, ARF_RND_DOWN);
    if (arf_cmp_si(out, 1) > 0) {
        arf_one(out);
    }
    arf_clear(factor);
}

/* Narrows bounds on the cdf or the tail by a grid of about so many cells. */
static bool cdf_on_grid(arf_t low, arf_t high, xo_bracket *bracket, const xo_walk *walk,
                        const fmpz_t total, size_t cells, xo_context *ctx) {
    if (!cover(bracket, walk, total, cells, ctx)) {
        return false;
    }
    arf_t bound;
    arf_init(bound);
    read_curve(bound, &bracket->lower, bracket->asked - 1, false);
    arf_max(low, low, bound);
    read_curve(bound, &bracket->upper, bracket->asked - 1, true);
    arf_min(high, high, bound);
    arf_clear(bound);
    return true;
}

/* Whether even the finest grid would round the amounts. */
static bool always_rounds(const xo_walk *walk, const fmpz_t total) {
    return fmpz_cmp_ui(total, most_cells(walk)) >= 0;
}

static bool wants_finest_grid(const xo_walk *walk, const xo_context *ctx) {
    return wanted_cells(ctx) >= most_cells(walk);
}

/* A verifier can follow a grid but not a series, so with a certificate the transform stays empty.
 */
static bool find_transform(xo_transform *transform, const xo_walk *walk, xo_context *ctx) {
    return ctx->trace || xo_transform_init(transform, walk, ctx);
}

static void skip_grid(xo_bracket *bracket) {
    xo_bracket_clear(bracket);
    bracket->finest = true;
}

/* Turns bounds on a chance into those on its complement. */
static void complement(arf_t low, arf_t high) {
    arf_swap(low, high);
    arf_sub_ui(low, low, 1, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_sub_ui(high, high, 1, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_neg(low, low);
    arf_neg(high, high);
}

/* Narrows the bounds by a coarse grid and then by Fourier series. `*enough` says whether the finest
 * grid would do no better, if a grid's width goes with its unit. */
static bool cdf_by_series(bool *enough, arf_t low, arf_t high, bool tail,
                          const xo_transform *transform, const xo_walk *walk, const fmpz_t total,
                          xo_context *ctx) {
    xo_bracket coarse = {.tail = tail};
    arf_t forecast, width;
    arf_init(forecast);
    arf_init(width);
    bool ok = cdf_on_grid(low, high, &coarse, walk, total, SCOUT_CELLS, ctx);
    arf_sub(forecast, high, low, BOUND_PRECISION, ARF_RND_DOWN);
    arf_mul_ui(forecast, forecast, coarse.asked, BOUND_PRECISION, ARF_RND_DOWN);
    if (tail) {
        complement(low, high);
    }
    ok = ok && xo_fourier_narrow_cdf(low, high, transform, total, ctx);
    if (tail) {
        complement(low, high);
    }
    arf_sub(width, high, low, BOUND_PRECISION, ARF_RND_DOWN);
    arf_mul_ui(width, width, most_cells(walk), BOUND_PRECISION, ARF_RND_DOWN);
    *enough = arf_cmp(width, forecast) < 0;
    arf_clear(forecast);
    arf_clear(width);
    xo_bracket_clear(&coarse);
    return ok;
}

bool xo_bracket_cdf(xo_number *out, xo_bracket *bracket, const xo_walk *walk, const fmpz_t total,
                    xo_context *ctx) {
    xo_transform transform = {0};
    arb_t low, high;
    arb_init(low);
    arb_init(high);
    arb_one(high);
    bool enough = false;
    bool ok = !wants_finest_grid(walk, ctx) || !always_rounds(walk, total) ||
              find_transform(&transform, walk, ctx);
    ok = ok &&
         (transform.steps.count == 0 || cdf_by_series(&enough, arb_midref(low), arb_midref(high),
                                                      bracket->tail, &transform, walk, total, ctx));
    if (enough) {
        skip_grid(bracket);
    } else {
        ok = ok && cdf_on_grid(arb_midref(low), arb_midref(high), bracket, walk, total,
                               wanted_cells(ctx), ctx);
    }
    bracket->finest &= xo_fourier_is_finest(&transform, ctx);
    arb_union(low, low, high, BOUND_PRECISION);
    ok = ok && xo_number_set_ball(out, low, xo_bracket_doubt(bracket), ctx);
    arb_clear(low);
    arb_clear(high);
    xo_transform_clear(&transform);
    return ok;
}

/* A cell whose bound is at least q, or the number of cells; the one before it has a bound below q.
 * The bounds need not rise, since the true cdf does. */
static size_t crossing(const xo_bracket *bracket, const arf_t q, bool upper) {
    arf_t bound;
    arf_init(bound);
    size_t low = 0;
    for (size_t high = bracket->asked; low < high;) {
        const size_t middle = low + (high - low) / 2;
        read_curve(bound, upper ? &bracket->upper : &bracket->lower, middle, upper);
        if (arf_cmp(bound, q) >= 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    arf_clear(bound);
    return low;
}

/* Sets the bounds from one grid, and says whether it shows that `high` is one. */
static bool read_quantile(fmpz_t low, fmpz_t high, const xo_bracket *bracket, const xo_number *q) {
    arf_t least, most;
    arf_init(least);
    arf_init(most);
    xo_number_bounds(least, most, q, BOUND_PRECISION);
    const size_t enough = crossing(bracket, most, false);
    fmpz_mul_ui(low, bracket->unit, crossing(bracket, least, true));
    fmpz_mul_ui(high, bracket->unit, enough);
    arf_clear(least);
    arf_clear(most);
    return enough < bracket->asked;
}

/* Bounds the quantile on coarse grids, made finer or longer until one holds it. `*cells` is the
 * size of that one, or 0 if there is none up to about `most` cells. */
static bool scout(size_t *cells, fmpz_t low, fmpz_t high, const xo_walk *walk, const xo_number *q,
                  const fmpz_t guess, size_t most, xo_context *ctx) {
    xo_bracket coarse = {0};
    fmpz_t reach;
    fmpz_init(reach);
    fmpz_mul_ui(reach, guess, 3);
    bool ok = true;
    bool found = false;
    size_t wanted = SCOUT_CELLS;
    for (int last_tries = 0; ok && !found && last_tries < LAST_SCOUTS && wanted <= most;) {
        ok = cover(&coarse, walk, reach, wanted, ctx);
        found = ok && read_quantile(low, high, &coarse, q);
        const bool too_coarse = fmpz_bits(low) + 1 < fmpz_bits(reach);
        if (too_coarse && !coarse.finest && !fmpz_is_one(coarse.unit)) {
            wanted *= 4;
        } else {
            last_tries += too_coarse;
            fmpz_mul_ui(reach, reach, 3);
        }
    }
    if (found) {
        fmpz_fdiv_q(reach, high, coarse.unit);
    }
    *cells = found ? fmpz_get_ui(reach) + 1 : 0;
    fmpz_clear(reach);
    xo_bracket_clear(&coarse);
    return ok;
}

static bool quantile_on_grid(fmpz_t low, fmpz_t high, xo_bracket *bracket, const xo_walk *walk,
                             const xo_number *q, xo_context *ctx) {
    fmpz_t reach, from, to;
    fmpz_init(reach);
    fmpz_init(from);
    fmpz_init(to);
    bool ok = true;
    for (bool halved = true; ok && halved;) {
        /* A finer grid need not divide the last one, so it gets room to spare. */
        fmpz_fdiv_q_ui(reach, high, 16);
        fmpz_add(reach, reach, high);
        ok = cover(bracket, walk, reach, wanted_cells(ctx), ctx);
        const bool lower = ok && read_quantile(from, to, bracket, q) && fmpz_cmp(to, high) < 0;
        fmpz_fdiv_q_2exp(reach, high, 1);
        halved = lower && fmpz_cmp(to, reach) < 0;
        if (lower) {
            fmpz_swap(high, to);
        }
        if (fmpz_cmp(from, low) > 0) {
            fmpz_swap(low, from);
        }
    }
    fmpz_clear(reach);
    fmpz_clear(from);
    fmpz_clear(to);
    return ok;
}

/* As cdf_by_series. The bounds came from a grid of so many `cells`, or from a series for 0. */
static bool quantile_by_series(bool *enough, fmpz_t low, fmpz_t high, size_t cells,
                               const xo_transform *transform, const xo_walk *walk,
                               const xo_number *q, xo_context *ctx) {
    fmpz_t forecast, width;
    fmpz_init(forecast);
    fmpz_init(width);
    fmpz_sub(forecast, high, low);
    fmpz_mul_ui(forecast, forecast, cells);
    const bool ok = xo_fourier_narrow_quantile(low, high, transform, q, ctx);
    fmpz_sub(width, high, low);
    fmpz_mul_ui(width, width, most_cells(walk));
    *enough = cells == 0 || fmpz_cmp(width, forecast) < 0;
    fmpz_clear(forecast);
    fmpz_clear(width);
    return ok;
}

bool xo_bracket_quantile(fmpz_t low, fmpz_t high, xo_bracket *bracket, const xo_walk *walk,
                         const xo_number *q, const fmpz_t guess, xo_context *ctx) {
    xo_transform transform = {0};
    size_t cells = 0;
    bool ok = scout(&cells, low, high, walk, q, guess, QUICK_SCOUT_CELLS, ctx);
    if (ok && (cells == 0 || (wants_finest_grid(walk, ctx) && always_rounds(walk, high)))) {
        ok = find_transform(&transform, walk, ctx);
    }
    bool found = cells > 0;
    ok = ok && (found || xo_fourier_scout(&found, low, high, &transform, q, guess, ctx));
    if (ok && !found) {
        ok = scout(&cells, low, high, walk, q, guess, SIZE_MAX, ctx) &&
             (cells > 0 ||
              xo_fail(ctx, XO_LIMIT,
                      "bounding this quantile is past the limit of work: play is too long for its "
                      "states and rewards") ||
              xo_cure(ctx, "round the rewards to a larger common unit"));
    }
    const bool series = transform.steps.count > 0 && always_rounds(walk, high);
    bool enough = false;
    ok = ok && (!series || quantile_by_series(&enough, low, high, cells, &transform, walk, q, ctx));
    if (enough) {
        skip_grid(bracket);
    } else {
        ok = ok && quantile_on_grid(low, high, bracket, walk, q, ctx);
    }
    bracket->finest &= !series || xo_fourier_is_finest(&transform, ctx);
    xo_transform_clear(&transform);
    return ok;
}

#include "models/chain/bracket.h"

#include <float.h>
#include <math.h>

enum {
    MOST_CELL_BITS = 23,
    SCOUT_CELLS = 1 << 14,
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

bool xo_bracket_cdf(xo_number *out, xo_bracket *bracket, const xo_walk *walk, const fmpz_t total,
                    xo_context *ctx) {
    if (!cover(bracket, walk, total, wanted_cells(ctx), ctx)) {
        return false;
    }
    fmpz_t cell;
    arb_t low, high;
    fmpz_init(cell);
    arb_init(low);
    arb_init(high);
    fmpz_fdiv_q(cell, total, bracket->unit);
    read_curve(arb_midref(low), &bracket->lower, fmpz_get_ui(cell), false);
    read_curve(arb_midref(high), &bracket->upper, fmpz_get_ui(cell), true);
    arb_union(low, low, high, BOUND_PRECISION);
    const bool ok = xo_number_set_ball(out, low, xo_bracket_doubt(bracket), ctx);
    fmpz_clear(cell);
    arb_clear(low);
    arb_clear(high);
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

/* Bounds the quantile on coarse grids, made finer or longer until one holds it. */
static bool scout(fmpz_t low, fmpz_t high, const xo_walk *walk, const xo_number *q,
                  const fmpz_t guess, xo_context *ctx) {
    xo_bracket coarse = {0};
    fmpz_t reach;
    fmpz_init(reach);
    fmpz_mul_ui(reach, guess, 3);
    bool ok = true;
    bool found = false;
    size_t cells = SCOUT_CELLS;
    for (int last_tries = 0; ok && !found && last_tries < LAST_SCOUTS;) {
        ok = cover(&coarse, walk, reach, cells, ctx);
        found = ok && read_quantile(low, high, &coarse, q);
        const bool too_coarse = fmpz_bits(low) + 1 < fmpz_bits(reach);
        if (too_coarse && !coarse.finest && !fmpz_is_one(coarse.unit)) {
            cells *= 4;
        } else {
            last_tries += too_coarse;
            fmpz_mul_ui(reach, reach, 3);
        }
    }
    fmpz_clear(reach);
    xo_bracket_clear(&coarse);
    return ok && (found ||
                  xo_fail(ctx, XO_LIMIT,
                          "bounding this quantile is past the limit of work: play is too "
                          "long for its states and rewards") ||
                  xo_cure(ctx, "round the rewards to a larger common unit"));
}

bool xo_bracket_quantile(fmpz_t low, fmpz_t high, xo_bracket *bracket, const xo_walk *walk,
                         const xo_number *q, const fmpz_t guess, xo_context *ctx) {
    fmpz_t reach, lower;
    fmpz_init(reach);
    fmpz_init(lower);
    bool ok = scout(low, high, walk, q, guess, ctx);
    for (bool halved = true; ok && halved;) {
        /* A finer grid need not divide the last one, so it gets room to spare. */
        fmpz_fdiv_q_ui(reach, high, 16);
        fmpz_add(reach, reach, high);
        ok = cover(bracket, walk, reach, wanted_cells(ctx), ctx);
        halved = false;
        if (ok && read_quantile(low, lower, bracket, q)) {
            fmpz_fdiv_q_2exp(reach, high, 1);
            halved = fmpz_cmp(lower, reach) < 0;
            fmpz_swap(high, lower);
        }
    }
    fmpz_clear(reach);
    fmpz_clear(lower);
    return ok;
}

/* What each choice in push or fold is worth, in any arithmetic.
 *
 * The file that includes this defines the type `real`, and `assign`, `assign_ratio`,
 * `subtract`, `multiply`, `add_product`, `is_zero`, `add_row`, `reals_new` and `reals_free`. */

typedef struct {
    size_t seats;
    const real *payoffs;
    const real *tremble; /* above 0, a seat is also priced where one before it always calls */
    real *counts;        /* of pairs of hands times boards, by end, by the shover's class and by the
                            caller's */
    const xo_context *ctx;
} game;

/* The counts of a shover's class against all others add up to its size times this. */
#define RUNOUTS ((slong)XO_OTHER_COMBOS * XO_PREFLOP_BOARDS)

enum { CELLS = XO_CLASSES * XO_CLASSES };

static game game_new(size_t seats, const real *payoffs, const real *tremble,
                     const xo_class_table *table, const xo_context *ctx) {
    const game g = {seats, payoffs, tremble, reals_new((size_t)XO_CALL_ENDS * CELLS), ctx};
    for (size_t cell = 0; cell < CELLS; cell++) {
        const size_t a = cell / XO_CLASSES;
        const size_t b = cell % XO_CLASSES;
        const uint32_t counts[] = {table->wins[a][b], table->ties[a][b], table->wins[b][a]};
        for (size_t end = 0; end < XO_CALL_ENDS; end++) {
            assign_ratio(&g.counts[end * CELLS + cell], counts[end], 1);
        }
    }
    return g;
}

static void game_clear(const game *g) {
    reals_free(g->counts, (size_t)XO_CALL_ENDS * CELLS);
}

/* The play after one shove, for each class of the shover. */
typedef struct {
    real *passes; /* for each seat: the chance that it folds */
    real *after;  /* for each seat and one more: the values of all, when the shove comes to it */
} responses;

static real *values_after(const responses *r, const game *g, size_t caller, size_t kind) {
    return &r->after[(caller * XO_CLASSES + kind) * g->seats];
}

static void follow_caller(const responses *r, const game *g, const real *chances, size_t shover,
                          size_t caller) {
    enum { SHARE = XO_CALL_ENDS * XO_CLASSES, COUNT };
    real *ends = reals_new(COUNT);
    const real *calls = chances + xo_choices_at(g->seats, shover, caller);
    for (size_t end = 0; end < XO_CALL_ENDS; end++) {
        const real *mirrored = g->counts + (XO_CALLER_WINS - end) * CELLS;
        for (size_t kind = 0; kind < XO_CLASSES; kind++) {
            if (!is_zero(&calls[kind])) {
                add_row(ends + end * XO_CLASSES, &calls[kind], mirrored + kind * XO_CLASSES,
                        g->ctx);
            }
        }
    }
    for (size_t kind = 0; kind < XO_CLASSES; kind++) {
        real *passes = &r->passes[caller * XO_CLASSES + kind];
        real *values = values_after(r, g, caller, kind);
        assign_ratio(&ends[SHARE], 1, xo_class_size((int)kind) * RUNOUTS);
        assign_ratio(passes, 1, 1);
        for (size_t end = 0; end < XO_CALL_ENDS; end++) {
            real *chance = &ends[end * XO_CLASSES + kind];
            multiply(chance, chance, &ends[SHARE], g->ctx);
            subtract(passes, passes, chance, g->ctx);
        }
        for (size_t seat = 0; seat < g->seats; seat++) {
            multiply(&values[seat], passes, &values_after(r, g, caller + 1, kind)[seat], g->ctx);
            for (size_t end = 0; end < XO_CALL_ENDS; end++) {
                add_product(
                    &values[seat], &ends[end * XO_CLASSES + kind],
                    &g->payoffs[xo_payoffs_at(g->seats, shover, caller, (xo_call_end)end) + seat],
                    g->ctx);
            }
        }
    }
    reals_free(ends, COUNT);
}

static void price_calls(real *advantages, const responses *r, const game *g, const real *chances,
                        size_t shover) {
    enum { WEIGHT, SWING, COUNT };
    real *v = reals_new(COUNT);
    for (size_t i = xo_choices_at(g->seats, shover, shover + 1);
         i < xo_choices_at(g->seats, shover + 1, 0); i++) {
        assign_ratio(&advantages[i], 0, 1);
    }
    for (size_t kind = 0; kind < XO_CLASSES; kind++) {
        assign_ratio(&v[WEIGHT], 1, XO_COMBOS * RUNOUTS);
        multiply(&v[WEIGHT], &v[WEIGHT], &chances[xo_choices_at(g->seats, shover, shover) + kind],
                 g->ctx);
        for (size_t caller = shover + 1; caller < g->seats && !is_zero(&v[WEIGHT]); caller++) {
            for (size_t end = 0; end < XO_CALL_ENDS; end++) {
                subtract(
                    &v[SWING],
                    &g->payoffs[xo_payoffs_at(g->seats, shover, caller, (xo_call_end)end) + caller],
                    &values_after(r, g, caller + 1, kind)[caller], g->ctx);
                multiply(&v[SWING], &v[SWING], &v[WEIGHT], g->ctx);
                add_row(advantages + xo_choices_at(g->seats, shover, caller), &v[SWING],
                        g->counts + end * CELLS + kind * XO_CLASSES, g->ctx);
            }
            multiply(&v[SWING], &v[WEIGHT], g->tremble, g->ctx);
            add_product(&v[SWING], &v[WEIGHT], &r->passes[caller * XO_CLASSES + kind], g->ctx);
            assign(&v[WEIGHT], &v[SWING]);
        }
    }
    reals_free(v, COUNT);
}

/* Turns the values for when the shover folds into those for when it is to act. */
static void price_shoves(real *advantages, real *values, const responses *r, const game *g,
                         const real *chances, size_t shover) {
    enum { DEALT, SHOVED, SWING, FOLDED };
    const size_t first = xo_choices_at(g->seats, shover, shover);
    real *v = reals_new(FOLDED + g->seats);
    for (size_t seat = 0; seat < g->seats; seat++) {
        assign(&v[FOLDED + seat], &values[seat]);
    }
    for (size_t kind = 0; kind < XO_CLASSES; kind++) {
        assign_ratio(&v[DEALT], xo_class_size((int)kind), XO_COMBOS);
        multiply(&v[SHOVED], &v[DEALT], &chances[first + kind], g->ctx);
        for (size_t seat = 0; seat < g->seats; seat++) {
            subtract(&v[SWING], &values_after(r, g, shover + 1, kind)[seat], &v[FOLDED + seat],
                     g->ctx);
            add_product(&values[seat], &v[SHOVED], &v[SWING], g->ctx);
            if (seat == shover) {
                multiply(&advantages[first + kind], &v[DEALT], &v[SWING], g->ctx);
            }
        }
    }
    reals_free(v, FOLDED + g->seats);
}

/* Sets each seat's value, and for each choice what its seat's value gains as the chance goes from 0
 * to 1, given that all before the shover have folded. That of the calls may be left out. */
static void evaluate(real *advantages, real *values, const game *g, const real *chances,
                     bool with_calls) {
    const size_t n = g->seats;
    const responses r = {reals_new(n * XO_CLASSES), reals_new((n + 1) * XO_CLASSES * n)};
    for (size_t seat = 0; seat < n; seat++) {
        assign(&values[seat], &g->payoffs[xo_payoffs_at(n, n - 1, n - 1, XO_SHOVER_WINS) + seat]);
    }
    for (size_t shover = n - 1; shover-- > 0;) {
        for (size_t i = 0; i < XO_CLASSES * n; i++) {
            assign(values_after(&r, g, n, 0) + i,
                   &g->payoffs[xo_payoffs_at(n, shover, shover, XO_SHOVER_WINS) + i % n]);
        }
        for (size_t caller = n - 1; caller > shover; caller--) {
            follow_caller(&r, g, chances, shover, caller);
        }
        if (with_calls) {
            price_calls(advantages, &r, g, chances, shover);
        }
        price_shoves(advantages, values, &r, g, chances, shover);
    }
    reals_free(r.passes, n * XO_CLASSES);
    reals_free(r.after, (n + 1) * XO_CLASSES * n);
}

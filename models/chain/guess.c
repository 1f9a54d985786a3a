#include "models/chain/guess.h"

#include "models/chain/bicgstab.h"

#include <math.h>

/* Work is in the units of exact/context.h. */
enum {
    ORDER_WORK = 150,    /* for each entry of the matrix: its share of ordering and assembly */
    STEP_WORK = 3,       /* of an iteration, for each entry, and twice that for each row */
    PRODUCTS_A_UNIT = 8, /* in dense blocks */
    FRONT_PRODUCTS = 10, /* of an elimination, over the cube of the matrix's width */
    USUAL_GUESSES = 3,   /* with one matrix */
    LEVELS_A_STEP = 4,   /* steps are rarely fewer than the matrix's depth over this */
    TRIAL_STEPS = 500,   /* after which the true cost of elimination is worth finding */
    MOST_STEPS = 20000,
};

/* A double takes under a quarter of the space of an entry of elimination.h. */
static const double MOST_ENTRIES = 4.0 * XO_MOST_CHAIN_ENTRIES;

struct xo_guesser {
    const xo_sparse *matrix;
    xo_fronts *fronts; /* NULL until needed */
    bool borrows;      /* those fronts */
    bool iterates;
    double work;
};

static double step_work(const xo_sparse *m) {
    return STEP_WORK * (m->first[m->size] + 2.0 * m->size);
}

/* A level of the search cuts the component in two, and elimination makes such a cut dense. */
double xo_guesser_products(const xo_guesser *guesser) {
    const xo_sparse *m = guesser->matrix;
    return guesser->fronts ? xo_fronts_fill(guesser->fronts).products
                           : fmin(FRONT_PRODUCTS * pow(m->width, 3), pow(m->size, 3) / 3);
}

/* The steps that a guess may take before elimination would have been cheaper. */
static uint32_t affordable_steps(const xo_guesser *g) {
    const xo_sparse *m = g->matrix;
    if (g->fronts && xo_fronts_fill(g->fronts).entries > MOST_ENTRIES) {
        return MOST_STEPS;
    }
    const double work =
        (double)ORDER_WORK * m->first[m->size] + xo_guesser_products(g) / PRODUCTS_A_UNIT;
    return (uint32_t)fmin(work / USUAL_GUESSES / step_work(m),
                          g->fronts ? MOST_STEPS : TRIAL_STEPS);
}

xo_guesser *xo_guesser_new(const xo_sparse *matrix) {
    xo_guesser *guesser = XO_NEW(xo_guesser, 1);
    guesser->matrix = matrix;
    const uint32_t steps = affordable_steps(guesser);
    guesser->iterates = steps == TRIAL_STEPS || steps >= matrix->depth / LEVELS_A_STEP;
    return guesser;
}

void xo_guesser_free(xo_guesser *guesser) {
    if (guesser) {
        xo_fronts_free(guesser->borrows ? NULL : guesser->fronts);
        xo_free(guesser);
    }
}

void xo_guesser_borrow(xo_guesser *guesser, const xo_guesser *lender) {
    if (!guesser->fronts && lender->fronts && xo_sparse_equal(guesser->matrix, lender->matrix)) {
        guesser->fronts = lender->fronts;
        guesser->borrows = true;
        guesser->iterates = lender->iterates;
    }
}

bool xo_guesser_stop_iterating(xo_guesser *guesser) {
    const bool iterated = guesser->iterates;
    guesser->iterates = false;
    return iterated;
}

double xo_guesser_work(const xo_guesser *guesser) {
    return guesser->work;
}

bool xo_guess(double *x, xo_guesser *guesser, double tolerance, xo_context *ctx) {
    const xo_sparse *m = guesser->matrix;
    while (guesser->iterates) {
        xo_iteration iteration = {tolerance, .most_steps = affordable_steps(guesser)};
        if (!xo_bicgstab(x, m, &iteration, ctx)) {
            return false;
        }
        if (iteration.converged) {
            guesser->work = iteration.steps * step_work(m);
            return true;
        }
        guesser->fronts = guesser->fronts ? guesser->fronts : xo_fronts_new(m);
        guesser->iterates = affordable_steps(guesser) > 2 * iteration.most_steps;
    }
    guesser->fronts = guesser->fronts ? guesser->fronts : xo_fronts_new(m);
    guesser->work = xo_fronts_fill(guesser->fronts).entries;
    if (guesser->work > MOST_ENTRIES) {
        return xo_imprecise(ctx, XO_ROUNDED, "this chain is too large for a guess");
    }
    return xo_fronts_solve(x, guesser->fronts, ctx);
}

/* AMD takes each arrow as a pair. If they are, the hashes of both ways cancel. */
xo_fill xo_foresee_fill(const xo_graph *graph, uint32_t component, const double *chances) {
    xo_sparse m;
    xo_sparse_init(&m, graph, component);
    xo_sparse_fill(&m, graph, component, chances);
    uint64_t balance = 0;
    for (uint32_t row = 0; row < m.size; row++) {
        for (uint32_t at = m.first[row]; at < m.first[row + 1]; at++) {
            balance += xo_hash_mix(xo_hash_mix(0, row), m.columns[at]) -
                       xo_hash_mix(xo_hash_mix(0, m.columns[at]), row);
        }
    }
    xo_fronts *fronts = balance == 0 ? xo_fronts_new(&m) : NULL;
    const xo_fill fill = fronts ? xo_fronts_fill(fronts) : (xo_fill){0};
    xo_fronts_free(fronts);
    xo_sparse_clear(&m);
    return fill;
}

/* ---- A whole graph ---- */

static bool guess_component(double *x, const xo_graph *graph, uint32_t component,
                            const double *chances, xo_context *ctx) {
    static const double TOLERANCE = 1e-13;
    const uint32_t *states = &graph->states[graph->first.items[component]];
    xo_sparse matrix;
    xo_sparse_init(&matrix, graph, component);
    xo_sparse_fill(&matrix, graph, component, chances);
    xo_guesser *guesser = xo_guesser_new(&matrix);
    double *own = XO_NEW(double, matrix.size);
    for (uint32_t row = 0; row < matrix.size; row++) {
        own[row] = x[states[matrix.places[row]]] / matrix.moving[row];
    }
    const bool ok = xo_guess(own, guesser, TOLERANCE, ctx);
    for (uint32_t row = 0; row < matrix.size; row++) {
        x[states[matrix.places[row]]] = own[row];
    }
    xo_free(own);
    xo_guesser_free(guesser);
    xo_sparse_clear(&matrix);
    return ok;
}

/* Adds to b the values that lie beyond the component, which all but solves a single state. */
static void add_onward(double *x, const xo_graph *graph, uint32_t component,
                       const double *chances) {
    const xo_id_range places = xo_graph_places(graph, component);
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        double *own = &x[graph->states[place]];
        double leaving = 0;
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const xo_arrow onward = graph->chain->arrows.items[arrow];
            const uint32_t next = xo_graph_target(graph, arrow);
            if (next != component) {
                leaving += chances[onward.chance];
                *own += next == XO_ABSENT ? 0 : chances[onward.chance] * x[onward.target];
            }
        }
        if (places.end - places.first == 1 && arrows.first < arrows.end) {
            *own /= leaving;
        }
    }
}

bool xo_guess_values(double *x, const xo_graph *graph, xo_context *ctx) {
    const xo_progress outer = ctx->progress;
    double *chances = xo_chain_doubles(graph->chain);
    bool ok = true;
    for (uint32_t component = 0; ok && component < graph->count; component++) {
        add_onward(x, graph, component, chances);
        ok = (!graph->closed[component] ||
              xo_imprecise(ctx, XO_ROUNDED, "a closed class has no guess")) &&
             xo_work(ctx, 1) &&
             (xo_graph_size(graph, component) == 1 ||
              guess_component(x, graph, component, chances, ctx));
    }
    xo_free(chances);
    ctx->progress = outer;
    return ok;
}

#include "models/chain/linear.h"

#include "models/chain/arithmetic.h"
#include "models/chain/elimination.h"
#include "models/chain/lifting.h"
#include "models/chain/refinement.h"
#include "models/chain/tracked.h"

#include <assert.h>
#include <math.h>

/* ---- Systems: one component solved at a time, in one arithmetic ---- */

/* The factors of a system in one arithmetic. */
typedef struct {
    xo_arithmetic arithmetic;
    xo_factors **factors; /* of each component; NULL until needed */
} factor_store;

/* The ways to solve a component of several states. Each is NULL until needed. */
typedef struct {
    xo_pattern *pattern;
    xo_refinement *refinement; /* also NULL for a narrow component */
    bool reordered;            /* the refinement came first, and fixed the places */
    bool unproved;             /* refinement does not serve, and is not tried again */
    double refused_work;       /* the most that was too little for a pattern for fractions */
} solvers;

struct xo_system {
    xo_graph graph;
    solvers **solvers; /* of each component; NULL until needed, and for a single state */
    const xo_system *lender;
    double *doubles; /* of the chain's numbers; NULL until needed */

    /* The order of the patterns that came too late to move the places of their states. It
     * has `states` and `place` of its own, which are NULL until needed. */
    xo_graph reordered;
    factor_store exact;
    factor_store rounded; /* at the highest precision so far */
};

enum {
    LEAST_STATE_WORK = 300, /* on the shortest fractions */
    LEAST_REFINED_STATES = 100,
};

static void store_init(factor_store *store, const xo_graph *graph, slong precision) {
    xo_arithmetic_init(&store->arithmetic, graph->chain, precision);
    store->factors = XO_NEW(xo_factors *, graph->count);
}

static void store_clear(factor_store *store, const xo_system *system) {
    for (uint32_t component = 0; component < system->graph.count; component++) {
        xo_factors_free(store->factors[component]);
    }
    xo_free(store->factors);
    xo_arithmetic_clear(&store->arithmetic);
}

xo_system *xo_system_new(const xo_chain *chain, const uint32_t *selection, const bool *unknown) {
    xo_system *system = XO_NEW(xo_system, 1);
    xo_graph_init(&system->graph, chain, selection, unknown);
    system->solvers = XO_NEW(solvers *, system->graph.count);
    store_init(&system->exact, &system->graph, 0);
    store_init(&system->rounded, &system->graph, XO_WIDE_BITS);
    return system;
}

void xo_system_free(xo_system *system) {
    if (!system) {
        return;
    }
    store_clear(&system->exact, system);
    store_clear(&system->rounded, system);
    for (uint32_t component = 0; component < system->graph.count; component++) {
        solvers *own = system->solvers[component];
        if (own) {
            xo_pattern_free(own->pattern);
            xo_refinement_free(own->refinement);
            xo_free(own);
        }
    }
    xo_free(system->solvers);
    xo_free(system->doubles);
    xo_free(system->reordered.states);
    xo_free(system->reordered.place);
    xo_graph_clear(&system->graph);
    xo_free(system);
}

void xo_system_borrow(xo_system *system, const xo_system *lender) {
    system->lender = lender;
}

/* The store of floats, made anew if it has less than this precision. */
static factor_store *rounded_store(xo_system *system, slong precision) {
    if (system->rounded.arithmetic.precision < precision) {
        store_clear(&system->rounded, system);
        store_init(&system->rounded, &system->graph, precision);
    }
    return &system->rounded;
}

static const xo_pattern *pattern_of(const xo_system *system, uint32_t component) {
    return system->solvers[component] ? system->solvers[component]->pattern : NULL;
}

/* `*out` is NULL for a single state. */
static bool solvers_of(solvers **out, xo_system *system, uint32_t component, xo_context *ctx) {
    const xo_graph *graph = &system->graph;
    if (graph->closed[component]) {
        const uint32_t state = graph->states[graph->first.items[component]];
        return xo_fail(ctx, XO_INVALID, "the value is undefined: play never gets away from %s",
                       xo_chain_name(graph->chain, state).text);
    }
    if (!system->solvers[component] && xo_graph_size(graph, component) > 1) {
        system->solvers[component] = XO_NEW(solvers, 1);
    }
    *out = system->solvers[component];
    return true;
}

/* The graph whose places are the rows of the component's pattern. */
static xo_graph *pattern_graph(xo_system *system, uint32_t component) {
    if (!system->solvers[component]->reordered) {
        return &system->graph;
    }
    if (!system->reordered.place) {
        const size_t count = xo_chain_state_count(system->graph.chain);
        const size_t places = system->graph.first.items[system->graph.count];
        xo_graph copy = system->graph;
        copy.states = memcpy(XO_NEW(uint32_t, places), copy.states, places * sizeof(uint32_t));
        copy.place = memcpy(XO_NEW(uint32_t, count), copy.place, count * sizeof(uint32_t));
        system->reordered = copy;
    }
    return &system->reordered;
}

static bool find_pattern(xo_system *system, uint32_t component, xo_context *ctx) {
    xo_pattern **pattern = &system->solvers[component]->pattern;
    return *pattern || xo_pattern_markowitz(pattern, pattern_graph(system, component), component,
                                            XO_MOST_CHAIN_ENTRIES, ctx);
}

static const double *doubles_of(xo_system *system) {
    system->doubles = system->doubles ? system->doubles : xo_chain_doubles(system->graph.chain);
    return system->doubles;
}

/* AMD is far quicker than Markowitz's rule, and its fill is rarely twice as great. */
static bool may_fit(xo_exact_room room, xo_system *system, uint32_t component) {
    const xo_fill fill = xo_foresee_fill(&system->graph, component, doubles_of(system));
    return fill.entries <= 2 * room.entries && fill.products <= 2 * room.products;
}

/* This and prepare_floats settle the places of a component's states, and one of them comes before
 * any use of those. Ordering is given up as soon as its fill rules out fractions. */
static bool prepare_fractions(xo_system *system, uint32_t component, xo_context *ctx) {
    solvers *own = NULL;
    if (!solvers_of(&own, system, component, ctx)) {
        return false;
    }
    if (!own || own->pattern || xo_graph_size(&system->graph, component) < LEAST_REFINED_STATES) {
        return !own || find_pattern(system, component, ctx);
    }
    if (own->refused_work < ctx->effort.exact_work) {
        const xo_exact_room room =
            xo_room_for_fractions(&system->graph, component, ctx->effort.exact_work);
        if (room.entries > 0 && may_fit(room, system, component) &&
            (xo_pattern_within(&own->pattern, pattern_graph(system, component), component,
                               (size_t)fmin(room.entries, XO_MOST_CHAIN_ENTRIES), room.products,
                               ctx) ||
             ctx->failure.status == XO_STOPPED)) {
            return own->pattern != NULL;
        }
        own->refused_work = ctx->effort.exact_work;
    }
    return xo_imprecise(ctx, XO_ROUNDED, "this chain is too large for fractions");
}

static void borrow_factors(const xo_system *system, uint32_t component) {
    const uint32_t state = system->graph.states[system->graph.first.items[component]];
    const uint32_t same = system->lender->graph.component[state];
    const solvers *lent = same == XO_ABSENT ? NULL : system->lender->solvers[same];
    if (lent && lent->refinement) {
        xo_refinement_borrow(system->solvers[component]->refinement, lent->refinement);
    }
}

/* A component with few arrows may be wide and yet hardly fill in, as a tree does. It then gets its
 * pattern, and is eliminated. */
static bool try_thin_pattern(xo_system *system, uint32_t component, xo_context *ctx) {
    enum { THIN_PRODUCTS = 6, THIN_ENDS = 7 }; /* for each state; an arrow has two ends */
    xo_graph *graph = &system->graph;
    const xo_id_range places = xo_graph_places(graph, component);
    const size_t size = places.end - places.first;
    size_t ends = 0;
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            ends += xo_graph_target(graph, arrow) == component ? 2 : 0;
        }
    }
    return ends > THIN_ENDS * size ||
           xo_pattern_within(&system->solvers[component]->pattern, graph, component,
                             XO_MOST_CHAIN_ENTRIES, (double)(THIN_PRODUCTS * size), ctx) ||
           ctx->failure.status != XO_STOPPED;
}

static bool prepare_floats(xo_system *system, uint32_t component, xo_context *ctx) {
    solvers *own = NULL;
    if (!solvers_of(&own, system, component, ctx)) {
        return false;
    }
    if (!own || own->refinement) {
        return true;
    }
    const bool large = xo_graph_size(&system->graph, component) >= LEAST_REFINED_STATES;
    if (large && !own->pattern && !try_thin_pattern(system, component, ctx)) {
        return false;
    }
    if (large && !own->unproved && (!own->pattern || xo_pattern_fills_in(own->pattern))) {
        own->refinement =
            xo_refinement_new(&system->graph, component, doubles_of(system), xo_guess);
        own->unproved = !own->refinement;
        own->reordered = own->refinement && !own->pattern;
        if (own->refinement && system->lender) {
            borrow_factors(system, component);
        }
    }
    return own->refinement || find_pattern(system, component, ctx);
}

/* Orders the components, and is imprecise if fractions are foreseen not to be cheap for them.
 * Where the fill is low, fractions may stay far shorter than any bound, so only their number is
 * counted here. Their length is watched as they grow. */
static bool afford_fractions(xo_system *system, const xo_ids *components, xo_context *ctx) {
    double bits = 0;
    double work = 0;
    for (size_t i = 0; i < components->count; i++) {
        work += (double)LEAST_STATE_WORK * xo_graph_size(&system->graph, components->items[i]);
    }
    for (size_t i = 0; i < components->count && xo_exact_is_cheap(ctx, bits, work); i++) {
        const uint32_t component = components->items[i];
        if (!prepare_fractions(system, component, ctx)) {
            return false;
        }
        const xo_pattern *pattern = pattern_of(system, component);
        if (pattern && xo_pattern_fills_in(pattern)) {
            const xo_exact_cost cost = xo_lifting_cost(&system->graph, component, pattern);
            bits = fmax(bits, cost.bits);
            work += cost.work;
        }
    }
    return xo_exact_is_cheap(ctx, bits, work) ||
           xo_imprecise(ctx, XO_ROUNDED, "this chain is too large for fractions");
}

/* Adds to b the values that lie beyond the component. */
static bool add_onward(xo_arithmetic *a, xo_scalar *x, const xo_graph *graph, uint32_t component,
                       xo_context *ctx) {
    const xo_id_range places = xo_graph_places(graph, component);
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t next = xo_graph_target(graph, arrow);
            if (next == component || next == XO_ABSENT) {
                continue;
            }
            const xo_arrow onward = graph->chain->arrows.items[arrow];
            if (!xo_arithmetic_read(a, onward.chance, ctx)) {
                return false;
            }
            xo_scalar_addmul(a, &x[place], &a->chances[onward.chance],
                             &x[graph->place[onward.target]]);
        }
        if (!xo_arithmetic_work(a, arrows.end - arrows.first, ctx)) {
            return false;
        }
    }
    return true;
}

/* Most components are one state, which needs no pattern, and no division unless it has a loop. */
static bool solve_single(xo_arithmetic *a, xo_scalar *x, const xo_graph *graph, uint32_t component,
                         xo_context *ctx) {
    const xo_id_range arrows = xo_graph_arrows(graph, graph->first.items[component]);
    bool loops = false;
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        loops |= xo_graph_target(graph, arrow) == component;
    }
    if (!loops) {
        return true;
    }
    xo_scalar pivot;
    xo_scalar_init(a->kind, &pivot);
    bool ok = true;
    for (uint32_t arrow = arrows.first; ok && arrow < arrows.end; arrow++) {
        ok = xo_graph_target(graph, arrow) == component ||
             xo_scalar_add_chance(a, &pivot, arrow, ctx);
    }
    if (ok) {
        xo_scalar_invert(a, &pivot);
        xo_scalar_mul(a, x, &pivot);
    }
    xo_scalar_clear(a->kind, &pivot);
    return ok;
}

/* Whether fractions for one state of an ordered component cost less than those for all. */
static bool one_is_cheaper(const xo_system *system, uint32_t component) {
    const xo_pattern *pattern = pattern_of(system, component);
    return pattern && !xo_pattern_fills_in(pattern);
}

/* `rows` is in the order of the pattern. */
static bool eliminate_rows(xo_system *system, factor_store *store, xo_scalar *rows,
                           uint32_t component, uint32_t only, xo_context *ctx) {
    const xo_graph *graph = pattern_graph(system, component);
    const xo_pattern *pattern = pattern_of(system, component);
    xo_arithmetic *a = &store->arithmetic;
    if (a->kind == XO_FRACTIONS && xo_pattern_fills_in(pattern) &&
        xo_lifting_cost(graph, component, pattern).lift) {
        return xo_lifting_solve(a, rows, graph, component, pattern, ctx);
    }
    xo_factors **factors = &store->factors[component];
    const uint32_t row =
        only == XO_ABSENT ? only : graph->place[only] - graph->first.items[component];
    return (*factors || xo_scalar_factors(factors, a, graph, component, pattern, ctx)) &&
           xo_factors_solve(rows, *factors, row, ctx);
}

static bool eliminate(xo_system *system, factor_store *store, xo_scalar *x, uint32_t component,
                      uint32_t only, xo_context *ctx) {
    const xo_id_range places = xo_graph_places(&system->graph, component);
    if (!find_pattern(system, component, ctx)) {
        return false;
    }
    if (!system->solvers[component]->reordered) {
        return eliminate_rows(system, store, &x[places.first], component, only, ctx);
    }
    const uint32_t *states = &system->reordered.states[places.first];
    const uint32_t size = places.end - places.first;
    xo_scalar *rows = XO_NEW(xo_scalar, size);
    for (uint32_t row = 0; row < size; row++) {
        rows[row] = x[system->graph.place[states[row]]];
    }
    const bool ok = eliminate_rows(system, store, rows, component, only, ctx);
    for (uint32_t row = 0; row < size; row++) {
        x[system->graph.place[states[row]]] = rows[row];
    }
    xo_free(rows);
    return ok;
}

/* `x` has a scalar for each place. Those of the component go from b to the solution, given the
 * solution in the components that it leads to. With fractions, `only` may be the one state of it
 * that is wanted, and the others are then unspecified; otherwise it is XO_ABSENT. `*refined` is set
 * if a guess was proved. */
static bool solve_component(xo_system *system, factor_store *store, xo_scalar *x,
                            uint32_t component, uint32_t only, xo_refinement_aim aim, bool *refined,
                            xo_context *ctx) {
    const xo_graph *graph = &system->graph;
    solvers *own = system->solvers[component];
    xo_arithmetic *a = &store->arithmetic;
    xo_scalar *first = &x[graph->first.items[component]];
    if (!add_onward(a, x, graph, component, ctx)) {
        return false;
    }
    if (!own) {
        return solve_single(a, first, graph, component, ctx);
    }
    if (a->kind != XO_FRACTIONS && own->refinement && !own->unproved) {
        const bool proved = xo_refine(first, own->refinement, aim, a, ctx);
        *refined |= proved;
        if (proved || ctx->failure.status != XO_IMPRECISE) {
            return proved;
        }
        own->unproved = true;
    }
    return eliminate(system, store, x, component, only, ctx);
}

/* The roundings by which solve_component puts floats off, beyond those in what it is given.
 * Adding up a row of k arrows puts it off by at most k + 2 roundings, the reading of its chances
 * included, and dividing a single state by 2 more. A row's error counts double. */
static uint64_t component_roundings(const xo_system *system, uint32_t component, bool refined) {
    const solvers *own = system->solvers[component];
    uint64_t roundings = refined ? XO_REFINEMENT_ROUNDINGS : 2;
    if (own && own->pattern && (!own->refinement || own->unproved)) {
        roundings += xo_factors_roundings(own->pattern);
    }
    const xo_id_range places = xo_graph_places(&system->graph, component);
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(&system->graph, place);
        roundings += 2 * ((uint64_t)(arrows.end - arrows.first) + 2);
    }
    return roundings;
}

/* ---- Solutions ---- */

/* The values for one right-hand side: fractions while they are cheap, and otherwise floats with a
 * count of their roundings. docs/methods/chains.md derives the bound. */

static const xo_method BY_FLOATS = {"eliminating states without subtraction, in floating point",
                                    "each rounding is counted, which bounds the relative error",
                                    "docs/methods/chains.md"};

static const xo_method BY_REFINEMENT = {
    "guessing the chain's values in doubles, and refining the guess",
    "the exact residual times a proven bound on the length of play bounds the error",
    "docs/methods/chains.md"};

static const xo_method BY_FRACTIONS = {
    "solving the chain's equations exactly, component by component",
    "none; elimination and lifting work in fractions", "docs/methods/chains.md"};

/* Floats are never negative, so b is split into GAINS - LOSSES +- RADII, and each is solved.
 * Fractions use the first alone. */
typedef enum { GAINS, LOSSES, RADII, PARTS } part;

typedef struct {
    xo_scalar_kind kind;
    slong precision;
    xo_scalar *parts[PARTS]; /* a scalar for each place; NULL while all are zero */
    bool *solved;            /* for each component */
} values;

/* How far the floats of a component may be off. */
typedef struct {
    uint64_t roundings;
    xo_doubt doubt; /* of the numbers that they come from */
    bool refined;   /* here or further on */
} error;

struct xo_solution {
    xo_system *system;
    xo_right_side side;
    void *data;
    values exact;
    values rounded;
    uint32_t lone_state; /* solved in fractions without the rest of its component, or XO_ABSENT */
    fmpq_t lone_value;
    bool *visited;        /* for each component: it has been solved, in either way */
    error *errors;        /* for each component */
    slong side_precision; /* at which b was last read as a ball; 0 if never */
    xo_effort refused;    /* the greatest at which fractions were given up */
    double *refused_work; /* for each component: the greatest exact_work that was too little */
    size_t refusals;
    xo_tracked_solution *tracked; /* NULL until a tracker needs it */
};

static size_t place_count(const xo_solution *s) {
    return s->system->graph.first.items[s->system->graph.count];
}

static void values_init(values *v, const xo_solution *s, const xo_arithmetic *a) {
    *v = (values){a->kind, a->precision, .solved = XO_NEW(bool, s->system->graph.count)};
}

static void values_clear(values *v, const xo_solution *s) {
    for (part p = GAINS; p < PARTS; p++) {
        xo_scalars_free(v->kind, v->parts[p], place_count(s));
    }
    xo_free(v->solved);
}

static xo_scalar *scalar_of(values *v, const xo_solution *s, part p, uint32_t place) {
    if (!v->parts[p]) {
        v->parts[p] = xo_scalars_new(v->kind, place_count(s));
    }
    return &v->parts[p][place];
}

xo_solution *xo_solution_new(xo_system *system, xo_right_side side, void *data) {
    xo_solution *s = XO_NEW(xo_solution, 1);
    *s = (xo_solution){system,
                       side,
                       data,
                       .lone_state = XO_ABSENT,
                       .lone_value = {{0, 1}},
                       .visited = XO_NEW(bool, system->graph.count),
                       .refused_work = XO_NEW(double, system->graph.count),
                       .errors = XO_NEW(error, system->graph.count)};
    values_init(&s->exact, s, &system->exact.arithmetic);
    values_init(&s->rounded, s, &system->rounded.arithmetic);
    return s;
}

void xo_solution_free(xo_solution *solution) {
    if (solution) {
        values_clear(&solution->exact, solution);
        values_clear(&solution->rounded, solution);
        fmpq_clear(solution->lone_value);
        xo_tracked_solution_free(solution->tracked);
        xo_free(solution->visited);
        xo_free(solution->refused_work);
        xo_free(solution->errors);
        xo_free(solution);
    }
}

/* The rounding of an exact b is counted with the others, and needs no radius. */
static bool split(xo_solution *s, uint32_t place, const xo_number *b, xo_context *ctx) {
    const xo_arithmetic *a = &s->system->rounded.arithmetic;
    arb_t ball;
    arf_t radius;
    arb_init(ball);
    arf_init(radius);
    if (xo_number_is_exact(b)) {
        arf_set_fmpq(arb_midref(ball), b->fraction, a->precision, ARF_RND_DOWN);
    } else {
        s->side_precision = ctx->effort.precision;
        xo_number_ball(ball, b, a->precision);
        arb_set_round(ball, ball, a->precision);
        arf_set_mag(radius, arb_radref(ball));
    }
    const part signed_part = arf_sgn(arb_midref(ball)) < 0 ? LOSSES : GAINS;
    bool ok = true;
    for (part p = GAINS; ok && p < PARTS; p++) {
        if (s->rounded.parts[p]) { /* work that was stopped may have left something here */
            xo_scalar_clear(a->kind, &s->rounded.parts[p][place]);
            xo_scalar_init(a->kind, &s->rounded.parts[p][place]);
        }
        const arf_struct *x = p == RADII ? radius : arb_midref(ball);
        if ((p == RADII || p == signed_part) && !arf_is_zero(x)) {
            ok = xo_scalar_set_float(a, scalar_of(&s->rounded, s, p, place), x, ctx);
        }
    }
    arb_clear(ball);
    arf_clear(radius);
    return ok;
}

static bool read_side(xo_solution *s, values *v, uint32_t component, xo_doubt *doubt,
                      xo_context *ctx) {
    const xo_graph *graph = &s->system->graph;
    const xo_id_range places = xo_graph_places(graph, component);
    xo_number b;
    xo_number_init(&b);
    bool ok = true;
    for (uint32_t place = places.first; ok && place < places.end; place++) {
        xo_number_set_si(&b, 0);
        ok = xo_work(ctx, 1) && s->side(&b, s->data, graph->states[place], ctx) &&
             (v->kind == XO_FRACTIONS
                  ? xo_scalar_set_fraction(scalar_of(v, s, GAINS, place), &b, ctx)
                  : split(s, place, &b, ctx));
        *doubt |= b.doubt;
    }
    xo_number_clear(&b);
    return ok;
}

/* A solution rises with b and is linear in it, so it inherits the worst error that it leads to. */
static error error_of(const xo_solution *s, uint32_t component, xo_doubt side_doubt, bool refined) {
    const xo_graph *graph = &s->system->graph;
    const xo_id_range places = xo_graph_places(graph, component);
    error total = {0, side_doubt, refined};
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const xo_number_id chance = graph->chain->arrows.items[arrow].chance;
            const uint32_t next = xo_graph_target(graph, arrow);
            total.doubt |= xo_chain_number(graph->chain, chance)->doubt;
            if (next != component && next != XO_ABSENT) {
                total.roundings = FLINT_MAX(total.roundings, s->errors[next].roundings);
                total.doubt |= s->errors[next].doubt;
                total.refined |= s->errors[next].refined;
            }
        }
    }
    total.roundings += component_roundings(s->system, component, refined);
    return total;
}

/* `lone` is the only state wanted of the last component, or XO_ABSENT for all. */
static bool solve_components(xo_solution *s, values *v, factor_store *store,
                             const xo_ids *components, uint32_t lone, xo_context *ctx) {
    for (size_t i = 0; i < components->count; i++) {
        const uint32_t component = components->items[i];
        ctx->progress = (xo_progress){"solving states", i, .total = components->count};
        const uint32_t only = i + 1 == components->count ? lone : XO_ABSENT;
        xo_doubt doubt = 0;
        bool refined = false;
        if ((v->kind != XO_FRACTIONS && !prepare_floats(s->system, component, ctx)) ||
            !read_side(s, v, component, &doubt, ctx)) {
            return false;
        }
        for (part p = GAINS; p < PARTS; p++) {
            if (v->parts[p] &&
                !solve_component(s->system, store, v->parts[p], component, only,
                                 p == RADII ? XO_REFINE_UPPER_BOUND : XO_REFINE_VALUE, &refined,
                                 ctx)) {
                return false;
            }
        }
        if (v->kind != XO_FRACTIONS) {
            s->errors[component] = error_of(s, component, doubt, refined);
        }
        v->solved[component] = only == XO_ABSENT;
        s->visited[component] |= v->solved[component];
    }
    return true;
}

static bool was_refused(const xo_solution *s, const xo_context *ctx) {
    return ctx->effort.exact_bits <= s->refused.exact_bits &&
           ctx->effort.exact_work <= s->refused.exact_work;
}

/* Whether fractions were given up, at this much work or more, for a component or for one that its
 * arrows enter. Without this, a run of questions that each add a state would try them all again. */
static bool rests_on_refusal(const xo_solution *s, uint32_t component, double work) {
    const xo_graph *graph = &s->system->graph;
    const xo_id_range places = xo_graph_places(graph, component);
    bool rests = s->refused_work[component] >= work;
    for (uint32_t place = places.first; !rests && place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t next = xo_graph_target(graph, arrow);
            rests |= next != XO_ABSENT && s->refused_work[next] >= work && !s->exact.solved[next];
        }
    }
    return rests;
}

/* Whether any component that it reaches rests on a refusal. Only those not yet solved are searched,
 * so that no question walks the old ones again. */
static bool leads_to_refusal(const xo_solution *s, uint32_t component, double work) {
    if (rests_on_refusal(s, component, work)) {
        return true;
    }
    const xo_ids fresh = xo_graph_reached(&s->system->graph, component, s->visited);
    bool leads = false;
    for (size_t i = 0; !leads && i < fresh.count; i++) {
        leads = rests_on_refusal(s, fresh.items[i], work);
    }
    xo_free(fresh.items);
    return leads;
}

static void mark_refused(xo_solution *s, uint32_t component, const xo_context *ctx) {
    s->refused_work[component] = fmax(s->refused_work[component], ctx->effort.exact_work);
}

/* A later start that needs only some of these components may still afford its fractions. A long
 * run of such starts would each walk the chain, so after a few refusals all are given up. */
static void note_refusal(xo_solution *s, uint32_t component, const xo_ids *needed,
                         const xo_context *ctx) {
    enum { MOST_REFUSALS = 16 };
    if (!was_refused(s, ctx)) {
        s->refused = ctx->effort;
        s->refusals = 0;
    }
    s->refusals++;
    mark_refused(s, component, ctx);
    for (size_t i = 0; s->refusals >= MOST_REFUSALS && i < needed->count; i++) {
        mark_refused(s, needed->items[i], ctx);
    }
}

/* NULL when the state has no fraction yet. */
static const fmpq *fraction_of(const xo_solution *s, uint32_t state) {
    const xo_graph *graph = &s->system->graph;
    if (s->exact.solved[graph->component[state]]) {
        return &s->exact.parts[GAINS][graph->place[state]].fraction;
    }
    return state == s->lone_state ? s->lone_value : NULL;
}

/* The first question is usually the only one, so it gets no more than it asks for. */
static bool solve_fractions(xo_solution *s, uint32_t state, const xo_ids *needed, xo_context *ctx) {
    assert(needed->count > 0);
    const xo_graph *graph = &s->system->graph;
    const bool alone =
        s->lone_state == XO_ABSENT && one_is_cheaper(s->system, graph->component[state]);
    if (!solve_components(s, &s->exact, &s->system->exact, needed, alone ? state : XO_ABSENT,
                          ctx)) {
        return false;
    }
    if (alone) {
        s->lone_state = state;
        fmpq_swap(s->lone_value, &s->exact.parts[GAINS][graph->place[state]].fraction);
    }
    return true;
}

/* Giving up on fractions is no failure: it leaves the state without one. */
static bool try_fractions(xo_solution *s, uint32_t state, xo_context *ctx) {
    const uint32_t component = s->system->graph.component[state];
    if (fraction_of(s, state)) {
        return true;
    }
    if (was_refused(s, ctx) && leads_to_refusal(s, component, ctx->effort.exact_work)) {
        mark_refused(s, component, ctx);
        return true;
    }
    factor_store *store = &s->system->exact;
    const xo_arithmetic outer = store->arithmetic; /* this may be a question within a question */
    store->arithmetic.work = 0;
    store->arithmetic.longest = 0;
    const xo_ids needed = xo_graph_reached(&s->system->graph, component, s->exact.solved);
    const bool ok =
        afford_fractions(s->system, &needed, ctx) && solve_fractions(s, state, &needed, ctx);
    store->arithmetic.work += outer.work;
    store->arithmetic.longest = outer.longest;
    const bool refused = !ok && ctx->failure.status == XO_IMPRECISE;
    if (refused) {
        note_refusal(s, component, &needed, ctx);
    }
    xo_free(needed.items);
    return ok || refused;
}

static bool solve_floats(xo_solution *s, uint32_t component, xo_context *ctx) {
    factor_store *store = rounded_store(s->system, ctx->effort.precision);
    /* A b that is a ball may be narrower at a higher precision, even in the same floats. */
    if (s->rounded.precision != store->arithmetic.precision ||
        (s->side_precision && s->side_precision < ctx->effort.precision)) {
        values_clear(&s->rounded, s);
        values_init(&s->rounded, s, &store->arithmetic);
        s->side_precision = 0;
    }
    if (s->rounded.solved[component]) {
        return true;
    }
    const xo_ids needed = xo_graph_reached(&s->system->graph, component, s->rounded.solved);
    const bool ok = solve_components(s, &s->rounded, store, &needed, XO_ABSENT, ctx);
    xo_free(needed.items);
    return ok;
}

static bool enclose(xo_number *out, const xo_solution *s, uint32_t state, xo_context *ctx) {
    const xo_arithmetic *a = &s->system->rounded.arithmetic;
    const error off = s->errors[s->system->graph.component[state]];
    arb_t sum, term;
    arb_init(sum);
    arb_init(term);
    for (part p = GAINS; p < PARTS; p++) {
        if (!s->rounded.parts[p]) {
            continue;
        }
        xo_scalar_enclose(term, a, &s->rounded.parts[p][s->system->graph.place[state]],
                          off.roundings);
        if (p == RADII) {
            arb_add_error(sum, term);
        } else {
            (p == GAINS ? arb_add : arb_sub)(sum, sum, term, a->precision);
        }
    }
    const bool ok = xo_number_set_ball(out, sum, off.doubt ? off.doubt : XO_ROUNDED, ctx);
    arb_clear(sum);
    arb_clear(term);
    return ok;
}

/* The methods are tried in turn, and each later one only where those before gave up. */
bool xo_solution_value(xo_number *out, xo_solution *solution, uint32_t state, xo_context *ctx) {
    const xo_graph *graph = &solution->system->graph;
    assert(state < xo_chain_state_count(graph->chain));
    const uint32_t component = graph->component[state];
    if (component == XO_ABSENT) {
        xo_number_set_si(out, 0);
        return true;
    }
    if (xo_tracks(graph->chain->doubt, ctx)) {
        if (!solution->tracked) {
            solution->tracked = xo_tracked_solution_new(graph, solution->side, solution->data);
        }
        bool done = false;
        const bool ok = xo_tracked_value(&done, out, solution->tracked, state, ctx);
        if (done || !ok) {
            return ok;
        }
    }
    const xo_progress outer = ctx->progress;
    bool ok = try_fractions(solution, state, ctx);
    const fmpq *fraction = fraction_of(solution, state);
    if (fraction) {
        xo_number_set_fmpq(out, fraction);
    } else {
        ok = ok && solve_floats(solution, component, ctx) && enclose(out, solution, state, ctx);
    }
    const xo_method *rounded = solution->errors[component].refined ? &BY_REFINEMENT : &BY_FLOATS;
    xo_method_note(&ctx->methods, fraction ? &BY_FRACTIONS : rounded);
    ctx->progress = outer;
    return ok;
}

/* `out` has a number for each state. */
static bool all_values(xo_number *out, xo_solution *solution, xo_context *ctx) {
    const uint32_t count = xo_chain_state_count(solution->system->graph.chain);
    bool ok = true;
    for (uint32_t state = 0; ok && state < count; state++) {
        ok = xo_solution_value(&out[state], solution, state, ctx) && xo_work(ctx, 1);
    }
    return ok;
}

bool xo_system_solve(xo_number *out, xo_system *system, xo_right_side side, void *data,
                     xo_context *ctx) {
    xo_solution *solution = xo_solution_new(system, side, data);
    const bool ok = all_values(out, solution, ctx);
    xo_solution_free(solution);
    return ok;
}

bool xo_step_earnings(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    const xo_earnings *earnings = data;
    const xo_chain *chain = earnings->chain;
    const xo_id_range arrows = xo_chain_arrows(chain, earnings->selection, state);
    if (arrows.first == arrows.end) {
        return true;
    }
    /* One amount on every arrow is the usual case, and stays exact whatever the chances. */
    const xo_number_id first = xo_chain_amount(chain, earnings->reward, arrows.first);
    bool same = true;
    for (uint32_t arrow = arrows.first; same && arrow < arrows.end; arrow++) {
        same = xo_chain_amount(chain, earnings->reward, arrow) == first;
    }
    if (same) {
        xo_number_set(out, xo_chain_number(chain, first));
        return true;
    }
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const xo_number_id amount = xo_chain_amount(chain, earnings->reward, arrow);
        if (amount != XO_ZERO_ID) {
            xo_number_addmul(out, xo_chain_number(chain, chain->arrows.items[arrow].chance),
                             xo_chain_number(chain, amount), ctx);
        }
    }
    return true;
}

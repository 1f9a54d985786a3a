#include "models/chain/lattice.h"

#include "models/chain/graph.h"

#include <assert.h>
#include <flint/fmpq_vec.h>
#include <flint/fmpz_vec.h>

/* The possible totals are found without any arithmetic on chances. */
typedef struct {
    xo_total total;
    xo_lattice *lattice;
    xo_graph graph;
    uint32_t *node;  /* of each state that play reaches, or XO_SETTLED or XO_UNENDING */
    xo_ids states;   /* of each node but the start's */
    xo_ids first;    /* node of each component, and one past the last */
    fmpq *amounts;   /* by number id; zero until read */
    uint32_t losing; /* a state with a negative amount, or XO_ABSENT */
} survey;

bool xo_total_refuse_loss(const xo_chain *chain, uint32_t state, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID,
                   "the reward is negative in %s, and play can repeat such a loss for ever",
                   xo_chain_name(chain, state).text) ||
           xo_cure(ctx, "count gains and losses as two rewards, or bound the number of rounds; "
                        "mean and variance take any reward");
}

bool xo_total_bound(fmpq_t out, const xo_number *x, bool upper, xo_context *ctx) {
    if (xo_number_is_exact(x)) {
        fmpq_set(out, x->fraction);
        return true;
    }
    arf_t low, high;
    arf_init(low);
    arf_init(high);
    xo_number_bounds(low, high, x, ctx->effort.precision);
    const arf_struct *bound = upper ? high : low;
    const bool fits = arf_is_zero(bound) || (arf_cmpabs_2exp_si(bound, XO_MOST_EXACT_BITS) < 0 &&
                                             arf_cmpabs_2exp_si(bound, -XO_MOST_EXACT_BITS) > 0);
    if (fits) {
        xo_float_fraction(out, bound);
    }
    arf_clear(low);
    arf_clear(high);
    return fits || xo_fail(ctx, XO_LIMIT, "an amount is past the limit of %d million bits",
                           XO_MOST_EXACT_BITS / 1000000);
}

static bool read_amount(int *sign, survey *s, uint32_t arrow, xo_context *ctx) {
    const xo_number_id id = xo_chain_amount(s->total.chain, s->total.reward, arrow);
    const xo_number *amount = xo_chain_number(s->total.chain, id);
    if (!xo_number_sign(sign, amount, ctx)) {
        return xo_imprecise(ctx, amount->doubt, "a reward cannot be told from zero");
    }
    *sign = s->total.negated ? -*sign : *sign;
    if (*sign == 0 || !fmpq_is_zero(&s->amounts[id])) {
        return true;
    }
    if (!xo_total_bound(&s->amounts[id], amount, s->total.upper, ctx)) {
        return false;
    }
    if (s->total.negated) {
        fmpq_neg(&s->amounts[id], &s->amounts[id]);
    }
    s->lattice->doubt |= amount->doubt;
    fmpq_gcd(s->lattice->span, s->lattice->span, &s->amounts[id]);
    return true;
}

static uint32_t node_after(const survey *s, uint32_t arrow) {
    const uint32_t target = s->total.chain->arrows.items[arrow].target;
    return target == XO_STOP ? XO_SETTLED : s->node[target];
}

/* Gives nodes to the states of a component, after all those that it leads to. */
static bool classify(survey *s, uint32_t component, xo_context *ctx) {
    const xo_id_range places = xo_graph_places(&s->graph, component);
    bool earns = false;
    bool settles = false;
    uint32_t losing = XO_ABSENT;
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(&s->graph, place);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            int sign = 0;
            if (!read_amount(&sign, s, arrow, ctx)) {
                return false;
            }
            const bool leaves = xo_graph_target(&s->graph, arrow) != component;
            earns |= sign != 0 || (leaves && node_after(s, arrow) != XO_SETTLED);
            settles |= leaves && node_after(s, arrow) != XO_UNENDING;
            losing = sign < 0 ? s->graph.states[place] : losing;
        }
    }
    for (uint32_t place = places.first; place < places.end; place++) {
        const uint32_t state = s->graph.states[place];
        s->lattice->settled[state] = !earns;
        s->node[state] = !earns ? XO_SETTLED : !settles ? XO_UNENDING : (uint32_t)s->states.count;
        if (earns && settles) {
            *XO_PUSH(s->states) = state;
        } else if (earns && s->graph.closed[component]) {
            s->lattice->unending = FLINT_MIN(s->lattice->unending, state);
        }
    }
    if (earns && settles) {
        *XO_PUSH(s->first) = (uint32_t)s->states.count;
    }
    s->losing = FLINT_MIN(s->losing, losing);
    return losing == XO_ABSENT || !s->graph.closed[component] ||
           xo_total_refuse_loss(s->total.chain, losing, ctx);
}

/* The start has a node of its own, the last, so that a total that is always 0 has a walk too. */
static void build_walk(survey *s) {
    const xo_chain *chain = s->total.chain;
    xo_walk *walk = &s->lattice->walk;
    xo_number_id *ids = XO_NEW(xo_number_id, chain->numbers.count);
    xo_number_set_si(XO_PUSH(walk->chances), 1);
    *XO_PUSH(walk->first) = 0;
    for (size_t i = 0; i < chain->numbers.count; i++) {
        fmpq_div(&s->amounts[i], &s->amounts[i], s->lattice->span);
    }
    for (size_t node = 0; node < s->states.count; node++) {
        const xo_id_range arrows = xo_chain_arrows(chain, NULL, s->states.items[node]);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const xo_number_id chance = chain->arrows.items[arrow].chance;
            if (!ids[chance]) {
                ids[chance] = (xo_number_id)walk->chances.count;
                xo_number_set(XO_PUSH(walk->chances), xo_chain_number(chain, chance));
            }
            xo_walk_move *move = XO_PUSH(walk->moves);
            *move = (xo_walk_move){node_after(s, arrow), ids[chance], 0};
            if (move->target != XO_UNENDING) {
                fmpz_set(&move->amount,
                         fmpq_numref(&s->amounts[xo_chain_amount(chain, s->total.reward, arrow)]));
            }
        }
        *XO_PUSH(walk->first) = (uint32_t)walk->moves.count;
    }
    walk->start = (uint32_t)s->states.count;
    walk->count = walk->start + 1;
    *XO_PUSH(walk->moves) = (xo_walk_move){s->node[s->total.start], 0, 0};
    *XO_PUSH(walk->first) = (uint32_t)walk->moves.count;
    *XO_PUSH(s->first) = walk->count;
    xo_free(ids);
}

/* The amount of a move, plus the value of the node that it leads to. */
static void through(fmpz_t out, const xo_walk_move *move, const fmpz *values) {
    if (move->target == XO_SETTLED) {
        fmpz_set(out, &move->amount);
    } else {
        fmpz_add(out, &move->amount, &values[move->target]);
    }
}

/* Lowers the node's least total by one look at its moves, and says whether it fell. `next` has, for
 * each node, the target of the move that gave its total, or XO_UNENDING before there is one. */
static bool relax(fmpz *least, uint32_t *next, const xo_walk *walk, uint32_t node) {
    const xo_id_range moves = xo_walk_moves(walk, node);
    fmpz_t sum;
    fmpz_init(sum);
    bool fell = false;
    for (uint32_t i = moves.first; i < moves.end; i++) {
        const xo_walk_move *move = &walk->moves.items[i];
        if (move->target == XO_SETTLED ||
            (move->target != XO_UNENDING && next[move->target] != XO_UNENDING)) {
            through(sum, move, least);
            if (next[node] == XO_UNENDING || fmpz_cmp(sum, &least[node]) < 0) {
                fmpz_set(&least[node], sum);
                next[node] = move->target;
                fell = true;
            }
        }
    }
    fmpz_clear(sum);
    return fell;
}

/* Whether following `next` within the nodes comes to a cycle. The move that closed it lowered a
 * total, so its amounts add up to a loss. */
static bool goes_round(const uint32_t *next, xo_id_range nodes) {
    uint32_t *met_from = XO_NEW(uint32_t, nodes.end - nodes.first); /* a start, from 1 */
    bool round = false;
    for (uint32_t start = nodes.first; !round && start < nodes.end; start++) {
        uint32_t node = start;
        for (; node >= nodes.first && node < nodes.end && !met_from[node - nodes.first];
             node = next[node]) {
            met_from[node - nodes.first] = start + 1;
        }
        round =
            node >= nodes.first && node < nodes.end && met_from[node - nodes.first] == start + 1;
    }
    xo_free(met_from);
    return round;
}

static uint32_t losing_state(const survey *s, xo_id_range nodes) {
    const xo_walk *walk = &s->lattice->walk;
    uint32_t state = XO_ABSENT;
    for (uint32_t node = nodes.first; node < nodes.end; node++) {
        const xo_id_range moves = xo_walk_moves(walk, node);
        for (uint32_t i = moves.first; i < moves.end; i++) {
            const xo_walk_move *move = &walk->moves.items[i];
            if (fmpz_sgn(&move->amount) < 0 && move->target >= nodes.first &&
                move->target < nodes.end) {
                state = FLINT_MIN(state, s->states.items[node]);
            }
        }
    }
    return state;
}

/* A loss that play can repeat needs exact amounts, and a total that is sure to be finite. Amounts
 * at their lower bounds may lose where the true ones do not. */
static bool allow_loss(const survey *s, xo_context *ctx) {
    const xo_lattice *lattice = s->lattice;
    xo_total total = s->total;
    if (!lattice->doubt && lattice->unending == XO_ABSENT) {
        return true;
    }
    if (total.upper || !lattice->doubt) {
        return xo_total_refuse_loss(total.chain, lattice->losing, ctx);
    }
    total.upper = true;
    xo_lattice upper;
    const bool refused = !xo_lattice_init(&upper, total, ctx);
    xo_lattice_clear(&upper);
    return !refused &&
           (xo_imprecise(ctx, lattice->doubt,
                         "the rewards of a cycle through %s cannot be told from a loss",
                         xo_chain_name(total.chain, lattice->losing).text) ||
            xo_cure(ctx,
                    "bounds cannot show that they add up to exactly 0; write them as fractions"));
}

/* A node's potential is the total along some path from it to the end. With `least` it is the least
 * one, by Bellman and Ford's passes, up and down in turn, unless these find a losing cycle. Only
 * that needs more than one pass a node, and it usually shows long before. */
static bool find_potentials(fmpz *potentials, const survey *s, bool least, xo_context *ctx) {
    const xo_walk *walk = &s->lattice->walk;
    uint32_t *next = XO_NEW(uint32_t, walk->count);
    for (uint32_t node = 0; node < walk->count; node++) {
        next[node] = XO_UNENDING;
    }
    bool ok = true;
    bool loses = false;
    for (size_t c = 0; ok && !loses && c + 1 < s->first.count; c++) {
        const xo_id_range nodes = {s->first.items[c], s->first.items[c + 1]};
        const uint32_t size = nodes.end - nodes.first;
        bool fell = true;
        for (uint32_t pass = 0; ok && !loses && fell; pass++) {
            fell = false;
            for (uint32_t i = 0; i < size; i++) {
                const uint32_t node = pass % 2 ? nodes.end - 1 - i : nodes.first + i;
                if (least || next[node] == XO_UNENDING) {
                    fell |= relax(potentials, next, walk, node);
                }
            }
            loses = least && fell && s->losing != XO_ABSENT &&
                    (pass == size || goes_round(next, nodes));
            ok = xo_work(ctx, size);
        }
        s->lattice->losing = loses ? losing_state(s, nodes) : s->lattice->losing;
    }
    xo_free(next);
    return ok;
}

static void find_excess(fmpz_t out, const xo_walk_move *move, uint32_t node,
                        const fmpz *potentials) {
    through(out, move, potentials);
    fmpz_sub(out, out, &potentials[node]);
}

/* The excesses of a play add up to its total less the start's potential. Each is the difference of
 * two totals, so their gcd is the widest span. They replace the amounts when it is wider than that
 * of the amounts, or when some amounts are negative. */
static void shift_amounts(const survey *s, const fmpz *potentials) {
    xo_lattice *lattice = s->lattice;
    const xo_walk *walk = &lattice->walk;
    fmpz_t excess, period;
    fmpz_init(excess);
    fmpz_init(period);
    for (uint32_t node = 0; node < walk->count && !fmpz_is_one(period); node++) {
        for (uint32_t i = walk->first.items[node]; i < walk->first.items[node + 1]; i++) {
            if (walk->moves.items[i].target != XO_UNENDING) {
                find_excess(excess, &walk->moves.items[i], node, potentials);
                fmpz_gcd(period, period, excess);
            }
        }
    }
    if (fmpz_is_zero(period)) {
        fmpz_one(period);
    }
    lattice->shifted = s->losing != XO_ABSENT || !fmpz_is_one(period);
    for (uint32_t node = 0; lattice->shifted && node < walk->count; node++) {
        for (uint32_t i = walk->first.items[node]; i < walk->first.items[node + 1]; i++) {
            xo_walk_move *move = &walk->moves.items[i];
            if (move->target != XO_UNENDING) {
                find_excess(excess, move, node, potentials);
                fmpz_divexact(&move->amount, excess, period);
            }
        }
    }
    if (lattice->shifted) {
        fmpq_mul_fmpz(lattice->origin, lattice->span, &potentials[walk->start]);
        fmpq_mul_fmpz(lattice->span, lattice->span, period);
    } else {
        fmpz_set(lattice->least, &potentials[walk->start]);
    }
    fmpz_clear(excess);
    fmpz_clear(period);
}

/* Unless a cycle earns, all the nodes of a component have the same greatest total. */
static void find_greatest(const survey *s) {
    xo_lattice *lattice = s->lattice;
    const xo_walk *walk = &lattice->walk;
    fmpz *greatest = _fmpz_vec_init(walk->count);
    fmpz_t sum;
    fmpz_init(sum);
    for (size_t c = 0; c + 1 < s->first.count; c++) {
        const xo_id_range nodes = {s->first.items[c], s->first.items[c + 1]};
        fmpz *best = &greatest[nodes.first];
        for (uint32_t i = walk->first.items[nodes.first]; i < walk->first.items[nodes.end]; i++) {
            const xo_walk_move *move = &walk->moves.items[i];
            if (move->target < nodes.first || move->target == XO_SETTLED) {
                through(sum, move, greatest);
                fmpz_set(best, fmpz_cmp(sum, best) > 0 ? sum : best);
            } else if (!fmpz_is_zero(&move->amount)) {
                lattice->repeating = FLINT_MIN(lattice->repeating, s->states.items[move->target]);
            }
        }
        for (uint32_t node = nodes.first; node < nodes.end; node++) {
            fmpz_set(&greatest[node], best);
        }
    }
    fmpz_set(lattice->greatest, &greatest[walk->start]);
    fmpz_clear(sum);
    _fmpz_vec_clear(greatest, walk->count);
}

static bool measure(survey *s, xo_context *ctx) {
    if (fmpq_is_zero(s->lattice->span)) {
        fmpq_one(s->lattice->span);
    }
    build_walk(s);
    const slong count = s->lattice->walk.count;
    fmpz *potentials = _fmpz_vec_init(count);
    const bool ok = find_potentials(potentials, s, true, ctx) &&
                    (s->lattice->losing == XO_ABSENT ||
                     (allow_loss(s, ctx) && find_potentials(potentials, s, false, ctx)));
    if (ok) {
        shift_amounts(s, potentials);
        find_greatest(s);
    }
    _fmpz_vec_clear(potentials, count);
    return ok;
}

bool xo_lattice_init(xo_lattice *lattice, xo_total total, xo_context *ctx) {
    const uint32_t count = xo_chain_state_count(total.chain);
    assert(total.start < count);
    *lattice = (xo_lattice){.span = {{0, 1}},
                            .origin = {{0, 1}},
                            .losing = XO_ABSENT,
                            .repeating = XO_ABSENT,
                            .unending = XO_ABSENT,
                            .settled = XO_NEW(bool, count)};
    survey s = {total, lattice, .node = XO_NEW(uint32_t, count),
                .amounts = _fmpq_vec_init((slong)total.chain->numbers.count), .losing = XO_ABSENT};
    *XO_PUSH(s.first) = 0;
    xo_graph_init(&s.graph, total.chain, NULL, NULL);
    const xo_ids reached = xo_graph_reached(&s.graph, s.graph.component[total.start], NULL);
    bool ok = true;
    for (size_t i = 0; ok && i < reached.count; i++) {
        ok = classify(&s, reached.items[i], ctx) && xo_work(ctx, 1);
    }
    ok = ok && (s.node[total.start] == XO_UNENDING || measure(&s, ctx));
    _fmpq_vec_clear(s.amounts, (slong)total.chain->numbers.count);
    xo_graph_clear(&s.graph);
    xo_free(reached.items);
    xo_free(s.node);
    xo_free(s.states.items);
    xo_free(s.first.items);
    return ok;
}

void xo_lattice_clear(xo_lattice *lattice) {
    xo_walk_clear(&lattice->walk);
    fmpq_clear(lattice->span);
    fmpq_clear(lattice->origin);
    fmpz_clear(lattice->least);
    fmpz_clear(lattice->greatest);
    xo_free(lattice->settled);
}

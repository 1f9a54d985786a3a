#include "proofs/induction/games.h"

#include "proofs/induction/prove.h"
#include "symbolic/algebra.h"

const xo_expr *xo_expr_undefined(xo_expr_pool *pool) {
    return xo_expr_of(pool, XO_EXPR_DIVIDE, xo_expr_si(pool, 1), xo_expr_si(pool, 0));
}

static size_t arity_of(const xo_problem *problem, const xo_solved_game *game) {
    return problem->pool.symbols.items[game->symbol].arity;
}

/* Either may be NULL for nothing. */
static const xo_expr *join(xo_expr_pool *pool, xo_expr_kind kind, const xo_expr *a,
                           const xo_expr *b) {
    return a && b ? xo_expr_of(pool, kind, a, b) : a ? a : b;
}

typedef struct {
    const xo_quantifier *ranges;
    const xo_expr *const *values;
    size_t count;
} substitution;

static const xo_expr *substitute(const xo_expr *part, void *data) {
    const substitution *s = data;
    for (size_t i = 0; part->kind == XO_EXPR_VARIABLE && i < s->count; i++) {
        if (s->ranges[i].variable == part->symbol) {
            return s->values[i];
        }
    }
    return NULL;
}

/* ---- What must hold in every state ---- */

/* The prover takes the first values of a range apart by itself, and this does so for the last. */
static bool holds_in_parts(bool *holds, xo_problem *claim, size_t next, xo_context *ctx) {
    if (next == claim->quantifiers.count) {
        return xo_try_to_prove(holds, claim, ctx);
    }
    xo_quantifier *range = &claim->quantifiers.items[next];
    const xo_quantifier whole = *range;
    if (!whole.last) {
        return holds_in_parts(holds, claim, next + 1, ctx);
    }
    range->first = whole.last;
    bool ok = holds_in_parts(holds, claim, next + 1, ctx);
    const xo_expr one = {.kind = XO_EXPR_NUMBER, .value = XO_NUMBER_ONE.fraction};
    const xo_expr before = {XO_EXPR_SUBTRACT, (const xo_expr *[]){whole.last, &one}, .count = 2};
    *range = (xo_quantifier){whole.variable, whole.first, &before};
    ok = ok && (!*holds || holds_in_parts(holds, claim, next + 1, ctx));
    *range = whole;
    return ok;
}

static bool holds_in_all_states(bool *holds, const xo_problem *problem, const xo_solved_game *game,
                                const xo_expr *left, const xo_expr *right, xo_context *ctx) {
    xo_quantifier states[XO_FIRST_OPEN];
    xo_problem claim = *problem;
    claim.quantifiers.items = states;
    claim.quantifiers.count = arity_of(problem, game);
    memcpy(states, game->states, claim.quantifiers.count * sizeof *states);
    claim.left = left;
    claim.right = right;
    return holds_in_parts(holds, &claim, 0, ctx);
}

/* The body has no value outside the states, so an arrow that leaves them is not proved either. */
bool xo_game_is_solved(bool *solved, xo_problem *problem, const xo_solved_game *game,
                       xo_context *ctx) {
    xo_expr_pool *pool = &problem->pool;
    const xo_expr *state[XO_FIRST_OPEN];
    const xo_expr *inside = NULL;
    for (size_t i = 0; i < arity_of(problem, game); i++) {
        const xo_quantifier *range = &game->states[i];
        state[i] = xo_expr_variable(pool, range->variable);
        inside = join(pool, XO_EXPR_AND, inside,
                      xo_expr_compare(pool, range->first, XO_AT_MOST, state[i]));
        inside = join(pool, XO_EXPR_AND, inside,
                      xo_expr_compare(pool, state[i], XO_AT_MOST, range->last));
    }
    pool->symbols.items[game->symbol].takes_whole = true;
    pool->symbols.items[game->symbol].body =
        xo_expr_if(pool, inside, game->value, xo_expr_undefined(pool));
    return holds_in_all_states(solved, problem, game, game->value, game->equation, ctx);
}

/* The call of a term chance * f(next state), or NULL for a gain. */
static const xo_expr *next_state(const xo_expr *term, const xo_solved_game *game) {
    const xo_expr *call = term->kind == XO_EXPR_MULTIPLY ? term->operands[1] : NULL;
    return call && call->kind == XO_EXPR_DEFINED && call->symbol == game->symbol ? call : NULL;
}

/* Of a leaf: the chance of going on, and two conditions. */
typedef struct {
    const xo_expr *staying;
    const xo_expr *lowers;  /* some arrow lowers the rank */
    const xo_expr *bounded; /* none raises a parameter that has no last value */
} arrows;

static void gather(arrows *all, xo_problem *problem, const xo_solved_game *game,
                   const xo_expr *term) {
    xo_expr_pool *pool = &problem->pool;
    const xo_expr *call = next_state(term, game);
    if (term->kind == XO_EXPR_ADD) {
        gather(all, problem, game, term->operands[0]);
        gather(all, problem, game, term->operands[1]);
    } else if (call) {
        const xo_expr *rank =
            xo_expr_rewrite(pool, game->rank, substitute,
                            &(substitution){game->states, call->operands, call->count});
        const xo_expr *lowers =
            xo_expr_of(pool, XO_EXPR_AND, xo_expr_compare(pool, rank, XO_LESS, game->rank),
                       xo_expr_compare(pool, term->operands[0], XO_GREATER, xo_expr_si(pool, 0)));
        for (size_t i = 0; i < call->count; i++) {
            const xo_expr *own =
                game->states[i].last ? NULL : xo_expr_variable(pool, game->states[i].variable);
            all->bounded = join(pool, XO_EXPR_AND, all->bounded,
                                xo_expr_compare(pool, call->operands[i], XO_AT_MOST, own));
        }
        all->staying = join(pool, XO_EXPR_ADD, all->staying, term->operands[0]);
        all->lowers = join(pool, XO_EXPR_OR, all->lowers, lowers);
    }
}

/* 1 in the states where play may end or lower the rank, and else 0. */
static const xo_expr *progress(xo_problem *problem, const xo_solved_game *game,
                               const xo_expr *equation) {
    xo_expr_pool *pool = &problem->pool;
    if (equation->kind == XO_EXPR_IF) {
        return xo_expr_if(pool, equation->operands[0],
                          progress(problem, game, equation->operands[1]),
                          progress(problem, game, equation->operands[2]));
    }
    arrows all = {0};
    gather(&all, problem, game, equation);
    const xo_expr *one = xo_expr_si(pool, 1);
    const xo_expr *leaves = xo_expr_compare(pool, all.staying, XO_LESS, one);
    const xo_expr *moves =
        join(pool, XO_EXPR_AND, all.bounded, xo_expr_of(pool, XO_EXPR_OR, all.lowers, leaves));
    return leaves ? xo_expr_if(pool, moves, one, xo_expr_si(pool, 0)) : one;
}

bool xo_game_ends(bool *ends, xo_problem *problem, const xo_solved_game *game, xo_context *ctx) {
    const xo_expr *left = progress(problem, game, game->equation);
    return holds_in_all_states(ends, problem, game, left, xo_expr_si(&problem->pool, 1), ctx);
}

/* ---- Ladders ---- */

/* With S(k) the mean total up to level k, the value at k is S(top) - S(k). The chances add up to 1,
 * so S(top) drops out of the equation of level k, which leaves
 * S(k + 1) = (S(k) + gains - the sum of chance * S(next) over the other arrows) / chance of rising.
 */
typedef struct {
    xo_expr_pool *pool;
    const xo_solved_game *game;
    const xo_quantifier *level;
    uint32_t total; /* the symbol S */
    const xo_expr *rising;
} ladder;

static const xo_expr *total_at(const ladder *l, const xo_expr *level) {
    const size_t arity = l->pool->symbols.items[l->total].arity;
    const xo_expr *const arguments[] = {xo_expr_variable(l->pool, l->game->states->variable),
                                        level};
    return xo_expr_call(l->pool, l->total, arguments + 2 - arity);
}

static bool is_one_more(const xo_expr *x, uint32_t variable) {
    for (size_t i = 0; x->kind == XO_EXPR_ADD && i < 2; i++) {
        const xo_expr *step = x->operands[1 - i];
        if (x->operands[i]->kind == XO_EXPR_VARIABLE && x->operands[i]->symbol == variable &&
            step->kind == XO_EXPR_NUMBER && fmpq_is_one(step->value)) {
            return true;
        }
    }
    return false;
}

static const xo_expr *take_arrow(const xo_expr *term, void *data) {
    ladder *l = data;
    const xo_expr *call = next_state(term, l->game);
    if (!call) {
        return NULL;
    }
    const xo_expr *next = call->operands[call->count - 1];
    const xo_expr *zero = xo_expr_si(l->pool, 0);
    if (is_one_more(next, l->level->variable)) {
        l->rising = join(l->pool, XO_EXPR_ADD, l->rising, term->operands[0]);
        return zero;
    }
    return xo_expr_of(l->pool, XO_EXPR_SUBTRACT, zero,
                      xo_expr_of(l->pool, XO_EXPR_MULTIPLY, term->operands[0], total_at(l, next)));
}

/* S(k + 1), with no branch in which play cannot rise; NULL if that leaves none. */
static const xo_expr *next_total(ladder *l, const xo_expr *equation) {
    if (equation->kind == XO_EXPR_IF) {
        const xo_expr *then = next_total(l, equation->operands[1]);
        const xo_expr *otherwise = next_total(l, equation->operands[2]);
        return then && otherwise ? xo_expr_if(l->pool, equation->operands[0], then, otherwise)
               : then            ? then
                                 : otherwise;
    }
    l->rising = NULL;
    const xo_expr *rest = xo_expr_rewrite(l->pool, equation, take_arrow, l);
    const xo_expr *here = total_at(l, xo_expr_variable(l->pool, l->level->variable));
    return xo_expr_of(l->pool, XO_EXPR_DIVIDE, xo_expr_of(l->pool, XO_EXPR_ADD, here, rest),
                      l->rising);
}

/* S takes the top as a parameter only if it must, since an induction on the top needs one S. */
const xo_expr *xo_ladder_value(xo_problem *problem, const xo_solved_game *game) {
    xo_expr_pool *pool = &problem->pool;
    const xo_symbol own = pool->symbols.items[game->symbol];
    ladder l = {pool, game, &game->states[own.arity - 1],
                .total = xo_symbol_new(pool, XO_SYMBOL_DEFINED, "total_to")};
    const xo_expr *next = NULL;
    for (size_t arity = 1; arity <= own.arity &&
                           (arity == 1 || (next && xo_expr_has_variable(next, own.parameters[0])));
         arity++) {
        pool->symbols.items[l.total].arity = arity;
        pool->symbols.items[l.total].parameters = own.parameters + own.arity - arity;
        next = next_total(&l, game->equation);
    }
    const xo_expr *level = xo_expr_variable(pool, l.level->variable);
    const xo_expr *below = xo_expr_of(pool, XO_EXPR_SUBTRACT, level, xo_expr_si(pool, 1));
    const xo_expr *step =
        next ? xo_expr_rewrite(pool, next, substitute, &(substitution){l.level, &below, 1}) : NULL;
    pool->symbols.items[l.total].body = xo_expr_if(
        pool, xo_expr_compare(pool, level, XO_AT_MOST, l.level->first), xo_expr_si(pool, 0), step);
    return step ? xo_expr_of(pool, XO_EXPR_SUBTRACT, total_at(&l, l.level->last),
                             total_at(&l, level))
                : NULL;
}

#include "lang/symbolic/equations.h"

#include "exact/guard.h"
#include "models/chain/chain.h"
#include "proofs/induction/games.h"

enum { MOST_LEAVES = 200 };

typedef struct {
    const xo_general_state *general;
    xo_scope body;
    xo_expr_pool *pool;
    const xo_sheet *sheet;
    int leaves;
} reader;

xo_expr *xo_answer_at(xo_expr_pool *pool, const xo_answer_function *answer,
                      const xo_expr *const *arguments) {
    const xo_expr *chosen[XO_MOST_STATE_PARAMETERS];
    for (size_t i = 0; i < pool->symbols.items[answer->symbol].arity; i++) {
        chosen[i] = arguments[answer->places[i]];
    }
    return xo_expr_call(pool, answer->symbol, chosen);
}

static const xo_definition *state_named(const xo_node *node, const xo_sheet *sheet) {
    const xo_definition *it =
        node->kind == XO_NODE_DEFINED ? &sheet->definitions.items[node->index] : NULL;
    return it && it->is_state ? it : NULL;
}

static void mark_moving(bool *moves, const xo_node *node, const xo_definition *state,
                        const xo_sheet *sheet) {
    for (size_t i = 0; i < node->count; i++) {
        const xo_node *child = node->children[i];
        if (child && state_named(node, sheet) == state) {
            moves[i] |= child->kind != XO_NODE_LOCAL || child->index != state->parameters[i]->index;
        }
        if (child) {
            mark_moving(moves, child, state, sheet);
        }
    }
}

void xo_find_moving(bool *moves, const xo_definition *state, const xo_sheet *sheet) {
    mark_moving(moves, state->body.root, state, sheet);
}

/* ---- Goals ---- */

static const xo_expr *truth(const reader *r, bool value) {
    return xo_expr_compare(r->pool, xo_expr_si(r->pool, value), XO_EQUAL, xo_expr_si(r->pool, 1));
}

static const xo_expr *is_named(reader *r, const xo_node *goal, const xo_expr *const *arguments) {
    xo_scope *asker = r->general->asker;
    const xo_node *named = goal->kind == XO_NODE_GOAL ? goal->children[0] : goal;
    const xo_expr *all = truth(r, true);
    for (size_t i = 0; i < named->count; i++) {
        if (goal->kind == XO_NODE_GOAL) {
            asker->formulas[named->children[i]->index] = arguments[i];
        } else {
            const xo_expr *same = xo_expr_compare(r->pool, arguments[i], XO_EQUAL,
                                                  xo_read_node(asker, named->children[i]));
            all = i == 0 ? same : xo_expr_of(r->pool, XO_EXPR_AND, all, same);
        }
    }
    return goal->kind == XO_NODE_GOAL ? xo_read_condition(asker, goal->children[1]) : all;
}

/* 1 at a goal, and else `otherwise`. `state` is NULL for the end of play. */
static const xo_expr *at_goal(reader *r, const xo_node *goal, const xo_definition *state,
                              const xo_expr *const *arguments, const xo_expr *otherwise) {
    if (goal->kind == XO_NODE_LIST) {
        for (size_t i = 0; i < goal->count; i++) {
            otherwise = at_goal(r, goal->children[i], state, arguments, otherwise);
        }
        return otherwise;
    }
    const xo_definition *named =
        state_named(goal->kind == XO_NODE_GOAL ? goal->children[0] : goal, r->sheet);
    if (!named && goal->kind != XO_NODE_STOP) {
        return xo_refuse_reading(&r->body, goal, "for all sizes, a goal must be written as states");
    }
    const xo_expr *one = xo_expr_si(r->pool, 1);
    return named != state ? otherwise
           : state        ? xo_expr_if(r->pool, is_named(r, goal, arguments), one, otherwise)
                          : one;
}

static const xo_expr *value_at(reader *r, const xo_definition *state,
                               const xo_expr *const *arguments, const xo_expr *otherwise) {
    return r->general->question == XO_ASKS_REACH
               ? at_goal(r, r->general->call->children[1], state, arguments, otherwise)
               : otherwise;
}

static const xo_expr *final_value(reader *r) {
    return value_at(r, NULL, NULL, xo_expr_si(r->pool, 0));
}

/* ---- Arrows ---- */

static bool only_stops(const xo_definition *state) {
    const xo_node *body = state->body.root;
    return body->count == 1 && body->children[0]->kind == XO_NODE_STOP;
}

/* The answer at the target, with an `if` for each in it. */
static const xo_expr *read_target(reader *r, const xo_node *node,
                                  const xo_answer_function *answer) {
    if (node->kind == XO_NODE_IF) {
        const xo_expr *test = xo_read_condition(&r->body, node->children[0]);
        const xo_expr *then = test ? read_target(r, node->children[1], answer) : NULL;
        return xo_expr_if(r->pool, test, then,
                          then ? read_target(r, node->children[2], answer) : NULL);
    }
    if (node->kind == XO_NODE_STOP) {
        return final_value(r);
    }
    const xo_definition *state = state_named(node, r->sheet);
    if (!state || node->count != state->parameter_count || node->count > XO_MOST_STATE_PARAMETERS ||
        (state != r->general->state && !only_stops(state))) {
        return xo_refuse_reading(&r->body, node,
                                 "for all sizes, an arrow must lead to the same state, or to one "
                                 "that only stops");
    }
    const xo_expr *arguments[XO_MOST_STATE_PARAMETERS];
    for (size_t i = 0; i < node->count; i++) {
        arguments[i] = xo_read_node(&r->body, node->children[i]);
        if (!arguments[i]) {
            return NULL;
        }
    }
    return state == r->general->state ? xo_answer_at(r->pool, answer, arguments)
                                      : value_at(r, state, arguments, final_value(r));
}

/* What a path through the body has met so far. */
typedef struct arrow {
    const xo_node *node;
    const xo_expr *chance; /* NULL for else */
    const struct arrow *before;
} arrow;

typedef struct {
    const xo_expr *gain;
    const arrow *arrows;
    bool acted; /* it has earned, or has an arrow */
} path;

/* Adds the amount if it is of the reward that is asked about. */
static const xo_expr *earn(reader *r, const xo_expr *gain, const xo_node *node) {
    const xo_node *reward = r->general->call->children[1];
    const bool counts = r->general->question != XO_ASKS_REACH && reward->index == node->index;
    return counts
               ? xo_expr_of(r->pool, XO_EXPR_ADD, gain, xo_read_node(&r->body, node->children[0]))
               : gain;
}

/* A variance is the mean total of (gain + mean after the step - mean before it)^2. */
static const xo_expr *read_step(reader *r, const xo_node *node, const xo_expr *chance,
                                const xo_expr *gain) {
    const xo_general_state *general = r->general;
    xo_expr_pool *pool = r->pool;
    for (size_t i = 2; gain && i < node->count; i++) {
        gain = earn(r, gain, node->children[i]);
    }
    if (gain && general->question == XO_ASKS_VARIANCE) {
        gain =
            xo_expr_of(pool, XO_EXPR_ADD, gain, read_target(r, node->children[1], &general->mean));
        gain = xo_expr_of(pool, XO_EXPR_SUBTRACT, gain,
                          xo_answer_at(pool, &general->mean, general->arguments));
        gain = xo_expr_of(pool, XO_EXPR_POWER, gain, xo_expr_si(pool, 2));
    }
    const xo_expr *onward = gain ? read_target(r, node->children[1], &general->answer) : NULL;
    onward = xo_expr_of(pool, XO_EXPR_MULTIPLY, chance, onward);
    const bool idle = gain && gain->kind == XO_EXPR_NUMBER && fmpq_is_zero(gain->value);
    return idle ? onward
                : xo_expr_of(pool, XO_EXPR_ADD, xo_expr_of(pool, XO_EXPR_MULTIPLY, chance, gain),
                             onward);
}

static const xo_expr *read_leaf(reader *r, path met) {
    xo_expr_pool *pool = r->pool;
    const xo_expr *zero = xo_expr_si(pool, 0);
    const xo_expr *rest = xo_expr_si(pool, 1);
    int elses = 0;
    for (const arrow *it = met.arrows; it; it = it->before) {
        rest = it->chance ? xo_expr_of(pool, XO_EXPR_SUBTRACT, rest, it->chance) : rest;
        elses += !it->chance;
    }
    if (elses > 1 || !met.arrows) {
        return xo_expr_undefined(pool);
    }
    const xo_expr *sound = xo_expr_compare(pool, rest, elses ? XO_AT_LEAST : XO_EQUAL, zero);
    const xo_expr *sum = NULL;
    for (const arrow *it = met.arrows; it && (sum || it == met.arrows); it = it->before) {
        const xo_expr *step = read_step(r, it->node, it->chance ? it->chance : rest, met.gain);
        sum = sum ? xo_expr_of(pool, XO_EXPR_ADD, step, sum) : step;
        if (it->chance) {
            sound = xo_expr_of(pool, XO_EXPR_AND,
                               xo_expr_compare(pool, it->chance, XO_AT_LEAST, zero), sound);
        }
    }
    return xo_expr_if(pool, sound, sum, xo_expr_undefined(pool));
}

/* ---- Paths through the body ---- */

/* The statements that are still to come. */
typedef struct sequel {
    xo_node *const *statements;
    size_t count;
    const struct sequel *then;
} sequel;

static bool count_leaf(reader *r) {
    return ++r->leaves <= MOST_LEAVES ||
           xo_refuse_reading(&r->body, r->general->call,
                             "this state has too many cases for a proof");
}

static const xo_expr *read_rest(reader *r, const sequel *next, path met) {
    while (next && next->count == 0) {
        next = next->then;
    }
    if (!met.gain || !xo_stack_has_room(r->body.reading->evaluator->ctx)) {
        return NULL;
    }
    if (!next) {
        return count_leaf(r) ? read_leaf(r, met) : NULL;
    }
    const xo_node *node = next->statements[0];
    const sequel rest = {next->statements + 1, next->count - 1, next->then};
    const xo_expr *parts[3] = {0};
    switch (node->kind) {
    case XO_NODE_BLOCK:
        return read_rest(r, &(sequel){node->children, node->count, &rest}, met);
    case XO_NODE_IF:
        parts[0] = xo_read_condition(&r->body, node->children[0]);
        for (size_t i = 1; i < 3 && parts[i - 1]; i++) {
            parts[i] = read_rest(r, &(sequel){node->children + i, i < node->count, &rest}, met);
        }
        return xo_expr_new(r->pool, XO_EXPR_IF, parts, 3);
    case XO_NODE_LET:
        r->body.formulas[node->index] = xo_read_node(&r->body, node->children[0]);
        return r->body.formulas[node->index] ? read_rest(r, &rest, met) : NULL;
    case XO_NODE_EARN:
        return read_rest(r, &rest, (path){earn(r, met.gain, node), met.arrows, true});
    case XO_NODE_ARROW:
        parts[0] = node->children[0] ? xo_read_node(&r->body, node->children[0]) : NULL;
        return parts[0] || !node->children[0]
                   ? read_rest(r, &rest,
                               (path){met.gain, &(arrow){node, parts[0], met.arrows}, true})
                   : NULL;
    case XO_NODE_STOP:
        return met.acted
                   ? xo_refuse_reading(&r->body, node, "for all sizes, a stop must come first")
                   : final_value(r);
    default:
        return xo_refuse_reading(&r->body, node,
                                 "a proof for all sizes cannot follow choices or a loop of arrows");
    }
}

/* ---- Moving every `if` to the top ---- */

/* The condition of an `if` that has none in its own. One inside a sum may use the index. */
static const xo_expr *first_condition(const xo_expr *expr) {
    const bool binds =
        expr->kind == XO_EXPR_SUM || expr->kind == XO_EXPR_PRODUCT || expr->kind == XO_EXPR_LIMIT;
    const xo_expr *found = NULL;
    for (size_t i = 0; !found && !binds && i < expr->count; i++) {
        found = first_condition(expr->operands[i]);
        found = !found && expr->kind == XO_EXPR_IF ? expr->operands[0] : found;
    }
    return found;
}

typedef struct {
    const xo_expr *condition;
    size_t branch;
} decision;

static const xo_expr *decide(const xo_expr *part, void *data) {
    const decision *d = data;
    return part->kind == XO_EXPR_IF && part->operands[0] == d->condition ? part->operands[d->branch]
                                                                         : NULL;
}

static const xo_expr *hoist(reader *r, const xo_expr *equation) {
    const xo_expr *parts[3] = {first_condition(equation)};
    if (!parts[0]) {
        return count_leaf(r) ? equation : NULL;
    }
    for (size_t i = 1; i < 3 && parts[i - 1]; i++) {
        parts[i] = hoist(r, xo_expr_rewrite(r->pool, equation, decide, &(decision){parts[0], i}));
    }
    return xo_expr_new(r->pool, XO_EXPR_IF, parts, 3);
}

const xo_expr *xo_read_equation(const xo_general_state *general) {
    xo_reading *reading = general->asker->reading;
    const xo_definition *state = general->state;
    reader r = {general, xo_scope_open(reading, state->body.slots), reading->pool,
                reading->evaluator->sheet, 0};
    for (size_t i = 0; i < state->parameter_count; i++) {
        r.body.formulas[state->parameters[i]->index] = general->arguments[i];
    }
    const bool counts_steps =
        general->question != XO_ASKS_REACH && general->call->children[1]->index == XO_STEPS;
    const xo_expr *equation = read_rest(&r, &(sequel){&state->body.root, 1, NULL},
                                        (path){.gain = xo_expr_si(r.pool, counts_steps)});
    equation = equation ? value_at(&r, state, general->arguments, equation) : NULL;
    r.leaves = 0;
    equation = equation ? hoist(&r, equation) : NULL;
    xo_scope_close(&r.body);
    return equation;
}

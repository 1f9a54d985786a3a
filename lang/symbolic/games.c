#include "lang/symbolic/games.h"

#include "lang/symbolic/equations.h"
#include "numeric/settle.h"
#include "proofs/induction/games.h"

enum { MOST_MOVING = 3 };

/* The search for a formula that answers one question. */
typedef struct {
    xo_general_state general; /* with a variable for each argument that is not fixed */
    const xo_expr *start[XO_MOST_STATE_PARAMETERS];
    bool moves[XO_MOST_STATE_PARAMETERS];
    bool varies[XO_MOST_STATE_PARAMETERS];
    size_t arity; /* how many vary */
    xo_reading *reading;
    bool solved; /* some formula solves the equations */
    bool found;  /* and play is shown to end */
} search;

static xo_context *context_of(const search *s) {
    return s->reading->evaluator->ctx;
}

/* ---- Trying a formula ---- */

/* A game with no value yet, whose parameters are the state's at those places. */
static xo_solved_game game_new(search *s, const size_t *places, const xo_quantifier *ranges) {
    xo_expr_pool *pool = s->reading->pool;
    static const char *const NAMES[] = {
        [XO_ASKS_MEAN] = "mean", [XO_ASKS_VARIANCE] = "variance", [XO_ASKS_REACH] = "reach"};
    const uint32_t symbol = xo_symbol_new(pool, XO_SYMBOL_DEFINED, NAMES[s->general.question]);
    uint32_t *parameters = XO_ARENA_NEW(&pool->arena, uint32_t, s->arity);
    xo_quantifier *states = XO_ARENA_NEW(&pool->arena, xo_quantifier, s->arity);
    s->general.answer.symbol = symbol;
    for (size_t i = 0; i < s->arity; i++) {
        s->general.answer.places[i] = places[i];
        states[i] = ranges[i];
        parameters[i] = ranges[i].variable;
    }
    pool->symbols.items[symbol].arity = s->arity;
    pool->symbols.items[symbol].parameters = parameters;
    return (xo_solved_game){symbol, states, .equation = xo_read_equation(&s->general)};
}

static void note_proof(const search *s, const char *origin, const char *progress) {
    xo_proof *notes = s->reading->notes;
    const char *name = s->reading->pool->symbols.items[s->general.answer.symbol].name;
    const xo_definition *state = s->general.state;
    xo_text general = {0};
    for (size_t i = 0; i < state->parameter_count; i++) {
        xo_text_format(&general, "%s%s", i > 0 ? ", " : "", state->parameters[i]->name);
    }
    xo_proof_say(notes, 0, "game", "the %s from %s(%s) is %s, which solves that state's equation",
                 s->general.question == XO_ASKS_REACH ? "chance" : name, state->name, general.bytes,
                 origin);
    xo_text_clear(&general);
    xo_proof_say(notes, 0, "ends", "each state can end play or %s, so there is no other solution",
                 progress);
}

/* The rank is a sum of the moving parameters, each with a sign. */
static bool try_ranks(search *s, xo_solved_game game, const char *origin) {
    xo_problem *problem = s->reading->formulas->problem;
    xo_expr_pool *pool = &problem->pool;
    size_t moving = 0;
    for (size_t i = 0; i < s->general.state->parameter_count; i++) {
        moving += s->moves[i];
    }
    bool ok = true;
    for (unsigned signs = 1U << moving; ok && !s->found && signs-- > 0;) {
        xo_text progress = {0};
        game.rank = xo_expr_si(pool, 0);
        for (size_t i = 0, bit = 0; i < s->general.state->parameter_count; i++) {
            const bool rises = s->moves[i] && signs >> bit & 1;
            if (s->moves[i]) {
                game.rank = xo_expr_of(pool, rises ? XO_EXPR_SUBTRACT : XO_EXPR_ADD, game.rank,
                                       s->general.arguments[i]);
                const bool first_rises = signs & 1;
                xo_text_format(&progress, "%s%s",
                               bit > 0 ? (rises == first_rises ? " + " : " - ")
                               : rises ? "raise "
                                       : "lower ",
                               s->general.state->parameters[i]->name);
                bit++;
            }
        }
        ok = xo_game_ends(&s->found, problem, &game, context_of(s));
        if (s->found) {
            *XO_PUSH(problem->games) = game;
            note_proof(s, origin, moving > 0 ? progress.bytes : "has no arrow");
        }
        xo_text_clear(&progress);
    }
    return ok;
}

/* False only if the search cannot go on. */
static bool try_game(search *s, const xo_solved_game *game, const char *origin) {
    bool solved = false;
    const bool ok = !game->value ||
                    xo_game_is_solved(&solved, s->reading->formulas->problem, game, context_of(s));
    s->solved |= solved;
    return ok && (!solved || try_ranks(s, *game, origin));
}

/* ---- Formulas that the sheet claims ---- */

/* The place of each clause's variable among the start's arguments, if they are just those that
 * vary. */
static bool match_clauses(size_t *places, const search *s, const xo_node *loop,
                          const xo_node *call) {
    if (call->kind != XO_NODE_BUILTIN || call->builtin->question != s->general.question ||
        loop->count != s->arity + 1) {
        return false;
    }
    const xo_node *start = call->children[0];
    const xo_sheet *sheet = s->reading->evaluator->sheet;
    bool matches = start->kind == XO_NODE_DEFINED &&
                   &sheet->definitions.items[start->index] == s->general.state;
    for (size_t i = 0; matches && i < s->arity; i++) {
        matches = false;
        for (size_t j = 0; j < start->count; j++) {
            const xo_node *argument = start->children[j];
            if (s->varies[j] && argument->kind == XO_NODE_LOCAL &&
                argument->index == loop->children[i + 1]->index) {
                places[i] = j;
                matches = loop->children[i + 1]->count == 1;
            }
        }
    }
    return matches;
}

/* Whatever the statement was about, its formula is checked against this game's own equations. */
static bool try_claim(search *s, const xo_statement *statement, size_t side) {
    const xo_node *loop = statement->formula.root;
    const xo_node *identity = loop->kind == XO_NODE_LOOP ? loop->children[0] : loop;
    size_t places[XO_MOST_STATE_PARAMETERS];
    if (identity == loop || identity->kind != XO_NODE_COMPARE || identity->count != 2 ||
        !match_clauses(places, s, loop, identity->children[side])) {
        return true;
    }
    xo_quantifier states[XO_MOST_STATE_PARAMETERS];
    xo_scope claim = xo_scope_open(s->reading, statement->formula.slots);
    bool read = true;
    for (size_t i = 0; read && i < s->arity; i++) {
        const xo_expr *ends[3] = {0};
        read = xo_read_values(ends, &claim, loop->children[i + 1]->children[0]) == 2;
        states[i] = (xo_quantifier){s->general.arguments[places[i]]->symbol, ends[0],
                                    read && ends[1]->kind != XO_EXPR_INFINITY ? ends[1] : NULL};
        claim.variables[loop->children[i + 1]->index] = states[i].variable + 1;
    }
    const xo_expr *value = read ? xo_read_node(&claim, identity->children[1 - side]) : NULL;
    xo_scope_close(&claim);
    if (!value) {
        return xo_only_falls_short(context_of(s));
    }
    if (s->arity == 2 && s->moves[places[0]] && !s->moves[places[1]] &&
        xo_turn_ranges(states, claim.pool)) {
        const size_t moving = places[0];
        places[0] = places[1];
        places[1] = moving;
    }
    xo_solved_game game = game_new(s, places, states);
    game.value = value;
    xo_text origin = {0};
    xo_text_format(&origin, "the formula of line %d", statement->line);
    const bool ok = game.equation && try_game(s, &game, origin.bytes);
    xo_text_clear(&origin);
    return ok;
}

/* ---- Ladders ---- */

static bool try_ladder(search *s, const xo_expr *lowest) {
    size_t places[2] = {0};
    size_t moving = 0;
    for (size_t i = 0; i < s->general.state->parameter_count; i++) {
        moving += s->moves[i];
        places[s->moves[i]] = s->varies[i] ? i : places[s->moves[i]];
    }
    if (s->general.question == XO_ASKS_REACH || s->arity != 2 || moving != 1) {
        return true;
    }
    const xo_expr *top = s->general.arguments[places[0]];
    const xo_quantifier states[] = {{top->symbol, lowest, NULL},
                                    {s->general.arguments[places[1]]->symbol, lowest, top}};
    xo_solved_game game = game_new(s, places, states);
    game.value = game.equation ? xo_ladder_value(s->reading->formulas->problem, &game) : NULL;
    xo_text origin = {0};
    xo_text_format(&origin, "total_to(%s) - total_to(%s) by the climb from level to level",
                   s->general.state->parameters[places[0]]->name,
                   s->general.state->parameters[places[1]]->name);
    const bool ok = game.equation && try_game(s, &game, origin.bytes);
    xo_text_clear(&origin);
    return ok;
}

static bool find_answer(search *s) {
    const xo_sheet *sheet = s->reading->evaluator->sheet;
    const xo_node *call = s->general.call;
    bool ok = true;
    s->solved = s->found = false;
    /* The statement that asks comes first, and then any other. */
    for (size_t i = 0; ok && !s->found && i < 4 * sheet->statements.count; i++) {
        const xo_statement *statement = &sheet->statements.items[i / 2 % sheet->statements.count];
        const bool own = statement->formula.root->span.source == call->span.source &&
                         call->span.offset - statement->formula.root->span.offset <
                             statement->formula.root->span.length;
        if (statement->kind == XO_STATEMENT_PROVE && own == (i < 2 * sheet->statements.count)) {
            ok = try_claim(s, statement, i % 2);
        }
    }
    for (slong lowest = 0; ok && !s->found && !s->solved && lowest <= 1; lowest++) {
        ok = try_ladder(s, xo_expr_si(s->reading->pool, lowest));
    }
    xo_context *ctx = context_of(s);
    const char *name = s->general.state->name;
    return ok &&
           (s->found ||
            (s->solved
                 ? xo_fail(ctx, XO_UNDECIDED,
                           "a formula solves the equations of %s, but play is not shown to end",
                           name) ||
                       xo_cure(ctx, "assume that the chance of a step toward the end is above 0")
                 : xo_fail(ctx, XO_UNDECIDED,
                           "no formula was shown to solve the equations of %s for all sizes",
                           name) ||
                       xo_cure(ctx, "assume that each chance lies from 0 to 1, and prove it for "
                                    "every start, "
                                    "as in: for n in 0..inf, m in 0..n")) ||
            xo_at(ctx, call->span));
}

/* ---- The question ---- */

/* In the goal, a variable that is a fixed argument of the start stands for that parameter. No
 * other may occur there, since the game is then one for all their values. */
static bool rebind_goal(xo_scope *goal, const search *s, const xo_scope *in, const xo_node *node) {
    const xo_node *start = s->general.call->children[0];
    if (node->kind == XO_NODE_LOCAL && (in->variables[node->index] || in->formulas[node->index])) {
        for (size_t i = 0; i < start->count; i++) {
            const xo_node *argument = start->children[i];
            if (!s->moves[i] && argument->kind == XO_NODE_LOCAL && argument->index == node->index) {
                goal->formulas[node->index] = s->general.arguments[i];
            }
        }
        return goal->formulas[node->index] ||
               xo_refuse_reading(in, node,
                                 "for all sizes, a variable in the goal must be an argument of the "
                                 "start that play does not change");
    }
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++) {
        ok = !node->children[i] || rebind_goal(goal, s, in, node->children[i]);
    }
    return ok;
}

static bool read_start(search *s, xo_scope *in, const xo_node *call) {
    const xo_sheet *sheet = s->reading->evaluator->sheet;
    const xo_node *start = call->children[0];
    const xo_definition *state =
        start->kind == XO_NODE_DEFINED ? &sheet->definitions.items[start->index] : NULL;
    bool plain = state && state->is_state && start->count == state->parameter_count &&
                 start->count <= XO_MOST_STATE_PARAMETERS;
    for (size_t i = 2; i < call->count; i++) {
        plain = plain && !call->children[i];
    }
    if (!plain) {
        xo_refuse_reading(in, call,
                          "for all sizes, a question must be about a state as it is "
                          "written, with no given or within");
        return false;
    }
    s->general.state = state;
    xo_find_moving(s->moves, state, sheet);
    size_t moving = 0;
    for (size_t i = 0; i < start->count; i++) {
        s->start[i] = s->general.arguments[i] = xo_read_node(in, start->children[i]);
        if (!s->start[i]) {
            return false;
        }
        s->varies[i] = s->moves[i] || s->start[i]->variable_count > 0;
        if (s->varies[i]) {
            s->general.arguments[i] = xo_expr_variable(
                in->pool, xo_symbol_new(in->pool, XO_SYMBOL_VARIABLE, state->parameters[i]->name));
        }
        s->arity += s->varies[i];
        moving += s->moves[i];
    }
    return (s->arity > 0 && s->arity <= XO_FIRST_OPEN && moving <= MOST_MOVING) ||
           xo_refuse_reading(in, call, "a proof cannot follow this part");
}

/* A formula that is on trial may not ask about a game itself. */
xo_expr *xo_read_game(xo_scope *in, const xo_node *call) {
    xo_reading *reading = in->reading;
    xo_scope goal = xo_scope_open(reading, in->slots);
    search s = {.general = {call->builtin->question, call, .asker = &goal}, .reading = reading};
    bool ok = read_start(&s, in, call) && rebind_goal(&goal, &s, in, call->children[1]);
    reading->read_game = NULL;
    if (ok && s.general.question == XO_ASKS_VARIANCE) {
        s.general.question = XO_ASKS_MEAN;
        ok = find_answer(&s);
        s.general.mean = s.general.answer;
        s.general.question = XO_ASKS_VARIANCE;
    }
    ok = ok && find_answer(&s);
    reading->read_game = xo_read_game;
    xo_scope_close(&goal);
    return ok ? xo_answer_at(in->pool, &s.general.answer, s.start) : NULL;
}

#include "lang/sheet/compile.h"

#include "exact/guard.h"
#include "lang/code/dependence.h"
#include "lang/code/inputs.h"
#include "lang/sheet/expression.h"
#include "lang/sheet/synonyms.h"
#include "lang/text/suggest.h"
#include "models/chain/chain.h"

#include <assert.h>

static bool place_argument(xo_node **places, const xo_node *call, size_t position,
                           const xo_parameter *parameters, size_t count, xo_context *ctx) {
    xo_node *argument = call->children[position];
    size_t place = argument->label ? count : position;
    for (size_t i = 0; argument->label && i < count; i++) {
        place = strcmp(parameters[i].name, argument->label) == 0 ? i : place;
    }
    if (place >= count && argument->label) {
        return xo_fail_at(ctx, argument->span, "%s has no argument named %s", call->name,
                          argument->label);
    }
    if (place >= count) {
        return xo_fail_at(ctx, argument->span, "%s takes %s%zu argument%s, not %zu", call->name,
                          count && parameters[count - 1].optional ? "at most " : "", count,
                          count == 1 ? "" : "s", call->count);
    }
    if (places[place]) {
        return xo_fail_at(ctx, argument->span, "%s is given its %s twice", call->name,
                          parameters[place].name);
    }
    places[place] = argument;
    return (parameters[place].kind != XO_TAKES_LOOP &&
            parameters[place].kind != XO_TAKES_EQUATION) ||
           (argument->kind == XO_NODE_LOOP && argument->count == 2) ||
           xo_fail_at(ctx, argument->span, "%s takes a loop over one variable", call->name);
}

/* Leaves the call with one child for each parameter, in their order, and NULL for an optional one
 * that is not given. */
static bool arrange_arguments(xo_sheet *sheet, xo_node *call, const xo_parameter *parameters,
                              size_t count, xo_context *ctx) {
    const bool gathers = count == 1 && parameters[0].kind == XO_TAKES_ITEMS;
    /* A comma between digits is a separator unless that leaves room for doubt. */
    const bool flexible = gathers || (count > 0 && parameters[count - 1].optional);
    if (call->grouping.length &&
        ((flexible && call->spaced) || (!gathers && call->count > count))) {
        return xo_refuse_grouping(ctx, call->grouping);
    }
    if (gathers && call->count > 1) {
        call->children[0] =
            xo_node_new(sheet, XO_NODE_LIST, call->span, call->children, call->count);
        call->count = 1;
    }
    xo_node **places = XO_ARENA_NEW(&sheet->arena, xo_node *, count);
    bool ok = true;
    for (size_t i = 0; ok && i < call->count; i++) {
        ok = place_argument(places, call, i, parameters, count, ctx);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok =
            places[i] || parameters[i].optional ||
            xo_fail_at(ctx, call->span, "%s lacks its argument %s", call->name, parameters[i].name);
    }
    if (!ok) {
        xo_text signature = {0};
        xo_write_signature(&signature, call->name, parameters, count);
        xo_failure_set_cure(ctx, "write %s%s", signature.bytes,
                            count ? "" : " alone, with * after it to multiply");
        xo_text_clear(&signature);
    }
    call->children = places;
    call->count = count;
    return ok;
}

enum { NAMES_PER_OPERATION = 32 };

typedef struct {
    xo_sheet *sheet;
    xo_catalogue catalogue;
    XO_ARRAY(const xo_node *) scope; /* the nodes that bind locals, the innermost last */
    uint32_t slots;
    bool in_choice;
    xo_context *ctx;
} resolver;

static bool resolve(resolver *names, xo_node *node);

static const xo_node *find_local(const resolver *names, const char *name, size_t from) {
    for (size_t i = names->scope.count; i > from; i--) {
        if (strcmp(names->scope.items[i - 1]->name, name) == 0) {
            return names->scope.items[i - 1];
        }
    }
    return NULL;
}

/* Every local has a slot of its own, so its value lasts as long as the frame. */
static bool bind_once(resolver *names, xo_node *binder, size_t from) {
    if (find_local(names, binder->name, from)) {
        return xo_fail_at(names->ctx, binder->span, "%s is already defined here", binder->name) ||
               xo_cure(names->ctx, "each name has one definition; choose another for this one");
    }
    binder->index = names->slots++;
    *XO_PUSH(names->scope) = binder;
    return names->scope.count <= XO_MOST_LOCALS ||
           xo_fail(names->ctx, XO_LIMIT, "this is past the limit of %d local names",
                   XO_MOST_LOCALS) ||
           xo_at(names->ctx, binder->span);
}

static const char *nearest_name(const resolver *names, const char *typed) {
    xo_suggestion suggestion = {.typed = typed};
    for (size_t i = 0; i < names->scope.count; i++) {
        xo_suggestion_offer(&suggestion, names->scope.items[i]->name);
    }
    for (size_t i = 0; i < names->sheet->definitions.count; i++) {
        xo_suggestion_offer(&suggestion, names->sheet->definitions.items[i].name);
    }
    xo_catalogue_offer(&suggestion, names->catalogue);
    return suggestion.best;
}

static bool refuse_name(const resolver *names, const xo_node *node) {
    xo_context *ctx = names->ctx;
    const char *name = node->name;
    xo_span span = node->span;
    span.length = FLINT_MIN(span.length, (uint32_t)strlen(name));
    if (xo_sheet_reward(names->sheet, name) != XO_ABSENT || strcmp(name, "steps") == 0) {
        return xo_fail_at(ctx, span, "%s is a reward, which has no value of its own", name) ||
               xo_cure(ctx, "ask a question about it, as in mean(start, %s)", name);
    }
    if (xo_fail_at(ctx, span, "%s is not defined", name) ||
        xo_cure_synonym(name, names->catalogue, ctx)) {
        return false;
    }
    const char *nearest = nearest_name(names, name);
    return nearest
               ? xo_cure(ctx, "did you mean %s?", nearest)
               : !xo_cure_dice(name, strlen(name), ctx) &&
                     xo_cure(ctx, "define it, as in: %s%s = ...", name, node->count ? "(x)" : "");
}

static bool resolve_reward(const resolver *names, xo_node *node) {
    if (node->kind != XO_NODE_NAME || node->bracketed) {
        return xo_fail_at(names->ctx, node->span, "this must be the name of a reward") ||
               xo_cure(names->ctx, "name one that a state earns with +=, or steps");
    }
    node->kind = XO_NODE_REWARD;
    const bool steps = strcmp(node->name, "steps") == 0;
    node->index = steps ? XO_STEPS : xo_sheet_reward(names->sheet, node->name);
    if (steps || node->index != XO_ABSENT) {
        return true;
    }
    xo_suggestion suggestion = {.typed = node->name};
    xo_suggestion_offer(&suggestion, "steps");
    for (size_t i = 0; i < names->sheet->rewards.count; i++) {
        xo_suggestion_offer(&suggestion, names->sheet->rewards.items[i]);
    }
    return xo_fail_at(names->ctx, node->span, "no state earns a reward named %s", node->name) ||
           (suggestion.best
                ? xo_cure(names->ctx, "did you mean %s?", suggestion.best)
                : xo_cure(names->ctx, "earn it in a state, as in: %s += 1", node->name));
}

static bool require_variable(const resolver *names, const xo_node *node) {
    return node->kind == XO_NODE_LOCAL ||
           (node->kind == XO_NODE_DEFINED &&
            !names->sheet->definitions.items[node->index].is_state &&
            (node->count == 0 || !names->sheet->definitions.items[node->index].body.root)) ||
           xo_fail_at(names->ctx, node->span, "this must be the name of a value or an unknown") ||
           xo_cure(names->ctx, "name it first, as in: p = 1/6");
}

static bool resolve_children(resolver *names, xo_node *node) {
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++) {
        xo_node *child = node->children[i];
        if (child && node->builtin && node->builtin->parameters[i].kind == XO_TAKES_REWARD) {
            ok = resolve_reward(names, child);
        } else if (child) {
            ok = resolve(names, child) &&
                 (!node->builtin || node->builtin->parameters[i].kind != XO_TAKES_NAME ||
                  require_variable(names, child));
        }
    }
    return ok;
}

static bool resolve_defined(resolver *names, xo_node *node, xo_definition *definition) {
    definition->used = true;
    if (definition->is_state && !node->bracketed) {
        return true; /* a bare name stands for the state with any arguments */
    }
    xo_parameter *parameters = XO_NEW(xo_parameter, definition->parameter_count);
    for (size_t i = 0; i < definition->parameter_count; i++) {
        parameters[i].name = definition->parameters[i]->name;
    }
    const bool ok =
        arrange_arguments(names->sheet, node, parameters, definition->parameter_count, names->ctx);
    xo_free(parameters);
    return ok && resolve_children(names, node);
}

/* mean(X) or mean(start, reward). A reward's name among the arguments asks for the longer form,
 * which then says what it lacks. */
static const xo_builtin *choose_form(const resolver *names, const xo_node *call) {
    const xo_builtin *shorter = xo_catalogue_shorter(names->catalogue, call->builtin);
    if (!shorter || call->count > xo_builtin_parameter_count(shorter)) {
        return call->builtin;
    }
    const xo_node *second = call->count > 1 ? call->children[1] : NULL;
    const bool rewards = second && second->kind == XO_NODE_NAME && !second->bracketed &&
                         !find_local(names, second->name, 0) &&
                         xo_sheet_definition(names->sheet, second->name) == XO_ABSENT &&
                         (strcmp(second->name, "steps") == 0 ||
                          xo_sheet_reward(names->sheet, second->name) != XO_ABSENT);
    return rewards ? call->builtin : shorter;
}

static bool resolve_name(resolver *names, xo_node *node) {
    const xo_node *local = find_local(names, node->name, 0);
    if (local && !node->bracketed) {
        node->kind = XO_NODE_LOCAL;
        node->index = local->index;
        return true;
    }
    node->index = xo_sheet_definition(names->sheet, node->name);
    if (node->index != XO_ABSENT) {
        node->kind = XO_NODE_DEFINED;
        return resolve_defined(names, node, &names->sheet->definitions.items[node->index]);
    }
    node->builtin = xo_catalogue_find(names->catalogue, node->name);
    if (node->builtin && node->builtin->parameters[0].name && !node->bracketed &&
        xo_sheet_reward(names->sheet, node->name) != XO_ABSENT) {
        return refuse_name(names, node);
    }
    if (node->builtin) {
        node->kind = XO_NODE_BUILTIN;
        node->builtin = choose_form(names, node);
        return arrange_arguments(names->sheet, node, node->builtin->parameters,
                                 xo_builtin_parameter_count(node->builtin), names->ctx) &&
               resolve_children(names, node);
    }
    return local ? xo_fail_at(names->ctx, node->span, "%s is not a function", node->name) ||
                       xo_cure(names->ctx, "write * to multiply, or [i] for an item of a list")
                 : refuse_name(names, node);
}

static bool resolve_loop(resolver *names, xo_node *loop) {
    const size_t outer = names->scope.count;
    bool ok = true;
    for (size_t i = 1; ok && i < loop->count; i++) {
        xo_node *clause = loop->children[i];
        ok = resolve(names, clause->children[0]);
        if (xo_clause_pattern(clause)) {
            clause->index = names->slots++;
        } else {
            ok = ok && bind_once(names, clause, outer);
        }
        for (size_t j = XO_CLAUSE_VARIABLES; ok && j < clause->count; j++) {
            ok = bind_once(names, clause->children[j], outer);
        }
        ok = ok && (!xo_clause_test(clause) || resolve(names, xo_clause_test(clause)));
    }
    ok = ok && resolve(names, loop->children[0]);
    names->scope.count = outer;
    return ok;
}

/* In `walk(n) if ...`, an n that is known already may stand for that value or for any. */
static bool name_argument(resolver *names, xo_node *argument, size_t outer) {
    if (argument->kind != XO_NODE_NAME || argument->bracketed) {
        return xo_fail_at(names->ctx, argument->span,
                          "before if, each argument of the state is a new name") ||
               xo_cure(names->ctx,
                       "move this into the test, as in: walk(x, y) if y == 0 and x > 3");
    }
    const uint32_t index = xo_sheet_definition(names->sheet, argument->name);
    const xo_definition *defined =
        index == XO_ABSENT ? NULL : &names->sheet->definitions.items[index];
    if (find_local(names, argument->name, 0) ||
        (defined && !defined->is_state && defined->parameter_count == 0)) {
        return xo_fail_at(names->ctx, argument->span,
                          "%s already has a value, and here may mean that or any argument",
                          argument->name) ||
               xo_cure(names->ctx, "give the argument a new name, and compare it in the test");
    }
    argument->kind = XO_NODE_LOCAL;
    if (strcmp(argument->name, "_") == 0) {
        argument->index = names->slots++;
        return true;
    }
    return bind_once(names, argument, outer);
}

static bool resolve_goal(resolver *names, xo_node *goal) {
    xo_node *state = goal->children[0];
    const uint32_t index = xo_sheet_definition(names->sheet, state->name);
    const size_t outer = names->scope.count;
    bool ok = (index != XO_ABSENT && names->sheet->definitions.items[index].is_state) ||
              xo_fail_at(names->ctx, goal->span,
                         "only a state or a loop's range can have an if after it") ||
              xo_cure(names->ctx, "write if TEST then A else B to choose, or put the if after "
                                  "the range: f(k) for k in 1..10 if TEST");
    for (size_t i = 0; ok && i < state->count; i++) {
        ok = name_argument(names, state->children[i], outer);
    }
    ok = ok && resolve_children(names, goal);
    names->scope.count = outer;
    return ok;
}

static bool resolve_block(resolver *names, xo_node *block) {
    const size_t outer = names->scope.count;
    bool ok = true;
    for (size_t i = 0; ok && i < block->count; i++) {
        xo_node *statement = block->children[i];
        if (statement->kind == XO_NODE_STOP && names->in_choice) {
            return xo_fail_at(names->ctx, statement->span, "a choice cannot stop without a step") ||
                   xo_cure(names->ctx, "write 1 -> stop, or move the stop out of the choice");
        }
        if (statement->kind == XO_NODE_STOP && i + 1 < block->count) {
            return xo_fail_at(names->ctx, block->children[i + 1]->span,
                              "play ends at the stop before this, so it earns and does nothing") ||
                   xo_cure(names->ctx, "put a reward on the arrow that leads here, or put the stop "
                                       "under a condition: if ... { stop }");
        }
        ok = resolve(names, statement) &&
             (statement->kind != XO_NODE_LET || bind_once(names, statement, 0));
    }
    names->scope.count = outer;
    return ok;
}

static bool resolve_choice(resolver *names, xo_node *choice) {
    if (names->in_choice) {
        return xo_fail_at(names->ctx, choice->span, "a choice cannot hold another choice") ||
               xo_cure(names->ctx,
                       "list each combination as a choice, or add a state between them");
    }
    names->in_choice = true;
    const bool ok = resolve_children(names, choice);
    names->in_choice = false;
    return ok;
}

static bool resolve(resolver *names, xo_node *node) {
    if (!xo_stack_has_room(names->ctx) ||
        !xo_work(names->ctx, 1 + names->scope.count / NAMES_PER_OPERATION)) {
        return xo_at(names->ctx, node->span);
    }
    switch (node->kind) {
    case XO_NODE_NAME:
        return resolve_name(names, node);
    case XO_NODE_LOOP:
        return resolve_loop(names, node);
    case XO_NODE_GOAL:
        return resolve_goal(names, node);
    case XO_NODE_BLOCK:
        return resolve_block(names, node);
    case XO_NODE_CHOICE:
        return resolve_choice(names, node);
    default:
        return resolve_children(names, node);
    }
}

static bool resolve_formula(resolver *names, xo_formula *formula, xo_node *const *parameters,
                            size_t count) {
    names->scope.count = 0;
    names->slots = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = bind_once(names, parameters[i], 0);
    }
    formula->free_slots = names->slots;
    ok = ok && (!formula->root || resolve(names, formula->root));
    formula->slots = names->slots;
    return ok;
}

typedef XO_ARRAY(xo_node *) free_names;

/* In an assumption, a name that is the argument of an unknown stands for every whole number,
 * unless it is defined and the unknown has no parameter of that name. */
static void find_free(free_names *found, xo_sheet *sheet, const xo_node *node) {
    const uint32_t index =
        node->kind == XO_NODE_NAME ? xo_sheet_definition(sheet, node->name) : XO_ABSENT;
    const xo_definition *called = index == XO_ABSENT ? NULL : &sheet->definitions.items[index];
    for (size_t i = 0; i < node->count && found->count <= XO_MOST_LOCALS; i++) {
        const xo_node *child = node->children[i];
        if (!child) {
            continue;
        }
        bool is_new = called && !called->body.root && i < called->parameter_count &&
                      child->kind == XO_NODE_NAME && !child->bracketed &&
                      (xo_sheet_definition(sheet, child->name) == XO_ABSENT ||
                       strcmp(child->name, called->parameters[i]->name) == 0);
        for (size_t j = 0; is_new && j < found->count; j++) {
            is_new = strcmp(found->items[j]->name, child->name) != 0;
        }
        if (is_new) {
            xo_node *binder = xo_node_new(sheet, XO_NODE_NAME, child->span, NULL, 0);
            binder->name = child->name;
            *XO_PUSH(*found) = binder;
        }
        find_free(found, sheet, child);
    }
}

static bool resolve_assumption(resolver *names, xo_formula *assumption) {
    free_names found = {0};
    find_free(&found, names->sheet, assumption->root);
    const bool ok = resolve_formula(names, assumption, found.items, found.count);
    xo_free(found.items);
    return ok;
}

/* In a plot with no range, cdf(X) is the random value X, with the relation whose chance is drawn.
 */
static void unwrap_series(const xo_sheet *sheet, xo_node *list) {
    static const struct {
        const char *name;
        xo_relation relation;
    } CURVES[] = {{"pmf", XO_EQUAL}, {"cdf", XO_AT_MOST}, {"sf", XO_GREATER}};
    for (size_t i = 0; i < list->count; i++) {
        xo_node *series = list->children[i];
        series->relation = XO_EQUAL;
        for (size_t j = 0; j < XO_COUNT(CURVES); j++) {
            if (series->kind == XO_NODE_NAME && series->count == 1 &&
                strcmp(series->name, CURVES[j].name) == 0 &&
                xo_sheet_definition(sheet, series->name) == XO_ABSENT) {
                list->children[i] = series->children[0];
                list->children[i]->label = series->label;
                list->children[i]->relation = CURVES[j].relation;
            }
        }
    }
}

static bool has_rows(const xo_statement *statement) {
    return statement->kind == XO_STATEMENT_TABLE ||
           (statement->kind == XO_STATEMENT_PLOT && statement->formula.root->kind == XO_NODE_LOOP);
}

static bool resolve_sheet(xo_sheet *sheet, xo_catalogue catalogue, xo_context *ctx) {
    resolver names = {.sheet = sheet, .catalogue = catalogue, .ctx = ctx};
    bool ok = true;
    for (size_t i = 0; ok && i < sheet->definitions.count; i++) {
        xo_definition *definition = &sheet->definitions.items[i];
        ok = resolve_formula(&names, &definition->body, definition->parameters,
                             definition->parameter_count);
    }
    for (size_t i = 0; ok && i < sheet->statements.count; i++) {
        xo_statement *statement = &sheet->statements.items[i];
        if (statement->kind == XO_STATEMENT_PLOT && !has_rows(statement)) {
            unwrap_series(sheet, statement->formula.root);
        }
        ok = resolve_formula(&names, &statement->formula, NULL, 0);
    }
    for (size_t i = 0; ok && i < sheet->assumptions.count; i++) {
        ok = resolve_assumption(&names, &sheet->assumptions.items[i]);
    }
    xo_free(names.scope.items);
    return ok;
}

static bool is_variable(const xo_node *node, const xo_node *loop) {
    bool found = false;
    for (size_t i = 1; node->kind == XO_NODE_LOCAL && i < loop->count; i++) {
        for (size_t j = 0; j < xo_clause_variable_count(loop->children[i]); j++) {
            found = found || node->index == xo_clause_variable(loop->children[i], j)->index;
        }
    }
    return found;
}

/* A loop counts only as the argument of a question, which takes it as one value. */
static bool is_computed(const xo_node *parent, size_t child) {
    const xo_node *node = parent->children[child];
    if (node->kind == XO_NODE_LOOP) {
        return parent->builtin ? parent->builtin->parameters[child].kind == XO_TAKES_ANY
                               : node->parenthesized;
    }
    return node->count > 0 && (node->kind == XO_NODE_BUILTIN || node->kind == XO_NODE_DEFINED ||
                               node->kind == XO_NODE_INDEX ||
                               (node->kind >= XO_NODE_NEGATE && node->kind <= XO_NODE_POWER));
}

static void define(xo_sheet *sheet, xo_node *node, const xo_formula *table) {
    xo_node *body = XO_ARENA_NEW(&sheet->arena, xo_node, 1);
    *body = *node;
    *node = (xo_node){.kind = XO_NODE_DEFINED,
                      .span = body->span,
                      .name = body->name ? body->name : "a part of the table",
                      .index = (uint32_t)sheet->definitions.count,
                      .label = body->label,
                      .relation = body->relation};
    *XO_PUSH(sheet->definitions) = (xo_definition){.name = node->name,
                                                   .span = node->span,
                                                   .body = {.root = body, .slots = table->slots},
                                                   .used = true};
}

/* Says whether the node varies with the row, and if so hoists those of its children that do not.
 * Nothing moves out of a loop or a goal, which have locals of their own. */
static bool hoist(xo_sheet *sheet, xo_node *node, const xo_formula *table, bool may_move) {
    const bool columns = node == table->root->children[0];
    may_move = may_move && node->kind != XO_NODE_LOOP && node->kind != XO_NODE_GOAL;
    bool varies = columns || is_variable(node, table->root);
    bool *fixed = XO_NEW(bool, node->count);
    for (size_t i = 0; i < node->count; i++) {
        const bool child_varies =
            node->children[i] && hoist(sheet, node->children[i], table, may_move);
        fixed[i] = node->children[i] && !child_varies;
        varies = varies || child_varies;
    }
    /* In f(...)[i] a built-in is told which item is read. */
    for (size_t i = node->kind == XO_NODE_INDEX; may_move && varies && i < node->count; i++) {
        if (fixed[i] && is_computed(node, i)) {
            define(sheet, node->children[i], table);
        }
    }
    xo_free(fixed);
    return varies;
}

/* Each largest part of a column or series that reads none of the loop's variables becomes a
 * definition, so that it is worked out when first needed and then remembered. */
static void hoist_constants(xo_sheet *sheet) {
    for (size_t i = 0; i < sheet->statements.count; i++) {
        const xo_statement *statement = &sheet->statements.items[i];
        if (has_rows(statement)) {
            hoist(sheet, statement->formula.root->children[0], &statement->formula, true);
        }
    }
}

static bool is_short_literal(const xo_node *node) {
    return node->kind == XO_NODE_NUMBER && xo_number_is_short(node->number);
}

/* Arithmetic on short numbers, such as a chance of 1/6, becomes one number. This is for the bodies
 * of states, whose exact arithmetic a certificate does not record. */
static void fold_constants(xo_sheet *sheet, xo_node *node) {
    static void (*const OPERATIONS[])(fmpq_t, const fmpq_t,
                                      const fmpq_t) = {[XO_NODE_ADD] = fmpq_add,
                                                       [XO_NODE_SUBTRACT] = fmpq_sub,
                                                       [XO_NODE_MULTIPLY] = fmpq_mul,
                                                       [XO_NODE_DIVIDE] = fmpq_div};
    for (size_t i = 0; i < node->count; i++) {
        if (node->children[i]) {
            fold_constants(sheet, node->children[i]);
        }
    }
    if (node->kind < XO_NODE_ADD || node->kind > XO_NODE_DIVIDE) {
        return;
    }
    assert(node->children[0] && node->children[1]);
    if (!is_short_literal(node->children[0]) || !is_short_literal(node->children[1]) ||
        xo_number_is_zero(node->children[1]->number)) {
        return;
    }
    xo_number *result = xo_sheet_number(sheet);
    OPERATIONS[node->kind](result->fraction, node->children[0]->number->fraction,
                           node->children[1]->number->fraction);
    node->kind = XO_NODE_NUMBER;
    node->number = result;
    node->count = 0;
}

bool xo_compile(xo_sheet *sheet, xo_catalogue catalogue, xo_context *ctx) {
    if (!resolve_sheet(sheet, catalogue, ctx)) {
        return false;
    }
    for (size_t i = 0; i < sheet->definitions.count; i++) {
        if (sheet->definitions.items[i].is_state) {
            fold_constants(sheet, sheet->definitions.items[i].body.root);
        }
    }
    hoist_constants(sheet);
    return xo_find_replacements(sheet, ctx) && xo_find_inputs(sheet, ctx);
}

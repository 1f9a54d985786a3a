#include "lang/code/dependence.h"

#include "lang/code/builtin.h"

static void note_uses(xo_ids *users, const xo_node *node, uint32_t user) {
    if (node && node->kind == XO_NODE_DEFINED) {
        *XO_PUSH(users[node->index]) = user;
    }
    for (size_t i = 0; node && i < node->count; i++) {
        note_uses(users, node->children[i], user);
    }
}

void xo_mark_dependents(bool *marked, const xo_sheet *sheet) {
    const size_t count = sheet->definitions.count;
    xo_ids *users = XO_NEW(xo_ids, count);
    xo_ids waiting = {0};
    for (uint32_t i = 0; i < count; i++) {
        note_uses(users, sheet->definitions.items[i].body.root, i);
        if (marked[i]) {
            *XO_PUSH(waiting) = i;
        }
    }
    while (waiting.count > 0) {
        const xo_ids *next = &users[waiting.items[--waiting.count]];
        for (size_t i = 0; i < next->count; i++) {
            if (!marked[next->items[i]]) {
                marked[next->items[i]] = true;
                *XO_PUSH(waiting) = next->items[i];
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        xo_free(users[i].items);
    }
    xo_free(users);
    xo_free(waiting.items);
}

/* The first marked definition that the expression names, or NULL. */
static const xo_node *find_marked(const bool *marked, const xo_node *node) {
    const xo_node *found =
        node && node->kind == XO_NODE_DEFINED && marked[node->index] ? node : NULL;
    for (size_t i = 0; node && !found && i < node->count; i++) {
        found = find_marked(marked, node->children[i]);
    }
    return found;
}

bool xo_names_any(const xo_node *node, const bool *marked) {
    return find_marked(marked, node) != NULL;
}

bool xo_rests_on_definition(const xo_node *node, uint32_t definition, const xo_sheet *sheet) {
    bool *marked = XO_NEW(bool, sheet->definitions.count);
    marked[definition] = true;
    xo_mark_dependents(marked, sheet);
    const bool rests = xo_names_any(node, marked);
    xo_free(marked);
    return rests;
}

bool xo_rests_on_variable(const xo_node *node, const xo_node *clause, const xo_sheet *sheet) {
    if (xo_clause_pattern(clause)) {
        bool rests = false;
        for (size_t i = 0; !rests && i < xo_clause_variable_count(clause); i++) {
            rests = xo_rests_on_variable(node, xo_clause_variable(clause, i), sheet);
        }
        return rests;
    }
    return xo_uses_variable(node, clause->index) ||
           (clause->replaces &&
            xo_rests_on_definition(node, xo_sheet_definition(sheet, clause->name), sheet));
}

typedef struct {
    xo_sheet *sheet;
    bool *replaced;   /* for each definition */
    uint32_t hidden;  /* the latest definition that a local name hid, or XO_ABSENT */
    bool *dependents; /* of that one */
    xo_context *ctx;
} name_search;

/* Whether the local name is also that of a value in the sheet, which becomes search->hidden. */
static bool hides_definition(name_search *search, const xo_node *local) {
    const xo_sheet *sheet = search->sheet;
    const uint32_t index = xo_sheet_definition(sheet, local->name);
    if (index == XO_ABSENT || sheet->definitions.items[index].is_state ||
        sheet->definitions.items[index].parameter_count > 0) {
        return false;
    }
    if (index != search->hidden) {
        search->hidden = index;
        memset(search->dependents, 0, sheet->definitions.count * sizeof(bool));
        search->dependents[index] = true;
        xo_mark_dependents(search->dependents, sheet);
    }
    return true;
}

static bool refuse_two_readings(const name_search *search, const xo_node *local,
                                const xo_node *dependent) {
    const char *name = local->name;
    return xo_fail_at(search->ctx, local->span,
                      "%s is also defined on line %d, and %s rests on that definition: this %s "
                      "may or may not be meant to replace it",
                      name, xo_span_line(search->sheet->definitions.items[search->hidden].span),
                      dependent->name, name) ||
           xo_cure(search->ctx,
                   "to leave the definition alone, rename this %s; to vary it, write table ... for "
                   "%s in ..., or pass %s on as an argument",
                   name, name, name);
}

/* Hiding a definition is plain enough when the local name is put to use. */
static bool check_local(name_search *search, const xo_node *local, const xo_node *scope) {
    const xo_node *dependent =
        hides_definition(search, local) && !xo_uses_variable(scope, local->index)
            ? find_marked(search->dependents, scope)
            : NULL;
    return xo_work(search->ctx, 1) && (!dependent || refuse_two_readings(search, local, dependent));
}

typedef enum { NEVER, IF_UNMENTIONED, ALWAYS } replacing;

/* As xo_uses_variable, but naming it as the variable of a derivative is no use of its value. */
static bool mentions(const xo_node *node, uint32_t slot) {
    bool found = node->kind == XO_NODE_LOCAL && node->index == slot;
    for (size_t i = 0; !found && i < node->count; i++) {
        found = node->children[i] &&
                !(node->kind == XO_NODE_BUILTIN &&
                  node->builtin->parameters[i].kind == XO_TAKES_NAME) &&
                mentions(node->children[i], slot);
    }
    return found;
}

static void mark_uses(xo_node *node, uint32_t slot) {
    node->replaces |= node->kind == XO_NODE_LOCAL && node->index == slot;
    for (size_t i = 0; i < node->count; i++) {
        if (node->children[i]) {
            mark_uses(node->children[i], slot);
        }
    }
}

static bool check_variable(name_search *search, xo_node *variable, xo_node *loop, size_t clause,
                           replacing rule) {
    if (!hides_definition(search, variable)) {
        return true;
    }
    const xo_node *dependent = find_marked(search->dependents, loop->children[0]);
    for (size_t i = clause; !dependent && i < loop->count; i++) {
        const xo_node *later = loop->children[i];
        dependent = find_marked(search->dependents, i == clause ? xo_clause_test(later) : later);
    }
    /* An unknown has no value of its own to be left alone. */
    const bool mentioned = mentions(loop, variable->index) &&
                           search->sheet->definitions.items[search->hidden].body.root;
    if (dependent && (rule == NEVER || (rule == IF_UNMENTIONED && mentioned))) {
        return refuse_two_readings(search, variable, dependent);
    }
    /* A state in an earlier range is played only in the row, where it may meet the value. */
    variable->replaces = dependent || (rule == ALWAYS && find_marked(search->dependents, loop));
    search->replaced[search->hidden] |= variable->replaces;
    if (variable->replaces) {
        mark_uses(loop, variable->index);
    }
    return true;
}

static bool check_loop(name_search *search, xo_node *loop, replacing rule) {
    bool ok = true;
    for (size_t i = 1; i < loop->count; i++) {
        xo_node *clause = loop->children[i];
        ok = ok && (xo_clause_pattern(clause) || check_variable(search, clause, loop, i, rule));
        for (size_t j = XO_CLAUSE_VARIABLES; ok && j < clause->count; j++) {
            ok = check_variable(search, clause->children[j], loop, i, rule);
        }
    }
    return ok && xo_work(search->ctx, loop->count);
}

static bool check_node(name_search *search, xo_node *node, replacing rule) {
    bool ok = !node || node->kind != XO_NODE_LOOP || check_loop(search, node, rule);
    for (size_t i = 0; ok && node && i < node->count; i++) {
        xo_node *child = node->children[i];
        const bool equation =
            node->kind == XO_NODE_BUILTIN && node->builtin->parameters[i].kind == XO_TAKES_EQUATION;
        if (child && child->kind == XO_NODE_DEFINED && node->kind == XO_NODE_BUILTIN &&
            node->builtin->parameters[i].kind == XO_TAKES_NAME) {
            search->replaced[child->index] = true;
        }
        ok = (!child || child->kind != XO_NODE_LET || check_local(search, child, node)) &&
             check_node(search, child, equation ? IF_UNMENTIONED : NEVER);
    }
    return ok;
}

bool xo_find_replacements(xo_sheet *sheet, xo_context *ctx) {
    const size_t count = sheet->definitions.count;
    name_search search = {sheet, XO_NEW(bool, count), XO_ABSENT, XO_NEW(bool, count), ctx};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const xo_definition *definition = &sheet->definitions.items[i];
        for (size_t j = 0; ok && j < definition->parameter_count; j++) {
            ok = check_local(&search, definition->parameters[j], definition->body.root);
        }
        ok = ok && check_node(&search, definition->body.root, NEVER);
    }
    for (size_t i = 0; ok && i < sheet->statements.count; i++) {
        const xo_statement *statement = &sheet->statements.items[i];
        const bool rows =
            statement->formula.root->kind == XO_NODE_LOOP &&
            (statement->kind == XO_STATEMENT_TABLE || statement->kind == XO_STATEMENT_PLOT);
        ok = check_node(&search, statement->formula.root, rows ? ALWAYS : NEVER);
    }
    for (size_t i = 0; i < count; i++) {
        search.dependents[i] = !sheet->definitions.items[i].body.root;
    }
    xo_mark_dependents(search.dependents, sheet);
    xo_mark_dependents(search.replaced, sheet);
    for (size_t i = 0; i < count; i++) {
        sheet->definitions.items[i].symbolic = search.dependents[i];
        sheet->definitions.items[i].varies = search.replaced[i] || search.dependents[i];
    }
    xo_free(search.replaced);
    xo_free(search.dependents);
    return ok;
}

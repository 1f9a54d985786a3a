#include "lang/code/inputs.h"

#include "lang/code/builtin.h"
#include "lang/code/dependence.h"

static xo_variation variation_of(const xo_node *node) {
    return node->kind == XO_NODE_BUILTIN ? node->builtin->variation : XO_VARIES_NOTHING;
}

static bool is_input(const xo_node *node) {
    return variation_of(node) == XO_IS_ROUNDED || variation_of(node) == XO_IS_BETWEEN;
}

/* ---- The places of inputs ---- */

/* Where a node stands. Loops outside a range(...) do not count, nor do the rows of a table. */
typedef struct {
    xo_sheet *sheet;
    xo_definition *definition; /* or NULL */
    const xo_node *loop;       /* the outermost that it is in, or NULL */
    const xo_node *parent;
    xo_context *ctx;
} place;

static bool is_written_figure(const xo_node *node) {
    return node->kind == XO_NODE_NUMBER ||
           (node->kind == XO_NODE_NEGATE && is_written_figure(node->children[0])) ||
           (node->kind == XO_NODE_DIVIDE && is_written_figure(node->children[0]) &&
            xo_number_is_one(node->children[0]->number ? node->children[0]->number
                                                       : &XO_NUMBER_ONE) &&
            node->children[1]->kind == XO_NODE_NUMBER);
}

static bool read_site_figure(xo_input_site *site, const xo_node *call, xo_context *ctx) {
    const xo_node *figure = call->children[0];
    if (variation_of(call) != XO_IS_ROUNDED || call->children[1]) {
        return true;
    }
    if (!is_written_figure(figure)) {
        return xo_fail_at(ctx, figure->span,
                          "rounded takes a figure as it was printed, to know its last digit") ||
               xo_cure(ctx, "write the figure itself, as in rounded(319.7), or give what it was "
                            "rounded to, as in rounded(x, 0.1)");
    }
    site->figure = site->own_figure = xo_figure_read(figure->span, ctx);
    return site->figure != NULL;
}

static bool reads_local(const xo_node *node) {
    bool reads = node && node->kind == XO_NODE_LOCAL;
    for (size_t i = 0; node && !reads && i < node->count; i++) {
        reads = reads_local(node->children[i]);
    }
    return reads;
}

/* A name for `x = INPUT`, for an item of `xs = [INPUT, ...]`, and for `xs = [INPUT for ...]`. */
static const char *name_at(place at, const xo_node *call) {
    const xo_definition *definition = at.definition;
    if (!definition || definition->parameter_count > 0 || definition->is_state ||
        xo_sheet_definition(at.sheet, definition->name) == XO_ABSENT) {
        return NULL;
    }
    const xo_node *root = definition->body.root;
    if (call == root || (at.parent == root && root->kind == XO_NODE_LOOP)) {
        return definition->name;
    }
    for (size_t i = 0; root->kind == XO_NODE_LIST && at.parent == root && i < root->count; i++) {
        if (root->children[i] == call) {
            xo_text name = {0};
            xo_text_format(&name, "%s[%zu]", definition->name, i);
            const char *kept = xo_sheet_keep(at.sheet, name.bytes, name.length);
            xo_text_clear(&name);
            return kept;
        }
    }
    return NULL;
}

/* One printed figure is one number, in however many turns it is used. */
static bool add_site(place at, xo_node *call) {
    call->index = (uint32_t)at.sheet->input_sites.count;
    xo_input_site *site = XO_PUSH(at.sheet->input_sites);
    *site = (xo_input_site){.name = name_at(at, call), .turn_slot = XO_ABSENT};
    if (!read_site_figure(site, call, at.ctx)) {
        return false;
    }
    const bool is_item = at.loop && at.parent->kind == XO_NODE_LOOP && at.parent->bracketed;
    if (!at.loop || (site->figure && !is_item)) {
        return true;
    }
    xo_definition *list = at.definition;
    if (list && list->parameter_count == 0 && list->body.root == at.loop && at.loop->bracketed &&
        (is_item || reads_local(call))) {
        site->turn_slot = list->body.slots++;
        return true;
    }
    return xo_fail_at(at.ctx, call->span,
                      "in a loop, this may be meant as one number or as a new one in each turn") ||
           xo_cure(at.ctx, "name one number, as in x = between(0, 1), or a list of them, as in xs "
                           "= [between(0, 1) for i in 1..10]");
}

static bool find_sites(place at, xo_node *node, bool counts_loop) {
    if (is_input(node) && !add_site(at, node)) {
        return false;
    }
    at.parent = node;
    at.loop = variation_of(node) == XO_VARIES_INPUTS ? NULL : at.loop;
    const place outside = at;
    if (node->kind == XO_NODE_LOOP && counts_loop && !at.loop) {
        at.loop = node;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++) {
        const bool equation =
            node->kind == XO_NODE_BUILTIN && node->builtin->parameters[i].kind == XO_TAKES_EQUATION;
        const bool first_list = node->kind == XO_NODE_LOOP && i == 1;
        ok = !node->children[i] ||
             find_sites(first_list ? outside : at, node->children[i], !equation);
    }
    return ok;
}

/* ---- What rests on a source: the rounded inputs, or one definition ---- */

typedef struct {
    const xo_sheet *sheet;
    const bool *marked; /* for each definition that rests on it; NULL for the inputs */
    bool **slots;       /* for each definition and then each statement: the locals that may */
    bool changed;
} taint;

static bool carries(const taint *t, const xo_node *node, const bool *slots) {
    if (!node || (!t->marked && variation_of(node) == XO_VARIES_INPUTS)) {
        return false;
    }
    bool found = node->kind == XO_NODE_LOCAL     ? slots && slots[node->index]
                 : node->kind != XO_NODE_DEFINED ? !t->marked && is_input(node)
                 : t->marked                     ? t->marked[node->index]
                             : t->sheet->definitions.items[node->index].uncertain;
    for (size_t i = 0; !found && i < node->count; i++) {
        found = carries(t, node->children[i], slots);
    }
    return found;
}

bool xo_rests_on_input(const xo_node *node, const xo_sheet *sheet) {
    return sheet->input_sites.count > 0 && carries(&(taint){.sheet = sheet}, node, NULL);
}

static void mark_slot(taint *t, bool *slot) {
    t->changed |= !*slot;
    *slot = true;
}

static void spread(taint *t, const xo_node *node, bool *slots) {
    if (node->kind == XO_NODE_LET && carries(t, node->children[0], slots)) {
        mark_slot(t, &slots[node->index]);
    }
    if (node->kind == XO_NODE_CLAUSE && carries(t, node->children[0], slots)) {
        for (size_t i = 0; i < xo_clause_variable_count(node); i++) {
            mark_slot(t, &slots[xo_clause_variable(node, i)->index]);
        }
    }
    for (size_t i = 0; i < node->count; i++) {
        if (node->kind == XO_NODE_DEFINED && carries(t, node->children[i], slots)) {
            mark_slot(t, &t->slots[node->index][i]);
        }
        if (node->children[i]) {
            spread(t, node->children[i], slots);
        }
    }
}

static size_t formula_count(const xo_sheet *sheet) {
    return sheet->definitions.count + sheet->statements.count;
}

static const xo_formula *formula_at(const xo_sheet *sheet, size_t i) {
    return i < sheet->definitions.count
               ? &sheet->definitions.items[i].body
               : &sheet->statements.items[i - sheet->definitions.count].formula;
}

static taint taint_new(const xo_sheet *sheet, const bool *marked) {
    taint t = {sheet, marked, XO_NEW(bool *, formula_count(sheet)), true};
    for (size_t i = 0; i < formula_count(sheet); i++) {
        t.slots[i] = XO_NEW(bool, formula_at(sheet, i)->slots);
    }
    while (t.changed) {
        t.changed = false;
        for (size_t i = 0; i < formula_count(sheet); i++) {
            if (formula_at(sheet, i)->root) {
                spread(&t, formula_at(sheet, i)->root, t.slots[i]);
            }
        }
    }
    return t;
}

static void taint_clear(taint *t) {
    for (size_t i = 0; t->slots && i < formula_count(t->sheet); i++) {
        xo_free(t->slots[i]);
    }
    xo_free((void *)t->slots);
}

/* Slots are given out in order, so those bound inside the node come last. */
static uint32_t first_own_slot(const xo_node *node) {
    uint32_t first = node->kind == XO_NODE_CLAUSE ? node->index : XO_ABSENT;
    for (size_t i = 0; i < node->count; i++) {
        first = node->children[i] ? FLINT_MIN(first, first_own_slot(node->children[i])) : first;
    }
    return first;
}

static const xo_node *find_tainted(const xo_node *node, const bool *slots, uint32_t end) {
    const xo_node *found =
        node && node->kind == XO_NODE_LOCAL && node->index < end && slots[node->index] ? node
                                                                                       : NULL;
    for (size_t i = 0; node && !found && i < node->count; i++) {
        found = find_tainted(node->children[i], slots, end);
    }
    return found;
}

/* A local has its value before range or derivative begins, and so does not move with the source. */
static bool require_no_fixed_local(const xo_node *call, const taint *t, size_t formula,
                                   const char *source, xo_context *ctx) {
    const xo_node *local =
        find_tainted(call->children[0], t->slots[formula], first_own_slot(call->children[0]));
    return !local ||
           xo_fail_at(ctx, local->span,
                      "%s is worked out from %s before %s begins, and may or may not be meant to "
                      "move with it",
                      local->name, source, call->name) ||
           xo_cure(ctx, "put %s around the whole computation", call->name);
}

static bool check_derivative(const xo_node *call, const xo_sheet *sheet, size_t formula,
                             xo_context *ctx) {
    const xo_node *name = call->children[1];
    if (name->kind != XO_NODE_DEFINED || !sheet->definitions.items[name->index].body.root ||
        !reads_local(call->children[0])) {
        return true;
    }
    bool *marked = XO_NEW(bool, sheet->definitions.count);
    marked[name->index] = true;
    xo_mark_dependents(marked, sheet);
    taint t = taint_new(sheet, marked);
    const bool ok = require_no_fixed_local(call, &t, formula, name->name, ctx);
    taint_clear(&t);
    xo_free(marked);
    return ok && xo_work(ctx, formula_count(sheet));
}

static bool check_uses(const xo_node *node, taint *inputs, size_t formula, xo_context *ctx) {
    const xo_sheet *sheet = inputs->sheet;
    bool ok = variation_of(node) != XO_VARIES_NAME || check_derivative(node, sheet, formula, ctx);
    if (variation_of(node) == XO_VARIES_INPUTS || is_input(node)) {
        *inputs = inputs->slots ? *inputs : taint_new(sheet, NULL);
    }
    if (variation_of(node) == XO_VARIES_INPUTS) {
        ok = require_no_fixed_local(node, inputs, formula, "a rounded input", ctx);
    }
    const bool *slots = is_input(node) && inputs->slots ? inputs->slots[formula] : NULL;
    for (size_t i = 0; ok && i < node->count; i++) {
        const xo_node *child = node->children[i];
        ok = !child ||
             ((!is_input(node) || !carries(inputs, child, slots) ||
               xo_fail_at(ctx, child->span, "the arguments of %s cannot rest on a rounded input",
                          node->name) ||
               xo_cure(ctx, "write a + (b - a) * between(0, 1) for a number from a to b")) &&
              check_uses(child, inputs, formula, ctx));
    }
    return ok;
}

static void mark_uncertain(xo_sheet *sheet) {
    for (bool changed = sheet->input_sites.count > 0; changed;) {
        changed = false;
        for (size_t i = 0; i < sheet->definitions.count; i++) {
            xo_definition *definition = &sheet->definitions.items[i];
            if (!definition->uncertain && xo_rests_on_input(definition->body.root, sheet)) {
                changed = definition->uncertain = definition->varies = true;
            }
        }
    }
}

bool xo_find_inputs(xo_sheet *sheet, xo_context *ctx) {
    bool ok = true;
    for (size_t i = 0; ok && i < formula_count(sheet); i++) {
        const bool defines = i < sheet->definitions.count;
        const xo_statement_kind kind =
            defines ? XO_STATEMENT_SHOW
                    : sheet->statements.items[i - sheet->definitions.count].kind;
        const place at = {sheet, defines ? &sheet->definitions.items[i] : NULL, .ctx = ctx};
        xo_node *root = formula_at(sheet, i)->root;
        ok = !root || find_sites(at, root, kind != XO_STATEMENT_TABLE && kind != XO_STATEMENT_PLOT);
    }
    mark_uncertain(sheet);
    taint inputs = {.sheet = sheet};
    for (size_t i = 0; ok && i < formula_count(sheet); i++) {
        ok = !formula_at(sheet, i)->root || check_uses(formula_at(sheet, i)->root, &inputs, i, ctx);
    }
    taint_clear(&inputs);
    return ok;
}

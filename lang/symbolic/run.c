#include "lang/symbolic/run.h"

#include "lang/code/dependence.h"
#include "lang/machine/machine.h"
#include "numeric/functions.h"
#include "symbolic/notation.h"

enum { SPARE_ATOMS = 4 }; /* for the unknowns of equations */

static bool assume(xo_problem *problem, xo_scope *in, const xo_node *node) {
    if (node->kind == XO_NODE_AND) {
        return assume(problem, in, node->children[0]) && assume(problem, in, node->children[1]);
    }
    xo_context *ctx = in->reading->evaluator->ctx;
    bool ok = node->kind == XO_NODE_COMPARE ||
              xo_fail_at(ctx, node->span, "an assumption must be a comparison") ||
              xo_cure(ctx, "write it as in: assume 0 < p(i) <= 1");
    for (size_t i = 1; ok && i < node->count; i++) {
        const xo_expr *link = xo_read_link(in, node, i, NULL);
        ok = link != NULL;
        if (ok) {
            *XO_PUSH(problem->assumptions) = link;
        }
    }
    return ok;
}

/* Binds the variables that are free in an assumption, so that no part with one is evaluated. */
static void bind_free(xo_scope *in, const xo_node *node, uint32_t free_slots) {
    for (size_t i = 0; i < node->count; i++) {
        const xo_node *child = node->children[i];
        if (child && child->kind == XO_NODE_LOCAL && child->index < free_slots &&
            !in->variables[child->index]) {
            xo_scope_bind(in, child);
        } else if (child) {
            bind_free(in, child, free_slots);
        }
    }
}

static bool read_assumptions(xo_formula_run *run) {
    const xo_sheet *sheet = run->reading.evaluator->sheet;
    bool ok = true;
    for (size_t i = 0; ok && i < sheet->assumptions.count; i++) {
        const xo_formula *assumption = &sheet->assumptions.items[i];
        xo_scope in = xo_scope_open(&run->reading, assumption->slots);
        bind_free(&in, assumption->root, assumption->free_slots);
        ok = assume(run->formulas.problem, &in, assumption->root);
        xo_scope_close(&in);
    }
    return ok;
}

static uint32_t symbol_of(xo_formula_run *run, uint32_t definition) {
    xo_reading *reading = &run->reading;
    const xo_definition *unknown = &reading->evaluator->sheet->definitions.items[definition];
    if (!reading->symbols[definition]) {
        const uint32_t symbol = xo_symbol_new(reading->pool, XO_SYMBOL_UNKNOWN, unknown->name);
        reading->pool->symbols.items[symbol].arity = unknown->parameter_count;
        reading->symbols[definition] = symbol + 1;
    }
    return reading->symbols[definition] - 1;
}

static bool give_unknown(xo_number *out, const xo_node *node, xo_frame *frame) {
    xo_formula_run *run = frame->evaluator->formulas;
    xo_expr_pool *pool = run->reading.pool;
    const xo_expr **arguments = XO_NEW(const xo_expr *, node->count);
    fmpz_t whole;
    fmpz_init(whole);
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++) {
        ok = xo_evaluate_number(out, node->children[i], frame) &&
             xo_require_whole(whole, out, "the argument of an unknown", frame->ctx);
        arguments[i] = xo_expr_number(pool, out->fraction);
    }
    run->read[node->index] = true;
    ok = ok && xo_formulas_unknown(out, &run->formulas,
                                   xo_expr_call(pool, symbol_of(run, node->index), arguments),
                                   frame->ctx);
    fmpz_clear(whole);
    xo_free((void *)arguments);
    return ok;
}

static bool is_unknown(const xo_definition *definition, bool function) {
    return !definition->body.root && (definition->parameter_count > 0) == function;
}

/* Formulas name the unknown numbers in the sheet's order, if there is room for them all. */
static bool order_unknowns(xo_formula_run *run, int count, xo_context *ctx) {
    const xo_sheet *sheet = run->reading.evaluator->sheet;
    xo_number unused;
    xo_number_init(&unused);
    bool ok = true;
    for (uint32_t i = 0;
         ok && 2 * count < XO_MOST_ATOMS - XO_VARIABLES && i < sheet->definitions.count; i++) {
        ok = !is_unknown(&sheet->definitions.items[i], false) ||
             xo_formulas_unknown(&unused, &run->formulas,
                                 xo_expr_call(run->reading.pool, symbol_of(run, i), NULL), ctx);
    }
    xo_number_clear(&unused);
    return ok;
}

bool xo_formula_run_begin(xo_formula_run *run, xo_problem *problem, xo_evaluator *evaluator) {
    const xo_sheet *sheet = evaluator->sheet;
    int numbers = 0;
    bool functions = false;
    for (size_t i = 0; i < sheet->definitions.count; i++) {
        numbers += is_unknown(&sheet->definitions.items[i], false);
        functions |= is_unknown(&sheet->definitions.items[i], true);
    }
    xo_reading_init(&run->reading, &problem->pool, evaluator);
    run->reading.is_explicit = true;
    run->reading.formulas = &run->formulas;
    run->read = XO_NEW(bool, sheet->definitions.count);
    xo_formulas_begin(&run->formulas, problem, functions ? XO_MOST_ATOMS : numbers + SPARE_ATOMS,
                      evaluator->ctx);
    xo_variant_begin(evaluator);
    evaluator->formulas = run;
    evaluator->unknown = give_unknown;
    return read_assumptions(run) && order_unknowns(run, numbers, evaluator->ctx);
}

bool xo_formula_run_end(xo_formula_run *run, bool ok) {
    xo_evaluator *evaluator = run->reading.evaluator;
    xo_context *ctx = evaluator->ctx;
    const xo_nf *open = run->formulas.open;
    if (!xo_tracker_explain(ok, &run->formulas.tracker, ctx) &&
        (ctx->failure.status != XO_IMPRECISE || xo_formulas_check(&run->formulas, ctx)) &&
        ctx->failure.status == XO_IMPRECISE && (ctx->failure.doubt & XO_VARIED)) {
        const xo_place place = ctx->failure.place;
        const char *form = open ? xo_show_briefly(run->formulas.algebra, run->formulas.open) : "";
        if (open && strlen(form) < XO_MESSAGE_BYTES / 2) {
            xo_failure_set(ctx, XO_UNDECIDED, 0, "this turns on the sign of %s", form);
        } else {
            xo_failure_set(ctx, XO_UNDECIDED, 0, "this turns on the values of the unknowns");
        }
        xo_failure_set_cure(
            ctx, "state what is known with assume, or give all unknowns but one a value");
        ctx->failure.place = place;
    }
    evaluator->formulas = NULL;
    evaluator->unknown = NULL;
    xo_variant_end(evaluator);
    xo_formulas_end(&run->formulas, ctx);
    xo_reading_clear(&run->reading);
    xo_free(run->read);
    return ok;
}

/* Says whether any was not marked before. */
static bool mark_named(bool *marked, const xo_node *node) {
    bool added = node->kind == XO_NODE_DEFINED && !marked[node->index];
    if (added) {
        marked[node->index] = true;
    }
    for (size_t i = 0; i < node->count; i++) {
        added |= node->children[i] && mark_named(marked, node->children[i]);
    }
    return added;
}

/* One assumption may bound an unknown by another, and so bring in those on the other. */
void xo_formula_run_assumptions(xo_strings *out, xo_formula_run *run, const char *confined) {
    const xo_sheet *sheet = run->reading.evaluator->sheet;
    xo_mark_dependents(run->read, sheet);
    for (bool added = true; added;) {
        added = false;
        for (size_t i = 0; i < sheet->assumptions.count; i++) {
            const xo_node *root = sheet->assumptions.items[i].root;
            added |= xo_names_any(root, run->read) && mark_named(run->read, root);
        }
    }
    const uint32_t stated = confined ? xo_sheet_definition(sheet, confined) : XO_ABSENT;
    if (stated != XO_ABSENT) {
        run->read[stated] = false;
    }
    for (size_t i = 0; i < sheet->assumptions.count; i++) {
        if (xo_names_any(sheet->assumptions.items[i].root, run->read)) {
            *XO_PUSH(*out) = xo_string_copy(sheet->assumption_texts.items[i]);
        }
    }
}

void xo_formula_run_conditions(xo_strings *out, xo_formula_run *run) {
    xo_formulas *formulas = &run->formulas;
    xo_conditions *conditions = &formulas->conditions;
    xo_algebra *a = formulas->algebra;
    xo_expr_pool *pool = run->reading.pool;
    xo_conditions_prune(conditions, a);
    for (size_t i = 0; i < conditions->count;) {
        xo_text text = {0};
        i += xo_conditions_write(&text, conditions, i, a);
        *XO_PUSH(*out) = xo_text_take(&text);
    }
    for (size_t i = 0; i < conditions->count; i++) {
        *XO_PUSH(formulas->problem->assumptions) =
            xo_expr_compare(pool, xo_nf_expr(pool, a, conditions->items[i].form),
                            conditions->items[i].relation, xo_expr_si(pool, 0));
    }
}

/* The top level of PRISM model and properties files, and the order in which they are read. */
#include "lang/prism/read/reader.h"
#include "lang/text/suggest.h"

#include <string.h>

enum { FOLDED_BITS = 1 << 20 }; /* of the longest constant that is kept exact */

typedef XO_ARRAY(const xo_pm_token *) token_list;

/* Where the parts start that have no symbol. */
typedef struct {
    token_list globals;
    token_list rewards;
    const xo_pm_token *initial;
    bool has_type;
} outline;

static bool fail_declaration(xo_pm_reader *r) {
    static const char *const words[] = {"dtmc",   "mdp",    "const",   "formula", "label",
                                        "global", "module", "rewards", "init"};
    const xo_pm_token *at = r->cursor.at;
    if (xo_pm_is_among(at, "ctmc stochastic ctmdp pta pomdp popta lts smg csg tsg tptg idtmc imdp "
                           "ipomdp ma")) {
        return xo_pm_refuse(r, at, "this model type", "use a dtmc or an mdp");
    }
    if (xo_pm_is(at, "system")) {
        return xo_pm_refuse(r, at, "system ... endsystem",
                            "without it, modules synchronise on the actions that they share");
    }
    if (xo_pm_is_among(at, "observables observable player")) {
        return xo_pm_refuse(r, at, "this part of a pomdp or game", "use a dtmc or an mdp");
    }
    xo_suggestion suggestion = {.typed = at->text};
    for (size_t i = 0; i < XO_COUNT(words); i++) {
        xo_suggestion_offer(&suggestion, words[i]);
    }
    return xo_pm_expected(r, "dtmc, mdp, const, formula, label, global, module, rewards or init") ||
           (suggestion.best != NULL && xo_cure(r->ctx, "did you mean %s?", suggestion.best));
}

static bool note_declaration(outline *parts, xo_pm_reader *r) {
    const xo_pm_token *first = r->cursor.at;
    if (xo_pm_is_among(first, "dtmc probabilistic mdp nondeterministic")) {
        if (parts->has_type) {
            return xo_fail_at(r->ctx, first->span, "the model's type is given twice");
        }
        parts->has_type = true;
        r->model->has_choices = xo_pm_is_among(r->cursor.at++, "mdp nondeterministic");
        return true;
    }
    if (xo_pm_accept(r, "global")) {
        *XO_PUSH(parts->globals) = r->cursor.at;
        return xo_pm_skip_past(r, ";");
    }
    if (xo_pm_accept(r, "rewards")) {
        *XO_PUSH(parts->rewards) = r->cursor.at;
        return xo_pm_skip_past(r, "endrewards");
    }
    if (xo_pm_accept(r, "init")) {
        if (parts->initial != NULL) {
            return xo_fail_at(r->ctx, first->span, "the model has init ... endinit twice");
        }
        parts->initial = r->cursor.at;
        return xo_pm_skip_past(r, "endinit");
    }
    if (xo_pm_accept(r, "module")) {
        return xo_pm_note_module(r);
    }
    return xo_pm_is_among(first, "const prob rate formula label") ? xo_pm_note_definition(r)
                                                                  : fail_declaration(r);
}

static bool note_model(outline *parts, xo_pm_reader *r) {
    while (r->cursor.at->kind != XO_PM_TOKEN_END) {
        if (!note_declaration(parts, r)) {
            return false;
        }
    }
    return r->model->modules.count > 0 ||
           xo_fail_at(r->ctx, r->cursor.at->span, "the model has no module") ||
           xo_cure(r->ctx, "put its variables and commands in module NAME ... endmodule");
}

static bool at_property_name(const xo_pm_token *at) {
    return at->kind == XO_PM_TOKEN_QUOTED && xo_pm_is(at + 1, ":");
}

static bool note_properties(xo_pm_reader *r) {
    size_t open_conditionals = 0; /* whose colon may follow a label */
    while (r->cursor.at->kind != XO_PM_TOKEN_END) {
        const xo_pm_token *at = r->cursor.at;
        if (xo_pm_is_among(at, "const formula label")) {
            if (!xo_pm_note_definition(r)) {
                return false;
            }
            continue;
        }
        if (open_conditionals == 0 && at_property_name(at) &&
            xo_pm_find(r, XO_PM_PROPERTY_NAMES, at->text) == NULL) {
            xo_pm_symbol *symbol = NULL;
            if (!xo_pm_declare(&symbol, r, XO_PM_PROPERTY_NAMES, at)) {
                return false;
            }
            symbol->body = at + 2;
        } else if (xo_pm_is(at, "?") && !xo_pm_is(at - 1, "=")) {
            open_conditionals++;
        } else if (xo_pm_is(at, ":") && open_conditionals > 0) {
            open_conditionals--;
        } else if (xo_pm_is(at, ";")) {
            open_conditionals = 0;
        }
        r->cursor.at++;
    }
    return true;
}

static const char *on_one_line(xo_pm_reader *r, const xo_pm_token *first) {
    xo_text text = {0};
    for (const xo_pm_token *token = first; token < r->cursor.at; token++) {
        xo_text_format(&text, "%s%s", token > first && xo_pm_gap_before(token) > 0 ? " " : "",
                       token->text);
    }
    const char *line = xo_pm_keep(r, xo_text_string(&text), text.length);
    xo_text_clear(&text);
    return line;
}

/* Whether a line goes on with the property before it, in which `depth` brackets are open. A line
 * that looks like a new property is one, so that a bracket left open does not swallow the rest. */
static bool continues_property(const xo_pm_token *at, slong depth) {
    static const char OPERATORS[] = "& | => <=> + - * / ^ < <= > >= = != ? :";
    if (xo_pm_is(at, "[") || xo_pm_is_among(at, OPERATORS)) {
        return true;
    }
    if (at_property_name(at)) {
        return false;
    }
    return xo_pm_is_among(at - 1, OPERATORS) ||
           (depth > 0 && (xo_pm_is_among(at - 1, "( [ { , ! F G X U W R") ||
                          !xo_pm_is_among(at, "P Pmin Pmax R Rmin Rmax T Tmin Tmax S filter")));
}

static void skip_property(xo_pm_reader *r) {
    const xo_pm_token *at = r->cursor.at;
    slong depth = 0;
    do {
        depth += xo_pm_is_among(at, "( [ {") - xo_pm_is_among(at, ") ] }");
        at++;
    } while (at->kind != XO_PM_TOKEN_END && !xo_pm_is_among(at, "; const formula label") &&
             (!xo_pm_starts_line(at) || continues_property(at, depth)));
    r->cursor.at = at;
}

/* Makes the context's failure the property's own. False when it ends the whole run. */
static bool refuse_property(xo_pm_property *property, xo_pm_reader *r) {
    xo_failure *refusal = XO_ARENA_NEW(&r->model->arena, xo_failure, 1);
    *refusal = r->ctx->failure;
    property->refusal = refusal;
    return refusal->status != XO_STOPPED;
}

/* The first pass declared only the first property of each name. */
static bool check_property_name(xo_pm_reader *r, const xo_pm_token *name) {
    xo_pm_symbol *first = xo_pm_find(r, XO_PM_PROPERTY_NAMES, name->text);
    return first == NULL || first->name == name ||
           xo_pm_declare(&first, r, XO_PM_PROPERTY_NAMES, name);
}

static bool read_property(xo_pm_reader *r) {
    const xo_pm_token *first = r->cursor.at;
    if (r->model->properties.count == XO_MOST_PRISM_PROPERTIES) {
        return xo_fail(r->ctx, XO_LIMIT, "this is past the limit of %d properties",
                       XO_MOST_PRISM_PROPERTIES) ||
               xo_at(r->ctx, first->span);
    }
    const bool is_named = at_property_name(first);
    const xo_pm_term *term = NULL;
    xo_pm_property *property = XO_PUSH(r->model->properties);
    r->cursor.at += is_named ? 2 : 0;
    if ((!is_named || check_property_name(r, first)) && xo_pm_expression(&term, r) &&
        xo_pm_check_property_end(r)) {
        property->root = &term->expr;
    } else {
        r->cursor.at = first;
        skip_property(r);
        if (r->ctx->failure.status == XO_INVALID) {
            xo_pm_check_tokens(r, first, r->cursor.at); /* a stray token is the likelier cause */
        }
        if (!refuse_property(property, r)) {
            return false;
        }
    }
    property->text = is_named ? xo_pm_unquoted(r, first) : on_one_line(r, first);
    return true;
}

static bool read_properties(xo_pm_reader *r) {
    while (r->cursor.at->kind != XO_PM_TOKEN_END) {
        const bool is_definition = xo_pm_is_among(r->cursor.at, "const formula label");
        r->cursor.at += is_definition;
        if (!(is_definition ? xo_pm_skip_past(r, ";") : xo_pm_accept(r, ";") || read_property(r))) {
            return false;
        }
    }
    return true;
}

static bool check_some_are_read(const xo_pm_reader *r) {
    const xo_pm_model *model = r->model;
    bool some = model->properties.count == 0;
    for (size_t i = 0; i < model->properties.count; i++) {
        some = some || model->properties.items[i].root != NULL;
    }
    if (!some) {
        r->ctx->failure = *model->properties.items[0].refusal;
    }
    return some;
}

/* Reads the definitions that nothing has used, for the errors in them. One among the properties
 * is refused as a property is, since no answer rests on it. */
static bool check_definitions(xo_pm_reader *r) {
    for (size_t i = 0; i < r->symbols.count; i++) {
        xo_pm_symbol *symbol = r->symbols.items[i];
        const xo_pm_term *term = NULL;
        if (symbol->body == NULL || symbol->is_used ||
            (symbol->names != XO_PM_VALUE_NAMES && symbol->names != XO_PM_LABEL_NAMES) ||
            xo_pm_meaning(&term, r, symbol, symbol->name->span)) {
            continue;
        }
        if (!symbol->in_properties) {
            return false;
        }
        xo_pm_property *property = XO_PUSH(r->model->properties);
        property->text = symbol->name->text;
        if (!refuse_property(property, r)) {
            return false;
        }
    }
    return true;
}

static bool read_model(xo_pm_reader *r, const outline *parts) {
    r->cursor.in_properties = false;
    for (size_t i = 0; i < parts->globals.count; i++) {
        r->cursor.at = parts->globals.items[i];
        if (!xo_pm_read_variable(r, NULL, parts->initial != NULL)) {
            return false;
        }
    }
    if (!xo_pm_read_modules(r, parts->initial != NULL)) {
        return false;
    }
    for (size_t i = 0; i < parts->rewards.count; i++) {
        r->cursor.at = parts->rewards.items[i];
        if (!xo_pm_read_rewards(r)) {
            return false;
        }
    }
    r->cursor.at = parts->initial;
    return parts->initial == NULL ||
           (xo_pm_typed(&r->model->initial, r, XO_PM_BOOL) && xo_pm_expect(r, "endinit"));
}

static bool lex_all(xo_pm_reader *r, const xo_source *sources, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!xo_pm_lex(r, &sources[i])) {
            return false;
        }
    }
    return true;
}

/* Reads the `count` sources that follow the end at which the cursor stands. */
static bool read_next_sources(xo_pm_reader *r, size_t count, bool (*read_one)(xo_pm_reader *)) {
    r->cursor.in_properties = true;
    for (size_t i = 0; i < count; i++) {
        r->cursor.at++;
        if (!read_one(r)) {
            return false;
        }
    }
    return true;
}

static bool read_input(xo_pm_reader *r, outline *parts, const xo_pm_input *input) {
    if (!xo_pm_lex(r, input->model) ||
        !xo_pm_check_tokens(r, r->tokens.items, r->tokens.items + r->tokens.count) ||
        !lex_all(r, input->properties, input->property_count) ||
        !lex_all(r, input->constants, input->constant_count)) {
        return false;
    }
    r->cursor.at = r->tokens.items;
    if (!note_model(parts, r)) {
        return false;
    }
    const xo_pm_cursor model_end = r->cursor;
    if (!read_next_sources(r, input->property_count, note_properties) ||
        !read_next_sources(r, input->constant_count, xo_pm_note_given_constants) ||
        !read_model(r, parts)) {
        return false;
    }
    r->cursor = model_end;
    return read_next_sources(r, input->property_count, read_properties) && check_definitions(r) &&
           check_some_are_read(r);
}

bool xo_pm_read(xo_pm_model *model, const xo_pm_input *input, xo_context *ctx) {
    xo_context folding;
    xo_context_init(&folding);
    folding.effort.exact_bits = FOLDED_BITS;
    xo_pm_reader reader = {.model = model, .ctx = ctx, .folding = &folding};
    outline parts = {0};
    model->has_choices = true;
    const bool ok = read_input(&reader, &parts, input);
    for (size_t i = 0; i < reader.symbols.count; i++) {
        xo_free(reader.symbols.items[i]->renaming.swaps.items);
        xo_index_clear(&reader.symbols.items[i]->renaming.index);
    }
    xo_free(parts.globals.items);
    xo_free(parts.rewards.items);
    xo_free(reader.symbols.items);
    xo_free(reader.tokens.items);
    xo_index_clear(&reader.index);
    return ok;
}

void xo_pm_model_clear(xo_pm_model *model) {
    for (size_t i = 0; i < model->commands.count; i++) {
        const xo_pm_command *command = &model->commands.items[i];
        for (size_t j = 0; j < command->updates.count; j++) {
            xo_free(command->updates.items[j].assignments.items);
        }
        xo_free(command->updates.items);
    }
    for (size_t i = 0; i < model->rewards.count; i++) {
        xo_free(model->rewards.items[i].items.items);
    }
    for (size_t i = 0; i < model->numbers.count; i++) {
        xo_number_clear(model->numbers.items[i]);
    }
    xo_free(model->modules.items);
    xo_free(model->actions.items);
    xo_free(model->variables.items);
    xo_free(model->commands.items);
    xo_free(model->rewards.items);
    xo_free(model->properties.items);
    xo_free(model->numbers.items);
    xo_arena_clear(&model->arena);
    *model = (xo_pm_model){0};
}

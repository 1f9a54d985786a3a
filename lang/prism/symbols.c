/* The names of a PRISM model: declaring them, finding them, and reading what they stand for. */
#include "lang/prism/reader.h"
#include "lang/text/suggest.h"

static const char *const NOUNS[] = {
    [XO_PM_VALUE_NAMES] = "name",        [XO_PM_LABEL_NAMES] = "label",
    [XO_PM_PROPERTY_NAMES] = "property", [XO_PM_MODULE_NAMES] = "module",
    [XO_PM_ACTION_NAMES] = "action",     [XO_PM_REWARD_NAMES] = "reward structure",
};

static const char RESERVED[] =
    "bool clock const double endinit endmodule endrewards endsystem false filter formula func "
    "global init int label max min module rewards system true F G X U P Pmin Pmax R Rmin Rmax S";

typedef struct {
    const xo_pm_reader *reader;
    xo_pm_names names;
    const char *name;
} symbol_key;

static bool symbol_matches(const void *data, uint32_t item) {
    const symbol_key *key = data;
    const xo_pm_symbol *symbol = key->reader->symbols.items[item];
    return symbol->names == key->names && xo_pm_is(symbol->name, key->name);
}

xo_pm_symbol *xo_pm_find(const xo_pm_reader *r, xo_pm_names names, const char *name) {
    const symbol_key key = {r, names, name};
    const uint32_t item = xo_index_find(&r->index, xo_hash_string(name), symbol_matches, &key);
    return item == XO_ABSENT ? NULL : r->symbols.items[item];
}

bool xo_pm_declare(xo_pm_symbol **out, xo_pm_reader *r, xo_pm_names names,
                   const xo_pm_token *name) {
    if ((names == XO_PM_VALUE_NAMES && xo_pm_is_among(name, RESERVED)) ||
        (names == XO_PM_LABEL_NAMES && xo_pm_is_among(name, "\"init\" \"deadlock\""))) {
        return xo_fail_at(r->ctx, name->span, "%s is reserved in the PRISM language", name->text) ||
               xo_cure(r->ctx, "choose another name");
    }
    const xo_pm_symbol *earlier = xo_pm_find(r, names, name->text);
    if (earlier != NULL) {
        return xo_fail_at(r->ctx, name->span, "the %s %s is already declared, on line %d of %s",
                          NOUNS[names], name->text, xo_span_line(earlier->name->span),
                          earlier->name->span.source->name) ||
               xo_cure(r->ctx, "give one of them another name");
    }
    *out = XO_ARENA_NEW(&r->model->code.arena, xo_pm_symbol, 1);
    **out = (xo_pm_symbol){.names = names, .name = name, .in_properties = r->cursor.in_properties};
    xo_index_add(&r->index, xo_hash_string(name->text), (uint32_t)r->symbols.count);
    *XO_PUSH(r->symbols) = *out;
    return true;
}

void xo_pm_fail_unknown(xo_pm_reader *r, xo_pm_names names, const xo_pm_token *name) {
    xo_text quoted = {0};
    xo_text_format(&quoted, "\"%s\"", name->text);
    xo_suggestion suggestion = {.typed = name->text};
    for (size_t i = 0; i < r->symbols.count; i++) {
        if (r->symbols.items[i]->names == names) {
            xo_suggestion_offer(&suggestion, r->symbols.items[i]->name->text);
        }
    }
    const xo_pm_symbol *label = xo_pm_find(r, XO_PM_LABEL_NAMES, xo_text_string(&quoted));
    xo_text_clear(&quoted);
    if (label != NULL && names == XO_PM_VALUE_NAMES && r->cursor.in_properties) {
        suggestion.best = label->name->text;
    }
    xo_failure_set(r->ctx, XO_INVALID, 0, "the %s %s is unknown", NOUNS[names], name->text);
    xo_failure_locate(r->ctx, name->span);
    if (suggestion.best != NULL) {
        xo_failure_set_cure(r->ctx, "did you mean %s?", suggestion.best);
    }
}

typedef struct {
    const xo_pm_renaming *renaming;
    const char *name;
} swap_key;

static bool swap_matches(const void *data, uint32_t item) {
    const swap_key *key = data;
    return xo_pm_is(key->renaming->swaps.items[item].from, key->name);
}

const xo_pm_token *xo_pm_renamed(const xo_pm_renaming *renaming, const xo_pm_token *name) {
    if (renaming == NULL) {
        return name;
    }
    name = xo_pm_renamed(renaming->first, name);
    const swap_key key = {renaming, name->text};
    const uint32_t item =
        xo_index_find(&renaming->index, xo_hash_string(name->text), swap_matches, &key);
    return item == XO_ABSENT ? name : renaming->swaps.items[item].to;
}

static bool fail_open_constant(xo_pm_reader *r, const xo_pm_symbol *constant) {
    xo_text open = {0};
    for (size_t i = 0; i < r->symbols.count; i++) {
        const xo_pm_symbol *symbol = r->symbols.items[i];
        if (symbol->role == XO_PM_IS_CONSTANT && symbol->body == NULL && !symbol->is_unknown) {
            xo_text_format(&open, "%s%s=...", open.length > 0 ? "," : "", symbol->name->text);
        }
    }
    xo_failure_set(r->ctx, XO_INVALID, 0, "the constant %s has no value", constant->name->text);
    xo_failure_set_cure(r->ctx, "add --const %s%s", xo_text_string(&open),
                        constant->type == XO_PM_REAL ? ", or name it with --param for a formula"
                                                     : "");
    xo_text_clear(&open);
    return xo_at(r->ctx, constant->name->span);
}

static bool read_body(xo_pm_reader *r, xo_pm_symbol *symbol) {
    xo_pm_term *term = NULL;
    if (!xo_pm_expression(&term, r)) {
        return false;
    }
    if (symbol->role == XO_PM_IS_CONSTANT) {
        /* An irrational constant stays an expression, to be worked out at each precision. */
        const bool is_irrational = term->value != NULL && term->value->doubt & XO_IRRATIONAL;
        const xo_pm_reads reads = xo_pm_variables_read(&term->node);
        const bool is_formula = !term->value && term->obstacle->node.kind == XO_NODE_DEFINED &&
                                reads.first > reads.last && symbol->type == XO_PM_REAL;
        if (!xo_pm_check_type(r, term, symbol->type) ||
            !(is_irrational || is_formula || xo_pm_check_constant(r, term))) {
            return false;
        }
        term->type = symbol->type;
    }
    symbol->term = term;
    if (symbol->is_given) {
        return r->cursor.at->kind == XO_PM_TOKEN_END || xo_pm_expect(r, ",");
    }
    return (symbol->names != XO_PM_LABEL_NAMES || xo_pm_check_type(r, term, XO_PM_BOOL)) &&
           (symbol->names == XO_PM_PROPERTY_NAMES ? xo_pm_check_property_end(r)
                                                  : xo_pm_expect(r, ";"));
}

static bool read_definition(xo_pm_reader *r, xo_pm_symbol *symbol, xo_span use) {
    const xo_pm_cursor outer = r->cursor;
    const xo_pm_renaming *renaming = symbol->role == XO_PM_IS_FORMULA ? outer.renaming : NULL;
    if (symbol->term != NULL && symbol->term_renaming == renaming) {
        return true;
    }
    if (symbol->body == NULL) {
        return fail_open_constant(r, symbol);
    }
    if (symbol->is_being_read) {
        return xo_fail_at(r->ctx, use, "%s is defined in terms of itself", symbol->name->text);
    }
    r->cursor = (xo_pm_cursor){symbol->body, renaming, symbol->in_properties};
    symbol->is_being_read = symbol->is_used = true;
    const bool ok = read_body(r, symbol);
    symbol->is_being_read = false;
    symbol->term = ok ? symbol->term : NULL; /* a later property must meet the same fault */
    symbol->term_renaming = renaming;
    r->cursor = outer;
    return ok;
}

bool xo_pm_meaning(xo_pm_term **out, xo_pm_reader *r, xo_pm_symbol *symbol, xo_span use) {
    if (symbol->in_properties && !r->cursor.in_properties) {
        return xo_fail_at(r->ctx, use, "%s is declared only among the properties",
                          symbol->name->text) ||
               xo_cure(r->ctx, "declare it in the model");
    }
    if (symbol->refusal != NULL && r->cursor.in_properties) {
        r->ctx->failure = *symbol->refusal;
        return false;
    }
    if (symbol->role == XO_PM_IS_VARIABLE || symbol->is_unknown) {
        const xo_node shape = {symbol->is_unknown ? XO_NODE_DEFINED : XO_NODE_LOCAL, use,
                               .name = symbol->name->text, .index = (uint32_t)symbol->index};
        return xo_pm_unfolded(out, r, shape, symbol->type, NULL, NULL);
    }
    if (!read_definition(r, symbol, use)) {
        return false;
    }
    /* A copy, so that a wrong type is shown where the name is used. */
    xo_pm_term *term = XO_ARENA_NEW(&r->model->code.arena, xo_pm_term, 1);
    *term = *symbol->term;
    term->node.span = use;
    *out = term;
    return true;
}

static xo_pm_type read_constant_type(xo_pm_reader *r) {
    xo_pm_accept(r, "const");
    if (xo_pm_is_among(r->cursor.at, "double prob rate") &&
        r->cursor.at[1].kind == XO_PM_TOKEN_WORD) {
        r->cursor.at++;
        return XO_PM_REAL;
    }
    return !xo_pm_accept(r, "int") && xo_pm_accept(r, "bool") ? XO_PM_BOOL : XO_PM_INT;
}

bool xo_pm_note_definition(xo_pm_symbol **named, xo_pm_reader *r) {
    const bool is_label = xo_pm_accept(r, "label");
    const bool is_constant = !is_label && !xo_pm_accept(r, "formula");
    const xo_pm_type type = is_constant ? read_constant_type(r) : XO_PM_BOOL;
    const xo_pm_token *name = NULL;
    if (!(is_label ? xo_pm_take(&name, r, XO_PM_TOKEN_QUOTED, "a name in double quotes")
                   : xo_pm_take(&name, r, XO_PM_TOKEN_WORD, "a name"))) {
        return false;
    }
    const xo_pm_names names = is_label ? XO_PM_LABEL_NAMES : XO_PM_VALUE_NAMES;
    *named = xo_pm_find(r, names, name->text);
    if (!xo_pm_declare(named, r, names, name)) {
        return false;
    }
    xo_pm_symbol *symbol = *named;
    symbol->type = type;
    symbol->role = is_label ? XO_PM_IS_OTHER : is_constant ? XO_PM_IS_CONSTANT : XO_PM_IS_FORMULA;
    if (is_constant && xo_pm_is(r->cursor.at, ";")) {
        return true;
    }
    if (!xo_pm_accept(r, "=")) {
        return xo_pm_expected(r, is_constant ? "= or a semicolon" : "=");
    }
    symbol->body = r->cursor.at;
    return true;
}

static void skip_given_value(xo_pm_reader *r) {
    for (int depth = 0; r->cursor.at->kind != XO_PM_TOKEN_END; r->cursor.at++) {
        if (depth == 0 && xo_pm_accept(r, ",")) {
            break;
        }
        depth += xo_pm_is(r->cursor.at, "(") - xo_pm_is(r->cursor.at, ")");
    }
}

static bool take_open_constant(xo_pm_symbol **out, xo_pm_reader *r, const xo_pm_token *name) {
    xo_pm_symbol *symbol = *out = xo_pm_find(r, XO_PM_VALUE_NAMES, name->text);
    if (symbol == NULL) {
        return xo_pm_unknown(r, XO_PM_VALUE_NAMES, name);
    }
    if (symbol->role != XO_PM_IS_CONSTANT) {
        return xo_fail_at(r->ctx, name->span, "%s is not a constant", name->text);
    }
    if (symbol->is_given) {
        return xo_fail_at(r->ctx, name->span, "the constant %s is given twice", name->text);
    }
    if (symbol->body != NULL) {
        return xo_fail_at(r->ctx, name->span,
                          "the constant %s already has a value, on line %d of %s", name->text,
                          xo_span_line(symbol->name->span), symbol->name->span.source->name) ||
               xo_cure(r->ctx, "remove the value there, to leave the constant open");
    }
    symbol->is_given = true;
    return true;
}

bool xo_pm_note_given_constants(xo_pm_reader *r) {
    while (r->cursor.at->kind != XO_PM_TOKEN_END) {
        const xo_pm_token *name = NULL;
        xo_pm_symbol *symbol = NULL;
        if (!xo_pm_take(&name, r, XO_PM_TOKEN_WORD, "a constant's name") || !xo_pm_expect(r, "=")) {
            return xo_cure(r->ctx, "write it as in --const N=16,p=0.5");
        }
        if (!take_open_constant(&symbol, r, name)) {
            return false;
        }
        symbol->body = r->cursor.at;
        skip_given_value(r);
    }
    return true;
}

bool xo_pm_note_parameters(xo_pm_reader *r) {
    while (r->cursor.at->kind != XO_PM_TOKEN_END) {
        const xo_pm_token *name = NULL;
        xo_pm_symbol *symbol = NULL;
        if (!xo_pm_take(&name, r, XO_PM_TOKEN_WORD, "a constant's name") ||
            (r->cursor.at->kind != XO_PM_TOKEN_END && !xo_pm_expect(r, ","))) {
            return xo_cure(r->ctx, "write it as in --param p,q");
        }
        if (!take_open_constant(&symbol, r, name)) {
            return false;
        }
        if (symbol->type != XO_PM_REAL) {
            return xo_fail_at(r->ctx, name->span,
                              "only a double can be left unknown, and %s is none", name->text) ||
                   xo_cure(r->ctx, "give it a range, as in --const %s=1:10", name->text);
        }
        symbol->is_unknown = true;
        symbol->index = r->model->code.definitions.count;
        xo_sheet_define(&r->model->code,
                        &(xo_definition){name->text, name->span, .varies = true, .symbolic = true});
    }
    return true;
}

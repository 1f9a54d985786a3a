#include "lang/audit/checks.h"

#include "lang/builtins/catalogue.h"
#include "lang/code/dependence.h"
#include "lang/sheet/parse.h"

bool xo_audit_variable(size_t *column, const xo_audit *audit, const char *name) {
    for (*column = 0; *column < audit->down_count; ++*column) {
        if (strcmp(name, audit->down[*column]) == 0) {
            return true;
        }
    }
    *column = XO_ACROSS;
    return strcmp(name, audit->across) == 0;
}

typedef struct {
    xo_checks *checks;
    xo_column_check *check;
    xo_sheet *sheet;
    XO_ARRAY(const char *) locals;
    xo_context *ctx;
} binder;

static bool is_local(const binder *in, const char *name) {
    for (size_t i = 0; i < in->locals.count; i++) {
        if (strcmp(in->locals.items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static bool names_reward(const binder *in, const xo_node *call, size_t position) {
    const bool named =
        call->kind == XO_NODE_NAME && xo_sheet_definition(in->sheet, call->name) == XO_ABSENT;
    const xo_builtin *builtin = named ? xo_catalogue_find(xo_builtins, call->name) : NULL;
    const char *label = call->children[position]->label;
    for (size_t i = 0; builtin && i < xo_builtin_parameter_count(builtin); i++) {
        if (label ? strcmp(label, builtin->parameters[i].name) == 0 : i == position) {
            return builtin->parameters[i].kind == XO_TAKES_REWARD;
        }
    }
    return false;
}

static void bind_column(const binder *in, xo_node *node, size_t column) {
    for (const xo_column_check *earlier = in->check; earlier-- > in->checks->all;) {
        if (earlier->column == column) {
            xo_node *row_number = xo_node_new(in->sheet, XO_NODE_NUMBER, node->span, NULL, 0);
            row_number->number = &in->checks->row_number;
            node->children =
                xo_node_new(in->sheet, XO_NODE_LIST, node->span, &row_number, 1)->children;
            node->count = 1;
            node->kind = XO_NODE_DEFINED;
            node->index = earlier->definition;
            *XO_PUSH(in->check->needs) = (size_t)(earlier - in->checks->all);
            return;
        }
    }
    node->kind = XO_NODE_NUMBER;
    *XO_PUSH(in->check->inputs) = (xo_check_input){node, column};
}

static bool bind_name(const binder *in, xo_node *node) {
    const xo_audit *audit = in->checks->audit;
    const xo_data_table *table = in->checks->data->table;
    size_t column = 0;
    if (audit->across) {
        if (xo_audit_variable(&column, audit, node->name)) {
            bind_column(in, node, column);
        }
        return true;
    }
    const bool known = xo_sheet_definition(in->sheet, node->name) != XO_ABSENT ||
                       xo_catalogue_find(xo_builtins, node->name);
    if (!xo_data_find(&column, table, node->name, in->ctx)) {
        return (known && column == xo_data_columns(table)) || xo_at(in->ctx, node->span);
    }
    if (column != in->check->column) {
        bind_column(in, node, column);
        return true;
    }
    return known || xo_fail_at(in->ctx, node->span, "this check uses the column that it checks") ||
           xo_cure(in->ctx, "work it out from the other columns");
}

static bool bind_names(binder *in, xo_node *node) {
    if (!xo_stack_has_room(in->ctx)) {
        return xo_at(in->ctx, node->span);
    }
    if (node->kind == XO_NODE_NAME && !node->bracketed) {
        return is_local(in, node->name) || bind_name(in, node);
    }
    const size_t outer = in->locals.count;
    const bool loop = node->kind == XO_NODE_LOOP;
    bool ok = true;
    for (size_t i = loop; ok && i < node->count; i++) {
        xo_node *child = node->children[i];
        ok = !child || names_reward(in, node, i) ||
             bind_names(in, loop ? child->children[0] : child);
        for (size_t j = 0; child && loop && j < xo_clause_variable_count(child); j++) {
            *XO_PUSH(in->locals) = xo_clause_variable(child, j)->name;
        }
        ok = ok &&
             (!child || !loop || !xo_clause_test(child) || bind_names(in, xo_clause_test(child)));
    }
    ok = ok && (!loop || bind_names(in, node->children[0]));
    in->locals.count = outer;
    return ok;
}

/* The names of the definition and its parameter have spaces, so they clash with none of the
 * sheet's. */
static void define(xo_column_check *check, xo_node *root, xo_sheet *sheet) {
    xo_node *row_number = xo_node_new(sheet, XO_NODE_NAME, root->span, NULL, 0);
    row_number->name = "row number";
    xo_text name = {0};
    xo_text_format(&name, "%s at row ", check->name);
    check->definition = (uint32_t)sheet->definitions.count;
    xo_sheet_define(
        sheet,
        &(xo_definition){.name = xo_sheet_keep(sheet, name.bytes, name.length),
                         .span = root->span,
                         .parameters =
                             xo_node_new(sheet, XO_NODE_LIST, root->span, &row_number, 1)->children,
                         .parameter_count = 1,
                         .body.root = root,
                         .used = true});
    xo_text_clear(&name);
}

static bool parse_check(binder *in, const char *text) {
    xo_column_check *check = in->check;
    xo_context *ctx = in->ctx;
    text += strspn(text, " ");
    const char *equals = strchr(text, '=');
    if (!equals || equals == text || equals[1] == '=') {
        return xo_fail(ctx, XO_INVALID, "the check '%.100s' is not COLUMN = FORMULA", text) ||
               xo_cure(ctx, "write it as in: --check 'border = 250 * odds / balls'");
    }
    size_t length = (size_t)(equals - text);
    while (text[length - 1] == ' ') {
        length--;
    }
    check->name = xo_sheet_keep(in->sheet, text, length);
    const char *formula = equals + 1 + strspn(equals + 1, " ");
    if (!xo_source_from_text(&check->source, "--check", formula, strlen(formula), ctx) ||
        !(in->checks->audit->across ||
          xo_data_find(&check->column, in->checks->data->table, check->name, ctx)) ||
        !xo_parse_shown(in->sheet, &check->source, ctx)) {
        return false;
    }
    xo_node *root = in->sheet->statements.items[0].formula.root;
    xo_sheet_drop_statements(in->sheet, 0);
    const bool ok = bind_names(in, root);
    define(check, root, in->sheet);
    return ok;
}

bool xo_checks_parse(xo_checks *checks, xo_sheet *sheet, xo_context *ctx) {
    binder in = {.checks = checks, .sheet = sheet, .ctx = ctx};
    xo_sheet_drop_statements(sheet, 0);
    bool ok = true;
    for (size_t i = 0; ok && i < checks->audit->check_count; i++) {
        in.check = checks->all + i;
        ok = parse_check(&in, checks->audit->checks[i]);
    }
    xo_free(in.locals.items);
    return ok;
}

static bool names_input(const xo_checks *checks, const char *name, xo_context *ctx) {
    const xo_audit *audit = checks->audit;
    size_t column = 0;
    if (audit->across) {
        return xo_audit_variable(&column, audit, name);
    }
    bool input = xo_data_find(&column, checks->data->table, name, ctx);
    for (size_t i = 0; i < audit->check_count; i++) {
        input = input && checks->all[i].column != column;
    }
    return input;
}

bool xo_checks_require_one_reading(const xo_checks *checks, const xo_sheet *sheet,
                                   xo_context *ctx) {
    bool ok = true;
    for (size_t i = 0; ok && i < sheet->definitions.count; i++) {
        const xo_definition *value = &sheet->definitions.items[i];
        if (value->is_state || value->parameter_count > 0 ||
            !names_input(checks, value->name, ctx)) {
            continue;
        }
        bool *rests = XO_NEW(bool, sheet->definitions.count);
        rests[i] = true;
        xo_mark_dependents(rests, sheet);
        for (size_t j = 0; ok && j < checks->audit->check_count; j++) {
            ok = !rests[checks->all[j].definition] ||
                 xo_fail_at(ctx, value->span,
                            "the check of %s rests on this %s, which the table's %s may or may not "
                            "be meant to replace",
                            checks->all[j].name, value->name, value->name) ||
                 xo_cure(
                     ctx,
                     "to use the table's, pass %s on as an argument; to keep this one, rename it",
                     value->name);
        }
        xo_free(rests);
    }
    return ok;
}

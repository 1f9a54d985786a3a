#include "lang/sheet/parse_table.h"

#include "lang/sheet/parse_expression.h"

typedef XO_ARRAY(xo_column_style) column_styles;

static bool accept_word(xo_parser *parser, const char *word) {
    return xo_parser_at_word(parser, word) && xo_parser_accept(parser, XO_TOKEN_NAME);
}

static bool refuse_style(xo_parser *parser, xo_span span) {
    return xo_fail_at(parser->ctx, span, "this is not a way to show a column") ||
           xo_cure(parser->ctx, "write: as 4 digits, as 2 places, as percent, or as percent 1");
}

static bool parse_count(xo_parser *parser, slong *count) {
    const xo_span span = parser->at->span;
    const xo_node *node = xo_parse_expression(parser);
    if (!node) {
        return false;
    }
    if (node->kind != XO_NODE_NUMBER || !fmpz_is_one(fmpq_denref(node->number->fraction))) {
        return refuse_style(parser, span);
    }
    if (fmpz_cmp_si(fmpq_numref(node->number->fraction), XO_MOST_DIGITS) > 0) {
        return xo_fail(parser->ctx, XO_LIMIT, "this is past the limit of %d digits",
                       XO_MOST_DIGITS) ||
               xo_at(parser->ctx, span);
    }
    *count = fmpz_get_si(fmpq_numref(node->number->fraction));
    return true;
}

/* style = NUMERAL ("digits" | "places") | "percent" NUMERAL? */
static bool parse_style(xo_parser *parser, xo_column_style *style) {
    const xo_span span = parser->at->span;
    style->percent = accept_word(parser, "percent");
    style->has_grid = parser->at->kind == XO_TOKEN_NUMBER;
    if (!style->has_grid) {
        return style->percent || refuse_style(parser, span);
    }
    if (!parse_count(parser, &style->grid.count)) {
        return false;
    }
    if (accept_word(parser, "digits") || accept_word(parser, "digit")) {
        style->grid.unit = XO_DIGITS;
        return style->grid.count > 0 ||
               xo_fail_at(parser->ctx, span, "a number needs at least 1 digit") ||
               xo_cure(parser->ctx, "for whole numbers, write: as 0 places");
    }
    style->grid.unit = XO_PLACES;
    return accept_word(parser, "places") || accept_word(parser, "place") || style->percent ||
           refuse_style(parser, span);
}

/* column = labelled ("as" style)? */
static xo_node *parse_column(xo_parser *parser, xo_column_style *style) {
    xo_node *value = xo_parse_labelled(parser);
    style->name = value ? value->label : NULL;
    return value && (!accept_word(parser, "as") || parse_style(parser, style)) ? value : NULL;
}

static xo_node *parse_columns(xo_parser *parser, xo_layout *layout) {
    const xo_token *first = parser->at;
    xo_nodes values = {0};
    column_styles styles = {0};
    bool ok = true;
    do {
        ok = xo_nodes_add(&values, parse_column(parser, XO_PUSH(styles)));
    } while (ok && !xo_parser_at_grouping(parser) && xo_parser_accept(parser, XO_TOKEN_COMMA));
    layout->styles = memcpy(XO_ARENA_NEW(&parser->sheet->arena, xo_column_style, styles.count),
                            styles.items, styles.count * sizeof *styles.items);
    xo_free(styles.items);
    return xo_parser_finish(parser, ok, XO_NODE_LIST, first, &values);
}

static bool reach_loop(xo_parser *parser) {
    const xo_token *end = parser->at;
    xo_parser_skip_newlines(parser);
    if (parser->at->kind == XO_TOKEN_FOR) {
        return true;
    }
    parser->at = end;
    xo_parser_unexpected(parser, "\"for\" and the table's rows");
    return end->span.length == 0 && xo_cure(parser->ctx, "for example: table n^2 for n in 1..10");
}

static bool parse_across(xo_parser *parser, const xo_node *loop, xo_layout *layout) {
    const xo_token *token = parser->at;
    if (!xo_parser_expect(parser, XO_TOKEN_NAME, "the variable that goes across the top")) {
        return false;
    }
    const char *name = xo_parser_name(parser, token);
    for (size_t i = 1; i < loop->count; i++) {
        if (strcmp(loop->children[i]->name, name) == 0) {
            layout->across = loop->children[i];
        }
    }
    if (!layout->across) {
        return xo_fail_at(parser->ctx, token->span, "%s is not a variable of this table", name) ||
               xo_cure(parser->ctx, "name one that follows \"for\", as in: across %s",
                       loop->children[loop->count - 1]->name);
    }
    return loop->count > 2 ||
           xo_fail_at(parser->ctx, token->span, "no variable is left to go down the side") ||
           xo_cure(parser->ctx, "add a second variable, or leave out \"across\"");
}

/* Each variable has a column already, so `table n, f(n) for n in ...` does not show n twice. */
static void drop_leading_variables(xo_node *loop, xo_layout *layout) {
    xo_node *columns = loop->children[0];
    for (size_t i = 1; i < loop->count && columns->count > 1; i++) {
        const xo_node *first = columns->children[0];
        const xo_column_style *style = layout->styles;
        if (first->kind == XO_NODE_NAME && !first->bracketed && !style->has_grid &&
            !style->percent && strcmp(first->name, loop->children[i]->name) == 0 &&
            strcmp(first->name, style->name) == 0) {
            columns->children++;
            columns->count--;
            layout->styles++;
        }
    }
}

/* table = "table" column ("," column)* "for" clause ("," clause)* ("across" NAME)? */
bool xo_parse_table(xo_parser *parser) {
    const int line = parser->at++->line;
    const xo_token *first = parser->at;
    xo_layout layout = {0};
    xo_node *columns = parse_columns(parser, &layout);
    xo_node *loop = columns && reach_loop(parser) ? xo_parse_loop(parser, first, columns) : NULL;
    if (!loop || (accept_word(parser, "across") && !parse_across(parser, loop, &layout))) {
        return false;
    }
    drop_leading_variables(loop, &layout);
    *XO_PUSH(parser->sheet->statements) = (xo_statement){
        .kind = XO_STATEMENT_TABLE, .line = line, .formula.root = loop, .layout = layout};
    return true;
}

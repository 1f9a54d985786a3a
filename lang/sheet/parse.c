#include "lang/sheet/parse.h"

#include "lang/sheet/expression.h"
#include "lang/sheet/include.h"
#include "lang/sheet/value.h"
#include "lang/text/suggest.h"

/* States */

static xo_node *parse_block(xo_parser *parser);

static bool at_earning(const xo_token *at) {
    return at->kind == XO_TOKEN_NAME &&
           (at[1].kind == XO_TOKEN_EARN || at[1].kind == XO_TOKEN_LOSE);
}

/* assignment = NAME ("=" | "+=" | "-=") expression */
static xo_node *parse_assignment(xo_parser *parser, xo_node_kind kind) {
    const xo_token *first = parser->at;
    parser->at += 2;
    xo_node *value = xo_parse_expression(parser);
    if (value && first[1].kind == XO_TOKEN_LOSE) {
        value = xo_node_new(parser->sheet, XO_NODE_NEGATE, value->span, &value, 1);
    }
    xo_node *node = value ? xo_parser_node(parser, kind, first, &value, 1) : NULL;
    if (node) {
        node->name = xo_parser_name(parser, first);
    }
    return node;
}

static bool number_reward(xo_parser *parser, xo_node *earning) {
    xo_sheet *sheet = parser->sheet;
    earning->index = xo_sheet_reward(sheet, earning->name);
    if (earning->index == XO_ABSENT) {
        earning->index = (uint32_t)sheet->rewards.count;
        *XO_PUSH(sheet->rewards) = earning->name;
    }
    return sheet->rewards.count <= XO_MOST_LOCALS ||
           xo_fail(parser->ctx, XO_LIMIT, "the sheet is past the limit of %d rewards",
                   XO_MOST_LOCALS) ||
           xo_at(parser->ctx, earning->span);
}

static xo_node *parse_earning(xo_parser *parser) {
    const xo_span name = parser->at->span;
    if (!at_earning(parser->at)) {
        xo_parser_unexpected(parser, "a reward, as in: rounds += 4");
        return NULL;
    }
    if (xo_parser_at_word(parser, "steps")) {
        (void)(xo_fail_at(parser->ctx, name,
                          "steps counts the arrows taken, and cannot be earned") ||
               xo_cure(parser->ctx, "give this reward another name"));
        return NULL;
    }
    xo_node *node = parse_assignment(parser, XO_NODE_EARN);
    return node && number_reward(parser, node) ? node : NULL;
}

static bool parse_earnings(xo_parser *parser, xo_nodes *parts) {
    bool ok = true;
    while (ok && parser->at->kind == XO_TOKEN_COMMA) {
        const xo_span grouping = xo_parser_grouping(parser);
        parser->at++;
        ok = grouping.length ? xo_refuse_grouping(parser->ctx, grouping)
                             : xo_nodes_add(parts, parse_earning(parser));
    }
    return ok;
}

/* arrow = (expression | "else") "->" expression ("," earning)* */
static xo_node *parse_arrow(xo_parser *parser) {
    const xo_token *first = parser->at;
    xo_nodes parts = {0};
    bool ok = true;
    if (xo_parser_accept(parser, XO_TOKEN_ELSE)) {
        *XO_PUSH(parts) = NULL;
    } else if (parser->at->kind == XO_TOKEN_ARROW) {
        ok = xo_fail_at(parser->ctx, first->span, "this arrow has no chance before it") ||
             xo_cure(parser->ctx, "write 1 -> for an arrow that is certain");
    } else {
        ok = xo_nodes_add(&parts, xo_parse_expression(parser));
    }
    ok = ok && xo_parser_expect(parser, XO_TOKEN_ARROW, "-> and the next state") &&
         xo_nodes_add(&parts, xo_parse_expression(parser)) && parse_earnings(parser, &parts);
    if (ok && first->kind == XO_TOKEN_ELSE && parser->at->kind == XO_TOKEN_FOR) {
        ok = xo_fail_at(parser->ctx, parser->at->span, "an else arrow cannot be repeated") ||
             xo_cure(parser->ctx, "give these arrows their chances");
    }
    return xo_parser_finish(parser, ok, XO_NODE_ARROW, first, &parts);
}

/* choice = "choice" name ("for" clauses)? block */
static xo_node *parse_choice(xo_parser *parser) {
    const xo_token *first = parser->at++;
    const xo_node *label = xo_parse_name(parser);
    if (!label) {
        return NULL;
    }
    xo_node *choice = xo_parser_node(parser, XO_NODE_CHOICE, first, NULL, label->count + 1);
    choice->name = label->name;
    choice->index = (uint32_t)parser->sheet->choices.count;
    *XO_PUSH(parser->sheet->choices) = label->name;
    for (size_t i = 0; i < label->count; i++) {
        choice->children[i + 1] = label->children[i];
    }
    xo_node *statement = xo_parse_loop(parser, first, choice);
    choice->children[0] = statement ? parse_block(parser) : NULL;
    return choice->children[0] ? statement : NULL;
}

/* Steps over an else that belongs to an if, and not over one that starts an arrow. */
static bool accept_else_branch(xo_parser *parser) {
    const xo_token *here = parser->at;
    xo_parser_skip_newlines(parser);
    if (xo_parser_accept(parser, XO_TOKEN_ELSE) && parser->at->kind != XO_TOKEN_ARROW) {
        return true;
    }
    parser->at = here;
    return false;
}

/* branch = "if" expression block ("else" (block | branch))? */
static xo_node *parse_branch(xo_parser *parser) {
    const xo_token *first = parser->at++;
    xo_nodes parts = {0};
    bool ok = xo_parser_descend(parser) && xo_nodes_add(&parts, xo_parse_expression(parser)) &&
              xo_nodes_add(&parts, parse_block(parser));
    if (ok && accept_else_branch(parser)) {
        ok = xo_nodes_add(&parts, parser->at->kind == XO_TOKEN_IF ? parse_branch(parser)
                                                                  : parse_block(parser));
    }
    parser->depth--;
    return xo_parser_finish(parser, ok, XO_NODE_IF, first, &parts);
}

/* A line that starts with `if` is an arrow when its chance is an if ... then ... else. */
static bool at_branch(const xo_token *at) {
    int open_ifs = 0;
    int brackets = 0; /* an `if` in them may be a filter */
    for (; at->kind != XO_TOKEN_END && at->kind != XO_TOKEN_OPEN_BLOCK; at++) {
        brackets += (at->kind == XO_TOKEN_OPEN || at->kind == XO_TOKEN_OPEN_LIST) -
                    (at->kind == XO_TOKEN_CLOSE || at->kind == XO_TOKEN_CLOSE_LIST);
        open_ifs += brackets ? 0 : (at->kind == XO_TOKEN_IF) - (at->kind == XO_TOKEN_THEN);
        if (open_ifs == 0) {
            return false;
        }
    }
    return true;
}

/* statement = "stop" | branch | choice | assignment | earning ("," earning)* | arrow,
 * where the last two may be followed by a loop's clauses */
static xo_node *parse_body_statement(xo_parser *parser) {
    const xo_token *first = parser->at;
    if (xo_parser_accept(parser, XO_TOKEN_STOP)) {
        return xo_parser_node(parser, XO_NODE_STOP, first, NULL, 0);
    }
    if (first->kind == XO_TOKEN_IF && at_branch(first)) {
        return parse_branch(parser);
    }
    if (xo_parser_at_word(parser, "choice") && first[1].kind == XO_TOKEN_NAME) {
        return parse_choice(parser);
    }
    if (first->kind == XO_TOKEN_NAME && first[1].kind == XO_TOKEN_DEFINE) {
        return parse_assignment(parser, XO_NODE_LET);
    }
    if (at_earning(first)) {
        xo_nodes parts = {0};
        const bool ok =
            xo_nodes_add(&parts, parse_earning(parser)) && parse_earnings(parser, &parts);
        return xo_parse_loop(parser, first,
                             xo_parser_finish(parser, ok, XO_NODE_BLOCK, first, &parts));
    }
    return xo_parse_loop(parser, first, parse_arrow(parser));
}

/* block = "{" (statement (NEWLINE statement)*)? "}" */
static xo_node *parse_block(xo_parser *parser) {
    xo_parser_skip_newlines(parser);
    const xo_token *first = parser->at;
    xo_nodes statements = {0};
    bool ok = xo_parser_expect(parser, XO_TOKEN_OPEN_BLOCK, "{");
    xo_parser_skip_newlines(parser);
    while (ok && !xo_parser_accept(parser, XO_TOKEN_CLOSE_BLOCK)) {
        ok = xo_nodes_add(&statements, parse_body_statement(parser)) &&
             (parser->at->kind == XO_TOKEN_CLOSE_BLOCK ||
              xo_parser_expect(parser, XO_TOKEN_NEWLINE, "the end of the line"));
        xo_parser_skip_newlines(parser);
    }
    return xo_parser_finish(parser, ok, XO_NODE_BLOCK, first, &statements);
}

/* Tables and plots */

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
        for (size_t j = 0; j < xo_clause_variable_count(loop->children[i]); j++) {
            if (strcmp(xo_clause_variable(loop->children[i], j)->name, name) == 0) {
                layout->across = loop->children[i];
            }
        }
    }
    if (!layout->across) {
        return xo_fail_at(parser->ctx, token->span, "%s is not a variable of this table", name) ||
               xo_cure(parser->ctx, "name one that follows \"for\", as in: across %s",
                       xo_clause_variable(loop->children[loop->count - 1], 0)->name);
    }
    return loop->count > 2 ||
           xo_fail_at(parser->ctx, token->span, "no variable is left to go down the side") ||
           xo_cure(parser->ctx, "add a second variable, or leave out \"across\"");
}

/* Each variable has a column already, so `table n, f(n) for n in ...` does not show n twice. */
static void drop_leading_variables(xo_node *loop, xo_layout *layout) {
    xo_node *columns = loop->children[0];
    for (size_t i = 1; i < loop->count; i++) {
        const xo_node *clause = loop->children[i];
        for (size_t j = 0; j < xo_clause_variable_count(clause) && columns->count > 1; j++) {
            const xo_node *first = columns->children[0];
            const xo_column_style *style = layout->styles;
            if (first->kind == XO_NODE_NAME && !first->bracketed && !style->has_grid &&
                !style->percent && strcmp(first->name, xo_clause_variable(clause, j)->name) == 0 &&
                strcmp(first->name, style->name) == 0) {
                columns->children++;
                columns->count--;
                layout->styles++;
            }
        }
    }
}

/* table = "table" column ("," column)* "for" clause ("," clause)* ("across" NAME)? */
static bool parse_table(xo_parser *parser) {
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

/* plot = "plot" labelled ("," labelled)* ("for" clause)? */
/* The statement's formula lists the labelled series, in a loop over one variable if there is one.
 */
static bool parse_plot(xo_parser *parser) {
    const int line = parser->at++->line;
    const xo_token *first = parser->at;
    xo_nodes series = {0};
    bool ok = true;
    do {
        ok = xo_nodes_add(&series, xo_parse_labelled(parser));
    } while (ok && xo_parser_accept(parser, XO_TOKEN_COMMA));
    xo_node *loop =
        xo_parse_loop(parser, first, xo_parser_finish(parser, ok, XO_NODE_LIST, first, &series));
    if (!loop) {
        return false;
    }
    if (loop->kind == XO_NODE_LOOP && (loop->count != 2 || xo_clause_pattern(loop->children[1]))) {
        return xo_fail_at(parser->ctx, loop->span, "a plot takes one variable and its range") ||
               xo_cure(parser->ctx, "write it as in: plot f(n), g(n) for n in 0..100");
    }
    *XO_PUSH(parser->sheet->statements) = (xo_statement){.kind = XO_STATEMENT_PLOT,
                                                         .line = line,
                                                         .formula.root = loop,
                                                         .text = xo_parser_one_line(parser, first)};
    return true;
}

/* Sheets */

static xo_statement *parse_output(xo_parser *parser, xo_statement_kind kind, int line) {
    const xo_token *first = parser->at;
    xo_node *root = xo_parse_expression(parser);
    root = kind == XO_STATEMENT_PROVE ? xo_parse_loop(parser, first, root) : root;
    if (!root) {
        return NULL;
    }
    xo_statement *statement = XO_PUSH(parser->sheet->statements);
    *statement = (xo_statement){.kind = kind,
                                .line = line,
                                .formula.root = root,
                                .text = xo_parser_one_line(parser, first)};
    return statement;
}

/* show = "show" expression ("," expression)* */
static bool parse_show(xo_parser *parser) {
    const int line = parser->at++->line;
    do {
        if (!parse_output(parser, XO_STATEMENT_SHOW, line)) {
            return false;
        }
    } while (!xo_parser_at_grouping(parser) && xo_parser_accept(parser, XO_TOKEN_COMMA));
    return true;
}

/* claim = "claim" expression ("~" FIGURE)? */
static bool parse_claim(xo_parser *parser) {
    const int line = parser->at++->line;
    xo_statement *claim = parse_output(parser, XO_STATEMENT_CLAIM, line);
    const xo_span span = parser->at->span;
    if (!claim || !xo_parser_accept(parser, XO_TOKEN_FIGURE)) {
        return claim != NULL;
    }
    claim->printed = xo_sheet_keep(parser->sheet, span.source->text + span.offset, span.length);
    claim->figure = xo_figure_read_claimed(span, parser->ctx);
    return claim->figure != NULL;
}

/* head = NAME ("(" (NAME ("," NAME)*)? ")")? */
static bool parse_head(xo_parser *parser, xo_definition *definition) {
    const xo_span span = parser->at->span;
    const xo_node *head = xo_parse_name(parser);
    if (!head) {
        return false;
    }
    *definition = (xo_definition){.name = head->name,
                                  .span = span,
                                  .parameters = head->children,
                                  .parameter_count = head->count};
    for (size_t i = 0; i < head->count; i++) {
        const xo_node *parameter = head->children[i];
        if (parameter->kind != XO_NODE_NAME || parameter->bracketed || parameter->label) {
            return xo_fail_at(parser->ctx, parameter->span, "a parameter must be a plain name") ||
                   xo_cure(parser->ctx, "tell cases apart with if, as in: "
                                        "f(n) = if n == 0 then 1 else n * f(n - 1)");
        }
    }
    return true;
}

/* definition = head "=" value */
static bool parse_definition(xo_parser *parser, xo_definition *definition) {
    if (!parse_head(parser, definition) ||
        !xo_parser_expect(parser, XO_TOKEN_DEFINE, "= and a value")) {
        return false;
    }
    definition->body.root = xo_parse_value(parser);
    return definition->body.root != NULL;
}

static bool define_once(xo_parser *parser, const xo_definition *definition) {
    const uint32_t earlier = xo_sheet_definition(parser->sheet, definition->name);
    if (earlier == XO_ABSENT) {
        xo_sheet_define(parser->sheet, definition);
        return true;
    }
    const xo_span first = parser->sheet->definitions.items[earlier].span;
    const bool elsewhere = first.source != definition->span.source;
    return xo_fail_at(parser->ctx, definition->span, "%s is already defined on line %d%s%s",
                      definition->name, xo_span_line(first), elsewhere ? " of " : "",
                      elsewhere ? first.source->name : "") ||
           xo_cure(parser->ctx, "each name has one definition; rename one of the two");
}

/* state = "state" head block */
static bool parse_state(xo_parser *parser) {
    xo_definition definition;
    parser->at++;
    if (!parse_head(parser, &definition)) {
        return false;
    }
    definition.is_state = true;
    definition.body.root = parse_block(parser);
    return definition.body.root && define_once(parser, &definition);
}

/* unknown = "unknown" head ("," head)* */
static bool parse_unknown(xo_parser *parser) {
    bool ok = true;
    parser->at++;
    do {
        xo_definition definition;
        ok = parse_head(parser, &definition) && define_once(parser, &definition);
    } while (ok && xo_parser_accept(parser, XO_TOKEN_COMMA));
    return ok;
}

/* assume = "assume" expression ("," expression)* */
static bool parse_assume(xo_parser *parser) {
    parser->at++;
    do {
        const xo_token *first = parser->at;
        xo_node *root = xo_parse_expression(parser);
        if (!root) {
            return false;
        }
        XO_PUSH(parser->sheet->assumptions)->root = root;
        *XO_PUSH(parser->sheet->assumption_texts) = xo_parser_one_line(parser, first);
    } while (xo_parser_accept(parser, XO_TOKEN_COMMA));
    return parser->at->kind != XO_TOKEN_FOR ||
           xo_fail_at(parser->ctx, parser->at->span, "an assumption takes no range") ||
           xo_cure(parser->ctx, "leave it out: assume 0 < p(i) holds for every whole i");
}

/* prove = "prove" (loop | expression) */
static bool parse_prove(xo_parser *parser) {
    const int line = parser->at++->line;
    return parse_output(parser, XO_STATEMENT_PROVE, line) != NULL;
}

static bool parse_include(xo_parser *parser) {
    return xo_parse_include(parser, xo_parse_sheet);
}

static const struct {
    const char *word;
    bool (*parse)(xo_parser *parser);
} STATEMENTS[] = {
    {"include", parse_include}, {"show", parse_show},       {"claim", parse_claim},
    {"state", parse_state},     {"unknown", parse_unknown}, {"assume", parse_assume},
    {"prove", parse_prove},     {"table", parse_table},     {"plot", parse_plot},
};

/* NAME = and NAME(...) = start a definition whatever the name, so no word is taken from users. */
static bool at_definition(const xo_token *at) {
    if (at->kind != XO_TOKEN_NAME) {
        return false;
    }
    int open = 0;
    for (at++; open > 0 || at->kind == XO_TOKEN_OPEN; at++) {
        open += (at->kind == XO_TOKEN_OPEN) - (at->kind == XO_TOKEN_CLOSE);
    }
    return at->kind == XO_TOKEN_DEFINE;
}

bool xo_starts_statement(const xo_token *first) {
    bool starts = at_definition(first);
    for (size_t i = 0; i < XO_COUNT(STATEMENTS); i++) {
        starts = starts || xo_parser_at_word(&(xo_parser){.at = first}, STATEMENTS[i].word);
    }
    return starts;
}

const char *xo_statement_word(size_t index) {
    return index < XO_COUNT(STATEMENTS) ? STATEMENTS[index].word : NULL;
}

static bool refuse_statement(xo_parser *parser) {
    const xo_token *first = parser->at;
    if (first->kind != XO_TOKEN_NAME && first->kind != XO_TOKEN_END &&
        first[1].kind == XO_TOKEN_DEFINE) {
        return xo_fail_at(parser->ctx, first->span, "this cannot be the name of a definition") ||
               xo_cure(parser->ctx,
                       "a name starts with a letter, and is not a word of the language");
    }
    if (first->kind >= XO_TOKEN_AND) {
        xo_parser_unexpected(parser, "a statement");
        return false;
    }
    xo_suggestion suggestion = {.typed = xo_parser_name(parser, first)};
    for (size_t i = 0; i < XO_COUNT(STATEMENTS); i++) {
        xo_suggestion_offer(&suggestion, STATEMENTS[i].word);
    }
    return xo_fail_at(parser->ctx, first->span, "this line is not a statement") ||
           (suggestion.best ? xo_cure(parser->ctx, "did you mean %s?", suggestion.best)
                            : xo_cure(parser->ctx, "write NAME = ... to define a name, show ... to "
                                                   "see a value, or # before a remark"));
}

static bool parse_statement(xo_parser *parser) {
    if (at_definition(parser->at)) {
        xo_definition definition;
        return parse_definition(parser, &definition) && define_once(parser, &definition);
    }
    for (size_t i = 0; i < XO_COUNT(STATEMENTS); i++) {
        if (xo_parser_at_word(parser, STATEMENTS[i].word)) {
            return STATEMENTS[i].parse(parser);
        }
    }
    return refuse_statement(parser);
}

/* sheet = (statement (NEWLINE statement)*)? */
static bool parse_statements(xo_parser *parser) {
    bool ok = true;
    while (ok && parser->at->kind != XO_TOKEN_END) {
        ok = parse_statement(parser) &&
             (parser->at->kind == XO_TOKEN_END ||
              xo_parser_expect(parser, XO_TOKEN_NEWLINE, "an operator or the end of the line"));
        xo_parser_skip_newlines(parser);
    }
    return ok;
}

static bool parse_shown(xo_parser *parser) {
    return parse_output(parser, XO_STATEMENT_SHOW, parser->at->line) != NULL;
}

static bool redefine(xo_sheet *sheet, const xo_definition *definition, xo_context *ctx) {
    const uint32_t index = xo_sheet_definition(sheet, definition->name);
    if (index == XO_ABSENT) {
        xo_sheet_define(sheet, definition);
        return true;
    }
    xo_definition *replaced = &sheet->definitions.items[index];
    if (replaced->is_state) {
        return xo_fail_at(ctx, definition->span, "%s is a state", definition->name) ||
               xo_cure(ctx, "--set replaces values and functions; change a state in the sheet");
    }
    *replaced = *definition;
    return true;
}

static bool parse_setting(xo_parser *parser) {
    xo_definition definition;
    if (!at_definition(parser->at)) {
        return xo_fail_at(parser->ctx, parser->at->span, "this setting is not a definition") ||
               xo_cure(parser->ctx, "write --set NAME=EXPR, as in: --set 'p = 1/99.9'");
    }
    return parse_definition(parser, &definition) &&
           redefine(parser->sheet, &definition, parser->ctx);
}

static bool parse_source(xo_sheet *sheet, const xo_source *source, bool (*parse)(xo_parser *),
                         xo_context *ctx) {
    /* A line break stands before the first token, so that every token has one before it. */
    xo_tokens tokens = {0};
    *XO_PUSH(tokens) = (xo_token){{source, 0, 0}, XO_TOKEN_NEWLINE, 1};
    bool ok = xo_lex(&tokens, source, ctx);
    if (ok) {
        xo_parser parser = {.sheet = sheet, .at = tokens.items, .ctx = ctx};
        xo_parser_skip_newlines(&parser);
        ok = parse(&parser);
        if (ok) {
            xo_parser_skip_newlines(&parser);
            ok = xo_parser_expect(&parser, XO_TOKEN_END, "an operator or the end");
        }
    }
    xo_free(tokens.items);
    return ok;
}

bool xo_parse_sheet(xo_sheet *sheet, const xo_source *source, xo_context *ctx) {
    return parse_source(sheet, source, parse_statements, ctx);
}

bool xo_parse_shown(xo_sheet *sheet, const xo_source *source, xo_context *ctx) {
    return parse_source(sheet, source, parse_shown, ctx);
}

bool xo_parse_setting(xo_sheet *sheet, const xo_source *source, xo_context *ctx) {
    xo_definition definition;
    return xo_is_value_setting(source->text)
               ? xo_read_value_setting(&definition, sheet, source, ctx) &&
                     redefine(sheet, &definition, ctx)
               : parse_source(sheet, source, parse_setting, ctx);
}

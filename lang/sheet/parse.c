#include "lang/sheet/parse.h"

#include "lang/sheet/include.h"
#include "lang/sheet/parse_expression.h"
#include "lang/sheet/parse_plot.h"
#include "lang/sheet/parse_state.h"
#include "lang/sheet/parse_table.h"
#include "lang/text/suggest.h"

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
    claim->figure = xo_figure_read(span, parser->ctx);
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

/* definition = head "=" expression */
static bool parse_definition(xo_parser *parser, xo_definition *definition) {
    if (!parse_head(parser, definition) ||
        !xo_parser_expect(parser, XO_TOKEN_DEFINE, "= and a value")) {
        return false;
    }
    definition->body.root = xo_parse_expression(parser);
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
    definition.body.root = xo_parse_block(parser);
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
        xo_node *root = xo_parse_expression(parser);
        if (!root) {
            return false;
        }
        XO_PUSH(parser->sheet->assumptions)->root = root;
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
    {"prove", parse_prove},     {"table", xo_parse_table},  {"plot", xo_parse_plot},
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

static bool parse_setting(xo_parser *parser) {
    xo_definition definition;
    if (!at_definition(parser->at)) {
        return xo_fail_at(parser->ctx, parser->at->span, "this setting is not a definition") ||
               xo_cure(parser->ctx, "write --set NAME=EXPR, as in: --set 'p = 1/99.9'");
    }
    if (!parse_definition(parser, &definition)) {
        return false;
    }
    const uint32_t index = xo_sheet_definition(parser->sheet, definition.name);
    if (index == XO_ABSENT) {
        xo_sheet_define(parser->sheet, &definition);
        return true;
    }
    xo_definition *replaced = &parser->sheet->definitions.items[index];
    if (replaced->is_state) {
        return xo_fail_at(parser->ctx, definition.span, "%s is a state", definition.name) ||
               xo_cure(parser->ctx,
                       "--set replaces values and functions; change a state in the sheet");
    }
    *replaced = definition;
    return true;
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
    return parse_source(sheet, source, parse_setting, ctx);
}

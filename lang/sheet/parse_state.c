#include "lang/sheet/parse_state.h"

#include "lang/sheet/parse_expression.h"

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
    choice->children[0] = statement ? xo_parse_block(parser) : NULL;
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
              xo_nodes_add(&parts, xo_parse_block(parser));
    if (ok && accept_else_branch(parser)) {
        ok = xo_nodes_add(&parts, parser->at->kind == XO_TOKEN_IF ? parse_branch(parser)
                                                                  : xo_parse_block(parser));
    }
    parser->depth--;
    return xo_parser_finish(parser, ok, XO_NODE_IF, first, &parts);
}

/* A line that starts with `if` is an arrow when its chance is an if ... then ... else. */
static bool at_branch(const xo_token *at) {
    int open_ifs = 0;
    for (; at->kind != XO_TOKEN_END && at->kind != XO_TOKEN_OPEN_BLOCK; at++) {
        open_ifs += (at->kind == XO_TOKEN_IF) - (at->kind == XO_TOKEN_THEN);
        if (open_ifs == 0) {
            return false;
        }
    }
    return true;
}

/* statement = "stop" | branch | choice | assignment | earning ("," earning)* | arrow,
 * where the last two may be followed by a loop's clauses */
static xo_node *parse_statement(xo_parser *parser) {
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
xo_node *xo_parse_block(xo_parser *parser) {
    xo_parser_skip_newlines(parser);
    const xo_token *first = parser->at;
    xo_nodes statements = {0};
    bool ok = xo_parser_expect(parser, XO_TOKEN_OPEN_BLOCK, "{");
    xo_parser_skip_newlines(parser);
    while (ok && !xo_parser_accept(parser, XO_TOKEN_CLOSE_BLOCK)) {
        ok = xo_nodes_add(&statements, parse_statement(parser)) &&
             (parser->at->kind == XO_TOKEN_CLOSE_BLOCK ||
              xo_parser_expect(parser, XO_TOKEN_NEWLINE, "the end of the line"));
        xo_parser_skip_newlines(parser);
    }
    return xo_parser_finish(parser, ok, XO_NODE_BLOCK, first, &statements);
}

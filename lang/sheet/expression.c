#include "lang/sheet/expression.h"

#include "exact/guard.h"
#include "exact/unicode.h"
#include "lang/sheet/synonyms.h"
#include "lang/text/scan.h"

enum { GROUP_DIGITS = 3, MOST_QUOTED_BYTES = 60 };

static const char *text_of(xo_span span) {
    return span.source->text + span.offset;
}

bool xo_parser_accept(xo_parser *parser, xo_token_kind kind) {
    const bool found = parser->at->kind == kind;
    parser->at += found && kind != XO_TOKEN_END;
    return found;
}

bool xo_parser_expect(xo_parser *parser, xo_token_kind kind, const char *wanted) {
    if (xo_parser_accept(parser, kind)) {
        return true;
    }
    xo_parser_unexpected(parser, wanted);
    return false;
}

static bool ends_value(xo_token_kind kind) {
    return kind == XO_TOKEN_NUMBER || kind == XO_TOKEN_NAME || kind == XO_TOKEN_CLOSE ||
           kind == XO_TOKEN_CLOSE_LIST;
}

static const char *cure_for(xo_token_kind before, xo_token_kind found) {
    const bool starts_value =
        found == XO_TOKEN_NUMBER || found == XO_TOKEN_NAME || found == XO_TOKEN_OPEN;
    if (found == XO_TOKEN_PERCENT || (before == XO_TOKEN_PERCENT && starts_value)) {
        return "% only follows a number, as in 12.5%; the remainder is mod(a, b)";
    }
    if (ends_value(before) && starts_value) {
        return "put an operator between the two, as in 2 * x, and leave out units";
    }
    switch (found) {
    case XO_TOKEN_DEFINE:
        return "write == to compare; = defines a name at the start of a line";
    case XO_TOKEN_FOR:
        return "a loop stands in [...], in (...) or in a function such as sum(...)";
    case XO_TOKEN_FIGURE:
        return "~ belongs in a claim, as in: claim r ~ 79.75%";
    case XO_TOKEN_ARROW:
    case XO_TOKEN_EARN:
        return "arrows and rewards belong in a state: state name { 30% -> target, reward += 1 }";
    case XO_TOKEN_END:
        return "write what is missing";
    case XO_TOKEN_NEWLINE:
        return "finish the statement; to go on in the next line, end this one with an operator";
    default:
        return before == XO_TOKEN_NEWLINE && found >= XO_TOKEN_AND
                   ? "to go on from the line above, put the operator at the end of that line"
                   : "check this place for something missing or left over";
    }
}

void xo_parser_unexpected(xo_parser *parser, const char *wanted) {
    const xo_token *found = parser->at;
    xo_context *ctx = parser->ctx;
    const xo_span grouping = xo_parser_grouping(parser);
    if (grouping.length > 0) {
        xo_failure_set_grouping(ctx, grouping);
        return;
    }
    if (found->span.length == 0) {
        xo_failure_set(ctx, XO_INVALID, 0, "expected %s before the end of the line", wanted);
    } else if (found->kind == XO_TOKEN_FIGURE || found->span.length > MOST_QUOTED_BYTES) {
        xo_failure_set(ctx, XO_INVALID, 0, "expected %s here", wanted);
    } else {
        xo_failure_set(ctx, XO_INVALID, 0, "expected %s, but found \"%.*s\"", wanted,
                       (int)found->span.length, text_of(found->span));
    }
    xo_failure_locate(ctx, found->span);
    if (found[-1].kind == XO_TOKEN_NUMBER &&
        xo_cure_dice(text_of(found->span), found->span.length, ctx)) {
        return;
    }
    const bool between_digits = found->kind == XO_TOKEN_COMMA &&
                                found[-1].kind == XO_TOKEN_NUMBER &&
                                found[1].kind == XO_TOKEN_NUMBER;
    xo_failure_set_cure(ctx, "%s",
                        between_digits ? "write a decimal with a point, as in 2.5"
                                       : cure_for(found[-1].kind, found->kind));
}

bool xo_parser_at_word(const xo_parser *parser, const char *word) {
    if (parser->at->kind != XO_TOKEN_NAME) {
        return false;
    }
    char *name = xo_plain_name(parser->at->span);
    const bool same = strcmp(name, word) == 0;
    xo_free(name);
    return same;
}

void xo_parser_skip_newlines(xo_parser *parser) {
    while (xo_parser_accept(parser, XO_TOKEN_NEWLINE)) {
    }
}

static xo_span span_between(const xo_token *first, const xo_token *last) {
    return (xo_span){first->span.source, first->span.offset,
                     last->span.offset + last->span.length - first->span.offset};
}

xo_node *xo_parser_node(xo_parser *parser, xo_node_kind kind, const xo_token *first,
                        xo_node *const *children, size_t count) {
    return xo_node_new(parser->sheet, kind, span_between(first, parser->at - 1), children, count);
}

xo_node *xo_parser_finish(xo_parser *parser, bool ok, xo_node_kind kind, const xo_token *first,
                          xo_nodes *children) {
    xo_node *node =
        ok ? xo_parser_node(parser, kind, first, children->items, children->count) : NULL;
    xo_free(children->items);
    return node;
}

bool xo_nodes_add(xo_nodes *nodes, xo_node *node) {
    if (node) {
        *XO_PUSH(*nodes) = node;
    }
    return node != NULL;
}

const char *xo_parser_name(xo_parser *parser, const xo_token *token) {
    char *name = xo_plain_name(token->span);
    const char *kept = xo_sheet_keep(parser->sheet, name, strlen(name));
    xo_free(name);
    return kept;
}

const char *xo_parser_one_line(xo_parser *parser, const xo_token *first) {
    xo_text text = {0};
    for (const xo_token *token = first; token < parser->at; token++) {
        const bool gap = token > first &&
                         token->span.offset > token[-1].span.offset + token[-1].span.length &&
                         token[-1].kind != XO_TOKEN_OPEN && token->kind != XO_TOKEN_CLOSE;
        xo_text_add(&text, gap && token->span.length ? " " : "");
        xo_text_append(&text, token->span.source->text + token->span.offset, token->span.length);
    }
    const char *kept = xo_sheet_keep(parser->sheet, xo_text_string(&text), text.length);
    xo_text_clear(&text);
    return kept;
}

/* How many digits the token starts with, and whether they are all of it. */
static int leading_digits(const xo_token *token, bool *whole) {
    int count = 0;
    uint32_t at = 0;
    while (at < token->span.length) {
        const xo_character character = xo_plain_character_at(text_of(token->span) + at);
        if (!xo_is_digit(character.code)) {
            break;
        }
        at += (uint32_t)character.length;
        count++;
    }
    *whole = at == token->span.length;
    return count;
}

static bool groups_digits(const xo_token *comma) {
    if (comma->kind != XO_TOKEN_COMMA || comma[-1].kind != XO_TOKEN_NUMBER ||
        comma[1].kind != XO_TOKEN_NUMBER) {
        return false;
    }
    bool whole = false;
    const bool tight = span_between(comma - 1, comma + 1).length ==
                       comma[-1].span.length + comma->span.length + comma[1].span.length;
    return tight && leading_digits(comma + 1, &whole) == GROUP_DIGITS &&
           leading_digits(comma - 1, &whole) <= GROUP_DIGITS && whole;
}

bool xo_parser_at_grouping(const xo_parser *parser) {
    return groups_digits(parser->at);
}

xo_span xo_parser_grouping(const xo_parser *parser) {
    const xo_token *comma = parser->at;
    while (groups_digits(comma)) {
        comma += 2;
    }
    return comma == parser->at ? (xo_span){0} : span_between(parser->at - 1, comma - 1);
}

void xo_failure_set_grouping(xo_context *ctx, xo_span span) {
    xo_text joined = {0};
    char *typed = xo_plain_name(span);
    for (const char *at = typed; *at; at++) {
        xo_text_append(&joined, at, *at != ',');
    }
    xo_failure_set(ctx, XO_INVALID, 0, "%s has a comma between its digits", typed);
    xo_failure_locate(ctx, span);
    xo_failure_set_cure(ctx, "write %s for one number, or put a space after a comma that separates",
                        xo_text_string(&joined));
    xo_free(typed);
    xo_text_clear(&joined);
}

typedef enum {
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARE,
    BINDS_RANGE,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_SIGN,
    BINDS_POWER,
} binding;

typedef struct {
    xo_token_kind token;
    xo_node_kind node;
    binding binds;
    binding right; /* the loosest operator that its right operand may hold */
} infix;

static const infix INFIXES[] = {
    {XO_TOKEN_OR, XO_NODE_OR, BINDS_OR, BINDS_AND},
    {XO_TOKEN_AND, XO_NODE_AND, BINDS_AND, BINDS_NOT},
    {XO_TOKEN_PLUS, XO_NODE_ADD, BINDS_SUM, BINDS_PRODUCT},
    {XO_TOKEN_MINUS, XO_NODE_SUBTRACT, BINDS_SUM, BINDS_PRODUCT},
    {XO_TOKEN_TIMES, XO_NODE_MULTIPLY, BINDS_PRODUCT, BINDS_SIGN},
    {XO_TOKEN_DIVIDE, XO_NODE_DIVIDE, BINDS_PRODUCT, BINDS_SIGN},
    {XO_TOKEN_POWER, XO_NODE_POWER, BINDS_POWER, BINDS_SIGN},
};

static xo_node *parse_binding(xo_parser *parser, binding loosest);

bool xo_parser_descend(xo_parser *parser) {
    return ((++parser->depth <= 2 * XO_MOST_NESTING ||
             xo_fail(parser->ctx, XO_LIMIT, "operators are nested past the limit of %d",
                     2 * XO_MOST_NESTING)) &&
            xo_stack_has_room(parser->ctx)) ||
           xo_at(parser->ctx, parser->at->span);
}

/* number = NUMERAL "%"? */
static xo_node *parse_number(xo_parser *parser) {
    const xo_token *first = parser->at++;
    xo_number *number = xo_sheet_number(parser->sheet);
    xo_numeral numeral;
    if (!xo_numeral_read(&numeral, number->fraction, first->span.source->text + first->span.offset,
                         parser->ctx)) {
        xo_failure_locate(parser->ctx, first->span);
        return NULL;
    }
    if (xo_parser_accept(parser, XO_TOKEN_PERCENT)) {
        fmpq_div_fmpz(number->fraction, number->fraction, &(fmpz){100});
    }
    xo_node *node = xo_parser_node(parser, XO_NODE_NUMBER, first, NULL, 0);
    node->number = number;
    return node;
}

static xo_node *parse_text(xo_parser *parser) {
    const xo_token *token = parser->at++;
    const char *start = token->span.source->text + token->span.offset;
    const char *end = start + token->span.length - 1;
    start += xo_character_at(start).length;
    while (xo_character_at(end).code < 0) {
        end--; /* back to the first byte of a closing quote that has several */
    }
    xo_node *node = xo_parser_node(parser, XO_NODE_TEXT, token, NULL, 0);
    node->name = xo_sheet_keep(parser->sheet, start, (size_t)(end - start));
    return node;
}

static xo_node *join(xo_parser *parser, xo_node_kind kind, const xo_token *first, xo_node *left,
                     xo_node *right) {
    return right ? xo_parser_node(parser, kind, first, (xo_node *[]){left, right}, 2) : NULL;
}

/* pattern = NAME | "[" pattern ("," pattern)* "]". Each name but _ joins the variables. */
static xo_node *parse_pattern(xo_parser *parser, xo_nodes *variables) {
    const xo_token *first = parser->at;
    const bool list = xo_parser_accept(parser, XO_TOKEN_OPEN_LIST);
    xo_nodes parts = {0};
    bool ok = list || xo_parser_expect(parser, XO_TOKEN_NAME, "the name of the loop's variable");
    if (list) {
        do {
            ok = xo_nodes_add(&parts, parse_pattern(parser, variables));
        } while (ok && xo_parser_accept(parser, XO_TOKEN_COMMA));
        ok = ok && xo_parser_expect(parser, XO_TOKEN_CLOSE_LIST, "a comma or ]");
    }
    xo_node *pattern = xo_parser_finish(parser, ok, XO_NODE_PATTERN, first, &parts);
    if (pattern) {
        pattern->bracketed = list;
        pattern->name = list ? xo_parser_one_line(parser, first) : xo_parser_name(parser, first);
    }
    if (pattern && !list && strcmp(pattern->name, "_") != 0) {
        xo_nodes_add(variables, pattern);
    }
    return pattern;
}

/* tests = ("if" expression)+ */
static xo_node *parse_tests(xo_parser *parser) {
    const xo_token *first = ++parser->at;
    xo_node *test = xo_parser_descend(parser) ? xo_parse_expression(parser) : NULL;
    if (test && parser->at->kind == XO_TOKEN_IF) {
        test = join(parser, XO_NODE_AND, first, test, parse_tests(parser));
    }
    parser->depth--;
    if (test && (parser->at->kind == XO_TOKEN_THEN || parser->at->kind == XO_TOKEN_ELSE)) {
        (void)(xo_fail_at(parser->ctx, parser->at->span,
                          "an if that follows a value only filters, and has no then or else") ||
               xo_cure(parser->ctx,
                       "to choose between values, start with it: if TEST then A else B"));
        return NULL;
    }
    return test;
}

/* clause = pattern "in" expression tests? */
static xo_node *parse_clause(xo_parser *parser) {
    const xo_token *first = parser->at;
    xo_nodes parts = {0};
    while (parts.count < XO_CLAUSE_VARIABLES) {
        *XO_PUSH(parts) = NULL;
    }
    xo_node *pattern = parse_pattern(parser, &parts);
    xo_node *values = pattern && xo_parser_expect(parser, XO_TOKEN_IN,
                                                  "\"in\" and a range, as in: for k in 1..10")
                          ? xo_parse_expression(parser)
                          : NULL;
    const bool filters = values && parser->at->kind == XO_TOKEN_IF;
    xo_node *test = filters ? parse_tests(parser) : NULL;
    const bool ok =
        values && (test || !filters) &&
        (!pattern->bracketed || parts.count > XO_CLAUSE_VARIABLES ||
         xo_fail_at(parser->ctx, pattern->span, "%s names no part of an item", pattern->name) ||
         xo_cure(parser->ctx, "name a part, or write one name for the whole item")) &&
        (!pattern->bracketed || values->kind != XO_NODE_RANGE ||
         xo_fail_at(parser->ctx, pattern->span, "%s takes lists apart, and a range holds numbers",
                    pattern->name) ||
         xo_cure(parser->ctx, "give each name a range, as in: for a in 1..6, b in 1..6"));
    if (ok) {
        parts.items[0] = values;
        parts.items[XO_CLAUSE_TEST] = test;
        parts.items[XO_CLAUSE_PATTERN] = pattern->bracketed ? pattern : NULL;
        parts.count = pattern->bracketed ? parts.count : test ? XO_CLAUSE_VARIABLES : 1;
    }
    xo_node *clause = xo_parser_finish(parser, ok, XO_NODE_CLAUSE, first, &parts);
    if (clause) {
        clause->name = pattern->name;
    }
    return clause;
}

static bool at_clause(const xo_token *at) {
    int open = 0;
    do {
        open += (at->kind == XO_TOKEN_OPEN_LIST) - (at->kind == XO_TOKEN_CLOSE_LIST);
        if (at->kind != XO_TOKEN_NAME && open == 0 && at->kind != XO_TOKEN_CLOSE_LIST) {
            return false;
        }
        at++;
    } while (open > 0);
    return open == 0 && at->kind == XO_TOKEN_IN;
}

static bool accept_next_clause(xo_parser *parser) {
    return xo_parser_accept(parser, XO_TOKEN_FOR) ||
           (parser->at->kind == XO_TOKEN_COMMA && at_clause(parser->at + 1) &&
            xo_parser_accept(parser, XO_TOKEN_COMMA));
}

/* loop = body "for" clause (("," | "for") clause)* */
xo_node *xo_parse_loop(xo_parser *parser, const xo_token *first, xo_node *body) {
    if (!body || !xo_parser_accept(parser, XO_TOKEN_FOR)) {
        return body;
    }
    xo_nodes parts = {0};
    bool ok = xo_nodes_add(&parts, body);
    do {
        ok = xo_nodes_add(&parts, parse_clause(parser));
    } while (ok && accept_next_clause(parser));
    return xo_parser_finish(parser, ok, XO_NODE_LOOP, first, &parts);
}

/* goal = NAME "(" items tests */
static xo_node *parse_goal(xo_parser *parser, const xo_token *first, xo_node *state) {
    const bool tested =
        state && state->kind == XO_NODE_NAME && state->bracketed && parser->at->kind == XO_TOKEN_IF;
    return tested ? join(parser, XO_NODE_GOAL, first, state, parse_tests(parser)) : state;
}

/* item = (NAME "=")? (loop | goal | expression), with the name only among arguments */
static xo_node *parse_item(xo_parser *parser, bool may_be_named) {
    const char *label = NULL;
    if (may_be_named && parser->at->kind == XO_TOKEN_NAME &&
        parser->at[1].kind == XO_TOKEN_DEFINE) {
        label = xo_parser_name(parser, parser->at);
        parser->at += 2;
    }
    const xo_token *first = parser->at;
    xo_node *item =
        xo_parse_loop(parser, first, parse_goal(parser, first, xo_parse_expression(parser)));
    if (item) {
        item->label = label;
    }
    return item;
}

/* items = (item ("," item)* ","?)? CLOSE */
static xo_node *parse_items(xo_parser *parser, xo_node_kind kind, const xo_token *first) {
    const bool list = kind == XO_NODE_LIST;
    const xo_token_kind close = list ? XO_TOKEN_CLOSE_LIST : XO_TOKEN_CLOSE;
    xo_nodes items = {0};
    xo_span grouping = {0};
    bool spaced = false;
    bool ok = true;
    while (ok && !xo_parser_accept(parser, close)) {
        ok = xo_nodes_add(&items, parse_item(parser, !list));
        if (ok && parser->at->kind != close) {
            const xo_span comma = parser->at->span;
            const bool groups = xo_parser_at_grouping(parser);
            grouping = grouping.length ? grouping : xo_parser_grouping(parser);
            ok = xo_parser_expect(parser, XO_TOKEN_COMMA, list ? "a comma or ]" : "a comma or )");
            const char *after = comma.source->text + comma.offset + comma.length;
            spaced |= *after == ' ';
            /* No one writes 000 or 050 as a number of its own. */
            if (groups && xo_plain_character_at(after).code == '0') {
                ok = xo_refuse_grouping(parser->ctx, grouping);
            }
        }
    }
    /* [2,454, 3,797] has commas of two kinds, where [100,200,300] has not. */
    ok = ok && (!list || !grouping.length || !spaced || xo_refuse_grouping(parser->ctx, grouping));
    xo_node *node = xo_parser_finish(parser, ok, kind, first, &items);
    if (node) {
        node->grouping = grouping;
        node->spaced = spaced;
    }
    return node;
}

/* name = NAME ("(" items)? */
xo_node *xo_parse_name(xo_parser *parser) {
    const xo_token *first = parser->at;
    if (!xo_parser_expect(parser, XO_TOKEN_NAME, "a name")) {
        return NULL;
    }
    const bool called = xo_parser_accept(parser, XO_TOKEN_OPEN);
    xo_node *node = called ? parse_items(parser, XO_NODE_NAME, first)
                           : xo_parser_node(parser, XO_NODE_NAME, first, NULL, 0);
    if (node) {
        node->name = xo_parser_name(parser, first);
        node->bracketed = called;
    }
    return node;
}

/* list = "[" items; a loop or a range alone in the brackets is the list itself */
static xo_node *parse_list(xo_parser *parser) {
    const xo_token *first = parser->at++;
    xo_node *list = parse_items(parser, XO_NODE_LIST, first);
    xo_node *only = list && list->count == 1 ? list->children[0] : NULL;
    if (only && !only->bracketed && !only->parenthesized &&
        (only->kind == XO_NODE_LOOP || only->kind == XO_NODE_RANGE)) {
        only->bracketed = true;
        only->span = list->span;
        return only;
    }
    return list;
}

static bool expect_on_any_line(xo_parser *parser, xo_token_kind kind, const char *wanted) {
    const xo_token *here = parser->at;
    xo_parser_skip_newlines(parser);
    if (parser->at->kind != kind) {
        parser->at = here;
    }
    return xo_parser_expect(parser, kind, wanted);
}

/* if = "if" expression "then" expression "else" expression */
static xo_node *parse_if(xo_parser *parser) {
    const xo_token *first = parser->at++;
    xo_nodes parts = {0};
    const bool ok = xo_nodes_add(&parts, xo_parse_expression(parser)) &&
                    expect_on_any_line(parser, XO_TOKEN_THEN, "\"then\"") &&
                    xo_nodes_add(&parts, xo_parse_expression(parser)) &&
                    expect_on_any_line(parser, XO_TOKEN_ELSE, "\"else\" and the other value") &&
                    xo_nodes_add(&parts, xo_parse_expression(parser));
    return xo_parser_finish(parser, ok, XO_NODE_IF, first, &parts);
}

static xo_node *parse_keyword(xo_parser *parser, xo_node_kind kind) {
    const xo_token *token = parser->at++;
    xo_node *node = xo_parser_node(parser, kind, token, NULL, 0);
    node->index = token->kind == XO_TOKEN_TRUE;
    return node;
}

static xo_node *parse_prefix(xo_parser *parser, xo_node_kind kind, binding operand_binds) {
    const xo_token *first = parser->at++;
    xo_node *operand = parse_binding(parser, operand_binds);
    return operand ? xo_parser_node(parser, kind, first, &operand, 1) : NULL;
}

static xo_node *parse_bracketed(xo_parser *parser, xo_token_kind close, const char *wanted) {
    parser->at++;
    xo_node *inner = xo_parse_value(parser);
    return inner && xo_parser_expect(parser, close, wanted) ? inner : NULL;
}

/* operand = number | TEXT | name | list | if | "(" value ")" | ("-" | "+" | "not") operand
 *         | "true" | "false" | "stop" | "inf" */
static xo_node *parse_operand(xo_parser *parser) {
    switch (parser->at->kind) {
    case XO_TOKEN_NUMBER:
        return parse_number(parser);
    case XO_TOKEN_TEXT:
        return parse_text(parser);
    case XO_TOKEN_NAME:
        return xo_parse_name(parser);
    case XO_TOKEN_OPEN_LIST:
        return parse_list(parser);
    case XO_TOKEN_IF:
        return parse_if(parser);
    case XO_TOKEN_OPEN:
        return parse_bracketed(parser, XO_TOKEN_CLOSE, "an operator or )");
    case XO_TOKEN_MINUS:
        return parse_prefix(parser, XO_NODE_NEGATE, BINDS_SIGN);
    case XO_TOKEN_PLUS:
        parser->at++;
        return parse_binding(parser, BINDS_SIGN);
    case XO_TOKEN_NOT:
        return parse_prefix(parser, XO_NODE_NOT, BINDS_NOT);
    case XO_TOKEN_TRUE:
    case XO_TOKEN_FALSE:
        return parse_keyword(parser, XO_NODE_TRUTH);
    case XO_TOKEN_STOP:
        return parse_keyword(parser, XO_NODE_STOP);
    case XO_TOKEN_INF:
        return parse_keyword(parser, XO_NODE_INFINITY);
    default:
        xo_parser_unexpected(parser, "a value");
        return NULL;
    }
}

/* comparison = range (RELATION range)+ */
static xo_node *parse_comparison(xo_parser *parser, const xo_token *first, xo_node *left) {
    xo_nodes operands = {0};
    bool ok = xo_nodes_add(&operands, left);
    while (ok && parser->at->kind >= XO_TOKEN_LESS) {
        const xo_relation relation = (xo_relation)(parser->at++->kind - XO_TOKEN_LESS);
        ok = xo_nodes_add(&operands, parse_binding(parser, BINDS_RANGE));
        if (ok) {
            operands.items[operands.count - 1]->relation = relation;
        }
    }
    return xo_parser_finish(parser, ok, XO_NODE_COMPARE, first, &operands);
}

/* range = sum ".." sum ("step" sum)? */
static xo_node *parse_range(xo_parser *parser, const xo_token *first, xo_node *left) {
    xo_nodes parts = {0};
    parser->at++;
    bool ok = xo_nodes_add(&parts, left) && xo_nodes_add(&parts, parse_binding(parser, BINDS_SUM));
    if (ok && xo_parser_at_word(parser, "step")) {
        parser->at++;
        ok = xo_nodes_add(&parts, parse_binding(parser, BINDS_SUM));
    }
    return xo_parser_finish(parser, ok, XO_NODE_RANGE, first, &parts);
}

static bool at_membership(const xo_token *at) {
    return at[at->kind == XO_TOKEN_NOT].kind == XO_TOKEN_IN;
}

/* membership = range "not"? "in" range */
static xo_node *parse_membership(xo_parser *parser, const xo_token *first, xo_node *item) {
    const bool negated = xo_parser_accept(parser, XO_TOKEN_NOT);
    parser->at++;
    xo_node *test = join(parser, XO_NODE_MEMBER, first, item, parse_binding(parser, BINDS_RANGE));
    return test && negated ? xo_parser_node(parser, XO_NODE_NOT, first, &test, 1) : test;
}

/* In 0 < x in list, either x or the truth of 0 < x may be meant to be in the list. */
static xo_node *parse_relation(xo_parser *parser, const xo_token *first, xo_node *left) {
    xo_node *test =
        (at_membership(parser->at) ? parse_membership : parse_comparison)(parser, first, left);
    const bool ok =
        !test || (parser->at->kind < XO_TOKEN_LESS && !at_membership(parser->at)) ||
        xo_fail_at(parser->ctx, parser->at->span, "\"in\" cannot join a chain of tests") ||
        xo_cure(parser->ctx, "write each test in full, with \"and\" between them");
    return ok ? test : NULL;
}

/* Extends `left` by the operator at the cursor, or gives it back when that binds too loosely. */
static xo_node *parse_operator(xo_parser *parser, const xo_token *first, xo_node *left,
                               binding loosest) {
    const xo_token_kind kind = parser->at->kind;
    if (kind == XO_TOKEN_OPEN_LIST) {
        return join(parser, XO_NODE_INDEX, first, left,
                    parse_bracketed(parser, XO_TOKEN_CLOSE_LIST, "an operator or ]"));
    }
    if ((kind >= XO_TOKEN_LESS || at_membership(parser->at)) && loosest <= BINDS_COMPARE) {
        return parse_relation(parser, first, left);
    }
    if (kind == XO_TOKEN_RANGE && loosest <= BINDS_RANGE) {
        return parse_range(parser, first, left);
    }
    for (size_t i = 0; i < XO_COUNT(INFIXES); i++) {
        if (INFIXES[i].token == kind && loosest <= INFIXES[i].binds) {
            parser->at++;
            return join(parser, INFIXES[i].node, first, left,
                        parse_binding(parser, INFIXES[i].right));
        }
    }
    return left;
}

/* A row such as 1 + 1 + ... is parsed with no recursion, but all that walks its tree recurses. */
static bool check_height(xo_parser *parser, const xo_node *node) {
    return node->height <= XO_MOST_HEIGHT ||
           xo_fail(parser->ctx, XO_LIMIT, "this is past the limit of %d operators in a row",
                   XO_MOST_HEIGHT) ||
           xo_cure(parser->ctx, "put the terms in a list, as in sum([1, 2, 3])") ||
           xo_at(parser->ctx, node->span);
}

static xo_node *parse_binding(xo_parser *parser, binding loosest) {
    const xo_token *first = parser->at;
    xo_node *node = xo_parser_descend(parser) ? parse_operand(parser) : NULL;
    for (const xo_node *before = NULL; node && node != before;) {
        before = node;
        node = check_height(parser, node) ? parse_operator(parser, first, node, loosest) : NULL;
    }
    parser->depth--;
    return node;
}

xo_node *xo_parse_expression(xo_parser *parser) {
    return parse_binding(parser, BINDS_OR);
}

/* value = loop | expression */
xo_node *xo_parse_value(xo_parser *parser) {
    const xo_token *first = parser->at;
    xo_node *body = xo_parse_expression(parser);
    xo_node *value = xo_parse_loop(parser, first, parse_goal(parser, first, body));
    if (value && value != body) {
        value->parenthesized = true;
    }
    return value;
}

/* labelled = ((NAME | TEXT) "=")? expression */
xo_node *xo_parse_labelled(xo_parser *parser) {
    const xo_token *first = parser->at;
    const xo_node *name = NULL;
    if ((first->kind == XO_TOKEN_NAME || first->kind == XO_TOKEN_TEXT) &&
        first[1].kind == XO_TOKEN_DEFINE) {
        name = xo_parse_expression(parser);
        if (!name) {
            return NULL;
        }
        parser->at++;
    }
    xo_node *value = xo_parse_expression(parser);
    if (value) {
        value->label = name ? name->name : xo_parser_one_line(parser, first);
    }
    return value;
}

#include "lang/sheet/parser.h"

#include "exact/unicode.h"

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
        return "a loop stands in [...] or in a function such as sum(...)";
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

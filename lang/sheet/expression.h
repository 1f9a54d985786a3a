/* Parsing expressions, and the cursor that statements are parsed with too. A parse function gives
 * NULL on failure. */
#ifndef XO_LANG_SHEET_EXPRESSION_H
#define XO_LANG_SHEET_EXPRESSION_H

#include "lang/code/code.h"
#include "lang/sheet/lexer.h"

typedef struct {
    xo_sheet *sheet;
    const xo_token *at; /* never moves past XO_TOKEN_END */
    int depth;
    xo_context *ctx;
} xo_parser;

typedef XO_ARRAY(xo_node *) xo_nodes;

bool xo_parser_accept(xo_parser *parser, xo_token_kind kind);

/* `wanted` completes "expected ...". */
bool xo_parser_expect(xo_parser *parser, xo_token_kind kind, const char *wanted);

/* Fails at the current token, with a cure when it shows a known slip. */
void xo_parser_unexpected(xo_parser *parser, const char *wanted);

/* Whether the current token is that word, which elsewhere is free for use as a name. */
bool xo_parser_at_word(const xo_parser *parser, const char *word);
void xo_parser_skip_newlines(xo_parser *parser);

/* A node that spans from `first` to the last token taken. */
xo_node *xo_parser_node(xo_parser *parser, xo_node_kind kind, const xo_token *first,
                        xo_node *const *children, size_t count);

/* The same from a list, which it releases; NULL unless `ok`. */
xo_node *xo_parser_finish(xo_parser *parser, bool ok, xo_node_kind kind, const xo_token *first,
                          xo_nodes *children);

/* Adds the node unless it is NULL, and says which. */
bool xo_nodes_add(xo_nodes *nodes, xo_node *node);

/* The name that a token spells, kept in the sheet. */
const char *xo_parser_name(xo_parser *parser, const xo_token *token);

/* The tokens from `first` up to the cursor, with one space wherever the text has any gap. */
const char *xo_parser_one_line(xo_parser *parser, const xo_token *first);

/* Whether the cursor is at the comma of something like 2,454, and all of that; else of length 0. */
bool xo_parser_at_grouping(const xo_parser *parser);
xo_span xo_parser_grouping(const xo_parser *parser);

/* Fails on the digit grouping in the span. */
#define xo_refuse_grouping(ctx, span) (xo_failure_set_grouping(ctx, span), false)
void xo_failure_set_grouping(xo_context *ctx, xo_span span);

xo_node *xo_parse_expression(xo_parser *parser);

/* An expression, or a loop that stands as one value: a list, or a random value. */
xo_node *xo_parse_value(xo_parser *parser);

/* An expression whose label is the name or title before it, or else its own text. */
xo_node *xo_parse_labelled(xo_parser *parser);

/* A name, with its arguments if it has any. */
xo_node *xo_parse_name(xo_parser *parser);

/* Wraps the body, which began at `first`, in a loop if `for` follows. NULL stays NULL. */
xo_node *xo_parse_loop(xo_parser *parser, const xo_token *first, xo_node *body);

/* Counts a level of nesting; the caller takes it off parser->depth again. */
bool xo_parser_descend(xo_parser *parser);

#endif

/* What the parts of the PRISM reader share.
 *
 * There is no syntax tree. A first pass notes the token at which each definition starts, and the
 * second reads a definition when it is first used, so that their order is free. A renamed module
 * is its original's tokens read again, and so are the formulas that it uses. */
#ifndef XO_LANG_PRISM_READER_H
#define XO_LANG_PRISM_READER_H

#include "exact/containers.h"
#include "lang/prism/model.h"

typedef enum {
    XO_PM_TOKEN_END, /* of one source */
    XO_PM_TOKEN_WORD,
    XO_PM_TOKEN_NUMERAL,
    XO_PM_TOKEN_QUOTED, /* its text has the quotes */
    XO_PM_TOKEN_SIGN,
    XO_PM_TOKEN_STRAY, /* a character with no meaning, or a quote that is not closed */
} xo_pm_token_kind;

typedef struct {
    xo_pm_token_kind kind;
    const char *text;
    xo_span span;
    size_t definition_length; /* in tokens, of a definition among the properties that starts here */
} xo_pm_token;

/* A node, with its type and what folding knows of it. Every node that the reader makes is one. */
typedef struct xo_pm_term {
    xo_node node;
    xo_pm_type type;
    const xo_number *value;            /* NULL unless it is constant; may be inexact */
    const struct xo_pm_term *obstacle; /* with no value: the innermost part that has none */
    const char *fault;                 /* why constant operands gave no value */
    double magnitude; /* of an int: an upper bound, but for the rounding of doubles */
    size_t size;      /* with shared parts counted each time */
} xo_pm_term;

/* A constant int, or a bool as 0 or 1. */
typedef struct {
    slong value;
    xo_span span;
} xo_pm_whole;

/* Each is a set of names of its own. */
typedef enum {
    XO_PM_VALUE_NAMES,
    XO_PM_LABEL_NAMES,
    XO_PM_PROPERTY_NAMES,
    XO_PM_MODULE_NAMES,
    XO_PM_ACTION_NAMES,
    XO_PM_REWARD_NAMES,
} xo_pm_names;

typedef enum { XO_PM_IS_OTHER, XO_PM_IS_CONSTANT, XO_PM_IS_FORMULA, XO_PM_IS_VARIABLE } xo_pm_role;

typedef struct {
    const xo_pm_token *from;
    const xo_pm_token *to;
} xo_pm_swap;

typedef struct xo_pm_renaming {
    XO_ARRAY(xo_pm_swap) swaps;
    xo_index index;
    const struct xo_pm_renaming *first; /* that of the original, when it too is a copy */
} xo_pm_renaming;

typedef struct xo_pm_symbol {
    xo_pm_names names;
    xo_pm_role role;
    const xo_pm_token *name;
    xo_pm_type type;
    size_t index;                     /* of a variable, an action or a reward structure */
    const struct xo_pm_symbol *owner; /* a variable's module; NULL for a global */
    size_t changed_by;                /* a variable's last update, counted from 1 */
    const xo_pm_token *body;          /* NULL for a constant that has no value */
    const xo_failure *refusal; /* of a malformed definition of its name among the properties */
    bool is_given;             /* by --const or --param */
    bool is_unknown;           /* its index is that of its definition */
    bool in_properties;
    bool is_being_read;
    bool is_used;
    const xo_pm_term *term;              /* the body as last read, */
    const xo_pm_renaming *term_renaming; /* under this renaming */
    const xo_pm_token *original;         /* of a renamed module */
    xo_pm_renaming renaming;
} xo_pm_symbol;

typedef struct {
    const xo_pm_token *at;
    const xo_pm_renaming *renaming; /* may be NULL */
    bool in_properties;
} xo_pm_cursor;

typedef struct {
    xo_pm_model *model;
    xo_context *ctx;
    xo_context *folding; /* whose failures wait until the value is needed */
    XO_ARRAY(xo_pm_token) tokens;
    XO_ARRAY(xo_pm_symbol *) symbols;
    xo_index index;
    xo_pm_cursor cursor;
    int depth;
    size_t updates; /* read so far */
} xo_pm_reader;

/* tokens.c */
bool xo_pm_lex(xo_pm_reader *r, const xo_source *source);
/* Fails at the first stray token from `first` up to `end`. */
bool xo_pm_check_tokens(xo_pm_reader *r, const xo_pm_token *first, const xo_pm_token *end);
/* These two take any token but the first of a source. */
size_t xo_pm_gap_before(const xo_pm_token *token);
bool xo_pm_starts_line(const xo_pm_token *token);
/* A property ends at a semicolon, which this does not pass, or with its line. */
bool xo_pm_check_property_end(xo_pm_reader *r);
const char *xo_pm_unquoted(xo_pm_reader *r, const xo_pm_token *token);
bool xo_pm_is(const xo_pm_token *token, const char *text);
/* The words are separated by single spaces. */
bool xo_pm_is_among(const xo_pm_token *token, const char *words);
bool xo_pm_accept(xo_pm_reader *r, const char *text);
bool xo_pm_expect(xo_pm_reader *r, const char *text);
bool xo_pm_take(const xo_pm_token **out, xo_pm_reader *r, xo_pm_token_kind kind, const char *what);
/* Moves past the next `text`, which must come before the next declaration. */
bool xo_pm_skip_past(xo_pm_reader *r, const char *text);
/* From the token to the last one read. */
xo_span xo_pm_since(const xo_pm_reader *r, const xo_pm_token *first);

/* These record a failure, and are false. */
#define xo_pm_expected(r, what) (xo_pm_fail_expected(r, what), false)
#define xo_pm_unknown(r, names, name) (xo_pm_fail_unknown(r, names, name), false)
#define xo_pm_refuse(r, token, what, cure)                                                         \
    (xo_fail_at((r)->ctx, (token)->span, "%s (%s) is not supported", what, (token)->text) ||       \
     xo_cure((r)->ctx, cure))
void xo_pm_fail_expected(xo_pm_reader *r, const char *what);
void xo_pm_fail_unknown(xo_pm_reader *r, xo_pm_names names, const xo_pm_token *name);

/* symbols.c */
xo_pm_symbol *xo_pm_find(const xo_pm_reader *r, xo_pm_names names, const char *name);
bool xo_pm_declare(xo_pm_symbol **out, xo_pm_reader *r, xo_pm_names names, const xo_pm_token *name);
const xo_pm_token *xo_pm_renamed(const xo_pm_renaming *renaming, const xo_pm_token *name);
/* The meaning of a constant, formula, variable, label or named property that is used at `use`. */
bool xo_pm_meaning(xo_pm_term **out, xo_pm_reader *r, xo_pm_symbol *symbol, xo_span use);
/* Notes a constant, formula or label, and stops at its body or else at its semicolon. Once the name
 * is read, `named` is the symbol that has it, if any, even after a failure. */
bool xo_pm_note_definition(xo_pm_symbol **named, xo_pm_reader *r);
bool xo_pm_note_given_constants(xo_pm_reader *r);
bool xo_pm_note_parameters(xo_pm_reader *r);

/* expressions.c */
/* The value is exact, and fits the type. */
xo_pm_term *xo_pm_literal(xo_pm_reader *r, xo_pm_type type, const xo_number *value, xo_span span);
/* A term that is never folded: a variable, a query or a filter. Its children are `first` and
 * `second`, up to the first NULL. */
bool xo_pm_unfolded(xo_pm_term **out, xo_pm_reader *r, xo_node shape, xo_pm_type type,
                    xo_node *first, xo_node *second);
/* Puts `a & b`, or `!a` when b is NULL, in place of a. */
bool xo_pm_apply_logic(xo_node **a, xo_pm_reader *r, xo_node *b);
/* An int passes for a real. */
bool xo_pm_check_type(xo_pm_reader *r, const xo_pm_term *term, xo_pm_type type);
bool xo_pm_check_constant(xo_pm_reader *r, const xo_pm_term *term);
/* These read an expression. The term is new: no other holds it as a child. */
bool xo_pm_expression(xo_pm_term **out, xo_pm_reader *r);
bool xo_pm_typed(xo_node **out, xo_pm_reader *r, xo_pm_type type);
bool xo_pm_constant(xo_pm_term **out, xo_pm_reader *r, xo_pm_type type);
bool xo_pm_whole_constant(xo_pm_whole *out, xo_pm_reader *r, xo_pm_type type);
bool xo_pm_accept_relation(xo_relation *out, xo_pm_reader *r);

/* properties.c */
bool xo_pm_at_operator(const xo_pm_reader *r);
bool xo_pm_operator(xo_pm_term **out, xo_pm_reader *r);
bool xo_pm_note_properties(xo_pm_reader *r);
bool xo_pm_read_properties(xo_pm_reader *r);
/* Makes the context's failure the property's own. False when it ends the whole run. */
bool xo_pm_refuse_property(xo_pm_property *property, xo_pm_reader *r);

#endif

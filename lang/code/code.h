/* The compiled form: trees whose names are slots and numbers, which sheets and PRISM models both
 * become. It does not change while it runs, so threads share it. */
#ifndef XO_LANG_CODE_CODE_H
#define XO_LANG_CODE_CODE_H

#include "exact/containers.h"
#include "exact/decimal.h"
#include "lang/figure/figure.h"
#include "numeric/number.h"

/* Each comment lists the children, and the other fields that the kind uses. */
typedef enum {
    XO_NODE_NUMBER,   /* number */
    XO_NODE_TRUTH,    /* index: 0 or 1 */
    XO_NODE_TEXT,     /* name: the text */
    XO_NODE_STOP,     /* the value, and in a state's body the statement */
    XO_NODE_INFINITY, /* only as the end of a range */
    XO_NODE_NAME,     /* arguments; name. Resolving turns it into one of the next four. */
    XO_NODE_LOCAL,    /* index: its slot in the frame */
    XO_NODE_DEFINED,  /* arguments; index: the definition */
    XO_NODE_BUILTIN,  /* one argument or NULL for each parameter; builtin */
    XO_NODE_REWARD,   /* index: the reward, or XO_STEPS */
    XO_NODE_NEGATE,   /* operand */
    XO_NODE_ADD,      /* left, right; so too the next four */
    XO_NODE_SUBTRACT,
    XO_NODE_MULTIPLY,
    XO_NODE_DIVIDE,
    XO_NODE_POWER,
    XO_NODE_COMPARE, /* two or more operands, each after the first with its relation */
    XO_NODE_NOT,     /* operand */
    XO_NODE_AND,     /* left, right */
    XO_NODE_OR,      /* left, right */
    XO_NODE_IF,      /* condition, then, else; in a state's body the else may be missing */
    XO_NODE_LIST,    /* items */
    XO_NODE_INDEX,   /* list, index */
    XO_NODE_MEMBER,  /* item, list */
    XO_NODE_RANGE,   /* first, last and perhaps step */
    XO_NODE_LOOP,    /* body, clauses; as a value it is the list of the body's values */
    XO_NODE_CLAUSE,  /* range or list, then see xo_clause_test; name, index: the item's slot */
    XO_NODE_PATTERN, /* if bracketed, a pattern for each item of a list; else name, index: its slot
                      */
    XO_NODE_GOAL,    /* a state whose arguments are new locals, and a test on them */
    /* Only in the body of a state: */
    XO_NODE_BLOCK,  /* statements */
    XO_NODE_LET,    /* value; name, index: its slot */
    XO_NODE_EARN,   /* amount; name, index: the reward */
    XO_NODE_ARROW,  /* chance or NULL for else, target, earnings */
    XO_NODE_CHOICE, /* block, arguments; name, index: its place among the sheet's choices */
    /* Only in a PRISM property, whose checker evaluates them for many states at once: */
    XO_NODE_QUERY,  /* conditions; index: the query of the model */
    XO_NODE_FILTER, /* property and perhaps a condition; index: its xo_pm_filter */
    XO_NODE_KINDS
} xo_node_kind;

typedef struct xo_node {
    xo_node_kind kind;
    xo_span span;
    struct xo_node **children;
    size_t count;
    const char *name;
    uint32_t index;
    uint32_t height; /* of the tree below it as it was parsed, which bounds any recursion */
    const xo_number *number;
    const struct xo_builtin *builtin;
    bool bracketed;       /* a name has ( ) after it, or a loop or range has [ ] around it */
    bool parenthesized;   /* a loop has ( ) around it, and so is one value */
    const char *label;    /* of a named argument */
    xo_relation relation; /* to the operand before it */
    xo_span grouping;     /* of a call: something like 2,454 among its arguments, if any */
    bool spaced;          /* of a call: some comma in it has a space after it */
    bool replaces; /* of a loop's variable and its uses: it stands in for the definition of its name
                    */
} xo_node;

static inline bool xo_is_minus_infinity(const xo_node *node) {
    return node->kind == XO_NODE_NEGATE && node->children[0]->kind == XO_NODE_INFINITY;
}

/* A clause with an `if` or a pattern has these children too, of which the first two may be NULL. */
enum { XO_CLAUSE_TEST = 1, XO_CLAUSE_PATTERN, XO_CLAUSE_VARIABLES };

static inline xo_node *xo_clause_test(const xo_node *clause) {
    return clause->count > 1 ? clause->children[XO_CLAUSE_TEST] : NULL;
}

static inline xo_node *xo_clause_pattern(const xo_node *clause) {
    return clause->count > 1 ? clause->children[XO_CLAUSE_PATTERN] : NULL;
}

/* The variables of a clause are the names in its pattern, or else the clause itself. */
static inline size_t xo_clause_variable_count(const xo_node *clause) {
    return xo_clause_pattern(clause) ? clause->count - XO_CLAUSE_VARIABLES : 1;
}

static inline const xo_node *xo_clause_variable(const xo_node *clause, size_t position) {
    return xo_clause_pattern(clause) ? clause->children[XO_CLAUSE_VARIABLES + position] : clause;
}

/* An expression or a state's body, with the slots that evaluating it needs. */
typedef struct {
    xo_node *root;
    uint32_t slots;
    uint32_t free_slots; /* the first ones: parameters, or the free variables of an assumption */
} xo_formula;

typedef struct {
    const char *name;
    xo_span span;
    xo_node **parameters; /* names */
    size_t parameter_count;
    xo_formula body; /* with no root for an unknown */
    bool is_state;
    bool used;
    bool varies;    /* a variable may stand in for it, or for something that it rests on */
    bool uncertain; /* it rests on a rounded input */
    bool symbolic;  /* it is an unknown, or rests on one */
} xo_definition;

typedef struct {
    const char *name;
    bool has_grid;
    xo_grid grid;
    bool percent;
} xo_column_style;

/* Of a table, whose formula is a loop over the list of its columns. */
typedef struct {
    const xo_column_style *styles;
    const xo_node *across; /* the clause that goes across the top, or NULL */
} xo_layout;

typedef enum {
    XO_STATEMENT_SHOW,
    XO_STATEMENT_CLAIM,
    XO_STATEMENT_PROVE,
    XO_STATEMENT_TABLE,
    XO_STATEMENT_PLOT
} xo_statement_kind;

typedef struct {
    xo_statement_kind kind;
    int line;
    xo_formula formula;
    const char *text;    /* the expression on one line */
    const char *printed; /* a claim's figure, or NULL */
    xo_figure *figure;
    xo_layout layout;
} xo_statement;

typedef struct {
    xo_source source;
    const xo_source *by; /* the first sheet to include it */
} xo_included;

/* A call of rounded or between, which has this one's place in the sheet as its index. */
typedef struct {
    const char *name;        /* NULL unless it is all of a definition, or of an item of one */
    const xo_figure *figure; /* NULL unless it has one */
    xo_figure *own_figure;
    uint32_t turn_slot; /* counts the turns of its loop, each with its own input; or XO_ABSENT */
    slong turn;         /* with no such slot, whoever changes the figure may set this */
} xo_input_site;

struct xo_value;
struct xo_frame;

/* Gives the value of a node that the machine has left on meeting a random value. `known` holds the
 * values of its first `count` children, or an empty one for a child that has not been run. For a
 * loop it holds the value of the first clause. */
typedef bool (*xo_random_runner)(struct xo_value *out, const xo_node *node,
                                 const struct xo_value *known, size_t count,
                                 struct xo_frame *frame);

/* A zeroed one is empty. The sources that it was parsed from outlive it. */
typedef struct {
    XO_ARRAY(xo_definition) definitions;
    XO_ARRAY(xo_statement) statements;
    XO_ARRAY(xo_formula) assumptions;
    XO_ARRAY(const char *) assumption_texts; /* of each, on one line */
    XO_ARRAY(xo_input_site) input_sites;
    XO_ARRAY(const char *) rewards;
    XO_ARRAY(const char *) choices;
    XO_ARRAY(xo_number *) numbers;
    XO_ARRAY(xo_included *) included;
    XO_ARRAY(const xo_node *) words; /* every name and text, also of what was replaced or dropped */
    const char *encoding;            /* of the files that it names; NULL for UTF-8 */
    struct xo_datasets *datasets;    /* the tables that it has read, which the run owns */
    xo_random_runner run_random;     /* which comes with the built-ins that make random values */
    xo_index definition_index;
    xo_arena arena;
} xo_sheet;

void xo_sheet_clear(xo_sheet *sheet);

/* Keeps only the first `kept` statements. */
void xo_sheet_drop_statements(xo_sheet *sheet, size_t kept);

/* These two give XO_ABSENT for a name that the sheet does not have. */
uint32_t xo_sheet_definition(const xo_sheet *sheet, const char *name);
uint32_t xo_sheet_reward(const xo_sheet *sheet, const char *name);

void xo_sheet_define(xo_sheet *sheet, const xo_definition *definition);
const char *xo_sheet_keep(xo_sheet *sheet, const char *bytes, size_t length);

/* A zero that the sheet keeps, to be given a value. */
xo_number *xo_sheet_number(xo_sheet *sheet);

/* Copies the children, or leaves them NULL when `children` is. */
xo_node *xo_node_new(xo_sheet *sheet, xo_node_kind kind, xo_span span, xo_node *const *children,
                     size_t count);

/* Whether the resolved expression reads the variable in that slot. NULL reads none. */
bool xo_uses_variable(const xo_node *node, uint32_t slot);

#endif

/* A PRISM model and its properties, with every name resolved and every type checked. Constants
 * are folded, and formulas, labels and renamed modules are expanded. */
#ifndef XO_LANG_PRISM_MODEL_H
#define XO_LANG_PRISM_MODEL_H

#include "lang/text/source.h"
#include "numeric/number.h"

typedef enum { XO_PM_BOOL, XO_PM_INT, XO_PM_REAL } xo_pm_type;

/* Each comment lists the operands, and the other fields that the kind uses. */
typedef enum {
    XO_PM_WHOLE,    /* whole: an int, or 0 or 1 for a bool */
    XO_PM_NUMBER,   /* number: a real, which is exact */
    XO_PM_VARIABLE, /* whole: its index */
    XO_PM_NOT,      /* operand; so too the next four */
    XO_PM_NEGATE,
    XO_PM_FLOOR,
    XO_PM_CEIL,
    XO_PM_ROUND,
    XO_PM_AND, /* left, right; so too all down to XO_PM_COMPARE */
    XO_PM_OR,
    XO_PM_IMPLIES,
    XO_PM_IFF,
    XO_PM_ADD,
    XO_PM_SUBTRACT,
    XO_PM_MULTIPLY,
    XO_PM_DIVIDE,
    XO_PM_POW,
    XO_PM_MOD,
    XO_PM_LOG,
    XO_PM_MIN,
    XO_PM_MAX,
    XO_PM_COMPARE, /* relation */
    XO_PM_IF,      /* condition, then, else */
    /* Only in properties: */
    XO_PM_INITIAL,  /* the label "init" */
    XO_PM_DEADLOCK, /* the label "deadlock" */
    XO_PM_QUERY,    /* query: a bool when it has a threshold, and else a real */
    XO_PM_FILTER,   /* property, states or NULL; filter */
} xo_pm_kind;

typedef enum {
    XO_PM_FILTER_MIN,
    XO_PM_FILTER_MAX,
    XO_PM_FILTER_COUNT,
    XO_PM_FILTER_SUM,
    XO_PM_FILTER_AVG,
    XO_PM_FILTER_FIRST,
    XO_PM_FILTER_RANGE,
    XO_PM_FILTER_FORALL,
    XO_PM_FILTER_EXISTS,
    XO_PM_FILTER_STATE,
} xo_pm_filter;

typedef struct xo_pm_expr {
    xo_pm_kind kind;
    xo_pm_type type;
    xo_span span;
    const struct xo_pm_expr *operands[3];
    slong whole;
    const xo_number *number;
    xo_relation relation;
    xo_pm_filter filter;
    const struct xo_pm_query *query;
} xo_pm_expr;

typedef enum {
    XO_PM_UNTIL,      /* P [ left U right ]; F has no left */
    XO_PM_ALWAYS,     /* P [ !(left U !right) ]; G has no left */
    XO_PM_NEXT,       /* P [ X right ] */
    XO_PM_EARNED,     /* R [ F right ], and T */
    XO_PM_CUMULATIVE, /* R [ C<=most_steps ] */
    XO_PM_STEADY,     /* S [ right ] */
    XO_PM_RATE,       /* R [ S ] */
} xo_pm_path;

enum { XO_PM_UNBOUNDED = -1, XO_PM_STEPS = -1 };

typedef struct xo_pm_query {
    xo_pm_path path;
    int sense; /* -1 for min, 1 for max, and 0 when it is not written */
    const xo_pm_expr *left;
    const xo_pm_expr *right;
    slong least_steps;          /* 0 unless a lower bound is written */
    slong most_steps;           /* or XO_PM_UNBOUNDED */
    slong rewards;              /* the index of the structure, or XO_PM_STEPS for T */
    const xo_number *threshold; /* NULL for =? */
    xo_relation relation;
} xo_pm_query;

typedef struct {
    const char *name;
    xo_pm_type type;
    slong low, high, initial;
} xo_pm_variable;

typedef struct {
    size_t variable;
    const xo_pm_expr *value;
} xo_pm_assignment;

typedef struct {
    const xo_pm_expr *chance;
    XO_ARRAY(xo_pm_assignment) assignments;
} xo_pm_update;

enum { XO_PM_SILENT = -1 };

typedef struct {
    xo_span span;
    size_t module;
    slong action; /* its index, or XO_PM_SILENT */
    const xo_pm_expr *guard;
    XO_ARRAY(xo_pm_update) updates;
} xo_pm_command;

typedef struct {
    bool on_action; /* else it is earned in a state */
    slong action;
    const xo_pm_expr *guard;
    const xo_pm_expr *amount;
} xo_pm_reward;

typedef struct {
    const char *name; /* may be NULL */
    XO_ARRAY(xo_pm_reward) items;
} xo_pm_rewards;

typedef struct {
    const char *text;          /* its name if it has one, and else itself on one line */
    const xo_pm_expr *root;    /* NULL when it could not be read, */
    const xo_failure *refusal; /* for this reason */
} xo_pm_property;

/* A zeroed one is empty. The sources that it was read from outlive it. */
typedef struct {
    bool has_choices; /* an mdp */
    XO_ARRAY(const char *) modules;
    XO_ARRAY(const char *) actions;
    XO_ARRAY(xo_pm_variable) variables;
    XO_ARRAY(xo_pm_command) commands; /* module by module */
    XO_ARRAY(xo_pm_rewards) rewards;
    const xo_pm_expr *initial; /* of init ... endinit; NULL when each variable has its own */
    XO_ARRAY(xo_pm_property) properties;
    XO_ARRAY(xo_number *) numbers;
    xo_arena arena;
} xo_pm_model;

typedef struct {
    const xo_source *model;
    const xo_source *properties; /* each holds any number, as a properties file does */
    size_t property_count;
    const xo_source *constants; /* each as in N=16,MAX=2 */
    size_t constant_count;
} xo_pm_input;

/* The model starts zeroed, and is cleared after a failure too. No expression in it is higher than
 * XO_MOST_PRISM_HEIGHT. A constant part with no exact value, such as 1/0, is left unfolded.
 * A property that cannot be read is a failure only when no other can. */
bool xo_pm_read(xo_pm_model *model, const xo_pm_input *input, xo_context *ctx);
void xo_pm_model_clear(xo_pm_model *model);

#endif

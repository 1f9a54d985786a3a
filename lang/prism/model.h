/* A PRISM model and its properties, compiled. Every type is checked, constants are folded, and
 * formulas, labels and renamed modules are expanded. Variable i is slot i of one frame. */
#ifndef XO_LANG_PRISM_MODEL_H
#define XO_LANG_PRISM_MODEL_H

#include "lang/machine/machine.h"

typedef enum { XO_PM_BOOL, XO_PM_INT, XO_PM_REAL } xo_pm_type;

/* The labels "init" and "deadlock" have the slots that follow those of the variables. */
enum { XO_PM_INITIAL, XO_PM_DEADLOCK, XO_PM_LABEL_SLOTS };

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

typedef struct {
    xo_pm_path path;
    int sense; /* -1 for min, 1 for max, and 0 when it is not written */
    xo_node *left;
    xo_node *right;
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
    xo_node *value;
} xo_pm_assignment;

typedef struct {
    xo_node *chance;
    XO_ARRAY(xo_pm_assignment) assignments;
} xo_pm_update;

enum { XO_PM_SILENT = -1 };

typedef struct {
    xo_span span;
    size_t module;
    slong action; /* its index, or XO_PM_SILENT */
    xo_node *guard;
    XO_ARRAY(xo_pm_update) updates;
} xo_pm_command;

typedef struct {
    bool on_action; /* else it is earned in a state */
    slong action;
    xo_node *guard;
    xo_node *amount;
} xo_pm_reward;

typedef struct {
    const char *name; /* may be NULL */
    XO_ARRAY(xo_pm_reward) items;
} xo_pm_rewards;

typedef struct {
    const char *text;          /* its name if it has one, and else itself on one line */
    xo_node *root;             /* NULL when it could not be read, */
    const xo_failure *refusal; /* for this reason */
    xo_pm_type type;
} xo_pm_property;

/* A zeroed one is empty. The sources that it was read from outlive it. */
typedef struct {
    bool has_choices; /* an mdp */
    XO_ARRAY(const char *) modules;
    XO_ARRAY(const char *) actions;
    XO_ARRAY(xo_pm_variable) variables;
    XO_ARRAY(xo_pm_command) commands; /* module by module */
    XO_ARRAY(xo_pm_rewards) rewards;
    xo_node *initial; /* of init ... endinit; NULL when each variable has its own */
    XO_ARRAY(xo_pm_property) properties;
    XO_ARRAY(xo_pm_query) queries;
    xo_sheet code; /* keeps the nodes, numbers and names; its only definitions are the unknowns */
} xo_pm_model;

typedef struct {
    const xo_source *model;
    const xo_source *properties; /* each holds any number, as a properties file does */
    size_t property_count;
    const xo_source *constants; /* each as in N=16,MAX=2 */
    size_t constant_count;
    const xo_source *parameters; /* each as in p,q: constants that are left unknown */
    size_t parameter_count;
    bool in_table; /* each property must have one result */
} xo_pm_input;

/* The model starts zeroed, and is cleared after a failure too. No expression in it is higher than
 * XO_MOST_PRISM_HEIGHT. A constant part with no exact value, such as 1/0, is left unfolded.
 * A property that cannot be read is a failure only when no other can. */
bool xo_pm_read(xo_pm_model *model, const xo_pm_input *input, xo_context *ctx);
void xo_pm_model_clear(xo_pm_model *model);

/* PRISM's functions. Division is one, so that its failure is placed at the whole quotient. */
extern const xo_builtin XO_PM_MIN, XO_PM_MAX, XO_PM_FLOOR, XO_PM_CEIL, XO_PM_ROUND, XO_PM_MOD,
    XO_PM_LOG, XO_PM_DIVIDE;

/* These give their argument, or refuse it: the negative exponent of an int, and an int past 64
 * bits. The machine's own integers have no such limits. */
extern const xo_builtin XO_PM_EXPONENT, XO_PM_INT64;

/* Runs a node that has no query or filter in it, and gives a truth as 0 or 1. */
bool xo_pm_evaluate(xo_number *out, const xo_node *node, xo_frame *frame);

/* Runs the node's own operation, with `a` and `b` in place of its children and a truth as 0 or 1.
 * It is no `and`, `or` or `if`, and `b` is NULL for one child. The output may alias an input. */
bool xo_pm_apply(xo_number *out, const xo_node *node, const xo_number *a, const xo_number *b,
                 xo_context *ctx);

/* The least and greatest index of a variable in the expression; first > last when it has none. */
typedef struct {
    slong first, last;
} xo_pm_reads;
xo_pm_reads xo_pm_variables_read(const xo_node *node);

#endif

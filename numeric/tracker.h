/* Following how numbers depend on quantities that vary: rounded inputs, or unknowns.
 *
 * While the context has a tracker, arithmetic on a number with the doubt XO_VARIED goes to it. The
 * tracker keeps a *term* for the result, such as its slopes or its formula, and gives out a ball
 * that holds all its values, whose step names the term. Code that knows nothing of this reads the
 * ball, and so gives a right result that merely has no term. */
#ifndef XO_NUMERIC_TRACKER_H
#define XO_NUMERIC_TRACKER_H

#include "numeric/operators.h"
#include "numeric/trace.h"

/* x[i] = b[i] + the sum of chance * x[column] over the entries of row i. */
typedef struct {
    uint32_t row;
    uint32_t column;
    const xo_number *chance;
} xo_equation_entry;

typedef struct {
    size_t count;
    xo_number *x;
    const xo_number *b;
    const xo_equation_entry *entries; /* row after row */
    size_t entry_count;
    char *const *names; /* NULL, or that of each row's state */
} xo_linear_equations;

/* It never rises, or never falls, from 0 to `greatest`, which is NULL for no end. */
typedef struct {
    bool (*value)(xo_number *out, const xo_number *x, const void *data, xo_context *ctx);
    const void *data;
    const xo_number *greatest;
} xo_monotone_function;

typedef struct xo_tracker xo_tracker;

enum { XO_MOST_FORKS = 4 };

/* A term is the tracker's own data. */
typedef struct {
    /* For a number that has none. NULL on failure. */
    void *(*term_of)(xo_tracker *, const xo_number *x, xo_context *);
    /* Gives `out` a term with xo_tracker_give, or makes it a plain number. `b` may be NULL. */
    bool (*operate)(xo_number *out, xo_tracker *, const xo_arithmetic_rule *, void *a, void *b,
                    xo_context *);
    xo_signs (*signs)(xo_tracker *, void *term, xo_context *);
    /* Leaves out the values at which the term has any other sign, if it can. */
    bool (*restrict_signs)(xo_tracker *, void *term, xo_signs, xo_context *);
    /* NULL, or told that x solves the equations, in which play is sure to leave. */
    void (*solved)(xo_tracker *, const xo_linear_equations *, xo_context *);
    /* NULL, or told that x is the sum of P(n) base^n over all n >= 0. With no coefficients, x is
     * some other closed form. */
    void (*summed)(xo_tracker *, xo_number *x, const xo_number *base, const xo_number *coefficients,
                   size_t count, xo_context *);
    /* out = f(x), where `derivative` is f'(x). A formal tracker is not asked. */
    bool (*through)(xo_number *out, xo_tracker *, const xo_monotone_function *f, const xo_number *x,
                    const xo_number *derivative, xo_context *);
    /* NULL, or gives a tail of the incomplete gamma function, or with `b` of the beta function. */
    bool (*incomplete)(xo_number *out, xo_tracker *, bool upper, const xo_number *x,
                       const xo_number *a, const xo_number *b, xo_context *);
} xo_tracker_rules;

typedef struct {
    xo_number shown; /* a term's ball, a constant, or the result of an operation */
    void *term;      /* NULL for an operation */
    const xo_arithmetic_rule *rule;
    void *operands[2];
} xo_tracker_entry;

struct xo_tracker {
    const xo_tracker_rules *rules;
    bool strict;   /* a varied number with no term is of no use */
    bool formal;   /* its balls say nothing, so an engine must follow the terms or refuse */
    bool analytic; /* a formal one with rules for all of xo_operator, also where a count varies */
    double room;   /* the most operations that an engine should follow term by term */
    bool sure;     /* the engine at work divides by no zero, and will call `solved` */
    bool wary; /* an engine is at work whose balls may vary, though their doubt does not say so */
    bool violated;       /* a demand failed for all values */
    uint32_t turns;      /* bit i is the way to take at the i-th comparison that is left open */
    int forks;           /* such comparisons so far; below 0 if none may be left open */
    xo_failure *refusal; /* of a strict one: NULL, or why a sum or a product first got no term */
    xo_step first;       /* the step of entry 0 */
    XO_ARRAY(xo_tracker_entry) entries;
    xo_index index;
    xo_tracker *outer;
    xo_context *ctx;
};

/* Between these two the tracker is the context's, and no steps are recorded. */
void xo_tracker_begin(xo_tracker *tracker, const xo_tracker_rules *rules, xo_context *ctx);
void xo_tracker_end(xo_tracker *tracker, xo_context *ctx);

static inline bool xo_tracks(xo_doubt doubt, const xo_context *ctx) {
    return (doubt & XO_VARIED) && ctx->tracker;
}

static inline bool xo_is_formula(const xo_number *x, const xo_context *ctx) {
    return xo_tracks(x->doubt, ctx) && ctx->tracker->formal;
}

/* Whether an engine should follow these numbers term by term, with about so many operations. */
static inline bool xo_tracks_within(xo_doubt doubt, double operations, const xo_context *ctx) {
    return xo_tracks(doubt, ctx) && operations <= ctx->tracker->room;
}

/* Fails if the tracker is formal and the numbers vary. `what` is the subject of "has no formula".
 */
bool xo_require_plain(xo_doubt doubt, const char *what, xo_context *ctx);

/* Gives what it was, for the caller to put back. */
static inline bool xo_tracker_be_wary(bool wary, const xo_context *ctx) {
    const bool was = ctx->tracker && ctx->tracker->wary;
    if (ctx->tracker) {
        ctx->tracker->wary = wary;
    }
    return was;
}

/* The caller puts the tracker back. */
static inline xo_tracker *xo_tracker_suspend(xo_context *ctx) {
    xo_tracker *tracker = ctx->tracker;
    ctx->tracker = NULL;
    return tracker;
}

void xo_tracker_give(xo_number *out, xo_tracker *tracker, void *term, const arb_t ball);

/* The tracker, this one or one around it, that gave x; NULL if none did. */
xo_tracker *xo_tracker_of(xo_tracker *tracker, const xo_number *x);

/* Gives `ok`. A failure that came of a number with no term becomes the reason why it has none. */
bool xo_tracker_explain(bool ok, const xo_tracker *tracker, xo_context *ctx);

/* The term of any number. NULL on failure. */
void *xo_tracker_term(const xo_number *x, xo_context *ctx);

/* Does the operation, through the tracker or as one step of the trace where the context has either.
 * `b` is NULL for a function of one number. */
bool xo_operate(xo_number *out, const xo_arithmetic_rule *rule, const xo_number *a,
                const xo_number *b, xo_context *ctx);

/* The rule's own function, with no tracker. */
bool xo_apply_plainly(xo_number *out, const xo_arithmetic_rule *rule, const xo_number *a,
                      const xo_number *b, xo_context *ctx);

/* After a comparison has failed: whether the tracker takes one of the two ways, to come back for
 * the other. */
bool xo_tracker_fork(bool *truth, xo_context *ctx);

#endif

/* From a formula to its normal form, which has the same value wherever the facts hold and the
 * formula has a value. With numbers for all variables and unknowns, this is exact evaluation.
 *
 * Ranges, definitions, powers and factorials are all unrolled as far as the facts allow, so that
 * those at n and at n + 1 end in the same atoms. */
#ifndef XO_PROOFS_INDUCTION_NORMAL_H
#define XO_PROOFS_INDUCTION_NORMAL_H

#include "proofs/problem.h"
#include "symbolic/signs.h"

/* Ways to write the same thing; a proof tries each. */
typedef enum {
    XO_STYLE_PLAIN,
    XO_STYLE_PASCAL,     /* binomials by Pascal's rule, not by factorials */
    XO_STYLE_LOWER_ENDS, /* first terms come out of ranges too */
    XO_STYLE_CLOSED,     /* sums of a polynomial times a power are worked out */
    XO_STYLE_MIRRORED,   /* a sum is the mean of itself and its reverse, both counted from 0 */
    XO_STYLE_TELESCOPED, /* a sum whose terms have other variables stays whole, and is listed */
    XO_STYLES,
} xo_nf_style;

typedef struct {
    uint32_t symbol;
    xo_nf **arguments;
    const xo_fact *facts;
    xo_nf *value;
} xo_nf_call;

/* The values of the variables, the innermost first. */
typedef struct xo_nf_scope {
    uint32_t variable;
    xo_nf *value;
    const struct xo_nf_scope *next;
} xo_nf_scope;

/* Numbers in place of the unknowns, as in the search for a counterexample. */
typedef struct {
    xo_nf *(*value)(xo_algebra *, uint32_t unknown, xo_nf *const *arguments);
    /* Sees each endless range first, since its terms are never evaluated one by one. */
    void (*check_endless)(xo_algebra *, const xo_expr *range, const xo_nf_scope *scope);
} xo_valuation;

/* What the index of a sum, a product or a limit runs over. */
typedef struct {
    const xo_expr *expr;
    const xo_nf_scope *scope;
    xo_nf *first;
    xo_nf *last;   /* NULL for no end */
    xo_nf *origin; /* unless it is NULL, the term at i is the body at origin + direction * i */
    slong direction;
    int index; /* its variable, once it is opened */
} xo_nf_range;

typedef struct {
    xo_nf_range range;
    xo_nf *value;
} xo_nf_sum;

/* The state of one attempt. */
typedef struct {
    xo_algebra algebra; /* first, so that the two have one address */
    const xo_problem *problem;
    xo_nf_style style;
    xo_valuation *valuation; /* NULL while the unknowns are atoms */
    XO_ARRAY(xo_nf_call) calls;
    XO_ARRAY(xo_nf_sum) sums; /* that XO_STYLE_TELESCOPED has listed */
    int depth;                /* of the formulas being worked on */
    bool assuming;            /* an assumption is being worked on */
} xo_reasoning;

/* An algebra for the problem, with no facts yet, that may spend that much work. */
xo_algebra *xo_reasoning_begin(const xo_problem *problem, slong work);
xo_algebra *xo_reasoning_begin_within(const xo_problem *problem, xo_algebra_limits most);
void xo_reasoning_end(xo_algebra *a);

/* Here and below, the algebra is one that xo_reasoning_begin gave. */
static inline xo_reasoning *xo_reasoning_of(xo_algebra *a) {
    return (xo_reasoning *)a;
}

/* Counts one more level of nesting, which xo_ascend ends. False if there is trouble. */
bool xo_descend(xo_algebra *a);

static inline void xo_ascend(xo_algebra *a) {
    xo_reasoning_of(a)->depth--;
}

const xo_nf_scope *xo_bind(xo_algebra *a, uint32_t variable, xo_nf *value, const xo_nf_scope *next);
const xo_nf_scope *xo_bind_parameters(xo_algebra *a, uint32_t definition, xo_nf *const *arguments);

xo_nf *xo_normal(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope);

/* The left side of a comparison less its right. */
xo_nf *xo_normal_gap(xo_algebra *a, const xo_expr *comparison, const xo_nf_scope *scope);

/* Gives x, after giving up unless it is shown to be whole. `what` names it. */
xo_nf *xo_need_whole(xo_algebra *a, xo_nf *x, const char *what);

/* The same for each argument of an unknown, or of a definition that takes whole ones. */
void xo_need_whole_arguments(xo_algebra *a, const xo_expr *call, xo_nf *const *arguments);

xo_nf_range xo_nf_range_of(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope);

/* The scope of the body, with a new variable for the index. The caller puts a->known back. */
const xo_nf_scope *xo_nf_range_open(xo_algebra *a, xo_nf_range *range);

xo_nf *xo_nf_range_term(xo_algebra *a, const xo_nf_range *range, xo_nf *at);

#endif

/* From a formula to its normal form, which has the same value wherever the facts hold and the
 * formula has a value. With numbers for all variables and unknowns, this is exact evaluation.
 *
 * Ranges, definitions, powers and factorials are all unrolled as far as the facts allow, so that
 * those at n and at n + 1 end in the same atoms. That needs signs, and signs need the normal forms
 * of the assumptions, so the two are one module. */
#ifndef XO_PROOFS_INDUCTION_NORMAL_H
#define XO_PROOFS_INDUCTION_NORMAL_H

#include "proofs/induction/proof.h"
#include "proofs/problem.h"
#include "symbolic/algebra.h"

/* A set of the signs that a value may have. */
typedef unsigned xo_signs;
enum { XO_NEGATIVE = 1, XO_ZERO = 2, XO_POSITIVE = 4, XO_ANY_SIGN = 7 };

typedef struct xo_fact {
    xo_nf *form;
    xo_signs signs;
    const struct xo_fact *next;
} xo_fact;

/* Saved and put back around each range or branch. */
typedef struct {
    const xo_fact *facts;
    int open; /* indices in use */
} xo_knowledge;

/* Ways to write the same thing; a proof tries each. */
typedef enum {
    XO_STYLE_PLAIN,
    XO_STYLE_PASCAL,     /* binomials by Pascal's rule, not by factorials */
    XO_STYLE_LOWER_ENDS, /* first terms come out of ranges too */
    XO_STYLE_CLOSED,     /* sums of a polynomial times a power are worked out */
    XO_STYLES,
} xo_nf_style;

typedef struct {
    uint32_t symbol;
    xo_nf **arguments;
    const xo_fact *facts;
    xo_nf *value;
} xo_nf_call;

/* The state of one attempt, which its algebra points to. */
typedef struct xo_reasoning {
    const xo_problem *problem;
    xo_knowledge known;
    xo_nf_style style;
    struct xo_trial *trial; /* values for the unknowns, in the search for a counterexample */
    XO_ARRAY(xo_nf_call) calls;
    int depth;        /* of the formulas being worked on */
    bool wants_signs; /* recursions are to be shown positive, where they are */
    bool assuming;    /* an assumption is being worked on */
} xo_reasoning;

/* An algebra for the problem, with no facts yet, that may spend that much work. */
xo_algebra *xo_reasoning_begin(const xo_problem *problem, slong work);
void xo_reasoning_end(xo_algebra *a);

enum {
    XO_NOT_NEGATIVE = XO_ZERO | XO_POSITIVE,
    XO_NOT_POSITIVE = XO_ZERO | XO_NEGATIVE,
    XO_NOT_ZERO = XO_NEGATIVE | XO_POSITIVE,
};

/* The signs of left - right for which the relation holds. */
xo_signs xo_relation_signs(xo_relation relation);

/* Whether x is proved to have one of these signs. */
bool xo_nf_is(xo_algebra *a, xo_nf *x, xo_signs signs);

/* Whether low <= high is proved. */
bool xo_nf_at_most(xo_algebra *a, xo_nf *low, xo_nf *high);

/* Adds a fact. False when it is proved impossible. */
bool xo_suppose(xo_algebra *a, xo_nf *x, xo_signs signs);

/* A new variable from first to last, either of which may be NULL. */
int xo_open_index(xo_algebra *a, const char *name, xo_nf *first, xo_nf *last);

/* What the assumptions or its meaning say of the atom, followed by all the facts in force. */
const xo_fact *xo_atom_facts(xo_algebra *a, int atom);

enum { XO_MOST_POINTS = 16 };

typedef struct {
    uint32_t symbol;
    slong arguments[XO_MOST_POINT_ARGUMENTS];
    const fmpq *value;
} xo_point;

/* Values on trial for the unknowns. A function has one value at all arguments but those in a short
 * table. */
typedef struct xo_trial {
    const xo_problem *problem;
    XO_ARRAY(fmpq) choices; /* the simplest first */
    const fmpq **usual;     /* by symbol; NULL until it is chosen */
    bool *used;             /* by symbol: the statement asked for it */
    xo_point points[XO_MOST_POINTS];
    size_t point_count;
    bool noting;   /* what is asked for is added to the table */
    bool overflow; /* the table had no room for some of it */
    bool varied;   /* the table holds other values than the usual ones */
    bool unchosen; /* an unknown with no value yet was asked for */
    slong work;    /* that is left */
} xo_trial;

void xo_trial_empty_table(xo_trial *trial);

/* The values of the variables, the innermost first. */
typedef struct xo_nf_scope {
    uint32_t variable;
    xo_nf *value;
    const struct xo_nf_scope *next;
} xo_nf_scope;

const xo_nf_scope *xo_bind(xo_algebra *a, uint32_t variable, xo_nf *value, const xo_nf_scope *next);

xo_nf *xo_normal(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope);

/* The left side of a comparison less its right. */
xo_nf *xo_normal_gap(xo_algebra *a, const xo_expr *comparison, const xo_nf_scope *scope);

/* Gives x, after giving up unless it is shown to be whole. `what` names it. */
xo_nf *xo_need_whole(xo_algebra *a, xo_nf *x, const char *what);

/* Gives up unless the formula is shown to have a value wherever the facts hold. */
void xo_need_defined(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope);

#endif

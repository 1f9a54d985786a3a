/* Rational functions in several unknowns, as normal forms. The unknowns, called atoms, stand for
 * variables and for whatever is not arithmetic. Forms never change, and live as long as their
 * algebra.
 *
 * Trouble spreads as NaN does: after it, every operation gives some form that means nothing, and no
 * sign is known. So a caller asks only once, before it draws a conclusion. */
#ifndef XO_SYMBOLIC_ALGEBRA_H
#define XO_SYMBOLIC_ALGEBRA_H

#include "symbolic/expr.h"

#include <flint/fmpq_mpoly.h>

/* The first atoms are whole-number variables: those of the statement, then the indices of the
 * ranges that are being worked on, then those bound inside atoms. */
enum {
    XO_FIRST_OPEN = 6,
    XO_FIRST_BOUND = 18,
    XO_VARIABLES = 24,
    XO_MOST_ATOMS = 128,
};

enum { XO_SMALL_BITS = 30 };

/* A normal form. */
typedef struct xo_nf xo_nf;

typedef struct {
    xo_nf *base;
    slong exponent;
} xo_nf_factor;

typedef struct {
    xo_nf *constant;
    xo_nf_factor *items;
    size_t count;
} xo_nf_factors;

struct xo_nf {
    fmpq_mpoly_t top;
    fmpq_mpoly_t bottom;   /* monic, coprime to the top, and not 0 wherever the form is in use */
    uint32_t variables;    /* a bit for each that is free in it, inside atoms too */
    int height;            /* how deeply sums and products nest in it */
    fmpq *value;           /* NULL unless it is constant */
    xo_nf_factors factors; /* once asked for */
};

/* Like an expression, with forms for operands. */
typedef struct {
    xo_expr_kind kind;
    uint32_t symbol; /* of a sum or a product: only the name of its index */
    xo_nf **parts;
    size_t count;
    int index; /* the variable that a sum or a product binds */
    xo_nf *form;
} xo_nf_atom;

typedef enum {
    XO_TROUBLE_NONE,
    XO_TROUBLE_BRANCH,    /* the facts do not decide a condition */
    XO_TROUBLE_UNSHOWN,   /* something needed could not be shown */
    XO_TROUBLE_UNDEFINED, /* a formula has no value */
    XO_TROUBLE_LIMIT,
} xo_trouble;

/* What is known of the atoms (symbolic/signs.h). Saved and put back around each range or branch. */
typedef struct {
    const struct xo_fact *facts;
    int open; /* indices in use */
} xo_knowledge;

/* Work is in units of about what arithmetic on two short constants takes. */
typedef struct {
    slong work;
    int terms;
    int degree;
    int atoms; /* at most XO_MOST_ATOMS; fewer make each term smaller */
} xo_algebra_limits;

typedef struct xo_algebra {
    const xo_expr_pool *pool; /* of the symbols that atoms name */
    fmpq_mpoly_ctx_t ring;
    xo_nf_atom atoms[XO_MOST_ATOMS];
    int atom_count;
    const char *names[XO_VARIABLES];
    xo_knowledge known;
    /* Puts what is assumed of an unknown before the facts. NULL if nothing is. */
    const struct xo_fact *(*assumed)(struct xo_algebra *, const xo_nf_atom *unknown,
                                     const struct xo_fact *facts);
    xo_algebra_limits most;
    slong work; /* that is left */
    xo_trouble trouble;
    char reason[XO_MESSAGE_BYTES];
    XO_ARRAY(xo_nf *) forms;
    xo_arena arena;
} xo_algebra;

void xo_algebra_init(xo_algebra *a, const xo_expr_pool *pool, xo_algebra_limits most);
void xo_algebra_clear(xo_algebra *a);

/* Keeps the first trouble, and gives a form to go on with. */
XO_PRINTF(3) xo_nf *xo_give_up(xo_algebra *a, xo_trouble trouble, const char *format, ...);

/* Gives up for good. */
xo_nf *xo_past_limit(xo_algebra *a, const char *what, int most);

/* Whether there was trouble. Any but a limit is forgotten. */
bool xo_recover(xo_algebra *a);

/* Whether there is no trouble after that much more work. */
bool xo_spend(xo_algebra *a, slong work);

xo_nf *xo_nf_fraction(xo_algebra *a, const fmpq_t value);
xo_nf *xo_nf_fmpz(xo_algebra *a, const fmpz_t value);
xo_nf *xo_nf_si(xo_algebra *a, slong value);
xo_nf *xo_nf_variable(xo_algebra *a, int variable);

/* The parts are copied. Equal atoms get the same form. */
xo_nf *xo_nf_intern(xo_algebra *a, xo_nf_atom atom);

xo_nf *xo_nf_add(xo_algebra *a, xo_nf *x, xo_nf *y);
xo_nf *xo_nf_sub(xo_algebra *a, xo_nf *x, xo_nf *y);
xo_nf *xo_nf_mul(xo_algebra *a, xo_nf *x, xo_nf *y);
xo_nf *xo_nf_div(xo_algebra *a, xo_nf *x, xo_nf *y);
xo_nf *xo_nf_add_si(xo_algebra *a, xo_nf *x, slong y);
xo_nf *xo_nf_neg(xo_algebra *a, xo_nf *x);
xo_nf *xo_nf_pow_si(xo_algebra *a, xo_nf *x, slong exponent);

bool xo_nf_equal(const xo_algebra *a, const xo_nf *x, const xo_nf *y);
bool xo_nf_all_equal(const xo_algebra *a, xo_nf *const *x, xo_nf *const *y, size_t count);
bool xo_nf_is_polynomial(const xo_algebra *a, const xo_nf *x);

/* Whether it is a whole constant of at most XO_SMALL_BITS. */
bool xo_nf_get_si(slong *out, const xo_nf *x);

static inline bool xo_nf_is_zero(const xo_nf *x) {
    return x->value != NULL && fmpq_is_zero(x->value);
}

static inline bool xo_nf_has(const xo_nf *x, int variable) {
    return (x->variables >> variable & 1) != 0;
}

xo_nf *xo_nf_top(xo_algebra *a, xo_nf *x);
xo_nf *xo_nf_bottom(xo_algebra *a, xo_nf *x);

/* These look at the top alone. */
slong xo_nf_length(const xo_algebra *a, const xo_nf *x);
xo_nf *xo_nf_term(xo_algebra *a, const xo_nf *x, slong i);
xo_nf *xo_nf_term_coefficient(xo_algebra *a, const xo_nf *x, slong i);
slong xo_nf_degree(const xo_algebra *a, const xo_nf *x, int atom);
xo_nf *xo_nf_coefficient(xo_algebra *a, const xo_nf *x, int atom, slong degree);

/* The last atom of the top that comes before `end`, or -1. */
int xo_nf_atom_before(const xo_algebra *a, const xo_nf *x, int end);
int xo_nf_last_atom(const xo_algebra *a, const xo_nf *x);

/* Lists the atoms whose degree is above 0 as people write them, and gives their number. */
int xo_atoms_in_order(int *order, const xo_algebra *a, const slong *degrees);

/* The atom that x is, or NULL. */
const xo_nf_atom *xo_nf_as_atom(const xo_algebra *a, const xo_nf *x);

/* The constant term of the top, rounded down, and within XO_SMALL_BITS. */
slong xo_nf_offset(xo_algebra *a, const xo_nf *x);

/* Those of the bottom have negative exponents. A very long polynomial counts as one factor. */
xo_nf_factors xo_nf_factorize(xo_algebra *a, xo_nf *x);

/* Only where the atom stands by itself, not inside others. */
xo_nf *xo_nf_substitute(xo_algebra *a, xo_nf *x, int atom, xo_nf *value);

/* Inside atoms too. The new variable does not occur in the form. */
xo_nf *xo_nf_rename(xo_algebra *a, xo_nf *x, int from, int to);

/* x (x - 1) ... (x - count + 1) / count! */
xo_nf *xo_nf_choose(xo_algebra *a, xo_nf *x, slong count);

/* A product of binomials of the variables that has the leading monomial of x. A polynomial takes
 * only whole values exactly when it is a sum of whole multiples of these. */
xo_nf *xo_nf_whole_leader(xo_algebra *a, const xo_nf *x, xo_nf **multiple);

bool xo_nf_is_whole(xo_algebra *a, xo_nf *x);

#endif

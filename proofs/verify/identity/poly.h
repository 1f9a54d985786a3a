/* Polynomials over the fractions, in atoms whose exponents may be negative, and attempts to
 * compute with them that may be given up at any depth. A polynomial never changes, and lasts
 * until poly_release. docs/reference/certificates/induction.md says what each atom stands for. */
#ifndef VF_POLY_H
#define VF_POLY_H

#include "proofs/verify/number.h"
#include "proofs/verify/step.h"

#include <stdint.h>

/* give_up returns to the innermost `attempt`, which is then false and leaves the reason in
 * `obstacle`. Past the work limit it returns to the outermost, where the count began. */
_Noreturn void give_up(const char *reason);
bool attempt(void (*task)(void *), void *argument);
extern const char *obstacle;

/* Work is counted in bytes allocated, or the like. A longer statement is allowed more. */
void poly_allow_for(size_t words);
void poly_spend(size_t amount);

/* Zeroed memory, which counts as work and lasts until release_memory. */
void *poly_allocate(size_t count, size_t size);
mpq_ptr poly_new_fraction(void);

enum { MOST_ARGUMENTS = 8, MOST_VARIABLES = 64 };

typedef const struct polynomial *poly;

/* Each comment gives the tag, and then the arguments. */
typedef enum {
    ATOM_WHOLE,     /* a number for the variable */
    ATOM_REAL,      /* the same */
    ATOM_INDEX,     /* that of the sum or product which binds it */
    ATOM_UNKNOWN,   /* the symbol; its arguments */
    ATOM_CALL,      /* the same */
    ATOM_GROUP,     /* none; a polynomial with no group and no negative exponent */
    ATOM_POWER,     /* none; base, exponent */
    ATOM_FACTORIAL, /* none; operand */
    ATOM_BINOMIAL,  /* none; upper, lower */
    ATOM_SUM,       /* above that of any index inside; body, first, last */
    ATOM_PRODUCT,   /* the same */
    ATOM_TEST,      /* the signs for which it is 1; a difference */
    ATOM_CHOICE,    /* none; test, then, else */
} atom_kind;

/* Equal atoms are one object. */
typedef struct atom {
    atom_kind kind;
    long tag;
    size_t count;
    poly arguments[MOST_ARGUMENTS];
    long id;            /* above those of the atoms inside it */
    long depth;         /* of nesting */
    uint64_t variables; /* a bit for each that is free in it */
    struct atom *next;
    bool consulted; /* the assumptions have been applied to it */
    int signs;      /* remembered for the facts `signs_under` */
    poly value;     /* of a call, remembered for the facts `value_under` */
    bool settled;   /* that value needed no facts */
    const struct fact *signs_under, *value_under;
    const struct fact *positive_under; /* facts that are known to make it positive */
} atom;

typedef struct {
    atom *atom;
    long exponent;
} factor;

/* Factors go by falling id, and terms in falling lexicographic order. */
typedef struct {
    mpq_srcptr coefficient;
    size_t count;
    const factor *factors;
} term;

struct polynomial {
    size_t count;
    term terms[];
};

void poly_release(void);

atom *atom_of(atom_kind kind, long tag, size_t count, const poly *arguments);
poly poly_atom(atom *x, long exponent);
poly poly_plain(atom *x); /* a group's polynomial, or else the atom */
poly poly_fraction(mpq_srcptr value);
poly poly_number(long value);
poly poly_term(term t);
poly poly_add(poly a, poly b);
poly poly_sub(poly a, poly b);
poly poly_mul(poly a, poly b);
poly poly_pow(poly base, long exponent); /* a negative exponent needs a single term */
poly poly_plus(poly a, long b);

bool poly_equal(poly a, poly b);
mpq_srcptr poly_constant(poly p); /* NULL when it has an atom */
long poly_small(poly p);          /* gives up unless it is a small whole number */
bool poly_is_whole(poly p);
atom poly_extent(poly p); /* the depth and the variables that an atom around p would have */
long poly_degree(poly p, const atom *x);
poly poly_coefficient(poly p, atom *x, long exponent);
poly poly_renamed(poly p, const atom *from, atom *to);

/* The sum of p's coefficient of x^j times top^j bottom^(degree - j). */
poly poly_at_ratio(poly p, atom *x, poly top, poly bottom);

/* p times its denominators, with groups multiplied out. */
poly poly_numerator(poly p);

/* p as a single term, by means of a group; or zero. */
poly poly_factored(poly p);

#endif

/* The value of a formula as a polynomial in atoms, under the facts that hold where it stands:
 * the ranges of its variables, the conditions of the branches taken, and instances of the
 * assumptions. A function that cannot show what it needs calls give_up. */
#ifndef VF_EVALUATE_H
#define VF_EVALUATE_H

#include "proofs/verify/identity/statement.h"

/* Ways to write the same value; a proof tries each. */
typedef enum { PLAIN, PASCAL, BOTH_ENDS, CLOSED_FORMS, STYLES } style;

/* What holds at this point of an evaluation. A function that changes it puts it back. */
extern struct scope {
    const struct fact *facts;
    long variables;                /* how many are in use */
    const struct descent *descent; /* the definitions that are being shown to end */
    const entry *table;            /* the unknowns' values, if `concrete` */
    bool concrete;
    int depth;
    bool unfolding;  /* inside a call that can stay an atom instead */
    bool consulting; /* inside an assumption */
    style style;
    bool whole_binomials;   /* they stay atoms */
    const symbol *unfolded; /* the innermost call, and the variables in use at it */
    long unfolded_at;
} scope;

/* An `attempt` that puts the scope back. */
bool attempt_here(void (*task)(void *), void *argument);

typedef struct binding {
    const symbol *variable;
    poly value;
    const struct binding *next;
} binding;

const binding *bound(const symbol *variable, poly value, const binding *others);

/* Shows that the formula has a value wherever the facts hold, and gives it. Every atom with a
 * negative exponent in it is non-zero there. A condition is 1 or 0. */
poly evaluate(const formula *f, const binding *names);
poly evaluate_whole(const formula *f, const binding *names);
poly evaluate_gap(const formula *left, const formula *right, const binding *names);
poly looked_up(const symbol *s, const poly *arguments); /* in the table */

/* Learns what the assumptions say about a value of an unknown. */
void consult_assumptions(atom *x);

/* A variable that is not in use; a whole one may have bounds. */
atom *new_variable(atom_kind kind, poly first, poly last);

/* Adds the fact that p has one of these signs. */
void learn(const struct fact **facts, poly p, int signs);

/* Sets aside the signs and values that are remembered for the present facts. */
void forget(void);

/* Whether the facts and the assumptions leave p no other sign than these. */
bool surely(poly p, int signs);

#endif

/* A statement about all whole numbers in some ranges, and the values of its formulas. A function
 * that cannot show what it needs calls give_up. */
#ifndef VF_STATEMENT_H
#define VF_STATEMENT_H

#include "proofs/verify/identity/poly.h"

/* A set of signs. A relation is the set that it allows to its left side less its right. */
enum { NEGATIVE = 1, ZERO = 2, POSITIVE = 4, AT_MOST = 3, NONZERO = 5, AT_LEAST = 6, ANY = 7 };

typedef enum {
    OP_NUMBER,
    OP_SYMBOL,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER,
    OP_BINOMIAL,
    OP_FACTORIAL,
    OP_SUM,
    OP_PRODUCT,
    OP_LIMIT,
    OP_IF,
    OP_COMPARE,
    OP_AND,
    OP_OR,
    OP_NOT,
} operation;

typedef struct formula {
    operation operation;
    int relation;
    poly number;
    const struct symbol *symbol; /* or the index of a loop */
    size_t count;
    const struct formula *operands[MOST_ARGUMENTS]; /* NULL for inf */
    bool calls;                                     /* it uses a definition */
} formula;

typedef struct symbol {
    enum { VARIABLE, UNKNOWN, DEFINED } kind;
    const char *name;
    size_t arity;
    const struct symbol *parameters[MOST_ARGUMENTS];
    const formula *body;
} symbol;

typedef struct {
    const symbol *variable;
    const formula *first, *last;
} quantifier;

/* A value in a counterexample. */
typedef struct entry {
    const symbol *symbol;
    bool elsewhere;
    poly arguments[MOST_ARGUMENTS];
    poly value;
    const struct entry *next;
} entry;

enum { MOST_SYMBOLS = 1000, MOST_ASSUMPTIONS = 200, MOST_QUANTIFIERS = 8, MOST_DEPTH = 1500 };

extern struct statement {
    size_t symbol_count, assumption_count, quantifier_count;
    symbol symbols[MOST_SYMBOLS];
    const formula *assumptions[MOST_ASSUMPTIONS];
    quantifier quantifiers[MOST_QUANTIFIERS];
    const formula *left, *right;
    const symbol *hinted; /* an induction on it, with so many base cases, is tried first */
    long hinted_bases;
    const struct fact *assumed; /* instances of the assumptions, true for all values of variables */
    bool unreadable;            /* vf_fail has said why */
} statement;

void read_statement(void);
void must_read(bool read);
const symbol *read_symbol(void);
poly read_number(void);

/* As a sheet would have it. */
void print_statement(FILE *out);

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

/* Counts one more level of recursion, which the caller takes off again. */
void go_deeper(void);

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
poly evaluate_loop(const formula *f, const binding *names);
poly evaluate_symbol(const formula *f, const binding *names);
poly looked_up(const symbol *s, const poly *arguments); /* in the table */
poly reciprocal(poly p);
poly power(poly base, poly exponent);
poly binomial(poly n, poly k);

/* Learns what the assumptions say about a value of an unknown. */
void consult_assumptions(atom *x);

/* A variable that is not in use; a whole one may have bounds. */
atom *new_variable(atom_kind kind, poly first, poly last);

/* An instance of an assumption may hold a variable that is no longer in use, which a new one would
 * be confused with. */
bool is_apart_from_new_variables(const atom *x);

/* Adds the fact that p has one of these signs. */
void learn(const struct fact **facts, poly p, int signs);

/* Notes that the present facts make x positive, and gives x. */
poly known_positive(atom *x);

/* Sets aside the signs and values that are remembered for the present facts. */
void forget(void);

/* Whether the facts and the assumptions leave p no other sign than these. */
bool surely(poly p, int signs);

/* What an assumed equation makes of x, or else x. */
poly solved(atom *x);

/* A task for `attempt`. */
void prove_statement(void *chosen_style);

#endif

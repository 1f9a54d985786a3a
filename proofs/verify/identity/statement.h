/* Reading and printing a statement about all whole numbers in some ranges
 * (docs/reference/certificates/induction.md). */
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

typedef struct {
    const struct symbol *variable;
    const formula *first, *last;
} quantifier;

typedef struct symbol {
    enum { VARIABLE, UNKNOWN, DEFINED } kind;
    const char *name;
    size_t arity;
    const struct symbol *parameters[MOST_ARGUMENTS];
    const formula *body;
    /* Of a definition that is said to be the mean total of a game; else NULL. */
    const formula *equation, *rank;
    quantifier *states; /* one for each parameter */
    bool visited;       /* by a search, while it lasts */
} symbol;

/* A value in a counterexample. */
typedef struct entry {
    const symbol *symbol;
    bool elsewhere;
    poly arguments[MOST_ARGUMENTS];
    poly value;
    const struct entry *next;
} entry;

enum {
    MOST_SYMBOLS = 5000,
    MOST_ASSUMPTIONS = 200,
    MOST_LEMMAS = 5000,
    MOST_QUANTIFIERS = 8,
    MOST_DEPTH = 1500
};

extern struct statement {
    const char *title; /* in quotes, or NULL */
    size_t symbol_count, assumption_count, lemma_count, quantifier_count;
    symbol symbols[MOST_SYMBOLS];
    const formula *assumptions[MOST_ASSUMPTIONS];
    const formula *lemmas[MOST_LEMMAS];
    quantifier quantifiers[MOST_QUANTIFIERS];
    const formula *left, *right;
    const symbol *hinted; /* an induction on it, with so many base cases, is tried first */
    long hinted_bases;
    const struct fact *assumed; /* instances of the assumptions, true for all values of variables */
    bool unreadable;            /* vf_fail has said why */
} statement;

/* These read from the step under way. They give up, as must_read does for a `read` that is
 * false, with `unreadable` set if the words break the format. */
void read_statement(void);
void must_read(bool read);
const symbol *read_symbol(void);
poly read_number(void);

/* As a sheet would have it. */
void print_statement(FILE *out);

#endif

/* A tournament reduced to what the methods need. Each method has an estimate, and a solver that
 * gives the equity of one player of each class. */
#ifndef XO_MODELS_ICM_FIELD_H
#define XO_MODELS_ICM_FIELD_H

#include "numeric/number.h"

/* Players whose stacks are known to be equal. */
typedef struct {
    const xo_number *stack; /* above zero */
    size_t players;
    bool unwanted; /* a method need not give its result */
} xo_stack_class;

typedef struct {
    const xo_stack_class *classes;
    size_t class_count;
    size_t players;
    const xo_number *prizes;
    size_t places;  /* at least one, and fewer than the players */
    xo_doubt doubt; /* of the stacks and prizes together */
    double podiums; /* ways to fill fewer than `places` places, ignoring order and telling only
                       classes apart; infinite when they are too many to count */
} xo_field;

/* The number of classes that are wanted. */
size_t xo_field_wanted(const xo_field *field);

double xo_field_podiums(const xo_field *field);

/* Sets the doubt and the podiums. */
void xo_field_survey(xo_field *field);

/* What a method would take. The work is infinite where it does not apply. */
typedef struct {
    double work;
    double memory_bits;
    double fraction_bits; /* of each result; infinite when the results are balls */
} xo_icm_cost;

#endif

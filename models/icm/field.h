/* A tournament reduced to what the methods of ICM need. Each method has an estimate of its cost,
 * and a solver that gives the equity of one player of each class. */
#ifndef XO_MODELS_ICM_FIELD_H
#define XO_MODELS_ICM_FIELD_H

#include "numeric/number.h"

/* Players whose stacks are known to be equal. */
typedef struct {
    const xo_number *stack; /* above zero */
    size_t players;
    bool unwanted; /* a method need not give its result */
} xo_stack_class;

/* The stacks at one table, in several variants. Each is exact, and may be empty. */
typedef struct {
    const xo_number *stacks; /* for each variant in turn */
    size_t seats;
    size_t count;
} xo_table_variants;

typedef struct {
    const xo_stack_class *classes;
    size_t class_count;
    size_t players;
    const xo_number *prizes;
    size_t places;  /* at least one, and fewer than the players with chips */
    xo_doubt doubt; /* of the stacks and prizes together */
    /* A podium tells how many of each class hold the top places, in any order. This counts those of
     * fewer than `places` players, and is infinite when they are too many. */
    double podiums;
    /* Players beside those above, for the integral in doubles only. If there are any, no class is
     * wanted, and the results are those of these stacks. */
    xo_table_variants table;
} xo_field;

/* The players, with those at the table. */
static inline size_t xo_field_size(const xo_field *field) {
    return field->players + field->table.seats;
}

/* The number of classes that are wanted. */
static inline size_t xo_field_wanted(const xo_field *field) {
    size_t wanted = 0;
    for (size_t c = 0; c < field->class_count; c++) {
        wanted += !field->classes[c].unwanted;
    }
    return wanted;
}

/* Why a result that is given as a ball is not exact. */
static inline xo_doubt xo_field_ball_doubt(const xo_field *field) {
    return field->doubt ? field->doubt : XO_ROUNDED;
}

/* The accuracy for a costly method. A retry more than doubles the effort's accuracy, where a few
 * more bits nearly always settle the result, so this takes a quarter of the rise. */
static inline slong xo_icm_frugal_accuracy(const xo_effort *effort) {
    return effort->first_accuracy + (effort->accuracy - effort->first_accuracy) / 4;
}

/* What a method would take. The work is infinite where it does not apply. */
typedef struct {
    double work;
    double memory_bits;
    double fraction_bits; /* of each result; infinite when the results are balls */
} xo_icm_cost;

#endif

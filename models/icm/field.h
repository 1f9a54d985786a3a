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

typedef struct {
    const xo_stack_class *classes;
    size_t class_count;
    size_t players;
    const xo_number *prizes;
    size_t places;  /* at least one, and fewer than the players */
    xo_doubt doubt; /* of the stacks and prizes together */
    /* A podium tells how many of each class hold the top places, in any order. This counts those of
     * fewer than `places` players, and is infinite when they are too many. */
    double podiums;
} xo_field;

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

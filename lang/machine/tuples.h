/* Numbers for tuples of a head and its arguments: states, choices and calls. A small argument takes
 * one 32-bit word, so that millions of tuples fit. */
#ifndef XO_LANG_MACHINE_TUPLES_H
#define XO_LANG_MACHINE_TUPLES_H

#include "lang/machine/value.h"

typedef struct {
    uint32_t head;
    const xo_value *arguments;
    size_t count;
} xo_tuple;

/* Tuples are numbered from 0 in the order of adding. A zeroed table is empty. */
typedef struct {
    XO_ARRAY(uint32_t) words; /* for each tuple, its head and then its arguments */
    XO_ARRAY(size_t) ends;    /* of each tuple's words */
    xo_index index;
    XO_ARRAY(xo_value) large; /* the arguments that do not fit in a word, each once */
    xo_index large_index;
    long long bits;     /* of those, with a word for each item of a list */
    slong longest_bits; /* of the numbers in them */
} xo_tuples;

void xo_tuples_clear(xo_tuples *tuples);

/* The tuple's number, or XO_ABSENT. Several threads may look at once. */
uint32_t xo_tuples_find(const xo_tuples *tuples, xo_tuple tuple);

/* The tuple's number, which is the next one if it is new. */
uint32_t xo_tuples_add(xo_tuples *tuples, xo_tuple tuple);

static inline uint32_t xo_tuples_count(const xo_tuples *tuples) {
    return (uint32_t)tuples->ends.count;
}

/* The head, and then a word for each argument. Words are in the order of the integers that they
 * stand for; a value of any other kind has a greater word the later it first came. */
static inline const uint32_t *xo_tuples_words(const xo_tuples *tuples, uint32_t number) {
    return tuples->words.items + (number ? tuples->ends.items[number - 1] : 0);
}

static inline uint32_t xo_tuples_head(const xo_tuples *tuples, uint32_t number) {
    return *xo_tuples_words(tuples, number);
}

/* Gives each of the tuple's arguments to an empty value. */
void xo_tuples_arguments(xo_value *out, const xo_tuples *tuples, uint32_t number);

/* Appends name(arguments). */
void xo_tuples_write(xo_text *text, const xo_tuples *tuples, uint32_t number, const char *name);

#endif

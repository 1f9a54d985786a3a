/* Numbers for tuples of a head and its arguments: states, choices and calls. A small argument takes
 * one 32-bit code, so that millions of tuples fit. */
#ifndef XO_LANG_MACHINE_TUPLES_H
#define XO_LANG_MACHINE_TUPLES_H

#include "lang/machine/value.h"

typedef struct {
    uint32_t head;
    const xo_value *arguments;
    size_t count;
    const uint32_t *codes; /* NULL, or those of the arguments, which are then not read */
} xo_tuple;

/* A code below this is a small integer, with its order kept. Any other value has a greater code
 * the later it first came to the table. */
#define XO_LARGE_CODE (UINT32_C(1) << 31)
enum { XO_CODE_OF_ZERO = 1 << 30 };

/* XO_LARGE_CODE for any word but a small integer. */
static inline uint32_t xo_small_code(xo_word word) {
    const ulong shifted = (ulong)word + XO_CODE_OF_ZERO;
    return shifted < XO_LARGE_CODE ? (uint32_t)shifted : XO_LARGE_CODE;
}

static inline slong xo_small_integer(uint32_t code) {
    return (slong)code - XO_CODE_OF_ZERO;
}

/* Tuples are numbered from 0 in the order of adding. A zeroed table is empty. */
typedef struct {
    XO_ARRAY(uint32_t) codes; /* for each tuple, its head and then its arguments */
    XO_ARRAY(size_t) ends;    /* of each tuple's codes */
    xo_index index;
    XO_ARRAY(xo_value) large; /* the arguments that are not small integers, each once */
    xo_index large_index;
    long long bits;     /* of those, with a word for each item of a list */
    slong longest_bits; /* of the numbers in them */
} xo_tuples;

void xo_tuples_clear(xo_tuples *tuples);

/* The tuple's number, or XO_ABSENT. Several threads may look at once. */
uint32_t xo_tuples_find(const xo_tuples *tuples, const xo_tuple *tuple);

/* The tuple's number, which is the next one if it is new. */
uint32_t xo_tuples_add(xo_tuples *tuples, const xo_tuple *tuple);

/* The code of a value, which is added if it is new. */
uint32_t xo_tuples_code(xo_tuples *tuples, const xo_value *value);

/* Has the processor fetch what looking for the tuple will read first. It needs the codes. */
void xo_tuples_prefetch(const xo_tuples *tuples, const xo_tuple *tuple);

static inline uint32_t xo_tuples_count(const xo_tuples *tuples) {
    return (uint32_t)tuples->ends.count;
}

/* The head, and then the code of each argument. */
static inline const uint32_t *xo_tuples_codes(const xo_tuples *tuples, uint32_t number) {
    return tuples->codes.items + (number ? tuples->ends.items[number - 1] : 0);
}

static inline uint32_t xo_tuples_head(const xo_tuples *tuples, uint32_t number) {
    return *xo_tuples_codes(tuples, number);
}

/* Gives each of the tuple's arguments to an empty value. */
void xo_tuples_arguments(xo_value *out, const xo_tuples *tuples, uint32_t number);

/* Appends name(arguments). */
void xo_tuples_write(xo_text *text, const xo_tuples *tuples, uint32_t number, const char *name);

#endif

/* A function over a box of inputs: its extremes, by branch and bound, and points at which it takes
 * a wanted value. docs/methods/ranges.md gives the method. */
#ifndef XO_MODELS_BOX_H
#define XO_MODELS_BOX_H

#include "numeric/number.h"

typedef struct {
    fmpq low;
    fmpq nominal;
    fmpq high;
} xo_box_side;

/* The function is called with fractions, and with numbers that a tracker follows. A point at which
 * it is XO_INVALID is no part of the box. */
typedef struct {
    const xo_box_side *sides;
    size_t count;
    bool (*value)(xo_number *out, const xo_number *inputs, void *data, xo_context *ctx);
    void *data;
    double patience; /* the share of the limit of work that a search may take */
} xo_box_function;

/* A point has a fraction for each side. */
bool xo_box_value(xo_number *out, const xo_box_function *f, const fmpq *point, xo_context *ctx);

/* What moving each input by itself shows. */
typedef struct {
    fmpq *corners[2]; /* where that points to the least value, and to the greatest */
    size_t strongest; /* the input that moves the value most; `count` if none is seen to */
} xo_box_survey;

/* `nominal` is the value at the nominal point. Each input is moved to its upper end, and with
 * `both_ways` to its lower end too. The survey is to be cleared also after a failure. */
bool xo_box_survey_take(xo_box_survey *out, const xo_box_function *f, const xo_number *nominal,
                        bool both_ways, xo_context *ctx);
void xo_box_survey_clear(xo_box_survey *survey, size_t count);

/* The search for the least value or the greatest, which each question takes further. */
typedef struct xo_box_search xo_box_search;

/* The function outlives it. */
xo_box_search *xo_box_search_new(const xo_box_function *f, bool greatest);
void xo_box_search_free(xo_box_search *search);

/* To the effort's accuracy, or bracketed if that is past the limit of work. */
bool xo_box_extreme(xo_number *out, xo_box_search *search, xo_context *ctx);

/* Whether the function passes the bar at some point, or with `closed` reaches it. */
bool xo_box_reaches(bool *reaches, xo_box_search *search, const xo_number *bar, bool closed,
                    xo_context *ctx);

/* After either: bounds on the extreme, the fraction that no value passes, and the best point. */
bool xo_box_bounds(xo_number *out, fmpq_t bound, const xo_box_search *search, xo_context *ctx);
const fmpq *xo_box_best(const xo_box_search *search);

/* Says whether a value falls short (-1), is wanted (0), or goes too far (1). */
typedef struct {
    bool (*judge)(int *side, const xo_number *value, const void *data, xo_context *ctx);
    const void *data;
    bool single; /* just one value is wanted */
} xo_box_target;

/* Looks for a wanted value between the nominal point, which falls short, and `end`, which does not.
 * It prefers a point with few decimals that is not on the edge of the box. */
bool xo_box_find(fmpq *point, const xo_box_function *f, const fmpq *end, xo_box_target target,
                 xo_context *ctx);

#endif

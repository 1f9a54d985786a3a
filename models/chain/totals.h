/* The distribution of the total of a reward, in a chain with no choice left to make.
 *
 * Endless play that earns nothing adds nothing, and endless play that goes on earning has an
 * infinite total. A reward may be negative, unless play can repeat a loss without bound. Where the
 * exact lattice of totals is too long, a value is a bracket (docs/methods/totals.md). */
#ifndef XO_MODELS_CHAIN_TOTALS_H
#define XO_MODELS_CHAIN_TOTALS_H

#include "models/chain/lattice.h"

/* Keeps what has been worked out for one chain from question to question. An answer depends on
 * the question and the effort alone. */
typedef struct xo_totals xo_totals;

/* The chain outlives it. A `hasty` one, for figures that no one asked for by name,
 * turns to brackets after a small part of the usual work. */
xo_totals *xo_totals_new(const xo_chain *chain, bool hasty);
void xo_totals_free(xo_totals *totals);

typedef enum {
    XO_ASK_PMF,      /* the chance that the total is x */
    XO_ASK_CDF,      /* that it is at most x */
    XO_ASK_SF,       /* that it is above x */
    XO_ASK_QUANTILE, /* the least possible total whose cdf is at least x; XO_INVALID if infinite */
} xo_total_ask;

/* Of the total to x, in a question that is no quantile. */
static inline xo_relation xo_total_relation(xo_total_ask ask) {
    return ask == XO_ASK_PMF ? XO_EQUAL : ask == XO_ASK_CDF ? XO_AT_MOST : XO_GREATER;
}

typedef struct {
    xo_total_ask ask;
    uint32_t start;
    uint32_t reward;
    const xo_number *x;
} xo_total_question;

/* It leaves no step in a trace. `out` is not x. */
bool xo_totals_answer(xo_number *out, xo_totals *totals, const xo_total_question *question,
                      xo_context *ctx);

/* What an answer would take. */
typedef struct {
    const xo_lattice *lattice; /* until the next question */
    /* 0 if it is quick or a fraction, or if amounts are inexact or the total may be infinite. It is
     * infinite where play can repeat a loss. */
    double work;
    bool sharp; /* it need not be a bracket */
} xo_total_forecast;

bool xo_totals_forecast(xo_total_forecast *out, xo_totals *totals,
                        const xo_total_question *question, xo_context *ctx);

/* The witness of the latest answer, if that was a cdf, sf or quantile: the unit of a grid of totals
 * on which it can be found again, or 0 when the totals below it are few or far apart. It says
 * whether the grid is one for the excesses of the amounts. */
bool xo_totals_grid(fmpq_t out, const xo_totals *totals);

/* Makes that the lattice itself, for an answer that was found apart after a forecast. */
void xo_totals_take_lattice(xo_totals *totals);

#endif

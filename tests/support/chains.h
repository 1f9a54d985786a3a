/* Chains built by hand for tests. State number n is named s(n). */
#ifndef TESTS_SUPPORT_CHAINS_H
#define TESTS_SUPPORT_CHAINS_H

#include "models/chain/bracket.h"
#include "models/chain/lattice.h"
#include "models/chain/recurrence.h"
#include "models/chain/solver.h"
#include "models/chain/totals.h"

void start_chain(xo_chain *chain);

/* A state with one choice. */
void add_playing_state(xo_chain *chain);

/* An arrow of chance weight / total that earns `amount` of reward 0. */
void add_weighted_arrow(xo_chain *chain, uint32_t target, slong weight, slong total, slong amount);

/* A whole chain with loops, ends, closed classes, rare arrows and amounts of both signs. */
enum { MOST_RANDOM_STATES = 48 };
void start_random_chain(xo_chain *chain, uint32_t size, bool dense);

/* An effort that pays for few fractions or none. */
void choose_random_effort(void);

/* Efforts that pay for every fraction, and for none. */
void allow_fractions(void);
void forbid_fractions(void);

/* The usual questions. A total is from state 0. */
bool ask_mean(xo_number *out, xo_solver *solver, uint32_t start, uint32_t reward);
bool ask_reach(xo_number *out, xo_solver *solver, uint32_t start, xo_targets goal);
bool ask_total(xo_number *out, xo_totals *totals, xo_total_ask ask, uint32_t reward,
               const xo_number *x);

/* The methods for the total of reward 0 from state 0, so that each can be asked directly. */
typedef struct {
    xo_lattice lattice;
    xo_walk ordered;
    xo_recurrence *recurrence;
    xo_bracket bracket, tail_bracket;
} total_methods;

total_methods *total_methods_new(const xo_chain *chain);
void total_methods_free(total_methods *methods);

#endif

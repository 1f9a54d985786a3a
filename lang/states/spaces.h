/* The chains built so far in a run, so that each is built once for all its questions. */
#ifndef XO_LANG_STATES_SPACES_H
#define XO_LANG_STATES_SPACES_H

#include "lang/states/policy.h"
#include "proofs/witness/chain.h"

typedef struct {
    xo_space *space;
    xo_value goal; /* of the extent that it was built for; may be empty */
    uint32_t steps;
    XO_ARRAY(xo_policy *) policies; /* the latest made last */
} xo_kept_space;

/* A zeroed one is empty. */
typedef struct xo_spaces {
    XO_ARRAY(xo_kept_space) kept; /* the latest used last */
} xo_spaces;

/* Valid until something more is evaluated. */
typedef struct {
    xo_space *space;
    xo_play *play;     /* numbers its states as the space does */
    xo_policy *policy; /* that made the choices of `play`, or NULL */
    uint32_t state;
} xo_position;

static inline xo_witness_start xo_position_start(const xo_position *at) {
    const uint32_t steps = at->space->steps;
    return (xo_witness_start){at->play->chain, &at->play->step, at->state,
                              steps == XO_ALL_STEPS ? XO_NOT_CUT : steps};
}

/* Finds or builds the whole game from a start with an aim, with its policy but no play. */
bool xo_spaces_optimize(xo_position *out, const xo_state *start, xo_evaluator *evaluator);

/* Finds or builds that extent of the game for a question, which needs every choice to be made. A
 * start with an aim gets the best play of the whole game, whatever the extent. */
bool xo_spaces_play(xo_position *out, const xo_state *start, xo_extent extent,
                    xo_evaluator *evaluator);

/* The same, on the very chain that the question would get if it were the only one. */
bool xo_spaces_play_alone(xo_position *out, const xo_state *start, xo_extent extent,
                          xo_evaluator *evaluator);

#endif

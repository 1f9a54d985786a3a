/* The games built so far in a run, with their best policies, so that each is built once for all its
 * questions. */
#ifndef XO_LANG_STATES_GAMES_H
#define XO_LANG_STATES_GAMES_H

#include "lang/states/space.h"
#include "models/chain/optimum.h"
#include "proofs/witness/chain.h"

typedef struct {
    xo_value start; /* a state with an aim */
    uint32_t state; /* its number */
    xo_marks goal;  /* of its aim, if that has one */
    xo_optimum optimum;
    xo_effort effort; /* of the optimum's values */
    xo_step step;     /* that proves the optimum; 0 until one is wanted */
    xo_chain chain;   /* with every choice made; states that are not reached have no arrows */
    xo_play play; /* this and the chain wait for xo_policy_decide, and then hold at any effort */
} xo_policy;

/* The space holds the whole game and outlives the policy. NULL on failure. */
xo_policy *xo_policy_new(xo_space *space, const xo_state *start, uint32_t state,
                         xo_evaluator *evaluator);
void xo_policy_free(xo_policy *policy);

/* Makes the optimum's values as good as the present effort gives. */
bool xo_policy_refresh(xo_policy *policy, xo_space *space, xo_context *ctx);

/* Gives a solved state's value, with its proof while steps are recorded. */
bool xo_policy_value(xo_number *out, xo_policy *policy, xo_space *space, uint32_t state,
                     xo_context *ctx);

/* Makes the play. It is imprecise while a choice that the best play reaches is in doubt. */
bool xo_policy_decide(xo_policy *policy, xo_space *space, xo_context *ctx);

/* Marks the states at which the best play may still have its aim ahead. Release with xo_free. */
bool xo_policy_visited(bool **out, const xo_policy *policy, xo_space *space, xo_context *ctx);

typedef struct {
    xo_space *space;
    xo_value goal; /* of the extent that it was built for; may be empty */
    uint32_t steps;
    XO_ARRAY(xo_policy *) policies; /* the latest made last */
} xo_kept_game;

/* A zeroed one is empty. */
typedef struct xo_games {
    XO_ARRAY(xo_kept_game) kept; /* the latest used last */
} xo_games;

/* Valid until something more is evaluated. */
typedef struct {
    xo_space *space;   /* NULL for an unrolled play */
    xo_play *play;     /* numbers its states as the space does */
    xo_policy *policy; /* that made the choices of `play`, or NULL */
    uint32_t state;
} xo_position;

static inline xo_chain_source xo_position_source(const xo_position *at) {
    const uint32_t steps = at->space ? at->space->steps : XO_ALL_STEPS;
    return (xo_chain_source){at->play->chain, &at->play->step,
                             steps == XO_ALL_STEPS ? XO_NOT_CUT : steps};
}

/* These ask an engine about play from the position, and record the answer's step. */
bool xo_position_answer(xo_number *out, const xo_position *start, xo_chain_ask what,
                        uint32_t reward, xo_targets goal, xo_context *ctx);
bool xo_position_horizon(xo_number *out, const xo_position *start, xo_horizon_ask what,
                         xo_targets goal, const xo_number *steps, xo_context *ctx);

/* Finds or builds the whole game from a start with an aim, with its policy but no play. */
bool xo_games_optimize(xo_position *out, const xo_state *start, xo_evaluator *evaluator);

/* Finds or builds that extent of the game for a question, which needs every choice to be made. A
 * start with an aim gets the best play of the whole game, whatever the extent. */
bool xo_games_play(xo_position *out, const xo_state *start, xo_extent extent,
                   xo_evaluator *evaluator);

/* The same, on the very chain that the question would get if it were the only one. */
bool xo_games_play_alone(xo_position *out, const xo_state *start, xo_extent extent,
                         xo_evaluator *evaluator);

#endif

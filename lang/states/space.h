/* The states that play can reach from a start, as a chain. */
#ifndef XO_LANG_STATES_SPACE_H
#define XO_LANG_STATES_SPACE_H

#include "lang/machine/evaluator.h"
#include "models/chain/horizon.h"
#include "models/chain/solver.h"
#include "models/random/total.h"
#include "proofs/witness/chain.h"

/* A zeroed one is safe to clear. */
typedef struct {
    const xo_chain *chain;
    struct xo_unrolled_play *unrolled; /* the latest that xo_play_unroll gave, or NULL */
    xo_solver *solver;
    xo_game_totals *totals;
    xo_horizon *horizon;
    xo_step step; /* of the chain in a certificate, or 0 */
    xo_solution_writer *writer;
} xo_play;

void xo_play_init(xo_play *play, const xo_chain *chain);
void xo_play_clear(xo_play *play);

/* The first so many steps from a state, as a game that starts at state 0 and earns that reward
 * alone. It lasts until the next call. NULL on failure. */
xo_play *xo_play_unroll(xo_play *play, xo_total total, uint32_t steps, xo_context *ctx);

/* How much of the game a question needs. The rest may be endless or unwritten. */
typedef struct {
    const xo_value *goal; /* NULL, or a goal after which nothing matters */
    uint32_t steps;       /* nothing after this many steps matters; XO_ALL_STEPS for no bound */
    uint32_t states;      /* 0, or so many are expanded, and play seems to end at the others */
    /* NULL, or told now and then how many states are built. Its failure ends the building. */
    bool (*go_on)(void *data, uint32_t built, xo_context *ctx);
    void *data;
} xo_extent;

#define XO_ALL_STEPS UINT32_MAX
#define XO_WHOLE_GAME ((xo_extent){.steps = XO_ALL_STEPS})

bool xo_goal_has_stop(const xo_value *goal);

/* The extent that tells where play is for that many steps, as far as the goal asks. */
uint32_t xo_steps_to_see(const xo_value *goal, uint64_t steps);

/* Where it is cut short, it has states at which play seems to end. */
typedef struct {
    const xo_sheet *sheet;
    xo_tuples states; /* their heads are definitions, and their numbers those of the chain */
    xo_chain chain;
    xo_tuples labels;            /* of choices; their heads are the sheet's names of choices */
    XO_ARRAY(uint32_t) label_of; /* for each choice of the chain, as far as any has a label */
    xo_play play;                /* of the chain itself, when it has no first_chooser */
    xo_effort effort;
    bool traced;     /* its numbers have their steps */
    xo_value cut_at; /* the goal past which it was not built, or empty */
    uint32_t steps;  /* from state 0 that it holds in full; XO_ALL_STEPS when not cut by steps */
    uint32_t first_chooser; /* a state with several choices, or XO_ABSENT */
} xo_space;

/* Builds at least that extent of what the start reaches, breadth first; the start is state 0. NULL
 * on failure. */
xo_space *xo_space_build(const xo_state *start, xo_extent extent, xo_evaluator *evaluator);
void xo_space_free(xo_space *space);

bool xo_space_require_no_choice(const xo_space *space, xo_context *ctx);

/* Appends the label of a choice of the chain, such as orb(2), and says whether it has one. */
bool xo_space_write_choice(xo_text *text, const xo_space *space, uint32_t choice);

/* The state's number, or XO_ABSENT. */
uint32_t xo_space_find(const xo_space *space, const xo_state *state);

/* Gives the state of that number to an empty value. */
bool xo_space_state(xo_value *out, const xo_space *space, uint32_t state, xo_context *ctx);

/* In a proof of continuity arguments may be balls. Imprecise if that leaves open whether a state is
 * the goal. */
bool xo_space_tells_goal(const xo_space *space, const xo_value *goal, xo_context *ctx);

/* The states that a goal names. Release `states` with xo_free, also after a failure. */
typedef struct {
    bool *states;
    xo_targets targets;
} xo_marks;

bool xo_space_mark(xo_marks *out, const xo_space *space, const xo_value *goal,
                   xo_evaluator *evaluator);

#endif

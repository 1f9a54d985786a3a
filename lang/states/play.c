#include "lang/states/play.h"

void xo_play_init(xo_play *play, const xo_chain *chain) {
    *play =
        (xo_play){.chain = chain, .solver = xo_solver_new(chain), .horizon = xo_horizon_new(chain)};
    play->totals = xo_totals_new(chain, false);
    play->answers = xo_answers_new(chain, &play->step);
}

void xo_play_clear(xo_play *play) {
    if (play->chain) {
        xo_answers_free(play->answers);
        xo_totals_free(play->totals);
        xo_solver_free(play->solver);
        xo_horizon_free(play->horizon);
    }
}

#include "lang/builtins/catalogue.h"

#include "lang/machine/machine.h"
#include "lang/states/spaces.h"

enum { FEWEST_STEPS = 16, MOST_TRIED_STEPS = 4096 };

static uint32_t reward_of(const xo_call *call) {
    return call->node->children[1]->index;
}

/* Play that is cut off after more than x steps changes no chance up to x, so the game may have
 * endless states. Doubling lets a run of questions share a few chains. */
static bool extent_up_to(xo_extent *out, const xo_call *call) {
    *out = XO_WHOLE_GAME;
    bool told = true;
    bool below = reward_of(call) != XO_STEPS;
    call->ctx->unrecorded++;
    for (uint32_t steps = FEWEST_STEPS; !below && steps < XO_MOST_STATES; steps *= 2) {
        const xo_number bound = {.fraction = {{steps, 1}}};
        told = xo_number_relate(&below, xo_call_number(call, 2), XO_LESS, &bound, call->ctx);
        below = told && below;
        out->steps = below ? steps : XO_ALL_STEPS;
    }
    call->ctx->unrecorded--;
    return told;
}

static bool ask(const xo_call *call, xo_total_question question, xo_extent extent) {
    xo_position start;
    return xo_spaces_play_alone(&start, &call->arguments[0].state, extent,
                                call->frame->evaluator) &&
           xo_witness_total(xo_value_make_number(call->result), question, start.play->totals,
                            xo_position_start(&start), reward_of(call), xo_call_number(call, 2),
                            call->ctx);
}

static bool apply_pmf(const xo_call *call) {
    xo_extent extent;
    return extent_up_to(&extent, call) && ask(call, XO_ASK_PMF, extent);
}

static bool apply_cdf(const xo_call *call) {
    xo_extent extent;
    return extent_up_to(&extent, call) && ask(call, XO_ASK_CDF, extent);
}

static bool apply_sf(const xo_call *call) {
    xo_extent extent;
    return extent_up_to(&extent, call) && ask(call, XO_ASK_SF, extent);
}

/* Whether the game up to so many steps is all of it, or is shown to hold the quantile. */
static bool holds_quantile(bool *holds, const xo_call *call, uint32_t steps) {
    xo_position start;
    if (!xo_spaces_play_alone(&start, &call->arguments[0].state, (xo_extent){NULL, steps},
                              call->frame->evaluator)) {
        return false;
    }
    *holds = start.space->steps == XO_ALL_STEPS;
    if (*holds) {
        return true;
    }
    const xo_number last = {.fraction = {{steps - 1, 1}}};
    xo_number cdf;
    xo_number_init(&cdf);
    call->ctx->unrecorded++;
    const bool ok = xo_chain_cdf(&cdf, start.play->totals, start.state, XO_STEPS, &last, call->ctx);
    /* A comparison that is too close to call only asks for more steps. */
    *holds = ok && xo_number_relate(holds, &cdf, XO_GREATER, xo_call_number(call, 2), call->ctx) &&
             *holds;
    xo_number_clear(&cdf);
    call->ctx->unrecorded--;
    return ok;
}

static bool apply_quantile(const xo_call *call) {
    for (uint32_t steps = FEWEST_STEPS; reward_of(call) == XO_STEPS && steps <= MOST_TRIED_STEPS;
         steps *= 2) {
        bool holds = false;
        if (!holds_quantile(&holds, call, steps)) {
            return false;
        }
        if (holds) {
            return ask(call, XO_ASK_QUANTILE, (xo_extent){NULL, steps});
        }
    }
    return ask(call, XO_ASK_QUANTILE, XO_WHOLE_GAME);
}

#define PARAMETERS(last)                                                                           \
    {                                                                                              \
        {.name = "start", .kind = XO_TAKES_STATE}, {.name = "reward", .kind = XO_TAKES_REWARD}, {  \
            .name = (last)                                                                         \
        }                                                                                          \
    }
#define ROLL "state roll { 1/6 -> stop; else -> roll }\n"

static const xo_builtin BUILTINS[] = {
    {.name = "pmf",
     .parameters = PARAMETERS("x"),
     .help = "The chance that the total of a reward is exactly x.",
     .example = ROLL "claim pmf(roll, steps, 2) == 5/36",
     .records = true,
     .apply = apply_pmf},
    {.name = "cdf",
     .parameters = PARAMETERS("x"),
     .help = "The chance that the total of a reward is at most x: of finishing within a budget.",
     .example = ROLL "claim cdf(roll, steps, 4) == 1 - (5/6)^4",
     .records = true,
     .apply = apply_cdf},
    {.name = "sf",
     .parameters = PARAMETERS("x"),
     .help = "The chance that the total of a reward is above x: of going over a budget.",
     .example = ROLL "claim sf(roll, steps, 4) == (5/6)^4",
     .records = true,
     .apply = apply_sf},
    {.name = "quantile",
     .parameters = PARAMETERS("q"),
     .help = "The least total whose cdf is at least q: the budget that is enough with chance q.",
     .example = ROLL "claim quantile(roll, steps, 90%) == 13",
     .records = true,
     .apply = apply_quantile},
};

const xo_builtin_group xo_total_builtins = {"The distribution of a total", BUILTINS,
                                            XO_COUNT(BUILTINS)};

#include "lang/builtins/catalogue.h"

#include "lang/machine/machine.h"
#include "models/icm/bubble.h"
#include "models/icm/deal.h"
#include "numeric/require.h"

enum { STACKS, PAYOUTS, HELD = 2, PLACES, PLAYER = 2, OPPONENT };

typedef bool (*dealer)(xo_number *, const xo_tournament *, xo_deal_terms, xo_context *);
typedef bool (*measure)(xo_number *, const xo_risk *, xo_context *);

typedef struct {
    xo_number *stacks;
    xo_number *prizes;
    xo_tournament tournament; /* points to those two */
} tournament_copy;

static tournament_copy copy_tournament(const xo_call *call) {
    const xo_list *stacks = call->arguments[STACKS].list;
    const xo_list *payouts = call->arguments[PAYOUTS].list;
    tournament_copy copy = {.stacks = xo_list_numbers(stacks), .prizes = xo_list_numbers(payouts)};
    copy.tournament =
        (xo_tournament){copy.stacks, stacks->values.count, copy.prizes, payouts->values.count};
    return copy;
}

static void free_copy(const tournament_copy *copy) {
    xo_numbers_free(copy->stacks, copy->tournament.players);
    xo_numbers_free(copy->prizes, copy->tournament.places);
}

static bool apply_deal(const xo_call *call, dealer deal) {
    const tournament_copy copy = copy_tournament(call);
    const xo_tournament tournament = copy.tournament;
    const xo_number *places = xo_call_number(call, PLACES);
    xo_deal_terms terms = {xo_call_number(call, HELD), XO_CENT_PLACES};
    xo_number *payments = xo_numbers_new(tournament.players);
    const bool ok = (!places || xo_require_between(&terms.places, places, 0, XO_MOST_DIGITS,
                                                   "the number of places", call->ctx)) &&
                    deal(payments, &tournament, terms, call->ctx) &&
                    xo_value_make_numbers(call->result, payments, tournament.players, call->ctx);
    xo_numbers_free(payments, tournament.players);
    free_copy(&copy);
    return ok;
}

static bool apply_icm_deal(const xo_call *call) {
    return apply_deal(call, xo_icm_deal);
}

static bool apply_chip_chop(const xo_call *call) {
    return apply_deal(call, xo_chip_chop);
}

static bool read_pair(size_t pair[2], const xo_call *call) {
    const slong last = (slong)call->arguments[STACKS].list->values.count - 1;
    slong player = 0;
    slong opponent = 0;
    const bool ok =
        (last > 0 || xo_fail(call->ctx, XO_INVALID, "an all-in takes at least two stacks")) &&
        xo_require_between(&player, xo_call_number(call, PLAYER), 0, last, "the player",
                           call->ctx) &&
        xo_require_between(&opponent, xo_call_number(call, OPPONENT), 0, last, "the opponent",
                           call->ctx);
    pair[0] = (size_t)player;
    pair[1] = (size_t)opponent;
    return ok;
}

static bool apply_to_pair(const xo_call *call, measure of_risk) {
    size_t pair[2];
    if (!read_pair(pair, call)) {
        return false;
    }
    const tournament_copy copy = copy_tournament(call);
    const xo_tournament tournament = copy.tournament;
    xo_number *now = xo_numbers_new(tournament.players);
    bool *wanted = XO_NEW(bool, tournament.players);
    wanted[pair[0]] = wanted[pair[1]] = true;
    xo_risk risks[2];
    xo_risk_init(&risks[0]);
    xo_risk_init(&risks[1]);
    const bool ok = xo_icm_some(now, &tournament, wanted, call->ctx) &&
                    xo_pair_risks(risks, &tournament, pair, now, call->ctx) &&
                    of_risk(xo_value_make_number(call->result), &risks[0], call->ctx);
    xo_risk_clear(&risks[0]);
    xo_risk_clear(&risks[1]);
    xo_free(wanted);
    xo_numbers_free(now, tournament.players);
    free_copy(&copy);
    return ok;
}

static bool apply_bubble_factor(const xo_call *call) {
    return apply_to_pair(call, xo_bubble_factor);
}

static bool apply_risk_premium(const xo_call *call) {
    return apply_to_pair(call, xo_risk_premium);
}

#define TOURNAMENT                                                                                 \
    {.name = "stacks", .kind = XO_TAKES_NUMBERS}, {                                                \
        .name = "payouts", .kind = XO_TAKES_NUMBERS                                                \
    }
#define DEAL_PARAMETERS                                                                            \
    {                                                                                              \
        TOURNAMENT, {.name = "held", .optional = true}, {                                          \
            .name = "places", .optional = true                                                     \
        }                                                                                          \
    }
#define PAIR_PARAMETERS                                                                            \
    {                                                                                              \
        TOURNAMENT, {.name = "player"}, {                                                          \
            .name = "opponent"                                                                     \
        }                                                                                          \
    }

static const xo_builtin BUILTINS[] = {
    {.name = "icm_deal",
     .parameters = DEAL_PARAMETERS,
     .help = "What each player is paid in an ICM deal, after `held` is kept back from first prize "
             "for the winner. The payments are whole cents, or have that many decimal `places`, "
             "and add up exactly.",
     .example = "claim icm_deal([5000, 3000, 2000], [50, 30, 20]) == [38.39, 32.75, 28.86]",
     .apply = apply_icm_deal,
     .records = true},
    {.name = "chip_chop",
     .parameters = DEAL_PARAMETERS,
     .help = "The same for a chip chop: each gets the next prize, and a chip share of the rest.",
     .example = "claim chip_chop([5000, 3000, 2000], [50, 30, 20], held = 10) == [35, 29, 26]",
     .apply = apply_chip_chop,
     .records = true},
    {.name = "bubble_factor",
     .parameters = PAIR_PARAMETERS,
     .help = "The equity that a player can lose all in against an opponent, over the equity to be "
             "won. Players are counted from 0, and the smaller stack is at risk.",
     .example = "claim bubble_factor([1000, 1000, 1000], [50, 50], 0, 1) == 2",
     .apply = apply_bubble_factor,
     .records = true},
    {.name = "risk_premium",
     .parameters = PAIR_PARAMETERS,
     .help = "How far above one half the chance of winning that all-in must be to break even.",
     .example = "claim risk_premium([1000, 1000, 1000], [50, 50], 0, 1) == 1/6",
     .apply = apply_risk_premium,
     .records = true},
};

const xo_builtin_group xo_deal_builtins = {"Deals and bubble factors", BUILTINS,
                                           XO_COUNT(BUILTINS)};

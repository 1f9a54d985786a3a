/* Equities under the Independent Chip Model, deals and bubble factors. */
#include "lang/builtins/catalogue.h"
#include "lang/machine/machine.h"
#include "models/icm/bubble.h"
#include "models/icm/deal.h"
#include "models/icm/icm.h"
#include "numeric/functions.h"

/* Just the player i of icm(...)[i], or nobody when there is no such player; NULL for all. */
static bool *wanted_players(const xo_call *call, size_t players) {
    bool *wanted = call->item ? XO_NEW(bool, players) : NULL;
    if (wanted && fmpz_sgn(call->item) >= 0 && fmpz_cmp_ui(call->item, players) < 0) {
        wanted[fmpz_get_ui(call->item)] = true;
    }
    return wanted;
}

static bool apply_icm(const xo_call *call) {
    const size_t players = call->arguments[0].list->values.count;
    const size_t places = call->arguments[1].list->values.count;
    xo_number *stacks = xo_list_numbers(call->arguments[0].list);
    xo_number *prizes = xo_list_numbers(call->arguments[1].list);
    xo_number *equities = xo_numbers_new(players);
    bool *wanted = wanted_players(call, players);
    const bool ok = xo_icm_some(equities, &(xo_tournament){stacks, players, prizes, places}, wanted,
                                call->ctx) &&
                    xo_value_make_numbers(call->result, equities, players, call->ctx);
    xo_numbers_free(stacks, players);
    xo_numbers_free(prizes, places);
    xo_numbers_free(equities, players);
    xo_free(wanted);
    return ok;
}

/* Players who are not wanted get an empty row. */
static bool make_rows(const xo_call *call, const xo_tournament *tournament, size_t places) {
    const size_t players = tournament->players;
    const size_t rows = call->item ? 1 : players;
    if (rows * places > XO_MOST_ITEMS) {
        return xo_fail(call->ctx, XO_LIMIT, "%zu chances are past the limit of %d items",
                       rows * places, XO_MOST_ITEMS) ||
               xo_cure(call->ctx,
                       "ask for one player, as in icm_places(stacks)[0], or for fewer places");
    }
    bool *wanted = wanted_players(call, players);
    xo_number *chances = xo_numbers_new(rows * places);
    xo_number **table = XO_NEW(xo_number *, players);
    for (size_t i = 0; i < players; i++) {
        table[i] = !wanted ? &chances[i * places] : wanted[i] ? chances : NULL;
    }
    bool ok = xo_icm_places(table, tournament, places, call->ctx);
    xo_list *list = xo_value_make_list(call->result);
    for (size_t i = 0; ok && i < players; i++) {
        xo_value row = {0};
        ok = xo_value_make_numbers(&row, table[i], table[i] ? places : 0, call->ctx) &&
             xo_list_push(list, &row, call->ctx);
        xo_value_clear(&row);
    }
    xo_free((void *)table);
    xo_numbers_free(chances, rows * places);
    xo_free(wanted);
    return ok;
}

static bool apply_icm_places(const xo_call *call) {
    const size_t players = call->arguments[0].list->values.count;
    const xo_number *asked = xo_call_number(call, 1);
    slong places = (slong)players;
    if (asked &&
        !xo_require_between(&places, asked, 1, (slong)players, "the number of places", call->ctx)) {
        return false;
    }
    xo_number *stacks = xo_list_numbers(call->arguments[0].list);
    const bool ok =
        make_rows(call, &(xo_tournament){.stacks = stacks, .players = players}, (size_t)places);
    xo_numbers_free(stacks, players);
    return ok;
}

static const xo_builtin ICM_BUILTINS[] = {
    {.name = "icm",
     .parameters = {{.name = "stacks", .kind = XO_TAKES_NUMBERS},
                    {.name = "payouts", .kind = XO_TAKES_NUMBERS}},
     .help = "Each player's equity under the Independent Chip Model. Empty stacks have just gone "
             "out, and share the places behind the rest.",
     .example = "claim icm([5000, 3000, 2000], [50, 30, 20])[0] == 1075/28",
     .apply = apply_icm,
     .records = true},
    {.name = "icm_places",
     .parameters = {{.name = "stacks", .kind = XO_TAKES_NUMBERS},
                    {.name = "places", .kind = XO_TAKES_NUMBER, .optional = true}},
     .help = "For each player, the chance of each finishing place under the Independent Chip "
             "Model, from first place to the last or to `places`.",
     .example = "claim icm_places([5000, 3000, 2000])[2] == [1/5, 2/7, 18/35]",
     .apply = apply_icm_places,
     .records = true},
};

const xo_builtin_group xo_poker_builtins = {"Poker", ICM_BUILTINS, XO_COUNT(ICM_BUILTINS)};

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

static const xo_builtin DEAL_BUILTINS[] = {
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

const xo_builtin_group xo_deal_builtins = {"Deals and bubble factors", DEAL_BUILTINS,
                                           XO_COUNT(DEAL_BUILTINS)};

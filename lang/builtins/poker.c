#include "lang/builtins/catalogue.h"

#include "lang/machine/machine.h"
#include "models/icm/icm.h"
#include "numeric/require.h"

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

static const xo_builtin BUILTINS[] = {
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

const xo_builtin_group xo_poker_builtins = {"Poker", BUILTINS, XO_COUNT(BUILTINS)};

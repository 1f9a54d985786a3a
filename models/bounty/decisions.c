#include "models/bounty/decisions.h"

static xo_showdown *add_order(xo_showdowns *showdowns, const xo_hand *hand, const xo_order *order) {
    xo_showdown *showdown = xo_showdowns_add(showdowns);
    for (size_t i = 0; i < hand->shovers.count + hand->callers.count; i++) {
        *XO_PUSH(showdown->order) = (xo_placing){xo_hand_contender(hand, i), order->places[i]};
    }
    return showdown;
}

void xo_showdowns_of_cards(xo_showdowns *showdowns, const xo_hand *hand,
                           const xo_order_counts *counts, xo_context *ctx) {
    for (size_t o = 0; o < counts->orders.count; o++) {
        if (counts->counts[o] > 0) {
            xo_order_chance(&add_order(showdowns, hand, &counts->orders.items[o])->chance, counts,
                            0, o, ctx);
        }
    }
}

/* xo_allin_values, where the order is certain. */
static bool values_in_order(xo_number *values, const xo_allin *allin, xo_moment moment,
                            const xo_order *order, const bool *wanted, xo_context *ctx) {
    xo_showdowns certain = {0};
    xo_number_set_si(&add_order(&certain, &allin->hand, order)->chance, 1);
    const bool ok = xo_allin_values(values, allin, moment, &certain, wanted, ctx);
    xo_showdowns_clear(&certain);
    return ok;
}

/* What the caller gains by calling in that order, in each measure. */
static bool gain_in_order(xo_number *gains, const xo_allin *allin, const xo_order *order,
                          xo_context *ctx) {
    const size_t count = allin->hand.players * XO_MEASURES;
    const size_t caller = xo_hand_caller(&allin->hand);
    xo_number *values = xo_numbers_new(2 * count);
    bool *wanted = XO_NEW(bool, allin->hand.players);
    wanted[caller] = true;
    const bool ok = values_in_order(values, allin, XO_AFTER_CALL, order, wanted, ctx) &&
                    values_in_order(values + count, allin, XO_AFTER_FOLD, order, wanted, ctx);
    for (size_t m = 0; m < XO_MEASURES; m++) {
        const xo_number *called = &values[caller * XO_MEASURES + m];
        xo_number_sub(&gains[m], called, called + count, ctx);
    }
    xo_free(wanted);
    xo_numbers_free(values, 2 * count);
    return ok;
}

bool xo_calling_ranges(xo_number *calls, xo_measure last, const xo_allin *allin,
                       const xo_order_counts *counts, xo_context *ctx) {
    enum { CHANCE = XO_MEASURES, COUNT };
    xo_number *v = xo_numbers_new(COUNT);
    bool ok = true;
    ctx->unrecorded++;
    for (size_t o = 0; ok && o < counts->orders.count; o++) {
        ok = gain_in_order(v, allin, &counts->orders.items[o], ctx);
        for (size_t kind = 0; ok && kind < XO_CLASSES; kind++) {
            if (counts->counts[kind * counts->orders.count + o] > 0) {
                xo_order_chance(&v[CHANCE], counts, kind, o, ctx);
                for (xo_measure m = XO_IN_CHIPS; m <= last; m++) {
                    xo_number_addmul(&calls[(size_t)m * XO_CLASSES + kind], &v[CHANCE], &v[m], ctx);
                }
            }
        }
    }
    for (size_t i = 0; ok && i < (size_t)(last + 1) * XO_CLASSES; i++) {
        xo_number *call = &calls[i];
        int sign = 0;
        ok = xo_number_sign(&sign, call, ctx);
        xo_number_set_si(call, sign > 0);
    }
    ctx->unrecorded--;
    xo_numbers_free(v, COUNT);
    return ok;
}

/* Nobody calls when some other seat, taken as the caller, folds. */
static bool find_payoffs(xo_number *payoffs, xo_allin allin, xo_measure measure, size_t shover,
                         size_t caller, xo_call_end end, xo_context *ctx) {
    const xo_players *table = &allin.hand.table;
    const size_t count = allin.hand.players * XO_MEASURES;
    allin.hand.shovers = (xo_players){&table->items[shover], 1, 1};
    allin.hand.callers = (xo_players){&table->items[caller != shover ? caller : shover == 0], 1, 1};
    xo_number *values = xo_numbers_new(count);
    bool *wanted = XO_NEW(bool, allin.hand.players);
    for (size_t seat = 0; seat < table->count; seat++) {
        wanted[table->items[seat]] = true;
    }
    const bool ok =
        values_in_order(values, &allin, caller == shover ? XO_AFTER_FOLD : XO_AFTER_CALL,
                        &(xo_order){{end == XO_CALLER_WINS, end == XO_SHOVER_WINS}}, wanted, ctx);
    for (size_t seat = 0; seat < table->count; seat++) {
        xo_number_swap(&payoffs[seat], &values[table->items[seat] * XO_MEASURES + measure]);
    }
    xo_free(wanted);
    xo_numbers_free(values, count);
    return ok;
}

bool xo_pushfold_payoffs(xo_number *payoffs, const xo_allin *allin, xo_measure measure,
                         xo_context *ctx) {
    const size_t seats = allin->hand.table.count;
    bool ok = true;
    for (size_t shover = 0; shover < seats; shover++) {
        for (size_t caller = shover; caller < seats; caller++) {
            for (xo_call_end end = XO_SHOVER_WINS;
                 ok && end <= (caller == shover ? XO_SHOVER_WINS : XO_CALLER_WINS); end++) {
                ok = find_payoffs(payoffs + xo_payoffs_at(seats, shover, caller, end), *allin,
                                  measure, shover, caller, end, ctx);
            }
        }
    }
    return ok;
}

#include "models/bounty/decisions.h"
#include "tests/support/test.h"

#include <math.h>

enum { MOST_SEATS = 3 };

static double number(const xo_number *x) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, 64);
    const double value = arf_get_d(arb_midref(ball), ARF_RND_NEAR);
    arb_clear(ball);
    return value;
}

/* The table costs too much under Valgrind. */
static bool is_full_run(void) {
    return rounds(100) >= 10;
}

TEST(the_table_of_classes_agrees_with_single_showdowns) {
    const xo_class_table *table = is_full_run() ? xo_classes(ctx) : NULL;
    for (int round = 0; table && round < rounds(60); round++) {
        const slong kinds[] = {random_between(0, XO_CLASSES - 1),
                               random_between(0, XO_CLASSES - 1)};
        xo_hand_range ranges[2];
        for (size_t p = 0; p < 2; p++) {
            uint64_t weights[XO_CLASSES] = {0};
            weights[kinds[p]] = 1;
            ranges[p] = xo_range_of_classes(weights, 1);
        }
        xo_order_counts counts;
        assert_ok(xo_count_orders(&counts, &(xo_deals){ranges, .players = 2}, ctx));
        for (size_t o = 0; o < counts.orders.count; o++) {
            const uint8_t *places = counts.orders.items[o].places;
            ck_assert(counts.counts[o] == (places[0] == places[1]
                                               ? table->ties[kinds[0]][kinds[1]]
                                               : table->wins[kinds[places[0]]][kinds[places[1]]]));
        }
        xo_order_counts_clear(&counts);
        xo_free(ranges[0].hands.items);
        xo_free(ranges[1].hands.items);
    }
    int combos = 0;
    for (int kind = 0; kind < XO_CLASSES; kind++) {
        combos += xo_class_size(table ? table->order[kind] : kind);
    }
    ck_assert_int_eq(combos, XO_COMBOS);
}

/* A seat's value, by walking the game forward from the first shover who may act. */
static double value_of(size_t seat, size_t seats, size_t first, const double *payoffs,
                       const double *chances) {
    const xo_class_table *table = xo_classes(ctx);
    double value = 0;
    double folded = 1;
    for (size_t shover = first; shover + 1 < seats; shover++) {
        double shoved = 0;
        for (int a = 0; a < XO_CLASSES; a++) {
            double open = folded * xo_class_size(a) / XO_COMBOS *
                          chances[xo_choices_at(seats, shover, shover) + a];
            shoved += open;
            for (size_t caller = shover + 1; open > 0 && caller < seats; caller++) {
                const double dealt = open / xo_class_size(a) / XO_OTHER_COMBOS / XO_PREFLOP_BOARDS;
                for (int b = 0; b < XO_CLASSES; b++) {
                    const double ends[] = {table->wins[a][b], table->ties[a][b], table->wins[b][a]};
                    const double calls = dealt * chances[xo_choices_at(seats, shover, caller) + b];
                    for (xo_call_end end = 0; calls > 0 && end < XO_CALL_ENDS; end++) {
                        value += calls * ends[end] *
                                 payoffs[xo_payoffs_at(seats, shover, caller, end) + seat];
                        open -= calls * ends[end];
                    }
                }
            }
            value += open * payoffs[xo_payoffs_at(seats, shover, shover, 0) + seat];
        }
        folded -= shoved;
    }
    return value + folded * payoffs[xo_payoffs_at(seats, seats - 1, seats - 1, 0) + seat];
}

static void check_gains(const xo_equilibrium *found, const double *payoffs) {
    const size_t seats = found->seats;
    double chances[MOST_SEATS * MOST_SEATS * XO_CLASSES];
    for (size_t i = 0; i < xo_choice_count(seats); i++) {
        chances[i] = number(&found->chances[i]);
    }
    for (size_t seat = 0; seat < seats; seat++) {
        ck_assert_double_eq_tol(number(&found->values[seat]),
                                value_of(seat, seats, 0, payoffs, chances), 1e-9);
        double gain = 0;
        for (size_t shover = 0; shover <= seat && shover + 1 < seats; shover++) {
            const double now = value_of(seat, seats, shover, payoffs, chances);
            double *choices = chances + xo_choices_at(seats, shover, seat);
            for (double *it = choices; it < choices + XO_CLASSES; it++) {
                const double played = *it;
                double best = now;
                for (int pure = 0; pure < 2; pure++) {
                    *it = pure;
                    best = pure == played
                               ? best
                               : fmax(best, value_of(seat, seats, shover, payoffs, chances));
                }
                *it = played;
                gain += best - now;
            }
        }
        ck_assert_double_eq_tol(number(&found->gains[seat]), gain, 1e-9);
        ck_assert(seats == 2 ? xo_number_is_zero(&found->gains[seat]) : gain < 1e-3);
    }
}

TEST(values_and_gains_are_those_of_the_game) {
    for (int round = 0; is_full_run() && round < rounds(6); round++) {
        const size_t seats = round % 3 ? 3 : 2;
        xo_number *v = xo_numbers_new(8);
        for (size_t i = 0; i < seats; i++) {
            xo_number_set_si(&v[i], random_between(6, 30));
        }
        xo_number_set_si(&v[3], 1);
        xo_number_set_si(&v[4], 2);
        xo_number_set_si(&v[5], 65);
        xo_number_set_si(&v[6], 35);
        const xo_allin allin = {
            .hand = {v, seats, .table = {(size_t[]){0, 1, 2}, seats, seats},
                     .blinds = {(xo_blind[]){{seats - 2, &v[3], NULL}, {seats - 1, &v[4], NULL}}, 2,
                                2}},
            &v[5],
            2,
            .bounties = {.heads = round % 2 ? v : NULL}};
        xo_number *payoffs = xo_numbers_new(xo_payoff_count(seats));
        double rough[MOST_SEATS * MOST_SEATS * XO_CALL_ENDS * MOST_SEATS];
        xo_equilibrium found;
        assert_ok(xo_pushfold_payoffs(payoffs, &allin, xo_allin_measure(&allin), ctx));
        assert_ok(xo_solve_pushfold(&found, seats, payoffs, ctx));
        for (size_t i = 0; i < xo_payoff_count(seats); i++) {
            rough[i] = number(&payoffs[i]);
        }
        check_gains(&found, rough);
        xo_equilibrium_clear(&found);
        xo_numbers_free(payoffs, xo_payoff_count(seats));
        xo_numbers_free(v, 8);
    }
}

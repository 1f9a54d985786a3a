#include "models/cards/pushfold.h"

#include "models/cards/regrets.h"
#include "numeric/functions.h"

#include <flint/fmpq_mat.h>
#include <math.h>

typedef xo_number real;

#define assign xo_number_set
#define subtract xo_number_sub
#define multiply xo_number_mul
#define add_product xo_number_addmul
#define is_zero xo_number_is_zero
#define reals_new xo_numbers_new
#define reals_free xo_numbers_free

static void assign_ratio(real *out, slong top, slong bottom) {
    xo_number_set_si(out, 0);
    fmpq_set_si(out->fraction, top, (ulong)bottom);
}

static void add_row(real *out, const real *factor, const real *row, const xo_context *ctx) {
    for (size_t i = 0; i < XO_CLASSES; i++) {
        xo_number_addmul(&out[i], factor, &row[i], ctx);
    }
}

#include "models/cards/advantages.h"

enum { HUNDREDTHS = 100, MOST_MIXED = 8, HEADS_UP_TRIES = 5, HEADS_UP_ROUNDS = 500, ROUNDS = 3000 };

static const xo_method BEST_REPLY = {
    "regret matching in doubles, then each player's best reply",
    "the best reply is worked out in fractions or balls, and trusts nothing of the search",
    "docs/methods/cards.md"};

/* A seat makes at most one choice in a hand, so the gains of its choices add up. Each counts
 * in full, though the hand may not be folded to its shover. */
static bool find_gains(xo_equilibrium *it, const game *g, xo_context *ctx) {
    const size_t count = xo_choice_count(it->seats);
    xo_number *advantages = xo_numbers_new(count);
    xo_number *v = xo_numbers_new(2);
    evaluate(advantages, it->values, g, it->chances, true);
    for (size_t seat = 0; seat < it->seats; seat++) {
        xo_number_set_si(&it->gains[seat], 0);
    }
    bool ok = xo_work(ctx, count * XO_CLASSES);
    for (size_t i = 0; ok && i < count; i++) {
        xo_number *gain = &it->gains[i / XO_CLASSES % it->seats];
        xo_number_complement(&v[0], &it->chances[i], ctx);
        xo_number_mul(&v[0], &v[0], &advantages[i], ctx);
        xo_number_mul(&v[1], &it->chances[i], &advantages[i], ctx);
        xo_number_neg(&v[1], &v[1]);
        ok = xo_number_max(&v[0], &v[0], &v[1], ctx);
        xo_number_add(gain, gain, &v[0], ctx);
    }
    xo_numbers_free(advantages, count);
    xo_numbers_free(v, 2);
    return ok;
}

static void round_chances(xo_equilibrium *it, const double *guess, slong parts) {
    for (size_t i = 0; i < xo_choice_count(it->seats); i++) {
        assign_ratio(&it->chances[i], lround(guess[i] * (double)parts), parts);
    }
}

/* The choices of each of two seats that are nearest to being mixed, and how many seem to be. */
static void find_mixed(size_t mixed[2][MOST_MIXED], slong counts[2], const xo_regrets *search) {
    for (size_t seat = 0; seat < 2; seat++) {
        const size_t first = xo_choices_at(2, 0, seat);
        counts[seat] = 0;
        for (size_t i = first; i < first + XO_CLASSES; i++) {
            const double own = xo_regrets_mixing(search, i);
            size_t nearer = 0;
            for (size_t j = first; j < first + XO_CLASSES; j++) {
                const double other = xo_regrets_mixing(search, j);
                nearer += other > own || (other == own && j < i);
            }
            if (nearer < MOST_MIXED) {
                mixed[seat][nearer] = i;
                counts[seat] += own > 0;
            }
        }
    }
}

/* Heads-up, a seat's advantages are linear in the other's chances. Makes those of its mixed hands
 * 0, and is false if no chances do that. */
static bool make_indifferent(xo_equilibrium *it, const game *g, size_t mixed[2][MOST_MIXED],
                             slong count) {
    const size_t choices = xo_choice_count(2);
    xo_number *advantages = xo_numbers_new((size_t)(count + 1) * choices);
    const xo_number *base = advantages + (size_t)count * choices;
    bool ok = true;
    for (slong played = 0; played <= count; played++) {
        for (slong k = 0; k < 2 * count; k++) {
            xo_number_set_si(&it->chances[mixed[k % 2][k / 2]], k / 2 == played);
        }
        evaluate(advantages + (size_t)played * choices, it->values, g, it->chances, true);
    }
    fmpq_mat_t slopes, wanted, found;
    fmpq_mat_init(slopes, count, count);
    fmpq_mat_init(wanted, count, 1);
    fmpq_mat_init(found, count, 1);
    for (size_t seat = 0; ok && seat < 2; seat++) {
        for (slong row = 0; row < count; row++) {
            const size_t i = mixed[seat][row];
            fmpq_neg(fmpq_mat_entry(wanted, row, 0), base[i].fraction);
            for (slong k = 0; k < count; k++) {
                fmpq_sub(fmpq_mat_entry(slopes, row, k),
                         advantages[(size_t)k * choices + i].fraction, base[i].fraction);
            }
        }
        ok = fmpq_mat_solve(found, slopes, wanted);
        for (slong k = 0; ok && k < count; k++) {
            const fmpq *chance = fmpq_mat_entry(found, k, 0);
            xo_number_set_fmpq(&it->chances[mixed[1 - seat][k]], chance);
            ok = fmpq_sgn(chance) >= 0 && fmpq_cmp_si(chance, 1) <= 0;
        }
    }
    fmpq_mat_clear(slopes);
    fmpq_mat_clear(wanted);
    fmpq_mat_clear(found);
    xo_numbers_free(advantages, (size_t)(count + 1) * choices);
    return ok;
}

/* Both seats mix as many hands, unless the game is degenerate. */
static bool solve_heads_up(bool *solved, xo_equilibrium *it, const game *g, const double *guess,
                           const xo_regrets *search, xo_context *ctx) {
    size_t mixed[2][MOST_MIXED] = {{0}};
    slong counts[2];
    find_mixed(mixed, counts, search);
    bool ok = true;
    for (slong count = FLINT_MIN(counts[0], counts[1]);
         ok && !*solved && count <= FLINT_MAX(counts[0], counts[1]); count++) {
        round_chances(it, guess, 1);
        if (count == 0 || make_indifferent(it, g, mixed, count)) {
            ok = find_gains(it, g, ctx);
            *solved = xo_number_is_zero(&it->gains[0]) && xo_number_is_zero(&it->gains[1]);
        }
    }
    return ok;
}

static bool search_and_prove(xo_equilibrium *it, const game *g, xo_regrets *search, bool exactly,
                             xo_context *ctx) {
    static const double ENOUGH[] = {1e-7, 1e-13};
    const double *guess = NULL;
    bool solved = false;
    for (int try = 0; !solved && try < (exactly ? HEADS_UP_TRIES : 1); try++) {
        guess = xo_regrets_play(search, exactly ? HEADS_UP_ROUNDS << try : ROUNDS, ENOUGH[exactly],
                                ctx);
        if (!guess || (exactly && !solve_heads_up(&solved, it, g, guess, search, ctx))) {
            return false;
        }
    }
    if (!solved) {
        round_chances(it, guess, HUNDREDTHS);
    }
    return solved || find_gains(it, g, ctx);
}

bool xo_solve_pushfold(xo_equilibrium *out, size_t seats, const xo_number *payoffs,
                       xo_context *ctx) {
    const size_t count = xo_payoff_count(seats);
    *out = (xo_equilibrium){seats, xo_numbers_new(xo_choice_count(seats)), xo_numbers_new(seats),
                            xo_numbers_new(seats)};
    const xo_class_table *table = xo_classes(ctx);
    if (!table) {
        return false;
    }
    bool exactly = seats == 2;
    for (size_t i = 0; i < count; i++) {
        exactly = exactly && xo_number_is_exact(&payoffs[i]);
    }
    /* The fractions of a larger table are too long to be of use. */
    const xo_effort effort = ctx->effort;
    ctx->effort.exact_bits =
        exactly ? XO_MOST_EXACT_BITS : FLINT_MAX(effort.precision, effort.exact_bits / 64);
    ctx->unrecorded++;
    const game g = game_new(seats, payoffs, &XO_NUMBER_ZERO, table, ctx);
    xo_regrets *search = xo_regrets_new(seats, payoffs, table, ctx);
    const bool ok = search_and_prove(out, &g, search, exactly, ctx);
    xo_regrets_free(search);
    game_clear(&g);
    ctx->unrecorded--;
    ctx->effort = effort;
    xo_method_note(&ctx->methods, &BEST_REPLY);
    return ok;
}

void xo_equilibrium_clear(xo_equilibrium *equilibrium) {
    xo_numbers_free(equilibrium->chances, xo_choice_count(equilibrium->seats));
    xo_numbers_free(equilibrium->values, equilibrium->seats);
    xo_numbers_free(equilibrium->gains, equilibrium->seats);
    *equilibrium = (xo_equilibrium){0};
}

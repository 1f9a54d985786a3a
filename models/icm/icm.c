/* Reduces a tournament to a field, of the players who have chips. */
#include "models/icm/icm.h"

#include "exact/index.h"
#include "models/icm/choice.h"
#include "numeric/require.h"
#include "numeric/trace.h"

static void add_up(xo_number *out, const xo_number *numbers, size_t count, const xo_context *ctx) {
    xo_number_set_si(out, 0);
    for (size_t i = 0; i < count; i++) {
        xo_number_add(out, out, &numbers[i], ctx);
    }
}

void xo_tournament_chips(xo_number *out, const xo_tournament *tournament, const xo_context *ctx) {
    add_up(out, tournament->stacks, tournament->players, ctx);
}

void xo_tournament_pool(xo_number *out, const xo_tournament *tournament, const xo_context *ctx) {
    add_up(out, tournament->prizes, FLINT_MIN(tournament->players, tournament->places), ctx);
}

bool xo_tournament_share(xo_number *out, const xo_tournament *tournament, size_t first,
                         size_t players, xo_context *ctx) {
    xo_number_set_si(out, 0);
    if (first < tournament->places) {
        add_up(out, &tournament->prizes[first], FLINT_MIN(players, tournament->places - first),
               ctx);
    }
    const xo_number divisor = {.fraction = {{(slong)players, 1}}};
    return xo_number_div(out, out, &divisor, ctx);
}

typedef struct {
    XO_ARRAY(xo_stack_class) classes;
    uint32_t *class_of; /* for each player; XO_ABSENT for an empty stack */
    size_t alive;
    const bool *wanted;
} seating;

static bool is_wanted(const seating *seats, size_t player) {
    return !seats->wanted || seats->wanted[player];
}

static xo_field field_of(const seating *seats, const xo_number *prizes, size_t places) {
    return (xo_field){.classes = seats->classes.items,
                      .class_count = seats->classes.count,
                      .players = seats->alive,
                      .prizes = prizes,
                      .places = places};
}

/* Everyone alive is sure of the last of their places, so only what lies above it is played for. */
static bool solve_ladder(xo_number *equities, const seating *seats, const xo_tournament *tournament,
                         xo_context *ctx) {
    const size_t last = seats->alive - 1;
    const xo_number *sure = last < tournament->places ? &tournament->prizes[last] : &XO_NUMBER_ZERO;
    const size_t places = FLINT_MIN(last, tournament->places);
    xo_number *prizes = xo_numbers_new(places);
    xo_field field = field_of(seats, prizes, 0);
    bool ok = true;
    for (size_t k = 0; ok && k < places; k++) {
        xo_number_sub(&prizes[k], &tournament->prizes[k], sure, ctx);
        field.places = xo_number_is_zero(&prizes[k]) ? field.places : k + 1;
        ok = xo_work(ctx, 1);
    }
    if (ok && field.places > 0 && xo_field_wanted(&field) > 0) {
        ok = xo_field_equities(equities, &field, ctx);
    }
    for (size_t c = 0; ok && c < field.class_count; c++) {
        xo_number_add(&equities[c], &equities[c], sure, ctx);
    }
    xo_numbers_free(prizes, places);
    return ok;
}

typedef struct {
    const seating *seats;
    const xo_number *stack;
} class_key;

static bool class_matches(const void *key, uint32_t item) {
    const class_key *wanted = key;
    return xo_number_identical(wanted->seats->classes.items[item].stack, wanted->stack);
}

/* Balls that look alike may hold different values, so each has a class of its own. */
static uint32_t join_class(seating *seats, xo_index *index, const xo_number *stack) {
    const class_key key = {seats, stack};
    const uint64_t hash = xo_number_hash(0, stack);
    uint32_t found = xo_index_find(index, hash, class_matches, &key);
    if (found == XO_ABSENT) {
        found = (uint32_t)seats->classes.count;
        *XO_PUSH(seats->classes) = (xo_stack_class){.stack = stack, .unwanted = true};
        if (xo_number_is_exact(stack)) {
            xo_index_add(index, hash, found);
        }
    }
    seats->classes.items[found].players++;
    seats->alive++;
    return found;
}

static bool seat_players(seating *seats, const xo_tournament *tournament, xo_context *ctx) {
    if (tournament->players == 0) {
        return xo_fail(ctx, XO_INVALID, "there are no stacks") ||
               xo_cure(ctx, "give one stack for each player");
    }
    seats->class_of = XO_NEW(uint32_t, tournament->players);
    xo_index index = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < tournament->players; i++) {
        const xo_number *stack = &tournament->stacks[i];
        int sign = 0;
        ok = xo_require_nonnegative(stack, "a stack", ctx) && xo_number_sign(&sign, stack, ctx) &&
             xo_work(ctx, 1);
        seats->class_of[i] = ok && sign > 0 ? join_class(seats, &index, stack) : XO_ABSENT;
        if (seats->class_of[i] != XO_ABSENT && is_wanted(seats, i)) {
            seats->classes.items[seats->class_of[i]].unwanted = false;
        }
    }
    xo_index_clear(&index);
    return ok;
}

static bool pay_players(xo_number *equities, const seating *seats, const xo_tournament *tournament,
                        xo_context *ctx) {
    const size_t classes = seats->classes.count;
    const size_t empty = tournament->players - seats->alive;
    xo_number *shares = xo_numbers_new(classes + 1); /* the last is for empty stacks */
    bool ok =
        empty == 0 || xo_tournament_share(&shares[classes], tournament, seats->alive, empty, ctx);
    if (classes == 1) {
        ok = ok && xo_tournament_share(shares, tournament, 0, seats->alive, ctx);
    } else if (classes > 1) {
        ok = ok && solve_ladder(shares, seats, tournament, ctx);
    }
    for (size_t i = 0; ok && i < tournament->players; i++) {
        const uint32_t c = seats->class_of[i];
        if (is_wanted(seats, i)) {
            xo_number_set(&equities[i], &shares[c == XO_ABSENT ? classes : c]);
        }
    }
    xo_numbers_free(shares, classes + 1);
    return ok;
}

static void seating_clear(seating *seats) {
    xo_free(seats->classes.items);
    xo_free(seats->class_of);
}

/* The steps are those of docs/reference/certificates/icm.md. */
static void record_equities(xo_number *equities, const xo_tournament *tournament,
                            const seating *seats, const xo_context *ctx) {
    xo_text line = {0};
    xo_text_add(&line, "tournament");
    xo_trace_operands(&line, tournament->stacks, tournament->players, ctx);
    xo_trace_operands(&line, tournament->prizes, tournament->places, ctx);
    const long field = (long)xo_trace_data(&line, ctx);
    for (size_t i = 0; i < tournament->players; i++) {
        if (is_wanted(seats, i)) {
            xo_text_format(&line, "equity $%ld %zu", field, i);
            xo_trace_number(&equities[i], &line, ctx);
        }
    }
}

bool xo_icm_some(xo_number *equities, const xo_tournament *tournament, const bool *wanted,
                 xo_context *ctx) {
    seating seats = {.wanted = wanted};
    bool ok = seat_players(&seats, tournament, ctx);
    ctx->unrecorded++;
    ok = ok && pay_players(equities, &seats, tournament, ctx);
    ctx->unrecorded--;
    if (ok && xo_tracing(ctx)) {
        record_equities(equities, tournament, &seats, ctx);
    }
    seating_clear(&seats);
    return ok;
}

bool xo_icm(xo_number *equities, const xo_tournament *tournament, xo_context *ctx) {
    return xo_icm_some(equities, tournament, NULL, ctx);
}

/* The chances of one of `players` who tie for the places from `first` on. */
static void share_chances(xo_number *row, size_t places, size_t first, size_t players) {
    const xo_number share = {.fraction = {{1, (slong)players}}};
    for (size_t k = 0; k < places; k++) {
        xo_number_set_si(&row[k], 0);
        if (k >= first && k < first + players) {
            xo_number_set(&row[k], &share);
        }
    }
}

static bool solve_chances(xo_number *const *rows, const seating *seats, size_t places,
                          xo_context *ctx) {
    xo_number *ones = xo_numbers_new(places);
    for (size_t k = 0; k < places; k++) {
        xo_number_set_si(&ones[k], 1);
    }
    xo_field field = field_of(seats, ones, places);
    bool ok = true;
    if (field.class_count > 1 && places > 0 && xo_field_wanted(&field) > 0) {
        ok = xo_field_chances(rows, &field, ctx);
    }
    xo_numbers_free(ones, places);
    return ok;
}

/* Each class is solved into the row of its first wanted player, and copied from there. */
static bool place_players(xo_number *const *chances, const seating *seats, size_t players,
                          size_t places, xo_context *ctx) {
    xo_number **rows = XO_NEW(xo_number *, seats->classes.count);
    bool ok = true;
    for (size_t i = 0; ok && i < players; i++) {
        const uint32_t c = seats->class_of[i];
        xo_number *row = chances[i];
        if (is_wanted(seats, i) && c == XO_ABSENT) {
            share_chances(row, places, seats->alive, players - seats->alive);
        } else if (is_wanted(seats, i) && !rows[c]) {
            share_chances(row, places, 0, seats->alive);
            rows[c] = row;
        }
        ok = xo_work(ctx, is_wanted(seats, i) ? places : 1);
    }
    ok = ok && solve_chances(rows, seats, FLINT_MIN(places, seats->alive), ctx);
    for (size_t i = 0; ok && i < players; i++) {
        const uint32_t c = seats->class_of[i];
        for (size_t k = 0; is_wanted(seats, i) && c != XO_ABSENT && k < places; k++) {
            xo_number_set(&chances[i][k], &rows[c][k]);
        }
    }
    xo_free((void *)rows);
    return ok;
}

static void record_chances(xo_number *const *rows, const xo_tournament *tournament, size_t places,
                           const xo_context *ctx) {
    xo_text line = {0};
    xo_text_add(&line, "finishes");
    xo_trace_operands(&line, tournament->stacks, tournament->players, ctx);
    xo_text_format(&line, " %zu", places);
    const long field = (long)xo_trace_data(&line, ctx);
    for (size_t i = 0; i < tournament->players; i++) {
        for (size_t k = 0; rows[i] && k < places; k++) {
            xo_text_format(&line, "finish $%ld %zu %zu", field, i, k + 1);
            xo_trace_number(&rows[i][k], &line, ctx);
        }
    }
}

bool xo_icm_places(xo_number *const *rows, const xo_tournament *tournament, size_t places,
                   xo_context *ctx) {
    bool *wanted = XO_NEW(bool, tournament->players);
    for (size_t i = 0; i < tournament->players; i++) {
        wanted[i] = rows[i] != NULL;
    }
    seating seats = {.wanted = wanted};
    bool ok = seat_players(&seats, tournament, ctx);
    ctx->unrecorded++;
    ok = ok && place_players(rows, &seats, tournament->players, places, ctx);
    ctx->unrecorded--;
    if (ok && xo_tracing(ctx)) {
        record_chances(rows, tournament, places, ctx);
    }
    seating_clear(&seats);
    xo_free(wanted);
    return ok;
}

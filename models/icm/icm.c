#include "models/icm/icm.h"

#include "exact/containers.h"
#include "models/icm/integral_fixed.h"
#include "models/icm/integral_float.h"
#include "models/icm/subsets.h"
#include "models/icm/tracked.h"
#include "numeric/functions.h"
#include "numeric/tracker.h"

#include <assert.h>
#include <math.h>

/* ---- The choice of a method ------------------------------------------------------------------ */

/* Work is counted in the operations of xo_multiplication_work. */
static const double TRIFLING_WORK = 2e6; /* below this, estimating an integral saves nothing */
static const double QUICK_WORK = 2e8;    /* a retry below this gets all the accuracy that it asks */
static const double PATIENT_WORK = 5e9;  /* the limit of the sums over subsets */
static const double MOST_WORK = 6e10;    /* the limit of an integral */
static const double RETRY_GROWTH = 4;    /* a retry may cost this many first attempts */
static const double MOST_MEMORY_BITS = 4e9;

typedef enum { BY_FRACTIONS, BY_WALK, BY_DOUBLES, BY_FIXED_POINT, BY_TRACKING, BY_NOTHING } method;

typedef struct {
    method method;
    double work;
    xo_icm_integrand question;
} choice;

/* Sets the doubt and the podiums. */
static void describe_field(xo_field *field) {
    for (size_t c = 0; c < field->class_count; c++) {
        field->doubt |= field->classes[c].stack->doubt;
    }
    for (size_t k = 0; k < field->places; k++) {
        field->doubt |= field->prizes[k].doubt;
    }
    field->podiums = xo_field_podiums(field);
}

static double work_of(xo_icm_cost cost) {
    return cost.memory_bits <= MOST_MEMORY_BITS ? cost.work : (double)INFINITY;
}

static void consider(choice *best, method candidate, double work) {
    if (work < best->work) {
        best->method = candidate;
        best->work = work;
    }
}

static bool is_retry(const xo_context *ctx) {
    return ctx->effort.accuracy > ctx->effort.first_accuracy;
}

/* Sets the accuracy of the integral in fixed point, and takes it if it is the cheapest so far. A
 * costly retry gets fewer bits, and is given up when it dwarfs the first attempt. */
static void consider_fixed_point(choice *best, const xo_context *ctx) {
    xo_icm_integrand *question = &best->question;
    const xo_field *field = question->field;
    const xo_effort *effort = &ctx->effort;
    /* The more results, the nearer to a rounding boundary the nearest of them lies. */
    const size_t results = xo_field_wanted(field) * (question->each_place ? field->places : 1);
    const slong spare = (slong)FLINT_BIT_COUNT(results);
    question->accuracy = effort->accuracy + spare;
    double work = work_of(xo_icm_fixed_cost(question));
    double most = MOST_WORK;
    if (is_retry(ctx) && work > QUICK_WORK) {
        question->accuracy = effort->first_accuracy + spare;
        const double first_work = work_of(xo_icm_fixed_cost(question));
        most = fmin(most, fmax(PATIENT_WORK, RETRY_GROWTH * first_work));
        question->accuracy = xo_icm_frugal_accuracy(effort) + spare;
        work = work_of(xo_icm_fixed_cost(question));
    }
    if (work <= most) {
        consider(best, BY_FIXED_POINT, work);
    }
}

/* Fractions when they are cheap, and else the least work within the limits. */
static choice choose(const xo_field *field, bool each_place, const xo_context *ctx) {
    const double runs = each_place ? (double)field->places : 1;
    choice best = {BY_NOTHING, INFINITY, {.field = field, .each_place = each_place}};
    if (xo_tracks(field->doubt, ctx)) {
        best.method =
            xo_icm_tracked_operations(field) <= ctx->tracker->room ? BY_TRACKING : BY_NOTHING;
        if (best.method == BY_TRACKING || ctx->tracker->formal) {
            return best;
        }
    }
    const xo_icm_cost fractions = xo_icm_subset_sum_cost(field);
    if (xo_exact_is_cheap(ctx, fractions.fraction_bits, runs * work_of(fractions))) {
        best.method = BY_FRACTIONS;
        return best;
    }
    consider(&best, BY_FRACTIONS, runs * work_of(fractions));
    consider(&best, BY_WALK, runs * work_of(xo_icm_walk_cost(field, ctx)));
    if (best.work > PATIENT_WORK) {
        best.method = BY_NOTHING;
        best.work = INFINITY;
    }
    const double in_doubles = work_of(xo_icm_float_cost(field, ctx));
    if (!each_place && in_doubles <= MOST_WORK) {
        consider(&best, BY_DOUBLES, in_doubles);
    }
    if (best.method != BY_DOUBLES && best.work > TRIFLING_WORK) {
        consider_fixed_point(&best, ctx);
    }
    return best;
}

/* A retry that is past the limit is only imprecise, since fractions may yet become affordable. */
static bool refuse(const xo_field *field, xo_context *ctx) {
    if (!xo_require_plain(field->doubt, "icm for so many players and places", ctx)) {
        return false;
    }
    if (is_retry(ctx)) {
        return xo_imprecise(ctx, xo_field_ball_doubt(field),
                            "icm for %zu players is at its limit of digits, and they do not "
                            "settle this",
                            field->players) ||
               xo_cure(ctx, "a field this large has bounds but no fractions: ask for a different "
                            "number of digits, or compare with a margin");
    }
    return xo_fail(ctx, XO_LIMIT,
                   "%zu players with %zu different stacks and %zu places are past the limit of icm "
                   "for these digits",
                   field->players, field->class_count, field->places) ||
           xo_cure(ctx, "ask for fewer digits, players or places");
}

static bool apply(xo_number *results, const choice *chosen, xo_context *ctx) {
    const xo_field *field = chosen->question.field;
    const xo_progress outer = ctx->progress;
    bool ok = false;
    switch (chosen->method) {
    case BY_FRACTIONS:
        ok = xo_icm_subset_sum(results, field, ctx);
        break;
    case BY_WALK:
        ok = xo_icm_walk(results, field, ctx);
        break;
    case BY_DOUBLES:
        ok = xo_icm_float(results, field, ctx);
        break;
    case BY_FIXED_POINT:
        ok = xo_icm_fixed(results, &chosen->question, ctx);
        break;
    case BY_TRACKING:
        ok = xo_icm_tracked(results, field, ctx);
        break;
    case BY_NOTHING:
        ok = refuse(field, ctx);
    }
    ctx->progress = outer;
    return ok;
}

/* The equity of one player of each wanted class. */
static bool field_equities(xo_number *equities, const xo_field *field, xo_context *ctx) {
    assert(field->places >= 1 && field->places < field->players);
    xo_field surveyed = *field;
    describe_field(&surveyed);
    const choice chosen = choose(&surveyed, false, ctx);
    return apply(equities, &chosen, ctx);
}

/* The chance of a place is the equity when it alone pays 1. */
static bool chances_one_by_one(xo_number *const *chances, const choice *chosen, xo_context *ctx) {
    const xo_field *field = chosen->question.field;
    xo_number *prizes = xo_numbers_new(field->places);
    xo_number *column = xo_numbers_new(field->class_count);
    xo_field paid = *field;
    paid.prizes = prizes;
    const choice each = {.method = chosen->method, .question.field = &paid};
    bool ok = true;
    for (size_t k = 0; ok && k < field->places; k++) {
        paid.places = k + 1;
        paid.podiums = xo_field_podiums(&paid);
        xo_number_set_si(&prizes[k], 1);
        ok = apply(column, &each, ctx);
        xo_number_set_si(&prizes[k], 0);
        for (size_t c = 0; c < field->class_count; c++) {
            if (!field->classes[c].unwanted) {
                xo_number_swap(&chances[c][k], &column[c]);
            }
        }
    }
    xo_numbers_free(prizes, field->places);
    xo_numbers_free(column, field->class_count);
    return ok;
}

static bool upper_chances(xo_number *const *chances, const xo_field *field, xo_context *ctx) {
    const choice chosen = choose(field, true, ctx);
    if (chosen.method == BY_NOTHING) {
        return refuse(field, ctx);
    }
    if (chosen.method != BY_FIXED_POINT) {
        return chances_one_by_one(chances, &chosen, ctx);
    }
    const xo_progress outer = ctx->progress;
    const bool ok = xo_icm_fixed_rows(chances, &chosen.question, ctx);
    ctx->progress = outer;
    return ok;
}

/* chances[class][k] is the chance of place k + 1, for each wanted class. Every prize of the
 * field is 1. The methods need fewer places than players, so the last place gets what the others
 * leave. */
static bool field_chances(xo_number *const *chances, const xo_field *field, xo_context *ctx) {
    const size_t last = field->players - 1;
    xo_field upper = *field;
    upper.places = FLINT_MIN(field->places, last);
    describe_field(&upper);
    bool ok = upper_chances(chances, &upper, ctx);
    for (size_t c = 0; ok && field->places > last && c < field->class_count; c++) {
        if (!field->classes[c].unwanted) {
            xo_number_set_si(&chances[c][last], 1);
            for (size_t k = 0; k < last; k++) {
                xo_number_sub(&chances[c][last], &chances[c][last], &chances[c][k], ctx);
            }
            ok = xo_work(ctx, last);
        }
    }
    return ok;
}

/* ---- From a tournament to a field, and back -------------------------------------------------- */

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

/* The players with chips, grouped into classes of equal stacks. */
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

/* Every player with chips is sure of the prize for the last of their places, so that prize is
 * taken off the others and added back to each equity. */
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
        ok = field_equities(equities, &field, ctx);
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
        ok = (xo_tracks(stack->doubt, ctx) ? xo_require_positive
                                           : xo_require_nonnegative)(stack, "a stack", ctx) &&
             xo_number_sign(&sign, stack, ctx) && xo_work(ctx, 1);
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

static size_t fewest_with_chips(xo_table_variants table) {
    size_t fewest = table.seats;
    for (size_t variant = 0; variant < table.count; variant++) {
        size_t alive = 0;
        for (size_t seat = 0; seat < table.seats; seat++) {
            alive += !xo_number_is_zero(&table.stacks[variant * table.seats + seat]);
        }
        fewest = FLINT_MIN(fewest, alive);
    }
    return fewest;
}

bool xo_icm_variants(bool *found, xo_number *equities, const xo_tournament *others,
                     xo_table_variants table, xo_context *ctx) {
    bool *nobody = XO_NEW(bool, others->players);
    seating seats = {.wanted = nobody};
    bool ok = seat_players(&seats, others, ctx);
    xo_field field = field_of(&seats, others->prizes, others->places);
    field.table = table;
    while (field.places > 0 && xo_number_is_zero(&field.prizes[field.places - 1])) {
        field.places--;
    }
    *found = ok && field.places > 0 && field.places < field.players + fewest_with_chips(table) &&
             work_of(xo_icm_float_cost(&field, ctx)) <= MOST_WORK;
    if (*found) {
        describe_field(&field);
        ok = apply(equities, &(choice){.method = BY_DOUBLES, .question.field = &field}, ctx);
    }
    seating_clear(&seats);
    xo_free(nobody);
    return ok;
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
        ok = field_chances(rows, &field, ctx);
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

/* Chooses the method for a field. docs/methods/icm-precision.md gives the order. */
#include "models/icm/choice.h"

#include "models/icm/precise.h"
#include "models/icm/quadrature.h"
#include "models/icm/totals.h"
#include "models/icm/walk.h"

#include <math.h>

static const double TRIFLING_WORK = 2e6; /* not worth planning an integral to save */
static const double QUICK_WORK = 2e8;
static const double PATIENT_WORK = 5e9;
static const double MOST_WORK = 6e10; /* unless the effort asks for fractions at a higher price */
static const double RETRY_GROWTH = 4;
static const double MOST_MEMORY_BITS = 4e9;

typedef enum { BY_FRACTIONS, BY_WALK, BY_DOUBLES, BY_INTEGRAL, BY_NOTHING } method;

typedef struct {
    method method;
    double work;
    xo_icm_integrand question;
} choice;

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

/* A retry more than doubles the accuracy, where a few more bits nearly always do. So a costly
 * integral takes a quarter of the rise, and is given up when it dwarfs the first attempt. */
static void consider_integral(choice *best, const xo_context *ctx) {
    xo_icm_integrand *question = &best->question;
    const xo_field *field = question->field;
    const xo_effort *effort = &ctx->effort;
    /* The more results, the nearer to a rounding boundary the nearest of them lies. */
    const size_t results = xo_field_wanted(field) * (question->each_place ? field->places : 1);
    const slong spare = (slong)FLINT_BIT_COUNT(results);
    question->accuracy = effort->accuracy + spare;
    double work = work_of(xo_icm_precise_cost(question));
    double most = MOST_WORK;
    if (is_retry(ctx) && work > QUICK_WORK) {
        question->accuracy = effort->first_accuracy + spare;
        const double first_work = work_of(xo_icm_precise_cost(question));
        most = fmin(most, fmax(PATIENT_WORK, RETRY_GROWTH * first_work));
        question->accuracy += (effort->accuracy - effort->first_accuracy) / 4;
        work = work_of(xo_icm_precise_cost(question));
    }
    if (work <= most) {
        consider(best, BY_INTEGRAL, work);
    }
}

/* Fractions when they are cheap, and else the least work within the limits. */
static choice choose(const xo_field *field, bool each_place, const xo_context *ctx) {
    const double runs = each_place ? (double)field->places : 1;
    choice best = {BY_NOTHING, INFINITY, {.field = field, .each_place = each_place}};
    const xo_icm_cost fractions = xo_icm_totals_cost(field);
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
    const double in_doubles = work_of(xo_icm_quadrature_cost(field, ctx));
    if (!each_place && in_doubles <= MOST_WORK) {
        consider(&best, BY_DOUBLES, in_doubles);
    }
    if (best.method != BY_DOUBLES && best.work > TRIFLING_WORK) {
        consider_integral(&best, ctx);
    }
    return best;
}

/* A retry that is past the limit is only imprecise, since fractions may yet become affordable. */
static bool refuse(const xo_field *field, xo_context *ctx) {
    if (is_retry(ctx)) {
        return xo_imprecise(ctx, field->doubt ? field->doubt : XO_ROUNDED,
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
        ok = xo_icm_totals(results, field, ctx);
        break;
    case BY_WALK:
        ok = xo_icm_walk(results, field, ctx);
        break;
    case BY_DOUBLES:
        ok = xo_icm_quadrature(results, field, ctx);
        break;
    case BY_INTEGRAL:
        ok = xo_icm_precise(results, &chosen->question, ctx);
        break;
    case BY_NOTHING:
        ok = refuse(field, ctx);
    }
    ctx->progress = outer;
    return ok;
}

bool xo_field_equities(xo_number *equities, const xo_field *field, xo_context *ctx) {
    xo_field surveyed = *field;
    xo_field_survey(&surveyed);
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
    if (chosen.method != BY_INTEGRAL) {
        return chances_one_by_one(chances, &chosen, ctx);
    }
    const xo_progress outer = ctx->progress;
    const bool ok = xo_icm_precise_rows(chances, &chosen.question, ctx);
    ctx->progress = outer;
    return ok;
}

/* No method pays every player, so the last place has what the others leave. */
bool xo_field_chances(xo_number *const *chances, const xo_field *field, xo_context *ctx) {
    const size_t last = field->players - 1;
    xo_field upper = *field;
    upper.places = FLINT_MIN(field->places, last);
    xo_field_survey(&upper);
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

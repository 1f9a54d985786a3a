#include "lang/refine.h"

#include "lang/as_sheet.h"
#include "lang/states/climb.h"
#include "numeric/functions.h"
#include "proofs/witness/chain.h"

#include <assert.h>

enum { PER_CENT = 100, NAME_BYTES = 64 };

/* The distribution of the cost is left out when levels > FEW_LEVELS and levels * mean tries >
 * MOST_LEVEL_TRIES, where it would take far longer than all the other figures. */
enum { FEW_LEVELS = 32, MOST_LEVEL_TRIES = 2000000 };

/* Unless more than the default digits are asked for, a bracket aims at three and settles for two.
 */
enum { ROUGH_DIGITS = 3, ROUGH_BITS = 4, MOST_ROUGH_GOAL = 12 };

static const int PERCENTILES[] = {50, 75, 90, 95, 99};
static const xo_climb_total COST = {.kind = XO_TOTAL_COST};

typedef struct summary summary;
typedef bool (*figure_finder)(xo_number *out, summary *s, xo_context *ctx);

struct summary {
    const xo_ladder *ladder;
    slong from;
    slong to;
    xo_goal goal; /* of the figure under way */
    xo_best_climb best;
    xo_totals *totals; /* of the climb's chain */
    figure_finder find;
    xo_number argument; /* the share of a percentile, or the budget */
    xo_result result;
    xo_table table;
};

static bool find_least_cost(xo_number *out, summary *s, xo_context *ctx) {
    return xo_best_climb_choose(&s->best, s->ladder, s->from, s->to, ctx) &&
           xo_best_climb_mean(out, &s->best, COST, ctx);
}

static bool find_tries(xo_number *out, summary *s, xo_context *ctx) {
    return xo_best_climb_mean(out, &s->best, (xo_climb_total){.kind = XO_TOTAL_TRIES}, ctx);
}

static bool find_deviation(xo_number *out, summary *s, xo_context *ctx) {
    return xo_best_climb_variance(out, &s->best, ctx) && xo_number_sqrt(out, out, ctx);
}

static bool ask_of_cost(xo_number *out, summary *s, xo_total_ask ask, xo_context *ctx) {
    xo_best_climb *best = &s->best;
    const xo_total_question question = {ask, (uint32_t)(s->from - best->base), XO_CLIMB_COST,
                                        &s->argument};
    if (!xo_totals_answer(out, s->totals, &question, ctx)) {
        return false;
    }
    xo_record_total(out, (xo_chain_source){&best->chain, &best->step, XO_NOT_CUT}, s->totals,
                    &question, ctx);
    return true;
}

static bool find_percentile(xo_number *out, summary *s, xo_context *ctx) {
    return ask_of_cost(out, s, XO_ASK_QUANTILE, ctx);
}

static bool find_chance_within(xo_number *out, summary *s, xo_context *ctx) {
    return ask_of_cost(out, s, XO_ASK_CDF, ctx);
}

static bool attempt_figure(void *data, xo_context *ctx) {
    summary *s = data;
    xo_number figure;
    xo_number_init(&figure);
    const bool ok =
        s->find(&figure, s, ctx) && xo_result_set_number(&s->result, &figure, &s->goal, ctx);
    xo_number_clear(&figure);
    return ok;
}

/* Whether the work went as far as it can go, even if that is short of the goal. */
static bool settle_or_leave(xo_attempt attempt, summary *s, xo_context *ctx) {
    return xo_settle(attempt, s, &s->goal, ctx) || xo_only_falls_short(ctx);
}

static bool add_side_figure(xo_report *report, const char *name, figure_finder find, summary *s,
                            xo_context *ctx) {
    s->find = find;
    return xo_report_add(report, name, &s->result, settle_or_leave(attempt_figure, s, ctx), ctx);
}

/* A few settled digits will do where the rest would take a finer bracket. */
static bool attempt_rough_figure(void *data, xo_context *ctx) {
    summary *s = data;
    const xo_rounded *rounded = &s->result.rounded;
    return attempt_figure(s, ctx) || (ctx->failure.status == XO_IMPRECISE && rounded->settled &&
                                      fmpz_bits(rounded->nearest.mantissa) >= ROUGH_BITS);
}

static bool add_distribution_figure(xo_report *report, const char *name, figure_finder find,
                                    summary *s, xo_context *ctx) {
    const xo_goal rough = {.grid = {XO_DIGITS, ROUGH_DIGITS}};
    if (s->goal.grid.count > MOST_ROUGH_GOAL) {
        return add_side_figure(report, name, find, s, ctx);
    }
    s->find = find;
    const bool done = xo_settle(attempt_rough_figure, s, &rough, ctx) || xo_only_falls_short(ctx);
    return xo_report_add(report, name, &s->result, done, ctx);
}

static bool weigh_distribution(bool *affordable, summary *s, xo_context *ctx) {
    const slong levels = s->best.climb.to - s->best.climb.lowest;
    xo_number tries;
    xo_number_init(&tries);
    arf_t lower, upper;
    arf_init(lower);
    arf_init(upper);
    const bool ok = find_tries(&tries, s, ctx);
    xo_number_bounds(lower, upper, &tries, ctx->effort.precision);
    *affordable = levels <= FEW_LEVELS || arf_cmp_si(lower, MOST_LEVEL_TRIES / levels) <= 0;
    arf_clear(lower);
    arf_clear(upper);
    xo_number_clear(&tries);
    return ok;
}

static bool add_distribution(xo_report *report, summary *s, const fmpq *budget, xo_context *ctx) {
    bool affordable = false;
    if (!weigh_distribution(&affordable, s, ctx)) {
        return false;
    }
    if (!affordable) {
        s->result =
            (xo_result){.kind = XO_RESULT_TEXT,
                        .remark = true,
                        .text = xo_string_copy("left out: the climb is past the limit of work")};
        return xo_report_add(report, "distribution", &s->result, true, ctx);
    }
    xo_best_climb *best = &s->best;
    xo_best_climb_make_chain(best, ctx);
    s->totals = xo_totals_new(&best->chain, s->goal.grid.count <= MOST_ROUGH_GOAL);
    bool ok = true;
    for (size_t i = 0; ok && i < XO_COUNT(PERCENTILES); i++) {
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "%dth percentile", PERCENTILES[i]);
        fmpq_set_si(s->argument.fraction, PERCENTILES[i], PER_CENT);
        ok = add_distribution_figure(report, name, find_percentile, s, ctx);
    }
    if (ok && budget) {
        xo_number_set_fmpq(&s->argument, budget);
        ok = add_distribution_figure(report, "chance within budget", find_chance_within, s, ctx);
    }
    xo_totals_free(s->totals);
    return ok;
}

static void start_levels(summary *s) {
    char title[2 * NAME_BYTES];
    snprintf(title, sizeof title, "The best method at each level, from %ld to %ld", s->from, s->to);
    xo_table_start(&s->table, title);
    xo_table_add_given_column(&s->table, "level");
    xo_table_add_column(&s->table, "method");
    xo_table_add_percent_column(&s->table, "success");
    xo_table_add_column(&s->table, "falls to");
    xo_table_add_column(&s->table, "mean cost to next");
    xo_table_add_column(&s->table, "running total");
}

/* The two tables go on past a cell that is not settled, so that the others are still given. */
static bool attempt_levels(void *data, xo_context *ctx) {
    summary *s = data;
    const xo_climb *climb = &s->best.climb;
    const xo_grid grid = s->goal.grid;
    const size_t count = (size_t)(climb->to - climb->lowest);
    xo_number *means = xo_numbers_new(count);
    xo_number total;
    xo_number_init(&total);
    start_levels(s);
    bool ok = xo_best_climb_step_means(means, &s->best, ctx);
    bool settled = true;
    for (slong level = climb->lowest; ok && level < climb->to; level++) {
        const xo_climb_step *step = xo_climb_at(climb, level);
        const xo_number *mean = &means[level - climb->lowest];
        xo_table_add_whole(&s->table, level);
        xo_table_add_text(&s->table, s->ladder->methods.items[step->method].name);
        settled &= xo_table_add_number(&s->table, &step->rule->chance, grid, ctx);
        if (xo_number_is_one(&step->rule->chance)) {
            xo_table_add_blank(&s->table);
        } else {
            xo_table_add_whole(&s->table, step->fall);
        }
        settled &= xo_table_add_number(&s->table, mean, grid, ctx);
        if (level < climb->from) {
            xo_table_add_blank(&s->table);
        } else {
            xo_number_add(&total, &total, mean, ctx);
            settled &= xo_table_add_number(&s->table, &total, grid, ctx);
        }
        ok = xo_work(ctx, 1);
    }
    xo_number_clear(&total);
    xo_numbers_free(means, count);
    return ok && settled;
}

/* `possible` becomes false when the method alone does not reach the goal. */
static bool find_cost_alone(xo_number *out, bool *possible, const summary *s, size_t method,
                            xo_context *ctx) {
    xo_ladder alone = *s->ladder;
    alone.methods.items += method;
    alone.methods.count = 1;
    xo_best_climb best = {0};
    *possible = xo_best_climb_choose(&best, &alone, s->from, s->to, ctx);
    const bool ok =
        *possible ? xo_best_climb_mean(out, &best, COST, ctx) : ctx->failure.status == XO_INVALID;
    xo_best_climb_clear(&best);
    return ok;
}

static bool attempt_methods(void *data, xo_context *ctx) {
    summary *s = data;
    xo_table_start(&s->table, "Each method in the best mix, and on its own");
    xo_table_add_column(&s->table, "method");
    xo_table_add_column(&s->table, "mean uses");
    xo_table_add_column(&s->table, "mean cost alone");
    const size_t count = s->ladder->methods.count;
    xo_number *uses = xo_numbers_new(count);
    xo_number *costs = xo_numbers_new(count);
    bool *possible = XO_NEW(bool, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = xo_best_climb_mean(&uses[i], &s->best, (xo_climb_total){XO_TOTAL_USES, i}, ctx) &&
             find_cost_alone(&costs[i], &possible[i], s, i, ctx);
    }
    bool settled = true;
    for (size_t i = 0; ok && i < count; i++) {
        xo_table_add_text(&s->table, s->ladder->methods.items[i].name);
        settled &= xo_table_add_number(&s->table, &uses[i], s->goal.grid, ctx);
        if (possible[i]) {
            settled &= xo_table_add_number(&s->table, &costs[i], s->goal.grid, ctx);
        } else {
            xo_table_add_blank(&s->table);
        }
    }
    xo_numbers_free(uses, count);
    xo_numbers_free(costs, count);
    xo_free(possible);
    return ok && settled;
}

static bool add_table(xo_report *report, xo_attempt attempt, summary *s, xo_context *ctx) {
    const bool ok = settle_or_leave(attempt, s, ctx);
    if (ok && s->table.cells.count > 0) {
        xo_report_add_table(report, &s->table);
    }
    return ok;
}

static slong top_level(const xo_ladder *ladder) {
    slong top = 0;
    for (size_t i = 0; i < ladder->methods.count; i++) {
        const xo_refine_method *method = &ladder->methods.items[i];
        top = FLINT_MAX(top, method->rules.items[method->rules.count - 1].last + 1);
    }
    return top;
}

bool xo_refine_summarise(xo_report *report, const xo_ladder *ladder,
                         const xo_refine_question *question, xo_context *ctx) {
    assert(ladder->methods.count > 0);
    summary s = {.ladder = ladder,
                 .from = question->from == XO_LADDER_END ? ladder->lowest : question->from,
                 .to = question->to == XO_LADDER_END ? top_level(ladder) : question->to,
                 .goal = question->goal,
                 .find = find_least_cost};
    if (question->as_sheet) {
        const bool fits = xo_ladder_fits(s.to, ladder->methods.count, ctx);
        report->document = fits ? xo_ladder_as_sheet(ladder, s.from, s.to) : NULL;
        return fits;
    }
    xo_number_init(&s.argument);
    const bool settled = xo_settle(attempt_figure, &s, &s.goal, ctx);
    bool ok = xo_report_add(report, "least mean cost", &s.result, settled, ctx);
    s.goal.exact = false;
    if (ok && settled) {
        ok = add_side_figure(report, "mean tries", find_tries, &s, ctx) &&
             add_side_figure(report, "standard deviation", find_deviation, &s, ctx) &&
             add_table(report, attempt_levels, &s, ctx) &&
             add_table(report, attempt_methods, &s, ctx) &&
             add_distribution(report, &s, question->budget, ctx);
    }
    xo_table_clear(&s.table);
    xo_number_clear(&s.argument);
    xo_best_climb_clear(&s.best);
    return ok;
}

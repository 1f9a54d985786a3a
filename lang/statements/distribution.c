/* Showing a random value as a summary and a table, and plotting several. */
#include "lang/statements/statements.h"

#include "lang/random/cases.h"
#include "models/random/bins.h"
#include "numeric/functions.h"
#include "report/plot.h"

enum { SHOWN_VALUES = 200, SHOWN_BINS = 40, PLOTTED_VALUES = 120, PLOTTED_BINS = 100 };

static const xo_goal PLACE_GOAL = {.grid = {XO_DIGITS, 12}};
static const xo_goal HEIGHT_GOAL = {.grid = {XO_PLACES, 9}};

typedef enum { MEAN, SPREAD, MEDIAN, FIGURE_COUNT } figure;

typedef struct {
    const xo_statement *statement;
    xo_evaluator *evaluator;
    const xo_goal *goal;
    xo_value value; /* of the statement's formula */
    xo_effort effort;
    figure asked;
    bool tied; /* the cdf may be exactly 1/2, which only very long fractions could decide */
    xo_result result;
    xo_table table;
    xo_bins bins;
} display;

static void display_clear(display *job) {
    xo_value_clear(&job->value);
    xo_result_clear(&job->result);
    xo_table_clear(&job->table);
    xo_bins_clear(&job->bins);
}

/* A roll or a hand has no list of its values, until it goes through `x for x in it`. */
static bool list_pool(xo_value *pool, xo_node *root, xo_frame *frame) {
    xo_node draw = {.kind = XO_NODE_LOCAL,
                    .span = root->span,
                    .name = "the draw",
                    .index = frame->slot_count - 1};
    xo_node clause = {XO_NODE_CLAUSE, root->span, &root, 1, draw.name, .index = draw.index};
    const xo_node loop = {XO_NODE_LOOP, root->span, (xo_node *[]){&draw, &clause}, .count = 2};
    xo_value drawn = *pool;
    pool->kind = XO_VALUE_EMPTY;
    const bool ok = xo_draw_loop(pool, &loop, &drawn, frame);
    xo_value_clear(&drawn);
    return ok;
}

static bool refresh(display *job, xo_context *ctx) {
    const xo_formula *formula = &job->statement->formula;
    xo_frame frame;
    xo_frame_init(&frame, job->evaluator, &(xo_formula){.slots = formula->slots + 1});
    bool ok = true;
    if (job->value.kind == XO_VALUE_EMPTY ||
        !xo_effort_serves(&job->effort, xo_value_doubt(&job->value), &ctx->effort)) {
        xo_value_clear(&job->value);
        job->effort = ctx->effort;
        ok = xo_evaluate(&job->value, formula->root, &frame);
    }
    if (ok &&
        (xo_is_random(&job->value, XO_RANDOM_ROLL) || xo_is_random(&job->value, XO_RANDOM_HAND))) {
        ok = list_pool(&job->value, formula->root, &frame);
    }
    if (!ok) {
        xo_value_clear(&job->value);
    }
    xo_frame_clear(&frame);
    return ok;
}

/* Cells. After one whose digits are not settled, the others are still given. */

static bool add_cell(xo_table *table, const xo_number *x, const xo_goal *goal, xo_failure *first,
                     xo_context *ctx) {
    xo_result *cell = XO_PUSH(table->cells);
    if (!xo_result_set_number(cell, x, goal, ctx) && first->status == XO_OK) {
        *first = ctx->failure;
    }
    return xo_work(ctx, 1);
}

static bool add_place(xo_table *table, const fmpq_t x, xo_context *ctx) {
    return xo_result_set_number(XO_PUSH(table->cells), &(xo_number){.fraction = {*x}}, &PLACE_GOAL,
                                ctx);
}

static bool find_chance(xo_number *out, xo_random *x, xo_relation relation, const fmpq_t bound,
                        xo_context *ctx) {
    return xo_random_chance(out, x, relation, &(xo_number){.fraction = {*bound}}, ctx);
}

/* The chance of a bin, from `tail`, which moves from its lower end to its upper. */
static bool pass_bin(xo_number *out, xo_number *tail, xo_random *x, const xo_bins *bins, size_t bin,
                     xo_context *ctx) {
    fmpq_t end;
    fmpq_init(end);
    fmpq_add(end, &bins->points.items[bin], &bins->width);
    bool ok = bin > 0 || find_chance(tail, x, XO_AT_LEAST, bins->points.items, ctx);
    xo_number_swap(out, tail);
    ok = ok && find_chance(tail, x, XO_AT_LEAST, end, ctx);
    xo_number_sub(out, out, tail, ctx);
    fmpq_clear(end);
    return ok;
}

static bool end_table(bool ok, xo_failure *first, xo_context *ctx) {
    if (ok && first->status != XO_OK) {
        ctx->failure = *first;
        ok = false;
    }
    xo_free(first);
    return ok;
}

/* Show */

static bool attempt_figure(void *data, xo_context *ctx) {
    display *job = data;
    xo_number x;
    xo_number_init(&x);
    bool ok = refresh(job, ctx);
    xo_random *numbers = ok ? job->value.random->numbers : NULL;
    if (ok && job->asked == MEAN) {
        ok = xo_random_mean(&x, numbers, ctx);
    } else if (ok && job->asked == SPREAD) {
        ok = xo_random_variance(&x, numbers, ctx) &&
             (job->goal->exact || xo_number_sqrt(&x, &x, ctx));
    } else if (ok) {
        ok = xo_random_quantile(&x, numbers, &(xo_number){.fraction = {{1, 2}}}, ctx);
        job->tied = !ok && ctx->failure.status == XO_IMPRECISE &&
                    ctx->effort.accuracy > ctx->effort.first_accuracy;
        ctx->failure.status = job->tied ? XO_UNDECIDED : ctx->failure.status;
    }
    ok = (ok && xo_result_set_number(&job->result, &x, job->goal, ctx)) ||
         xo_at(ctx, job->statement->formula.root->span);
    xo_number_clear(&x);
    return ok;
}

static bool add_figures(xo_report *report, display *job, xo_context *ctx) {
    const char *const names[] = {"mean", job->goal->exact ? "variance" : "deviation", "median"};
    bool ok = true;
    for (job->asked = MEAN; ok && job->asked < FIGURE_COUNT; job->asked++) {
        xo_text name = {0};
        xo_text_format(&name, "%s of %s", names[job->asked], job->statement->text);
        const bool settled = xo_settle(attempt_figure, job, job->goal, ctx);
        ok = job->tied || xo_report_add(report, name.bytes, &job->result, settled, ctx);
        xo_text_clear(&name);
    }
    return ok;
}

static void add_columns(xo_table *table, size_t variables, const char *const *names) {
    for (size_t i = 0; names[i]; i++) {
        (i < variables ? xo_table_add_given_column : xo_table_add_column)(table, names[i]);
    }
    table->variables = variables;
}

static bool list_values(display *job, xo_number *chance, xo_failure *first, xo_context *ctx) {
    static const xo_relation COLUMNS[] = {XO_EQUAL, XO_AT_MOST, XO_AT_LEAST};
    add_columns(&job->table, 1, (const char *[]){"value", "chance", "at most", "at least", NULL});
    bool ok = true;
    for (size_t row = 0; ok && row < job->bins.points.count; row++) {
        const fmpq *value = &job->bins.points.items[row];
        ok = add_place(&job->table, value, ctx);
        for (size_t i = 0; ok && i < XO_COUNT(COLUMNS); i++) {
            ok = find_chance(chance, job->value.random->numbers, COLUMNS[i], value, ctx) &&
                 add_cell(&job->table, chance, job->goal, first, ctx);
        }
    }
    return ok;
}

/* A bin's chance is a difference of tails, which bounds cannot tell from 0. So it has places. */
static bool list_bins(display *job, xo_number *chances, xo_failure *first, xo_context *ctx) {
    const xo_goal goal = {.grid = {XO_PLACES, job->goal->grid.count}, .exact = job->goal->exact};
    xo_random *x = job->value.random->numbers;
    add_columns(&job->table, 2, (const char *[]){"from", "below", "chance", "from here up", NULL});
    fmpq_t end;
    fmpq_init(end);
    bool ok = find_chance(chances + 2, x, XO_AT_LEAST, job->bins.points.items, ctx);
    for (size_t row = 0; ok && row < job->bins.points.count; row++) {
        fmpq_add(end, &job->bins.points.items[row], &job->bins.width);
        ok = add_place(&job->table, &job->bins.points.items[row], ctx) &&
             add_place(&job->table, end, ctx) &&
             pass_bin(chances, chances + 1, x, &job->bins, row, ctx) &&
             add_cell(&job->table, chances, &goal, first, ctx) &&
             add_cell(&job->table, chances + 2, &goal, first, ctx);
        xo_number_set(chances + 2, chances + 1);
    }
    fmpq_clear(end);
    return ok;
}

static bool list_labels(display *job, xo_number *chance, xo_failure *first, xo_context *ctx) {
    const xo_variate *x = job->value.random;
    const size_t count = x->labels->values.count;
    add_columns(&job->table, 1, (const char *[]){"value", "chance", NULL});
    bool ok = count <= XO_MOST_SHOWN_VALUES ||
              xo_fail(ctx, XO_LIMIT, "this has %zu values, past the limit of %d that are shown",
                      count, XO_MOST_SHOWN_VALUES) ||
              xo_cure(ctx, "show something that is worked out from it: show (f(x) for x in X)");
    for (size_t i = 0; ok && i < count; i++) {
        const xo_value *label = &x->labels->values.items[i];
        if (label->kind == XO_VALUE_NUMBER) {
            ok = add_cell(&job->table, &label->number, &PLACE_GOAL, first, ctx);
        } else {
            xo_text text = {0};
            xo_value_write(&text, label);
            xo_table_add_text(&job->table,
                              label->kind == XO_VALUE_TEXT ? label->text : xo_text_string(&text));
            xo_text_clear(&text);
        }
        ok = ok && find_chance(chance, x->numbers, XO_EQUAL, &(fmpq){(slong)i, 1}, ctx) &&
             add_cell(&job->table, chance, job->goal, first, ctx);
    }
    return ok;
}

static bool attempt_table(void *data, xo_context *ctx) {
    display *job = data;
    xo_number *chances = xo_numbers_new(3);
    xo_failure *first = XO_NEW(xo_failure, 1);
    xo_table_start(&job->table, job->statement->text);
    bool ok = refresh(job, ctx);
    if (ok && job->value.random->labels) {
        ok = list_labels(job, chances, first, ctx);
    } else if (ok) {
        ok = xo_bins_choose(&job->bins, &job->value.random->numbers, 1, SHOWN_VALUES, SHOWN_BINS,
                            ctx) &&
             (fmpq_is_zero(&job->bins.width) ? list_values : list_bins)(job, chances, first, ctx);
    }
    if (!ok) {
        xo_table_clear(&job->table);
    }
    xo_numbers_free(chances, 3);
    return end_table(ok, first, ctx) || xo_at(ctx, job->statement->formula.root->span);
}

bool xo_show_distribution(xo_report *report, const xo_statement *show, const xo_value *value,
                          const xo_goal *goal, xo_evaluator *evaluator) {
    xo_context *ctx = evaluator->ctx;
    display job = {show, evaluator, goal, .effort = ctx->effort};
    if (!xo_value_doubt(value)) {
        xo_value_copy(&job.value, value);
    }
    bool ok = value->random->shape != XO_RANDOM_NUMBER || add_figures(report, &job, ctx);
    const bool settled = ok && xo_settle(attempt_table, &job, goal, ctx);
    if (ok && job.table.cells.count > 0 && (settled || xo_only_falls_short(ctx))) {
        xo_report_add_table(report, &job.table);
        if (!settled) {
            *XO_PUSH(report->problems) = ctx->failure;
        }
    } else if (ok) {
        ok = xo_report_add(report, show->text, &job.result, false, ctx);
    }
    display_clear(&job);
    return ok;
}

/* Plot */

static bool read_series(xo_random **out, const display *job, xo_context *ctx) {
    const xo_node *root = job->statement->formula.root;
    for (size_t i = 0; i < root->count; i++) {
        const xo_value *value = &job->value.list->values.items[i];
        if (!xo_is_random(value, XO_RANDOM_NUMBER)) {
            return xo_fail_at(ctx, root->children[i]->span,
                              "a plot with no range takes random values that are fractions") ||
                   xo_cure(ctx,
                           "write it as in: plot repeat(3, die(6)), or: plot f(n) for n in 0..100");
        }
        out[i] = value->random->numbers;
    }
    return true;
}

/* A bin stands at its middle. */
static bool add_points(display *job, xo_random *const *values, xo_failure *first, xo_context *ctx) {
    const xo_node *root = job->statement->formula.root;
    const xo_bins *bins = &job->bins;
    xo_number *tails = xo_numbers_new(root->count + 1);
    xo_number *chance = tails + root->count;
    fmpq_t place;
    fmpq_init(place);
    bool ok = true;
    for (size_t row = 0; ok && row < bins->points.count; row++) {
        fmpq_div_2exp(place, &bins->width, 1);
        fmpq_add(place, place, &bins->points.items[row]);
        ok = add_place(&job->table, place, ctx);
        for (size_t i = 0; ok && i < root->count; i++) {
            const xo_relation relation = root->children[i]->relation;
            ok = (relation == XO_EQUAL && !fmpq_is_zero(&bins->width)
                      ? pass_bin(chance, tails + i, values[i], bins, row, ctx)
                      : find_chance(chance, values[i], relation, place, ctx)) &&
                 add_cell(&job->table, chance, &HEIGHT_GOAL, first, ctx);
        }
    }
    fmpq_clear(place);
    xo_numbers_free(tails, root->count + 1);
    return ok;
}

static bool has_bars(const xo_node *root) {
    bool all = true;
    for (size_t i = 0; i < root->count; i++) {
        all = all && root->children[i]->relation == XO_EQUAL;
    }
    return all;
}

static bool attempt_plot(void *data, xo_context *ctx) {
    display *job = data;
    const xo_node *root = job->statement->formula.root;
    xo_random *values[XO_MOST_PLOT_SERIES];
    if (!refresh(job, ctx) || !read_series(values, job, ctx) ||
        !xo_bins_choose(&job->bins, values, root->count, PLOTTED_VALUES, PLOTTED_BINS, ctx)) {
        return xo_at(ctx, root->span);
    }
    xo_text name = {0};
    xo_text_add(&name, "value");
    if (has_bars(root) && !fmpq_is_zero(&job->bins.width)) {
        xo_text_format(&name, ", in bins of %s",
                       xo_brief(&(xo_number){.fraction = {job->bins.width}}).text);
    }
    xo_table_start(&job->table, job->statement->text);
    xo_table_add_column(&job->table, name.bytes);
    xo_text_clear(&name);
    for (size_t i = 0; i < root->count; i++) {
        xo_table_add_column(&job->table, root->children[i]->label);
    }
    xo_failure *first = XO_NEW(xo_failure, 1);
    return end_table(add_points(job, values, first, ctx), first, ctx) || xo_at(ctx, root->span);
}

bool xo_plot_distributions(xo_report *report, const xo_statement *plot, xo_evaluator *evaluator) {
    xo_context *ctx = evaluator->ctx;
    display job = {plot, evaluator, .goal = &HEIGHT_GOAL};
    const bool ok = xo_settle(attempt_plot, &job, job.goal, ctx);
    if (ok) {
        xo_plot *drawn = XO_PUSH(report->plots);
        *drawn = (xo_plot){job.table, .bars = has_bars(plot->formula.root)};
        job.table = (xo_table){0};
        xo_plot_lay_out(drawn);
    }
    display_clear(&job);
    return ok;
}

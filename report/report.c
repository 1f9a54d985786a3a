#include "report/report.h"

#include "numeric/trace.h"

enum { PER_CENT = 100 };

static const xo_method DECISIONS = {"comparisons of exact values or proven bounds",
                                    "none; a comparison that the bounds leave open is undecided",
                                    "docs/reference/language.md"};

static const xo_method BALLS = {
    "ball arithmetic",
    "every operation widens proven bounds, and the precision rises until they settle the digits",
    "docs/architecture.md"};

static const xo_method FRACTIONS = {"arithmetic on fractions",
                                    "none; the decimal is the exact value, correctly rounded",
                                    "docs/reference/language.md"};

static void drop_fraction(xo_result *result) {
    if (result->fraction) {
        fmpq_clear(result->fraction);
    }
    xo_free(result->fraction);
    result->fraction = NULL;
}

void xo_result_clear(xo_result *result) {
    for (size_t i = 0; i < result->items.count; i++) {
        xo_result_clear(&result->items.items[i]);
    }
    for (size_t i = 0; result->range && i < 2; i++) {
        xo_result_clear(&result->range[i]);
    }
    xo_strings_clear(&result->conditions);
    xo_free(result->range);
    xo_free(result->strongest);
    drop_fraction(result);
    xo_rounded_clear(&result->rounded);
    xo_free(result->items.items);
    xo_free(result->name);
    xo_free(result->text);
    xo_free(result->operand);
    xo_free(result->problem);
    xo_free((void *)result->methods.items);
    *result = (xo_result){0};
}

void xo_named_values_clear(xo_named_values *values) {
    for (size_t i = 0; i < values->count; i++) {
        xo_free(values->items[i].name);
        xo_free(values->items[i].value);
    }
    xo_free(values->items);
    *values = (xo_named_values){0};
}

void xo_claim_clear(xo_claim *claim) {
    xo_named_values_clear(&claim->inputs);
    xo_free(claim->guess);
    xo_free(claim->note);
    xo_result_clear(&claim->value);
    xo_free(claim->expression);
    xo_free(claim->printed);
    xo_free(claim->right);
    xo_free(claim->why);
    *claim = (xo_claim){0};
}

void xo_table_clear(xo_table *table) {
    for (size_t i = 0; i < table->columns.count; i++) {
        xo_free(table->columns.items[i].name);
    }
    for (size_t i = 0; i < table->cells.count; i++) {
        xo_result_clear(&table->cells.items[i]);
    }
    xo_free(table->title);
    xo_free(table->columns.items);
    xo_free(table->cells.items);
    *table = (xo_table){0};
}

static void clear_axis(xo_axis *axis) {
    for (size_t i = 0; i < axis->ticks.count; i++) {
        xo_free(axis->ticks.items[i].label);
    }
    xo_free(axis->ticks.items);
}

void xo_plot_clear(xo_plot *plot) {
    xo_table_clear(&plot->points);
    clear_axis(&plot->across);
    clear_axis(&plot->up);
    xo_free(plot->places);
    *plot = (xo_plot){0};
}

const char *xo_verdict_name(xo_verdict verdict) {
    static const char *const names[XO_VERDICT_COUNT] = {
        [XO_HOLDS] = "holds",     [XO_CONSISTENT] = "consistent", [XO_TRUNCATED] = "truncated",
        [XO_CARRIED] = "carried", [XO_WRONG] = "wrong",           [XO_TOO_CLOSE] = "undecided",
    };
    return names[verdict];
}

const char *xo_proof_verdict_name(xo_proof_verdict verdict) {
    static const char *const names[] = {
        [XO_PROVED] = "proved", [XO_REFUTED] = "refuted", [XO_UNPROVED] = "undecided"};
    return names[verdict];
}

void xo_report_clear(xo_report *report) {
    for (size_t i = 0; i < report->theorems.count; i++) {
        xo_proof_clear(&report->theorems.items[i].proof);
        xo_free(report->theorems.items[i].statement);
        xo_free(report->theorems.items[i].problem);
    }
    xo_free(report->theorems.items);
    for (size_t i = 0; i < report->tables.count; i++) {
        xo_table_clear(&report->tables.items[i]);
    }
    xo_free(report->tables.items);
    for (size_t i = 0; i < report->results.count; i++) {
        xo_result_clear(&report->results.items[i]);
    }
    for (size_t i = 0; i < report->claims.count; i++) {
        xo_claim_clear(&report->claims.items[i]);
    }
    xo_free(report->results.items);
    xo_free(report->claims.items);
    xo_free(report->problems.items);
    for (size_t i = 0; i < report->plots.count; i++) {
        xo_plot_clear(&report->plots.items[i]);
    }
    xo_free(report->plots.items);
    xo_free(report->sheet);
    xo_free(report->document);
    xo_free(report->idle_settings);
    xo_strings_clear(&report->unexported);
    *report = (xo_report){0};
}

static bool refuse_fraction(xo_doubt doubt, xo_context *ctx) {
    if (doubt & XO_BRACKETED) {
        return xo_fail(ctx, XO_LIMIT,
                       "no fraction is given: finding it is past the limit of work") ||
               xo_cure(ctx, "leave out --exact to get proven bounds");
    }
    if (doubt & XO_IRRATIONAL) {
        xo_failure_set(ctx, XO_UNDECIDED, doubt,
                       "no fraction is given: the value comes from an irrational number");
        return xo_cure(ctx, "leave out --exact, and ask for as many --digits as you need");
    }
    return xo_fail(ctx, XO_LIMIT,
                   "no fraction is given: it is past the limit of %d million bits, or of the work "
                   "to find it",
                   XO_MOST_EXACT_BITS / 1000000) ||
           xo_cure(ctx, "leave out --exact, and ask for as many --digits as you need");
}

/* `settled` is the finest grid that the bounds settle, if they settle any. */
static bool refuse_bracket(const xo_rounded *rounded, xo_grid settled, const xo_number *x,
                           const xo_goal *goal, xo_context *ctx) {
    if (goal->exact) {
        return refuse_fraction(x->doubt, ctx);
    }
    const char *unit = settled.unit == XO_DIGITS ? "digits" : "places";
    xo_failure_set(ctx, XO_IMPRECISE, x->doubt,
                   "the bounds do not settle all %ld %s: it is only bracketed, as %s",
                   goal->grid.count, unit,
                   *ctx->bracket_cause ? ctx->bracket_cause
                                       : "finding it to that many is past the limit of work");
    ctx->failure.radius_bits = mag_get_d_log2_approx(arb_radref(x->ball));
    return rounded->settled
               ? xo_cure(ctx, "ask for fewer: these bounds settle --%s %ld", unit, settled.count)
               : xo_cure(ctx,
                         "test the value with a claim, which needs only these bounds; for a total, "
                         "round the rewards to a larger common unit");
}

bool xo_result_set_number(xo_result *result, const xo_number *x, const xo_goal *goal,
                          xo_context *ctx) {
    xo_grid grid = goal->grid;
    if (!xo_number_round_settled(&result->rounded, x, &grid, ctx)) {
        return false;
    }
    result->kind = XO_RESULT_NUMBER;
    drop_fraction(result);
    if (ctx->trace) {
        xo_text operand = {0};
        xo_trace_operand(&operand, x, ctx);
        xo_free(result->operand);
        result->operand = xo_text_take(&operand);
    }
    if (xo_number_is_exact(x)) {
        result->fraction = XO_NEW(fmpq, 1);
        fmpq_set(result->fraction, x->fraction);
        return true;
    }
    if (!result->rounded.settled || grid.count < goal->grid.count) {
        if (x->doubt & XO_BRACKETED) {
            return refuse_bracket(&result->rounded, grid, x, goal, ctx);
        }
        xo_number_note_tie(x, x, ctx);
        const bool around_zero =
            fmpz_sgn(result->rounded.lower.mantissa) != fmpz_sgn(result->rounded.upper.mantissa);
        if (around_zero && grid.unit == XO_DIGITS) {
            return xo_imprecise(ctx, x->doubt, "the value cannot be told from zero") ||
                   xo_cure(ctx, "ask for decimal places, as with --places 12");
        }
        const char *unit = grid.unit == XO_DIGITS ? "digits" : "places";
        xo_failure_set(ctx, XO_IMPRECISE, x->doubt, "the bounds do not settle all %ld %s",
                       goal->grid.count, unit);
        /* On a grid of places, each bit before the point takes a bit of accuracy too. */
        ctx->failure.least_accuracy =
            around_zero ? 0 : (slong)fmpz_bits(result->rounded.lower.mantissa);
        return xo_cure(ctx, "ask for another number of --%s", unit);
    }
    return !goal->exact || refuse_fraction(x->doubt, ctx);
}

void xo_result_set_truth(xo_result *result, bool truth, xo_step step) {
    result->kind = XO_RESULT_TRUTH;
    result->truth = truth;
    if (step) {
        xo_text operand = {0};
        xo_text_format(&operand, " $%d", step);
        result->operand = xo_text_take(&operand);
    }
}

static void set_problem(xo_result *result, const xo_context *ctx) {
    xo_free(result->problem);
    result->problem = XO_NEW(xo_failure, 1);
    *result->problem = ctx->failure;
}

bool xo_result_keep_problem(xo_result *result, const xo_context *ctx) {
    const bool goes_on = xo_only_falls_short(ctx);
    if (goes_on) {
        set_problem(result, ctx);
    }
    return goes_on;
}

static const xo_method *arithmetic_of(const xo_result *result) {
    const xo_method *method = result->kind == XO_RESULT_TRUTH    ? &DECISIONS
                              : result->kind != XO_RESULT_NUMBER ? NULL
                              : result->fraction                 ? &FRACTIONS
                                                                 : &BALLS;
    for (size_t i = 0; method != &BALLS && i < result->items.count; i++) {
        const xo_method *of_item = arithmetic_of(&result->items.items[i]);
        method = of_item ? of_item : method;
    }
    return method;
}

void xo_result_set_methods(xo_result *result, const xo_context *ctx) {
    const xo_method *arithmetic = arithmetic_of(result);
    for (size_t i = 0; arithmetic && i < ctx->methods.count; i++) {
        if (xo_method_used(&ctx->methods, i)) {
            *XO_PUSH(result->methods) = ctx->methods.known[i];
        }
    }
    if (arithmetic) {
        *XO_PUSH(result->methods) = arithmetic;
    }
}

bool xo_report_add(xo_report *report, const char *name, xo_result *result, bool settled,
                   const xo_context *ctx) {
    const bool goes_on = settled || xo_result_keep_problem(result, ctx);
    if (!goes_on && ctx->failure.status == XO_STOPPED && result->kind != XO_RESULT_UNKNOWN) {
        set_problem(result, ctx);
    } else if (!goes_on) {
        xo_result_clear(result);
        return false;
    }
    result->name = xo_string_copy(name);
    xo_result_set_methods(result, ctx);
    *XO_PUSH(report->results) = *result;
    *result = (xo_result){0};
    return goes_on;
}

bool xo_report_remark(xo_report *report, const char *name, const char *words,
                      const xo_context *ctx) {
    xo_result remark = {.kind = XO_RESULT_TEXT, .text = xo_string_copy(words), .remark = true};
    return xo_report_add(report, name, &remark, true, ctx);
}

void xo_table_start(xo_table *table, const char *title) {
    xo_table_clear(table);
    table->title = title ? xo_string_copy(title) : NULL;
}

void xo_table_add_column(xo_table *table, const char *name) {
    *XO_PUSH(table->columns) = (xo_column){.name = xo_string_copy(name)};
}

void xo_table_add_given_column(xo_table *table, const char *name) {
    *XO_PUSH(table->columns) = (xo_column){.name = xo_string_copy(name), .given = true};
}

void xo_table_add_percent_column(xo_table *table, const char *name) {
    *XO_PUSH(table->columns) = (xo_column){.name = xo_string_copy(name), .percent = true};
}

void xo_table_add_blank(xo_table *table) {
    *XO_PUSH(table->cells) = (xo_result){0};
}

void xo_table_add_text(xo_table *table, const char *text) {
    *XO_PUSH(table->cells) = (xo_result){.kind = XO_RESULT_TEXT, .text = xo_string_copy(text)};
}

void xo_table_add_whole(xo_table *table, slong x) {
    xo_result *cell = XO_PUSH(table->cells);
    *cell = (xo_result){.kind = XO_RESULT_NUMBER,
                        .rounded = {.unit = XO_PLACES, .settled = true, .precise = true},
                        .fraction = XO_NEW(fmpq, 1)};
    fmpq_set_si(cell->fraction, x, 1);
    fmpz_set_si(cell->rounded.nearest.mantissa, x);
    fmpz_set_si(cell->rounded.lower.mantissa, x);
    fmpz_set_si(cell->rounded.upper.mantissa, x);
}

bool xo_table_add_number(xo_table *table, const xo_number *x, xo_grid grid, xo_context *ctx) {
    const size_t at = table->cells.count;
    xo_table_add_blank(table);
    return xo_table_set_number(table, at / table->columns.count, at % table->columns.count, x, grid,
                               ctx);
}

void xo_table_end_row(xo_table *table) {
    while (table->cells.count % table->columns.count != 0) {
        xo_table_add_blank(table);
    }
}

static xo_result *cleared_cell(xo_table *table, size_t row, size_t column) {
    xo_result *cell = &table->cells.items[row * table->columns.count + column];
    xo_result_clear(cell);
    return cell;
}

void xo_table_set_text(xo_table *table, size_t row, size_t column, const char *text) {
    *cleared_cell(table, row, column) =
        (xo_result){.kind = XO_RESULT_TEXT, .text = xo_string_copy(text)};
}

bool xo_table_set_number(xo_table *table, size_t row, size_t column, const xo_number *x,
                         xo_grid grid, xo_context *ctx) {
    xo_number hundredths;
    xo_number_init(&hundredths);
    if (table->columns.items[column].percent) {
        xo_number_set_si(&hundredths, PER_CENT);
        xo_number_mul(&hundredths, &hundredths, x, ctx);
        x = &hundredths;
    }
    const bool ok =
        xo_result_set_number(cleared_cell(table, row, column), x, &(xo_goal){.grid = grid}, ctx);
    xo_number_clear(&hundredths);
    return ok;
}

void xo_report_add_table(xo_report *report, xo_table *table) {
    *XO_PUSH(report->tables) = *table;
    *table = (xo_table){0};
}

const xo_failure *xo_report_first_problem(const xo_report *report) {
    const xo_failure *problem = NULL;
    for (size_t i = 0; !problem && i < report->results.count; i++) {
        problem = report->results.items[i].problem;
    }
    for (size_t i = 0; !problem && i < report->claims.count; i++) {
        problem = report->claims.items[i].value.problem;
    }
    for (size_t i = 0; !problem && i < report->theorems.count; i++) {
        problem = report->theorems.items[i].problem;
    }
    for (size_t i = 0; i < report->tables.count; i++) {
        const xo_table *table = &report->tables.items[i];
        for (size_t j = 0; !problem && j < table->cells.count; j++) {
            problem = table->cells.items[j].problem;
        }
    }
    return problem || report->problems.count == 0 ? problem : &report->problems.items[0];
}

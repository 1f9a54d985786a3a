#include "lang/prism/ranges.h"

#include "lang/text/scan.h"

enum { MOST_RUNS = 100000, MOST_ENDS = 3 };

typedef struct {
    char *name;
    fmpq_t first, step, value;
    slong count;
} constant_range;

typedef struct {
    XO_ARRAY(constant_range) ranges;
    xo_text fixed; /* the other constants, each with a comma after it */
    slong runs;
} sweep;

/* The length up to the first of those signs that stands outside brackets. */
static size_t length_before(const char *text, size_t length, const char *signs) {
    size_t i = 0;
    for (int depth = 0; i < length && (depth > 0 || !strchr(signs, text[i])); i++) {
        depth += (text[i] == '(') - (text[i] == ')');
    }
    return i;
}

static bool read_end(fmpq_t out, const char *text, size_t length, xo_context *ctx) {
    xo_text word = {0};
    xo_text_append(&word, text, length);
    const char *at = xo_after_spaces(xo_text_string(&word));
    const bool negative = xo_take(&at, "-");
    xo_numeral numeral = {0};
    const bool ok = xo_starts_numeral(at) && xo_numeral_read(&numeral, out, at, ctx) &&
                    !*xo_after_spaces(at + numeral.length);
    if (negative) {
        fmpq_neg(out, out);
    }
    xo_text_clear(&word);
    return ok;
}

static bool read_range(sweep *all, xo_span span, size_t name_length, xo_context *ctx) {
    const char *text = span.source->text + span.offset;
    constant_range *range = XO_PUSH(all->ranges);
    xo_text name = {0};
    const char *start = xo_after_spaces(text);
    xo_text_append(&name, start, strcspn(start, " ="));
    range->name = xo_text_take(&name);
    fmpq_init(range->first);
    fmpq_init(range->step);
    fmpq_init(range->value);
    fmpq *ends[MOST_ENDS] = {range->first, range->step, range->value};
    size_t count = 0;
    size_t at = name_length + 1;
    bool ok = true;
    for (; ok && at <= span.length && count < MOST_ENDS; count++) {
        const size_t length = length_before(text + at, span.length - at, ":");
        ok = read_end(ends[count], text + at, length, ctx);
        at += length + 1;
    }
    if (count == 2) {
        fmpq_swap(range->step, range->value);
        fmpq_one(range->step);
    }
    if (!ok || at <= span.length || fmpq_is_zero(range->step)) {
        return xo_fail_at(ctx, span,
                          "a range is first:last or first:step:last, in plain numbers") ||
               xo_cure(ctx, "write it as in --const N=2:10,p=0.1:0.2:0.9");
    }
    fmpq_sub(range->value, range->value, range->first);
    fmpq_div(range->value, range->value, range->step);
    if (fmpq_sgn(range->value) < 0) {
        return xo_fail_at(ctx, span, "this range is empty") ||
               xo_cure(ctx, "the step stands in the middle: first:step:last");
    }
    fmpz_fdiv_q(fmpq_numref(range->value), fmpq_numref(range->value), fmpq_denref(range->value));
    range->count = fmpz_cmp_si(fmpq_numref(range->value), MOST_RUNS) < 0
                       ? *fmpq_numref(range->value) + 1
                       : MOST_RUNS + 1;
    all->runs *= range->count;
    return all->runs <= MOST_RUNS ||
           xo_fail(ctx, XO_LIMIT, "these ranges are past the limit of %d combinations",
                   MOST_RUNS) ||
           xo_cure(ctx, "take a longer step") || xo_at(ctx, span);
}

/* A colon after a question mark belongs to a condition. */
static bool read_constants(sweep *all, const xo_source *source, xo_context *ctx) {
    bool ok = true;
    for (size_t at = 0; ok && at < source->length;) {
        const char *text = source->text + at;
        const size_t length = length_before(text, source->length - at, ",");
        const size_t name_length = length_before(text, length, "=");
        const size_t colon = length_before(text, length, ":?");
        if (name_length < colon && colon < length && text[colon] == ':') {
            ok = read_range(all, (xo_span){source, (uint32_t)at, (uint32_t)length}, name_length,
                            ctx);
        } else {
            xo_text_format(&all->fixed, "%.*s,", (int)length, text);
        }
        at += length + 1;
    }
    return ok;
}

/* The last range runs fastest. */
static void write_run(xo_text *text, sweep *all, slong run) {
    slong rest = all->runs;
    for (size_t i = 0; i < all->ranges.count; i++) {
        constant_range *range = &all->ranges.items[i];
        rest /= range->count;
        fmpq_mul_si(range->value, range->step, run / rest % range->count);
        fmpq_add(range->value, range->value, range->first);
        xo_text_format(text, "%s%s=", i > 0 ? "," : "", range->name);
        xo_text_add_fmpq(text, range->value);
    }
}

static void place_in_run(xo_failure *failure, const char *where) {
    char *within = failure->place.within;
    const size_t used = strlen(within);
    if (used + strlen(", where ") + strlen(where) < sizeof failure->place.within) {
        snprintf(within + used, sizeof failure->place.within - used, "%swhere %s", used ? ", " : "",
                 where);
    }
}

static bool add_row(xo_report *report, xo_table *table, xo_report *found, const sweep *all,
                    const char *where, xo_context *ctx) {
    const bool first = table->columns.count == 0;
    for (size_t i = 0; first && i < all->ranges.count; i++) {
        xo_table_add_given_column(table, all->ranges.items[i].name);
    }
    for (size_t i = 0; first && i < found->results.count; i++) {
        if (!found->results.items[i].remark) {
            xo_table_add_column(table, found->results.items[i].name);
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && i < all->ranges.count; i++) {
        const xo_number value = {.fraction = {*all->ranges.items[i].value}};
        ok = xo_table_add_number(table, &value,
                                 (xo_grid){XO_PLACES, xo_decimal_places(value.fraction)}, ctx);
    }
    for (size_t i = 0; ok && i < found->results.count; i++) {
        xo_result *result = &found->results.items[i];
        if (result->problem && report->problems.count == 0) {
            *XO_PUSH(report->problems) = *result->problem;
            place_in_run(report->problems.items, where);
        }
        if (!result->remark) {
            *XO_PUSH(table->cells) = *result;
            *result = (xo_result){0};
        }
    }
    return ok;
}

static bool check_each(xo_report *report, sweep *all, const xo_pm_input *input, const xo_goal *goal,
                       xo_context *ctx) {
    xo_table table = {.variables = all->ranges.count};
    bool ok = input->property_count > 0 ||
              xo_fail(ctx, XO_INVALID, "a range of constants needs a property to tabulate") ||
              xo_cure(ctx, "add --property");
    for (slong run = 0; ok && run < all->runs; run++) {
        xo_text constants = {0};
        xo_text_add(&constants, xo_text_string(&all->fixed));
        write_run(&constants, all, run);
        const char *where = constants.bytes + all->fixed.length;
        xo_source source = {0};
        xo_report found = {0};
        xo_pm_input one = *input;
        one.constants = &source;
        one.constant_count = 1;
        one.in_table = true;
        ok = xo_source_from_text(&source, "--const", constants.bytes, constants.length, ctx) &&
             xo_pm_check(&found, &one, goal, ctx);
        if (!ok) {
            place_in_run(&ctx->failure, where);
        }
        ok = ok && add_row(report, &table, &found, all, where, ctx);
        xo_report_clear(&found);
        xo_source_clear(&source);
        xo_text_clear(&constants);
    }
    if (table.cells.count > 0) {
        xo_table_end_row(&table);
        xo_report_add_table(report, &table);
    }
    xo_table_clear(&table);
    return ok;
}

bool xo_pm_check_all(xo_report *report, const xo_pm_input *input, const xo_goal *goal,
                     xo_context *ctx) {
    sweep all = {.runs = 1};
    bool ok = true;
    for (size_t i = 0; ok && i < input->constant_count; i++) {
        ok = read_constants(&all, &input->constants[i], ctx);
    }
    ok = ok && (all.ranges.count > 0 ? check_each(report, &all, input, goal, ctx)
                                     : xo_pm_check(report, input, goal, ctx));
    for (size_t i = 0; i < all.ranges.count; i++) {
        constant_range *range = &all.ranges.items[i];
        xo_free(range->name);
        fmpq_clear(range->first);
        fmpq_clear(range->step);
        fmpq_clear(range->value);
    }
    xo_free(all.ranges.items);
    xo_text_clear(&all.fixed);
    return ok;
}

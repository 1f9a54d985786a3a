#include "lang/table/ladder.h"

#include "lang/table/table.h"

#include <flint/fmpq_vec.h>
#include <stdlib.h>
#include <strings.h>

enum { METHOD, LEVEL, SUCCESS, FAILURE, COST };

static const xo_data_column COLUMNS[] = {
    [METHOD] = {"method", .aliases = (const char *const[]){"name", "item", "stone", NULL}},
    [LEVEL] = {"level", .aliases = (const char *const[]){"levels", NULL}},
    [SUCCESS] = {"success",
                 .aliases = (const char *const[]){"chance", "success rate", "rate", NULL}},
    [FAILURE] = {"failure", .aliases = (const char *const[]){"on failure", "fail", NULL}},
    [COST] = {"cost", .aliases = (const char *const[]){"price", NULL}},
};

typedef struct {
    size_t row;
    size_t method;
    xo_data_range levels;
} entry;

typedef struct {
    xo_ladder *ladder;
    const xo_data_table *table;
    fmpq *chances;
    fmpq *costs;
} reading;

bool xo_fall_read_word(xo_fall *fall, const char *word) {
    static const char *const WORDS[] = {
        [XO_FALL_STAY] = "stay", [XO_FALL_RESET] = "reset", [XO_FALL_DOWN] = "down"};
    for (size_t i = 0; i < XO_COUNT(WORDS); i++) {
        if (xo_data_is((xo_data_cell){.text = word}, WORDS[i])) {
            *fall = (xo_fall){.kind = (xo_fall_kind)i};
            return true;
        }
    }
    return false;
}

static bool read_fall(xo_refine_rule *rule, xo_data_cell cell, xo_context *ctx) {
    const bool needless = !*cell.text && xo_number_is_one(&rule->chance);
    if (needless || xo_fall_read_word(&rule->fall, cell.text)) {
        return true;
    }
    xo_data_range range;
    if (xo_data_range_read(&range, cell, ctx) && range.first == range.last) {
        rule->fall = (xo_fall){XO_FALL_TO_LEVEL, range.first};
        return true;
    }
    return xo_fail_at(ctx, cell.span, "'%s' does not say where a failure leads", cell.text) ||
           xo_cure(ctx, "write stay, down, reset, or the level fallen to");
}

static bool find_method(size_t *method, xo_ladder *ladder, xo_data_cell cell, xo_context *ctx) {
    if (!*cell.text) {
        return xo_fail_at(ctx, cell.span, "this row has no method") ||
               xo_cure(ctx, "name the method on each of its rows");
    }
    for (*method = 0; *method < ladder->methods.count; ++*method) {
        if (strcasecmp(ladder->methods.items[*method].name, cell.text) == 0) {
            return xo_work(ctx, *method);
        }
    }
    if (*method == XO_MOST_METHODS) {
        return xo_fail(ctx, XO_LIMIT, "the table is past the limit of %d methods",
                       XO_MOST_METHODS) ||
               xo_at(ctx, cell.span);
    }
    XO_PUSH(ladder->methods)->name = xo_string_copy(cell.text);
    return true;
}

static bool read_entry(entry *out, const reading *in, size_t row, xo_context *ctx) {
    const xo_data_cell levels = xo_data_at(in->table, row, LEVEL);
    out->row = row;
    return find_method(&out->method, in->ladder, xo_data_at(in->table, row, METHOD), ctx) &&
           xo_data_range_read(&out->levels, levels, ctx) &&
           (out->levels.last < XO_HIGHEST_LEVEL ||
            xo_fail(ctx, XO_LIMIT, "the level is past the limit of %d", XO_HIGHEST_LEVEL - 1) ||
            xo_at(ctx, levels.span));
}

static int compare_entries(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    if (a->method != b->method) {
        return a->method < b->method ? -1 : 1;
    }
    if (a->levels.first != b->levels.first) {
        return a->levels.first < b->levels.first ? -1 : 1;
    }
    return (a->row > b->row) - (a->row < b->row);
}

static bool check_apart(const reading *in, const entry *lower, const entry *upper,
                        xo_context *ctx) {
    if (lower->method != upper->method || lower->levels.last < upper->levels.first) {
        return true;
    }
    return xo_fail_at(ctx, xo_data_at(in->table, upper->row, LEVEL).span,
                      "%s has two rows for level %ld: this one and line %d",
                      in->ladder->methods.items[upper->method].name, upper->levels.first,
                      xo_span_line(xo_data_at(in->table, lower->row, LEVEL).span)) ||
           xo_cure(ctx, "a range includes both its ends; shorten one, or rename one method");
}

static bool add_rule(const reading *in, const entry *at, xo_context *ctx) {
    xo_refine_rule *rule = xo_refine_add_rule(&in->ladder->methods.items[at->method],
                                              at->levels.first, at->levels.last);
    xo_number_set_fmpq(&rule->chance, &in->chances[at->row]);
    xo_number_set_fmpq(&rule->cost, &in->costs[at->row]);
    in->ladder->lowest = FLINT_MIN(in->ladder->lowest, rule->first);
    /* The chance is checked already, so the fault is in the cost or else in the failure. */
    const xo_data_cell failure = xo_data_at(in->table, at->row, FAILURE);
    return (xo_refine_check_rule(rule, ctx) ||
            xo_at(ctx, xo_data_at(in->table, at->row, COST).span)) &&
           read_fall(rule, failure, ctx) &&
           (xo_refine_check_rule(rule, ctx) || xo_at(ctx, failure.span));
}

bool xo_methods_read(xo_ladder *ladder, const xo_source *source, xo_context *ctx) {
    const xo_data_layout layout = {COLUMNS, XO_COUNT(COLUMNS), .header_optional = true};
    xo_data_table *table = xo_data_read(source, &layout, ctx);
    if (!table) {
        return false;
    }
    const size_t rows = xo_data_rows(table);
    const reading in = {ladder, table, _fmpq_vec_init((slong)rows), _fmpq_vec_init((slong)rows)};
    entry *entries = XO_NEW(entry, rows);
    bool ok = xo_data_chances(in.chances, table, SUCCESS, ctx) &&
              xo_data_numbers(in.costs, table, COST, ctx);
    for (size_t i = 0; ok && i < rows; i++) {
        ok = read_entry(&entries[i], &in, i, ctx);
    }
    qsort(entries, rows, sizeof *entries, compare_entries);
    ladder->lowest = XO_HIGHEST_LEVEL;
    for (size_t i = 0; ok && i < rows; i++) {
        ok = (i == 0 || check_apart(&in, &entries[i - 1], &entries[i], ctx)) &&
             add_rule(&in, &entries[i], ctx);
    }
    xo_free(entries);
    _fmpq_vec_clear(in.chances, (slong)rows);
    _fmpq_vec_clear(in.costs, (slong)rows);
    xo_data_free(table);
    return ok;
}

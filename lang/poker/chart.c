#include "lang/poker/chart.h"

#include "lang/poker/ranges.h"
#include "numeric/functions.h"
#include "numeric/rounding.h"

enum { WEIGHT_PLACES = 4, PER_CENT = 100 };

void xo_chart_share(xo_number *out, const xo_number *chances) {
    fmpq_t part;
    fmpq_init(part);
    xo_number_set_si(out, 0);
    for (int kind = 0; kind < XO_CLASSES; kind++) {
        fmpq_set_si(part, xo_class_size(kind), XO_COMBOS);
        fmpq_addmul(out->fraction, part, chances[kind].fraction);
    }
    fmpq_clear(part);
}

/* x times the scale, without zeros at its end. */
static void write_rounded(xo_text *text, const xo_number *x, slong scale, slong places,
                          xo_context *ctx) {
    xo_number rounded = XO_NUMBER_ZERO;
    fmpq_mul_si(rounded.fraction, x->fraction, scale);
    ctx->unrecorded++;
    xo_number_round_to(&rounded, &rounded, places, ctx);
    ctx->unrecorded--;
    xo_text_add(text, xo_brief(&rounded).text);
    xo_number_clear(&rounded);
}

void xo_report_range(xo_report *report, const char *name, const xo_number *chances,
                     xo_context *ctx) {
    xo_text weights[XO_CLASSES] = {0};
    xo_class_marks marks;
    for (size_t kind = 0; kind < XO_CLASSES; kind++) {
        if (!xo_number_is_whole(&chances[kind])) {
            xo_text_add(&weights[kind], ":");
            write_rounded(&weights[kind], &chances[kind], 1, WEIGHT_PLACES, ctx);
        }
        marks[kind] = xo_number_is_zero(&chances[kind]) ? NULL : xo_text_string(&weights[kind]);
    }
    xo_text text = {0};
    xo_classes_write(&text, marks);
    xo_text_add(&text, text.length > 0 ? "" : "no hand");
    xo_report_add(report, name, &(xo_result){.kind = XO_RESULT_TEXT, .text = xo_text_take(&text)},
                  true, ctx);
    for (size_t kind = 0; kind < XO_CLASSES; kind++) {
        xo_text_clear(&weights[kind]);
    }
}

void xo_report_chart(xo_report *report, const char *name, const xo_number *chances,
                     xo_context *ctx) {
    xo_number share = XO_NUMBER_ZERO;
    xo_text text = {0};
    xo_chart_share(&share, chances);
    xo_text_format(&text, "%s: ", name);
    write_rounded(&text, &share, PER_CENT, 1, ctx);
    xo_text_add(&text, "% of hands");
    xo_table table = {0};
    xo_table_start(&table, text.bytes);
    table.chart = true;
    for (int rank = XO_RANKS; rank-- > 0;) {
        xo_table_add_column(&table, (const char[]){XO_RANK_LETTERS[rank], '\0'});
    }
    for (int kind = 0; kind < XO_CLASSES; kind++) {
        xo_text_clear(&text);
        xo_text_add(&text,
                    xo_number_is_zero(&chances[kind]) ? XO_NOT_CHARTED : xo_class_name(kind).text);
        if (!xo_number_is_whole(&chances[kind])) {
            xo_text_add(&text, " ");
            write_rounded(&text, &chances[kind], PER_CENT, 0, ctx);
            xo_text_add(&text, "%");
        }
        xo_table_add_text(&table, text.bytes);
    }
    xo_report_add_table(report, &table);
    xo_text_clear(&text);
    xo_number_clear(&share);
}

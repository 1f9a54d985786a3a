/* The input is a printed figure, and then another that stands for the true value. */
#include "lang/figure/verdict.h"
#include "tests/fuzz/support/fuzz.h"

#include <math.h>

/* Larger powers of ten are right but slow. */
enum { MOST_PLACE = 2000 };

static xo_figure *read_figure(const xo_source *source) {
    const char *start = xo_after_spaces(source->text);
    const char *end = start;
    for (const char *at = start; *at; at = xo_after_spaces(end)) {
        end = at + xo_character_at(at).length;
    }
    if (start == end) {
        return NULL;
    }
    const xo_span span = {source, (uint32_t)(start - source->text), (uint32_t)(end - start)};
    xo_figure *figure = xo_figure_read(span, fuzz_begin(NULL));
    fuzz_end(figure != NULL, &(xo_report){0});
    if (figure && FLINT_ABS(figure->last_place) > MOST_PLACE) {
        xo_figure_free(figure);
        return NULL;
    }
    return figure;
}

/* Stands in for xo_settle, which raises the effort for a figure of thousands of digits. */
static xo_context *begin_exact(void) {
    xo_context *ctx = fuzz_begin(NULL);
    ctx->effort.exact_bits = XO_MOST_EXACT_BITS;
    ctx->effort.exact_work = INFINITY;
    return ctx;
}

static bool holds(const xo_figure *figure, const xo_number *value) {
    xo_verdict verdict;
    require(xo_figure_judge(&verdict, figure, value, begin_exact()));
    return verdict == XO_HOLDS;
}

/* The value, written in the figure's style, must read back as a figure that holds. */
static void check_correction(const xo_figure *figure, const xo_number *value, bool own) {
    xo_text text = {0};
    xo_source source;
    xo_context *ctx = begin_exact();
    require(xo_figure_write_right(&text, figure, value, ctx));
    require(xo_source_from_text(&source, "correction", text.bytes, text.length, ctx));
    require(holds(figure, value) || xo_figure_write_miss(&text, figure, value, ctx));
    xo_figure *right = read_figure(&source);
    /* 3万0 ± 2 is written back as 3万 ± 2, which is refused as ambiguous. So may be a figure whose
     * margin has an exponent. */
    require(right || !own ||
            (figure->margin_end && (figure->amount.term_count > 1 || strpbrk(source.text, "eE"))));
    require(!right || holds(right, value));
    require(!own || !right || fmpq_equal(xo_figure_value(right), value->fraction));
    xo_figure_free(right);
    xo_source_clear(&source);
    xo_text_clear(&text);
}

static void check_figures(const fuzz_input *input) {
    xo_figure *figure = read_figure(&input->parts[0]);
    xo_figure *truth = figure ? read_figure(&input->parts[1]) : NULL;
    xo_number value;
    xo_number_init(&value);
    if (figure) {
        xo_number_set_fmpq(&value, xo_figure_value(figure));
        require(holds(figure, &value));
        check_correction(figure, &value, true);
    }
    if (truth) {
        xo_number_set_fmpq(&value, xo_figure_value(truth));
        check_correction(figure, &value, false);
    }
    xo_number_clear(&value);
    xo_figure_free(truth);
    xo_figure_free(figure);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_input input;
    if (fuzz_input_read(&input, data, size)) {
        check_figures(&input);
    }
    fuzz_input_clear(&input);
    return 0;
}

#include "lang/figure/slip.h"

#include "lang/figure/verdict.h"

bool xo_figure_fits(const xo_figure *figure, const xo_number *value, xo_context *ctx) {
    xo_verdict verdict = XO_WRONG;
    return !xo_figure_is_bound(figure) && xo_figure_digits(figure) > 1 &&
           xo_figure_judge(&verdict, figure, value, ctx) && verdict == XO_HOLDS;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* The texts differ only in two digits with no digit between them. */
static bool has_swapped_digits(const char *printed, const char *right) {
    size_t first = 0;
    while (printed[first] && printed[first] == right[first]) {
        first++;
    }
    if (!is_digit(printed[first]) || strlen(printed) != strlen(right)) {
        return false;
    }
    size_t second = first + 1;
    while (printed[second] && !is_digit(printed[second]) && printed[second] == right[second]) {
        second++;
    }
    return is_digit(printed[second]) && printed[first] == right[second] &&
           printed[second] == right[first] && strcmp(printed + second + 1, right + second + 1) == 0;
}

const char *xo_guess_slip(const xo_figure *figure, const char *right, const xo_number *value,
                          xo_context *ctx) {
    static const struct {
        xo_number factor;
        const char *clause;
    } SCALES[] = {
        {{.fraction = {{10, 1}}}, "it is ten times the value"},
        {{.fraction = {{1, 10}}}, "it is a tenth of the value"},
        {{.fraction = {{100, 1}}}, "it is a hundred times the value, as a percentage would be"},
        {{.fraction = {{1, 100}}}, "it is a hundredth of the value"},
    };
    const char *guess = has_swapped_digits(figure->text, right) ? "two digits are swapped" : NULL;
    xo_number other;
    xo_number_init(&other);
    ctx->unrecorded++;
    xo_number_complement(&other, value, ctx);
    if (!guess && xo_number_signs(&other, ctx) == XO_POSITIVE &&
        xo_number_signs(value, ctx) == XO_POSITIVE && xo_figure_fits(figure, &other, ctx)) {
        guess = "it is the complement, 1 minus the value";
    }
    for (size_t i = 0; !guess && i < XO_COUNT(SCALES); i++) {
        xo_number_mul(&other, value, &SCALES[i].factor, ctx);
        guess = xo_figure_fits(figure, &other, ctx) ? SCALES[i].clause : NULL;
    }
    ctx->unrecorded--;
    xo_number_clear(&other);
    return guess;
}

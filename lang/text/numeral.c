#include "lang/text/numeral.h"

#include "exact/decimal.h"
#include "lang/text/unicode.h"

#include <stdlib.h>

enum { DIGITS_PER_OPERATION = 8 };

/* Steps over `code` when a digit follows it. */
static bool take_before_digit(const char **at, int32_t code) {
    const xo_character character = xo_plain_character_at(*at);
    const bool found =
        character.code == code && xo_is_digit(xo_plain_character_at(*at + character.length).code);
    *at += found ? character.length : 0;
    return found;
}

static void take_digits(xo_text *digits, const char **at) {
    for (xo_character c = xo_plain_character_at(*at); xo_is_digit(c.code);
         c = xo_plain_character_at(*at)) {
        const char digit = (char)c.code;
        xo_text_append(digits, &digit, 1);
        *at += c.length;
        take_before_digit(at, '_');
    }
}

static bool take_exponent(slong *exponent, const char **at, xo_context *ctx) {
    const xo_character letter = xo_plain_character_at(*at);
    const char *after = *at + letter.length;
    const bool negative = take_before_digit(&after, '-');
    if (!negative) {
        take_before_digit(&after, '+');
    }
    if ((letter.code != 'e' && letter.code != 'E') ||
        !xo_is_digit(xo_plain_character_at(after).code)) {
        return true;
    }
    xo_text digits = {0};
    take_digits(&digits, &after);
    const slong size = strtol(xo_text_string(&digits), NULL, 10);
    xo_text_clear(&digits);
    *at = after;
    *exponent = negative ? -size : size;
    return size <= XO_MOST_EXPONENT ||
           xo_fail(ctx, XO_LIMIT, "this exponent is past the limit of %d", XO_MOST_EXPONENT) ||
           xo_cure(ctx, "a power such as 10^(10^9) has no such limit");
}

bool xo_numeral_scan(xo_numeral *numeral, fmpz_t whole, const char *text, xo_context *ctx) {
    const char *at = text;
    xo_text digits = {0};
    take_digits(&digits, &at);
    const size_t whole_digits = digits.length;
    if (take_before_digit(&at, '.')) {
        take_digits(&digits, &at);
    }
    slong exponent = 0;
    const bool ok = digits.length == 0 || take_exponent(&exponent, &at, ctx);
    *numeral = (xo_numeral){.length = (size_t)(at - text)};
    fmpz_zero(whole);
    if (ok && digits.length > 0) {
        numeral->last_place = exponent - (slong)(digits.length - whole_digits);
        fmpz_set_str(whole, digits.bytes, 10);
    }
    xo_text_clear(&digits);
    return ok;
}

bool xo_numeral_scale(fmpq_t value, slong power, xo_context *ctx) {
    if (!xo_work(ctx, (uint64_t)FLINT_ABS(power) / DIGITS_PER_OPERATION)) {
        return false;
    }
    xo_scale_by_ten(value, value, power);
    return true;
}

bool xo_numeral_read(xo_numeral *numeral, fmpq_t value, const char *text, xo_context *ctx) {
    fmpq_zero(value);
    return xo_numeral_scan(numeral, fmpq_numref(value), text, ctx) &&
           xo_numeral_scale(value, numeral->last_place, ctx);
}

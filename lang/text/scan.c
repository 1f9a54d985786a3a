#include "lang/text/scan.h"

#include "exact/decimal.h"
#include "exact/unicode.h"

#include <assert.h>
#include <stdlib.h>
#include <utf8proc.h>

enum { CODE_LETTERS = 3 };

/* Not every three capitals are money: MAX 5 is a bound, and 5 PPM a ratio. */
static const char CURRENCY_CODES[] =
    "AED AMD ARS AUD AZN BAM BDT BGN BHD BOB BRL BTC BYN CAD CHF CLP CNH CNY COP CRC CZK DKK"
    " DOP DZD EGP ETH EUR GBP GEL GHS GTQ HKD HRK HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES"
    " KHR KRW KWD KZT LBP LKR MAD MDL MKD MMK MNT MOP MXN MYR NGN NIS NOK NPR NTD NZD OMR PEN"
    " PHP PKR PLN PYG QAR RMB RON RSD RUB SAR SEK SGD THB TND TRY TWD TZS UAH UGX USD UYU UZS"
    " VES VND XAF XOF ZAR";

const char *const XO_RAISED_DIGITS[10] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};

void xo_text_add_slice(xo_text *text, xo_slice slice) {
    if (slice.start != slice.end) {
        xo_text_append(text, slice.start, (size_t)(slice.end - slice.start));
    }
}

char *xo_slice_keep(xo_slice slice, xo_arena *arena) {
    const size_t length = (size_t)(slice.end - slice.start);
    return memcpy(xo_arena_take(arena, length + 1), slice.start, length);
}

int32_t xo_peek(const char *at) {
    return xo_plain_character_at(at).code;
}

bool xo_is_letter(int32_t code) {
    return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z');
}

bool xo_is_currency(int32_t code) {
    return utf8proc_category(code) == UTF8PROC_CATEGORY_SC;
}

const char *xo_after_spaces(const char *at) {
    while (xo_take(&at, " ")) {
    }
    return at;
}

bool xo_starts_numeral(const char *at) {
    xo_take(&at, ".");
    return xo_is_digit(xo_peek(at));
}

const char *xo_find_digit(const char *at) {
    while (*at && !xo_is_digit(xo_peek(at))) {
        at += xo_character_at(at).length;
    }
    return at;
}

bool xo_take(const char **at, const char *word) {
    if (**at == '\0') {
        return *word == '\0';
    }
    const bool any_case = *word && word[1];
    const char *next = *at;
    while (*word) {
        const xo_character wanted = xo_plain_character_at(word);
        const xo_character found = xo_plain_character_at(next);
        if ((any_case ? utf8proc_tolower(found.code) : found.code) != wanted.code) {
            return false;
        }
        word += wanted.length;
        next += found.length;
    }
    *at = next;
    return true;
}

bool xo_take_word(const char **at, const char *word) {
    assert(*word);
    const char *next = *at;
    if (!xo_take(&next, word) ||
        (xo_is_letter(word[strlen(word) - 1]) && xo_is_letter(xo_peek(next)))) {
        return false;
    }
    *at = next;
    return true;
}

bool xo_take_any(const char **at, const char *const *words) {
    while (*words && !xo_take_word(at, *words)) {
        words++;
    }
    return *words != NULL;
}

bool xo_starts_with_any(const char *at, const char *const *words) {
    return xo_take_any(&at, words);
}

slong xo_take_digits(xo_text *plain, const char **at) {
    slong count = (slong)strspn(*at, XO_ASCII_DIGITS);
    xo_text_add_slice(plain, (xo_slice){*at, *at + count});
    *at += count;
    for (xo_character c = xo_plain_character_at(*at); xo_is_digit(c.code);
         c = xo_plain_character_at(*at)) {
        xo_text_append(plain, &(char){(char)c.code}, 1);
        *at += c.length;
        count++;
    }
    return count;
}

slong xo_take_raised_digits(xo_text *plain, const char **at) {
    slong count = 0;
    for (size_t digit = 0; digit < XO_COUNT(XO_RAISED_DIGITS);) {
        if (xo_take(at, XO_RAISED_DIGITS[digit])) {
            xo_text_format(plain, "%zu", digit);
            count++;
            digit = 0;
        } else {
            digit++;
        }
    }
    return count;
}

bool xo_take_currency(const char **at) {
    const char *next = *at;
    char code[CODE_LETTERS + 1] = "";
    int letters = 0;
    for (; xo_peek(next) >= 'A' && xo_peek(next) <= 'Z'; letters++) {
        code[letters % CODE_LETTERS] = (char)xo_peek(next);
        next += xo_character_at(next).length;
    }
    const bool sign = xo_is_currency(xo_peek(next)) || xo_peek(next) == '\\'; /* ¥ in Shift JIS */
    /* K$ and M€ are scaled. */
    const bool scaled = letters == 1 && strchr("KMB", code[0]);
    if (sign && letters != CODE_LETTERS
            ? letters > CODE_LETTERS || scaled
            : letters != CODE_LETTERS || !strstr(CURRENCY_CODES, code)) {
        return false;
    }
    *at = sign ? next + xo_character_at(next).length : next;
    return true;
}

enum { DIGITS_PER_OPERATION = 8, WORD_DIGITS = 18 };

/* Steps over `code` when a digit follows it. */
static bool take_before_digit(const char **at, int32_t code) {
    const xo_character character = xo_plain_character_at(*at);
    const bool found = character.code == code && xo_is_digit(xo_peek(*at + character.length));
    *at += found ? character.length : 0;
    return found;
}

/* Digits with underscores between them. */
static void take_grouped_digits(xo_text *digits, const char **at) {
    while (xo_take_digits(digits, at) > 0 && take_before_digit(at, '_')) {
    }
}

static bool take_exponent(slong *exponent, const char **at, xo_context *ctx) {
    const xo_character letter = xo_plain_character_at(*at);
    const char *after = *at + letter.length;
    const bool negative = take_before_digit(&after, '-');
    if (!negative) {
        take_before_digit(&after, '+');
    }
    if ((letter.code != 'e' && letter.code != 'E') || !xo_is_digit(xo_peek(after))) {
        return true;
    }
    xo_text digits = {0};
    take_grouped_digits(&digits, &after);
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
    take_grouped_digits(&digits, &at);
    const size_t whole_digits = digits.length;
    if (take_before_digit(&at, '.')) {
        take_grouped_digits(&digits, &at);
    }
    slong exponent = 0;
    const bool ok = digits.length == 0 || take_exponent(&exponent, &at, ctx);
    *numeral = (xo_numeral){.length = (size_t)(at - text)};
    fmpz_zero(whole);
    if (ok && digits.length > 0) {
        numeral->last_place = exponent - (slong)(digits.length - whole_digits);
        if (digits.length <= WORD_DIGITS) {
            fmpz_set_ui(whole, strtoul(digits.bytes, NULL, 10));
        } else {
            fmpz_set_str(whole, digits.bytes, 10);
        }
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

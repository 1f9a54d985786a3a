#include "lang/figure/scan.h"

#include <utf8proc.h>

enum { CODE_LETTERS = 3 };

/* Not every three capitals are money: MAX 5 is a bound, and 5 PPM a ratio. */
static const char CURRENCY_CODES[] =
    "AED AMD ARS AUD AZN BAM BDT BGN BHD BOB BRL BTC BYN CAD CHF CLP CNH CNY COP CRC CZK DKK DOP "
    "DZD "
    "EGP ETH EUR GBP GEL GHS GTQ HKD HRK HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KHR KRW KWD "
    "KZT "
    "LBP LKR MAD MDL MKD MMK MNT MOP MXN MYR NGN NIS NOK NPR NTD NZD OMR PEN PHP PKR PLN PYG QAR "
    "RMB "
    "RON RSD RUB SAR SEK SGD THB TND TRY TWD TZS UAH UGX USD UYU UZS VES VND XAF XOF ZAR";

const char *const XO_RAISED_DIGITS[10] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};

void xo_text_add_slice(xo_text *text, xo_slice slice) {
    if (slice.start != slice.end) {
        xo_text_append(text, slice.start, (size_t)(slice.end - slice.start));
    }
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

slong xo_take_digits(xo_text *plain, const char **at) {
    slong count = 0;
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

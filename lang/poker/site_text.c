#include "lang/poker/site_text.h"

#include "lang/text/scan.h"

enum { MOST_DIGITS = 40 };

void xo_site_lines_read(xo_site_lines *lines, const xo_source *source) {
    *lines = (xo_site_lines){source, .copy = xo_string_copy(source->text)};
    for (char *at = lines->copy; *(at += strspn(at, " \t\n"));) {
        char *end = at + strcspn(at, "\n");
        *XO_PUSH(lines->all) = at;
        at = end + (*end != '\0');
        while (strchr(" \t", end[-1])) {
            end--;
        }
        *end = '\0';
    }
}

void xo_site_lines_clear(xo_site_lines *lines) {
    xo_free(lines->copy);
    xo_free((void *)lines->all.items);
}

xo_span xo_site_line_span(const xo_site_lines *lines, size_t line) {
    const char *text = lines->all.items[line];
    return (xo_span){lines->source, (uint32_t)(text - lines->copy), (uint32_t)strlen(text)};
}

const char *xo_site_find(const char *line, const char *const *words) {
    for (; *line; line++) {
        for (const char *const *word = words; *word; word++) {
            const char *at = line;
            if (((*line & 0x80) || (*line | ' ') == (**word | ' ')) && xo_take(&at, *word)) {
                return at;
            }
        }
    }
    return NULL;
}

static const char *after_currency(const char *at) {
    const char *next = xo_after_spaces(at);
    return xo_take_currency(&next) ? next : at;
}

bool xo_site_take_amount(fmpq_t out, const char **at) {
    const char *next = xo_after_spaces(after_currency(*at));
    xo_text digits = {0};
    ulong unit = 1;
    for (bool more = xo_take_digits(&digits, &next) > 0; more;) {
        const int32_t mark = xo_peek(next);
        const char *after = *next ? next + xo_character_at(next).length : next;
        const size_t count = strspn(after, XO_ASCII_DIGITS);
        const bool point = mark == '.' || mark == ',';
        more = count == XO_GROUP_DIGITS && *digits.bytes != '0' &&
               (point || mark == ' ' || mark == '\'');
        if (more || (point && count > 0 && count <= XO_GROUP_DIGITS)) {
            xo_take_digits(&digits, &after);
            unit = more ? 1 : n_pow(10, count);
            next = after;
        }
    }
    const bool found = digits.length > 0 && digits.length <= MOST_DIGITS;
    if (found) {
        fmpz_set_str(fmpq_numref(out), digits.bytes, 10);
        fmpz_set_ui(fmpq_denref(out), unit);
        fmpq_canonicalise(out);
        *at = after_currency(next);
    }
    xo_text_clear(&digits);
    return found;
}

/* Cutting PRISM text into tokens, and stepping through them. */
#include "lang/prism/reader.h"

#include <string.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

const char *xo_pm_unquoted(xo_pm_reader *r, const xo_pm_token *token) {
    return xo_sheet_keep(&r->model->code, token->text + 1, token->span.length - 2);
}

static const char *skip_blanks(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n\f");
        if (strncmp(text, "//", 2) != 0) {
            return text;
        }
        text += strcspn(text, "\n");
    }
}

static size_t numeral_length(const char *text) {
    size_t length = strspn(text, DIGITS);
    if (text[length] == '.' && strspn(text + length + 1, DIGITS) > 0) {
        length += 1 + strspn(text + length + 1, DIGITS);
    }
    if (length > 0 && (text[length] == 'e' || text[length] == 'E')) {
        const size_t mark = text[length + 1] == '-' || text[length + 1] == '+' ? 2 : 1;
        const size_t digits = strspn(text + length + mark, DIGITS);
        length += digits > 0 ? mark + digits : 0;
    }
    return length;
}

static size_t sign_length(const char *text) {
    static const char *const long_signs[] = {"<=>", "<=", ">=", "!=", "=>", "->", ".."};
    for (size_t i = 0; i < XO_COUNT(long_signs); i++) {
        if (strncmp(text, long_signs[i], strlen(long_signs[i])) == 0) {
            return strlen(long_signs[i]);
        }
    }
    return strchr("()[]{}<>=!&|+-*/^?:;,'", *text) != NULL ? 1 : 0;
}

static void measure(xo_pm_token *token, const char *text) {
    size_t length = numeral_length(text);
    if (length > 0) {
        token->kind = XO_PM_TOKEN_NUMERAL;
    } else if (strchr(LETTERS, *text) != NULL) {
        token->kind = XO_PM_TOKEN_WORD;
        length = strspn(text, LETTERS DIGITS);
    } else if (*text == '"') {
        token->kind = XO_PM_TOKEN_QUOTED;
        length = strcspn(text + 1, "\"\n") + 2;
        length = text[length - 1] == '"' ? length : 0;
    } else {
        token->kind = XO_PM_TOKEN_SIGN;
        length = sign_length(text);
    }
    if (length == 0) {
        token->kind = XO_PM_TOKEN_STRAY;
        do {
            length++;
        } while (((unsigned char)text[length] & 0xC0) == 0x80); /* the rest of a UTF-8 character */
    }
    token->span.length = (uint32_t)length;
}

bool xo_pm_lex(xo_pm_reader *r, const xo_source *source) {
    uint32_t end = 0;
    for (const char *text = skip_blanks(source->text); *text != '\0';
         text = skip_blanks(source->text + end)) {
        xo_pm_token token = {.span = {source, (uint32_t)(text - source->text), 0}};
        if (!xo_work(r->ctx, 1)) {
            return false;
        }
        measure(&token, text);
        token.text = xo_sheet_keep(&r->model->code, text, token.span.length);
        *XO_PUSH(r->tokens) = token;
        end = token.span.offset + token.span.length;
    }
    *XO_PUSH(r->tokens) = (xo_pm_token){XO_PM_TOKEN_END, "", .span = {source, end, 0}};
    return true;
}

bool xo_pm_check_tokens(xo_pm_reader *r, const xo_pm_token *first, const xo_pm_token *end) {
    while (first < end && first->kind != XO_PM_TOKEN_STRAY) {
        first++;
    }
    if (first == end) {
        return true;
    }
    if (xo_pm_is(first, "\"")) {
        return xo_fail_at(r->ctx, first->span, "this quote is not closed on its line");
    }
    return xo_fail_at(r->ctx, first->span, "this character has no meaning in the PRISM language") ||
           xo_cure(r->ctx, "names are ASCII, quotes are straight, and a comment starts with //");
}

size_t xo_pm_gap_before(const xo_pm_token *token) {
    return token->span.offset - token[-1].span.offset - token[-1].span.length;
}

bool xo_pm_starts_line(const xo_pm_token *token) {
    const size_t gap = xo_pm_gap_before(token);
    return memchr(token->span.source->text + token->span.offset - gap, '\n', gap) != NULL;
}

bool xo_pm_check_property_end(xo_pm_reader *r) {
    const xo_pm_token *at = r->cursor.at;
    return at->kind == XO_PM_TOKEN_END || xo_pm_starts_line(at) || xo_pm_is(at, ";") ||
           xo_pm_expect(r, ";");
}

bool xo_pm_is(const xo_pm_token *token, const char *text) {
    return strcmp(token->text, text) == 0;
}

bool xo_pm_is_among(const xo_pm_token *token, const char *words) {
    while (*words != '\0') {
        const size_t length = strcspn(words, " ");
        if (length == token->span.length && memcmp(words, token->text, length) == 0) {
            return true;
        }
        words += length + (words[length] == ' ');
    }
    return false;
}

bool xo_pm_accept(xo_pm_reader *r, const char *text) {
    const bool found = xo_pm_is(r->cursor.at, text);
    r->cursor.at += found;
    return found;
}

void xo_pm_fail_expected(xo_pm_reader *r, const char *what) {
    const xo_pm_token *at = r->cursor.at;
    if (!xo_pm_check_tokens(r, at, at + 1)) {
        return;
    }
    xo_failure_set(r->ctx, XO_INVALID, 0, "expected %s before %s", what,
                   at->kind == XO_PM_TOKEN_END ? "the end" : at->text);
    xo_failure_locate(r->ctx, at->span);
}

bool xo_pm_expect(xo_pm_reader *r, const char *text) {
    if (xo_pm_accept(r, text)) {
        return true;
    }
    if (r->cursor.in_properties && xo_pm_is_among(r->cursor.at, "U W R")) {
        return xo_pm_refuse(r, r->cursor.at, "an LTL formula",
                            "use just one of F, G, X, U, W and R inside P [ ]");
    }
    return xo_pm_expected(r, strcmp(text, ";") == 0 ? "a semicolon" : text);
}

bool xo_pm_take(const xo_pm_token **out, xo_pm_reader *r, xo_pm_token_kind kind, const char *what) {
    if (r->cursor.at->kind != kind) {
        return xo_pm_expected(r, what);
    }
    *out = r->cursor.at++;
    return true;
}

bool xo_pm_skip_past(xo_pm_reader *r, const char *text) {
    while (r->cursor.at->kind != XO_PM_TOKEN_END && !xo_pm_is(r->cursor.at, text) &&
           !xo_pm_is_among(r->cursor.at, "const formula label global module rewards")) {
        r->cursor.at++;
    }
    return xo_pm_expect(r, text);
}

xo_span xo_pm_since(const xo_pm_reader *r, const xo_pm_token *first) {
    const xo_span last = r->cursor.at[-1].span;
    return (xo_span){last.source, first->span.offset,
                     last.offset + last.length - first->span.offset};
}

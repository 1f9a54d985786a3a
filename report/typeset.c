#include "report/typeset.h"

enum { LONGEST_STACKED = 60 };

static const char DIGITS[] = "0123456789";

/* The length of the text up to the bracket that closes its first one, that included. */
static size_t bracket_length(const char *text) {
    size_t length = 1;
    for (int depth = 1; depth > 0 && text[length]; length++) {
        depth += (text[length] == '(') - (text[length] == ')');
    }
    return length;
}

static void add_part(xo_text *out, const char *at, const char *end, const xo_typesetting *style) {
    while (at < end) {
        size_t length = 1;
        if (*at == '^') {
            length += strspn(at + 1, DIGITS);
            xo_text_format(out, "%s%.*s%s", style->power[0], (int)length - 1, at + 1,
                           style->power[1]);
        } else if (strncmp(at, " * ", strlen(" * ")) == 0) {
            length = strlen(" * ");
            xo_text_add(out, style->times);
        } else if (*at == '-' || *at == ' ') {
            xo_text_add(out, *at == '-' ? style->minus : style->space);
        } else if (strchr("()+/,", *at) || strchr(DIGITS, *at)) {
            xo_text_append(out, at, 1);
        } else {
            length = strcspn(at, " ^(),");
            char *name = xo_string_slice(at, length);
            style->add_name(out, name);
            xo_free(name);
        }
        at += length;
    }
}

static void add_side(xo_text *out, const char *at, const char *end, const xo_typesetting *style) {
    const bool bracketed = *at == '(' && at + bracket_length(at) == end;
    add_part(out, at + bracketed, end - bracketed, style);
}

void xo_typeset(xo_text *out, const char *formula, const xo_typesetting *style) {
    const char *end = formula + strlen(formula);
    const char *line = strstr(formula, " / ");
    if (!line || line - formula > LONGEST_STACKED || end - line > LONGEST_STACKED) {
        add_part(out, formula, end, style);
        return;
    }
    const char *top = formula + (*formula == '-');
    add_part(out, formula, top, style);
    xo_text_add(out, style->fraction[0]);
    add_side(out, top, line, style);
    xo_text_add(out, style->fraction[1]);
    add_side(out, line + strlen(" / "), end, style);
    xo_text_add(out, style->fraction[2]);
}

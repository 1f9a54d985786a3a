#include "proofs/lean/syntax.h"

#define PLAIN_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

/* Only » ends a quoted name, and a name has only letters, marks, digits and _. */
void xo_lean_add_name(xo_text *out, const char *name, size_t number) {
    const bool plain = !name[strspn(name, PLAIN_LETTERS)];
    xo_text_format(out, plain ? "%s_%zu" : "«%s_%zu»", strstr(name, "»") ? "name" : name, number);
}

void xo_lean_add_label(xo_text *out, const char *quoted) {
    for (const char *at = quoted + 1; *at != '"'; at++) {
        const char *plain = strncmp(at, "%25", 3) == 0   ? "%"
                            : strncmp(at, "%22", 3) == 0 ? "\""
                                                         : NULL;
        xo_text_append(out, plain ? plain : at, 1);
        at += plain ? 2 : 0;
    }
}

void xo_lean_add_bracketed(xo_text *out, const char *text, xo_lean_level its,
                           xo_lean_level wanted) {
    xo_text_format(out, its < wanted ? "(%s)" : "%s", text);
}

xo_lean_level xo_lean_level_of(const char *number) {
    return *number == '-' ? XO_LEAN_SUM : strchr(number, '/') ? XO_LEAN_PRODUCT : XO_LEAN_ATOM;
}

const char *xo_lean_relation(const char *sign) {
    static const char *const SIGNS[][2] = {{"<=", "≤"}, {">=", "≥"}, {"==", "="}, {"!=", "≠"}};
    for (size_t i = 0; i < XO_COUNT(SIGNS); i++) {
        if (strcmp(sign, SIGNS[i][0]) == 0) {
            return SIGNS[i][1];
        }
    }
    return sign;
}

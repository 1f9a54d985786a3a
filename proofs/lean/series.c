/* Long finite sums in Lean, in the closed form that the solver read them as. */
#include "proofs/lean/export.h"

#define PART_WORK 1.5 /* of one number in a term, for each value of n */

static void add_polynomial(xo_text *out, xo_lean_export *e, const char *sign) {
    size_t count = 0;
    xo_text_format(out, " %s polynomial", sign);
    xo_lean_add_list(out, e, &count);
    xo_text_add(out, " n");
}

static void add_term(xo_text *out, xo_lean_export *e) {
    xo_lean_add(out, e, xo_lean_word(e), XO_LEAN_PRODUCT);
    xo_text_add(out, " *");
    xo_lean_add_argument(out, e, xo_lean_word(e));
    xo_text_add(out, " ^ n");
    add_polynomial(out, e, "*");
    add_polynomial(out, e, "/");
    while (xo_lean_accept(e, "gamma")) {
        const uint32_t slope = xo_lean_count(e);
        const char *offset = xo_lean_word(e);
        const char *power = xo_lean_word(e);
        xo_text_format(out, " %s rising", *power == '-' ? "/" : "*");
        xo_lean_add_argument(out, e, offset);
        xo_text_format(out, " (%u * n) ^ %s", slope, power + (*power == '-'));
    }
    if (xo_lean_accept(e, "powers")) {
        xo_lean_lacks(e, "an exponent in it is not whole");
    }
}

bool xo_lean_write_series(xo_lean_export *e, const char *kind) {
    if (strcmp(kind, "series") != 0) {
        return false;
    }
    if (xo_lean_accept(e, "inf")) {
        xo_lean_lacks(e, "it has an endless sum or a limit");
        return true;
    }
    xo_text *out = &e->term->text;
    xo_text_add(out, "firstTerms");
    const double count = xo_lean_add_whole(out, e, xo_lean_word(e));
    xo_text_add(out, " fun n =>");
    for (const char *sign = " "; e->next < e->term->words.count;) {
        if (strcmp(xo_lean_word(e), "term") == 0) {
            xo_text_add(out, sign);
            add_term(out, e);
            sign = " +\n    ";
        }
    }
    e->term->work += PART_WORK * count * (double)e->term->words.count / 3;
    e->term->topics |= XO_LEAN_SERIES;
    xo_lean_define_value(e, NULL);
    return true;
}

/* Arithmetic, comparisons and exact tails in Lean. */
#include "proofs/lean/export.h"

#include <math.h>

#define OPERATION_WORK 1.5
#define MOST_REPEATED_WORK 60.0 /* that each use of a step may cause again */

enum { LONGEST_SHARED = 12, LONGEST_INLINE = 160 };

static bool is_written(xo_lean_export *e, const char *operand, const char *text) {
    const xo_step step = *operand == '-' ? 0 : xo_lean_step_named(operand);
    return xo_lean_is(step ? xo_text_string(&e->terms[step].text) : operand, text);
}

/* A loop's variable comes as first + turn * step, which would only clutter the formula. */
static const char *without_neutral(xo_lean_export *e, const char *kind, const char *a,
                                   const char *b) {
    const char *neutral = xo_lean_is(kind, "add") ? "0" : xo_lean_is(kind, "mul") ? "1" : "";
    return is_written(e, a, neutral) ? b : is_written(e, b, neutral) ? a : NULL;
}

static bool write_operator(xo_lean_export *e, const char *kind) {
    static const struct {
        const char *kind;
        const char *sign;
        xo_lean_level level;
    } OPERATORS[] = {{"add", "+", XO_LEAN_SUM},     {"sub", "-", XO_LEAN_SUM},
                     {"mul", "*", XO_LEAN_PRODUCT}, {"div", "/", XO_LEAN_PRODUCT},
                     {"and", "∧", XO_LEAN_LOGIC},   {"or", "∨", XO_LEAN_LOGIC}};
    xo_lean_term *term = e->term;
    for (size_t i = 0; i < XO_COUNT(OPERATORS); i++) {
        if (!xo_lean_is(kind, OPERATORS[i].kind)) {
            continue;
        }
        const char *a = xo_lean_word(e);
        const char *b = xo_lean_word(e);
        const char *alone = without_neutral(e, kind, a, b);
        const xo_lean_level level = OPERATORS[i].level;
        if (alone) {
            const xo_step step = xo_lean_step_named(alone);
            xo_lean_add(&term->text, e, alone, XO_LEAN_LOOSE);
            term->level = step ? e->terms[step].level : xo_lean_level_of(alone);
            return true;
        }
        xo_lean_add(&term->text, e, a, level + (level == XO_LEAN_LOGIC));
        xo_text_format(&term->text, " %s ", OPERATORS[i].sign);
        xo_lean_add(&term->text, e, b, level + !xo_lean_is(kind, "add"));
        term->level = level;
        return true;
    }
    return false;
}

static void add_power(xo_lean_export *e, const char *base, const char *exponent) {
    xo_text *out = &e->term->text;
    fmpq_t x;
    fmpq_init(x);
    xo_lean_value(x, e, exponent);
    xo_lean_add(out, e, base, XO_LEAN_CALL);
    xo_text_add(out, " ^");
    if (!fmpz_is_one(fmpq_denref(x))) {
        xo_lean_lacks(e, "an exponent in it is not whole");
    } else if (fmpz_bits(fmpq_numref(x)) > XO_MOST_LEAN_EXPONENT_BITS) {
        xo_lean_lacks(e, "an exponent in it is past Lean's limit");
    } else if (fmpq_sgn(x) >= 0) {
        xo_lean_add_whole(out, e, exponent);
    } else {
        xo_text_add(out, " integer");
        xo_lean_add_argument(out, e, exponent);
    }
    fmpq_clear(x);
}

static bool write_function(xo_lean_export *e, const char *kind) {
    xo_lean_term *term = e->term;
    xo_text *out = &term->text;
    const char *a = xo_lean_word(e);
    term->level = XO_LEAN_CALL;
    if (xo_lean_is(kind, "pow")) {
        add_power(e, a, xo_lean_word(e));
        term->level = XO_LEAN_POWER;
    } else if (xo_lean_is(kind, "compare")) {
        xo_text_add(out, "(");
        xo_lean_add(out, e, a, XO_LEAN_LOOSE);
        xo_text_format(out, " : Rat) %s ", xo_lean_relation(xo_lean_word(e)));
        xo_lean_add(out, e, xo_lean_word(e), XO_LEAN_SUM);
        term->level = XO_LEAN_RELATION;
    } else if (xo_lean_is(kind, "not")) {
        xo_text_add(out, "¬");
        xo_lean_add_argument(out, e, a);
        term->level = XO_LEAN_LOGIC;
    } else if (xo_lean_is(kind, "factorial")) {
        xo_text_add(out, "(factorial");
        term->work += xo_lean_add_whole(out, e, a) / 10;
        xo_text_add(out, " : Rat)");
    } else if (xo_lean_is(kind, "binomial")) {
        xo_text_add(out, kind);
        xo_lean_add_argument(out, e, a);
        term->work += 2 * OPERATION_WORK * xo_lean_add_whole(out, e, xo_lean_word(e));
    } else if (xo_lean_is(kind, "round")) {
        xo_text_add(out, kind);
        xo_lean_add_argument(out, e, a);
        xo_text_add(out, " (1 / ");
        add_power(e, "10", xo_lean_word(e));
        xo_text_add(out, ")");
    } else if (xo_lean_is(kind, "min") || xo_lean_is(kind, "max") || xo_lean_is(kind, "mod") ||
               xo_lean_is(kind, "floor") || xo_lean_is(kind, "abs")) {
        xo_text_add(out, xo_lean_is(kind, "mod")   ? "modulo"
                         : xo_lean_is(kind, "abs") ? "Rat.abs"
                                                   : kind);
        for (; *a; a = xo_lean_word(e)) {
            xo_lean_add_argument(out, e, a);
        }
    } else {
        e->next--;
        return false;
    }
    return true;
}

static bool write_sorted(xo_lean_export *e, const char *kind) {
    xo_lean_term *term = e->term;
    size_t count = 0;
    if (xo_lean_is(kind, "sorted")) {
        xo_text_add(&term->text, "sorted");
        xo_lean_add_list(&term->text, e, &count);
        term->work += OPERATION_WORK * (double)count * (double)count / 2;
        xo_lean_define(e, "List Rat");
    } else if (xo_lean_is(kind, "item")) {
        xo_lean_add(&term->text, e, xo_lean_word(e), XO_LEAN_ATOM);
        xo_text_format(&term->text, ".getD %u 0", xo_lean_count(e));
        xo_lean_define_value(e, NULL);
    }
    return term->text.length > 0;
}

bool xo_lean_write_arithmetic(xo_lean_export *e, const char *kind) {
    xo_lean_term *term = e->term;
    const xo_recorded *step = &e->trace->steps.items[e->step - 1];
    if (term->words.count < 2 || (!write_operator(e, kind) && !write_function(e, kind))) {
        return write_sorted(e, kind);
    }
    term->work += OPERATION_WORK;
    const bool is_truth = step->kind == XO_STEP_TRUTH;
    if (!is_truth && term->work > MOST_REPEATED_WORK) {
        xo_lean_define_value(e, NULL);
    } else if (step->name ||
               term->text.length > (term->uses > 1 ? LONGEST_SHARED : LONGEST_INLINE)) {
        if (is_truth) {
            char *text = xo_text_take(&term->text);
            xo_text_format(&term->text, "decide (%s)", text);
            xo_free(text);
        }
        xo_lean_define(e, is_truth ? "Bool" : "Rat");
    }
    return true;
}

bool xo_lean_write_tail(xo_lean_export *e, const char *kind) {
    /* Each parameter is a count or a chance. */
    static const char *const FAMILIES[][2] = {
        {"binom", "np"}, {"nbinom", "np"}, {"geom", "p"}, {"hypergeom", "nnn"}};
    const char *question = strchr(kind, '_');
    if (!question || (!xo_lean_is(question, "_pmf") && !xo_lean_is(question, "_cdf") &&
                      !xo_lean_is(question, "_sf"))) {
        return false;
    }
    for (size_t i = 0; i < XO_COUNT(FAMILIES); i++) {
        const size_t length = strlen(FAMILIES[i][0]);
        if (kind + length != question || strncmp(kind, FAMILIES[i][0], length) != 0) {
            continue;
        }
        xo_text *out = &e->term->text;
        const char *count = xo_lean_word(e);
        double size = 0;
        xo_text_format(out, "%s (%s", question + 1, FAMILIES[i][0]);
        for (const char *parameter = FAMILIES[i][1]; *parameter; parameter++) {
            if (*parameter == 'n') {
                size = fmax(size, xo_lean_add_whole(out, e, xo_lean_word(e)));
            } else {
                xo_lean_add_argument(out, e, xo_lean_word(e));
            }
        }
        xo_text_add(out, ")");
        const double k = xo_lean_add_whole(out, e, count);
        size += k;
        e->term->work += (xo_lean_is(question, "_pmf") ? 1 : k + 1) * (2 + size * size / 1e8) +
                         size / 5 + size * size / 1e5;
        e->term->topics |= XO_LEAN_TAILS;
        xo_lean_define_value(e, NULL);
        return true;
    }
    return false;
}

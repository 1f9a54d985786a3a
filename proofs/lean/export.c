#include "proofs/lean/export.h"

#include <stdlib.h>

#define DEFINITION_WORK 4.0

xo_lean_term *xo_lean_term_of(xo_lean_export *e, xo_step step) {
    xo_lean_term *term = &e->terms[step];
    if (term->buffer) {
        return term;
    }
    term->buffer = xo_string_copy(e->trace->steps.items[step - 1].line);
    for (char *at = term->buffer; *(at += strspn(at, " \n"));) {
        *XO_PUSH(term->words) = at;
        at = *at == '"' ? strchr(at + 1, '"') + 1 : at + strcspn(at, " \n");
        if (*at) {
            *at++ = '\0';
        }
    }
    return term;
}

xo_step xo_lean_step_named(const char *word) {
    word += *word == '-';
    return *word == '$' ? (xo_step)strtol(word + 1, NULL, 10) : 0;
}

const char *xo_lean_word(xo_lean_export *e) {
    return e->next < e->term->words.count ? e->term->words.items[e->next++] : "";
}

bool xo_lean_accept(xo_lean_export *e, const char *word) {
    const bool found =
        e->next < e->term->words.count && strcmp(e->term->words.items[e->next], word) == 0;
    e->next += found;
    return found;
}

uint32_t xo_lean_count(xo_lean_export *e) {
    return (uint32_t)strtoul(xo_lean_word(e), NULL, 10);
}

bool xo_lean_lacks(xo_lean_export *e, const char *lack) {
    e->term->lack = e->term->lack ? e->term->lack : lack;
    return false;
}

bool xo_lean_spend(xo_lean_export *e, double work) {
    const bool fits = e->work + work <= XO_MOST_LEAN_WORK;
    e->work += fits && !e->term->lack ? work : 0;
    return fits || xo_lean_lacks(e, "it is past the limit of work for one file");
}

/* 37/5 was most likely typed as 7.4. */
static void add_literal(xo_text *out, const char *fraction, xo_lean_level level) {
    enum { MOST_PLACES = 9, LONGEST = 10 };
    const char *slash = strchr(fraction, '/');
    const bool is_short = slash && slash - fraction < LONGEST && strlen(slash) <= LONGEST + 1;
    const long long below = is_short ? strtoll(slash + 1, NULL, 10) : 0;
    long long scale = 10;
    for (int places = 1; below > 2 && places <= MOST_PLACES; places++, scale *= 10) {
        if (scale % below == 0) {
            const long long digits = llabs(strtoll(fraction, NULL, 10)) * (scale / below);
            xo_text_format(out, *fraction == '-' ? "(-%lld.%0*lld)" : "%lld.%0*lld", digits / scale,
                           places, digits % scale);
            return;
        }
    }
    xo_lean_add_bracketed(out, fraction, xo_lean_level_of(fraction), level);
}

void xo_lean_add(xo_text *out, xo_lean_export *e, const char *operand, xo_lean_level level) {
    const xo_step step = xo_lean_step_named(operand);
    if (!step) {
        add_literal(out, operand, level);
        return;
    }
    const xo_lean_term *used = &e->terms[step];
    const char *text = xo_text_string(&used->text);
    e->term->late |= used->late;
    e->term->work += used->work;
    if (*operand == '-') {
        xo_text_add(out, "(-");
        xo_lean_add_bracketed(out, text, used->level, XO_LEAN_CALL);
        xo_text_add(out, ")");
    } else {
        xo_lean_add_bracketed(out, text, used->level, level);
    }
}

void xo_lean_add_argument(xo_text *out, xo_lean_export *e, const char *operand) {
    xo_text_add(out, " ");
    xo_lean_add(out, e, operand, XO_LEAN_ATOM);
}

void xo_lean_value(fmpq_t out, const xo_lean_export *e, const char *operand) {
    const xo_step step = xo_lean_step_named(operand);
    if (!step) {
        fmpq_set_str(out, operand, 10);
    } else if (*operand == '-') {
        fmpq_neg(out, e->trace->steps.items[step - 1].value.fraction);
    } else {
        fmpq_set(out, e->trace->steps.items[step - 1].value.fraction);
    }
}

double xo_lean_estimate(const xo_lean_export *e, const char *operand) {
    fmpq_t x;
    fmpq_init(x);
    xo_lean_value(x, e, operand);
    const double estimate = fmpq_get_d(x);
    fmpq_clear(x);
    return estimate;
}

double xo_lean_add_whole(xo_text *out, xo_lean_export *e, const char *operand) {
    fmpq_t x;
    fmpq_init(x);
    xo_lean_value(x, e, operand);
    if (fmpq_sgn(x) < 0 || !fmpz_is_one(fmpq_denref(x))) {
        xo_lean_lacks(e, "a count in it is negative or not whole");
    }
    fmpq_clear(x);
    xo_text text = {0};
    xo_lean_add(&text, e, operand, XO_LEAN_ATOM);
    const bool digits = strspn(text.bytes, "0123456789") == text.length;
    xo_text_format(out, digits ? " %s" : " (whole %s)", text.bytes);
    xo_text_clear(&text);
    return xo_lean_estimate(e, operand);
}

size_t xo_lean_add_list(xo_text *out, xo_lean_export *e, size_t *count) {
    xo_lean_accept(e, "[");
    const size_t first = e->next;
    xo_text_add(out, " [");
    while (!xo_lean_accept(e, "]")) {
        xo_text_add(out, e->next > first ? ", " : "");
        xo_lean_add(out, e, xo_lean_word(e), XO_LEAN_LOOSE);
    }
    xo_text_add(out, "]");
    *count = e->next - first - 1;
    return first;
}

/* Hands over the text, and leaves the name in its place. */
static char *begin_definition(xo_lean_export *e) {
    xo_lean_term *term = e->term;
    const char *name = e->trace->steps.items[e->step - 1].name;
    char *text = xo_text_take(&term->text);
    xo_lean_add_name(&term->text, name ? name : term->words.items[0], (size_t)e->step);
    term->level = XO_LEAN_ATOM;
    xo_text_format(&term->definition, "def %s : ", term->text.bytes);
    xo_lean_spend(e, DEFINITION_WORK);
    return text;
}

void xo_lean_define(xo_lean_export *e, const char *type) {
    char *text = begin_definition(e);
    xo_text_format(&e->term->definition, "%s := %s\n", type, text);
    xo_free(text);
}

void xo_lean_define_value(xo_lean_export *e, const char *proof) {
    xo_lean_term *term = e->term;
    const xo_number *value = &e->trace->steps.items[e->step - 1].value;
    const double digits = (double)xo_number_bits(value) / 3;
    char *text = begin_definition(e);
    if (xo_lean_spend(e, term->work + xo_lean_reading_work(digits))) {
        xo_text_format(&term->definition, "Value (%s) :=\n  ⟨", text);
        xo_text_add_fmpq(&term->definition, value->fraction);
        xo_text_format(&term->definition, ", %s⟩\n", proof ? proof : "by decide +kernel");
    }
    xo_text_add(&term->text, ".value");
    term->work = 0;
    term->late = true;
    xo_free(text);
}

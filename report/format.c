#include "report/format.h"

#include "exact/unicode.h"

/* A whole number of about 80 digits, and a fraction of about 24, are still read at a glance. */
enum { SHORT_WHOLE_BITS = 266, SHORT_FRACTION_BITS = 80 };

static void add_bounds(xo_text *text, const xo_rounded *x) {
    xo_text_add(text, "between ");
    xo_decimal_write(text, &x->lower, x->unit);
    xo_text_add(text, " and ");
    xo_decimal_write(text, &x->upper, x->unit);
}

/* The bounds always stand on the grid that was asked for. */
static bool lacks_digits(const xo_rounded *x) {
    return fmpz_cmp(x->nearest.exponent, x->lower.exponent) > 0 &&
           fmpz_cmp(x->nearest.exponent, x->upper.exponent) > 0;
}

static void word_number(xo_wording *wording, const xo_result *result, bool exact) {
    const xo_rounded *x = &result->rounded;
    const fmpq *fraction = result->fraction;
    const bool whole = fraction && fmpz_is_one(fmpq_denref(fraction));
    const flint_bitcnt_t bits =
        fraction ? fmpz_bits(fmpq_numref(fraction)) + fmpz_bits(fmpq_denref(fraction)) : 0;
    if (!x->settled) {
        wording->open = true;
        add_bounds(&wording->decimal, x);
    } else if (whole && x->unit == XO_DIGITS && (exact || bits <= SHORT_WHOLE_BITS)) {
        xo_text_add_fmpq(&wording->decimal, fraction);
    } else {
        wording->rounded = !x->precise;
        xo_decimal_write(&wording->decimal, &x->nearest, x->unit);
        if (lacks_digits(x)) {
            xo_text_add(&wording->decimal, " (");
            add_bounds(&wording->decimal, x);
            xo_text_add(&wording->decimal, ")");
        }
        if (fraction && !whole && (exact || bits <= SHORT_FRACTION_BITS)) {
            xo_text_add_fmpq(&wording->fraction, fraction);
        }
    }
}

/* The list has a form in fractions when that form is exact throughout and has one in it. */
static void word_list(xo_wording *wording, const xo_result *list, bool exact) {
    bool any_fraction = false;
    bool all_exact = true;
    xo_text_add(&wording->fraction, "[");
    xo_text_add(&wording->decimal, "[");
    for (size_t i = 0; i < list->items.count; i++) {
        xo_wording item = xo_wording_of(&list->items.items[i], exact);
        const bool has_fraction = item.fraction.length > 0;
        const char *comma = i > 0 ? ", " : "";
        xo_text_format(&wording->fraction, "%s%s", comma,
                       xo_text_string(has_fraction ? &item.fraction : &item.decimal));
        xo_text_format(&wording->decimal, "%s%s", comma, xo_text_string(&item.decimal));
        any_fraction = any_fraction || has_fraction;
        all_exact = all_exact && (has_fraction || !(item.rounded || item.open));
        wording->rounded = wording->rounded || item.rounded;
        wording->open = wording->open || item.open;
        xo_wording_clear(&item);
    }
    xo_text_add(&wording->fraction, "]");
    xo_text_add(&wording->decimal, "]");
    if (!any_fraction || !all_exact) {
        xo_text_clear(&wording->fraction);
    }
}

xo_wording xo_wording_of(const xo_result *result, bool exact) {
    xo_wording wording = {0};
    switch (result->kind) {
    case XO_RESULT_NUMBER:
        word_number(&wording, result, exact);
        break;
    case XO_RESULT_LIST:
        word_list(&wording, result, exact);
        break;
    case XO_RESULT_TRUTH:
        xo_text_add(&wording.decimal, result->truth ? "true" : "false");
        break;
    case XO_RESULT_TEXT:
    case XO_RESULT_FORMULA:
        xo_text_add(&wording.decimal, result->text);
        break;
    case XO_RESULT_UNKNOWN:
        wording.open = true;
        xo_text_add(&wording.decimal, "unknown");
        break;
    }
    return wording;
}

void xo_wording_clear(xo_wording *wording) {
    xo_text_clear(&wording->fraction);
    xo_text_clear(&wording->decimal);
}

void xo_word_conditions(xo_text *text, const xo_result *formula, size_t first) {
    for (size_t i = first; i < formula->conditions.count; i++) {
        xo_text_format(text, "%s%s", i > first ? " and " : "", formula->conditions.items[i]);
    }
}

void xo_word_aside(xo_text *text, const xo_result *result) {
    if (result->conditions.count > 0) {
        xo_text_add(text, "where ");
        xo_word_conditions(text, result, 0);
    }
    for (size_t i = 0; result->range && i < 2; i++) {
        xo_wording end = xo_wording_of(&result->range[i], false);
        xo_text_format(text, end.open ? "%s (%s)" : "%s %s", i == 0 ? "from" : " to",
                       xo_text_string(&end.decimal));
        xo_text_add(text, i == 0 ? "" : " over the rounded inputs");
        xo_wording_clear(&end);
    }
    if (result->strongest) {
        xo_text_format(text, "; %s matters most", result->strongest);
    }
}

void xo_word_remarks(xo_text *text, const xo_claim *claim) {
    if (claim->guess) {
        xo_text_format(text, "%sa guess: %s", text->length > 0 ? "; " : "", claim->guess);
    }
    if (claim->note) {
        xo_text_format(text, "%s%s", text->length > 0 ? "; " : "", claim->note);
    }
}

char *xo_cell_wording(const xo_result *cell, bool percent_sign) {
    if (xo_cell_is_blank(cell)) {
        return xo_string_copy("");
    }
    xo_result decimal = *cell;
    if (decimal.fraction && !fmpz_is_one(fmpq_denref(decimal.fraction))) {
        decimal.fraction = NULL; /* a table does not show it, and it is slow to write */
    }
    xo_wording wording = xo_wording_of(&decimal, false);
    if (percent_sign && cell->kind == XO_RESULT_NUMBER) {
        xo_text_add(&wording.decimal, "%");
    }
    if (cell->conditions.count > cell->assumed) {
        xo_text_add(&wording.decimal, ", where ");
        xo_word_conditions(&wording.decimal, cell, cell->assumed);
    }
    char *text = xo_text_take(&wording.decimal);
    xo_wording_clear(&wording);
    return text;
}

char *xo_column_heading(const xo_column *column) {
    xo_text heading = {0};
    xo_text_format(&heading, "%s%s", column->name, column->percent ? " (%)" : "");
    return xo_text_take(&heading);
}

bool xo_column_has_number(const xo_table *table, size_t column) {
    for (size_t i = column; i < table->cells.count; i += table->columns.count) {
        if (table->cells.items[i].kind == XO_RESULT_NUMBER) {
            return true;
        }
    }
    return false;
}

void xo_word_counterexample(xo_text *text, const xo_proof *proof) {
    for (size_t i = 0; i < proof->counterexample.count; i++) {
        xo_text_format(text, "%s%s = ", i > 0 ? ", " : "", proof->counterexample.items[i].name);
        xo_text_add_fmpq(text, proof->counterexample.items[i].value);
    }
}

/* What follows the digits that the text starts with; NULL when it starts with none. */
static const char *after_digits(const char *text) {
    const size_t count = strspn(text, "0123456789");
    return count > 0 ? text + count : NULL;
}

bool xo_is_numeral(const char *text) {
    text = after_digits(text + (*text == '-'));
    if (text && (*text == '.' || *text == '/')) {
        text = after_digits(text + 1);
    }
    if (text && *text == 'e') {
        text = after_digits(text + 1 + (text[1] == '-' || text[1] == '+'));
    }
    return text && !*text;
}

void xo_add_escaped(xo_text *out, const char *text, const xo_escape *escapes) {
    while (*text) {
        const xo_escape *escape = escapes;
        while (escape->sign &&
               (*text != *escape->sign || strncmp(text, escape->sign, strlen(escape->sign)) != 0)) {
            escape++;
        }
        const xo_character character = xo_character_at(text);
        if (escape->sign) {
            xo_text_add(out, escape->written);
        } else if (xo_is_control(character.code)) {
            xo_text_add(out, strchr("\t\r\n", *text) ? " " : "?");
        } else {
            xo_text_append(out, text, character.length);
        }
        text += escape->sign ? strlen(escape->sign) : character.length;
    }
}

#include "models/series/remainder.h"

enum { MOST_PARTS = 200 };

static size_t count_envelopes(const xo_sequence *form) {
    size_t count = 0;
    for (size_t i = 0; i < form->count; i++) {
        count += form->items[i].is_envelope;
    }
    return count;
}

static void add_word(xo_remainder *out, const char *word) {
    XO_PUSH(*out)->word = word;
}

static void add_known(xo_remainder *out, const xo_series_term *terms, size_t count) {
    xo_sequence known = {0};
    for (size_t i = 0; i < count; i++) {
        if (!terms[i].is_envelope) {
            *XO_PUSH(known) = terms[i];
        }
    }
    xo_sequence_set(&XO_PUSH(*out)->terms, &known);
    xo_free(known.items);
}

static bool add_rest(xo_remainder *out, const xo_stretch *stretch, const xo_sequence *form);

/* These terms of a form, and all that its envelopes stand for. */
static bool add_whole(xo_remainder *out, const xo_stretch *stretch, const xo_sequence *form,
                      const xo_series_term *terms, size_t count) {
    const bool has_rest = count_envelopes(form) > 0;
    if (has_rest) {
        add_word(out, "+");
    }
    add_known(out, terms, count);
    return !has_rest || add_rest(out, stretch, form);
}

/* (a + e) (b + f) - a b = e (b + f) + a f */
static bool add_rest_of_pair(xo_remainder *out, const xo_stretch *stretch,
                             const xo_derivation *it) {
    const xo_sequence *a = it->parts[0];
    const xo_sequence *b = it->parts[1];
    const bool multiplies = it->kind == XO_DERIVED_PRODUCT;
    bool ok = true;
    if (count_envelopes(a) > 0 && count_envelopes(b) > 0) {
        add_word(out, "+");
    }
    if (count_envelopes(a) > 0) {
        if (multiplies) {
            add_word(out, "*");
        }
        ok = add_rest(out, stretch, a) &&
             (!multiplies || add_whole(out, stretch, b, b->items, b->count));
    }
    if (count_envelopes(b) > 0 && multiplies) {
        add_word(out, "*");
        add_known(out, a->items, a->count);
    }
    return ok && (count_envelopes(b) == 0 || add_rest(out, stretch, b));
}

static bool add_rest(xo_remainder *out, const xo_stretch *stretch, const xo_sequence *form) {
    size_t at = stretch->derivations.count;
    while (at > 0 && stretch->derivations.items[at - 1].form != form) {
        at--;
    }
    if (at == 0 || out->count > MOST_PARTS) {
        return false;
    }
    const xo_derivation *it = &stretch->derivations.items[at - 1];
    if (it->kind == XO_DERIVED_INVERSE) {
        const xo_sequence *sorted = it->parts[1];
        add_word(out, "over");
        add_known(out, sorted->items + sorted->count - 1, 1);
        return add_whole(out, stretch, it->parts[0], sorted->items, sorted->count - 1);
    }
    if (it->kind == XO_DERIVED_POWER) {
        bool known = true;
        add_word(out, "power");
        for (size_t i = 0; i < XO_COUNT(it->parts); i++) {
            known = known && count_envelopes(it->parts[i]) == 0;
            add_known(out, it->parts[i]->items, it->parts[i]->count);
        }
        return known;
    }
    return add_rest_of_pair(out, stretch, it);
}

void xo_remainder_of(xo_remainder *out, const xo_stretch *stretch, const xo_sequence *form) {
    if (count_envelopes(form) > 0 && !add_rest(out, stretch, form)) {
        xo_remainder_clear(out);
    }
}

void xo_remainder_clear(xo_remainder *remainder) {
    for (size_t i = 0; i < remainder->count; i++) {
        xo_sequence_clear(&remainder->items[i].terms);
    }
    xo_free(remainder->items);
    *remainder = (xo_remainder){0};
}

#include "lang/series/counting.h"

#include "lang/series/powers.h"
#include "lang/series/signs.h"
#include "numeric/functions.h"

enum { MOST_MULTIPLIED_OUT = 64, MOST_LAW_COUNTS = 9 };

static const char NOT_LINEAR[] = "a count in it is not linear in the index";

/* Whether x is 0, -1, -2 and so on. */
static bool is_gamma_pole(bool *pole, xo_reader *reader, const xo_number *x) {
    xo_number *nearest = xo_reader_number(reader, 0);
    const xo_number *zero = xo_reader_number(reader, 0);
    return xo_number_relate(pole, x, XO_AT_MOST, zero, reader->ctx) &&
           (!*pole || (xo_number_floor(nearest, x, reader->ctx) &&
                       xo_number_relate(pole, x, XO_EQUAL, nearest, reader->ctx)));
}

const xo_sequence *xo_form_times_gamma(xo_reader *reader, const xo_sequence *form, xo_line line,
                                       slong power) {
    slong slope = 0;
    if (!form || !xo_line_whole_slope(&slope, reader, line)) {
        return NULL;
    }
    if (slope == 0) {
        return form;
    }
    const xo_sequence *factor = NULL;
    xo_series_term *term = xo_reader_term(reader, &factor);
    xo_gamma_factor *gamma = XO_PUSH(term->gammas);
    *gamma = (xo_gamma_factor){.slope = FLINT_ABS(slope), .power = slope > 0 ? power : -power};
    xo_number_init(&gamma->offset);
    xo_number_set(&gamma->offset, line.offset);
    if (slope < 0) {
        /* Gamma(c - k) / Gamma(c) = (-1)^k Gamma(1 - c) / Gamma(1 - c + k) */
        xo_number_complement(&gamma->offset, line.offset, reader->ctx);
        xo_number_set_si(&term->base, slope * power % 2 ? -1 : 1);
    }
    bool pole = false;
    if (!is_gamma_pole(&pole, reader, &gamma->offset)) {
        return NULL;
    }
    return pole ? xo_reader_refuse(reader, "a count in it falls towards zero")
                : xo_form_mul(reader, form, factor);
}

static const xo_sequence *plus(xo_reader *reader, const xo_sequence *form, slong constant) {
    return xo_form_add(reader, form, 1, xo_form_whole(reader, constant));
}

static const xo_sequence *times_gamma_of(xo_reader *reader, const xo_sequence *form,
                                         const xo_sequence *argument, slong power) {
    xo_line line;
    return form && xo_form_as_line(&line, reader, argument, NOT_LINEAR)
               ? xo_form_times_gamma(reader, form, line, power)
               : NULL;
}

/* Whether a line is below zero; the stretch is cut to where that stays so. */
static bool is_negative(bool *negative, xo_reader *reader, const xo_sequence *form) {
    xo_line line;
    if (!xo_form_as_line(&line, reader, form, NOT_LINEAR)) {
        return false;
    }
    if (xo_number_is_zero(line.offset) && xo_number_is_whole(line.slope) &&
        fmpq_sgn(line.slope->fraction) > 0) {
        *negative = false;
        return true;
    }
    int sign = 0;
    const bool ok = xo_form_sign(&sign, reader, form);
    *negative = sign < 0;
    return ok;
}

const xo_sequence *xo_form_factorial(xo_reader *reader, const xo_sequence *n) {
    xo_line line;
    bool negative = false;
    xo_number *first = xo_reader_number(reader, 0);
    return xo_form_as_line(&line, reader, n, NOT_LINEAR) &&
                   xo_number_factorial(first, line.offset, reader->ctx) &&
                   is_negative(&negative, reader, n)
               ? times_gamma_of(reader, xo_form_constant(reader, first), plus(reader, n, 1), 1)
               : NULL;
}

/* The value of a constant that is small and whole, or else -1. */
static slong small_count(xo_reader *reader, const xo_sequence *form) {
    xo_line line;
    return form && xo_form_is_constant(form) && xo_form_as_line(&line, reader, form, NOT_LINEAR) &&
                   xo_number_is_whole(line.offset) && fmpq_sgn(line.offset->fraction) >= 0 &&
                   fmpq_cmp_si(line.offset->fraction, MOST_MULTIPLIED_OUT) <= 0
               ? fmpz_get_si(fmpq_numref(line.offset->fraction))
               : -1;
}

static const xo_sequence *multiply_out(xo_reader *reader, const xo_sequence *n, slong k) {
    xo_number *share = xo_reader_number(reader, 1);
    fmpz_fac_ui(fmpq_denref(share->fraction), (ulong)k);
    const xo_sequence *form = xo_form_constant(reader, share);
    for (slong i = 0; form && i < k; i++) {
        form = xo_form_mul(reader, form, plus(reader, n, -i));
    }
    return form;
}

const xo_sequence *xo_form_binomial(xo_reader *reader, const xo_sequence *n, const xo_sequence *k) {
    if (!n || !k) {
        return NULL;
    }
    if (small_count(reader, k) >= 0) {
        return multiply_out(reader, n, small_count(reader, k));
    }
    xo_line top, chosen;
    slong slope = 0;
    bool zero = false;
    xo_number *first = xo_reader_number(reader, 0);
    if (!xo_form_as_line(&top, reader, n, NOT_LINEAR) ||
        !xo_form_as_line(&chosen, reader, k, NOT_LINEAR) ||
        !xo_number_binomial(first, top.offset, chosen.offset, reader->ctx) ||
        !xo_line_whole_slope(&slope, reader, chosen) || !xo_line_whole_slope(&slope, reader, top) ||
        !is_negative(&zero, reader, k)) {
        return NULL;
    }
    const xo_sequence *left = xo_form_add(reader, n, -1, k);
    if (!zero && xo_number_is_whole(top.offset)) {
        bool negative = false;
        if (!is_negative(&negative, reader, n) ||
            (!negative && !is_negative(&zero, reader, left))) {
            return NULL;
        }
        if (negative) {
            const xo_sequence *mirror = xo_form_add(reader, xo_form_whole(reader, -1), -1, left);
            const xo_sequence *size = xo_form_binomial(reader, mirror, k);
            return size ? xo_form_mul(reader, size,
                                      xo_form_pow(reader, xo_form_whole(reader, -1), 0, k))
                        : NULL;
        }
        if (small_count(reader, left) >= 0) {
            return multiply_out(reader, n, small_count(reader, left));
        }
    }
    if (zero) {
        return xo_form_whole(reader, 0);
    }
    const xo_sequence *form = xo_form_constant(reader, first);
    form = times_gamma_of(reader, form, plus(reader, n, 1), 1);
    form = times_gamma_of(reader, form, plus(reader, k, 1), -1);
    return times_gamma_of(reader, form, plus(reader, left, 1), -1);
}

typedef enum { NO_BASE, PARAMETER, COMPLEMENT } law_base;

/* A count c is a sum of arguments and a constant. It gives the factors Gamma(c + shift)^power and
 * base^c, and the function is constant wherever a count is at most -1. */
typedef struct {
    slong weights[XO_MOST_LAW_ARGUMENTS];
    slong constant;
    slong shift;
    slong power;
    law_base base;
} law_count;

struct xo_law {
    const char *name;
    size_t parameter; /* the argument that is not a count, or 0 for none */
    bool complement;  /* the factors make up 1 minus the function */
    size_t count;
    law_count counts[MOST_LAW_COUNTS];
};

static const xo_law LAWS[] = {
    {"binom_pmf",
     2,
     false,
     3,
     {{{1, 0}, 0, 1, -1, PARAMETER}, {{-1, 1}, 0, 1, -1, COMPLEMENT}, {{0, 1}, 0, 1, 1, NO_BASE}}},
    {"nbinom_pmf",
     2,
     false,
     3,
     {{{1, 0}, 0, 1, -1, COMPLEMENT}, {{0, 1}, 0, 0, -1, PARAMETER}, {{1, 1}, 0, 0, 1, NO_BASE}}},
    {"poisson_pmf", 1, false, 1, {{{1}, 0, 1, -1, PARAMETER}}},
    {"geom_pmf", 1, false, 1, {{{1}, -1, 0, 0, COMPLEMENT}}},
    {"geom_sf", 1, false, 1, {{{1}, 0, 0, 0, COMPLEMENT}}},
    {"geom_cdf", 1, true, 1, {{{1}, 0, 0, 0, COMPLEMENT}}},
    {"hypergeom_pmf",
     0,
     false,
     9,
     {{{1, 0, 0, 0}, 0, 1, -1, NO_BASE},
      {{-1, 0, 1, 0}, 0, 1, -1, NO_BASE},
      {{-1, 0, 0, 1}, 0, 1, -1, NO_BASE},
      {{1, 1, -1, -1}, 0, 1, -1, NO_BASE},
      {{0, 1, 0, 0}, 0, 1, -1, NO_BASE},
      {{0, 0, 1, 0}, 0, 1, 1, NO_BASE},
      {{0, 0, 0, 1}, 0, 1, 1, NO_BASE},
      {{0, 1, -1, 0}, 0, 1, 1, NO_BASE},
      {{0, 1, 0, -1}, 0, 1, 1, NO_BASE}}},
};

const xo_law *xo_law_find(const char *name) {
    for (size_t i = 0; i < XO_COUNT(LAWS); i++) {
        if (strcmp(LAWS[i].name, name) == 0) {
            return &LAWS[i];
        }
    }
    return NULL;
}

/* The stretch is cut to where the count and the count plus 1 keep their signs. */
static const xo_sequence *read_count(bool *outside, xo_reader *reader, const law_count *count,
                                     const xo_sequence *const *arguments) {
    const xo_sequence *form = xo_form_whole(reader, count->constant);
    for (size_t i = 0; i < XO_MOST_LAW_ARGUMENTS; i++) {
        form =
            count->weights[i] ? xo_form_add(reader, form, count->weights[i], arguments[i]) : form;
    }
    xo_line line;
    slong slope = 0;
    int sign = 0;
    if (!xo_form_as_line(&line, reader, form, NOT_LINEAR) ||
        !xo_line_whole_slope(&slope, reader, line) || !xo_form_sign(&sign, reader, form)) {
        return NULL;
    }
    *outside |= sign < 0;
    return sign >= 0 || xo_form_sign(&sign, reader, plus(reader, form, 1)) ? form : NULL;
}

/* form base^(count - its value at m = 0) */
static const xo_sequence *times_growth(xo_reader *reader, const xo_sequence *form,
                                       const xo_sequence *base, const xo_sequence *count) {
    xo_line line;
    if (!form || !xo_form_as_line(&line, reader, count, NOT_LINEAR)) {
        return NULL;
    }
    line.offset = xo_reader_number(reader, 0);
    return xo_form_mul(reader, form, xo_form_pow(reader, base, 0, xo_form_line(reader, line)));
}

const xo_sequence *xo_form_law(xo_reader *reader, const xo_law *law,
                               const xo_sequence *const arguments[XO_MOST_LAW_ARGUMENTS],
                               const xo_number *first) {
    const xo_sequence *one = xo_form_whole(reader, 1);
    const xo_sequence *parameter = law->parameter ? arguments[law->parameter] : one;
    xo_line outcome;
    if (!xo_form_as_line(&outcome, reader, arguments[0], NOT_LINEAR)) {
        return NULL;
    }
    if (!xo_form_is_constant(parameter) || !xo_number_is_whole(outcome.offset)) {
        return xo_reader_refuse(reader, "its chance or mean moves, or its outcome is not whole");
    }
    const xo_sequence *counts[MOST_LAW_COUNTS] = {0};
    bool outside = false;
    for (size_t i = 0; i < law->count; i++) {
        counts[i] = read_count(&outside, reader, &law->counts[i], arguments);
        if (!counts[i]) {
            return NULL;
        }
    }
    const xo_sequence *form = xo_form_constant(reader, first);
    if (outside) {
        return xo_number_is_whole(first) ? form : xo_reader_skip_turn(reader);
    }
    const xo_sequence *complement = xo_form_add(reader, one, -1, parameter);
    form = law->complement ? xo_form_add(reader, one, -1, form) : form;
    for (size_t i = 0; form && form->count > 0 && i < law->count; i++) {
        const law_count *count = &law->counts[i];
        if (count->power != 0) {
            form =
                times_gamma_of(reader, form, plus(reader, counts[i], count->shift), count->power);
        }
        if (count->base != NO_BASE) {
            form = times_growth(reader, form, count->base == PARAMETER ? parameter : complement,
                                counts[i]);
        }
    }
    return law->complement ? xo_form_add(reader, one, -1, form) : form;
}

#include "lang/figure/verdict.h"

#include "lang/text/scan.h"
#include "numeric/functions.h"
#include "numeric/rounding.h"

#include <assert.h>

void xo_figure_reach(fmpq_t out, const xo_figure *figure) {
    fmpq_set_si(out, 1, 2);
    xo_scale_by_ten(out, out, figure->last_place);
    if (fmpq_cmp(figure->margin, out) > 0) {
        fmpq_set(out, figure->margin);
    }
}

/* Whether the value rises with the size. */
static bool is_upright(const xo_figure *figure) {
    return figure->odds == figure->negative;
}

/* The exact b = size + side * reach in the value's terms, as ± b 10^proportion or ± 1 / b, so that
 * the value's bounds are not widened by any arithmetic. The reach is a whole last digit for
 * XO_TRUNCATED. */
static void find_boundary(xo_number *out, const xo_figure *figure, int side, xo_verdict verdict) {
    xo_number_set_si(out, 1);
    xo_scale_by_ten(out->fraction, out->fraction, figure->last_place);
    if (verdict == XO_HOLDS) {
        xo_figure_reach(out->fraction, figure);
    }
    (side > 0 ? fmpq_add : fmpq_sub)(out->fraction, figure->size, out->fraction);
    xo_scale_by_ten(out->fraction, out->fraction, figure->proportion);
    if (figure->odds) {
        fmpq_inv(out->fraction, out->fraction);
    }
    if (figure->negative) {
        xo_number_neg(out, out);
    }
}

/* Cutting off makes the size smaller, and brings values of either sign to a plain zero. */
static bool may_be_truncated(const xo_figure *figure, int side) {
    return side > 0 || (fmpq_is_zero(figure->size) && !figure->negative);
}

/* Whether the value lies beyond that boundary, seen from the figure. That of XO_HOLDS is itself not
 * beyond. */
static bool is_past(bool *past, const xo_figure *figure, const xo_number *value, int side,
                    xo_verdict verdict, xo_context *ctx) {
    xo_number boundary;
    xo_number_init(&boundary);
    find_boundary(&boundary, figure, side, verdict);
    const bool closed = verdict == XO_HOLDS;
    const xo_relation relation = (side > 0) == is_upright(figure)
                                     ? (closed ? XO_GREATER : XO_AT_LEAST)
                                     : (closed ? XO_LESS : XO_AT_MOST);
    ctx->unrecorded++; /* the verifier judges a figure by itself */
    const bool ok = xo_number_relate(past, value, relation, &boundary, ctx) ||
                    xo_imprecise(ctx, ctx->failure.doubt,
                                 "the value is too close to the boundary between two verdicts");
    ctx->unrecorded--;
    xo_number_clear(&boundary);
    return ok;
}

static bool judge_bound(xo_verdict *verdict, const xo_figure *figure, const xo_number *value,
                        xo_context *ctx) {
    bool holds = false;
    ctx->unrecorded++;
    const bool ok = xo_number_relate(&holds, value, figure->relation,
                                     &(xo_number){.fraction = {*figure->value}}, ctx);
    ctx->unrecorded--;
    *verdict = holds ? XO_HOLDS : XO_WRONG;
    return ok;
}

bool xo_figure_judge(xo_verdict *verdict, const xo_figure *figure, const xo_number *value,
                     xo_context *ctx) {
    if (xo_figure_is_bound(figure)) {
        return judge_bound(verdict, figure, value, ctx);
    }
    bool above = false;
    bool below = false;
    bool ok = is_past(&above, figure, value, 1, XO_HOLDS, ctx) &&
              is_past(&below, figure, value, -1, XO_HOLDS, ctx);
    *verdict = above || below ? XO_WRONG : XO_HOLDS;
    if (ok && (above || below) && may_be_truncated(figure, above ? 1 : -1)) {
        bool beyond = false;
        ok = is_past(&beyond, figure, value, above ? 1 : -1, XO_TRUNCATED, ctx);
        *verdict = beyond ? XO_WRONG : XO_TRUNCATED;
    }
    return ok;
}

bool xo_figure_side_of(int *side, const xo_figure *figure, const xo_number *value,
                       xo_context *ctx) {
    if (xo_figure_is_bound(figure)) {
        *side = figure->relation < XO_EQUAL ? 1 : -1;
        return true;
    }
    xo_number stated;
    xo_number_init(&stated);
    xo_number_set_fmpq(&stated, figure->value);
    ctx->unrecorded++;
    const bool ok = xo_number_compare(side, value, &stated, ctx);
    ctx->unrecorded--;
    xo_number_clear(&stated);
    return ok;
}

bool xo_figure_edge(xo_number *out, const xo_figure *figure, int side, xo_verdict verdict) {
    if (xo_figure_is_bound(figure)) {
        xo_number_set_fmpq(out, figure->value);
        return verdict == XO_HOLDS;
    }
    side = is_upright(figure) ? side : -side;
    const bool exists = verdict == XO_HOLDS || may_be_truncated(figure, side);
    if (exists) {
        find_boundary(out, figure, side, verdict);
    }
    return exists;
}

void xo_figure_state(xo_text *line, const xo_figure *figure) {
    fmpq *words = _fmpq_vec_init(3);
    fmpq_set(&words[0], figure->size);
    fmpq_one(&words[1]);
    xo_scale_by_ten(&words[1], &words[1], figure->last_place);
    fmpq_set(&words[2], figure->margin);
    xo_text_format(line, " %s",
                   xo_figure_is_bound(figure) ? xo_relation_sign(figure->relation)
                   : figure->odds             ? "odds"
                                              : "plain");
    for (int i = 0; i < 3; i++) {
        xo_scale_by_ten(&words[i], &words[i], figure->proportion);
        xo_text_add(line, i == 0 && figure->negative ? " -" : " ");
        xo_text_add_fmpq(line, &words[i]);
    }
    _fmpq_vec_clear(words, 3);
}

enum {
    MOST_ADDED_ZEROS = 30, /* a number further than this from its style gets an exponent */
    MISS_DIGITS = 2,
    MISS_WHOLE_DIGITS = 15,
    MISS_LEADING_ZEROS = 7,
};

/* What would stand where the figure's amount does, with the sign: 46.8 for 46.8%. */
static bool shown_value(xo_number *out, const xo_figure *figure, const xo_number *value,
                        xo_context *ctx) {
    assert(!figure->odds || !xo_number_is_zero(value));
    xo_number_set_si(out, 1);
    if (figure->odds) {
        return xo_number_div(out, out, value, ctx);
    }
    xo_scale_by_ten(out->fraction, out->fraction, -figure->proportion);
    xo_number_mul(out, out, value, ctx);
    return true;
}

static bool require_settled(const xo_rounded *rounded, const xo_number *x, xo_context *ctx) {
    return rounded->settled ||
           xo_imprecise(ctx, x->doubt, "the bounds do not settle the digits of the right figure");
}

/* Rounds to the grid, with every zero that the grid has. */
static bool round_onto(xo_decimal *out, const xo_number *x, xo_grid grid, xo_context *ctx) {
    if (xo_number_is_exact(x)) {
        xo_decimal_round_fmpq(out, x->fraction, grid, XO_NEAREST);
        return true;
    }
    xo_rounded rounded = {0};
    const bool ok = xo_number_round(&rounded, x, grid, ctx) && require_settled(&rounded, x, ctx);
    fmpz_swap(out->mantissa, rounded.nearest.mantissa);
    fmpz_swap(out->exponent, rounded.nearest.exponent);
    xo_rounded_clear(&rounded);
    return ok;
}

/* The digits of the amount down to that place, and at least one. */
static slong digits_down_to(const xo_figure *figure, slong place) {
    fmpq_t whole;
    fmpq_init(whole);
    xo_scale_by_ten(whole, figure->size, -place);
    xo_text digits = {0};
    xo_text_add_fmpq(&digits, whole);
    const slong count = (slong)digits.length;
    xo_text_clear(&digits);
    fmpq_clear(whole);
    return count;
}

/* Whether |x| may reach 2^bits. */
static bool may_reach(const xo_number *x, slong bits, const xo_context *ctx) {
    arb_t ball;
    mag_t size;
    arb_init(ball);
    mag_init(size);
    xo_number_ball(ball, x, ctx->effort.precision);
    arb_get_mag(size, ball);
    const bool reaches = mag_cmp_2exp_si(size, bits) >= 0;
    arb_clear(ball);
    mag_clear(size);
    return reaches;
}

/* Rounds as the figure did, and says whether its style can hold the result. */
static bool round_like(xo_decimal *out, bool *in_style, const xo_figure *figure, const xo_number *x,
                       xo_context *ctx) {
    const slong digits = digits_down_to(figure, figure->amount.last_place);
    const xo_grid significant = {XO_DIGITS, digits};
    const slong whole_digits = FLINT_MAX(0, digits + figure->amount.last_place);
    *in_style = true;
    if (figure->amount.exponent_mark.start) {
        return round_onto(out, x, significant, ctx);
    }
    if (may_reach(x, 4 * (whole_digits + MOST_ADDED_ZEROS), ctx)) {
        *in_style = false;
        return round_onto(out, x, significant, ctx);
    }
    if (!round_onto(out, x, (xo_grid){XO_PLACES, -figure->last_place}, ctx)) {
        return false;
    }
    if (!fmpz_is_zero(out->mantissa)) {
        /* "about 100" and 1/2 are judged to one more digit than they show, so give that digit. */
        const bool lone =
            (fmpz_is_pm1(out->mantissa) && figure->last_place > figure->amount.last_place) ||
            (figure->odds && figure->last_place == 0 &&
             fmpz_cmpabs(out->mantissa, &(fmpz){10}) < 0);
        return !lone || round_onto(out, x, (xo_grid){XO_PLACES, 1 - figure->last_place}, ctx);
    }
    if (figure->odds) {
        /* Odds that round to 1/0 keep their significant digits instead. */
        const bool ok = round_onto(out, x, significant, ctx);
        *in_style = fmpz_cmp_si(out->exponent, -digits - MOST_ADDED_ZEROS) >= 0;
        return ok;
    }
    /* "about 0" would be no useful correction of "about 100". */
    return round_onto(out, x, (xo_grid){XO_PLACES, -figure->amount.last_place}, ctx);
}

static void write_figure(xo_text *text, const xo_figure *figure, xo_decimal *x, bool in_style) {
    const int sign = fmpz_sgn(x->mantissa);
    const char *from = figure->text;
    if (xo_figure_is_bound(figure)) {
        const bool named = figure->relation_sign.start > from;
        xo_text_add_slice(text, (xo_slice){from, figure->relation_sign.start});
        xo_text_add(text, named ? "=" : "");
        from = named ? figure->relation_sign.end : xo_after_spaces(figure->relation_sign.end);
    }
    xo_text_add_slice(text, (xo_slice){from, FLINT_MAX(from, figure->sign.start)});
    if (sign == (figure->negative ? -1 : 1)) {
        xo_text_add_slice(text, figure->sign);
    } else if (sign < 0) {
        xo_text_add(text, "-");
    }
    xo_text_add_slice(text, (xo_slice){figure->sign.end, figure->amount.text.start});
    if (in_style) {
        xo_amount_write(text, &figure->amount, x);
    } else {
        fmpz_abs(x->mantissa, x->mantissa);
        xo_decimal_write(text, x, XO_DIGITS);
    }
    xo_text_add(text, figure->amount.text.end);
}

slong xo_figure_digits(const xo_figure *figure) {
    return digits_down_to(figure, figure->last_place);
}

bool xo_figure_open_digits(slong *out, const xo_figure *figure, const xo_number *a,
                           const xo_number *b, xo_context *ctx) {
    *out = 0;
    if (xo_figure_is_bound(figure) ||
        (figure->odds && (xo_number_is_zero(a) || xo_number_is_zero(b)))) {
        return true;
    }
    xo_number *x = xo_numbers_new(2);
    const bool ok = shown_value(&x[0], figure, a, ctx) && shown_value(&x[1], figure, b, ctx);
    xo_number_sub(&x[0], &x[0], &x[1], ctx);
    xo_number_set_si(&x[1], 0);
    xo_figure_reach(x[1].fraction, figure);
    fmpq_mul_2exp(x[1].fraction, x[1].fraction, 2);
    const slong digits = xo_figure_digits(figure);
    for (bool wider = ok && xo_number_abs(&x[0], &x[0], ctx); wider && *out < digits;) {
        wider = xo_number_relate(&wider, &x[0], XO_GREATER, &x[1], ctx) && wider;
        xo_scale_by_ten(x[1].fraction, x[1].fraction, 1);
        *out += wider;
    }
    xo_numbers_free(x, 2);
    return ok;
}

void xo_figure_write_size(xo_text *text, const xo_figure *figure, const fmpq_t size) {
    const slong places = xo_decimal_places(size);
    xo_decimal x = {0};
    if (places >= 0) {
        const slong least = figure ? -figure->amount.last_place : 0;
        xo_decimal_round_fmpq(&x, size, (xo_grid){XO_PLACES, FLINT_MAX(places, least)}, XO_NEAREST);
    }
    if (places >= 0 && figure) {
        fmpz_mul_si(x.mantissa, x.mantissa, figure->negative ? -1 : 1);
        write_figure(text, figure, &x, true);
    } else if (places >= 0) {
        xo_decimal_write(text, &x, XO_PLACES);
    } else {
        fmpq_t value;
        fmpq_init(value);
        xo_scale_by_ten(value, size, figure ? figure->proportion : 0);
        (figure && figure->odds ? fmpq_inv : fmpq_set)(value, value);
        (figure && figure->negative ? fmpq_neg : fmpq_set)(value, value);
        xo_text_add_fmpq(text, value);
        fmpq_clear(value);
    }
    xo_decimal_clear(&x);
}

bool xo_figure_write_right(xo_text *text, const xo_figure *figure, const xo_number *value,
                           xo_context *ctx) {
    if (figure->odds && xo_number_is_zero(value)) {
        xo_text_add(text, "0");
        return true;
    }
    xo_number shown;
    xo_number_init(&shown);
    xo_decimal right = {0};
    bool in_style = true;
    const bool ok = shown_value(&shown, figure, value, ctx) &&
                    round_like(&right, &in_style, figure, &shown, ctx);
    if (ok) {
        write_figure(text, figure, &right, in_style);
    }
    xo_decimal_clear(&right);
    xo_number_clear(&shown);
    return ok;
}

/* Appends |x| to two digits, or to the nearest whole number when that has more. A value that
 * cannot be told from a tie gets a digit fewer. */
static bool write_size(xo_text *text, const xo_figure *figure, const xo_number *x,
                       xo_context *ctx) {
    xo_rounded rounded = {0};
    xo_rounded whole = {0};
    xo_grid grid = {XO_DIGITS, MISS_DIGITS};
    const bool ok =
        xo_number_round_settled(&rounded, x, &grid, ctx) && require_settled(&rounded, x, ctx);
    xo_decimal *size = &rounded.nearest;
    const bool plain = fmpz_cmp_si(size->exponent, MISS_WHOLE_DIGITS - MISS_DIGITS) <= 0 &&
                       fmpz_cmp_si(size->exponent, -MISS_LEADING_ZEROS) >= 0;
    if (ok && plain) {
        const xo_amount style = {.separator = figure->amount.separator, .term_count = 1};
        const bool longer = fmpz_sgn(size->exponent) > 0 &&
                            xo_number_round(&whole, x, (xo_grid){XO_PLACES, 0}, ctx) &&
                            whole.settled;
        xo_amount_write(text, &style, longer ? &whole.nearest : size);
    } else if (ok) {
        fmpz_abs(size->mantissa, size->mantissa);
        xo_decimal_write(text, size, XO_DIGITS);
    }
    xo_rounded_clear(&rounded);
    xo_rounded_clear(&whole);
    return ok;
}

/* Appends the miss as a percentage of the truth, unless that may be zero. */
static void write_share(xo_text *text, const xo_figure *figure, const xo_number *miss,
                        const xo_number *truth, xo_context *ctx) {
    xo_number share;
    xo_number_init(&share);
    xo_number_set_si(&share, 100);
    xo_number_mul(&share, &share, miss, ctx);
    xo_text size = {0};
    if (xo_number_div(&share, &share, truth, ctx) && write_size(&size, figure, &share, ctx)) {
        xo_text_format(text, " (%s%%)", xo_text_string(&size));
    }
    xo_text_clear(&size);
    xo_number_clear(&share);
}

bool xo_figure_write_miss(xo_text *text, const xo_figure *figure, const xo_number *value,
                          xo_context *ctx) {
    if (xo_figure_is_bound(figure)) {
        xo_text_add(text, "the value is not within that bound");
        return true;
    }
    const bool no_odds = figure->odds && xo_number_is_zero(value);
    xo_number truth, miss;
    xo_number_init(&truth);
    xo_number_init(&miss);
    xo_number_set_fmpq(&miss, no_odds ? figure->value : figure->size);
    if (figure->negative && !no_odds) {
        xo_number_neg(&miss, &miss);
    }
    int sign = 0;
    bool ok = no_odds || shown_value(&truth, figure, value, ctx);
    xo_number_sub(&miss, &miss, &truth, ctx);
    const size_t start = text->length;
    ok = ok && xo_number_sign(&sign, &miss, ctx) && write_size(text, figure, &miss, ctx);
    if (ok) {
        if (figure->proportion == -2) {
            xo_text_add(text, strcmp(text->bytes + start, "1") == 0 ? " point" : " points");
        } else {
            xo_text_add_slice(text, figure->proportion_words);
        }
        xo_text_format(text, " too %s%s", sign < 0 ? "low" : "high",
                       figure->odds && !no_odds ? " in the denominator" : "");
        write_share(text, figure, &miss, &truth, ctx);
    }
    xo_number_clear(&truth);
    xo_number_clear(&miss);
    return ok;
}

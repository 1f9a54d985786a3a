#include "lang/figure/verdict.h"

#include "lang/figure/parts.h"

/* Whether the value is past the one that size + side * reach stands for, going away from the
 * figure; `closed` says that the boundary itself is not past. The boundary is mapped exactly, and
 * the value is left as it is, so that its bounds lose nothing. */
static bool is_past(bool *past, const xo_figure *figure, const xo_number *value, const fmpq_t reach,
                    int side, bool closed, xo_context *ctx) {
    xo_number boundary;
    xo_number_init(&boundary);
    (side > 0 ? fmpq_add : fmpq_sub)(boundary.fraction, figure->size, reach);
    xo_scale_by_ten(boundary.fraction, boundary.fraction, figure->proportion);
    if (figure->odds) {
        fmpq_inv(boundary.fraction, boundary.fraction);
    }
    if (figure->negative) {
        xo_number_neg(&boundary, &boundary);
    }
    const bool upward = (side > 0) == (figure->odds == figure->negative);
    const xo_relation relation =
        upward ? (closed ? XO_GREATER : XO_AT_LEAST) : (closed ? XO_LESS : XO_AT_MOST);
    ctx->unrecorded++; /* the verifier judges a figure by itself */
    const bool ok = xo_number_relate(past, value, relation, &boundary, ctx) ||
                    xo_imprecise(ctx, ctx->failure.doubt,
                                 "the value is too close to the boundary between two verdicts");
    ctx->unrecorded--;
    xo_number_clear(&boundary);
    return ok;
}

bool xo_figure_judge(xo_verdict *verdict, const xo_figure *figure, const xo_number *value,
                     xo_context *ctx) {
    fmpq_t unit, reach;
    fmpq_init(unit);
    fmpq_init(reach);
    fmpq_one(unit);
    xo_scale_by_ten(unit, unit, figure->last_place);
    fmpq_div_2exp(reach, unit, 1);
    if (fmpq_cmp(figure->margin, reach) > 0) {
        fmpq_set(reach, figure->margin);
    }
    bool above = false;
    bool below = false;
    bool ok = is_past(&above, figure, value, reach, 1, true, ctx) &&
              is_past(&below, figure, value, reach, -1, true, ctx);
    *verdict = above || below ? XO_WRONG : XO_HOLDS;
    /* Cutting off makes the size smaller, and brings values of either sign to a plain zero. */
    if (ok && (above || (below && fmpq_is_zero(figure->size) && !figure->negative))) {
        bool beyond = false;
        ok = is_past(&beyond, figure, value, unit, above ? 1 : -1, false, ctx);
        *verdict = beyond ? XO_WRONG : XO_TRUNCATED;
    }
    fmpq_clear(unit);
    fmpq_clear(reach);
    return ok;
}

void xo_figure_state(xo_text *line, const xo_figure *figure) {
    fmpq *words = _fmpq_vec_init(3);
    fmpq_set(&words[0], figure->size);
    fmpq_one(&words[1]);
    xo_scale_by_ten(&words[1], &words[1], figure->last_place);
    fmpq_set(&words[2], figure->margin);
    xo_text_add(line, figure->odds ? " odds" : " plain");
    for (int i = 0; i < 3; i++) {
        xo_scale_by_ten(&words[i], &words[i], figure->proportion);
        xo_text_add(line, i == 0 && figure->negative ? " -" : " ");
        xo_text_add_fmpq(line, &words[i]);
    }
    _fmpq_vec_clear(words, 3);
}

#include "proofs/witness/series.h"

#include "models/series/partial.h"
#include "models/series/rational.h"
#include "proofs/witness/terms.h"

enum { SHORT_COUNT = 200000 };

static void write_term(xo_text *line, const xo_series_term *term, const xo_context *ctx) {
    xo_text_add(line, "\n term");
    xo_trace_operand(line, &term->scale, ctx);
    xo_trace_operand(line, &term->base, ctx);
    xo_trace_operands(line, term->top.items, term->top.count, ctx);
    xo_trace_operands(line, term->bottom.items, term->bottom.count, ctx);
    for (size_t i = 0; i < term->gammas.count; i++) {
        xo_text_format(line, " gamma %ld", term->gammas.items[i].slope);
        xo_trace_operand(line, &term->gammas.items[i].offset, ctx);
        xo_text_format(line, " %ld", term->gammas.items[i].power);
    }
    for (int list = 0; term->powers.count > 0 && list < 2; list++) {
        xo_text_add(line, list ? " [" : " powers [");
        for (size_t i = 0; i < term->powers.count; i++) {
            const xo_power_factor *power = &term->powers.items[i];
            xo_trace_operand(line, list ? &power->exponent : &power->offset, ctx);
        }
        xo_text_add(line, " ]");
    }
}

/* Whether the ratio of successive terms may tend to 1 or -1. */
static bool is_like_power(const xo_series_term *term) {
    slong degree = 0;
    for (size_t i = 0; i < term->gammas.count; i++) {
        degree += term->gammas.items[i].slope * term->gammas.items[i].power;
    }
    return term->gammas.count > 0 ? degree == 0 : xo_term_is_powerlike(term);
}

static void write_sum_witness(xo_text *line, const xo_series_term *term, const fmpz *count,
                              bool exact, xo_context *ctx) {
    const bool bounded = !exact && (!count || fmpz_cmp_si(count, SHORT_COUNT) > 0);
    if (!((!count || bounded || term->gammas.count == 0) &&
          xo_witness_antidifference(line, term, ctx)) &&
        !(bounded && xo_witness_ratio(line, term, ctx))) {
        xo_text_add(line, bounded && is_like_power(term) ? " expansion" : count ? " direct" : " _");
    }
}

static void write_sum(xo_text *line, const xo_sequence *sequence, const fmpz *count,
                      const xo_number *sum, xo_context *ctx) {
    for (size_t i = 0; i < sequence->count; i++) {
        write_term(line, &sequence->items[i], ctx);
        write_sum_witness(line, &sequence->items[i], count, xo_number_is_exact(sum), ctx);
    }
}

static bool is_rational(const xo_series_term *term) {
    return xo_number_is_one(&term->base) && term->gammas.count == 0 && term->powers.count == 0;
}

static void write_product(xo_text *line, const xo_sequence *sequence, const fmpz *count,
                          const xo_number *product, xo_context *ctx) {
    const bool brief = count && fmpz_cmp_si(count, SHORT_COUNT) <= 0;
    const bool exact = xo_number_is_exact(product);
    bool settles = !brief;
    for (size_t i = 0; i < sequence->count; i++) {
        const xo_series_term *term = &sequence->items[i];
        write_term(line, term, ctx);
        settles = settles && (is_rational(term) ? term->top.count == 1 && term->bottom.count == 1
                                                : xo_witness_ratio(line, term, ctx));
    }
    const bool rational = sequence->count == 1 && is_rational(sequence->items);
    if (rational && exact && !xo_number_is_zero(product) && !xo_term_doubt(sequence->items) &&
        xo_witness_telescoping(line, sequence->items)) {
        return;
    }
    xo_text_add(line, settles                                            ? "\n settling"
                      : rational && !brief && xo_number_is_zero(product) ? "\n vanishing"
                      : rational && !brief && !exact                     ? "\n expansion"
                      : count                                            ? "\n direct"
                                                                         : "\n _");
}

typedef void (*writer)(xo_text *, const xo_sequence *, const fmpz *, const xo_number *,
                       xo_context *);

/* A search for a witness that fails leaves no mark on the run. */
static bool end_with_witness(xo_recording *step, bool ok, writer write, xo_number *out,
                             const xo_sequence *sequence, const fmpz *count, xo_context *ctx) {
    if (ok && step->active) {
        const xo_failure failure = ctx->failure;
        const xo_method_set methods = ctx->methods.used;
        xo_text_add(&step->line, count ? " " : " inf");
        if (count) {
            xo_text_add_fmpz(&step->line, count);
        }
        write(&step->line, sequence, count, out, ctx);
        ctx->failure = failure;
        ctx->methods.used = methods;
    }
    return xo_record_end(step, ok, out, ctx);
}

bool xo_recorded_series_sum(xo_number *out, const xo_sequence *sequence, const fmpz *count,
                            xo_context *ctx) {
    xo_recording step = xo_record_begin(ctx, "series", NULL);
    const bool ok = xo_series_sum(out, sequence, count, ctx);
    return end_with_witness(&step, ok, write_sum, out, sequence, count, ctx);
}

bool xo_recorded_series_product(xo_number *out, const xo_sequence *sequence, const fmpz *count,
                                xo_context *ctx) {
    xo_recording step = xo_record_begin(ctx, "series_product", NULL);
    const bool ok = xo_series_product(out, sequence, count, ctx);
    return end_with_witness(&step, ok, write_product, out, sequence, count, ctx);
}

bool xo_recorded_series_limit(xo_number *out, const xo_sequence *sequence, xo_context *ctx) {
    xo_recording step = xo_record_begin(ctx, "limit", NULL);
    const bool ok = xo_series_limit(out, sequence, ctx);
    for (size_t i = 0; step.active && i < sequence->count; i++) {
        write_term(&step.line, &sequence->items[i], ctx);
    }
    return xo_record_end(&step, ok, out, ctx);
}

void xo_witness_envelopes(xo_recording *step, const xo_sequence *envelopes, bool summed,
                          xo_context *ctx) {
    const xo_failure failure = ctx->failure;
    for (size_t i = 0; step->active && i < envelopes->count; i++) {
        write_term(&step->line, &envelopes->items[i], ctx);
        if (summed) {
            xo_witness_ratio(&step->line, &envelopes->items[i], ctx);
        }
    }
    ctx->failure = failure;
}

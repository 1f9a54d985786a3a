#include "proofs/witness/series.h"

#include "numeric/trace.h"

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

static void write_polynomial(xo_text *line, const fmpz_poly_t p) {
    xo_text_add(line, " [");
    for (slong i = 0; i < fmpz_poly_length(p); i++) {
        xo_text_add(line, " ");
        xo_text_add_fmpz(line, p->coeffs + i);
    }
    xo_text_add(line, " ]");
}

static void write_check(xo_text *line, const char *gap, const xo_series_check *check,
                        const xo_context *ctx) {
    static const char *const WORDS[] = {
        [XO_CHECK_UNKNOWN] = "_",           [XO_CHECK_DIRECT] = "direct",
        [XO_CHECK_EXPANSION] = "expansion", [XO_CHECK_ANTIDIFFERENCE] = "antidifference",
        [XO_CHECK_RATIO] = "ratio",         [XO_CHECK_TELESCOPING] = "telescoping",
        [XO_CHECK_SETTLING] = "settling",   [XO_CHECK_VANISHING] = "vanishing",
    };
    if (check->kind != XO_CHECK_UNNEEDED) {
        xo_text_format(line, "%s%s", gap, WORDS[check->kind]);
    }
    if (check->kind == XO_CHECK_ANTIDIFFERENCE || check->kind == XO_CHECK_TELESCOPING) {
        write_polynomial(line, check->top);
        write_polynomial(line, check->bottom);
    } else if (check->kind == XO_CHECK_RATIO) {
        xo_text_format(line, " %ld", check->cut_off);
        xo_trace_operand(line, &(xo_number){.fraction = {*check->ratio}}, ctx);
    }
}

/* Ends the line with the part's terms, and gives `out` the value and step of the part. */
static void write_part(xo_number *out, xo_text *line, const xo_series_part *part,
                       const xo_context *ctx) {
    for (size_t i = 0; i < part->terms.count; i++) {
        write_term(line, &part->terms.items[i], ctx);
        write_check(line, " ", &part->checks[i], ctx);
    }
    write_check(line, "\n ", &part->whole, ctx);
    xo_number_set(out, &part->value);
    xo_trace_number(out, line, ctx);
}

/* A product's part has terms that are known too. */
static void write_remainder(xo_number *out, xo_text *line, const xo_series_part *part,
                            const xo_remainder *remainder, bool product, const xo_context *ctx) {
    xo_text_add(line, product ? " exactly + (" : " exactly");
    for (size_t i = 0; product && i < part->terms.count; i++) {
        if (!part->terms.items[i].is_envelope) {
            write_term(line, &part->terms.items[i], ctx);
        }
    }
    xo_text_add(line, product ? " )" : "");
    for (const xo_remainder_part *it = remainder->items; it < remainder->items + remainder->count;
         it++) {
        xo_text_format(line, " %s", it->word ? it->word : "(");
        for (size_t i = 0; i < it->terms.count; i++) {
            write_term(line, &it->terms.items[i], ctx);
        }
        xo_text_add(line, it->word ? "" : " )");
    }
    xo_number_set(out, &part->value);
    xo_trace_number(out, line, ctx);
}

void xo_record_series(xo_number *out, const xo_series_witness *witness,
                      const xo_remainder *remainder, const xo_context *ctx) {
    static const char *const ENCLOSED[] = {[XO_SERIES_SUM] = "rest_of_sum",
                                           [XO_SERIES_PRODUCT] = "rest_of_product",
                                           [XO_SERIES_LIMIT] = "rest_of_limit"};
    static const char *const KNOWN[] = {[XO_SERIES_SUM] = "series ",
                                        [XO_SERIES_PRODUCT] = "series_product ",
                                        [XO_SERIES_LIMIT] = "limit"};
    xo_number rest;
    xo_number_init(&rest);
    if (witness->enclosed.used) {
        xo_text line = {0};
        xo_text_add(&line, ENCLOSED[witness->kind]);
        xo_number *value = witness->known.used ? &rest : out;
        if (remainder->count > 0) {
            write_remainder(value, &line, &witness->enclosed, remainder,
                            witness->kind == XO_SERIES_PRODUCT, ctx);
        } else {
            write_part(value, &line, &witness->enclosed, ctx);
        }
    }
    if (witness->known.used) {
        xo_text line = {0};
        xo_text_add(&line, KNOWN[witness->kind]);
        if (witness->count) {
            xo_text_add_fmpz(&line, witness->count);
        } else if (witness->kind != XO_SERIES_LIMIT) {
            xo_text_add(&line, "inf");
        }
        write_part(out, &line, &witness->known, ctx);
    }
    if (witness->enclosed.used && witness->known.used) {
        xo_number_add(out, out, &rest, ctx);
    }
    xo_number_clear(&rest);
}

#include "proofs/witness/chain.h"

/* The verifier's grid gives a chance to within about this power of two. */
enum { GRID_ERROR = -96 };

static const struct {
    const char *kind;
    bool (*answer)(xo_number *, xo_totals *, uint32_t, uint32_t, const xo_number *, xo_context *);
} QUESTIONS[] = {[XO_ASK_PMF] = {"pmf", xo_chain_pmf},
                 [XO_ASK_CDF] = {"cdf", xo_chain_cdf},
                 [XO_ASK_SF] = {"sf", xo_chain_sf},
                 [XO_ASK_QUANTILE] = {"quantile", xo_chain_quantile}};

/* Ends the data step with its horizon, and names it in the line. */
static void append_source(xo_text *line, xo_text *source, uint32_t steps, const xo_context *ctx) {
    if (steps == XO_NOT_CUT) {
        xo_text_format(source, " _");
    } else {
        xo_text_format(source, " %u", steps);
    }
    xo_text_format(line, " $%d", xo_trace_data(source, ctx));
}

static bool grid_is_sharp_enough(const xo_number *cdf, const xo_context *ctx) {
    return cdf->doubt &&
           (mag_cmp_2exp_si(arb_radref(cdf->ball), GRID_ERROR) > 0 ||
            arf_cmpabs_2exp_si(arb_midref(cdf->ball), GRID_ERROR + ctx->effort.accuracy) > 0);
}

static void append_grid(xo_text *line, const xo_totals *totals, bool useful,
                        const xo_context *ctx) {
    xo_number grid;
    xo_number_init(&grid);
    xo_totals_grid(grid.fraction, totals);
    if (useful && !xo_number_is_zero(&grid)) {
        xo_trace_operand(line, &grid, ctx);
    } else {
        xo_text_format(line, " _");
    }
    xo_number_clear(&grid);
}

bool xo_witness_total(xo_number *out, xo_total_question question, xo_totals *totals,
                      xo_witness_start start, uint32_t reward, const xo_number *x,
                      xo_context *ctx) {
    xo_recording step = xo_record_begin(ctx, QUESTIONS[question].kind, NULL);
    const bool ok = QUESTIONS[question].answer(out, totals, start.state, reward, x, ctx);
    if (ok && step.active) {
        xo_text total = {0};
        xo_text_format(&total, "total");
        xo_witness_chain(&total, start.chain, start.kept, ctx);
        xo_text_format(&total, " %u", start.state);
        xo_witness_reward(&total, reward);
        append_source(&step.line, &total, start.steps, ctx);
        xo_trace_operand(&step.line, x, ctx);
        if (question != XO_ASK_PMF) {
            append_grid(&step.line, totals,
                        question == XO_ASK_QUANTILE || grid_is_sharp_enough(out, ctx), ctx);
        }
    }
    return xo_record_end(&step, ok, out, ctx);
}

bool xo_witness_steps(xo_number *out, xo_steps_question question, xo_horizon *horizon,
                      xo_witness_start start, xo_targets targets, const xo_number *count,
                      xo_context *ctx) {
    const bool within = question == XO_ASK_WITHIN;
    xo_recording step = xo_record_begin(ctx, "bounded", NULL);
    const bool ok = (within ? xo_chain_within : xo_chain_after)(
        out, horizon, start.state, targets, fmpz_get_ui(fmpq_numref(count->fraction)), ctx);
    if (ok && step.active) {
        xo_text outlook = {0};
        xo_text_format(&outlook, "outlook");
        xo_witness_chain(&outlook, start.chain, start.kept, ctx);
        xo_text_format(&outlook, " %s", within ? "within" : "after");
        xo_witness_targets(&outlook, start.chain, targets);
        append_source(&step.line, &outlook, start.steps, ctx);
        xo_text_format(&step.line, " %u", start.state);
        xo_trace_operand(&step.line, count, ctx);
    }
    return xo_record_end(&step, ok, out, ctx);
}

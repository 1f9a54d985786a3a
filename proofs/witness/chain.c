#include "proofs/witness/chain.h"

#include "models/chain/policy_witness.h"
#include "models/chain/witness.h"

/* ---- The chain ---- */

enum { MOST_LABELLED_STATES = 10000 };

/* Bounds cannot show that chances add up to 1, so an inexact last one is stated as what is left. */
static void write_choice(xo_text *line, const xo_chain *chain, uint32_t choice) {
    const xo_id_range arrows = xo_choice_arrows(chain, choice);
    xo_text_add(line, " (");
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = chain->arrows.items[i];
        if (arrow.target == XO_STOP) {
            xo_text_add(line, " stop");
        } else {
            xo_text_format(line, " %u", arrow.target);
        }
        if (i + 1 == arrows.end && !xo_number_is_exact(xo_chain_number(chain, arrow.chance))) {
            xo_text_add(line, " _");
        } else {
            xo_text_format(line, " %u", arrow.chance);
        }
        for (uint32_t reward = 0; reward < chain->rewards.count; reward++) {
            xo_text_format(line, " %u", xo_chain_amount(chain, reward, i));
        }
    }
    xo_text_add(line, " )");
}

static xo_step write_chain(const xo_chain *chain, const xo_context *ctx) {
    xo_text line = {0};
    xo_text_format(&line, "chain %u %zu", xo_chain_state_count(chain), chain->rewards.count);
    xo_trace_operands(&line, chain->numbers.items, chain->numbers.count, ctx);
    for (uint32_t state = 0; state < xo_chain_state_count(chain); state++) {
        const xo_id_range choices = xo_chain_choices(chain, state);
        xo_text_format(&line, "\n %u", state);
        for (uint32_t choice = choices.first; choice < choices.end; choice++) {
            write_choice(&line, chain, choice);
        }
    }
    if (chain->namer && xo_chain_state_count(chain) <= MOST_LABELLED_STATES) {
        xo_text_add(&line, "\n labels");
        for (uint32_t state = 0; state < xo_chain_state_count(chain); state++) {
            xo_trace_quote(&line, xo_chain_name(chain, state).text);
        }
    }
    return xo_trace_data(&line, ctx);
}

/* Appends " $n" for the chain's step. */
static void add_chain(xo_text *line, const xo_chain *chain, xo_step *chain_step,
                      const xo_context *ctx) {
    if (!*chain_step) {
        *chain_step = write_chain(chain, ctx);
    }
    xo_text_format(line, " $%d", *chain_step);
}

static void add_reward(xo_text *line, uint32_t reward) {
    if (reward == XO_STEPS) {
        xo_text_add(line, " steps");
    } else {
        xo_text_format(line, " %u", reward);
    }
}

static void add_targets(xo_text *line, const xo_chain *chain, xo_targets targets) {
    xo_text_add(line, " [");
    for (uint32_t state = 0; targets.states && state < xo_chain_state_count(chain); state++) {
        if (targets.states[state]) {
            xo_text_format(line, " %u", state);
        }
    }
    xo_text_add(line, targets.stop ? " stop ]" : " ]");
}

/* ---- Means, variances, reaches and rates ---- */

struct xo_solution_writer {
    const xo_chain *chain;
    xo_step *chain_step;
    xo_chain_witnesses *witnesses;
    XO_ARRAY(xo_step) steps; /* of the witnesses that are written, by their numbers */
};

xo_solution_writer *xo_solution_writer_new(const xo_chain *chain, xo_step *chain_step) {
    xo_solution_writer *writer = XO_NEW(xo_solution_writer, 1);
    writer->chain = chain;
    writer->chain_step = chain_step;
    writer->witnesses = xo_chain_witnesses_new(chain);
    return writer;
}

void xo_solution_writer_free(xo_solution_writer *writer) {
    xo_chain_witnesses_free(writer->witnesses);
    xo_free(writer->steps.items);
    xo_free(writer);
}

static void add_hexadecimal(xo_text *line, const fmpz_t x) {
    enum { HEXADECIMAL = 16 };
    char *digits = fmpz_get_str(NULL, HEXADECIMAL, x);
    xo_text_add(line, " ");
    xo_text_add(line, digits);
    flint_free(digits);
}

static void write_fractions(xo_text *line, const xo_chain_witness *w) {
    xo_text_add(line, " times");
    add_hexadecimal(line, w->scale);
    fmpq_t scaled;
    fmpq_init(scaled);
    for (uint32_t state = 0; state < xo_chain_state_count(w->chain); state++) {
        if (w->roles[state] == XO_ROLE_LISTED) {
            fmpq_mul_fmpz(scaled, w->values[state].fraction, w->scale);
            xo_text_format(line, "\n %u", state);
            add_hexadecimal(line, fmpq_numref(scaled));
            add_hexadecimal(line, fmpq_denref(scaled));
        }
    }
    fmpq_clear(scaled);
}

static void write_bounds(xo_text *line, const xo_chain_witness *w) {
    xo_text_format(line, " between %ld", w->precision);
    for (uint32_t state = 0; state < xo_chain_state_count(w->chain); state++) {
        if (w->roles[state] == XO_ROLE_LISTED) {
            xo_text_format(line, "\n %u", state);
            add_hexadecimal(line, &w->bounds[state].low);
            add_hexadecimal(line, &w->bounds[state].width);
            xo_text_add(line, " ");
            xo_text_add_fmpz(line, &w->bounds[state].exponent);
        }
    }
}

static xo_step write_solution(const xo_chain_witness *w, const xo_solution_writer *writer,
                              const xo_context *ctx) {
    static const char *const QUANTITIES[] = {[XO_QUANTITY_REACH] = "reach",
                                             [XO_QUANTITY_TOTAL] = "total",
                                             [XO_QUANTITY_SQUARE] = "square",
                                             [XO_QUANTITY_RATE] = "rate",
                                             [XO_QUANTITY_ROUND] = "round"};
    xo_text line = {0};
    xo_text_add(&line, "solution");
    add_chain(&line, w->chain, writer->chain_step, ctx);
    xo_text_format(&line, " %s", QUANTITIES[w->quantity]);
    if (w->quantity == XO_QUANTITY_REACH) {
        add_targets(&line, w->chain, w->goal);
    } else if (w->quantity != XO_QUANTITY_RATE) {
        add_reward(&line, w->reward);
    }
    if (w->homes) {
        add_targets(&line, w->chain, (xo_targets){w->homes, false});
    }
    xo_text_add(&line, w->given ? " given" : "");
    const xo_chain_witness *used[] = {w->given, w->plain, w->total, w->round_total,
                                      w->round_length};
    for (size_t i = 0; i < XO_COUNT(used); i++) {
        if (used[i]) {
            xo_text_format(&line, " $%d", writer->steps.items[used[i]->number]);
        }
    }
    (w->exact ? write_fractions : write_bounds)(&line, w);
    return xo_trace_data(&line, ctx);
}

/* An answer with no witness still gets a step, which states the question in its place. */
bool xo_record_solution(xo_number *answer, xo_solution_writer *writer, const xo_solver *solver,
                        const xo_chain_question *question, xo_context *ctx) {
    static const char *const KINDS[] = {[XO_ASK_REACH] = "reach",
                                        [XO_ASK_MEAN] = "mean",
                                        [XO_ASK_VARIANCE] = "variance",
                                        [XO_ASK_RATE] = "rate"};
    if (!xo_tracing(ctx)) {
        return true;
    }
    const xo_chain_witness *w = NULL;
    if (!xo_chain_witness_for(&w, writer->witnesses, solver, question, xo_number_is_exact(answer),
                              ctx)) {
        return false;
    }
    while (xo_chain_witness_at(writer->witnesses, writer->steps.count)) {
        const xo_step step = write_solution(
            xo_chain_witness_at(writer->witnesses, writer->steps.count), writer, ctx);
        *XO_PUSH(writer->steps) = step;
    }
    xo_text line = {0};
    xo_text_add(&line, KINDS[question->ask]);
    if (w) {
        xo_text_format(&line, " $%d", writer->steps.items[w->number]);
    } else {
        xo_text_add(&line, " _");
        add_chain(&line, writer->chain, writer->chain_step, ctx);
        add_reward(&line, question->reward);
        add_targets(&line, writer->chain, question->goal);
    }
    xo_text_format(&line, " %u", question->start);
    xo_trace_number(answer, &line, ctx);
    return true;
}

/* ---- Policies ---- */

static xo_step write_policy(const xo_policy_witness *w, xo_step *chain_step,
                            const xo_context *ctx) {
    const xo_policy_question *question = w->question;
    xo_text line = {0};
    xo_text_add(&line, "policy");
    add_chain(&line, question->game, chain_step, ctx);
    xo_text_format(&line, " %u %s %s", question->start,
                   question->sense == XO_MAXIMIZE ? "greatest" : "least",
                   question->goal.states ? "chance" : "mean");
    if (question->goal.states) {
        add_targets(&line, question->game, question->goal);
    } else {
        add_reward(&line, question->reward);
    }
    for (uint32_t state = 0; state < w->optimum->count; state++) {
        xo_text_format(&line, "\n %u %u", state, w->optimum->selection[state]);
        if (w->optimum->solved[state]) {
            xo_trace_operand(&line, &w->centres[state], ctx);
        }
        if (w->optimum->solved[state] && w->bounded) {
            xo_trace_operand(&line, &w->radii[state], ctx);
        } else {
            xo_text_add(&line, " _");
        }
    }
    return xo_trace_data(&line, ctx);
}

bool xo_record_policy(xo_step *policy, xo_step *chain_step, const xo_policy_question *question,
                      const xo_optimum *optimum, xo_context *ctx) {
    if (!xo_tracing(ctx)) {
        return true;
    }
    xo_policy_witness witness;
    const bool ok = xo_policy_witness_init(&witness, question, optimum, ctx);
    if (ok) {
        *policy = write_policy(&witness, chain_step, ctx);
    }
    xo_policy_witness_clear(&witness);
    return ok;
}

static void record_at(xo_number *answer, const char *kind, xo_step policy, uint32_t state,
                      const xo_context *ctx) {
    if (xo_tracing(ctx)) {
        xo_text line = {0};
        xo_text_format(&line, "%s $%d %u", kind, policy, state);
        xo_trace_number(answer, &line, ctx);
    }
}

void xo_record_optimum(xo_number *answer, xo_step policy, uint32_t state, const xo_context *ctx) {
    record_at(answer, "optimum", policy, state, ctx);
}

void xo_record_choice(xo_number *answer, xo_step policy, uint32_t state, const xo_context *ctx) {
    record_at(answer, "choice", policy, state, ctx);
}

/* ---- Totals, and the first so many steps ---- */

/* The verifier's grid gives a chance to within about this power of two. */
enum { GRID_ERROR = -96 };

/* Ends the data step with the depth of its chain, and names it in the line. */
static void append_source(xo_text *line, xo_text *source, uint32_t depth, const xo_context *ctx) {
    if (depth == XO_NOT_CUT) {
        xo_text_format(source, " _");
    } else {
        xo_text_format(source, " %u", depth);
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
    const bool shifted = xo_totals_grid(grid.fraction, totals);
    if (useful && !xo_number_is_zero(&grid)) {
        xo_trace_operand(line, &grid, ctx);
        xo_text_add(line, shifted ? " excess" : "");
    } else {
        xo_text_format(line, " _");
    }
    xo_number_clear(&grid);
}

static xo_text begin_total(const char *kind, xo_chain_source source, uint32_t start,
                           uint32_t reward, const xo_context *ctx) {
    xo_text data = {0};
    xo_text_add(&data, "total");
    add_chain(&data, source.chain, source.step, ctx);
    xo_text_format(&data, " %u", start);
    add_reward(&data, reward);
    xo_text line = {0};
    xo_text_add(&line, kind);
    append_source(&line, &data, source.depth, ctx);
    return line;
}

xo_step xo_record_random_total(xo_chain_source source, uint32_t start, uint32_t reward,
                               const xo_context *ctx) {
    if (!xo_tracing(ctx)) {
        return 0;
    }
    xo_text line = begin_total("random_total", source, start, reward, ctx);
    return xo_trace_data(&line, ctx);
}

static void record_of_random_total(xo_number *answer, xo_chain_source source,
                                   const xo_total_question *question, const xo_context *ctx) {
    xo_text value = begin_total("random_total", source, question->start, question->reward, ctx);
    xo_text_add(&value, " chances");
    const xo_step step = xo_trace_data(&value, ctx);
    xo_text line = {0};
    if (question->ask == XO_ASK_QUANTILE) {
        xo_text_format(&line, "random_quantile $%d", step);
    } else {
        xo_text_format(&line, "random_chance $%d %s", step,
                       xo_relation_sign(xo_total_relation(question->ask)));
    }
    xo_trace_operand(&line, question->x, ctx);
    xo_trace_number(answer, &line, ctx);
}

void xo_record_total(xo_number *answer, xo_chain_source source, const xo_totals *totals,
                     const xo_total_question *question, const xo_context *ctx) {
    static const char *const KINDS[] = {[XO_ASK_PMF] = "pmf",
                                        [XO_ASK_CDF] = "cdf",
                                        [XO_ASK_SF] = "sf",
                                        [XO_ASK_QUANTILE] = "quantile"};
    if (!xo_tracing(ctx)) {
        return;
    }
    if (!totals) {
        record_of_random_total(answer, source, question, ctx);
        return;
    }
    xo_text line =
        begin_total(KINDS[question->ask], source, question->start, question->reward, ctx);
    xo_trace_operand(&line, question->x, ctx);
    if (question->ask != XO_ASK_PMF) {
        append_grid(&line, totals,
                    question->ask == XO_ASK_QUANTILE || grid_is_sharp_enough(answer, ctx), ctx);
    }
    xo_trace_number(answer, &line, ctx);
}

/* Begins the data step of a finite horizon, which the format calls an outlook. */
static xo_text begin_horizon(const xo_chain *chain, xo_step *chain_step, bool within,
                             xo_targets goal, const xo_context *ctx) {
    xo_text data = {0};
    xo_text_add(&data, "outlook");
    add_chain(&data, chain, chain_step, ctx);
    xo_text_add(&data, within ? " within" : " after");
    add_targets(&data, chain, goal);
    return data;
}

void xo_record_horizon(xo_number *answer, xo_chain_source source,
                       const xo_horizon_question *question, const xo_number *steps,
                       const xo_context *ctx) {
    if (!xo_tracing(ctx)) {
        return;
    }
    xo_text data = begin_horizon(source.chain, source.step, question->ask == XO_ASK_WITHIN,
                                 question->goal, ctx);
    xo_text line = {0};
    xo_text_add(&line, "bounded");
    append_source(&line, &data, source.depth, ctx);
    xo_text_format(&line, " %u", question->start);
    xo_trace_operand(&line, steps, ctx);
    xo_trace_number(answer, &line, ctx);
}

/* ---- Backward induction, whose witness is the problem itself ---- */

static xo_step write_finite_horizon(const xo_finite_horizon *problem, xo_step *chain_step,
                                    const xo_context *ctx) {
    const bool within = problem->held && problem->held == problem->targets;
    xo_text line = begin_horizon(problem->chain, chain_step, within,
                                 (xo_targets){problem->targets, false}, ctx);
    xo_text_add(&line, problem->sense == XO_MAXIMIZE ? " _ max" : " _ min");
    if (problem->reward != XO_NO_REWARD) {
        xo_text_add(&line, " earning");
        add_reward(&line, problem->reward);
    }
    if (problem->held && !within) {
        xo_text_add(&line, " holding");
        add_targets(&line, problem->chain, (xo_targets){problem->held, false});
    }
    if (problem->ends) {
        xo_text_add(&line, " ending");
        xo_trace_operands(&line, problem->ends, xo_chain_state_count(problem->chain), ctx);
    }
    return xo_trace_data(&line, ctx);
}

void xo_record_backward_induction(xo_number *answers, xo_step *chain_step,
                                  const xo_finite_horizon *problem, xo_id_range wanted,
                                  const xo_context *ctx) {
    const xo_step source = xo_tracing(ctx) ? write_finite_horizon(problem, chain_step, ctx) : 0;
    for (uint32_t state = wanted.first; source && state < wanted.end; state++) {
        xo_text line = {0};
        xo_text_format(&line, "bounded $%d %u %llu", source, state,
                       (unsigned long long)problem->steps);
        xo_trace_number(&answers[state - wanted.first], &line, ctx);
    }
}

#include "proofs/witness/chain.h"

#include "models/chain/graph.h"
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
static void add_chain(xo_text *line, const xo_chain *chain, xo_step *kept, const xo_context *ctx) {
    if (!*kept) {
        *kept = write_chain(chain, ctx);
    }
    xo_text_format(line, " $%d", *kept);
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

struct xo_answers {
    const xo_chain *chain;
    xo_step *kept;
    xo_chain_witnesses *witnesses;
    XO_ARRAY(xo_step) steps; /* of the witnesses that are written, by their numbers */
};

xo_answers *xo_answers_new(const xo_chain *chain, xo_step *kept) {
    xo_answers *answers = XO_NEW(xo_answers, 1);
    answers->chain = chain;
    answers->kept = kept;
    answers->witnesses = xo_chain_witnesses_new(chain);
    return answers;
}

void xo_answers_free(xo_answers *answers) {
    xo_chain_witnesses_free(answers->witnesses);
    xo_free(answers->steps.items);
    xo_free(answers);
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

static xo_step write_solution(const xo_chain_witness *w, const xo_answers *answers,
                              const xo_context *ctx) {
    static const char *const QUANTITIES[] = {[XO_QUANTITY_REACH] = "reach",
                                             [XO_QUANTITY_TOTAL] = "total",
                                             [XO_QUANTITY_SQUARE] = "square",
                                             [XO_QUANTITY_RATE] = "rate",
                                             [XO_QUANTITY_ROUND] = "round"};
    xo_text line = {0};
    xo_text_add(&line, "solution");
    add_chain(&line, w->chain, answers->kept, ctx);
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
            xo_text_format(&line, " $%d", answers->steps.items[used[i]->number]);
        }
    }
    (w->exact ? write_fractions : write_bounds)(&line, w);
    return xo_trace_data(&line, ctx);
}

/* The lack of a witness takes nothing from the answer: the step then says that it has none. */
static bool add_witness(xo_text *line, xo_answers *answers, const xo_chain_question *question,
                        bool exact, xo_context *ctx) {
    const xo_chain_witness *w = xo_chain_witness_for(answers->witnesses, question, exact, ctx);
    for (const xo_chain_witness *next =
             xo_chain_witness_at(answers->witnesses, answers->steps.count);
         next; next = xo_chain_witness_at(answers->witnesses, answers->steps.count)) {
        const xo_step step = write_solution(next, answers, ctx);
        *XO_PUSH(answers->steps) = step;
    }
    if (w && xo_chain_witness_covers(w, question->start)) {
        xo_text_format(line, " $%d", answers->steps.items[w->number]);
    } else {
        xo_text_add(line, " _");
        add_chain(line, answers->chain, answers->kept, ctx);
        add_reward(line, question->reward);
        add_targets(line, answers->chain, question->goal);
    }
    xo_text_format(line, " %u", question->start);
    return w || ctx->failure.status != XO_STOPPED;
}

bool xo_answers_ask(xo_number *out, xo_answers *answers, xo_solver *solver,
                    const xo_chain_question *question, xo_context *ctx) {
    static const char *const KINDS[] = {"reach", "mean", "variance", "rate"};
    xo_recording recording = xo_record_begin(ctx, KINDS[question->ask], NULL);
    const bool ok = xo_chain_answer(out, solver, question, ctx) &&
                    (!recording.active ||
                     add_witness(&recording.line, answers, question, xo_number_is_exact(out), ctx));
    return xo_record_end(&recording, ok, out, ctx);
}

/* ---- Policies ---- */

static xo_step write_policy(const xo_policy_witness *w, xo_step *kept, const xo_context *ctx) {
    const xo_policy_question *question = w->question;
    xo_text line = {0};
    xo_text_add(&line, "policy");
    add_chain(&line, question->game, kept, ctx);
    xo_text_format(&line, " %u %s %s", question->start,
                   question->sense == XO_MAXIMIZE ? "greatest" : "least",
                   question->goal ? "chance" : "mean");
    if (question->goal) {
        add_targets(&line, question->game, *question->goal);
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

bool xo_witness_policy(xo_step *out, const xo_policy_question *question, const xo_optimum *optimum,
                       xo_step *kept, xo_context *ctx) {
    xo_policy_witness witness;
    ctx->unrecorded++;
    const bool ok = xo_policy_witness_init(&witness, question, optimum, ctx);
    ctx->unrecorded--;
    if (ok) {
        *out = write_policy(&witness, kept, ctx);
    }
    xo_policy_witness_clear(&witness);
    return ok;
}

static void record_at(xo_number *out, const char *kind, xo_step policy, uint32_t state,
                      const xo_context *ctx) {
    xo_text line = {0};
    xo_text_format(&line, "%s $%lu %u", kind, (unsigned long)policy, state);
    xo_trace_number(out, &line, ctx);
}

void xo_witness_optimum(xo_number *out, xo_step policy, uint32_t state, const xo_context *ctx) {
    record_at(out, "optimum", policy, state, ctx);
}

void xo_witness_choice(xo_number *out, xo_step policy, uint32_t state, const xo_context *ctx) {
    record_at(out, "choice", policy, state, ctx);
}

/* ---- Totals, and the first so many steps ---- */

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
        add_chain(&total, start.chain, start.kept, ctx);
        xo_text_format(&total, " %u", start.state);
        add_reward(&total, reward);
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
        xo_text source = {0};
        xo_text_format(&source, "outlook");
        add_chain(&source, start.chain, start.kept, ctx);
        xo_text_format(&source, " %s", within ? "within" : "after");
        add_targets(&source, start.chain, targets);
        append_source(&step.line, &source, start.steps, ctx);
        xo_text_format(&step.line, " %u", start.state);
        xo_trace_operand(&step.line, count, ctx);
    }
    return xo_record_end(&step, ok, out, ctx);
}

/* ---- Backward induction, whose witness is the problem itself ---- */

static xo_step write_finite_horizon(const xo_finite_horizon *problem, xo_step *kept,
                                    const xo_context *ctx) {
    const bool within = problem->held && problem->held == problem->targets;
    xo_text line = {0};
    xo_text_add(&line, "outlook");
    add_chain(&line, problem->chain, kept, ctx);
    xo_text_add(&line, within ? " within" : " after");
    add_targets(&line, problem->chain, (xo_targets){problem->targets, false});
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

bool xo_witness_backward_induction(xo_number *out, const xo_finite_horizon *problem,
                                   xo_id_range wanted, xo_step *kept, xo_context *ctx) {
    const xo_step source = xo_tracing(ctx) ? write_finite_horizon(problem, kept, ctx) : 0;
    const bool ok = xo_backward_induction(out, problem, wanted, ctx);
    for (uint32_t state = wanted.first; ok && source && state < wanted.end; state++) {
        xo_text line = {0};
        xo_text_format(&line, "bounded $%d %u %llu", source, state,
                       (unsigned long long)problem->steps);
        xo_trace_number(&out[state - wanted.first], &line, ctx);
    }
    return ok;
}

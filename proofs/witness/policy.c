#include "proofs/witness/chain.h"

#include "models/chain/graph.h"
#include "models/chain/linear.h"

/* Past this many bits beyond those that the digits need, wide radii are left as they are. */
enum { MOST_RETRY_BITS = 1024 };
enum { MOST_EXPONENT_BITS = 22 };

/* For each state a fraction, and a bound on its distance from the selection's true value. */
typedef struct {
    const xo_policy_question *question;
    const xo_optimum *optimum;
    xo_number *centres;
    xo_number *sides; /* of the system that the radii solve */
    xo_number *radii;
    bool bounded;
} enclosure;

/* Of the larger end of x in size when `outer`, and else of its midpoint. */
static void set_fraction(xo_number *out, const xo_number *x, bool outer, slong precision) {
    arb_t ball;
    fmpq_t fraction;
    arb_init(ball);
    fmpq_init(fraction);
    xo_number_ball(ball, x, precision);
    if (outer) {
        arb_get_abs_ubound_arf(arb_midref(ball), ball, precision);
    }
    arf_get_fmpq(fraction, arb_midref(ball));
    xo_number_set_fmpq(out, fraction);
    arb_clear(ball);
    fmpq_clear(fraction);
}

/* By how much the centres miss the equation of a state's selected choice. */
static bool find_miss(xo_number *out, const enclosure *e, uint32_t state, xo_context *ctx) {
    const xo_policy_question *question = e->question;
    const xo_chain *game = question->game;
    const uint32_t reward = question->goal ? XO_NO_REWARD : question->reward;
    const xo_number *at_stop =
        xo_chain_number(game, question->goal && question->goal->stop ? XO_ONE_ID : XO_ZERO_ID);
    const xo_id_range arrows = xo_chain_arrows(game, e->optimum->selection, state);
    xo_number change;
    xo_number_init(&change);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = game->arrows.items[i];
        xo_number_sub(&change, arrow.target == XO_STOP ? at_stop : &e->centres[arrow.target],
                      &e->centres[state], ctx);
        xo_number_add(&change, &change, xo_chain_number(game, xo_chain_amount(game, reward, i)),
                      ctx);
        xo_number_addmul(out, xo_chain_number(game, arrow.chance), &change, ctx);
    }
    xo_number_clear(&change);
    set_fraction(out, out, true, ctx->effort.precision);
    return xo_work(ctx, arrows.end - arrows.first);
}

/* As a ball, since fractions would be long and no better. */
static bool give_side(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    const xo_number *side = &((const enclosure *)data)->sides[state];
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, side, ctx->effort.precision);
    const bool ok = xo_number_is_zero(side) || xo_number_set_ball(out, ball, XO_ROUNDED, ctx);
    arb_clear(ball);
    return ok;
}

static bool solve_radii(enclosure *e, xo_system *system, const bool *open, xo_context *ctx) {
    xo_solution *solution = xo_solution_new(system, give_side, e);
    bool ok = true;
    for (uint32_t state = 0; ok && state < e->optimum->count; state++) {
        ok = !open[state] || xo_solution_value(&e->radii[state], solution, state, ctx);
    }
    xo_solution_free(solution);
    return ok;
}

/* Whether the radii, once rounded, are seen to cover the miss and the next step's radius. */
static bool radius_holds(const enclosure *e, const xo_number *miss, uint32_t state,
                         xo_context *ctx) {
    const xo_chain *game = e->question->game;
    const xo_id_range arrows = xo_chain_arrows(game, e->optimum->selection, state);
    xo_number needed;
    xo_number_init(&needed);
    xo_number_set(&needed, miss);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = game->arrows.items[i];
        if (arrow.target != XO_STOP) {
            xo_number_addmul(&needed, xo_chain_number(game, arrow.chance), &e->radii[arrow.target],
                             ctx);
        }
    }
    set_fraction(&needed, &needed, true, 2 * ctx->effort.precision);
    const bool holds = fmpq_cmp(needed.fraction, e->radii[state].fraction) <= 0;
    xo_number_clear(&needed);
    return holds;
}

/* The states whose error comes from their successors. A chance of exactly 0 or 1 has none. */
static bool *find_open(const enclosure *e) {
    bool *open = XO_NEW(bool, e->optimum->count);
    for (uint32_t state = 0; state < e->optimum->count; state++) {
        const xo_id_range choices = xo_chain_choices(e->question->game, state);
        const xo_number *value = &e->optimum->values[state];
        open[state] = e->optimum->solved[state] && choices.first < choices.end &&
                      !(e->question->goal && (xo_number_is_zero(value) || xo_number_is_one(value)));
    }
    return open;
}

/* The radii r need r >= miss + Pr. The solution for the misses has no room to be rounded in, so
 * they are solved again with a small share of that solution added. */
static bool find_radii(enclosure *e, xo_context *ctx) {
    const uint32_t count = e->optimum->count;
    const slong precision = ctx->effort.precision;
    bool *open = find_open(e);
    xo_number *misses = xo_numbers_new(count);
    xo_system *system = xo_system_new(e->question->game, e->optimum->selection, open);
    bool ok = true;
    for (uint32_t state = 0; ok && state < count; state++) {
        ok = !open[state] || find_miss(&misses[state], e, state, ctx);
        xo_number_set(&e->sides[state], &misses[state]);
    }
    ok = ok && solve_radii(e, system, open, ctx);
    for (uint32_t state = 0; ok && state < count; state++) {
        fmpq *side = e->sides[state].fraction;
        set_fraction(&e->sides[state], &e->radii[state], true, precision);
        fmpq_div_2exp(side, side, (ulong)precision / 2);
        fmpq_add(side, side, misses[state].fraction);
    }
    ok = ok && solve_radii(e, system, open, ctx);
    for (uint32_t state = 0; ok && state < count; state++) {
        set_fraction(&e->radii[state], &e->radii[state], false, precision);
    }
    for (uint32_t state = 0; ok && state < count; state++) {
        e->bounded = e->bounded && (!open[state] || radius_holds(e, &misses[state], state, ctx));
    }
    xo_system_free(system);
    xo_numbers_free(misses, count);
    xo_free(open);
    return ok;
}

/* Long play multiplies the misses, so the radii may be far wider than the solver's own bounds. */
static bool check_width(const enclosure *e, xo_context *ctx) {
    const uint32_t start = e->question->start;
    fmpq_t most;
    fmpq_init(most);
    fmpq_abs(most, e->centres[start].fraction);
    fmpq_div_2exp(most, most, (ulong)ctx->effort.first_accuracy);
    const bool narrow = e->bounded && fmpq_cmp(e->radii[start].fraction, most) <= 0;
    fmpq_clear(most);
    return narrow || ctx->effort.accuracy > ctx->effort.first_accuracy + MOST_RETRY_BITS ||
           xo_imprecise(ctx, XO_ROUNDED, "the bounds that prove the best policy are too wide");
}

/* Whether the ball's middle and radius make fractions of a sane length. */
static bool is_moderate(const xo_number *x) {
    const fmpz *exponents[] = {ARF_EXPREF(arb_midref(x->ball)), MAG_EXPREF(arb_radref(x->ball))};
    return !x->doubt || (fmpz_bits(exponents[0]) <= MOST_EXPONENT_BITS &&
                         fmpz_bits(exponents[1]) <= MOST_EXPONENT_BITS);
}

static bool all_moderate(const xo_number *numbers, size_t count) {
    bool all = true;
    for (size_t i = 0; all && i < count; i++) {
        all = is_moderate(&numbers[i]);
    }
    return all;
}

static bool enclose(enclosure *e, xo_context *ctx) {
    const xo_optimum *optimum = e->optimum;
    const xo_chain *game = e->question->game;
    if (!all_moderate(optimum->values, optimum->count) ||
        !all_moderate(game->numbers.items, game->numbers.count)) {
        e->bounded = false;
        return true;
    }
    bool exact = true;
    for (uint32_t state = 0; state < optimum->count; state++) {
        const xo_number *value = &optimum->values[state];
        if (xo_number_is_exact(value)) {
            xo_number_set_fmpq(&e->centres[state], value->fraction);
        } else {
            set_fraction(&e->centres[state], value, false, ctx->effort.precision);
            exact = false;
        }
        e->bounded = e->bounded && !optimum->doubts[state];
    }
    return exact || !e->bounded || (find_radii(e, ctx) && check_width(e, ctx));
}

static void write_question(xo_text *line, const xo_policy_question *question,
                           const xo_context *ctx) {
    xo_witness_chain(line, question->game, question->game_step, ctx);
    xo_text_format(line, " %u %s %s", question->start,
                   question->sense == XO_MAXIMIZE ? "greatest" : "least",
                   question->goal ? "chance" : "mean");
    if (question->goal) {
        xo_witness_targets(line, question->game, *question->goal);
    } else {
        xo_witness_reward(line, question->reward);
    }
}

static void write_row(xo_text *line, const enclosure *e, uint32_t state, const xo_context *ctx) {
    xo_text_format(line, "\n %u %u", state, e->optimum->selection[state]);
    if (e->optimum->solved[state]) {
        xo_trace_operand(line, &e->centres[state], ctx);
    }
    if (e->optimum->solved[state] && e->bounded) {
        xo_trace_operand(line, &e->radii[state], ctx);
    } else {
        xo_text_add(line, " _");
    }
}

bool xo_witness_policy(xo_step *out, const xo_policy_question *question, const xo_optimum *optimum,
                       xo_context *ctx) {
    const uint32_t count = optimum->count;
    enclosure e = {
        question, optimum, xo_numbers_new(count), xo_numbers_new(count), xo_numbers_new(count),
        true};
    ctx->unrecorded++;
    const bool ok = enclose(&e, ctx);
    ctx->unrecorded--;
    if (ok) {
        xo_text line = {0};
        xo_text_add(&line, "policy");
        write_question(&line, question, ctx);
        for (uint32_t state = 0; state < count; state++) {
            write_row(&line, &e, state, ctx);
        }
        *out = xo_trace_data(&line, ctx);
    }
    xo_numbers_free(e.centres, count);
    xo_numbers_free(e.sides, count);
    xo_numbers_free(e.radii, count);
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

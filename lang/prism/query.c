#include "lang/prism/query.h"

#include "models/chain/graph.h"
#include "models/chain/quotient.h"
#include "numeric/trace.h"
#include "proofs/witness/chain.h"

#include <assert.h>

/* Answers */

xo_pm_answer *xo_pm_answers_new(size_t count) {
    xo_pm_answer *answers = XO_NEW(xo_pm_answer, count);
    for (size_t i = 0; i < count; i++) {
        xo_number_init(&answers[i].number);
    }
    return answers;
}

void xo_pm_answers_free(xo_pm_answer *answers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        xo_number_clear(&answers[i].number);
    }
    xo_free(answers);
}

void xo_pm_answer_set(xo_pm_answer *out, const xo_pm_answer *x) {
    xo_number_set(&out->number, &x->number);
    out->infinity = x->infinity;
    out->truth_step = x->truth_step;
}

void xo_pm_answer_set_truth(xo_pm_answer *out, bool truth, xo_step step) {
    xo_number_set_si(&out->number, truth);
    out->infinity = 0;
    out->truth_step = step;
}

bool xo_pm_answer_relate(xo_pm_answer *x, xo_relation relation, const xo_pm_answer *y,
                         xo_context *ctx) {
    const xo_number left = {.fraction = {{x->infinity, 1}}};
    const xo_number right = {.fraction = {{y->infinity, 1}}};
    const bool finite = !x->infinity && !y->infinity;
    bool truth = false;
    const bool ok = xo_number_relate(&truth, finite ? &x->number : &left, relation,
                                     finite ? &y->number : &right, ctx);
    xo_pm_answer_set_truth(x, truth, finite && xo_tracing(ctx) ? ctx->trace->latest_truth : 0);
    return ok;
}

/* The stopped chain: the one on which an operator is solved. Play ends in it where the path is
 * decided. */

/* It does not move once it is made. */
typedef struct {
    const xo_pm_question *question;
    const xo_chain *chain; /* the question's own where that serves, and else `derived` */
    xo_step *step;
    uint32_t reward;
    uint32_t root; /* a state that leads to all the starts, once there is one */
    bool *goal;    /* of XO_PM_ALWAYS, the states that break it */
    xo_chain derived;
    xo_step derived_step;
} stopped_chain;

static void name_state(xo_text *text, const void *data, uint32_t state) {
    const xo_chain *whole = data;
    if (state < xo_chain_state_count(whole)) {
        whole->namer(text, whole->namer_data, state);
    } else {
        xo_text_add(text, "the start");
    }
}

static bool has_goal(xo_pm_path path) {
    return path != XO_PM_CUMULATIVE && path != XO_PM_STEADY && path != XO_PM_RATE;
}

static bool ends_play(const stopped_chain *stopped, uint32_t state) {
    return !stopped->question->left[state] || stopped->goal[state];
}

static void copy_choice(stopped_chain *stopped, uint32_t state, uint32_t choice) {
    const xo_pm_question *question = stopped->question;
    const xo_chain *whole = question->chain;
    const xo_id_range arrows = xo_choice_arrows(whole, choice);
    xo_chain_add_choice(&stopped->derived);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = whole->arrows.items[i];
        xo_chain_add_arrow(&stopped->derived, arrow.target, arrow.chance);
        if (question->query->path == XO_PM_STEADY) {
            xo_chain_set_amount(&stopped->derived, stopped->reward,
                                question->right[state] ? XO_ONE_ID : XO_ZERO_ID);
        } else if (stopped->reward < XO_NO_REWARD) {
            xo_chain_set_amount(&stopped->derived, stopped->reward,
                                xo_chain_amount(whole, stopped->reward, i));
        }
    }
}

/* The numbers are shared in their order, so they keep their ids. */
static void derive(stopped_chain *stopped) {
    const xo_chain *whole = stopped->question->chain;
    const uint32_t count = xo_chain_state_count(whole);
    xo_chain_init(&stopped->derived, name_state, whole);
    for (xo_number_id id = 0; id < whole->numbers.count; id++) {
        xo_chain_share(&stopped->derived, xo_chain_number(whole, id));
    }
    for (uint32_t state = 0; state < count; state++) {
        xo_chain_add_state(&stopped->derived);
        const xo_id_range choices =
            ends_play(stopped, state) ? (xo_id_range){0, 0} : xo_chain_choices(whole, state);
        for (uint32_t choice = choices.first; choice < choices.end; choice++) {
            copy_choice(stopped, state, choice);
        }
    }
    stopped->chain = &stopped->derived;
    stopped->step = &stopped->derived_step;
}

static uint32_t reward_of(const xo_pm_query *query) {
    switch (query->path) {
    case XO_PM_EARNED:
    case XO_PM_CUMULATIVE:
    case XO_PM_RATE:
        return query->rewards == XO_PM_STEPS ? XO_STEPS : (uint32_t)query->rewards;
    case XO_PM_STEADY:
        return 0;
    default:
        return XO_NO_REWARD;
    }
}

/* The query has no lower step bound. */
static void stopped_init(stopped_chain *stopped, const xo_pm_question *question) {
    const xo_pm_path path = question->query->path;
    const uint32_t count = xo_chain_state_count(question->chain);
    *stopped = (stopped_chain){question, question->chain, question->chain_step,
                               reward_of(question->query), .goal = XO_NEW(bool, count + 1)};
    bool serves = path != XO_PM_STEADY;
    for (uint32_t state = 0; has_goal(path) && state < count; state++) {
        const xo_id_range choices = xo_chain_choices(question->chain, state);
        stopped->goal[state] = question->right[state] != (path == XO_PM_ALWAYS);
        serves = serves && (choices.first == choices.end || !ends_play(stopped, state));
    }
    if (!serves) {
        derive(stopped);
    }
}

static void stopped_clear(stopped_chain *stopped) {
    xo_chain_clear(&stopped->derived);
    xo_free(stopped->goal);
}

/* Sets the root, so that one optimum serves all these starts. It comes before any use of `step`. */
static void stopped_join(stopped_chain *stopped, const xo_ids *starts) {
    stopped->root = starts->items[0];
    if (starts->count == 1) {
        return;
    }
    xo_chain *derived = &stopped->derived;
    if (stopped->chain != derived) {
        derive(stopped);
    }
    stopped->root = xo_chain_state_count(derived);
    const xo_number_id share =
        xo_chain_share(derived, &(xo_number){.fraction = {{1, (slong)starts->count}}});
    xo_chain_add_state(derived);
    xo_chain_add_choice(derived);
    for (size_t i = 0; i < starts->count; i++) {
        xo_chain_add_arrow(derived, starts->items[i], share);
    }
}

/* Solving */

xo_ids xo_pm_list_states(const bool *marks, uint32_t count) {
    xo_ids states = {0};
    for (uint32_t state = 0; state < count; state++) {
        if (!marks || marks[state]) {
            *XO_PUSH(states) = state;
        }
    }
    return states;
}

static xo_sense opposite(xo_sense sense) {
    return sense == XO_MAXIMIZE ? XO_MINIMIZE : XO_MAXIMIZE;
}

/* For each state, whether the best chance of the goal is above 0, and whether it is 1. */
typedef struct {
    bool *possible;
    bool *sure;
} qualitative;

/* Marks where the best chance of the goal within the query's steps is 1 if `surely`, and else where
 * it is above 0. The search goes back from the goal, so it meets states in order of their steps. */
static bool *mark_within(const stopped_chain *stopped, const xo_predecessors *predecessors,
                         xo_sense sense, bool surely) {
    const xo_chain *chain = stopped->chain;
    const uint32_t count = xo_chain_state_count(chain);
    bool *marks = memcpy(XO_NEW(bool, count), stopped->goal, count);
    uint32_t *good_arrows = XO_NEW(uint32_t, xo_chain_choice_count(chain) + 1);
    uint32_t *good_choices = XO_NEW(uint32_t, count);
    xo_ids queue = xo_pm_list_states(marks, count);
    size_t next = 0;
    for (slong step = 0; step < stopped->question->query->most_steps && next < queue.count;
         step++) {
        for (const size_t end = queue.count; next < end; next++) {
            const uint32_t target = queue.items[next];
            for (uint32_t i = predecessors->first[target]; i < predecessors->first[target + 1];
                 i++) {
                const uint32_t choice = predecessors->choices[i];
                const uint32_t state = predecessors->owner[choice];
                const xo_id_range arrows = xo_choice_arrows(chain, choice);
                const xo_id_range choices = xo_chain_choices(chain, state);
                if (++good_arrows[choice] == (surely ? arrows.end - arrows.first : 1) &&
                    ++good_choices[state] ==
                        (sense == XO_MINIMIZE ? choices.end - choices.first : 1)) {
                    marks[state] = true;
                    *XO_PUSH(queue) = state;
                }
            }
        }
    }
    xo_free(queue.items);
    xo_free(good_choices);
    xo_free(good_arrows);
    return marks;
}

static bool find_qualitative(qualitative *out, const stopped_chain *stopped, xo_sense sense,
                             xo_context *ctx) {
    const uint32_t count = xo_chain_state_count(stopped->chain);
    const xo_targets goal = {stopped->goal, false};
    xo_predecessors predecessors;
    xo_predecessors_init(&predecessors, stopped->chain);
    bool *usable = xo_all_choices(&predecessors);
    uint32_t *selection = XO_NEW(uint32_t, count);
    bool ok = true;
    if (stopped->question->query->most_steps != XO_PM_UNBOUNDED) {
        out->possible = mark_within(stopped, &predecessors, sense, false);
        out->sure = mark_within(stopped, &predecessors, sense, true);
    } else if (sense == XO_MAXIMIZE && stopped->question->has_choices) {
        out->possible = xo_can_reach(&predecessors, goal, usable, selection);
        ok = xo_keep_almost_sure(&predecessors, goal, usable, ctx);
        xo_select_first_usable(&predecessors, usable, selection);
        out->sure = xo_can_reach(&predecessors, goal, usable, selection);
    } else {
        out->possible = xo_cannot_avoid(&predecessors, goal, NULL, usable);
        bool *safe = XO_NEW(bool, count);
        for (uint32_t state = 0; state < count; state++) {
            safe[state] = !out->possible[state];
        }
        memset(usable, true, xo_chain_choice_count(stopped->chain));
        out->sure = xo_can_reach(&predecessors, (xo_targets){safe, false}, usable, selection);
        for (uint32_t state = 0; state < count; state++) {
            out->sure[state] = !out->sure[state];
        }
        xo_free(safe);
    }
    xo_free(selection);
    xo_free(usable);
    xo_predecessors_clear(&predecessors);
    return ok;
}

static void clear_qualitative(qualitative *p) {
    xo_free(p->possible);
    xo_free(p->sure);
}

static bool ask_solver(xo_pm_answer *out, const stopped_chain *stopped, xo_chain_ask ask,
                       const xo_ids *starts, xo_context *ctx) {
    xo_solver *solver = xo_solver_new(stopped->chain);
    xo_solution_writer *writer = xo_solution_writer_new(stopped->chain, stopped->step);
    xo_chain_question question = {ask, .reward = ask == XO_ASK_REACH ? 0 : stopped->reward,
                                  .goal.states = ask == XO_ASK_REACH ? stopped->goal : NULL};
    bool ok = true;
    for (size_t i = 0; ok && i < starts->count; i++) {
        question.start = starts->items[i];
        ok = xo_chain_answer(&out[i].number, solver, &question, ctx) &&
             xo_record_solution(&out[i].number, writer, solver, &question, ctx) && xo_work(ctx, 1);
    }
    xo_solution_writer_free(writer);
    xo_solver_free(solver);
    return ok;
}

/* The search for a quotient takes dozens of passes. It pays on a large chain that would take more:
 * one that is followed for many steps, or one with many of its states on cycles. */
enum { LEAST_MERGED_ARROWS = 4096, LEAST_MERGED_STEPS = 64, CYCLIC_SHARE = 4 };
enum { LEAST_MERGED_MODULES = 3 }; /* the symmetry of two could only halve the states */

static bool has_many_cycles(const xo_chain *chain) {
    if (chain->arrows.count < LEAST_MERGED_ARROWS) {
        return false;
    }
    xo_graph graph;
    xo_graph_init_choices(&graph, chain, NULL);
    const uint32_t count = xo_chain_state_count(chain);
    const bool many = count - graph.count > count / CYCLIC_SHARE;
    xo_graph_clear(&graph);
    return many;
}

static uint32_t block_of(const xo_quotient *quotient, uint32_t state) {
    return quotient->block ? quotient->block[state] : state;
}

/* A certificate speaks of the whole chain, so it needs no trust in the quotient. */
static bool record_policy(xo_step *policy, const stopped_chain *stopped,
                          const xo_policy_question *question, const xo_quotient *quotient,
                          const xo_optimum *optimum, xo_context *ctx) {
    xo_optimum lifted = {0};
    if (quotient->block && xo_tracing(ctx)) {
        xo_quotient_lift(&lifted, quotient, optimum);
        optimum = &lifted;
    }
    const bool ok = xo_record_policy(policy, stopped->step, question, optimum, ctx);
    xo_optimum_clear(&lifted);
    return ok;
}

/* The starts have been joined. */
static bool ask_optimizer(xo_pm_answer *out, const stopped_chain *stopped,
                          const xo_quotient *quotient, xo_chain_ask ask, xo_sense sense,
                          const xo_ids *starts, xo_context *ctx) {
    const bool reach = ask == XO_ASK_REACH;
    const xo_policy_question question = {stopped->chain,
                                         stopped->root,
                                         sense,
                                         reach ? XO_NO_REWARD : stopped->reward,
                                         {reach ? stopped->goal : NULL, false}};
    xo_policy_question merged = question;
    if (quotient->block) {
        merged.game = &quotient->chain;
        merged.start = quotient->block[stopped->root];
        merged.goal.states = reach ? quotient->goal : NULL;
    }
    xo_optimum optimum = {0};
    xo_step policy = 0;
    const bool ok = xo_optimize(&optimum, &merged, ctx) &&
                    record_policy(&policy, stopped, &question, quotient, &optimum, ctx);
    for (size_t i = 0; ok && i < starts->count; i++) {
        const uint32_t state = starts->items[i];
        xo_number_set(&out[i].number, &optimum.values[block_of(quotient, state)]);
        xo_record_optimum(&out[i].number, policy, state, ctx);
    }
    xo_optimum_clear(&optimum);
    return ok;
}

/* The solver looks over all the targets for each start, so many starts go to the optimizer. */
static bool ask_unbounded(xo_pm_answer *out, stopped_chain *stopped, xo_chain_ask ask,
                          xo_sense sense, const xo_ids *starts, xo_context *ctx) {
    enum { FEW_STARTS = 4096 };
    const bool reach = ask == XO_ASK_REACH;
    const bool optimizes = stopped->question->has_choices || (reach && starts->count > FEW_STARTS);
    const bool cyclic =
        stopped->question->modules >= LEAST_MERGED_MODULES && has_many_cycles(stopped->chain);
    if (optimizes || cyclic) {
        stopped_join(stopped, starts);
    }
    xo_quotient quotient = {0};
    const bool ok = (!cyclic || xo_quotient_find(&quotient, stopped->chain,
                                                 reach ? XO_NO_REWARD : stopped->reward,
                                                 stopped->goal, NULL, ctx)) &&
                    (optimizes || quotient.block
                         ? ask_optimizer(out, stopped, &quotient, ask, sense, starts, ctx)
                         : ask_solver(out, stopped, ask, starts, ctx));
    xo_quotient_clear(&quotient);
    return ok;
}

static bool ask_graph(xo_pm_answer *out, const stopped_chain *stopped, xo_sense sense,
                      xo_context *ctx) {
    const xo_ids *starts = stopped->question->starts;
    qualitative p = {0};
    const bool ok = find_qualitative(&p, stopped, sense, ctx);
    for (size_t i = 0; i < starts->count; i++) {
        const uint32_t state = starts->items[i];
        fmpq_set_si(out[i].number.fraction, p.possible[state] + p.sure[state], 2);
    }
    clear_qualitative(&p);
    return ok;
}

/* The horizon's targets are those of the quotient, if there is one, and are held. */
static bool induct_merged(xo_number *out, const xo_finite_horizon *horizon,
                          const xo_quotient *quotient, xo_id_range wanted, xo_context *ctx) {
    xo_finite_horizon merged = *horizon;
    merged.chain = &quotient->chain;
    merged.targets = merged.held = quotient->goal;
    xo_id_range blocks = {XO_ABSENT, 0};
    for (uint32_t state = wanted.first; state < wanted.end; state++) {
        blocks.first = FLINT_MIN(blocks.first, quotient->block[state]);
        blocks.end = FLINT_MAX(blocks.end, quotient->block[state] + 1);
    }
    xo_number *values = xo_numbers_new(blocks.end - blocks.first);
    const bool ok = xo_backward_induction(values, &merged, blocks, ctx);
    for (uint32_t state = wanted.first; ok && state < wanted.end; state++) {
        xo_number_set(&out[state - wanted.first], &values[quotient->block[state] - blocks.first]);
    }
    xo_numbers_free(values, blocks.end - blocks.first);
    return ok;
}

static bool induct(xo_number *out, const xo_finite_horizon *horizon, xo_id_range wanted,
                   xo_step *chain_step, xo_context *ctx) {
    xo_quotient quotient = {0};
    const bool merges = horizon->targets && horizon->steps >= LEAST_MERGED_STEPS &&
                        horizon->chain->arrows.count >= LEAST_MERGED_ARROWS;
    const bool ok = (!merges || xo_quotient_find(&quotient, horizon->chain, horizon->reward,
                                                 horizon->targets, NULL, ctx)) &&
                    (quotient.block ? induct_merged(out, horizon, &quotient, wanted, ctx)
                                    : xo_backward_induction(out, horizon, wanted, ctx));
    if (ok) {
        xo_record_backward_induction(out, chain_step, horizon, wanted, ctx);
    }
    xo_quotient_clear(&quotient);
    return ok;
}

static bool ask_horizon(xo_pm_answer *out, const xo_finite_horizon *horizon, const xo_ids *starts,
                        xo_step *chain_step, xo_context *ctx) {
    assert(starts->count > 0);
    const xo_id_range wanted = {starts->items[0], starts->items[starts->count - 1] + 1};
    xo_number *values = xo_numbers_new(wanted.end - wanted.first);
    const bool ok = induct(values, horizon, wanted, chain_step, ctx);
    for (size_t i = 0; i < starts->count; i++) {
        xo_number_swap(&out[i].number, &values[starts->items[i] - wanted.first]);
    }
    xo_numbers_free(values, wanted.end - wanted.first);
    return ok;
}

static bool ask_bounded(xo_pm_answer *out, const stopped_chain *stopped, xo_sense sense,
                        slong steps, xo_context *ctx) {
    const xo_finite_horizon horizon = {stopped->chain,           sense,
                                       stopped->reward,          (uint64_t)steps,
                                       .targets = stopped->goal, .held = stopped->goal};
    return ask_horizon(out, &horizon, stopped->question->starts, stopped->step, ctx);
}

/* A certificate needs the chance itself, whose witness holds the same analysis of the graph. */
static bool ask_chance(xo_pm_answer *out, stopped_chain *stopped, xo_context *ctx) {
    const xo_pm_question *question = stopped->question;
    const xo_pm_query *query = question->query;
    const bool always = query->path == XO_PM_ALWAYS;
    const xo_sense sense = always ? opposite(question->sense) : question->sense;
    const bool is_qualitative = query->threshold && (xo_number_is_zero(query->threshold) ||
                                                     xo_number_is_one(query->threshold));
    /* The states of chance 0, and those of chance 1, are settled within a step for each state. */
    const slong steps =
        is_qualitative ? FLINT_MIN(query->most_steps, (slong)xo_chain_state_count(stopped->chain))
                       : query->most_steps;
    const bool ok = is_qualitative && !xo_tracing(ctx) ? ask_graph(out, stopped, sense, ctx)
                    : steps != XO_PM_UNBOUNDED
                        ? ask_bounded(out, stopped, sense, steps, ctx)
                        : ask_unbounded(out, stopped, XO_ASK_REACH, sense, question->starts, ctx);
    for (size_t i = 0; ok && always && i < question->starts->count; i++) {
        xo_number_complement(&out[i].number, &out[i].number, ctx);
    }
    return ok;
}

/* A certificate has no infinity, and shows instead that the chance of the goal is below 1. */
static bool certify_misses(const xo_pm_question *question, const xo_ids *starts, xo_context *ctx) {
    stopped_chain stopped;
    xo_pm_answer *chances = xo_pm_answers_new(starts->count);
    stopped_init(&stopped, question);
    bool ok =
        ask_unbounded(chances, &stopped, XO_ASK_REACH, opposite(question->sense), starts, ctx);
    for (size_t i = 0; ok && i < starts->count; i++) {
        ok = xo_pm_answer_relate(&chances[i], XO_LESS, &(xo_pm_answer){.number.fraction = {{1, 1}}},
                                 ctx);
    }
    xo_pm_answers_free(chances, starts->count);
    stopped_clear(&stopped);
    return ok;
}

static bool ask_earned(xo_pm_answer *out, stopped_chain *stopped, xo_context *ctx) {
    const xo_pm_question *question = stopped->question;
    const xo_ids *starts = question->starts;
    qualitative p = {0};
    bool ok = find_qualitative(&p, stopped, opposite(question->sense), ctx);
    xo_ids finite = {0};
    xo_ids infinite = {0};
    for (size_t i = 0; i < starts->count; i++) {
        out[i].infinity = !p.sure[starts->items[i]];
        xo_ids *list = out[i].infinity ? &infinite : &finite;
        *XO_PUSH(*list) = starts->items[i];
    }
    clear_qualitative(&p);
    xo_pm_answer *means = xo_pm_answers_new(finite.count);
    ok = ok &&
         (finite.count == 0 ||
          ask_unbounded(means, stopped, XO_ASK_MEAN, question->sense, &finite, ctx)) &&
         (infinite.count == 0 || !xo_tracing(ctx) || certify_misses(question, &infinite, ctx));
    for (size_t i = 0, next = 0; ok && i < starts->count; i++) {
        if (!out[i].infinity) {
            xo_pm_answer_set(&out[i], &means[next++]);
        }
    }
    xo_pm_answers_free(means, finite.count);
    xo_free(finite.items);
    xo_free(infinite.items);
    return ok;
}

static bool ask_stopped(xo_pm_answer *out, stopped_chain *stopped, xo_context *ctx) {
    const xo_pm_question *question = stopped->question;
    switch (question->query->path) {
    case XO_PM_EARNED:
        return ask_earned(out, stopped, ctx);
    case XO_PM_CUMULATIVE:
        return ask_bounded(out, stopped, question->sense, question->query->most_steps, ctx);
    case XO_PM_STEADY:
    case XO_PM_RATE:
        return ask_solver(out, stopped, XO_ASK_RATE, question->starts, ctx);
    default:
        return ask_chance(out, stopped, ctx);
    }
}

static bool ask_at_once(xo_pm_answer *out, const xo_pm_question *question, xo_context *ctx) {
    stopped_chain stopped;
    stopped_init(&stopped, question);
    const bool ok = ask_stopped(out, &stopped, ctx);
    stopped_clear(&stopped);
    return ok;
}

/* Takes `values` back over the steps in which the left side must hold. A state that breaks it may
 * still be the goal after the last of them, so its path is decided only from one step before. */
static bool go_back(xo_pm_answer *out, const xo_pm_question *question, const xo_pm_answer *values,
                    slong steps, xo_context *ctx) {
    const uint32_t count = xo_chain_state_count(question->chain);
    xo_number *ends = xo_numbers_new(count);
    xo_number *earlier = xo_numbers_new(count);
    bool *broken = XO_NEW(bool, count);
    for (uint32_t state = 0; state < count; state++) {
        xo_number_set(&ends[state], &values[state].number);
        broken[state] = !question->left[state];
    }
    xo_finite_horizon horizon = {question->chain, question->sense, XO_NO_REWARD, 1, .ends = ends};
    bool ok = induct(earlier, &horizon, (xo_id_range){0, count}, question->chain_step, ctx);
    const xo_number *decided =
        question->query->path == XO_PM_ALWAYS ? &XO_NUMBER_ONE : &XO_NUMBER_ZERO;
    for (uint32_t state = 0; state < count; state++) {
        xo_number_set(&ends[state], broken[state] ? decided : &earlier[state]);
    }
    horizon.steps = (uint64_t)steps - 1;
    horizon.held = broken;
    ok = ok && ask_horizon(out, &horizon, question->starts, question->chain_step, ctx);
    xo_numbers_free(ends, count);
    xo_numbers_free(earlier, count);
    xo_free(broken);
    return ok;
}

/* X is F[1,1], and a lower bound starts from the values that every state has without it. */
static bool ask_delayed(xo_pm_answer *out, const xo_pm_question *question, xo_context *ctx) {
    const uint32_t count = xo_chain_state_count(question->chain);
    xo_pm_query rest = *question->query;
    if (rest.path == XO_PM_NEXT) {
        rest.path = XO_PM_UNTIL;
        rest.least_steps = rest.most_steps = 1;
    }
    const slong delay = rest.least_steps;
    rest.least_steps = 0;
    rest.most_steps -= rest.most_steps == XO_PM_UNBOUNDED ? 0 : delay;
    const xo_ids all = xo_pm_list_states(NULL, count);
    xo_pm_question later = *question;
    later.query = &rest;
    later.starts = &all;
    xo_pm_answer *values = xo_pm_answers_new(count);
    const bool ok = ask_at_once(values, &later, ctx) && go_back(out, question, values, delay, ctx);
    xo_pm_answers_free(values, count);
    xo_free(all.items);
    return ok;
}

bool xo_pm_ask(xo_pm_answer *out, const xo_pm_question *question, xo_context *ctx) {
    const xo_pm_query *query = question->query;
    return query->path == XO_PM_NEXT || query->least_steps > 0 ? ask_delayed(out, question, ctx)
                                                               : ask_at_once(out, question, ctx);
}

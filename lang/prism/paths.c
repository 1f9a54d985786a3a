#include "lang/prism/paths.h"

#include "lang/prism/course.h"
#include "models/chain/graph.h"
#include "proofs/witness/chain.h"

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
} prospects;

/* Marks where the best chance of the goal within the query's steps is 1 if `surely`, and else where
 * it is above 0. The search goes back from the goal, so it meets states in order of their steps. */
static bool *mark_within(const xo_pm_course *course, const xo_predecessors *routes, xo_sense sense,
                         bool surely) {
    const xo_chain *chain = course->chain;
    const uint32_t count = xo_chain_state_count(chain);
    bool *marks = memcpy(XO_NEW(bool, count), course->goal, count);
    uint32_t *good_arrows = XO_NEW(uint32_t, xo_chain_choice_count(chain) + 1);
    uint32_t *good_choices = XO_NEW(uint32_t, count);
    xo_ids queue = xo_pm_list_states(marks, count);
    size_t next = 0;
    for (slong step = 0; step < course->question->query->most_steps && next < queue.count; step++) {
        for (const size_t end = queue.count; next < end; next++) {
            const uint32_t target = queue.items[next];
            for (uint32_t i = routes->first[target]; i < routes->first[target + 1]; i++) {
                const uint32_t choice = routes->choices[i];
                const uint32_t state = routes->owner[choice];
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

static bool find_prospects(prospects *out, const xo_pm_course *course, xo_sense sense,
                           xo_context *ctx) {
    const uint32_t count = xo_chain_state_count(course->chain);
    const xo_targets goal = {course->goal, false};
    xo_predecessors routes;
    xo_predecessors_init(&routes, course->chain);
    bool *usable = xo_all_choices(&routes);
    uint32_t *selection = XO_NEW(uint32_t, count);
    bool ok = true;
    if (course->question->query->most_steps != XO_PM_UNBOUNDED) {
        out->possible = mark_within(course, &routes, sense, false);
        out->sure = mark_within(course, &routes, sense, true);
    } else if (sense == XO_MAXIMIZE && course->question->has_choices) {
        out->possible = xo_can_reach(&routes, goal, usable, selection);
        ok = xo_keep_almost_sure(&routes, goal, usable, ctx);
        xo_select_first_usable(&routes, usable, selection);
        out->sure = xo_can_reach(&routes, goal, usable, selection);
    } else {
        out->possible = xo_cannot_avoid(&routes, goal, NULL, usable);
        bool *safe = XO_NEW(bool, count);
        for (uint32_t state = 0; state < count; state++) {
            safe[state] = !out->possible[state];
        }
        memset(usable, true, xo_chain_choice_count(course->chain));
        out->sure = xo_can_reach(&routes, (xo_targets){safe, false}, usable, selection);
        for (uint32_t state = 0; state < count; state++) {
            out->sure[state] = !out->sure[state];
        }
        xo_free(safe);
    }
    xo_free(selection);
    xo_free(usable);
    xo_predecessors_clear(&routes);
    return ok;
}

static void clear_prospects(prospects *p) {
    xo_free(p->possible);
    xo_free(p->sure);
}

static bool ask_solver(xo_pm_answer *out, const xo_pm_course *course, xo_chain_ask ask,
                       const xo_ids *starts, xo_context *ctx) {
    xo_solver *solver = xo_solver_new(course->chain);
    xo_answers *answers = xo_answers_new(course->chain, course->step);
    xo_chain_question question = {ask, .reward = ask == XO_ASK_REACH ? 0 : course->reward,
                                  .goal.states = ask == XO_ASK_REACH ? course->goal : NULL};
    bool ok = true;
    for (size_t i = 0; ok && i < starts->count; i++) {
        question.start = starts->items[i];
        ok = xo_answers_ask(&out[i].number, answers, solver, &question, ctx) && xo_work(ctx, 1);
    }
    xo_answers_free(answers);
    xo_solver_free(solver);
    return ok;
}

static bool ask_optimizer(xo_pm_answer *out, xo_pm_course *course, xo_chain_ask ask, xo_sense sense,
                          const xo_ids *starts, xo_context *ctx) {
    xo_pm_course_join(course, starts);
    const xo_targets goal = {course->goal, false};
    const bool reach = ask == XO_ASK_REACH;
    const xo_policy_question question = {course->chain,
                                         course->step,
                                         course->root,
                                         sense,
                                         reach ? XO_NO_REWARD : course->reward,
                                         reach ? &goal : NULL};
    xo_optimum optimum = {0};
    xo_step policy = 0;
    ctx->unrecorded++;
    bool ok = reach ? xo_optimize_reach(&optimum, course->chain, course->root, sense, goal, ctx)
                    : xo_optimize(&optimum, course->chain, course->root,
                                  &(xo_objective){.sense = sense, .reward = course->reward}, ctx);
    ctx->unrecorded--;
    ok = ok && (!xo_tracing(ctx) || xo_witness_policy(&policy, &question, &optimum, ctx));
    for (size_t i = 0; ok && i < starts->count; i++) {
        const uint32_t state = starts->items[i];
        xo_number_set(&out[i].number, &optimum.values[state]);
        if (policy) {
            xo_witness_optimum(&out[i].number, policy, state, ctx);
        }
    }
    xo_optimum_clear(&optimum);
    return ok;
}

/* The solver looks over all the targets for each start, so many starts go to the optimizer. */
static bool ask_unbounded(xo_pm_answer *out, xo_pm_course *course, xo_chain_ask ask, xo_sense sense,
                          const xo_ids *starts, xo_context *ctx) {
    enum { FEW_STARTS = 4096 };
    return course->question->has_choices || (ask == XO_ASK_REACH && starts->count > FEW_STARTS)
               ? ask_optimizer(out, course, ask, sense, starts, ctx)
               : ask_solver(out, course, ask, starts, ctx);
}

static bool ask_graph(xo_pm_answer *out, const xo_pm_course *course, xo_sense sense,
                      xo_context *ctx) {
    const xo_ids *starts = course->question->starts;
    prospects p = {0};
    const bool ok = find_prospects(&p, course, sense, ctx);
    for (size_t i = 0; i < starts->count; i++) {
        const uint32_t state = starts->items[i];
        fmpq_set_si(out[i].number.fraction, p.possible[state] + p.sure[state], 2);
    }
    clear_prospects(&p);
    return ok;
}

static bool ask_outlook(xo_pm_answer *out, const xo_finite_horizon *outlook, const xo_ids *starts,
                        xo_step *chain_step, xo_context *ctx) {
    const xo_id_range wanted = {starts->items[0], starts->items[starts->count - 1] + 1};
    xo_number *values = xo_numbers_new(wanted.end - wanted.first);
    const bool ok = xo_witness_backward_induction(values, outlook, wanted, chain_step, ctx);
    for (size_t i = 0; i < starts->count; i++) {
        xo_number_swap(&out[i].number, &values[starts->items[i] - wanted.first]);
    }
    xo_numbers_free(values, wanted.end - wanted.first);
    return ok;
}

static bool ask_bounded(xo_pm_answer *out, const xo_pm_course *course, xo_sense sense, slong steps,
                        xo_context *ctx) {
    const xo_finite_horizon outlook = {course->chain,           sense,
                                       course->reward,          (uint64_t)steps,
                                       .targets = course->goal, .held = course->goal};
    return ask_outlook(out, &outlook, course->question->starts, course->step, ctx);
}

/* A certificate needs the chance itself, whose witness holds the same analysis of the graph. */
static bool ask_chance(xo_pm_answer *out, xo_pm_course *course, xo_context *ctx) {
    const xo_pm_question *question = course->question;
    const xo_pm_query *query = question->query;
    const bool always = query->path == XO_PM_ALWAYS;
    const xo_sense sense = always ? opposite(question->sense) : question->sense;
    const bool is_qualitative = query->threshold && (xo_number_is_zero(query->threshold) ||
                                                     xo_number_is_one(query->threshold));
    /* The states of chance 0, and those of chance 1, are settled within a step for each state. */
    const slong steps =
        is_qualitative ? FLINT_MIN(query->most_steps, (slong)xo_chain_state_count(course->chain))
                       : query->most_steps;
    const bool ok = is_qualitative && !xo_tracing(ctx) ? ask_graph(out, course, sense, ctx)
                    : steps != XO_PM_UNBOUNDED
                        ? ask_bounded(out, course, sense, steps, ctx)
                        : ask_unbounded(out, course, XO_ASK_REACH, sense, question->starts, ctx);
    for (size_t i = 0; ok && always && i < question->starts->count; i++) {
        xo_number_complement(&out[i].number, &out[i].number, ctx);
    }
    return ok;
}

/* A certificate has no infinity, and shows instead that the chance of the goal is below 1. */
static bool certify_misses(const xo_pm_question *question, const xo_ids *starts, xo_context *ctx) {
    xo_pm_course course;
    xo_pm_answer *chances = xo_pm_answers_new(starts->count);
    xo_pm_course_init(&course, question);
    bool ok = ask_unbounded(chances, &course, XO_ASK_REACH, opposite(question->sense), starts, ctx);
    for (size_t i = 0; ok && i < starts->count; i++) {
        ok = xo_pm_answer_relate(&chances[i], XO_LESS, &(xo_pm_answer){.number.fraction = {{1, 1}}},
                                 ctx);
    }
    xo_pm_answers_free(chances, starts->count);
    xo_pm_course_clear(&course);
    return ok;
}

static bool ask_earned(xo_pm_answer *out, xo_pm_course *course, xo_context *ctx) {
    const xo_pm_question *question = course->question;
    const xo_ids *starts = question->starts;
    prospects p = {0};
    bool ok = find_prospects(&p, course, opposite(question->sense), ctx);
    xo_ids finite = {0};
    xo_ids infinite = {0};
    for (size_t i = 0; i < starts->count; i++) {
        out[i].infinity = !p.sure[starts->items[i]];
        xo_ids *list = out[i].infinity ? &infinite : &finite;
        *XO_PUSH(*list) = starts->items[i];
    }
    clear_prospects(&p);
    xo_pm_answer *means = xo_pm_answers_new(finite.count);
    ok = ok &&
         (finite.count == 0 ||
          ask_unbounded(means, course, XO_ASK_MEAN, question->sense, &finite, ctx)) &&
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

static bool ask_course(xo_pm_answer *out, xo_pm_course *course, xo_context *ctx) {
    const xo_pm_question *question = course->question;
    switch (question->query->path) {
    case XO_PM_EARNED:
        return ask_earned(out, course, ctx);
    case XO_PM_CUMULATIVE:
        return ask_bounded(out, course, question->sense, question->query->most_steps, ctx);
    case XO_PM_STEADY:
    case XO_PM_RATE:
        return ask_solver(out, course, XO_ASK_RATE, question->starts, ctx);
    default:
        return ask_chance(out, course, ctx);
    }
}

static bool ask_at_once(xo_pm_answer *out, const xo_pm_question *question, xo_context *ctx) {
    xo_pm_course course;
    xo_pm_course_init(&course, question);
    const bool ok = ask_course(out, &course, ctx);
    xo_pm_course_clear(&course);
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
    xo_finite_horizon outlook = {question->chain, question->sense, XO_NO_REWARD, 1, .ends = ends};
    bool ok = xo_witness_backward_induction(earlier, &outlook, (xo_id_range){0, count},
                                            question->chain_step, ctx);
    const xo_number *decided =
        question->query->path == XO_PM_ALWAYS ? &XO_NUMBER_ONE : &XO_NUMBER_ZERO;
    for (uint32_t state = 0; state < count; state++) {
        xo_number_set(&ends[state], broken[state] ? decided : &earlier[state]);
    }
    outlook.steps = (uint64_t)steps - 1;
    outlook.held = broken;
    ok = ok && ask_outlook(out, &outlook, question->starts, question->chain_step, ctx);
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

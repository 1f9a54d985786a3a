#include "proofs/witness/chain.h"

#include "models/chain/endless.h"
#include "proofs/witness/fractions.h"
#include "proofs/witness/intervals.h"

typedef enum { REACH, TOTAL, SQUARE, RATE, ROUND } quantity;
static const char *const QUANTITIES[] = {"reach", "total", "square", "rate", "round"};

typedef struct {
    quantity quantity;
    uint32_t reward;
    xo_targets goal;
    bool exact;
} request;

typedef struct {
    request request;
    bool *goal; /* the request's, kept */
    xo_effort effort;
    xo_vector vector;
    xo_step step;
} solution;

struct xo_answers {
    const xo_chain *chain;
    xo_step *chain_step;
    uint32_t count;               /* of states */
    xo_predecessors predecessors; /* made with the first solution */
    XO_ARRAY(solution *) solutions;
};

xo_answers *xo_answers_new(const xo_chain *chain, xo_step *chain_step) {
    xo_answers *answers = XO_NEW(xo_answers, 1);
    answers->chain = chain;
    answers->chain_step = chain_step;
    answers->count = xo_chain_state_count(chain);
    return answers;
}

static void solution_free(solution *s, uint32_t count) {
    xo_free(s->goal);
    xo_free(s->vector.roles);
    xo_numbers_free(s->vector.values, count + 1);
    fmpz_clear(s->vector.scale);
    xo_free(s);
}

void xo_answers_free(xo_answers *answers) {
    for (size_t i = 0; i < answers->solutions.count; i++) {
        solution_free(answers->solutions.items[i], answers->count);
    }
    if (answers->predecessors.chain) {
        xo_predecessors_clear(&answers->predecessors);
    }
    xo_free(answers->solutions.items);
    xo_free(answers);
}

/* A solution under way. */
typedef struct {
    xo_answers *answers;
    request request;
    xo_vector *x;
    bool *open; /* the states that it may list */
    xo_text line;
} draft;

static const solution *solution_for(xo_answers *answers, request wanted, xo_context *ctx);

/* Names another solution, of the same reward unless it is a reach. NULL after a failure. */
static const xo_vector *refer(draft *d, quantity q, uint32_t reward, xo_targets goal,
                              xo_context *ctx) {
    const solution *s = solution_for(d->answers, (request){q, reward, goal, d->request.exact}, ctx);
    if (!s) {
        return NULL;
    }
    xo_text_format(&d->line, " $%d", s->step);
    fmpz_lcm(d->x->scale, d->x->scale, s->vector.scale);
    return &s->vector;
}

static bool *copy_marks(xo_targets goal, uint32_t count) {
    bool *marks = XO_NEW(bool, count + 1);
    memcpy(marks, goal.states, count * sizeof(bool));
    marks[count] = goal.stop;
    return marks;
}

static void settle_reach(draft *d) {
    const uint32_t count = d->answers->count;
    bool *arrives = copy_marks(d->request.goal, count);
    bool *misses = XO_NEW(bool, count + 1);
    xo_witness_targets(&d->line, d->answers->chain, d->request.goal);
    xo_mark_leading(arrives, d->x->predecessors, NULL);
    for (uint32_t state = 0; state <= count; state++) {
        misses[state] = !arrives[state];
        d->open[state] = state < count && !d->request.goal.states[state];
    }
    xo_mark_leading(misses, d->x->predecessors, d->open);
    for (uint32_t state = 0; state <= count; state++) {
        d->x->roles[state] = arrives[state] && misses[state] ? XO_ROLE_ABSENT : XO_ROLE_SETTLED;
        xo_number_set_si(&d->x->values[state], !misses[state]);
    }
    xo_free(arrives);
    xo_free(misses);
}

static void settle_idle(draft *d) {
    const xo_chain *chain = d->answers->chain;
    for (uint32_t state = 0; state < d->answers->count; state++) {
        const xo_id_range arrows = xo_chain_arrows(chain, NULL, state);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            d->open[state] |= xo_chain_amount(chain, d->request.reward, arrow) != XO_ZERO_ID;
        }
    }
    xo_mark_leading(d->open, d->x->predecessors, NULL);
    for (uint32_t state = 0; state <= d->answers->count; state++) {
        d->x->roles[state] = d->open[state] ? XO_ROLE_ABSENT : XO_ROLE_SETTLED;
    }
}

static bool settle_given(draft *d, xo_context *ctx) {
    xo_vector *x = d->x;
    xo_text_add(&d->line, " given");
    x->given = refer(d, REACH, 0, d->request.goal, ctx);
    const xo_vector *plain =
        x->given ? refer(d, d->request.quantity, x->reward, (xo_targets){0}, ctx) : NULL;
    for (uint32_t state = 0; plain && state <= d->answers->count; state++) {
        d->open[state] = x->given->roles[state] != XO_ROLE_SETTLED;
        const bool misses = xo_number_is_zero(&x->given->values[state]);
        if (!d->open[state] && (misses || plain->roles[state] != XO_ROLE_ABSENT)) {
            x->roles[state] = XO_ROLE_SETTLED;
            xo_number_set(&x->values[state],
                          misses ? &x->given->values[state] : &plain->values[state]);
        }
    }
    return plain != NULL;
}

static bool settle_moment(draft *d, xo_context *ctx) {
    xo_witness_reward(&d->line, d->request.reward);
    if (!d->request.goal.states) {
        settle_idle(d);
    } else if (!settle_given(d, ctx)) {
        return false;
    }
    if (d->request.quantity == SQUARE) {
        d->x->total = refer(d, TOTAL, d->request.reward, d->request.goal, ctx);
    }
    return d->request.quantity == TOTAL || d->x->total;
}

static bool goes_on(const xo_graph *graph, uint32_t component) {
    const xo_id_range arrows = xo_graph_arrows(graph, graph->first.items[component]);
    return graph->closed[component] && arrows.first < arrows.end;
}

static void settle_round(draft *d, const xo_graph *graph) {
    bool *homes = XO_NEW(bool, d->answers->count);
    for (uint32_t component = 0; component < graph->count; component++) {
        if (goes_on(graph, component)) {
            const uint32_t home = xo_class_home(graph, component);
            homes[home] = true;
            d->x->roles[home] = XO_ROLE_SETTLED;
        }
    }
    for (uint32_t state = 0; state < d->answers->count; state++) {
        d->open[state] = graph->closed[graph->component[state]];
    }
    xo_witness_reward(&d->line, d->request.reward);
    xo_witness_targets(&d->line, d->answers->chain, (xo_targets){homes, false});
    xo_free(homes);
}

/* The home of the one class that play comes to from a component, or else XO_ABSENT. */
static uint32_t only_home(const xo_graph *graph, const uint32_t *homes, uint32_t component) {
    if (graph->closed[component]) {
        return goes_on(graph, component) ? xo_class_home(graph, component) : XO_ABSENT;
    }
    const xo_id_range places = xo_graph_places(graph, component);
    uint32_t only = XO_ABSENT;
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t next = xo_graph_target(graph, arrow);
            if (next == component) {
                continue;
            }
            if (next == XO_ABSENT || homes[next] == XO_ABSENT ||
                (only != XO_ABSENT && only != homes[next])) {
                return XO_ABSENT;
            }
            only = homes[next];
        }
    }
    return only;
}

static bool settle_rate(draft *d, const xo_graph *graph, xo_context *ctx) {
    xo_vector *x = d->x;
    const xo_vector *earned = refer(d, ROUND, x->reward, (xo_targets){0}, ctx);
    const xo_vector *length = earned ? refer(d, ROUND, XO_STEPS, (xo_targets){0}, ctx) : NULL;
    uint32_t *homes = XO_NEW(uint32_t, graph->count);
    xo_number steps;
    xo_number_init(&steps);
    fmpz_one(x->scale);
    bool ok = length != NULL;
    for (uint32_t component = 0; ok && component < graph->count; component++) {
        const uint32_t home = homes[component] = only_home(graph, homes, component);
        if (goes_on(graph, component) && xo_vector_covers(earned, home) &&
            xo_vector_covers(length, home)) {
            x->roles[home] = XO_ROLE_SETTLED;
            xo_vector_step(&x->values[home], earned, home, ctx);
            xo_vector_step(&steps, length, home, ctx);
            ok = xo_number_div(&x->values[home], &x->values[home], &steps, ctx);
        }
    }
    for (uint32_t state = 0; ok && state < d->answers->count; state++) {
        const uint32_t home = homes[graph->component[state]];
        d->open[state] = home == XO_ABSENT;
        if (!d->open[state]) {
            x->roles[state] = x->roles[home];
            xo_number_set(&x->values[state], &x->values[home]);
        }
    }
    xo_number_clear(&steps);
    xo_free(homes);
    return ok;
}

/* Writes what the step names before its witness, and finds the values that the graph settles. */
static bool settle(draft *d, xo_context *ctx) {
    const quantity q = d->request.quantity;
    xo_text_add(&d->line, "solution");
    xo_witness_chain(&d->line, d->answers->chain, d->answers->chain_step, ctx);
    xo_text_format(&d->line, " %s", QUANTITIES[q]);
    if (q == TOTAL || q == SQUARE) {
        return settle_moment(d, ctx);
    }
    if (q == REACH) {
        settle_reach(d);
        return true;
    }
    xo_graph graph;
    xo_graph_init(&graph, d->answers->chain, NULL, NULL);
    if (q == ROUND) {
        settle_round(d, &graph);
    }
    const bool ok = q == ROUND || settle_rate(d, &graph, ctx);
    xo_graph_clear(&graph);
    return ok;
}

static bool serves(const solution *s, request wanted, uint32_t count, const xo_effort *effort) {
    const request *kept = &s->request;
    const bool same_goal =
        kept->goal.states && wanted.goal.states
            ? kept->goal.stop == wanted.goal.stop &&
                  memcmp(kept->goal.states, wanted.goal.states, count * sizeof(bool)) == 0
            : kept->goal.states == wanted.goal.states;
    return kept->quantity == wanted.quantity && kept->reward == wanted.reward &&
           kept->exact == wanted.exact && same_goal && xo_effort_equal(&s->effort, effort);
}

static const solution *solution_for(xo_answers *answers, request wanted, xo_context *ctx) {
    const uint32_t count = answers->count;
    for (size_t i = 0; i < answers->solutions.count; i++) {
        if (serves(answers->solutions.items[i], wanted, count, &ctx->effort)) {
            return answers->solutions.items[i];
        }
    }
    solution *s = XO_NEW(solution, 1);
    *s = (solution){wanted, .effort = ctx->effort,
                    .vector = {&answers->predecessors,
                               .earns = wanted.quantity != REACH && wanted.quantity != RATE,
                               .reward = wanted.reward, .roles = XO_NEW(xo_role, count + 1),
                               .values = xo_numbers_new(count + 1), .scale = {1}}};
    s->request.goal.states = s->goal = wanted.goal.states ? copy_marks(wanted.goal, count) : NULL;
    draft d = {answers, wanted, &s->vector, .open = XO_NEW(bool, count + 1)};
    const bool ok = settle(&d, ctx) && (wanted.exact ? xo_list_fractions : xo_list_intervals)(
                                           &d.line, d.x, d.open, ctx);
    xo_free(d.open);
    if (!ok) {
        xo_text_clear(&d.line);
        solution_free(s, count);
        return NULL;
    }
    s->step = xo_trace_data(&d.line, ctx);
    *XO_PUSH(answers->solutions) = s;
    return s;
}

static bool has_value(const xo_vector *x, uint32_t state) {
    return !x || (x->roles[state] != XO_ROLE_ABSENT && has_value(x->given, state) &&
                  has_value(x->total, state));
}

/* The lack of a witness takes nothing from the answer: the step then says that it has none. */
static bool add_witness(xo_text *line, xo_answers *answers, const xo_chain_question *question,
                        bool exact, xo_context *ctx) {
    static const quantity OF[] = {REACH, TOTAL, SQUARE, RATE};
    if (!answers->predecessors.chain) {
        xo_predecessors_init(&answers->predecessors, answers->chain);
    }
    const solution *s = solution_for(
        answers, (request){OF[question->ask], question->reward, question->goal, exact}, ctx);
    if (s && has_value(&s->vector, question->start)) {
        xo_text_format(line, " $%d", s->step);
    } else {
        xo_text_add(line, " _");
        xo_witness_chain(line, answers->chain, answers->chain_step, ctx);
        xo_witness_reward(line, question->reward);
        xo_witness_targets(line, answers->chain, question->goal);
    }
    xo_text_format(line, " %u", question->start);
    return s || ctx->failure.status != XO_STOPPED;
}

static bool solve(xo_number *out, xo_solver *solver, const xo_chain_question *q, xo_context *ctx) {
    switch (q->ask) {
    case XO_ASK_REACH:
        return xo_chain_reach(out, solver, q->start, q->goal, ctx);
    case XO_ASK_MEAN:
        return q->goal.states ? xo_chain_mean_given(out, solver, q->start, q->reward, q->goal, ctx)
                              : xo_chain_mean(out, solver, q->start, q->reward, ctx);
    case XO_ASK_VARIANCE:
        return q->goal.states
                   ? xo_chain_variance_given(out, solver, q->start, q->reward, q->goal, ctx)
                   : xo_chain_variance(out, solver, q->start, q->reward, ctx);
    default:
        return xo_chain_rate(out, solver, q->start, q->reward, ctx);
    }
}

bool xo_answers_ask(xo_number *out, xo_answers *answers, xo_solver *solver,
                    const xo_chain_question *question, xo_context *ctx) {
    static const char *const KINDS[] = {"reach", "mean", "variance", "rate"};
    xo_recording recording = xo_record_begin(ctx, KINDS[question->ask], NULL);
    const bool ok = solve(out, solver, question, ctx) &&
                    (!recording.active ||
                     add_witness(&recording.line, answers, question, xo_number_is_exact(out), ctx));
    return xo_record_end(&recording, ok, out, ctx);
}

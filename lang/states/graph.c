#include "lang/states/graph.h"

#include "exact/unicode.h"
#include "lang/machine/machine.h"
#include "lang/states/games.h"
#include "lang/states/space.h"
#include "numeric/rounding.h"
#include "numeric/settle.h"

enum { LABEL_DIGITS = 4, SHORT_FRACTION_BITS = 20 };

typedef struct {
    xo_text *dot;
    const xo_formula *start;
    xo_evaluator *evaluator;
} drawing;

/* Graphviz reads escapes and entities in a label, and a user's text must stay text. */
static void add_label(xo_text *dot, xo_text *label) {
    xo_text_add(dot, "label=\"");
    for (const char *at = xo_text_string(label); *at;) {
        const xo_character character = xo_character_at(at);
        if (*at == '"' || *at == '\\' || *at == '\n') {
            xo_text_format(dot, "\\%c", *at == '\n' ? 'n' : *at);
        } else if (*at == '&' || xo_is_control(character.code)) {
            xo_text_add(dot, *at == '&' ? "&amp;" : "?");
        } else {
            xo_text_append(dot, at, character.length);
        }
        at += character.length;
    }
    xo_text_add(dot, "\"];\n");
    xo_text_clear(label);
}

/* 30%, 1/3 or ≈20.25%. */
static void add_chance(xo_text *label, const xo_number *chance, xo_context *ctx) {
    xo_number percent = {.fraction = {{100, 1}}};
    xo_number_mul(&percent, &percent, chance, ctx);
    xo_rounded rounded = {0};
    if (!xo_number_round(&rounded, &percent, (xo_grid){XO_DIGITS, LABEL_DIGITS}, ctx) ||
        !rounded.settled ||
        (!rounded.precise && !chance->doubt && xo_number_bits(chance) <= SHORT_FRACTION_BITS)) {
        xo_text_add(label, xo_brief(chance).text);
    } else {
        xo_text_add(label, rounded.precise ? "" : "≈");
        xo_decimal_write(label, &rounded.nearest, XO_DIGITS);
        xo_text_add(label, "%");
    }
    xo_rounded_clear(&rounded);
    xo_number_clear(&percent);
}

static void draw_arrow(xo_text *dot, const xo_space *space, const char *from, uint32_t index,
                       xo_context *ctx) {
    const xo_chain *chain = &space->chain;
    const xo_arrow *arrow = &chain->arrows.items[index];
    xo_text label = {0};
    add_chance(&label, xo_chain_number(chain, arrow->chance), ctx);
    for (uint32_t reward = 0; reward < space->sheet->rewards.count; reward++) {
        const xo_number_id amount = xo_chain_amount(chain, reward, index);
        if (amount != XO_ZERO_ID) {
            xo_text_format(&label, "\n%s += %s", space->sheet->rewards.items[reward],
                           xo_brief(xo_chain_number(chain, amount)).text);
        }
    }
    if (arrow->target == XO_STOP) {
        xo_text_format(dot, "  %s -> stop [", from);
    } else {
        xo_text_format(dot, "  %s -> s%u [", from, arrow->target);
    }
    add_label(dot, &label);
}

static bool is_best(const xo_policy *policy, const xo_chain *chain, uint32_t state,
                    uint32_t choice) {
    return policy &&
           policy->chain.first_choice.items[state] < policy->chain.first_choice.items[state + 1] &&
           choice == chain->first_choice.items[state] + policy->optimum.selection[state];
}

/* A choice is a box between its state and its arrows, filled when the best play takes it. */
static void draw_choice(xo_text *dot, const xo_space *space, uint32_t state, uint32_t choice,
                        bool best, xo_context *ctx) {
    xo_text label = {0};
    char from[sizeof "s4294967295"];
    snprintf(from, sizeof from, "s%u", state);
    if (xo_space_write_choice(&label, space, choice)) {
        snprintf(from, sizeof from, "c%u", choice);
        xo_text_format(dot, "  s%u -> %s [style=dashed, arrowhead=none];\n  %s [shape=box, %s",
                       state, from, from, best ? "style=filled, " : "");
        add_label(dot, &label);
    }
    const uint32_t *first_arrow = space->chain.first_arrow.items;
    for (uint32_t arrow = first_arrow[choice]; arrow < first_arrow[choice + 1]; arrow++) {
        draw_arrow(dot, space, from, arrow, ctx);
    }
}

/* The start is state 0. */
static bool draw_space(xo_text *dot, const xo_space *space, const xo_policy *policy,
                       xo_context *ctx) {
    const xo_chain *chain = &space->chain;
    if (chain->arrows.count > XO_MOST_DRAWN_ARROWS) {
        return xo_fail(ctx, XO_LIMIT, "a diagram of %zu arrows is past the limit of %d",
                       chain->arrows.count, XO_MOST_DRAWN_ARROWS) ||
               xo_cure(ctx, "draw a smaller game of the same shape, with --set or a later start");
    }
    xo_text_add(dot, "digraph game {\n  rankdir=LR;\n  node [fontname=\"sans-serif\"];\n"
                     "  edge [fontname=\"sans-serif\", fontsize=10];\n");
    bool ok = true;
    for (uint32_t state = 0; ok && state < xo_chain_state_count(chain); state++) {
        const uint32_t *choices = &chain->first_choice.items[state];
        xo_text label = {0};
        chain->namer(&label, chain->namer_data, state);
        xo_text_format(dot, "  s%u [%s%s", state, state == 0 ? "penwidth=2, " : "",
                       choices[0] == choices[1] ? "peripheries=2, " : "");
        add_label(dot, &label);
        for (uint32_t choice = choices[0]; choice < choices[1]; choice++) {
            draw_choice(dot, space, state, choice, is_best(policy, chain, state, choice), ctx);
        }
        ok = xo_work(ctx, 1);
    }
    bool stops = false;
    for (size_t arrow = 0; arrow < chain->arrows.count; arrow++) {
        stops |= chain->arrows.items[arrow].target == XO_STOP;
    }
    xo_text_add(dot, stops ? "  stop [peripheries=2];\n}\n" : "}\n");
    return ok;
}

static bool attempt_drawing(void *data, xo_context *ctx) {
    const drawing *job = data;
    xo_frame frame;
    xo_frame_init(&frame, job->evaluator, job->start);
    xo_value start = {0};
    bool ok = xo_evaluate(&start, job->start->root, &frame) && xo_require_state(&start, ctx);
    xo_space *space = ok ? xo_space_build(&start.state, XO_WHOLE_GAME, job->evaluator) : NULL;
    const bool aims = space && xo_state_has_aim(&start.state);
    xo_policy *policy = aims ? xo_policy_new(space, &start.state, 0, job->evaluator) : NULL;
    ok = space && (!aims || (policy && xo_policy_decide(policy, space, ctx))) &&
         draw_space(job->dot, space, policy, ctx);
    if (policy) {
        xo_policy_free(policy);
    }
    if (space) {
        xo_space_free(space);
    }
    xo_value_clear(&start);
    xo_frame_clear(&frame);
    return ok || xo_at(ctx, job->start->root->span);
}

bool xo_graph_write(xo_text *dot, const xo_formula *start, xo_evaluator *evaluator) {
    return xo_settle(attempt_drawing, &(drawing){dot, start, evaluator},
                     &(xo_goal){.grid = {XO_DIGITS, LABEL_DIGITS}}, evaluator->ctx);
}

/* Runs a body as moves.c does, but only far enough to be sure of one arrow. */
#include "lang/states/stride.h"

#include "lang/eval/evaluate.h"
#include "lang/eval/loop.h"

/* What the chances of one choice, or of those outside any, leave for its else arrow. */
typedef struct {
    const xo_node *else_arrow;
    xo_number fixed;       /* 1 less the fixed chances */
    fmpz_poly_q_t sliding; /* the sum of the others */
    bool untold;
} leftover;

typedef struct {
    xo_slide *next;
    const xo_state *target;
    xo_slide *line;
    leftover *left;
    bool found;
} stride;

static bool run_statement(stride *s, const xo_node *node);

static bool leads_to_target(stride *s, const xo_node *node) {
    bool truth = false;
    if (node->kind == XO_NODE_IF) {
        return xo_slide_truth(&truth, node->children[0], s->line) &&
               leads_to_target(s, node->children[truth ? 1 : 2]);
    }
    const xo_definition *definitions = s->line->frame.evaluator->sheet->definitions.items;
    bool leads = node->kind == XO_NODE_DEFINED &&
                 &definitions[node->index] == s->target->definition &&
                 node->count == s->target->definition->parameter_count;
    for (uint32_t i = 0; leads && i < node->count; i++) {
        const xo_value *wanted = &s->target->arguments->values.items[i];
        const xo_slide_slot *slot = &s->next->slots[i];
        xo_slide_bind(s->next, i, node->children[i], s->line);
        leads = slot->kind == XO_FIXED
                    ? xo_value_identical(&s->next->frame.slots[i], wanted)
                    : slot->kind == XO_SLIDING && xo_curve_starts_at(slot->curve, wanted);
    }
    return leads;
}

/* Takes a chance from what is left, and gives the sign that it always has, or else 0. */
static int take_chance(leftover *left, const xo_node *node, xo_slide *line) {
    xo_context *ctx = line->frame.ctx;
    int sign = 0;
    bool told = false;
    if (xo_slide_is_fixed(node, line)) {
        xo_number chance;
        xo_number_init(&chance);
        told =
            xo_evaluate_number(&chance, node, &line->frame) && xo_number_sign(&sign, &chance, ctx);
        xo_number_sub(&left->fixed, &left->fixed, &chance, ctx);
        xo_number_clear(&chance);
    } else {
        fmpz_poly_q_t chance;
        fmpz_poly_q_init(chance);
        told = xo_slide_curve(chance, node, line) && xo_curve_sign(&sign, chance);
        if (told && !left->untold) {
            fmpz_poly_q_add(left->sliding, left->sliding, chance);
        }
        fmpz_poly_q_clear(chance);
    }
    left->untold |= !told || left->sliding->den->length > XO_MOST_CURVE_DEGREE + 1;
    return told ? sign : 0;
}

static bool is_some_left(const leftover *left, xo_context *ctx) {
    int sign = 0;
    fmpz_poly_q_t fixed;
    fmpz_poly_q_init(fixed);
    const bool told = fmpz_poly_q_is_zero(left->sliding)
                          ? xo_number_sign(&sign, &left->fixed, ctx)
                          : xo_curve_set_number(fixed, &left->fixed) &&
                                xo_curve_compare(&sign, fixed, left->sliding);
    fmpz_poly_q_clear(fixed);
    return !left->untold && told && sign > 0;
}

static void run_arrow(stride *s, const xo_node *node) {
    if (!node->children[0]) {
        s->left->else_arrow = node;
    } else if (!s->found) {
        s->found = take_chance(s->left, node->children[0], s->line) > 0 &&
                   leads_to_target(s, node->children[1]);
    }
}

/* Of a choice, or of the whole body. */
static bool run_group(stride *s, const xo_node *block) {
    leftover *outer = s->left;
    leftover left = {.fixed = XO_NUMBER_ONE};
    fmpz_poly_q_init(left.sliding);
    s->left = &left;
    const bool goes_on = run_statement(s, block);
    s->found = s->found || (goes_on && left.else_arrow && is_some_left(&left, s->line->frame.ctx) &&
                            leads_to_target(s, left.else_arrow->children[1]));
    s->left = outer;
    xo_number_clear(&left.fixed);
    fmpz_poly_q_clear(left.sliding);
    return goes_on;
}

static bool only_earns(const xo_node *node) {
    bool only = node->kind == XO_NODE_BLOCK || node->kind == XO_NODE_IF;
    for (size_t i = node->kind == XO_NODE_IF; only && i < node->count; i++) {
        only = only_earns(node->children[i]);
    }
    return only || node->kind == XO_NODE_EARN;
}

typedef struct {
    stride *s;
    const xo_node *statement;
} repetition;

static bool repeat(xo_value *item, void *data, xo_frame *frame) {
    (void)item;
    (void)frame;
    const repetition *loop = data;
    return run_statement(loop->s, loop->statement);
}

static bool run_loop(stride *s, const xo_node *loop) {
    bool fixed = true;
    for (size_t i = 1; fixed && i < loop->count; i++) {
        fixed = xo_slide_is_fixed(loop->children[i], s->line);
    }
    repetition turn = {s, loop->children[0]};
    return fixed &&
           xo_each_turn(loop, &(xo_visitor){repeat, &turn, XO_MOST_ITEMS, false}, &s->line->frame);
}

/* Says whether play is sure not to stop there. */
static bool run_statement(stride *s, const xo_node *node) {
    bool truth = true;
    switch (node->kind) {
    case XO_NODE_BLOCK:
        for (size_t i = 0; truth && i < node->count; i++) {
            truth = run_statement(s, node->children[i]);
        }
        return truth;
    case XO_NODE_IF:
        return only_earns(node) ||
               (xo_slide_truth(&truth, node->children[0], s->line) &&
                ((!truth && node->count < 3) || run_statement(s, node->children[truth ? 1 : 2])));
    case XO_NODE_LOOP:
        return run_loop(s, node);
    case XO_NODE_LET:
        xo_slide_bind(s->line, node->index, node->children[0], s->line);
        return true;
    case XO_NODE_ARROW:
        run_arrow(s, node);
        return true;
    case XO_NODE_CHOICE:
        return run_group(s, node->children[0]);
    default:
        return node->kind == XO_NODE_EARN;
    }
}

bool xo_stride(xo_slide *next, const xo_state *target, xo_slide *line, const xo_definition *state) {
    stride s = {next, target, line, NULL, false};
    return run_group(&s, state->body.root) && s.found;
}

#include "lang/states/moves.h"

#include "lang/machine/machine.h"
#include "numeric/functions.h"
#include "numeric/rounding.h"
#include "numeric/tracker.h"

/* The arrows of one choice, or those outside any, as they are gathered. */
typedef struct {
    const xo_node *choice;
    const xo_node *first_arrow;
    const xo_node *else_arrow;
    size_t first; /* of its arrows in the moves */
} gathering;

typedef struct {
    xo_moves *moves;
    const xo_definition *state;
    xo_frame *frame;
    gathering *group;
    bool stopped;
} body_run;

static bool run_statement(body_run *run, const xo_node *node);

static void truncate_earnings(xo_earning_list *earnings, size_t count) {
    while (earnings->count > count) {
        xo_number_clear(&earnings->items[--earnings->count].amount);
    }
}

static void empty(xo_moves *moves) {
    for (size_t i = 0; i < moves->options.count; i++) {
        xo_value_clear(&moves->options.items[i].arguments);
    }
    for (size_t i = 0; i < moves->arrows.count; i++) {
        xo_number_clear(&moves->arrows.items[i].chance);
    }
    for (size_t i = 0; i < moves->large.count; i++) {
        xo_value_clear(&moves->large.items[i]);
    }
    moves->codes.count = 0;
    moves->large.count = 0;
    moves->options.count = 0;
    moves->arrows.count = 0;
    truncate_earnings(&moves->of_state, 0);
    truncate_earnings(&moves->of_options, 0);
    truncate_earnings(&moves->of_arrows, 0);
}

void xo_moves_clear(xo_moves *moves) {
    empty(moves);
    xo_free(moves->options.items);
    xo_free(moves->arrows.items);
    xo_free(moves->codes.items);
    xo_free(moves->large.items);
    xo_free(moves->of_state.items);
    xo_free(moves->of_options.items);
    xo_free(moves->of_arrows.items);
}

static bool earn(xo_earning_list *earnings, const xo_node *node, xo_frame *frame) {
    xo_earning *earning = XO_PUSH(*earnings);
    earning->reward = node->index;
    xo_number_init(&earning->amount);
    return xo_evaluate_number(&earning->amount, node->children[0], frame);
}

static bool require_target(const xo_value *target, xo_context *ctx) {
    return xo_require_state(target, ctx) &&
           (!xo_state_has_aim(&target->state) ||
            xo_fail(ctx, XO_INVALID, "an arrow cannot lead to a start from minimize or maximize") ||
            xo_cure(ctx, "lead it to the state itself, and minimize or maximize the whole game"));
}

/* Takes over the word's box. */
static bool add_argument(xo_moves *moves, xo_word word, xo_value *box) {
    *XO_PUSH(moves->codes) = xo_small_code(word);
    if (xo_small_code(word) < XO_LARGE_CODE) {
        return true;
    }
    const bool ok = xo_box(box, word);
    *XO_PUSH(moves->large) = *box;
    box->kind = XO_VALUE_EMPTY;
    return ok;
}

/* A target that is written as a state needs no value of its own. */
static bool find_target(xo_move *arrow, xo_moves *moves, const xo_node *node, xo_frame *frame) {
    const xo_definition *definitions = frame->evaluator->sheet->definitions.items;
    arrow->first_code = moves->codes.count;
    arrow->first_large = moves->large.count;
    xo_value box;
    box.kind = XO_VALUE_EMPTY;
    bool ok = true;
    if (node->kind == XO_NODE_DEFINED && definitions[node->index].is_state &&
        node->count == definitions[node->index].parameter_count) {
        arrow->target = &definitions[node->index];
        for (size_t i = 0; ok && i < node->count; i++) {
            ok = add_argument(moves, xo_run_exact(node->children[i], &box, frame), &box);
        }
    } else if (node->kind != XO_NODE_STOP) {
        xo_value target = {0};
        ok = xo_evaluate(&target, node, frame) && require_target(&target, frame->ctx);
        arrow->target = ok ? target.state.definition : NULL;
        for (size_t i = 0; arrow->target && i < arrow->target->parameter_count; i++) {
            xo_value_copy(&box, &target.state.arguments->values.items[i]);
            add_argument(moves, XO_BOXED, &box);
        }
        xo_value_clear(&target);
    }
    return ok || xo_at(frame->ctx, node->span);
}

/* One that varies counts as positive if it is never negative, and else must be made so. */
static bool find_sign_of_chance(int *sign, const xo_number *chance, xo_context *ctx) {
    if (!xo_tracks(chance->doubt, ctx)) {
        return xo_number_sign(sign, chance, ctx);
    }
    const xo_signs signs = xo_number_signs(chance, ctx);
    *sign = signs != XO_ZERO;
    bool holds = !(signs & XO_NEGATIVE);
    const bool strict = ctx->tracker->formal && (signs & XO_POSITIVE);
    const bool ok = holds || xo_number_demand(&holds, chance, strict ? XO_GREATER : XO_AT_LEAST,
                                              &XO_NUMBER_ZERO, ctx);
    *sign = holds ? *sign : -1;
    return ok;
}

/* An arrow of chance 0 is not followed, so its target and earnings are not evaluated either. */
static bool add_arrow(body_run *run, const xo_node *node, const xo_number *chance) {
    xo_context *ctx = run->frame->ctx;
    const bool plain = xo_number_is_short(chance) && !ctx->trace;
    int sign = plain && *fmpq_numref(chance->fraction) > 0;
    if (sign == 0 && !find_sign_of_chance(&sign, chance, ctx)) {
        return xo_imprecise(ctx, chance->doubt, "this arrow's chance cannot be told from zero");
    }
    if (sign <= 0) {
        return sign == 0 || xo_require_nonnegative(chance, "a chance", ctx);
    }
    if (run->moves->arrows.count == XO_MOST_ITEMS) {
        return xo_fail(ctx, XO_LIMIT, "this state is past the limit of %d arrows", XO_MOST_ITEMS);
    }
    xo_move *arrow = XO_PUSH(run->moves->arrows);
    if (plain) {
        arrow->chance = *chance;
    } else {
        xo_number_set(&arrow->chance, chance);
    }
    bool ok = find_target(arrow, run->moves, node->children[1], run->frame);
    for (size_t i = 2; ok && i < node->count; i++) {
        ok = earn(&run->moves->of_arrows, node->children[i], run->frame);
    }
    arrow->earnings_end = run->moves->of_arrows.count;
    return ok;
}

static bool run_arrow(body_run *run, const xo_node *node) {
    xo_context *ctx = run->frame->ctx;
    gathering *group = run->group;
    group->first_arrow = group->first_arrow ? group->first_arrow : node;
    if (!node->children[0]) {
        const bool first = !group->else_arrow;
        group->else_arrow = node;
        return first || xo_fail(ctx, XO_INVALID, "an else arrow has already taken what is left") ||
               xo_cure(ctx, "give one of the two its chance");
    }
    if (node->children[0]->kind == XO_NODE_NUMBER) {
        return add_arrow(run, node, node->children[0]->number);
    }
    xo_number chance;
    xo_number_init(&chance);
    const bool ok =
        xo_evaluate_number(&chance, node->children[0], run->frame) && add_arrow(run, node, &chance);
    xo_number_clear(&chance);
    return ok;
}

/* The sum of the chances from that arrow on. Most are short fractions of few denominators, which
 * are added in words and cancelled once. */
static void add_chances(xo_number *total, const xo_moves *moves, size_t first,
                        const xo_context *ctx) {
    slong top = 0;
    slong bottom = 1;
    size_t i = first;
    for (; i < moves->arrows.count; i++) {
        const xo_number *chance = &moves->arrows.items[i].chance;
        const slong p = *fmpq_numref(chance->fraction);
        const slong q = *fmpq_denref(chance->fraction);
        if (chance->doubt || chance->step || (top | bottom | p | q) >= WORD(1) << 30) {
            break;
        }
        top = q == bottom ? top + p : top * q + p * bottom;
        bottom = q == bottom ? bottom : bottom * q;
    }
    if (top == bottom) {
        xo_number_set_si(total, 1);
    } else if (i == first + 1) {
        xo_number_set(total, &moves->arrows.items[first].chance);
    } else {
        fmpq_set_si(total->fraction, top, (ulong)bottom);
    }
    for (; i < moves->arrows.count; i++) {
        xo_number_add(total, total, &moves->arrows.items[i].chance, ctx);
    }
}

static bool refuse_total(const body_run *run, const gathering *group, const xo_number *total,
                         const char *fault, const char *cure) {
    xo_context *ctx = run->frame->ctx;
    xo_text name = {0};
    if (group->choice) {
        xo_text_format(&name, "choice %s in ", group->choice->name);
    }
    xo_text_add(&name, "state ");
    xo_write_call(&name, run->state->name, run->frame->slots, run->state->parameter_count);
    xo_failure_set(ctx, XO_INVALID, 0, "the chances of %s add up to %s, %s", name.bytes,
                   xo_brief(total).text, fault);
    xo_text_clear(&name);
    return xo_at(ctx, group->choice ? group->choice->span : run->state->span) ||
           xo_cure(ctx, "%s", cure);
}

/* Gives the else arrow what is left, or checks that nothing is. */
static bool complete(body_run *run, const gathering *group) {
    xo_context *ctx = run->frame->ctx;
    xo_number total, rest;
    xo_number_init(&total);
    add_chances(&total, run->moves, group->first, ctx);
    if (xo_number_is_one(&total) && total.step == 0) {
        return true;
    }
    xo_number_init(&rest);
    const slong top = *fmpq_numref(total.fraction);
    const slong bottom = *fmpq_denref(total.fraction);
    if (group->else_arrow && xo_number_is_short(&total) && !ctx->trace && top < bottom) {
        /* gcd(q - p, q) = gcd(p, q) = 1 */
        *rest.fraction = (fmpq){bottom - top, bottom};
        return add_arrow(run, group->else_arrow, &rest) || xo_at(ctx, group->else_arrow->span);
    }
    xo_number_complement(&rest, &total, ctx);
    int sign = 0;
    bool ok = (group->else_arrow ? find_sign_of_chance : xo_number_sign)(&sign, &rest, ctx);
    if (!ok && !group->else_arrow && xo_tracks(rest.doubt, ctx) &&
        xo_number_demand(&ok, &rest, XO_EQUAL, &XO_NUMBER_ZERO, ctx) && ok) {
        sign = 0;
    }
    if (!ok && !group->else_arrow && ctx->effort.continuous) {
        ok = true; /* the sum was exactly 1 at each trial point, and only the shape matters here */
    } else if (!ok && !group->else_arrow && rest.doubt != XO_ROUNDED) {
        ok = refuse_total(
            run, group, &total, "which cannot be shown to be exactly 1",
            rest.doubt & XO_VARIED
                ? "chances that are rounded or unknown need an else: write it for the last of them"
                : "irrational chances need an else: write it for the last of them");
    } else if (!ok) {
        ok =
            xo_imprecise(ctx, rest.doubt, "these chances add up too near 1 to tell what is left") ||
            xo_at(ctx, group->first_arrow->span);
    } else if (sign < 0) {
        ok = refuse_total(run, group, &total, "which is more than 1",
                          "check each chance against the source; a percentage needs its % sign");
    } else if (group->else_arrow) {
        ok = add_arrow(run, group->else_arrow, &rest) || xo_at(ctx, group->else_arrow->span);
    } else if (sign > 0) {
        ok = refuse_total(run, group, &total, "not 1",
                          group->first_arrow ? "check each chance, or give the rest to: else -> ..."
                                             : "give it arrows, or write stop where play ends");
    }
    xo_number_clear(&rest);
    xo_number_clear(&total);
    return ok;
}

static xo_offer *add_option(xo_moves *moves, const xo_node *choice) {
    xo_offer *option = XO_PUSH(moves->options);
    option->node = choice;
    option->arrows_end = moves->arrows.count;
    option->earnings_end = moves->of_options.count;
    return option;
}

static bool label_option(xo_offer *option, xo_frame *frame) {
    const xo_node *choice = option->node;
    xo_list *arguments = choice->count > 1 ? xo_value_make_list(&option->arguments) : NULL;
    bool ok = true;
    for (size_t i = 1; ok && i < choice->count; i++) {
        xo_value argument = {0};
        ok = xo_evaluate(&argument, choice->children[i], frame) &&
             xo_list_push(arguments, &argument, frame->ctx);
        xo_value_clear(&argument);
    }
    return ok;
}

static bool run_choice(body_run *run, const xo_node *node) {
    gathering *outer = run->group;
    gathering group = {.choice = node, .first = run->moves->arrows.count};
    const size_t earnings = run->moves->of_options.count;
    run->group = &group;
    bool ok = run_statement(run, node->children[0]);
    if (ok && group.first_arrow) {
        ok = complete(run, &group) && label_option(add_option(run->moves, node), run->frame);
    } else {
        truncate_earnings(&run->moves->of_options, earnings);
    }
    run->group = outer;
    return ok;
}

typedef struct {
    body_run *run;
    const xo_node *statement;
} repetition;

static bool repeat(xo_value *item, void *data, xo_frame *frame) {
    (void)item;
    (void)frame;
    const repetition *loop = data;
    return run_statement(loop->run, loop->statement);
}

/* A reward before a stop may be meant to count there, or only in the states that go on. After
 * arrows that leave some chance over, a stop may be meant to take just that. */
static bool run_stop(body_run *run) {
    xo_context *ctx = run->frame->ctx;
    const xo_moves *moves = run->moves;
    run->stopped = true;
    for (size_t i = 0; i < moves->of_state.count; i++) {
        const xo_earning *earning = &moves->of_state.items[i];
        const char *name = run->frame->evaluator->sheet->rewards.items[earning->reward];
        if (!xo_number_is_zero(&earning->amount)) {
            return xo_fail(ctx, XO_INVALID,
                           "the reward %s comes before this stop, where play earns nothing",
                           name) ||
                   xo_cure(ctx,
                           "to earn it, put it on the arrow that leads here, as in: 1/2 -> %s, %s "
                           "+= 100; if it is only for states that go on, move the stop above it",
                           run->state->name, name);
        }
    }
    xo_number total;
    xo_number_init(&total);
    add_chances(&total, moves, 0, ctx);
    const bool leaves_some = !xo_number_is_one(&total);
    xo_number_clear(&total);
    return moves->arrows.count == 0 || moves->options.count > 0 || run->group->else_arrow ||
           !leaves_some ||
           xo_fail(ctx, XO_INVALID, "this stop would also cancel the arrows before it") ||
           xo_cure(ctx, "write else -> stop to end play when no other arrow is taken, or move the "
                        "stop above the arrows");
}

static bool run_node(body_run *run, const xo_node *node) {
    xo_frame *frame = run->frame;
    bool ok = true;
    bool truth = false;
    switch (node->kind) {
    case XO_NODE_BLOCK:
        for (size_t i = 0; ok && !run->stopped && i < node->count; i++) {
            ok = run_statement(run, node->children[i]);
        }
        return ok;
    case XO_NODE_IF:
        return xo_evaluate_truth(&truth, node->children[0], frame) &&
               ((!truth && node->count < 3) || run_statement(run, node->children[truth ? 1 : 2]));
    case XO_NODE_LOOP:
        return xo_each_turn(
            node,
            &(xo_visitor){repeat, &(repetition){run, node->children[0]}, .most = XO_MOST_ITEMS},
            frame);
    case XO_NODE_LET:
        xo_value_clear(&frame->slots[node->index]);
        return xo_evaluate(&frame->slots[node->index], node->children[0], frame);
    case XO_NODE_EARN:
        return earn(run->group->choice ? &run->moves->of_options : &run->moves->of_state, node,
                    frame);
    case XO_NODE_ARROW:
        return run_arrow(run, node);
    case XO_NODE_CHOICE:
        return run_choice(run, node);
    default:
        return run_stop(run);
    }
}

static bool run_statement(body_run *run, const xo_node *node) {
    return run_node(run, node) || xo_at(run->frame->ctx, node->span);
}

bool xo_moves_find(xo_moves *moves, const xo_definition *state, xo_frame *frame) {
    empty(moves);
    gathering group = {0};
    body_run run = {.moves = moves, .state = state, .frame = frame, .group = &group};
    const bool wary = xo_tracker_be_wary(false, frame->ctx);
    bool ok = run_statement(&run, state->body.root);
    xo_tracker_be_wary(wary, frame->ctx);
    if (!ok) {
        xo_failure_within_call(frame->ctx, state, frame->slots);
    } else if (run.stopped) {
        empty(moves);
    } else if (moves->options.count == 0) {
        ok = complete(&run, &group);
        add_option(moves, NULL);
    } else if (group.first_arrow) {
        ok = xo_fail_at(frame->ctx, group.first_arrow->span,
                        "this arrow stands outside the choices of state %s", state->name) ||
             xo_cure(frame->ctx, "move it into each choice, or into a choice of its own");
    }
    return ok;
}

#include "lang/machine/inputs.h"

#include "lang/figure/verdict.h"
#include "numeric/tracker.h"

void xo_figure_side(xo_box_side *side, const xo_figure *figure) {
    *side = (xo_box_side){{0, 1}, {0, 1}, {0, 1}};
    xo_figure_reach(&side->high, figure);
    fmpq_set(&side->nominal, figure->size);
    fmpq_sub(&side->low, figure->size, &side->high);
    fmpq_add(&side->high, figure->size, &side->high);
}

void xo_box_side_clear(xo_box_side *side) {
    fmpq_clear(&side->low);
    fmpq_clear(&side->nominal);
    fmpq_clear(&side->high);
}

static size_t find_input(const xo_input_box *box, xo_input input, const xo_box_side *side) {
    size_t i = 0;
    for (; i < box->inputs.count; i++) {
        if (box->inputs.items[i].site == input.site && box->inputs.items[i].turn == input.turn &&
            fmpq_equal(&box->sides.items[i].low, &side->low) &&
            fmpq_equal(&box->sides.items[i].high, &side->high)) {
            break;
        }
    }
    return i;
}

static slong count_turn(const xo_input_site *site, xo_frame *frame) {
    if (site->turn_slot == XO_ABSENT) {
        return site->turn;
    }
    xo_value *counter = &frame->slots[site->turn_slot];
    const slong turn = counter->kind == XO_VALUE_EMPTY ? 0 : *fmpq_numref(counter->number.fraction);
    xo_value_make_integer(counter, turn + 1);
    return turn;
}

bool xo_input_value(xo_number *out, const xo_node *call, const xo_box_side *side, xo_frame *frame) {
    xo_input_box *box = frame->evaluator->box;
    const xo_input_site *site = &frame->evaluator->sheet->input_sites.items[call->index];
    const xo_input input = {call, call->index, count_turn(site, frame), site->figure, site->name};
    xo_number_set_fmpq(out, &side->nominal);
    if (!box || fmpq_equal(&side->low, &side->high)) {
        return true;
    }
    const size_t found = find_input(box, input, side);
    if (found == XO_MOST_INPUTS) {
        return xo_fail(frame->ctx, XO_LIMIT,
                       "this rests on more than the limit of %d rounded inputs", XO_MOST_INPUTS) ||
               xo_cure(frame->ctx, "take those that matter least as exact");
    }
    if (found == box->inputs.count) {
        *XO_PUSH(box->inputs) = input;
        xo_box_side *copy = XO_PUSH(box->sides);
        fmpq_set(&copy->low, &side->low);
        fmpq_set(&copy->nominal, &side->nominal);
        fmpq_set(&copy->high, &side->high);
        box->function.sides = box->sides.items;
    } else if (found < box->function.count) {
        xo_number_set(out, &box->values[found]);
    }
    return true;
}

static bool evaluate_at(xo_number *out, const xo_number *inputs, void *data, xo_context *ctx) {
    xo_input_box *box = data;
    xo_evaluator *evaluator = box->evaluator;
    xo_input_box *outer = evaluator->box;
    const slong turns = ctx->turns;
    box->values = inputs;
    evaluator->box = box;
    xo_variant_begin(evaluator);
    const bool ok = box->compute(out, box->data, ctx);
    xo_variant_end(evaluator);
    evaluator->box = outer;
    ctx->turns = turns;
    return ok && (box->function.count == 0 || box->function.count == box->inputs.count ||
                  xo_fail(ctx, XO_UNDECIDED, "the inputs are not all known"));
}

bool xo_box_run(xo_input_box *box, bool (*task)(xo_input_box *, void *, xo_context *), void *data) {
    xo_context *ctx = box->evaluator->ctx;
    box->function.value = evaluate_at;
    box->function.data = box;
    xo_number_init(&box->nominal);
    bool ok = xo_box_value(&box->nominal, &box->function, NULL, ctx);
    for (bool again = ok && box->inputs.count > 0; again;) {
        box->function.count = box->inputs.count;
        ok = task(box, data, ctx);
        again =
            box->function.count < box->inputs.count && (ok || ctx->failure.status != XO_STOPPED);
    }
    return ok;
}

void xo_box_clear(xo_input_box *box) {
    for (size_t i = 0; i < box->sides.count; i++) {
        xo_box_side_clear(&box->sides.items[i]);
    }
    xo_free(box->sides.items);
    xo_free(box->inputs.items);
    xo_number_clear(&box->nominal);
}

/* ---- Names ---- */

void xo_input_write_name(xo_text *text, const xo_input_box *box, size_t input) {
    const xo_input *it = &box->inputs.items[input];
    const xo_input_site *site = &box->evaluator->sheet->input_sites.items[it->site];
    if (it->name) {
        xo_text_add(text, it->name);
        if (site->turn_slot != XO_ABSENT) {
            xo_text_format(text, "[%ld]", it->turn);
        }
    } else if (it->call->builtin->variation == XO_IS_ROUNDED) {
        xo_input_write_value(text, box, input, &box->sides.items[input].nominal);
    } else {
        xo_text_add(text, "between(");
        xo_input_write_value(text, box, input, &box->sides.items[input].low);
        xo_text_add(text, ", ");
        xo_input_write_value(text, box, input, &box->sides.items[input].high);
        xo_text_add(text, ")");
    }
}

void xo_input_write_value(xo_text *text, const xo_input_box *box, size_t input,
                          const fmpq_t value) {
    xo_figure_write_size(text, box->inputs.items[input].figure, value);
}

/* ---- Certificates: docs/reference/certificates/ranges.md ---- */

/* An exact value would let an engine take two inputs that happen to be equal for the same number,
 * so a function that is to be bounded gets tiny balls. */
static bool record_at(xo_number *out, xo_number *inputs, xo_input_box *box, const fmpq *point,
                      xo_context *ctx) {
    for (size_t i = 0; i < box->function.count; i++) {
        const xo_box_side *side = &box->sides.items[i];
        const fmpq *at = point ? &point[i] : &side->nominal;
        xo_number_set_fmpq(&inputs[i], at);
        if (!point) {
            arb_t ball;
            arb_init(ball);
            arb_set_fmpq(ball, at, ctx->effort.precision);
            xo_number_set_fmpq(&inputs[i], &side->high);
            fmpq_sub(inputs[i].fraction, inputs[i].fraction, &side->low);
            arb_add_error_2exp_si(ball, (slong)fmpz_bits(fmpq_numref(inputs[i].fraction)) -
                                            (slong)fmpz_bits(fmpq_denref(inputs[i].fraction)) -
                                            ctx->effort.precision);
            xo_number_set_ball(&inputs[i], ball, XO_IRRATIONAL, ctx);
            arb_clear(ball);
        }
        xo_text line = {0};
        xo_text name = {0};
        xo_input_write_name(&name, box, i);
        xo_text_format(&line, "allowed %zu", ctx->trace->steps.count);
        xo_trace_quote(&line, name.bytes);
        const fmpq *const words[] = {&side->low, &side->high, at};
        for (size_t j = 0; j < XO_COUNT(words); j++) {
            xo_text_add(&line, " ");
            xo_text_add_fmpq(&line, words[j]);
        }
        xo_trace_number(&inputs[i], &line, ctx);
        xo_text_clear(&name);
    }
    const bool continuous = ctx->effort.continuous;
    ctx->effort.continuous = !point;
    const bool ok = evaluate_at(out, inputs, box, ctx);
    ctx->effort.continuous = continuous;
    return ok;
}

bool xo_box_record_point(xo_number *out, xo_input_box *box, const fmpq *point, xo_context *ctx) {
    xo_number *inputs = xo_numbers_new(box->function.count);
    const bool ok = record_at(out, inputs, box, point, ctx);
    xo_numbers_free(inputs, box->function.count);
    return ok;
}

bool xo_box_record_bound(xo_number *out, xo_input_box *box, const xo_box_search *search,
                         bool greatest, xo_context *ctx) {
    const size_t count = box->function.count;
    xo_number *inputs = xo_numbers_new(count + 1);
    fmpq_t bound;
    fmpq_init(bound);
    ctx->unrecorded++;
    bool ok = xo_box_bounds(out, bound, search, ctx);
    ctx->unrecorded--;
    const bool followed = ok && record_at(&inputs[count], inputs, box, NULL, ctx);
    ok = followed || (ok && ctx->failure.status != XO_STOPPED);
    xo_text line = {0};
    xo_text_format(&line, "extreme %s ", greatest ? "greatest" : "least");
    xo_text_add_fmpq(&line, bound);
    if (followed) {
        xo_trace_operand(&line, &inputs[count], ctx);
    } else {
        xo_text_add(&line, " _");
    }
    for (size_t i = 0; ok && i < count; i++) {
        xo_text_format(&line, " $%d ", inputs[i].step);
        xo_text_add_fmpq(&line, &xo_box_best(search)[i]);
    }
    xo_trace_number(out, &line, ctx);
    fmpq_clear(bound);
    xo_numbers_free(inputs, count + 1);
    return ok;
}

bool xo_box_find_extreme(xo_number *out, xo_input_box *box, bool greatest, xo_context *ctx) {
    xo_box_search *search = xo_box_search_new(&box->function, greatest);
    const bool ok = xo_box_extreme(out, search, ctx) &&
                    (!xo_tracing(ctx) || xo_box_record_bound(out, box, search, greatest, ctx));
    xo_box_search_free(search);
    return ok;
}

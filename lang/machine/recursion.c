#include "lang/machine/recursion.h"

#include "models/analysis/analysis.h"
#include "models/analysis/recurrence.h"
#include "numeric/tracker.h"

/* A definition as a sequence in one of its parameters. */
typedef struct xo_recursion {
    xo_recurrence sequence;
    uint32_t definition;
    const xo_frame *call; /* that has the other arguments */
    size_t index;
    xo_body_runner run;
    const struct xo_recursion *outer;
} xo_recursion;

static const xo_definition *definition_of(uint32_t definition, const xo_frame *call) {
    return &call->evaluator->sheet->definitions.items[definition];
}

/* The first argument that varies, or their number if none does. */
static size_t varied_argument(uint32_t definition, const xo_frame *call) {
    size_t i = 0;
    while (i < definition_of(definition, call)->parameter_count &&
           !(call->slots[i].kind == XO_VALUE_NUMBER &&
             xo_tracks(call->slots[i].number.doubt, call->ctx))) {
        i++;
    }
    return i;
}

static bool calls_itself(const xo_node *node, uint32_t definition) {
    bool found = node->kind == XO_NODE_DEFINED && node->index == definition;
    for (size_t i = 0; !found && i < node->count; i++) {
        found = node->children[i] && calls_itself(node->children[i], definition);
    }
    return found;
}

bool xo_is_followed_recursion(uint32_t definition, const xo_frame *call) {
    const xo_definition *source = definition_of(definition, call);
    return xo_is_analysing(call->ctx) &&
           varied_argument(definition, call) < source->parameter_count &&
           calls_itself(source->body.root, definition);
}

static bool term_at(xo_number *out, const xo_number *index, void *data, xo_context *ctx) {
    (void)ctx;
    const xo_recursion *it = data;
    const xo_definition *source = definition_of(it->definition, it->call);
    xo_evaluator *evaluator = it->call->evaluator;
    xo_variant_begin(evaluator);
    xo_frame frame;
    xo_frame_init(&frame, evaluator, &source->body);
    for (size_t i = 0; i < source->parameter_count; i++) {
        if (i == it->index) {
            xo_number_set(xo_value_make_number(&frame.slots[i]), index);
        } else {
            xo_value_copy(&frame.slots[i], &it->call->slots[i]);
        }
    }
    const bool ok = it->run(out, source->body.root, &frame);
    xo_frame_clear(&frame);
    xo_variant_end(evaluator);
    return ok;
}

static bool keeps_other_arguments(const xo_recursion *it, const xo_frame *call) {
    bool same = true;
    for (size_t i = 0; same && i < definition_of(it->definition, call)->parameter_count; i++) {
        bool equal = false;
        same =
            i == it->index ||
            (!xo_value_doubt(&call->slots[i]) && !xo_value_doubt(&it->call->slots[i]) &&
             xo_values_relate(&equal, &call->slots[i], XO_EQUAL, &it->call->slots[i], call->ctx) &&
             equal);
    }
    return same && call->slots[it->index].kind == XO_VALUE_NUMBER;
}

bool xo_follow_recursion(xo_value *out, uint32_t definition, const xo_frame *call,
                         xo_body_runner run) {
    xo_evaluator *evaluator = call->evaluator;
    xo_number *value = xo_value_make_number(out);
    for (const xo_recursion *it = evaluator->recursion; it; it = it->outer) {
        if (it->definition == definition) {
            return keeps_other_arguments(it, call)
                       ? xo_recurrence_earlier(value, &it->sequence, &call->slots[it->index].number,
                                               call->ctx)
                       : xo_fail(call->ctx, XO_UNDECIDED, "two of its arguments change");
        }
    }
    xo_recursion it = {{definition_of(definition, call)->name, term_at, &it, NULL},
                       definition,
                       call,
                       varied_argument(definition, call),
                       run,
                       evaluator->recursion};
    evaluator->recursion = &it;
    const bool ok =
        xo_recurrence_solve(value, &it.sequence, &call->slots[it.index].number, call->ctx);
    evaluator->recursion = it.outer;
    return ok;
}

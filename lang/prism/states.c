#include "lang/prism/states.h"

#include "exact/guard.h"

enum { WORD_BITS = 64 };

void xo_pm_store_init(xo_pm_store *store, const xo_pm_model *model) {
    *store = (xo_pm_store){
        .model = model, .fields = XO_NEW(xo_pm_field, model->variables.count + 1), .width = 1};
    unsigned used = 0;
    for (size_t i = 0; i < model->variables.count; i++) {
        const xo_pm_variable *variable = &model->variables.items[i];
        const uint64_t span = (uint64_t)variable->high - (uint64_t)variable->low;
        const unsigned spare = (unsigned)__builtin_clzll(span | 1);
        if (used > spare) {
            store->width++;
            used = 0;
        }
        store->fields[i] =
            (xo_pm_field){store->width - 1, used, UINT64_MAX >> spare, variable->low};
        used += WORD_BITS - spare;
    }
}

void xo_pm_store_clear(xo_pm_store *store) {
    xo_free(store->fields);
    xo_free(store->words.items);
    xo_index_clear(&store->index);
}

/* Fails unless the limit allows that many more states. */
static bool store_has_room(const xo_pm_store *store, double more, xo_context *ctx) {
    return store->count + more <= XO_MOST_STATES ||
           xo_fail(ctx, XO_LIMIT, "the model has more than the limit of %d states",
                   XO_MOST_STATES) ||
           xo_cure(ctx, "try smaller constants or narrower ranges");
}

typedef struct {
    const xo_pm_store *store;
    const uint64_t *packed;
} state_key;

static bool is_state(const void *key, uint32_t state) {
    const state_key *wanted = key;
    const uint64_t *stored = xo_pm_packed(wanted->store, state);
    for (size_t i = 0; i < wanted->store->width; i++) {
        if (stored[i] != wanted->packed[i]) {
            return false;
        }
    }
    return true;
}

bool xo_pm_store_find(uint32_t *state, xo_pm_store *store, const uint64_t *packed,
                      xo_context *ctx) {
    const uint64_t hash = xo_pm_hash(store, packed);
    *state = xo_index_find(&store->index, hash, is_state, &(state_key){store, packed});
    if (*state != XO_ABSENT) {
        return true;
    }
    if (!store_has_room(store, 1, ctx)) {
        return false;
    }
    for (size_t i = 0; i < store->width; i++) {
        *XO_PUSH(store->words) = packed[i];
    }
    *state = store->count++;
    xo_index_add(&store->index, hash, *state);
    return true;
}

static slong value_of(const xo_pm_field *field, const uint64_t *packed) {
    return field->low + (slong)xo_pm_offset(field, packed);
}

xo_value *xo_pm_slots_new(const xo_pm_model *model) {
    const size_t count = model->variables.count;
    xo_value *slots = XO_NEW(xo_value, count + XO_PM_LABEL_SLOTS);
    for (size_t i = 0; i < count + XO_PM_LABEL_SLOTS; i++) {
        if (i < count && model->variables.items[i].type == XO_PM_INT) {
            xo_value_make_integer(&slots[i], 0);
        } else {
            xo_value_make_truth(&slots[i], false);
        }
    }
    return slots;
}

void xo_pm_unpack(xo_frame *frame, const xo_pm_store *store, uint32_t state) {
    const uint64_t *packed = xo_pm_packed(store, state);
    const xo_pm_field *end = store->fields + store->model->variables.count;
    xo_value *slot = frame->slots;
    for (const xo_pm_field *field = store->fields; field < end; field++) {
        xo_pm_set(slot++, value_of(field, packed));
    }
}

void xo_pm_name_state(xo_text *text, const void *data, uint32_t state) {
    const xo_pm_store *store = data;
    xo_text_add(text, "(");
    for (size_t i = 0; i < store->model->variables.count; i++) {
        const xo_pm_variable *variable = &store->model->variables.items[i];
        const slong value = value_of(&store->fields[i], xo_pm_packed(store, state));
        xo_text_format(text, "%s%s=", i ? "," : "", variable->name);
        if (variable->type == XO_PM_BOOL) {
            xo_text_add(text, value ? "true" : "false");
        } else {
            xo_text_format(text, "%ld", value);
        }
    }
    xo_text_add(text, ")");
}

/* The initial states are found by halving a box of values, and dropping each part in which
 * interval arithmetic shows that the condition is false. */

/* Bounds on a number, or on a truth as 0 or 1. WORD_MIN and WORD_MAX stand for the infinities. */
typedef struct {
    slong low, high;
} range;

static const range ANY_NUMBER = {WORD_MIN, WORD_MAX};

typedef struct {
    xo_pm_store *store;
    xo_frame *frame; /* it holds the lowest values of the box */
    range *ranges;   /* of the variables */
    uint64_t *packed;
    size_t dropped; /* boxes */
} search;

static range negated(range truth) {
    return (range){!truth.high, !truth.low};
}

static range below(range a, range b) {
    return (range){a.high < b.low, a.low < b.high};
}

static range either(range a, range b) {
    return (range){a.low || b.low, a.high || b.high};
}

static range compared(range a, xo_relation relation, range b) {
    switch (relation) {
    case XO_LESS:
        return below(a, b);
    case XO_AT_MOST:
        return negated(below(b, a));
    case XO_EQUAL:
        return negated(either(below(a, b), below(b, a)));
    case XO_UNEQUAL:
        return either(below(a, b), below(b, a));
    case XO_AT_LEAST:
        return negated(below(a, b));
    default:
        return below(b, a);
    }
}

/* The ends that are added lie within 2^62 of 0, so no sum overflows or is taken for an infinity. */
static range added(range a, int sign, range b) {
    if (FLINT_MIN(a.low, b.low) < COEFF_MIN || FLINT_MAX(a.high, b.high) > COEFF_MAX) {
        return ANY_NUMBER;
    }
    return sign > 0 ? (range){a.low + b.low, a.high + b.high}
                    : (range){a.low - b.high, a.high - b.low};
}

static range bounds(const search *box, const xo_node *node);

static range bounds_of_if(const search *box, xo_node *const *children) {
    const range test = bounds(box, children[0]);
    if (test.low == test.high) {
        return bounds(box, children[test.low ? 1 : 2]);
    }
    const range a = bounds(box, children[1]);
    const range b = bounds(box, children[2]);
    return (range){FLINT_MIN(a.low, b.low), FLINT_MAX(a.high, b.high)};
}

static range bounds_of_number(const xo_number *x) {
    const fmpz value = *fmpq_numref(x->fraction);
    return xo_number_is_whole(x) && !COEFF_IS_MPZ(value) ? (range){value, value} : ANY_NUMBER;
}

/* Every kind of node that gives a truth has a case. */
static range bounds(const search *box, const xo_node *node) {
    xo_node *const *children = node->children;
    switch (node->kind) {
    case XO_NODE_NUMBER:
        return bounds_of_number(node->number);
    case XO_NODE_TRUTH:
        return (range){node->index, node->index};
    case XO_NODE_LOCAL:
        return box->ranges[node->index];
    case XO_NODE_NOT:
        return negated(bounds(box, children[0]));
    case XO_NODE_AND:
        return negated(
            either(negated(bounds(box, children[0])), negated(bounds(box, children[1]))));
    case XO_NODE_OR:
        return either(bounds(box, children[0]), bounds(box, children[1]));
    case XO_NODE_COMPARE:
        return compared(bounds(box, children[0]), children[1]->relation, bounds(box, children[1]));
    case XO_NODE_ADD:
    case XO_NODE_SUBTRACT:
        return added(bounds(box, children[0]), node->kind == XO_NODE_ADD ? 1 : -1,
                     bounds(box, children[1]));
    case XO_NODE_IF:
        return bounds_of_if(box, children);
    default:
        return ANY_NUMBER;
    }
}

/* Narrows the bounds on a condition, from (1, 1), by running its leading conjuncts as far as they
 * read only variables before `open`. This prunes where intervals say nothing, as on mod(x, 2) = 0.
 */
static bool run_leading(range *truth, const search *box, const xo_node *node, size_t open) {
    if (!truth->low) {
        return true;
    }
    if (node->kind == XO_NODE_AND) {
        return run_leading(truth, box, node->children[0], open) &&
               run_leading(truth, box, node->children[1], open);
    }
    if (xo_pm_variables_read(node).last >= (slong)open) {
        truth->low = false;
        return true;
    }
    bool holds = false;
    const bool ok = xo_evaluate_truth(&holds, node, box->frame);
    *truth = (range){holds, holds};
    return ok;
}

static void set_range(const search *box, size_t variable, slong low, slong high) {
    box->ranges[variable] = (range){low, high};
    xo_pm_set(&box->frame->slots[variable], low);
}

static bool add_lowest(const search *box) {
    memset(box->packed, 0, box->store->width * sizeof *box->packed);
    for (size_t i = 0; i < box->store->model->variables.count; i++) {
        const xo_pm_field *field = &box->store->fields[i];
        box->packed[field->word] |= (uint64_t)(box->ranges[i].low - field->low) << field->shift;
    }
    uint32_t state = 0;
    return xo_pm_store_find(&state, box->store, box->packed, box->frame->ctx);
}

static bool drop_box(search *box) {
    xo_context *ctx = box->frame->ctx;
    return ++box->dropped <= XO_MOST_STATES ||
           xo_fail(ctx, XO_LIMIT, "more than the limit of %d states were tried in vain for init",
                   XO_MOST_STATES) ||
           xo_cure(ctx, "narrow the ranges, or begin the condition with bounds such as x<=10") ||
           xo_at(ctx, box->store->model->initial->span);
}

/* The variables before `open` have one value each. */
static bool add_box(search *box, size_t open, bool certain) {
    const xo_pm_model *model = box->store->model;
    xo_context *ctx = box->frame->ctx;
    const range *ranges = box->ranges;
    while (open < model->variables.count && ranges[open].low == ranges[open].high) {
        open++;
    }
    if (!xo_work(ctx, 1) || !xo_stack_has_room(ctx)) {
        return false;
    }
    if (!certain) {
        const range truth = bounds(box, model->initial);
        range leading = {truth.high, truth.high};
        if (!run_leading(&leading, box, model->initial, open)) {
            return false;
        }
        if (!leading.high) {
            return drop_box(box);
        }
        certain = truth.low || leading.low;
        double size = 1;
        for (size_t i = open; certain && i < model->variables.count; i++) {
            size *= (double)(ranges[i].high - ranges[i].low) + 1;
        }
        if (certain && !store_has_room(box->store, size, ctx)) {
            return xo_at(ctx, model->initial->span);
        }
    }
    if (open == model->variables.count) {
        return add_lowest(box);
    }
    const range whole = ranges[open];
    const slong middle = whole.low + (whole.high - whole.low) / 2;
    set_range(box, open, whole.low, middle);
    bool ok = add_box(box, open, certain);
    set_range(box, open, middle + 1, whole.high);
    ok = ok && add_box(box, open, certain);
    set_range(box, open, whole.low, whole.high);
    return ok;
}

bool xo_pm_store_initial(xo_pm_store *store, xo_frame *frame) {
    const xo_pm_model *model = store->model;
    search box = {store, frame, XO_NEW(range, model->variables.count + 1),
                  .packed = XO_NEW(uint64_t, store->width)};
    for (size_t i = 0; i < model->variables.count; i++) {
        const xo_pm_variable *variable = &model->variables.items[i];
        set_range(&box, i, model->initial ? variable->low : variable->initial, variable->high);
    }
    const bool ok = model->initial
                        ? add_box(&box, 0, false) &&
                              (store->count > 0 || xo_fail_at(frame->ctx, model->initial->span,
                                                              "no state meets the init condition"))
                        : add_lowest(&box);
    xo_free(box.ranges);
    xo_free(box.packed);
    return ok;
}

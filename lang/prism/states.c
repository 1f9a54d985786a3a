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
        store->fields[i] = (xo_pm_field){store->width - 1, used, UINT64_MAX >> spare};
        used += WORD_BITS - spare;
    }
}

void xo_pm_store_clear(xo_pm_store *store) {
    xo_free(store->fields);
    xo_free(store->words.items);
    xo_index_clear(&store->index);
}

bool xo_pm_store_has_room(const xo_pm_store *store, double more, xo_context *ctx) {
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
    const size_t width = wanted->store->width;
    return memcmp(&wanted->store->words.items[state * width], wanted->packed,
                  width * sizeof(uint64_t)) == 0;
}

bool xo_pm_store_find(uint32_t *state, xo_pm_store *store, const uint64_t *packed,
                      xo_context *ctx) {
    uint64_t hash = 0;
    for (size_t i = 0; i < store->width; i++) {
        hash = xo_hash_mix(hash, packed[i]);
    }
    *state = xo_index_find(&store->index, hash, is_state, &(state_key){store, packed});
    if (*state != XO_ABSENT) {
        return true;
    }
    if (!xo_pm_store_has_room(store, 1, ctx)) {
        return false;
    }
    for (size_t i = 0; i < store->width; i++) {
        *XO_PUSH(store->words) = packed[i];
    }
    *state = store->count++;
    xo_index_add(&store->index, hash, *state);
    return true;
}

static slong value_of(const xo_pm_store *store, uint32_t state, size_t variable) {
    const xo_pm_field *field = &store->fields[variable];
    const uint64_t word = store->words.items[state * store->width + field->word];
    return (slong)((word >> field->shift & field->mask) +
                   (uint64_t)store->model->variables.items[variable].low);
}

void xo_pm_unpack(slong *values, const xo_pm_store *store, uint32_t state) {
    for (size_t i = 0; i < store->model->variables.count; i++) {
        values[i] = value_of(store, state, i);
    }
}

void xo_pm_name_state(xo_text *text, const void *data, uint32_t state) {
    const xo_pm_store *store = data;
    xo_text_add(text, "(");
    for (size_t i = 0; i < store->model->variables.count; i++) {
        const xo_pm_variable *variable = &store->model->variables.items[i];
        const slong value = value_of(store, state, i);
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

typedef struct {
    slong low, high;
} range;

typedef struct {
    xo_pm_store *store;
    xo_pm_machine *machine; /* its values are the box's lowest */
    slong *highest;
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

static range unknown(const xo_pm_expr *expr) {
    return expr->type == XO_PM_BOOL ? (range){0, 1} : (range){WORD_MIN, WORD_MAX};
}

static range joined(const xo_pm_expr *expr, range a, range b) {
    range sum;
    switch (expr->kind) {
    case XO_PM_AND:
        return negated(either(negated(a), negated(b)));
    case XO_PM_OR:
        return either(a, b);
    case XO_PM_IMPLIES:
        return either(negated(a), b);
    case XO_PM_IFF:
        return compared(a, XO_EQUAL, b);
    case XO_PM_COMPARE:
        return compared(a, expr->relation, b);
    case XO_PM_ADD:
        return __builtin_add_overflow(a.low, b.low, &sum.low) ||
                       __builtin_add_overflow(a.high, b.high, &sum.high)
                   ? unknown(expr)
                   : sum;
    case XO_PM_SUBTRACT:
        return __builtin_sub_overflow(a.low, b.high, &sum.low) ||
                       __builtin_sub_overflow(a.high, b.low, &sum.high)
                   ? unknown(expr)
                   : sum;
    default:
        return unknown(expr);
    }
}

static range bounds(const search *box, const xo_pm_expr *expr) {
    if (expr->kind == XO_PM_WHOLE) {
        return (range){expr->whole, expr->whole};
    }
    if (expr->kind == XO_PM_VARIABLE) {
        return (range){box->machine->values[expr->whole], box->highest[expr->whole]};
    }
    if (expr->kind == XO_PM_NOT) {
        return negated(bounds(box, expr->operands[0]));
    }
    const xo_pm_expr *left = expr->operands[0];
    const xo_pm_expr *right = expr->operands[1];
    if (!right || left->type == XO_PM_REAL || right->type == XO_PM_REAL) {
        return unknown(expr);
    }
    const range first = bounds(box, left);
    const range second = bounds(box, right);
    if (expr->kind == XO_PM_IF) {
        if (first.low != first.high) {
            const range third = bounds(box, expr->operands[2]);
            return (range){FLINT_MIN(second.low, third.low), FLINT_MAX(second.high, third.high)};
        }
        return first.low ? second : bounds(box, expr->operands[2]);
    }
    return joined(expr, first, second);
}

/* Whether the leading parts of a conjunction, as far as they read only variables before `open`,
 * hold. This prunes where bounds say nothing, as on mod(x, 2) = 0. */
static bool may_hold(const search *box, const xo_pm_expr *expr, size_t open, bool *blocked) {
    if (expr->kind == XO_PM_AND) {
        return may_hold(box, expr->operands[0], open, blocked) &&
               may_hold(box, expr->operands[1], open, blocked);
    }
    *blocked = *blocked || xo_pm_variables_read(expr).last >= (slong)open;
    return *blocked || xo_pm_whole(box->machine, expr);
}

static bool add_lowest(const search *box) {
    const xo_pm_model *model = box->store->model;
    memset(box->packed, 0, box->store->width * sizeof *box->packed);
    for (size_t i = 0; i < model->variables.count; i++) {
        xo_pm_repack(box->packed, box->store, i, model->variables.items[i].low,
                     box->machine->values[i]);
    }
    uint32_t state = 0;
    return xo_pm_store_find(&state, box->store, box->packed, box->machine->ctx);
}

static bool drop_box(search *box) {
    xo_context *ctx = box->machine->ctx;
    return ++box->dropped <= XO_MOST_STATES ||
           xo_fail(ctx, XO_LIMIT, "more than the limit of %d states were tried in vain for init",
                   XO_MOST_STATES) ||
           xo_cure(ctx, "narrow the ranges, or begin the condition with bounds such as x<=10") ||
           xo_at(ctx, box->store->model->initial->span);
}

/* The variables before `open` have one value each. */
static bool add_box(search *box, size_t open, bool certain) {
    const xo_pm_model *model = box->store->model;
    xo_context *ctx = box->machine->ctx;
    slong *lowest = box->machine->values;
    while (open < model->variables.count && lowest[open] == box->highest[open]) {
        open++;
    }
    if (!xo_work(ctx, 1) || !xo_stack_has_room(ctx)) {
        return false;
    }
    if (!certain) {
        const range truth = bounds(box, model->initial);
        bool blocked = false;
        const bool possible = truth.high && may_hold(box, model->initial, open, &blocked);
        if (!possible || box->machine->failed) {
            return !box->machine->failed && drop_box(box);
        }
        certain = truth.low || !blocked;
        double size = 1;
        for (size_t i = open; certain && i < model->variables.count; i++) {
            size *= (double)((ulong)box->highest[i] - (ulong)lowest[i]) + 1;
        }
        if (certain && !xo_pm_store_has_room(box->store, size, ctx)) {
            return xo_at(ctx, model->initial->span);
        }
    }
    if (open == model->variables.count) {
        return add_lowest(box);
    }
    const range whole = {lowest[open], box->highest[open]};
    const slong middle = whole.low + (slong)(((ulong)whole.high - (ulong)whole.low) / 2);
    box->highest[open] = middle;
    bool ok = add_box(box, open, certain);
    lowest[open] = middle + 1;
    box->highest[open] = whole.high;
    ok = ok && add_box(box, open, certain);
    lowest[open] = whole.low;
    return ok;
}

bool xo_pm_store_initial(xo_pm_store *store, xo_pm_machine *machine) {
    const xo_pm_model *model = store->model;
    search box = {store, machine, XO_NEW(slong, model->variables.count + 1),
                  .packed = XO_NEW(uint64_t, store->width)};
    for (size_t i = 0; i < model->variables.count; i++) {
        const xo_pm_variable *variable = &model->variables.items[i];
        machine->values[i] = model->initial ? variable->low : variable->initial;
        box.highest[i] = variable->high;
    }
    const bool ok = model->initial
                        ? add_box(&box, 0, false) &&
                              (store->count > 0 || xo_fail_at(machine->ctx, model->initial->span,
                                                              "no state meets the init condition"))
                        : add_lowest(&box);
    xo_free(box.highest);
    xo_free(box.packed);
    return ok;
}

#include "lang/random/growth.h"

#include "exact/guard.h"

/* Calls are written out, so the nodes that are read are counted. */
enum { MOST_NODES = 20000, MOST_CALLS = 200, MOST_POWER = 64, PRECISION = 30 };

/* Of a value, or of all the numbers and lists within it. Each holds in every case at once, and
 * the norms are over the draws of the variables and of the value itself. */
typedef struct {
    xo_norm_bound size;   /* of the greatest |number| */
    xo_norm_bound length; /* of the longest list */
    arf_t least, greatest;
} bound;

typedef struct {
    XO_ARRAY(bound *) made;
    int nodes;
    int calls;
    bool stopped;
} derivation;

/* One formula. A slot with no bound holds its value, which is the same in every case. */
typedef struct {
    derivation *job;
    xo_frame *frame;
    const bound **slots;
} scope;

/* The bound of 0. */
static bound *bound_new(const scope *in) {
    return *XO_PUSH(in->job->made) = XO_NEW(bound, 1);
}

/* Any number of that size. */
static bound *of_size(const scope *in, const xo_norm_bound *size) {
    bound *out = bound_new(in);
    xo_norm_bound_set(&out->size, size);
    arf_pos_inf(out->greatest);
    if (size->degree == 0) {
        arf_set_mag(out->greatest, size->size);
    }
    arf_neg(out->least, out->greatest);
    return out;
}

static bound *unknown(const scope *in) {
    xo_norm_bound endless = {0};
    mag_inf(endless.size);
    bound *out = of_size(in, &endless);
    mag_inf(out->length.size);
    return out;
}

static bound *copy(const scope *in, const bound *a) {
    bound *out = of_size(in, &a->size);
    xo_norm_bound_set(&out->length, &a->length);
    arf_set(out->least, a->least);
    arf_set(out->greatest, a->greatest);
    return out;
}

static bound *of_number(const scope *in, const xo_number *x) {
    bound *out = bound_new(in);
    xo_number_bounds(out->least, out->greatest, x, PRECISION);
    arf_get_mag(out->size.size,
                arf_cmpabs(out->least, out->greatest) > 0 ? out->least : out->greatest);
    return out;
}

static bound *of_whole(const scope *in, slong n) {
    return of_number(in, &(xo_number){.fraction = {{n, 1}}});
}

/* The greater of two values is at most their sum. */
static void join_norm(xo_norm_bound *out, const xo_norm_bound *more) {
    if (out->degree == 0 && more->degree == 0) {
        mag_max(out->size, out->size, more->size);
    } else {
        xo_norm_bound_add(out, out, more);
    }
}

static bound *join(bound *out, const bound *more) {
    join_norm(&out->size, &more->size);
    join_norm(&out->length, &more->length);
    arf_min(out->least, out->least, more->least);
    arf_max(out->greatest, out->greatest, more->greatest);
    return out;
}

/* A list of `count` items. The greatest of them is at most the sum of their sizes. */
static bound *list_of(const scope *in, const xo_norm_bound *count, const bound *item) {
    bound *out = copy(in, item);
    if (item->size.degree > 0) {
        xo_norm_bound_mul(&out->size, &item->size, count);
    }
    if (item->length.degree > 0) {
        xo_norm_bound_mul(&out->length, &item->length, count);
    }
    join_norm(&out->length, count);
    return out;
}

/* Arithmetic */

static bound *negate(const scope *in, const bound *a) {
    bound *out = of_size(in, &a->size);
    arf_neg(out->least, a->greatest);
    arf_neg(out->greatest, a->least);
    return out;
}

static bound *add(const scope *in, const bound *a, const bound *b) {
    bound *out = bound_new(in);
    xo_norm_bound_add(&out->size, &a->size, &b->size);
    arf_add(out->least, a->least, b->least, PRECISION, ARF_RND_FLOOR);
    arf_add(out->greatest, a->greatest, b->greatest, PRECISION, ARF_RND_CEIL);
    return out;
}

/* Infinity is never a value, so 0 times it is 0. */
static void multiply_ends(arf_t out, const arf_t a, const arf_t b, arf_rnd_t rounding) {
    arf_mul(out, a, b, PRECISION, rounding);
    if (arf_is_nan(out)) {
        arf_zero(out);
    }
}

static bound *multiply(const scope *in, const bound *a, const bound *b) {
    bound *out = bound_new(in);
    xo_norm_bound_mul(&out->size, &a->size, &b->size);
    arf_pos_inf(out->least);
    arf_neg_inf(out->greatest);
    arf_t corner;
    arf_init(corner);
    for (int i = 0; i < 4; i++) {
        const arf_struct *left = i % 2 ? a->least : a->greatest;
        const arf_struct *right = i / 2 ? b->least : b->greatest;
        multiply_ends(corner, left, right, ARF_RND_FLOOR);
        arf_min(out->least, out->least, corner);
        multiply_ends(corner, left, right, ARF_RND_CEIL);
        arf_max(out->greatest, out->greatest, corner);
    }
    arf_clear(corner);
    return out;
}

/* From 0 up to that size. */
static bound *positive(const scope *in, const xo_norm_bound *size) {
    bound *out = of_size(in, size);
    arf_zero(out->least);
    return out;
}

static bound *reciprocal(const scope *in, const bound *a) {
    if (arf_sgn(a->greatest) < 0) {
        return negate(in, reciprocal(in, negate(in, a)));
    }
    bound *size = unknown(in);
    if (arf_sgn(a->least) <= 0) {
        return size;
    }
    arf_get_mag_lower(size->size.size, a->least);
    mag_inv(size->size.size, size->size.size);
    return positive(in, &size->size);
}

static bound *exponential(const scope *in, const bound *a) {
    bound *size = bound_new(in);
    if (arf_sgn(a->greatest) > 0) {
        arf_get_mag(size->size.size, a->greatest);
    }
    mag_exp(size->size.size, size->size.size);
    return positive(in, &size->size);
}

/* 1 - 1/x <= log x <= x - 1, so that |log x| <= x + 1/x. */
static bound *logarithm(const scope *in, const bound *a) {
    if (arf_sgn(a->least) <= 0) {
        return unknown(in);
    }
    const bound *inverse = reciprocal(in, a);
    bound *out = add(in, a, inverse);
    arf_sub_ui(out->least, inverse->greatest, 1, PRECISION, ARF_RND_CEIL);
    arf_neg(out->least, out->least);
    arf_sub_ui(out->greatest, a->greatest, 1, PRECISION, ARF_RND_CEIL);
    return out;
}

/* |a|^b <= 1 + |a|^k for 0 <= b <= k, and else a^b = exp(b log a). */
static bound *power(const scope *in, const bound *a, const bound *b) {
    if (arf_sgn(b->least) < 0 || arf_cmp_si(b->greatest, MOST_POWER) > 0) {
        return arf_sgn(a->least) > 0 ? exponential(in, multiply(in, b, logarithm(in, a)))
                                     : unknown(in);
    }
    bound *out = of_whole(in, 1);
    for (slong k = arf_get_si(b->greatest, ARF_RND_CEIL); k > 0; k--) {
        out = multiply(in, out, a);
    }
    return arf_is_int(b->least) && arf_equal(b->least, b->greatest)
               ? out
               : of_size(in, &add(in, out, of_whole(in, 1))->size);
}

/* The sum of `count` terms. Given the variables, it has a norm of at most the count times that of
 * a term, and Hölder's inequality then gives the product of the two bounds. */
static bound *sum_of(const scope *in, const xo_norm_bound *count, const bound *term) {
    return multiply(in, positive(in, count), term);
}

/* Values */

static bound *of_value(const scope *in, const xo_value *value);

static void pop(derivation *job) {
    bound *last = job->made.items[--job->made.count];
    mag_clear(last->size.size);
    mag_clear(last->length.size);
    arf_clear(last->least);
    arf_clear(last->greatest);
    xo_free(last);
}

static bound *of_items(const scope *in, const xo_list *list) {
    bound *out = list->values.count > 0 ? of_value(in, list->values.items) : bound_new(in);
    const size_t kept = in->job->made.count;
    for (size_t i = 1; i < list->values.count; i++) {
        join(out, of_value(in, &list->values.items[i]));
        while (in->job->made.count > kept) {
            pop(in->job);
        }
    }
    return out;
}

static bound *of_variate(const scope *in, const xo_variate *x) {
    if (x->shape == XO_RANDOM_EVENT) {
        return bound_new(in);
    }
    if (x->shape == XO_RANDOM_NUMBER) {
        bound *out = of_size(in, xo_random_norm(x->numbers));
        const xo_extremes *ends = xo_random_extremes(x->numbers, &(bool){false});
        if (ends->has_least) {
            arf_set_fmpq(out->least, ends->least, PRECISION, ARF_RND_FLOOR);
        }
        if (ends->has_greatest) {
            arf_set_fmpq(out->greatest, ends->greatest, PRECISION, ARF_RND_CEIL);
        }
        return out;
    }
    if (x->unlisted) {
        bound *out = of_size(in, &x->size);
        xo_norm_bound_set(&out->length, &x->length);
        return out;
    }
    bound *item = of_items(in, x->labels);
    return x->shape == XO_RANDOM_LABEL ? item : list_of(in, &of_whole(in, x->draws)->size, item);
}

static bound *of_value(const scope *in, const xo_value *value) {
    if (value->kind == XO_VALUE_LIST) {
        bound *out = of_items(in, value->list);
        join_norm(&out->length, &of_whole(in, (slong)value->list->values.count)->size);
        return out;
    }
    return value->kind == XO_VALUE_NUMBER   ? of_number(in, &value->number)
           : value->kind == XO_VALUE_RANDOM ? of_variate(in, value->random)
                                            : bound_new(in);
}

/* Expressions */

static bound *of_node(const scope *in, const xo_node *node);

static bool varies(const scope *in, const xo_node *node) {
    bool found = node && node->kind == XO_NODE_LOCAL && in->slots[node->index];
    for (size_t i = 0; node && !found && i < node->count; i++) {
        found = varies(in, node->children[i]);
    }
    return found;
}

/* A fault is no failure here, since no case need reach it. */
static bool evaluate(xo_value *out, const scope *in, const xo_node *node) {
    const bool ok = !in->job->stopped && xo_evaluate(out, node, in->frame);
    in->job->stopped |= !ok && in->frame->ctx->failure.status == XO_STOPPED;
    return ok;
}

static bound *of_call(const scope *in, const xo_node *call) {
    const xo_definition *definition = &in->frame->evaluator->sheet->definitions.items[call->index];
    if (definition->is_state || !definition->body.root || in->job->calls == MOST_CALLS) {
        return unknown(in);
    }
    xo_frame frame;
    xo_frame_init(&frame, in->frame->evaluator, &definition->body);
    const scope inner = {in->job, &frame, XO_NEW(const bound *, frame.slot_count)};
    for (size_t i = 0; i < call->count; i++) {
        if (varies(in, call->children[i]) || !evaluate(&frame.slots[i], in, call->children[i])) {
            inner.slots[i] = of_node(in, call->children[i]);
        }
    }
    in->job->calls++;
    bound *out = of_node(&inner, definition->body.root);
    in->job->calls--;
    xo_free((void *)inner.slots);
    xo_frame_clear(&frame);
    return out;
}

/* Bounds each variable, and gives a bound on the number of turns. */
static bound *bind_variables(const scope *in, const xo_node *loop) {
    bound *turns = of_whole(in, 1);
    for (size_t i = 1; i < loop->count; i++) {
        const xo_node *clause = loop->children[i];
        bound *values = of_node(in, clause->children[0]);
        for (size_t j = 0; j < xo_clause_variable_count(clause); j++) {
            in->slots[xo_clause_variable(clause, j)->index] = values;
        }
        turns = multiply(in, turns, join(positive(in, &values->length), of_whole(in, 1)));
    }
    return turns;
}

/* A loop that may be a random value may be conditioned, which only a plain bound outlasts. */
static bound *of_loop(const scope *in, const xo_node *loop, bool listed) {
    const bound *turns = bind_variables(in, loop);
    bound *out = list_of(in, &turns->size, of_node(in, loop->children[0]));
    bool tested = false;
    for (size_t i = 1; i < loop->count; i++) {
        tested = tested || xo_clause_test(loop->children[i]);
    }
    return listed || !tested || (out->size.degree == 0 && out->length.degree == 0) ? out
                                                                                   : unknown(in);
}

static bound *of_list(const scope *in, const xo_node *list) {
    bound *out = of_node(in, list->children[0]);
    for (size_t i = 1; i < list->count; i++) {
        join(out, of_node(in, list->children[i]));
    }
    join_norm(&out->length, &of_whole(in, (slong)list->count)->size);
    return out;
}

/* It has at most |last - first| / |step| + 1 values. */
static bound *of_range(const scope *in, const xo_node *range) {
    bound *first = of_node(in, range->children[0]);
    const bound *last = of_node(in, range->children[1]);
    const bound *step = range->count > 2 ? of_node(in, range->children[2]) : of_whole(in, 1);
    const bound *steps = multiply(in, add(in, first, last), reciprocal(in, step));
    bound *out = join(first, last);
    xo_norm_bound_set(&out->length, &add(in, steps, of_whole(in, 1))->size);
    return out;
}

/* A list of positions gives a list that is as long. */
static bound *of_item(const scope *in, const xo_node *node) {
    bound *out = of_node(in, node->children[0]);
    join_norm(&out->length, &of_node(in, node->children[1])->length);
    return out;
}

static bound *of_choice(const scope *in, const xo_node *node) {
    xo_value test = {0};
    const bool known = !varies(in, node->children[0]) && evaluate(&test, in, node->children[0]) &&
                       test.kind == XO_VALUE_TRUTH;
    bound *out = of_node(in, node->children[known && !test.truth ? 2 : 1]);
    xo_value_clear(&test);
    return known ? out : join(out, of_node(in, node->children[2]));
}

static bound *argument(const scope *in, const xo_node *call, size_t position) {
    const xo_node *node = call->children[position];
    return node->kind == XO_NODE_LOOP && call->builtin->parameters[position].kind == XO_TAKES_ITEMS
               ? of_loop(in, node, true)
               : of_node(in, node);
}

static bound *of_builtin(const scope *in, const xo_node *call) {
    const xo_growth_rule rule =
        call->builtin->chance != XO_CHANCE_NONE ? XO_GROWS_AS_CHANCE : call->builtin->growth;
    if (rule == XO_GROWS_ANYHOW || rule == XO_GROWS_AS_CHANCE) {
        return rule == XO_GROWS_ANYHOW ? unknown(in) : positive(in, &of_whole(in, 1)->size);
    }
    bound *first = argument(in, call, 0);
    const bool has_second = call->count > 1 && call->children[1];
    bound *second = has_second ? argument(in, call, 1) : unknown(in);
    switch (rule) {
    case XO_GROWS_AS_FIRST:
        /* Only min and max have a second, as functions of two numbers. */
        return has_second ? join(first, second) : first;
    case XO_GROWS_AS_SECOND:
        return second;
    case XO_GROWS_UP_TO_FIRST:
        return positive(in, &first->size);
    case XO_GROWS_UP_TO_SECOND:
        return of_size(in, &second->size);
    case XO_GROWS_AS_ROUNDING: /* to places, a number at most doubles */
        return has_second ? of_size(in, &add(in, first, first)->size)
                          : add(in, first, of_size(in, &of_whole(in, 1)->size));
    case XO_GROWS_AS_ROOT:
        return positive(in, &add(in, first, of_whole(in, 1))->size);
    case XO_GROWS_AS_EXP:
        return exponential(in, first);
    case XO_GROWS_AS_LOG:
        return has_second
                   ? multiply(in, logarithm(in, first), reciprocal(in, logarithm(in, second)))
                   : logarithm(in, first);
    case XO_GROWS_AS_LENGTH:
        return positive(in, &first->length);
    case XO_GROWS_AS_SUM:
        return sum_of(in, &first->length, first);
    case XO_GROWS_AS_CONCAT:
        xo_norm_bound_mul(&first->length, &first->length, &first->length);
        return first;
    case XO_GROWS_AS_DIE:
        return join(first, of_whole(in, 1));
    case XO_GROWS_AS_REPEAT:
        return sum_of(in, &first->size, second);
    case XO_GROWS_AS_KEEP:
        return sum_of(in, &second->size, argument(in, call, 2));
    case XO_GROWS_AS_ROLL:
        return list_of(in, &first->size, second);
    default:
        return unknown(in);
    }
}

static bound *of_operator(const scope *in, const xo_node *node) {
    const bound *a = of_node(in, node->children[0]);
    const bound *b = of_node(in, node->children[1]);
    switch (node->kind) {
    case XO_NODE_ADD:
        return add(in, a, b);
    case XO_NODE_SUBTRACT:
        return add(in, a, negate(in, b));
    case XO_NODE_MULTIPLY:
        return multiply(in, a, b);
    case XO_NODE_DIVIDE:
        return multiply(in, a, reciprocal(in, b));
    default:
        return power(in, a, b);
    }
}

static bound *of_constant(const scope *in, const xo_node *node) {
    xo_value value = {0};
    bound *out = evaluate(&value, in, node) ? of_value(in, &value) : unknown(in);
    xo_value_clear(&value);
    return out;
}

/* The caller may change the bound that it gets. */
static bound *of_node(const scope *in, const xo_node *node) {
    if (++in->job->nodes > MOST_NODES || node->kind == XO_NODE_REWARD ||
        !xo_stack_has_room(in->frame->ctx)) {
        return unknown(in);
    }
    if (!varies(in, node)) {
        return of_constant(in, node);
    }
    if (node->kind >= XO_NODE_ADD && node->kind <= XO_NODE_POWER) {
        return of_operator(in, node);
    }
    switch (node->kind) {
    case XO_NODE_LOCAL:
        return copy(in, in->slots[node->index]);
    case XO_NODE_DEFINED:
        return of_call(in, node);
    case XO_NODE_BUILTIN:
        return of_builtin(in, node);
    case XO_NODE_NEGATE:
        return negate(in, of_node(in, node->children[0]));
    case XO_NODE_COMPARE:
    case XO_NODE_MEMBER:
    case XO_NODE_NOT:
    case XO_NODE_AND:
    case XO_NODE_OR:
        return bound_new(in);
    case XO_NODE_IF:
        return of_choice(in, node);
    case XO_NODE_LIST:
        return of_list(in, node);
    case XO_NODE_INDEX:
        return of_item(in, node);
    case XO_NODE_RANGE:
        return of_range(in, node);
    case XO_NODE_LOOP:
        return of_loop(in, node, node->bracketed);
    default:
        return unknown(in);
    }
}

bool xo_bound_body(xo_variate *out, const xo_node *loop, xo_frame *frame) {
    derivation job = {0};
    const scope in = {&job, frame, XO_NEW(const bound *, frame->slot_count)};
    frame->ctx->unrecorded++;
    bind_variables(&in, loop);
    const bound *body = of_node(&in, loop->children[0]);
    frame->ctx->unrecorded--;
    xo_norm_bound_set(&out->size, &body->size);
    xo_norm_bound_set(&out->length, &body->length);
    while (job.made.count > 0) {
        pop(&job);
    }
    xo_free((void *)job.made.items);
    xo_free((void *)in.slots);
    return !job.stopped;
}

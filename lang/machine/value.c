#include "lang/machine/value.h"

#include "numeric/rounding.h"
#include "numeric/tracker.h"

enum { MOST_WRITTEN_BYTES = 200 };

/* The list that a value holds, or NULL. */
static xo_list *list_in(const xo_value *value) {
    return value->kind == XO_VALUE_LIST    ? value->list
           : value->kind == XO_VALUE_STATE ? value->state.arguments
                                           : NULL;
}

static xo_list *goal_in(const xo_value *value) {
    return value->kind == XO_VALUE_STATE ? value->state.aim.goal : NULL;
}

static void share(xo_list *list) {
    if (list) {
        atomic_fetch_add(&list->owners, 1);
    }
}

static void release(xo_list *list) {
    if (list && atomic_fetch_sub(&list->owners, 1) == 1) {
        for (size_t i = 0; i < list->values.count; i++) {
            xo_value_clear(&list->values.items[i]);
        }
        xo_free(list->values.items);
        xo_free(list);
    }
}

static void release_variate(xo_variate *x) {
    if (atomic_fetch_sub(&x->owners, 1) == 1) {
        xo_random_release(x->numbers);
        release(x->labels);
        xo_number_clear(&x->chance);
        mag_clear(x->size.size);
        mag_clear(x->length.size);
        xo_free(x->sources.items);
        xo_free(x);
    }
}

void xo_value_release(const xo_value *value) {
    if (value->kind == XO_VALUE_RANDOM) {
        release_variate(value->random);
    }
    release(list_in(value));
    release(goal_in(value));
}

void xo_value_share(const xo_value *value) {
    if (value->kind == XO_VALUE_RANDOM) {
        atomic_fetch_add(&value->random->owners, 1);
    }
    share(list_in(value));
    share(goal_in(value));
}

xo_list *xo_value_make_list(xo_value *out) {
    out->kind = XO_VALUE_LIST;
    out->list = XO_NEW(xo_list, 1);
    atomic_init(&out->list->owners, 1);
    return out->list;
}

static void count_inner(xo_list *list, const xo_list *inner) {
    if (inner) {
        list->weight += inner->weight;
        list->depth = FLINT_MAX(list->depth, inner->depth + 1);
    }
}

bool xo_list_push(xo_list *list, xo_value *item, xo_context *ctx) {
    list->weight++;
    count_inner(list, list_in(item));
    count_inner(list, goal_in(item));
    list->doubt |= xo_value_doubt(item);
    list->holds_random |= xo_holds_random(item);
    list->hash = xo_value_hash(list->hash, item);
    *XO_PUSH(list->values) = *item;
    item->kind = XO_VALUE_EMPTY;
    return (list->weight <= XO_MOST_ITEMS ||
            xo_fail(ctx, XO_LIMIT, "this list is past the limit of %d items", XO_MOST_ITEMS)) &&
           (list->depth < XO_MOST_NESTING ||
            xo_fail(ctx, XO_LIMIT, "lists are nested past the limit of %d", XO_MOST_NESTING));
}

bool xo_value_make_numbers(xo_value *out, const xo_number *numbers, size_t count, xo_context *ctx) {
    xo_list *list = xo_value_make_list(out);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        xo_value item;
        xo_number_set(xo_value_make_number(&item), &numbers[i]);
        ok = xo_list_push(list, &item, ctx);
    }
    return ok;
}

xo_number *xo_list_numbers(const xo_list *list) {
    xo_number *numbers = xo_numbers_new(list->values.count);
    for (size_t i = 0; i < list->values.count; i++) {
        xo_number_set(&numbers[i], &list->values.items[i].number);
    }
    return numbers;
}

uint64_t xo_value_hash(uint64_t hash, const xo_value *value) {
    const xo_list *list = list_in(value);
    switch (value->kind) {
    case XO_VALUE_NUMBER:
        return xo_number_hash(hash, &value->number);
    case XO_VALUE_TRUTH:
        return xo_hash_mix(hash, value->truth);
    case XO_VALUE_TEXT:
        return xo_hash_mix(hash, xo_hash_string(value->text));
    case XO_VALUE_RANDOM:
        return xo_hash_mix(hash, value->random->sources.items[0]);
    default:
        return xo_hash_mix(hash, list ? list->hash : 0);
    }
}

static bool lists_identical(const xo_list *a, const xo_list *b) {
    if (a == b || !a || !b) {
        return a == b;
    }
    bool same =
        a->hash == b->hash && a->dataset == b->dataset && a->values.count == b->values.count;
    for (size_t i = 0; same && i < a->values.count; i++) {
        same = xo_value_identical(&a->values.items[i], &b->values.items[i]);
    }
    return same;
}

static bool aims_identical(const xo_aim *a, const xo_aim *b) {
    return a->greatest == b->greatest && lists_identical(a->goal, b->goal) &&
           (a->reward && b->reward ? a->reward->index == b->reward->index : a->reward == b->reward);
}

bool xo_value_identical(const xo_value *a, const xo_value *b) {
    if (a->kind != b->kind) {
        return false;
    }
    switch (a->kind) {
    case XO_VALUE_NUMBER:
        return xo_number_identical(&a->number, &b->number) &&
               (!a->number.doubt || a->number.step == b->number.step);
    case XO_VALUE_TRUTH:
        return a->truth == b->truth;
    case XO_VALUE_TEXT:
        return strcmp(a->text, b->text) == 0;
    case XO_VALUE_RANDOM:
        return a->random == b->random;
    default:
        return (a->kind != XO_VALUE_STATE ||
                (a->state.definition == b->state.definition && a->state.goal == b->state.goal &&
                 aims_identical(&a->state.aim, &b->state.aim))) &&
               lists_identical(list_in(a), list_in(b));
    }
}

static void write_items(xo_text *text, const xo_value *items, size_t count) {
    const size_t start = text->length;
    for (size_t i = 0; i < count; i++) {
        xo_text_add(text, i > 0 ? ", " : "");
        if (text->length - start > MOST_WRITTEN_BYTES) {
            xo_text_add(text, "...");
            return;
        }
        xo_value_write(text, &items[i]);
    }
}

void xo_write_call(xo_text *text, const char *name, const xo_value *arguments, size_t count) {
    xo_text_format(text, "%s%s", name, count > 0 ? "(" : "");
    write_items(text, arguments, count);
    xo_text_add(text, count > 0 ? ")" : "");
}

static void write_state(xo_text *text, const xo_state *state) {
    const xo_list *list = state->arguments;
    const xo_aim *aim = &state->aim;
    if (state->goal) {
        const xo_span span = state->goal->span;
        xo_text_append(text, span.source->text + span.offset, span.length);
        return;
    }
    if (xo_state_has_aim(state)) {
        xo_text_add(text, aim->greatest ? "maximize(" : "minimize(");
    }
    xo_write_call(text, state->definition ? state->definition->name : "stop",
                  list ? list->values.items : NULL, list ? list->values.count : 0);
    if (aim->reward) {
        xo_text_format(text, ", %s)", aim->reward->name);
    } else if (aim->goal) {
        xo_text_add(text, ", goal = ");
        xo_value_write(text, &aim->goal->values.items[0]);
        xo_text_add(text, ")");
    }
}

static void write_end(xo_text *text, const char *word, const fmpq_t end) {
    xo_text_format(text, " %s %s", word, xo_brief(&(xo_number){.fraction = {*end}}).text);
}

static void write_variate(xo_text *text, const xo_variate *x) {
    if (x->shape == XO_RANDOM_EVENT) {
        xo_text_format(text, "an event of chance %s", xo_brief(&x->chance).text);
    } else if (x->shape == XO_RANDOM_ROLL || x->shape == XO_RANDOM_HAND) {
        xo_text_format(text, "a list of %ld draw%s", x->draws, x->draws == 1 ? "" : "s");
    } else {
        xo_text_add(text, "a random value");
    }
    bool attained = false;
    const xo_extremes *ends =
        x->shape == XO_RANDOM_NUMBER ? xo_random_extremes(x->numbers, &attained) : NULL;
    if (attained && ends->has_least) {
        write_end(text, "from", ends->least);
    }
    if (attained && ends->has_greatest) {
        write_end(text, ends->has_least ? "to" : "up to", ends->greatest);
    }
}

void xo_value_write(xo_text *text, const xo_value *value) {
    switch (value->kind) {
    case XO_VALUE_NUMBER:
        xo_text_add(text, xo_brief(&value->number).text);
        break;
    case XO_VALUE_TRUTH:
        xo_text_add(text, value->truth ? "true" : "false");
        break;
    case XO_VALUE_TEXT:
        xo_text_format(text, "\"%s\"", value->text);
        break;
    case XO_VALUE_LIST:
        xo_text_add(text, "[");
        write_items(text, value->list->values.items, value->list->values.count);
        xo_text_add(text, "]");
        break;
    case XO_VALUE_STATE:
        write_state(text, &value->state);
        break;
    case XO_VALUE_RANDOM:
        write_variate(text, value->random);
        break;
    case XO_VALUE_EMPTY:
        break;
    }
}

const char *xo_value_kind_name(xo_value_kind kind) {
    static const char *const names[] = {
        [XO_VALUE_EMPTY] = "nothing",         [XO_VALUE_NUMBER] = "a number",
        [XO_VALUE_TRUTH] = "true or false",   [XO_VALUE_TEXT] = "text",
        [XO_VALUE_LIST] = "a list",           [XO_VALUE_STATE] = "a state",
        [XO_VALUE_RANDOM] = "a random value",
    };
    return names[kind];
}

static const char *cure_for_kind(xo_value_kind found, xo_value_kind wanted) {
    if (found == XO_VALUE_RANDOM && wanted != XO_VALUE_STATE) {
        return wanted == XO_VALUE_TRUTH
                   ? "ask for its chance, as in chance(X > 3), or draw it: for x in X if x > 3"
                   : "ask a question about it, as in mean(X) or chance(X > 3), or name one draw: "
                     "... for x in X";
    }
    if (wanted == XO_VALUE_TRUTH) {
        return "compare it with something, as in x > 0 or x == 1";
    }
    if (wanted == XO_VALUE_LIST) {
        return "write a list as [1, 2, 3], or a range as 1..3";
    }
    if (wanted == XO_VALUE_STATE) {
        return "name a state, which is defined as: state name { ... }";
    }
    switch (found) {
    case XO_VALUE_LIST:
        return "take one item with [i], or work on each with [... for x in list]";
    case XO_VALUE_TRUTH:
        return "turn it into a number with: if ... then 1 else 0";
    case XO_VALUE_STATE:
        return "ask a question about it, such as mean(start, steps)";
    default:
        return "text only names things; leave out the quotes around a number";
    }
}

bool xo_require_kind(const xo_value *value, xo_value_kind kind, xo_context *ctx) {
    return value->kind == kind ||
           xo_fail(ctx, XO_INVALID, "expected %s, but this is %s", xo_value_kind_name(kind),
                   xo_value_kind_name(value->kind)) ||
           xo_cure(ctx, "%s", cure_for_kind(value->kind, kind));
}

bool xo_require_state(const xo_value *value, xo_context *ctx) {
    if (!xo_require_kind(value, XO_VALUE_STATE, ctx)) {
        return false;
    }
    const xo_definition *definition = value->state.definition;
    if (value->state.goal) {
        return xo_fail(ctx, XO_INVALID, "a state with a test serves only as a goal") ||
               xo_cure(ctx, "give each of its arguments a value");
    }
    return !xo_state_is_bare(&value->state) ||
           xo_fail(ctx, XO_INVALID, "the state %s lacks its argument %s", definition->name,
                   definition->parameters[0]->name) ||
           xo_cure(ctx, "write %s(...); the bare name serves only as a goal", definition->name);
}

static bool may_meet(const xo_value *a, const xo_value *b, xo_context *ctx) {
    if (a->kind != b->kind || !(xo_value_doubt(a) || xo_value_doubt(b))) {
        return xo_value_identical(a, b);
    }
    bool meet = false;
    if (a->kind == XO_VALUE_NUMBER) {
        return !xo_number_relate(&meet, &a->number, XO_EQUAL, &b->number, ctx) || meet;
    }
    const bool states = a->kind == XO_VALUE_STATE;
    const xo_list *left = states ? a->state.arguments : a->list;
    const xo_list *right = states ? b->state.arguments : b->list;
    meet = left && right && left->values.count == right->values.count &&
           (!states || a->state.definition == b->state.definition);
    for (size_t i = 0; meet && i < left->values.count; i++) {
        meet = may_meet(&left->values.items[i], &right->values.items[i], ctx);
    }
    return meet;
}

bool xo_require_told_apart(const xo_value *a, const xo_value *b, xo_context *ctx) {
    return xo_value_identical(a, b) || !may_meet(a, b, ctx) ||
           xo_imprecise(ctx, xo_value_doubt(a) | xo_value_doubt(b),
                        "two states are too close to tell apart");
}

static bool values_equal(bool *equal, xo_step *step, const xo_value *a, const xo_value *b,
                         xo_context *ctx) {
    if (a->kind == XO_VALUE_RANDOM || b->kind == XO_VALUE_RANDOM) {
        return xo_fail(ctx, XO_INVALID, "a random value cannot be compared here") ||
               xo_cure(ctx, "name one draw of it: ... for x in X");
    }
    if (a->kind != b->kind) {
        return xo_fail(ctx, XO_INVALID, "this compares %s with %s", xo_value_kind_name(a->kind),
                       xo_value_kind_name(b->kind)) ||
               xo_cure(ctx, "put the same kind of value on both sides");
    }
    if (a->kind == XO_VALUE_NUMBER) {
        const bool ok = xo_number_relate(equal, &a->number, XO_EQUAL, &b->number, ctx);
        *step = ok ? xo_trace_logic(*equal, "and", *step, xo_latest_truth(ctx), ctx) : 0;
        return ok;
    }
    if (a->kind != XO_VALUE_LIST) {
        *equal = xo_value_identical(a, b);
        *step = *equal ? *step : 0;
        return xo_require_told_apart(a, b, ctx);
    }
    bool ok = true;
    *equal = a->list->values.count == b->list->values.count;
    *step = *equal ? *step : 0;
    for (size_t i = 0; ok && *equal && i < a->list->values.count; i++) {
        ok = values_equal(equal, step, &a->list->values.items[i], &b->list->values.items[i], ctx);
    }
    return ok;
}

bool xo_values_relate(bool *truth, const xo_value *a, xo_relation relation, const xo_value *b,
                      xo_context *ctx) {
    if ((relation == XO_EQUAL || relation == XO_UNEQUAL) &&
        (a->kind != XO_VALUE_NUMBER || b->kind != XO_VALUE_NUMBER)) {
        xo_step step = 0;
        const bool ok = values_equal(truth, &step, a, b, ctx);
        *truth = ok && *truth == (relation == XO_EQUAL);
        if (ok && xo_tracing(ctx)) {
            ctx->trace->latest_truth =
                relation == XO_EQUAL ? step : xo_trace_logic(*truth, "not", 0, step, ctx);
        }
        return ok;
    }
    return xo_require_kind(a, XO_VALUE_NUMBER, ctx) && xo_require_kind(b, XO_VALUE_NUMBER, ctx) &&
           (xo_number_relate(truth, &a->number, relation, &b->number, ctx) ||
            xo_tracker_fork(truth, ctx));
}

bool xo_require_no_random_formula(const xo_value *value, xo_context *ctx) {
    return !ctx->tracker || !ctx->tracker->strict || value->kind != XO_VALUE_RANDOM ||
           !(value->random->doubt & XO_VARIED) ||
           xo_fail(ctx, XO_UNDECIDED, "formulas and derivatives do not follow random values") ||
           xo_cure(ctx, "write it as states, as a sum, or with binom_pmf and the like");
}

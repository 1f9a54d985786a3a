#include "lang/machine/variate.h"

#include <stdlib.h>

/* A draw that a definition names has this bit, then the definition, and then a count. */
static const uint64_t NAMED = UINT64_C(1) << 63;
enum { DEFINITION_SHIFT = 32 };

/* No result depends on the numbers of draws, only on which are equal, so all runs share this. */
static _Atomic uint64_t latest_draw;

typedef XO_ARRAY(uint64_t) draw_list;

static xo_variate *make_empty(xo_value *out) {
    out->kind = XO_VALUE_RANDOM;
    out->random = XO_NEW(xo_variate, 1);
    atomic_init(&out->random->owners, 1);
    xo_number_init(&out->random->chance);
    return out->random;
}

xo_variate *xo_value_make_variate(xo_value *out, xo_variate_shape shape) {
    xo_variate *x = make_empty(out);
    x->shape = shape;
    *XO_PUSH(x->sources) = atomic_fetch_add(&latest_draw, 1) + 1;
    return x;
}

bool xo_value_make_random(xo_value *out, xo_random *numbers) {
    if (numbers) {
        xo_variate *x = xo_value_make_variate(out, XO_RANDOM_NUMBER);
        x->numbers = numbers;
        x->doubt = xo_random_doubt(numbers);
    }
    return numbers != NULL;
}

void xo_value_make_event(xo_value *out, const xo_number *chance) {
    xo_variate *x = xo_value_make_variate(out, XO_RANDOM_EVENT);
    xo_number_set(&x->chance, chance);
    x->doubt = chance->doubt;
}

uint64_t xo_latest_draw(void) {
    return atomic_load(&latest_draw);
}

static int compare_draws(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a;
    const uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static const uint64_t *find_draw(uint64_t draw, const uint64_t *draws, size_t count) {
    return count > 0 ? bsearch(&draw, draws, count, sizeof draw, compare_draws) : NULL;
}

/* Sorts them and drops repeats, and gives how many are left. */
static size_t sort_draws(uint64_t *draws, size_t count) {
    if (count > 1) {
        qsort(draws, count, sizeof *draws, compare_draws);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || draws[i] != draws[kept - 1]) {
            draws[kept++] = draws[i];
        }
    }
    return kept;
}

void xo_variate_rest_on(xo_variate *x, const xo_variate *operand, uint64_t latest) {
    const size_t count = x->sources.count;
    for (size_t i = 0; i < operand->sources.count; i++) {
        const uint64_t draw = operand->sources.items[i];
        if ((draw <= latest || draw >= NAMED) && !find_draw(draw, x->sources.items, count)) {
            *XO_PUSH(x->sources) = draw;
        }
    }
    if (x->sources.count > count) {
        x->sources.count = sort_draws(x->sources.items, x->sources.count);
    }
}

/* NULL unless the draw is the whole value of a definition that the sheet's author wrote. */
static const char *name_of_draw(uint64_t draw, const xo_sheet *sheet) {
    const uint32_t definition = (uint32_t)((draw & ~NAMED) >> DEFINITION_SHIFT);
    const char *name = draw >= NAMED ? sheet->definitions.items[definition].name : NULL;
    return name && xo_sheet_definition(sheet, name) == definition ? name : NULL;
}

bool xo_require_independent(const xo_variate *a, const xo_variate *b, const xo_node *node,
                            const xo_sheet *sheet, xo_context *ctx) {
    bool shared = false;
    const char *name = NULL;
    for (size_t i = 0; !name && i < b->sources.count; i++) {
        if (find_draw(b->sources.items[i], a->sources.items, a->sources.count)) {
            shared = true;
            name = name_of_draw(b->sources.items[i], sheet);
        }
    }
    name = name || node->kind != XO_NODE_LOCAL ? name : node->name;
    return !shared ||
           xo_fail_at(ctx, node->span,
                      "%s%s enters this computation twice, which may mean one draw or two",
                      name ? "the random value " : "one random value", name ? name : "") ||
           xo_cure(ctx,
                   "for the sum of two draws write repeat(2, %s); otherwise name each draw, as "
                   "in: a + a for a in %s, or a - b for a in %s, b in %s",
                   name ? name : "x", name ? name : "x", name ? name : "x", name ? name : "x");
}

/* Those that no definition names. */
static void gather_draws(draw_list *found, const xo_value *value) {
    for (size_t i = 0; value->kind == XO_VALUE_RANDOM && i < value->random->sources.count; i++) {
        if (value->random->sources.items[i] < NAMED) {
            *XO_PUSH(*found) = value->random->sources.items[i];
        }
    }
    const bool deeper = value->kind == XO_VALUE_LIST && value->list->holds_random;
    for (size_t i = 0; deeper && i < value->list->values.count; i++) {
        gather_draws(found, &value->list->values.items[i]);
    }
}

/* The draw at each position of `old` becomes first + position * stride. */
typedef struct {
    draw_list old;
    uint64_t first;
    uint64_t stride; /* 0 for a lone value, whose own draws need not be told apart */
} renumbering;

static void renumber_variate(xo_variate *out, const xo_variate *x, const renumbering *plan) {
    out->shape = x->shape;
    out->numbers = x->numbers ? xo_random_share(x->numbers) : NULL;
    out->labels = x->labels;
    xo_value_share(&(xo_value){.kind = XO_VALUE_LIST, .list = x->labels});
    xo_number_set(&out->chance, &x->chance);
    out->draws = x->draws;
    out->unlisted = x->unlisted;
    xo_norm_bound_set(&out->size, &x->size);
    xo_norm_bound_set(&out->length, &x->length);
    out->doubt = x->doubt;
    for (size_t i = 0; i < x->sources.count; i++) {
        const uint64_t *old = find_draw(x->sources.items[i], plan->old.items, plan->old.count);
        *XO_PUSH(out->sources) =
            old ? plan->first + (uint64_t)(old - plan->old.items) * plan->stride
                : x->sources.items[i];
    }
    out->sources.count = sort_draws(out->sources.items, out->sources.count);
}

static void renumber(xo_value *out, const xo_value *value, const renumbering *plan) {
    if (plan->old.count == 0 || !xo_holds_random(value)) {
        xo_value_copy(out, value);
    } else if (value->kind == XO_VALUE_RANDOM) {
        renumber_variate(make_empty(out), value->random, plan);
    } else {
        const xo_list *old = value->list;
        xo_list *list = xo_value_make_list(out);
        list->weight = old->weight;
        list->depth = old->depth;
        list->doubt = old->doubt;
        list->holds_random = true;
        for (size_t i = 0; i < old->values.count; i++) {
            xo_value *item = XO_PUSH(list->values);
            renumber(item, &old->values.items[i], plan);
            list->hash = xo_value_hash(list->hash, item);
        }
    }
}

static renumbering plan_for(const xo_value *value, const xo_value *arguments, size_t count) {
    draw_list kept = {0};
    for (size_t i = 0; i < count; i++) {
        gather_draws(&kept, &arguments[i]);
    }
    kept.count = sort_draws(kept.items, kept.count);
    renumbering plan = {.stride = value->kind == XO_VALUE_LIST};
    gather_draws(&plan.old, value);
    const size_t all = sort_draws(plan.old.items, plan.old.count);
    plan.old.count = 0;
    for (size_t i = 0; i < all; i++) {
        if (!find_draw(plan.old.items[i], kept.items, kept.count)) {
            plan.old.items[plan.old.count++] = plan.old.items[i];
        }
    }
    xo_free(kept.items);
    return plan;
}

void xo_name_draws(xo_value *value, uint32_t definition) {
    renumbering plan = plan_for(value, NULL, 0);
    plan.first = NAMED | (uint64_t)definition << DEFINITION_SHIFT;
    xo_value old = *value;
    renumber(value, &old, &plan);
    xo_value_clear(&old);
    xo_free(plan.old.items);
}

void xo_renew_draws(xo_value *out, const xo_value *value, const xo_value *arguments, size_t count) {
    renumbering plan = plan_for(value, arguments, count);
    plan.first = atomic_fetch_add(&latest_draw, plan.old.count) + 1;
    renumber(out, value, &plan);
    xo_free(plan.old.items);
}

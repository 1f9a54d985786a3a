#include "lang/random/support.h"

#include "lang/machine/word.h"
#include "models/random/pool.h"

/* Rising order */

/* Numbers go by size, false before true, text by its bytes, and lists by their first difference.
 * Numbers with the same bounds may stand either way round. */
static bool order_values(int *order, const xo_value *a, const xo_value *b, xo_context *ctx) {
    *order = (a->kind > b->kind) - (a->kind < b->kind);
    if (*order != 0 || xo_value_identical(a, b)) {
        return true;
    }
    switch (a->kind) {
    case XO_VALUE_NUMBER:
        return xo_number_compare(order, &a->number, &b->number, ctx);
    case XO_VALUE_TRUTH:
        *order = a->truth - b->truth;
        return true;
    case XO_VALUE_TEXT:
        *order = strcmp(a->text, b->text);
        return true;
    case XO_VALUE_LIST:
        break;
    default:
        return xo_fail(ctx, XO_INVALID, "draws stand in rising order, and states have no order") ||
               xo_cure(ctx, "draw their positions in a list instead");
    }
    const size_t left = a->list->values.count;
    const size_t right = b->list->values.count;
    bool ok = true;
    for (size_t i = 0; ok && *order == 0 && i < FLINT_MIN(left, right); i++) {
        ok = order_values(order, &a->list->values.items[i], &b->list->values.items[i], ctx);
    }
    *order = *order != 0 ? *order : (left > right) - (left < right);
    return ok;
}

/* Merge sort, since a comparison may fail. `spare` has room for half of them. */
static bool merge_sort(const xo_value **items, const xo_value **spare, size_t count,
                       xo_context *ctx) {
    const size_t half = count / 2;
    bool ok = half == 0 || (merge_sort(items, spare, half, ctx) &&
                            merge_sort(items + half, spare, count - half, ctx));
    memcpy((void *)spare, (const void *)items, half * sizeof(const xo_value *));
    for (size_t left = 0, right = half; ok && left < half;) {
        int order = 0;
        ok = right == count || order_values(&order, spare[left], items[right], ctx);
        const xo_value **place = &items[left + right - half];
        *place = order > 0 ? items[right++] : spare[left++];
    }
    return ok;
}

static bool push_sorted(xo_list *out, const xo_value *values, size_t count, xo_context *ctx) {
    const xo_value **items = XO_NEW(const xo_value *, 2 * count);
    for (size_t i = 0; i < count; i++) {
        items[i] = &values[i];
    }
    ctx->unrecorded++;
    bool ok = xo_work(ctx, count) && merge_sort(items, items + count, count, ctx);
    ctx->unrecorded--;
    for (size_t i = 0; ok && i < count; i++) {
        xo_value item;
        xo_value_copy(&item, items[i]);
        ok = xo_list_push(out, &item, ctx);
    }
    xo_free((void *)items);
    return ok;
}

static xo_variate *make_pool(xo_value *out, xo_variate_shape shape, slong draws, xo_doubt doubt) {
    xo_variate *x = xo_value_make_variate(out, shape);
    x->draws = draws;
    x->labels = xo_value_make_list(&(xo_value){0});
    x->doubt = doubt;
    return x;
}

bool xo_value_make_roll(xo_value *out, slong draws, const xo_value *item, xo_context *ctx) {
    xo_value copy;
    xo_value_copy(&copy, item);
    return xo_list_push(make_pool(out, XO_RANDOM_ROLL, draws, xo_value_doubt(item))->labels, &copy,
                        ctx);
}

bool xo_value_make_hand(xo_value *out, slong draws, const xo_list *deck, xo_context *ctx) {
    return push_sorted(make_pool(out, XO_RANDOM_HAND, draws, deck->doubt)->labels,
                       deck->values.items, deck->values.count, ctx);
}

/* Tables */

/* Each run of equal cards is one atom, at the position of its first. */
static void count_cards(xo_law *deck, const xo_list *cards) {
    const xo_value *items = cards->values.items;
    xo_law_init(deck);
    fmpz_set_ui(deck->denominator, cards->values.count);
    for (size_t i = 0; i < cards->values.count; i++) {
        if (i == 0 || !xo_value_identical(&items[i], &items[i - 1])) {
            fmpz_set_ui(&XO_PUSH(deck->atoms)->point, i);
        }
        fmpz *weight = &deck->atoms.items[deck->atoms.count - 1].weight;
        fmpz_add_ui(weight, weight, 1);
    }
}

static bool is_pool(const xo_variate *x) {
    return x->shape == XO_RANDOM_ROLL || x->shape == XO_RANDOM_HAND;
}

bool xo_support_open(xo_support *support, const xo_variate *x, xo_context *ctx) {
    const xo_variate *item = x->shape == XO_RANDOM_ROLL ? x->labels->values.items[0].random : x;
    *support = (xo_support){.x = x, .item = item};
    if (item->shape == XO_RANDOM_HAND) {
        count_cards(&support->deck, x->labels);
        support->law = &support->deck;
    } else if (item->shape == XO_RANDOM_EVENT) {
        support->indicator = xo_random_indicator(&item->chance, ctx);
        support->law = support->indicator ? xo_random_law(support->indicator, ctx) : NULL;
    } else {
        support->law = xo_random_law(item->numbers, ctx);
    }
    if (support->law) {
        support->count = is_pool(x)
                             ? xo_pool_count(support->law, x->draws, x->shape == XO_RANDOM_ROLL)
                             : (double)support->law->atoms.count;
    }
    return support->law != NULL;
}

void xo_support_clear(xo_support *support) {
    xo_random_release(support->indicator);
    if (support->law == &support->deck) {
        xo_law_clear(&support->deck);
    }
    *support = (xo_support){0};
}

/* Labels and cards stand as their positions, unless the cards are fractions. */
void xo_support_write(xo_text *tree, const xo_support *support) {
    const xo_law *law = support->law;
    const bool hand = support->item->shape == XO_RANDOM_HAND;
    const slong draws = is_pool(support->x) ? support->x->draws : 1;
    xo_text_format(tree, " ( %s %ld", hand ? "draw" : "roll", draws);
    if (!hand) {
        xo_text_format(
            tree, " $%d",
            xo_random_step(support->indicator ? support->indicator : support->item->numbers));
    }
    fmpq_t value;
    fmpq_init(value);
    xo_text_add(tree, " [");
    for (size_t i = 0; i < law->atoms.count; i++) {
        const xo_value *card =
            hand ? &support->x->labels->values.items[law->atoms.items[i].point] : NULL;
        xo_law_value(value, law, i);
        xo_text_add(tree, " ");
        xo_text_add_fmpq(tree, card && card->kind == XO_VALUE_NUMBER && !card->number.doubt
                                   ? card->number.fraction
                                   : value);
    }
    xo_text_add(tree, hand ? " ] [" : " ]");
    for (size_t i = 0; hand && i < law->atoms.count; i++) {
        xo_text_format(tree, " %ld", fmpz_get_si(&law->atoms.items[i].weight));
    }
    xo_text_add(tree, hand ? " ]" : "");
    fmpq_clear(value);
}

bool xo_require_few_cases(double count, xo_context *ctx) {
    return count <= XO_MOST_CASES ||
           xo_fail(ctx, XO_LIMIT, "these draws are past the limit of %d cases", XO_MOST_CASES) ||
           xo_cure(ctx, "name fewer draws: +, max, repeat, highest and lowest need no cases");
}

/* Cases */

/* XO_BOXED unless the value of the atom is a small integer. */
static inline xo_word word_of_atom(const xo_law *law, size_t atom) {
    const fmpz point = law->atoms.items[atom].point;
    const fmpz origin = *fmpq_numref(law->origin);
    const fmpz step = *fmpq_numref(law->step);
    const bool whole = *fmpq_denref(law->origin) == 1 && *fmpq_denref(law->step) == 1 &&
                       !COEFF_IS_MPZ(point) && !COEFF_IS_MPZ(origin) && !COEFF_IS_MPZ(step);
    const xo_word offset = whole ? xo_word_multiply(point, step) : XO_BOXED;
    return offset == XO_BOXED ? XO_BOXED : xo_word_add(origin, offset);
}

static inline void value_of_atom(xo_value *out, const xo_support *support, size_t atom) {
    const xo_word word = word_of_atom(support->law, atom);
    if (support->item->shape == XO_RANDOM_EVENT) {
        xo_value_make_truth(out, word == 1);
    } else if (support->item->labels) {
        xo_value_copy(out, &support->item->labels->values.items[word]);
    } else if (word != XO_BOXED) {
        xo_value_make_integer(out, word);
    } else {
        xo_law_value(xo_value_make_number(out)->fraction, support->law, atom);
    }
}

typedef struct {
    const xo_support *support;
    xo_value *slot;
    xo_case_visit visit;
    void *data;
    xo_context *ctx;
} pool_walk;

/* An empty list in the slot, in the memory of the one before unless that has been kept. */
static xo_list *empty_list(xo_value *slot) {
    if (slot->kind != XO_VALUE_LIST || atomic_load(&slot->list->owners) > 1) {
        xo_value_clear(slot);
        return xo_value_make_list(slot);
    }
    xo_list *list = slot->list;
    for (size_t i = 0; i < list->values.count; i++) {
        xo_value_clear(&list->values.items[i]);
    }
    list->values.count = list->weight = list->hash = 0;
    list->depth = 0;
    list->doubt = 0;
    return list;
}

static bool visit_pool(const size_t *atoms, const fmpz_t weight, const fmpz_t denominator,
                       void *data) {
    const pool_walk *walk = data;
    const xo_support *support = walk->support;
    xo_list *list = empty_list(walk->slot);
    bool ok = true;
    for (slong i = 0; ok && i < support->x->draws; i++) {
        xo_value item;
        value_of_atom(&item, support, atoms[i]);
        ok = xo_list_push(list, &item, walk->ctx);
    }
    if (ok && support->item->shape == XO_RANDOM_LABEL) {
        xo_value unsorted = *walk->slot;
        ok = push_sorted(xo_value_make_list(walk->slot), list->values.items, list->values.count,
                         walk->ctx);
        xo_value_clear(&unsorted);
    }
    return ok && walk->visit(weight, denominator, walk->data);
}

bool xo_support_each(const xo_support *support, xo_value *slot, xo_case_visit visit, void *data,
                     xo_context *ctx) {
    const xo_law *law = support->law;
    const xo_variate *x = support->x;
    xo_value_clear(slot);
    if (is_pool(x)) {
        return xo_pool_each(law, x->draws, x->shape == XO_RANDOM_ROLL, visit_pool,
                            &(pool_walk){support, slot, visit, data, ctx}, ctx);
    }
    bool ok = true;
    for (size_t atom = 0; ok && atom < law->atoms.count; atom++) {
        xo_value_clear(slot);
        value_of_atom(slot, support, atom);
        ok = visit(&law->atoms.items[atom].weight, law->denominator, data);
    }
    return ok;
}

#include "lang/random/tally.h"

#include "lang/machine/word.h"
#include "numeric/trace.h"

void xo_tally_clear(xo_tally *tally) {
    for (size_t i = 0; i < tally->entries.count; i++) {
        xo_value_clear(&tally->entries.items[i].value);
        fmpz_clear(tally->entries.items[i].weight);
    }
    for (size_t i = 0; i < tally->parts.count; i++) {
        xo_random_release(tally->parts.items[i].value);
        fmpz_clear(tally->parts.items[i].weight);
        fmpz_clear(tally->parts.items[i].denominator);
    }
    xo_free(tally->entries.items);
    xo_free(tally->parts.items);
    xo_free(tally->leaves.items);
    xo_text_clear(&tally->tree);
    xo_index_clear(&tally->index);
    fmpz_clear(tally->excluded);
    fmpz_clear(tally->denominator);
    fmpz_clear(tally->latest);
    fmpz_clear(tally->scale);
}

void xo_tally_read(xo_tally *tally, const xo_law *law) {
    tally->doubt |= law->doubt;
    tally->unlisted |= !xo_law_is_complete(law);
}

/* The tree of cases */

static bool has_room(const xo_tally *tally) {
    return tally->records && tally->leaves.count + tally->tree.length / 2 <= XO_MOST_RECORDED;
}

void xo_tally_open(xo_tally *tally, const xo_support *support) {
    if (has_room(tally)) {
        xo_support_write(&tally->tree, support);
    }
}

void xo_tally_close(xo_tally *tally) {
    if (has_room(tally)) {
        xo_text_add(&tally->tree, " )");
    }
}

static void add_leaf(xo_tally *tally, xo_tally_leaf leaf) {
    if (has_room(tally)) {
        leaf.offset = tally->tree.length;
        *XO_PUSH(tally->leaves) = leaf;
    }
}

/* A run of leaves starts and ends with one of no kind. */
static void write_tree(xo_text *out, const xo_tally *tally, xo_variate_shape shape, size_t first,
                       size_t end, const xo_context *ctx) {
    for (const xo_tally_leaf *leaf = tally->leaves.items + first + 1;
         leaf < tally->leaves.items + end; leaf++) {
        xo_text_append(out, tally->tree.bytes + leaf[-1].offset, leaf->offset - leaf[-1].offset);
        if (leaf->kind == XO_LEAF_PART) {
            const xo_tally_part *part = &tally->parts.items[leaf->item];
            if (shape == XO_RANDOM_NUMBER) {
                xo_text_format(out, " $%d", xo_random_step(part->value));
            } else {
                write_tree(out, tally, shape, part->first_leaf, part->end_leaf, ctx);
            }
        } else if (leaf->kind == XO_LEAF_ENTRY) {
            const xo_value *value = &tally->entries.items[leaf->item].value;
            if (shape == XO_RANDOM_NUMBER) {
                xo_trace_operand(out, &value->number, ctx);
            } else {
                xo_text_format(out, " %u", shape == XO_RANDOM_EVENT ? value->truth : leaf->item);
            }
        }
    }
}

static const xo_tally_leaf RUN_END = {.kind = XO_LEAF_NONE};

void xo_tally_init(xo_tally *tally, const xo_context *ctx) {
    *tally = (xo_tally){.records = xo_tracing(ctx)};
    add_leaf(tally, RUN_END);
}

/* Weights */

/* Makes the common denominator a multiple of this one. */
static void widen(xo_tally *tally, const fmpz_t denominator) {
    fmpz_set(tally->latest, denominator);
    if (fmpz_is_zero(tally->denominator)) {
        fmpz_set(tally->denominator, denominator);
    }
    fmpz_gcd(tally->scale, tally->denominator, denominator);
    fmpz_divexact(tally->scale, denominator, tally->scale);
    for (size_t i = 0; !fmpz_is_one(tally->scale) && i < tally->entries.count; i++) {
        fmpz_mul(tally->entries.items[i].weight, tally->entries.items[i].weight, tally->scale);
    }
    fmpz_mul(tally->excluded, tally->excluded, tally->scale);
    fmpz_mul(tally->denominator, tally->denominator, tally->scale);
    fmpz_divexact(tally->scale, tally->denominator, denominator);
}

static inline void add_weight(fmpz_t sum, xo_tally *tally, const fmpz_t weight,
                              const fmpz_t denominator) {
    if (*tally->latest != *denominator && !fmpz_equal(tally->latest, denominator)) {
        widen(tally, denominator);
    }
    const bool small = !COEFF_IS_MPZ(*sum) && !COEFF_IS_MPZ(*weight) && *tally->scale == 1;
    if (small && xo_word_add(*sum, *weight) != XO_BOXED) {
        *sum += *weight;
    } else {
        fmpz_addmul(sum, weight, tally->scale);
    }
}

void xo_tally_exclude(xo_tally *tally, const fmpz_t weight, const fmpz_t denominator) {
    add_weight(tally->excluded, tally, weight, denominator);
    if (has_room(tally)) {
        xo_text_add(&tally->tree, " _");
    }
}

typedef struct {
    const xo_tally *tally;
    xo_word word;
    const xo_value *box;
} entry_key;

static bool is_entry(const void *data, uint32_t item) {
    const entry_key *key = data;
    const xo_tally_entry *entry = &key->tally->entries.items[item];
    return entry->word == key->word &&
           (key->word != XO_BOXED || xo_value_identical(&entry->value, key->box));
}

/* The word of a value, whether or not a step gave it. */
static xo_word plain_word(const xo_value *value) {
    if (value->kind == XO_VALUE_TRUTH) {
        return XO_FALSE + value->truth;
    }
    const bool small = value->kind == XO_VALUE_NUMBER && xo_number_is_short(&value->number) &&
                       xo_number_is_whole(&value->number);
    return small ? *fmpq_numref(value->number.fraction) : XO_BOXED;
}

static bool add_plain(xo_tally *tally, xo_word word, const xo_value *box, const fmpz_t weight,
                      const fmpz_t denominator, xo_context *ctx) {
    const entry_key key = {tally, word == XO_BOXED ? plain_word(box) : word, box};
    const uint64_t hash = key.word == XO_BOXED ? xo_value_hash(0, box) : (uint64_t)key.word;
    uint32_t at = xo_index_find(&tally->index, hash, is_entry, &key);
    if (at == XO_ABSENT) {
        at = (uint32_t)tally->entries.count;
        if (!xo_law_check_size(at + 1, ctx)) {
            return false;
        }
        xo_index_add(&tally->index, hash, at);
        xo_tally_entry *entry = XO_PUSH(tally->entries);
        entry->word = key.word;
        if (word == XO_BOXED) {
            xo_value_copy(&entry->value, box);
        }
        xo_box(&entry->value, word);
    }
    add_weight(tally->entries.items[at].weight, tally, weight, denominator);
    add_leaf(tally, (xo_tally_leaf){.kind = XO_LEAF_ENTRY, .item = at});
    return true;
}

/* The cases of an outcome that is random itself. */
typedef struct {
    xo_tally *tally;
    const fmpz *weight;
    const fmpz *denominator;
    xo_value value;
    xo_context *ctx;
} inner_cases;

static bool add_inner(const fmpz_t weight, const fmpz_t denominator, void *data) {
    const inner_cases *outer = data;
    fmpz both[2] = {0, 0};
    fmpz_mul(&both[0], weight, outer->weight);
    fmpz_mul(&both[1], denominator, outer->denominator);
    const bool ok = xo_work(outer->ctx, 1) && add_plain(outer->tally, XO_BOXED, &outer->value,
                                                        &both[0], &both[1], outer->ctx);
    fmpz_clear(&both[0]);
    fmpz_clear(&both[1]);
    return ok;
}

static bool add_cases(xo_tally *tally, const xo_variate *x, const fmpz_t weight,
                      const fmpz_t denominator, xo_context *ctx) {
    xo_support support;
    inner_cases cases = {tally, weight, denominator, .ctx = ctx};
    bool ok = xo_support_open(&support, x, ctx) && xo_require_few_cases(support.count, ctx);
    if (ok) {
        xo_tally_read(tally, support.law);
        xo_tally_open(tally, &support);
        ok = xo_support_each(&support, &cases.value, add_inner, &cases, ctx);
        xo_tally_close(tally);
    }
    xo_value_clear(&cases.value);
    xo_support_clear(&support);
    return ok;
}

bool xo_tally_add(xo_tally *tally, xo_word word, const xo_value *box, const fmpz_t weight,
                  const fmpz_t denominator, xo_context *ctx) {
    if (word != XO_BOXED || box->kind != XO_VALUE_RANDOM) {
        return add_plain(tally, word, box, weight, denominator, ctx);
    }
    if (box->random->shape != XO_RANDOM_NUMBER) {
        return add_cases(tally, box->random, weight, denominator, ctx);
    }
    add_leaf(tally, (xo_tally_leaf){.kind = XO_LEAF_PART, .item = (uint32_t)tally->parts.count});
    xo_tally_part *part = XO_PUSH(tally->parts);
    part->value = xo_random_share(box->random->numbers);
    fmpz_set(part->weight, weight);
    fmpz_set(part->denominator, denominator);
    return xo_law_check_size((double)tally->parts.count, ctx);
}

static xo_variate_shape shape_of(const xo_tally *tally) {
    bool truths = tally->parts.count == 0;
    bool fractions = true;
    for (size_t i = 0; i < tally->entries.count; i++) {
        const xo_value *value = &tally->entries.items[i].value;
        truths = truths && value->kind == XO_VALUE_TRUTH;
        fractions = fractions && value->kind == XO_VALUE_NUMBER && !value->number.doubt;
    }
    return truths ? XO_RANDOM_EVENT : fractions ? XO_RANDOM_NUMBER : XO_RANDOM_LABEL;
}

/* An event is mixed as 0 and 1, and labels as their positions. */
static xo_random *mix(const xo_tally *tally, const xo_variate *x, xo_context *ctx) {
    xo_mixture *mixture = xo_mixture_new();
    bool ok = fmpz_is_zero(tally->excluded) ||
              xo_mixture_exclude(mixture, tally->excluded, tally->denominator, ctx);
    for (size_t i = 0; ok && i < tally->entries.count; i++) {
        const xo_tally_entry *entry = &tally->entries.items[i];
        const slong whole = x->shape == XO_RANDOM_EVENT ? entry->value.truth : (slong)i;
        const xo_number code = {.fraction = {{whole, 1}}};
        ok = xo_mixture_add(mixture, x->shape == XO_RANDOM_NUMBER ? &entry->value.number : &code,
                            entry->weight, tally->denominator, ctx);
    }
    for (size_t i = 0; ok && x->shape == XO_RANDOM_NUMBER && i < tally->parts.count; i++) {
        const xo_tally_part *part = &tally->parts.items[i];
        ok = xo_mixture_add_random(mixture, part->value, part->weight, part->denominator, ctx);
    }
    if (!ok) {
        xo_mixture_free(mixture);
        return NULL;
    }
    const bool bounded = x->shape == XO_RANDOM_NUMBER && mag_is_finite(x->size.size);
    const xo_unmet_cases unmet = {.doubt = tally->doubt,
                                  .norm = bounded ? &x->size : NULL,
                                  .complete = !tally->unlisted,
                                  .indicator = x->shape == XO_RANDOM_EVENT};
    xo_text tree = {0};
    if (has_room(tally)) {
        write_tree(&tree, tally, x->shape, 0, tally->top_leaves, ctx);
    } else if (tally->records) {
        ctx->trace->full = true;
    }
    xo_random *mixed = xo_mixture_finish(mixture, unmet, has_room(tally) ? &tree : NULL, ctx);
    xo_text_clear(&tree);
    return mixed;
}

static bool list_labels(xo_variate *out, xo_tally *tally, xo_context *ctx) {
    bool ok = true;
    for (size_t i = 0; ok && i < tally->parts.count; i++) {
        xo_tally_part *part = &tally->parts.items[i];
        const xo_variate inner = {.shape = XO_RANDOM_NUMBER, .numbers = part->value};
        part->first_leaf = tally->leaves.count;
        add_leaf(tally, RUN_END);
        ok = add_cases(tally, &inner, part->weight, part->denominator, ctx);
        add_leaf(tally, RUN_END);
        part->end_leaf = tally->leaves.count;
    }
    out->labels = xo_value_make_list(&(xo_value){0});
    for (size_t i = 0; ok && i < tally->entries.count; i++) {
        xo_value label;
        xo_value_copy(&label, &tally->entries.items[i].value);
        ok = xo_list_push(out->labels, &label, ctx);
    }
    out->unlisted = tally->unlisted;
    out->doubt = out->labels->doubt;
    return ok;
}

static bool require_outcome(const xo_tally *tally, xo_context *ctx) {
    if (tally->entries.count + tally->parts.count > 0) {
        return true;
    }
    return (tally->unlisted ? xo_imprecise(ctx, tally->doubt, "no case is found to pass the test")
                            : xo_fail(ctx, XO_INVALID, "this condition is impossible")) ||
           xo_cure(ctx,
                   "check the test after if; nothing can be conditioned on what never happens");
}

bool xo_tally_shape(xo_variate *out, xo_tally *tally, xo_context *ctx) {
    add_leaf(tally, RUN_END);
    tally->top_leaves = tally->leaves.count;
    out->shape = shape_of(tally);
    return require_outcome(tally, ctx) &&
           (out->shape != XO_RANDOM_LABEL || list_labels(out, tally, ctx));
}

bool xo_tally_finish(xo_variate *out, const xo_tally *tally, xo_context *ctx) {
    out->numbers = mix(tally, out, ctx);
    if (out->numbers && out->shape == XO_RANDOM_EVENT) {
        const bool ok = xo_random_chance(&out->chance, out->numbers, XO_EQUAL, &XO_NUMBER_ONE, ctx);
        out->doubt = out->chance.doubt;
        return ok;
    }
    out->doubt |= out->numbers ? xo_random_doubt(out->numbers) | tally->doubt : 0;
    return out->numbers != NULL;
}

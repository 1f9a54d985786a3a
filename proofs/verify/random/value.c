#include "proofs/verify/random/value.h"

#include <stdlib.h>

enum {
    GUARD_BITS = 64,
    MOST_BITS = 1 << 20,
    MOST_DEPTH = 5000,
    LONGEST_MOMENT_BITS = 1 << 24,
};

static void free_random(void *data) {
    vf_random *x = data;
    if (x->kind->free_data) {
        x->kind->free_data(x->data);
    }
    vf_numbers_free(x->numbers, VF_RANDOM_NUMBERS);
    vf_numbers_free(x->moments, 2);
    vf_span_store(&x->span, VF_EMPTY);
    vf_clear(&x->norm);
    vf_table_clear(&x->table);
    free(x);
}

vf_random *vf_random_of(const vf_step *step) {
    return step && step->free_data == free_random ? step->data : NULL;
}

vf_random *vf_random_reference(void) {
    const vf_step *step = vf_reference(NULL);
    return step && vf_require(vf_random_of(step), "a step is named that is no random value")
               ? step->data
               : NULL;
}

vf_random *vf_random_begin(vf_step *step, const vf_random_kind *kind, int operands, int numbers) {
    vf_random *x = step->data = vf_allocate(1, sizeof *x);
    step->free_data = free_random;
    x->kind = kind;
    x->numbers = vf_numbers_new(VF_RANDOM_NUMBERS);
    vf_init(&x->norm);
    vf_table_init(&x->table);
    vf_table_reset_work();
    bool ok = true;
    for (int i = 0; ok && i < operands; i++) {
        ok = (x->operands[i] = vf_random_reference()) != NULL;
    }
    for (int i = 0; ok && i < numbers; i++) {
        ok = vf_operand(&x->numbers[i]);
    }
    return ok ? x : NULL;
}

bool vf_random_describe(vf_random *x, vf_span span, bool attained, num norm) {
    vf_span_store(&x->span, span);
    x->attained = attained;
    vf_set(&x->norm, MIN(norm, MAX(vf_size_of(span.least), vf_size_of(span.greatest))));
    vf_loosen(&x->norm);
    return true;
}

vf_effort vf_random_effort(const vf_step *step) {
    return (vf_effort){.bits = step->accuracy + GUARD_BITS};
}

static bool serves(vf_effort had, vf_effort wanted) {
    return had.exact == wanted.exact && had.bits >= wanted.bits;
}

static int depth;

/* Each call is followed by depth--. */
static bool descend(void) {
    return ++depth <= MOST_DEPTH || vf_fail(VF_UNCHECKED, "its values nest past the limit");
}

/* Sets the precision for a table, and gives the one to go back to. */
static mpfr_prec_t raise_precision(vf_effort effort) {
    const mpfr_prec_t usual = mpfr_get_default_prec();
    mpfr_set_default_prec(effort.bits + GUARD_BITS);
    return usual;
}

const vf_table *vf_random_table(vf_random *x, vf_effort effort) {
    if (serves(x->table_effort, effort) || (x->table_effort.bits > 0 && !x->table.missing.least)) {
        return &x->table;
    }
    if (effort.bits > (long)vf_limit(MOST_BITS)) {
        vf_set_failure(VF_UNCHECKED, "a table is past the limit of precision");
        return NULL;
    }
    const size_t mark = vf_mark();
    const mpfr_prec_t usual = raise_precision(effort);
    vf_table table;
    vf_table_init(&table);
    const bool ok = descend() && x->kind->table(&table, x, effort);
    depth--;
    if (ok) {
        vf_table_swap(&x->table, &table);
        x->table_effort = effort;
    }
    vf_table_clear(&table);
    mpfr_set_default_prec(usual);
    vf_free_since(mark);
    return ok ? &x->table : NULL;
}

/* The chance is at least the share of the event, and at most 1 less the share of its opposite. It
 * is one of these when nothing on that side is missing. */
static num chance_by_table(vf_random *x, unsigned relation, num bound, vf_effort effort) {
    const vf_table *table = vf_random_table(x, effort);
    if (!table) {
        return NULL;
    }
    const unsigned opposite = VF_ANY_ORDER & ~relation;
    num low = vf_table_share(table, relation, bound);
    num high = SUB(ONE, vf_table_share(table, opposite, bound));
    num open = SUB(vf_table_share(table, VF_ANY_ORDER, bound), ADD(low, SUB(ONE, high)));
    if (vf_is_zero(open) && !vf_span_meets(table->missing, relation, bound)) {
        return low;
    }
    if (vf_is_zero(open) && !vf_span_meets(table->missing, opposite, bound)) {
        return high;
    }
    return vf_applied(vf_hull, low, high);
}

num vf_random_chance(vf_random *x, unsigned relation, num bound, vf_effort effort) {
    const bool may = vf_span_meets(x->span, relation, bound);
    if (!may || !vf_span_meets(x->span, VF_ANY_ORDER & ~relation, bound)) {
        return vf_integer(may);
    }
    num chance = descend() ? (x->kind->chance ? x->kind->chance : chance_by_table)(x, relation,
                                                                                   bound, effort)
                           : NULL;
    depth--;
    return chance;
}

static bool is_bounded(vf_span span) {
    return !span.least || vf_below(SUB(span.greatest, span.least), vf_infinity());
}

/* Where the span is endless, Hoelder's inequality for an event of chance m gives
 * E(|X|; event) <= norm m^(3/4) and E(X^2; event) <= norm^2 m^(1/2). */
vf_moments vf_random_complete(const vf_random *x, num first, num second, num rest, vf_span span) {
    if (span.least && is_bounded(span)) {
        num value = vf_same(span.least, span.greatest)
                        ? span.least
                        : vf_applied(vf_hull, span.least, span.greatest);
        first = ADD(first, MUL(rest, value));
        second = ADD(second, MUL(rest, MUL(value, value)));
    } else if (span.least && !vf_is_zero(rest)) {
        num root = vf_through(mpfr_sqrt, MAX(rest, ZERO));
        num error = MUL(&x->norm, MUL(root, vf_through(mpfr_sqrt, root)));
        first = ADD(first, vf_applied(vf_hull, SUB(ZERO, error), error));
        second = ADD(second, vf_applied(vf_hull, ZERO, MUL(MUL(&x->norm, &x->norm), root)));
    }
    return (vf_moments){first, MAX(SUB(second, MUL(first, first)), ZERO)};
}

static bool moments_by_table(vf_moments *out, vf_random *x, vf_effort effort) {
    effort.bits += is_bounded(x->span) || effort.exact ? 0 : effort.bits / 2;
    const vf_table *table = vf_random_table(x, effort);
    if (!table) {
        return false;
    }
    vf_number *sums[] = {vf_fresh(), vf_fresh(), vf_fresh()}, *term = vf_fresh();
    for (size_t i = 0; i < table->count; i++) {
        mpq_set_z(term->fraction, table->atoms[i].weight);
        for (int power = 0; power <= 2; power++) {
            vf_add(sums[power], sums[power], term);
            mpq_mul(term->fraction, term->fraction, table->atoms[i].value);
        }
    }
    mpq_set_z(term->fraction, table->denominator);
    *out = vf_random_complete(x, DIV(sums[1], term), DIV(sums[2], term),
                              SUB(ONE, DIV(sums[0], term)), table->missing);
    return true;
}

bool vf_random_moments(vf_moments *out, vf_random *x, vf_effort effort) {
    if (!serves(x->moments_effort, effort)) {
        const size_t mark = vf_mark();
        const bool ok =
            descend() && (x->kind->moments ? x->kind->moments : moments_by_table)(out, x, effort);
        depth--;
        if (!ok) {
            return false;
        }
        vf_numbers_free(x->moments, 2);
        x->moments = vf_numbers_new(2);
        for (int i = 0; i < 2; i++) {
            vf_set(&x->moments[i], i == 0 ? out->mean : out->variance);
            vf_shorten(&x->moments[i], (size_t)vf_limit(LONGEST_MOMENT_BITS));
        }
        x->moments_effort = effort;
        vf_free_since(mark);
    }
    *out = (vf_moments){&x->moments[0], &x->moments[1]};
    return true;
}

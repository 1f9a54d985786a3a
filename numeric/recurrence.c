#include "numeric/recurrence.h"

#include <assert.h>

enum {
    LEAF_STEPS = 32,
    SPLITTING_BITS = 2048, /* below this precision, products of matrices do not pay */
    MOST_ENTRIES = XO_MOST_RECURRENCE_SIZE * XO_MOST_RECURRENCE_SIZE,
};

/* One entry at the current step, then its forward differences, without the zeros at the end. */
typedef struct {
    arb_struct table[XO_MOST_RECURRENCE_DEGREE + 1];
    slong length;
} entry;

typedef struct {
    entry entries[MOST_ENTRIES];
    arb_struct column[XO_MOST_RECURRENCE_SIZE];
    slong size;
    slong precision;
} stepper;

static void take_differences(entry *e, slong length, slong precision) {
    for (slong order = 1; order < length; order++) {
        for (slong i = length - 1; i >= order; i--) {
            arb_sub(&e->table[i], &e->table[i], &e->table[i - 1], precision);
        }
    }
    while (length > 0 && arb_is_zero(&e->table[length - 1])) {
        length--;
    }
    e->length = length;
}

static void stepper_start(stepper *s, const xo_matrix_recurrence *recurrence, slong steps) {
    const slong samples = FLINT_MIN(steps, recurrence->degree + 1);
    arb_mat_t matrix;
    arb_mat_init(matrix, s->size, s->size);
    for (slong j = 0; j < samples; j++) {
        recurrence->fill(matrix, j + 1, recurrence->data, s->precision);
        for (slong i = 0; i < s->size * s->size; i++) {
            arb_swap(&s->entries[i].table[j], arb_mat_entry(matrix, i / s->size, i % s->size));
        }
    }
    for (slong i = 0; i < s->size * s->size; i++) {
        take_differences(&s->entries[i], samples, s->precision);
    }
    arb_mat_clear(matrix);
}

static void stepper_clear(stepper *s) {
    for (slong i = 0; i < s->size * s->size; i++) {
        for (slong j = 0; j <= XO_MOST_RECURRENCE_DEGREE; j++) {
            arb_clear(&s->entries[i].table[j]);
        }
    }
    for (slong i = 0; i < s->size; i++) {
        arb_clear(&s->column[i]);
    }
}

static void multiply_column(arb_mat_t state, slong column, stepper *s) {
    for (slong row = 0; row < s->size; row++) {
        bool started = false;
        for (slong i = 0; i < s->size; i++) {
            const entry *e = &s->entries[row * s->size + i];
            arb_srcptr value = arb_mat_entry(state, i, column);
            if (e->length > 0 && !arb_is_zero(value)) {
                (started ? arb_addmul : arb_mul)(&s->column[row], e->table, value, s->precision);
                started = true;
            }
        }
        if (!started) {
            arb_zero(&s->column[row]);
        }
    }
    for (slong row = 0; row < s->size; row++) {
        arb_swap(arb_mat_entry(state, row, column), &s->column[row]);
    }
}

static void step(arb_mat_t state, stepper *s) {
    for (slong column = 0; column < arb_mat_ncols(state); column++) {
        multiply_column(state, column, s);
    }
    for (slong i = 0; i < s->size * s->size; i++) {
        entry *e = &s->entries[i];
        for (slong j = 1; j < e->length; j++) {
            arb_add(&e->table[j - 1], &e->table[j - 1], &e->table[j], s->precision);
        }
    }
}

/* Multiplications at full precision in one step: an entry that is short costs little. */
static uint64_t step_operations(const arb_mat_t state, const stepper *s) {
    slong bits = 0;
    for (slong i = 0; i < s->size * s->size; i++) {
        bits += arb_bits(s->entries[i].table);
    }
    return (uint64_t)(1 + 2 * arb_mat_ncols(state) * bits / s->precision);
}

/* At high precision the later half is multiplied out first, while its entries are short. */
static bool advance(arb_mat_t state, stepper *s, slong steps, xo_context *ctx) {
    if (steps <= LEAF_STEPS) {
        for (slong j = 0; j < steps; j++) {
            step(state, s);
        }
        return xo_work(ctx, (uint64_t)steps * step_operations(state, s));
    }
    const slong later_steps = steps / 2;
    if (!advance(state, s, steps - later_steps, ctx)) {
        return false;
    }
    if (s->precision < SPLITTING_BITS) {
        return advance(state, s, later_steps, ctx);
    }
    arb_mat_t later;
    arb_mat_init(later, s->size, s->size);
    arb_mat_one(later);
    const bool ok = advance(later, s, later_steps, ctx);
    arb_mat_mul_classical(state, later, state, s->precision);
    arb_mat_clear(later);
    return ok;
}

bool xo_matrix_recurrence_run(arb_mat_t state, const xo_matrix_recurrence *recurrence, slong steps,
                              slong precision, xo_context *ctx) {
    assert(arb_mat_nrows(state) <= XO_MOST_RECURRENCE_SIZE);
    assert(recurrence->degree <= XO_MOST_RECURRENCE_DEGREE);
    stepper s = {.size = arb_mat_nrows(state), .precision = precision};
    stepper_start(&s, recurrence, steps);
    const bool ok = advance(state, &s, steps, ctx);
    stepper_clear(&s);
    return ok;
}

#include "numeric/accumulator.h"

#include "numeric/trace.h"

static void merge_last_two(xo_accumulator *total, const xo_context *ctx) {
    xo_number *last = &total->parts.items[--total->parts.count];
    (total->product ? xo_number_mul : xo_number_add)(last - 1, last - 1, last, ctx);
    xo_number_clear(last);
}

void xo_accumulator_push(xo_accumulator *total, const xo_number *x, const xo_context *ctx) {
    /* A sum of integers grows by a bit each time their count doubles, so these stay exact. */
    if (!total->product && xo_number_is_whole(x) && !xo_tracing(ctx) &&
        (slong)fmpz_size(fmpq_numref(x->fraction)) * FLINT_BITS <= ctx->effort.exact_bits / 4) {
        fmpz_add(total->integers, total->integers, fmpq_numref(x->fraction));
        return;
    }
    xo_number_set(XO_PUSH(total->parts), x);
    for (uint64_t carry = total->count++; carry & 1; carry >>= 1) {
        merge_last_two(total, ctx);
    }
}

void xo_accumulator_finish(xo_number *out, xo_accumulator *total, const xo_context *ctx) {
    if (total->parts.count == 0 && !total->product) {
        xo_number_set_si(out, 0);
        fmpz_swap(fmpq_numref(out->fraction), total->integers);
        return;
    }
    if (!fmpz_is_zero(total->integers)) {
        xo_number *last = XO_PUSH(total->parts);
        xo_number_init(last);
        fmpz_swap(fmpq_numref(last->fraction), total->integers);
    }
    while (total->parts.count > 1) {
        merge_last_two(total, ctx);
    }
    if (total->parts.count == 1) {
        xo_number_swap(out, total->parts.items);
    } else {
        xo_number_set_si(out, 1);
    }
    xo_numbers_free(total->parts.items, total->parts.count);
}

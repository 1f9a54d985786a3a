#include "proofs/witness/root.h"

#include "numeric/trace.h"

bool xo_record_root(xo_number *root, const xo_sign_change *change, xo_function f, void *data,
                    xo_context *ctx) {
    xo_text line = {0};
    xo_number value;
    xo_number_init(&value);
    xo_text_add(&line, "between ");
    xo_text_add_fmpq(&line, change->low.x.fraction);
    xo_text_add(&line, " ");
    xo_text_add_fmpq(&line, change->high.x.fraction);
    xo_trace_number(root, &line, ctx);
    ctx->effort.continuous = !xo_number_is_exact(root);
    const bool ok = f(&value, root, data, ctx);
    ctx->effort.continuous = false;
    if (ok) {
        /* The value's sign does not move the root. */
        if (value.step < 0) {
            xo_number_neg(&value, &value);
        }
        xo_text_add(&line, xo_number_is_exact(root) ? "exact_root" : "root");
        xo_trace_operand(&line, root, ctx);
        xo_trace_operand(&line, &value, ctx);
        xo_trace_number(root, &line, ctx);
    }
    xo_number_clear(&value);
    return ok;
}

enum { MOST_BOUND_BITS = 1 << 20 };

/* A ball too small to write as fractions is widened first. */
static void set_end(fmpq_t out, const arb_t ball, int side) {
    arb_t wide;
    fmpq_t radius;
    arb_init(wide);
    fmpq_init(radius);
    arb_set(wide, ball);
    if (arf_cmpabs_2exp_si(arb_midref(wide), -MOST_BOUND_BITS) < 0) {
        arf_zero(arb_midref(wide));
        arb_add_error_2exp_si(wide, -MOST_BOUND_BITS);
    } else if (mag_cmp_2exp_si(arb_radref(wide), -MOST_BOUND_BITS) < 0) {
        mag_set_ui_2exp_si(arb_radref(wide), 1, -MOST_BOUND_BITS);
    }
    xo_float_fraction(out, arb_midref(wide));
    xo_mag_fraction(radius, arb_radref(wide));
    (side < 0 ? fmpq_sub : fmpq_add)(out, out, radius);
    fmpq_clear(radius);
    arb_clear(wide);
}

void xo_trace_chance_bounds(xo_text *line, const xo_number *chance, const xo_context *ctx) {
    for (int side = -1; side <= 1; side += 2) {
        xo_number bound;
        xo_number_init(&bound);
        if (chance->doubt) {
            set_end(bound.fraction, chance->ball, side);
        }
        fmpq_add(bound.fraction, bound.fraction, chance->fraction);
        if (fmpq_sgn(bound.fraction) < 0 || fmpq_cmp_ui(bound.fraction, 1) > 0) {
            xo_number_set_si(&bound, side > 0);
        }
        xo_trace_operand(line, &bound, ctx);
        xo_number_clear(&bound);
    }
}

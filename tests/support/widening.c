#include "tests/support/widening.h"

enum { FINE = 700, REFERENCE_ACCURACY = 120 };

/* Adds a ball that holds 0 in its middle or at one end, so that a bound too small shows. */
static void widen(xo_number *x) {
    const slong size =
        (slong)fmpz_bits(fmpq_numref(x->fraction)) - (slong)fmpz_bits(fmpq_denref(x->fraction));
    const slong shifts[] = {size - random_between(1, 60), size + random_between(-3, 3),
                            random_between(-4, 4), random_between(0, 120)};
    const slong shift = shifts[n_randint(rng, XO_COUNT(shifts))];
    xo_number error;
    xo_number_init(&error);
    arf_set_si_2exp_si(arb_midref(error.ball), random_between(-1, 1), shift);
    mag_set_ui_2exp_si(arb_radref(error.ball), 1, shift);
    error.doubt = XO_IRRATIONAL;
    const bool nonnegative = fmpq_sgn(x->fraction) >= 0;
    xo_number_add(x, x, &error, ctx);
    if (nonnegative && fmpq_is_zero(x->fraction)) {
        arb_nonnegative_part(x->ball, x->ball);
        x->doubt = arb_is_zero(x->ball) ? 0 : x->doubt;
    }
    xo_number_clear(&error);
}

static bool overlap(const xo_number *a, const xo_number *b) {
    fmpq_t offset;
    arb_t moved;
    fmpq_init(offset);
    arb_init(moved);
    fmpq_sub(offset, a->fraction, b->fraction);
    arb_set_fmpq(moved, offset, FINE);
    arb_add(moved, moved, a->ball, FINE);
    const bool overlaps = arb_overlaps(moved, b->ball);
    fmpq_clear(offset);
    arb_clear(moved);
    return overlaps;
}

static void fail_widened(int which, const xo_number *arguments, const char *what) {
    xo_text text = {0};
    for (int i = 0; i < MOST_WIDENED; i++) {
        xo_text_add(&text, " ");
        xo_text_add_fmpq(&text, arguments[i].fraction);
    }
    ck_abort_msg("function %d around%.900s: %s", which, xo_text_string(&text), what);
}

bool check_widened(widened_function function, int which, const xo_number *arguments) {
    xo_number *wide = xo_numbers_new(MOST_WIDENED + 2);
    xo_number *expected = &wide[MOST_WIDENED];
    xo_number *found = expected + 1;
    const xo_effort usual = ctx->effort;
    const slong chosen = random_between(0, MOST_WIDENED - 1);
    for (int i = 0; i < MOST_WIDENED; i++) {
        xo_number_set(&wide[i], &arguments[i]);
        if (i == chosen || n_randint(rng, 4) == 0) {
            widen(&wide[i]);
        }
    }
    ctx->effort = xo_effort_first(REFERENCE_ACCURACY);
    const bool defined = function(expected, arguments, which);
    const xo_status refusal = ctx->failure.status;
    ctx->effort = usual;
    const bool bounded = function(found, wide, which);
    if (defined && !bounded && ctx->failure.status != XO_IMPRECISE) {
        fail_widened(which, arguments, ctx->failure.message);
    }
    if (bounded && (defined ? !overlap(expected, found) : refusal == XO_INVALID)) {
        fail_widened(which, arguments, "the bounds miss the value");
    }
    xo_numbers_free(wide, MOST_WIDENED + 2);
    return defined && bounded;
}

#include "numeric/functions.h"
#include "numeric/rounding.h"
#include "tests/support/test.h"

static void assert_written(const xo_decimal *x, xo_unit unit, const char *expected) {
    xo_text text = {0};
    xo_decimal_write(&text, x, unit);
    ck_assert_str_eq(xo_text_string(&text), expected);
    xo_text_clear(&text);
}

static void assert_rounds(const xo_number *x, xo_grid grid, const char *expected) {
    xo_rounded rounded = {0};
    assert_ok(xo_number_round(&rounded, x, grid, ctx));
    ck_assert_msg(rounded.settled, "%s is not settled", expected);
    assert_written(&rounded.nearest, grid.unit, expected);
    xo_rounded_clear(&rounded);
}

static void decimal_value(fmpq_t out, const xo_decimal *x) {
    fmpq_t power;
    fmpq_init(power);
    fmpq_set_si(power, 10, 1);
    fmpq_pow_si(power, power, fmpz_get_si(x->exponent));
    fmpq_mul_fmpz(out, power, x->mantissa);
    fmpq_clear(power);
}

static void assert_digits_match(const xo_decimal *x, mpfr_t value, slong digits, mpfr_rnd_t mode) {
    mpfr_exp_t exponent = 0;
    char *expected = mpfr_get_str(NULL, &exponent, 10, (size_t)digits, value, mode);
    char *found = fmpz_get_str(NULL, 10, x->mantissa);
    ck_assert_str_eq(found, expected);
    ck_assert_int_eq(fmpz_get_si(x->exponent), exponent - digits);
    mpfr_free_str(expected);
    flint_free(found);
}

TEST(ties_carries_and_signs) {
    static const struct {
        const char *value;
        xo_grid grid;
        const char *expected;
    } rows[] = {
        {"1/8", {XO_DIGITS, 2}, "0.13"},
        {"-1/8", {XO_PLACES, 2}, "-0.13"},
        {"9995/1000", {XO_DIGITS, 3}, "10.0"},
        {"-9995/1000", {XO_PLACES, 2}, "-10.00"},
        {"9995", {XO_DIGITS, 3}, "1.00e4"},
        {"19/2", {XO_DIGITS, 1}, "1e1"},
        {"1200", {XO_DIGITS, 12}, "1200"},
        {"0", {XO_DIGITS, 5}, "0"},
        {"0", {XO_PLACES, 2}, "0.00"},
        {"-1/1000", {XO_PLACES, 2}, "0.00"},
        {"150", {XO_PLACES, -2}, "200"},
        {"49", {XO_PLACES, -2}, "0"},
        {"1/300000", {XO_DIGITS, 2}, "0.0000033"},
        {"1/3000000", {XO_DIGITS, 2}, "3.3e-7"},
    };
    xo_number x;
    xo_number_init(&x);
    for (size_t i = 0; i < XO_COUNT(rows); i++) {
        set_fraction(&x, rows[i].value);
        assert_rounds(&x, rows[i].grid, rows[i].expected);
    }
    xo_number_clear(&x);
}

TEST(fractions_round_to_digits_as_in_mpfr) {
    static const mpfr_rnd_t modes[] = {
        [XO_NEAREST] = MPFR_RNDN, [XO_DOWN] = MPFR_RNDD, [XO_UP] = MPFR_RNDU};
    fmpq_t x;
    fmpq_init(x);
    mpfr_t value;
    mpfr_init2(value, 2000);
    xo_decimal rounded = {0};
    for (int round = 0; round < rounds(5000); round++) {
        fmpq_randtest_not_zero(x, rng, 200);
        const slong digits = random_between(1, 40);
        xo_direction direction = (xo_direction)random_between(XO_NEAREST, XO_UP);
        if (fmpq_get_mpfr(value, x, MPFR_RNDN) != 0 || direction == XO_NEAREST) {
            /* MPFR takes a tie to even, and this may be a decimal that it cannot hold. */
            direction = XO_NEAREST;
            (mpfr_sgn(value) > 0 ? mpfr_nextabove : mpfr_nextbelow)(value);
        }
        xo_decimal_round_fmpq(&rounded, x, (xo_grid){XO_DIGITS, digits}, direction);
        assert_digits_match(&rounded, value, digits, modes[direction]);
    }
    xo_decimal_clear(&rounded);
    mpfr_clear(value);
    fmpq_clear(x);
}

TEST(fractions_round_to_places_as_in_mpfr) {
    xo_number x;
    xo_number_init(&x);
    mpfr_t value;
    mpfr_init2(value, 200);
    xo_rounded rounded = {0};
    for (int round = 0; round < rounds(3000); round++) {
        const slong top = random_between(-99999, 99999);
        const ulong bottom = (ulong)random_between(1, 80);
        const slong places = random_between(0, 6);
        fmpq_set_si(x.fraction, top, bottom);
        mpfr_set_si(value, top * (slong)n_pow(10, (ulong)places), MPFR_RNDN);
        mpfr_div_ui(value, value, bottom, MPFR_RNDN);
        assert_ok(xo_number_round(&rounded, &x, (xo_grid){XO_PLACES, places}, ctx));
        ck_assert_int_eq(fmpz_get_si(rounded.lower.mantissa), mpfr_get_si(value, MPFR_RNDD));
        ck_assert_int_eq(fmpz_get_si(rounded.upper.mantissa), mpfr_get_si(value, MPFR_RNDU));
        mpfr_round(value, value);
        ck_assert_int_eq(fmpz_get_si(rounded.nearest.mantissa), mpfr_get_si(value, MPFR_RNDN));
    }
    xo_rounded_clear(&rounded);
    mpfr_clear(value);
    xo_number_clear(&x);
}

TEST(balls_with_huge_and_tiny_exponents_round_as_in_mpfr) {
    xo_number x;
    xo_number_init(&x);
    x.doubt = XO_ROUNDED;
    mpfr_t value;
    mpfr_init2(value, 64);
    xo_rounded rounded = {0};
    for (int round = 0; round < rounds(500); round++) {
        const slong mantissa = 2 * random_between(-1000000000, 1000000000) + 1;
        const slong exponent = random_between(1000, 1000000000) * (round % 2 ? 1 : -1);
        const slong digits = random_between(1, 40);
        arf_set_si_2exp_si(arb_midref(x.ball), mantissa, exponent);
        mpfr_set_si_2exp(value, mantissa, exponent, MPFR_RNDN);
        assert_ok(xo_number_round(&rounded, &x, (xo_grid){XO_DIGITS, digits}, ctx));
        ck_assert(rounded.settled);
        assert_digits_match(&rounded.nearest, value, digits, MPFR_RNDN);
        assert_digits_match(&rounded.lower, value, digits, MPFR_RNDD);
        assert_digits_match(&rounded.upper, value, digits, MPFR_RNDU);
    }
    xo_rounded_clear(&rounded);
    mpfr_clear(value);
    xo_number_clear(&x);
}

/* The bounds hold that end of x, and settled digits are that end's own. */
static void check_end(const xo_rounded *rounded, const xo_number *x, xo_grid grid, bool upper) {
    arf_t end;
    fmpq_t value, bound;
    arf_init(end);
    fmpq_init(value);
    fmpq_init(bound);
    (upper ? arb_get_ubound_arf : arb_get_lbound_arf)(end, x->ball, ARF_PREC_EXACT);
    arf_get_fmpq(value, end);
    fmpq_add(value, value, x->fraction);
    decimal_value(bound, upper ? &rounded->upper : &rounded->lower);
    ck_assert(upper ? fmpq_cmp(value, bound) <= 0 : fmpq_cmp(value, bound) >= 0);
    xo_decimal nearest = {0};
    xo_decimal_round_fmpq(&nearest, value, grid, XO_NEAREST);
    ck_assert(!rounded->settled || xo_decimal_equal(&nearest, &rounded->nearest));
    xo_decimal_clear(&nearest);
    arf_clear(end);
    fmpq_clear(value);
    fmpq_clear(bound);
}

TEST(both_ends_of_a_ball_agree_with_its_rounding) {
    xo_number x, part;
    xo_number_init(&x);
    xo_number_init(&part);
    x.doubt = XO_ROUNDED;
    xo_rounded rounded = {0};
    for (int round = 0; round < rounds(4000); round++) {
        fmpq_zero(x.fraction);
        const slong size = random_between(-300, 10);
        arf_set_si_2exp_si(arb_midref(x.ball), random_between(-99, 99), size);
        mag_set_ui_2exp_si(arb_radref(x.ball), 1, size - random_between(-8, 40));
        fmpq_set_si(part.fraction, random_between(-200, 200), (ulong)random_between(1, 40));
        xo_scale_by_ten(part.fraction, part.fraction, random_between(-20, 3));
        xo_number_add(&x, &x, &part, ctx);
        xo_grid grid = {round % 2 ? XO_DIGITS : XO_PLACES, random_between(1, round % 3 ? 4 : 30)};
        assert_ok(xo_number_round_settled(&rounded, &x, &grid, ctx));
        check_end(&rounded, &x, grid, false);
        check_end(&rounded, &x, grid, true);
    }
    xo_rounded_clear(&rounded);
    xo_number_clear(&x);
    xo_number_clear(&part);
}

/* Scaling rounds, and must not carry an end back across the decimal that it has just passed. */
TEST(an_end_next_to_a_decimal_stays_on_its_side) {
    xo_number x;
    xo_number_init(&x);
    x.doubt = XO_ROUNDED;
    fmpq_t decimal;
    fmpq_init(decimal);
    xo_rounded rounded = {0};
    for (int round = 0; round < rounds(400); round++) {
        fmpq_set_si(decimal, 5 * random_between(-199, 199), 1);
        xo_scale_by_ten(decimal, decimal, random_between(-300, 300));
        arf_set_fmpq(arb_midref(x.ball), decimal, 2000, round % 2 ? ARF_RND_UP : ARF_RND_DOWN);
        const xo_grid grid = {XO_DIGITS, random_between(2, 3)};
        assert_ok(xo_number_round(&rounded, &x, grid, ctx));
        check_end(&rounded, &x, grid, false);
        check_end(&rounded, &x, grid, true);
    }
    xo_rounded_clear(&rounded);
    fmpq_clear(decimal);
    xo_number_clear(&x);
}

TEST(a_ball_of_any_smallness_breaks_a_tie) {
    xo_number tie, tiny, x;
    xo_number_init(&tie);
    xo_number_init(&tiny);
    xo_number_init(&x);
    set_fraction(&tie, "3/20");
    xo_number_set_si(&tiny, -1000000000000);
    assert_ok(xo_number_exp(&tiny, &tiny, ctx));
    xo_number_add(&x, &tie, &tiny, ctx);
    assert_rounds(&x, (xo_grid){XO_DIGITS, 1}, "0.2");
    xo_number_sub(&x, &tie, &tiny, ctx);
    assert_rounds(&x, (xo_grid){XO_PLACES, 1}, "0.1");
    assert_rounds(&tiny, (xo_grid){XO_PLACES, 3}, "0.000");
    /* This is 3 / (2 10^30 + 1), which is under a tie by about the square of its size. */
    set_fraction(&tie, "1/666666666666666666666666666667");
    xo_number_add(&x, &tie, &tiny, ctx);
    assert_rounds(&x, (xo_grid){XO_DIGITS, 1}, "1e-30");
    /* A short fraction comes near a tie when the places are many. */
    char thirds[2 + 100 + 1] = "0.";
    memset(thirds + 2, '3', 100);
    set_fraction(&tie, "1/3");
    xo_number_add(&x, &tie, &tiny, ctx);
    assert_rounds(&x, (xo_grid){XO_PLACES, 100}, thirds);
    xo_number_clear(&tie);
    xo_number_clear(&tiny);
    xo_number_clear(&x);
}

TEST(what_is_too_long_to_write_is_refused) {
    xo_number x;
    xo_number_init(&x);
    assert_ok(xo_number_pi(&x, ctx));
    ck_assert_str_eq(xo_brief(&x).text, "about 3.14159");
    assert_fails(xo_number_round_to(&x, &x, WORD_MAX, ctx), XO_LIMIT, "limit");
    xo_number_set_si(&x, 2);
    for (int i = 0; i < 100000; i++) {
        xo_number_mul(&x, &x, &x, ctx);
    }
    xo_rounded rounded = {0};
    assert_fails(xo_number_round(&rounded, &x, (xo_grid){XO_PLACES, 2}, ctx), XO_LIMIT, "limit");
    assert_fails(xo_number_round(&rounded, &x, (xo_grid){XO_DIGITS, 2}, ctx), XO_LIMIT, "limit");
    ck_assert_str_eq(xo_brief(&x).text, "a number of extreme size");
    xo_number_clear(&x);
}

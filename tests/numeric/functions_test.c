#include "numeric/functions.h"
#include "tests/support/test.h"

enum { REFERENCE_BITS = 1500, LEAST_ACCURACY = 70 };

/* The bounds hold MPFR's far more precise value, and are narrow. */
static void assert_close(const xo_number *x, mpfr_t expected) {
    arb_t ball, reference;
    arb_init(ball);
    arb_init(reference);
    xo_number_ball(ball, x, REFERENCE_BITS);
    arf_set_mpfr(arb_midref(reference), expected);
    arf_get_mag(arb_radref(reference), arb_midref(reference));
    mag_mul_2exp_si(arb_radref(reference), arb_radref(reference), -REFERENCE_BITS / 2);
    ck_assert(arb_overlaps(ball, reference));
    ck_assert_int_ge(arb_rel_accuracy_bits(ball), LEAST_ACCURACY);
    arb_clear(ball);
    arb_clear(reference);
}

/* A positive fraction, every other time very near to 1. */
static void draw_positive(xo_number *x, mpfr_t copy) {
    xo_number_set_si(x, 0);
    fmpq_set_si(x->fraction, random_between(1, 100000), (ulong)random_between(1, 1000));
    if (n_randint(rng, 2)) {
        fmpq_div_2exp(x->fraction, x->fraction, (ulong)random_between(18, 300));
        fmpq_mul_si(x->fraction, x->fraction, n_randint(rng, 2) ? 1 : -1);
        fmpq_add_si(x->fraction, x->fraction, 1);
    }
    fmpq_get_mpfr(copy, x->fraction, MPFR_RNDN);
}

TEST(functions_agree_with_mpfr) {
    static const struct {
        bool (*ours)(xo_number *, const xo_number *, xo_context *);
        int (*theirs)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    } functions[] = {
        {xo_number_sqrt, mpfr_sqrt}, {xo_number_exp, mpfr_exp}, {xo_number_log, mpfr_log}};
    xo_number *x = xo_numbers_new(2);
    mpfr_t value, exponent;
    mpfr_inits2(REFERENCE_BITS, value, exponent, (mpfr_ptr)NULL);
    for (int round = 0; round < rounds(1200); round++) {
        const size_t which = (size_t)round % XO_COUNT(functions);
        draw_positive(x, value);
        assert_ok(functions[which].ours(x, x, ctx));
        functions[which].theirs(value, value, MPFR_RNDN);
        assert_close(x, value);

        draw_positive(x, value);
        xo_number_set_si(&x[1], 0);
        fmpq_set_si(x[1].fraction, random_between(-1000000, 1000000), (ulong)random_between(1, 4));
        fmpq_get_mpfr(exponent, x[1].fraction, MPFR_RNDN);
        assert_ok(xo_number_pow(&x[round % 2], &x[0], &x[1], ctx));
        mpfr_pow(value, value, exponent, MPFR_RNDN);
        assert_close(&x[round % 2], value);
    }
    mpfr_clears(value, exponent, (mpfr_ptr)NULL);
    xo_numbers_free(x, 2);
}

TEST(roots_and_logarithms_that_are_fractions_are_exact) {
    xo_number *x = xo_numbers_new(3);
    fmpq_t root, expected;
    fmpq_init(root);
    fmpq_init(expected);
    for (int round = 0; round < rounds(2000); round++) {
        const slong degree = random_between(2, 12);
        const slong times = random_between(-5, 5);
        fmpq_set_si(root, 2 * random_between(1, 30), (ulong)(2 * random_between(0, 9) + 1));
        fmpq_pow_si(x[0].fraction, root, degree);
        fmpq_pow_si(expected, root, times);
        fmpq_set_si(x[1].fraction, times, (ulong)degree);
        xo_number_set(&x[2], &x[1]);
        assert_ok(xo_number_pow(&x[2], &x[0], &x[2], ctx));
        ck_assert(xo_number_is_exact(&x[2]) && fmpq_equal(x[2].fraction, expected));
        assert_ok(xo_number_log_base(&x[2], &x[2], &x[0], ctx));
        ck_assert(xo_number_identical(&x[2], &x[1]));

        /* Of perfect powers, only 8 and 9 are neighbours. */
        fmpz_sub_ui(fmpq_numref(x[0].fraction), fmpq_numref(x[0].fraction), 1);
        fmpz_one(fmpq_denref(x[0].fraction));
        fmpq_set_si(x[1].fraction, 1, (ulong)degree);
        assert_ok(xo_number_pow(&x[2], &x[0], &x[1], ctx));
        ck_assert(x[2].doubt & XO_IRRATIONAL);
    }
    fmpq_clear(root);
    fmpq_clear(expected);
    xo_numbers_free(x, 3);
}

TEST(counts_agree_with_gmp_as_fractions_and_as_balls) {
    xo_number *x = xo_numbers_new(3);
    mpz_t count;
    mpz_init(count);
    mpfr_t value;
    mpfr_init2(value, REFERENCE_BITS);
    for (int round = 0; round < rounds(400); round++) {
        ctx->effort.exact_bits = round % 2 ? 0 : 100000;
        const slong n = random_between(-3000, 3000);
        const slong k = random_between(0, 1500);
        xo_number_set_si(&x[0], n);
        xo_number_set_si(&x[1], k);
        assert_ok(xo_number_binomial(&x[2], &x[0], &x[1], ctx));
        mpz_set_si(count, n);
        mpz_bin_ui(count, count, (ulong)k);
        mpfr_set_z(value, count, MPFR_RNDN);
        assert_close(&x[2], value);
        assert_ok(xo_number_factorial(&x[1], &x[1], ctx));
        mpz_fac_ui(count, (ulong)k);
        mpfr_set_z(value, count, MPFR_RNDN);
        assert_close(&x[1], value);
    }
    mpz_clear(count);
    mpfr_clear(value);
    xo_numbers_free(x, 3);
}

/* The sizes pass that at which all the factors are taken as one ball. */
TEST(few_of_very_many_agree_with_gmp) {
    xo_number *x = xo_numbers_new(3);
    mpz_t count;
    mpz_init(count);
    mpfr_t value;
    mpfr_init2(value, REFERENCE_BITS);
    ctx->effort.exact_bits = 0;
    for (ulong bits = 100; bits < 150; bits++) {
        const slong k = random_between(2, 300);
        mpz_set_si(count, bits % 2 ? 1 : -1);
        mpz_mul_2exp(count, count, bits);
        fmpz_set_mpz(fmpq_numref(x[0].fraction), count);
        xo_number_set_si(&x[1], k);
        assert_ok(xo_number_binomial(&x[2], &x[0], &x[1], ctx));
        mpz_bin_ui(count, count, (ulong)k);
        mpfr_set_z(value, count, MPFR_RNDN);
        assert_close(&x[2], value);
    }
    mpz_clear(count);
    mpfr_clear(value);
    xo_numbers_free(x, 3);
}

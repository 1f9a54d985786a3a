/* Each bound of docs/methods/icm-precision.md, where no other error hides it. */
#include "exact/containers.h"
#include "models/icm/integral_fixed.h"
#include "models/icm/poisson_binomial.h"
#include "tests/support/test.h"

#include <arb_poly.h>

enum { PRECISION = 1200, LIMBS = 6, MOST_CLOCKS = 30 };

static void random_limbs(ulong *x, size_t limbs) {
    for (size_t i = 0; i < limbs; i++) {
        x[i] = random_between(0, 1) ? n_randtest(rng) : ~n_randtest(rng);
    }
}

static void set_level(arb_t out, const ulong *level, size_t limbs) {
    fmpz_t units;
    fmpz_init(units);
    fmpz_set_signed_ui_array(units, level, (slong)limbs);
    arb_set_fmpz(out, units);
    arb_mul_2exp_si(out, out, XO_FIXED_INTEGER_BITS - FLINT_BITS * (slong)limbs);
    fmpz_clear(units);
}

static void set_share(arb_t out, const ulong *share, size_t limbs) {
    fmpz_t units;
    fmpz_init(units);
    fmpz_set_ui_array(units, share, (slong)limbs);
    arb_set_fmpz(out, units);
    arb_mul_2exp_si(out, out, -FLINT_BITS * (slong)limbs);
    fmpz_clear(units);
}

static void assert_near(const ulong *level, size_t limbs, const arb_t exact, const mag_t error) {
    arb_t found;
    arb_init(found);
    set_level(found, level, limbs);
    arb_add_error_mag(found, error);
    ck_assert(arb_contains(found, exact));
    arb_clear(found);
}

TEST(one_step_is_within_its_bound) {
    arb_ptr x = _arb_vec_init(4);
    mag_t error;
    mag_init(error);
    for (int round = 0; round < rounds(5000); round++) {
        const size_t limbs = (size_t)random_between(2, LIMBS);
        ulong entries[3][LIMBS];
        ulong share[LIMBS];
        for (size_t i = 0; i < 3; i++) { /* of either sign, and at most a half */
            random_limbs(entries[i], limbs);
            entries[i][limbs - 1] = (ulong)((slong)entries[i][limbs - 1] / 4);
            set_level(x + i, entries[i], limbs);
        }
        random_limbs(share, limbs);
        set_share(x + 3, share, limbs);
        xo_fixed_step(entries[0], entries[0], share, entries[1], entries[2], limbs);
        arb_sub(x + 1, x + 1, x + 2, PRECISION);
        arb_addmul(x, x + 1, x + 3, PRECISION);
        xo_poisson_binomial_step_error(error, &(xo_poisson_binomial){.limbs = limbs});
        assert_near(entries[0], limbs, x, error);
    }
    mag_clear(error);
    _arb_vec_clear(x, 4);
}

/* The product of q + p z, in which the first clock has only its q. */
static void count_others(arb_poly_t chances, ulong shares[][LIMBS], size_t clocks, size_t limbs) {
    arb_poly_t clock;
    arb_t x;
    arb_poly_init(clock);
    arb_init(x);
    arb_poly_one(chances);
    for (size_t i = 0; i < clocks; i++) {
        set_share(x, shares[i], limbs);
        if (i > 0) {
            arb_poly_set_coeff_arb(clock, 1, x);
        }
        arb_sub_ui(x, x, 1, PRECISION);
        arb_neg(x, x);
        arb_poly_set_coeff_arb(clock, 0, x);
        arb_poly_mul(chances, chances, clock, PRECISION);
    }
    arb_poly_clear(clock);
    arb_clear(x);
}

TEST(a_clock_is_divided_out_within_the_bound) {
    const ulong zero[LIMBS] = {0};
    arb_poly_t chances;
    arb_t exact;
    mag_t error;
    arb_poly_init(chances);
    arb_init(exact);
    mag_init(error);
    for (int round = 0; round < rounds(300); round++) {
        const size_t limbs = (size_t)random_between(2, LIMBS);
        const size_t clocks = (size_t)random_between(2, MOST_CLOCKS);
        ulong shares[MOST_CLOCKS][LIMBS];
        xo_poisson_binomial rings;
        xo_poisson_binomial_init(&rings, clocks, clocks - 1, limbs,
                                 round % 2 ? 0
                                           : FLINT_BITS * (slong)limbs - random_between(12, 40));
        xo_poisson_binomial_start(&rings, clocks + 1);
        for (size_t i = 0; i < clocks; i++) {
            random_limbs(shares[i], limbs);
            if (i == 0 && round % 3 == 0) { /* even odds damp no error, and none have no inverse */
                memset(shares[0], 0, sizeof shares[0]);
                shares[0][limbs - 1] = round % 9 ? UWORD(1) << (FLINT_BITS - 1) : 0;
            }
            xo_poisson_binomial_add(&rings, shares[i]);
        }
        xo_poisson_binomial_remove(&rings, shares[0]);
        xo_poisson_binomial_entry_error(error, &rings);
        count_others(chances, shares, clocks, limbs);
        for (size_t k = 0; k < rings.places; k++) {
            const bool kept = k >= rings.others.low && k < rings.others.end;
            arb_poly_get_coeff_arb(exact, chances, (slong)k);
            assert_near(kept ? rings.others.entries + (k + 1) * limbs : zero, limbs, exact, error);
        }
        xo_poisson_binomial_clear(&rings);
    }
    arb_poly_clear(chances);
    arb_clear(exact);
    mag_clear(error);
}

/* A stack of 1 wins the one prize with chance 1 / (1 + 2 t). Against two large t, its own vagueness
 * hardly moves a chance, and counts through the weights. */
TEST(a_vague_opponent_own_stack_or_prize_widens_the_result) {
    enum { OWN, OPPONENT, PRIZE, INPUTS };
    arb_t vague;
    arb_init(vague);
    arb_set_str(vague, "1.0009 +/- 0.001", PRECISION);
    for (size_t which = 0; which < INPUTS; which++) {
        xo_number *x = xo_numbers_new(INPUTS);
        xo_number *equities = xo_numbers_new(2);
        for (size_t i = 0; i < INPUTS; i++) {
            xo_number_set_si(&x[i], 1);
        }
        const fmpq chance = {1, which == OWN ? 1000001 : 3};
        xo_number_set_si(&x[OPPONENT], (chance.den - 1) / 2);
        assert_ok(xo_number_set_ball(&x[which], vague, XO_IRRATIONAL, ctx));
        const xo_stack_class classes[] = {{&x[OWN], 1, false}, {&x[OPPONENT], 2, true}};
        const xo_field field = {classes, 2, 3, &x[PRIZE], 1, .doubt = XO_IRRATIONAL};
        assert_ok(xo_icm_fixed(equities, &(xo_icm_integrand){&field, 60, false}, ctx));
        ck_assert(number_contains(equities, &chance));
        xo_numbers_free(x, INPUTS);
        xo_numbers_free(equities, 2);
    }
    arb_clear(vague);
}

/* Each error alone, with the factor that the manual gives it. */
TEST(each_error_of_a_sum_has_its_factor) {
    enum { STEP, ENTRY, CHANCE, PRIZE, WEIGHT, SIZES, ERROR, COUNT };
    static const double FACTORS[] = {2 * 100 + 7 + 2 * 30, 5, 2 * 100, 1, 2 * 30};
    mag_ptr m = _mag_vec_init(COUNT);
    mag_set_ui(m + SIZES, 5);
    for (int i = STEP; i <= WEIGHT; i++) {
        mag_one(m + i);
        xo_icm_sum_error(m + ERROR, &(xo_icm_sum_errors){100, 7, 30, m + SIZES, m + STEP, m + ENTRY,
                                                         m + CHANCE, m + PRIZE, m + WEIGHT});
        ck_assert_double_ge(mag_get_d(m + ERROR), FACTORS[i]);
        mag_zero(m + i);
    }
    _mag_vec_clear(m, COUNT);
}

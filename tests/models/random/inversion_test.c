#define SUITE "models/random/inversion"
#include "models/random/inversion.h"
#include "tests/support/chains.h"
#include "tests/support/test.h"

#include <flint/fmpz_poly.h>

/* With so few bits asked for, the aliases and the points left out are most of the error. */
TEST(bounds_hold_the_coefficients_of_the_power) {
    forbid_fractions();
    int inverted = 0;
    for (int round = 0; round < rounds(150); round++) {
        const fmpz count = random_between(100, 400);
        xo_draws draws = {.count = &count};
        xo_law_init(&draws.law);
        fmpz_poly_t power;
        fmpz_poly_init(power);
        fmpz_zero(draws.law.denominator);
        for (slong point = 0, atoms = random_between(2, 4); atoms > 0; atoms--) {
            const slong weight = random_between(1, 9);
            *XO_PUSH(draws.law.atoms) = (xo_law_atom){point, weight};
            fmpz_poly_set_coeff_si(power, point, weight);
            *draws.law.denominator += weight;
            point += random_between(1, 5);
        }
        fmpz_poly_pow(power, power, (ulong)count);
        const fmpq bound = {random_between(1, power->length - 2), 1};
        const xo_relation relation = (xo_relation[]){XO_AT_MOST, XO_GREATER, XO_EQUAL}[round % 3];
        fmpq_t exact;
        fmpq_init(exact);
        for (slong k = 0; k < power->length; k++) {
            if (xo_relation_allows(relation, (k > bound.num) - (k < bound.num))) {
                fmpz_add(fmpq_numref(exact), fmpq_numref(exact), power->coeffs + k);
            }
        }
        fmpz_pow_ui(fmpq_denref(exact), draws.law.denominator, (ulong)count);
        fmpq_canonicalise(exact);
        const xo_sum_question question = {&draws, 1, relation, &bound, random_between(1, 12), 1e-3};
        xo_number chance;
        xo_number_init(&chance);
        xo_inversion outcome;
        assert_ok(xo_invert_sum(&chance, &outcome, &question, ctx));
        ck_assert(!outcome.done || number_contains(&chance, exact));
        inverted += outcome.done;
        xo_number_clear(&chance);
        fmpq_clear(exact);
        fmpz_poly_clear(power);
        xo_law_clear(&draws.law);
    }
    ck_assert_int_ge(inverted, rounds(150) / 3);
}

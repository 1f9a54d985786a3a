#include "numeric/recurrence.h"
#include "tests/support/test.h"

/* Multiplies the first row by j^5 and adds it to the second. */
static void fill_powers(arb_mat_t matrix, slong j, const void *data, slong precision) {
    (void)data;
    arb_ui_pow_ui(arb_mat_entry(matrix, 0, 0), (ulong)j, 5, precision);
    arb_ui_pow_ui(arb_mat_entry(matrix, 1, 0), (ulong)j, 5, precision);
    arb_one(arb_mat_entry(matrix, 1, 1));
}

TEST(a_recurrence_sums_powers_of_factorials_with_and_without_splitting) {
    const xo_matrix_recurrence recurrence = {fill_powers, NULL, 5};
    fmpz_t term, sum;
    arb_mat_t state;
    fmpz_init(term);
    fmpz_init(sum);
    arb_mat_init(state, 2, 1);
    for (slong steps = 0; steps < rounds(300); steps++) {
        const slong precision = random_between(100, 4000);
        arb_mat_one(state);
        assert_ok(xo_matrix_recurrence_run(state, &recurrence, steps, precision, ctx));
        ck_assert(arb_contains_fmpz(arb_mat_entry(state, 1, 0), sum));
        ck_assert_int_ge(arb_rel_accuracy_bits(arb_mat_entry(state, 1, 0)), precision - 16);
        fmpz_fac_ui(term, (ulong)steps + 1);
        fmpz_pow_ui(term, term, 5);
        fmpz_add(sum, sum, term);
    }
    fmpz_clear(term);
    fmpz_clear(sum);
    arb_mat_clear(state);
}

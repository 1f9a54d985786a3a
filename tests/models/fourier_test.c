/* The counts of docs/methods/totals.md#fourier-series, which real roundings stay far below. */
#include "models/chain/fourier_series.h"
#include "tests/support/test.h"

#include <complex.h>
#include <float.h>
#include <math.h>

/* (2 / N) times the sum of |W(k / N)| for the upper function, term by term. */
static double sum_of_weights(int bits, double damping) {
    const double count = ldexp(1, bits);
    const double c = damping / count / (2 * M_PI);
    double sum = 0;
    for (long k = 0; k < 1L << bits; k++) {
        const double t = (double)k / count;
        const double complex w = 1 / (cexp(damping / count + 2 * M_PI * I * t) - 1);
        sum +=
            cabs((1 - t + I * c) * w - I * c / expm1(damping / count) + 1 - t) / (k == 0 ? 2 : 1);
    }
    return 2 * sum / count;
}

TEST(the_terms_have_their_weights_and_their_roundings) {
    mag_t size, error;
    mag_init(size);
    mag_init(error);
    for (int bits = XO_BLOCK_BITS; bits <= XO_BLOCK_BITS + 6; bits += 2) {
        const xo_fourier_plan plan = {.bits = bits};
        mag_one(size);
        mag_zero(error);
        xo_fourier_bound_terms(size, error, &plan);
        const double partial_sums = 2 * ldexp(1, (bits - XO_BLOCK_BITS) / 2);
        ck_assert_double_ge(mag_get_d(size), fmax(sum_of_weights(bits, 1), 5 + bits / 2.0));
        ck_assert_double_ge(mag_get_d(error),
                            (240 + partial_sums) * DBL_EPSILON / 2 * mag_get_d(size));
    }
    mag_clear(size);
    mag_clear(error);
}

/* What tabletop games do with draws beside adding them: multiply, keep the best, and explode. */
#include "models/random/node.h"

#include "numeric/functions.h"

#include <math.h>

static const fmpq MINUS_ONE = {-1, 1};

static void mirror(xo_law *law) {
    xo_law_affine(law, &MINUS_ONE, XO_NUMBER_ZERO.fraction);
}

/* Products */

static bool product_law(xo_law *out, xo_random *x, slong bits, xo_context *ctx) {
    const xo_law *a = xo_random_law_to(x->operands[0], bits + 1, ctx);
    const xo_law *b = a ? xo_random_law_to(x->operands[1], bits + 1, ctx) : NULL;
    return b && xo_law_product(out, a, b, bits, ctx);
}

/* Var XY = (Var X + (E X)^2) Var Y + Var X (E Y)^2 */
static bool product_moments(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx) {
    xo_number *work = xo_numbers_new(3);
    xo_number *other_mean = work, *other_variance = work + 1, *square = work + 2;
    const bool ok =
        xo_random_moments(mean, variance, x->operands[0], ctx) &&
        xo_random_moments(other_mean, variance ? other_variance : NULL, x->operands[1], ctx);
    if (variance) {
        xo_number_set(square, variance);
        xo_number_addmul(square, mean, mean, ctx);
        xo_number_mul(variance, variance, other_mean, ctx);
        xo_number_mul(variance, variance, other_mean, ctx);
        xo_number_addmul(variance, square, other_variance, ctx);
    }
    xo_number_mul(mean, mean, other_mean, ctx);
    xo_numbers_free(work, 3);
    return ok;
}

static const xo_random_kind PRODUCT = {
    "random_product", product_law, product_moments, NULL, NULL, NULL};

xo_random *xo_random_product(xo_random *x, xo_random *y, xo_context *ctx) {
    xo_random *product = x && y ? xo_random_new(&PRODUCT, x, y, NULL, 0, ctx) : NULL;
    if (!product) {
        return NULL;
    }
    xo_extremes_mul(&product->extremes, &x->extremes, &y->extremes);
    product->attained = x->attained && y->attained;
    xo_norm_bound_mul(&product->norm, &x->norm, &y->norm);
    /* (a + i s)(b + j t) = a b + i s b + j t (a + i s) */
    xo_value_lattice *lattice = &product->lattice;
    fmpq_gcd(lattice->step, x->lattice.origin, x->lattice.step);
    fmpq_mul(lattice->step, lattice->step, y->lattice.step);
    fmpq_mul(lattice->origin, x->lattice.step, y->lattice.origin);
    fmpq_gcd(lattice->step, lattice->step, lattice->origin);
    fmpq_mul(lattice->origin, x->lattice.origin, y->lattice.origin);
    lattice->known = x->lattice.known && y->lattice.known;
    return xo_random_made(product, ctx);
}

/* The greater or less of two. The least is minus the greatest of their negatives. */

static const xo_random_kind GREATER, LESS, HIGHEST, LOWEST;

static bool copy_law(xo_law *out, xo_random *x, bool mirrored, slong bits, xo_context *ctx) {
    const xo_law *law = xo_random_law_to(x, bits, ctx);
    if (law) {
        xo_law_set(out, law);
    }
    if (law && mirrored) {
        mirror(out);
    }
    return law != NULL;
}

static bool extreme_law(xo_law *out, xo_random *x, slong bits, xo_context *ctx) {
    const bool least = x->kind == &LESS;
    xo_law other;
    xo_law_init(&other);
    const bool ok = copy_law(out, x->operands[0], least, bits + 1, ctx) &&
                    copy_law(&other, x->operands[1], least, bits + 1, ctx) &&
                    xo_law_max(out, out, &other, bits, ctx);
    if (least) {
        mirror(out);
    }
    xo_law_clear(&other);
    return ok;
}

static const xo_random_kind GREATER = {"random_max", extreme_law, NULL, NULL, NULL, NULL};
static const xo_random_kind LESS = {"random_min", extreme_law, NULL, NULL, NULL, NULL};

xo_random *xo_random_extreme(xo_random *x, xo_random *y, bool greatest, xo_context *ctx) {
    xo_random *z = x && y ? xo_random_new(greatest ? &GREATER : &LESS, x, y, NULL, 0, ctx) : NULL;
    if (!z) {
        return NULL;
    }
    const fmpq *sign = greatest ? XO_NUMBER_ONE.fraction : &MINUS_ONE;
    xo_extremes other;
    xo_extremes_init(&other);
    xo_extremes_set(&z->extremes, &x->extremes);
    xo_extremes_set(&other, &y->extremes);
    xo_extremes_affine(&z->extremes, sign, XO_NUMBER_ZERO.fraction);
    xo_extremes_affine(&other, sign, XO_NUMBER_ZERO.fraction);
    xo_extremes_max(&z->extremes, &z->extremes, &other);
    xo_extremes_affine(&z->extremes, sign, XO_NUMBER_ZERO.fraction);
    xo_extremes_clear(&other);
    z->attained = x->attained && y->attained;
    xo_value_lattice_join(&z->lattice, &x->lattice, &y->lattice);
    xo_norm_bound_add(&z->norm, &x->norm, &y->norm);
    return xo_random_made(z, ctx);
}

/* The k highest or lowest of n */

static bool keep_law(xo_law *out, xo_random *x, slong bits, xo_context *ctx) {
    const slong k = *fmpq_numref(x->numbers[0].fraction);
    const fmpz *n = fmpq_numref(x->numbers[1].fraction);
    const bool lowest = x->kind == &LOWEST;
    if (k == 0) {
        xo_law_set_constant(out, XO_NUMBER_ZERO.fraction);
        return true;
    }
    const bool ok = copy_law(out, x->operands[0], lowest, bits + (slong)fmpz_bits(n), ctx) &&
                    (fmpz_equal_si(n, k) ? xo_law_power(out, out, n, bits, ctx)
                                         : xo_law_highest(out, out, k, n, bits, ctx));
    if (lowest) {
        mirror(out);
    }
    return ok;
}

static const xo_random_kind HIGHEST = {"random_highest", keep_law, NULL, NULL, NULL, NULL};
static const xo_random_kind LOWEST = {"random_lowest", keep_law, NULL, NULL, NULL, NULL};

static bool check_keeping(const xo_number *k, const xo_number *n, xo_context *ctx) {
    fmpz_t whole;
    fmpz_init(whole);
    const bool ok = xo_require_whole(whole, n, "the number of draws", ctx) &&
                    xo_require_nonnegative(n, "the number of draws", ctx) &&
                    xo_require_whole(whole, k, "the number that is kept", ctx) &&
                    xo_require_nonnegative(k, "the number that is kept", ctx) &&
                    (fmpq_cmp(k->fraction, n->fraction) <= 0 ||
                     xo_fail(ctx, XO_INVALID, "more draws are kept than are taken") ||
                     xo_cure(ctx, "give the number kept first, as in highest(3, 4, die(6))")) &&
                    xo_law_check_size(fmpz_get_d(whole), ctx) &&
                    (fmpz_bits(fmpq_numref(n->fraction)) < FLINT_BITS ||
                     xo_fail(ctx, XO_LIMIT, "the number of draws is past the limit of 2^63"));
    fmpz_clear(whole);
    return ok;
}

xo_random *xo_random_keep(const xo_number *k, const xo_number *n, xo_random *x, bool highest,
                          xo_context *ctx) {
    const xo_number numbers[] = {*k, *n};
    xo_random *kept = x && check_keeping(k, n, ctx)
                          ? xo_random_new(highest ? &HIGHEST : &LOWEST, x, NULL, numbers, 2, ctx)
                          : NULL;
    if (kept) {
        xo_extremes_set(&kept->extremes, &x->extremes);
        xo_extremes_affine(&kept->extremes, k->fraction, XO_NUMBER_ZERO.fraction);
        kept->attained = x->attained;
        fmpq_mul(kept->lattice.origin, x->lattice.origin, k->fraction);
        fmpq_set(kept->lattice.step, x->lattice.step);
        kept->lattice.known = x->lattice.known;
        /* The kept sum is at most the sum of all n sizes. */
        xo_norm_bound_set_number(&kept->norm, n);
        xo_norm_bound_mul(&kept->norm, &kept->norm, &x->norm);
    }
    return xo_random_made(kept, ctx);
}

/* Exploding. With q the chance of the top value t, the result is t G + R: G counts the draws of t,
 * P(G = d) = q^d (1 - q), and R is one draw that is not t. */

static const fmpq *top_of(const xo_random *x) {
    return x->data;
}

static void release_top(void *data) {
    fmpq_clear(data);
    xo_free(data);
}

/* `factor` is q^d over the same denominator as at d = 0, and is rounded down if it must be. */
static bool add_depths(xo_law *out, const xo_law *draw, const fmpq_t top, fmpz_t factor,
                       slong depths, xo_context *ctx) {
    const size_t others = draw->atoms.count - 1;
    xo_histogram histogram = {0};
    fmpq_t value, gained;
    fmpz_t weight;
    fmpq_init(value);
    fmpq_init(gained);
    fmpz_init(weight);
    bool ok = true;
    for (slong depth = 0; ok && depth < depths; depth++) {
        for (size_t i = 0; ok && i < others; i++) {
            xo_law_value(value, draw, i);
            fmpq_add(value, value, gained);
            fmpz_mul(weight, factor, &draw->atoms.items[i].weight);
            ok = xo_histogram_add(&histogram, value, weight, ctx);
        }
        fmpq_add(gained, gained, top);
        fmpz_mul(factor, factor, &draw->atoms.items[others].weight);
        fmpz_fdiv_q(factor, factor, draw->denominator);
        ok = ok && xo_work(ctx, others);
    }
    xo_law_set_atoms(out, &histogram);
    xo_extremes_affine(&out->missing, XO_NUMBER_ONE.fraction,
                       out->rounded ? XO_NUMBER_ZERO.fraction : gained);
    xo_histogram_clear(&histogram);
    fmpq_clear(value);
    fmpq_clear(gained);
    fmpz_clear(weight);
    return ok;
}

static bool explode_law(xo_law *out, xo_random *x, slong bits, xo_context *ctx) {
    enum { DEPTH_BITS = 24 }; /* no table has more depths than 2^this */
    const xo_law *draw = xo_random_law_to(x->operands[0], bits + DEPTH_BITS, ctx);
    if (!draw) {
        return false;
    }
    fmpq_t last;
    fmpq_init(last);
    if (draw->atoms.count > 1) {
        xo_law_value(last, draw, draw->atoms.count - 1);
    }
    const bool has_top = draw->atoms.count > 1 && fmpq_equal(last, top_of(x));
    fmpq_clear(last);
    if (!has_top) {
        return xo_imprecise(ctx, draw->doubt, "a chance of this value is too small for its table");
    }
    const double length = fmpz_dlog(draw->denominator) / M_LN2;
    const double fall =
        length - fmpz_dlog(&draw->atoms.items[draw->atoms.count - 1].weight) / M_LN2;
    const double depths = fall > 0 ? ceil((double)bits / fall) : HUGE_VAL;
    const double count = depths * (double)(draw->atoms.count - 1);
    if (!xo_law_check_size(count, ctx)) {
        return false;
    }
    out->rounded = draw->doubt ||
                   !xo_exact_is_cheap(ctx, depths * length, count * depths * length / FLINT_BITS);
    out->doubt = draw->doubt | XO_IRRATIONAL | (out->rounded ? XO_ROUNDED : 0);
    xo_extremes_set(&out->missing, &x->extremes);
    fmpz_t factor;
    fmpz_init_set_ui(factor, 1);
    if (out->rounded) {
        fmpz_mul_2exp(factor, factor, (ulong)bits + 2 * (ulong)DEPTH_BITS);
    } else {
        fmpz_pow_ui(factor, draw->denominator, (ulong)depths - 1);
    }
    fmpz_mul(out->denominator, factor, draw->denominator);
    const bool ok = add_depths(out, draw, top_of(x), factor, (slong)depths, ctx);
    if (out->rounded) {
        xo_law_round(out, bits);
    }
    fmpz_clear(factor);
    return ok;
}

/* Y = X + [X = t] Y' gives E Y = E X / (1 - q) and E Y^2 = (E X^2 + 2 q t E Y) / (1 - q). */
static bool explode_moments(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx) {
    xo_number *work = xo_numbers_new(2);
    xo_number *rest = work, *top = work + 1;
    bool ok = xo_random_moments(mean, variance, x->operands[0], ctx) &&
              xo_random_chance_at(rest, x->operands[0], XO_LESS, top_of(x), ctx);
    if (ok && variance) {
        xo_number_addmul(variance, mean, mean, ctx);
    }
    ok = ok && xo_number_div(mean, mean, rest, ctx);
    if (ok && variance) {
        xo_number_complement(top, rest, ctx);
        xo_number_mul(top, top, &(xo_number){.fraction = {*top_of(x)}}, ctx);
        xo_number_add(top, top, top, ctx);
        xo_number_addmul(variance, top, mean, ctx);
        ok = xo_number_div(variance, variance, rest, ctx);
        xo_subtract_square(variance, mean, ctx);
    }
    xo_numbers_free(work, 2);
    return ok;
}

static const xo_random_kind EXPLODE = {"random_explode", explode_law, explode_moments, NULL, NULL,
                                       release_top};

/* ||G||_p <= 2 p / (1 - q), as for a geometric wait, and ||R||_p <= ||X||_p / (1 - q). */
static bool describe_explosion(xo_random *y, xo_random *x, xo_context *ctx) {
    xo_number *work = xo_numbers_new(2);
    xo_number *top = work, *rest = work + 1;
    const bool ok =
        (x->extremes.has_greatest || !x->attained ||
         xo_fail(ctx, XO_INVALID, "this value cannot explode, as it has no greatest outcome")) &&
        xo_random_quantile_at(top, x, &XO_NUMBER_ONE, ctx) &&
        xo_random_chance_at(rest, x, XO_LESS, top->fraction, ctx) &&
        (!xo_number_is_zero(rest) ||
         xo_fail(ctx, XO_INVALID,
                 "this value would explode for ever, as it has only one outcome")) &&
        xo_number_div(rest, &XO_NUMBER_ONE, rest, ctx);
    fmpq_set(y->data, top->fraction);
    xo_extremes_set(&y->extremes, &x->extremes);
    y->extremes.has_greatest &= fmpq_sgn(top->fraction) <= 0;
    y->extremes.has_least &= fmpq_sgn(top->fraction) >= 0;
    y->attained = x->attained && fmpq_sgn(top->fraction) > 0;
    xo_value_lattice_set(&y->lattice, x->lattice.origin, x->lattice.step);
    fmpq_gcd(y->lattice.step, y->lattice.step, top->fraction);
    y->lattice.known = x->lattice.known;
    xo_norm_bound size = {0};
    xo_norm_bound_set_number(&size, top);
    mag_mul_2exp_si(size.size, size.size, 1);
    size.degree = 1;
    xo_norm_bound_add(&y->norm, &x->norm, &size);
    xo_norm_bound_set_number(&size, rest);
    xo_norm_bound_mul(&y->norm, &y->norm, &size);
    mag_clear(size.size);
    xo_numbers_free(work, 2);
    return ok;
}

xo_random *xo_random_explode(xo_random *x, xo_context *ctx) {
    xo_random *y = x ? xo_random_new(&EXPLODE, x, NULL, NULL, 0, ctx) : NULL;
    if (!y) {
        return NULL;
    }
    y->data = XO_NEW(fmpq, 1);
    fmpq_init(y->data);
    ctx->unrecorded++;
    const bool ok = describe_explosion(y, x, ctx);
    ctx->unrecorded--;
    if (!ok) {
        xo_random_release(y);
        return NULL;
    }
    return xo_random_made(y, ctx);
}

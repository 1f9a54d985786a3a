/* The masses rise and then fall, so the outcomes that are likelier than k form a run next to it.
 * The result is the two tails outside that run. */
#include "models/distribution/exact_tests.h"

#include "models/distribution/discrete.h"
#include "models/distribution/hypergeometric.h"
#include "numeric/functions.h"
#include "numeric/tracker.h"

enum { MOST_RATIOS = 32 };

static const xo_method BISECTION = {"bisection for the other tail of an exact test",
                                    "the masses rise and then fall, and ties are decided exactly",
                                    "docs/methods/statistics.md"};

typedef enum { MASS, AT_MOST, ABOVE } chance_kind;

typedef struct {
    const xo_number *n, *p; /* of a binomial distribution */
    xo_urn urn;             /* where those are NULL */
    fmpz_t seen, least, most;
    bool symmetric; /* about the middle of least..most */
    xo_number mass; /* of the outcome seen */
} test;

static bool chance(xo_number *out, chance_kind kind, const test *t, const fmpz_t outcome,
                   xo_context *ctx) {
    const xo_number k = {.fraction = {{*outcome, 1}}};
    if (t->n) {
        return (kind == MASS      ? xo_binom_pmf
                : kind == AT_MOST ? xo_binom_cdf
                                  : xo_binom_sf)(out, &k, t->n, t->p, ctx);
    }
    return (kind == MASS      ? xo_hypergeom_pmf
            : kind == AT_MOST ? xo_hypergeom_cdf
                              : xo_hypergeom_sf)(out, &k, t->urn, ctx);
}

/* rise / fall *= mass(k + 1) / mass(k), which is (n - k) p / ((k + 1) (1 - p)), or for an urn
 * (K - k) (n - k) / ((k + 1) (N - K - n + k + 1)). */
static void times_ratio(xo_number *rise, xo_number *fall, const test *t, const fmpz_t outcome,
                        const xo_context *ctx) {
    const xo_number k = {.fraction = {{*outcome, 1}}};
    xo_number x;
    xo_number_init(&x);
    xo_number_sub(&x, t->n ? t->n : t->urn.draws, &k, ctx);
    xo_number_mul(rise, rise, &x, ctx);
    xo_number_sub(&x, t->n ? t->p : t->urn.successes, t->n ? &XO_NUMBER_ZERO : &k, ctx);
    xo_number_mul(rise, rise, &x, ctx);
    if (t->n) {
        xo_number_neg(&x, t->p);
    } else {
        xo_number_sub(&x, t->urn.population, &x, ctx);
        xo_number_sub(&x, &x, t->urn.draws, ctx);
    }
    xo_number_add(&x, &x, &XO_NUMBER_ONE, ctx);
    xo_number_mul(fall, fall, &x, ctx);
    xo_number_add(&x, &k, &XO_NUMBER_ONE, ctx);
    xo_number_mul(fall, fall, &x, ctx);
    xo_number_clear(&x);
}

/* Ties by symmetry or next to the mode are seen without the masses, which may be far too long. */
static bool is_likelier(bool *likelier, const test *t, const fmpz_t outcome, xo_context *ctx) {
    fmpz_t at;
    fmpz_init(at);
    fmpz_add(at, t->least, t->most);
    fmpz_sub(at, at, t->seen);
    *likelier = false;
    bool ok = true;
    if (fmpz_cmp(outcome, t->least) >= 0 && fmpz_cmp(outcome, t->most) <= 0 &&
        !(t->symmetric && fmpz_equal(at, outcome))) {
        xo_number sides[2] = {XO_NUMBER_ONE, XO_NUMBER_ONE};
        const bool above = fmpz_cmp(outcome, t->seen) > 0;
        fmpz_sub(at, outcome, t->seen);
        if (fmpz_cmpabs(at, &(fmpz){MOST_RATIOS}) <= 0) {
            for (fmpz_set(at, above ? t->seen : outcome);
                 fmpz_cmp(at, above ? outcome : t->seen) < 0; fmpz_add_ui(at, at, 1)) {
                times_ratio(&sides[!above], &sides[above], t, at, ctx);
            }
        } else {
            ok = chance(&sides[0], MASS, t, outcome, ctx);
            xo_number_set(&sides[1], &t->mass);
        }
        ok = ok && (xo_number_relate(likelier, &sides[0], XO_GREATER, &sides[1], ctx) ||
                    xo_imprecise(ctx, ctx->failure.doubt,
                                 "it cannot be told which of two outcomes is the likelier"));
        xo_number_clear(&sides[0]);
        xo_number_clear(&sides[1]);
    }
    fmpz_clear(at);
    return ok;
}

/* The first outcome past the run of likelier ones, which is the one seen if there are none. */
static bool find_other_end(fmpz_t end, const test *t, xo_context *ctx) {
    fmpz_t inside, middle;
    fmpz_init(inside);
    fmpz_init(middle);
    bool likelier = false;
    bool ok = true;
    fmpz_set(end, t->seen);
    for (slong way = -1; ok && !likelier && way <= 1; way += 2) {
        fmpz_add_si(inside, t->seen, way);
        ok = is_likelier(&likelier, t, inside, ctx);
        if (likelier) {
            fmpz_add_si(end, way < 0 ? t->least : t->most, way);
        }
    }
    for (bool apart = likelier; ok && apart;) {
        fmpz_add(middle, inside, end);
        fmpz_fdiv_q_2exp(middle, middle, 1);
        apart = !fmpz_equal(middle, inside) && !fmpz_equal(middle, end);
        if (apart) {
            ok = is_likelier(&likelier, t, middle, ctx);
            fmpz_set(likelier ? inside : end, middle);
        }
    }
    fmpz_clear(inside);
    fmpz_clear(middle);
    return ok;
}

/* Takes over the test, and finishes the step with the other end. */
static bool run(xo_number *out, test *t, bool ok, xo_recording *recording, xo_context *ctx) {
    fmpz_t end;
    fmpz_init(end);
    xo_number upper;
    xo_number_init(&upper);
    ok = ok && chance(&t->mass, MASS, t, t->seen, ctx);
    const bool impossible = ok && xo_number_is_zero(&t->mass);
    ok = ok && (impossible || find_other_end(end, t, ctx));
    if (recording->active) {
        xo_text_add(&recording->line, " ");
        xo_text_add_fmpz(&recording->line, end);
    }
    xo_number_set_si(out, !impossible);
    if (ok && !impossible && !fmpz_equal(end, t->seen)) {
        if (fmpz_cmp(end, t->seen) < 0) {
            fmpz_swap(end, t->seen);
        }
        fmpz_sub_ui(end, end, 1);
        ok = chance(out, AT_MOST, t, t->seen, ctx) && chance(&upper, ABOVE, t, end, ctx);
        xo_number_add(out, out, &upper, ctx);
    }
    xo_method_note(&ctx->methods, &BISECTION);
    xo_number_clear(&upper);
    xo_number_clear(&t->mass);
    fmpz_clear(end);
    fmpz_clear(t->seen);
    fmpz_clear(t->least);
    fmpz_clear(t->most);
    return xo_record_end(recording, ok, out, ctx);
}

static bool require_count(fmpz_t out, const xo_number *x, const char *what, xo_context *ctx) {
    return xo_require_whole(out, x, what, ctx) && xo_require_nonnegative(x, what, ctx);
}

bool xo_binomial_test(xo_number *out, const xo_number *k, const xo_number *n, const xo_number *p,
                      xo_context *ctx) {
    xo_recording recording = xo_record_begin(ctx, "binomtest", k, n, p, NULL);
    test t = {n, p, .symmetric = xo_number_identical(p, &XO_NUMBER_HALF), .mass = XO_NUMBER_ZERO};
    const bool ok = require_count(t.seen, k, "the number of successes", ctx) &&
                    require_count(t.most, n, "the number of tries", ctx) &&
                    xo_require_plain(p->doubt, "an exact test", ctx) &&
                    (fmpz_cmp(t.seen, t.most) <= 0 ||
                     xo_fail(ctx, XO_INVALID, "there cannot be more successes than tries") ||
                     xo_cure(ctx, "give the successes first and then the tries"));
    return run(out, &t, ok, &recording, ctx);
}

bool xo_fisher_test(xo_number *out, const xo_number cells[4], xo_context *ctx) {
    enum { POPULATION, SUCCESSES, DRAWS, TWICE, COUNT };
    xo_recording recording =
        xo_record_begin(ctx, "fisher_exact", &cells[0], &cells[1], &cells[2], &cells[3], NULL);
    xo_number *v = xo_numbers_new(COUNT);
    test t = {.urn = {&v[POPULATION], &v[SUCCESSES], &v[DRAWS]}, .mass = XO_NUMBER_ZERO};
    bool ok = true;
    for (size_t i = 4; ok && i-- > 0;) {
        ok = require_count(t.seen, &cells[i], "each count of the table", ctx);
        xo_number_add(&v[POPULATION], &v[POPULATION], &cells[i], ctx);
    }
    for (size_t i = SUCCESSES; i <= DRAWS; i++) {
        xo_number_add(&v[i], &cells[0], &cells[i], ctx);
        xo_number_add(&v[TWICE], &v[i], &v[i], ctx);
        t.symmetric |= xo_number_identical(&v[TWICE], &v[POPULATION]);
    }
    const fmpz *margins[] = {fmpq_numref(v[SUCCESSES].fraction), fmpq_numref(v[DRAWS].fraction)};
    fmpz_set(t.most, margins[fmpz_cmp(margins[0], margins[1]) > 0]);
    fmpz_sub(t.least, t.seen, fmpq_numref(cells[3].fraction));
    if (fmpz_sgn(t.least) < 0) {
        fmpz_zero(t.least);
    }
    ok = run(out, &t, ok, &recording, ctx);
    xo_numbers_free(v, COUNT);
    return ok;
}

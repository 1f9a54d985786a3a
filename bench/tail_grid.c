/* Times binom_cdf(K, N, 1 / ODDS) to 50 digits beside Arb's incomplete beta function.
 * run: tail_grid K N ODDS [K N ODDS ...]
 * A line of output has our seconds, Arb's seconds, and the bits that Arb's ball fixes. */
#include "models/distribution/discrete.h"
#include "numeric/rounding.h"
#include "numeric/settle.h"

#include <arb_hypgeom.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { DIGITS = 50, ARB_BITS = DIGITS * 333 / 100 + 100, MOST_RUNS = 200 };

static const double SECONDS_PER_CELL = 0.1;
static const xo_goal GOAL = {.grid = {XO_DIGITS, DIGITS}};

typedef struct {
    slong k, n, odds;
    xo_number ours;
    arb_t theirs;
    xo_context *ctx;
} cell;

static bool attempt(void *job, xo_context *ctx) {
    cell *c = job;
    const xo_number k = {.fraction = {{c->k, 1}}};
    const xo_number n = {.fraction = {{c->n, 1}}};
    const xo_number p = {.fraction = {{1, c->odds}}};
    xo_rounded rounded = {0};
    const bool ok = xo_binom_cdf(&c->ours, &k, &n, &p, ctx) &&
                    xo_number_round(&rounded, &c->ours, GOAL.grid, ctx) &&
                    (rounded.settled || xo_imprecise(ctx, c->ours.doubt, "the digits are open"));
    xo_rounded_clear(&rounded);
    return ok;
}

static void by_us(cell *c) {
    if (!xo_settle(attempt, c, &GOAL, c->ctx)) {
        (void)fprintf(stderr, "%s\n", c->ctx->failure.message);
        exit(EXIT_FAILURE);
    }
}

static void by_arb(cell *c) {
    arb_ptr v = _arb_vec_init(3);
    arb_set_si(v, c->n - c->k);
    arb_set_si(v + 1, c->k + 1);
    arb_set_si(v + 2, c->odds - 1);
    arb_div_si(v + 2, v + 2, c->odds, ARB_BITS);
    arb_hypgeom_beta_lower(c->theirs, v, v + 1, v + 2, 1, ARB_BITS);
    _arb_vec_clear(v, 3);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double fastest(void (*compute)(cell *), cell *c) {
    const double end = now() + SECONDS_PER_CELL;
    double best = INFINITY;
    for (int run = 0; run < MOST_RUNS && now() < end; run++) {
        const double began = now();
        compute(c);
        best = fmin(best, now() - began);
    }
    return best;
}

int main(int argc, char **argv) {
    xo_context ctx;
    xo_context_init(&ctx);
    cell c = {.ctx = &ctx};
    arb_t ours;
    xo_number_init(&c.ours);
    arb_init(ours);
    bool agree = true;
    for (int i = 1; agree && i + 2 < argc; i += 3) {
        c.k = strtol(argv[i], NULL, 10);
        c.n = strtol(argv[i + 1], NULL, 10);
        c.odds = strtol(argv[i + 2], NULL, 10);
        const double our_seconds = fastest(by_us, &c);
        const double arb_seconds = fastest(by_arb, &c);
        xo_number_ball(ours, &c.ours, ARB_BITS);
        agree = arb_overlaps(ours, c.theirs);
        printf("%g %g %ld\n", our_seconds, arb_seconds, arb_rel_accuracy_bits(c.theirs));
    }
    xo_number_clear(&c.ours);
    arb_clear(c.theirs);
    arb_clear(ours);
    if (!agree) {
        (void)fputs("the answers differ\n", stderr);
    }
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}

#include "models/chain/horizon/powers.h"

#include <arb_mat.h>

static const xo_method SQUARING = {"squaring the matrix of one step",
                                   "its entries are fractions or balls, and none is negative",
                                   "docs/methods/chains.md"};

enum {
    MOST_POWERS =
        64, /* a squaring doubles the relative error, so each needs a bit more precision */
    PRODUCT_WORK = 4, /* of balls, beside one of a sweep */
};

struct xo_route_powers {
    const xo_route *route;
    slong size; /* rows and columns are in the order of route->reached */
    slong precision;
    xo_doubt doubt;
    int count;
    arb_mat_t matrices[MOST_POWERS]; /* number k takes 2^k steps */
};

static void fill_row(xo_route_powers *p, slong row, const uint32_t *column_of) {
    const xo_chain *chain = p->route->chain;
    const uint32_t slot = p->route->reached.items[row];
    if (p->route->rests[slot]) {
        arb_one(arb_mat_entry(p->matrices[0], row, row));
        return;
    }
    arb_t ball;
    arb_init(ball);
    const xo_id_range arrows = xo_chain_arrows(chain, NULL, slot);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_number *chance = xo_chain_number(chain, chain->arrows.items[i].chance);
        const uint32_t next = xo_route_slot(p->route, chain->arrows.items[i].target);
        if (next != XO_ABSENT) {
            arb_ptr entry = arb_mat_entry(p->matrices[0], row, column_of[next]);
            xo_number_ball(ball, chance, p->precision);
            arb_add(entry, entry, ball, p->precision);
            p->doubt |= chance->doubt;
        }
    }
    arb_clear(ball);
}

xo_route_powers *xo_route_powers_new(const xo_route *route, slong precision) {
    xo_route_powers *p = XO_NEW(xo_route_powers, 1);
    *p = (xo_route_powers){route, (slong)route->reached.count, precision + MOST_POWERS, .count = 1};
    arb_mat_init(p->matrices[0], p->size, p->size);
    uint32_t *column_of = XO_NEW(uint32_t, route->outside + 1);
    for (uint32_t column = 0; column < p->size; column++) {
        column_of[route->reached.items[column]] = column;
    }
    for (slong row = 0; row < p->size; row++) {
        fill_row(p, row, column_of);
    }
    xo_free(column_of);
    return p;
}

void xo_route_powers_free(xo_route_powers *powers) {
    for (int k = 0; powers && k < powers->count; k++) {
        arb_mat_clear(powers->matrices[k]);
    }
    xo_free(powers);
}

static bool square_up_to(xo_route_powers *p, int count, xo_context *ctx) {
    for (; p->count < count; p->count++) {
        ctx->progress =
            (xo_progress){"doubling steps", (uint64_t)p->count, .total = (uint64_t)count};
        if (!xo_work(ctx, (uint64_t)(p->size * p->size * p->size))) {
            return false;
        }
        arb_mat_init(p->matrices[p->count], p->size, p->size);
        arb_mat_sqr(p->matrices[p->count], p->matrices[p->count - 1], p->precision);
    }
    return true;
}

/* Play that leaves nothing to chance gives an exact 0 or 1. */
static bool read_ball(xo_number *out, const arb_t ball, xo_doubt doubt, xo_context *ctx) {
    if (arb_is_zero(ball) || arb_is_one(ball)) {
        xo_number_set_si(out, arb_is_one(ball));
        return true;
    }
    return xo_number_set_ball(out, ball, doubt ? doubt : XO_ROUNDED, ctx);
}

bool xo_route_powers_value(xo_number *out, xo_route_powers *powers, uint64_t steps,
                           xo_context *ctx) {
    xo_method_note(&ctx->methods, &SQUARING);
    const xo_route *route = powers->route;
    const int bits = (int)FLINT_BIT_COUNT(steps);
    if (!square_up_to(powers, bits, ctx) ||
        !xo_work(ctx, (uint64_t)(bits * powers->size * powers->size))) {
        return false;
    }
    arb_mat_t chances;
    arb_t sum;
    arb_mat_init(chances, 1, powers->size);
    arb_init(sum);
    arb_one(arb_mat_entry(chances, 0, 0));
    for (int k = 0; k < bits; k++) {
        if (steps >> k & 1) {
            arb_mat_mul(chances, chances, powers->matrices[k], powers->precision);
        }
    }
    for (slong i = 0; i < powers->size; i++) {
        if (xo_route_counts(route, xo_route_targets(route), route->reached.items[i])) {
            arb_add(sum, sum, arb_mat_entry(chances, 0, i), powers->precision);
        }
    }
    const bool ok = read_ball(out, sum, powers->doubt, ctx);
    arb_mat_clear(chances);
    arb_clear(sum);
    return ok;
}

double xo_route_powers_work(const xo_route_powers *powers, const xo_route *route, uint64_t steps) {
    const double size = (double)route->reached.count;
    const int bits = (int)FLINT_BIT_COUNT(steps);
    const int squarings = FLINT_MAX(0, bits - (powers ? powers->count : 0));
    return PRODUCT_WORK * size * size * (bits + size * squarings);
}

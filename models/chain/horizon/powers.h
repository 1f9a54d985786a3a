/* Follows play for very many steps by squaring its matrix, in balls. */
#ifndef XO_MODELS_CHAIN_HORIZON_POWERS_H
#define XO_MODELS_CHAIN_HORIZON_POWERS_H

#include "models/chain/horizon/route.h"

typedef struct xo_route_powers xo_route_powers;

/* The route, which reaches some slot, outlives the powers. */
xo_route_powers *xo_route_powers_new(const xo_route *route, slong precision);
void xo_route_powers_free(xo_route_powers *powers);

/* The route's answer. */
bool xo_route_powers_value(xo_number *out, xo_route_powers *powers, uint64_t steps,
                           xo_context *ctx);

/* What that would take, in the products of a sweep. The powers are NULL before any are made. */
double xo_route_powers_work(const xo_route_powers *powers, const xo_route *route, uint64_t steps);

#endif

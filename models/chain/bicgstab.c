#include "models/chain/bicgstab.h"

#include <math.h>

/* With Q = L + U, the system solved is (1 - L)^-1 (1 - Q) (1 - U)^-1 y = (1 - L)^-1 b. */

/* x = (1 - L)^-1 x */
static void sweep_forward(double *x, const xo_sparse *m) {
    for (uint32_t row = 0; row < m->size; row++) {
        double sum = x[row];
        for (uint32_t entry = m->first[row]; entry < m->later[row]; entry++) {
            sum += m->chances[entry] * x[m->columns[entry]];
        }
        x[row] = sum;
    }
}

/* out = (1 - U)^-1 x */
static void sweep_back(double *out, const double *x, const xo_sparse *m) {
    for (uint32_t row = m->size; row-- > 0;) {
        double sum = x[row];
        for (uint32_t entry = m->later[row]; entry < m->first[row + 1]; entry++) {
            sum += m->chances[entry] * out[m->columns[entry]];
        }
        out[row] = sum;
    }
}

/* Eisenstat's trick: 1 - Q = (1 - L) + (1 - U) - 1, so with z = (1 - U)^-1 x the product is
 * z + (1 - L)^-1 (x - z), and each entry is used once. */
static void multiply(double *out, const double *x, double *z, const xo_sparse *m) {
    sweep_back(z, x, m);
    for (uint32_t row = 0; row < m->size; row++) {
        out[row] = x[row] - z[row];
    }
    sweep_forward(out, m);
    for (uint32_t row = 0; row < m->size; row++) {
        out[row] += z[row];
    }
}

static double dot(const double *x, const double *y, uint32_t size) {
    double even = size % 2 ? x[size - 1] * y[size - 1] : 0;
    double odd = 0;
    for (uint32_t i = 0; i + 1 < size; i += 2) {
        even += x[i] * y[i];
        odd += x[i + 1] * y[i + 1];
    }
    return even + odd;
}

/* The vectors and scalars have van der Vorst's names. */
typedef struct {
    double *y, *r, *shadow, *p, *v, *t, *spare;
    double rho, alpha, omega;
} iterates;

enum { VECTORS = 7 };

static void step(iterates *s, const xo_sparse *m) {
    const uint32_t size = m->size;
    const double rho = dot(s->shadow, s->r, size);
    const double beta = rho / s->rho * (s->alpha / s->omega);
    const double old_omega = s->omega;
    for (uint32_t i = 0; i < size; i++) {
        s->p[i] = s->r[i] + beta * (s->p[i] - old_omega * s->v[i]);
    }
    multiply(s->v, s->p, s->spare, m);
    const double alpha = rho / dot(s->shadow, s->v, size);
    for (uint32_t i = 0; i < size; i++) {
        s->r[i] -= alpha * s->v[i];
    }
    multiply(s->t, s->r, s->spare, m);
    const double length = dot(s->t, s->t, size);
    const double omega = length > 0 ? dot(s->t, s->r, size) / length : 0;
    for (uint32_t i = 0; i < size; i++) {
        s->y[i] += alpha * s->p[i] + omega * s->r[i];
        s->r[i] -= omega * s->t[i];
    }
    s->rho = rho;
    s->alpha = alpha;
    s->omega = omega;
}

bool xo_bicgstab(double *x, const xo_sparse *matrix, xo_iteration *iteration, xo_context *ctx) {
    const uint32_t size = matrix->size;
    double *space = XO_NEW(double, (size_t)VECTORS *size);
    iterates s = {.rho = 1, .alpha = 1, .omega = 1};
    double **vectors[VECTORS] = {&s.y, &s.r, &s.shadow, &s.p, &s.v, &s.t, &s.spare};
    for (size_t i = 0; i < VECTORS; i++) {
        *vectors[i] = &space[i * size];
    }
    /* A shadow with no pattern is not orthogonal to a residual that has one. */
    for (uint32_t row = 0; row < size; row++) {
        s.r[row] = x[row];
        s.shadow[row] = (uint32_t)(xo_hash_mix(xo_hash_mix(1, row), 0) >> 32);
    }
    sweep_forward(s.r, matrix);
    double square = dot(s.r, s.r, size);
    const double enough = square * iteration->tolerance * iteration->tolerance;
    bool ok = true;
    while (ok && square > enough && iteration->steps < iteration->most_steps) {
        ctx->progress = (xo_progress){"guessing values", .done = iteration->steps++};
        step(&s, matrix);
        square = dot(s.r, s.r, size);
        ok = xo_double_work(ctx, 4 * ((uint64_t)matrix->first[size] + size));
    }
    iteration->converged = isfinite(square) && square <= enough;
    if (iteration->converged) {
        sweep_back(x, s.y, matrix);
    }
    xo_free(space);
    return ok;
}

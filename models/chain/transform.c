#include "models/chain/transform.h"

#include "models/chain/elimination.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_STEPS = 1 << 16, MOST_AMOUNTS = 1 << 10, BOUND_PRECISION = 128 };

/* ---- Recording an elimination ---- */

/* While recording, a value is named by the number of its step, from 1, or is one of these. */
static const uint32_t ZERO = 0;
static const uint32_t ONE = UINT32_MAX;

typedef struct {
    xo_transform *transform;
    const xo_walk *walk;
    xo_graph graph;
    uint32_t component;
    uint32_t *values; /* the function from each place */
} recorder;

static uint32_t record(xo_transform *t, xo_transform_step step) {
    step.result = (uint32_t)t->steps.count + 1;
    *XO_PUSH(t->steps) = step;
    return step.result;
}

static uint32_t product(xo_transform *t, uint32_t left, uint32_t right, uint32_t addend) {
    if (left == ZERO || right == ZERO) {
        return addend;
    }
    return right == ONE ? left
                        : record(t, (xo_transform_step){XO_ADD_PRODUCT, .left = left,
                                                        .right = right, .addend = addend});
}

static int compare_amounts(const void *a, const void *b) {
    return fmpz_cmp(a, b);
}

static uint32_t term(const recorder *r, const xo_walk_move *move, uint32_t addend) {
    xo_transform *t = r->transform;
    const fmpz *amount = bsearch(&move->amount, t->amounts.items + 1, t->amounts.count - 1,
                                 sizeof(fmpz), compare_amounts);
    const xo_number *chance = &r->walk->chances.items[move->chance];
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, chance, BOUND_PRECISION);
    const xo_transform_step step = {XO_ADD_TERM, .left = (uint32_t)(amount - t->amounts.items),
                                    .addend = addend, .exact_chance = chance,
                                    .chance = fmax(0, arf_get_d(arb_midref(ball), ARF_RND_NEAR))};
    arb_clear(ball);
    return record(t, step);
}

static void *new_values(void *data, size_t count) {
    (void)data;
    return XO_NEW(uint32_t, count);
}

static void release_values(void *data, void *elements, size_t count) {
    (void)data;
    (void)count;
    xo_free(elements);
}

static bool add_multiple(void *data, xo_open_row row, const void *factor, xo_row_part part,
                         xo_context *ctx) {
    const uint32_t *from = part.elements;
    for (uint32_t i = 0; i < part.count; i++) {
        uint32_t *to = (uint32_t *)row.elements + row.entry_of[part.columns[i]];
        *to = product(data, *(const uint32_t *)factor, from[i], *to);
    }
    return xo_work(ctx, part.count);
}

static bool divide_by_pivot(void *data, void *diagonal, uint32_t later, xo_context *ctx) {
    uint32_t *row = diagonal;
    row[0] = row[0] == ZERO ? ONE : record(data, (xo_transform_step){XO_REPEAT, .addend = row[0]});
    for (uint32_t i = 1; i <= later; i++) {
        row[i] = product(data, row[i], row[0], ZERO);
    }
    return xo_work(ctx, later);
}

static bool add_products(void *data, void *sum, xo_row_part part, const void *x, xo_context *ctx) {
    uint32_t *to = sum;
    for (uint32_t i = 0; i < part.count; i++) {
        *to = product(data, ((const uint32_t *)part.elements)[i],
                      ((const uint32_t *)x)[part.columns[i]], *to);
    }
    return xo_work(ctx, part.count);
}

static void multiply(void *data, void *x, const void *y) {
    *(uint32_t *)x = product(data, *(uint32_t *)x, *(const uint32_t *)y, ZERO);
}

static const xo_ring RECORDED = {.element_size = sizeof(uint32_t),
                                 .new_zeros = new_values,
                                 .release = release_values,
                                 .add_multiple = add_multiple,
                                 .divide_by_pivot = divide_by_pivot,
                                 .add_products = add_products,
                                 .multiply = multiply};

/* Moves that leave the component make the right side. */
static bool read_moves(xo_open_row row, void *source, xo_context *ctx) {
    const recorder *r = source;
    const xo_graph *graph = &r->graph;
    const uint32_t first = graph->first.items[r->component];
    uint32_t *side = &r->values[first + row.own_column];
    const xo_id_range moves = xo_walk_moves(r->walk, graph->states[first + row.own_column]);
    for (uint32_t i = moves.first; i < moves.end; i++) {
        const xo_walk_move *move = &r->walk->moves.items[i];
        if (move->target == XO_SETTLED) {
            *side = term(r, move, *side);
        } else if (move->target != XO_UNENDING) {
            const uint32_t place = graph->place[move->target];
            if (place < first) {
                *side = product(r->transform, term(r, move, ZERO), r->values[place], *side);
            } else {
                uint32_t *entry = (uint32_t *)row.elements + row.entry_of[place - first];
                *entry = term(r, move, *entry);
            }
        }
    }
    return xo_work(ctx, moves.end - moves.first);
}

static bool record_component(recorder *r, xo_context *ctx) {
    xo_pattern *pattern = NULL;
    xo_factors *factors = NULL;
    const bool ok =
        xo_pattern_within(&pattern, &r->graph, r->component, MOST_STEPS, MOST_STEPS, ctx) &&
        xo_eliminate(&factors, &RECORDED, r->transform, pattern, read_moves, r, ctx) &&
        xo_factors_solve(&r->values[r->graph.first.items[r->component]], factors, XO_ABSENT, ctx);
    xo_factors_free(factors);
    xo_pattern_free(pattern);
    return ok;
}

static void list_amounts(xo_transform *t, const xo_walk *walk) {
    fmpz *sorted = XO_NEW(fmpz, walk->moves.count); /* borrows the walk's numbers */
    for (size_t i = 0; i < walk->moves.count; i++) {
        sorted[i] = walk->moves.items[i].amount;
    }
    qsort(sorted, walk->moves.count, sizeof(fmpz), compare_amounts);
    *XO_PUSH(t->amounts) = 0;
    for (size_t i = 0; i < walk->moves.count; i++) {
        if (i == 0 || !fmpz_equal(&sorted[i - 1], &sorted[i])) {
            fmpz_init_set(XO_PUSH(t->amounts), &sorted[i]);
        }
    }
    xo_free(sorted);
}

/* Going backward, a value takes a register at its last use and frees it at its own step. A step
 * whose value took none is dropped. */
static void assign_registers(xo_transform *t) {
    uint32_t *register_of = XO_NEW(uint32_t, t->steps.count + 1);
    xo_ids spare = {0};
    size_t first = t->steps.count;
    register_of[first] = 1;
    t->registers = 2;
    for (size_t i = t->steps.count; i-- > 0;) {
        xo_transform_step step = t->steps.items[i];
        step.result = register_of[step.result];
        if (step.result == 0) {
            continue;
        }
        *XO_PUSH(spare) = step.result;
        uint32_t *operands[] = {&step.addend, &step.right, &step.left};
        for (size_t j = 0; j < (step.kind == XO_ADD_PRODUCT ? XO_COUNT(operands) : 1); j++) {
            uint32_t *held = &register_of[*operands[j]];
            if (*operands[j] != ZERO && *held == 0) {
                *held = spare.count > 0 ? spare.items[--spare.count] : t->registers++;
            }
            *operands[j] = *held;
        }
        t->steps.items[--first] = step;
    }
    t->steps.count -= first;
    memmove(t->steps.items, t->steps.items + first, t->steps.count * sizeof(xo_transform_step));
    xo_free(spare.items);
    xo_free(register_of);
}

bool xo_transform_init(xo_transform *transform, const xo_walk *walk, xo_context *ctx) {
    if (walk->moves.count > MOST_STEPS) {
        return true;
    }
    list_amounts(transform, walk);
    xo_chain shape;
    xo_chain_init(&shape, NULL, NULL);
    for (uint32_t node = 0; node < walk->count; node++) {
        xo_chain_add_state(&shape);
        xo_chain_add_choice(&shape);
        const xo_id_range moves = xo_walk_moves(walk, node);
        for (uint32_t i = moves.first; i < moves.end; i++) {
            const uint32_t target = walk->moves.items[i].target;
            xo_chain_add_arrow(&shape, target < walk->count ? target : XO_STOP, XO_ONE_ID);
        }
    }
    recorder r = {transform, walk, .values = XO_NEW(uint32_t, walk->count)};
    xo_graph_init(&r.graph, &shape, NULL, NULL);
    bool fits = transform->amounts.count <= MOST_AMOUNTS;
    bool stopped = false;
    for (; fits && r.component <= r.graph.component[walk->start]; r.component++) {
        const bool recorded = record_component(&r, ctx);
        stopped = !recorded && ctx->failure.status == XO_STOPPED;
        fits = recorded && transform->steps.count <= 2 * (size_t)MOST_STEPS;
    }
    if (fits) {
        const xo_transform_step factor = {XO_ADD_TERM, .exact_chance = &XO_NUMBER_ONE, .chance = 1};
        product(transform, record(transform, factor), r.values[r.graph.place[walk->start]], ZERO);
        assign_registers(transform);
    } else {
        transform->steps.count = 0;
    }
    xo_free(r.values);
    xo_graph_clear(&r.graph);
    xo_chain_clear(&shape);
    return !stopped;
}

void xo_transform_clear(xo_transform *transform) {
    for (size_t i = 0; i < transform->amounts.count; i++) {
        fmpz_clear(&transform->amounts.items[i]);
    }
    xo_free(transform->amounts.items);
    xo_free(transform->steps.items);
    *transform = (xo_transform){0};
}

/* ---- Running it ---- */

XO_INLINE void add_term(xo_points *out, const xo_points *base, xo_complex by, const xo_points *c) {
    for (size_t i = 0; i < XO_VECTORS; i++) {
        const xo_lanes re = base->re[i] * by.re - base->im[i] * by.im + c->re[i];
        out->im[i] = base->re[i] * by.im + base->im[i] * by.re + c->im[i];
        out->re[i] = re;
    }
}

XO_INLINE void add_product(xo_points *out, const xo_points *a, const xo_points *b,
                           const xo_points *c) {
    for (size_t i = 0; i < XO_VECTORS; i++) {
        const xo_lanes re = a->re[i] * b->re[i] - a->im[i] * b->im[i] + c->re[i];
        out->im[i] = a->re[i] * b->im[i] + a->im[i] * b->re[i] + c->im[i];
        out->re[i] = re;
    }
}

XO_INLINE void repeat(xo_points *out, double *peak, const xo_points *loop) {
    xo_lanes peaks = {0};
    for (size_t i = 0; i < XO_VECTORS; i++) {
        const xo_lanes re = 1 - loop->re[i];
        const xo_lanes scale = 1 / (re * re + loop->im[i] * loop->im[i]);
        out->im[i] = loop->im[i] * scale;
        out->re[i] = re * scale;
        const xo_lane_mask higher = scale > peaks;
        peaks = (xo_lanes)((higher & (xo_lane_mask)scale) | (~higher & (xo_lane_mask)peaks));
    }
    for (size_t lane = 0; lane < XO_LANES; lane++) {
        *peak = peaks[lane] > *peak ? peaks[lane] : *peak;
    }
}

XO_INLINE void run(xo_points *registers, double *peaks, const xo_transform *t,
                   const xo_points *bases, const xo_complex *turns) {
    for (size_t i = 0; i < t->steps.count; i++) {
        const xo_transform_step *step = &t->steps.items[i];
        xo_points *out = &registers[step->result];
        const xo_points *addend = &registers[step->addend];
        if (step->kind == XO_ADD_TERM) {
            const xo_complex turn = turns[step->left];
            add_term(out, &bases[step->left],
                     (xo_complex){step->chance * turn.re, step->chance * turn.im}, addend);
        } else if (step->kind == XO_ADD_PRODUCT) {
            add_product(out, &registers[step->left], &registers[step->right], addend);
        } else {
            repeat(out, &peaks[i], addend);
        }
    }
}

XO_WIDE_TARGET static void run_wide(xo_points *registers, double *peaks, const xo_transform *t,
                                    const xo_points *bases, const xo_complex *turns) {
    run(registers, peaks, t, bases, turns);
}

xo_points *xo_transform_run(xo_points *registers, double *peaks, const xo_transform *transform,
                            const xo_points *bases, const xo_complex *turns) {
    if (xo_has_wide_lanes()) {
        run_wide(registers, peaks, transform, bases, turns);
    } else {
        run(registers, peaks, transform, bases, turns);
    }
    return &registers[1];
}

void xo_transform_enclose(acb_t out, const xo_transform *transform, acb_srcptr powers,
                          slong precision) {
    acb_ptr registers = _acb_vec_init(transform->registers);
    arb_t chance;
    arb_init(chance);
    for (size_t i = 0; i < transform->steps.count; i++) {
        const xo_transform_step *step = &transform->steps.items[i];
        acb_set(out, &registers[step->addend]);
        if (step->kind == XO_ADD_TERM) {
            xo_number_ball(chance, step->exact_chance, precision);
            acb_addmul_arb(out, &powers[step->left], chance, precision);
        } else if (step->kind == XO_ADD_PRODUCT) {
            acb_addmul(out, &registers[step->left], &registers[step->right], precision);
        } else {
            acb_sub_ui(out, out, 1, precision);
            acb_neg(out, out);
            acb_inv(out, out, precision);
        }
        acb_set(&registers[step->result], out);
    }
    arb_clear(chance);
    _acb_vec_clear(registers, transform->registers);
}

/* ---- Bounding a run ---- */

/* In units of 2^-53. A complex product errs by sqrt(5) of them, and a sum or a scaling by 1. */
static const ulong ROUNDINGS[] = {
    [XO_ADD_TERM] = XO_POWER_ROUNDINGS + 5, [XO_ADD_PRODUCT] = 4, [XO_REPEAT] = 6};
enum { UNDERFLOW_BITS = -1000 };

/* A computed value is at most `size`, and within `error` of the true one. The size is a ball, as
 * 1 - size must keep its digits. */
typedef struct {
    arb_t size;
    mag_t error;
} bound;

static void add_error_product(mag_t error, const mag_t a, const arb_t b) {
    mag_t most;
    mag_init(most);
    arb_get_mag(most, b);
    mag_addmul(error, a, most);
    mag_clear(most);
}

static void bound_term(bound *out, const xo_transform_step *step, const arb_t modulus) {
    arb_t chance, off;
    mag_t error;
    arb_init(chance);
    arb_init(off);
    mag_init(error);
    arb_set_d(chance, step->chance);
    arb_addmul(out->size, chance, modulus, BOUND_PRECISION);
    xo_number_ball(off, step->exact_chance, BOUND_PRECISION);
    arb_sub(off, off, chance, BOUND_PRECISION);
    arb_get_mag(error, off);
    add_error_product(out->error, error, modulus);
    arb_clear(chance);
    arb_clear(off);
    mag_clear(error);
}

static void bound_product(bound *out, const bound *a, const bound *b) {
    arb_addmul(out->size, a->size, b->size, BOUND_PRECISION);
    add_error_product(out->error, a->error, b->size);
    add_error_product(out->error, b->error, a->size);
    mag_addmul(out->error, a->error, b->error);
}

/* If |1 / (1 - x)| <= r, a change of e in x changes it by at most r^2 e / (1 - r e). */
static void bound_repeat(bound *out, const double *peak) {
    mag_t r, seen;
    mag_init(r);
    mag_init(seen);
    arb_sub_ui(out->size, out->size, 1, BOUND_PRECISION);
    arb_neg(out->size, out->size);
    arb_nonnegative_part(out->size, out->size);
    arb_inv(out->size, out->size, BOUND_PRECISION);
    arb_get_mag(r, out->size);
    if (peak) {
        mag_set_d(seen, *peak * (1 + (double)ROUNDINGS[XO_REPEAT] * DBL_EPSILON));
        mag_sqrt(seen, seen);
        if (mag_cmp(seen, r) < 0) {
            mag_swap(r, seen);
            arb_zero(out->size);
            arf_set_mag(arb_midref(out->size), r);
        }
    }
    mag_mul(out->error, out->error, r);
    mag_geom_series(out->error, out->error, 1);
    mag_mul(out->error, out->error, r);
    mag_clear(r);
    mag_clear(seen);
}

static void add_rounding(bound *out, ulong roundings) {
    mag_t unit, lost;
    arb_t gain;
    mag_init(unit);
    mag_init(lost);
    arb_init(gain);
    mag_set_ui_2exp_si(unit, roundings, -DBL_MANT_DIG);
    mag_set_ui_2exp_si(lost, 1, UNDERFLOW_BITS);
    add_error_product(lost, unit, out->size);
    mag_add(out->error, out->error, lost);
    arf_set_mag(arb_midref(gain), lost);
    arb_add(out->size, out->size, gain, BOUND_PRECISION);
    mag_clear(unit);
    mag_clear(lost);
    arb_clear(gain);
}

void xo_transform_bound(mag_t size, mag_t error, const xo_transform *transform, arb_srcptr moduli,
                        const double *peaks) {
    bound *registers = XO_NEW(bound, transform->registers + 1);
    bound *out = &registers[transform->registers];
    for (size_t i = 0; i < transform->steps.count; i++) {
        const xo_transform_step *step = &transform->steps.items[i];
        arb_set(out->size, registers[step->addend].size);
        mag_set(out->error, registers[step->addend].error);
        if (step->kind == XO_ADD_TERM) {
            bound_term(out, step, &moduli[step->left]);
        } else if (step->kind == XO_ADD_PRODUCT) {
            bound_product(out, &registers[step->left], &registers[step->right]);
        } else {
            bound_repeat(out, peaks ? &peaks[i] : NULL);
        }
        add_rounding(out, ROUNDINGS[step->kind]);
        arb_set(registers[step->result].size, out->size);
        mag_set(registers[step->result].error, out->error);
    }
    arb_get_mag(size, out->size);
    mag_set(error, out->error);
    for (size_t i = 0; i <= transform->registers; i++) {
        arb_clear(registers[i].size);
        mag_clear(registers[i].error);
    }
    xo_free(registers);
}

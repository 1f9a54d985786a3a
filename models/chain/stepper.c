#include "models/chain/stepper.h"

#include "models/chain/arithmetic.h"

#include <flint/fmpz_vec.h>
#include <math.h>

/* ---- The states that matter to one question ---- */

static bool never_leaves(const xo_chain *chain, uint32_t state) {
    const xo_id_range arrows = xo_chain_arrows(chain, NULL, state);
    bool stays = true;
    for (uint32_t arrow = arrows.first; stays && arrow < arrows.end; arrow++) {
        stays = chain->arrows.items[arrow].target == state;
    }
    return stays;
}

/* Finds the slots that play reaches, and counts the arrows into each. */
static void find_reached(xo_transient *problem, uint32_t *entries) {
    const uint32_t first = xo_transient_slot(problem, problem->start);
    if (first != XO_ABSENT) {
        *XO_PUSH(problem->reached) = first;
    }
    for (size_t i = 0; i < problem->reached.count; i++) {
        const uint32_t slot = problem->reached.items[i];
        if (problem->rests[slot]) {
            problem->arrows++;
            continue;
        }
        const xo_id_range arrows = xo_chain_arrows(problem->chain, NULL, slot);
        problem->arrows += arrows.end - arrows.first;
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t next =
                xo_transient_slot(problem, problem->chain->arrows.items[arrow].target);
            if (next != XO_ABSENT && entries[next]++ == 0 && next != first) {
                *XO_PUSH(problem->reached) = next;
            }
        }
    }
}

/* Takes away, layer by layer, the slots that no arrow enters. Any that are left lie on or past a
 * cycle. */
static uint64_t longest_play(const xo_transient *problem, uint32_t *entries) {
    xo_ids taken = {0};
    if (problem->reached.count > 0 && entries[problem->reached.items[0]] == 0) {
        *XO_PUSH(taken) = problem->reached.items[0];
    }
    uint64_t layers = 0;
    for (size_t i = 0, layer_end = 0; i < taken.count; i++) {
        if (i == layer_end) {
            layers++;
            layer_end = taken.count;
        }
        const uint32_t slot = taken.items[i];
        const xo_id_range arrows = problem->rests[slot]
                                       ? (xo_id_range){0, 0}
                                       : xo_chain_arrows(problem->chain, NULL, slot);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t next =
                xo_transient_slot(problem, problem->chain->arrows.items[arrow].target);
            if (next != XO_ABSENT && --entries[next] == 0) {
                *XO_PUSH(taken) = next;
            }
        }
    }
    xo_free(taken.items);
    return taken.count == problem->reached.count ? layers : UINT64_MAX;
}

void xo_transient_init(xo_transient *problem, const xo_chain *chain, uint32_t start,
                       xo_targets targets, xo_transient_kind kind) {
    const uint32_t count = xo_chain_state_count(chain);
    *problem = (xo_transient){chain, kind, start, count, .rests = XO_NEW(bool, count + 1)};
    problem->goal = xo_targets_copy(&problem->marks, chain, targets);
    for (uint32_t slot = 0; slot <= count; slot++) {
        problem->rests[slot] = slot == count || never_leaves(chain, slot);
    }
    uint32_t *entries = XO_NEW(uint32_t, count + 1);
    find_reached(problem, entries);
    problem->longest = longest_play(problem, entries);
    xo_free(entries);
}

void xo_transient_clear(xo_transient *problem) {
    xo_free(problem->marks);
    xo_free(problem->rests);
    xo_free(problem->reached.items);
}

/* ---- Stepping ---- */

/* Fractions are whole numbers over one denominator, so a step takes no gcd. Floats are only added
 * and multiplied, so a count of roundings bounds their relative error (docs/methods/chains.md). */

static const xo_method STEP_BY_STEP = {
    "following play one step at a time",
    "none in fractions; in floating point no term is negative, and each rounding is counted",
    "docs/methods/chains.md"};

enum {
    STEP_WORK = 16, /* charged for any step; it also keeps exponents of wide floats in a word */
    TRIAL_WORK = 10000000, /* spent before the rest of the work is judged by the present step */
    MOST_RECORD_BITS = 1 << 29,
};

/* The chance of some slots at one step. A fraction is not reduced. */
typedef struct {
    xo_scalar sum;
    uint64_t roundings;
    xo_doubt doubt;
} record;

/* The chances of the slots at one step; fractions use only their numerators. */
typedef struct {
    xo_scalar *scalars;
    xo_ids slots; /* those that are not zero */
} layer;

struct xo_stepper {
    const xo_transient *problem;
    xo_arithmetic arithmetic;
    layer now, next;
    uint64_t step;
    uint64_t arrows; /* of the present slots, counting one for a slot that rests */
    bool moving;     /* some present slot does not rest */
    double work;     /* since step 0 */
    fmpz_t denominator;
    uint64_t roundings;
    xo_doubt doubt;
    xo_ids chances;           /* on the present arrows */
    bool *listed;             /* for each number id: it is among those */
    fmpz_t scale;             /* their common denominator */
    fmpz *weights;            /* for each of them, its numerator over the scale */
    XO_ARRAY(record) records; /* the answer at each step from 0, while there is room */
    double record_bits;
};

static bool is_exact(const xo_stepper *s) {
    return s->arithmetic.kind == XO_FRACTIONS;
}

static fmpz *numerator(xo_scalar *scalar) {
    return fmpq_numref(&scalar->fraction);
}

static double length(const xo_stepper *s) {
    return (double)(is_exact(s) ? (slong)fmpz_bits(s->denominator) : s->arithmetic.precision);
}

static record add_up(xo_stepper *s, xo_targets targets) {
    record r = {.roundings = s->roundings + s->now.slots.count, .doubt = s->doubt};
    xo_scalar_init(s->arithmetic.kind, &r.sum);
    for (size_t i = 0; i < s->now.slots.count; i++) {
        const uint32_t slot = s->now.slots.items[i];
        if (!xo_transient_counts(s->problem, targets, slot)) {
            continue;
        }
        if (is_exact(s)) {
            fmpz_add(numerator(&r.sum), numerator(&r.sum), numerator(&s->now.scalars[slot]));
        } else {
            xo_scalar_add(&s->arithmetic, &r.sum, &s->now.scalars[slot]);
        }
    }
    if (is_exact(s)) {
        fmpz_set(fmpq_denref(&r.sum.fraction), s->denominator);
    }
    return r;
}

static bool read_record(xo_number *out, const xo_stepper *s, const record *r, xo_context *ctx) {
    xo_method_note(&ctx->methods, &STEP_BY_STEP);
    if (xo_scalar_is_zero(s->arithmetic.kind, &r->sum)) {
        xo_number_set_si(out, 0);
        return true;
    }
    if (is_exact(s)) {
        xo_number_set_fmpq(out, &r->sum.fraction);
        fmpq_canonicalise(out->fraction);
        return true;
    }
    arb_t ball;
    arb_init(ball);
    xo_scalar_enclose(ball, &s->arithmetic, &r->sum, r->roundings);
    const bool ok = xo_number_set_ball(out, ball, r->doubt ? r->doubt : XO_ROUNDED, ctx);
    arb_clear(ball);
    return ok;
}

bool xo_stepper_present(xo_number *out, xo_stepper *stepper, xo_targets targets, xo_context *ctx) {
    record r = add_up(stepper, targets);
    const bool ok = read_record(out, stepper, &r, ctx);
    xo_scalar_clear(stepper->arithmetic.kind, &r.sum);
    return ok;
}

/* Notes what the next step needs, and the answer at this one. */
static void survey(xo_stepper *s) {
    const xo_chain *chain = s->problem->chain;
    while (s->chances.count > 0) {
        s->listed[s->chances.items[--s->chances.count]] = false;
    }
    s->arrows = 0;
    s->moving = false;
    for (size_t i = 0; i < s->now.slots.count; i++) {
        const uint32_t slot = s->now.slots.items[i];
        if (s->problem->rests[slot]) {
            s->arrows++;
            continue;
        }
        const xo_id_range arrows = xo_chain_arrows(chain, NULL, slot);
        s->moving = true;
        s->arrows += arrows.end - arrows.first;
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const xo_number_id id = chain->arrows.items[arrow].chance;
            if (!s->listed[id]) {
                s->listed[id] = true;
                *XO_PUSH(s->chances) = id;
            }
        }
    }
    if (s->step == s->records.count && s->record_bits < MOST_RECORD_BITS) {
        const record r = add_up(s, s->problem->goal);
        *XO_PUSH(s->records) = r;
        s->record_bits += 2 * length(s) + 8 * sizeof r;
    }
}

static void empty(const xo_stepper *s, layer *l) {
    while (l->slots.count > 0) {
        xo_scalar *scalar = &l->scalars[l->slots.items[--l->slots.count]];
        if (is_exact(s)) {
            fmpz_zero(numerator(scalar));
        } else if (s->arithmetic.kind == XO_WIDE_FLOATS) {
            scalar->wide = (xo_wide){0};
        } else {
            arf_zero(&scalar->real);
        }
    }
}

static void restart(xo_stepper *s) {
    empty(s, &s->now);
    s->step = 0;
    s->work = 0;
    s->roundings = 0;
    s->doubt = 0;
    fmpz_one(s->denominator);
    if (s->problem->reached.count > 0) {
        const uint32_t slot = s->problem->reached.items[0];
        *XO_PUSH(s->now.slots) = slot;
        xo_scalar_set_one(s->arithmetic.kind, &s->now.scalars[slot]);
    }
    survey(s);
}

xo_stepper *xo_stepper_new(const xo_transient *problem, slong precision) {
    const size_t numbers = problem->chain->numbers.count;
    xo_stepper *s = XO_NEW(xo_stepper, 1);
    *s = (xo_stepper){problem, .listed = XO_NEW(bool, numbers), .weights = XO_NEW(fmpz, numbers)};
    xo_arithmetic_init(&s->arithmetic, problem->chain, precision);
    s->now.scalars = xo_scalars_new(s->arithmetic.kind, problem->outside + 1);
    s->next.scalars = xo_scalars_new(s->arithmetic.kind, problem->outside + 1);
    restart(s);
    return s;
}

void xo_stepper_free(xo_stepper *stepper) {
    if (!stepper) {
        return;
    }
    const xo_scalar_kind kind = stepper->arithmetic.kind;
    for (size_t i = 0; i < stepper->records.count; i++) {
        xo_scalar_clear(kind, &stepper->records.items[i].sum);
    }
    xo_scalars_free(kind, stepper->now.scalars, stepper->problem->outside + 1);
    xo_scalars_free(kind, stepper->next.scalars, stepper->problem->outside + 1);
    _fmpz_vec_clear(stepper->weights, (slong)stepper->problem->chain->numbers.count);
    xo_arithmetic_clear(&stepper->arithmetic);
    fmpz_clear(stepper->denominator);
    fmpz_clear(stepper->scale);
    xo_free(stepper->now.slots.items);
    xo_free(stepper->next.slots.items);
    xo_free(stepper->chances.items);
    xo_free(stepper->listed);
    xo_free(stepper->records.items);
    xo_free(stepper);
}

static bool too_long(xo_context *ctx) {
    return xo_imprecise(ctx, XO_ROUNDED, "the fractions of this many steps are too long");
}

/* Puts the chances of the next step over one denominator, if `left` such steps are cheap. */
static bool prepare_fractions(xo_stepper *s, double left, xo_context *ctx) {
    const xo_chain *chain = s->problem->chain;
    fmpz_one(s->scale);
    for (size_t i = 0; i < s->chances.count; i++) {
        const xo_number *chance = xo_chain_number(chain, s->chances.items[i]);
        if (!xo_number_is_exact(chance) || (slong)fmpz_bits(s->scale) > ctx->effort.exact_bits) {
            return too_long(ctx);
        }
        fmpz_lcm(s->scale, s->scale, fmpq_denref(chance->fraction));
    }
    const double growth = fmpz_dlog(s->scale) / log(2);
    const double product = 20 + (length(s) / 64 + 1) * (growth / 64 + 1);
    const double work = (double)(s->arrows + STEP_WORK) * product +
                        (double)s->chances.count * xo_multiplication_work(growth);
    const double judged = s->work < TRIAL_WORK ? 1 : left;
    if (!xo_exact_is_cheap(ctx, length(s) + judged * growth, s->work + judged * work)) {
        return too_long(ctx);
    }
    if (!xo_work(ctx, 1 + (uint64_t)work / (uint64_t)ctx->effort.precision)) {
        return false;
    }
    for (size_t i = 0; i < s->chances.count; i++) {
        const xo_number_id id = s->chances.items[i];
        xo_numerator_over(&s->weights[id], xo_chain_number(chain, id)->fraction, s->scale);
    }
    fmpz_mul(s->denominator, s->denominator, s->scale);
    s->work += work;
    return true;
}

/* The mean work of the steps that are left, if play goes on spreading as fast as it has. */
static double foreseen_step(const xo_stepper *s, double left) {
    const double so_far = s->work / (double)s->step;
    const double now = (double)(s->arrows + STEP_WORK);
    const double spread = fmax(0, now - so_far) * left / (double)s->step;
    return fmin(now + spread, (double)(s->problem->arrows + STEP_WORK));
}

/* Reads the chances of the next step, if `left` such steps are within the limit. A slot is off by
 * one rounding for a chance, one for a product, and one for each arrow that is added in. */
static bool prepare_floats(xo_stepper *s, double left, xo_context *ctx) {
    const double work = (double)(s->arrows + STEP_WORK);
    if (s->work >= TRIAL_WORK &&
        s->work + left * foreseen_step(s, left) > (double)XO_MOST_STEP_WORK) {
        return xo_fail(ctx, XO_LIMIT,
                       "following play for so many steps passes the limit of %lld arrows taken",
                       XO_MOST_STEP_WORK) ||
               xo_cure(ctx, "ask about fewer steps, or about all of play: reach(start, goal)");
    }
    for (size_t i = 0; i < s->chances.count; i++) {
        if (!xo_arithmetic_read(&s->arithmetic, s->chances.items[i], ctx)) {
            return false;
        }
        s->doubt |= xo_chain_number(s->problem->chain, s->chances.items[i])->doubt;
    }
    if (!xo_work(ctx, s->arrows)) {
        return false;
    }
    s->roundings += s->arrows + 2;
    s->work += work;
    return true;
}

/* The scalar of a slot at the next step, to which something positive is about to be added. */
static xo_scalar *entered(xo_stepper *s, uint32_t slot) {
    xo_scalar *scalar = &s->next.scalars[slot];
    if (xo_scalar_is_zero(s->arithmetic.kind, scalar)) {
        *XO_PUSH(s->next.slots) = slot;
    }
    return scalar;
}

static void move_slot(xo_stepper *s, uint32_t slot) {
    const xo_chain *chain = s->problem->chain;
    xo_scalar *from = &s->now.scalars[slot];
    if (s->problem->rests[slot]) {
        if (is_exact(s)) {
            fmpz_addmul(numerator(entered(s, slot)), numerator(from), s->scale);
        } else {
            xo_scalar_add(&s->arithmetic, entered(s, slot), from);
        }
        return;
    }
    const xo_id_range arrows = xo_chain_arrows(chain, NULL, slot);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = chain->arrows.items[i];
        const uint32_t next = xo_transient_slot(s->problem, arrow.target);
        if (next == XO_ABSENT) {
            continue;
        }
        xo_scalar *to = entered(s, next);
        if (is_exact(s)) {
            fmpz_addmul(numerator(to), numerator(from), &s->weights[arrow.chance]);
        } else {
            xo_scalar_addmul(&s->arithmetic, to, from, &s->arithmetic.chances[arrow.chance]);
        }
    }
}

static void take_step(xo_stepper *s) {
    for (size_t i = 0; i < s->now.slots.count; i++) {
        move_slot(s, s->now.slots.items[i]);
    }
    const layer past = s->now;
    s->now = s->next;
    s->next = past;
    empty(s, &s->next);
    s->step++;
    survey(s);
}

bool xo_stepper_stands_at(const xo_stepper *stepper, uint64_t steps) {
    return steps == stepper->step || (steps > stepper->step && !stepper->moving);
}

double xo_stepper_most_work(const xo_stepper *stepper, uint64_t steps) {
    const uint64_t last = FLINT_MIN(steps, stepper->problem->longest);
    if (last < stepper->records.count || xo_stepper_stands_at(stepper, steps)) {
        return 0;
    }
    return (double)(last < stepper->step ? last : last - stepper->step) *
           (double)(stepper->problem->arrows + STEP_WORK);
}

bool xo_stepper_value(xo_number *out, xo_stepper *stepper, uint64_t steps, xo_context *ctx) {
    if (steps < stepper->records.count) {
        return read_record(out, stepper, &stepper->records.items[steps], ctx);
    }
    if (steps < stepper->step) {
        restart(stepper);
    }
    const uint64_t last = FLINT_MIN(steps, stepper->problem->longest);
    while (!xo_stepper_stands_at(stepper, steps)) {
        ctx->progress = (xo_progress){"taking steps", stepper->step, .total = last};
        if (!(is_exact(stepper) ? prepare_fractions
                                : prepare_floats)(stepper, (double)(last - stepper->step), ctx)) {
            return false;
        }
        take_step(stepper);
    }
    return xo_stepper_present(out, stepper, stepper->problem->goal, ctx);
}

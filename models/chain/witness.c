#include "models/chain/witness.h"

#include "models/chain/linear.h"
#include "models/chain/long_run.h"

#include <assert.h>

/* These values are solved apart from the solver's own, since they need more precision or longer
 * fractions, and asking for a certificate must not change the answers to later questions. Only its
 * factors in doubles are shared. */

/* ---- The equation of a state ---- */

/* Adds the marks of the states that lead to a marked one by way of `open` ones (all for NULL). */
static void mark_leading(bool *marks, const xo_predecessors *predecessors, const bool *open) {
    const uint32_t count = xo_chain_state_count(predecessors->chain);
    bool *usable = xo_all_choices(predecessors);
    for (uint32_t choice = 0; open && choice < xo_chain_choice_count(predecessors->chain);
         choice++) {
        usable[choice] = open[predecessors->owner[choice]];
    }
    uint32_t *selection = XO_NEW(uint32_t, count);
    bool *leading =
        xo_can_reach(predecessors, (xo_targets){marks, marks[count]}, usable, selection);
    memcpy(marks, leading, count * sizeof(bool));
    xo_free(leading);
    xo_free(selection);
    xo_free(usable);
}

static xo_number_id amount_of(const xo_chain_witness *x, uint32_t arrow) {
    const bool earns = x->quantity != XO_QUANTITY_REACH && x->quantity != XO_QUANTITY_RATE;
    return earns ? xo_chain_amount(x->chain, x->reward, arrow) : XO_ZERO_ID;
}

static bool lacks(const xo_chain_witness *x, uint32_t state) {
    return x && x->roles[state] == XO_ROLE_ABSENT;
}

/* Whether a state's equation has all the values that it needs. */
static bool has_equation(const xo_chain_witness *x, uint32_t state) {
    const xo_id_range arrows = xo_chain_arrows(x->chain, NULL, state);
    bool covers = true;
    for (uint32_t arrow = arrows.first; covers && arrow < arrows.end; arrow++) {
        const uint32_t next = xo_arrow_slot(x->chain, arrow);
        const bool earns = amount_of(x, arrow) != XO_ZERO_ID;
        covers = !lacks(x, next) && !(earns && (lacks(x->given, next) || lacks(x->total, next)));
    }
    return covers;
}

/* The arrow's gain and its target's value, which is zero until it is found. */
static void by_arrow(xo_number *out, const xo_chain_witness *x, uint32_t arrow,
                     const xo_context *ctx) {
    const uint32_t next = xo_arrow_slot(x->chain, arrow);
    const xo_number *amount = xo_chain_number(x->chain, amount_of(x, arrow));
    xo_number_set(out, amount);
    if (x->given && !xo_number_is_zero(amount)) {
        xo_number_mul(out, out, &x->given->values[next], ctx);
    }
    if (x->total && !xo_number_is_zero(amount)) {
        xo_number_add(out, out, &x->total->values[next], ctx);
        xo_number_add(out, out, &x->total->values[next], ctx);
        xo_number_mul(out, out, amount, ctx);
    }
    xo_number_add(out, out, &x->values[next], ctx);
}

static const xo_number *chance_of(const xo_chain_witness *x, uint32_t arrow) {
    return xo_chain_number(x->chain, x->chain->arrows.items[arrow].chance);
}

/* The right side of a state's equation, without the values that are not yet found. */
static void right_side(xo_number *out, const xo_chain_witness *x, uint32_t state,
                       const xo_context *ctx) {
    const xo_id_range arrows = xo_chain_arrows(x->chain, NULL, state);
    xo_number term;
    xo_number_init(&term);
    xo_number_set_si(out, 0);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        by_arrow(&term, x, arrow, ctx);
        if (!xo_number_is_zero(&term)) {
            xo_number_addmul(out, chance_of(x, arrow), &term, ctx);
        }
    }
    xo_number_clear(&term);
}

/* ---- The states that a witness lists, and the search for their values ---- */

/* Arrays are as long as the witness's. */
typedef struct {
    xo_chain_witness *x;
    const xo_predecessors *predecessors;
    uint32_t count; /* of states */
    bool *listed;
    xo_system *system; /* the caller's to make */
    xo_number *found;
    xo_effort effort; /* these two are the context's, which clearing puts back */
    xo_method_log methods;
} listing;

/* Drops the marked states and all that need them. */
static void drop_states(listing *s, bool *marks) {
    mark_leading(marks, s->predecessors, s->listed);
    for (uint32_t state = 0; state < s->count; state++) {
        if (s->listed[state] && marks[state]) {
            s->listed[state] = false;
            s->x->roles[state] = XO_ROLE_ABSENT;
        }
    }
}

/* Lists every state marked `open` whose value is defined. */
static void listing_init(listing *s, xo_chain_witness *x, const xo_predecessors *predecessors,
                         const bool *open, const xo_context *ctx) {
    const uint32_t count = xo_chain_state_count(x->chain);
    *s = (listing){.x = x,
                   .predecessors = predecessors,
                   .count = count,
                   .listed = XO_NEW(bool, count + 1),
                   .found = xo_numbers_new(count + 1),
                   .effort = ctx->effort,
                   .methods = ctx->methods};
    bool *marks = XO_NEW(bool, s->count + 1);
    for (uint32_t state = 0; state <= s->count; state++) {
        marks[state] = s->x->roles[state] == XO_ROLE_SETTLED;
        s->listed[state] = state < s->count && open[state] && !marks[state];
        s->x->roles[state] = s->listed[state] ? XO_ROLE_LISTED : s->x->roles[state];
    }
    mark_leading(marks, s->predecessors, NULL);
    for (uint32_t state = 0; state <= s->count; state++) {
        marks[state] = s->listed[state] && !(marks[state] && has_equation(s->x, state));
    }
    drop_states(s, marks);
    xo_free(marks);
}

static void listing_clear(listing *s, xo_context *ctx) {
    ctx->effort = s->effort;
    ctx->methods = s->methods;
    xo_numbers_free(s->found, s->count + 1);
    xo_free(s->listed);
}

static bool own_side(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    right_side(out, data, state, ctx);
    return true;
}

static bool find_values(listing *s, xo_context *ctx) {
    return xo_system_solve(s->found, s->system, own_side, s->x, ctx);
}

/* ---- Listing fractions ---- */

enum { EXACT_ALLOWANCE = 8 }; /* all values may cost this many times what the one asked for may */

/* Values mostly share one long denominator. Taking it out spares the verifier long gcds. */
static void choose_scale(listing *s) {
    enum { LONGER_THAN_MEAN = 4 };
    const fmpz *longest = s->x->scale;
    double surplus = 0;
    uint32_t listed = 0;
    for (uint32_t state = 0; state < s->count; state++) {
        const fmpz *denominator = fmpq_denref(s->found[state].fraction);
        if (s->listed[state]) {
            longest = fmpz_cmp(denominator, longest) > 0 ? denominator : longest;
            surplus += LONGER_THAN_MEAN * (double)fmpz_bits(denominator);
            listed++;
        }
    }
    if (surplus >= (double)listed * (double)fmpz_bits(longest)) {
        fmpz_lcm(s->x->scale, s->x->scale, longest);
    }
}

static bool list_fractions(listing *s, xo_context *ctx) {
    ctx->effort.exact_work *= EXACT_ALLOWANCE;
    ctx->effort.exact_bits =
        FLINT_MIN(ctx->effort.exact_bits, WORD_MAX / EXACT_ALLOWANCE) * EXACT_ALLOWANCE;
    s->system = xo_system_new(s->x->chain, NULL, s->listed);
    const bool ok = find_values(s, ctx);
    xo_system_free(s->system);
    bool *inexact = XO_NEW(bool, s->count + 1);
    for (uint32_t state = 0; state < s->count; state++) {
        inexact[state] = !xo_number_is_exact(&s->found[state]);
    }
    drop_states(s, inexact);
    xo_free(inexact);
    choose_scale(s);
    for (uint32_t state = 0; ok && state < s->count; state++) {
        if (s->listed[state]) {
            xo_number_swap(&s->x->values[state], &s->found[state]);
        }
    }
    return ok;
}

/* ---- Listing bounds ---- */

enum {
    SPARE_BITS = 24,   /* by which bounds are narrower than the solver's own */
    SLACK_BITS = 8,    /* each inequality is aimed this far above the rounding of its terms */
    MARGIN_BITS = 4,   /* and must hold by this much, which leaves room for the verifier's */
    SOLVING_BITS = 32, /* more than the bounds have, as solving loses about so many */
    MOST_WIDENINGS = 4,
};
static const double MOST_BITS = 2e9; /* of all bounds together */

/* Arrays are as long as the witness's. */
typedef struct {
    listing *list;
    mag_ptr sizes;   /* of the terms of each equation */
    mag_ptr slacks;  /* b for the radii */
    arb_ptr ends[2]; /* the lower and the upper bounds, exact; zero at the other states */
    slong precision;
} search;

static bool slack_side(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    const search *s = data;
    arb_t ball;
    arb_init(ball);
    arf_set_mag(arb_midref(ball), &s->slacks[state]);
    const bool ok = xo_number_set_ball(out, ball, XO_ROUNDED, ctx);
    arb_clear(ball);
    return ok;
}

static void add_size(mag_t sum, const xo_number *x, const xo_number *factor) {
    mag_t a, b;
    mag_init(a);
    mag_init(b);
    xo_number_size(a, x);
    xo_number_size(b, factor);
    mag_addmul(sum, a, b);
    mag_clear(a);
    mag_clear(b);
}

static void measure_equation(search *s, uint32_t state, const xo_context *ctx) {
    const xo_chain *chain = s->list->x->chain;
    const xo_id_range arrows = xo_chain_arrows(chain, NULL, state);
    xo_number term;
    xo_number_init(&term);
    xo_number_size(&s->sizes[state], &s->list->found[state]);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        by_arrow(&term, s->list->x, arrow, ctx);
        add_size(&s->sizes[state], &term, chance_of(s->list->x, arrow));
        add_size(&s->sizes[state], &s->list->found[xo_arrow_slot(chain, arrow)],
                 chance_of(s->list->x, arrow));
    }
    xo_number_clear(&term);
    mag_set(&s->slacks[state], &s->sizes[state]);
}

/* An error in each equation, in proportion to its size, grows by the factor that the solution for
 * those sizes shows: about the number of steps. The bounds need that many more bits. */
static bool choose_precision(search *s, xo_number *grown, xo_context *ctx) {
    if (!find_values(s->list, ctx)) {
        return false;
    }
    for (uint32_t state = 0; state < s->list->count; state++) {
        if (s->list->listed[state]) {
            measure_equation(s, state, ctx);
        }
    }
    const bool ok = xo_system_solve(grown, s->list->system, slack_side, s, ctx);
    mag_t growth, most;
    mag_init(growth);
    mag_init(most);
    mag_one(most);
    for (uint32_t state = 0; ok && state < s->list->count; state++) {
        if (!mag_is_zero(&s->sizes[state])) {
            xo_number_size(growth, &grown[state]);
            mag_div(growth, growth, &s->sizes[state]);
            mag_max(most, most, growth);
        }
    }
    const double bits = (double)ctx->effort.precision + SPARE_BITS + fmpz_get_d(MAG_EXPREF(most));
    mag_clear(growth);
    mag_clear(most);
    if (!ok || bits * s->list->count > MOST_BITS) {
        return ok && xo_imprecise(ctx, XO_ROUNDED, "the bounds would be too long");
    }
    s->precision = (slong)bits;
    ctx->effort.precision = s->precision + SOLVING_BITS;
    return true;
}

/* The first slacks are a share of the sizes, so their radii are that share of the solution for the
 * sizes. They do unless the equations have wide balls. */
static bool scale_radii(search *s, xo_number *radii, xo_context *ctx) {
    const slong exponent = SLACK_BITS - s->precision;
    arb_t ball;
    arb_init(ball);
    bool ok = true;
    for (uint32_t state = 0; ok && state < s->list->count; state++) {
        mag_mul_2exp_si(&s->slacks[state], &s->slacks[state], exponent);
        xo_number_ball(ball, &radii[state], s->precision);
        arb_mul_2exp_si(ball, ball, exponent);
        ok = xo_number_set_ball(&radii[state], ball, XO_ROUNDED, ctx);
    }
    arb_clear(ball);
    return ok;
}

/* Rounds outward to one exponent, as the witness has them. */
static void set_ends(search *s, uint32_t state, const xo_number *width) {
    xo_dyadic_bounds *bounds = &s->list->x->bounds[state];
    arb_ptr balls = _arb_vec_init(2);
    xo_number_ball(&balls[0], &s->list->found[state], s->precision);
    xo_number_ball(&balls[1], width, s->precision);
    const arf_struct *middle = arb_midref(&balls[0]);
    const arf_struct *radius = arb_midref(&balls[1]);
    const arf_struct *larger = arf_cmpabs(middle, radius) > 0 ? middle : radius;
    fmpz_sub_si(&bounds->exponent, ARF_EXPREF(larger), s->precision);
    fmpz_t down;
    fmpz_init(down);
    fmpz_neg(down, &bounds->exponent);
    for (int high = 0; high < 2; high++) {
        arf_struct *end = arb_midref(&s->ends[high][state]);
        fmpz *whole = high ? &bounds->width : &bounds->low;
        const arf_rnd_t outward = high ? ARF_RND_CEIL : ARF_RND_FLOOR;
        (high ? arf_add : arf_sub)(end, middle, radius, s->precision + 1, outward);
        arf_mul_2exp_fmpz(end, end, down);
        xo_float_whole(whole, end, outward);
        arf_set_fmpz_2exp(end, whole, &bounds->exponent);
    }
    fmpz_sub(&bounds->width, &bounds->width, &bounds->low);
    fmpz_clear(down);
    _arb_vec_clear(balls, 2);
}

/* Whether the sum of p (gain + e(target) - e(state)) over a state's arrows is <= 0 for the upper
 * ends e, and >= 0 for the lower. The slack grows by twice what they fall short. */
static bool check_state(search *s, uint32_t state, const xo_context *ctx) {
    enum { EXCESS = 0, CHANCE = 2, GAIN, TERM, BALLS };
    const xo_id_range arrows = xo_chain_arrows(s->list->x->chain, NULL, state);
    const slong precision = s->precision + SLACK_BITS;
    arb_ptr b = _arb_vec_init(BALLS);
    xo_number gain;
    xo_number_init(&gain);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        by_arrow(&gain, s->list->x, arrow, ctx);
        xo_number_ball(&b[GAIN], &gain, precision);
        xo_number_ball(&b[CHANCE], chance_of(s->list->x, arrow), precision);
        for (int high = 0; high < 2; high++) {
            arb_sub(&b[TERM], &s->ends[high][xo_arrow_slot(s->list->x->chain, arrow)],
                    &s->ends[high][state], precision);
            arb_add(&b[TERM], &b[TERM], &b[GAIN], precision);
            (high ? arb_addmul : arb_submul)(&b[EXCESS + high], &b[CHANCE], &b[TERM], precision);
        }
    }
    arb_ptr excess = &b[EXCESS];
    mag_ptr size = arb_radref(&b[TERM]);
    for (int high = 0; high < 2; high++) {
        arb_get_ubound_arf(arb_midref(&excess[high]), &excess[high], precision);
        mag_zero(arb_radref(&excess[high]));
    }
    arf_max(arb_midref(excess), arb_midref(excess), arb_midref(excess + 1));
    mag_mul_2exp_si(size, &s->sizes[state], MARGIN_BITS - s->precision);
    arb_add_error_mag(excess, size);
    const bool holds = arb_is_nonpositive(excess);
    mag_mul_2exp_si(size, size, SLACK_BITS - MARGIN_BITS);
    mag_add(&s->slacks[state], &s->slacks[state], size);
    if (!holds) {
        arb_get_ubound_arf(arb_midref(&b[GAIN]), excess, MAG_BITS);
        arf_get_mag(size, arb_midref(&b[GAIN]));
        mag_mul_2exp_si(size, size, 1);
        mag_add(&s->slacks[state], &s->slacks[state], size);
    }
    xo_number_clear(&gain);
    _arb_vec_clear(b, BALLS);
    return holds;
}

/* Sets the bounds for these radii, and tells whether they hold. */
static bool try_radii(search *s, const xo_number *radii, const xo_context *ctx) {
    for (uint32_t state = 0; state < s->list->count; state++) {
        if (s->list->listed[state]) {
            set_ends(s, state, &radii[state]);
        }
    }
    bool hold = true;
    for (uint32_t state = 0; state < s->list->count; state++) {
        hold &= !s->list->listed[state] || check_state(s, state, ctx);
    }
    return hold;
}

static bool find_bounds(search *s, xo_context *ctx) {
    xo_number *radii = xo_numbers_new(s->list->count);
    bool ok =
        choose_precision(s, radii, ctx) && scale_radii(s, radii, ctx) && find_values(s->list, ctx);
    bool hold = ok && try_radii(s, radii, ctx);
    for (int i = 0; ok && !hold && i < MOST_WIDENINGS; i++) {
        ok = xo_system_solve(radii, s->list->system, slack_side, s, ctx);
        hold = ok && try_radii(s, radii, ctx);
    }
    s->list->x->precision = s->precision;
    for (uint32_t state = 0; hold && ok && state < s->list->count; state++) {
        arb_ptr ball = &s->ends[0][state];
        arb_union(ball, ball, &s->ends[1][state], s->precision + SLACK_BITS);
        ok = !s->list->listed[state] ||
             xo_number_set_ball(&s->list->x->values[state], ball, XO_ROUNDED, ctx);
    }
    xo_numbers_free(radii, s->list->count);
    return ok && (hold || xo_imprecise(ctx, XO_ROUNDED, "no bounds were found that hold"));
}

/* The guesses come from the chain with each chance at the middle of its ball, which can be solved
 * to any precision. Whether they hold is checked on the chain itself. Imprecise when no bounds are
 * found that hold. */
static bool list_bounds(listing *list, const xo_solver *solver, xo_context *ctx) {
    search *s = &(search){.list = list};
    list->x->bounds = XO_NEW(xo_dyadic_bounds, list->count + 1);
    xo_chain middle = *s->list->x->chain;
    middle.numbers.items = xo_numbers_new(middle.numbers.count);
    for (uint32_t id = 0; id < middle.numbers.count; id++) {
        xo_number_set(&middle.numbers.items[id], xo_chain_number(s->list->x->chain, id));
        mag_zero(arb_radref(middle.numbers.items[id].ball));
    }
    const slong entries = (slong)s->list->count + 1;
    s->list->system = xo_system_new(&middle, NULL, s->list->listed);
    xo_system_borrow(list->system, xo_solver_system(solver, list->x->goal));
    s->sizes = _mag_vec_init(2 * entries);
    s->slacks = s->sizes + entries;
    s->ends[0] = _arb_vec_init(2 * entries);
    s->ends[1] = s->ends[0] + entries;
    ctx->effort.exact_work = 0;
    const bool ok = find_bounds(s, ctx);
    _arb_vec_clear(s->ends[0], 2 * entries);
    _mag_vec_clear(s->sizes, 2 * entries);
    xo_system_free(s->list->system);
    xo_numbers_free(middle.numbers.items, middle.numbers.count);
    return ok;
}

/* ---- Which witnesses a question needs, and what the graph settles in each ---- */

typedef struct {
    xo_chain_quantity quantity;
    uint32_t reward;
    xo_targets goal;
    bool exact;
} request;

typedef struct {
    xo_chain_witness witness;
    bool *marks; /* of its goal */
    xo_effort effort;
} kept_witness;

struct xo_chain_witnesses {
    const xo_chain *chain;
    uint32_t count;               /* of states */
    xo_predecessors predecessors; /* made with the first witness */
    const xo_solver *solver;      /* of the present question */
    XO_ARRAY(kept_witness *) kept;
};

xo_chain_witnesses *xo_chain_witnesses_new(const xo_chain *chain) {
    xo_chain_witnesses *witnesses = XO_NEW(xo_chain_witnesses, 1);
    *witnesses = (xo_chain_witnesses){chain, .count = xo_chain_state_count(chain)};
    return witnesses;
}

static void witness_free(kept_witness *s, uint32_t count) {
    xo_chain_witness *x = &s->witness;
    for (uint32_t state = 0; x->bounds && state < count; state++) {
        fmpz_clear(&x->bounds[state].low);
        fmpz_clear(&x->bounds[state].width);
        fmpz_clear(&x->bounds[state].exponent);
    }
    xo_free(x->bounds);
    xo_free(x->homes);
    xo_free(x->roles);
    xo_numbers_free(x->values, count + 1);
    fmpz_clear(x->scale);
    xo_free(s->marks);
    xo_free(s);
}

void xo_chain_witnesses_free(xo_chain_witnesses *witnesses) {
    for (size_t i = 0; i < witnesses->kept.count; i++) {
        witness_free(witnesses->kept.items[i], witnesses->count);
    }
    xo_predecessors_clear(&witnesses->predecessors);
    xo_free(witnesses->kept.items);
    xo_free(witnesses);
}

const xo_chain_witness *xo_chain_witness_at(const xo_chain_witnesses *witnesses, size_t number) {
    return number < witnesses->kept.count ? &witnesses->kept.items[number]->witness : NULL;
}

/* A witness under way. */
typedef struct {
    xo_chain_witnesses *witnesses;
    xo_chain_witness *x;
    bool *open; /* the states that it may list */
} draft;

static bool witness_for(const xo_chain_witness **out, xo_chain_witnesses *witnesses, request wanted,
                        xo_context *ctx);

/* Finds a witness that the draft uses, whose scale then divides the draft's. */
static bool refer(const xo_chain_witness **out, draft *d, xo_chain_quantity q, uint32_t reward,
                  xo_targets goal, xo_context *ctx) {
    if (!witness_for(out, d->witnesses, (request){q, reward, goal, d->x->exact}, ctx)) {
        return false;
    }
    fmpz_lcm(d->x->scale, d->x->scale, (*out)->scale);
    return true;
}

static void settle_reach(draft *d) {
    xo_fate *fates = xo_fates(d->x->chain, d->x->goal);
    for (uint32_t state = 0; state <= d->witnesses->count; state++) {
        d->open[state] = fates[state] == XO_EITHER;
        d->x->roles[state] = d->open[state] ? XO_ROLE_ABSENT : XO_ROLE_SETTLED;
        xo_number_set_si(&d->x->values[state], fates[state] == XO_ARRIVES);
    }
    xo_free(fates);
}

static void settle_idle(draft *d) {
    const xo_chain *chain = d->witnesses->chain;
    for (uint32_t state = 0; state < d->witnesses->count; state++) {
        const xo_id_range arrows = xo_chain_arrows(chain, NULL, state);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            d->open[state] |= xo_chain_amount(chain, d->x->reward, arrow) != XO_ZERO_ID;
        }
    }
    mark_leading(d->open, &d->witnesses->predecessors, NULL);
    for (uint32_t state = 0; state <= d->witnesses->count; state++) {
        d->x->roles[state] = d->open[state] ? XO_ROLE_ABSENT : XO_ROLE_SETTLED;
    }
}

static bool settle_given(draft *d, xo_context *ctx) {
    xo_chain_witness *x = d->x;
    if (!refer(&x->given, d, XO_QUANTITY_REACH, 0, x->goal, ctx) ||
        !refer(&x->plain, d, x->quantity, x->reward, (xo_targets){0}, ctx)) {
        return false;
    }
    const xo_chain_witness *plain = x->plain;
    for (uint32_t state = 0; state <= d->witnesses->count; state++) {
        d->open[state] = x->given->roles[state] != XO_ROLE_SETTLED;
        const bool misses = xo_number_is_zero(&x->given->values[state]);
        if (!d->open[state] && (misses || plain->roles[state] != XO_ROLE_ABSENT)) {
            x->roles[state] = XO_ROLE_SETTLED;
            xo_number_set(&x->values[state],
                          misses ? &x->given->values[state] : &plain->values[state]);
        }
    }
    return true;
}

static bool settle_moment(draft *d, xo_context *ctx) {
    if (!d->x->goal.states) {
        settle_idle(d);
    } else if (!settle_given(d, ctx)) {
        return false;
    }
    return d->x->quantity == XO_QUANTITY_TOTAL ||
           refer(&d->x->total, d, XO_QUANTITY_TOTAL, d->x->reward, d->x->goal, ctx);
}

/* The home of the one closed class that play comes to from a state and never ends in, or else
 * XO_SEVERAL. */
static uint32_t only_home(const xo_graph *graph, const xo_destination *destinations,
                          uint32_t state) {
    const xo_destination goes = destinations[graph->component[state]];
    return goes.ending == XO_ABSENT ? goes.home : XO_SEVERAL;
}

static void settle_round(draft *d, const xo_graph *graph, const xo_destination *destinations) {
    d->x->homes = XO_NEW(bool, d->witnesses->count + 1);
    for (uint32_t state = 0; state < d->witnesses->count; state++) {
        d->x->homes[state] = only_home(graph, destinations, state) == state;
        d->x->roles[state] = d->x->homes[state] ? XO_ROLE_SETTLED : XO_ROLE_ABSENT;
        d->open[state] = graph->closed[graph->component[state]];
    }
}

static bool settle_rate(draft *d, const xo_graph *graph, const xo_destination *destinations,
                        xo_context *ctx) {
    xo_chain_witness *x = d->x;
    if (!refer(&x->round_total, d, XO_QUANTITY_ROUND, x->reward, (xo_targets){0}, ctx) ||
        !refer(&x->round_length, d, XO_QUANTITY_ROUND, XO_STEPS, (xo_targets){0}, ctx)) {
        return false;
    }
    const xo_chain_witness *earned = x->round_total;
    const xo_chain_witness *length = x->round_length;
    xo_number steps;
    xo_number_init(&steps);
    fmpz_one(x->scale);
    bool ok = true;
    for (uint32_t home = 0; ok && home < d->witnesses->count; home++) {
        if (earned->homes[home] && has_equation(earned, home) && has_equation(length, home)) {
            x->roles[home] = XO_ROLE_SETTLED;
            right_side(&x->values[home], earned, home, ctx);
            right_side(&steps, length, home, ctx);
            ok = xo_number_div(&x->values[home], &x->values[home], &steps, ctx);
        }
    }
    for (uint32_t state = 0; ok && state < d->witnesses->count; state++) {
        const uint32_t home = only_home(graph, destinations, state);
        d->open[state] = home == XO_SEVERAL;
        if (!d->open[state]) {
            x->roles[state] = x->roles[home];
            xo_number_set(&x->values[state], &x->values[home]);
        }
    }
    xo_number_clear(&steps);
    return ok;
}

/* Finds the witnesses that it uses, and the values that the graph settles. */
static bool settle(draft *d, xo_context *ctx) {
    const xo_chain_quantity q = d->x->quantity;
    if (q == XO_QUANTITY_TOTAL || q == XO_QUANTITY_SQUARE) {
        return settle_moment(d, ctx);
    }
    if (q == XO_QUANTITY_REACH) {
        settle_reach(d);
        return true;
    }
    xo_graph graph;
    xo_graph_init(&graph, d->witnesses->chain, NULL, NULL);
    xo_destination *destinations = xo_destinations(&graph);
    if (q == XO_QUANTITY_ROUND) {
        settle_round(d, &graph, destinations);
    }
    const bool ok = q == XO_QUANTITY_ROUND || settle_rate(d, &graph, destinations, ctx);
    xo_free(destinations);
    xo_graph_clear(&graph);
    return ok;
}

static bool serves(const kept_witness *s, request wanted, const xo_effort *effort) {
    const xo_chain_witness *kept = &s->witness;
    return kept->quantity == wanted.quantity && kept->reward == wanted.reward &&
           kept->exact == wanted.exact && xo_targets_equal(kept->chain, kept->goal, wanted.goal) &&
           xo_effort_equal(&s->effort, effort);
}

/* Lists every open state whose value is defined and can be found. */
static bool list_values(draft *d, xo_context *ctx) {
    listing list;
    listing_init(&list, d->x, &d->witnesses->predecessors, d->open, ctx);
    const bool ok =
        d->x->exact ? list_fractions(&list, ctx) : list_bounds(&list, d->witnesses->solver, ctx);
    listing_clear(&list, ctx);
    return ok;
}

static bool witness_for(const xo_chain_witness **out, xo_chain_witnesses *witnesses, request wanted,
                        xo_context *ctx) {
    const uint32_t count = witnesses->count;
    for (size_t i = 0; i < witnesses->kept.count; i++) {
        if (serves(witnesses->kept.items[i], wanted, &ctx->effort)) {
            *out = &witnesses->kept.items[i]->witness;
            return true;
        }
    }
    kept_witness *s = XO_NEW(kept_witness, 1);
    s->effort = ctx->effort;
    s->witness =
        (xo_chain_witness){.chain = witnesses->chain,
                           .quantity = wanted.quantity,
                           .reward = wanted.reward,
                           .goal = xo_targets_copy(&s->marks, witnesses->chain, wanted.goal),
                           .roles = XO_NEW(xo_role, count + 1),
                           .values = xo_numbers_new(count + 1),
                           .exact = wanted.exact,
                           .scale = {1}};
    draft d = {witnesses, &s->witness, XO_NEW(bool, count + 1)};
    const bool ok = settle(&d, ctx) && list_values(&d, ctx);
    xo_free(d.open);
    if (!ok) {
        witness_free(s, count);
        return false;
    }
    s->witness.number = witnesses->kept.count;
    *XO_PUSH(witnesses->kept) = s;
    *out = &s->witness;
    return true;
}

/* Whether it, and the witnesses that it uses, have a value at the state. */
static bool covers(const xo_chain_witness *witness, uint32_t state) {
    return witness->roles[state] != XO_ROLE_ABSENT &&
           (!witness->given || covers(witness->given, state)) &&
           (!witness->total || covers(witness->total, state));
}

bool xo_chain_witness_for(const xo_chain_witness **out, xo_chain_witnesses *witnesses,
                          const xo_solver *solver, const xo_chain_question *question, bool exact,
                          xo_context *ctx) {
    static const xo_chain_quantity NEEDED[] = {[XO_ASK_REACH] = XO_QUANTITY_REACH,
                                               [XO_ASK_MEAN] = XO_QUANTITY_TOTAL,
                                               [XO_ASK_VARIANCE] = XO_QUANTITY_SQUARE,
                                               [XO_ASK_RATE] = XO_QUANTITY_RATE};
    assert(question->start < witnesses->count);
    if (!witnesses->predecessors.chain) {
        xo_predecessors_init(&witnesses->predecessors, witnesses->chain);
    }
    const request wanted = {NEEDED[question->ask], question->reward, question->goal, exact};
    witnesses->solver = solver;
    ctx->unrecorded++;
    const bool found = witness_for(out, witnesses, wanted, ctx);
    ctx->unrecorded--;
    *out = found && covers(*out, question->start) ? *out : NULL;
    return found || ctx->failure.status != XO_STOPPED;
}

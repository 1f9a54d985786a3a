#include "proofs/witness/intervals.h"

#include "proofs/witness/listing.h"

enum {
    SPARE_BITS = 24, /* by which bounds are narrower than the solver's own */
    SLACK_BITS = 8,  /* each inequality is aimed this far above the rounding of its terms */
    MARGIN_BITS = 4, /* and must hold by this much, which leaves room for the verifier's */
    MOST_WIDENINGS = 4,
};
static const double MOST_BITS = 2e9; /* of all bounds together */

/* Arrays are as long as the vector's. */
typedef struct {
    xo_listing list;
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

static void size_of(mag_t out, const xo_number *x) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, MAG_BITS);
    arb_get_mag(out, ball);
    arb_clear(ball);
}

static void add_size(mag_t sum, const xo_number *x, const xo_number *factor) {
    mag_t a, b;
    mag_init(a);
    mag_init(b);
    size_of(a, x);
    size_of(b, factor);
    mag_addmul(sum, a, b);
    mag_clear(a);
    mag_clear(b);
}

static void measure_equation(search *s, uint32_t state, const xo_context *ctx) {
    const xo_chain *chain = s->list.x->predecessors->chain;
    const xo_id_range arrows = xo_chain_arrows(chain, NULL, state);
    xo_number term;
    xo_number_init(&term);
    size_of(&s->sizes[state], &s->list.found[state]);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        xo_vector_by_arrow(&term, s->list.x, arrow, ctx);
        add_size(&s->sizes[state], &term, xo_vector_chance(s->list.x, arrow));
        add_size(&s->sizes[state], &s->list.found[xo_vector_target(chain, arrow)],
                 xo_vector_chance(s->list.x, arrow));
    }
    xo_number_clear(&term);
    mag_set(&s->slacks[state], &s->sizes[state]);
}

/* An error in each equation, in proportion to its size, grows by the factor that the solution for
 * those sizes shows: about the number of steps. The bounds need that many more bits. */
static bool choose_precision(search *s, xo_number *grown, xo_context *ctx) {
    if (!xo_listing_find(&s->list, ctx)) {
        return false;
    }
    for (uint32_t state = 0; state < s->list.count; state++) {
        if (s->list.listed[state]) {
            measure_equation(s, state, ctx);
        }
    }
    const bool ok = xo_listing_solve(grown, &s->list, slack_side, s, ctx);
    mag_t growth, most;
    mag_init(growth);
    mag_init(most);
    mag_one(most);
    for (uint32_t state = 0; ok && state < s->list.count; state++) {
        if (!mag_is_zero(&s->sizes[state])) {
            size_of(growth, &grown[state]);
            mag_div(growth, growth, &s->sizes[state]);
            mag_max(most, most, growth);
        }
        mag_zero(&s->slacks[state]);
    }
    const double bits = (double)ctx->effort.precision + SPARE_BITS + fmpz_get_d(MAG_EXPREF(most));
    mag_clear(growth);
    mag_clear(most);
    if (!ok || bits * s->list.count > MOST_BITS) {
        return ok && xo_imprecise(ctx, XO_ROUNDED, "the bounds would be too long");
    }
    s->precision = ctx->effort.precision = (slong)bits;
    return true;
}

/* Rounds outward to one exponent, as the witness has them. */
static void set_ends(search *s, uint32_t state, const xo_number *width, fmpz *words) {
    arb_ptr balls = _arb_vec_init(2);
    xo_number_ball(&balls[0], &s->list.found[state], s->precision);
    xo_number_ball(&balls[1], width, s->precision);
    const arf_struct *middle = arb_midref(&balls[0]);
    const arf_struct *radius = arb_midref(&balls[1]);
    const arf_struct *larger = arf_cmpabs(middle, radius) > 0 ? middle : radius;
    fmpz_sub_si(&words[2], ARF_EXPREF(larger), s->precision);
    fmpz_t down;
    fmpz_init(down);
    fmpz_neg(down, &words[2]);
    for (int high = 0; high < 2; high++) {
        arf_struct *end = arb_midref(&s->ends[high][state]);
        const arf_rnd_t outward = high ? ARF_RND_CEIL : ARF_RND_FLOOR;
        (high ? arf_add : arf_sub)(end, middle, radius, s->precision + 1, outward);
        arf_mul_2exp_fmpz(end, end, down);
        arf_get_fmpz(&words[high], end, outward);
        arf_set_fmpz_2exp(end, &words[high], &words[2]);
    }
    fmpz_sub(&words[1], &words[1], &words[0]);
    fmpz_clear(down);
    _arb_vec_clear(balls, 2);
}

/* Whether both inequalities of a state hold. The slack grows by twice what they fall short. */
static bool check_state(search *s, uint32_t state, const xo_context *ctx) {
    enum { EXCESS = 0, CHANCE = 2, GAIN, TERM, BALLS };
    const xo_id_range arrows = xo_chain_arrows(s->list.x->predecessors->chain, NULL, state);
    const slong precision = s->precision + SLACK_BITS;
    arb_ptr b = _arb_vec_init(BALLS);
    xo_number gain;
    xo_number_init(&gain);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        xo_vector_by_arrow(&gain, s->list.x, arrow, ctx);
        xo_number_ball(&b[GAIN], &gain, precision);
        xo_number_ball(&b[CHANCE], xo_vector_chance(s->list.x, arrow), precision);
        for (int high = 0; high < 2; high++) {
            arb_sub(&b[TERM],
                    &s->ends[high][xo_vector_target(s->list.x->predecessors->chain, arrow)],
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

/* Writes the bounds for these radii, and tells whether they hold. */
static bool try_radii(xo_text *rows, search *s, const xo_number *radii, const xo_context *ctx) {
    fmpz words[3] = {0}; /* the lower bound, the width and the exponent */
    for (uint32_t state = 0; state < s->list.count; state++) {
        if (s->list.listed[state]) {
            set_ends(s, state, &radii[state], words);
            xo_text_format(rows, "\n %u", state);
            xo_add_hexadecimal(rows, &words[0]);
            xo_add_hexadecimal(rows, &words[1]);
            xo_text_add(rows, " ");
            xo_text_add_fmpz(rows, &words[2]);
        }
    }
    for (size_t i = 0; i < XO_COUNT(words); i++) {
        fmpz_clear(&words[i]);
    }
    bool hold = true;
    for (uint32_t state = 0; state < s->list.count; state++) {
        hold &= !s->list.listed[state] || check_state(s, state, ctx);
    }
    return hold;
}

static bool find_bounds(xo_text *line, search *s, xo_context *ctx) {
    xo_number *radii = xo_numbers_new(s->list.count);
    bool ok = choose_precision(s, radii, ctx) && xo_listing_find(&s->list, ctx);
    bool hold = false;
    for (int i = 0; ok && !hold && i <= MOST_WIDENINGS; i++) {
        xo_text rows = {0};
        ok = xo_listing_solve(radii, &s->list, slack_side, s, ctx);
        hold = ok && try_radii(&rows, s, radii, ctx);
        if (hold) {
            xo_text_format(line, " between %ld", s->precision);
            xo_text_add(line, xo_text_string(&rows));
        }
        xo_text_clear(&rows);
    }
    for (uint32_t state = 0; hold && ok && state < s->list.count; state++) {
        arb_ptr ball = &s->ends[0][state];
        arb_union(ball, ball, &s->ends[1][state], s->precision + SLACK_BITS);
        ok = !s->list.listed[state] ||
             xo_number_set_ball(&s->list.x->values[state], ball, XO_ROUNDED, ctx);
    }
    xo_numbers_free(radii, s->list.count);
    return ok && (hold || xo_imprecise(ctx, XO_ROUNDED, "no bounds were found that hold"));
}

/* The guesses come from the chain with each chance at the middle of its ball, which can be solved
 * to any precision. Whether they hold is checked on the chain itself. */
static bool list_bounds(xo_text *line, search *s, xo_context *ctx) {
    xo_chain middle = *s->list.x->predecessors->chain;
    middle.numbers.items = xo_numbers_new(middle.numbers.count);
    for (uint32_t id = 0; id < middle.numbers.count; id++) {
        xo_number_set(&middle.numbers.items[id],
                      xo_chain_number(s->list.x->predecessors->chain, id));
        mag_zero(arb_radref(middle.numbers.items[id].ball));
    }
    const slong entries = (slong)s->list.count + 1;
    s->list.system = xo_system_new(&middle, NULL, s->list.listed);
    s->sizes = _mag_vec_init(2 * entries);
    s->slacks = s->sizes + entries;
    s->ends[0] = _arb_vec_init(2 * entries);
    s->ends[1] = s->ends[0] + entries;
    ctx->effort.exact_work = 0;
    const bool ok = find_bounds(line, s, ctx);
    _arb_vec_clear(s->ends[0], 2 * entries);
    _mag_vec_clear(s->sizes, 2 * entries);
    xo_system_free(s->list.system);
    xo_numbers_free(middle.numbers.items, middle.numbers.count);
    return ok;
}

bool xo_list_intervals(xo_text *line, xo_vector *x, const bool *open, xo_context *ctx) {
    search s = {0};
    xo_listing_init(&s.list, x, open, ctx);
    const bool ok = list_bounds(line, &s, ctx);
    xo_listing_clear(&s.list, ctx);
    return ok;
}

#include "lang/states/runaway.h"

#include "lang/states/stride.h"

enum { LONGEST_PATH = 32 };

typedef struct {
    const xo_space *space;
    xo_evaluator *evaluator;
    const xo_value *goal;
    uint32_t *parent;     /* of each state: the one from which it was first reached */
    uint32_t most_period; /* of a path that passes the limit within the steps that matter */
} search;

static uint32_t *find_parents(const xo_space *space) {
    const xo_chain *chain = &space->chain;
    uint32_t *parent = XO_NEW(uint32_t, xo_roster_count(&space->states));
    uint32_t next = 1;
    for (uint32_t state = 0, arrow = 0; state < xo_chain_state_count(chain); state++) {
        for (; arrow < chain->first_arrow.items[chain->first_choice.items[state + 1]]; arrow++) {
            if (chain->arrows.items[arrow].target == next) {
                parent[next++] = state;
            }
        }
    }
    return parent;
}

/* out = x + (y - x) t, where t = LIMIT u / (1 + u) takes every value from 0 to below the limit. */
static bool draw_line(fmpz_poly_q_t out, const xo_value *at, const xo_value *x, const xo_value *y) {
    if (x->kind != XO_VALUE_NUMBER || y->kind != XO_VALUE_NUMBER) {
        return false;
    }
    fmpz_poly_q_t term;
    fmpz_poly_q_init(term);
    bool exact = xo_curve_set_number(out, &y->number) && xo_curve_set_number(term, &x->number);
    fmpz_poly_q_sub(out, out, term);
    fmpz_poly_q_zero(term);
    fmpz_poly_set_coeff_si(term->num, 1, XO_MOST_STATES);
    fmpz_poly_set_coeff_si(term->den, 1, 1);
    fmpz_poly_q_mul(out, out, term);
    exact = xo_curve_set_number(term, &at->number) && exact;
    fmpz_poly_q_add(out, out, term);
    fmpz_poly_q_clear(term);
    return exact;
}

/* The line of states through `at`, one of the two, whose step is from `from` to `to`. */
static bool place_line(xo_slide *line, const xo_state *at, const xo_state *from,
                       const xo_state *to) {
    bool placed = true;
    for (size_t i = 0; placed && i < at->definition->parameter_count; i++) {
        const xo_value *x = &from->arguments->values.items[i];
        const xo_value *y = &to->arguments->values.items[i];
        if (xo_value_identical(x, y)) {
            xo_value_copy(&line->frame.slots[i], x);
        } else {
            line->slots[i].kind = XO_SLIDING;
            placed = draw_line(line->slots[i].curve, &at->arguments->values.items[i], x, y);
        }
    }
    return placed;
}

/* Whether an argument along the line is never the value. */
static bool differs(const xo_slide *line, size_t slot, const xo_value *value) {
    if (line->slots[slot].kind == XO_FIXED) {
        return !xo_value_identical(&line->frame.slots[slot], value);
    }
    fmpz_poly_q_t other;
    fmpz_poly_q_init(other);
    int order = 0;
    const bool told = value->kind == XO_VALUE_NUMBER &&
                      xo_curve_set_number(other, &value->number) &&
                      xo_curve_compare(&order, line->slots[slot].curve, other);
    fmpz_poly_q_clear(other);
    return told && order != 0;
}

static bool misses_goal(const xo_slide *line, const xo_definition *definition,
                        const xo_value *goal) {
    size_t count = 0;
    const xo_value *items = goal ? xo_goal_items(goal, &count) : NULL;
    bool misses = true;
    for (size_t i = 0; misses && i < count; i++) {
        const xo_list *wanted = items[i].state.arguments;
        misses = items[i].state.definition != definition;
        for (size_t j = 0; !misses && wanted && j < wanted->values.count; j++) {
            misses = differs(line, j, &wanted->values.items[j]);
        }
    }
    return misses;
}

/* Two lines through one state are the same if they slide alike. */
static bool slide_alike(const xo_slide *a, const xo_slide *b, size_t arguments) {
    bool alike = true;
    for (size_t i = 0; alike && i < arguments; i++) {
        alike = a->slots[i].kind == b->slots[i].kind &&
                (a->slots[i].kind == XO_FIXED ||
                 fmpz_poly_q_equal(a->slots[i].curve, b->slots[i].curve));
    }
    return alike;
}

/* Whether the line through path[steps] leads, state by state down the path, to `last`. */
static bool leads_to(xo_slide *line, const xo_value *path, uint32_t steps, const xo_slide *last,
                     const search *s) {
    const xo_definition *definition = path[steps].state.definition;
    if (steps == 0) {
        return slide_alike(line, last, definition->parameter_count);
    }
    const xo_state *target = &path[steps - 1].state;
    xo_slide next;
    xo_slide_init(&next, s->evaluator, &target->definition->body);
    const bool leads = misses_goal(line, definition, s->goal) &&
                       xo_stride(&next, target, line, definition) &&
                       leads_to(&next, path, steps - 1, last, s);
    xo_slide_clear(&next);
    return leads;
}

/* Whether the path from path[steps] down to path[0] can be repeated. */
static bool repeats(const xo_value *path, uint32_t steps, const search *s) {
    const xo_state *from = &path[steps].state;
    const xo_state *to = &path[0].state;
    if (from->definition != to->definition) {
        return false;
    }
    xo_slide first, last;
    xo_slide_init(&first, s->evaluator, &from->definition->body);
    xo_slide_init(&last, s->evaluator, &from->definition->body);
    const bool found = place_line(&first, from, from, to) && place_line(&last, to, from, to) &&
                       leads_to(&first, path, steps, &last, s);
    xo_slide_clear(&first);
    xo_slide_clear(&last);
    return found;
}

static bool find_ending_at(xo_runaway *out, uint32_t state, const search *s) {
    xo_context *ctx = s->evaluator->ctx;
    xo_value path[LONGEST_PATH + 1] = {0};
    *out = (xo_runaway){state, state};
    bool ok = xo_space_state(&path[0], s->space, state, ctx);
    bool found = false;
    for (uint32_t steps = 1; ok && !found && steps <= s->most_period && out->from > 0; steps++) {
        out->from = s->parent[out->from];
        ok = xo_space_state(&path[steps], s->space, out->from, ctx);
        found = ok && repeats(path, steps, s);
    }
    for (size_t i = 0; i < XO_COUNT(path); i++) {
        xo_value_clear(&path[i]);
    }
    return found;
}

/* The ways to the first and the last of the farthest states take the same arrows again and again,
 * though perhaps not in their last steps. */
bool xo_runaway_find(xo_runaway *out, const xo_space *space, xo_extent extent, uint32_t depth,
                     xo_evaluator *evaluator) {
    const uint32_t spare_steps = extent.steps - FLINT_MIN(depth, extent.steps);
    const search s = {space, evaluator, extent.goal, find_parents(space),
                      FLINT_MIN(LONGEST_PATH, spare_steps / XO_MOST_STATES)};
    const uint32_t farthest[] = {xo_chain_state_count(&space->chain),
                                 xo_roster_count(&space->states) - 1};
    bool found = false;
    evaluator->ctx->unrecorded++;
    for (size_t i = 0; !found && i < XO_COUNT(farthest); i++) {
        uint32_t halfway = farthest[i];
        for (uint32_t step = 0; step < depth / 2; step++) {
            halfway = s.parent[halfway];
        }
        found = find_ending_at(out, halfway, &s) || find_ending_at(out, farthest[i], &s);
    }
    evaluator->ctx->unrecorded--;
    xo_free(s.parent);
    return found;
}

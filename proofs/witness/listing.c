#include "proofs/witness/listing.h"

enum { HEXADECIMAL = 16 };

void xo_listing_drop(xo_listing *s, bool *marks) {
    xo_mark_leading(marks, s->x->predecessors, s->listed);
    for (uint32_t state = 0; state < s->count; state++) {
        if (s->listed[state] && marks[state]) {
            s->listed[state] = false;
            s->x->roles[state] = XO_ROLE_ABSENT;
        }
    }
}

void xo_listing_init(xo_listing *s, xo_vector *x, const bool *open, const xo_context *ctx) {
    const uint32_t count = xo_chain_state_count(x->predecessors->chain);
    *s = (xo_listing){
        x,           count,       XO_NEW(bool, count + 1), NULL, xo_numbers_new(count + 1),
        ctx->effort, ctx->methods};
    bool *marks = XO_NEW(bool, s->count + 1);
    for (uint32_t state = 0; state <= s->count; state++) {
        marks[state] = s->x->roles[state] == XO_ROLE_SETTLED;
        s->listed[state] = state < s->count && open[state] && !marks[state];
        s->x->roles[state] = s->listed[state] ? XO_ROLE_LISTED : s->x->roles[state];
    }
    xo_mark_leading(marks, s->x->predecessors, NULL);
    for (uint32_t state = 0; state <= s->count; state++) {
        marks[state] = s->listed[state] && !(marks[state] && xo_vector_covers(s->x, state));
    }
    xo_listing_drop(s, marks);
    xo_free(marks);
}

void xo_listing_clear(xo_listing *s, xo_context *ctx) {
    ctx->effort = s->effort;
    ctx->methods = s->methods;
    xo_numbers_free(s->found, s->count + 1);
    xo_free(s->listed);
}

bool xo_listing_solve(xo_number *out, const xo_listing *s, xo_right_side side, void *data,
                      xo_context *ctx) {
    xo_solution *solution = xo_solution_new(s->system, side, data);
    bool ok = true;
    for (uint32_t state = 0; ok && state < s->count; state++) {
        ok = xo_solution_value(&out[state], solution, state, ctx) && xo_work(ctx, 1);
    }
    xo_solution_free(solution);
    return ok;
}

static bool own_side(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    xo_vector_step(out, data, state, ctx);
    return true;
}

bool xo_listing_find(xo_listing *s, xo_context *ctx) {
    return xo_listing_solve(s->found, s, own_side, s->x, ctx);
}

void xo_add_hexadecimal(xo_text *line, const fmpz_t x) {
    char *digits = fmpz_get_str(NULL, HEXADECIMAL, x);
    xo_text_add(line, " ");
    xo_text_add(line, digits);
    flint_free(digits);
}

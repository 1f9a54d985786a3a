#include "proofs/witness/vector.h"

void xo_mark_leading(bool *marks, const xo_predecessors *predecessors, const bool *open) {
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

static xo_number_id amount_of(const xo_vector *x, uint32_t arrow) {
    return x->earns ? xo_chain_amount(x->predecessors->chain, x->reward, arrow) : XO_ZERO_ID;
}

static bool lacks(const xo_vector *x, uint32_t state) {
    return x && x->roles[state] == XO_ROLE_ABSENT;
}

bool xo_vector_covers(const xo_vector *x, uint32_t state) {
    const xo_id_range arrows = xo_chain_arrows(x->predecessors->chain, NULL, state);
    bool covers = true;
    for (uint32_t arrow = arrows.first; covers && arrow < arrows.end; arrow++) {
        const uint32_t next = xo_vector_target(x->predecessors->chain, arrow);
        const bool earns = amount_of(x, arrow) != XO_ZERO_ID;
        covers = !lacks(x, next) && !(earns && (lacks(x->given, next) || lacks(x->total, next)));
    }
    return covers;
}

void xo_vector_by_arrow(xo_number *out, const xo_vector *x, uint32_t arrow, const xo_context *ctx) {
    const uint32_t next = xo_vector_target(x->predecessors->chain, arrow);
    const xo_number *amount = xo_chain_number(x->predecessors->chain, amount_of(x, arrow));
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

const xo_number *xo_vector_chance(const xo_vector *x, uint32_t arrow) {
    return xo_chain_number(x->predecessors->chain,
                           x->predecessors->chain->arrows.items[arrow].chance);
}

void xo_vector_step(xo_number *out, const xo_vector *x, uint32_t state, const xo_context *ctx) {
    const xo_id_range arrows = xo_chain_arrows(x->predecessors->chain, NULL, state);
    xo_number term;
    xo_number_init(&term);
    xo_number_set_si(out, 0);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        xo_vector_by_arrow(&term, x, arrow, ctx);
        if (!xo_number_is_zero(&term)) {
            xo_number_addmul(out, xo_vector_chance(x, arrow), &term, ctx);
        }
    }
    xo_number_clear(&term);
}

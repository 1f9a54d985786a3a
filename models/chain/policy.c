#include "models/chain/policy.h"

#include "models/chain/graph.h"

void xo_optimum_init(xo_optimum *optimum, uint32_t count) {
    *optimum = (xo_optimum){count, XO_NEW(bool, count), xo_numbers_new(count),
                            XO_NEW(uint32_t, count), XO_NEW(xo_doubt, count)};
}

void xo_optimum_clear(xo_optimum *optimum) {
    xo_numbers_free(optimum->values, optimum->count);
    xo_free(optimum->solved);
    xo_free(optimum->selection);
    xo_free(optimum->doubts);
    *optimum = (xo_optimum){0};
}

bool xo_fail_unbounded(const xo_chain *chain, uint32_t state, xo_sense sense, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID,
                   "the %s mean is infinite: play can keep coming back to %s, and the total %s "
                   "without bound",
                   sense == XO_MAXIMIZE ? "greatest" : "least", xo_chain_name(chain, state).text,
                   sense == XO_MAXIMIZE ? "rises" : "falls") ||
           xo_cure(ctx, "limit how often play can come back there, or check the reward's sign");
}

bool xo_fail_too_close(const xo_chain *chain, uint32_t state, xo_doubt doubt, xo_context *ctx) {
    return xo_imprecise(ctx, doubt, "two choices in %s are too close to tell which is better",
                        xo_chain_name(chain, state).text) ||
           xo_cure(ctx,
                   "bounds cannot show that they are equally good; if they are, write only one");
}

bool xo_optimum_reached(bool **out, const xo_optimum *optimum, const xo_chain *chain,
                        uint32_t start, const bool *ends, xo_context *ctx) {
    *out = XO_NEW(bool, optimum->count);
    (*out)[start] = true;
    xo_ids queue = {0};
    *XO_PUSH(queue) = start;
    bool ok = true;
    for (size_t i = 0; ok && i < queue.count; i++) {
        const uint32_t state = queue.items[i];
        if (!ends || !ends[state]) {
            xo_visit_targets(&queue, *out, chain,
                             xo_chain_arrows(chain, optimum->selection, state));
        }
        ok =
            !optimum->doubts[state] || xo_fail_too_close(chain, state, optimum->doubts[state], ctx);
    }
    xo_free(queue.items);
    return ok;
}

/* `ids` remembers the numbers that are shared already, and is zero for the others. */
static xo_number_id carry_over(xo_chain *out, const xo_chain *chain, xo_number_id *ids,
                               xo_number_id id) {
    if (ids[id] == XO_ZERO_ID) {
        ids[id] = xo_chain_share(out, xo_chain_number(chain, id));
    }
    return ids[id];
}

static void copy_choice(xo_chain *out, const xo_chain *chain, xo_number_id *ids, uint32_t choice) {
    const xo_id_range arrows = xo_choice_arrows(chain, choice);
    xo_chain_add_choice(out);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = chain->arrows.items[i];
        xo_chain_add_arrow(out, arrow.target, carry_over(out, chain, ids, arrow.chance));
        for (uint32_t reward = 0; reward < chain->rewards.count; reward++) {
            const xo_number_id amount = xo_chain_amount(chain, reward, i);
            if (amount != XO_ZERO_ID) {
                xo_chain_set_amount(out, reward, carry_over(out, chain, ids, amount));
            }
        }
    }
}

void xo_chain_induce(xo_chain *out, const xo_chain *chain, const uint32_t *selection,
                     const bool *kept) {
    xo_number_id *ids = XO_NEW(xo_number_id, chain->numbers.count);
    xo_chain_init(out, chain->namer, chain->namer_data);
    for (uint32_t state = 0; state < xo_chain_state_count(chain); state++) {
        xo_chain_add_state(out);
        const xo_id_range choices = xo_chain_choices(chain, state);
        for (uint32_t choice = choices.first; kept[state] && choice < choices.end; choice++) {
            if (!selection || choice == choices.first + selection[state]) {
                copy_choice(out, chain, ids, choice);
            }
        }
    }
    xo_free(ids);
}

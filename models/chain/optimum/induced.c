/* The chain that is left when every choice is made. */
#include "models/chain/graph.h"
#include "models/chain/optimum.h"

/* `ids` remembers the numbers that are shared already, and is zero for the others. */
static xo_number_id carry_over(xo_chain *out, const xo_chain *chain, xo_number_id *ids,
                               xo_number_id id) {
    if (ids[id] == XO_ZERO_ID) {
        ids[id] = xo_chain_share(out, xo_chain_number(chain, id));
    }
    return ids[id];
}

void xo_chain_induce(xo_chain *out, const xo_chain *chain, const uint32_t *selection,
                     const bool *kept) {
    xo_number_id *ids = XO_NEW(xo_number_id, chain->numbers.count);
    xo_chain_init(out, chain->namer, chain->namer_data);
    for (uint32_t state = 0; state < xo_chain_state_count(chain); state++) {
        xo_chain_add_state(out);
        const xo_id_range arrows = xo_chain_arrows(chain, selection, state);
        if (!kept[state] || arrows.first == arrows.end) {
            continue;
        }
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
    xo_free(ids);
}

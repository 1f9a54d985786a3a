#include "proofs/witness/chain.h"

#include "models/chain/graph.h"

enum { MOST_LABELLED_STATES = 10000 };

/* Bounds cannot show that chances add up to 1, so an inexact last one is stated as what is left. */
static void write_choice(xo_text *line, const xo_chain *chain, uint32_t choice) {
    const xo_id_range arrows = xo_choice_arrows(chain, choice);
    xo_text_add(line, " (");
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = chain->arrows.items[i];
        if (arrow.target == XO_STOP) {
            xo_text_add(line, " stop");
        } else {
            xo_text_format(line, " %u", arrow.target);
        }
        if (i + 1 == arrows.end && !xo_number_is_exact(xo_chain_number(chain, arrow.chance))) {
            xo_text_add(line, " _");
        } else {
            xo_text_format(line, " %u", arrow.chance);
        }
        for (uint32_t reward = 0; reward < chain->rewards.count; reward++) {
            xo_text_format(line, " %u", xo_chain_amount(chain, reward, i));
        }
    }
    xo_text_add(line, " )");
}

static xo_step record(const xo_chain *chain, const xo_context *ctx) {
    xo_text line = {0};
    xo_text_format(&line, "chain %u %zu", xo_chain_state_count(chain), chain->rewards.count);
    xo_trace_operands(&line, chain->numbers.items, chain->numbers.count, ctx);
    for (uint32_t state = 0; state < xo_chain_state_count(chain); state++) {
        const xo_id_range choices = xo_chain_choices(chain, state);
        xo_text_format(&line, "\n %u", state);
        for (uint32_t choice = choices.first; choice < choices.end; choice++) {
            write_choice(&line, chain, choice);
        }
    }
    if (chain->namer && xo_chain_state_count(chain) <= MOST_LABELLED_STATES) {
        xo_text_add(&line, "\n labels");
        for (uint32_t state = 0; state < xo_chain_state_count(chain); state++) {
            xo_trace_quote(&line, xo_chain_name(chain, state).text);
        }
    }
    return xo_trace_data(&line, ctx);
}

void xo_witness_chain(xo_text *line, const xo_chain *chain, xo_step *kept, const xo_context *ctx) {
    if (!*kept) {
        *kept = record(chain, ctx);
    }
    xo_text_format(line, " $%d", *kept);
}

void xo_witness_reward(xo_text *line, uint32_t reward) {
    if (reward == XO_STEPS) {
        xo_text_add(line, " steps");
    } else {
        xo_text_format(line, " %u", reward);
    }
}

void xo_witness_targets(xo_text *line, const xo_chain *chain, xo_targets targets) {
    xo_text_add(line, " [");
    for (uint32_t state = 0; targets.states && state < xo_chain_state_count(chain); state++) {
        if (targets.states[state]) {
            xo_text_format(line, " %u", state);
        }
    }
    xo_text_add(line, targets.stop ? " stop ]" : " ]");
}

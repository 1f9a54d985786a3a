#include "proofs/witness/chain.h"

static xo_step record(const xo_finite_horizon *o, xo_step *kept, const xo_context *ctx) {
    const bool within = o->held && o->held == o->targets;
    xo_text line = {0};
    xo_text_add(&line, "outlook");
    xo_witness_chain(&line, o->chain, kept, ctx);
    xo_text_add(&line, within ? " within" : " after");
    xo_witness_targets(&line, o->chain, (xo_targets){o->targets, false});
    xo_text_add(&line, o->sense == XO_MAXIMIZE ? " _ max" : " _ min");
    if (o->reward != XO_NO_REWARD) {
        xo_text_add(&line, " earning");
        xo_witness_reward(&line, o->reward);
    }
    if (o->held && !within) {
        xo_text_add(&line, " holding");
        xo_witness_targets(&line, o->chain, (xo_targets){o->held, false});
    }
    if (o->ends) {
        xo_text_add(&line, " ending");
        xo_trace_operands(&line, o->ends, xo_chain_state_count(o->chain), ctx);
    }
    return xo_trace_data(&line, ctx);
}

bool xo_witness_backward_induction(xo_number *out, const xo_finite_horizon *outlook,
                                   xo_id_range wanted, xo_step *kept, xo_context *ctx) {
    const xo_step source = xo_tracing(ctx) ? record(outlook, kept, ctx) : 0;
    const bool ok = xo_backward_induction(out, outlook, wanted, ctx);
    for (uint32_t state = wanted.first; ok && source && state < wanted.end; state++) {
        xo_text line = {0};
        xo_text_format(&line, "bounded $%d %u %llu", source, state,
                       (unsigned long long)outlook->steps);
        xo_trace_number(&out[state - wanted.first], &line, ctx);
    }
    return ok;
}

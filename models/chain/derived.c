#include "models/chain/derived.h"

/* The numbers keep their ids. */
static void init_with_numbers(xo_chain *out, const xo_chain *chain, xo_state_namer namer) {
    xo_chain_init(out, namer, chain->namer_data);
    for (size_t id = XO_ONE_ID + 1; id < chain->numbers.count; id++) {
        xo_chain_share(out, &chain->numbers.items[id]);
    }
}

typedef struct {
    xo_total total;
    xo_ids now, next; /* the states at this step and the next */
    uint32_t *number; /* that each state was last given; it is one of `next` if at least `first` */
    uint32_t first;   /* of those in `next` */
} unrolling;

static void unroll_state(xo_chain *out, unrolling *job, uint32_t state, bool last) {
    const xo_chain *chain = job->total.chain;
    const xo_id_range arrows = xo_chain_arrows(chain, NULL, state);
    xo_chain_add_state(out);
    if (arrows.first < arrows.end) {
        xo_chain_add_choice(out);
    }
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const uint32_t target = last ? XO_STOP : chain->arrows.items[arrow].target;
        if (target != XO_STOP && job->number[target] < job->first) {
            job->number[target] = job->first + (uint32_t)job->next.count;
            *XO_PUSH(job->next) = target;
        }
        xo_chain_add_arrow(out, target == XO_STOP ? XO_STOP : job->number[target],
                           chain->arrows.items[arrow].chance);
        xo_chain_set_amount(out, 0, xo_chain_amount(chain, job->total.reward, arrow));
    }
}

bool xo_chain_unroll(xo_chain *out, xo_total total, uint32_t steps, xo_context *ctx) {
    init_with_numbers(out, total.chain, NULL);
    if (steps == 0) {
        xo_chain_add_state(out);
        return true;
    }
    unrolling job = {total, .number = XO_NEW(uint32_t, xo_chain_state_count(total.chain))};
    *XO_PUSH(job.now) = total.start;
    bool ok = true;
    for (uint32_t step = 1; ok && job.now.count > 0; step++) {
        job.first += (uint32_t)job.now.count;
        for (size_t i = 0; i < job.now.count; i++) {
            unroll_state(out, &job, job.now.items[i], step == steps);
        }
        const xo_ids done = job.now;
        job.now = job.next;
        job.next = (xo_ids){.items = done.items, .capacity = done.capacity};
        ok = xo_work(ctx, done.count) &&
             ((job.first <= ctx->most_states && out->arrows.count <= XO_MOST_ARROWS) ||
              xo_fail(ctx, XO_LIMIT,
                      "with a copy of the game for each step, play goes past the limit of %u "
                      "states or %u arrows",
                      ctx->most_states, XO_MOST_ARROWS) ||
              xo_cure(ctx, "take fewer steps; the mean has no such limit"));
    }
    xo_free(job.now.items);
    xo_free(job.next.items);
    xo_free(job.number);
    return ok;
}

void xo_chain_count_visits(xo_chain *out, const xo_chain *chain, const bool *marked) {
    init_with_numbers(out, chain, chain->namer);
    for (uint32_t state = 0; state < xo_chain_state_count(chain); state++) {
        const xo_id_range arrows = xo_chain_arrows(chain, NULL, state);
        xo_chain_add_state(out);
        if (arrows.first < arrows.end) {
            xo_chain_add_choice(out);
        }
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            xo_chain_add_arrow(out, chain->arrows.items[arrow].target,
                               chain->arrows.items[arrow].chance);
            xo_chain_set_amount(out, 0, marked[state] ? XO_ONE_ID : XO_ZERO_ID);
        }
    }
}

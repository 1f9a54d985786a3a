#include "lang/prism/explore.h"

#include "lang/prism/moves.h"

#include <stdlib.h>

struct xo_pm_space {
    xo_chain chain;
    xo_pm_store store;
    xo_pm_machine machine;
    uint32_t initial_count;
    uint32_t deadlock_count;
    XO_ARRAY(bool) deadlocks;
};

typedef struct {
    uint32_t index;
    const xo_pm_reward *items;
    xo_pm_sieve sieve;
    xo_number_id amount; /* of the choice in hand, in the chain */
} wanted_reward;

typedef struct {
    xo_pm_space *space;
    const xo_pm_expr *halt;
    xo_pm_mover mover;
    XO_ARRAY(wanted_reward) rewards;
    XO_ARRAY(xo_number_id) chain_ids; /* for the machine's numbers; 0 until one is needed */
} explorer;

/* The chain gets only the numbers on its arrows, and none of the steps towards them. */
static xo_number_id in_chain(explorer *walk, xo_number_id id) {
    while (walk->chain_ids.count <= id) {
        *XO_PUSH(walk->chain_ids) = XO_ZERO_ID;
    }
    if (id != XO_ZERO_ID && walk->chain_ids.items[id] == XO_ZERO_ID) {
        walk->chain_ids.items[id] =
            xo_chain_share(&walk->space->chain, xo_pm_number(&walk->space->machine, id));
    }
    return walk->chain_ids.items[id];
}

/* The state's own amount, and the mean of those of the moves. */
static xo_number_id earned(xo_pm_machine *machine, const wanted_reward *reward,
                           const xo_pm_move *moves, size_t count, xo_number_id weight) {
    xo_number_id sum = XO_ZERO_ID;
    for (size_t i = 0; i < reward->sieve.passed_count; i++) {
        const xo_pm_reward *item = &reward->items[reward->sieve.passed[i]];
        slong takers = 0;
        for (size_t j = 0; item->on_action && j < count; j++) {
            takers += moves[j].action == item->action;
        }
        if (item->on_action && takers == 0) {
            continue;
        }
        xo_number_id amount = xo_pm_real(machine, item->amount);
        if (item->on_action) {
            const xo_number_id share =
                xo_pm_combine(machine, XO_PM_MULTIPLY, weight, xo_pm_share_whole(machine, takers));
            amount = xo_pm_combine(machine, XO_PM_MULTIPLY, amount, share);
        }
        sum = xo_pm_combine(machine, XO_PM_ADD, sum, amount);
    }
    return sum;
}

static int by_target(const void *a, const void *b) {
    const uint32_t x = ((const xo_arrow *)a)->target;
    const uint32_t y = ((const xo_arrow *)b)->target;
    return (x > y) - (x < y);
}

/* One choice that weighs the moves equally. */
static void add_choice(explorer *walk, const xo_pm_move *moves, size_t move_count,
                       xo_arrow *outcomes, size_t count) {
    xo_pm_machine *machine = &walk->space->machine;
    xo_chain *chain = &walk->space->chain;
    const xo_number_id weight = move_count > 1
                                    ? xo_pm_combine(machine, XO_PM_DIVIDE, XO_ONE_ID,
                                                    xo_pm_share_whole(machine, (slong)move_count))
                                    : XO_ONE_ID;
    for (size_t i = 0; i < walk->rewards.count; i++) {
        wanted_reward *reward = &walk->rewards.items[i];
        reward->amount = in_chain(walk, earned(machine, reward, moves, move_count, weight));
    }
    if (count > 1) {
        qsort(outcomes, count, sizeof *outcomes, by_target);
    }
    xo_chain_add_choice(chain);
    for (size_t at = 0; at < count;) {
        const uint32_t target = outcomes[at].target;
        xo_number_id chance = outcomes[at++].chance;
        for (; at < count && outcomes[at].target == target; at++) {
            chance = xo_pm_combine(machine, XO_PM_ADD, chance, outcomes[at].chance);
        }
        xo_chain_add_arrow(chain, target,
                           in_chain(walk, xo_pm_combine(machine, XO_PM_MULTIPLY, chance, weight)));
        for (size_t i = 0; i < walk->rewards.count; i++) {
            const wanted_reward *reward = &walk->rewards.items[i];
            if (reward->amount != XO_ZERO_ID) {
                xo_chain_set_amount(chain, reward->index, reward->amount);
            }
        }
    }
}

static void enter(xo_pm_space *space, uint32_t state) {
    xo_pm_unpack(space->machine.values, &space->store, state);
    space->machine.initial = state < space->initial_count;
}

/* Adds the state to the failure, and is false. */
static bool blame(const xo_pm_space *space, uint32_t state, xo_context *ctx) {
    if (ctx->failure.place.line > 0) {
        xo_text text = {0};
        xo_text_add(&text, "in the state ");
        xo_pm_name_state(&text, &space->store, state);
        snprintf(ctx->failure.place.within, sizeof ctx->failure.place.within, "%s",
                 xo_text_string(&text));
        xo_text_clear(&text);
    }
    return false;
}

static bool expand(explorer *walk, uint32_t state) {
    xo_pm_space *space = walk->space;
    xo_pm_machine *machine = &space->machine;
    xo_pm_mover *mover = &walk->mover;
    enter(space, state);
    machine->deadlock = !xo_pm_can_move(mover);
    *XO_PUSH(space->deadlocks) = machine->deadlock;
    xo_chain_add_state(&space->chain);
    if (walk->halt && xo_pm_whole(machine, walk->halt)) {
        return !machine->failed;
    }
    for (size_t i = 0; i < walk->rewards.count; i++) {
        xo_pm_sift(&walk->rewards.items[i].sieve, machine);
    }
    if (machine->failed || !xo_pm_list_moves(mover, state)) {
        return false;
    }
    if (machine->deadlock) {
        space->deadlock_count++;
        add_choice(walk, NULL, 0, &(xo_arrow){state, XO_ONE_ID}, 1);
    }
    const size_t together = space->store.model->has_choices ? 1 : mover->moves.count;
    for (size_t at = 0, start = 0; at < mover->moves.count; at += together) {
        const size_t end = mover->moves.items[at + together - 1].end;
        add_choice(walk, &mover->moves.items[at], together, &mover->outcomes.items[start],
                   end - start);
        start = end;
    }
    return !machine->failed;
}

static bool want_reward(explorer *walk, uint32_t index) {
    const xo_pm_model *model = walk->space->store.model;
    const xo_pm_rewards *structure = &model->rewards.items[index];
    xo_pm_conditions guards = {0};
    for (size_t i = 0; i < structure->items.count; i++) {
        *XO_PUSH(guards) = structure->items.items[i].guard;
    }
    wanted_reward *reward = XO_PUSH(walk->rewards);
    *reward = (wanted_reward){.index = index, .items = structure->items.items};
    const bool ok = xo_pm_sieve_init(&reward->sieve, &guards, model, &walk->space->machine);
    xo_free((void *)guards.items);
    return ok;
}

static bool build(xo_pm_space *space, xo_pm_extent extent, xo_context *ctx) {
    explorer walk = {.space = space, .halt = extent.halt};
    bool ok = xo_pm_mover_init(&walk.mover, &space->store, &space->machine) &&
              xo_pm_store_initial(&space->store, &space->machine);
    space->initial_count = space->store.count;
    for (uint32_t i = 0; ok && extent.rewards && i < space->store.model->rewards.count; i++) {
        ok = !extent.rewards[i] || want_reward(&walk, i);
    }
    for (uint32_t state = 0; ok && state < space->store.count; state++) {
        ctx->progress.done = state;
        ok = xo_work(ctx, 1) && (expand(&walk, state) || blame(space, state, ctx));
    }
    for (size_t i = 0; i < walk.rewards.count; i++) {
        xo_pm_sieve_clear(&walk.rewards.items[i].sieve);
    }
    xo_free(walk.rewards.items);
    xo_free(walk.chain_ids.items);
    xo_pm_mover_clear(&walk.mover);
    xo_index_clear(&space->store.index);
    return ok;
}

xo_pm_space *xo_pm_explore(const xo_pm_model *model, xo_pm_extent extent, xo_context *ctx) {
    xo_pm_space *space = XO_NEW(xo_pm_space, 1);
    xo_pm_store_init(&space->store, model);
    xo_pm_machine_init(&space->machine, model, ctx);
    xo_chain_init(&space->chain, xo_pm_name_state, &space->store);
    const xo_progress outer = ctx->progress;
    ctx->progress = (xo_progress){.task = "building states"};
    ctx->unrecorded++;
    const bool ok = build(space, extent, ctx);
    ctx->unrecorded--;
    ctx->progress = outer;
    if (!ok) {
        xo_pm_space_free(space);
        return NULL;
    }
    return space;
}

void xo_pm_space_free(xo_pm_space *space) {
    if (space) {
        xo_chain_clear(&space->chain);
        xo_pm_store_clear(&space->store);
        xo_pm_machine_clear(&space->machine);
        xo_free(space->deadlocks.items);
        xo_free(space);
    }
}

const xo_chain *xo_pm_chain(const xo_pm_space *space) {
    return &space->chain;
}

uint32_t xo_pm_initial_count(const xo_pm_space *space) {
    return space->initial_count;
}

uint32_t xo_pm_deadlock_count(const xo_pm_space *space) {
    return space->deadlock_count;
}

static bool evaluate(xo_number_id *out, xo_pm_space *space, const xo_pm_expr *expr, uint32_t state,
                     xo_context *ctx) {
    xo_pm_machine *machine = &space->machine;
    enter(space, state);
    machine->deadlock = space->deadlocks.items[state];
    xo_pm_machine_resume(machine, ctx);
    ctx->unrecorded++;
    *out = xo_pm_real(machine, expr);
    ctx->unrecorded--;
    return machine->failed ? blame(space, state, ctx) : xo_work(ctx, 1);
}

bool xo_pm_mark(bool *marks, xo_pm_space *space, const xo_pm_expr *condition, xo_context *ctx) {
    for (uint32_t state = 0; state < space->store.count; state++) {
        xo_number_id truth = XO_ZERO_ID;
        if (!evaluate(&truth, space, condition, state, ctx)) {
            return false;
        }
        marks[state] = truth == XO_ONE_ID;
    }
    return true;
}

bool xo_pm_value_at(xo_number *out, xo_pm_space *space, const xo_pm_expr *expr, uint32_t state,
                    xo_context *ctx) {
    xo_number_id id = XO_ZERO_ID;
    if (!evaluate(&id, space, expr, state, ctx)) {
        return false;
    }
    xo_number_set(out, xo_pm_number(&space->machine, id));
    return true;
}

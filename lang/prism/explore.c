/* Builds the chain of a PRISM model, breadth first from its initial states. */
#include "lang/prism/explore.h"

#include "lang/prism/chances.h"
#include "lang/prism/machine.h"
#include "lang/prism/states.h"

#include <stdlib.h>

/* A guard index finds which of many guards hold in a state. The conjuncts that test one variable of
 * small range become a table, with a bit for each guard and value; only the guards that pass every
 * table have their other conjuncts run. */

typedef XO_ARRAY(const xo_pm_expr *) conditions;

typedef struct {
    size_t variable;
    slong low;
    uint64_t *barred; /* a row of words for each value */
} guard_table;

/* A zeroed one is safe to clear. */
typedef struct {
    size_t count;
    size_t words;
    XO_ARRAY(guard_table) tables;
    conditions *untabled; /* for each guard */
    uint32_t *passed;     /* the guards that held in the latest state, in order */
    size_t passed_count;
} guard_index;

enum { WORD_BITS = 64, MOST_ROWS = 1024 };

static uint64_t *table_of(guard_index *index, size_t variable, slong low, size_t rows) {
    for (size_t i = 0; i < index->tables.count; i++) {
        if (index->tables.items[i].variable == variable) {
            return index->tables.items[i].barred;
        }
    }
    uint64_t *barred = XO_NEW(uint64_t, rows * index->words);
    *XO_PUSH(index->tables) = (guard_table){variable, low, barred};
    return barred;
}

/* Whether the table now stands for the part. A value at which the part fails may never be reached,
 * so that failure is left for the state that has it. */
static bool tabulate(guard_index *index, size_t guard, const xo_pm_expr *part,
                     const xo_pm_model *model, xo_pm_machine *machine) {
    const xo_pm_reads reads = xo_pm_variables_read(part);
    if (reads.first != reads.last) {
        return false;
    }
    const xo_pm_variable *variable = &model->variables.items[reads.first];
    const ulong last_row = (ulong)variable->high - (ulong)variable->low;
    if (last_row >= MOST_ROWS) {
        return false;
    }
    uint64_t *barred = table_of(index, (size_t)reads.first, variable->low, last_row + 1);
    for (size_t row = 0; row <= last_row; row++) {
        machine->values[reads.first] = variable->low + (slong)row;
        const bool holds = xo_pm_whole(machine, part);
        if (machine->failed) {
            machine->failed = false;
            machine->ctx->failure = (xo_failure){0};
            return false;
        }
        barred[row * index->words + guard / WORD_BITS] |= (uint64_t)!holds << guard % WORD_BITS;
    }
    return true;
}

static void add_parts(guard_index *index, size_t guard, const xo_pm_expr *expr,
                      const xo_pm_model *model, xo_pm_machine *machine) {
    if (expr->kind == XO_PM_AND) {
        add_parts(index, guard, expr->operands[0], model, machine);
        add_parts(index, guard, expr->operands[1], model, machine);
    } else if (!tabulate(index, guard, expr, model, machine)) {
        *XO_PUSH(index->untabled[guard]) = expr;
    }
}

/* Overwrites the machine's variables. */
static bool guard_index_init(guard_index *index, const conditions *guards, const xo_pm_model *model,
                             xo_pm_machine *machine) {
    *index = (guard_index){.count = guards->count,
                           .words = (guards->count + WORD_BITS - 1) / WORD_BITS,
                           .untabled = XO_NEW(conditions, guards->count + 1),
                           .passed = XO_NEW(uint32_t, guards->count + 1)};
    for (size_t i = 0; i < guards->count; i++) {
        add_parts(index, i, guards->items[i], model, machine);
        if (!xo_work(machine->ctx, WORD_BITS)) {
            return false;
        }
    }
    return true;
}

static void guard_index_clear(guard_index *index) {
    for (size_t i = 0; i < index->tables.count; i++) {
        xo_free(index->tables.items[i].barred);
    }
    for (size_t i = 0; i < index->count; i++) {
        xo_free((void *)index->untabled[i].items);
    }
    xo_free(index->tables.items);
    xo_free(index->untabled);
    xo_free(index->passed);
}

static bool all_hold(const conditions *parts, xo_pm_machine *machine) {
    for (size_t i = 0; i < parts->count; i++) {
        if (!xo_pm_whole(machine, parts->items[i])) {
            return false;
        }
    }
    return true;
}

static void find_enabled(guard_index *index, xo_pm_machine *machine) {
    index->passed_count = 0;
    for (size_t word = 0; word < index->words; word++) {
        const size_t left = index->count - word * WORD_BITS;
        uint64_t open = left < WORD_BITS ? (UINT64_C(1) << left) - 1 : UINT64_MAX;
        for (size_t i = 0; i < index->tables.count; i++) {
            const guard_table *table = &index->tables.items[i];
            const size_t row = (size_t)(machine->values[table->variable] - table->low);
            open &= ~table->barred[row * index->words + word];
        }
        for (; open; open &= open - 1) {
            const size_t guard = word * WORD_BITS + (size_t)__builtin_ctzll(open);
            if (all_hold(&index->untabled[guard], machine)) {
                index->passed[index->passed_count++] = (uint32_t)guard;
            }
        }
    }
}

/* The moves from a state. A move is one enabled command with no action, or one from each module
 * that has the action. */

typedef struct {
    const xo_pm_command *command;
    size_t partners;       /* the modules that take part in its action */
    xo_number_id *chances; /* of its updates, as last worked out and checked */
    bool varies;           /* a chance depends on the state */
    bool checked;
    size_t first_branch, end_branch; /* in the present state */
} command_rule;

/* A module's enabled commands for one action: a run of the guards that passed, and one of them. */
typedef struct {
    size_t first, end, chosen;
} module_part;

typedef struct {
    slong action;
    size_t end; /* of its outcomes */
} action_move;

typedef struct {
    xo_pm_store *store;
    xo_pm_machine *machine;
    command_rule *rules; /* by action, and then by module */
    guard_index guards;
    XO_ARRAY(module_part) parts; /* of the actions that can be taken */
    XO_ARRAY(xo_number_id) branches;
    XO_ARRAY(uint64_t) changes; /* that each branch makes to the packed state */
    uint64_t *packed;
    double followed; /* outcomes in all states so far */
    XO_ARRAY(action_move) moves;
    XO_ARRAY(xo_arrow) outcomes; /* whose chances are the machine's */
} move_generator;

static int by_action(const void *a, const void *b) {
    const xo_pm_command *x = ((const command_rule *)a)->command;
    const xo_pm_command *y = ((const command_rule *)b)->command;
    if (x->action != y->action) {
        return x->action < y->action ? -1 : 1;
    }
    return (x > y) - (x < y);
}

/* Two commands that move together may not set the same variable. */
static bool claim_variables(const xo_pm_command **setters, const xo_pm_command *command,
                            const xo_pm_model *model, xo_context *ctx) {
    for (size_t i = 0; command->action != XO_PM_SILENT && i < command->updates.count; i++) {
        const xo_pm_update *update = &command->updates.items[i];
        for (size_t j = 0; j < update->assignments.count; j++) {
            const size_t variable = update->assignments.items[j].variable;
            const xo_pm_command *other = setters[variable];
            if (other && other->action == command->action && other->module != command->module) {
                return xo_fail_at(ctx, command->span, "two modules set %s on the action %s",
                                  model->variables.items[variable].name,
                                  model->actions.items[command->action]);
            }
            setters[variable] = command;
        }
    }
    return true;
}

static void count_partners(command_rule *rules, size_t count) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        const slong action = rules[first].command->action;
        size_t partners = 1;
        for (end++; action != XO_PM_SILENT && end < count && rules[end].command->action == action;
             end++) {
            partners += rules[end].command->module != rules[end - 1].command->module;
        }
        for (size_t i = first; i < end; i++) {
            rules[i].partners = partners;
        }
    }
}

/* It is to be cleared even after a failure. */
static bool generator_init(move_generator *generator, xo_pm_store *store, xo_pm_machine *machine) {
    const xo_pm_model *model = store->model;
    const size_t count = model->commands.count;
    *generator = (move_generator){.store = store,
                                  .machine = machine,
                                  .rules = XO_NEW(command_rule, count + 1),
                                  .packed = XO_NEW(uint64_t, store->width)};
    for (size_t i = 0; i < count; i++) {
        const xo_pm_command *command = &model->commands.items[i];
        generator->rules[i].command = command;
        generator->rules[i].chances = XO_NEW(xo_number_id, command->updates.count);
        for (size_t j = 0; j < command->updates.count; j++) {
            if (xo_pm_variables_read(command->updates.items[j].chance).last >= 0) {
                generator->rules[i].varies = true;
            }
        }
    }
    qsort(generator->rules, count, sizeof *generator->rules, by_action);
    count_partners(generator->rules, count);
    const xo_pm_command **setters = XO_NEW(const xo_pm_command *, model->variables.count + 1);
    conditions guards = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        *XO_PUSH(guards) = generator->rules[i].command->guard;
        ok = claim_variables(setters, generator->rules[i].command, model, machine->ctx);
    }
    ok = ok && guard_index_init(&generator->guards, &guards, model, machine);
    xo_free((void *)guards.items);
    xo_free((void *)setters);
    return ok;
}

static void generator_clear(move_generator *generator) {
    for (size_t i = 0; i < generator->store->model->commands.count; i++) {
        xo_free(generator->rules[i].chances);
    }
    guard_index_clear(&generator->guards);
    xo_free(generator->rules);
    xo_free(generator->parts.items);
    xo_free(generator->branches.items);
    xo_free(generator->changes.items);
    xo_free(generator->packed);
    xo_free(generator->moves.items);
    xo_free(generator->outcomes.items);
}

static command_rule *enabled(const move_generator *generator, size_t at) {
    return &generator->rules[generator->guards.passed[at]];
}

/* Finds the enabled commands in the machine's state, and says whether they make any move. */
static bool can_move(move_generator *generator) {
    find_enabled(&generator->guards, generator->machine);
    generator->parts.count = 0;
    const size_t count = generator->guards.passed_count;
    for (size_t at = 0; at < count;) {
        const command_rule *leader = enabled(generator, at);
        const slong action = leader->command->action;
        const size_t before = generator->parts.count;
        for (; at < count && enabled(generator, at)->command->action == action; at++) {
            if (generator->parts.count == before ||
                (action != XO_PM_SILENT && enabled(generator, at)->command->module !=
                                               enabled(generator, at - 1)->command->module)) {
                *XO_PUSH(generator->parts) = (module_part){at, at, at};
            }
            generator->parts.items[generator->parts.count - 1].end++;
        }
        if (generator->parts.count - before < leader->partners) {
            generator->parts.count = before;
        }
    }
    return generator->parts.count > 0;
}

static bool add_change(move_generator *generator, const xo_pm_update *update) {
    xo_pm_machine *machine = generator->machine;
    const size_t start = generator->changes.count;
    for (size_t i = 0; i < generator->store->width; i++) {
        *XO_PUSH(generator->changes) = 0;
    }
    for (size_t i = 0; i < update->assignments.count; i++) {
        const xo_pm_assignment *assignment = &update->assignments.items[i];
        const xo_pm_variable *variable =
            &generator->store->model->variables.items[assignment->variable];
        const slong value = xo_pm_whole(machine, assignment->value);
        if (machine->failed) {
            return false;
        }
        if (value < variable->low || value > variable->high) {
            return xo_fail(machine->ctx, XO_INVALID,
                           "this command sets %s to %ld, out of its range %ld..%ld", variable->name,
                           value, variable->low, variable->high);
        }
        xo_pm_repack(&generator->changes.items[start], generator->store, assignment->variable,
                     machine->values[assignment->variable], value);
    }
    return true;
}

static bool add_branches(move_generator *generator, command_rule *rule) {
    rule->checked = (rule->checked && !rule->varies) ||
                    xo_pm_find_chances(rule->chances, rule->command, generator->machine);
    bool ok = rule->checked;
    rule->first_branch = generator->branches.count;
    for (size_t i = 0; ok && i < rule->command->updates.count; i++) {
        if (rule->chances[i] != XO_ZERO_ID) {
            *XO_PUSH(generator->branches) = rule->chances[i];
            ok = add_change(generator, &rule->command->updates.items[i]);
        }
    }
    rule->end_branch = generator->branches.count;
    return ok || xo_at(generator->machine->ctx, rule->command->span);
}

static void toggle(const move_generator *generator, size_t branch) {
    const size_t width = generator->store->width;
    for (size_t i = 0; i < width; i++) {
        generator->packed[i] ^= generator->changes.items[branch * width + i];
    }
}

/* Every way to take one branch of each chosen command. */
static bool add_outcomes(move_generator *generator, const module_part *parts, size_t count,
                         xo_number_id chance) {
    if (count == 0) {
        xo_context *ctx = generator->machine->ctx;
        xo_arrow *outcome = XO_PUSH(generator->outcomes);
        outcome->chance = chance;
        return xo_pm_store_find(&outcome->target, generator->store, generator->packed, ctx) &&
               xo_work(ctx, 1);
    }
    const command_rule *rule = enabled(generator, parts->chosen);
    bool ok = true;
    for (size_t branch = rule->first_branch; ok && branch < rule->end_branch; branch++) {
        toggle(generator, branch);
        ok = add_outcomes(generator, parts + 1, count - 1,
                          xo_pm_combine(generator->machine, XO_PM_MULTIPLY, chance,
                                        generator->branches.items[branch]));
        toggle(generator, branch);
    }
    return ok;
}

static bool choose_next(module_part *parts, size_t count) {
    for (size_t i = count; i-- > 0;) {
        if (++parts[i].chosen < parts[i].end) {
            return true;
        }
        parts[i].chosen = parts[i].first;
    }
    return false;
}

static bool count_outcomes(move_generator *generator, double more) {
    xo_context *ctx = generator->machine->ctx;
    generator->followed += more;
    return generator->followed <= XO_MOST_ARROWS ||
           xo_fail(ctx, XO_LIMIT, "the model has more than the limit of %d transitions",
                   XO_MOST_ARROWS) ||
           xo_cure(ctx, "try smaller constants or fewer modules");
}

static bool add_action(move_generator *generator, module_part *parts, const command_rule *leader) {
    double outcomes = 1;
    for (size_t i = 0; i < leader->partners; i++) {
        const size_t before = generator->branches.count;
        for (size_t at = parts[i].first; at < parts[i].end; at++) {
            if (!add_branches(generator, enabled(generator, at))) {
                return false;
            }
        }
        outcomes *= (double)(generator->branches.count - before);
    }
    if (!count_outcomes(generator, outcomes)) {
        return false;
    }
    do {
        if (!add_outcomes(generator, parts, leader->partners, XO_ONE_ID)) {
            return false;
        }
        *XO_PUSH(generator->moves) =
            (action_move){leader->command->action, generator->outcomes.count};
    } while (choose_next(parts, leader->partners));
    return true;
}

/* After that, lists the moves and their outcomes, and stores the states that are new. */
static bool list_moves(move_generator *generator, uint32_t state) {
    const size_t width = generator->store->width;
    memcpy(generator->packed, &generator->store->words.items[state * width],
           width * sizeof(uint64_t));
    generator->branches.count = generator->changes.count = generator->moves.count =
        generator->outcomes.count = 0;
    for (size_t at = 0; at < generator->parts.count;) {
        const command_rule *leader = enabled(generator, generator->parts.items[at].first);
        if (!add_action(generator, &generator->parts.items[at], leader)) {
            return false;
        }
        at += leader->partners;
    }
    return generator->parts.count > 0 || count_outcomes(generator, 1); /* a deadlock's loop */
}

/* The chain */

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
    guard_index guards;
    xo_number_id amount; /* of the choice in hand, in the chain */
} wanted_reward;

typedef struct {
    xo_pm_space *space;
    const xo_pm_expr *halt;
    move_generator generator;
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
                           const action_move *moves, size_t count, xo_number_id weight) {
    xo_number_id sum = XO_ZERO_ID;
    for (size_t i = 0; i < reward->guards.passed_count; i++) {
        const xo_pm_reward *item = &reward->items[reward->guards.passed[i]];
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
static void add_choice(explorer *walk, const action_move *moves, size_t move_count,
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
    move_generator *generator = &walk->generator;
    enter(space, state);
    machine->deadlock = !can_move(generator);
    *XO_PUSH(space->deadlocks) = machine->deadlock;
    xo_chain_add_state(&space->chain);
    if (walk->halt && xo_pm_whole(machine, walk->halt)) {
        return !machine->failed;
    }
    for (size_t i = 0; i < walk->rewards.count; i++) {
        find_enabled(&walk->rewards.items[i].guards, machine);
    }
    if (machine->failed || !list_moves(generator, state)) {
        return false;
    }
    if (machine->deadlock) {
        space->deadlock_count++;
        add_choice(walk, NULL, 0, &(xo_arrow){state, XO_ONE_ID}, 1);
    }
    const size_t together = space->store.model->has_choices ? 1 : generator->moves.count;
    for (size_t at = 0, start = 0; at < generator->moves.count; at += together) {
        const size_t end = generator->moves.items[at + together - 1].end;
        add_choice(walk, &generator->moves.items[at], together, &generator->outcomes.items[start],
                   end - start);
        start = end;
    }
    return !machine->failed;
}

static bool want_reward(explorer *walk, uint32_t index) {
    const xo_pm_model *model = walk->space->store.model;
    const xo_pm_rewards *structure = &model->rewards.items[index];
    conditions guards = {0};
    for (size_t i = 0; i < structure->items.count; i++) {
        *XO_PUSH(guards) = structure->items.items[i].guard;
    }
    wanted_reward *reward = XO_PUSH(walk->rewards);
    *reward = (wanted_reward){.index = index, .items = structure->items.items};
    const bool ok = guard_index_init(&reward->guards, &guards, model, &walk->space->machine);
    xo_free((void *)guards.items);
    return ok;
}

static bool build(xo_pm_space *space, xo_pm_extent extent, xo_context *ctx) {
    explorer walk = {.space = space, .halt = extent.halt};
    bool ok = generator_init(&walk.generator, &space->store, &space->machine) &&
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
        guard_index_clear(&walk.rewards.items[i].guards);
    }
    xo_free(walk.rewards.items);
    xo_free(walk.chain_ids.items);
    generator_clear(&walk.generator);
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

/* Builds the chain of a PRISM model, breadth first from its initial states. */
#include "lang/prism/explore.h"

#include "exact/prefetch.h"
#include "lang/prism/chances.h"
#include "lang/prism/states.h"

#include <stdlib.h>

/* A guard index finds which of many guards hold in a state. The conjuncts that test one variable of
 * small range become a table, with a bit for each guard and value; only the guards that pass every
 * table have their other conjuncts run. */

typedef XO_ARRAY(const xo_node *) conditions;

typedef struct {
    const xo_pm_field *field;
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

static uint64_t *table_of(guard_index *index, const xo_pm_field *field, size_t rows) {
    for (size_t i = 0; i < index->tables.count; i++) {
        if (index->tables.items[i].field == field) {
            return index->tables.items[i].barred;
        }
    }
    uint64_t *barred = XO_NEW(uint64_t, rows * index->words);
    *XO_PUSH(index->tables) = (guard_table){field, barred};
    return barred;
}

/* Whether a table now stands for the conjunct. A value at which it fails may never be reached,
 * so that failure is left for the state that has it. */
static bool tabulate(guard_index *index, size_t guard, const xo_node *conjunct,
                     const xo_pm_store *store, xo_frame *frame) {
    const xo_pm_reads reads = xo_pm_variables_read(conjunct);
    if (reads.first != reads.last) {
        return false;
    }
    const xo_pm_variable *variable = &store->model->variables.items[reads.first];
    const size_t rows = (size_t)(variable->high - variable->low) + 1;
    if (rows > MOST_ROWS) {
        return false;
    }
    uint64_t *barred = table_of(index, &store->fields[reads.first], rows);
    for (size_t row = 0; row < rows; row++) {
        xo_pm_set(&frame->slots[reads.first], variable->low + (slong)row);
        bool holds = false;
        if (!xo_evaluate_truth(&holds, conjunct, frame)) {
            frame->ctx->failure = (xo_failure){0};
            return false;
        }
        barred[row * index->words + guard / WORD_BITS] |= (uint64_t)!holds << guard % WORD_BITS;
    }
    return true;
}

static void add_conjuncts(guard_index *index, size_t guard, const xo_node *node,
                          const xo_pm_store *store, xo_frame *frame) {
    if (node->kind == XO_NODE_AND) {
        add_conjuncts(index, guard, node->children[0], store, frame);
        add_conjuncts(index, guard, node->children[1], store, frame);
    } else if (!tabulate(index, guard, node, store, frame)) {
        *XO_PUSH(index->untabled[guard]) = node;
    }
}

/* Overwrites the frame. */
static bool guard_index_init(guard_index *index, const conditions *guards, const xo_pm_store *store,
                             xo_frame *frame) {
    *index = (guard_index){.count = guards->count,
                           .words = (guards->count + WORD_BITS - 1) / WORD_BITS,
                           .untabled = XO_NEW(conditions, guards->count + 1),
                           .passed = XO_NEW(uint32_t, guards->count + 1)};
    for (size_t i = 0; i < guards->count; i++) {
        add_conjuncts(index, i, guards->items[i], store, frame);
        if (!xo_work(frame->ctx, WORD_BITS)) {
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

/* The frame holds the same state as `packed`. */
static bool find_enabled(guard_index *index, const uint64_t *packed, xo_frame *frame) {
    index->passed_count = 0;
    for (size_t word = 0; word < index->words; word++) {
        const size_t left = index->count - word * WORD_BITS;
        uint64_t open = left < WORD_BITS ? (UINT64_C(1) << left) - 1 : UINT64_MAX;
        for (size_t i = 0; i < index->tables.count; i++) {
            const guard_table *table = &index->tables.items[i];
            open &= ~table->barred[xo_pm_offset(table->field, packed) * index->words + word];
        }
        for (; open; open &= open - 1) {
            const size_t guard = word * WORD_BITS + (size_t)__builtin_ctzll(open);
            const conditions *rest = &index->untabled[guard];
            bool holds = true;
            for (size_t i = 0; holds && i < rest->count; i++) {
                if (!xo_evaluate_truth(&holds, rest->items[i], frame)) {
                    return false;
                }
            }
            if (holds) {
                index->passed[index->passed_count++] = (uint32_t)guard;
            }
        }
    }
    return true;
}

/* The moves from a state. A move is one enabled command with no action, or one from each module
 * that has the action. */

enum { WAITING_OUTCOMES = 256 };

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
    xo_frame *frame;
    xo_pm_pool *pool;
    command_rule *rules; /* by action, and then by module */
    guard_index guards;
    XO_ARRAY(module_part) parts; /* of the actions that can be taken */
    XO_ARRAY(xo_number_id) branches;
    XO_ARRAY(uint64_t) changes; /* that each branch makes to the packed state */
    uint64_t *packed;           /* the present state, or an outcome while one is made */
    double followed;            /* outcomes in all states so far */
    XO_ARRAY(action_move) moves;
    XO_ARRAY(xo_arrow) outcomes; /* whose chances are the pool's; they wait for their targets */
    XO_ARRAY(uint64_t) targets;  /* of the outcomes, packed */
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
static bool generator_init(move_generator *generator, xo_pm_store *store, xo_pm_pool *pool) {
    const xo_pm_model *model = store->model;
    const size_t count = model->commands.count;
    *generator = (move_generator){.store = store,
                                  .frame = pool->frame,
                                  .pool = pool,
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
        ok = claim_variables(setters, generator->rules[i].command, model, pool->frame->ctx);
    }
    ok = ok && guard_index_init(&generator->guards, &guards, store, pool->frame);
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
    xo_free(generator->targets.items);
}

static command_rule *enabled(const move_generator *generator, size_t at) {
    return &generator->rules[generator->guards.passed[at]];
}

/* Finds the parts of the actions that can be taken in a state, which the frame holds. */
static bool find_parts(move_generator *generator, uint32_t state) {
    memcpy(generator->packed, xo_pm_packed(generator->store, state),
           generator->store->width * sizeof(uint64_t));
    if (!find_enabled(&generator->guards, generator->packed, generator->frame)) {
        return false;
    }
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
    return true;
}

/* Takes the word and the box that running an assignment gave, and clears the box. */
static bool refuse_value(xo_word word, xo_value *box, const xo_pm_variable *variable,
                         xo_context *ctx) {
    if (word != XO_FAILED) {
        const slong value =
            word == XO_BOXED ? fmpz_get_si(fmpq_numref(box->number.fraction)) : word;
        xo_failure_set(ctx, XO_INVALID, 0, "this command sets %s to %ld, out of its range %ld..%ld",
                       variable->name, value, variable->low, variable->high);
    }
    xo_value_clear(box);
    return false;
}

/* A change is the bits of the packed state that an update flips. Commands that move together set
 * different variables, so their changes combine by exclusive or. */
static bool add_change(move_generator *generator, const xo_pm_update *update) {
    const xo_pm_store *store = generator->store;
    const size_t start = generator->changes.count;
    for (size_t i = 0; i < store->width; i++) {
        *XO_PUSH(generator->changes) = 0;
    }
    xo_value box;
    box.kind = XO_VALUE_EMPTY;
    for (size_t i = 0; i < update->assignments.count; i++) {
        const xo_pm_assignment *assignment = &update->assignments.items[i];
        const xo_pm_variable *variable = &store->model->variables.items[assignment->variable];
        const xo_word word = xo_run(assignment->value, &box, generator->frame);
        const slong value = word == XO_FALSE || word == XO_TRUE ? word == XO_TRUE : word;
        if (value < variable->low || value > variable->high) { /* as every other mark is */
            return refuse_value(word, &box, variable, generator->frame->ctx);
        }
        const xo_pm_field *field = &store->fields[assignment->variable];
        const uint64_t flipped =
            xo_pm_offset(field, generator->packed) ^ (uint64_t)(value - field->low);
        generator->changes.items[start + field->word] ^= flipped << field->shift;
    }
    return true;
}

static bool add_branches(move_generator *generator, command_rule *rule) {
    rule->checked = (rule->checked && !rule->varies) ||
                    xo_pm_find_chances(rule->chances, rule->command, generator->pool);
    bool ok = rule->checked;
    rule->first_branch = generator->branches.count;
    for (size_t i = 0; ok && i < rule->command->updates.count; i++) {
        if (rule->chances[i] != XO_ZERO_ID) {
            *XO_PUSH(generator->branches) = rule->chances[i];
            ok = add_change(generator, &rule->command->updates.items[i]);
        }
    }
    rule->end_branch = generator->branches.count;
    return ok || xo_at(generator->frame->ctx, rule->command->span);
}

static void toggle(const move_generator *generator, size_t branch) {
    const size_t width = generator->store->width;
    for (size_t i = 0; i < width; i++) {
        generator->packed[i] ^= generator->changes.items[branch * width + i];
    }
}

/* A lookup waits on memory, so its slot is fetched now and it is made later, with many others. */
static void add_outcome(move_generator *generator, xo_number_id chance) {
    const xo_pm_store *store = generator->store;
    xo_index_prefetch(&store->index, xo_pm_hash(store, generator->packed));
    XO_PUSH(generator->outcomes)->chance = chance;
    for (size_t i = 0; i < store->width; i++) {
        *XO_PUSH(generator->targets) = generator->packed[i];
    }
}

/* Every way to take one branch of each chosen command. */
static bool add_outcomes(move_generator *generator, const module_part *parts, size_t count,
                         xo_number_id chance) {
    if (count == 0) {
        add_outcome(generator, chance);
        return generator->outcomes.count % WAITING_OUTCOMES != 0 ||
               xo_work(generator->frame->ctx, WAITING_OUTCOMES);
    }
    const command_rule *rule = enabled(generator, parts->chosen);
    bool ok = true;
    for (size_t branch = rule->first_branch; ok && branch < rule->end_branch; branch++) {
        toggle(generator, branch);
        ok = add_outcomes(
            generator, parts + 1, count - 1,
            xo_pm_multiply(generator->pool, chance, generator->branches.items[branch]));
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
    xo_context *ctx = generator->frame->ctx;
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

/* After that, lists the moves, and adds their outcomes to those that wait. */
static bool list_moves(move_generator *generator) {
    generator->branches.count = generator->changes.count = generator->moves.count = 0;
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
    xo_frame frame;
    uint32_t initial_count;
    uint32_t deadlock_count;
    XO_ARRAY(bool) deadlocks;
};

typedef struct {
    uint32_t index;
    const xo_pm_reward *items;
    guard_index guards;
    xo_ids amounts; /* of the choices that wait, in the pool */
} wanted_reward;

/* A state, or one of its choices, that is yet to join the chain. */
typedef struct {
    size_t end;          /* of its outcomes; a state has none */
    xo_number_id weight; /* by which their chances are multiplied */
} waiting_row;

typedef struct {
    xo_pm_space *space;
    const xo_node *halt;
    xo_pm_pool pool;
    move_generator generator;
    XO_ARRAY(wanted_reward) rewards;
    XO_ARRAY(waiting_row) rows;
    XO_ARRAY(xo_number_id) chain_ids; /* for the pool's numbers; 0 until one is needed */
} explorer;

/* The chain gets only the numbers on its arrows, and none of the steps towards them. */
static xo_number_id in_chain(explorer *walk, xo_number_id id) {
    while (walk->chain_ids.count <= id) {
        *XO_PUSH(walk->chain_ids) = XO_ZERO_ID;
    }
    if (id != XO_ZERO_ID && walk->chain_ids.items[id] == XO_ZERO_ID) {
        walk->chain_ids.items[id] =
            xo_chain_share(&walk->space->chain, xo_pm_number(&walk->pool, id));
    }
    return walk->chain_ids.items[id];
}

/* The state's own amount, and the mean of those of the moves. */
static bool find_amount(explorer *walk, wanted_reward *reward, const action_move *moves,
                        size_t count, xo_number_id weight) {
    xo_pm_pool *pool = &walk->pool;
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
        xo_number_id amount = XO_ZERO_ID;
        if (!xo_pm_intern(&amount, pool, item->amount)) {
            return false;
        }
        if (item->on_action) {
            amount = xo_pm_multiply(pool, amount,
                                    xo_pm_multiply(pool, weight, xo_pm_fraction(pool, takers, 1)));
        }
        sum = xo_pm_add(pool, sum, amount);
    }
    *XO_PUSH(reward->amounts) = sum;
    return true;
}

static int by_target(const void *a, const void *b) {
    const uint32_t x = ((const xo_arrow *)a)->target;
    const uint32_t y = ((const xo_arrow *)b)->target;
    return (x > y) - (x < y);
}

/* Most choices have few outcomes, and those of the others often come in order. */
static void sort_outcomes(xo_arrow *outcomes, size_t count) {
    enum { FEW = 16 };
    for (size_t i = 1; i < count; i++) {
        for (size_t j = i; j > 0 && outcomes[j].target < outcomes[j - 1].target; j--) {
            if (count > FEW) {
                qsort(outcomes, count, sizeof *outcomes, by_target);
                return;
            }
            const xo_arrow later = outcomes[j];
            outcomes[j] = outcomes[j - 1];
            outcomes[j - 1] = later;
        }
    }
}

/* `choice` counts among those that wait. */
static void add_arrows(explorer *walk, size_t choice, xo_number_id weight, xo_arrow *outcomes,
                       size_t count) {
    xo_pm_pool *pool = &walk->pool;
    xo_chain *chain = &walk->space->chain;
    for (size_t i = 0; i < walk->rewards.count; i++) {
        xo_number_id *amount = &walk->rewards.items[i].amounts.items[choice];
        *amount = in_chain(walk, *amount);
    }
    sort_outcomes(outcomes, count);
    xo_chain_add_choice(chain);
    for (size_t at = 0; at < count;) {
        const uint32_t target = outcomes[at].target;
        xo_number_id chance = outcomes[at++].chance;
        for (; at < count && outcomes[at].target == target; at++) {
            chance = xo_pm_add(pool, chance, outcomes[at].chance);
        }
        xo_chain_add_arrow(chain, target, in_chain(walk, xo_pm_multiply(pool, chance, weight)));
        for (size_t i = 0; i < walk->rewards.count; i++) {
            const wanted_reward *reward = &walk->rewards.items[i];
            if (reward->amounts.items[choice] != XO_ZERO_ID) {
                xo_chain_set_amount(chain, reward->index, reward->amounts.items[choice]);
            }
        }
    }
}

/* Stores the targets that are new, and adds all that waits to the chain. */
static bool add_waiting(explorer *walk, xo_context *ctx) {
    move_generator *generator = &walk->generator;
    xo_pm_store *store = generator->store;
    xo_arrow *outcomes = generator->outcomes.items;
    for (size_t i = 0; i < generator->outcomes.count; i++) {
        if (!xo_pm_store_find(&outcomes[i].target, store,
                              &generator->targets.items[i * store->width], ctx)) {
            return false;
        }
    }
    for (size_t i = 0, start = 0, choice = 0; i < walk->rows.count; i++) {
        const waiting_row row = walk->rows.items[i];
        if (row.end == start) {
            xo_chain_add_state(&walk->space->chain);
        } else {
            add_arrows(walk, choice++, row.weight, &outcomes[start], row.end - start);
        }
        start = row.end;
    }
    for (size_t i = 0; i < walk->rewards.count; i++) {
        walk->rewards.items[i].amounts.count = 0;
    }
    const size_t work = generator->outcomes.count % WAITING_OUTCOMES;
    walk->rows.count = generator->outcomes.count = generator->targets.count = 0;
    return xo_work(ctx, work);
}

/* One choice that weighs the moves equally, and has the outcomes up to `end`. */
static bool add_choice(explorer *walk, const action_move *moves, size_t move_count, size_t end) {
    const xo_number_id weight =
        move_count > 1 ? xo_pm_fraction(&walk->pool, 1, (slong)move_count) : XO_ONE_ID;
    *XO_PUSH(walk->rows) = (waiting_row){end, weight};
    bool ok = true;
    for (size_t i = 0; ok && i < walk->rewards.count; i++) {
        ok = find_amount(walk, &walk->rewards.items[i], moves, move_count, weight);
    }
    return ok;
}

static void set_label(xo_pm_space *space, size_t label, bool truth) {
    space->frame.slots[space->store.model->variables.count + label].truth = truth;
}

static void enter(xo_pm_space *space, uint32_t state) {
    xo_pm_unpack(&space->frame, &space->store, state);
    set_label(space, XO_PM_INITIAL, state < space->initial_count);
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

static bool add_choices(explorer *walk) {
    move_generator *generator = &walk->generator;
    for (size_t i = 0; i < walk->rewards.count; i++) {
        if (!find_enabled(&walk->rewards.items[i].guards, generator->packed, generator->frame)) {
            return false;
        }
    }
    if (!list_moves(generator)) {
        return false;
    }
    if (generator->moves.count == 0) {
        walk->space->deadlock_count++;
        add_outcome(generator, XO_ONE_ID);
        return add_choice(walk, NULL, 0, generator->outcomes.count);
    }
    const size_t together = generator->store->model->has_choices ? 1 : generator->moves.count;
    bool ok = true;
    for (size_t at = 0; ok && at < generator->moves.count; at += together) {
        ok = add_choice(walk, &generator->moves.items[at], together,
                        generator->moves.items[at + together - 1].end);
    }
    return ok;
}

static bool expand(explorer *walk, uint32_t state) {
    xo_pm_space *space = walk->space;
    enter(space, state);
    if (!find_parts(&walk->generator, state)) {
        return false;
    }
    const bool deadlock = walk->generator.parts.count == 0;
    set_label(space, XO_PM_DEADLOCK, deadlock);
    *XO_PUSH(space->deadlocks) = deadlock;
    XO_PUSH(walk->rows)->end = walk->generator.outcomes.count;
    bool halts = false;
    return (!walk->halt || xo_evaluate_truth(&halts, walk->halt, &space->frame)) &&
           (halts || add_choices(walk));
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
    const bool ok =
        guard_index_init(&reward->guards, &guards, &walk->space->store, &walk->space->frame);
    xo_free((void *)guards.items);
    return ok;
}

static bool build(xo_pm_space *space, xo_pm_extent extent, xo_context *ctx) {
    explorer walk = {.space = space, .halt = extent.halt};
    xo_pm_pool_init(&walk.pool, &space->frame);
    bool ok = generator_init(&walk.generator, &space->store, &walk.pool) &&
              xo_pm_store_initial(&space->store, &space->frame);
    space->initial_count = space->store.count;
    for (uint32_t i = 0; ok && extent.rewards && i < space->store.model->rewards.count; i++) {
        ok = !extent.rewards[i] || want_reward(&walk, i);
    }
    for (uint32_t state = 0; ok && state < space->store.count; state++) {
        ctx->progress.done = state;
        ok = xo_work(ctx, 1) && (expand(&walk, state) || blame(space, state, ctx));
        if (walk.generator.outcomes.count >= WAITING_OUTCOMES || state + 1 == space->store.count) {
            ok = ok && add_waiting(&walk, ctx);
        }
    }
    for (size_t i = 0; i < walk.rewards.count; i++) {
        xo_free(walk.rewards.items[i].amounts.items);
        guard_index_clear(&walk.rewards.items[i].guards);
    }
    xo_free(walk.rewards.items);
    xo_free(walk.rows.items);
    xo_free(walk.chain_ids.items);
    generator_clear(&walk.generator);
    xo_pm_pool_clear(&walk.pool);
    xo_index_clear(&space->store.index);
    return ok;
}

xo_pm_space *xo_pm_explore(const xo_pm_model *model, xo_pm_extent extent, xo_context *ctx) {
    xo_pm_space *space = XO_NEW(xo_pm_space, 1);
    xo_pm_store_init(&space->store, model);
    space->frame = (xo_frame){extent.evaluator, ctx, .slots = xo_pm_slots_new(model)};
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
        xo_free(space->frame.slots);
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

bool xo_pm_precedes(const xo_pm_space *space, uint32_t a, uint32_t b) {
    const xo_pm_store *store = &space->store;
    for (size_t i = 0; i < store->model->variables.count; i++) {
        const uint64_t x = xo_pm_offset(&store->fields[i], xo_pm_packed(store, a));
        const uint64_t y = xo_pm_offset(&store->fields[i], xo_pm_packed(store, b));
        if (x != y) {
            return x < y;
        }
    }
    return false;
}

/* The frame of a state that has been explored, for an attempt that may have another context. */
static xo_frame *frame_of(xo_pm_space *space, uint32_t state, xo_context *ctx) {
    enter(space, state);
    set_label(space, XO_PM_DEADLOCK, space->deadlocks.items[state]);
    space->frame.ctx = ctx;
    return &space->frame;
}

bool xo_pm_mark(bool *marks, xo_pm_space *space, const xo_node *condition, xo_context *ctx) {
    bool ok = true;
    ctx->unrecorded++;
    for (uint32_t state = 0; ok && state < space->store.count; state++) {
        ok = xo_evaluate_truth(&marks[state], condition, frame_of(space, state, ctx))
                 ? xo_work(ctx, 1)
                 : blame(space, state, ctx);
    }
    ctx->unrecorded--;
    return ok;
}

bool xo_pm_value_at(xo_number *out, xo_pm_space *space, const xo_node *node, uint32_t state,
                    xo_context *ctx) {
    ctx->unrecorded++;
    const bool ok = xo_pm_evaluate_recorded(out, node, frame_of(space, state, ctx));
    ctx->unrecorded--;
    return ok ? xo_work(ctx, 1) : blame(space, state, ctx);
}

#include "lang/prism/moves.h"

#include "lang/prism/chances.h"

#include <stdlib.h>

static int by_action(const void *a, const void *b) {
    const xo_pm_command *x = ((const xo_pm_rule *)a)->command;
    const xo_pm_command *y = ((const xo_pm_rule *)b)->command;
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

static void count_partners(xo_pm_rule *rules, size_t count) {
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

bool xo_pm_mover_init(xo_pm_mover *mover, xo_pm_store *store, xo_pm_machine *machine) {
    const xo_pm_model *model = store->model;
    const size_t count = model->commands.count;
    *mover = (xo_pm_mover){.store = store,
                           .machine = machine,
                           .rules = XO_NEW(xo_pm_rule, count + 1),
                           .packed = XO_NEW(uint64_t, store->width)};
    for (size_t i = 0; i < count; i++) {
        const xo_pm_command *command = &model->commands.items[i];
        mover->rules[i].command = command;
        mover->rules[i].chances = XO_NEW(xo_number_id, command->updates.count);
        for (size_t j = 0; j < command->updates.count; j++) {
            if (xo_pm_variables_read(command->updates.items[j].chance).last >= 0) {
                mover->rules[i].varies = true;
            }
        }
    }
    qsort(mover->rules, count, sizeof *mover->rules, by_action);
    count_partners(mover->rules, count);
    const xo_pm_command **setters = XO_NEW(const xo_pm_command *, model->variables.count + 1);
    xo_pm_conditions guards = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        *XO_PUSH(guards) = mover->rules[i].command->guard;
        ok = claim_variables(setters, mover->rules[i].command, model, machine->ctx);
    }
    ok = ok && xo_pm_sieve_init(&mover->sieve, &guards, model, machine);
    xo_free((void *)guards.items);
    xo_free((void *)setters);
    return ok;
}

void xo_pm_mover_clear(xo_pm_mover *mover) {
    for (size_t i = 0; i < mover->store->model->commands.count; i++) {
        xo_free(mover->rules[i].chances);
    }
    xo_pm_sieve_clear(&mover->sieve);
    xo_free(mover->rules);
    xo_free(mover->parts.items);
    xo_free(mover->branches.items);
    xo_free(mover->changes.items);
    xo_free(mover->packed);
    xo_free(mover->moves.items);
    xo_free(mover->outcomes.items);
}

static xo_pm_rule *enabled(const xo_pm_mover *mover, size_t at) {
    return &mover->rules[mover->sieve.passed[at]];
}

bool xo_pm_can_move(xo_pm_mover *mover) {
    xo_pm_sift(&mover->sieve, mover->machine);
    mover->parts.count = 0;
    const size_t count = mover->sieve.passed_count;
    for (size_t at = 0; at < count;) {
        const xo_pm_rule *leader = enabled(mover, at);
        const slong action = leader->command->action;
        const size_t before = mover->parts.count;
        for (; at < count && enabled(mover, at)->command->action == action; at++) {
            if (mover->parts.count == before ||
                (action != XO_PM_SILENT &&
                 enabled(mover, at)->command->module != enabled(mover, at - 1)->command->module)) {
                *XO_PUSH(mover->parts) = (xo_pm_part){at, at, at};
            }
            mover->parts.items[mover->parts.count - 1].end++;
        }
        if (mover->parts.count - before < leader->partners) {
            mover->parts.count = before;
        }
    }
    return mover->parts.count > 0;
}

static bool add_change(xo_pm_mover *mover, const xo_pm_update *update) {
    xo_pm_machine *machine = mover->machine;
    const size_t start = mover->changes.count;
    for (size_t i = 0; i < mover->store->width; i++) {
        *XO_PUSH(mover->changes) = 0;
    }
    for (size_t i = 0; i < update->assignments.count; i++) {
        const xo_pm_assignment *assignment = &update->assignments.items[i];
        const xo_pm_variable *variable =
            &mover->store->model->variables.items[assignment->variable];
        const slong value = xo_pm_whole(machine, assignment->value);
        if (machine->failed) {
            return false;
        }
        if (value < variable->low || value > variable->high) {
            return xo_fail(machine->ctx, XO_INVALID,
                           "this command sets %s to %ld, out of its range %ld..%ld", variable->name,
                           value, variable->low, variable->high);
        }
        xo_pm_repack(&mover->changes.items[start], mover->store, assignment->variable,
                     machine->values[assignment->variable], value);
    }
    return true;
}

static bool add_branches(xo_pm_mover *mover, xo_pm_rule *rule) {
    rule->checked = (rule->checked && !rule->varies) ||
                    xo_pm_find_chances(rule->chances, rule->command, mover->machine);
    bool ok = rule->checked;
    rule->first_branch = mover->branches.count;
    for (size_t i = 0; ok && i < rule->command->updates.count; i++) {
        if (rule->chances[i] != XO_ZERO_ID) {
            *XO_PUSH(mover->branches) = rule->chances[i];
            ok = add_change(mover, &rule->command->updates.items[i]);
        }
    }
    rule->end_branch = mover->branches.count;
    return ok || xo_at(mover->machine->ctx, rule->command->span);
}

static void toggle(const xo_pm_mover *mover, size_t branch) {
    const size_t width = mover->store->width;
    for (size_t i = 0; i < width; i++) {
        mover->packed[i] ^= mover->changes.items[branch * width + i];
    }
}

/* Every way to take one branch of each chosen command. */
static bool add_outcomes(xo_pm_mover *mover, const xo_pm_part *parts, size_t count,
                         xo_number_id chance) {
    if (count == 0) {
        xo_context *ctx = mover->machine->ctx;
        xo_arrow *outcome = XO_PUSH(mover->outcomes);
        outcome->chance = chance;
        return xo_pm_store_find(&outcome->target, mover->store, mover->packed, ctx) &&
               xo_work(ctx, 1);
    }
    const xo_pm_rule *rule = enabled(mover, parts->chosen);
    bool ok = true;
    for (size_t branch = rule->first_branch; ok && branch < rule->end_branch; branch++) {
        toggle(mover, branch);
        ok = add_outcomes(
            mover, parts + 1, count - 1,
            xo_pm_combine(mover->machine, XO_PM_MULTIPLY, chance, mover->branches.items[branch]));
        toggle(mover, branch);
    }
    return ok;
}

static bool choose_next(xo_pm_part *parts, size_t count) {
    for (size_t i = count; i-- > 0;) {
        if (++parts[i].chosen < parts[i].end) {
            return true;
        }
        parts[i].chosen = parts[i].first;
    }
    return false;
}

static bool count_outcomes(xo_pm_mover *mover, double more) {
    xo_context *ctx = mover->machine->ctx;
    mover->followed += more;
    return mover->followed <= XO_MOST_ARROWS ||
           xo_fail(ctx, XO_LIMIT, "the model has more than the limit of %d transitions",
                   XO_MOST_ARROWS) ||
           xo_cure(ctx, "try smaller constants or fewer modules");
}

static bool add_action(xo_pm_mover *mover, xo_pm_part *parts, const xo_pm_rule *leader) {
    double outcomes = 1;
    for (size_t i = 0; i < leader->partners; i++) {
        const size_t before = mover->branches.count;
        for (size_t at = parts[i].first; at < parts[i].end; at++) {
            if (!add_branches(mover, enabled(mover, at))) {
                return false;
            }
        }
        outcomes *= (double)(mover->branches.count - before);
    }
    if (!count_outcomes(mover, outcomes)) {
        return false;
    }
    do {
        if (!add_outcomes(mover, parts, leader->partners, XO_ONE_ID)) {
            return false;
        }
        *XO_PUSH(mover->moves) = (xo_pm_move){leader->command->action, mover->outcomes.count};
    } while (choose_next(parts, leader->partners));
    return true;
}

bool xo_pm_list_moves(xo_pm_mover *mover, uint32_t state) {
    const size_t width = mover->store->width;
    memcpy(mover->packed, &mover->store->words.items[state * width], width * sizeof(uint64_t));
    mover->branches.count = mover->changes.count = mover->moves.count = mover->outcomes.count = 0;
    for (size_t at = 0; at < mover->parts.count;) {
        const xo_pm_rule *leader = enabled(mover, mover->parts.items[at].first);
        if (!add_action(mover, &mover->parts.items[at], leader)) {
            return false;
        }
        at += leader->partners;
    }
    return mover->parts.count > 0 || count_outcomes(mover, 1); /* a deadlock's loop */
}

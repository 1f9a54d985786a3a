/* Reads a PRISM model: its modules and rewards, and all its parts in the order that they need. */
#include "lang/prism/reader.h"

#include "lang/text/suggest.h"

#include <string.h>

/* Modules and rewards */

static bool read_swaps(xo_pm_renaming *renaming, xo_pm_reader *r) {
    do {
        xo_pm_swap swap;
        if (!xo_pm_take(&swap.from, r, XO_PM_TOKEN_WORD, "a name") || !xo_pm_expect(r, "=") ||
            !xo_pm_take(&swap.to, r, XO_PM_TOKEN_WORD, "a name")) {
            return false;
        }
        if (xo_pm_renamed(renaming, swap.from) != swap.from) {
            return xo_fail_at(r->ctx, swap.from->span, "%s is renamed twice", swap.from->text);
        }
        xo_index_add(&renaming->index, xo_hash_string(swap.from->text),
                     (uint32_t)renaming->swaps.count);
        *XO_PUSH(renaming->swaps) = swap;
    } while (xo_pm_accept(r, ","));
    return true;
}

static bool note_module(xo_pm_reader *r) {
    const xo_pm_token *name = NULL;
    xo_pm_symbol *module = NULL;
    if (!xo_pm_take(&name, r, XO_PM_TOKEN_WORD, "the module's name") ||
        !xo_pm_declare(&module, r, XO_PM_MODULE_NAMES, name)) {
        return false;
    }
    module->index = r->model->modules.count;
    *XO_PUSH(r->model->modules) = name->text;
    if (!xo_pm_accept(r, "=")) {
        module->body = r->cursor.at;
        return xo_pm_skip_past(r, "endmodule");
    }
    return xo_pm_take(&module->original, r, XO_PM_TOKEN_WORD, "the name of a module to copy") &&
           xo_pm_expect(r, "[") && read_swaps(&module->renaming, r) && xo_pm_expect(r, "]") &&
           xo_pm_expect(r, "endmodule");
}

static bool check_swaps(xo_pm_reader *r, const xo_pm_renaming *renaming) {
    for (size_t i = 0; i < renaming->swaps.count; i++) {
        const xo_pm_token *name = renaming->swaps.items[i].from;
        const xo_pm_symbol *symbol = xo_pm_find(r, XO_PM_VALUE_NAMES, name->text);
        if (symbol != NULL && symbol->role == XO_PM_IS_FORMULA && !symbol->in_properties) {
            return xo_fail_at(r->ctx, name->span,
                              "the formula %s cannot be renamed: it is written out before renaming",
                              name->text) ||
                   xo_cure(r->ctx, "rename the variables and constants in it");
        }
    }
    return true;
}

/* Puts the cursor at the text of the module, which for a copy is that of its original. */
static bool enter_module(xo_pm_reader *r, xo_pm_symbol *module) {
    xo_pm_symbol *source = module;
    for (int depth = 0; source->original != NULL; depth++) {
        xo_pm_symbol *original = xo_pm_find(r, XO_PM_MODULE_NAMES, source->original->text);
        if (original == NULL) {
            return xo_pm_unknown(r, XO_PM_MODULE_NAMES, source->original);
        }
        if (original == module || depth == XO_MOST_NESTING) {
            return xo_fail_at(r->ctx, source->original->span,
                              "these modules copy each other in a circle, or past the limit of %d",
                              XO_MOST_NESTING);
        }
        source->renaming.first = &original->renaming;
        source = original;
    }
    r->cursor = (xo_pm_cursor){source->body, source == module ? NULL : &module->renaming, false};
    return true;
}

static bool read_range_end(slong *out, xo_pm_reader *r) {
    xo_pm_whole end;
    if (!xo_pm_whole_constant(&end, r, XO_PM_INT)) {
        return false;
    }
    *out = end.value;
    return (*out >= INT32_MIN && *out <= INT32_MAX) ||
           xo_fail(r->ctx, XO_LIMIT, "this is past the limit of 32 bits for a variable") ||
           xo_at(r->ctx, end.span);
}

static bool read_range(xo_pm_variable *variable, xo_pm_reader *r) {
    const xo_pm_token *first = r->cursor.at;
    if (xo_pm_accept(r, "bool")) {
        variable->type = XO_PM_BOOL;
        variable->high = 1;
        return true;
    }
    variable->type = XO_PM_INT;
    if (xo_pm_accept(r, "int")) {
        variable->low = INT32_MIN;
        variable->high = INT32_MAX;
        return true;
    }
    if (xo_pm_is_among(first, "clock double")) {
        return xo_pm_refuse(r, first, "a real variable", "give it a range, as in [0..10]");
    }
    if (!xo_pm_accept(r, "[")) {
        return xo_pm_expected(r, "bool, int or a range such as [0..10]");
    }
    return read_range_end(&variable->low, r) && xo_pm_expect(r, "..") &&
           read_range_end(&variable->high, r) && xo_pm_expect(r, "]") &&
           (variable->low <= variable->high ||
            xo_fail_at(r->ctx, xo_pm_since(r, first), "the range of %s, [%ld..%ld], is empty",
                       variable->name, (long)variable->low, (long)variable->high));
}

static bool read_start(xo_pm_variable *variable, xo_pm_reader *r, bool has_init_block) {
    xo_pm_whole start;
    variable->initial = xo_pm_is(r->cursor.at - 1, "int") ? 0 : variable->low;
    if (!xo_pm_accept(r, "init")) {
        return true;
    }
    if (has_init_block) {
        return xo_fail_at(r->ctx, r->cursor.at[-1].span,
                          "%s has an initial value, but the model has init ... endinit",
                          variable->name) ||
               xo_cure(r->ctx, "move the value into init ... endinit");
    }
    if (!xo_pm_whole_constant(&start, r, variable->type)) {
        return false;
    }
    variable->initial = start.value;
    return (start.value >= variable->low && start.value <= variable->high) ||
           xo_fail_at(r->ctx, start.span, "%s starts at %ld, outside its range [%ld..%ld]",
                      variable->name, (long)start.value, (long)variable->low, (long)variable->high);
}

static bool read_variable(xo_pm_reader *r, const xo_pm_symbol *module, bool has_init_block) {
    const xo_pm_token *written = NULL;
    if (!xo_pm_take(&written, r, XO_PM_TOKEN_WORD, "a variable's name")) {
        return false;
    }
    const xo_pm_token *name = xo_pm_renamed(r->cursor.renaming, written);
    if (module != NULL && module->original != NULL && name == written) {
        return xo_fail_at(r->ctx, module->name->span, "%s does not rename the variable %s",
                          module->name->text, name->text) ||
               xo_cure(r->ctx, "a copy of a module gives each variable a new name");
    }
    xo_pm_variable variable = {.name = name->text};
    xo_pm_symbol *symbol = NULL;
    if (!xo_pm_expect(r, ":") || !read_range(&variable, r) ||
        !read_start(&variable, r, has_init_block) || !xo_pm_expect(r, ";") ||
        !xo_pm_declare(&symbol, r, XO_PM_VALUE_NAMES, name)) {
        return false;
    }
    symbol->role = XO_PM_IS_VARIABLE;
    symbol->type = variable.type;
    symbol->owner = module;
    symbol->index = r->model->variables.count;
    *XO_PUSH(r->model->variables) = variable;
    return true;
}

/* After the opening bracket. Only a command may bring in a new action. */
static bool read_action(slong *out, xo_pm_reader *r, bool may_be_new) {
    *out = XO_PM_SILENT;
    if (r->cursor.at->kind == XO_PM_TOKEN_WORD) {
        const xo_pm_token *name = xo_pm_renamed(r->cursor.renaming, r->cursor.at++);
        xo_pm_symbol *action = xo_pm_find(r, XO_PM_ACTION_NAMES, name->text);
        if (action == NULL) {
            if (!(may_be_new ? xo_pm_declare(&action, r, XO_PM_ACTION_NAMES, name)
                             : xo_pm_unknown(r, XO_PM_ACTION_NAMES, name))) {
                return false;
            }
            action->index = r->model->actions.count;
            *XO_PUSH(r->model->actions) = name->text;
        }
        *out = (slong)action->index;
    }
    return xo_pm_expect(r, "]");
}

static bool check_target(xo_pm_reader *r, const xo_pm_command *command,
                         const xo_pm_symbol *target) {
    const char *name = target->name->text;
    if (target->role != XO_PM_IS_VARIABLE) {
        return xo_fail(r->ctx, XO_INVALID, "%s is not a variable, so it cannot change", name);
    }
    if (target->owner == NULL && command->action != XO_PM_SILENT) {
        return xo_fail(r->ctx, XO_INVALID, "a command with an action cannot change the global %s",
                       name) ||
               xo_cure(r->ctx, "change it in a command that starts with []");
    }
    if (target->owner != NULL && target->owner->index != command->module) {
        return xo_fail(r->ctx, XO_INVALID, "module %s cannot change %s, which belongs to %s",
                       r->model->modules.items[command->module], name, target->owner->name->text) ||
               xo_cure(r->ctx, "make it global, or let the two modules share an action");
    }
    return target->changed_by != r->updates ||
           xo_fail(r->ctx, XO_INVALID, "%s is changed twice in one update", name);
}

static bool read_assignment(xo_pm_update *update, xo_pm_reader *r, const xo_pm_command *command) {
    const xo_pm_token *written = NULL;
    if (!xo_pm_expect(r, "(") || !xo_pm_take(&written, r, XO_PM_TOKEN_WORD, "a variable") ||
        !xo_pm_expect(r, "'") || !xo_pm_expect(r, "=")) {
        return xo_cure(r->ctx, "an update is written as in (x'=x+1) & (y'=0), or is true");
    }
    const xo_pm_token *name = xo_pm_renamed(r->cursor.renaming, written);
    xo_pm_symbol *target = xo_pm_find(r, XO_PM_VALUE_NAMES, name->text);
    if (target == NULL) {
        return xo_pm_unknown(r, XO_PM_VALUE_NAMES, name);
    }
    if (!check_target(r, command, target)) {
        return xo_at(r->ctx, written->span);
    }
    target->changed_by = r->updates;
    xo_pm_assignment *assignment = XO_PUSH(update->assignments);
    assignment->variable = target->index;
    return xo_pm_typed(&assignment->value, r, target->type) && xo_pm_expect(r, ")");
}

static bool read_assignments(xo_pm_update *update, xo_pm_reader *r, const xo_pm_command *command) {
    if (xo_pm_accept(r, "true")) {
        return true;
    }
    r->updates++;
    do {
        if (!read_assignment(update, r, command)) {
            return false;
        }
    } while (xo_pm_accept(r, "&"));
    return true;
}

/* A chance ends in a colon, before any prime or semicolon. */
static bool at_chance(const xo_pm_token *at) {
    while (at->kind != XO_PM_TOKEN_END && !xo_pm_is_among(at, ": ; ' endmodule")) {
        at++;
    }
    return xo_pm_is(at, ":");
}

static bool read_updates(xo_pm_command *command, xo_pm_reader *r) {
    if (!at_chance(r->cursor.at)) {
        xo_pm_update *update = XO_PUSH(command->updates);
        update->chance = &xo_pm_literal(r, XO_PM_INT, &XO_NUMBER_ONE, r->cursor.at->span)->node;
        return read_assignments(update, r, command);
    }
    do {
        if (xo_pm_is(r->cursor.at, "[")) {
            return xo_pm_refuse(r, r->cursor.at, "an interval of chances", "give one chance");
        }
        xo_pm_update *update = XO_PUSH(command->updates);
        if (!xo_pm_typed(&update->chance, r, XO_PM_REAL) || !xo_pm_expect(r, ":") ||
            !read_assignments(update, r, command)) {
            return false;
        }
    } while (xo_pm_accept(r, "+"));
    return true;
}

static bool read_commands(xo_pm_reader *r, const xo_pm_symbol *module) {
    while (!xo_pm_accept(r, "endmodule")) {
        const xo_pm_token *first = r->cursor.at;
        if (!xo_pm_accept(r, "[")) {
            return xo_pm_expected(r, "a command or endmodule") ||
                   xo_cure(r->ctx, "variables come first, then commands: [] x=0 -> (x'=1);");
        }
        xo_pm_command *command = XO_PUSH(r->model->commands);
        command->module = module->index;
        if (!read_action(&command->action, r, true) ||
            !xo_pm_typed(&command->guard, r, XO_PM_BOOL) || !xo_pm_expect(r, "->") ||
            !read_updates(command, r) || !xo_pm_expect(r, ";")) {
            return false;
        }
        command->span = xo_pm_since(r, first);
    }
    return true;
}

static bool read_variables(xo_pm_reader *r, const xo_pm_symbol *module, bool has_init_block) {
    while (r->cursor.at->kind == XO_PM_TOKEN_WORD && !xo_pm_is(r->cursor.at, "endmodule")) {
        if (xo_pm_is(r->cursor.at, "invariant") && !xo_pm_is(r->cursor.at + 1, ":")) {
            return xo_pm_refuse(r, r->cursor.at, "a timed automaton", "use a dtmc or an mdp");
        }
        if (!read_variable(r, module, has_init_block)) {
            return false;
        }
    }
    return true;
}

/* A command may look at any variable, so all of them are declared first. */
static bool read_modules(xo_pm_reader *r, bool has_init_block) {
    xo_pm_cursor *commands =
        XO_ARENA_NEW(&r->model->code.arena, xo_pm_cursor, r->model->modules.count);
    for (size_t i = 0; i < r->model->modules.count; i++) {
        xo_pm_symbol *module = xo_pm_find(r, XO_PM_MODULE_NAMES, r->model->modules.items[i]);
        if (!check_swaps(r, &module->renaming) || !enter_module(r, module) ||
            !read_variables(r, module, has_init_block)) {
            return false;
        }
        commands[i] = r->cursor;
    }
    for (size_t i = 0; i < r->model->modules.count; i++) {
        r->cursor = commands[i];
        if (!read_commands(r, xo_pm_find(r, XO_PM_MODULE_NAMES, r->model->modules.items[i]))) {
            return false;
        }
    }
    r->cursor.renaming = NULL;
    return true;
}

static bool read_rewards(xo_pm_reader *r) {
    xo_pm_rewards *rewards = XO_PUSH(r->model->rewards);
    if (r->cursor.at->kind == XO_PM_TOKEN_QUOTED) {
        xo_pm_symbol *symbol = NULL;
        if (!xo_pm_declare(&symbol, r, XO_PM_REWARD_NAMES, r->cursor.at++)) {
            return false;
        }
        symbol->index = r->model->rewards.count - 1;
        rewards->name = xo_pm_unquoted(r, symbol->name);
    }
    while (!xo_pm_accept(r, "endrewards")) {
        xo_pm_reward *item = XO_PUSH(rewards->items);
        item->action = XO_PM_SILENT;
        item->on_action = xo_pm_accept(r, "[");
        if ((item->on_action && !read_action(&item->action, r, false)) ||
            !xo_pm_typed(&item->guard, r, XO_PM_BOOL) || !xo_pm_expect(r, ":") ||
            !xo_pm_typed(&item->amount, r, XO_PM_REAL) || !xo_pm_expect(r, ";")) {
            return false;
        }
    }
    return true;
}

/* The whole input */

enum { FOLDED_BITS = 1 << 20 }; /* of the longest constant that is kept exact */

typedef XO_ARRAY(const xo_pm_token *) token_list;

/* Where the parts start that have no symbol. */
typedef struct {
    token_list globals;
    token_list rewards;
    const xo_pm_token *initial;
    bool has_type;
} outline;

static bool fail_declaration(xo_pm_reader *r) {
    static const char *const words[] = {"dtmc",   "mdp",    "const",   "formula", "label",
                                        "global", "module", "rewards", "init"};
    const xo_pm_token *at = r->cursor.at;
    if (xo_pm_is_among(at, "ctmc stochastic ctmdp pta pomdp popta lts smg csg tsg tptg idtmc imdp "
                           "ipomdp ma")) {
        return xo_pm_refuse(r, at, "this model type", "use a dtmc or an mdp");
    }
    if (xo_pm_is(at, "system")) {
        return xo_pm_refuse(r, at, "system ... endsystem",
                            "without it, modules synchronise on the actions that they share");
    }
    if (xo_pm_is_among(at, "observables observable player")) {
        return xo_pm_refuse(r, at, "this part of a pomdp or game", "use a dtmc or an mdp");
    }
    xo_suggestion suggestion = {.typed = at->text};
    for (size_t i = 0; i < XO_COUNT(words); i++) {
        xo_suggestion_offer(&suggestion, words[i]);
    }
    return xo_pm_expected(r, "dtmc, mdp, const, formula, label, global, module, rewards or init") ||
           (suggestion.best != NULL && xo_cure(r->ctx, "did you mean %s?", suggestion.best));
}

static bool note_declaration(outline *parts, xo_pm_reader *r) {
    const xo_pm_token *first = r->cursor.at;
    if (xo_pm_is_among(first, "dtmc probabilistic mdp nondeterministic")) {
        if (parts->has_type) {
            return xo_fail_at(r->ctx, first->span, "the model's type is given twice");
        }
        parts->has_type = true;
        r->model->has_choices = xo_pm_is_among(r->cursor.at++, "mdp nondeterministic");
        return true;
    }
    if (xo_pm_accept(r, "global")) {
        *XO_PUSH(parts->globals) = r->cursor.at;
        return xo_pm_skip_past(r, ";");
    }
    if (xo_pm_accept(r, "rewards")) {
        *XO_PUSH(parts->rewards) = r->cursor.at;
        return xo_pm_skip_past(r, "endrewards");
    }
    if (xo_pm_accept(r, "init")) {
        if (parts->initial != NULL) {
            return xo_fail_at(r->ctx, first->span, "the model has init ... endinit twice");
        }
        parts->initial = r->cursor.at;
        return xo_pm_skip_past(r, "endinit");
    }
    if (xo_pm_accept(r, "module")) {
        return note_module(r);
    }
    xo_pm_symbol *named = NULL;
    return xo_pm_is_among(first, "const prob rate formula label")
               ? xo_pm_note_definition(&named, r) && xo_pm_skip_past(r, ";")
               : fail_declaration(r);
}

static bool note_model(outline *parts, xo_pm_reader *r) {
    while (r->cursor.at->kind != XO_PM_TOKEN_END) {
        if (!note_declaration(parts, r)) {
            return false;
        }
    }
    return r->model->modules.count > 0 ||
           xo_fail_at(r->ctx, r->cursor.at->span, "the model has no module") ||
           xo_cure(r->ctx, "put its variables and commands in module NAME ... endmodule");
}

static bool check_some_are_read(const xo_pm_reader *r) {
    const xo_pm_model *model = r->model;
    bool some = model->properties.count == 0;
    for (size_t i = 0; i < model->properties.count; i++) {
        some = some || model->properties.items[i].root != NULL;
    }
    if (!some) {
        r->ctx->failure = *model->properties.items[0].refusal;
    }
    return some;
}

/* Reads the definitions that nothing has used, for the errors in them. One among the properties
 * is refused as a property is, since no answer rests on it. */
static bool check_definitions(xo_pm_reader *r) {
    for (size_t i = 0; i < r->symbols.count; i++) {
        xo_pm_symbol *symbol = r->symbols.items[i];
        xo_pm_term *term = NULL;
        if (symbol->body == NULL || symbol->is_used || symbol->refusal != NULL ||
            (symbol->names != XO_PM_VALUE_NAMES && symbol->names != XO_PM_LABEL_NAMES) ||
            xo_pm_meaning(&term, r, symbol, symbol->name->span)) {
            continue;
        }
        if (!symbol->in_properties) {
            return false;
        }
        xo_pm_property *property = XO_PUSH(r->model->properties);
        property->text = symbol->name->text;
        if (!xo_pm_refuse_property(property, r)) {
            return false;
        }
    }
    return true;
}

static bool read_model(xo_pm_reader *r, const outline *parts) {
    r->cursor.in_properties = false;
    for (size_t i = 0; i < parts->globals.count; i++) {
        r->cursor.at = parts->globals.items[i];
        if (!read_variable(r, NULL, parts->initial != NULL)) {
            return false;
        }
    }
    if (!read_modules(r, parts->initial != NULL)) {
        return false;
    }
    for (size_t i = 0; i < parts->rewards.count; i++) {
        r->cursor.at = parts->rewards.items[i];
        if (!read_rewards(r)) {
            return false;
        }
    }
    r->cursor.at = parts->initial;
    return parts->initial == NULL ||
           (xo_pm_typed(&r->model->initial, r, XO_PM_BOOL) && xo_pm_expect(r, "endinit"));
}

static bool lex_all(xo_pm_reader *r, const xo_source *sources, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!xo_pm_lex(r, &sources[i])) {
            return false;
        }
    }
    return true;
}

/* Reads the `count` sources that follow the end at which the cursor stands. */
static bool read_next_sources(xo_pm_reader *r, size_t count, bool (*read_one)(xo_pm_reader *)) {
    r->cursor.in_properties = true;
    for (size_t i = 0; i < count; i++) {
        r->cursor.at++;
        if (!read_one(r)) {
            return false;
        }
    }
    return true;
}

static bool read_input(xo_pm_reader *r, outline *parts, const xo_pm_input *input) {
    if (!xo_pm_lex(r, input->model) ||
        !xo_pm_check_tokens(r, r->tokens.items, r->tokens.items + r->tokens.count) ||
        !lex_all(r, input->properties, input->property_count) ||
        !lex_all(r, input->constants, input->constant_count) ||
        !lex_all(r, input->parameters, input->parameter_count)) {
        return false;
    }
    r->cursor.at = r->tokens.items;
    if (!note_model(parts, r)) {
        return false;
    }
    const xo_pm_cursor model_end = r->cursor;
    if (!read_next_sources(r, input->property_count, xo_pm_note_properties)) {
        return false;
    }
    if (!read_next_sources(r, input->constant_count, xo_pm_note_given_constants) ||
        !read_next_sources(r, input->parameter_count, xo_pm_note_parameters) ||
        !read_model(r, parts)) {
        if (r->model->properties.count > 0 && r->ctx->failure.status == XO_INVALID) {
            /* A malformed definition came first, and may be the cause. */
            r->ctx->failure = *r->model->properties.items[0].refusal;
        }
        return false;
    }
    r->cursor = model_end;
    return read_next_sources(r, input->property_count, xo_pm_read_properties) &&
           check_definitions(r) && check_some_are_read(r);
}

bool xo_pm_read(xo_pm_model *model, const xo_pm_input *input, xo_context *ctx) {
    xo_context folding;
    xo_context_init(&folding);
    folding.effort.exact_bits = FOLDED_BITS;
    xo_pm_reader reader = {.model = model, .ctx = ctx, .folding = &folding};
    outline parts = {0};
    model->has_choices = true;
    const bool ok = read_input(&reader, &parts, input);
    for (size_t i = 0; i < reader.symbols.count; i++) {
        xo_free(reader.symbols.items[i]->renaming.swaps.items);
        xo_index_clear(&reader.symbols.items[i]->renaming.index);
    }
    xo_free(parts.globals.items);
    xo_free(parts.rewards.items);
    xo_free(reader.symbols.items);
    xo_free(reader.tokens.items);
    xo_index_clear(&reader.index);
    return ok;
}

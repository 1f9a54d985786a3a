/* The command for models in the PRISM language. */
#include "cli/commands/commands.h"
#include "lang/prism/check.h"

static const xo_option property_option = {
    .name = "property",
    .argument = "TEXT",
    .help = "a property to check; may be repeated",
    .repeats = true,
};

static const xo_option properties_option = {
    .name = "properties",
    .argument = "FILE",
    .help = "a file of properties to check; may be repeated",
    .repeats = true,
};

static const xo_option const_option = {
    .name = "const",
    .argument = "NAME=VALUE",
    .help = "values for open constants, as in N=16,MAX=2; may be repeated",
    .repeats = true,
};

static const xo_option *const options[] = {&property_option, &properties_option, &const_option,
                                           NULL};

typedef XO_ARRAY(xo_source) source_list;

static void clear_sources(source_list *sources) {
    for (size_t i = 0; i < sources->count; i++) {
        xo_source_clear(&sources->items[i]);
    }
    xo_free(sources->items);
}

static bool run_prism(xo_report *report, const xo_request *request, xo_context *ctx) {
    xo_source model = {0};
    source_list properties = {0};
    source_list constants = {0};
    bool ok = xo_source_from_file(&model, request->operand, request->encoding, ctx);
    for (size_t i = 0; ok && i < request->given.count; i++) {
        const xo_option *option = request->given.items[i].option;
        const char *value = request->given.items[i].value;
        if (option == &properties_option) {
            ok = xo_source_from_file(XO_PUSH(properties), value, request->encoding, ctx);
        } else if (option == &property_option) {
            ok = xo_source_from_text(XO_PUSH(properties), "--property", value, strlen(value), ctx);
        } else if (option == &const_option) {
            ok = xo_source_from_text(XO_PUSH(constants), "--const", value, strlen(value), ctx);
        }
    }
    const xo_pm_input input = {&model, properties.items, properties.count, constants.items,
                               constants.count};
    ok = ok && xo_pm_check(report, &input, &request->goal, ctx);
    clear_sources(&properties);
    clear_sources(&constants);
    xo_source_clear(&model);
    return ok;
}

const xo_command xo_prism_command = {
    .name = "prism",
    .operand = "MODEL",
    .help = "check properties of a dtmc or an mdp in the PRISM language",
    .example = "examples/die.prism --property 'P=? [ F face=6 ]'",
    .options = options,
    .run = run_prism,
};

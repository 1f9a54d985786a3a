#include "cli/arguments.h"

#include "cli/commands/commands.h"
#include "cli/options/common.h"
#include "lang/text/suggest.h"

#include <ctype.h>
#include <getopt.h>
#include <unistd.h>

typedef XO_ARRAY(const xo_option *) option_list;

static void add_options(option_list *list, const xo_option *const *options) {
    for (; options && *options; options++) {
        *XO_PUSH(*list) = *options;
    }
}

static bool find_command(xo_request *request, const char *word, xo_context *ctx) {
    xo_suggestion suggestion = {.typed = word};
    for (const xo_command *const *command = xo_commands; *command; command++) {
        if (strcmp(word, (*command)->name) == 0) {
            request->command = *command;
            return true;
        }
        xo_suggestion_offer(&suggestion, (*command)->name);
    }
    xo_failure_set(ctx, XO_INVALID, 0, "there is no command '%s'", word);
    if (suggestion.best) {
        return xo_cure(ctx, "did you mean '%s'?", suggestion.best);
    }
    if (strstr(word, ".odds") || access(word, R_OK) == 0) {
        return xo_cure(ctx, "to run this sheet, write: exactodds run %s", word);
    }
    if (strpbrk(word, "0123456789(")) {
        return xo_cure(ctx, "to evaluate this, write: exactodds eval '%s'", word);
    }
    return xo_cure(ctx, "exactodds --help lists the commands");
}

static bool refuse_option(const xo_request *request, const option_list *known, const char *word,
                          xo_context *ctx) {
    const int length = (int)strcspn(word, "=");
    const char *start = word + strspn(word, "-");
    char *name = xo_string_slice(start, strcspn(start, "="));
    xo_suggestion suggestion = {.typed = name};
    const char *completion = NULL;
    for (size_t i = known->count; i-- > 0;) {
        xo_suggestion_offer(&suggestion, known->items[i]->name);
        if (*name && strncmp(name, known->items[i]->name, strlen(name)) == 0) {
            completion = known->items[i]->name;
        }
    }
    xo_free(name);
    if (!request->command && !completion && !suggestion.best) {
        return xo_fail(ctx, XO_INVALID, "a command must come before '%.*s'", length, word) ||
               xo_cure(ctx, "exactodds --help lists the commands");
    }
    xo_failure_set(ctx, XO_INVALID, 0, "there is no option '%.*s'", length, word);
    if (completion || suggestion.best) {
        return xo_cure(ctx, "did you mean '--%s'?", completion ? completion : suggestion.best);
    }
    return xo_cure(ctx, "exactodds %s --help lists the options", request->command->name);
}

static bool is_long_option(const char *word) {
    return strncmp(word, "--", 2) == 0 && isalpha((unsigned char)word[2]);
}

static bool check_once(const xo_request *request, const xo_option *option, const char *value,
                       xo_context *ctx) {
    const char *earlier = option->repeats ? NULL : xo_request_last(request, option);
    return !earlier || strcmp(earlier, value) == 0 ||
           xo_fail(ctx, XO_INVALID, "--%s is given twice, as '%.100s' and as '%.100s'",
                   option->name, earlier, value) ||
           xo_cure(ctx, "give it once, as --%s %s", option->name, option->argument);
}

/* Reads the option at argv[optind]. getopt_long would accept any abbreviation, whose meaning could
 * change when an option is added, so it is only told of the option that is spelled out. */
static bool read_option(xo_request *request, const option_list *known, int argc, char **argv,
                        xo_context *ctx) {
    const char *word = argv[optind];
    const xo_option *option = NULL;
    for (size_t i = 0; i < known->count && word[1] == '-'; i++) {
        const char *name = known->items[i]->name;
        if (strcspn(word + 2, "=") == strlen(name) && strncmp(word + 2, name, strlen(name)) == 0) {
            option = known->items[i];
        }
    }
    if (!option) {
        return refuse_option(request, known, word, ctx);
    }
    const struct option table[2] = {
        {option->name, option->argument ? required_argument : no_argument, NULL, 0}};
    const bool value_is_next = option->argument && !strchr(word, '=') && optind + 1 < argc;
    if ((value_is_next && is_long_option(argv[optind + 1])) ||
        getopt_long(argc, argv, "+:", table, NULL) != 0) {
        return option->argument ? xo_fail(ctx, XO_INVALID, "--%s needs a value", option->name) ||
                                      xo_cure(ctx, "write --%s %s", option->name, option->argument)
                                : xo_fail(ctx, XO_INVALID, "--%s takes no value", option->name);
    }
    const char *value = option->argument ? optarg : "";
    if (!check_once(request, option, value, ctx)) {
        return false;
    }
    *XO_PUSH(request->given) = (xo_given_option){option, value};
    if (option->flag) {
        *((bool *)((char *)request + option->flag)) = true;
    }
    return !option->read || option->read(request, value, ctx);
}

static bool read_operand(xo_request *request, const char *word, xo_context *ctx) {
    const xo_command *command = request->command;
    if (command->operand && !request->operand) {
        request->operand = word;
        return true;
    }
    xo_failure_set(ctx, XO_INVALID, 0, "'%s' is one word too many for %s", word, command->name);
    if (word[0] == '-' && isalpha((unsigned char)word[1])) {
        return xo_cure(ctx, "an option starts with two dashes; exactodds %s --help lists them",
                       command->name);
    }
    return xo_cure(ctx, "%s: exactodds %s %s",
                   command->takes_expression ? "put the expression in quotes" : "for example",
                   command->name, command->example);
}

static bool is_option(const xo_request *request, const char *word) {
    if (request->command && request->command->takes_expression) {
        return is_long_option(word);
    }
    return word[0] == '-' && word[1] != '\0';
}

static bool read_words(xo_request *request, option_list *known, int argc, char **argv,
                       xo_context *ctx) {
    bool options_ended = false;
    bool ok = true;
    while (ok && optind < argc) {
        const char *word = argv[optind];
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && strcmp(word, "-h") == 0) {
            request->help = true;
        } else if (!options_ended && is_option(request, word)) {
            ok = read_option(request, known, argc, argv, ctx);
            continue;
        } else if (request->command) {
            ok = read_operand(request, word, ctx);
        } else {
            ok = find_command(request, word, ctx);
            add_options(known, ok ? request->command->options : NULL);
        }
        optind++;
    }
    return ok;
}

static bool check_complete(const xo_request *request, xo_context *ctx) {
    const xo_command *command = request->command;
    if (request->help || request->version) {
        return true;
    }
    if (!command) {
        return xo_fail(ctx, XO_INVALID, "no command was given") ||
               xo_cure(ctx, "try exactodds eval '1/3 + 1/6' or exactodds run SHEET.odds; "
                            "exactodds --help lists the commands");
    }
    return !command->operand || command->operand[0] == '[' || request->operand ||
           xo_fail(ctx, XO_INVALID, "%s needs its %s", command->name, command->operand) ||
           xo_cure(ctx, "for example: exactodds %s %s", command->name, command->example);
}

bool xo_request_read(xo_request *request, int argc, char **argv, xo_context *ctx) {
    *request = xo_default_request();
    option_list known = {0};
    add_options(&known, xo_common_options);
    const bool ok = read_words(request, &known, argc, argv, ctx) && check_complete(request, ctx);
    xo_free(known.items);
    if (ok && request->command) {
        xo_default_grid(request);
    }
    return ok && xo_settle_output(request, ctx);
}

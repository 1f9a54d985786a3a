#include "api/request.h"

#include "lang/run.h"
#include "lang/table/quantity.h"
#include "lang/text/scan.h"
#include "lang/text/suggest.h"
#include "report/output.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <strings.h>

/* Looking up commands and options */

static const xo_command *find_command(const xo_request *request, const char *name) {
    const xo_command *command = request->commands;
    while (command->name && strcmp(command->name, name) != 0) {
        command++;
    }
    return command->name ? command : NULL;
}

static size_t length_of(const xo_option *options) {
    size_t count = 0;
    while (options && options[count].name) {
        count++;
    }
    return count;
}

/* The common options, and then the command's own once it is known. */
static size_t option_count(const xo_request *request) {
    return length_of(xo_common_options) +
           (request->command ? length_of(request->command->options) : 0);
}

static const xo_option *option_at(const xo_request *request, size_t index) {
    const size_t common = length_of(xo_common_options);
    return index < common || !request->command ? &xo_common_options[index]
                                               : &request->command->options[index - common];
}

static const xo_option *find_option(const xo_request *request, const char *name, size_t length) {
    for (size_t i = option_count(request); i-- > 0;) {
        const xo_option *option = option_at(request, i);
        if (strncmp(option->name, name, length) == 0 && !option->name[length]) {
            return option;
        }
    }
    return NULL;
}

xo_option_values xo_request_values(const xo_request *request, const char *name) {
    const xo_option *option = find_option(request, name, strlen(name));
    assert(option);
    xo_option_values values = {0};
    for (size_t i = 0; i < request->given.count; i++) {
        if (request->given.items[i].option == option) {
            *XO_PUSH(values) = request->given.items[i].value;
        }
    }
    return values;
}

const char *xo_request_value(const xo_request *request, const char *name) {
    assert(find_option(request, name, strlen(name)));
    for (size_t i = request->given.count; i-- > 0;) {
        if (strcmp(request->given.items[i].option->name, name) == 0) {
            return request->given.items[i].value;
        }
    }
    return NULL;
}

/* Values that are numbers */

/* Reads the numeral that the text starts with. Gives what follows it, or NULL for no numeral. */
static const char *read_numeral(double *amount, const char *text, xo_context *ctx) {
    xo_numeral numeral = {0};
    fmpq_t value;
    fmpq_init(value);
    const bool ok = xo_numeral_read(&numeral, value, text, ctx) && numeral.length > 0;
    *amount = ok ? fmpq_get_d(value) : 0;
    fmpq_clear(value);
    return ok ? text + numeral.length : NULL;
}

bool xo_option_read_whole(slong *out, const char *name, const char *value, slong least, slong most,
                          xo_context *ctx) {
    double amount = 0;
    const char *rest = read_numeral(&amount, value, ctx);
    if (!rest || *rest || amount != floor(amount) || amount < (double)least) {
        return xo_fail(ctx, XO_INVALID, "--%s takes a whole number from %ld to %ld, not '%s'", name,
                       least, most, value);
    }
    if (amount > (double)most) {
        return xo_fail(ctx, XO_LIMIT, "--%s %s is past the limit of %ld", name, value, most);
    }
    *out = (slong)amount;
    return true;
}

bool xo_option_read_amount(fmpq_t out, const char *name, const char *value, xo_context *ctx) {
    xo_quantity quantity;
    if (!xo_quantity_read_typed(&quantity, out, value, ctx)) {
        const xo_failure cause = ctx->failure;
        return xo_fail(ctx, cause.status, "in --%s, %s", name, cause.message) ||
               xo_cure(ctx, "%s", cause.cure);
    }
    if (quantity.fraction && quantity.scaled) {
        return xo_fail(ctx, XO_INVALID, "in --%s, the scale of %.60s has two readings", name,
                       value) ||
               xo_cure(ctx, "write the amount without a fraction, as in 500 or 0.5k");
    }
    return fmpq_sgn(out) >= 0 || xo_fail(ctx, XO_INVALID, "--%s %.60s is negative", name, value) ||
           xo_cure(ctx, "give 0 or more");
}

bool xo_option_read_chance(fmpq_t out, const char *name, const char *value, xo_context *ctx) {
    return xo_option_read_amount(out, name, value, ctx) &&
           (fmpq_cmp_ui(out, 1) <= 0 ||
            xo_fail(ctx, XO_INVALID, "--%s takes a chance, and %.60s is above 1", name, value) ||
            xo_cure(ctx, "write it as in 55%%, 0.55 or 1/3"));
}

/* The common options */

static bool read_certificate(xo_request *request, const char *value, xo_context *ctx) {
    request->certificate = value;
    return (*value && strcmp(value, "-") != 0) ||
           xo_fail(ctx, XO_INVALID, "--certificate needs the name of a file");
}

static bool read_lean(xo_request *request, const char *value, xo_context *ctx) {
    request->lean = value;
    return (*value && strcmp(value, "-") != 0) ||
           xo_fail(ctx, XO_INVALID, "--lean needs the name of a file");
}

static bool read_grid(xo_request *request, xo_unit unit, const char *value, xo_context *ctx) {
    const bool digits = unit == XO_DIGITS;
    if (xo_request_value(request, digits ? "places" : "digits")) {
        return xo_fail(ctx, XO_INVALID, "--digits and --places cannot both be given") ||
               xo_cure(ctx, "--digits counts significant digits, and --places those after "
                            "the point; keep one");
    }
    request->goal.grid.unit = unit;
    request->grid_chosen = true;
    return xo_option_read_whole(&request->goal.grid.count, digits ? "digits" : "places", value,
                                digits ? 1 : 0, XO_MOST_DIGITS, ctx);
}

static bool read_digits(xo_request *request, const char *value, xo_context *ctx) {
    return read_grid(request, XO_DIGITS, value, ctx);
}

static bool read_places(xo_request *request, const char *value, xo_context *ctx) {
    return read_grid(request, XO_PLACES, value, ctx);
}

static bool read_format(xo_request *request, const char *value, xo_context *ctx) {
    xo_suggestion suggestion = {.typed = value};
    for (const xo_format *const *format = xo_formats; *format; format++) {
        if (strcmp(value, (*format)->name) == 0) {
            request->report.format = *format;
            return true;
        }
        xo_suggestion_offer(&suggestion, (*format)->name);
    }
    xo_failure_set(ctx, XO_INVALID, 0, "there is no format '%s'", value);
    if (suggestion.best) {
        return xo_cure(ctx, "did you mean '%s'?", suggestion.best);
    }
    char *names = xo_format_names();
    xo_failure_set_cure(ctx, "the formats are %s", names);
    xo_free(names);
    return false;
}

static bool read_output(xo_request *request, const char *value, xo_context *ctx) {
    request->output = strcmp(value, "-") == 0 ? NULL : value;
    return *value || xo_fail(ctx, XO_INVALID, "--output needs the name of a file");
}

static bool read_table(xo_request *request, const char *value, xo_context *ctx) {
    return xo_option_read_whole(&request->report.table, "only-table", value, 1, INT32_MAX, ctx);
}

static bool read_encoding(xo_request *request, const char *value, xo_context *ctx) {
    request->encoding = value;
    return *value || xo_fail(ctx, XO_INVALID, "--encoding takes a name, such as windows-1252");
}

bool xo_request_set_language(xo_request *request, const char *name, xo_context *ctx) {
    const size_t length = strcspn(name, "_-.");
    const xo_language *language = xo_languages;
    while (language->name &&
           (strlen(language->name) != length || strncmp(language->name, name, length) != 0)) {
        language++;
    }
    if (!language->name && (length != strlen("en") || strncmp(name, "en", length) != 0)) {
        return xo_fail(ctx, XO_INVALID, "the languages are en and ja, not '%.40s'", name);
    }
    request->language = language->name ? language : NULL;
    return true;
}

static bool read_threads(xo_request *request, const char *value, xo_context *ctx) {
    slong threads = 0;
    const bool ok = xo_option_read_whole(&threads, "threads", value, 1, XO_MOST_THREADS, ctx);
    request->threads = (int)threads;
    return ok;
}

static bool read_time_limit(xo_request *request, const char *value, xo_context *ctx) {
    const char *unit = read_numeral(&request->time_limit, value, ctx);
    return (unit && (!*unit || strcmp(unit, "s") == 0) && request->time_limit > 0) ||
           xo_fail(ctx, XO_INVALID, "--time-limit takes a number of seconds above 0, not '%s'",
                   value) ||
           xo_cure(ctx, "for example: --time-limit 2.5");
}

/* The bytes in a unit such as M, MB or MiB, which are all 2^20; 0 for anything else. */
static double unit_bytes(const char *unit) {
    static const char prefixes[] = "KMGT";
    if (!*unit || strcasecmp(unit, "B") == 0) {
        return 1;
    }
    const char *prefix = strchr(prefixes, toupper((unsigned char)*unit));
    const bool known =
        prefix && (!unit[1] || strcasecmp(unit + 1, "B") == 0 || strcasecmp(unit + 1, "iB") == 0);
    return known ? ldexp(1, 10 * (int)(prefix - prefixes + 1)) : 0;
}

static bool read_memory_limit(xo_request *request, const char *value, xo_context *ctx) {
    double amount = 0;
    const char *unit = read_numeral(&amount, value, ctx);
    request->memory_limit = unit ? amount * unit_bytes(unit) : 0;
    return request->memory_limit >= XO_LEAST_MEMORY_BYTES ||
           xo_fail(ctx, XO_INVALID, "--memory-limit takes a size of at least 1M, not '%s'",
                   value) ||
           xo_cure(ctx, "for example: --memory-limit 500M or --memory-limit 2G");
}

const xo_option xo_common_options[] = {
    {"digits", "N", "significant digits (default 12, unless the command says)", .read = read_digits,
     .reports = true},
    {"places", "N", "decimal places, instead of digits", .read = read_places, .reports = true},
    {"exact", NULL, "give the fraction however long it is", .reports = true},
    {"explain", NULL, "say which methods gave each result, and what bounds their error",
     .reports = true},
    {"certificate", "FILE", "also write the evidence, for exactodds-verify",
     .read = read_certificate, .reports = true, .unstated = true},
    {"lean", "FILE", "also write the results as theorems, for Lean 4", .read = read_lean,
     .reports = true, .unstated = true},
    {"strict", NULL, "pass only the claims that hold", .reports = true},
    {"format", "F", "how to write the report", .read = read_format, .reports = true},
    {"output", "FILE", "write the report there, in the format of its ending", .read = read_output,
     .unstated = true},
    {"bounds", NULL, "add columns with the proven bounds of each number", .reports = true},
    {"fractions", NULL, "add a column with the fraction of each exact number", .reports = true},
    {"only-table", "N", "write only the Nth of the report's tables", .read = read_table,
     .reports = true},
    {"encoding", "NAME", "of the files read (default UTF-8)", .read = read_encoding},
    {"language", "NAME", "of messages and reports: en or ja", .read = xo_request_set_language,
     .unstated = true},
    {"threads", "N", "threads to use (default: one for each processor)", .read = read_threads,
     .unstated = true},
    {"time-limit", "S", "stop after S seconds", .read = read_time_limit},
    {"memory-limit", "SIZE", "stop at this much memory, such as 500M or 2G",
     .read = read_memory_limit},
    {.name = "help", .help = "show this help"},
    {.name = "version", .help = "show the version"},
    {0},
};

/* The words of a command line */

static bool read_command(xo_request *request, const char *word, xo_context *ctx) {
    request->command = find_command(request, word);
    if (request->command) {
        return true;
    }
    xo_suggestion suggestion = {.typed = word};
    for (const xo_command *command = request->commands; command->name; command++) {
        xo_suggestion_offer(&suggestion, command->name);
    }
    xo_failure_set(ctx, XO_INVALID, 0, "there is no command '%s'", word);
    if (suggestion.best) {
        return xo_cure(ctx, "did you mean '%s'?", suggestion.best);
    }
    if (strstr(word, ".odds") || xo_file_exists(word, ctx)) {
        return xo_cure(ctx, "to run this sheet, write: exactodds run %s", word);
    }
    if (strpbrk(word, "0123456789(")) {
        return xo_cure(ctx, "to evaluate this, write: exactodds eval '%s'", word);
    }
    return xo_cure(ctx, "exactodds --help lists the commands");
}

static bool refuse_option(const xo_request *request, const char *word, xo_context *ctx) {
    const int length = (int)strcspn(word, "=");
    const char *start = word + strspn(word, "-");
    char *name = xo_string_slice(start, strcspn(start, "="));
    xo_suggestion suggestion = {.typed = name};
    const char *completion = NULL;
    for (size_t i = option_count(request); i-- > 0;) {
        const char *known = option_at(request, i)->name;
        xo_suggestion_offer(&suggestion, known);
        if (*name && strncmp(name, known, strlen(name)) == 0) {
            completion = known;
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
    const char *earlier = option->repeats ? NULL : xo_request_value(request, option->name);
    return !earlier || strcmp(earlier, value) == 0 ||
           xo_fail(ctx, XO_INVALID, "--%s is given twice, as '%.100s' and as '%.100s'",
                   option->name, earlier, value) ||
           xo_cure(ctx, "give it once, as --%s %s", option->name, option->argument);
}

/* Reads the option at **at, and moves to its value if that is the next word. No abbreviation is
 * accepted, since its meaning could change when an option is added. */
static bool read_option(xo_request *request, const char *const **at, xo_context *ctx) {
    const char *word = **at;
    const xo_option *option =
        word[1] == '-' ? find_option(request, word + 2, strcspn(word + 2, "=")) : NULL;
    if (!option) {
        return refuse_option(request, word, ctx);
    }
    const char *equals = strchr(word, '=');
    const char *value = equals ? equals + 1 : "";
    if (equals && !option->argument) {
        return xo_fail(ctx, XO_INVALID, "--%s takes no value", option->name);
    }
    if (!equals && option->argument) {
        value = *++*at;
        if (!value || is_long_option(value)) {
            return xo_fail(ctx, XO_INVALID, "--%s needs a value", option->name) ||
                   xo_cure(ctx, "write --%s %s", option->name, option->argument);
        }
    }
    if (!check_once(request, option, value, ctx)) {
        return false;
    }
    *XO_PUSH(request->given) = (xo_given_option){option, value};
    return !option->read || option->read(request, value, ctx);
}

static bool read_operand(xo_request *request, const char *word, xo_context *ctx) {
    const xo_command *command = request->command;
    if (command->operand && !request->operand) {
        *XO_PUSH(request->operands) = word;
        request->operand = command->takes_several ? NULL : word;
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

static bool read_words(xo_request *request, const char *const *at, xo_context *ctx) {
    bool options_ended = false;
    for (; *at; at++) {
        bool ok = true;
        if (!options_ended && strcmp(*at, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && strcmp(*at, "-h") == 0) {
            request->help = true;
        } else if (!options_ended && is_option(request, *at)) {
            ok = read_option(request, &at, ctx);
        } else {
            ok = (request->command ? read_operand : read_command)(request, *at, ctx);
        }
        if (!ok) {
            return false;
        }
    }
    return true;
}

static bool check_complete(const xo_request *request, xo_context *ctx) {
    const xo_command *command = request->command;
    if (!command) {
        return xo_fail(ctx, XO_INVALID, "no command was given") ||
               xo_cure(ctx, "try exactodds eval '1/3 + 1/6' or exactodds run SHEET.odds; "
                            "exactodds --help lists the commands");
    }
    return !command->operand || command->operand[0] == '[' || request->operand ||
           request->operands.count > 0 ||
           xo_fail(ctx, XO_INVALID, "%s needs its %s", command->name, command->operand) ||
           xo_cure(ctx, "for example: exactodds %s %s", command->name, command->example);
}

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Whether the paths lead to one regular file, which need not exist yet. */
static bool name_one_file(const char *a, const char *b, const xo_context *ctx) {
    const xo_file_status first = xo_file_status_of(a, ctx);
    const xo_file_status second = xo_file_status_of(b, ctx);
    if (first.exists || first.regular) {
        return first.regular && second.regular && xo_same_identity(first, second);
    }
    xo_text folders[2] = {0};
    xo_text_format(&folders[0], "%.*s.", (int)(last_part(a) - a), a);
    xo_text_format(&folders[1], "%.*s.", (int)(last_part(b) - b), b);
    const bool same = strcmp(last_part(a), last_part(b)) == 0 &&
                      xo_same_file(folders[0].bytes, folders[1].bytes, ctx);
    xo_text_clear(&folders[0]);
    xo_text_clear(&folders[1]);
    return same;
}

static bool are_apart(const char *options, const char *a, const char *b, xo_context *ctx) {
    return !a || !b || !name_one_file(a, b, ctx) ||
           xo_fail(ctx, XO_INVALID, "%s both name %s", options, a) ||
           xo_cure(ctx, "give one of them another name");
}

/* Takes the format from the ending of the output file, unless --format was given. */
static bool settle_output(xo_request *request, xo_context *ctx) {
    const char *path = request->output;
    const char *ending = !path || xo_request_value(request, "format") ? NULL : strrchr(path, '.');
    for (const xo_format *const *format = xo_formats; ending && *format; format++) {
        if (strcasecmp(ending, (*format)->ending) == 0 ||
            strcasecmp(ending + 1, (*format)->name) == 0) {
            request->report.format = *format;
        }
    }
    return are_apart("--output and --certificate", path, request->certificate, ctx) &&
           are_apart("--output and --lean", path, request->lean, ctx) &&
           are_apart("--certificate and --lean", request->certificate, request->lean, ctx);
}

static const char *title_of(const xo_request *request) {
    const char *title = request->operand ? request->operand : request->command->name;
    if (strcmp(title, "-") == 0) {
        return "Report";
    }
    return request->command->takes_expression ? title : last_part(title);
}

static void settle_report(xo_request *request) {
    if (!request->grid_chosen && request->command->grid.count > 0) {
        request->goal.grid = request->command->grid;
    }
    request->goal.exact = request->goal.exact || xo_request_value(request, "exact");
    xo_report_options *report = &request->report;
    report->title = title_of(request);
    report->settings = request->settings.items;
    report->setting_count = request->settings.count;
    report->exact = request->goal.exact;
    report->bounds = xo_request_value(request, "bounds");
    report->fractions = xo_request_value(request, "fractions");
    report->explain = xo_request_value(request, "explain");
    report->bare_answer = request->command->bare_answer;
}

bool xo_request_read(xo_request *request, const char *const *words, xo_context *ctx) {
    request->report.format = xo_formats[0];
    if (!read_words(request, words, ctx)) {
        return false;
    }
    request->help = request->help || xo_request_value(request, "help");
    request->version = xo_request_value(request, "version");
    if (request->help || request->version) {
        /* The rest of the line is only what the question is about. */
        request->given.count = 0;
        request->output = request->certificate = request->lean = NULL;
        request->report = (xo_report_options){.format = xo_formats[0]};
        return true;
    }
    if (!check_complete(request, ctx)) {
        return false;
    }
    settle_report(request);
    const bool ok = settle_output(request, ctx);
    request->report.language = request->report.format->for_programs ? NULL : request->language;
    return ok;
}

void xo_request_clear(xo_request *request) {
    xo_free(request->given.items);
    xo_free((void *)request->operands.items);
    xo_free((void *)request->settings.items);
    *request = (xo_request){0};
}

#include "cli/options/common.h"

#include "cli/formats/formats.h"
#include "cli/request/values.h"
#include "cli/streams/file.h"
#include "lang/run.h"
#include "lang/text/suggest.h"

#include <ctype.h>
#include <math.h>
#include <stddef.h>
#include <strings.h>
#include <unistd.h>

enum { LEAST_MEMORY_BYTES = 1 << 20 };

/* With all of it, the system would kill the program before the limit was reached. */

xo_request xo_default_request(void) {
    return (xo_request){
        .format = xo_formats[0],
        .goal.grid = {XO_DIGITS, XO_DEFAULT_DIGITS},
        .threads = (int)FLINT_MIN(sysconf(_SC_NPROCESSORS_ONLN), XO_MOST_THREADS),
        .memory_limit = xo_default_memory_limit(),
    };
}

static bool read_certificate(xo_request *request, const char *value, xo_context *ctx) {
    request->certificate = value;
    return (*value && strcmp(value, "-") != 0) ||
           xo_fail(ctx, XO_INVALID, "--certificate needs the name of a file");
}

static const xo_option digits_option, places_option;

void xo_default_grid(xo_request *request) {
    if (request->command->grid.count > 0 && !xo_request_last(request, &digits_option) &&
        !xo_request_last(request, &places_option)) {
        request->goal.grid = request->command->grid;
    }
}

static bool read_grid(xo_request *request, xo_unit unit, const char *value, xo_context *ctx) {
    const bool digits = unit == XO_DIGITS;
    if (xo_request_last(request, digits ? &places_option : &digits_option)) {
        return xo_fail(ctx, XO_INVALID, "--digits and --places cannot both be given") ||
               xo_cure(ctx, "--digits counts significant digits, and --places those after "
                            "the point; keep one");
    }
    request->goal.grid.unit = unit;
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
            request->format = *format;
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
    return xo_option_read_whole(&request->table, "only-table", value, 1, INT32_MAX, ctx);
}

static const xo_option format_option = {"format", "F", "how to write the report",
                                        .read = read_format, .reports = true};
static const xo_option output_option = {
    "output", "FILE", "write the report there, in the format of its ending", .read = read_output};

bool xo_settle_output(xo_request *request, xo_context *ctx) {
    const char *path = request->output;
    if (!path) {
        return true;
    }
    const char *ending = xo_request_last(request, &format_option) ? NULL : strrchr(path, '.');
    for (const xo_format *const *format = xo_formats; ending && *format; format++) {
        if (strcasecmp(ending, (*format)->ending) == 0 ||
            strcasecmp(ending + 1, (*format)->name) == 0) {
            request->format = *format;
        }
    }
    return !request->certificate || !xo_same_file(path, request->certificate) ||
           xo_fail(ctx, XO_INVALID, "--output and --certificate both name %s", path) ||
           xo_cure(ctx, "give the report another name");
}

static bool read_encoding(xo_request *request, const char *value, xo_context *ctx) {
    request->encoding = value;
    return *value || xo_fail(ctx, XO_INVALID, "--encoding takes a name, such as windows-1252");
}

static bool read_threads(xo_request *request, const char *value, xo_context *ctx) {
    slong threads = 0;
    const bool ok = xo_option_read_whole(&threads, "threads", value, 1, XO_MOST_THREADS, ctx);
    request->threads = (int)threads;
    return ok;
}

static bool read_time_limit(xo_request *request, const char *value, xo_context *ctx) {
    const char *unit = xo_option_read_numeral(&request->time_limit, value, ctx);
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
    const char *unit = xo_option_read_numeral(&amount, value, ctx);
    request->memory_limit = unit ? amount * unit_bytes(unit) : 0;
    return request->memory_limit >= LEAST_MEMORY_BYTES ||
           xo_fail(ctx, XO_INVALID, "--memory-limit takes a size of at least 1M, not '%s'",
                   value) ||
           xo_cure(ctx, "for example: --memory-limit 500M or --memory-limit 2G");
}

static const xo_option digits_option = {"digits", "N",
                                        "significant digits (default 12, unless the command says)",
                                        .read = read_digits, .reports = true};
static const xo_option places_option = {"places", "N", "decimal places, instead of digits",
                                        .read = read_places, .reports = true};

#define SWITCH(field) .flag = offsetof(xo_request, field)

const xo_option *const xo_common_options[] = {
    &digits_option,
    &places_option,
    &(const xo_option){"exact", NULL, "give the fraction however long it is", SWITCH(goal.exact),
                       .reports = true},
    &(const xo_option){"explain", NULL,
                       "say which methods gave each result, and what bounds their error",
                       SWITCH(explain), .reports = true},
    &(const xo_option){"certificate", "FILE", "also write the evidence, for exactodds-verify",
                       .read = read_certificate, .reports = true},
    &(const xo_option){"strict", NULL, "pass only the claims that hold", SWITCH(strict),
                       .reports = true},
    &format_option,
    &output_option,
    &(const xo_option){"bounds", NULL, "add columns with the proven bounds of each number",
                       SWITCH(bounds), .reports = true},
    &(const xo_option){"fractions", NULL, "add a column with the fraction of each exact number",
                       SWITCH(fractions), .reports = true},
    &(const xo_option){"only-table", "N", "write only the Nth of the report's tables",
                       .read = read_table, .reports = true},
    &(const xo_option){"encoding", "NAME", "of the files read (default UTF-8)",
                       .read = read_encoding},
    &(const xo_option){"threads", "N", "threads to use (default: one for each processor)",
                       .read = read_threads},
    &(const xo_option){"time-limit", "S", "stop after S seconds", .read = read_time_limit},
    &(const xo_option){"memory-limit", "SIZE", "stop at this much memory, such as 500M or 2G",
                       .read = read_memory_limit},
    &(const xo_option){"help", NULL, "show this help", SWITCH(help)},
    &(const xo_option){"version", NULL, "show the version", SWITCH(version)},
    NULL,
};

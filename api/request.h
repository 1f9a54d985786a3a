/* What a command line asks for, and the records that commands and options are made of. */
#ifndef XO_API_REQUEST_H
#define XO_API_REQUEST_H

#include "report/format.h"

enum { XO_LEAST_MEMORY_BYTES = 1 << 20 };

typedef struct xo_request xo_request;

/* A list of options ends in one with no name. */
typedef struct {
    const char *name;     /* without its dashes */
    const char *argument; /* as the help shows it; NULL for a switch */
    const char *help;
    /* Checks the value and stores it. NULL for an option that its command reads later, by its
     * name. */
    bool (*read)(xo_request *request, const char *value, xo_context *ctx);
    bool repeats;  /* each value counts; any other option takes only one */
    bool reports;  /* it says how to give results, so it does nothing to a document */
    bool unstated; /* it cannot change a result, so a certificate leaves it out */
} xo_option;

typedef struct {
    const char *name;
    const char *operand; /* as the help shows it: in [] when optional, and NULL for none */
    const char *help;
    const char *example;      /* the words after the command's name */
    const xo_option *options; /* beside the common ones; may be NULL */
    bool takes_expression;    /* so its operand may start with a minus sign */
    bool takes_several;       /* operands */
    bool bare_answer;         /* the text report leaves out the result's name */
    bool names_results;       /* and its tables' words, where another takes them from a sheet */
    xo_grid grid;             /* its own default; zeroed for the common one */
    bool (*run)(xo_report *report, const xo_request *request, xo_context *ctx);
} xo_command;

typedef struct {
    const xo_option *option;
    const char *value; /* empty for a switch */
} xo_given_option;

typedef XO_ARRAY(const char *) xo_option_values;

/* It points into the words that it was read from. */
struct xo_request {
    const xo_command *commands; /* all that there are; ends in one with no name */
    const xo_command *command;  /* NULL only beside `help` or `version` */
    const char *operand;        /* NULL for a command that takes several */
    xo_option_values operands;
    const char *sheet; /* the text to run in place of the operand's file, or NULL */
    XO_ARRAY(xo_given_option) given;
    xo_option_values settings; /* each NAME=EXPRESSION */
    const char *encoding;      /* of the files read; NULL for UTF-8 */
    const xo_language *language;
    xo_goal goal;
    bool grid_chosen; /* or else the command may have a default of its own */
    int threads;
    double time_limit;       /* in seconds; 0 for none */
    double memory_limit;     /* in bytes */
    const char *certificate; /* the path to write it to, or NULL */
    const char *lean;        /* likewise */
    const char *output;      /* the path of the report; NULL for standard output */
    xo_report_options report;
    bool help;
    bool version;
};

#define XO_AS_SHEET_OPTION                                                                         \
    { .name = "as-sheet", .help = "write the main question as a sheet, to go on from" }

/* Those that every command takes. */
extern const xo_option xo_common_options[];

/* Changes the defaults in `request` by the words of a command line, which end in NULL. The request
 * is safe to clear after a failure. */
bool xo_request_read(xo_request *request, const char *const *words, xo_context *ctx);
void xo_request_clear(xo_request *request);

bool xo_request_set_language(xo_request *request, const char *name, xo_context *ctx);

/* These two take the name of an option that the command has. The first gives its last value, which
 * is empty for a switch, or NULL. The second gives all in order, for xo_free(values.items). */
const char *xo_request_value(const xo_request *request, const char *name);
xo_option_values xo_request_values(const xo_request *request, const char *name);

/* Reads the value of the option `name` as a whole number in least..most. */
bool xo_option_read_whole(slong *out, const char *name, const char *value, slong least, slong most,
                          xo_context *ctx);

/* Reads it as an amount of 0 or more, as players type one: 20,000, 50k, $1,500, 2.5, 55% or 1/3.
 */
bool xo_option_read_amount(fmpq_t out, const char *name, const char *value, xo_context *ctx);

/* Reads it as a chance in 0..1: 55%, 0.55 or 1/3. */
bool xo_option_read_chance(fmpq_t out, const char *name, const char *value, xo_context *ctx);

#endif

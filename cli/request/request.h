/* What the command line asks for, and the records that commands, options and formats are made of.
 */
#ifndef XO_CLI_REQUEST_REQUEST_H
#define XO_CLI_REQUEST_REQUEST_H

#include "cli/streams/page.h"
#include "report/report.h"

typedef struct xo_request xo_request;

typedef struct {
    const char *name;     /* without its dashes */
    const char *argument; /* as the help shows it; NULL for a switch */
    const char *help;
    /* Checks the value and stores it. NULL for an option that its command reads later, with
     * xo_request_values. */
    bool (*read)(xo_request *request, const char *value, xo_context *ctx);
    size_t flag;  /* the offset of a bool in the request that the option sets; 0 for none */
    bool repeats; /* each value counts; any other option takes only one */
    bool reports; /* it says how to give results, so it does nothing to a document */
} xo_option;

typedef struct {
    const char *name;
    const char *operand; /* as the help shows it: in [] when optional, and NULL for none */
    const char *help;
    const char *example;             /* the words after the command's name */
    const xo_option *const *options; /* beside the common ones; ends in NULL */
    bool takes_expression;           /* so its operand may start with a minus sign */
    bool bare_answer;                /* the text report leaves out the result's name */
    xo_grid grid;                    /* its own default; zeroed for the common one */
    bool (*run)(xo_report *report, const xo_request *request, xo_context *ctx);
} xo_command;

/* What a format writes with. The page is sent, and emptied, between events. */
typedef struct {
    xo_page *page;
    const xo_request *request;
    const xo_report *report; /* all that is found so far, without the tables that were streamed */
    bool finished;           /* the command has ended, so the report will not grow */
    void *state;             /* the format's own `state_size` bytes, zeroed at first */
} xo_writer;

/* The events are `open`, then `entries` and tables in any order, then `close`, even after a
 * failure. A table is `head`, any number of `rows`, and `foot`. Any event may be NULL. */
typedef struct {
    const char *name;
    const char *ending; /* of a file in this format, such as ".csv" */
    bool holds_one_table;
    bool has_extras;  /* always gives bounds and fractions, so it needs no columns for them */
    bool draws_plots; /* any other format gets their points, as the last tables */
    bool needs_plot;
    bool omits_methods; /* has no place for what --explain adds */
    size_t state_size;
    void (*open)(xo_writer *writer);
    /* `fresh` holds only what is not yet written, and no tables. Results come before the table that
     * follows them; claims and proofs come all at once, after the last table. */
    void (*entries)(xo_writer *writer, const xo_report *fresh);
    /* The cells are the first batch, to look at: `rows` gets them next. There may be none. */
    void (*head)(xo_writer *writer, const xo_table *table);
    void (*rows)(xo_writer *writer, const xo_table *table);
    void (*foot)(xo_writer *writer);
    void (*close)(xo_writer *writer);
} xo_format;

typedef struct {
    const xo_option *option;
    const char *value; /* empty for a switch */
} xo_given_option;

struct xo_request {
    const xo_command *command; /* NULL only beside `help` or `version` */
    const char *operand;
    XO_ARRAY(xo_given_option) given;
    const xo_format *format;
    const char *encoding; /* of the files read; NULL for UTF-8 */
    xo_goal goal;
    int threads;
    double time_limit;       /* in seconds; 0 for none */
    double memory_limit;     /* in bytes */
    const char *certificate; /* the path to write it to, or NULL */
    const char *output;      /* the path of the report; NULL for standard output */
    slong table;             /* the only one to write, counted from 1; 0 when none was chosen */
    bool bounds;
    bool fractions;
    bool strict;
    bool explain;
    bool help;
    bool version;
};

void xo_request_clear(xo_request *request);

/* Every value given for the option, in order. Release with xo_free(values.items). */
typedef XO_ARRAY(const char *) xo_option_values;
xo_option_values xo_request_values(const xo_request *request, const xo_option *option);

/* The last value given for the option, or NULL. */
const char *xo_request_last(const xo_request *request, const xo_option *option);

#endif

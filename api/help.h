/* What the program says of itself, written from the records of its commands, options, formats and
 * functions. */
#ifndef XO_API_HELP_H
#define XO_API_HELP_H

#include "api/request.h"

/* A sheet of examples/, which the build embeds. */
typedef struct {
    const char *name;
    const char *text; /* its first line is a comment that says what it models */
} xo_example;

/* Ends in one with no name. */
extern const xo_example xo_examples[];

extern const xo_option xo_help_options[];

bool xo_help_command(xo_report *report, const xo_request *request, xo_context *ctx);
bool xo_example_command(xo_report *report, const xo_request *request, xo_context *ctx);
bool xo_functions_command(xo_report *report, const xo_request *request, xo_context *ctx);

/* Answers --help or --version. */
void xo_describe_program(xo_report *report, const xo_request *request);

#endif

/* Reading the command line. */
#ifndef XO_CLI_ARGUMENTS_H
#define XO_CLI_ARGUMENTS_H

#include "cli/request/request.h"

/* The request points into argv, and is safe to clear after a failure. */
bool xo_request_read(xo_request *request, int argc, char **argv, xo_context *ctx);

#endif

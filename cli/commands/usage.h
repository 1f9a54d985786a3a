/* What --help shows, written from the records of the commands, options and formats. */
#ifndef XO_CLI_COMMANDS_USAGE_H
#define XO_CLI_COMMANDS_USAGE_H

#include "cli/request/request.h"

/* The help of one command, or of the program when `command` is NULL. */
void xo_help_write(xo_page *page, const xo_command *command);

#endif

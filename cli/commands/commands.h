/* The commands. A new one is a file in this folder and a line in commands.c. */
#ifndef XO_CLI_COMMANDS_COMMANDS_H
#define XO_CLI_COMMANDS_COMMANDS_H

#include "cli/request/request.h"

/* In the order of the help; ends in NULL. */
extern const xo_command *const xo_commands[];

/* Of every command that evaluates a sheet. */
extern const xo_option xo_set_option;

#endif

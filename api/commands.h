/* The commands. A new one is a record in xo_commands, and a new option is a record in its command's
 * list. The parser, the help, the man page and the completions all read these. */
#ifndef XO_API_COMMANDS_H
#define XO_API_COMMANDS_H

#include "api/request.h"

/* In the order of the help; ends in one with no name. */
extern const xo_command xo_commands[];

#endif

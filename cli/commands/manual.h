/* The man page and shell completion, written from the records of the commands and options. */
#ifndef XO_CLI_COMMANDS_MANUAL_H
#define XO_CLI_COMMANDS_MANUAL_H

#include "exact/containers.h"

void xo_manual_write(xo_text *text);
void xo_bash_completion_write(xo_text *text);
void xo_zsh_completion_write(xo_text *text);
void xo_fish_completion_write(xo_text *text);

#endif

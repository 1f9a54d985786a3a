/* The prompt, for a terminal. */
#ifndef XO_CLI_PROMPT_H
#define XO_CLI_PROMPT_H

#include <exactodds/exactodds.h>

/* Returns when the user leaves. */
void run_prompt(xo_calc *calc);

#endif

/* The program's signals. The first Ctrl-C asks the work to stop, and a second one kills. */
#ifndef XO_CLI_SIGNALS_H
#define XO_CLI_SIGNALS_H

#include <stdbool.h>

void handle_signals(void);

/* Forgets any Ctrl-C so far. With `wakes`, the next one also ends a wait for input. */
void await_interrupt(bool wakes);
bool is_interrupted(void);

/* From now on, even the first one kills. */
void die_on_interrupt(void);

#endif

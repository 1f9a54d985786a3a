/* The terminal: its size and colours, and the one line of progress on standard error. */
#ifndef XO_CLI_TERMINAL_H
#define XO_CLI_TERMINAL_H

#include <exactodds/exactodds.h>

xo_calc_screen screen_of(int descriptor);

/* Replaces the line, unless the run has just begun or the line was just drawn. Anything but a
 * terminal gets only the first task that warns. */
void show_progress(const xo_calc_work *work);

/* Erases the line for good. */
void erase_progress(void);

/* For the next computation. */
void restart_progress(void);

#endif

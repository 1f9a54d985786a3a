/* The one line of progress on a terminal's standard error. */
#ifndef XO_CLI_STREAMS_PROGRESS_H
#define XO_CLI_STREAMS_PROGRESS_H

#include "exact/context.h"

/* Replaces the line, unless the run has just begun or the line was just drawn. Anything but a
 * terminal gets only the first task that warns. */
void xo_progress_show(const xo_progress *progress, double seconds);

/* Erases the line for good. */
void xo_progress_erase(void);

#endif

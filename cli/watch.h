/* Watching a run: the time limit, Ctrl-C and progress. */
#ifndef XO_CLI_WATCH_H
#define XO_CLI_WATCH_H

#include "exact/context.h"

/* Sets the context's watcher. A limit of 0 seconds is none. */
void xo_watch_start(double time_limit, xo_context *ctx);
void xo_watch_stop(void);

#endif

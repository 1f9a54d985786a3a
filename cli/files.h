/* The program's streams, as members of its xo_calc_host. A file is written whole or not at all: it
 * is a draft in the same folder until it is complete. A device, a pipe, or the file that a standard
 * stream goes to is written directly. */
#ifndef XO_CLI_FILES_H
#define XO_CLI_FILES_H

#include <exactodds/exactodds.h>

int open_stream(void *data, xo_calc_stream stream, const char *path, xo_calc_screen *screen);
int write_stream(void *data, xo_calc_stream stream, const char *bytes, size_t length);
int close_stream(void *data, xo_calc_stream stream, bool complete);

/* For a program that is about to end. It is safe in a signal handler. */
void drop_drafts(void);

#endif

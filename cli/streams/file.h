/* Files that are written whole or not at all. */
#ifndef XO_CLI_STREAMS_FILE_H
#define XO_CLI_STREAMS_FILE_H

#include "exact/context.h"

/* It is written under another name in the same folder, and takes its own when it is complete. A
 * device, a pipe, or the file that a standard stream goes to is written directly. */
typedef struct xo_file {
    const char *path;
    char *target; /* the path without its links */
    char *draft;
    int descriptor;
    struct xo_file *_Atomic older; /* the next of the files that have a draft */
} xo_file;

/* Whether the paths lead to one regular file, which need not exist yet. */
bool xo_same_file(const char *a, const char *b);

/* Call xo_file_close exactly once after this succeeds. */
bool xo_file_open(xo_file *file, const char *path, xo_context *ctx);
bool xo_file_write(const xo_file *file, const xo_text *text, xo_context *ctx);

/* Keeps the file if `complete`, and says whether it did. */
bool xo_file_close(xo_file *file, bool complete, xo_context *ctx);

/* Removes the draft of every open file, for a program that is about to end. */
void xo_file_drop_drafts(void);

/* A signal handler: it drops the drafts, and lets the signal end the program. */
void xo_file_die(int signal_number);

/* Installs that handler, unless the signal is ignored, as under nohup. */
void xo_file_die_on(int signal_number);

/* Writes all of the text; on failure, errno says why. */
bool xo_write_all(int descriptor, const xo_text *text);

#endif

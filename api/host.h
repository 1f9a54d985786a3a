/* The calculator's side of its host: the files that it reads, the streams that it writes, and its
 * progress. */
#ifndef XO_API_HOST_H
#define XO_API_HOST_H

#include "lang/text/source.h"

#include <exactodds/exactodds.h>

enum { XO_STREAM_COUNT = XO_CALC_LEAN + 1 };

typedef struct {
    bool open;
    const char *path; /* NULL for standard output or error */
    xo_calc_screen screen;
    xo_text kept; /* for a host with no `write`; from malloc, so that it outlives abandoned work */
} xo_stream;

/* A zeroed one reads the disk and keeps what is written. */
typedef struct {
    xo_calc_host calls;
    xo_calc_progress goes_on; /* of xo_calc_set_progress, or NULL */
    void *goes_on_data;
    const char *input; /* the text of "-", or NULL */
    xo_stream streams[XO_STREAM_COUNT];
} xo_host;

/* Drops what was kept. */
void xo_host_clear(xo_host *host);

/* The files of the machine, with "-" for standard input. */
extern const xo_files xo_disk_files;

xo_files xo_host_files(xo_host *host);

/* None of these allocates, so work is never abandoned inside one. */
bool xo_stream_open(xo_host *host, xo_calc_stream stream, const char *path, xo_context *ctx);
bool xo_stream_write(xo_host *host, xo_calc_stream stream, const xo_text *text, xo_context *ctx);

/* It can fail only to keep a stream that is `complete`. */
bool xo_stream_close(xo_host *host, xo_calc_stream stream, bool complete, xo_context *ctx);

/* Closes those that are still open. Of them, only the messages are complete. */
void xo_host_close_streams(xo_host *host);

/* Writes to the stream of messages, whose own failure there is nowhere to report. */
void xo_host_tell(xo_host *host, const char *bytes, size_t length);

/* Gives the reason to stop if `goes_on`, asked on this thread, says so; else NULL. */
const char *xo_host_ask(xo_host *host, const xo_calc_work *work);

/* Shows the work unless it is NULL, and gives the host's reason to stop, or NULL. */
const char *xo_host_watch(xo_host *host, const xo_calc_work *work);
void xo_host_end_progress(xo_host *host);

#endif

/* A user's text, and places in it. */
#ifndef XO_LANG_TEXT_SOURCE_H
#define XO_LANG_TEXT_SOURCE_H

#include "exact/context.h"

/* Both from 1. */
typedef struct {
    int line;
    int column;
} xo_text_place;

/* Valid UTF-8 with no byte-order mark and no NUL, whose lines end in \n. A zeroed one is safe to
 * clear, and so is one that failed to load. */
typedef struct {
    char *name;
    char *text;
    size_t length;
    xo_text_place *milestones; /* at even steps of the text, so that placing a failure is quick */
} xo_source;

typedef struct {
    const xo_source *source;
    uint32_t offset; /* in bytes */
    uint32_t length;
} xo_span;

/* A zeroed one stands for no file. */
typedef struct {
    bool exists;
    bool regular;         /* not a folder, a pipe or a device */
    uint64_t identity[2]; /* the same for each name of one file */
} xo_file_status;

/* The only way to a file. In a path, "-" is standard input. */
typedef struct xo_files {
    void *data;
    /* Adds the file's bytes. It may stop once they are past XO_MOST_FILE_BYTES. */
    bool (*read)(void *data, xo_text *bytes, const char *path, xo_context *ctx);
    xo_file_status (*status)(void *data, const char *path);
    const char *replaced[3]; /* NULL, or files that the command will write: they are not read */
} xo_files;

xo_file_status xo_file_status_of(const char *path, const xo_context *ctx);
bool xo_file_exists(const char *path, const xo_context *ctx);

static inline bool xo_same_identity(xo_file_status a, xo_file_status b) {
    return a.identity[0] == b.identity[0] && a.identity[1] == b.identity[1];
}

/* Whether both paths lead to one file that exists. */
bool xo_same_file(const char *a, const char *b, const xo_context *ctx);

bool xo_source_from_text(xo_source *source, const char *name, const char *text, size_t length,
                         xo_context *ctx);

/* "-" is standard input. The encoding is a name that iconv knows, or NULL for UTF-8. */
bool xo_source_from_file(xo_source *source, const char *path, const char *encoding,
                         xo_context *ctx);
void xo_source_clear(xo_source *source);

/* Fails if the file is, under any name, one that the caller will replace. */
bool xo_check_input_path(const char *path, xo_context *ctx);

/* The path as seen from the folder of the source's file, if it has one. For xo_free. */
char *xo_path_beside(const xo_source *source, const char *path);

int xo_span_line(xo_span span);

/* Gives the failure this place unless it has one, and is false: `return f(ctx) || xo_at(...)`. */
#define xo_at(ctx, span) (xo_failure_locate(ctx, span), false)
#define xo_fail_at(ctx, span, ...) (xo_fail(ctx, XO_INVALID, __VA_ARGS__) || xo_at(ctx, span))
void xo_failure_locate(xo_context *ctx, xo_span span);

#endif

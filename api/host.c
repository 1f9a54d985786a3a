#include "api/host.h"

#include "exact/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sha2.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16, WAIT_MILLISECONDS = 100 };

static bool refuse_to_read(const char *path, int error, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "cannot read %s: %s", path, strerror(error));
}

/* The disk */

static xo_file_status disk_status(void *data, const char *path) {
    (void)data;
    struct stat file;
    if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(path, &file)) != 0) {
        return (xo_file_status){0};
    }
    return (xo_file_status){true, S_ISREG(file.st_mode), {(uint64_t)file.st_dev, file.st_ino}};
}

/* The watcher may end the wait for a pipe or a terminal. */
static bool wait_for_input(int descriptor, xo_context *ctx) {
    struct pollfd input = {.fd = descriptor, .events = POLLIN};
    while (ctx->watcher && poll(&input, 1, WAIT_MILLISECONDS) == 0) {
        const char *reason = ctx->watcher(ctx->watcher_data, &(xo_progress){.waits = true});
        if (reason) {
            return xo_fail(ctx, XO_STOPPED, "%s", reason);
        }
    }
    return true;
}

static bool read_all(xo_text *bytes, int descriptor, const char *path, xo_context *ctx) {
    char block[READ_BYTES];
    for (ssize_t count = 1; count != 0 && bytes->length <= XO_MOST_FILE_BYTES;) {
        if (!wait_for_input(descriptor, ctx)) {
            return false;
        }
        count = read(descriptor, block, sizeof block);
        if (count < 0 && errno != EINTR) {
            return refuse_to_read(path, errno, ctx);
        }
        xo_text_append(bytes, block, (size_t)FLINT_MAX(count, 0));
    }
    return true;
}

static void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

static bool disk_read(void *data, xo_text *bytes, const char *path, xo_context *ctx) {
    (void)data;
    if (strcmp(path, "-") == 0) {
        return read_all(bytes, STDIN_FILENO, path, ctx);
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return refuse_to_read(path, errno, ctx);
    }
    xo_cleanup cleanup;
    xo_cleanup_push(&cleanup, close_descriptor, &descriptor);
    const bool ok = read_all(bytes, descriptor, path, ctx);
    xo_cleanup_pop(&cleanup);
    return ok;
}

const xo_files xo_disk_files = {.read = disk_read, .status = disk_status};

/* The arguments and the outcome of one call of the host, for xo_call_host */

typedef struct {
    xo_host *host;
    xo_calc_stream stream;
    const char *path;
    const char *bytes;
    size_t length;
    bool complete;
    const xo_calc_work *work;
    const char *reason;
    int error;
} host_call;

/* With no function of the host to call, there is no need to wake its thread. */
static int call_host(void (*function)(void *data), host_call *call) {
    const xo_calc_host *calls = &call->host->calls;
    (calls->read || calls->open || calls->write || calls->close ? xo_call_host
                                                                : xo_call_outside)(function, call);
    return call->error;
}

/* Files that the host supplies */

/* The path without "." or repeated slashes, and with ".." only at its start. For xo_free. */
static char *simplest_path(const char *path) {
    if (strcmp(path, "-") == 0) {
        return xo_string_copy(path);
    }
    char *simple = XO_NEW(char, strlen(path) + sizeof "./");
    const size_t root = *path == '/';
    size_t end = root;   /* each part so far is followed by a slash */
    size_t fixed = root; /* the root, or the leading "../" */
    simple[0] = '/';
    for (const char *at = path; *at; at += strspn(at, "/")) {
        const size_t length = strcspn(at, "/");
        const bool up = length == 2 && strncmp(at, "..", 2) == 0;
        if (up && end > fixed) {
            do {
                end--;
            } while (end > fixed && simple[end - 1] != '/');
        } else if (up ? !root : length > 1 || (length == 1 && *at != '.')) {
            memcpy(simple + end, at, length);
            end += length;
            simple[end++] = '/';
            fixed = up ? end : fixed;
        }
        at += length;
    }
    simple[end - (end > root)] = '\0';
    if (strcmp(simple, "-") == 0) {
        memcpy(simple, "./-", sizeof "./-"); /* a file, and not standard input */
    }
    return simple;
}

static void ask_to_read(void *data) {
    host_call *call = data;
    const xo_calc_host *calls = &call->host->calls;
    call->error = calls->read(calls->data, call->path, &call->bytes, &call->length);
}

static bool supplied_read(xo_host *host, xo_text *bytes, const char *path, xo_context *ctx) {
    char *simple = simplest_path(path);
    host_call call = {host, .path = simple, .bytes = ""};
    const int error = call_host(ask_to_read, &call);
    if (!error && call.length > 0) {
        xo_text_append(bytes, call.bytes, FLINT_MIN(call.length, (size_t)XO_MOST_FILE_BYTES + 1));
    }
    xo_free(simple);
    return !error || refuse_to_read(path, error, ctx);
}

/* Such a file is known by its simplest path, and exists if it can be read. */
static xo_file_status supplied_status(xo_host *host, const char *path) {
    xo_file_status status = {.regular = strcmp(path, "-") != 0};
    char *simple = simplest_path(path);
    status.exists =
        !status.regular || call_host(ask_to_read, &(host_call){host, .path = simple}) == 0;
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA2_CTX hash;
    SHA256Init(&hash);
    SHA256Update(&hash, (const uint8_t *)simple, strlen(simple));
    SHA256Final(digest, &hash);
    memcpy(status.identity, digest, sizeof status.identity);
    xo_free(simple);
    return status;
}

static bool is_input(const xo_host *host, const char *path) {
    return host->input && strcmp(path, "-") == 0;
}

static bool host_read(void *data, xo_text *bytes, const char *path, xo_context *ctx) {
    xo_host *host = data;
    if (is_input(host, path)) {
        xo_text_add(bytes, host->input);
        return true;
    }
    return host->calls.read ? supplied_read(host, bytes, path, ctx)
                            : disk_read(NULL, bytes, path, ctx);
}

static xo_file_status host_status(void *data, const char *path) {
    xo_host *host = data;
    if (is_input(host, path)) {
        return (xo_file_status){.exists = true};
    }
    return host->calls.read ? supplied_status(host, path) : disk_status(NULL, path);
}

xo_files xo_host_files(xo_host *host) {
    return (xo_files){host, host_read, .status = host_status};
}

/* Streams */

static void drop_kept(xo_stream *stream) {
    free(stream->kept.bytes);
    stream->kept = (xo_text){0};
}

void xo_host_clear(xo_host *host) {
    for (size_t i = 0; i < XO_STREAM_COUNT; i++) {
        drop_kept(&host->streams[i]);
    }
}

static int keep(xo_text *kept, const char *bytes, size_t length) {
    const size_t needed = kept->length + length + 1;
    if (needed > kept->capacity) {
        const size_t capacity = needed + needed / 2;
        char *larger = realloc(kept->bytes, capacity);
        if (!larger) {
            return ENOMEM;
        }
        *kept = (xo_text){larger, kept->length, capacity};
    }
    memcpy(kept->bytes + kept->length, bytes, length);
    kept->length += length;
    kept->bytes[kept->length] = '\0';
    return 0;
}

static void ask_to_open(void *data) {
    host_call *call = data;
    const xo_calc_host *calls = &call->host->calls;
    xo_stream *stream = &call->host->streams[call->stream];
    *stream = (xo_stream){.path = call->path};
    if (calls->open) {
        call->error = calls->open(calls->data, call->stream, call->path, &stream->screen);
    }
    stream->open = !call->error;
}

static void ask_to_write(void *data) {
    host_call *call = data;
    const xo_calc_host *calls = &call->host->calls;
    call->error = calls->write
                      ? calls->write(calls->data, call->stream, call->bytes, call->length)
                      : keep(&call->host->streams[call->stream].kept, call->bytes, call->length);
}

static void ask_to_close(void *data) {
    host_call *call = data;
    const xo_calc_host *calls = &call->host->calls;
    xo_stream *stream = &call->host->streams[call->stream];
    stream->open = false;
    if (stream->path && !call->complete) {
        drop_kept(stream);
    }
    if (calls->close) {
        call->error = calls->close(calls->data, call->stream, call->complete);
    }
}

static bool refuse_to_write(const host_call *call, xo_status status, xo_context *ctx) {
    const char *path = call->host->streams[call->stream].path;
    if (call->error == ENOMEM) {
        return xo_fail(ctx, XO_LIMIT, "the system's memory limit was reached while writing %s",
                       path ? path : "the output");
    }
    return xo_fail(ctx, status, "cannot write %s: %s", path ? path : "the output",
                   strerror(call->error));
}

bool xo_stream_open(xo_host *host, xo_calc_stream stream, const char *path, xo_context *ctx) {
    host_call call = {host, stream, .path = path};
    return call_host(ask_to_open, &call) == 0 || refuse_to_write(&call, XO_INVALID, ctx);
}

bool xo_stream_write(xo_host *host, xo_calc_stream stream, const xo_text *text, xo_context *ctx) {
    host_call call = {host, stream, .bytes = xo_text_string(text), .length = text->length};
    return call_host(ask_to_write, &call) == 0 || refuse_to_write(&call, XO_STOPPED, ctx);
}

bool xo_stream_close(xo_host *host, xo_calc_stream stream, bool complete, xo_context *ctx) {
    host_call call = {host, stream, .complete = complete};
    return call_host(ask_to_close, &call) == 0 || !complete ||
           refuse_to_write(&call, XO_STOPPED, ctx);
}

void xo_host_close_streams(xo_host *host) {
    for (xo_calc_stream stream = XO_CALC_REPORT; stream <= XO_CALC_LEAN; stream++) {
        if (host->streams[stream].open) {
            call_host(ask_to_close,
                      &(host_call){host, stream, .complete = stream == XO_CALC_MESSAGES});
        }
    }
}

void xo_host_tell(xo_host *host, const char *bytes, size_t length) {
    if (length > 0 && host->streams[XO_CALC_MESSAGES].open) {
        call_host(ask_to_write,
                  &(host_call){host, XO_CALC_MESSAGES, .bytes = bytes, .length = length});
    }
}

/* Progress */

static void ask_to_go_on(void *data) {
    host_call *call = data;
    const xo_calc_work *work = call->work;
    const xo_host *host = call->host;
    if (!host->goes_on(host->goes_on_data, work->task ? work->task : "", work->done, work->total)) {
        call->reason = "the work was cancelled";
    }
}

const char *xo_host_ask(xo_host *host, const xo_calc_work *work) {
    host_call call = {host, .work = work};
    if (host->goes_on) {
        xo_call_outside(ask_to_go_on, &call);
    }
    return call.reason;
}

static void ask_to_show(void *data) {
    const host_call *call = data;
    const xo_calc_host *calls = &call->host->calls;
    calls->progress(calls->data, call->work);
}

static void ask_to_watch(void *data) {
    host_call *call = data;
    const xo_calc_host *calls = &call->host->calls;
    if (calls->progress && call->work) {
        ask_to_show(call);
    }
    call->reason = calls->cancel ? calls->cancel(calls->data) : NULL;
}

const char *xo_host_watch(xo_host *host, const xo_calc_work *work) {
    host_call call = {host, .work = work};
    if (host->calls.progress || host->calls.cancel) {
        xo_call_host(ask_to_watch, &call);
    }
    return call.reason;
}

void xo_host_end_progress(xo_host *host) {
    if (host->calls.progress) {
        xo_call_host(ask_to_show, &(host_call){.host = host});
    }
}

#include "cli/streams/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static xo_file *_Atomic newest;

void xo_file_drop_drafts(void) {
    for (const xo_file *file = newest; file; file = file->older) {
        unlink(file->draft);
    }
}

void xo_file_die(int signal_number) {
    xo_file_drop_drafts();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void xo_file_die_on(int signal_number) {
    struct sigaction old;
    if (sigaction(signal_number, NULL, &old) == 0 && old.sa_handler != SIG_IGN) {
        sigaction(signal_number, &(struct sigaction){.sa_handler = xo_file_die}, NULL);
    }
}

static void forget(const xo_file *file) {
    for (xo_file *_Atomic *link = &newest; *link; link = &(*link)->older) {
        if (*link == file) {
            *link = file->older;
            return;
        }
    }
}

static bool refuse(const xo_file *file, xo_status status, xo_context *ctx) {
    return xo_fail(ctx, status, "cannot write %s: %s", file->path, strerror(errno));
}

static bool same_inode(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool stat_folder(struct stat *folder, const char *path) {
    char *copy = xo_string_copy(path);
    const bool ok = stat(dirname(copy), folder) == 0;
    xo_free(copy);
    return ok;
}

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool xo_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    if (stat(a, &first) == 0 && stat(b, &second) == 0) {
        return S_ISREG(first.st_mode) && same_inode(&first, &second);
    }
    return strcmp(last_part(a), last_part(b)) == 0 && stat_folder(&first, a) &&
           stat_folder(&second, b) && same_inode(&first, &second);
}

/* Standard output or error, if it goes to that file; else -1. */
static int stream_to(const struct stat *file) {
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat stream;
        if (fstat(descriptor, &stream) == 0 && same_inode(&stream, file)) {
            return descriptor;
        }
    }
    return -1;
}

bool xo_file_open(xo_file *file, const char *path, xo_context *ctx) {
    *file = (xo_file){.path = path};
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    const int stream = exists ? stream_to(&old) : -1;
    if (stream >= 0 || (exists && !S_ISREG(old.st_mode))) {
        file->descriptor = stream >= 0 ? dup(stream) : open(path, O_WRONLY | O_CLOEXEC);
        return file->descriptor >= 0 || refuse(file, XO_INVALID, ctx);
    }
    /* Renaming asks only for the folder's permission, and would replace a protected file. */
    if (exists && access(path, W_OK) != 0) {
        return refuse(file, XO_INVALID, ctx);
    }
    char *resolved = realpath(path, NULL);
    xo_text draft = {0};
    file->target = xo_string_copy(resolved ? resolved : path);
    free(resolved);
    xo_text_format(&draft, "%s.%d.part", file->target, (int)getpid());
    file->draft = xo_text_take(&draft);
    file->descriptor = open(file->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                            exists ? old.st_mode & ACCESSPERMS : DEFFILEMODE);
    const bool ok = file->descriptor >= 0 || refuse(file, XO_INVALID, ctx);
    if (ok) {
        file->older = newest;
        newest = file;
    } else {
        xo_free(file->target);
        xo_free(file->draft);
    }
    return ok;
}

bool xo_write_all(int descriptor, const xo_text *text) {
    for (size_t sent = 0; sent < text->length;) {
        const ssize_t count = write(descriptor, text->bytes + sent, text->length - sent);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        sent += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool xo_file_write(const xo_file *file, const xo_text *text, xo_context *ctx) {
    return xo_write_all(file->descriptor, text) || refuse(file, XO_STOPPED, ctx);
}

bool xo_file_close(xo_file *file, bool complete, xo_context *ctx) {
    const bool closed = close(file->descriptor) == 0;
    const bool kept =
        complete && ((closed && (!file->draft || rename(file->draft, file->target) == 0)) ||
                     refuse(file, XO_STOPPED, ctx));
    if (!kept && file->draft) {
        unlink(file->draft);
    }
    forget(file);
    xo_free(file->target);
    xo_free(file->draft);
    return kept;
}

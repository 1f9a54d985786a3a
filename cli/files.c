#include "cli/files.h"

#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STREAM_COUNT = XO_CALC_LEAN + 1, PERMISSIONS = 0777, NEW_FILE_MODE = 0666 };

typedef struct {
    int descriptor;
    bool standard; /* it is standard output or error, which stays open */
    bool terminal;
    atomic_bool has_draft;
    char target[PATH_MAX]; /* the path without its links */
    char draft[PATH_MAX];
} output_file;

static output_file files[STREAM_COUNT];

void drop_drafts(void) {
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (files[i].has_draft) {
            unlink(files[i].draft);
        }
    }
}

/* Standard output or error, if it goes to that file; else -1. */
static int standard_stream_to(const struct stat *file) {
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat stream;
        if (fstat(descriptor, &stream) == 0 && stream.st_dev == file->st_dev &&
            stream.st_ino == file->st_ino) {
            return descriptor;
        }
    }
    return -1;
}

static int open_draft(output_file *file, const char *path, mode_t mode) {
    if (!realpath(path, file->target)) {
        snprintf(file->target, sizeof file->target, "%s", path);
    }
    if (snprintf(file->draft, sizeof file->draft, "%s.%ld.part", file->target, (long)getpid()) >=
        PATH_MAX) {
        return ENAMETOOLONG;
    }
    file->descriptor = open(file->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    file->has_draft = file->descriptor >= 0;
    return file->has_draft ? 0 : errno;
}

static int open_path(output_file *file, const char *path) {
    struct stat old;
    if (stat(path, &old) != 0) {
        return open_draft(file, path, NEW_FILE_MODE);
    }
    file->descriptor = standard_stream_to(&old);
    file->standard = file->descriptor >= 0;
    if (file->standard) {
        return 0;
    }
    if (!S_ISREG(old.st_mode)) {
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return file->descriptor >= 0 ? 0 : errno;
    }
    /* Renaming asks only for the folder's permission, and would replace a protected file. */
    return access(path, W_OK) == 0 ? open_draft(file, path, old.st_mode & PERMISSIONS) : errno;
}

int open_stream(void *data, xo_calc_stream stream, const char *path, xo_calc_screen *screen) {
    (void)data;
    output_file *file = &files[stream];
    file->standard = !path;
    file->descriptor = stream == XO_CALC_MESSAGES ? STDERR_FILENO : STDOUT_FILENO;
    const int error = path ? open_path(file, path) : 0;
    file->terminal = !error && isatty(file->descriptor);
    if (file->terminal) {
        *screen = screen_of(file->descriptor);
    }
    return error;
}

int write_stream(void *data, xo_calc_stream stream, const char *bytes, size_t length) {
    (void)data;
    const output_file *file = &files[stream];
    if (file->terminal) {
        erase_progress();
    }
    for (size_t sent = 0; sent < length;) {
        const ssize_t count = write(file->descriptor, bytes + sent, length - sent);
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        sent += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

int close_stream(void *data, xo_calc_stream stream, bool complete) {
    (void)data;
    output_file *file = &files[stream];
    int error = file->standard || close(file->descriptor) == 0 ? 0 : errno;
    if (file->has_draft) {
        if (complete && !error && rename(file->draft, file->target) != 0) {
            error = errno;
        }
        if (!complete || error) {
            unlink(file->draft);
        }
        file->has_draft = false;
    }
    return error;
}

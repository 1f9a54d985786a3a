#include "proofs/verify/file.h"

#include "proofs/verify/run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The end of the word that starts at `at`, or NULL in a quote that its line does not close. */
static char *word_end(char *at) {
    if (*at != '"') {
        return at + strcspn(at, " \r\n");
    }
    at += 1 + strcspn(at + 1, "\"\n");
    return *at == '"' && strchr(" \r\n", at[1]) ? at + 1 : NULL;
}

/* Only counts while the file has no room for its words. */
static bool split(vf_file *file, size_t *words, size_t *lines) {
    bool line_start = true;
    *words = *lines = 0;
    for (char *at = file->text; *at;) {
        char *end = word_end(at);
        if (!end) {
            return vf_fail(VF_UNREADABLE, "a quote is not closed");
        }
        const char after = *end;
        if (end > at && file->words) {
            if (line_start) {
                file->starts[*lines] = *words;
            }
            file->words[*words] = at;
            *end = '\0';
        }
        *lines += end > at && line_start;
        *words += end > at;
        line_start = after == '\n';
        at = end + (after != '\0');
    }
    return true;
}

static bool line_is(const vf_file *file, size_t line, const char *first, const char *second) {
    const size_t start = file->starts[line];
    return file->starts[line + 1] == start + 2 && strcmp(file->words[start], first) == 0 &&
           (!second || strcmp(file->words[start + 1], second) == 0);
}

bool vf_file_read(vf_file *file, FILE *stream) {
    *file = (vf_file){0};
    errno = 0;
    const ssize_t length = getdelim(&file->text, &(size_t){0}, '\0', stream);
    if (length <= 0 || file->text[length - 1] == '\0') {
        return vf_fail(VF_UNREADABLE, "%s", errno ? strerror(errno) : "it is empty, or not text");
    }
    size_t words = 0;
    size_t lines = 0;
    if (!split(file, &words, &lines)) {
        return false;
    }
    file->words = vf_allocate(words, sizeof *file->words);
    file->starts = vf_allocate(lines + 1, sizeof *file->starts);
    split(file, &words, &lines);
    file->starts[lines] = words;
    if (lines == 0 || file->starts[0] != 0 || !line_is(file, 0, "exactodds-certificate", NULL)) {
        return vf_fail(VF_UNREADABLE, "it does not start as a certificate does");
    }
    file->version = line_is(file, 0, "exactodds-certificate", "1") ? 1 : 2;
    if (file->version == 2 && !line_is(file, 0, "exactodds-certificate", "2")) {
        return vf_fail(VF_UNREADABLE, "its version is not one that this verifier knows");
    }
    if (!line_is(file, lines - 1, "end", NULL)) {
        return vf_fail(VF_UNREADABLE, "it is cut short: the last line is not its end");
    }
    char count[sizeof "18446744073709551615"];
    file->steps = lines - 2;
    snprintf(count, sizeof count, "%zu", file->steps);
    memmove(file->starts, file->starts + 1, lines * sizeof *file->starts);
    return strcmp(file->words[words - 1], count) == 0 ||
           vf_fail(VF_INVALID, "it has %s steps, which is not the number at its end", count);
}

void vf_file_clear(vf_file *file) {
    free(file->text);
    free((void *)file->words);
    free(file->starts);
}

#include "tests/fuzz/support/fuzz.h"

#include "exact/unicode.h"

#include <stdlib.h>

enum { MOST_WATCHES = 3, MOST_OPENINGS = 4, STACK_BYTES = 4 << 20 };

static xo_context context;
static int watches;
static int openings;
static const xo_source *served;

void fuzz_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: required: %s\nlast failure: %s\n", file, line, condition,
            context.failure.message);
    abort();
}

/* A digit, or a point before one. */
static bool in_number(const uint8_t *data, size_t at, size_t size) {
    return at < size && (xo_is_digit(data[at]) ||
                         (data[at] == '.' && at + 1 < size && xo_is_digit(data[at + 1])));
}

size_t fuzz_mutate(uint8_t *data, size_t size, size_t most, unsigned seed,
                   const char *const *words) {
    size_t count = 1;
    while (words[count]) {
        count++;
    }
    const char *word = words[(size_t)rand_r(&seed) % count];
    const size_t length = strlen(word);
    size_t start = (size_t)rand_r(&seed) % (size + 1);
    while (start < size && !xo_is_digit(data[start])) {
        start++;
    }
    if (start == size || size + length > most || rand_r(&seed) % 2 == 0) {
        return LLVMFuzzerMutate(data, size, most);
    }
    while (start > 0 && xo_is_digit(data[start - 1])) {
        start--;
    }
    size_t end = start;
    while (in_number(data, end, size)) {
        end++;
    }
    memmove(data + start + length, data + end, size - end);
    memcpy(data + start, word, length); /* NOLINT(bugprone-not-null-terminated-result): bytes */
    return size + length - (end - start);
}

bool fuzz_input_read(fuzz_input *input, const uint8_t *data, size_t size) {
    xo_context *ctx = fuzz_begin(NULL);
    const char *at = (const char *)data;
    bool ok = true;
    *input = (fuzz_input){0};
    for (size_t i = 0; ok && i < FUZZ_PARTS; i++) {
        const char *feed = memchr(at, '\f', size);
        const size_t length = feed ? (size_t)(feed - at) : size;
        ok = xo_source_from_text(&input->parts[i], "input", at, length, ctx);
        at += length + (feed != NULL);
        size -= length + (feed != NULL);
    }
    fuzz_end(ok, &(xo_report){0});
    return ok;
}

void fuzz_input_clear(fuzz_input *input) {
    for (size_t i = 0; i < FUZZ_PARTS; i++) {
        xo_source_clear(&input->parts[i]);
    }
}

/* The input may name any file, so each one is served from the input. */
static bool serve_file(void *data, xo_text *bytes, const char *path, xo_context *ctx) {
    (void)data;
    (void)path;
    if (!served || openings++ >= MOST_OPENINGS) {
        return xo_fail(ctx, XO_INVALID, "there is no such file");
    }
    xo_text_append(bytes, served->text, served->length);
    return true;
}

static xo_file_status unknown_status(void *data, const char *path) {
    (void)data;
    (void)path;
    return (xo_file_status){0};
}

static const char *count_watches(void *data, const xo_progress *progress) {
    (void)data;
    (void)progress;
    return ++watches > MOST_WATCHES ? "enough work" : NULL;
}

xo_context *fuzz_begin(const xo_source *file) {
    static const xo_files files = {.read = serve_file, .status = unknown_status};
    xo_context_init(&context);
    context.files = &files;
    context.watcher = count_watches;
    context.stack_bytes = STACK_BYTES;
    watches = 0;
    openings = 0;
    served = file;
    return &context;
}

static bool is_text(const char *text) {
    xo_character character = xo_character_at(text);
    for (; character.code > 0; character = xo_character_at(text)) {
        text += character.length;
    }
    return character.code == 0;
}

static void check_failure(const xo_failure *failure) {
    if (!failure) {
        return;
    }
    context.failure = *failure;
    require(failure->status != XO_OK && failure->status != XO_IMPRECISE);
    require(failure->status != XO_LIMIT || strstr(failure->message, "limit"));
    require(*failure->message && is_text(failure->message) && is_text(failure->cure));
    require(is_text(failure->place.within));
    require(failure->place.line == 0 || is_text(failure->place.excerpt));
}

void fuzz_end(bool ok, xo_report *report) {
    check_failure(ok ? NULL : &context.failure);
    if (context.abandoned) {
        return; /* the guard has freed the report */
    }
    for (size_t i = 0; i < report->results.count; i++) {
        check_failure(report->results.items[i].problem);
    }
    for (size_t i = 0; i < report->claims.count; i++) {
        check_failure(report->claims.items[i].value.problem);
    }
    for (size_t i = 0; i < report->theorems.count; i++) {
        check_failure(report->theorems.items[i].problem);
    }
    for (size_t i = 0; i < report->problems.count; i++) {
        check_failure(&report->problems.items[i]);
    }
    xo_report_clear(report);
}

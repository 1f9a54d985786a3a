/* The verifier, on any text. The first and last lines are added where the text lacks the first, so
 * that a mutation need not keep the count of steps. */
#include "proofs/verify/report.h"
#include "proofs/verify/run.h"
#include "proofs/verify/session.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_TRIES = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static void write_certificate(FILE *stream, const uint8_t *data, size_t size) {
    const bool bare = size == 0 || data[0] != 'e';
    size_t steps = 0;
    for (size_t i = 0; i < size; i++) {
        steps += (i == 0 || data[i - 1] == '\n') && !strchr(" \r\n", data[i]);
    }
    fputs(bare ? "exactodds-certificate 1\n" : "", stream);
    fwrite(data, 1, size, stream);
    if (bare) {
        fprintf(stream, "\nend %zu\n", steps);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    write_certificate(stream, data, size);
    fclose(stream);
    stream = fmemopen(text, length, "r");
    vf_run.quick = true;
    vf_file file;
    if (vf_file_read(&file, stream) && vf_session_check(&file) &&
        freopen("/dev/null", "w", stdout)) {
        vf_print_report(&file, true);
    }
    vf_session_clear();
    vf_file_clear(&file);
    fclose(stream);
    free(text);
    return 0;
}

static bool is_space(uint8_t byte) {
    return byte == ' ' || byte == '\n';
}

/* The word around a random byte is from *start up to the result. */
static size_t pick_word(size_t *start, const uint8_t *data, size_t size, unsigned *seed) {
    size_t end = *start = (size_t)rand_r(seed) % size;
    while (*start > 0 && !is_space(data[*start - 1])) {
        --*start;
    }
    while (end < size && !is_space(data[end])) {
        end++;
    }
    return end;
}

/* A changed byte mostly breaks the format, and a changed number mostly makes its step false. So
 * this often puts a small or extreme number in place of one, or takes back a stated value. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    static const char *const NUMBERS[] = {"0",
                                          "1",
                                          "2",
                                          "3",
                                          "-1",
                                          "1/2",
                                          "-7/2",
                                          "200",
                                          "4000",
                                          "1000000",
                                          "-999999",
                                          "2147483647",
                                          "9223372036854775806",
                                          "1/1000000000000000000000",
                                          "999999999999/1000000000000",
                                          "1000000000000000000000000000000",
                                          "$1",
                                          "$2",
                                          "-$1",
                                          "$3"};
    for (int tries = size > 0 && rand_r(&seed) % 4 != 0 ? WORD_TRIES : 0; tries > 0; tries--) {
        size_t start = 0;
        const size_t end = pick_word(&start, data, size, &seed);
        if (end == start || start == 0 || data[start - 1] == '\n' ||
            !strchr("-$0123456789", data[start])) {
            continue;
        }
        const bool stated = start >= 2 && data[start - 2] == '=';
        const char *word =
            stated ? "9" : NUMBERS[(size_t)rand_r(&seed) % (sizeof NUMBERS / sizeof *NUMBERS)];
        const size_t length = strlen(word);
        if (size - (end - start) + length > room) {
            break;
        }
        memmove(data + start + length, data + end, size - end);
        memcpy(data + start, word, length); /* NOLINT(bugprone-not-null-terminated-result) */
        if (stated) {
            data[start - 2] = '~';
        }
        return size - (end - start) + length;
    }
    return LLVMFuzzerMutate(data, size, room);
}

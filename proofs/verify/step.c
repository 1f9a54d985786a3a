#include "proofs/verify/step.h"

#include "proofs/verify/run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* ---- Splitting the file into steps and words ------------------------------------------------- */

/* The end of the word that starts at `at`, or NULL in a quote that its line does not close. */
static char *word_end(char *at) {
    if (*at != '"') {
        return at + strcspn(at, " \r\n");
    }
    at += 1 + strcspn(at + 1, "\"\n");
    return *at == '"' && strchr(" \r\n", at[1]) ? at + 1 : NULL;
}

/* Counts the words and the lines that start a step. Once the file has its arrays, it fills them
 * too. */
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

/* ---- Reading the words of a step ------------------------------------------------------------- */

static const char DIGITS[] = "0123456789";

struct vf_current vf_current;

bool vf_require_order(const vf_number *a, bool strict, const vf_number *b, const char *what) {
    if (strict ? vf_below(a, b) : vf_at_most(a, b)) {
        return true;
    }
    return (strict ? vf_at_most(b, a) : vf_below(b, a))
               ? vf_fail(VF_INVALID, "%s", what)
               : vf_fail(VF_IMPRECISE, "the bounds do not rule out that %s", what);
}

size_t vf_words_left(void) {
    return (size_t)(vf_current.end - vf_current.next);
}

const char *vf_word(void) {
    return vf_words_left() > 0 || vf_fail(VF_UNREADABLE, "it ends too soon") ? *vf_current.next++
                                                                             : NULL;
}

bool vf_accept(const char *word) {
    const bool found = vf_words_left() > 0 && strcmp(*vf_current.next, word) == 0;
    vf_current.next += found;
    return found;
}

bool vf_expect(const char *word) {
    return vf_accept(word) || vf_fail(VF_UNREADABLE, "it lacks the word %s", word);
}

/* The end of a whole number, or NULL if the text does not start with one. */
static const char *after_whole(const char *text) {
    text += *text == '-';
    return strspn(text, DIGITS) > 0 ? text + strspn(text, DIGITS) : NULL;
}

bool vf_whole(long *out, long least, long most) {
    const char *word = vf_word();
    const char *end = word ? after_whole(word) : NULL;
    if (!end || *end) {
        return word && vf_fail(VF_UNREADABLE, "%.40s is not a whole number", word);
    }
    errno = 0;
    *out = strtol(word, NULL, 10);
    return (errno == 0 && *out >= least && *out <= most) ||
           vf_fail(VF_INVALID, "%.40s is not from %ld to %ld", word, least, most);
}

bool vf_fraction(mpq_t out) {
    const char *word = vf_word();
    const char *end = word ? after_whole(word) : NULL;
    if (end && *end == '/' && end[1] >= '1' && end[1] <= '9') {
        end = after_whole(end + 1);
    }
    if (!end || *end) {
        return word && vf_fail(VF_UNREADABLE, "%.40s is not a fraction", word);
    }
    mpq_set_str(out, word, 10);
    mpq_canonicalize(out);
    return true;
}

vf_step *vf_step_named(const char *word) {
    word += *word == '-';
    const char *end = *word == '$' ? after_whole(word + 1) : NULL;
    const long id = end && !*end ? strtol(word + 1, NULL, 10) : 0;
    size_t low = 0;
    for (size_t high = vf_current.count - 1; low < high;) {
        const size_t middle = low + (high - low) / 2;
        *(vf_current.steps[middle].id < id ? &low : &high) =
            middle + (vf_current.steps[middle].id < id);
    }
    const bool found = low + 1 < vf_current.count && vf_current.steps[low].id == id;
    return found ? &vf_current.steps[low] : NULL;
}

static const vf_step *find(const char *word) {
    const vf_step *step = word && *word == '$' ? vf_step_named(word) : NULL;
    if (word && !step) {
        vf_set_failure(VF_INVALID, "%.40s does not name an earlier step", word);
    }
    return step;
}

const vf_step *vf_reference(const char *kind) {
    const vf_step *step = find(vf_word());
    return step && (!kind || strcmp(step->kind, kind) == 0 ||
                    vf_fail(VF_INVALID, "step %ld is not of the kind %s", step->id, kind))
               ? step
               : NULL;
}

bool vf_operand(vf_number *out) {
    if (vf_words_left() == 0 || !strchr(*vf_current.next, '$')) {
        out->exact = true;
        return vf_fraction(out->fraction);
    }
    const char *word = *vf_current.next++;
    const vf_step *step = find(word + (*word == '-'));
    if (!step || !vf_require(step->type == VF_NUMBER, "an operand is not a number")) {
        return false;
    }
    (*word == '-' ? vf_neg : vf_set)(out, &step->value);
    return true;
}

bool vf_whole_operand(vf_number *out, const char *what) {
    return vf_operand(out) &&
           (out->exact || vf_fail(VF_UNCHECKED, "a whole number is not known exactly")) &&
           vf_require(vf_is_whole(out), what);
}

bool vf_operands(vf_number **out, size_t *count) {
    bool ok = vf_expect("[");
    *count = 0;
    while (ok && *count < vf_words_left() && strcmp(vf_current.next[*count], "]") != 0) {
        ++*count;
    }
    *out = vf_numbers_new(*count);
    for (size_t i = 0; ok && i < *count; i++) {
        ok = vf_operand(&(*out)[i]);
    }
    return ok && vf_expect("]");
}

bool vf_relation(unsigned *out) {
    static const char *const SIGNS[] = {"<", "==", "<=", ">", "!=", ">="};
    for (*out = 1; *out <= sizeof SIGNS / sizeof *SIGNS; ++*out) {
        if (vf_accept(SIGNS[*out - 1])) {
            return true;
        }
    }
    return vf_fail(VF_UNREADABLE, "it has no relation");
}

const vf_step *vf_truth_reference(void) {
    const vf_step *step = vf_reference(NULL);
    return step && vf_require(step->type == VF_TRUTH, "a step is named that is no truth value")
               ? step
               : NULL;
}

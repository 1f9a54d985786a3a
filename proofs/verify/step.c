#include "proofs/verify/step.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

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

void vf_describe(vf_step *step, const char *format, ...) {
    char words[VF_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(words, sizeof words, format, arguments) >= VF_MESSAGE_BYTES) {
        memcpy(words + sizeof words - sizeof "...", "...", sizeof "...");
    }
    va_end(arguments);
    free(step->words);
    step->words = memcpy(vf_allocate(strlen(words) + 1, 1), words, strlen(words) + 1);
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

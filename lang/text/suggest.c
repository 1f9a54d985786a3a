#include "lang/text/suggest.h"

#include "exact/unicode.h"

#include <string.h>
#include <utf8proc.h>

enum { MOST_CHARACTERS = 48 };

/* The least length at which a word stays itself with one letter more or less, with one changed, and
 * after two slips. Shorter ones become other words: pmf and ppf, sin and min, mean and median. */
enum { LENGTH_FOR_A_GAP = 3, LENGTH_FOR_A_CHANGE = 4, LENGTH_FOR_TWO_SLIPS = 7 };

typedef struct {
    int32_t codes[MOST_CHARACTERS];
    size_t length;
} word;

static word lower_case(const char *text) {
    word result = {0};
    while (*text && result.length < MOST_CHARACTERS) {
        const xo_character character = xo_plain_character_at(text);
        result.codes[result.length++] = utf8proc_tolower(character.code);
        text += character.length;
    }
    return result;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours each count one. */
static size_t edit_distance(const word *a, const word *b) {
    size_t table[MOST_CHARACTERS + 1][MOST_CHARACTERS + 1] = {{0}};
    for (size_t i = 0; i <= a->length; i++) {
        for (size_t j = 0; j <= b->length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = smaller(smaller(table[i - 1][j], table[i][j - 1]) + 1,
                               table[i - 1][j - 1] + (a->codes[i - 1] != b->codes[j - 1]));
            }
            if (i > 1 && j > 1 && a->codes[i - 1] == b->codes[j - 2] &&
                a->codes[i - 2] == b->codes[j - 1]) {
                best = smaller(best, table[i - 2][j - 2] + 1);
            }
            table[i][j] = best;
        }
    }
    return table[a->length][b->length];
}

static bool separates(int32_t code) {
    return code == '_' || code == '-' || code == ' ';
}

static word part(const word *whole, size_t start, size_t end) {
    word result = {.length = end - start};
    memcpy(result.codes, whole->codes + start, result.length * sizeof *result.codes);
    return result;
}

/* A shared part, as in norm_cdf and geom_cdf, does not make two names alike. */
static void drop_shared_parts(word *a, word *b) {
    const size_t shorter = smaller(a->length, b->length);
    size_t head = 0;
    for (size_t i = 0; i < shorter && a->codes[i] == b->codes[i]; i++) {
        head = separates(a->codes[i]) ? i + 1 : head;
    }
    size_t tail = 0;
    for (size_t i = 1; head + i <= shorter && a->codes[a->length - i] == b->codes[b->length - i];
         i++) {
        tail = separates(a->codes[a->length - i]) ? i : tail;
    }
    *a = part(a, head, a->length - tail);
    *b = part(b, head, b->length - tail);
}

/* A wide character, such as a kanji, says as much as two letters. */
static size_t letter_count(const word *w) {
    size_t count = 0;
    for (size_t i = 0; i < w->length; i++) {
        count += utf8proc_charwidth(w->codes[i]) > 1 ? 2 : 1;
    }
    return count;
}

static size_t changed_count(const word *a, const word *b) {
    size_t count = 0;
    for (size_t i = 0; i < a->length; i++) {
        count += a->codes[i] != b->codes[i];
    }
    return count;
}

static bool is_slip(word a, word b, size_t distance) {
    drop_shared_parts(&a, &b);
    const size_t shorter = smaller(letter_count(&a), letter_count(&b));
    if (distance != 1) {
        return distance == 0 || (distance == 2 && shorter >= LENGTH_FOR_TWO_SLIPS);
    }
    if (a.length != b.length) {
        return shorter + 1 >= LENGTH_FOR_A_GAP;
    }
    return changed_count(&a, &b) == 2 /* a swap */ || shorter >= LENGTH_FOR_A_CHANGE;
}

void xo_suggestion_offer(xo_suggestion *suggestion, const char *known) {
    const word typed = lower_case(suggestion->typed);
    const word candidate = lower_case(known);
    const size_t distance = edit_distance(&typed, &candidate);
    if (is_slip(typed, candidate, distance) &&
        (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}

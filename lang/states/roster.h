/* Numbers for things that have a head and exact arguments, such as states and choices. Each is
 * packed into a few words, so that millions fit. */
#ifndef XO_LANG_STATES_ROSTER_H
#define XO_LANG_STATES_ROSTER_H

#include "lang/eval/value.h"

/* A zeroed one is empty. */
typedef struct {
    XO_ARRAY(uint32_t) words; /* for each member: its head, its argument count, its arguments */
    XO_ARRAY(size_t) starts;
    xo_index index;
    XO_ARRAY(xo_value) large; /* the arguments that do not fit in a word */
    xo_index large_index;
    long long bits;     /* of those, with a word for each item of a list */
    slong longest_bits; /* of the numbers in them */
} xo_roster;

void xo_roster_clear(xo_roster *roster);

/* The member's number, counting from 0 in the order of adding. A new one is added when `add` is
 * set, and is XO_ABSENT otherwise. `arguments` may be NULL. */
uint32_t xo_roster_number(xo_roster *roster, uint32_t head, const xo_list *arguments, bool add);

static inline uint32_t xo_roster_count(const xo_roster *roster) {
    return (uint32_t)roster->starts.count;
}

static inline uint32_t xo_roster_head(const xo_roster *roster, uint32_t member) {
    return roster->words.items[roster->starts.items[member]];
}

/* Gives each of the member's arguments to an empty value. */
void xo_roster_arguments(xo_value *out, const xo_roster *roster, uint32_t member);

/* Appends name(arguments). */
void xo_roster_write(xo_text *text, const xo_roster *roster, uint32_t member, const char *name);

#endif

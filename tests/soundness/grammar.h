/* Random sheets, written out from the rules in tests/soundness/sheets/.
 *
 *   @name        starts a rule. A line that starts with | starts one of its forms, and an indented
 *                line goes on with the form. Any other line is a comment.
 *   $name        a random form of that rule; its first form when the nesting is deep
 *   $(1..9)      a random whole number
 *   $[name 2..5] that many forms of the rule, with commas between them
 *
 * A rule whose name starts with sheet_ is a subject: each of its forms is a whole sheet. */
#ifndef TESTS_SOUNDNESS_GRAMMAR_H
#define TESTS_SOUNDNESS_GRAMMAR_H

#include "exact/containers.h"

typedef struct {
    char *name;
    XO_ARRAY(xo_text) forms;
} grammar_rule;

/* A zeroed one is empty. A mistake in the rules ends the program. */
typedef struct {
    XO_ARRAY(grammar_rule) rules;
    XO_ARRAY(size_t) subjects; /* positions in `rules` */
} grammar;

void grammar_read_folder(grammar *self, const char *folder);
void grammar_clear(grammar *self);

/* The same seed gives the same text on every machine. */
void grammar_write(xo_text *out, const grammar *self, const grammar_rule *rule, uint64_t *seed);

/* A whole number in low..high, which moves the seed on. */
slong seeded_between(uint64_t *seed, slong low, slong high);

#endif

/* Checked steps in plain words. All comes from the words that their rules read, and a label is
 * never part of a description. With `whole`, no long list or number is cut short. */
#ifndef VF_DESCRIBE_H
#define VF_DESCRIBE_H

#include "proofs/verify/step.h"

/* Without a line break at the end. With `whole`, chains and policies go on over more lines. */
void vf_print_step(const vf_step *step, bool whole);

/* A word that is quoted text, in quotes that nothing in it can close. */
void vf_print_label(const char *word, bool whole);

/* Escapes each byte that is not UTF-8, and each character that is invisible or steers a display. */
void vf_print_text(FILE *out, const char *text, size_t length);

#endif

/* One sheet, run in every way that must agree.
 *
 * Its first statement shows the value under trial. A result named `other` is the same value by a
 * second method. Tables, claims and proofs may follow. */
#ifndef TESTS_SOUNDNESS_TRIAL_H
#define TESTS_SOUNDNESS_TRIAL_H

#include "exact/context.h"

typedef enum {
    CHECK_DIGITS,      /* 12 digits, and a random grid, are the rounding of 200 digits */
    CHECK_OTHER,       /* the second method gives the same 200 digits */
    CHECK_BALL,        /* a ball, made with few fractions allowed, holds the value */
    CHECK_THREADS,     /* one thread and two give the same report */
    CHECK_CERTIFICATE, /* the verifier accepts it */
    CHECK_COUNT,
} check_kind;

typedef struct {
    bool passed[CHECK_COUNT];     /* neither passed nor at fault: it could not be made */
    char fault[XO_MESSAGE_BYTES]; /* empty when there is none */
    char gap[XO_MESSAGE_BYTES];   /* why a check could not be made, or empty */
} trial_outcome;

void try_sheet(trial_outcome *outcome, const char *sheet, uint64_t seed);

#endif

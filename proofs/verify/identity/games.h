/* Definitions that are said to be the mean total of a game
 * (docs/reference/certificates/induction.md). */
#ifndef VF_IDENTITY_GAMES_H
#define VF_IDENTITY_GAMES_H

#include "proofs/verify/identity/evaluate.h"

/* Whether each is the only solution of its equation. `prove` shows the statement, which this puts
 * each obligation in the place of. A failure leaves its reason in `obstacle`. */
bool games_hold(bool (*prove)(void));

#endif

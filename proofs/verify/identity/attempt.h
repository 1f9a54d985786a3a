/* Attempts that may be given up at any depth, with the work and the memory that they use. */
#ifndef VF_ATTEMPT_H
#define VF_ATTEMPT_H

#include "proofs/verify/number.h"

/* give_up returns to the innermost `attempt`, which is then false and leaves the reason in
 * `obstacle`. Past the work limit it returns to the outermost, where the count began. */
_Noreturn void give_up(const char *reason);
bool attempt(void (*task)(void *), void *argument);
extern const char *obstacle;

/* Work is counted in bytes allocated, or the like. */
void poly_spend(size_t amount);

/* Zeroed memory, which counts as work and lasts until release_memory. */
void *poly_allocate(size_t count, size_t size);
mpq_ptr poly_new_fraction(void);
void release_memory(void);

#endif

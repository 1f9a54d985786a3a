/* The allocator of FLINT and GMP. Both abort when memory runs out, unless it ends the run first. */
#ifndef XO_CLI_MEMORY_H
#define XO_CLI_MEMORY_H

/* Comes before any use of either library. */
void xo_memory_install(void);

void xo_memory_set_limit(double bytes);

/* Ends the run: the system has refused memory. */
_Noreturn void xo_memory_exhausted(void);

#endif

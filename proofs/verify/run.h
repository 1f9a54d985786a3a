/* What one run has: its failure, its limits and its memory. A function that can fail returns false
 * after vf_fail. */
#ifndef VF_RUN_H
#define VF_RUN_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    VF_VALID,
    VF_INVALID,    /* it states something false, or its witness does not show it */
    VF_UNREADABLE, /* it breaks the format */
    VF_UNCHECKED,  /* this verifier cannot do it, or not within its limits */
    VF_IMPRECISE,  /* all is checked again at a higher precision, a few times */
} vf_status;

enum { VF_MESSAGE_BYTES = 400 };

extern struct vf_run {
    bool quick; /* every limit is lower */
    vf_status status;
    char message[VF_MESSAGE_BYTES];
} vf_run;

#define vf_fail(status, ...) (vf_set_failure(status, __VA_ARGS__), false)
__attribute__((format(printf, 2, 3))) void vf_set_failure(vf_status status, const char *format,
                                                          ...);

/* A limit of work or of length, as it holds in this run. */
double vf_limit(double usual);

/* The most bits that a step may aim for. */
long vf_most_accuracy(void);

/* Gives the memory back; the verifier exits 3 if it is NULL. */
void *vf_checked(void *memory);

/* Checked and zeroed, for free(). */
void *vf_allocate(size_t count, size_t size);

#endif

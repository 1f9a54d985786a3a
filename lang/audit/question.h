/* What an audit is asked to check. */
#ifndef XO_LANG_AUDIT_QUESTION_H
#define XO_LANG_AUDIT_QUESTION_H

#include <stddef.h>

typedef struct {
    const char *path;
    const char *const *checks; /* each COLUMN = FORMULA; at least one */
    size_t check_count;
    /* For a two-way table, which has one check, the names of its two variables; else NULL. */
    const char *down;
    const char *across;
} xo_audit;

#endif

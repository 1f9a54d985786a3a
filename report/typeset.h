/* A formula, as a result has it, set as mathematics. */
#ifndef XO_REPORT_TYPESET_H
#define XO_REPORT_TYPESET_H

#include "exact/containers.h"

typedef struct {
    const char *fraction[3]; /* before the top, between it and the bottom, and after that */
    const char *power[2];    /* around an exponent */
    const char *times;
    const char *minus;
    const char *space; /* where a line of the source may end */
    void (*add_name)(xo_text *out, const char *name);
} xo_typesetting;

/* A quotient that is too long for one line keeps its slash, so that it can break. */
void xo_typeset(xo_text *out, const char *formula, const xo_typesetting *style);

#endif

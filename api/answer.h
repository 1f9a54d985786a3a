/* A report turned into a tree of strings, which needs no FLINT to read. */
#ifndef XO_API_ANSWER_H
#define XO_API_ANSWER_H

#include "report/report.h"

#include <exactodds/exactodds.h>

/* A zeroed one is an empty list. */
struct xo_answer {
    char *fields[XO_ANSWER_GUESS + 1];
    bool truth;
    int line;
    int column;
    XO_ARRAY(xo_answer) items;
};

typedef struct {
    xo_answer results;
    xo_answer claims;
    xo_answer proofs;
    xo_answer tables;
} xo_findings;

/* A failure as an answer that points into it, so that telling one needs no memory. */
typedef struct {
    xo_answer answer;
    xo_failure failure;
    char message[XO_MESSAGE_BYTES + sizeof ", " + XO_EXCERPT_BYTES];
} xo_diagnostic;

void xo_diagnostic_set(xo_diagnostic *diagnostic, const xo_failure *problem);

void xo_findings_clear(xo_findings *findings);

/* The findings are empty before. */
void xo_findings_fill(xo_findings *findings, const xo_report *report);

#endif

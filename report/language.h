/* The product's words in another language. They are written in English and translated on their way
 * out, by the catalogues in messages/. What a catalogue lacks stays in English. */
#ifndef XO_REPORT_LANGUAGE_H
#define XO_REPORT_LANGUAGE_H

#include "report/report.h"

typedef struct xo_language {
    const char *name; /* such as "ja" */
    const char *catalogue;
} xo_language;

/* Ends in one with no name. English is none of them, but a NULL pointer. */
extern const xo_language xo_languages[];

typedef struct {
    char text[XO_MESSAGE_BYTES];
} xo_phrase;

/* A short text of the product's own. */
XO_PRINTF(2) xo_phrase xo_say(const xo_language *language, const char *format, ...);

void xo_translate_failure(xo_failure *failure, const xo_language *language);

/* Its reasons and problems; with `names`, also the names of results and the words in tables, which
 * must then be the product's and not a sheet's. */
void xo_translate_report(xo_report *report, const xo_language *language, bool names);

#endif

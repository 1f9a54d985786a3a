/* The formats of a report. A new one is a file in this folder and a line in formats.c. */
#ifndef XO_CLI_FORMATS_FORMATS_H
#define XO_CLI_FORMATS_FORMATS_H

#include "cli/request/request.h"

/* The first is the default; ends in NULL. */
extern const xo_format *const xo_formats[];

/* "text, json", for xo_free. */
char *xo_format_names(void);

#endif

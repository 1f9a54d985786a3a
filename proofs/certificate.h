/* The text of a certificate; docs/reference/certificates.md is its format. */
#ifndef XO_PROOFS_CERTIFICATE_H
#define XO_PROOFS_CERTIFICATE_H

#include "numeric/trace.h"

/* Appends the conclusions, the comparisons that steered the work, and every step that they rest
 * on, out of the trace. */
void xo_certificate_write(xo_text *text, const xo_step *conclusions, size_t count,
                          const xo_trace *trace);

#endif

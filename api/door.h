/* The one way into the library: a request and a host go in, and a report comes out. */
#ifndef XO_API_DOOR_H
#define XO_API_DOOR_H

#include "api/answer.h"
#include "api/host.h"
#include "api/request.h"

typedef struct {
    xo_request defaults;         /* which the words change; it owns nothing */
    const char *const *words;    /* of a command line; ends in NULL */
    const char *const *settings; /* NULL, or more values of --set, ending in NULL */
    bool writes;                 /* the report and the messages go to the host's streams */
    bool hides_source;           /* the caller never saw the sheet, so nothing points into it */
} xo_invocation;

/* Carries out the invocation in a guard, with the stack of `ctx`. It fails if anything is
 * undecided. The findings are empty before, and stay so if the report is streamed to the host. */
bool xo_serve(xo_findings *findings, xo_calc_exit *exit_status, const xo_invocation *invocation,
              xo_host *host, xo_context *ctx);

#endif

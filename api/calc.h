/* The calculator behind the public handle. */
#ifndef XO_API_CALC_H
#define XO_API_CALC_H

#include "api/door.h"

struct xo_calc {
    xo_context ctx;      /* has the failure of the latest call */
    xo_request defaults; /* the options */
    xo_host host;
    xo_findings findings;
    xo_diagnostic diagnostic;
    xo_calc_exit exit_status;
};

/* Ends a public call: unless it is ok, the context's failure becomes the diagnostic. */
xo_calc_status xo_calc_conclude(xo_calc *calc, bool ok);

/* Runs a sheet that the library wrote, if writing it went well, and clears it. */
xo_calc_status xo_calc_run_written(xo_calc *calc, xo_text *sheet, bool written);

/* Runs a sheet and writes its report, as a command does. */
xo_calc_status xo_calc_write_sheet(xo_calc *calc, const char *sheet);

#endif

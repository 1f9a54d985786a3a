/* The chances of a PRISM command, proved to be a distribution. */
#ifndef XO_LANG_PRISM_CHANCES_H
#define XO_LANG_PRISM_CHANCES_H

#include "lang/prism/machine.h"

/* Gives that of each update in the machine's state. Each is an exact 0 or is above 0, and their sum
 * is exactly 1. */
bool xo_pm_find_chances(xo_number_id *chances, const xo_pm_command *command,
                        xo_pm_machine *machine);

#endif

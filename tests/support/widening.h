/* Checking that a function of inexact arguments holds its value at a point within them. */
#ifndef TESTS_SUPPORT_WIDENING_H
#define TESTS_SUPPORT_WIDENING_H

#include "tests/support/test.h"

enum { MOST_WIDENED = 4 };

typedef bool (*widened_function)(xo_number *out, const xo_number *arguments, int which);

/* Evaluates function number `which` at the exact arguments, and again with some replaced by bounds
 * of any width that hold them. The second result must hold the first, or be imprecise. Gives
 * whether there were two results to compare. */
bool check_widened(widened_function function, int which, const xo_number *arguments);

#endif

/* Times calls of the public library in one process. Prints a name and seconds on each line. Given
 * an expression and digits, it times that one call, and the name is its result. */
#include <exactodds/exactodds.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { REPEATS = 1000 };

static double now(void) {
    struct timespec at;
    clock_gettime(CLOCK_MONOTONIC, &at);
    return (double)at.tv_sec + (double)at.tv_nsec * 1e-9;
}

static bool gives(const xo_calc *calc, xo_calc_status status, const char *decimal) {
    return status == XO_CALC_OK &&
           strcmp(xo_answer_get(xo_calc_result(calc), XO_ANSWER_DECIMAL), decimal) == 0;
}

static bool eval(xo_calc *calc) {
    return gives(calc, xo_calc_eval(calc, "1/4 + 1/8", NULL), "0.375");
}

static bool tail(xo_calc *calc) {
    const char *const parameters[] = {"10000", "1/2"};
    return gives(calc, xo_calc_tail(calc, XO_CALC_BINOMIAL, XO_CALC_AT_MOST, "5000", parameters, 2),
                 "0.503989323070");
}

static bool icm(xo_calc *calc) {
    const char *const stacks[] = {"5000", "3000", "2000"};
    const char *const payouts[] = {"50", "30", "20"};
    return xo_calc_icm(calc, stacks, 3, payouts, 3) == XO_CALC_OK;
}

static bool command(xo_calc *calc) {
    return xo_calc_command(calc, (const char *[]){"eval", "1/3", NULL}, NULL) == XO_CALC_OK;
}

static bool time_call(const char *name, bool (*call)(xo_calc *calc), xo_calc *calc) {
    const double began = now();
    bool ok = true;
    for (int i = 0; ok && i < REPEATS; i++) {
        ok = call(calc);
    }
    printf("`%s`\t%g\n", name, (now() - began) / REPEATS);
    return ok;
}

/* Each state is left with chance 1/2, so play takes two steps for each. */
static bool time_chain(size_t states, xo_calc *calc) {
    const double began = now();
    xo_markov *chain = xo_markov_new();
    bool ok = true;
    for (size_t i = 0; ok && i < states; i++) {
        ok = xo_markov_add(chain, i, i + 1, "1/2", "1", calc) == XO_CALC_OK &&
             xo_markov_add(chain, i, i, "1/2", "1", calc) == XO_CALC_OK;
    }
    ok = ok && xo_calc_mean(calc, chain, 0) == XO_CALC_OK &&
         strtoul(xo_answer_get(xo_calc_result(calc), XO_ANSWER_DECIMAL), NULL, 10) == 2 * states;
    xo_markov_free(chain);
    printf("`xo_markov_add` and `xo_calc_mean`, %zu states\t%g\n", states, now() - began);
    return ok;
}

static bool time_expression(const char *expression, const char *digits, xo_calc *calc) {
    bool ok = eval(calc) && xo_calc_set_digits(calc, (int)strtol(digits, NULL, 10)) == XO_CALC_OK;
    const double began = now();
    ok = ok && xo_calc_eval(calc, expression, NULL) == XO_CALC_OK;
    printf("%s\t%g\n", ok ? xo_answer_get(xo_calc_result(calc), XO_ANSWER_DECIMAL) : "nan",
           now() - began);
    return ok;
}

int main(int count, char **words) {
    xo_calc *calc = xo_calc_new();
    const bool ok = count == 3
                        ? time_expression(words[1], words[2], calc)
                        : time_call("xo_calc_eval", eval, calc) &&
                              time_call("xo_calc_tail", tail, calc) &&
                              time_call("xo_calc_icm", icm, calc) &&
                              time_call("xo_calc_command", command, calc) && time_chain(10, calc) &&
                              time_chain(10000, calc) && time_chain(100000, calc);
    xo_calc_free(calc);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

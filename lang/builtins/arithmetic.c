#include "lang/builtins/catalogue.h"

#include "lang/machine/machine.h"
#include "numeric/functions.h"

static bool apply_round(const xo_call *call) {
    const xo_number *given = xo_call_number(call, 1);
    slong places = 0;
    return (!given || xo_require_between(&places, given, -XO_MOST_DIGITS, XO_MOST_DIGITS,
                                         "the number of places", call->ctx)) &&
           xo_number_round_to(xo_value_make_number(call->result), xo_call_number(call, 0), places,
                              call->ctx);
}

static bool apply_log(const xo_call *call) {
    xo_number *out = xo_value_make_number(call->result);
    const xo_number *base = xo_call_number(call, 1);
    return base ? xo_number_log_base(out, xo_call_number(call, 0), base, call->ctx)
                : xo_number_log(out, xo_call_number(call, 0), call->ctx);
}

static xo_word integer_abs(slong x, slong unused) {
    (void)unused;
    return FLINT_ABS(x);
}

static xo_word integer_itself(slong x, slong unused) {
    (void)unused;
    return x;
}

static xo_word integer_mod(slong a, slong b) {
    if (b == 0) {
        return XO_BOXED;
    }
    const slong rest = a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static const xo_builtin BUILTINS[] = {
    {.name = "abs",
     .parameters = {{.name = "x"}},
     .symbolic = XO_EXPR_ABS,
     .help = "The size of x, without its sign.",
     .example = "claim abs(-3/4) == 3/4",
     .records = true,
     .growth = XO_GROWS_UP_TO_FIRST,
     .of_one = xo_number_abs,
     .of_integers = integer_abs},
    {.name = "floor",
     .parameters = {{.name = "x"}},
     .help = "The greatest whole number that is at most x.",
     .example = "claim floor(-2.5) == -3",
     .records = true,
     .growth = XO_GROWS_AS_ROUNDING,
     .of_one = xo_number_floor,
     .of_integers = integer_itself},
    {.name = "ceil",
     .parameters = {{.name = "x"}},
     .help = "The least whole number that is at least x.",
     .example = "claim ceil(2.1) == 3",
     .records = true,
     .growth = XO_GROWS_AS_ROUNDING,
     .of_one = xo_number_ceil,
     .of_integers = integer_itself},
    {.name = "round",
     .parameters = {{.name = "x"}, {.name = "places", .optional = true}},
     .help = "x rounded to a whole number, or to decimal places. A tie goes away from zero.",
     .example = "claim round(-2.5) == -3 and round(pi, 2) == 3.14",
     .records = true,
     .growth = XO_GROWS_AS_ROUNDING,
     .apply = apply_round},
    {.name = "mod",
     .parameters = {{.name = "a"}, {.name = "b"}},
     .help = "The remainder of a divided by b, which has the sign of b.",
     .example = "claim mod(-1, 6) == 5",
     .records = true,
     .growth = XO_GROWS_UP_TO_SECOND,
     .of_two = xo_number_mod,
     .of_integers = integer_mod},
    {.name = "sqrt",
     .parameters = {{.name = "x"}},
     .symbolic = XO_EXPR_SQRT,
     .help = "The square root, exact when it is a fraction.",
     .example = "claim sqrt(4/9) == 2/3",
     .records = true,
     .growth = XO_GROWS_AS_ROOT,
     .of_one = xo_number_sqrt},
    {.name = "exp",
     .parameters = {{.name = "x"}},
     .symbolic = XO_EXPR_EXP,
     .help = "e to the power x.",
     .example = "claim 1 - exp(-1) ~ 63.2%",
     .records = true,
     .growth = XO_GROWS_AS_EXP,
     .of_one = xo_number_exp},
    {.name = "log",
     .parameters = {{.name = "x"}, {.name = "base", .optional = true}},
     .help = "The natural logarithm, or the logarithm to a base.",
     .example = "claim log(2) ~ 0.693147\nclaim log(8, 2) == 3",
     .records = true,
     .growth = XO_GROWS_AS_LOG,
     .apply = apply_log},
    {.name = "factorial",
     .parameters = {{.name = "n"}},
     .symbolic = XO_EXPR_FACTORIAL,
     .help = "1 * 2 * ... * n, for a whole n.",
     .example = "claim factorial(5) == 120",
     .records = true,
     .of_one = xo_number_factorial},
    {.name = "binomial",
     .parameters = {{.name = "n"}, {.name = "k"}},
     .symbolic = XO_EXPR_BINOMIAL,
     .help = "The ways to choose k of n. k is whole, and n may be any number.",
     .example = "claim binomial(52, 5) == 2598960",
     .records = true,
     .of_two = xo_number_binomial},
    {.name = "pi",
     .help = "The ratio of a circle's circumference to its diameter.",
     .example = "claim pi ~ 3.14159",
     .records = true,
     .of_none = xo_number_pi},
};

const xo_builtin_group xo_arithmetic_builtins = {"Arithmetic", BUILTINS, XO_COUNT(BUILTINS)};

/* Trigonometric, hyperbolic and special functions. */
#include "lang/builtins/catalogue.h"

#include "numeric/special.h"

#define SPECIALS(X)                                                                                \
    X(sin, XO_OP_SIN, "The sine of x radians.", "sin(pi / 6) == 1/2")                              \
    X(cos, XO_OP_COS, "The cosine of x radians.", "cos(1) ~ 0.5403")                               \
    X(tan, XO_OP_TAN, "The tangent of x radians.", "tan(1) ~ 1.5574")                              \
    X(asin, XO_OP_ASIN, "The angle from -pi/2 to pi/2 whose sine is x.", "asin(1/2) ~ 0.5236")     \
    X(acos, XO_OP_ACOS, "The angle from 0 to pi whose cosine is x.", "acos(1) == 0")               \
    X(atan, XO_OP_ATAN, "The angle between -pi/2 and pi/2 whose tangent is x.",                    \
      "4 * atan(1) == pi")                                                                         \
    X(sinh, XO_OP_SINH, "The hyperbolic sine.", "sinh(1) ~ 1.1752")                                \
    X(cosh, XO_OP_COSH, "The hyperbolic cosine.", "cosh(0) == 1")                                  \
    X(tanh, XO_OP_TANH, "The hyperbolic tangent.", "tanh(1) ~ 0.7616")                             \
    X(gamma, XO_OP_GAMMA, "The gamma function, which is factorial(x - 1) for a whole x above 0.",  \
      "gamma(5) == 24 and gamma(1/2)^2 == pi")                                                     \
    X(loggamma, XO_OP_LOGGAMMA, "The logarithm of gamma(x), for an x above 0.",                    \
      "loggamma(100) ~ 359.134")                                                                   \
    X(digamma, XO_OP_DIGAMMA, "The derivative of loggamma. Euler's constant is -digamma(1).",      \
      "-digamma(1) ~ 0.5772156649")                                                                \
    X(zeta, XO_OP_ZETA, "Riemann's zeta function, for any x but 1.",                               \
      "zeta(3) ~ 1.2020569\nclaim zeta(-1) == -1/12")                                              \
    X(erf, XO_OP_ERF, "The error function.", "erf(1) ~ 0.8427")                                    \
    X(erfc, XO_OP_ERFC, "1 - erf(x).", "erfc(10) ~ 2.088e-45")

#define DEFINE(function, kind, words, claim)                                                       \
    static bool apply_##function(xo_number *out, const xo_number *x, xo_context *ctx) {            \
        return xo_number_special(out, kind, x, ctx);                                               \
    }
SPECIALS(DEFINE)

#define RECORD(function, kind, words, claim)                                                       \
    {.name = #function,                                                                            \
     .parameters = {{.name = "x"}},                                                                \
     .help = (words),                                                                              \
     .example = "claim " claim,                                                                    \
     .records = true,                                                                              \
     .of_one = apply_##function},

static const xo_builtin BUILTINS[] = {
    SPECIALS(RECORD){.name = "harmonic",
                     .parameters = {{.name = "n"}},
                     .help = "1 + 1/2 + ... + 1/n. For any other n above -1, it is digamma(n + 1) "
                             "- digamma(1).",
                     .example = "claim harmonic(4) == 25/12",
                     .records = true,
                     .of_one = xo_number_harmonic},
};

const xo_builtin_group xo_special_builtins = {"Special functions", BUILTINS, XO_COUNT(BUILTINS)};

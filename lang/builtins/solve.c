#include "lang/builtins/catalogue.h"

#include "lang/machine/machine.h"
#include "lang/solve/solve.h"

static bool apply_solve(const xo_call *call) {
    return xo_solve(xo_value_make_number(call->result), call->node->children[0], call->frame);
}

static const xo_builtin BUILTINS[] = {
    {.name = "solve",
     .parameters = {{.name = "left == right for x in a..b", .kind = XO_TAKES_EQUATION}},
     .help = "A root between a and b, where the two sides are in opposite order. If x is not "
             "written in the equation, it replaces the sheet's own x wherever that is used.",
     .example = "claim solve(1 - (349/350)^n == 64% for n in 1..1000) ~ 357.07",
     .records = true,
     .apply = apply_solve},
};

const xo_builtin_group xo_equation_builtins = {"Equations", BUILTINS, XO_COUNT(BUILTINS)};

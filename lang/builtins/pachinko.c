#include "lang/builtins/catalogue.h"

#include "lang/machine/machine.h"
#include "lang/machine/variate.h"
#include "models/pachinko.h"

static xo_machine machine_of(const xo_call *call) {
    return (xo_machine){xo_call_number(call, 0), xo_call_number(call, 1)};
}

static xo_session session_of(const xo_call *call) {
    return (xo_session){xo_call_number(call, 2), xo_call_number(call, 3)};
}

static xo_parlour parlour_at(const xo_call *call, size_t first) {
    return (xo_parlour){xo_call_number(call, first), xo_call_number(call, first + 1),
                        xo_call_number(call, first + 2)};
}

static bool apply_net_balls(const xo_call *call) {
    return xo_net_balls(xo_value_make_number(call->result), xo_call_number(call, 0),
                        xo_call_number(call, 1), xo_call_number(call, 2), call->ctx);
}

static bool apply_border(const xo_call *call) {
    return xo_border(xo_value_make_number(call->result), machine_of(call), parlour_at(call, 2),
                     call->ctx);
}

static bool apply_surplus_balls(const xo_call *call) {
    return xo_surplus_balls(xo_value_make_number(call->result), machine_of(call), session_of(call),
                            call->ctx);
}

static bool apply_surplus_yen(const xo_call *call) {
    return xo_surplus_yen(xo_value_make_number(call->result), machine_of(call), session_of(call),
                          parlour_at(call, 4), call->ctx);
}

static bool apply_spin_yen(const xo_call *call) {
    xo_random *balls = xo_call_random(call, 1);
    const bool ok =
        balls && xo_value_make_random(call->result, xo_spin_yen(xo_call_number(call, 0), balls,
                                                                xo_call_number(call, 2),
                                                                parlour_at(call, 3), call->ctx));
    xo_random_release(balls);
    return ok;
}

static const xo_builtin BUILTINS[] = {
    {.name = "continuation_rate",
     .parameters = {{.name = "p"}, {.name = "spins"}},
     .help = "The chance of at least one hit in that many spins of chance p.",
     .example = "claim continuation_rate(1/7.4, 11) ~ 79.75%",
     .records = true,
     .of_two = xo_continuation_rate},
    {.name = "net_balls",
     .parameters = {{.name = "count"}, {.name = "payout"}, {.name = "spilled", .optional = true}},
     .help = "The balls gained in a round that takes count balls and pays payout for each, less "
             "the balls spilled.",
     .example = "claim net_balls(7, 14) == 91",
     .records = true,
     .apply = apply_net_balls},
    {.name = "border",
     .parameters = {{.name = "p"},
                    {.name = "balls"},
                    {.name = "exchange", .optional = true},
                    {.name = "held", .optional = true},
                    {.name = "price", .optional = true}},
     .help = "The spins per 250 balls that break even, for a first hit of chance p that wins that "
             "many balls. exchange is the yen paid for a ball (its price by default), held the "
             "share of play on balls won (0), and price the yen charged for a ball (4).",
     .example = "claim border(1/319.7, 3797.6) ~ 21.05\n"
                "claim border(1/200, 3000, exchange = 100/28, held = 50%) == 53/3",
     .records = true,
     .apply = apply_border},
    {.name = "surplus_balls",
     .parameters = {{.name = "p"}, {.name = "balls"}, {.name = "spin_rate"}, {.name = "spins"}},
     .help = "The mean of balls won less balls shot, over that many spins at spin_rate spins per "
             "250 balls.",
     .example = "claim surplus_balls(1/200, 3000, 20, 2000) == 5000",
     .records = true,
     .apply = apply_surplus_balls},
    {.name = "surplus_yen",
     .parameters = {{.name = "p"},
                    {.name = "balls"},
                    {.name = "spin_rate"},
                    {.name = "spins"},
                    {.name = "exchange", .optional = true},
                    {.name = "held", .optional = true},
                    {.name = "price", .optional = true}},
     .help = "The mean profit in yen over that many spins, with the exchange as in border.",
     .example = "claim surplus_yen(1/200, 3000, 20, 2000) ~ ¥20,000",
     .records = true,
     .apply = apply_surplus_yen},
    {.name = "spin_yen",
     .parameters = {{.name = "p"},
                    {.name = "balls", .kind = XO_TAKES_ANY},
                    {.name = "spin_rate"},
                    {.name = "exchange", .optional = true},
                    {.name = "held", .optional = true},
                    {.name = "price", .optional = true}},
     .help =
         "The profit in yen of one spin, as a random value. balls is what a first hit wins, and "
         "may be random. repeat(spins, ...) is then the balance of a day.",
     .example = "day = repeat(2000, spin_yen(1/200, die([1000, 5000]), 20))\n"
                "claim mean(day) == surplus_yen(1/200, 3000, 20, 2000)",
     .records = true,
     .apply = apply_spin_yen},
};

const xo_builtin_group xo_pachinko_builtins = {"Pachinko", BUILTINS, XO_COUNT(BUILTINS)};

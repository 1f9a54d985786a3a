/* ICM, tails and chains from exact inputs. Each question is written as a sheet, so that it gets the
 * same checks, limits and digits as in the program. */
#include "api/calc.h"

/* A chain's sheet must stay within the limit on a file. */
enum { MOST_STATES = 1000000, STATE_BYTES = sizeof "state state_999999 {\nstop\n}\n" };

/* Whether the text stays one operand between parentheses, with no name, comma or comment in it. */
static bool is_arithmetic(const char *text) {
    ptrdiff_t depth = 0;
    for (const char *at = text; *at && depth >= 0; at++) {
        depth += (*at == '(') - (*at == ')');
    }
    return depth == 0 && strpbrk(text, "0123456789") &&
           text[strspn(text, "0123456789_.eE%+-*/^() ")] == '\0';
}

static bool write_number(xo_text *sheet, const char *number, xo_context *ctx) {
    if (!is_arithmetic(number)) {
        return xo_fail(ctx, XO_INVALID, "\"%s\" is not a number", number) ||
               xo_cure(ctx, "write it as 5000, 2.5%% or 1/319.7, with no commas or units");
    }
    xo_text_format(sheet, "(%s)", number);
    return true;
}

static bool write_numbers(xo_text *sheet, const char *const *numbers, size_t count, const char *end,
                          xo_context *ctx) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        xo_text_add(sheet, i > 0 ? ", " : "");
        ok = write_number(sheet, numbers[i], ctx);
    }
    xo_text_add(sheet, end);
    return ok;
}

xo_calc_status xo_calc_icm(xo_calc *calc, const char *const *stacks, size_t players,
                           const char *const *payouts, size_t places) {
    xo_text sheet = {0};
    xo_text_add(&sheet, "show icm([");
    const bool ok = write_numbers(&sheet, stacks, players, "], [", &calc->ctx) &&
                    write_numbers(&sheet, payouts, places, "])", &calc->ctx);
    return xo_calc_run_written(calc, &sheet, ok);
}

xo_calc_status xo_calc_tail(xo_calc *calc, xo_calc_family family, xo_calc_side side, const char *k,
                            const char *const *parameters, size_t count) {
    static const char *const FAMILIES[] = {
        [XO_CALC_BINOMIAL] = "binom",           [XO_CALC_NEGATIVE_BINOMIAL] = "nbinom",
        [XO_CALC_GEOMETRIC] = "geom",           [XO_CALC_POISSON] = "poisson",
        [XO_CALC_HYPERGEOMETRIC] = "hypergeom",
    };
    static const char *const SIDES[] = {
        [XO_CALC_EXACTLY] = "pmf", [XO_CALC_AT_MOST] = "cdf", [XO_CALC_MORE_THAN] = "sf"};
    xo_text sheet = {0};
    bool ok = ((size_t)family < XO_COUNT(FAMILIES) && (size_t)side < XO_COUNT(SIDES)) ||
              xo_fail(&calc->ctx, XO_INVALID, "there is no such family or side");
    if (ok) {
        xo_text_format(&sheet, "show %s_%s(", FAMILIES[family], SIDES[side]);
        ok = write_numbers(&sheet, &k, 1, count > 0 ? ", " : "", &calc->ctx) &&
             write_numbers(&sheet, parameters, count, ")", &calc->ctx);
    }
    return xo_calc_run_written(calc, &sheet, ok);
}

typedef struct {
    bool used;
    xo_text arrows;
} markov_state;

struct xo_markov {
    XO_ARRAY(markov_state) states;
    size_t bytes; /* of its sheet, or a little more */
};

xo_markov *xo_markov_new(void) {
    return XO_NEW(xo_markov, 1);
}

void xo_markov_free(xo_markov *chain) {
    if (chain) {
        for (size_t i = 0; i < chain->states.count; i++) {
            xo_text_clear(&chain->states.items[i].arrows);
        }
        xo_free(chain->states.items);
        xo_free(chain);
    }
}

static markov_state *use_state(xo_markov *chain, size_t state) {
    while (chain->states.count <= state) {
        XO_PUSH(chain->states)->used = false;
    }
    chain->bytes += chain->states.items[state].used ? 0 : STATE_BYTES;
    chain->states.items[state].used = true;
    return &chain->states.items[state];
}

xo_calc_status xo_markov_add(xo_markov *chain, size_t from, size_t to, const char *chance,
                             const char *reward, xo_calc *calc) {
    xo_context *ctx = &calc->ctx;
    xo_text arrow = {0};
    bool ok = (FLINT_MAX(from, to) < MOST_STATES ||
               xo_fail(ctx, XO_LIMIT, "states are numbered below the limit of %d", MOST_STATES)) &&
              write_number(&arrow, chance, ctx);
    xo_text_format(&arrow, " -> state_%zu, reward += ", to);
    ok = ok && write_number(&arrow, reward ? reward : "0", ctx);
    ok = ok && (chain->bytes + arrow.length + (size_t)4 * STATE_BYTES <= XO_MOST_FILE_BYTES ||
                xo_fail(ctx, XO_LIMIT, "this chain is past the limit of about a million arrows") ||
                xo_cure(ctx, "write it as a sheet, in which a state can have arguments"));
    if (ok) {
        chain->bytes += arrow.length + 1;
        use_state(chain, to);
        xo_text_format(&use_state(chain, from)->arrows, "%s\n", xo_text_string(&arrow));
    }
    xo_text_clear(&arrow);
    return xo_calc_conclude(calc, ok);
}

static void write_states(xo_text *sheet, const xo_markov *chain) {
    for (size_t i = 0; i < chain->states.count; i++) {
        const markov_state *state = &chain->states.items[i];
        if (state->used) {
            xo_text_format(sheet, "state state_%zu {\n%s}\n", i,
                           state->arrows.length > 0 ? xo_text_string(&state->arrows) : "stop\n");
        }
    }
}

static bool check_state(const xo_markov *chain, size_t state, xo_context *ctx) {
    return (state < chain->states.count && chain->states.items[state].used) ||
           xo_fail(ctx, XO_INVALID, "no arrow starts or ends at state %zu", state);
}

xo_calc_status xo_calc_mean(xo_calc *calc, const xo_markov *chain, size_t start) {
    xo_text sheet = {0};
    write_states(&sheet, chain);
    xo_text_format(&sheet, "show mean(state_%zu, reward)", start);
    return xo_calc_run_written(calc, &sheet, check_state(chain, start, &calc->ctx));
}

xo_calc_status xo_calc_reach(xo_calc *calc, const xo_markov *chain, size_t start, size_t goal) {
    xo_text sheet = {0};
    write_states(&sheet, chain);
    xo_text_format(&sheet, "show reach(state_%zu, state_%zu)", start, goal);
    const bool ok = check_state(chain, start, &calc->ctx) && check_state(chain, goal, &calc->ctx);
    return xo_calc_run_written(calc, &sheet, ok);
}

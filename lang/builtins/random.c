/* Making random values, and the questions about them. */
#include "lang/builtins/catalogue.h"
#include "lang/machine/machine.h"
#include "lang/machine/variate.h"
#include "lang/random/cases.h"
#include "lang/random/operators.h"
#include "lang/random/support.h"
#include "numeric/functions.h"
#include "numeric/trace.h"

/* Reading arguments */

/* What stands for a label that is an inexact number. */
typedef enum { ITSELF, LOWER_END, UPPER_END } label_reading;

typedef struct {
    xo_mixture *mixture;
    label_reading reading;
    xo_value label;
    xo_text tree; /* of the cases, for a certificate */
    xo_context *ctx;
} label_mixing;

static bool refuse_kind(const char *found, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "expected a random number, but this %s", found);
}

static bool mix_label(const fmpz_t weight, const fmpz_t denominator, void *data) {
    label_mixing *job = data;
    xo_number *number = &job->label.number;
    if (job->label.kind != XO_VALUE_NUMBER) {
        return xo_fail(job->ctx, XO_INVALID, "expected a random number, but this one may be %s",
                       xo_value_kind_name(job->label.kind)) ||
               xo_cure(job->ctx, "ask for a chance, or give each value a number: ... for x in X");
    }
    if (job->reading != ITSELF && number->doubt) {
        arf_struct ends[2];
        arf_init(&ends[0]);
        arf_init(&ends[1]);
        xo_number_bounds(&ends[0], &ends[1], number, job->ctx->effort.precision);
        xo_number_drop_ball(number);
        xo_float_fraction(number->fraction, &ends[job->reading == UPPER_END]);
        arf_clear(&ends[0]);
        arf_clear(&ends[1]);
    }
    if (xo_tracing(job->ctx)) {
        xo_trace_operand(&job->tree, number, job->ctx);
    }
    return xo_mixture_add(job->mixture, number, weight, denominator, job->ctx);
}

static xo_random *mix_labels(const xo_variate *x, label_reading reading, xo_context *ctx) {
    label_mixing job = {xo_mixture_new(), reading, .ctx = ctx};
    xo_support support;
    xo_random *out = NULL;
    const bool opened = xo_support_open(&support, x, ctx);
    if (opened && xo_tracing(ctx)) {
        xo_support_write(&job.tree, &support);
    }
    if (opened && xo_support_each(&support, &job.label, mix_label, &job, ctx)) {
        xo_text_add(&job.tree, " )");
        const bool bounded = reading == ITSELF && mag_is_finite(x->size.size);
        out = xo_mixture_finish(job.mixture,
                                (xo_unmet_cases){.doubt = support.law->doubt,
                                                 .norm = bounded ? &x->size : NULL,
                                                 .complete = xo_law_is_complete(support.law)},
                                xo_tracing(ctx) ? &job.tree : NULL, ctx);
    } else {
        xo_mixture_free(job.mixture);
    }
    xo_value_clear(&job.label);
    xo_text_clear(&job.tree);
    xo_support_clear(&support);
    return out;
}

static bool require_numeric(const xo_value *value, xo_context *ctx) {
    switch (value->kind) {
    case XO_VALUE_NUMBER:
        return true;
    case XO_VALUE_RANDOM:
        return value->random->shape == XO_RANDOM_EVENT
                   ? refuse_kind("is an event", ctx) ||
                         xo_cure(ctx, "write chance(...) for its chance, or if ... then 1 else 0 "
                                      "to count it")
                   : value->random->shape <= XO_RANDOM_LABEL ||
                         refuse_kind("is a list of draws", ctx) ||
                         xo_cure(ctx, "take its sum(...), or an item with [i]");
    case XO_VALUE_LIST:
        return refuse_kind("is a list", ctx) ||
               xo_cure(ctx, "write die(list) for one of its items, each as likely");
    case XO_VALUE_STATE:
        return refuse_kind("is a state", ctx) ||
               xo_cure(ctx, "name a reward too, as in mean(start, steps) or cdf(start, steps, 10)");
    default:
        return xo_require_kind(value, XO_VALUE_NUMBER, ctx);
    }
}

xo_random *xo_call_random(const xo_call *call, size_t position) {
    const xo_value *value = &call->arguments[position];
    xo_context *ctx = call->ctx;
    xo_random *out = !require_numeric(value, ctx)     ? NULL
                     : value->kind == XO_VALUE_NUMBER ? xo_random_constant(&value->number, ctx)
                     : value->random->labels          ? mix_labels(value->random, ITSELF, ctx)
                                                      : xo_random_share(value->random->numbers);
    if (!out) {
        xo_failure_locate(ctx, call->node->children[position]->span);
    }
    return out;
}

/* Makers */

/* The chances are NULL for equal ones. Values that are not all fractions are taken by position. */
static bool choose_among(xo_value *out, const xo_number *chances, const xo_value *values,
                         const xo_call *call) {
    const xo_list *list = values->list;
    const size_t count = list->values.count;
    bool fractions = !list->doubt;
    for (size_t i = 0; i < count; i++) {
        fractions = fractions && list->values.items[i].kind == XO_VALUE_NUMBER;
    }
    xo_number *numbers = fractions ? xo_list_numbers(list) : xo_numbers_new(count);
    for (size_t i = 0; !fractions && i < count; i++) {
        xo_number_set_si(&numbers[i], (slong)i);
    }
    xo_value pair[2] = {*values, {0}};
    bool ok = (count > 0 || xo_fail(call->ctx, XO_INVALID, "there is no value to draw") ||
               xo_cure(call->ctx, "a range a..b is empty when b is below a")) &&
              xo_value_make_random(fractions ? out : &pair[1],
                                   xo_random_outcomes(chances, numbers, count, call->ctx));
    if (ok && !fractions) {
        xo_node operand = {.kind = XO_NODE_LIST, .span = call->node->span};
        const xo_node item = {XO_NODE_INDEX, operand.span, (xo_node *[]){&operand, &operand},
                              .count = 2};
        ok = xo_run_random(out, &item, pair, 2, call->frame);
    }
    xo_value_clear(&pair[1]);
    xo_numbers_free(numbers, count);
    return ok;
}

static bool apply_die(const xo_call *call) {
    const xo_value *faces = &call->arguments[0];
    if (faces->kind == XO_VALUE_RANDOM) {
        return xo_by_cases(call->result, call->node, &(xo_operand){faces, true}, call->frame);
    }
    if (faces->kind == XO_VALUE_LIST) {
        return choose_among(call->result, NULL, faces, call);
    }
    return (faces->kind == XO_VALUE_NUMBER || xo_require_kind(faces, XO_VALUE_LIST, call->ctx)) &&
           xo_value_make_random(call->result, xo_random_die(&faces->number, call->ctx));
}

static bool read_row(xo_number *chance, xo_list *values, const xo_value *row, xo_context *ctx) {
    const bool pair = row->kind == XO_VALUE_LIST && row->list->values.count == 2;
    const xo_value *cells = pair ? row->list->values.items : NULL;
    if (!(pair || xo_fail(ctx, XO_INVALID, "each outcome is a list of two items")) ||
        !xo_require_kind(&cells[0], XO_VALUE_NUMBER, ctx) ||
        !xo_require_probability(&cells[0].number, "the chance of an outcome", ctx)) {
        return ctx->failure.status == XO_INVALID &&
               xo_cure(ctx,
                       "write [chance, value] for each, as in: outcomes([[30%%, 10], [70%%, -1]])");
    }
    xo_number_set(chance, &cells[0].number);
    xo_value value;
    xo_value_copy(&value, &cells[1]);
    return xo_list_push(values, &value, ctx);
}

static bool apply_outcomes(const xo_call *call) {
    const xo_list *rows = call->arguments[0].list;
    xo_number *chances = xo_numbers_new(rows->values.count);
    xo_value values;
    xo_value_make_list(&values);
    bool ok = true;
    for (size_t i = 0; ok && i < rows->values.count; i++) {
        ok = read_row(&chances[i], values.list, &rows->values.items[i], call->ctx);
    }
    ok = ok && choose_among(call->result, chances, &values, call);
    xo_value_clear(&values);
    xo_numbers_free(chances, rows->values.count);
    return ok;
}

static bool make_family(const xo_call *call, xo_family_name family) {
    xo_number parameters[XO_MOST_PARAMETERS];
    for (size_t i = 0; i < call->node->count; i++) {
        parameters[i] = call->arguments[i].number;
    }
    return xo_value_make_random(call->result, xo_random_family(family, parameters, call->ctx));
}

static bool apply_binom(const xo_call *call) {
    return make_family(call, XO_BINOMIAL);
}

static bool apply_nbinom(const xo_call *call) {
    return make_family(call, XO_NEGATIVE_BINOMIAL);
}

static bool apply_geom(const xo_call *call) {
    return make_family(call, XO_GEOMETRIC);
}

static bool apply_poisson(const xo_call *call) {
    return make_family(call, XO_POISSON);
}

static bool apply_hypergeom(const xo_call *call) {
    return make_family(call, XO_HYPERGEOMETRIC);
}

/* The 6 of repeat(3, 6) is far more often a slip for a die than three sixes. */
static xo_random *each_draw(const xo_call *call, size_t position) {
    const xo_node *node = call->node->children[position];
    const bool ok =
        node->kind != XO_NODE_NUMBER || !xo_number_is_whole(node->number) ||
        fmpq_cmp_ui(node->number->fraction, 1) <= 0 ||
        xo_fail_at(call->ctx, node->span,
                   "this may be meant as a die, or as the same number each time") ||
        xo_cure(call->ctx,
                "write die(6) for a die, last of all as in repeat(3, die(6)), or else multiply");
    return ok ? xo_call_random(call, position) : NULL;
}

/* The count is one draw of its value, and only the terms are fresh. */
static bool apply_repeat(const xo_call *call) {
    xo_random *count = xo_call_random(call, 0);
    xo_random *x = count ? each_draw(call, 1) : NULL;
    const bool ok = xo_value_make_random(call->result, xo_random_repeat(count, x, call->ctx));
    if (ok && call->arguments[0].kind == XO_VALUE_RANDOM) {
        xo_variate_rest_on(call->result->random, call->arguments[0].random, UINT64_MAX);
    }
    xo_random_release(count);
    xo_random_release(x);
    return ok;
}

static bool keep(const xo_call *call, bool highest) {
    xo_random *x = each_draw(call, 2);
    const bool ok = xo_value_make_random(
        call->result,
        xo_random_keep(xo_call_number(call, 0), xo_call_number(call, 1), x, highest, call->ctx));
    xo_random_release(x);
    return ok;
}

static bool apply_highest(const xo_call *call) {
    return keep(call, true);
}

static bool apply_lowest(const xo_call *call) {
    return keep(call, false);
}

static bool apply_explode(const xo_call *call) {
    xo_random *x = xo_call_random(call, 0);
    const bool ok = xo_value_make_random(call->result, xo_random_explode(x, call->ctx));
    xo_random_release(x);
    return ok;
}

static bool read_draws(slong *out, const xo_call *call) {
    const xo_number *count = xo_call_number(call, 0);
    if (xo_number_is_whole(count) && fmpq_cmp_si(count->fraction, XO_MOST_ITEMS) > 0) {
        return xo_fail(call->ctx, XO_LIMIT, "this list is past the limit of %d items",
                       XO_MOST_ITEMS);
    }
    return xo_require_between(out, count, 0, XO_MOST_ITEMS, "the number of draws", call->ctx);
}

static bool apply_roll(const xo_call *call) {
    const xo_value *x = &call->arguments[1];
    slong draws = 0;
    if (!read_draws(&draws, call)) {
        return false;
    }
    if (x->kind == XO_VALUE_RANDOM && x->random->shape <= XO_RANDOM_LABEL) {
        return xo_value_make_roll(call->result, draws, x, call->ctx);
    }
    /* roll(3, 6) is far more often a slip for three dice than three sixes. */
    if (x->kind != XO_VALUE_RANDOM) {
        return xo_fail_at(call->ctx, call->node->children[1]->span,
                          "roll takes a random value, but this is %s",
                          xo_value_kind_name(x->kind)) ||
               xo_cure(call->ctx, "write die(6) for a die, or die(list) for any item of a list");
    }
    /* The one item of a list of it, which is the same value with its cases listed. */
    xo_value list, listed = {0};
    xo_value copy;
    xo_value_copy(&copy, x);
    const bool ok = xo_list_push(xo_value_make_list(&list), &copy, call->ctx) &&
                    choose_among(&listed, NULL, &list, call) &&
                    xo_value_make_roll(call->result, draws, &listed, call->ctx);
    xo_value_clear(&list);
    xo_value_clear(&listed);
    return ok;
}

static bool apply_draw(const xo_call *call) {
    const xo_list *deck = call->arguments[1].list;
    xo_context *ctx = call->ctx;
    slong draws = 0;
    return read_draws(&draws, call) &&
           (!deck->holds_random ||
            xo_fail(ctx, XO_INVALID, "the list to draw from holds a random value") ||
            xo_cure(ctx, "name one draw of it first: draw(n, [x, ...]) for x in X")) &&
           ((deck->values.count > 0 && (size_t)draws <= deck->values.count) ||
            xo_fail(ctx, XO_INVALID, "%ld cannot be drawn from a list of %zu", draws,
                    deck->values.count) ||
            xo_cure(ctx, "to put each one back, write roll(n, die(list))")) &&
           xo_value_make_hand(call->result, draws, deck, ctx);
}

#define ANY(word)                                                                                  \
    { .name = (word), .kind = XO_TAKES_ANY }

static const xo_builtin MAKERS[] = {
    {.name = "die",
     .parameters = {ANY("faces")},
     .help =
         "A die with the faces 1 to n, or with the items of a list as its faces, each as likely.",
     .example = "claim chance(die(6) + die(6) == 7) == 1/6\nclaim mean(die([1, 1, 2, 5])) == 9/4",
     .records = true,
     .growth = XO_GROWS_AS_DIE,
     .apply = apply_die},
    {.name = "outcomes",
     .parameters = {{.name = "rows", .kind = XO_TAKES_LIST}},
     .help = "A random value from rows of [chance, value], whose chances add up to 1.",
     .example = "claim mean(outcomes([[30%, 10], [70%, -1]])) == 2.3",
     .records = true,
     .growth = XO_GROWS_AS_FIRST,
     .apply = apply_outcomes},
    {.name = "binom",
     .parameters = {{.name = "n"}, {.name = "p"}},
     .help = "The number of successes in n tries of chance p.",
     .example = "claim cdf(binom(10, 1/2) + binom(15, 1/2), 12) == 1/2",
     .records = true,
     .growth = XO_GROWS_UP_TO_FIRST,
     .apply = apply_binom},
    {.name = "nbinom",
     .parameters = {{.name = "r"}, {.name = "p"}},
     .help = "The number of failures before success number r.",
     .example = "claim mean(nbinom(2, 1/6)) == 10",
     .records = true,
     .apply = apply_nbinom},
    {.name = "geom",
     .parameters = {{.name = "p"}},
     .help = "The number of tries up to and including the first success.",
     .example = "claim mean(geom(1/6)) == 6",
     .records = true,
     .apply = apply_geom},
    {.name = "poisson",
     .parameters = {{.name = "mean"}},
     .help = "The number of events, of many rare ones with that mean.",
     .example = "claim chance(poisson(2) > poisson(3)) ~ 24.7%",
     .records = true,
     .apply = apply_poisson},
    {.name = "hypergeom",
     .parameters = {{.name = "population"}, {.name = "successes"}, {.name = "draws"}},
     .help = "The number of successes in that many draws, none put back.",
     .example = "claim mean(hypergeom(52, 4, 13)) == 1",
     .records = true,
     .growth = XO_GROWS_UP_TO_FIRST,
     .apply = apply_hypergeom},
    {.name = "repeat",
     .parameters = {ANY("n"), ANY("X")},
     .help = "The sum of n independent draws of X. n may be random.",
     .example = "claim chance(9 <= repeat(3, die(6)) <= 12) == 13/27",
     .records = true,
     .growth = XO_GROWS_AS_REPEAT,
     .apply = apply_repeat},
    {.name = "highest",
     .parameters = {{.name = "k"}, {.name = "n"}, ANY("X")},
     .help = "The sum of the k highest of n independent draws of X.",
     .example = "claim mean(highest(3, 4, die(6))) == 15869/1296",
     .records = true,
     .growth = XO_GROWS_AS_KEEP,
     .apply = apply_highest},
    {.name = "lowest",
     .parameters = {{.name = "k"}, {.name = "n"}, ANY("X")},
     .help = "The sum of the k lowest of n independent draws of X.",
     .example = "claim mean(lowest(1, 2, die(20))) == 7.175",
     .records = true,
     .growth = XO_GROWS_AS_KEEP,
     .apply = apply_lowest},
    {.name = "explode",
     .parameters = {ANY("X")},
     .help = "X, drawn again and added whenever its greatest value comes up, with no limit of "
             "depth.",
     .example = "claim mean(explode(die(6))) == 4.2",
     .records = true,
     .apply = apply_explode},
    {.name = "roll",
     .parameters = {{.name = "n"}, ANY("X")},
     .help = "n independent draws of X, as a list in rising order.",
     .example = "claim chance(r[0] == r[4] for r in roll(5, die(6))) == 1/1296",
     .records = true,
     .growth = XO_GROWS_AS_ROLL,
     .apply = apply_roll},
    {.name = "draw",
     .parameters = {{.name = "n"}, {.name = "list", .kind = XO_TAKES_LIST}},
     .help = "n items of the list, none put back, as a list in rising order.",
     .example = "ranks = [r for r in 1..13, suit in 1..4]\n"
                "claim chance(a == b for [a, b] in draw(2, ranks)) == 1/17",
     .records = true,
     .growth = XO_GROWS_AS_SECOND,
     .apply = apply_draw},
};

const xo_builtin_group xo_random_builtins = {"Random values", MAKERS, XO_COUNT(MAKERS)};

/* Questions */

static bool give_chance(const xo_call *call, const xo_value *test) {
    xo_number *out = xo_value_make_number(call->result);
    if (xo_is_random(test, XO_RANDOM_EVENT)) {
        xo_number_set(out, &test->random->chance);
        return true;
    }
    xo_number_set_si(out, test->kind == XO_VALUE_TRUTH && test->truth);
    return test->kind == XO_VALUE_TRUTH ||
           xo_fail_at(call->ctx, call->node->children[0]->span, "expected an event, but this is %s",
                      xo_value_kind_name(test->kind)) ||
           xo_cure(call->ctx, test->kind == XO_VALUE_LIST
                                  ? "draw from a random value, as in: chance(k > 3 for k in die(6))"
                                  : "compare a random value with something, as in: chance(X > 3)");
}

static bool apply_chance(const xo_call *call) {
    return give_chance(call, &call->arguments[0]);
}

static bool ask_moment(const xo_call *call,
                       bool (*moment)(xo_number *, xo_random *, xo_context *)) {
    xo_random *x = xo_call_random(call, 0);
    const bool ok = x && moment(xo_value_make_number(call->result), x, call->ctx);
    xo_random_release(x);
    return ok;
}

static bool apply_mean(const xo_call *call) {
    return ask_moment(call, xo_random_mean);
}

static bool apply_variance(const xo_call *call) {
    return ask_moment(call, xo_random_variance);
}

static bool ask_relation(const xo_call *call, xo_relation relation) {
    const xo_value *x = &call->arguments[0];
    const xo_value *bound = &call->arguments[1];
    if (xo_holds_random(bound)) {
        return xo_fail_at(call->ctx, call->node->children[1]->span,
                          "%s takes a plain value here, but this is random", call->node->name) ||
               xo_cure(call->ctx, "write chance(X %s Y)", xo_relation_sign(relation));
    }
    xo_value event = {0};
    const bool ok =
        ((relation == XO_EQUAL && x->kind == XO_VALUE_RANDOM) || require_numeric(x, call->ctx) ||
         xo_at(call->ctx, call->node->children[0]->span)) &&
        xo_random_relate(&event, x, relation, bound, call->node, call->frame) &&
        give_chance(call, &event);
    xo_value_clear(&event);
    return ok;
}

static bool apply_pmf(const xo_call *call) {
    return ask_relation(call, XO_EQUAL);
}

static bool apply_cdf(const xo_call *call) {
    return ask_relation(call, XO_AT_MOST);
}

static bool apply_sf(const xo_call *call) {
    return ask_relation(call, XO_GREATER);
}

static bool find_quantile(xo_number *out, xo_random *x, const xo_call *call) {
    const bool ok = x && xo_random_quantile(out, x, xo_call_number(call, 1), call->ctx);
    xo_random_release(x);
    return ok;
}

/* A quantile never falls when a value rises, so it lies between those of the values' ends. */
static bool bound_quantile(xo_number *out, const xo_variate *x, const xo_call *call) {
    xo_context *ctx = call->ctx;
    xo_number upper;
    xo_number_init(&upper);
    bool ok = find_quantile(out, mix_labels(x, LOWER_END, ctx), call) &&
              find_quantile(&upper, mix_labels(x, UPPER_END, ctx), call);
    if (ok && !xo_number_identical(out, &upper)) {
        ok = xo_number_set_between(out, out, &upper, ctx->effort.precision, x->doubt, ctx);
    }
    xo_number_clear(&upper);
    return ok;
}

static bool apply_quantile(const xo_call *call) {
    xo_number *out = xo_value_make_number(call->result);
    return xo_is_random(&call->arguments[0], XO_RANDOM_LABEL)
               ? bound_quantile(out, call->arguments[0].random, call)
               : find_quantile(out, xo_call_random(call, 0), call);
}

static bool apply_ruin(const xo_call *call) {
    xo_random *x = xo_call_random(call, 1);
    const bool ok = x && xo_random_ruin(xo_value_make_number(call->result), xo_call_number(call, 0),
                                        x, xo_call_number(call, 2), call->ctx);
    xo_random_release(x);
    return ok;
}

static const xo_builtin QUESTIONS[] = {
    {.name = "chance",
     .parameters = {ANY("event")},
     .help = "The chance of an event: a test on random values, or a test for x in X.",
     .example = "claim chance(die(20) + 5 >= 15) == 55%\n"
                "claim chance(x > 3 and x < 9 for x in die(12)) == 5/12",
     .records = true,
     .growth = XO_GROWS_AS_CHANCE,
     .apply = apply_chance},
    {.name = "mean",
     .parameters = {ANY("X")},
     .help = "The mean of a random value.",
     .example = "claim mean(a for a in die(6), b in die(6) if a + b >= 10) == 16/3",
     .records = true,
     .growth = XO_GROWS_AS_FIRST,
     .apply = apply_mean},
    {.name = "variance",
     .parameters = {ANY("X")},
     .help = "The variance of a random value.",
     .example = "claim variance(die(6)) == 35/12",
     .records = true,
     .apply = apply_variance},
    {.name = "pmf",
     .parameters = {ANY("X"), ANY("x")},
     .chance = XO_CHANCE_MASS,
     .outcome = 1,
     .help = "The chance that a random value is exactly x, which may also be text or a list.",
     .example = "claim pmf(repeat(3, die(6)), 10) == 1/8",
     .records = true,
     .apply = apply_pmf},
    {.name = "cdf",
     .parameters = {ANY("X"), ANY("x")},
     .chance = XO_CHANCE_TAIL,
     .outcome = 1,
     .help = "The chance that a random value is at most x.",
     .example = "claim cdf(repeat(3, die(6)), 10) == 1/2",
     .records = true,
     .apply = apply_cdf},
    {.name = "sf",
     .parameters = {ANY("X"), ANY("x")},
     .chance = XO_CHANCE_TAIL,
     .outcome = 1,
     .help = "The chance that a random value is above x.",
     .example = "claim sf(repeat(3, die(6)), 17) == 1/216",
     .records = true,
     .apply = apply_sf},
    {.name = "quantile",
     .parameters = {ANY("X"), {.name = "q"}},
     .help = "The least value of X whose cdf is at least q.",
     .example = "claim quantile(repeat(3, die(6)), 90%) == 14",
     .records = true,
     .apply = apply_quantile},
    {.name = "ruin",
     .parameters = {{.name = "n"}, ANY("X"), {.name = "budget"}},
     .help =
         "The risk of ruin: the chance of losing the whole budget at some time in n draws of X, "
         "each of which is a gain or a loss.",
     .example = "claim ruin(3, die([-1, 1]), 1) == 5/8",
     .records = true,
     .apply = apply_ruin},
};

const xo_builtin_group xo_random_question_builtins = {"Questions about random values", QUESTIONS,
                                                      XO_COUNT(QUESTIONS)};

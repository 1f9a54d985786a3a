#include "models/icm/plan.h"

#include "models/icm/fixed.h"
#include "models/icm/rule.h"

#include <math.h>

enum {
    CHANCE_GUARD_BITS = 6, /* for the rounding of exp, which also keeps two limbs quick */
    EXP_PRODUCTS = 12,     /* the work of one exp */
};

static slong bits_of(size_t count) {
    return (slong)FLINT_BIT_COUNT(count);
}

bool xo_icm_plan_init(xo_icm_plan *p, const xo_icm_integrand *question, xo_context *ctx) {
    const xo_field *field = question->field;
    const slong player_bits = bits_of(field->players + 2);
    /* Errors add up over the whole range of times, which is about as long as the places. */
    *p = (xo_icm_plan){.rule_accuracy =
                           question->accuracy + bits_of(field->places) + CHANCE_GUARD_BITS,
                       .columns = question->each_place ? field->places : 1,
                       .wanted = xo_field_wanted(field)};
    p->negligible = p->rule_accuracy + player_bits;
    const slong bits = p->negligible + player_bits + bits_of((size_t)p->negligible / 16);
    p->limbs = (size_t)FLINT_MAX(2, (bits + XO_LEVEL_HEADROOM + FLINT_BITS - 1) / FLINT_BITS);
    p->unit_bits = FLINT_BITS * (slong)p->limbs - XO_LEVEL_HEADROOM;
    p->precision = FLINT_MIN(p->negligible + CHANCE_GUARD_BITS, p->unit_bits);
    return xo_icm_nodes_init(&p->nodes, field, p->rule_accuracy, ctx);
}

/* The widths of the band, summed over the times: it grows as the root of the clocks rung. */
static double band_widths(const xo_icm_plan *p, const xo_field *field, double times) {
    const double nats = (double)p->negligible * M_LN2;
    const double places = (double)field->places;
    const double late = fmax(0, (double)p->nodes.last - log(places) / p->nodes.step);
    const double widths = times * nats / 4 + 2 * sqrt(nats * places) * (late + 2 / p->nodes.step);
    return fmin(widths, times * fmin((double)field->players, 2 * places));
}

xo_icm_cost xo_icm_precise_cost(const xo_icm_integrand *question) {
    const xo_field *field = question->field;
    xo_icm_cost cost = {.work = INFINITY, .fraction_bits = INFINITY};
    if (question->accuracy > (slong)XO_MOST_LIMBS * FLINT_BITS) {
        return cost;
    }
    xo_context quiet;
    xo_context_init(&quiet);
    xo_icm_plan p;
    if (!xo_icm_plan_init(&p, question, &quiet)) {
        cost.work =
            quiet.failure.status == XO_LIMIT ? cost.work : 0; /* solving says what is wrong */
    } else if (p.limbs <= XO_MOST_LIMBS && !COEFF_IS_MPZ(MAG_EXP(p.nodes.top_prize))) {
        const double limbs = (double)p.limbs;
        const double bits = limbs * FLINT_BITS;
        const double times = xo_icm_rule_size(&p.nodes, p.rule_accuracy);
        const double exps = times * (double)(field->class_count + p.wanted + 1);
        const double steps =
            band_widths(&p, field, times) * (double)(field->players + 3 * p.wanted);
        cost.work =
            steps * limbs * (limbs + 2) / 2 + exps * EXP_PRODUCTS * xo_multiplication_work(bits);
        cost.memory_bits =
            (2 * times + (double)(p.wanted * p.columns)) * (8 * sizeof(xo_number) + bits);
    }
    xo_icm_nodes_clear(&p.nodes);
    return cost;
}

/* Roots of equations: the steps `between`, `root` and `exact_root`
 * (docs/reference/certificates/roots.md). The equation is made of ordinary steps, which are checked
 * for the whole interval of the unknown at once. If each is continuous in the operands that move,
 * and the signs at the two ends differ, the interval holds a root. */
#include "proofs/verify/confirm.h"
#include "proofs/verify/step.h"

#include <stdlib.h>
#include <string.h>

enum { HALVINGS = 24 };

/* Kinds of step with a + for each operand in which they are continuous wherever they have a value.
 * A power also needs a base above 0 if its exponent moves. */
static const struct {
    const char *kind;
    const char *operands;
} CONTINUOUS[] = {
    {"add", "++"},
    {"sub", "++"},
    {"mul", "++"},
    {"div", "++"},
    {"pow", "++"},
    {"min", "++"},
    {"max", "++"},
    {"log", "++"},
    {"exp", "+"},
    {"abs", "+"},
    {"sin", "+"},
    {"cos", "+"},
    {"tan", "+"},
    {"asin", "+"},
    {"acos", "+"},
    {"atan", "+"},
    {"sinh", "+"},
    {"cosh", "+"},
    {"tanh", "+"},
    {"gamma", "+"},
    {"loggamma", "+"},
    {"digamma", "+"},
    {"zeta", "+"},
    {"erf", "+"},
    {"erfc", "+"},
    {"harmonic", "+"},
    {"gamma_cdf", "++"},
    {"gamma_sf", "++"},
    {"binomial", "+-"},
    {"beta_cdf", "+++"},
    {"binom_pmf", "--+"},
    {"binom_cdf", "-++"},
    {"binom_sf", "-++"},
    {"nbinom_pmf", "--+"},
    {"nbinom_cdf", "--+"},
    {"nbinom_sf", "--+"},
    {"geom_pmf", "-+"},
    {"geom_cdf", "-+"},
    {"geom_sf", "-+"},
    {"poisson_pmf", "-+"},
    {"poisson_cdf", "-+"},
    {"poisson_sf", "-+"},
    {"binom_capped_mean", "--+"},
};

/* The steps from the unknown's to that of the equation's value, as a function of the unknown. */
typedef struct {
    vf_step *steps;
    size_t count;
    bool *moves; /* the value rests on the step, and the step on the unknown */
    long accuracy;
} equation;

/* The place of the step that the word names; `count` if it is not one of the equation's. */
static size_t place_of(const equation *e, const char *word) {
    const vf_step *step = vf_step_named(word);
    return step && step >= e->steps && step < e->steps + e->count ? (size_t)(step - e->steps)
                                                                  : e->count;
}

static bool has_positive_base(const vf_step *power) {
    const char *word = *power->first;
    const vf_step *base = vf_step_named(word);
    if (!base) {
        return *word != '-' && strcspn(word, "123456789") < strcspn(word, "/");
    }
    return vf_proven_sign(&base->value) == (*word == '-' ? -1 : 1);
}

static bool is_continuous(const vf_step *step, size_t operand) {
    for (size_t i = 0; i < sizeof CONTINUOUS / sizeof *CONTINUOUS; i++) {
        if (strcmp(CONTINUOUS[i].kind, step->kind) == 0 && CONTINUOUS[i].operands[operand] == '+') {
            return operand == 0 || strcmp(step->kind, "pow") != 0 || has_positive_base(step) ||
                   vf_fail(VF_IMPRECISE, "the equation is not shown to be continuous");
        }
    }
    return vf_fail(VF_UNCHECKED, "it cannot follow an equation through %.40s", step->kind);
}

/* Marks the steps that move with the unknown, and requires each to be continuous. A step that is
 * stated exactly has that value all over the interval, and so does not move. */
static bool trace_equation(equation *e) {
    bool *needed = vf_allocate(e->count + 1, sizeof(bool));
    needed[e->count - 1] = true;
    for (size_t i = e->count; i-- > 0;) {
        needed[i] = needed[i] && !e->steps[i].stated_exactly;
        for (const char **word = e->steps[i].first; needed[i] && word < e->steps[i].last; word++) {
            needed[place_of(e, *word)] = true;
        }
    }
    bool ok = e->moves[0] = true;
    for (size_t i = 1; ok && i < e->count; i++) {
        const vf_step *step = &e->steps[i];
        for (const char **word = step->first; ok && needed[i] && word < step->last; word++) {
            if (e->moves[place_of(e, *word)]) {
                e->moves[i] = true;
                ok = is_continuous(step, (size_t)(word - step->first));
            }
        }
    }
    free(needed);
    return ok;
}

/* The sign of the equation's value at x; 0 when it is open. Each step is put back afterwards. */
static int sign_at(const equation *e, const vf_number *x) {
    vf_step *kept = vf_allocate(e->count, sizeof(vf_step));
    bool ok = true;
    for (size_t i = 0; i < e->count; i++) {
        if (e->moves[i]) {
            kept[i] = e->steps[i];
            vf_init(&e->steps[i].value);
            vf_set(&e->steps[i].value, x);
            ok = ok && (i == 0 || vf_confirm(&e->steps[i], e->accuracy));
        }
    }
    const int sign = ok ? vf_proven_sign(&e->steps[e->count - 1].value) : 0;
    for (size_t i = 0; i < e->count; i++) {
        if (e->moves[i]) {
            vf_clear(&e->steps[i].value);
            e->steps[i] = kept[i];
        }
    }
    free(kept);
    return sign;
}

static bool enclose_root(vf_number *out, vf_number *ends, const equation *e) {
    const int signs[] = {sign_at(e, &ends[0]), sign_at(e, &ends[1])};
    if (signs[0] == 0 || signs[1] == 0) {
        return vf_fail(VF_IMPRECISE, "the sign at an end is not shown");
    }
    if (!vf_require(signs[0] != signs[1], "the equation has the same sign at both ends")) {
        return false;
    }
    vf_number middle;
    vf_init(&middle);
    for (int i = 0, sign = 1; i < HALVINGS && sign != 0; i++) {
        vf_add(&middle, &ends[0], &ends[1]);
        mpq_div_2exp(middle.fraction, middle.fraction, 1);
        sign = sign_at(e, &middle);
        if (sign != 0) {
            vf_set(&ends[sign == signs[1]], &middle);
        }
    }
    vf_hull(out, &ends[0], &ends[1]);
    vf_clear(&middle);
    return true;
}

static bool check_root(vf_step *step) {
    const vf_step *unknown = vf_reference("between");
    const vf_step *value = unknown ? vf_reference(NULL) : NULL;
    if (!value || !vf_require(value->type == VF_NUMBER && value >= unknown,
                              "the equation's value is not a number that follows the unknown")) {
        return false;
    }
    const size_t count = (size_t)(value - unknown) + 1;
    equation e = {vf_current.steps + (unknown - vf_current.steps), count,
                  vf_allocate(count + 1, sizeof(bool)), step->accuracy};
    vf_number *ends = vf_numbers_new(2);
    for (int i = 0; i < 2; i++) {
        mpq_set_str(ends[i].fraction, unknown->first[i], 10);
        mpq_canonicalize(ends[i].fraction);
    }
    const bool ok = trace_equation(&e) && enclose_root(&step->value, ends, &e);
    vf_numbers_free(ends, 2);
    free(e.moves);
    return ok;
}

/* Any number of the interval, so what is proved of it holds for all of them. */
static bool check_between(vf_step *step) {
    vf_number *ends = vf_numbers_new(2);
    const bool ok = vf_fraction(ends[0].fraction) && vf_fraction(ends[1].fraction);
    vf_hull(&step->value, &ends[0], &ends[1]);
    if (mpq_equal(ends[0].fraction, ends[1].fraction)) {
        vf_set(&step->value, ends);
    }
    vf_numbers_free(ends, 2);
    return ok;
}

static bool check_exact_root(vf_step *step) {
    vf_number *gap = vf_numbers_new(2);
    const bool ok = vf_operand(&step->value) && vf_operand(gap) &&
                    vf_require_order(gap, false, &gap[1], "the left side is above the right") &&
                    vf_require_order(&gap[1], false, gap, "the left side is below the right");
    vf_numbers_free(gap, 2);
    return ok;
}

const vf_rule vf_root_rules[] = {{"root", VF_NUMBER, check_root},
                                 {"between", VF_NUMBER, check_between},
                                 {"exact_root", VF_NUMBER, check_exact_root},
                                 {0}};

#include "proofs/verify/box/rules.h"

#include "proofs/verify/confirm.h"

#include "proofs/verify/box/games.h"
#include "proofs/verify/distributions.h"
#include "proofs/verify/special.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FACTORS = 1000 };

/* ---- Tails ---- */

static jet powers(jet p, num a, num b) {
    jet q = vf_jet_sub(vf_jet_constant(ONE), p);
    return vf_jet_mul(vf_jet_pow(p, vf_jet_constant(a)), vf_jet_pow(q, vf_jet_constant(b)));
}

/* The mass at p is that at 1/2 (at the mean 1) times the factors that p changes. For the binomial
 * this needs k < n, or k = n. */
static jet mass(const char *family, num k, num n, jet p) {
    const bool poisson = vf_is(family, "poisson");
    vf_number *parameters = vf_numbers_new(2);
    num reference = poisson ? ONE : DIV(ONE, vf_integer(2));
    vf_set(&parameters[0], poisson ? reference : n);
    vf_set(&parameters[1], reference);
    num scale = vf_family_chance(family, "_pmf", k, parameters, vf_box.exact);
    vf_numbers_free(parameters, 2);
    if (!scale || poisson) {
        jet rest = vf_jet_mul(vf_jet_exp(vf_jet_sub(vf_jet_constant(ONE), p)),
                              vf_jet_pow(p, vf_jet_constant(k)));
        return vf_jet_mul(vf_jet_constant(scale), rest);
    }
    const bool binomial = vf_is(family, "binom");
    num base = vf_box.exact ? vf_integer(2) : vf_loosened(vf_integer(2));
    return vf_jet_mul(vf_jet_constant(MUL(scale, POW(base, binomial ? n : ADD(n, k)))),
                      binomial ? powers(p, k, SUB(n, k)) : powers(p, n, k));
}

static num tail_at(const char *family, const char *ending, num k, num n, num p) {
    vf_number *parameters = vf_numbers_new(2);
    vf_set(&parameters[0], n ? n : p ? p : ZERO);
    vf_set(&parameters[1], p ? p : ZERO);
    num value = p ? vf_family_chance(family, ending, k, parameters, vf_box.exact) : NULL;
    vf_numbers_free(parameters, 2);
    return value;
}

/* A tail is monotone in p. The cdf has the derivative -n pmf(k, n - 1, p) for the binomial,
 * (r + k) pmf(k, r, p) / p for the negative binomial, and -pmf(k, mean) for Poisson's. */
static jet tail(const char *family, const char *ending, num k, num n, jet p) {
    num low = tail_at(family, ending, k, n, vf_end_fraction(p->value, false));
    num high = tail_at(family, ending, k, n, vf_end_fraction(p->value, true));
    const bool rises = vf_is(family, "nbinom");
    jet rough = vf_jet_rough(p->value);
    jet slope = !n      ? mass(family, k, NULL, rough)
                : rises ? vf_jet_div(mass(family, k, n, rough), rough)
                        : mass(family, k, SUB(n, ONE), rough);
    num factor = MUL(!n      ? ONE
                     : rises ? ADD(n, k)
                             : n,
                     vf_integer(rises == vf_is(ending, "_cdf") ? 1 : -1));
    return low && high ? vf_jet_through(p, vf_applied(vf_hull, low, high),
                                        slope ? MUL(factor, slope->value) : NULL,
                                        tail_at(family, ending, k, n, p->centre))
                       : NULL;
}

/* False if there is no rule for these operands. */
static bool follow_family(jet *out, const char *kind, const jet *x, size_t count) {
    static const char *const FAMILIES[] = {"binom", "nbinom", "geom", "poisson"};
    const char *ending = strrchr(kind, '_');
    const char *family = NULL;
    for (size_t i = 0; ending && i < sizeof FAMILIES / sizeof *FAMILIES; i++) {
        const size_t length = strlen(FAMILIES[i]);
        family =
            kind + length == ending && !strncmp(kind, FAMILIES[i], length) ? FAMILIES[i] : family;
    }
    if (!family || !x[count - 1]->slopes || !vf_is_whole(x[0]->value) ||
        (count == 3 && !x[1]->value->exact)) {
        return false;
    }
    const bool geometric = vf_is(family, "geom");
    num k = geometric ? SUB(x[0]->value, ONE) : x[0]->value;
    num n = geometric ? ONE : count == 3 ? x[1]->value : NULL;
    const bool whole = vf_is(ending, "_pmf");
    const bool binomial = vf_is(family, "binom");
    if ((!whole && !vf_is(ending, "_cdf") && !vf_is(ending, "_sf")) || vf_low_sign(k) < 0 ||
        (n && vf_low_sign(n) <= 0) ||
        (binomial && !(vf_is_whole(n) && whole ? vf_at_most(k, n) : vf_at_most(ADD(k, ONE), n)))) {
        return false;
    }
    jet p = x[count - 1];
    family = geometric ? "nbinom" : family;
    *out = vf_low_sign(p->value) < 0 || (n && !vf_at_most(p->value, ONE)) ? NULL
           : whole                                                        ? mass(family, k, n, p)
                   : tail(family, ending, k, n, p);
    return true;
}

/* The density is x^(a - 1) e^-x / Gamma(a), or x^(a - 1) (1 - x)^(b - 1) / B(a, b). */
static bool follow_incomplete(jet *out, const char *kind, const jet *x, size_t count) {
    const bool beta = vf_is(kind, "beta_cdf");
    if (!(beta || vf_is(kind, "gamma_cdf") || vf_is(kind, "gamma_sf")) || count != 2U + beta ||
        x[1]->slopes || x[count - 1]->slopes || vf_low_sign(x[0]->value) <= 0 ||
        (beta && !vf_below(x[0]->value, ONE))) {
        return false;
    }
    num at = x[0]->value, a = x[1]->value, b = x[count - 1]->value;
    if (!x[0]->slopes) {
        *out = vf_jet_constant(vf_incomplete(kind, at, a, b, vf_box.exact));
        return true;
    }
    num rest = beta ? ADD(MUL(SUB(b, ONE), vf_through(mpfr_log, SUB(ONE, at))),
                          SUB(vf_special("loggamma", ADD(a, b)), vf_special("loggamma", b)))
                    : SUB(ZERO, at);
    num density = vf_through(mpfr_exp, ADD(MUL(SUB(a, ONE), vf_through(mpfr_log, at)),
                                           SUB(rest, vf_special("loggamma", a))));
    num value = vf_incomplete(kind, at, a, b, false);
    vf_box.work += 100;
    *out = value
               ? vf_jet_through(x[0], value, vf_is(kind, "gamma_sf") ? SUB(ZERO, density) : density,
                                vf_incomplete(kind, x[0]->centre, a, b, false))
               : NULL;
    return true;
}

static bool follow_special(jet *out, const char *kind, const jet *x, size_t count) {
    num slope = count == 1 && x[0]->slopes ? vf_special_slope(kind, x[0]->value) : NULL;
    if (slope) {
        *out = vf_jet_through(x[0], vf_special(kind, x[0]->value), slope,
                              x[0]->centre ? vf_special(kind, x[0]->centre) : NULL);
    }
    return slope != NULL;
}

/* ---- Any step that gives a number ---- */

static jet binomial(jet n, long k) {
    jet product = vf_jet_constant(ONE);
    for (long i = 0; i < k; i++) {
        product = vf_jet_mul(product, vf_jet_div(vf_jet_sub(n, vf_jet_constant(vf_integer(i))),
                                                 vf_jet_constant(vf_integer(i + 1))));
    }
    return product;
}

static bool follow_arithmetic(jet *out, const char *kind, const jet *x, size_t count) {
    static const struct {
        const char *kind;
        jet (*apply)(jet, jet);
    } OPERATIONS[] = {{"add", vf_jet_add}, {"sub", vf_jet_sub}, {"mul", vf_jet_mul},
                      {"div", vf_jet_div}, {"pow", vf_jet_pow}, {"min", vf_jet_min},
                      {"max", vf_jet_max}};
    for (size_t i = 0; i < sizeof OPERATIONS / sizeof *OPERATIONS; i++) {
        if (vf_is(kind, OPERATIONS[i].kind)) {
            *out = OPERATIONS[i].apply(x[0], x[1]);
            return true;
        }
    }
    if (vf_is(kind, "exp")) {
        *out = vf_jet_exp(x[0]);
    } else if (vf_is(kind, "log")) {
        *out = count > 1 ? vf_jet_div(vf_jet_log(x[0]), vf_jet_log(x[1])) : vf_jet_log(x[0]);
    } else if (vf_is(kind, "abs")) {
        *out = vf_jet_max(x[0], vf_jet_sub(vf_jet_constant(ZERO), x[0]));
        if (*out && vf_low_sign((*out)->value) < 0) {
            *out = vf_jet_max(*out, vf_jet_constant(ZERO));
        }
    } else if (vf_is(kind, "binomial") && vf_is_whole(x[1]->value) &&
               vf_low_sign(x[1]->value) >= 0 && vf_at_most(x[1]->value, vf_integer(MOST_FACTORS))) {
        *out = binomial(x[0], mpz_get_si(mpq_numref(x[1]->value->fraction)));
    } else {
        return false;
    }
    return true;
}

/* The step's own rule, while each step that moves has the bounds of its jet. */
static jet check_again(const vf_function *f, const vf_step *step) {
    const size_t count = (size_t)(step->last - step->first);
    vf_number *kept = vf_numbers_new(count);
    bool varies = false;
    for (size_t i = 0; i < count; i++) {
        vf_step *operand = vf_step_named(step->first[i]);
        const jet *found = operand ? vf_step_jets(f, operand) : NULL;
        if (found) {
            vf_set(&kept[i], (*found)->value);
            vf_swap(&kept[i], &operand->value);
            varies |= (*found)->slopes != NULL;
        }
    }
    vf_step copy = *step;
    vf_init(&copy.value);
    copy.stated_exactly = false;
    const bool ok = vf_confirm(&copy, vf_current.steps[vf_current.count - 1].accuracy);
    vf_number *value = vf_fresh();
    vf_swap(value, &copy.value);
    vf_clear(&copy.value);
    for (size_t i = count; i-- > 0;) {
        vf_step *operand = vf_step_named(step->first[i]);
        if (operand && vf_step_jets(f, operand)) {
            vf_swap(&kept[i], &operand->value);
        }
    }
    vf_numbers_free(kept, count);
    vf_box.work += 100;
    return !ok                                             ? NULL
           : varies && (!value->exact || vf_box.pointwise) ? vf_jet_rough(value)
                                                           : vf_jet_constant(value);
}

static bool names_data(const vf_function *f, const vf_step *step) {
    bool names = false;
    for (const char **word = step->first; word < step->last; word++) {
        const vf_step *operand = vf_step_named(*word);
        names |= operand && operand->type == VF_DATA && vf_step_jets(f, operand);
    }
    return names;
}

static bool is_family(const char *kind) {
    const char *ending = strrchr(kind, '_');
    return ending && (vf_is(ending, "_pmf") || vf_is(ending, "_cdf") || vf_is(ending, "_sf"));
}

static jet follow_number(bool *followed, const vf_function *f, const vf_step *step) {
    const char *kind = step->kind;
    if (vf_is(kind, "reach") || vf_is(kind, "mean") || vf_is(kind, "variance") ||
        vf_is(kind, "rate")) {
        return vf_answer_jet(f, step);
    }
    if (vf_is(kind, "equity") || vf_is(kind, "finish")) {
        return vf_equity_jet(f, step);
    }
    *followed = !names_data(f, step) && !vf_is(kind, "root") && !vf_is(kind, "exact_root") &&
                !vf_is(kind, "extreme") && !vf_is(kind, "slope");
    jet x[3] = {NULL};
    const size_t count = (size_t)(step->last - step->first);
    bool plain = *followed && count > 0 && count <= 3;
    for (size_t i = 0; plain && i < count; i++) {
        plain = (x[i] = vf_operand_jet(f, step->first[i])) != NULL;
    }
    jet out = NULL;
    if (plain && is_family(kind) && !x[count - 1]->slopes && !x[0]->slopes && vf_box.exact &&
        strncmp(kind, "beta", 4) != 0 && strncmp(kind, "gamma", 5) != 0 &&
        (count < 3 || !x[1]->slopes)) {
        char family[16] = "";
        snprintf(family, sizeof family, "%.*s", (int)(strrchr(kind, '_') - kind), kind);
        return vf_jet_constant(tail_at(family, strrchr(kind, '_'), x[0]->value,
                                       count == 3 ? x[1]->value : NULL, x[count - 1]->value));
    }
    return plain &&
                   (follow_arithmetic(&out, kind, x, count) ||
                    follow_family(&out, kind, x, count) ||
                    follow_incomplete(&out, kind, x, count) || follow_special(&out, kind, x, count))
               ? out
           : *followed ? check_again(f, step)
                       : NULL;
}

static bool comparison_stands(const vf_function *f, const vf_step *step) {
    static const char *const SIGNS[] = {"<", "==", "<=", ">", "!=", ">="};
    jet gap = vf_jet_sub(vf_operand_jet(f, step->first[0]), vf_operand_jet(f, step->first[2]));
    unsigned allowed = 1;
    while (!vf_is(SIGNS[allowed - 1], step->first[1])) {
        allowed++;
    }
    const bool may_turn = gap && vf_box.pointwise && gap->slopes && !vf_proven_sign(gap->value);
    return gap && !may_turn &&
           (vf_possible_orders(gap->value, ZERO) & (step->truth ? ~allowed : allowed)) == 0;
}

static const jet *follow(bool *followed, const vf_function *f, const vf_step *step) {
    jet *own = vf_jets_allocate(1, sizeof(jet));
    if (step->type == VF_NUMBER) {
        *own = follow_number(followed, f, step);
        return *own ? own : NULL;
    }
    if (vf_is(step->kind, "compare")) {
        return comparison_stands(f, step) ? own : NULL;
    }
    *followed = vf_can_follow_game(step);
    return !*followed                      ? NULL
           : vf_is(step->kind, "chain")    ? vf_chain_jets(f, step)
           : vf_is(step->kind, "solution") ? vf_solution_jets(f, step)
                                           : own;
}

jet vf_function_value(bool *followed, vf_function *f, const jet *inputs) {
    memset((void *)f->found, 0, f->count * sizeof(const jet *));
    for (size_t i = 0; i < f->input_count; i++) {
        f->found[vf_place_of(f, f->inputs[i])] = &inputs[i];
    }
    *followed = true;
    for (size_t i = 0; i < f->count; i++) {
        if (f->moves[i] && !f->found[i] && !(f->found[i] = follow(followed, f, &f->steps[i]))) {
            if (!*followed) {
                vf_set_failure(VF_UNCHECKED, "it cannot follow the inputs through %.40s",
                               f->steps[i].kind);
            }
            return NULL;
        }
    }
    return vf_operand_jet(f, f->value);
}

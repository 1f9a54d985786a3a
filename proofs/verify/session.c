#include "proofs/verify/session.h"

#include "proofs/verify/confirm.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* ---- The rules ------------------------------------------------------------------------------- */

const vf_rule_file vf_rule_files[] = {
    {"arithmetic.c", vf_arithmetic_rules},
    {"bounded.c", vf_bounded_rules},
    {"cards.c", vf_card_rules},
    {"chain.c", vf_chain_rules},
    {"conclusions.c", vf_conclusion_rules},
    {"distributions.c", vf_distribution_rules},
    {"series/envelopes.c", vf_envelope_rules},
    {"box/extreme.c", vf_extreme_rules},
    {"icm.c", vf_icm_rules},
    {"identity/induction.c", vf_identity_rules},
    {"policy.c", vf_policy_rules},
    {"series/products.c", vf_product_rules},
    {"random/families.c", vf_random_family_rules},
    {"random/games.c", vf_random_game_rules},
    {"random/mixtures.c", vf_random_mixture_rules},
    {"random/operations.c", vf_random_operation_rules},
    {"random/questions.c", vf_random_question_rules},
    {"root.c", vf_root_rules},
    {"series/sums.c", vf_sum_rules},
    {"special.c", vf_special_rules},
    {"statistics.c", vf_statistic_rules},
    {"totals.c", vf_total_rules},
    {0},
};

/* NULL when there is none. */
static const vf_rule *rule_for(const char *kind) {
    for (const vf_rule_file *file = vf_rule_files; file->rules; file++) {
        for (const vf_rule *rule = file->rules; rule->kind; rule++) {
            if (strcmp(rule->kind, kind) == 0) {
                return rule;
            }
        }
    }
    return NULL;
}

/* ---- A second try for one step --------------------------------------------------------------- */

enum {
    FIRST_ACCURACY = 1 << 10,
    GROWTH = 8,
    MOST_WORK = 1 << 27, /* bits times weights, in one try */
    MOST_STEPS = MOST_WORK / FIRST_ACCURACY,
    FUNCTION_WEIGHT = 32,
    MOST_FUNCTION_ACCURACY = 1 << 16,
};

static bool is_among(const char *kind, const char *const *kinds) {
    while (*kinds && strcmp(*kinds, kind) != 0) {
        kinds++;
    }
    return *kinds != NULL;
}

/* What a bit of the step costs; 0 if the step is not to be run again at that accuracy. */
static long weight(const vf_step *step, long accuracy) {
    static const char *const PLAIN[] = {"add",     "sub",    "mul",   "div",   "min",
                                        "max",     "abs",    "floor", "round", "mod",
                                        "compare", "result", "claim", NULL};
    static const char *const FUNCTIONS[] = {"pow", "exp", "log", "pi", NULL};
    if (step->accuracy >= accuracy) {
        return 0;
    }
    if (is_among(step->kind, PLAIN)) {
        return 1;
    }
    return accuracy <= MOST_FUNCTION_ACCURACY && is_among(step->kind, FUNCTIONS) ? FUNCTION_WEIGHT
                                                                                 : 0;
}

/* Steps in the order of the file. */
typedef struct {
    vf_step **steps;
    size_t count;
} selection;

static int by_place(const void *a, const void *b) {
    const vf_step *first = *(vf_step *const *)a;
    const vf_step *second = *(vf_step *const *)b;
    return (first > second) - (first < second);
}

/* Selects `last` and the inexact arithmetic behind it. False if that is too much work. */
static bool select_steps(selection *out, vf_step *last, long accuracy) {
    double work = (double)(accuracy * weight(last, accuracy));
    out->steps[0] = last;
    out->count = 1;
    for (size_t i = 0; i < out->count && work <= vf_limit(MOST_WORK); i++) {
        for (const char **word = out->steps[i]->first; word < out->steps[i]->last; word++) {
            vf_step *operand = vf_step_named(*word);
            if (operand && operand->type == VF_NUMBER && !operand->stated_exactly &&
                !operand->marked && weight(operand, accuracy) > 0 && out->count <= MOST_STEPS) {
                work += (double)(accuracy * weight(operand, accuracy));
                operand->marked = true;
                out->steps[out->count++] = operand;
            }
        }
    }
    for (size_t i = 0; i < out->count; i++) {
        out->steps[i]->marked = false;
    }
    qsort((void *)out->steps, out->count, sizeof(vf_step *), by_place);
    return work <= vf_limit(MOST_WORK);
}

/* Confirms the step under way after it has failed as imprecise, with more bits for only the
 * arithmetic that it rests on. Telling 1/2 + 3^-20000 from 1/2 takes more bits than every step
 * of a file could be given. */
static bool sharpen(vf_step *step) {
    const size_t room = vf_current.count <= MOST_STEPS ? vf_current.count : MOST_STEPS + 1;
    selection chosen = {(vf_step **)vf_allocate(room, sizeof(vf_step *)), 0};
    bool ok = false;
    for (long accuracy = FIRST_ACCURACY;
         !ok && vf_run.status == VF_IMPRECISE && accuracy <= vf_most_accuracy();
         accuracy *= GROWTH) {
        ok = weight(step, accuracy) > 0 && select_steps(&chosen, step, accuracy);
        for (size_t i = 0; ok && i < chosen.count; i++) {
            ok = vf_confirm(chosen.steps[i], accuracy);
        }
    }
    free((void *)chosen.steps);
    return ok;
}

/* ---- All the steps --------------------------------------------------------------------------- */

enum { LEAST_ACCURACY = 64 };

/* While a step stays imprecise, the file is checked again with every accuracy doubled this
 * often. */
static const int DOUBLINGS[] = {0, 1, 2, 4, 6};

/* Reads "= VALUE" or "~ BITS" off the end of the step. */
static bool read_statement(vf_step *step, long *accuracy) {
    if (vf_words_left() < 2) {
        return vf_fail(VF_UNREADABLE, "it states no value");
    }
    vf_current.next = vf_current.end - 2;
    bool ok = true;
    if (step->type == VF_TRUTH) {
        ok = vf_expect("=") && ((step->truth = vf_accept("true")) || vf_expect("false"));
    } else if (vf_accept("=")) {
        step->stated_exactly = true;
        ok = vf_fraction(step->value.fraction);
    } else {
        ok = vf_expect("~") && vf_whole(accuracy, 1, LONG_MAX);
    }
    step->last -= 2;
    return ok;
}

static bool check_step(vf_step *step, long *highest, int doublings) {
    const long earlier = vf_current.count > 1 ? step[-1].id : 0;
    if (!vf_whole(&step->id, 0, LONG_MAX) || !(step->kind = vf_word()) ||
        !vf_require(step->id > earlier, "its number does not follow the one before")) {
        return false;
    }
    const vf_rule *rule = rule_for(step->kind);
    if (!rule) {
        return vf_fail(VF_UNCHECKED, "this verifier cannot check that kind of step");
    }
    step->type = rule->type;
    step->check = rule->check;
    step->first = vf_current.next;
    step->last = vf_current.end;
    long accuracy = 0;
    if (step->type != VF_DATA && !read_statement(step, &accuracy)) {
        return false;
    }
    /* A step that states no accuracy works at the highest so far, and so loses none. */
    *highest = accuracy > *highest ? accuracy : *highest;
    accuracy = accuracy ? accuracy : *highest;
    if (accuracy > vf_most_accuracy() >> doublings) {
        return vf_fail(VF_UNCHECKED, "it is past the limit of precision");
    }
    return vf_confirm(step, accuracy << doublings) ||
           (vf_run.status == VF_IMPRECISE && sharpen(step));
}

static bool check_steps(const vf_file *file, int doublings) {
    vf_current.steps = vf_allocate(file->steps, sizeof(vf_step));
    long highest = LEAST_ACCURACY;
    bool ok = true;
    for (size_t i = 0; ok && i < file->steps; i++) {
        vf_step *step = &vf_current.steps[vf_current.count++];
        vf_init(&step->value);
        vf_current.next = file->words + file->starts[i];
        vf_current.end = file->words + file->starts[i + 1];
        ok = check_step(step, &highest, doublings);
    }
    return ok;
}

bool vf_session_check(const vf_file *file) {
    mpfr_set_emin(mpfr_get_emin_min());
    mpfr_set_emax(mpfr_get_emax_max());
    mpfr_set_default_prec(LEAST_ACCURACY);
    bool valid = false;
    for (size_t i = 0, again = true; again && i < sizeof DOUBLINGS / sizeof *DOUBLINGS; i++) {
        vf_session_clear();
        valid = check_steps(file, DOUBLINGS[i]);
        again = !valid && vf_run.status == VF_IMPRECISE;
    }
    return valid;
}

void vf_session_clear(void) {
    while (vf_current.count > 0) {
        vf_step *step = &vf_current.steps[--vf_current.count];
        if (step->free_data) {
            step->free_data(step->data);
        }
        vf_clear(&step->value);
        free(step->words);
    }
    free(vf_current.steps);
    vf_current = (struct vf_current){0};
}

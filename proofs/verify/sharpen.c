#include "proofs/verify/sharpen.h"

#include "proofs/verify/confirm.h"

#include <stdlib.h>
#include <string.h>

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

/* The step, and the inexact arithmetic behind it. Fails if that is too much. */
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

bool vf_sharpen(vf_step *step) {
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

#include "proofs/verify/box/function.h"

#include <stdlib.h>
#include <string.h>

size_t vf_place_of(const vf_function *f, const vf_step *step) {
    return step && step >= f->steps && step < f->steps + f->count ? (size_t)(step - f->steps)
                                                                  : f->count;
}

const jet *vf_step_jets(const vf_function *f, const vf_step *step) {
    return f->moves[vf_place_of(f, step)] ? f->found[vf_place_of(f, step)] : NULL;
}

jet vf_operand_jet(const vf_function *f, const char *word) {
    const vf_step *step = vf_step_named(word);
    if (!step) {
        vf_number *x = vf_fresh();
        if (mpq_set_str(x->fraction, word, 10) != 0 || mpz_sgn(mpq_denref(x->fraction)) <= 0) {
            return NULL;
        }
        mpq_canonicalize(x->fraction);
        return vf_jet_constant(x);
    }
    const jet *found = vf_step_jets(f, step);
    jet x = step->type != VF_NUMBER ? NULL : found ? *found : vf_jet_constant(&step->value);
    return *word == '-' ? vf_jet_sub(vf_jet_constant(ZERO), x) : x;
}

bool vf_function_init(vf_function *f) {
    f->steps = vf_current.steps + vf_current.count - 1;
    for (size_t i = 0; i < f->input_count; i++) {
        vf_step *input = vf_current.steps + (f->inputs[i] - vf_current.steps);
        f->steps = input < f->steps ? input : f->steps;
    }
    f->count = (size_t)(vf_current.steps + vf_current.count - 1 - f->steps);
    f->moves = vf_allocate(f->count + 1, sizeof(bool));
    f->found = vf_allocate(f->count + 1, sizeof(const jet *));
    bool *needed = vf_allocate(f->count + 1, sizeof(bool));
    bool ok = true;
    for (size_t i = 0; ok && i < f->input_count; i++) {
        ok = vf_require(!f->moves[vf_place_of(f, f->inputs[i])], "an input is named twice");
        f->moves[vf_place_of(f, f->inputs[i])] = true;
    }
    needed[vf_place_of(f, vf_step_named(f->value))] = true;
    for (size_t i = f->count; i-- > 0;) {
        needed[i] |= vf_is(f->steps[i].kind, "compare");
        for (const char **word = f->steps[i].first; needed[i] && word < f->steps[i].last; word++) {
            needed[vf_place_of(f, vf_step_named(*word))] = true;
        }
    }
    for (size_t i = 0; i < f->count; i++) {
        for (const char **word = f->steps[i].first; needed[i] && word < f->steps[i].last; word++) {
            f->moves[i] |= f->moves[vf_place_of(f, vf_step_named(*word))];
        }
    }
    free(needed);
    return ok;
}

void vf_function_clear(vf_function *f) {
    free(f->moves);
    free((void *)f->found);
}

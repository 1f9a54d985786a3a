#include "proofs/verify/session.h"

#include "proofs/verify/confirm.h"
#include "proofs/verify/rules.h"
#include "proofs/verify/sharpen.h"

#include <limits.h>
#include <stdlib.h>

enum { LEAST_ACCURACY = 64 };

/* An imprecise check is repeated with every accuracy doubled this often. */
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
    const vf_rule *rule = vf_rule_for(step->kind);
    if (!rule) {
        return vf_fail(VF_UNCHECKED, "this verifier has no rule for that kind of step");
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
           (vf_run.status == VF_IMPRECISE && vf_sharpen(step));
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

#include "proofs/verify/confirm.h"

#include "proofs/verify/algebraic.h"
#include "proofs/verify/formula.h"

enum { GUARD_BITS = 64, LONGEST_UNSTATED_BITS = 1 << 16 };

/* A rule finds the whole real line for a value that may not exist. That is refused here, since a
 * later step could get bounds again from its size or its power 0. */
static bool confirm_number(vf_step *step, const vf_number *stated) {
    vf_number *found = &step->value;
    if (!found->exact && mpfr_inf_p(found->low) && mpfr_inf_p(found->high)) {
        return vf_fail(VF_IMPRECISE, "the bounds do not show that it has a value");
    }
    if (!step->stated_exactly) {
        vf_shorten(found, LONGEST_UNSTATED_BITS);
        return true;
    }
    return (found->exact ? mpq_equal(found->fraction, stated->fraction)
                         : vf_step_is_fraction(step, stated)) ||
           (vf_require_order(found, false, stated, "its value is more than it states") &&
            vf_require_order(stated, false, found, "its value is less than it states"));
}

/* The value or truth that the step states stays in it, whatever the rule finds. */
static bool run_rule(vf_step *step, long accuracy) {
    step->accuracy = accuracy;
    mpfr_set_default_prec(accuracy + GUARD_BITS);
    vf_current.next = step->first;
    vf_current.end = step->last;
    const bool truth = step->truth;
    vf_number stated = step->value;
    vf_init(&step->value);
    if (step->stated_exactly) {
        vf_set(&step->value, &stated);
    }
    const bool ok =
        step->check(step) &&
        (vf_words_left() == 0 || vf_fail(VF_UNREADABLE, "it has words left over")) &&
        vf_require(step->type != VF_TRUTH || step->truth == truth, "it has the opposite truth") &&
        (step->type != VF_NUMBER || confirm_number(step, &stated));
    step->truth = truth;
    if (step->stated_exactly) {
        vf_swap(&step->value, &stated); /* which holds no room for long bounds */
    }
    vf_clear(&stated);
    return ok;
}

bool vf_confirm(vf_step *step, long accuracy) {
    const mpfr_prec_t precision = mpfr_get_default_prec();
    const char **next = vf_current.next;
    const char **end = vf_current.end;
    const size_t mark = vf_mark();
    const bool ok = run_rule(step, accuracy);
    vf_free_since(mark);
    mpfr_set_default_prec(precision);
    vf_current.next = next;
    vf_current.end = end;
    return ok;
}

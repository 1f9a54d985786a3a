#include "proofs/induction/prove.h"

#include "proofs/induction/cases.h"
#include "proofs/induction/refute.h"
#include "proofs/witness/induction.h"

enum { STYLE_WORK = 200000, MOST_BASES = 12, MOST_LISTED = 200 };

/* The outermost induction of a proof; it has no base cases if there is none. */
typedef struct {
    size_t quantifier;
    slong bases;
} plan;

static bool induct(plan *found, xo_prover *prover, const xo_proof_goal *goal);

static bool prove_base(xo_prover *prover, xo_proof_goal goal) {
    if (xo_case_direct(prover, &goal, "base")) {
        return true;
    }
    xo_case_heading(prover, &goal);
    goal.depth++;
    plan inner;
    return induct(&inner, prover, &goal);
}

/* The step is what usually fails, so it is tried first, and again for its lines. */
static bool follow_plan(xo_prover *prover, const xo_proof_goal *goal, plan it) {
    const size_t lines = prover->proof->lines.count;
    bool shown = xo_case_step(prover, goal, it.quantifier, it.bases);
    xo_proof_unsay(prover->proof, lines);
    xo_proof_goal base = *goal;
    base.held[it.quantifier] = true;
    for (slong i = 0; i < it.bases && shown; i++) {
        base.steps[it.quantifier] = i;
        shown = prove_base(prover, base);
    }
    shown = shown && xo_case_step(prover, goal, it.quantifier, it.bases);
    if (!shown) {
        xo_proof_unsay(prover->proof, lines);
    }
    return shown;
}

/* The fewest base cases first. A short range may also be proved value by value. */
static bool induct(plan *found, xo_prover *prover, const xo_proof_goal *goal) {
    for (slong bases = 1; bases <= MOST_BASES; bases++) {
        for (size_t i = prover->problem->quantifiers.count; i-- > 0 && prover->work > 0;) {
            if (goal->held[i]) {
                continue;
            }
            *found = (plan){i, bases};
            if (follow_plan(prover, goal, *found)) {
                return true;
            }
            found->bases = bases == 1 ? xo_case_count(prover, goal, i) : 0;
            if (found->bases > 1 && found->bases <= MOST_LISTED &&
                follow_plan(prover, goal, *found)) {
                return true;
            }
        }
    }
    return false;
}

/* On failure the reason is that of the plainest attempt. */
static bool find_proof(plan *found, xo_prover *prover) {
    const xo_proof_goal goal = {0};
    prover->work = STYLE_WORK;
    if (!xo_case_defined(prover, false) && (prover->work <= 0 || !xo_case_defined(prover, true))) {
        return false;
    }
    for (prover->style = XO_STYLE_PLAIN; prover->style < XO_STYLES; prover->style++) {
        prover->work = STYLE_WORK;
        *found = (plan){0};
        if (prover->style == XO_STYLE_CLOSED) {
            xo_proof_say(prover->proof, 0, "using",
                         "the closed forms of power sums, geometric sums and binomial sums");
        }
        if (xo_case_direct(prover, &goal, "algebra") || induct(found, prover, &goal)) {
            return true;
        }
        xo_proof_unsay(prover->proof, 0);
    }
    prover->style = XO_STYLE_PLAIN;
    prover->work = STYLE_WORK;
    const size_t count = prover->problem->quantifiers.count;
    if (count == 0) {
        xo_case_direct(prover, &goal, "algebra");
    } else {
        follow_plan(prover, &goal, (plan){count - 1, 1});
    }
    xo_proof_unsay(prover->proof, 0);
    return false;
}

bool xo_prove(xo_proof *proof, const xo_problem *problem, xo_context *ctx) {
    xo_proof_clear(proof);
    proof->verdict = XO_UNPROVED;
    if (problem->quantifiers.count > XO_FIRST_OPEN) {
        return xo_fail(ctx, XO_LIMIT, "a proof is past the limit of %d variables", XO_FIRST_OPEN);
    }
    if (!xo_refute(proof, problem, XO_SEARCH_NEAR, ctx)) {
        return false;
    }
    if (proof->verdict == XO_REFUTED) {
        return true;
    }
    /* A line by now says where the statement is undefined. */
    xo_prover prover = {.problem = problem, .proof = proof};
    plan found = {0};
    if (proof->lines.count == 0 && find_proof(&found, &prover)) {
        const xo_quantifier *induction =
            found.bases > 0 ? &problem->quantifiers.items[found.quantifier] : NULL;
        proof->verdict = XO_PROVED;
        proof->step = xo_witness_identity(problem, induction, (size_t)found.bases, ctx);
    } else if (!xo_refute(proof, problem, XO_SEARCH_FAR, ctx)) {
        return false;
    } else if (proof->verdict == XO_UNPROVED && proof->lines.count == 0) {
        xo_proof_say(proof, 0, "no proof", "%s", prover.reason);
        xo_proof_say(proof, 0, "", "no counterexample was found either");
    }
    return xo_work(ctx, STYLE_WORK);
}

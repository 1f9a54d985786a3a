#include "proofs/induction/prove.h"

#include "proofs/induction/consequence.h"
#include "proofs/induction/defined.h"
#include "proofs/induction/recurrences.h"
#include "proofs/induction/refute.h"
#include "symbolic/notation.h"

/* The statement, with some variables held at a base case. */
typedef struct {
    bool held[XO_FIRST_OPEN];
    slong steps[XO_FIRST_OPEN]; /* from the start of the range */
    int depth;                  /* of its lines */
} proof_goal;

typedef struct {
    const xo_problem *problem;
    xo_proof *proof;
    xo_nf_style style;
    slong work;                    /* that is left */
    char reason[XO_MESSAGE_BYTES]; /* why the last case failed */
} proof_search;

/* The three kinds of work in a proof, each done in an algebra of its own. */

enum { MOST_HYPOTHESES = 6, CASE_WORK = 50, NAME_BYTES = 64 };

/* Values of the variables, and the forms that are not negative when those are in range. */
typedef struct {
    const xo_nf_scope *scope;
    xo_nf *values[XO_FIRST_OPEN];
    xo_nf *above[XO_FIRST_OPEN];
    xo_nf *below[XO_FIRST_OPEN]; /* 0 for no end */
} position;

typedef struct {
    xo_nf *left;
    xo_nf *right;
    xo_nf *gap;
} sides;

static xo_algebra *begin(const proof_search *prover) {
    const xo_problem *problem = prover->problem;
    xo_algebra *a = xo_reasoning_begin(problem, prover->work - CASE_WORK);
    xo_reasoning_of(a)->style = prover->style;
    for (size_t i = 0; i < problem->quantifiers.count; i++) {
        a->names[i] = problem->pool.symbols.items[problem->quantifiers.items[i].variable].name;
    }
    return a;
}

static bool end(proof_search *prover, xo_algebra *a, bool shown) {
    shown = shown && !a->trouble;
    if (a->trouble) {
        memcpy(prover->reason, a->reason, sizeof prover->reason);
    }
    prover->work = a->work;
    xo_reasoning_end(a);
    return shown;
}

/* With one variable moved by `shift`. */
static position locate(xo_algebra *a, const proof_goal *goal, size_t moved, slong shift) {
    const char *what = "the end of a range";
    position at = {0};
    for (size_t i = 0; i < xo_reasoning_of(a)->problem->quantifiers.count; i++) {
        const xo_quantifier *range = &xo_reasoning_of(a)->problem->quantifiers.items[i];
        xo_nf *first = xo_need_whole(a, xo_normal(a, range->first, at.scope), what);
        xo_nf *value = goal->held[i]
                           ? xo_nf_add_si(a, first, goal->steps[i])
                           : xo_nf_add_si(a, xo_nf_variable(a, (int)i), i == moved ? shift : 0);
        xo_nf *last = range->last != NULL ? xo_normal(a, range->last, at.scope) : value;
        at.values[i] = value;
        at.above[i] = xo_nf_sub(a, value, first);
        at.below[i] = xo_nf_sub(a, xo_need_whole(a, last, what), value);
        at.scope = xo_bind(a, range->variable, value, at.scope);
    }
    return at;
}

/* False if it cannot be. */
static bool suppose_in_range(xo_algebra *a, const position *at) {
    for (size_t i = 0; i < xo_reasoning_of(a)->problem->quantifiers.count; i++) {
        if (!xo_suppose(a, at->above[i], XO_NOT_NEGATIVE) ||
            !xo_suppose(a, at->below[i], XO_NOT_NEGATIVE)) {
            return false;
        }
    }
    return true;
}

static bool is_in_range(xo_algebra *a, const position *at) {
    for (size_t i = 0; i < xo_reasoning_of(a)->problem->quantifiers.count; i++) {
        if (!xo_nf_is(a, at->above[i], XO_NOT_NEGATIVE) ||
            !xo_nf_is(a, at->below[i], XO_NOT_NEGATIVE)) {
            return false;
        }
    }
    return true;
}

static sides sides_at(xo_algebra *a, const position *at) {
    xo_nf *left = xo_normal(a, xo_reasoning_of(a)->problem->left, at->scope);
    xo_nf *right = xo_normal(a, xo_reasoning_of(a)->problem->right, at->scope);
    return (sides){left, right, xo_nf_sub(a, left, right)};
}

/* Both sides have a value throughout the ranges. The others rely on this. */
static bool case_defined(proof_search *prover, bool wants_signs) {
    xo_algebra *a = begin(prover);
    const position at = locate(a, &(proof_goal){0}, 0, 0);
    if (suppose_in_range(a, &at)) {
        xo_need_defined(a, prover->problem->left, at.scope, wants_signs);
        xo_need_defined(a, prover->problem->right, at.scope, wants_signs);
    }
    return end(prover, a, true);
}

/* The number of values in the range if it is a fixed one, and else -1. */
static slong case_count(proof_search *prover, const proof_goal *goal, size_t quantifier) {
    xo_algebra *a = begin(prover);
    const position at = locate(a, goal, 0, 0);
    slong span = 0;
    const bool fixed =
        xo_nf_get_si(&span, xo_nf_add(a, at.above[quantifier], at.below[quantifier]));
    return end(prover, a, fixed) ? span + 1 : -1;
}

/* Such as "m = 0, n = 1: ". */
static char *held_values(xo_algebra *a, const proof_goal *goal, const position *at) {
    xo_text text = {0};
    for (size_t i = 0; i < xo_reasoning_of(a)->problem->quantifiers.count; i++) {
        if (goal->held[i]) {
            xo_text_format(&text, "%s%s = %s", text.length > 0 ? ", " : "", a->names[i],
                           xo_show(a, at->values[i]));
        }
    }
    xo_text_add(&text, text.length > 0 ? ": " : "");
    return xo_text_take(&text);
}

/* Adds a line that names the held variables' values. */
static void case_heading(proof_search *prover, const proof_goal *goal) {
    xo_algebra *a = begin(prover);
    const position at = locate(a, goal, 0, 0);
    char *values = held_values(a, goal, &at);
    xo_proof_say(prover->proof, goal->depth, "base", "%sby another induction", values);
    xo_free(values);
    end(prover, a, true);
}

/* What a case rests on: the statement at earlier values, and relations between its sums. */
typedef struct {
    xo_premise hypotheses[MOST_HYPOTHESES];
    size_t count;
    xo_telescoped relations[XO_MOST_TELESCOPED];
    size_t relation_count;
    char names[XO_MOST_TELESCOPED][NAME_BYTES]; /* of the sums */
    size_t named;
} grounds;

/* The sums that are new since the last call are S, T and so on, at that value if there is one. */
static void name_sums(grounds *on, xo_algebra *a, xo_nf *at) {
    for (int letter = 'S';
         on->named < xo_reasoning_of(a)->sums.count && on->named < XO_MOST_TELESCOPED; letter++) {
        snprintf(on->names[on->named++], NAME_BYTES, at ? "%c(%s)" : "%c", letter,
                 at ? xo_show(a, at) : "");
    }
}

static bool follows(xo_algebra *a, xo_nf *gap, grounds *on) {
    xo_premise given[XO_MOST_TELESCOPED + MOST_HYPOTHESES];
    on->relation_count = xo_relate_sums(on->relations, a);
    for (size_t i = 0; i < on->relation_count; i++) {
        given[i] = (xo_premise){xo_relation_gap(a, &on->relations[i]), XO_ZERO};
    }
    memcpy(given + on->relation_count, on->hypotheses, on->count * sizeof *given);
    return xo_follows(a, gap, xo_problem_signs(xo_reasoning_of(a)->problem), given,
                      on->relation_count + on->count);
}

static void say_relations(proof_search *prover, xo_algebra *a, int depth, const grounds *on) {
    const char *names[XO_MOST_TELESCOPED];
    for (size_t i = 0; i < XO_MOST_TELESCOPED; i++) {
        names[i] = on->names[i];
    }
    for (size_t i = 0; i < on->relation_count; i++) {
        char *text = xo_relation_text(a, &on->relations[i], names);
        xo_proof_say(prover->proof, depth, "", "%s", text);
        xo_free(text);
    }
}

/* What is to be shown of the left side less the right. */
static const char *wanted_gap(const xo_problem *problem) {
    static const char *const WORDS[] = {
        [XO_NEGATIVE] = "negative",      [XO_ZERO] = "0",
        [XO_POSITIVE] = "positive",      [XO_NOT_NEGATIVE] = "at least 0",
        [XO_NOT_POSITIVE] = "at most 0", [XO_NOT_ZERO] = "other than 0",
    };
    return WORDS[xo_problem_signs(problem)];
}

/* The statement holds as it stands. */
static bool case_direct(proof_search *prover, const proof_goal *goal, const char *label) {
    xo_algebra *a = begin(prover);
    const position at = locate(a, goal, 0, 0);
    char *values = held_values(a, goal, &at);
    if (suppose_in_range(a, &at)) {
        const sides both = sides_at(a, &at);
        const char *wanted = wanted_gap(prover->problem);
        const char *gap =
            prover->problem->is_inequality ? "left - right is" : "the sides differ by";
        grounds on = {0};
        name_sums(&on, a, NULL);
        if (!follows(a, both.gap, &on)) {
            xo_give_up(a, XO_TROUBLE_UNSHOWN, "%s%s %s, which is not shown to be %s", values, gap,
                       xo_show(a, both.gap), wanted);
        } else if (on.relation_count > 0) {
            xo_proof_say(prover->proof, goal->depth, label, "%sit follows from", values);
            say_relations(prover, a, goal->depth, &on);
        } else if (xo_nf_is_zero(both.gap)) {
            xo_proof_say(prover->proof, goal->depth, label, "%sboth sides are %s", values,
                         xo_show(a, both.left));
        } else if (both.gap->value != NULL) {
            xo_proof_say(prover->proof, goal->depth, label, "%s%s %s %s", values,
                         xo_show(a, both.left), xo_relation_sign(prover->problem->relation),
                         xo_show(a, both.right));
        } else {
            xo_proof_say(prover->proof, goal->depth, label, "%s%s %s, which is %s by what is known",
                         values, gap, xo_show(a, both.gap), wanted);
        }
    } else {
        xo_proof_say(prover->proof, goal->depth, label, "%sthe ranges are empty", values);
    }
    xo_free(values);
    return end(prover, a, true);
}

/* Says that both sides obey one recurrence, side(n + 1) = scale side(n) + rest, if they do. */
static bool say_recurrence(proof_search *prover, xo_algebra *a, int depth, const char *n,
                           sides next, sides now) {
    if (xo_nf_is_zero(now.gap) || xo_nf_is_zero(next.gap)) {
        return false;
    }
    xo_nf *scale = xo_nf_div(a, next.gap, now.gap);
    if (!xo_nf_is_polynomial(a, xo_nf_div(a, xo_nf_top(a, next.gap), xo_nf_top(a, now.gap))) &&
        !xo_nf_is(a, xo_nf_bottom(a, scale), XO_NOT_ZERO)) {
        return false;
    }
    xo_nf *rest = xo_nf_sub(a, next.left, xo_nf_mul(a, scale, now.left));
    const bool scaled = !xo_nf_is_zero(xo_nf_add_si(a, scale, -1));
    const char *added = xo_nf_is_zero(rest) ? "" : xo_show(a, rest);
    const char *sign = added[0] == '\0' ? "" : added[0] == '-' ? " - " : " + ";
    static const char *const names[] = {"left", "right"};
    for (size_t i = 0; i < XO_COUNT(names); i++) {
        xo_proof_say(prover->proof, depth, "", "%s(%s + 1) = %s%s%s(%s)%s%s", names[i], n,
                     scaled ? xo_show_factor(a, scale) : "", scaled ? " * " : "", names[i], n, sign,
                     added + (added[0] == '-'));
    }
    return true;
}

static void say_sides(proof_search *prover, xo_algebra *a, int depth, xo_nf *at, sides both) {
    const char *where = xo_show(a, at);
    xo_proof_say(prover->proof, depth, "", "left(%s) = %s", where, xo_show(a, both.left));
    xo_proof_say(prover->proof, depth, "", "right(%s) = %s", where, xo_show(a, both.right));
}

static void step(proof_search *prover, xo_algebra *a, const proof_goal *goal, size_t quantifier,
                 slong bases, const position *ahead) {
    const char *n = a->names[quantifier];
    xo_nf *variable = xo_nf_variable(a, (int)quantifier);
    const sides next = sides_at(a, ahead);
    const xo_problem *problem = prover->problem;
    sides earlier[MOST_HYPOTHESES];
    grounds on = {0};
    name_sums(&on, a, ahead->values[quantifier]);
    bool shown = follows(a, next.gap, &on);
    while (!shown && on.count < MOST_HYPOTHESES && (slong)on.count < bases) {
        const position at = locate(a, goal, quantifier, -(slong)on.count);
        if (!is_in_range(a, &at)) {
            break;
        }
        earlier[on.count] = sides_at(a, &at);
        name_sums(&on, a, at.values[quantifier]);
        on.hypotheses[on.count] = (xo_premise){earlier[on.count].gap, xo_problem_signs(problem)};
        on.count++;
        shown = follows(a, next.gap, &on);
    }
    if (!shown) {
        xo_give_up(a, XO_TROUBLE_UNSHOWN,
                   problem->is_inequality
                       ? "the inequality at %s + 1 is not shown to follow from that at %s"
                       : "the sides at %s + 1 are not shown to be equal from those at %s",
                   n, n);
        return;
    }
    xo_nf *least = xo_nf_add_si(a, xo_nf_sub(a, variable, ahead->above[quantifier]), bases);
    xo_proof_say(prover->proof, goal->depth, "step", "let %s >= %s, with the %s %s %s", n,
                 xo_show(a, least), problem->is_inequality ? "inequality true" : "sides equal",
                 on.count > 1 ? "up to" : "at", n);
    if (on.relation_count > 0) {
        say_relations(prover, a, goal->depth, &on);
    } else if (problem->is_inequality || on.count != 1 ||
               !say_recurrence(prover, a, goal->depth, n, next, earlier[0])) {
        for (size_t i = on.count; i-- > 0;) {
            say_sides(prover, a, goal->depth, xo_nf_add_si(a, variable, -(slong)i), earlier[i]);
        }
        say_sides(prover, a, goal->depth, ahead->values[quantifier], next);
    }
    xo_proof_say(prover->proof, goal->depth, "", "so %s at %s + 1",
                 problem->is_inequality ? "it is true" : "they are equal", n);
}

/* The goal passes from n to n + 1, once n is at or past the last of that many base cases. */
static bool case_step(proof_search *prover, const proof_goal *goal, size_t quantifier,
                      slong bases) {
    xo_algebra *a = begin(prover);
    const position ahead = locate(a, goal, quantifier, 1);
    if (xo_suppose(a, xo_nf_add_si(a, ahead.above[quantifier], -bases), XO_NOT_NEGATIVE) &&
        suppose_in_range(a, &ahead)) {
        step(prover, a, goal, quantifier, bases, &ahead);
    } else {
        xo_proof_say(prover->proof, goal->depth, "step", "%s has no other values",
                     a->names[quantifier]);
    }
    return end(prover, a, true);
}

/* Proving or refuting a statement. docs/methods/induction.md gives the rules. */

enum { STYLE_WORK = 200000, TELESCOPING_WORK = 1000000, MOST_BASES = 12, MOST_LISTED = 200 };

/* The outermost induction of a proof; it has no base cases if there is none. */
typedef struct {
    size_t quantifier;
    slong bases;
} plan;

static bool induct(plan *found, proof_search *prover, const proof_goal *goal);

static bool prove_base(proof_search *prover, proof_goal goal) {
    if (case_direct(prover, &goal, "base")) {
        return true;
    }
    case_heading(prover, &goal);
    goal.depth++;
    plan inner;
    return induct(&inner, prover, &goal);
}

/* The step is what usually fails, so it is tried first, and again for its lines. */
static bool follow_plan(proof_search *prover, const proof_goal *goal, plan it) {
    const size_t lines = prover->proof->lines.count;
    bool shown = case_step(prover, goal, it.quantifier, it.bases);
    xo_proof_unsay(prover->proof, lines);
    proof_goal base = *goal;
    base.held[it.quantifier] = true;
    for (slong i = 0; i < it.bases && shown; i++) {
        base.steps[it.quantifier] = i;
        shown = prove_base(prover, base);
    }
    shown = shown && case_step(prover, goal, it.quantifier, it.bases);
    if (!shown) {
        xo_proof_unsay(prover->proof, lines);
    }
    return shown;
}

/* The fewest base cases first. A short range may also be proved value by value. */
static bool induct(plan *found, proof_search *prover, const proof_goal *goal) {
    for (slong bases = 1; bases <= MOST_BASES; bases++) {
        for (size_t i = prover->problem->quantifiers.count; i-- > 0 && prover->work > 0;) {
            if (goal->held[i]) {
                continue;
            }
            *found = (plan){i, bases};
            if (follow_plan(prover, goal, *found)) {
                return true;
            }
            found->bases = bases == 1 ? case_count(prover, goal, i) : 0;
            if (found->bases > 1 && found->bases <= MOST_LISTED &&
                follow_plan(prover, goal, *found)) {
                return true;
            }
        }
    }
    return false;
}

/* On failure the reason is that of the plainest attempt. */
static bool find_proof(plan *found, proof_search *prover) {
    static const char *const USING[XO_STYLES] = {
        [XO_STYLE_CLOSED] = "the closed forms of power sums, geometric sums and binomial sums",
        [XO_STYLE_MIRRORED] = "that a sum is the same when it is shifted or taken in reverse",
        [XO_STYLE_TELESCOPED] =
            "Zeilberger's algorithm; S, T and so on are the sums, in their order",
    };
    const proof_goal goal = {0};
    prover->work = STYLE_WORK;
    if (!case_defined(prover, false) && (prover->work <= 0 || !case_defined(prover, true))) {
        return false;
    }
    for (prover->style = XO_STYLE_PLAIN; prover->style < XO_STYLES; prover->style++) {
        prover->work = prover->style == XO_STYLE_TELESCOPED ? TELESCOPING_WORK : STYLE_WORK;
        *found = (plan){0};
        if (USING[prover->style]) {
            xo_proof_say(prover->proof, 0, "using", "%s", USING[prover->style]);
        }
        if (case_direct(prover, &goal, "algebra") ||
            (prover->style != XO_STYLE_MIRRORED && induct(found, prover, &goal))) {
            return true;
        }
        xo_proof_unsay(prover->proof, 0);
    }
    prover->style = XO_STYLE_PLAIN;
    prover->work = STYLE_WORK;
    const size_t count = prover->problem->quantifiers.count;
    if (count == 0) {
        case_direct(prover, &goal, "algebra");
    } else {
        follow_plan(prover, &goal, (plan){count - 1, 1});
    }
    xo_proof_unsay(prover->proof, 0);
    return false;
}

static bool decide(xo_proof *proof, const xo_problem *problem, bool persists, xo_context *ctx) {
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
    proof_search prover = {.problem = problem, .proof = proof};
    plan found = {0};
    if (proof->lines.count == 0 && find_proof(&found, &prover)) {
        proof->verdict = XO_PROVED;
        proof->witness =
            (xo_proof_witness){.quantifier = found.quantifier, .base_cases = found.bases};
    } else if (persists && !xo_refute(proof, problem, XO_SEARCH_FAR, ctx)) {
        return false;
    } else if (proof->verdict == XO_UNPROVED && proof->lines.count == 0) {
        xo_proof_say(proof, 0, "no proof", "%s", prover.reason);
        xo_proof_say(proof, 0, "", "no counterexample was found either");
    }
    return xo_work(ctx, STYLE_WORK);
}

bool xo_prove(xo_proof *proof, const xo_problem *problem, xo_context *ctx) {
    return decide(proof, problem, true, ctx);
}

bool xo_try_to_prove(bool *proved, const xo_problem *problem, xo_context *ctx) {
    xo_proof proof = {0};
    const bool ok = decide(&proof, problem, false, ctx);
    *proved = ok && proof.verdict == XO_PROVED;
    xo_proof_clear(&proof);
    return ok;
}

#include "proofs/induction/cases.h"

#include "proofs/induction/defined.h"
#include "proofs/induction/show.h"
#include "proofs/induction/vanish.h"

enum { MOST_HYPOTHESES = 6, CASE_WORK = 50 };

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

static xo_algebra *begin(const xo_prover *prover) {
    const xo_problem *problem = prover->problem;
    xo_algebra *a = xo_algebra_new(problem, prover->work - CASE_WORK);
    a->style = prover->style;
    for (size_t i = 0; i < problem->quantifiers.count; i++) {
        a->names[i] = problem->pool.symbols.items[problem->quantifiers.items[i].variable].name;
    }
    return a;
}

static bool end(xo_prover *prover, xo_algebra *a, bool shown) {
    shown = shown && !a->trouble;
    if (a->trouble) {
        memcpy(prover->reason, a->reason, sizeof prover->reason);
    }
    prover->work = a->work;
    xo_algebra_free(a);
    return shown;
}

/* With one variable moved by `shift`. */
static position locate(xo_algebra *a, const xo_proof_goal *goal, size_t moved, slong shift) {
    const char *what = "the end of a range";
    position at = {0};
    for (size_t i = 0; i < a->problem->quantifiers.count; i++) {
        const xo_quantifier *range = &a->problem->quantifiers.items[i];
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
    for (size_t i = 0; i < a->problem->quantifiers.count; i++) {
        if (!xo_suppose(a, at->above[i], XO_NOT_NEGATIVE) ||
            !xo_suppose(a, at->below[i], XO_NOT_NEGATIVE)) {
            return false;
        }
    }
    return true;
}

static bool is_in_range(xo_algebra *a, const position *at) {
    for (size_t i = 0; i < a->problem->quantifiers.count; i++) {
        if (!xo_nf_is(a, at->above[i], XO_NOT_NEGATIVE) ||
            !xo_nf_is(a, at->below[i], XO_NOT_NEGATIVE)) {
            return false;
        }
    }
    return true;
}

static sides sides_at(xo_algebra *a, const position *at) {
    xo_nf *left = xo_normal(a, a->problem->left, at->scope);
    xo_nf *right = xo_normal(a, a->problem->right, at->scope);
    return (sides){left, right, xo_nf_sub(a, left, right)};
}

bool xo_case_defined(xo_prover *prover, bool wants_signs) {
    xo_algebra *a = begin(prover);
    a->wants_signs = wants_signs;
    const position at = locate(a, &(xo_proof_goal){0}, 0, 0);
    if (suppose_in_range(a, &at)) {
        xo_need_defined(a, prover->problem->left, at.scope);
        xo_need_defined(a, prover->problem->right, at.scope);
    }
    return end(prover, a, true);
}

slong xo_case_count(xo_prover *prover, const xo_proof_goal *goal, size_t quantifier) {
    xo_algebra *a = begin(prover);
    const position at = locate(a, goal, 0, 0);
    slong span = 0;
    const bool fixed =
        xo_nf_get_si(&span, xo_nf_add(a, at.above[quantifier], at.below[quantifier]));
    return end(prover, a, fixed) ? span + 1 : -1;
}

/* Such as "m = 0, n = 1: ". */
static char *held_values(xo_algebra *a, const xo_proof_goal *goal, const position *at) {
    xo_text text = {0};
    for (size_t i = 0; i < a->problem->quantifiers.count; i++) {
        if (goal->held[i]) {
            xo_text_format(&text, "%s%s = %s", text.length > 0 ? ", " : "", a->names[i],
                           xo_show(a, at->values[i]));
        }
    }
    xo_text_add(&text, text.length > 0 ? ": " : "");
    return xo_text_take(&text);
}

void xo_case_heading(xo_prover *prover, const xo_proof_goal *goal) {
    xo_algebra *a = begin(prover);
    const position at = locate(a, goal, 0, 0);
    char *values = held_values(a, goal, &at);
    xo_proof_say(prover->proof, goal->depth, "base", "%sby another induction", values);
    xo_free(values);
    end(prover, a, true);
}

bool xo_case_direct(xo_prover *prover, const xo_proof_goal *goal, const char *label) {
    xo_algebra *a = begin(prover);
    const position at = locate(a, goal, 0, 0);
    char *values = held_values(a, goal, &at);
    if (suppose_in_range(a, &at)) {
        const sides both = sides_at(a, &at);
        if (!xo_nf_vanishes(a, both.gap, NULL, 0)) {
            xo_give_up(a, XO_TROUBLE_UNSHOWN,
                       "%sthe sides differ by %s, which is not shown to be 0", values,
                       xo_show(a, both.gap));
        } else if (xo_nf_is_zero(both.gap)) {
            xo_proof_say(prover->proof, goal->depth, label, "%sboth sides are %s", values,
                         xo_show(a, both.left));
        } else {
            xo_proof_say(prover->proof, goal->depth, label,
                         "%sthe sides differ by %s, which is 0 by what is known", values,
                         xo_show(a, both.gap));
        }
    } else {
        xo_proof_say(prover->proof, goal->depth, label, "%sthe ranges are empty", values);
    }
    xo_free(values);
    return end(prover, a, true);
}

/* Says that both sides obey one recurrence, side(n + 1) = scale side(n) + rest, if they do. */
static bool say_recurrence(xo_prover *prover, xo_algebra *a, int depth, const char *n, sides next,
                           sides now) {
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

static void say_sides(xo_prover *prover, xo_algebra *a, int depth, xo_nf *at, sides both) {
    const char *where = xo_show(a, at);
    xo_proof_say(prover->proof, depth, "", "left(%s) = %s", where, xo_show(a, both.left));
    xo_proof_say(prover->proof, depth, "", "right(%s) = %s", where, xo_show(a, both.right));
}

static void step(xo_prover *prover, xo_algebra *a, const xo_proof_goal *goal, size_t quantifier,
                 slong bases, const position *ahead) {
    const char *n = a->names[quantifier];
    xo_nf *variable = xo_nf_variable(a, (int)quantifier);
    const sides next = sides_at(a, ahead);
    sides earlier[MOST_HYPOTHESES];
    xo_nf *gaps[MOST_HYPOTHESES];
    size_t count = 0;
    bool shown = xo_nf_vanishes(a, next.gap, NULL, 0);
    for (; !shown && count < MOST_HYPOTHESES && (slong)count < bases; count++) {
        const position at = locate(a, goal, quantifier, -(slong)count);
        if (!is_in_range(a, &at)) {
            break;
        }
        earlier[count] = sides_at(a, &at);
        gaps[count] = earlier[count].gap;
        shown = xo_nf_vanishes(a, next.gap, gaps, count + 1);
    }
    if (!shown) {
        xo_give_up(a, XO_TROUBLE_UNSHOWN,
                   "the sides at %s + 1 are not shown to be equal from those at %s", n, n);
        return;
    }
    xo_nf *least = xo_nf_add_si(a, xo_nf_sub(a, variable, ahead->above[quantifier]), bases);
    xo_proof_say(prover->proof, goal->depth, "step", "let %s >= %s, with the sides equal %s %s", n,
                 xo_show(a, least), count > 1 ? "up to" : "at", n);
    if (count != 1 || !say_recurrence(prover, a, goal->depth, n, next, earlier[0])) {
        for (size_t i = count; i-- > 0;) {
            say_sides(prover, a, goal->depth, xo_nf_add_si(a, variable, -(slong)i), earlier[i]);
        }
        say_sides(prover, a, goal->depth, ahead->values[quantifier], next);
    }
    xo_proof_say(prover->proof, goal->depth, "", "so they are equal at %s + 1", n);
}

bool xo_case_step(xo_prover *prover, const xo_proof_goal *goal, size_t quantifier, slong bases) {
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

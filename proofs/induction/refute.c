#include "proofs/induction/refute.h"

#include "proofs/induction/normal.h"
#include "proofs/induction/trial.h"
#include "proofs/witness/induction.h"

enum { NEAR_WORK = 60000, FAR_WORK = 150000, NEAR_STEPS = 4, FAR_STEPS = 2000 };
enum { FEW_ROUNDS = 2, MANY_ROUNDS = 48, AROUND = 2 };

typedef struct {
    xo_proof *proof;
    xo_context *ctx;
    xo_trial trial;
    slong steps[XO_FIRST_OPEN]; /* of each variable from the start of its range */
    size_t round;
    bool stopped;
} search;

static void assign(xo_proof *proof, const char *name, const fmpq_t value) {
    xo_assignment *assignment = XO_PUSH(proof->counterexample);
    assignment->name = xo_string_copy(name);
    fmpq_init(assignment->value);
    fmpq_set(assignment->value, value);
}

static void assign_call(xo_proof *proof, const xo_symbol *symbol, const xo_point *point,
                        const fmpq_t value) {
    xo_text name = {0};
    xo_text_add(&name, symbol->name);
    for (size_t i = 0; point != NULL && i < symbol->arity; i++) {
        xo_text_format(&name, "%s%ld", i == 0 ? "(" : ", ", point->arguments[i]);
    }
    xo_text_add(&name, symbol->arity == 0 ? "" : point != NULL ? ")" : " elsewhere");
    assign(proof, xo_text_string(&name), value);
    xo_text_clear(&name);
}

static void assign_variables(xo_proof *proof, const xo_problem *problem, const xo_nf_scope *scope) {
    if (scope != NULL) {
        assign_variables(proof, problem, scope->next);
        assign(proof, problem->pool.symbols.items[scope->variable].name, scope->value->value);
    }
}

static void assign_all(xo_proof *proof, const xo_trial *trial, const xo_nf_scope *scope) {
    assign_variables(proof, trial->problem, scope);
    for (size_t s = 0; s < trial->problem->pool.symbols.count; s++) {
        const xo_symbol *symbol = &trial->problem->pool.symbols.items[s];
        for (size_t i = 0; i < trial->point_count; i++) {
            if (trial->points[i].symbol == s) {
                assign_call(proof, symbol, &trial->points[i], trial->points[i].value);
            }
        }
        if (trial->used[s] && (symbol->arity == 0 || trial->overflow)) {
            assign_call(proof, symbol, NULL, trial->usual[s]);
        }
    }
}

static xo_step witness(const search *s, const xo_nf_scope *scope, const xo_nf *left,
                       const xo_nf *right) {
    const xo_trial *trial = &s->trial;
    XO_ARRAY(xo_witness_value) values = {0};
    fmpq arguments[XO_MOST_POINTS][XO_MOST_POINT_ARGUMENTS];
    for (; scope != NULL; scope = scope->next) {
        *XO_PUSH(values) = (xo_witness_value){scope->variable, NULL, scope->value->value};
    }
    for (size_t i = 0; i < trial->point_count; i++) {
        const xo_point *point = &trial->points[i];
        for (size_t j = 0; j < XO_MOST_POINT_ARGUMENTS; j++) {
            arguments[i][j] = (fmpq){point->arguments[j], 1};
        }
        *XO_PUSH(values) = (xo_witness_value){point->symbol, arguments[i], point->value};
    }
    for (uint32_t i = 0; i < trial->problem->pool.symbols.count; i++) {
        if (trial->usual[i] != NULL) {
            *XO_PUSH(values) = (xo_witness_value){i, NULL, trial->usual[i]};
        }
    }
    const xo_step step = xo_witness_counterexample(trial->problem, values.items, values.count,
                                                   left->value, right->value, s->ctx);
    xo_free(values.items);
    return step;
}

static void note_undefined(search *s, const xo_nf_scope *scope, const char *reason) {
    xo_proof where = {0};
    assign_all(&where, &s->trial, scope);
    xo_text text = {0};
    for (size_t i = 0; i < where.counterexample.count; i++) {
        xo_text_format(&text, "%s%s = ", i == 0 ? " where " : ", ",
                       where.counterexample.items[i].name);
        xo_text_add_fmpq(&text, where.counterexample.items[i].value);
    }
    xo_proof_say(s->proof, 0, "undefined", "%s%s", reason, xo_text_string(&text));
    xo_text_clear(&text);
    xo_proof_clear(&where);
}

/* False if the steps lead outside the ranges. */
static bool locate(const xo_nf_scope **scope, xo_algebra *a, const slong *steps) {
    for (size_t i = 0; i < a->problem->quantifiers.count; i++) {
        const xo_quantifier *range = &a->problem->quantifiers.items[i];
        xo_nf *value = xo_nf_add_si(a, xo_normal(a, range->first, *scope), steps[i]);
        if (value->value == NULL || !xo_nf_is_whole(a, value) ||
            (range->last != NULL && !xo_nf_at_most(a, value, xo_normal(a, range->last, *scope)))) {
            return false;
        }
        *scope = xo_bind(a, range->variable, value, *scope);
    }
    return true;
}

static bool differs(search *s) {
    const xo_problem *problem = s->trial.problem;
    xo_algebra *a = xo_trial_begin(&s->trial);
    const xo_nf_scope *scope = NULL;
    s->trial.noting = true;
    if (locate(&scope, a, s->steps)) {
        const xo_nf *left = xo_normal(a, problem->left, scope);
        const xo_nf *right = xo_normal(a, problem->right, scope);
        if (a->trouble == XO_TROUBLE_UNDEFINED && s->proof->lines.count == 0) {
            note_undefined(s, scope, a->reason);
        }
        if (!a->trouble && left->value != NULL && right->value != NULL &&
            !fmpq_equal(left->value, right->value)) {
            xo_proof_unsay(s->proof, 0);
            s->proof->verdict = XO_REFUTED;
            assign_all(s->proof, &s->trial, scope);
            assign(s->proof, "left", left->value);
            assign(s->proof, "right", right->value);
            s->proof->step = witness(s, scope, left, right);
        }
    }
    s->trial.noting = false;
    xo_trial_end(a);
    return s->proof->verdict == XO_REFUTED;
}

/* Tries every way for the variables from the i-th on to take that many steps in all. */
static bool differs_after(search *s, size_t i, slong steps) {
    const size_t count = s->trial.problem->quantifiers.count;
    if (i == count) {
        xo_trial_empty_table(&s->trial);
        return steps == 0 && (differs(s) || (xo_trial_vary(&s->trial, s->round) && differs(s)));
    }
    for (slong own = i + 1 == count ? steps : 0; own <= steps && s->trial.work > 0; own++) {
        s->steps[i] = own;
        if (differs_after(s, i + 1, steps - own)) {
            return true;
        }
    }
    return false;
}

static bool scan(search *s, size_t rounds, slong first, slong last) {
    const xo_problem *problem = s->trial.problem;
    bool has_unknowns = false;
    for (size_t i = 0; i < problem->pool.symbols.count; i++) {
        has_unknowns |= problem->pool.symbols.items[i].kind == XO_SYMBOL_UNKNOWN;
    }
    last = problem->quantifiers.count > 0 ? last : 0;
    for (slong steps = first; steps <= last && s->trial.work > 0 && !s->stopped; steps++) {
        for (s->round = 0; s->round < (has_unknowns ? rounds : 1) && !s->stopped; s->round++) {
            const slong before = s->trial.work;
            if (xo_trial_choose(&s->trial, s->round) && differs_after(s, 0, steps)) {
                return true;
            }
            s->stopped = !xo_work(s->ctx, (uint64_t)(before - s->trial.work));
        }
    }
    return false;
}

/* A statement tends to change near the large numbers that it names. */
static void scan_landmarks(search *s) {
    const xo_problem *problem = s->trial.problem;
    for (size_t i = 0; i < problem->pool.numbers.count; i++) {
        const fmpq *number = problem->pool.numbers.items[i];
        if (fmpz_is_one(fmpq_denref(number)) && fmpq_cmp_ui(number, NEAR_STEPS) > 0 &&
            fmpq_cmp_ui(number, INT32_MAX) < 0) {
            const slong near = fmpz_get_si(fmpq_numref(number));
            if (scan(s, 1, near - AROUND, near + AROUND)) {
                return;
            }
        }
    }
}

bool xo_refute(xo_proof *proof, const xo_problem *problem, xo_search_reach reach, xo_context *ctx) {
    search s = {.proof = proof, .ctx = ctx};
    xo_trial_init(&s.trial, problem);
    s.trial.work = reach == XO_SEARCH_NEAR ? NEAR_WORK : FAR_WORK;
    const bool found = reach == XO_SEARCH_NEAR ? scan(&s, FEW_ROUNDS, 0, NEAR_STEPS)
                                               : scan(&s, MANY_ROUNDS, 0, NEAR_STEPS);
    if (!found && reach == XO_SEARCH_FAR) {
        s.trial.work = FAR_WORK;
        if (!scan(&s, FEW_ROUNDS, NEAR_STEPS + 1, FAR_STEPS)) {
            s.trial.work = FAR_WORK;
            scan_landmarks(&s);
        }
    }
    xo_trial_clear(&s.trial);
    return !s.stopped;
}

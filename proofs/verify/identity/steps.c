/* The steps `identity` and `counterexample` (docs/reference/certificates/induction.md). */
#include <stdlib.h>
#include <string.h>

#include "proofs/verify/identity/statement.h"
#include "proofs/verify/rules.h"

enum { TRIALS = 100, TRIAL_POINTS = 4, TRIAL_REACH = 6, WINDOW_MARGIN = 4 };

/* The statement at the values of a table. */
typedef struct {
    const entry *table;
    long window;     /* no argument in the table is farther from 0 */
    unsigned random; /* if not 0, it picks the variables' values */
    const char *flaw;
    poly left, right;
} example;

typedef struct {
    vf_step *step;
    bool valid;
} verdict;

static const symbol *unbound_in(const formula *f, const binding *names) {
    if (f && f->operation == OP_SYMBOL && f->symbol->kind == VARIABLE) {
        while (names && names->variable != f->symbol) {
            names = names->next;
        }
        return names ? NULL : f->symbol;
    }
    const symbol *found = NULL;
    for (size_t i = 0; f && !found && i < f->count; i++) {
        const bool body = i == 0 && f->symbol && f->operation != OP_SYMBOL;
        found = unbound_in(f->operands[i], body ? bound(f->symbol, NULL, names) : names);
    }
    return found;
}

/* Each variable takes every value in a window, and then stands for all those on either side. */
static bool meets(const formula *assumption, const binding *names, long window) {
    const symbol *variable = unbound_in(assumption, names);
    if (!variable) {
        poly truth = evaluate(assumption, names);
        if (!poly_constant(truth)) {
            give_up("an assumption is not decided");
        }
        return truth->count > 0;
    }
    bool met = true;
    for (long i = -window; met && i <= window; i++) {
        const struct scope outer = scope;
        poly value = poly_number(i);
        atom *beyond =
            new_variable(ATOM_WHOLE, i == window ? value : NULL, i == -window ? value : NULL);
        value = labs(i) == window ? poly_atom(beyond, 1) : value;
        met = meets(assumption, bound(variable, value, names), window);
        scope = outer;
    }
    return met;
}

static long pick(unsigned *random, long count) {
    *random = *random * 1664525U + 1013904223U;
    return (long)(*random >> 16) % count;
}

static void evaluate_example(void *argument) {
    example *e = argument;
    scope.table = e->table;
    scope.concrete = true;
    statement.assumed = NULL;
    forget();
    for (size_t i = 0; i < statement.assumption_count; i++) {
        if (!meets(statement.assumptions[i], NULL, e->window + WINDOW_MARGIN)) {
            e->flaw = "the values break an assumption";
            return;
        }
    }
    const binding *names = NULL;
    for (size_t i = 0; i < statement.quantifier_count; i++) {
        const quantifier *range = &statement.quantifiers[i];
        poly first = evaluate_whole(range->first, names);
        poly value = e->random ? poly_plus(first, pick(&e->random, TRIAL_REACH))
                               : looked_up(range->variable, NULL);
        if (!poly_is_whole(value) || !surely(poly_sub(value, first), AT_LEAST) ||
            (range->last &&
             !surely(poly_sub(evaluate_whole(range->last, names), value), AT_LEAST))) {
            e->flaw = "a variable is outside its range";
            return;
        }
        names = bound(range->variable, value, names);
    }
    e->left = poly_factored(evaluate(statement.left, names));
    e->right = poly_factored(evaluate(statement.right, names));
    if (!poly_constant(e->left) || !poly_constant(e->right)) {
        give_up("a side does not come out as a fraction");
    }
}

static entry *add_entry(example *e, const symbol *s, bool elsewhere) {
    entry *fresh = poly_allocate(1, sizeof(entry));
    *fresh = (entry){.symbol = s, .elsewhere = elsewhere, .next = e->table};
    e->table = fresh;
    return fresh;
}

/* Every other trial keeps the unknowns between 0 and 1, as chances must be. */
static bool refuted_by_trial(unsigned trial) {
    example e = {.window = TRIAL_POINTS, .random = 2654435761U * trial};
    for (const symbol *s = statement.symbols; s < statement.symbols + statement.symbol_count; s++) {
        for (long i = 0; s->kind == UNKNOWN && i <= (s->arity > 0 ? TRIAL_POINTS : 0); i++) {
            entry *fresh = add_entry(&e, s, i == TRIAL_POINTS);
            for (size_t j = 0; j < s->arity; j++) {
                fresh->arguments[j] = poly_number(i);
            }
            poly size = poly_number(2 + pick(&e.random, 4));
            fresh->value = trial % 2 ? poly_pow(size, -1) : poly_plus(size, -3);
        }
    }
    return attempt_here(evaluate_example, &e) && !e.flaw && !poly_equal(e.left, e.right);
}

static void describe(vf_step *step, const example *e) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) {
        give_up("memory is past the limit");
    }
    print_statement(out);
    for (const entry *at = e ? e->table : NULL; at; at = at->next) {
        fprintf(out, "%s%s", at == e->table ? "; it fails at " : ", ", at->symbol->name);
        for (size_t i = 0; !at->elsewhere && i < at->symbol->arity; i++) {
            gmp_fprintf(out, "%s%Qd%s", i == 0 ? "(" : ", ", poly_constant(at->arguments[i]),
                        i + 1 == at->symbol->arity ? ")" : "");
        }
        gmp_fprintf(out, "%s = %Qd", at->elsewhere ? " elsewhere" : "", poly_constant(at->value));
    }
    if (e) {
        gmp_fprintf(out, "; the sides are %Qd and %Qd", poly_constant(e->left),
                    poly_constant(e->right));
    }
    fclose(out);
    /* Not through vf_describe, which might cut off the assumptions. */
    free(step->words);
    step->words = text;
}

/* Variables come before all other atoms, so that each is bounded in terms of outer ones. */
static void begin(void) {
    for (long i = 0; i < MOST_VARIABLES; i++) {
        atom_of(ATOM_WHOLE, i, 0, NULL);
    }
    read_statement();
}

static void read_identity(void *step) {
    begin();
    if (vf_accept("induction")) {
        statement.hinted = read_symbol();
        must_read(vf_whole(&statement.hinted_bases, 0, INT32_MAX));
    }
    describe(step, NULL);
}

static void seek_refutation(void *found) {
    for (unsigned trial = 1; !*(bool *)found && trial <= TRIALS; trial++) {
        *(bool *)found = refuted_by_trial(trial);
    }
}

static void judge_counterexample(void *argument) {
    verdict *v = argument;
    begin();
    example e = {0};
    for (bool at = false; (at = vf_accept("at")) || vf_accept("elsewhere");) {
        entry *fresh = add_entry(&e, read_symbol(), !at);
        for (size_t i = 0; at && i < fresh->symbol->arity; i++) {
            fresh->arguments[i] = read_number();
            const long distance = labs(poly_small(fresh->arguments[i]));
            e.window = distance > e.window ? distance : e.window;
        }
        fresh->value = read_number();
    }
    must_read(vf_expect("sides"));
    poly left = read_number();
    poly right = read_number();
    evaluate_example(&e);
    v->valid = vf_require(!e.flaw, e.flaw) &&
               vf_require(poly_equal(left, e.left) && poly_equal(right, e.right),
                          "a side is not what the step states") &&
               vf_require(!poly_equal(left, right), "the sides are equal");
    if (v->valid) {
        describe(v->step, &e);
    }
}

static bool finish(bool valid) {
    poly_release();
    memset(&statement, 0, sizeof statement);
    return valid;
}

static bool unchecked(const char *reason) {
    return !statement.unreadable && vf_fail(VF_UNCHECKED, "%s", reason);
}

static bool check_identity(vf_step *step) {
    if (!attempt_here(read_identity, step)) {
        return finish(unchecked(obstacle));
    }
    const char *reason = NULL;
    for (style s = PLAIN; s < STYLES; s++) {
        if (attempt_here(prove_statement, &s)) {
            return finish(true);
        }
        reason = reason ? reason : obstacle;
    }
    bool refuted = false;
    attempt_here(seek_refutation, &refuted);
    return finish(vf_require(!refuted, "a small instance refutes it") && unchecked(reason));
}

static bool check_counterexample(vf_step *step) {
    verdict v = {.step = step};
    return finish(attempt_here(judge_counterexample, &v) ? v.valid : unchecked(obstacle));
}

const vf_rule vf_identity_rules[] = {
    {"identity", VF_DATA, check_identity},
    {"counterexample", VF_DATA, check_counterexample},
    {0},
};

/* The steps `identity` and `counterexample` (docs/reference/certificates/induction.md). The
 * verifier derives the proof of an identity itself; the hint in the step only chooses what is
 * tried first. */
#include "proofs/verify/identity/games.h"
#include "proofs/verify/step.h"

#include <stdlib.h>
#include <string.h>

/* ---- Showing a statement for all values of its variables ------------------------------------- */

enum {
    FREE = -1,
    MOST_HYPOTHESES = 6,
    MOST_ZEROS = 12,
    USUAL_BASES = 4,
    LONGEST_LIST = 200,
    MOST_REDUCTIONS = 500
};

/* A part of the statement: each variable is free, or is so far past the start of its range. It is
 * shown directly, or if `bases` is above 0 it is the step of an induction on that variable. */
typedef struct {
    long offsets[MOST_QUANTIFIERS];
    size_t variable;
    long bases;
} part;

/* The part with the induction's variable `back` places earlier than in the goal. */
typedef struct {
    const part *part;
    long back;
    poly gap;
} instance;

/* Only for the goal are the ranges facts; a hypothesis must be shown to lie in them. */
static void evaluate_instance(void *argument) {
    instance *at = argument;
    const binding *names = NULL;
    for (size_t i = 0; i < statement.quantifier_count; i++) {
        const quantifier *range = &statement.quantifiers[i];
        poly first = evaluate_whole(range->first, names);
        poly value = poly_atom(atom_of(ATOM_WHOLE, (long)i, 0, NULL), 1);
        const long bases = i == at->part->variable ? at->part->bases : 0;
        if (range->first == range->last) { /* one formula, so the range has one value */
            value = first;
        } else if (at->part->offsets[i] != FREE) {
            value = poly_plus(first, at->part->offsets[i]);
        } else if (at->back == 0) {
            learn(&scope.facts, poly_plus(poly_sub(value, first), bases > 0 ? 1 - bases : 0),
                  AT_LEAST);
        }
        value = poly_plus(value, bases > 0 ? 1 - at->back : 0);
        poly room = range->last ? poly_sub(evaluate_whole(range->last, names), value) : NULL;
        if (at->back > 0 &&
            !(surely(poly_sub(value, first), AT_LEAST) && (!room || surely(room, AT_LEAST)))) {
            give_up("a hypothesis is out of range");
        }
        if (room && surely(room, NEGATIVE)) {
            at->gap = poly_number(0);
            return;
        }
        if (room && at->back == 0) {
            learn(&scope.facts, room, AT_LEAST);
        }
        names = bound(range->variable, value, names);
    }
    at->gap = poly_numerator(evaluate_gap(statement.left, statement.right, names));
}

/* p without the factors that are shown to be non-zero, so that it has the same zeros. */
static poly vanishing_part(poly p) {
    p = poly_factored(p);
    poly rest = poly_number(p->count > 0);
    for (size_t i = 0; p->count > 0 && i < p->terms[0].count; i++) {
        poly base = poly_plain(p->terms[0].factors[i].atom);
        rest = surely(base, NONZERO) ? rest : poly_mul(rest, base);
    }
    return rest;
}

static bool divides(poly divisor, poly p) {
    for (int i = 0; divisor->count > 0 && p->count > 0 && i < MOST_REDUCTIONS; i++) {
        poly times = poly_mul(poly_term(p->terms[0]), poly_pow(poly_term(divisor->terms[0]), -1));
        if (!poly_equal(times, poly_numerator(times))) {
            return false;
        }
        p = poly_sub(p, poly_mul(times, divisor));
    }
    return p->count == 0;
}

/* The latest atom of p before `after`, or of all if that is NULL. */
static atom *atom_before(poly p, const atom *after) {
    atom *found = NULL;
    for (const term *t = p->terms; t < p->terms + p->count; t++) {
        for (size_t i = 0; i < t->count; i++) {
            atom *x = t->factors[i].atom;
            found = (!after || x->id < after->id) && (!found || x->id > found->id) ? x : found;
        }
    }
    return found;
}

/* Whether zeros[0] is zero wherever all the others are. The last of them is a factor of it, or is
 * solved for one of its atoms, or is dropped. */
static bool follows(const poly *zeros, size_t count) {
    if (zeros[0]->count == 0 || count == 1) {
        return zeros[0]->count == 0;
    }
    poly known = vanishing_part(zeros[--count]);
    if (divides(known, zeros[0])) {
        return true;
    }
    for (atom *x = atom_before(known, NULL); x; x = atom_before(known, x)) {
        poly slope = poly_coefficient(known, x, 1);
        if (x->kind >= ATOM_CALL && poly_degree(known, x) == 1 && surely(slope, NONZERO)) {
            poly top = poly_sub(poly_number(0), poly_coefficient(known, x, 0));
            poly rest[MOST_ZEROS] = {0};
            for (size_t i = 0; i < count; i++) {
                rest[i] = poly_at_ratio(zeros[i], x, top, slope);
            }
            if (follows(rest, count)) {
                return true;
            }
        }
    }
    return follows(zeros, count);
}

typedef struct {
    const formula *formula;
    poly gap;
} equation;

static void evaluate_equation(void *argument) {
    equation *e = argument;
    e->gap = poly_numerator(evaluate_gap(e->formula->operands[0], e->formula->operands[1], NULL));
}

static void check_part(void *argument) {
    instance at = {.part = argument};
    evaluate_instance(&at);
    poly zeros[MOST_ZEROS] = {at.gap};
    size_t count = 1;
    for (size_t i = 0; i < statement.assumption_count && count + MOST_HYPOTHESES < MOST_ZEROS;
         i++) {
        equation assumed = {.formula = statement.assumptions[i]};
        if (assumed.formula->relation == ZERO && attempt_here(evaluate_equation, &assumed)) {
            zeros[count++] = assumed.gap;
        }
    }
    for (at.back = MOST_HYPOTHESES; at.back > 0 && zeros[0]->count > 0; at.back--) {
        if (at.back <= at.part->bases && attempt_here(evaluate_instance, &at)) {
            zeros[count++] = at.gap;
        }
    }
    if (!follows(zeros, count)) {
        give_up("the sides are not shown to be equal");
    }
}

static bool prove(part whole);

static bool prove_cases(part whole, size_t variable, long count) {
    bool proved = true;
    for (long i = 0; proved && i < count; i++) {
        whole.offsets[variable] = i;
        proved = prove(whole);
    }
    return proved;
}

static bool prove_by_induction(part whole, size_t variable, long bases) {
    part step = whole;
    step.variable = variable;
    step.bases = bases;
    const quantifier *range = &statement.quantifiers[variable];
    return range->first != range->last && whole.offsets[variable] == FREE && bases > 0 &&
           bases <= LONGEST_LIST && attempt_here(check_part, &step) &&
           prove_cases(whole, variable, bases);
}

/* How many values a short range between two numbers has, or else 0. */
static long listed(const quantifier *range) {
    if (!range->last || range->first == range->last || !range->last->number ||
        !range->first->number) {
        return 0;
    }
    poly span = poly_sub(range->last->number, range->first->number);
    const bool brief = surely(span, AT_LEAST) && surely(poly_plus(span, -LONGEST_LIST), AT_MOST);
    return brief ? poly_small(span) + 1 : 0;
}

/* Tries the part directly, then by the hinted induction, by induction on each variable with a
 * few base cases, and case by case over a short range. */
static bool prove(part whole) {
    if (attempt_here(check_part, &whole)) {
        return true;
    }
    const char *first_obstacle = obstacle;
    for (size_t i = 0; i < statement.quantifier_count; i++) {
        if (statement.quantifiers[i].variable == statement.hinted &&
            prove_by_induction(whole, i, statement.hinted_bases)) {
            return true;
        }
    }
    for (long bases = 1; bases <= USUAL_BASES; bases++) {
        for (size_t i = statement.quantifier_count; i-- > 0;) {
            if (prove_by_induction(whole, i, bases)) {
                return true;
            }
        }
    }
    for (size_t i = 0; i < statement.quantifier_count; i++) {
        const long count = whole.offsets[i] == FREE ? listed(&statement.quantifiers[i]) : 0;
        if (count > 0) {
            return prove_cases(whole, i, count);
        }
    }
    obstacle = first_obstacle;
    return false;
}

static void consult_all(void) {
    forget();
    for (size_t i = 0; i < statement.symbol_count; i++) {
        if (statement.symbols[i].kind == UNKNOWN && statement.symbols[i].arity == 0) {
            consult_assumptions(atom_of(ATOM_UNKNOWN, (long)i, 0, NULL));
        }
    }
}

/* A task for `attempt`. */
static void prove_statement(void *chosen_style) {
    scope.style = *(const style *)chosen_style;
    consult_all();
    part whole = {0};
    for (size_t i = 0; i < statement.quantifier_count; i++) {
        whole.offsets[i] = FREE;
    }
    scope.variables = (long)statement.quantifier_count;
    if (!prove(whole)) {
        give_up(obstacle);
    }
}

/* It leaves the reason of the first style in `obstacle`. */
static bool prove_in_some_style(void) {
    const char *reason = NULL;
    for (style s = PLAIN; s < STYLES; s++) {
        if (attempt_here(prove_statement, &s)) {
            return true;
        }
        reason = reason ? reason : obstacle;
    }
    obstacle = reason;
    return false;
}

static void check_lemmas(void *unused) {
    (void)unused;
    consult_all();
    for (size_t i = 0; i < statement.lemma_count; i++) {
        if (!poly_equal(evaluate(statement.lemmas[i], NULL), poly_number(1))) {
            give_up("a lemma is not shown");
        }
    }
}

static bool premises_hold(void) {
    return games_hold(prove_in_some_style) && attempt_here(check_lemmas, NULL);
}

/* ---- Counterexamples, and the rules ---------------------------------------------------------- */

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

/* Whether an assumption holds for all whole values of its variables. Each takes every value
 * inside the window, and then stands for all the values beyond either end. */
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
    free(step->words);
    step->words = text;
}

/* Variables come before all other atoms, so that each is bounded in terms of outer ones. */
static void begin(void *unused) {
    (void)unused;
    poly_allow_for(vf_words_left());
    for (long i = 0; i < MOST_VARIABLES; i++) {
        atom_of(ATOM_WHOLE, i, 0, NULL);
    }
    read_statement();
}

static void read_identity(void *step) {
    begin(NULL);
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
    if (!attempt_here(read_identity, step) || !premises_hold()) {
        return finish(unchecked(obstacle));
    }
    if (prove_in_some_style()) {
        return finish(true);
    }
    const char *reason = obstacle;
    bool refuted = false;
    attempt_here(seek_refutation, &refuted);
    return finish(vf_require(!refuted, "a small instance refutes it") && unchecked(reason));
}

static bool check_counterexample(vf_step *step) {
    verdict v = {.step = step};
    const bool judged =
        attempt_here(begin, NULL) && premises_hold() && attempt_here(judge_counterexample, &v);
    return finish(judged ? v.valid : unchecked(obstacle));
}

const vf_rule vf_identity_rules[] = {
    {"identity", VF_DATA, check_identity},
    {"counterexample", VF_DATA, check_counterexample},
    {0},
};

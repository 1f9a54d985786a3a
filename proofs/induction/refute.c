#include "proofs/induction/refute.h"

#include "proofs/induction/defined.h"

enum { MOST_POINTS = 16 };

typedef struct {
    uint32_t symbol;
    slong arguments[XO_MOST_POINT_ARGUMENTS];
    const fmpq *value;
} table_entry;

/* Values on trial for the unknowns. A function has one value at all arguments but those in a short
 * table. */
typedef struct {
    xo_valuation valuation; /* first, so that the two have one address */
    const xo_problem *problem;
    XO_ARRAY(fmpq) choices; /* the simplest first */
    const fmpq **usual;     /* by symbol; NULL until it is chosen */
    bool *used;             /* by symbol: the statement asked for it */
    table_entry points[MOST_POINTS];
    size_t point_count;
    bool noting;   /* what is asked for is added to the table */
    bool overflow; /* the table had no room for some of it */
    bool varied;   /* the table holds other values than the usual ones */
    bool unchosen; /* an unknown with no value yet was asked for */
    slong work;    /* that is left */
} trial_values;

static trial_values *trial_of(xo_algebra *a) {
    return (trial_values *)xo_reasoning_of(a)->valuation;
}

static void empty_table(trial_values *trial) {
    trial->point_count = 0;
    trial->overflow = false;
    trial->varied = false;
    memset(trial->used, 0, trial->problem->pool.symbols.count * sizeof(bool));
}

static xo_nf *trial_value(xo_algebra *a, uint32_t symbol, xo_nf *const *arguments) {
    trial_values *trial = trial_of(a);
    const size_t arity = a->pool->symbols.items[symbol].arity;
    table_entry point = {.symbol = symbol, .value = trial->usual[symbol]};
    bool listed = arity <= XO_MOST_POINT_ARGUMENTS;
    for (size_t i = 0; i < arity && listed; i++) {
        listed = xo_nf_get_si(&point.arguments[i], arguments[i]);
    }
    trial->unchosen |= point.value == NULL;
    if (point.value == NULL || (!listed && trial->varied)) {
        return xo_give_up(a, XO_TROUBLE_UNSHOWN, "an unknown has no value");
    }
    trial->used[symbol] |= trial->noting;
    for (size_t i = 0; i < trial->point_count && listed; i++) {
        const table_entry *old = &trial->points[i];
        if (old->symbol == symbol &&
            memcmp(old->arguments, point.arguments, sizeof point.arguments) == 0) {
            return xo_nf_fraction(a, old->value);
        }
    }
    if (trial->noting && arity > 0) {
        if (listed && trial->point_count < MOST_POINTS) {
            trial->points[trial->point_count++] = point;
        } else {
            trial->overflow = true;
        }
    }
    return xo_nf_fraction(a, point.value);
}

/* Choosing values for the unknowns that meet the assumptions. */

enum { MOST_CHOICES = 64, SIMPLE_CHOICES = 14, ALGEBRA_WORK = 10, MOST_SINGLE_WORK = 60000 };

static void add_choice(trial_values *trial, const fmpq_t value) {
    for (size_t i = 0; i < trial->choices.count; i++) {
        if (fmpq_equal(&trial->choices.items[i], value)) {
            return;
        }
    }
    if (trial->choices.count < MOST_CHOICES) {
        fmpq *kept = XO_PUSH(trial->choices);
        fmpq_init(kept);
        fmpq_set(kept, value);
    }
}

/* Simple fractions, then values at, beside and between the numbers in the problem. */
static void trial_init(trial_values *trial, const xo_problem *problem) {
    static const fmpq simple[SIMPLE_CHOICES] = {{1, 2},  {1, 3},  {2, 1},  {1, 1},  {2, 3},
                                                {3, 1},  {0, 1},  {1, 4},  {-1, 1}, {3, 4},
                                                {-1, 2}, {-2, 1}, {10, 1}, {-10, 1}};
    *trial = (trial_values){.valuation = {trial_value, xo_need_defined_terms}, .problem = problem};
    trial->usual = XO_NEW(const fmpq *, problem->pool.symbols.count);
    trial->used = XO_NEW(bool, problem->pool.symbols.count);
    for (size_t i = 0; i < SIMPLE_CHOICES; i++) {
        add_choice(trial, &simple[i]);
    }
    fmpq_t value;
    fmpq_init(value);
    for (size_t i = 0; i < problem->pool.numbers.count && trial->choices.count < MOST_CHOICES;
         i++) {
        for (slong step = -1; step <= 1; step++) {
            fmpq_add_si(value, problem->pool.numbers.items[i], step);
            add_choice(trial, value);
        }
        for (size_t j = i - FLINT_MIN(i, 2); j < i; j++) {
            fmpq_add(value, problem->pool.numbers.items[i], problem->pool.numbers.items[j]);
            fmpq_div_2exp(value, value, 1);
            add_choice(trial, value);
        }
    }
    fmpq_clear(value);
}

static void trial_clear(trial_values *trial) {
    for (size_t i = 0; i < trial->choices.count; i++) {
        fmpq_clear(&trial->choices.items[i]);
    }
    xo_free(trial->choices.items);
    xo_free((void *)trial->usual);
    xo_free(trial->used);
}

/* An algebra that takes its unknowns and its work from the trial. */
static xo_algebra *trial_begin(trial_values *trial) {
    const slong share = FLINT_MIN(trial->work, MOST_SINGLE_WORK);
    trial->work -= share + ALGEBRA_WORK;
    xo_algebra *a = xo_reasoning_begin(trial->problem, share);
    xo_reasoning_of(a)->valuation = &trial->valuation;
    return a;
}

static void trial_end(xo_algebra *a) {
    trial_of(a)->work += a->work;
    xo_reasoning_end(a);
}

/* The first variable of the formula that has no value. `plain` is cleared unless each such is by
 * itself the argument of an unknown. */
static const xo_expr *free_variable(const xo_expr *expr, const xo_nf_scope *scope, bool *plain) {
    if (expr->kind == XO_EXPR_VARIABLE) {
        while (scope != NULL && scope->variable != expr->symbol) {
            scope = scope->next;
        }
        return scope == NULL ? expr : NULL;
    }
    const xo_expr *found = NULL;
    for (size_t i = 0; i < expr->count; i++) {
        const xo_expr *inner = free_variable(expr->operands[i], scope, plain);
        if (inner == expr->operands[i] && expr->kind != XO_EXPR_UNKNOWN) {
            *plain = false;
        }
        found = found != NULL ? found : inner;
    }
    return found;
}

/* With no table, the assumption is proved for all values of its variables. With one, a variable
 * that is only an argument needs just the values in the table, and one beyond them. */
static bool holds(xo_algebra *a, const xo_expr *assumption, const xo_nf_scope *scope) {
    const trial_values *trial = trial_of(a);
    bool plain = true;
    const xo_expr *variable = free_variable(assumption, scope, &plain);
    if (variable == NULL) {
        return xo_nf_is(a, xo_normal_gap(a, assumption, scope),
                        xo_relation_signs(assumption->relation));
    }
    const uint32_t symbol = variable->symbol;
    if (!trial->varied) {
        const int index = xo_open_index(a, a->pool->symbols.items[symbol].name, NULL, NULL);
        return holds(a, assumption, xo_bind(a, symbol, xo_nf_variable(a, index), scope));
    }
    slong beyond = 0;
    for (size_t i = 0; i < trial->point_count && plain; i++) {
        const table_entry *point = &trial->points[i];
        for (size_t j = 0; j < a->pool->symbols.items[point->symbol].arity && plain; j++) {
            beyond = FLINT_MAX(beyond, point->arguments[j] + 1);
            plain =
                holds(a, assumption, xo_bind(a, symbol, xo_nf_si(a, point->arguments[j]), scope));
        }
    }
    return plain && holds(a, assumption, xo_bind(a, symbol, xo_nf_si(a, beyond), scope));
}

/* Those that name an unknown with no value yet are left for later. */
static bool meets_assumptions(trial_values *trial) {
    bool met = true;
    for (size_t i = 0; i < trial->problem->assumptions.count && met; i++) {
        xo_algebra *a = trial_begin(trial);
        trial->unchosen = false;
        met = holds(a, trial->problem->assumptions.items[i], NULL) || trial->unchosen;
        trial_end(a);
    }
    return met;
}

/* The first rounds take each choice in turn for every unknown; later ones mix them. */
static const fmpq *choice(const trial_values *trial, size_t round, size_t place, size_t attempt) {
    const size_t count = trial->choices.count;
    const size_t start = round + place * (round / count + round % 2);
    return &trial->choices.items[(start + attempt) % count];
}

static bool choose_from(trial_values *trial, size_t round, size_t symbol, size_t place) {
    const xo_problem *problem = trial->problem;
    while (symbol < problem->pool.symbols.count &&
           problem->pool.symbols.items[symbol].kind != XO_SYMBOL_UNKNOWN) {
        symbol++;
    }
    if (symbol == problem->pool.symbols.count) {
        return true;
    }
    for (size_t i = 0; i < trial->choices.count && trial->work > 0; i++) {
        trial->usual[symbol] = choice(trial, round, place, i);
        if (meets_assumptions(trial) && choose_from(trial, round, symbol + 1, place + 1)) {
            return true;
        }
    }
    trial->usual[symbol] = NULL;
    return false;
}

/* Chooses the usual values; round 0 takes the simplest. False if none were found. */
static bool trial_choose(trial_values *trial, size_t round) {
    empty_table(trial);
    memset((void *)trial->usual, 0, trial->problem->pool.symbols.count * sizeof(const fmpq *));
    return meets_assumptions(trial) && choose_from(trial, round, 0, 0);
}

/* Gives the points in the table values of their own. False if none could be changed. */
static bool trial_vary(trial_values *trial, size_t round) {
    bool changed = false;
    trial->varied = true;
    for (size_t i = 0; i < trial->point_count; i++) {
        table_entry *point = &trial->points[i];
        const fmpq *usual = point->value;
        bool met = false;
        for (size_t j = 0; j < SIMPLE_CHOICES && !met; j++) {
            point->value = choice(trial, round + i * (round + 1), 0, j);
            met = meets_assumptions(trial);
        }
        point->value = met ? point->value : usual;
        changed |= point->value != usual;
    }
    return changed;
}

/* The search for a counterexample, by exact evaluation. */

enum { NEAR_WORK = 60000, FAR_WORK = 150000, NEAR_STEPS = 4, FAR_STEPS = 2000 };
enum { FEW_ROUNDS = 2, MANY_ROUNDS = 48, AROUND = 2 };

typedef struct {
    xo_proof *proof;
    xo_context *ctx;
    trial_values trial;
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

static void assign_call(xo_proof *proof, const xo_symbol *symbol, const table_entry *point,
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

static void assign_all(xo_proof *proof, const trial_values *trial, const xo_nf_scope *scope) {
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

static xo_symbol_value *add_value(xo_proof_witness *witness, uint32_t symbol, const fmpq_t value) {
    xo_symbol_value *added = XO_PUSH(witness->values);
    added->symbol = symbol;
    fmpq_init(added->value);
    fmpq_set(added->value, value);
    return added;
}

static void keep_values(xo_proof_witness *witness, const trial_values *trial,
                        const xo_nf_scope *scope) {
    for (; scope != NULL; scope = scope->next) {
        add_value(witness, scope->variable, scope->value->value);
    }
    for (size_t i = 0; i < trial->point_count; i++) {
        const table_entry *point = &trial->points[i];
        xo_symbol_value *added = add_value(witness, point->symbol, point->value);
        added->at_point = true;
        memcpy(added->arguments, point->arguments, sizeof added->arguments);
    }
    for (uint32_t i = 0; i < trial->problem->pool.symbols.count; i++) {
        if (trial->usual[i] != NULL) {
            add_value(witness, i, trial->usual[i]);
        }
    }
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
    for (size_t i = 0; i < xo_reasoning_of(a)->problem->quantifiers.count; i++) {
        const xo_quantifier *range = &xo_reasoning_of(a)->problem->quantifiers.items[i];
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
    xo_algebra *a = trial_begin(&s->trial);
    const xo_nf_scope *scope = NULL;
    s->trial.noting = true;
    if (locate(&scope, a, s->steps)) {
        xo_nf *left = xo_normal(a, problem->left, scope);
        xo_nf *right = xo_normal(a, problem->right, scope);
        if (a->trouble == XO_TROUBLE_UNDEFINED && s->proof->lines.count == 0) {
            note_undefined(s, scope, a->reason);
        }
        if (!a->trouble && left->value != NULL && right->value != NULL &&
            xo_nf_is(a, xo_nf_sub(a, left, right), XO_ANY_SIGN & ~xo_problem_signs(problem))) {
            xo_proof_unsay(s->proof, 0);
            s->proof->verdict = XO_REFUTED;
            assign_all(s->proof, &s->trial, scope);
            assign(s->proof, "left", left->value);
            assign(s->proof, "right", right->value);
            keep_values(&s->proof->witness, &s->trial, scope);
        }
    }
    s->trial.noting = false;
    trial_end(a);
    return s->proof->verdict == XO_REFUTED;
}

/* Tries every way for the variables from the i-th on to take that many steps in all. */
static bool differs_after(search *s, size_t i, slong steps) {
    const size_t count = s->trial.problem->quantifiers.count;
    if (i == count) {
        empty_table(&s->trial);
        return steps == 0 && (differs(s) || (trial_vary(&s->trial, s->round) && differs(s)));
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
            if (trial_choose(&s->trial, s->round) && differs_after(s, 0, steps)) {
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
    trial_init(&s.trial, problem);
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
    trial_clear(&s.trial);
    return !s.stopped;
}

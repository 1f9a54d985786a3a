#include "proofs/induction/trial.h"

#include "proofs/induction/normal.h"

enum { MOST_CHOICES = 64, SIMPLE_CHOICES = 12, ALGEBRA_WORK = 10, MOST_SINGLE_WORK = 60000 };

static void add_choice(xo_trial *trial, const fmpq_t value) {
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
void xo_trial_init(xo_trial *trial, const xo_problem *problem) {
    static const fmpq simple[SIMPLE_CHOICES] = {{1, 2}, {1, 3}, {2, 1},  {1, 1}, {2, 3},  {3, 1},
                                                {0, 1}, {1, 4}, {-1, 1}, {3, 4}, {-1, 2}, {-2, 1}};
    *trial = (xo_trial){.problem = problem};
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

void xo_trial_clear(xo_trial *trial) {
    for (size_t i = 0; i < trial->choices.count; i++) {
        fmpq_clear(&trial->choices.items[i]);
    }
    xo_free(trial->choices.items);
    xo_free((void *)trial->usual);
    xo_free(trial->used);
}

xo_algebra *xo_trial_begin(xo_trial *trial) {
    const slong share = FLINT_MIN(trial->work, MOST_SINGLE_WORK);
    trial->work -= share + ALGEBRA_WORK;
    xo_algebra *a = xo_algebra_new(trial->problem, share);
    a->trial = trial;
    return a;
}

void xo_trial_end(xo_algebra *a) {
    a->trial->work += a->work;
    xo_algebra_free(a);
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
    const xo_trial *trial = a->trial;
    bool plain = true;
    const xo_expr *variable = free_variable(assumption, scope, &plain);
    if (variable == NULL) {
        return xo_nf_is(a, xo_normal_gap(a, assumption, scope),
                        xo_relation_signs(assumption->relation));
    }
    const uint32_t symbol = variable->symbol;
    if (!trial->varied) {
        const int index = xo_open_index(a, a->problem->pool.symbols.items[symbol].name, NULL, NULL);
        return holds(a, assumption, xo_bind(a, symbol, xo_nf_variable(a, index), scope));
    }
    slong beyond = 0;
    for (size_t i = 0; i < trial->point_count && plain; i++) {
        const xo_point *point = &trial->points[i];
        for (size_t j = 0; j < a->problem->pool.symbols.items[point->symbol].arity && plain; j++) {
            beyond = FLINT_MAX(beyond, point->arguments[j] + 1);
            plain =
                holds(a, assumption, xo_bind(a, symbol, xo_nf_si(a, point->arguments[j]), scope));
        }
    }
    return plain && holds(a, assumption, xo_bind(a, symbol, xo_nf_si(a, beyond), scope));
}

/* Those that name an unknown with no value yet are left for later. */
static bool meets_assumptions(xo_trial *trial) {
    bool met = true;
    for (size_t i = 0; i < trial->problem->assumptions.count && met; i++) {
        xo_algebra *a = xo_trial_begin(trial);
        trial->unchosen = false;
        met = holds(a, trial->problem->assumptions.items[i], NULL) || trial->unchosen;
        xo_trial_end(a);
    }
    return met;
}

/* The first rounds take each choice in turn for every unknown; later ones mix them. */
static const fmpq *choice(const xo_trial *trial, size_t round, size_t place, size_t attempt) {
    const size_t count = trial->choices.count;
    const size_t start = round + place * (round / count + round % 2);
    return &trial->choices.items[(start + attempt) % count];
}

static bool choose_from(xo_trial *trial, size_t round, size_t symbol, size_t place) {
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

bool xo_trial_choose(xo_trial *trial, size_t round) {
    xo_trial_empty_table(trial);
    memset((void *)trial->usual, 0, trial->problem->pool.symbols.count * sizeof(const fmpq *));
    return meets_assumptions(trial) && choose_from(trial, round, 0, 0);
}

bool xo_trial_vary(xo_trial *trial, size_t round) {
    bool changed = false;
    trial->varied = true;
    for (size_t i = 0; i < trial->point_count; i++) {
        xo_point *point = &trial->points[i];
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

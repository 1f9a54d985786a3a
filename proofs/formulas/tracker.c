#include "proofs/formulas/tracker.h"

#include "proofs/induction/normal.h"
#include "symbolic/notation.h"

#include <flint/fmpz_poly.h>

enum {
    ROOM = 200000,
    LONGEST_ORIGIN = 24, /* a longer one gets a name, so that sharing it copies nothing */
    MOST_STATED_STATES = 2000,
    MOST_CONFINED_DEGREE = 200,
};

typedef xo_formula_term term;

/* ---- Terms ---- */

bool xo_formulas_check(const xo_formulas *formulas, xo_context *ctx) {
    const xo_algebra *a = formulas->algebra;
    return !a->trouble ||
           (a->work < 0 ? xo_fail(ctx, XO_LIMIT, "this formula is past the limit of work")
                        : xo_fail(ctx, XO_LIMIT, "%s", a->reason)) ||
           xo_cure(ctx, "give some unknowns values with --set, or take a smaller game");
}

static term *term_new(xo_formulas *f, xo_nf *form, xo_signs signs, const xo_expr *origin,
                      int size) {
    xo_expr_pool *pool = &f->problem->pool;
    if (origin && size > LONGEST_ORIGIN) {
        const uint32_t symbol = xo_symbol_new(pool, XO_SYMBOL_DEFINED, "part");
        pool->symbols.items[symbol].body = origin;
        origin = xo_expr_call(pool, symbol, NULL);
        size = 1;
    }
    term *x = XO_ARENA_NEW(&f->algebra->arena, term, 1);
    *x = (term){form, origin, origin ? size : 0, signs, .stated = XO_ANY_SIGN};
    if (form->value) {
        x->signs = 1U << (fmpq_sgn(form->value) + 1);
    }
    return x;
}

static void state(xo_formulas *f, const term *x, xo_relation relation, const fmpq_t value) {
    xo_expr_pool *pool = &f->problem->pool;
    if (x->origin && x->origin->kind != XO_EXPR_NUMBER && !f->tracker.sure) {
        *XO_PUSH(f->problem->lemmas) =
            xo_expr_compare(pool, x->origin, relation, xo_expr_number(pool, value));
    }
}

/* Nothing bounds an unknown, so its ball is wider than any number that the limits allow. */
static void give(xo_number *out, xo_formulas *f, term *x) {
    if (x->form->value) {
        state(f, x, XO_EQUAL, x->form->value);
        xo_number_set_fmpq(out, x->form->value);
        return;
    }
    arb_t ball;
    arb_init(ball);
    arb_add_error_2exp_si(ball, WORD(1) << 30);
    xo_tracker_give(out, &f->tracker, x, ball);
    arb_clear(ball);
}

static void *term_of(xo_tracker *tracker, const xo_number *x, xo_context *ctx) {
    xo_formulas *f = (xo_formulas *)tracker;
    if (x->doubt == XO_ROUNDED) {
        xo_failure_set(ctx, XO_IMPRECISE, x->doubt,
                       "a number in this formula is too long to keep exact");
    } else if (x->doubt) {
        xo_failure_set(ctx, XO_UNDECIDED, 0,
                       x->doubt & XO_VARIED ? "a part of this has no formula in the unknowns"
                                            : "a formula takes only constants that are fractions");
        xo_failure_set_cure(ctx,
                            "a formula is a quotient of polynomials; make an irrational constant "
                            "an unknown too, or give the unknowns values with --set");
    }
    return x->doubt
               ? NULL
               : term_new(f, xo_nf_fraction(f->algebra, x->fraction), XO_ANY_SIGN,
                          f->records ? xo_expr_number(&f->problem->pool, x->fraction) : NULL, 1);
}

bool xo_formulas_unknown(xo_number *out, xo_formulas *formulas, const xo_expr *call,
                         xo_context *ctx) {
    xo_algebra *a = formulas->algebra;
    xo_nf *form = xo_normal(a, call, NULL);
    if (!xo_formulas_check(formulas, ctx)) {
        return false;
    }
    xo_number *known = &formulas->unknowns[xo_nf_last_atom(a, form)];
    if (!known->doubt) {
        give(known, formulas,
             term_new(formulas, form, xo_try_signs(a, form), formulas->records ? call : NULL, 1));
    }
    xo_number_set(out, known);
    return true;
}

/* ---- Signs ---- */

/* The only atom in the form, or -1. */
static int only_atom(xo_algebra *a, xo_nf *x) {
    int found = -1;
    for (int i = XO_VARIABLES; i < a->atom_count; i++) {
        if (xo_nf_degree(a, x, i) > 0 || fmpq_mpoly_degree_si(x->bottom, i, a->ring) > 0) {
            found = found == -1 ? i : -2;
        }
    }
    return FLINT_MAX(found, -1);
}

const char *xo_formulas_only_unknown(xo_formulas *formulas, xo_nf *x) {
    xo_algebra *a = formulas->algebra;
    const int atom = only_atom(a, x);
    return atom < 0 || atom == formulas->trial ? NULL : xo_show(a, a->atoms[atom].form);
}

xo_signs xo_formulas_confined_signs(xo_formulas *formulas, xo_nf *x) {
    xo_algebra *a = formulas->algebra;
    const char *name = formulas->cell ? xo_formulas_only_unknown(formulas, x) : NULL;
    if (!name || strcmp(name, formulas->confined) != 0) {
        return XO_ANY_SIGN;
    }
    const int atom = only_atom(a, x);
    const fmpq_mpoly_struct *const sides[] = {x->top, x->bottom};
    xo_signs signs = XO_POSITIVE;
    fmpz_poly_t polynomial;
    fmpz_poly_init(polynomial);
    for (size_t i = 0; i < XO_COUNT(sides); i++) {
        fmpz_mpoly_get_fmpz_poly(polynomial, sides[i]->zpoly, atom, a->ring->zctx);
        fmpz_poly_scalar_mul_si(polynomial, polynomial, fmpq_sgn(sides[i]->content));
        const slong degree = fmpz_poly_degree(polynomial);
        if (degree > MOST_CONFINED_DEGREE) {
            xo_past_limit(a, "the degree of a comparison that turns", MOST_CONFINED_DEGREE);
        } else if (xo_spend(a, degree * degree * degree)) {
            signs = xo_signs_of_product(signs, xo_cell_sign(formulas->cell, polynomial));
        }
    }
    fmpz_poly_clear(polynomial);
    return a->trouble ? XO_ANY_SIGN : signs;
}

static bool is_settled(xo_signs signs) {
    return (signs & (signs - 1)) == 0;
}

/* Signs found by construction are kept, since a sum of positive parts may not look positive once it
 * is multiplied out. */
static xo_signs signs(xo_tracker *tracker, void *data, xo_context *ctx) {
    (void)ctx;
    xo_formulas *f = (xo_formulas *)tracker;
    xo_algebra *a = f->algebra;
    term *x = data;
    if (!is_settled(x->signs) && (!x->searched || x->facts != a->known.facts)) {
        x->searched = true;
        x->facts = a->known.facts;
        xo_signs found = xo_try_signs(a, x->form) & x->signs;
        found &= is_settled(found) ? XO_ANY_SIGN : xo_formulas_confined_signs(f, x->form);
        x->signs = found ? found : x->signs;
    }
    if (x->signs != x->stated && !tracker->sure) {
        x->stated = x->signs;
        state(f, x, xo_signs_relation(x->signs), XO_NUMBER_ZERO.fraction);
    }
    f->open = is_settled(x->signs) ? f->open : x->form;
    return x->signs;
}

static bool restrict_signs(xo_tracker *tracker, void *data, xo_signs wanted, xo_context *ctx) {
    xo_formulas *f = (xo_formulas *)tracker;
    xo_algebra *a = f->algebra;
    term *x = data;
    const xo_signs left = wanted & signs(tracker, x, ctx);
    const bool on_trial =
        f->trial && (xo_nf_degree(a, x->form, f->trial) > 0 ||
                     fmpq_mpoly_degree_si(x->form->bottom, f->trial, a->ring) > 0);
    if (!(left & XO_NOT_ZERO)) {
        return false;
    }
    if (left != x->signs && !on_trial) {
        xo_conditions_add(&f->conditions, a, x->form, wanted);
    }
    x->signs = x->stated = left;
    return true;
}

/* ---- Operations ---- */

static term *combine(xo_formulas *f, xo_expr_kind kind, const term *x, const term *y) {
    xo_algebra *a = f->algebra;
    xo_nf *form = NULL;
    xo_signs known = XO_ANY_SIGN;
    slong exponent = 0;
    switch (kind) {
    case XO_EXPR_ADD:
        form = xo_nf_add(a, x->form, y->form);
        known = xo_signs_of_sum(x->signs, y->signs);
        break;
    case XO_EXPR_SUBTRACT:
        form = xo_nf_sub(a, x->form, y->form);
        known = xo_signs_of_sum(x->signs, xo_signs_negated(y->signs));
        break;
    case XO_EXPR_MULTIPLY:
        form = xo_nf_mul(a, x->form, y->form);
        known = xo_signs_of_product(x->signs, y->signs);
        break;
    case XO_EXPR_DIVIDE:
        form = xo_nf_div(a, x->form, y->form);
        known = xo_signs_of_product(x->signs, y->signs & XO_NOT_ZERO);
        break;
    default:
        xo_nf_get_si(&exponent, y->form);
        form = xo_nf_pow_si(a, x->form, exponent);
        known = exponent % 2 ? x->signs
                             : (x->signs & XO_ZERO) | (x->signs & XO_NOT_ZERO ? XO_POSITIVE : 0);
    }
    return term_new(f, form, known, xo_expr_of(&f->problem->pool, kind, x->origin, y->origin),
                    1 + x->size + y->size);
}

static bool require_divisor(xo_formulas *f, term *x, xo_context *ctx) {
    if (f->tracker.sure || !(x->signs & XO_ZERO) ||
        restrict_signs(&f->tracker, x, XO_NOT_ZERO, ctx)) {
        return true;
    }
    return xo_fail(ctx, XO_INVALID, "division by zero") ||
           xo_cure(ctx, "change the divisor, or leave this case out with if ... then ... else");
}

/* NULL if the signs do not tell. */
static term *choose(xo_formulas *f, term *x, term *y, bool greater, xo_context *ctx) {
    const xo_signs found = signs(&f->tracker, combine(f, XO_EXPR_SUBTRACT, x, y), ctx);
    if ((found & XO_NOT_ZERO) == XO_NOT_ZERO) {
        xo_failure_set(ctx, XO_IMPRECISE, XO_VARIED, "it cannot be told which is greater");
        return NULL;
    }
    return !(found & XO_NEGATIVE) == greater ? x : y;
}

static term *apply(xo_formulas *f, const xo_arithmetic_rule *rule, term *x, term *y,
                   xo_context *ctx) {
    slong exponent = 0;
    switch (rule->kind) {
    case XO_OP_ADD:
        return combine(f, XO_EXPR_ADD, x, y);
    case XO_OP_SUBTRACT:
        return combine(f, XO_EXPR_SUBTRACT, x, y);
    case XO_OP_MULTIPLY:
        return combine(f, XO_EXPR_MULTIPLY, x, y);
    case XO_OP_DIVIDE:
        return require_divisor(f, y, ctx) ? combine(f, XO_EXPR_DIVIDE, x, y) : NULL;
    case XO_OP_MIN:
    case XO_OP_MAX:
        return choose(f, x, y, rule->kind == XO_OP_MAX, ctx);
    case XO_OP_ABS:
        y = combine(f, XO_EXPR_SUBTRACT, term_of(&f->tracker, &XO_NUMBER_ZERO, ctx), x);
        return choose(f, x, y, true, ctx);
    case XO_OP_POWER:
        if (xo_nf_get_si(&exponent, y->form)) {
            return exponent >= 0 || require_divisor(f, x, ctx) ? combine(f, XO_EXPR_POWER, x, y)
                                                               : NULL;
        }
        xo_require_plain(XO_VARIED,
                         y->form->value ? "this power" : "a power with an unknown exponent", ctx);
        return NULL;
    default:
        xo_require_plain(XO_VARIED, rule->name, ctx);
        return NULL;
    }
}

static bool operate(xo_number *out, xo_tracker *tracker, const xo_arithmetic_rule *rule, void *x,
                    void *y, xo_context *ctx) {
    xo_formulas *f = (xo_formulas *)tracker;
    const slong work = f->algebra->work;
    term *result = xo_formulas_check(f, ctx) ? apply(f, rule, x, y, ctx) : NULL;
    if (!xo_formulas_check(f, ctx) || !result ||
        !xo_work(ctx, (uint64_t)(work - f->algebra->work))) {
        return false;
    }
    give(out, f, result);
    return true;
}

/* ---- The origins of what engines find ---- */

static const xo_expr *origin_of(const xo_number *x, xo_context *ctx) {
    const term *found = xo_tracker_term(x, ctx);
    return found ? found->origin : NULL;
}

static void give_origin(xo_number *x, xo_formulas *f, const xo_expr *origin, xo_context *ctx) {
    const term *old = xo_tracker_term(x, ctx);
    if (old) {
        give(x, f, term_new(f, old->form, old->signs, origin, 1));
    }
}

static bool is_positive(const xo_number *x, xo_context *ctx) {
    return xo_number_signs(x, ctx) == XO_POSITIVE;
}

/* Ranks the rows so that each may leave, or may go to one of lower rank. */
static uint32_t *rank_rows(const xo_linear_equations *equations, xo_context *ctx) {
    const size_t count = equations->count;
    uint32_t *ranks = XO_NEW(uint32_t, count); /* from 1, at first */
    xo_number *staying = xo_numbers_new(count);
    const xo_equation_entry *const end = equations->entries + equations->entry_count;
    for (const xo_equation_entry *entry = equations->entries; entry < end; entry++) {
        xo_number_add(&staying[entry->row], &staying[entry->row], entry->chance, ctx);
    }
    uint32_t ranked = 0;
    for (size_t row = 0; row < count; row++) {
        xo_number_complement(&staying[row], &staying[row], ctx);
        ranks[row] = is_positive(&staying[row], ctx) ? ++ranked : 0;
    }
    for (uint32_t before = 0; before < ranked;) {
        before = ranked;
        for (const xo_equation_entry *entry = equations->entries; entry < end; entry++) {
            if (!ranks[entry->row] && ranks[entry->column] && is_positive(entry->chance, ctx)) {
                ranks[entry->row] = ++ranked;
            }
        }
    }
    for (size_t row = 0; row < count; row++) {
        ranks[row] = ranks[row] ? ranks[row] - 1 : ranked++;
    }
    xo_numbers_free(staying, count);
    return ranks;
}

/* The leaf whose place is the value of the variable. */
static const xo_expr *table_of(xo_expr_pool *pool, const xo_expr *variable,
                               const xo_expr *const *leaves, size_t first, size_t count) {
    if (count == 1) {
        return leaves[first];
    }
    const size_t half = count / 2;
    const xo_expr *test =
        xo_expr_compare(pool, variable, XO_LESS, xo_expr_si(pool, (slong)(first + half)));
    const xo_expr *lower = table_of(pool, variable, leaves, first, half);
    return xo_expr_if(pool, test, lower,
                      table_of(pool, variable, leaves, first + half, count - half));
}

static void solved(xo_tracker *tracker, const xo_linear_equations *equations, xo_context *ctx) {
    xo_formulas *f = (xo_formulas *)tracker;
    const size_t count = equations->count;
    f->problem->unstated |= count > MOST_STATED_STATES;
    if (!f->records || f->problem->unstated) {
        return;
    }
    xo_expr_pool *pool = &f->problem->pool;
    xo_quantifier *states = XO_ARENA_NEW(&pool->arena, xo_quantifier, 1);
    *states = (xo_quantifier){xo_symbol_new(pool, XO_SYMBOL_VARIABLE, "state"), xo_expr_si(pool, 0),
                              xo_expr_si(pool, (slong)count - 1)};
    const uint32_t symbol = xo_symbol_new(pool, XO_SYMBOL_DEFINED, "total");
    pool->symbols.items[symbol].arity = 1;
    pool->symbols.items[symbol].parameters = &states->variable;
    tracker->sure = true;
    uint32_t *ranks = rank_rows(equations, ctx);
    tracker->sure = false;
    const xo_expr **sides = XO_NEW(const xo_expr *, 3 * count);
    const xo_expr **values = sides + count;
    const xo_expr **calls = values + count;
    const char **names = equations->names ? XO_ARENA_NEW(&pool->arena, const char *, count) : NULL;
    for (size_t row = 0; row < count; row++) {
        if (names) {
            const size_t size = strlen(equations->names[row]) + 1;
            names[ranks[row]] =
                memcpy(xo_arena_take(&pool->arena, size), equations->names[row], size);
        }
        const term *x = xo_tracker_term(&equations->x[row], ctx);
        sides[ranks[row]] = origin_of(&equations->b[row], ctx);
        values[ranks[row]] = x ? xo_nf_expr(pool, f->algebra, x->form) : NULL;
        calls[row] = xo_expr_call(pool, symbol, &(const xo_expr *){xo_expr_si(pool, ranks[row])});
    }
    for (size_t i = 0; i < equations->entry_count; i++) {
        const xo_equation_entry *entry = &equations->entries[i];
        const xo_expr **side = &sides[ranks[entry->row]];
        *side = xo_expr_of(pool, XO_EXPR_ADD, *side,
                           xo_expr_of(pool, XO_EXPR_MULTIPLY, origin_of(entry->chance, ctx),
                                      calls[entry->column]));
    }
    const xo_expr *state = xo_expr_variable(pool, states->variable);
    const xo_solved_game game = {symbol,
                                 states,
                                 table_of(pool, state, sides, 0, count),
                                 table_of(pool, state, values, 0, count),
                                 state,
                                 count,
                                 names};
    pool->symbols.items[symbol].body = game.value;
    *XO_PUSH(f->problem->games) = game;
    f->problem->unstated |= !game.equation || !game.value;
    for (size_t row = 0; row < count; row++) {
        give_origin(&equations->x[row], f, calls[row], ctx);
    }
    xo_free((void *)sides);
    xo_free(ranks);
}

static void summed(xo_tracker *tracker, xo_number *x, const xo_number *base,
                   const xo_number *coefficients, size_t count, xo_context *ctx) {
    xo_formulas *f = (xo_formulas *)tracker;
    f->problem->unstated |= count == 0;
    if (!f->records || f->problem->unstated) {
        return;
    }
    xo_expr_pool *pool = &f->problem->pool;
    const xo_expr *n = xo_expr_variable(pool, xo_symbol_new(pool, XO_SYMBOL_VARIABLE, "n"));
    const xo_expr *body = origin_of(&coefficients[count - 1], ctx);
    for (size_t i = count - 1; i-- > 0;) {
        body = xo_expr_of(pool, XO_EXPR_ADD, xo_expr_of(pool, XO_EXPR_MULTIPLY, body, n),
                          origin_of(&coefficients[i], ctx));
    }
    body = xo_expr_of(pool, XO_EXPR_MULTIPLY, body,
                      xo_expr_of(pool, XO_EXPR_POWER, origin_of(base, ctx), n));
    const xo_expr *const parts[] = {body, xo_expr_si(pool, 0),
                                    xo_expr_new(pool, XO_EXPR_INFINITY, NULL, 0)};
    xo_expr *sum = xo_expr_new(pool, XO_EXPR_SUM, parts, XO_COUNT(parts));
    if (sum) {
        sum->symbol = n->symbol;
        give_origin(x, f, sum, ctx);
    }
}

static const xo_tracker_rules RULES = {term_of,        operate, signs,
                                       restrict_signs, solved,  .summed = summed};

void xo_formulas_begin(xo_formulas *formulas, xo_problem *problem, int atoms, xo_context *ctx) {
    const xo_algebra_limits most = {XO_MOST_FORMULA_WORK, XO_MOST_FORMULA_TERMS,
                                    XO_MOST_FORMULA_DEGREE,
                                    FLINT_MIN(XO_VARIABLES + atoms, XO_MOST_ATOMS)};
    *formulas = (xo_formulas){.problem = problem,
                              .algebra = xo_reasoning_begin_within(problem, most),
                              .records = ctx->trace != NULL,
                              .unknowns = xo_numbers_new(XO_MOST_ATOMS)};
    xo_tracker_begin(&formulas->tracker, &RULES, ctx);
    formulas->tracker.strict = formulas->tracker.formal = true;
    formulas->tracker.room = ROOM;
}

void xo_formulas_end(xo_formulas *formulas, xo_context *ctx) {
    xo_tracker_end(&formulas->tracker, ctx);
    xo_numbers_free(formulas->unknowns, XO_MOST_ATOMS);
    xo_free(formulas->conditions.items);
    xo_reasoning_end(formulas->algebra);
}

xo_formulas *xo_formulas_in_force(const xo_context *ctx) {
    return ctx->tracker && ctx->tracker->rules == &RULES ? (xo_formulas *)ctx->tracker : NULL;
}

/* ---- Equations ---- */

/* What the function needs of its argument is left to the second evaluation, at the root. */
bool xo_formulas_root(bool *done, xo_number *out, xo_formulas *formulas, const char *name,
                      xo_function f, void *data, xo_context *ctx) {
    xo_algebra *a = formulas->algebra;
    xo_problem *problem = formulas->problem;
    const xo_expr *call =
        xo_expr_call(&problem->pool, xo_symbol_new(&problem->pool, XO_SYMBOL_UNKNOWN, name), NULL);
    const size_t lemmas = problem->lemmas.count;
    const int outer = formulas->trial;
    xo_number *x = xo_numbers_new(2);
    bool ok = xo_formulas_unknown(&x[0], formulas, call, ctx);
    const int atom = formulas->trial = a->atom_count - 1;
    const term *gap = ok && f(&x[1], &x[0], data, ctx) ? xo_tracker_term(&x[1], ctx) : NULL;
    formulas->trial = outer;
    problem->lemmas.count = lemmas;
    *done = gap && !gap->form->value && only_atom(a, xo_nf_top(a, gap->form)) != atom;
    if (*done && xo_nf_degree(a, gap->form, atom) != 1) {
        ok = xo_fail(ctx, XO_UNDECIDED,
                     "this equation is not linear in %s, so its root has no formula", name) ||
             xo_cure(ctx, "give the other unknowns values, with --set or in a table");
    } else if (*done) {
        term *parts[2];
        for (slong i = 0; i < 2; i++) {
            xo_nf *part = xo_nf_coefficient(a, gap->form, atom, i);
            part = i == 0 ? xo_nf_neg(a, part) : part;
            parts[i] = term_new(formulas, part, XO_ANY_SIGN,
                                formulas->records ? xo_nf_expr(&problem->pool, a, part) : NULL,
                                (int)xo_nf_length(a, part));
        }
        ok = require_divisor(formulas, parts[1], ctx);
        give(out, formulas, combine(formulas, XO_EXPR_DIVIDE, parts[0], parts[1]));
        ok = ok && f(&x[1], out, data, ctx) &&
             (xo_number_is_zero(&x[1]) ||
              xo_fail(ctx, XO_UNDECIDED, "the root of this equation has no single formula"));
    }
    xo_numbers_free(x, 2);
    return ok && xo_formulas_check(formulas, ctx);
}

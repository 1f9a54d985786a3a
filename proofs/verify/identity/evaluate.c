#include "proofs/verify/identity/evaluate.h"

/* These and their callers recurse over a formula. */
static poly power(poly base, poly exponent);
static poly known_positive(atom *x);
static poly evaluate_symbol(const formula *f, const binding *names);
static poly evaluate_loop(const formula *f, const binding *names);

/* ---- Arithmetic and conditions --------------------------------------------------------------- */

enum { LARGEST_TRIAL_DIVISOR = 100, POLYA_POWER = 32 };

struct scope scope;

bool attempt_here(void (*task)(void *), void *argument) {
    const struct scope outer = scope;
    const bool done = attempt(task, argument);
    scope = outer;
    return done;
}

/* Counts one more level of recursion, which the caller takes off again. */
static void go_deeper(void) {
    if (++scope.depth > MOST_DEPTH) {
        give_up("the depth is past the limit");
    }
}

const binding *bound(const symbol *variable, poly value, const binding *others) {
    binding *fresh = poly_allocate(1, sizeof(binding));
    *fresh = (binding){variable, value, others};
    return fresh;
}

static poly whole(poly p) {
    if (!poly_is_whole(p)) {
        give_up("a number is not shown to be whole");
    }
    return p;
}

poly evaluate_whole(const formula *f, const binding *names) {
    return whole(evaluate(f, names));
}

poly evaluate_gap(const formula *left, const formula *right, const binding *names) {
    poly value = evaluate(left, names);
    return poly_sub(value, evaluate(right, names));
}

static poly reciprocal(poly p) {
    if (!surely(p, NONZERO)) {
        give_up("a divisor is not shown to be non-zero");
    }
    return poly_pow(poly_factored(p), -1);
}

/* Factor by factor, so that those without a loop's index can leave the loop. */
static poly evaluate_reciprocal(const formula *f, const binding *names) {
    if (f->operation != OP_MULTIPLY) {
        return reciprocal(evaluate(f, names));
    }
    go_deeper();
    poly left = evaluate_reciprocal(f->operands[0], names);
    poly right = evaluate_reciprocal(f->operands[1], names);
    scope.depth--;
    return poly_mul(left, right);
}

static poly binomial_polynomial(poly n, long k) {
    poly result = poly_number(1);
    for (long i = 0; i < k; i++) {
        result = poly_mul(result, poly_mul(poly_plus(n, -i), poly_pow(poly_number(i + 1), -1)));
    }
    return result;
}

/* Takes a whole multiple of a whole-valued part off an exponent, and gives the part. With binomials
 * for the powers of variables, such parts make up every exponent that is always whole. */
static poly take_part(poly *exponent, long *times, bool by_binomials) {
    const term lead = (*exponent)->terms[0];
    poly part = poly_number(1);
    for (size_t i = 0; i < lead.count; i++) {
        const factor f = lead.factors[i];
        poly monomial = whole(poly_atom(f.atom, f.exponent));
        part = poly_mul(part, by_binomials ? binomial_polynomial(poly_atom(f.atom, 1), f.exponent)
                                           : monomial);
    }
    *times = poly_small(poly_mul(poly_term(lead), poly_pow(poly_term(part->terms[0]), -1)));
    *exponent = poly_sub(*exponent, poly_mul(part, poly_number(*times)));
    return part;
}

/* b^(x + y) = b^x b^y needs b to be non-zero, or x and y to be at least 0. */
static poly power_of_factor(poly base, poly exponent) {
    poly result = poly_number(1);
    const bool nonzero = surely(base, NONZERO);
    if (!nonzero) {
        if (!surely(exponent, AT_LEAST)) {
            give_up("a power may divide by zero");
        }
        for (; surely(exponent, POSITIVE); exponent = poly_plus(exponent, -1)) {
            result = poly_mul(result, base);
        }
        for (const term *t = exponent->terms; t < exponent->terms + exponent->count; t++) {
            if (mpq_sgn(t->coefficient) < 0 || !surely(poly_term(*t), AT_LEAST)) {
                atom *x = atom_of(ATOM_POWER, 0, 2, (poly[]){base, whole(exponent)});
                return poly_mul(result, poly_atom(x, 1));
            }
        }
    }
    for (long times = 0; exponent->count > 0;) {
        const poly parts[] = {base, take_part(&exponent, &times, nonzero)};
        result = poly_mul(result, poly_constant(parts[1])
                                      ? power(base, poly_number(times))
                                      : poly_atom(atom_of(ATOM_POWER, 0, 2, parts), times));
    }
    return result;
}

/* Small primes are split off, so that 4^n is the square of 2^n. */
static poly power_of_integer(mpz_srcptr base, poly exponent) {
    poly result = mpz_sgn(base) < 0 ? power_of_factor(poly_number(-1), exponent) : poly_number(1);
    mpq_ptr rest = poly_new_fraction();
    mpz_abs(mpq_numref(rest), base);
    for (long d = 2; d <= LARGEST_TRIAL_DIVISOR; d++) {
        while (mpz_divisible_ui_p(mpq_numref(rest), (unsigned long)d)) {
            mpz_divexact_ui(mpq_numref(rest), mpq_numref(rest), (unsigned long)d);
            poly_spend(mpz_size(mpq_numref(rest)));
            result = poly_mul(result, power_of_factor(poly_number(d), exponent));
        }
    }
    return mpq_cmp_si(rest, 1, 1) == 0
               ? result
               : poly_mul(result, power_of_factor(poly_fraction(rest), exponent));
}

static poly power(poly base, poly exponent) {
    if (poly_constant(exponent)) {
        const long times = poly_small(exponent);
        return times < 0 ? poly_pow(reciprocal(base), -times) : poly_pow(base, times);
    }
    long unused = 0;
    for (poly rest = exponent; rest->count > 0;) {
        take_part(&rest, &unused, true); /* shows that it is whole */
    }
    base = poly_factored(base);
    if (base->count == 0) {
        return power_of_factor(base, exponent);
    }
    const term t = base->terms[0];
    poly result = power_of_integer(mpq_numref(t.coefficient), exponent);
    result = poly_mul(result, poly_pow(power_of_integer(mpq_denref(t.coefficient), exponent), -1));
    for (size_t i = 0; i < t.count; i++) {
        poly share = poly_mul(exponent, poly_number(t.factors[i].exponent));
        result = poly_mul(result, power_of_factor(poly_plain(t.factors[i].atom), share));
    }
    return result;
}

/* To the power 1 or -1. */
static poly factorial(poly n, long exponent) {
    if (!surely(whole(n), AT_LEAST)) {
        give_up("a factorial may be that of a negative number");
    }
    poly result = poly_number(1);
    for (; surely(n, POSITIVE); n = poly_plus(n, -1)) {
        result = poly_mul(result, exponent < 0 ? reciprocal(n) : n);
    }
    return n->count == 0 ? result
                         : poly_mul(result, poly_atom(atom_of(ATOM_FACTORIAL, 0, 1, &n), exponent));
}

/* By factorials, or else by Pascal's rule as far down as n can go. */
static poly binomial(poly n, poly k) {
    poly rest = poly_sub(n, whole(k));
    const bool counts = poly_is_whole(n) && surely(n, AT_LEAST);
    if (surely(k, NEGATIVE) || (counts && surely(rest, NEGATIVE))) {
        return poly_number(0);
    }
    if (poly_constant(k)) {
        return binomial_polynomial(n, poly_small(k));
    }
    if (scope.whole_binomials) {
        return poly_atom(atom_of(ATOM_BINOMIAL, 0, 2, (poly[]){n, k}), 1);
    }
    if (counts && poly_constant(rest)) {
        return binomial(n, rest);
    }
    if (scope.style != PASCAL && counts && surely(k, AT_LEAST) && surely(rest, AT_LEAST)) {
        return poly_mul(factorial(n, 1), poly_mul(factorial(k, -1), factorial(rest, -1)));
    }
    long times = 0;
    while (counts && surely(poly_plus(n, -times), POSITIVE)) {
        times++;
    }
    poly sum = poly_number(0);
    for (long i = 0; times > 0 && i <= times; i++) {
        poly lower = binomial(poly_plus(n, -times), poly_plus(k, -i));
        sum = poly_add(sum, poly_mul(binomial(poly_number(times), poly_number(i)), lower));
    }
    return times > 0 ? sum : poly_atom(atom_of(ATOM_BINOMIAL, 0, 2, (poly[]){n, k}), 1);
}

static poly compared(poly gap, int relation) {
    if (surely(gap, relation)) {
        return poly_number(1);
    }
    return surely(gap, ANY - relation) ? poly_number(0)
                                       : poly_atom(atom_of(ATOM_TEST, relation, 1, &gap), 1);
}

static void suppose(const formula *f, bool truth, const binding *names) {
    if (f->operation == OP_COMPARE) {
        learn(&scope.facts, evaluate_gap(f->operands[0], f->operands[1], names),
              truth ? f->relation : ANY - f->relation);
    } else if (f->operation == OP_NOT) {
        suppose(f->operands[0], !truth, names);
    } else if (truth == (f->operation == OP_AND)) {
        suppose(f->operands[0], truth, names);
        suppose(f->operands[1], truth, names);
    }
}

static poly chosen(const formula *f, poly test, const binding *names) {
    if (poly_constant(test)) {
        return evaluate(f->operands[test->count > 0 ? 1 : 2], names);
    }
    if (scope.unfolding && f->calls) {
        give_up("an if is not decided");
    }
    poly parts[3] = {test};
    bool positive = true;
    for (size_t i = 1; i <= 2; i++) {
        const struct scope outer = scope;
        suppose(f->operands[0], i == 1, names);
        parts[i] = evaluate(f->operands[i], names);
        positive = positive && surely(parts[i], POSITIVE);
        scope = outer;
    }
    atom *choice = atom_of(ATOM_CHOICE, 0, 3, parts);
    return positive ? known_positive(choice) : poly_atom(choice, 1);
}

static poly evaluate_operator(const formula *f, const binding *names) {
    poly a = evaluate(f->operands[0], names);
    switch (f->operation) {
    case OP_IF:
        return chosen(f, a, names);
    case OP_NOT:
        return poly_sub(poly_number(1), a);
    case OP_FACTORIAL:
        return factorial(a, 1);
    case OP_DIVIDE:
        return poly_mul(a, evaluate_reciprocal(f->operands[1], names));
    default:
        break;
    }
    if (f->operation >= OP_AND && poly_equal(a, poly_number(f->operation == OP_OR))) {
        return a;
    }
    poly b = evaluate(f->operands[1], names);
    switch (f->operation) {
    case OP_ADD:
        return poly_add(a, b);
    case OP_SUBTRACT:
        return poly_sub(a, b);
    case OP_POWER:
        return power(a, b);
    case OP_BINOMIAL:
        return binomial(a, b);
    case OP_COMPARE:
        return compared(poly_sub(a, b), f->relation);
    case OP_OR:
        return poly_sub(poly_add(a, b), poly_mul(a, b));
    default:
        return poly_mul(a, b);
    }
}

poly evaluate(const formula *f, const binding *names) {
    go_deeper();
    poly value = f->number;
    if (f->operation == OP_SYMBOL) {
        value = evaluate_symbol(f, names);
    } else if (f->symbol) {
        value = evaluate_loop(f, names);
    } else if (!value) {
        value = evaluate_operator(f, names);
    }
    scope.depth--;
    return value;
}

/* ---- Signs, from bounds on each atom in terms of earlier ones -------------------------------- */

/* x - bound has one of these signs. */
typedef struct fact {
    atom *x;
    poly bound;
    int signs;
    const struct fact *next;
} fact;

static int possible_signs(poly p);

static int flipped(int signs) {
    return (signs & ZERO) | (signs & NEGATIVE ? POSITIVE : 0) | (signs & POSITIVE ? NEGATIVE : 0);
}

static int sign_product(int a, int b) {
    return ((a | b) & ZERO) | (a & POSITIVE ? b : 0) | (a & NEGATIVE ? flipped(b) : 0);
}

static int sign_sum(int a, int b) {
    return ((a | b) & NONZERO) == NONZERO && (a & NONZERO) && (b & NONZERO)
               ? ANY
               : ((a | b) & NONZERO) | (a & b & ZERO);
}

static int raised(int signs, long exponent) {
    if (exponent % 2 != 0) {
        return signs;
    }
    return exponent == 0 ? POSITIVE : (signs & ZERO) | (signs & NONZERO ? POSITIVE : 0);
}

static int sign_of(mpq_srcptr value) {
    return 1 << (mpq_sgn(value) + 1);
}

static void add_fact(const fact **facts, atom *x, poly bound, int signs) {
    fact *fresh = poly_allocate(1, sizeof(fact));
    *fresh = (fact){x, bound, signs, *facts};
    *facts = fresh;
}

void forget(void) {
    add_fact(&scope.facts, NULL, NULL, ANY);
}

static bool opposed(const fact *lower, const fact *upper) {
    return lower->x == upper->x && !(lower->signs & NEGATIVE) && !(upper->signs & POSITIVE);
}

void learn(const fact **facts, poly p, int signs) {
    if (poly_is_whole(p) && !poly_constant(p) && !(signs & ZERO)) {
        signs &= possible_signs(p);
        if (signs == POSITIVE || signs == NEGATIVE) {
            p = poly_plus(p, signs == POSITIVE ? -1 : 1);
            signs |= ZERO;
        }
    }
    const bool plain = poly_equal(p, poly_numerator(p));
    atom *x = plain && !poly_constant(p) ? p->terms[0].factors[0].atom : NULL;
    poly slope = x && poly_degree(p, x) == 1 ? poly_coefficient(p, x, 1) : NULL;
    if (!slope || !poly_constant(slope)) {
        poly single = poly_factored(p);
        const term *t = single->terms;
        const bool usable = single->count == 1 && t->count == 1 && t->factors[0].exponent == 1;
        add_fact(facts, usable ? t->factors[0].atom : NULL, poly_number(0),
                 usable ? sign_product(signs, sign_of(t->coefficient)) : ANY);
        return;
    }
    add_fact(facts, x, poly_sub(poly_atom(x, 1), poly_mul(p, poly_pow(slope, -1))),
             sign_product(signs, sign_of(poly_constant(slope))));
    const fact *fresh = *facts;
    for (const fact *old = fresh->next; old; old = old->next) {
        if (opposed(fresh, old) || opposed(old, fresh)) {
            poly gap = poly_sub(old->bound, fresh->bound);
            if (!poly_constant(gap)) {
                learn(facts, gap, sign_sum(fresh->signs, flipped(old->signs)));
            }
        }
    }
}

atom *new_variable(atom_kind kind, poly first, poly last) {
    if (scope.variables == MOST_VARIABLES) {
        give_up("the number of variables is past the limit");
    }
    atom *x = atom_of(kind, scope.variables++, 0, NULL);
    if (first) {
        learn(&scope.facts, poly_sub(poly_atom(x, 1), first), AT_LEAST);
    }
    if (last) {
        learn(&scope.facts, poly_sub(poly_atom(x, 1), last), AT_MOST);
    }
    return x;
}

/* An instance of an assumption may hold a variable that is no longer in use, which a new one would
 * be confused with. */
static bool is_apart_from_new_variables(const atom *x) {
    return scope.variables < MOST_VARIABLES && x->variables >> scope.variables == 0;
}

static int loop_signs(const atom *x) {
    if (!is_apart_from_new_variables(x)) {
        return ANY;
    }
    const struct scope outer = scope;
    atom *index = new_variable(ATOM_WHOLE, x->arguments[1], x->arguments[2]);
    const int body =
        possible_signs(poly_renamed(x->arguments[0], atom_of(ATOM_INDEX, x->tag, 0, NULL), index));
    scope = outer;
    return x->kind == ATOM_SUM ? sign_sum(body, body) | ZERO : body | POSITIVE;
}

static const fact *facts_about(atom *x) {
    const fact *facts = NULL;
    int signs = x->kind == ATOM_SUM || x->kind == ATOM_PRODUCT ? loop_signs(x) : ANY;
    if (x->kind == ATOM_FACTORIAL) {
        add_fact(&facts, x, poly_number(1), AT_LEAST);
    } else if (x->kind == ATOM_POWER) {
        signs = possible_signs(x->arguments[0]) | POSITIVE;
        if (signs == POSITIVE) {
            add_fact(&facts, x, poly_number(1),
                     sign_product(possible_signs(poly_plus(x->arguments[0], -1)),
                                  possible_signs(x->arguments[1])));
        }
    } else if (x->kind == ATOM_UNKNOWN) {
        consult_assumptions(x);
    }
    for (const fact *f = scope.facts; f && x->positive_under; f = f->next) {
        signs &= f == x->positive_under ? POSITIVE : ANY;
    }
    add_fact(&facts, x, poly_number(0), signs);
    const fact *const lists[] = {scope.facts, statement.assumed};
    for (size_t i = 0; i < 2; i++) {
        for (const fact *f = lists[i]; f; f = f->next) {
            if (f->x == x) {
                add_fact(&facts, x, f->bound, f->signs);
            }
        }
    }
    return facts;
}

/* Notes that the present facts make x positive, and gives x. */
static poly known_positive(atom *x) {
    x->positive_under = scope.facts;
    x->signs = 0;
    return poly_atom(x, 1);
}

/* What an assumed equation makes of x, or else x. */
static poly solved(atom *x) {
    for (const fact *f = facts_about(x); f; f = f->next) {
        if (f->signs == ZERO) {
            return f->bound;
        }
    }
    return poly_atom(x, 1);
}

/* Of the sum of c[i] t^i s^(degree - i), where c[i] is q's coefficient of x^i. Here s is
 * not negative, and |t| + s is positive. A power of that as a factor may give the c[i] one sign. */
static int form_signs(poly q, atom *x, long degree, int t, int s) {
    bool alone = x->kind == ATOM_UNKNOWN && degree > 1 && (t & NONZERO) != NONZERO;
    for (size_t i = 0; i < q->count; i++) {
        alone = alone && (q->terms[i].count == 0 ||
                          (q->terms[i].count == 1 && q->terms[i].factors->atom == x));
    }
    if (alone) {
        poly step = poly_mul(poly_atom(x, 1), poly_number(t & NEGATIVE ? -1 : 1));
        q = poly_mul(q, poly_pow(poly_plus(step, 1), POLYA_POWER));
        degree += POLYA_POWER;
    }
    int signs = ZERO;
    for (long i = 0; i <= degree && signs != ANY; i++) {
        const int weight = sign_product(raised(t, i), raised(s, degree - i));
        signs = sign_sum(signs, sign_product(possible_signs(poly_coefficient(q, x, i)), weight));
    }
    return signs;
}

/* For the latest atom x, this puts x = bound + t, or x = s lower + t upper with s + t = 1. */
static int signs_by_bounds(poly p) {
    atom *x = p->terms[0].factors[0].atom;
    const long degree = poly_degree(p, x);
    poly t = poly_atom(x, 1);
    const fact *facts = facts_about(x);
    int signs = ANY;
    for (const fact *a = facts; a && (signs & (signs - 1)); a = a->next) {
        poly q = poly_at_ratio(p, x, poly_add(a->bound, t), poly_number(1));
        signs &= form_signs(q, x, degree, a->signs, POSITIVE);
        for (const fact *b = facts; b && x->kind != ATOM_WHOLE; b = b->next) {
            if (opposed(a, b)) {
                q = poly_at_ratio(p, x, poly_add(a->bound, poly_mul(b->bound, t)), poly_plus(t, 1));
                signs &=
                    form_signs(q, x, degree, a->signs | POSITIVE, flipped(b->signs) | POSITIVE);
            }
        }
    }
    return signs;
}

/* Whether p is 1 plus multiples of whole numbers whose numerators share a factor, as 1 - 2 k is.
 * That factor divides no denominator, so they cannot add up to -1. */
static bool misses_zero(poly p) {
    poly rest = poly_plus(p, -1);
    mpz_ptr shared = mpq_numref(poly_new_fraction());
    bool whole = true;
    for (const term *t = rest->terms; t < rest->terms + rest->count; t++) {
        mpz_gcd(shared, shared, mpq_numref(t->coefficient));
        whole = whole &&
                poly_is_whole(poly_mul(poly_term(*t), poly_pow(poly_fraction(t->coefficient), -1)));
    }
    return whole && mpz_cmp_ui(shared, 1) > 0;
}

static int atom_signs(atom *x) {
    if (x->signs != 0 && x->signs_under == scope.facts) {
        return x->signs;
    }
    go_deeper();
    int signs = signs_by_bounds(poly_plain(x));
    for (const fact *f = x->kind == ATOM_GROUP ? facts_about(x) : NULL; f; f = f->next) {
        signs &= f->signs;
    }
    signs &= (signs & ZERO) && x->kind == ATOM_GROUP && misses_zero(poly_plain(x)) ? NONZERO : ANY;
    scope.depth--;
    x->signs_under = scope.facts;
    return x->signs = signs;
}

static int possible_signs(poly p) {
    /* The body of an atom may be met outside the facts that made its divisors non-zero. */
    for (const term *t = p->terms; t < p->terms + p->count; t++) {
        for (size_t i = 0; i < t->count; i++) {
            if (t->factors[i].exponent < 0 && (atom_signs(t->factors[i].atom) & ZERO)) {
                return ANY;
            }
        }
    }
    p = poly_factored(p);
    if (p->count == 0) {
        return ZERO;
    }
    int signs = sign_of(p->terms[0].coefficient);
    for (size_t i = 0; i < p->terms[0].count; i++) {
        const factor f = p->terms[0].factors[i];
        signs = sign_product(signs, raised(atom_signs(f.atom), f.exponent));
    }
    return signs;
}

bool surely(poly p, int signs) {
    return (possible_signs(p) & ~signs) == 0;
}

/* ---- Variables, unknowns and calls ----------------------------------------------------------- */

enum { WIDEST_OVERSHOOT = 4 };

/* The claim that a call has a value, by induction on one argument. That argument moves from its
 * given value towards `end`, in that direction. The others stay as they are if `fixed`, and else
 * stay whole if they are. */
typedef struct descent {
    const atom *call;
    size_t place;
    poly direction, end;
    bool fixed;
    bool positive; /* the claim is also that the value is */
    poly current;
    const struct descent *next;
} descent;

typedef struct {
    const formula *formula;
    const binding *names;
    poly value;
} evaluation;

static const binding *parameters(const symbol *s, const poly *arguments) {
    const binding *names = NULL;
    for (size_t i = 0; i < s->arity; i++) {
        names = bound(s->parameters[i], arguments[i], names);
    }
    return names;
}

static poly ahead(const descent *d, poly from, poly to) {
    return poly_mul(d->direction, poly_sub(to, from));
}

static void require_descent(const descent *d, const atom *call) {
    poly moved = call->arguments[d->place];
    bool closer =
        surely(ahead(d, d->current, moved), POSITIVE) && surely(ahead(d, moved, d->end), AT_LEAST);
    for (size_t i = 0; i < call->count; i++) {
        poly given = d->call->arguments[i];
        closer = closer && (d->fixed && i != d->place
                                ? poly_equal(given, call->arguments[i])
                                : !poly_is_whole(given) || poly_is_whole(call->arguments[i]));
    }
    if (!closer) {
        give_up("a recursion is not shown to end");
    }
}

static void check_descent(void *argument) {
    descent *d = argument;
    poly arguments[MOST_ARGUMENTS] = {0};
    for (size_t i = 0; i < d->call->count; i++) {
        arguments[i] = d->call->arguments[i];
        if (!d->fixed || i == d->place) {
            const atom_kind kind = poly_is_whole(arguments[i]) ? ATOM_WHOLE : ATOM_REAL;
            arguments[i] = poly_atom(new_variable(kind, NULL, NULL), 1);
        }
    }
    d->current = arguments[d->place];
    learn(&scope.facts, ahead(d, d->call->arguments[d->place], d->current), AT_LEAST);
    learn(&scope.facts, ahead(d, d->current, d->end), AT_LEAST);
    forget();
    scope.descent = d;
    scope.unfolding = false;
    const symbol *s = &statement.symbols[d->call->tag];
    poly value = evaluate(s->body, parameters(s, arguments));
    if (d->positive && !surely(value, POSITIVE)) {
        give_up("a definition is not shown to be positive");
    }
}

static bool descends(descent *d, atom *call) {
    d->positive = true;
    if (attempt_here(check_descent, d)) {
        known_positive(call);
        return true;
    }
    d->positive = false;
    return attempt_here(check_descent, d);
}

static const formula *first_comparison(const formula *f) {
    const formula *found = f && f->operation == OP_COMPARE ? f : NULL;
    for (size_t i = 0; f && !found && i < f->count; i++) {
        found = first_comparison(f->operands[i]);
    }
    return found;
}

/* The end is sought near where the body's first comparison turns, or else near 0. */
static bool has_value(atom *call, const evaluation *body) {
    const formula *test = first_comparison(body->formula);
    poly gap = test ? evaluate_gap(test->operands[0], test->operands[1], body->names) : NULL;
    for (long shift = 0; shift <= WIDEST_OVERSHOOT; shift++) {
        for (size_t choice = 0; choice < 8 * call->count; choice++) {
            descent d = {.call = call, .place = choice / 8, .fixed = !(choice & 1)};
            poly given = call->arguments[d.place];
            d.direction = poly_number(choice & 2 ? 1 : -1);
            d.end = poly_add((choice & 4 ? poly_add : poly_sub)(given, gap ? gap : given),
                             poly_mul(d.direction, poly_number(shift)));
            d.next = scope.descent;
            if (poly_is_whole(given) && poly_is_whole(d.end) &&
                surely(ahead(&d, given, d.end), AT_LEAST) && descends(&d, call)) {
                return true;
            }
        }
    }
    return false;
}

static void unfold(void *argument) {
    evaluation *body = argument;
    scope.unfolding = true;
    body->value = evaluate(body->formula, body->names);
}

static poly called(const symbol *s, atom *call) {
    for (const descent *d = scope.descent; d; d = d->next) {
        if (d->call->tag == call->tag) {
            require_descent(d, call);
            return d->positive ? known_positive(call) : poly_atom(call, 1);
        }
    }
    if (call->value && (call->value_under == scope.facts || (call->settled && !scope.concrete))) {
        return call->value;
    }
    evaluation body = {s->body, parameters(s, call->arguments), poly_atom(call, 1)};
    /* With no condition to stop it, a call in a loop of its own body would unfold for ever. */
    const bool looped =
        scope.unfolded == s && scope.variables > scope.unfolded_at && !first_comparison(s->body);
    const struct scope outer = scope;
    scope.unfolded = s;
    scope.unfolded_at = scope.variables;
    const bool unfolded = !looped && attempt_here(unfold, &body);
    scope = outer;
    if (!unfolded && !has_value(call, &body)) {
        give_up("a definition is not shown to end with a value");
    }
    call->value_under = scope.facts;
    call->settled =
        unfolded && !call->variables && !scope.descent && !scope.concrete && !scope.consulting;
    for (const fact *f = scope.facts; f; f = f->next) {
        call->settled = call->settled && !f->x;
    }
    return call->value = body.value;
}

static void learn_assumption(void *argument) {
    const evaluation *instance = argument;
    const formula *f = instance->formula;
    scope = (struct scope){.variables = scope.variables, .depth = scope.depth, .consulting = true};
    forget();
    learn(&statement.assumed, evaluate_gap(f->operands[0], f->operands[1], instance->names),
          f->relation);
}

static void match(const formula *assumption, const formula *part, const atom *x) {
    if (part && part->symbol == &statement.symbols[x->tag]) {
        evaluation instance = {.formula = assumption};
        for (size_t i = 0; i < part->count; i++) {
            instance.names = bound(part->operands[i]->symbol, x->arguments[i], instance.names);
        }
        attempt_here(learn_assumption, &instance);
    }
    for (size_t i = 0; part && i < part->count; i++) {
        match(assumption, part->operands[i], x);
    }
}

void consult_assumptions(atom *x) {
    if (!x->consulted && !scope.consulting && is_apart_from_new_variables(x)) {
        x->consulted = true;
        for (size_t i = 0; i < statement.assumption_count; i++) {
            match(statement.assumptions[i], statement.assumptions[i], x);
        }
    }
}

poly looked_up(const symbol *s, const poly *arguments) {
    poly elsewhere = NULL;
    for (const entry *e = scope.table; e; e = e->next) {
        bool same = e->symbol == s && !e->elsewhere, apart = !same;
        for (size_t i = 0; !apart && i < s->arity; i++) {
            poly gap = poly_sub(arguments[i], e->arguments[i]);
            same = same && gap->count == 0;
            apart = surely(gap, NONZERO);
        }
        if (same) {
            return e->value;
        }
        if (!apart) {
            give_up("an unknown's value is not decided");
        }
        elsewhere = e->symbol == s && e->elsewhere ? e->value : elsewhere;
    }
    if (!elsewhere) {
        give_up("a value is missing");
    }
    return elsewhere;
}

static poly evaluate_symbol(const formula *f, const binding *names) {
    const symbol *s = f->symbol;
    if (s->kind == VARIABLE) {
        while (names && names->variable != s) {
            names = names->next;
        }
        if (!names) {
            give_up("a variable has no range");
        }
        return names->value;
    }
    poly arguments[MOST_ARGUMENTS] = {0};
    for (size_t i = 0; i < f->count; i++) {
        arguments[i] = (s->kind == UNKNOWN ? evaluate_whole : evaluate)(f->operands[i], names);
    }
    const long tag = s - statement.symbols;
    for (size_t i = 0; s->equation && i < f->count; i++) {
        const quantifier *range = &s->states[i];
        const binding *state = parameters(s, arguments);
        if (!surely(poly_sub(whole(arguments[i]), evaluate(range->first, state)), AT_LEAST) ||
            (range->last &&
             !surely(poly_sub(evaluate(range->last, state), arguments[i]), AT_LEAST))) {
            give_up("a state is not shown to be one of its game's");
        }
    }
    if (s->kind == DEFINED) {
        return called(s, atom_of(ATOM_CALL, tag, f->count, arguments));
    }
    return scope.concrete ? looked_up(s, arguments)
                          : solved(atom_of(ATOM_UNKNOWN, tag, f->count, arguments));
}

/* ---- Sums, products and limits --------------------------------------------------------------- */

/* In the style BOTH_ENDS, terms come off a range until its start is some variables plus this. */
enum { COMMON_OFFSET = 2 };

static bool depends(const atom *x, const atom *index) {
    return (x->variables & index->variables) != 0;
}

/* A term of a body, as outer k^degree ratio^k for the index k. */
typedef struct {
    poly outer, ratio;
    long degree;
} geometric;

static geometric as_geometric(term t, atom *index) {
    geometric g = {poly_fraction(t.coefficient), poly_number(1), 0};
    for (size_t i = 0; i < t.count; i++) {
        const factor f = t.factors[i];
        if (!depends(f.atom, index)) {
            g.outer = poly_mul(g.outer, poly_atom(f.atom, f.exponent));
        } else if (f.atom == index) {
            g.degree = f.exponent;
        } else if (f.atom->kind == ATOM_POWER &&
                   poly_equal(f.atom->arguments[1], poly_atom(index, 1)) &&
                   !(poly_extent(f.atom->arguments[0]).variables & index->variables)) {
            g.ratio = poly_mul(g.ratio, power(f.atom->arguments[0], poly_number(f.exponent)));
        } else {
            give_up("a term is not of geometric type");
        }
    }
    return g;
}

static bool shrinks(poly ratio) {
    return surely(poly_plus(ratio, -1), NEGATIVE) && surely(poly_plus(ratio, 1), POSITIVE);
}

static bool is_one(poly p) {
    return surely(poly_plus(p, -1), ZERO);
}

/* Shifting k by one in T(d), the sum of k^d r^k for 0 <= k < n, gives
 * (1 - r) T(d) = 0^d - n^d r^n + r (the sum of binomial(d, j) T(j) for j < d).
 * For r = 1 this at d + 1 gives T(d). With no count there is no end, and n^d r^n tends to 0. */
static poly geometric_sum(geometric g, poly count) {
    if (g.degree < 0 || (!count && !shrinks(g.ratio))) {
        give_up("a series is not shown to have a ratio between -1 and 1");
    }
    const bool level = is_one(g.ratio);
    poly *sums = poly_allocate((size_t)g.degree + 1, sizeof(poly));
    for (long d = 0; d <= g.degree; d++) {
        poly sum = poly_number(d + level == 0);
        if (count) {
            sum = poly_sub(sum, poly_mul(poly_pow(count, d + level), power(g.ratio, count)));
        }
        for (long j = 0; j < d; j++) {
            poly ways = binomial(poly_number(d + level), poly_number(j));
            sum = poly_add(sum, poly_mul(poly_mul(ways, g.ratio), sums[j]));
        }
        poly divisor = level ? poly_number(-d - 1) : poly_sub(poly_number(1), g.ratio);
        sums[d] = poly_mul(sum, reciprocal(divisor));
    }
    return poly_mul(g.outer, sums[g.degree]);
}

/* NULL unless each term is constant or tends to 0. */
static poly termwise_limit(poly p, atom *index) {
    poly total = poly_number(0);
    for (size_t i = 0; i < p->count; i++) {
        const geometric g = as_geometric(p->terms[i], index);
        if (is_one(g.ratio) ? g.degree > 0 : !shrinks(g.ratio)) {
            return NULL;
        }
        total = is_one(g.ratio) && g.degree == 0 ? poly_add(total, g.outer) : total;
    }
    return total;
}

/* A single term whose quotient by p tends to 1. */
static poly leading_part(poly p, atom *index) {
    for (size_t i = 0; i < p->count; i++) {
        const geometric g = as_geometric(p->terms[i], index);
        poly scale = poly_mul(poly_term(p->terms[i]), poly_pow(g.outer, -1));
        poly rest = surely(g.ratio, NONZERO)
                        ? termwise_limit(poly_mul(p, poly_pow(scale, -1)), index)
                        : NULL;
        if (rest && surely(rest, NONZERO)) {
            return poly_mul(poly_factored(rest), scale);
        }
    }
    give_up("a divisor in a limit has no leading term");
}

static poly limit_of(poly body, atom *index) {
    poly single = poly_factored(body);
    body = poly_numerator(single);
    for (size_t i = 0; single->count > 0 && i < single->terms[0].count; i++) {
        const factor f = single->terms[0].factors[i];
        if (f.exponent < 0) {
            const bool varies = f.atom->kind == ATOM_GROUP && depends(f.atom, index);
            poly divisor = varies ? leading_part(poly_plain(f.atom), index) : poly_atom(f.atom, 1);
            body = poly_mul(body, poly_pow(divisor, f.exponent));
        }
    }
    poly limit = termwise_limit(body, index);
    if (!limit) {
        give_up("a limit is not shown to exist");
    }
    return limit;
}

typedef struct {
    const formula *loop;
    const binding *names;
    poly first, count; /* NULL for no end */
    poly value;
} closed_form;

/* The index is counted from 0, and the body is shown to have a value for every index. */
static void work_out(void *argument) {
    closed_form *form = argument;
    const formula *f = form->loop;
    const struct scope outer = scope;
    scope.style = CLOSED_FORMS;
    atom *index = new_variable(ATOM_WHOLE, poly_number(0), NULL);
    poly at = poly_add(form->first, poly_atom(index, 1));
    poly body = evaluate(f->operands[0], bound(f->symbol, at, form->names));
    form->value = f->operation == OP_LIMIT ? limit_of(body, index) : poly_number(0);
    for (size_t i = 0; f->operation == OP_SUM && i < body->count; i++) {
        form->value =
            poly_add(form->value, geometric_sum(as_geometric(body->terms[i], index), form->count));
    }
    scope = outer;
}

/* The sum of binomial(n, k) k^d x^k y^(n - k) for 0 <= k <= n. As k^d is the sum over j of
 * binomial(k, j) times the j-th difference of i^d at 0, it is that of the same differences times
 * binomial(n, j) x^j (x + y)^(n - j). */
static poly binomial_sum(term t, atom *index, poly n) {
    poly k = poly_atom(index, 1), y = poly_number(1);
    poly rest = poly_mul(poly_term(t), poly_atom(atom_of(ATOM_BINOMIAL, 0, 2, (poly[]){n, k}), -1));
    for (const factor *f = t.factors; f && f < t.factors + t.count; f++) {
        const poly *parts = f->atom->arguments;
        if (f->atom->kind == ATOM_POWER && f->exponent > 0 &&
            poly_equal(parts[1], poly_sub(n, k)) &&
            !(poly_extent(parts[0]).variables & index->variables)) {
            y = poly_mul(y, poly_pow(parts[0], f->exponent));
            rest = poly_mul(rest, poly_atom(f->atom, -f->exponent));
        }
    }
    const geometric g = as_geometric(rest->terms[0], index);
    if (g.degree < 0) {
        give_up("a term is not of geometric type");
    }
    poly total = poly_number(0);
    for (long j = 0; j <= g.degree; j++) {
        poly difference = poly_number(0);
        for (long i = 0; i <= j; i++) {
            poly ways = binomial(poly_number(j), poly_number(i));
            difference = poly_sub(poly_mul(ways, poly_pow(poly_number(i), g.degree)), difference);
        }
        poly powers = poly_mul(poly_pow(g.ratio, j), power(poly_add(g.ratio, y), poly_plus(n, -j)));
        total =
            poly_add(total, poly_mul(poly_mul(difference, binomial(n, poly_number(j))), powers));
    }
    return poly_mul(g.outer, total);
}

/* A task for attempt_here, on a range that is not empty. One from 1 is taken from 0, less that
 * term. */
static void work_out_binomials(void *argument) {
    closed_form *form = argument;
    const bool lacks_first = poly_equal(form->first, poly_number(1));
    poly n = poly_plus(form->count, lacks_first ? 0 : -1);
    atom *index = new_variable(ATOM_WHOLE, poly_number(0), n);
    poly first = poly_plus(form->first, -lacks_first);
    poly extra = lacks_first ? evaluate(form->loop->operands[0],
                                        bound(form->loop->symbol, first, form->names))
                             : poly_number(0);
    scope.whole_binomials = true;
    poly at = poly_add(first, poly_atom(index, 1));
    poly body = evaluate(form->loop->operands[0], bound(form->loop->symbol, at, form->names));
    form->value = poly_sub(poly_number(0), extra);
    for (size_t i = 0; i < body->count; i++) {
        form->value = poly_add(form->value, binomial_sum(body->terms[i], index, n));
    }
}

/* A loop whose range the facts leave open: it may be empty, and even run backward. */
typedef struct {
    atom *index;
    poly first, last;
    poly count; /* NULL when it may run backward */
} open_range;

static poly loop_atom(atom_kind kind, poly body, open_range range, long exponent) {
    const long tag = poly_extent(body).depth + 1;
    body = poly_renamed(body, range.index, atom_of(ATOM_INDEX, tag, 0, NULL));
    return poly_atom(atom_of(kind, tag, 3, (poly[]){body, range.first, range.last}), exponent);
}

/* A divisor inside a loop may be zero when the loop is empty. */
static bool can_leave(factor f, open_range range) {
    return !depends(f.atom, range.index) && (f.exponent > 0 || surely(poly_plain(f.atom), NONZERO));
}

static poly open_sum(poly body, open_range range) {
    poly total = poly_number(0);
    for (const term *t = body->terms; t < body->terms + body->count; t++) {
        poly parts[] = {poly_number(1), poly_fraction(t->coefficient)};
        for (size_t i = 0; i < t->count; i++) {
            poly *part = &parts[can_leave(t->factors[i], range)];
            *part = poly_mul(*part, poly_atom(t->factors[i].atom, t->factors[i].exponent));
        }
        poly sum = range.count && poly_constant(parts[0]) ? range.count
                                                          : loop_atom(ATOM_SUM, parts[0], range, 1);
        total = poly_add(total, poly_mul(parts[1], sum));
    }
    return total;
}

static poly open_product(poly body, open_range range) {
    body = poly_factored(body);
    if (!range.count || body->count == 0) {
        return loop_atom(ATOM_PRODUCT, body, range, 1);
    }
    poly total = power(poly_fraction(body->terms[0].coefficient), range.count);
    for (size_t i = 0; i < body->terms[0].count; i++) {
        const factor f = body->terms[0].factors[i];
        poly base = poly_plain(f.atom);
        total = poly_mul(total, can_leave(f, range)
                                    ? power(base, poly_mul(range.count, poly_number(f.exponent)))
                                    : loop_atom(ATOM_PRODUCT, base, range, f.exponent));
    }
    return total;
}

static mpq_srcptr offset(poly whole) {
    const bool has_one = whole->count > 0 && whole->terms[whole->count - 1].count == 0;
    return has_one ? whole->terms[whole->count - 1].coefficient : poly_new_fraction();
}

/* Terms come off the range for as long as it surely has one, so that ranges which differ by a few
 * terms leave the same atom. */
static poly evaluate_loop(const formula *f, const binding *names) {
    const bool sum = f->operation == OP_SUM;
    poly first = evaluate_whole(f->operands[1], names);
    closed_form form = {.loop = f, .names = names, .first = first};
    if (!f->operands[2]) {
        if (f->operation == OP_PRODUCT) {
            give_up("a product has no end");
        }
        work_out(&form);
        return form.value;
    }
    poly last = evaluate_whole(f->operands[2], names);
    poly count = poly_plus(poly_sub(last, first), 1);
    form.count = count;
    if (sum && scope.style == CLOSED_FORMS && !poly_constant(count) && surely(count, AT_LEAST) &&
        (attempt_here(work_out, &form) ||
         (surely(count, POSITIVE) && attempt_here(work_out_binomials, &form)))) {
        return form.value;
    }
    poly (*const join)(poly, poly) = sum ? poly_add : poly_mul;
    poly total = poly_number(!sum);
    for (; surely(count, POSITIVE); count = poly_plus(count, -1)) {
        const bool low =
            scope.style == BOTH_ENDS && mpq_cmp_si(offset(first), COMMON_OFFSET, 1) < 0;
        poly *end = low ? &first : &last;
        total = join(total, evaluate(f->operands[0], bound(f->symbol, *end, names)));
        *end = poly_plus(*end, low ? 1 : -1);
    }
    if (surely(count, AT_MOST)) {
        return total;
    }
    const struct scope outer = scope;
    open_range range = {new_variable(ATOM_WHOLE, first, last), first, last, NULL};
    poly body = evaluate(f->operands[0], bound(f->symbol, poly_atom(range.index, 1), names));
    scope = outer;
    range.count = surely(count, AT_LEAST) ? count : NULL;
    return join(total, sum ? open_sum(body, range) : open_product(body, range));
}

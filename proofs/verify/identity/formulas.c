/* The values of arithmetic and of conditions. */
#include "proofs/verify/identity/statement.h"

enum { LARGEST_TRIAL_DIVISOR = 100 };

struct scope scope;

bool attempt_here(void (*task)(void *), void *argument) {
    const struct scope outer = scope;
    const bool done = attempt(task, argument);
    scope = outer;
    return done;
}

void go_deeper(void) {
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

poly reciprocal(poly p) {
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

poly power(poly base, poly exponent) {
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
poly binomial(poly n, poly k) {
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

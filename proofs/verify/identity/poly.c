#include "proofs/verify/identity/poly.h"

#include <setjmp.h>
#include <stdlib.h>

/* ---- Attempts, work and memory --------------------------------------------------------------- */

enum { LEAST_WORK = 60000000, WORK_PER_WORD = 3000, MOST_WORK = 800000000 };

typedef struct block {
    struct block *next;
    bool is_fraction;
    uint64_t bytes[];
} block;

const char *obstacle;
static jmp_buf *innermost, *outermost;
static block *blocks;
static size_t work, allowed = LEAST_WORK;

void poly_allow_for(size_t words) {
    allowed = words < (MOST_WORK - LEAST_WORK) / WORK_PER_WORD ? LEAST_WORK + WORK_PER_WORD * words
                                                               : MOST_WORK;
}

void give_up(const char *reason) {
    obstacle = reason;
    longjmp((double)work > vf_limit((double)allowed) ? *outermost : *innermost, 1);
}

bool attempt(void (*task)(void *), void *argument) {
    jmp_buf here;
    jmp_buf *volatile outer = innermost;
    innermost = &here;
    if (!outer) {
        outermost = &here;
        work = 0;
    }
    volatile bool done = false;
    if (setjmp(here) == 0) {
        task(argument);
        done = true;
    }
    innermost = outer;
    outermost = outer ? outermost : NULL;
    return done;
}

void poly_spend(size_t amount) {
    work += amount;
    if ((double)work > vf_limit((double)allowed)) {
        give_up("the work is past the limit");
    }
}

void *poly_allocate(size_t count, size_t size) {
    poly_spend(count * size + 2 * sizeof(block));
    block *fresh = vf_allocate(1, sizeof(block) + count * size);
    fresh->next = blocks;
    blocks = fresh;
    return fresh->bytes;
}

mpq_ptr poly_new_fraction(void) {
    mpq_ptr value = poly_allocate(1, sizeof(mpq_t));
    mpq_init(value);
    blocks->is_fraction = true;
    return value;
}

static void release_memory(void) {
    while (blocks) {
        block *next = blocks->next;
        if (blocks->is_fraction) {
            mpq_clear((mpq_ptr)blocks->bytes);
        }
        free(blocks);
        blocks = next;
    }
}

/* ---- Polynomials ----------------------------------------------------------------------------- */

enum { MOST_EXPONENT = 1000000, MOST_NESTING = 100, BUCKETS = 4096 };

static atom *atoms[BUCKETS];
static long atom_count;

void poly_release(void) {
    release_memory();
    for (size_t i = 0; i < BUCKETS; i++) {
        atoms[i] = NULL;
    }
}

static mpq_srcptr combined(void (*f)(mpq_ptr, mpq_srcptr, mpq_srcptr), mpq_srcptr a, mpq_srcptr b) {
    mpq_ptr value = poly_new_fraction();
    f(value, a, b);
    const size_t limbs = vf_fraction_limbs(value);
    poly_spend(limbs * (32 + limbs / 16));
    return value;
}

static struct polynomial *poly_new(size_t room) {
    return poly_allocate(1, sizeof(struct polynomial) + room * sizeof(term));
}

static int term_order(const void *left, const void *right) {
    const term *a = left, *b = right;
    for (size_t i = 0; i < a->count || i < b->count; i++) {
        const long in_a = i < a->count ? a->factors[i].atom->id : 0;
        const long in_b = i < b->count ? b->factors[i].atom->id : 0;
        const long gap = (in_b >= in_a ? b->factors[i].exponent : 0) -
                         (in_a >= in_b ? a->factors[i].exponent : 0);
        if (gap != 0) {
            return gap > 0 ? 1 : -1;
        }
    }
    return 0;
}

static poly collected(struct polynomial *p) {
    qsort(p->terms, p->count, sizeof(term), term_order);
    size_t kept = 0;
    for (size_t i = 0; i < p->count;) {
        term t = p->terms[i++];
        while (i < p->count && term_order(&t, &p->terms[i]) == 0) {
            t.coefficient = combined(mpq_add, t.coefficient, p->terms[i++].coefficient);
        }
        if (mpq_sgn(t.coefficient) != 0) {
            p->terms[kept++] = t;
        }
    }
    p->count = kept;
    return p;
}

poly poly_term(term t) {
    struct polynomial *p = poly_new(1);
    p->terms[p->count++] = t;
    return collected(p);
}

poly poly_fraction(mpq_srcptr value) {
    return poly_term((term){.coefficient = value});
}

static mpq_srcptr fraction_of(long value) {
    mpq_ptr fraction = poly_new_fraction();
    mpq_set_si(fraction, value, 1);
    return fraction;
}

poly poly_number(long value) {
    return poly_fraction(fraction_of(value));
}

/* The square of a power of -1 is 1. */
static long reduced(const atom *x, long exponent) {
    if (labs(exponent) > MOST_EXPONENT) {
        give_up("an exponent is past the limit");
    }
    mpq_srcptr base = x->kind == ATOM_POWER ? poly_constant(x->arguments[0]) : NULL;
    return base && mpq_cmp_si(base, -1, 1) == 0 ? labs(exponent) % 2 : exponent;
}

poly poly_atom(atom *x, long exponent) {
    factor *only = poly_allocate(1, sizeof(factor));
    *only = (factor){x, reduced(x, exponent)};
    return poly_term((term){fraction_of(1), only->exponent != 0, only});
}

poly poly_plain(atom *x) {
    return x->kind == ATOM_GROUP ? x->arguments[0] : poly_atom(x, 1);
}

poly poly_add(poly a, poly b) {
    struct polynomial *sum = poly_new(a->count + b->count);
    for (; sum->count < a->count + b->count; sum->count++) {
        const size_t i = sum->count;
        sum->terms[i] = i < a->count ? a->terms[i] : b->terms[i - a->count];
    }
    return collected(sum);
}

poly poly_sub(poly a, poly b) {
    return poly_add(a, poly_mul(b, poly_number(-1)));
}

poly poly_plus(poly a, long b) {
    return poly_add(a, poly_number(b));
}

static term term_product(term a, term b) {
    factor *factors = poly_allocate(a.count + b.count, sizeof(factor));
    size_t count = 0;
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        const long in_a = i < a.count ? a.factors[i].atom->id : 0;
        const long in_b = j < b.count ? b.factors[j].atom->id : 0;
        factor next = in_a >= in_b ? a.factors[i++] : b.factors[j++];
        if (in_a == in_b) {
            next.exponent = reduced(next.atom, next.exponent + b.factors[j++].exponent);
        }
        if (next.exponent != 0) {
            factors[count++] = next;
        }
    }
    mpq_srcptr coefficient = mpq_cmp_si(a.coefficient, 1, 1) == 0 ? b.coefficient
                             : mpq_cmp_si(b.coefficient, 1, 1) == 0
                                 ? a.coefficient
                                 : combined(mpq_mul, a.coefficient, b.coefficient);
    return (term){coefficient, count, factors};
}

poly poly_mul(poly a, poly b) {
    struct polynomial *product = poly_new(a->count * b->count);
    for (size_t i = 0; i < a->count * b->count; i++) {
        product->terms[product->count++] =
            term_product(a->terms[i / b->count], b->terms[i % b->count]);
    }
    return collected(product);
}

poly poly_pow(poly base, long exponent) {
    if (exponent < 0) {
        const term t = base->terms[0];
        base = poly_fraction(combined(mpq_div, fraction_of(1), t.coefficient));
        for (size_t i = 0; i < t.count; i++) {
            base = poly_mul(base, poly_atom(t.factors[i].atom, -t.factors[i].exponent));
        }
        exponent = -exponent;
    }
    if (exponent <= 1) {
        return exponent == 1 ? base : poly_number(1);
    }
    poly half = poly_pow(base, exponent / 2);
    return poly_mul(half, exponent % 2 ? poly_mul(half, base) : half);
}

bool poly_equal(poly a, poly b) {
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++) {
        equal = term_order(&a->terms[i], &b->terms[i]) == 0 &&
                mpq_equal(a->terms[i].coefficient, b->terms[i].coefficient);
    }
    return equal;
}

mpq_srcptr poly_constant(poly p) {
    if (p->count == 0) {
        return fraction_of(0);
    }
    return p->count == 1 && p->terms[0].count == 0 ? p->terms[0].coefficient : NULL;
}

long poly_small(poly p) {
    mpq_srcptr value = poly_constant(p);
    if (!value || !poly_is_whole(p) || mpz_cmpabs_ui(mpq_numref(value), MOST_EXPONENT) > 0) {
        give_up("an exponent or a count is not a whole number within the limit");
    }
    return mpz_get_si(mpq_numref(value));
}

bool poly_is_whole(poly p) {
    bool whole = true;
    for (const term *t = p->terms; t < p->terms + p->count; t++) {
        whole = whole && mpz_cmp_ui(mpq_denref(t->coefficient), 1) == 0;
        for (size_t i = 0; i < t->count; i++) {
            whole = whole && t->factors[i].atom->kind == ATOM_WHOLE && t->factors[i].exponent > 0;
        }
    }
    return whole;
}

/* Takes p's atoms into the depth and the variables of x, and gives a hash of p. */
static size_t absorb(atom *x, poly p) {
    size_t hash = 0;
    for (const term *t = p->terms; t < p->terms + p->count; t++) {
        hash = 31 * hash + mpz_get_ui(mpq_numref(t->coefficient)) +
               7 * mpz_get_ui(mpq_denref(t->coefficient));
        for (size_t i = 0; i < t->count; i++) {
            const atom *inner = t->factors[i].atom;
            hash = 31 * hash + (size_t)inner->id;
            x->variables |= inner->variables;
            x->depth = inner->depth >= x->depth ? inner->depth + 1 : x->depth;
        }
    }
    return hash;
}

atom poly_extent(poly p) {
    atom around = {0};
    absorb(&around, p);
    return around;
}

atom *atom_of(atom_kind kind, long tag, size_t count, const poly *arguments) {
    atom wanted = {.kind = kind, .tag = tag, .count = count};
    wanted.variables = kind == ATOM_WHOLE || kind == ATOM_REAL ? UINT64_C(1) << tag : 0;
    size_t hash = 16 * (size_t)tag + kind;
    for (size_t i = 0; i < count; i++) {
        wanted.arguments[i] = arguments[i];
        hash = 31 * hash + absorb(&wanted, arguments[i]);
    }
    if (wanted.depth > MOST_NESTING) {
        give_up("the nesting is past the limit");
    }
    wanted.next = atoms[hash % BUCKETS];
    for (atom *x = wanted.next; x; x = x->next) {
        bool same = x->kind == kind && x->tag == tag && x->count == count;
        for (size_t i = 0; same && i < count; i++) {
            same = poly_equal(x->arguments[i], arguments[i]);
        }
        if (same) {
            return x;
        }
        poly_spend(1);
    }
    wanted.id = ++atom_count;
    atom *fresh = poly_allocate(1, sizeof(atom));
    *fresh = wanted;
    return atoms[hash % BUCKETS] = fresh;
}

static long exponent_in(term t, const atom *x) {
    for (size_t i = 0; i < t.count; i++) {
        if (t.factors[i].atom == x) {
            return t.factors[i].exponent;
        }
    }
    return 0;
}

long poly_degree(poly p, const atom *x) {
    long degree = 0;
    for (size_t i = 0; i < p->count; i++) {
        const long exponent = exponent_in(p->terms[i], x);
        degree = exponent > degree ? exponent : degree;
    }
    return degree;
}

poly poly_coefficient(poly p, atom *x, long exponent) {
    struct polynomial *part = poly_new(p->count);
    for (size_t i = 0; i < p->count; i++) {
        if (exponent_in(p->terms[i], x) == exponent) {
            part->terms[part->count++] = p->terms[i];
        }
    }
    return exponent == 0 ? part : poly_mul(part, poly_atom(x, -exponent));
}

poly poly_at_ratio(poly p, atom *x, poly top, poly bottom) {
    const long degree = poly_degree(p, x);
    poly sum = poly_coefficient(p, x, degree);
    for (long j = degree - 1; j >= 0; j--) {
        sum = poly_add(poly_mul(sum, top),
                       poly_mul(poly_coefficient(p, x, j), poly_pow(bottom, degree - j)));
    }
    return sum;
}

/* With each factor replaced by its image. */
static poly mapped(poly p, poly (*image)(factor, const atom *, atom *), const atom *from,
                   atom *to) {
    poly *products = poly_allocate(p->count, sizeof(poly));
    size_t count = 0;
    for (size_t i = 0; i < p->count; i++) {
        const term *t = &p->terms[i];
        products[i] = poly_fraction(t->coefficient);
        for (size_t j = 0; j < t->count; j++) {
            products[i] = poly_mul(products[i], image(t->factors[j], from, to));
        }
        count += products[i]->count;
    }
    struct polynomial *sum = poly_new(count);
    for (size_t i = 0; i < p->count; i++) {
        for (size_t j = 0; j < products[i]->count; j++) {
            sum->terms[sum->count++] = products[i]->terms[j];
        }
    }
    return collected(sum);
}

static poly renamed(factor f, const atom *from, atom *to) {
    poly arguments[MOST_ARGUMENTS] = {0};
    for (size_t i = 0; i < f.atom->count; i++) {
        arguments[i] = poly_renamed(f.atom->arguments[i], from, to);
    }
    atom *x = f.atom == from ? to : atom_of(f.atom->kind, f.atom->tag, f.atom->count, arguments);
    return poly_atom(x, f.exponent);
}

poly poly_renamed(poly p, const atom *from, atom *to) {
    return mapped(p, renamed, from, to);
}

static poly multiplied_out(factor f, const atom *from, atom *to) {
    (void)from, (void)to;
    return poly_pow(poly_plain(f.atom), f.exponent);
}

/* The product of p's atoms, each to the least exponent that it has in a term; or of those for which
 * that is negative. */
static poly content(poly p, bool only_negative) {
    poly common = poly_number(1);
    poly seen = common;
    for (const term *t = p->terms; t < p->terms + p->count; t++) {
        for (const factor *f = t->factors; f && f < t->factors + t->count; f++) {
            if (exponent_in(seen->terms[0], f->atom) != 0) {
                continue;
            }
            long least = only_negative ? 0 : f->exponent;
            poly_spend(p->count);
            for (size_t i = 0; i < p->count; i++) {
                const long exponent = exponent_in(p->terms[i], f->atom);
                least = exponent < least ? exponent : least;
            }
            seen = poly_mul(seen, poly_atom(f->atom, 1));
            common = least != 0 ? poly_mul(common, poly_atom(f->atom, least)) : common;
        }
    }
    return common;
}

poly poly_numerator(poly p) {
    poly below = content(p, true);
    p = poly_constant(below) ? p : poly_mul(p, poly_pow(below, -1));
    for (const term *t = p->terms; t < p->terms + p->count; t++) {
        for (size_t i = 0; i < t->count; i++) {
            if (t->factors[i].atom->kind == ATOM_GROUP) {
                return mapped(p, multiplied_out, NULL, NULL);
            }
        }
    }
    return p;
}

poly poly_factored(poly p) {
    poly top = p->count > 1 ? poly_numerator(p) : p;
    if (p->count <= 1 || top->count == 0) {
        return top;
    }
    poly common =
        poly_mul(content(top, false), poly_fraction(top->terms[top->count - 1].coefficient));
    poly rest = poly_mul(top, poly_pow(common, -1));
    rest = rest->count > 1 ? poly_atom(atom_of(ATOM_GROUP, 0, 1, &rest), 1) : rest;
    return poly_mul(poly_mul(common, content(p, true)), rest);
}

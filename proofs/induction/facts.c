#include "proofs/induction/facts.h"

#include "proofs/induction/normal.h"

/* Binds the variables of an assumption so that this call in it is the atom. Any whole values make
 * a true fact, so a poor match does no harm. */
static const xo_nf_scope *matched(xo_algebra *a, const xo_expr *call, const xo_nf_atom *atom) {
    const xo_nf_scope *scope = NULL;
    for (size_t i = 0; i < call->count; i++) {
        if (call->operands[i]->kind == XO_EXPR_VARIABLE) {
            scope = xo_bind(a, call->operands[i]->symbol, atom->parts[i], scope);
        }
    }
    return scope;
}

static const xo_fact *instances(xo_algebra *a, const xo_expr *assumption, const xo_expr *part,
                                const xo_nf_atom *atom, const xo_fact *facts) {
    if (part->kind == XO_EXPR_UNKNOWN && part->symbol == atom->symbol && !a->trouble) {
        xo_nf *gap = xo_normal_gap(a, assumption, matched(a, part, atom));
        return xo_recover(a) ? facts
                             : xo_fact_new(a, gap, xo_relation_signs(assumption->relation), facts);
    }
    for (size_t i = 0; i < part->count; i++) {
        facts = instances(a, assumption, part->operands[i], atom, facts);
    }
    return facts;
}

static const xo_fact *assumed(xo_algebra *a, const xo_nf_atom *atom, const xo_fact *facts) {
    if (a->assuming) {
        return facts;
    }
    a->assuming = true;
    for (size_t i = 0; i < a->problem->assumptions.count; i++) {
        const xo_expr *assumption = a->problem->assumptions.items[i];
        facts = instances(a, assumption, assumption, atom, facts);
    }
    a->assuming = false;
    return facts;
}

/* The signs of a product of any number of factors with these signs. */
static xo_signs repeated(xo_signs signs) {
    return signs | XO_POSITIVE;
}

static const xo_fact *of_power(xo_algebra *a, const xo_nf_atom *atom, const xo_fact *facts) {
    xo_nf *base = atom->parts[0];
    const xo_signs signs = xo_nf_signs(a, base);
    const xo_signs exponent = xo_nf_signs(a, atom->parts[1]);
    facts = xo_fact_new(a, atom->form, repeated(signs), facts);
    if ((signs & XO_NEGATIVE) || (exponent & XO_NEGATIVE)) {
        return facts;
    }
    /* Powers move away from 1, on the side of the base. */
    const xo_signs side = xo_nf_signs(a, xo_nf_add_si(a, base, -1));
    xo_nf *nearest = exponent == XO_POSITIVE ? base : xo_nf_si(a, 1);
    return xo_fact_new(a, xo_nf_sub(a, atom->form, nearest), side | XO_ZERO, facts);
}

static const xo_fact *of_range(xo_algebra *a, const xo_nf_atom *atom, const xo_fact *facts) {
    const xo_knowledge outer = a->known;
    const int index = xo_open_index(a, a->problem->pool.symbols.items[atom->symbol].name,
                                    atom->parts[1], atom->parts[2]);
    const xo_signs body = xo_nf_signs(a, xo_nf_rename(a, atom->parts[0], atom->index, index));
    a->known = outer;
    return xo_fact_new(a, atom->form, atom->kind == XO_EXPR_SUM ? body | XO_ZERO : repeated(body),
                       facts);
}

const xo_fact *xo_atom_facts(xo_algebra *a, int atom) {
    const xo_nf_atom *it = &a->atoms[atom];
    const xo_fact *facts = a->known.facts;
    switch (it->kind) {
    case XO_EXPR_UNKNOWN:
        return assumed(a, it, facts);
    case XO_EXPR_POWER:
        return of_power(a, it, facts);
    case XO_EXPR_SUM:
    case XO_EXPR_PRODUCT:
        return of_range(a, it, facts);
    case XO_EXPR_FACTORIAL:
        return xo_fact_new(a, xo_nf_add_si(a, it->form, -1), XO_NOT_NEGATIVE, facts);
    default:
        return facts;
    }
}

/* The values of variables, of unknowns and of calls. */
#include "proofs/verify/identity/statement.h"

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
    if (call->value && call->value_under == scope.facts) {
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

poly evaluate_symbol(const formula *f, const binding *names) {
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
    if (s->kind == DEFINED) {
        return called(s, atom_of(ATOM_CALL, tag, f->count, arguments));
    }
    return scope.concrete ? looked_up(s, arguments)
                          : solved(atom_of(ATOM_UNKNOWN, tag, f->count, arguments));
}

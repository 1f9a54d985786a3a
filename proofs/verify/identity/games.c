#include "proofs/verify/identity/games.h"

#include <string.h>

enum { MOST_LISTED_STATES = 2000 };

/* ---- Formulas ---- */

static const formula *number(long value) {
    formula *f = poly_allocate(1, sizeof(formula));
    f->number = poly_number(value);
    return f;
}

static const formula *variable(const symbol *s) {
    formula *f = poly_allocate(1, sizeof(formula));
    *f = (formula){OP_SYMBOL, .symbol = s};
    return f;
}

static formula *applied(operation op, const formula *a, const formula *b, const formula *c) {
    formula *f = poly_allocate(1, sizeof(formula));
    *f = (formula){op, .count = c ? 3 : 2, .operands = {a, b, c},
                   .calls = a->calls || b->calls || (c && c->calls)};
    return f;
}

static const formula *compare(const formula *a, int relation, const formula *b) {
    formula *f = applied(OP_COMPARE, a, b, NULL);
    f->relation = relation;
    return f;
}

static const formula *join(operation op, const formula *a, const formula *b) {
    return a ? applied(op, a, b, NULL) : b;
}

/* The rank, which has no loops, at the state that the call names. */
static const formula *rank_at(const formula *rank, const formula *call) {
    for (size_t i = 0; i < call->count; i++) {
        if (rank->operation == OP_SYMBOL && rank->symbol == call->symbol->parameters[i]) {
            return call->operands[i];
        }
    }
    if (rank->number) {
        return rank;
    }
    if (rank->operation != OP_ADD && rank->operation != OP_SUBTRACT) {
        give_up("a rank is not a sum of parameters");
    }
    return applied(rank->operation, rank_at(rank->operands[0], call),
                   rank_at(rank->operands[1], call), NULL);
}

/* Whether it leads to this game or a later one, so that the games would rest on each other. */
static bool leads_back(const formula *f, const symbol *game, size_t depth) {
    if (depth > MOST_DEPTH) {
        give_up("the depth is past the limit");
    }
    symbol *s = f && f->symbol ? &statement.symbols[f->symbol - statement.symbols] : NULL;
    bool found = s && s->equation && s >= game;
    if (s && s->body && !s->equation && !s->visited) {
        s->visited = true;
        found = leads_back(s->body, game, depth + 1);
    }
    for (size_t i = 0; f && !found && i < f->count; i++) {
        found = leads_back(f->operands[i], game, depth + 1);
    }
    return found;
}

static const formula *apart(const formula *f, const symbol *game) {
    if (leads_back(f, game, 0)) {
        give_up("a game's equation is not linear in its own value");
    }
    return f;
}

/* ---- Play ends ---- */

typedef struct {
    const formula *sound;   /* no chance is negative, and no such parameter rises */
    const formula *staying; /* their sum */
    const formula *lowers;  /* one that is positive leads to a lower rank */
} arrows;

/* A parameter whose range has no end must not rise, so that play meets finitely many states. */
static void gather(arrows *all, const symbol *game, const formula *part) {
    const formula *call = part->operation == OP_MULTIPLY ? part->operands[1] : NULL;
    if (part->operation == OP_ADD) {
        gather(all, game, part->operands[0]);
        gather(all, game, part->operands[1]);
        return;
    }
    if (!call || call->operation != OP_SYMBOL || call->symbol != game) {
        apart(part, game);
        return;
    }
    for (size_t i = 0; i < call->count; i++) {
        const formula *argument = apart(call->operands[i], game);
        if (!game->states[i].last) {
            all->sound =
                join(OP_AND, all->sound, compare(argument, AT_MOST, variable(game->parameters[i])));
        }
    }
    const formula *chance = apart(part->operands[0], game);
    all->sound = join(OP_AND, all->sound, compare(chance, AT_LEAST, number(0)));
    all->staying = join(OP_ADD, all->staying, chance);
    all->lowers = join(OP_OR, all->lowers,
                       applied(OP_AND, compare(rank_at(game->rank, call), NEGATIVE, game->rank),
                               compare(chance, POSITIVE, number(0)), NULL));
}

/* 1 in a state whose chances are sound, and from which play may end or lower the rank. */
static const formula *progress(const symbol *game, const formula *equation) {
    if (equation->operation == OP_IF) {
        return applied(OP_IF, apart(equation->operands[0], game),
                       progress(game, equation->operands[1]),
                       progress(game, equation->operands[2]));
    }
    arrows all = {0};
    gather(&all, game, equation);
    if (!all.staying) {
        return number(1);
    }
    const formula *sound =
        applied(OP_AND, all.sound, compare(all.staying, AT_MOST, number(1)), NULL);
    const formula *moves =
        applied(OP_OR, all.lowers, compare(all.staying, NEGATIVE, number(1)), NULL);
    return applied(OP_IF, applied(OP_AND, sound, moves, NULL), number(1), number(0));
}

/* ---- The obligations ---- */

typedef struct {
    const symbol *game;
    bool (*prove)(void);
} obligations;

/* A range between two numbers is taken value by value, and any other in two parts: its last value,
 * and the rest. */
static void prove_in_parts(const obligations *o, size_t next) {
    if (next == statement.quantifier_count) {
        if (!o->prove()) {
            give_up(obstacle);
        }
        return;
    }
    const quantifier whole = o->game->states[next];
    quantifier *range = &statement.quantifiers[next];
    *range = whole;
    const bool fixed =
        whole.last && whole.first->number && whole.last->number &&
        poly_small(poly_sub(whole.last->number, whole.first->number)) < MOST_LISTED_STATES;
    if (fixed) {
        for (long i = poly_small(whole.first->number); i <= poly_small(whole.last->number); i++) {
            range->first = range->last = number(i);
            prove_in_parts(o, next + 1);
        }
        return;
    }
    if (whole.last) {
        range->first = whole.last;
        prove_in_parts(o, next + 1);
        *range = (quantifier){whole.variable, whole.first,
                              applied(OP_SUBTRACT, whole.last, number(1), NULL)};
    }
    prove_in_parts(o, next + 1);
}

static void check_game(void *argument) {
    const obligations *o = argument;
    const symbol *game = o->game;
    for (size_t i = 0; i < statement.symbol_count; i++) {
        statement.symbols[i].visited = false;
    }
    for (size_t i = 0; i < game->arity; i++) {
        apart(game->states[i].first, game);
        apart(game->states[i].last, game);
    }
    statement.quantifier_count = game->arity;
    statement.left = progress(game, game->equation);
    statement.right = number(1);
    prove_in_parts(o, 0);
    formula *own = poly_allocate(1, sizeof(formula));
    *own = (formula){OP_SYMBOL, .symbol = game, .count = game->arity, .calls = true};
    for (size_t i = 0; i < game->arity; i++) {
        own->operands[i] = variable(game->parameters[i]);
    }
    statement.left = own;
    statement.right = game->equation;
    prove_in_parts(o, 0);
}

bool games_hold(bool (*prove)(void)) {
    quantifier quantifiers[MOST_QUANTIFIERS];
    memcpy(quantifiers, statement.quantifiers, sizeof quantifiers);
    const size_t count = statement.quantifier_count;
    const formula *left = statement.left, *right = statement.right;
    bool hold = true;
    for (size_t i = 0; hold && i < statement.symbol_count; i++) {
        const symbol *s = &statement.symbols[i];
        hold = !s->equation || attempt_here(check_game, &(obligations){s, prove});
    }
    memcpy(statement.quantifiers, quantifiers, sizeof quantifiers);
    statement.quantifier_count = count;
    statement.left = left;
    statement.right = right;
    return hold;
}

#include "proofs/verify/box/games.h"

#include "proofs/verify/chain.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STATES = 2000, MOST_PLAYERS = 16 };

static size_t list_length(const char *const *list) {
    size_t count = 0;
    while (!vf_is(list[count + 1], "]")) {
        count++;
    }
    return count;
}

bool vf_can_follow_game(const vf_step *step) {
    if (vf_is(step->kind, "chain")) {
        const vf_chain *chain = step->data;
        return chain->states <= MOST_STATES && !chain->has_choices;
    }
    if (vf_is(step->kind, "solution")) {
        return vf_is(vf_step_named(*step->first)->kind, "chain");
    }
    return (vf_is(step->kind, "tournament") || vf_is(step->kind, "finishes")) &&
           list_length(step->first) <= MOST_PLAYERS;
}

/* ---- Chains ---- */

/* A choice with a chance that moves must leave one arrow the rest, or its sum would move too. */
const jet *vf_chain_jets(const vf_function *f, const vf_step *step) {
    const vf_chain *chain = step->data;
    const char *const *list = step->first + 2;
    const long listed = (long)list_length(list);
    jet *numbers = vf_jets_allocate(chain->number_count, sizeof(jet));
    for (long i = 0; i < listed; i++) {
        numbers[i] = vf_operand_jet(f, list[i + 1]);
    }
    for (long state = 0; state < chain->states; state++) {
        jet rest = numbers[VF_ONE];
        bool closed = true;
        for (long a = vf_chain_arrows(chain, state); a < vf_chain_arrows(chain, state + 1); a++) {
            const long place = chain->chance[a];
            numbers[place] = place < listed ? numbers[place] : rest;
            if (!numbers[place] || vf_low_sign(numbers[place]->value) <= 0) {
                return NULL;
            }
            const vf_step *source = place < listed ? vf_step_named(list[place + 1]) : NULL;
            closed = place >= listed || (closed && !(source && vf_step_jets(f, source)));
            rest = place < listed ? vf_jet_sub(rest, numbers[place]) : numbers[VF_ZERO];
        }
        if (!closed) {
            return NULL;
        }
    }
    return numbers;
}

/* A solution with the jets that its equations need. */
typedef struct {
    const vf_solution *x;
    const jet *numbers;
    const jet *given; /* or NULL */
    const jet *total; /* or NULL */
} equations;

static const jet *jets_of(const vf_function *f, const vf_solution *x) {
    return x ? vf_step_jets(f, x->step) : NULL;
}

static equations equations_of(const vf_function *f, const vf_solution *x) {
    return (equations){x, vf_step_jets(f, vf_step_named(*x->step->first)), jets_of(f, x->given),
                       jets_of(f, x->total)};
}

/* r h for a total and r (r h + 2 u) for a square. */
static jet gain_of(const equations *e, long arrow) {
    const long place = vf_solution_amount(e->x, arrow);
    const long target = e->x->chain->target[arrow];
    jet amount = e->numbers[place];
    if (place == VF_ZERO) {
        return amount;
    }
    jet gain = e->given ? vf_jet_mul(amount, e->given[target]) : amount;
    return e->total ? vf_jet_mul(amount,
                                 vf_jet_add(gain, vf_jet_add(e->total[target], e->total[target])))
                    : gain;
}

/* The right side of the state's equation, with 0 for the listed values unless `whole`. */
static jet right_side(const equations *e, const jet *values, long state, bool whole) {
    const vf_chain *chain = e->x->chain;
    jet sum = e->numbers[VF_ZERO];
    for (long a = vf_chain_arrows(chain, state); a < vf_chain_arrows(chain, state + 1); a++) {
        const long target = chain->target[a];
        jet worth = whole || e->x->roles[target] == VF_SETTLED
                        ? vf_jet_add(gain_of(e, a), values[target])
                        : gain_of(e, a);
        sum = vf_jet_add(sum, vf_jet_mul(e->numbers[chain->chance[a]], worth));
    }
    return sum;
}

static jet settled_value(const vf_function *f, const equations *e, long state) {
    const vf_solution *x = e->x;
    if (x->homes) {
        const equations earned = equations_of(f, x->earned);
        const equations length = equations_of(f, x->length);
        const long home = x->homes[state] - 1;
        return vf_jet_div(right_side(&earned, jets_of(f, x->earned), home, true),
                          right_side(&length, jets_of(f, x->length), home, true));
    }
    if (x->plain && vf_high_sign(&x->given->values[state]) > 0) {
        return jets_of(f, x->plain)[state];
    }
    return e->numbers[vf_high_sign(&x->values[state]) > 0 ? VF_ONE : VF_ZERO];
}

/* An entry that is not there is 0. False if the sum has no bounds. */
static bool add_to(jet *entry, jet term) {
    *entry = *entry ? vf_jet_add(*entry, term) : term;
    return *entry != NULL;
}

/* Takes the last of `size` rows out of the others. Column `exit` holds the chance of leaving the
 * listed states, so the pivot is a sum, and nothing is subtracted. */
static bool eliminate(jet **rows, jet *b, long size, long exit) {
    const long k = size - 1;
    jet pivot = rows[k][exit];
    bool ok = true;
    for (long j = 0; ok && j < k; j++) {
        ok = !rows[k][j] || add_to(&pivot, rows[k][j]);
    }
    b[k] = vf_jet_div(b[k], pivot);
    for (long j = 0; ok && j <= exit; j = j + 1 == k ? exit : j + 1) {
        if (j != k && rows[k][j]) {
            rows[k][j] = rows[k][j] == pivot ? vf_jet_constant(ONE) : vf_jet_div(rows[k][j], pivot);
            ok = rows[k][j] && b[k];
        }
    }
    for (long i = 0; ok && i < k; i++) {
        for (long j = 0; ok && rows[i][k] && j <= exit; j = j + 1 == k ? exit : j + 1) {
            ok = j == i || !rows[k][j] || add_to(&rows[i][j], vf_jet_mul(rows[i][k], rows[k][j]));
        }
        b[i] = rows[i][k] ? vf_jet_add(b[i], vf_jet_mul(rows[i][k], b[k])) : b[i];
    }
    vf_box.work += (double)size / 64;
    return ok;
}

static bool solve_listed(jet *values, const equations *e) {
    const vf_chain *chain = e->x->chain;
    long *row = vf_jets_allocate((size_t)chain->states + 1, sizeof(long));
    long *states = vf_jets_allocate((size_t)chain->states, sizeof(long));
    long count = 0;
    for (long state = chain->states; state-- > 0;) { /* the start is taken out first */
        if (e->x->roles[state] == VF_LISTED) {
            states[row[state] = count++] = state;
        }
    }
    jet **rows = vf_jets_allocate((size_t)count, sizeof(jet *));
    jet *b = vf_jets_allocate((size_t)count, sizeof(jet));
    bool ok = true;
    for (long i = 0; ok && i < count; i++) {
        rows[i] = vf_jets_allocate((size_t)count + 1, sizeof(jet));
        b[i] = right_side(e, values, states[i], false);
        for (long a = vf_chain_arrows(chain, states[i]);
             ok && a < vf_chain_arrows(chain, states[i] + 1); a++) {
            const long target = chain->target[a];
            ok = add_to(&rows[i][e->x->roles[target] == VF_LISTED ? row[target] : count],
                        e->numbers[chain->chance[a]]);
        }
    }
    for (long size = count; ok && size > 0; size--) {
        ok = eliminate(rows, b, size, count);
    }
    for (long i = 0; ok && i < count; i++) {
        for (long j = 0; j < i; j++) {
            b[i] = rows[i][j] ? vf_jet_add(b[i], vf_jet_mul(rows[i][j], b[j])) : b[i];
        }
        values[states[i]] = b[i];
    }
    return ok;
}

const jet *vf_solution_jets(const vf_function *f, const vf_step *step) {
    const vf_solution *x = step->data;
    const equations e = equations_of(f, x);
    jet *values = vf_jets_allocate(x->count, sizeof(jet));
    for (long state = 0; state <= x->chain->states; state++) {
        values[state] = x->roles[state] == VF_SETTLED ? settled_value(f, &e, state) : NULL;
    }
    return solve_listed(values, &e) ? values : NULL;
}

static jet value_at(const vf_function *f, const vf_solution *x, long state) {
    jet value = jets_of(f, x)[state];
    return x->given ? vf_jet_div(value, value_at(f, x->given, state)) : value;
}

jet vf_answer_jet(const vf_function *f, const vf_step *step) {
    const vf_solution *x = vf_step_named(step->first[0])->data;
    const long start = strtol(step->first[1], NULL, 10);
    jet mean = x->total ? value_at(f, x->total, start) : NULL;
    return x->total ? vf_jet_sub(value_at(f, x, start), vf_jet_mul(mean, mean))
                    : value_at(f, x, start);
}

/* ---- ICM ---- */

/* The sum over the sets S of others who may finish above the player: the chance that they take the
 * top places, times the player's share of the chips that are left, times the next prize. */
static jet over_sets(const jet *stacks, size_t players, size_t player, const jet *prizes,
                     size_t places) {
    jet *chances = vf_jets_allocate((size_t)1 << players, sizeof(jet));
    jet sum = vf_jet_constant(ZERO);
    chances[0] = vf_jet_constant(ONE);
    for (size_t set = 0; set >> players == 0; set++) {
        jet chips = vf_jet_constant(ZERO);
        size_t size = 0;
        for (size_t i = 0; chances[set] && i < players; i++) {
            chips = set >> i & 1 ? chips : vf_jet_add(chips, stacks[i]);
            size += set >> i & 1;
        }
        if (!chances[set]) {
            continue;
        }
        jet share = vf_jet_div(chances[set], chips);
        sum = vf_jet_add(sum, vf_jet_mul(share, prizes[size]));
        for (size_t i = 0; size + 1 < places && i < players; i++) {
            if (i != player && !(set >> i & 1) &&
                !add_to(&chances[set | (size_t)1 << i], vf_jet_mul(share, stacks[i]))) {
                return NULL;
            }
        }
    }
    return vf_jet_mul(sum, stacks[player]);
}

/* Every stack must be positive. */
jet vf_equity_jet(const vf_function *f, const vf_step *step) {
    const char *const *list = vf_step_named(step->first[0])->first;
    const size_t players = list_length(list);
    jet *stacks = vf_jets_allocate(players, sizeof(jet));
    jet *prizes = vf_jets_allocate(players, sizeof(jet));
    const bool paid = vf_is(step->kind, "equity");
    const char *const *payouts = list + players + 2;
    const size_t places = paid ? list_length(payouts) : (size_t)strtol(step->first[2], NULL, 10);
    for (size_t i = 0; i < players; i++) {
        stacks[i] = vf_operand_jet(f, list[i + 1]);
        prizes[i] = paid && i < places ? vf_operand_jet(f, payouts[i + 1])
                                       : vf_jet_constant(vf_integer(!paid && i + 1 == places));
        if (!stacks[i] || vf_low_sign(stacks[i]->value) <= 0) {
            return NULL;
        }
    }
    return over_sets(stacks, players, (size_t)strtol(step->first[1], NULL, 10), prizes, places);
}

/* The total of a game as a random value: the sum of its parts from one cut state to the next. */
#include "proofs/verify/random/value.h"
#include "proofs/verify/walk.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PASSES = 64, SPARE_BITS = 24 };

/* A chain that starts at state 0, is sure to stop, and earns reward 0. It borrows its numbers. */
typedef struct {
    vf_chain chain;
    long count; /* of the parts in a row that are like it */
    vf_span span;
} part;

typedef struct {
    part *parts;
    size_t count;
} game;

static void free_game(void *data) {
    game *g = data;
    for (size_t i = 0; g && i < g->count; i++) {
        vf_chain_free_arrows(&g->parts[i].chain);
        vf_span_store(&g->parts[i].span, VF_EMPTY);
    }
    free(g ? g->parts : NULL);
    free(g);
}

/* ---- Cutting --------------------------------------------------------------------------------- */

/* The states that can still earn, in an order in which each comes after one that leads to it. */
typedef struct {
    const vf_total *total;
    const bool *settled;
    long *states;
    long *place; /* of each state, or -1 */
    long count;
} ordering;

static long *new_places(long count) {
    return memset(vf_allocate((size_t)count + 1, sizeof(long)), -1,
                  ((size_t)count + 1) * sizeof(long));
}

/* Gives each state on a shortest way from the start to the end the next one, and the last a settled
 * state. Every cut state lies on that way. */
static long *find_way(const ordering *o) {
    const vf_chain *chain = o->total->chain;
    long *parent = new_places(chain->states), *next = new_places(chain->states);
    long *queue = o->states, last = o->total->start;
    parent[ *queue = last] = last;
    for (long i = 0, count = 1; i < count && !o->settled[last = queue[i]]; i++) {
        for (long a = vf_chain_arrows(chain, last); a < vf_chain_arrows(chain, last + 1); a++) {
            if (parent[chain->target[a]] < 0) {
                parent[queue[count++] = chain->target[a]] = last;
            }
        }
    }
    for (; last != o->total->start; last = parent[last]) {
        next[parent[last]] = last;
    }
    free(parent);
    return next;
}

/* Each state of the way is followed by the new ones that it reaches off the way. */
static void put_in_order(ordering *o) {
    const vf_chain *chain = o->total->chain;
    long *next = find_way(o);
    for (long first = o->total->start, i = 0; !o->settled[first]; first = next[first]) {
        o->states[o->place[first] = o->count++] = first;
        for (; i < o->count; i++) {
            const long state = o->states[i];
            for (long a = vf_chain_arrows(chain, state); a < vf_chain_arrows(chain, state + 1);
                 a++) {
                const long target = chain->target[a];
                if (!o->settled[target] && next[target] < 0 && o->place[target] < 0) {
                    o->states[o->place[target] = o->count++] = target;
                }
            }
        }
    }
    free(next);
}

static long place_of(const ordering *o, long arrow) {
    const long target = o->total->chain->target[arrow];
    return o->settled[target] ? o->count : o->place[target];
}

static bool is_alike(const vf_chain *a, const vf_chain *b) {
    const size_t bytes = (size_t)vf_chain_arrows(a, a->states) * sizeof(long);
    return a->states == b->states &&
           !memcmp(a->first_arrow, b->first_arrow, ((size_t)a->states + 1) * sizeof(long)) &&
           !memcmp(a->target, b->target, bytes) && !memcmp(a->chance, b->chance, bytes) &&
           !memcmp(a->amounts, b->amounts, bytes);
}

static void add_part(game *g, const ordering *o, long first, long end) {
    const vf_chain *whole = o->total->chain;
    const size_t states = (size_t)(end - first);
    size_t arrows = 0;
    for (long i = first; i < end; i++) {
        arrows += (size_t)(vf_chain_arrows(whole, o->states[i] + 1) -
                           vf_chain_arrows(whole, o->states[i]));
    }
    vf_chain c = {end - first,
                  1,
                  vf_allocate(states + 2, sizeof(long)),
                  vf_allocate(states + 1, sizeof(long)),
                  vf_allocate(arrows, sizeof(long)),
                  vf_allocate(arrows, sizeof(long)),
                  vf_allocate(arrows, sizeof(long)),
                  whole->numbers,
                  whole->number_count,
                  false};
    for (long i = 0, k = 0; i < c.states; i++) {
        const long state = o->states[first + i];
        for (long a = vf_chain_arrows(whole, state); a < vf_chain_arrows(whole, state + 1);
             a++, k++) {
            c.target[k] = place_of(o, a) - first;
            c.chance[k] = whole->chance[a];
            c.amounts[k] = vf_chain_amount(whole, o->total->reward, a);
        }
        c.first_choice[i + 1] = c.first_choice[i + 2] = i + 1;
        c.first_arrow[i + 1] = k;
    }
    if (g->count > 0 && is_alike(&g->parts[g->count - 1].chain, &c)) {
        vf_chain_free_arrows(&c);
    } else {
        g->parts[g->count++].chain = c;
    }
    g->parts[g->count - 1].count++;
}

/* A place is a cut if no arrow passes over it, or leads back across it. All play then comes to it
 * once and for all, so by the strong Markov property the totals on its two sides are independent.
 */
static void cut(game *g, const ordering *o) {
    const vf_chain *chain = o->total->chain;
    long *crossing = vf_allocate((size_t)o->count + 2, sizeof(long)); /* as differences */
    for (long i = 0; i < o->count; i++) {
        for (long a = vf_chain_arrows(chain, o->states[i]);
             a < vf_chain_arrows(chain, o->states[i] + 1); a++) {
            const long to = place_of(o, a);
            crossing[(to > i ? i : to) + 1]++;
            crossing[to > i ? to : i + 1]--;
        }
    }
    g->parts = vf_allocate((size_t)o->count + 1, sizeof(part));
    for (long i = 1, first = 0; i <= o->count; i++) {
        crossing[i] += crossing[i - 1];
        if (crossing[i] == 0) {
            add_part(g, o, first, i);
            first = i;
        }
    }
    free(crossing);
}

/* In a finite chain, play is sure to settle if it can from every state that it reaches. */
static bool read_game(game *g, const vf_total *total) {
    const vf_chain *chain = total->chain;
    bool *settled = vf_settled_states(total);
    bool *may_settle = memcpy(vf_allocate((size_t)chain->states + 1, sizeof(bool)), settled,
                              ((size_t)chain->states + 1) * sizeof(bool));
    vf_mark_ancestors(may_settle, chain);
    ordering o = {total, settled, new_places(chain->states), new_places(chain->states), 0};
    bool finite = may_settle[total->start];
    if (finite) {
        put_in_order(&o);
    }
    for (long i = 0; i < o.count; i++) {
        finite = finite && may_settle[o.states[i]];
    }
    if (finite) {
        cut(g, &o);
    }
    free(settled);
    free(may_settle);
    free(o.states);
    free(o.place);
    return vf_require(finite, "the total may be infinite");
}

/* ---- One part -------------------------------------------------------------------------------- */

static num amount_of(const vf_chain *chain, long arrow) {
    return &chain->numbers[chain->amounts[arrow]];
}

/* The least total, or with a sign of -1 the greatest, by Bellman and Ford's method. If that does
 * not settle soon, it is taken as infinite. */
static num find_extreme(const vf_chain *chain, long sign, bool *attained) {
    const long n = chain->states;
    vf_number *least = vf_numbers_new((size_t)n + 2), *sum = &least[n + 1];
    bool *known = vf_allocate((size_t)n + 1, sizeof(bool));
    bool lowered = known[n] = true;
    for (long pass = 0; lowered && pass <= n && pass < MOST_PASSES; pass++) {
        lowered = false;
        for (long k = 0; k < n; k++) {
            const long state = pass % 2 ? k : n - 1 - k;
            for (long a = chain->first_arrow[state]; a < chain->first_arrow[state + 1]; a++) {
                (sign > 0 ? vf_add : vf_sub)(sum, &least[chain->target[a]], amount_of(chain, a));
                if (known[chain->target[a]] && (!known[state] || vf_below(sum, &least[state]))) {
                    vf_set(&least[state], sum);
                    lowered = known[state] = true;
                }
            }
        }
    }
    *attained = *attained && (!lowered || n < MOST_PASSES);
    num extreme = MUL(lowered ? SUB(ZERO, vf_infinity()) : least, vf_integer(sign));
    vf_numbers_free(least, (size_t)n + 2);
    free(known);
    return extreme;
}

/* With d the total along one way to each state, every total is d(stop) plus a sum of the numbers
 * d(state) + amount - d(target). */
static vf_span find_span(const vf_chain *chain, bool *attained) {
    const long n = chain->states;
    vf_number *d = vf_numbers_new((size_t)n + 2), *gap = &d[n + 1], *step = vf_fresh();
    bool *known = vf_allocate((size_t)n + 1, sizeof(bool));
    known[0] = true;
    for (long state = 0; state < n; state++) {
        for (long a = chain->first_arrow[state]; a < chain->first_arrow[state + 1]; a++) {
            const long target = chain->target[a];
            vf_add(gap, &d[state], amount_of(chain, a));
            if (!known[target]) {
                known[target] = true;
                vf_set(&d[target], gap);
            }
            vf_sub(gap, gap, &d[target]);
            vf_common_step(step->fraction, step->fraction, gap->fraction);
        }
    }
    const vf_span span = {find_extreme(chain, 1, attained), find_extreme(chain, -1, attained),
                          ADD(&d[n], ZERO), step, NULL};
    vf_numbers_free(d, (size_t)n + 2);
    free(known);
    return span;
}

/* With m the greatest mean of the steps T from any state, E T^4 <= 4! m^4 < (3 m)^4. */
static num find_norm(const vf_chain *chain) {
    vf_number *steps = vf_numbers_new((size_t)chain->states + 1);
    vf_number *longest = vf_fresh(), *largest = vf_fresh();
    for (long state = 0; state < chain->states; state++) {
        vf_set_si(&steps[state], 1);
    }
    const bool ok = vf_sum_over_play(steps, chain, false);
    for (long state = 0; ok && state < chain->states; state++) {
        const size_t mark = vf_mark();
        vf_max(longest, longest, &steps[state]);
        for (long a = chain->first_arrow[state]; a < chain->first_arrow[state + 1]; a++) {
            vf_max(largest, largest, vf_size_of(amount_of(chain, a)));
        }
        vf_free_since(mark);
    }
    vf_numbers_free(steps, (size_t)chain->states + 1);
    return ok ? MUL(MUL(longest, largest), vf_integer(3)) : NULL;
}

/* The variance is the mean sum of (amount + m(target) - m(state))^2, where m is the mean. */
static bool add_moments(vf_number *mean, vf_number *variance, const part *p, bool exact) {
    const vf_chain *chain = &p->chain;
    const size_t count = (size_t)chain->states + 1;
    vf_number *m = vf_numbers_new(2 * count), *v = m + count;
    bool ok = true;
    for (int power = 1; ok && power <= 2; power++) {
        vf_number *gain = power == 1 ? m : v;
        for (long state = 0; state < chain->states; state++) {
            const size_t mark = vf_mark();
            for (long a = chain->first_arrow[state]; a < chain->first_arrow[state + 1]; a++) {
                num x = amount_of(chain, a);
                if (power == 2) {
                    x = SUB(ADD(x, &m[chain->target[a]]), &m[state]);
                    x = MUL(x, x);
                }
                vf_add(&gain[state], &gain[state], MUL(&chain->numbers[chain->chance[a]], x));
            }
            vf_free_since(mark);
        }
        ok = vf_sum_over_play(gain, chain, exact);
    }
    vf_add(mean, mean, MUL(m, vf_integer(p->count)));
    vf_add(variance, variance, MUL(v, vf_integer(p->count)));
    vf_numbers_free(m, 2 * count);
    return ok;
}

/* The totals at which play has ended, and their chances. */
typedef struct {
    vf_number *values, *chances;
    size_t count, room;
    bool lacking;
} endings;

static bool follow_or_end(endings *found, vf_moves *heap, vf_move *move, const vf_walk *walk,
                          vf_effort effort) {
    bool ok = true;
    if (move->state == walk->end) {
        if (found->count == found->room) {
            found->room = 2 * found->room + 2;
            found->values = vf_checked(realloc(found->values, found->room * sizeof(vf_number)));
            found->chances = vf_checked(realloc(found->chances, found->room * sizeof(vf_number)));
        }
        vf_init(&found->values[found->count]);
        vf_init(&found->chances[found->count]);
        vf_set_q(&found->values[found->count], move->total);
        vf_swap(&found->chances[found->count++], &move->chance);
    } else if (!move->chance.exact &&
               mpfr_cmp_ui_2exp(move->chance.high, 1, -effort.bits - SPARE_BITS) < 0) {
        found->lacking = true;
    } else {
        ok = vf_follow(heap, move, walk);
    }
    vf_move_free(move);
    return ok;
}

/* Totals are taken from the least up. Where play can repeat a loss there is no least, and all play
 * moves one transition at a time. */
static bool part_table(vf_table *out, const part *p, vf_effort effort) {
    const bool losses = !p->span.least->exact, bounded = !losses && p->span.greatest->exact;
    const long most = effort.exact && !bounded ? effort.bits : LONG_MAX;
    vf_walk walk;
    endings found = {0};
    bool ok = vf_walk_init(&walk, &(vf_total){&p->chain, .horizon = LONG_MAX},
                           (vf_walk_form){.exact = effort.exact, .any_sign = losses});
    for (long rounds = 0;
         ok && walk.pending.count > 0 && (losses ? rounds : (long)found.count) < most; rounds++) {
        vf_moves next = {0};
        do {
            ok = follow_or_end(&found, losses ? &next : &walk.pending, vf_take_least(&walk.pending),
                               &walk, effort);
        } while (ok && losses && walk.pending.count > 0);
        if (losses) {
            vf_moves_clear(&walk.pending);
            walk.pending = next;
        }
    }
    ok = ok && vf_table_set(out, found.values, found.chances, found.count, effort);
    vf_span rest = p->span;
    if (!losses && !found.lacking && walk.pending.count > 0) {
        rest.least = vf_rational(walk.pending.items[0]->total);
    }
    vf_table_miss(out, found.lacking || walk.pending.count > 0 ? rest : VF_EMPTY);
    vf_numbers_free(found.values, found.count);
    vf_numbers_free(found.chances, found.count);
    vf_walk_clear(&walk);
    return ok;
}

/* ---- The sum of the parts -------------------------------------------------------------------- */

static bool add_tables(vf_table *out, const part *parts, size_t count, vf_effort effort) {
    if (count <= 1) {
        return count == 0
                   ? vf_table_set_point(out, ZERO, ONE, effort)
                   : part_table(out, parts, effort) &&
                         vf_table_power(out, out, mpq_numref(vf_integer(parts->count)->fraction),
                                        effort);
    }
    vf_table rest;
    vf_table_init(&rest);
    const bool ok = add_tables(out, parts, count / 2, effort) &&
                    add_tables(&rest, parts + count / 2, count - count / 2, effort) &&
                    vf_table_convolve(out, out, &rest, effort);
    vf_table_clear(&rest);
    return ok;
}

static bool game_table(vf_table *out, vf_random *x, vf_effort effort) {
    const game *g = x->data;
    vf_reset_work();
    return (g->count == 0 || g->parts->span.least ||
            vf_fail(VF_UNCHECKED, "an amount is not a fraction")) &&
           add_tables(out, g->parts, g->count, effort);
}

static bool game_moments(vf_moments *out, vf_random *x, vf_effort effort) {
    const game *g = x->data;
    vf_number *mean = vf_fresh(), *variance = vf_fresh();
    bool ok = true;
    vf_reset_work();
    for (size_t i = 0; ok && i < g->count; i++) {
        ok = add_moments(mean, variance, &g->parts[i], effort.exact);
    }
    *out = (vf_moments){mean, variance};
    return ok;
}

/* With "chances", no mean of a function of the total will be asked, so it needs no norm. */
static bool check_game(vf_step *step) {
    static const vf_random_kind KIND = {game_table, game_moments, NULL, free_game};
    vf_random *x = vf_random_begin(step, &KIND, 0, 0);
    game *g = x->data = vf_allocate(1, sizeof *g);
    const vf_step *source = vf_reference("total");
    const vf_total *total = source ? source->data : NULL;
    const bool with_norm = !vf_accept("chances");
    vf_reset_work();
    bool attained = total && total->exact_amounts;
    bool ok = total && vf_require(total->horizon == LONG_MAX, "the chain is cut short") &&
              read_game(g, total);
    vf_span span = vf_span_point(ZERO);
    num norm = with_norm ? ZERO : vf_infinity();
    for (size_t i = 0; ok && i < g->count; i++) {
        part *p = &g->parts[i];
        num count = vf_integer(p->count);
        vf_span_store(&p->span, total->exact_amounts ? find_span(&p->chain, &attained) : VF_EMPTY);
        span = p->span.least ? vf_span_add(span, vf_span_repeat(vf_span_point(count), p->span))
                             : vf_span_all();
        const bool bounded = p->span.least && p->span.least->exact && p->span.greatest->exact;
        num own = bounded     ? MAX(vf_size_of(p->span.least), vf_size_of(p->span.greatest))
                  : with_norm ? find_norm(&p->chain)
                              : ZERO;
        ok = own != NULL;
        norm = ok ? ADD(norm, MUL(count, own)) : norm;
    }
    return ok && vf_random_describe(x, span, attained, norm);
}

const vf_rule vf_random_game_rules[] = {{"random_total", VF_DATA, check_game}, {0}};

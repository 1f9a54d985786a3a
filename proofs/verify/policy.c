/* Best policies: the steps `policy`, `optimum` and `choice`. With r and P for the rewards and
 * chances of a choice, the witness gives each state a value v, within a radius d of a centre c.
 *
 *     the selected choice    |r + P c - c| + P d <= d
 *     every other choice     r + P v >= v for the least, and r + P v <= v for the greatest
 *
 * The selected play must be sure to reach an end, or a chance that is fixed at 0. Summing the first
 * line along it shows that its value is within d of c, and summing the second along any other play
 * that none does better. docs/reference/certificates/policies.md has each case. */
#include "proofs/verify/chain.h"
#include "proofs/verify/step.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SEARCH_WORK = 100000000 };

/* The arrays are for each state and stop. */
typedef struct {
    vf_chain play; /* first, so that the step serves as a chain; it borrows the game's numbers */
    const vf_chain *game;
    bool greatest;
    long reward;
    bool *goal; /* NULL when the aim is a mean */
    long *selected;
    bool *valued;
    vf_number *centre;
    vf_number *radius;
    vf_number *value; /* the centre widened by the radius */
} policy;

static void policy_free(void *data) {
    policy *p = data;
    const size_t count = p->selected ? (size_t)p->play.states + 1 : 0;
    vf_chain_free_arrows(&p->play);
    free(p->goal);
    free(p->selected);
    free(p->valued);
    vf_numbers_free(p->centre, count);
    vf_numbers_free(p->radius, count);
    vf_numbers_free(p->value, count);
    free(p);
}

static long choice_count(const vf_chain *game, long state) {
    return game->first_choice[state + 1] - game->first_choice[state];
}

static bool is_end(const policy *p, long state) {
    return p->goal ? p->goal[state] : choice_count(p->game, state) == 0;
}

static bool leads_within(const vf_chain *game, long choice, const bool *marked) {
    bool within = true;
    for (long arrow = game->first_arrow[choice]; arrow < game->first_arrow[choice + 1]; arrow++) {
        within = within && marked[game->target[arrow]];
    }
    return within;
}

typedef enum { BY_SELECTED, BY_EVERY, BY_SOME } way;

/* Marks the ends, and then each state at which the choices that `how` names may lead to a mark.
 * BY_SOME takes only choices that stay `within`. */
static bool *find_leading(const policy *p, way how, const bool *within) {
    const vf_chain *game = p->game;
    const size_t count = (size_t)game->states + 1;
    const size_t arrows = (size_t)vf_chain_arrows(game, game->states);
    struct {
        long state, choice, next;
    } *into = vf_allocate(arrows + 1, sizeof *into); /* lists by target, which end at 0 */
    long *first = vf_allocate(count, sizeof(long));
    long *needed = vf_allocate(count, sizeof(long));
    long *queue = vf_allocate(count, sizeof(long));
    bool *counted = vf_allocate(arrows + 1, sizeof(bool));
    bool *marked = vf_allocate(count, sizeof(bool));
    long queued = 0;
    for (long state = 0; state <= game->states; state++) {
        needed[state] = how == BY_EVERY ? choice_count(game, state) : 1;
        marked[state] = is_end(p, state);
        queue[queued] = state;
        queued += marked[state];
        for (long c = game->first_choice[state]; c < game->first_choice[state + 1]; c++) {
            counted[c] = how == BY_SOME ? !leads_within(game, c, within)
                                        : how == BY_SELECTED && c != p->selected[state];
            for (long arrow = game->first_arrow[c]; arrow < game->first_arrow[c + 1]; arrow++) {
                into[arrow + 1].state = state;
                into[arrow + 1].choice = c;
                into[arrow + 1].next = first[game->target[arrow]];
                first[game->target[arrow]] = arrow + 1;
            }
        }
    }
    for (long i = 0; i < queued; i++) {
        for (long at = first[queue[i]]; at != 0; at = into[at].next) {
            if (!marked[into[at].state] && !counted[into[at].choice] &&
                --needed[into[at].state] == 0) {
                marked[into[at].state] = true;
                queue[queued++] = into[at].state;
            }
            counted[into[at].choice] = true;
        }
    }
    free(into);
    free(first);
    free(needed);
    free(queue);
    free(counted);
    return marked;
}

/* Leaves marked the states from which some policy is sure to end. */
static bool find_sure(bool *sure, const policy *p) {
    const size_t count = (size_t)p->game->states + 1;
    const long round = (long)count + vf_chain_arrows(p->game, p->game->states);
    memset(sure, true, count);
    for (long work = 0; (double)work <= vf_limit(MOST_SEARCH_WORK); work += round) {
        bool *fewer = find_leading(p, BY_SOME, sure);
        const bool same = memcmp(fewer, sure, count) == 0;
        memcpy(sure, fewer, count);
        free(fewer);
        if (same) {
            return true;
        }
    }
    return vf_fail(VF_UNCHECKED, "the search for endless play is past the limit of work");
}

/* r + P x - x at a state for one choice, or P x - x unless `earning`. */
static void find_drift(vf_number *out, const policy *p, long state, long choice, const vf_number *x,
                       bool earning) {
    const vf_chain *game = p->game;
    vf_number term;
    vf_init(&term);
    vf_set_si(out, 0);
    for (long arrow = game->first_arrow[choice]; arrow < game->first_arrow[choice + 1]; arrow++) {
        vf_set_si(&term, 0);
        if (game->target[arrow] != state) {
            vf_sub(&term, &x[game->target[arrow]], &x[state]);
        }
        if (earning && !p->goal) {
            vf_add(&term, &term, &game->numbers[vf_chain_amount(game, p->reward, arrow)]);
        }
        vf_mul(&term, &term, &game->numbers[game->chance[arrow]]);
        vf_add(out, out, &term);
    }
    vf_clear(&term);
}

/* Checks the inequality of one choice. `work` is room for two numbers. */
static bool check_choice(const policy *p, long state, long choice, const bool *sure,
                         vf_number *work) {
    const vf_number *zero = &p->game->numbers[VF_ZERO];
    const bool valued = leads_within(p->game, choice, p->valued);
    if (choice == p->selected[state]) {
        find_drift(&work[0], p, state, choice, p->centre, true);
        find_drift(&work[1], p, state, choice, p->radius, false);
        vf_abs(work, work);
        vf_add(work, work, &work[1]);
        return vf_require(valued, "a selected choice leads to a state with no value") &&
               vf_require_order(work, false, zero, "a selected choice does not give the value");
    }
    if (!p->goal && !valued) {
        return vf_require(!leads_within(p->game, choice, sure),
                          "a choice that could end play leads to a state with no value");
    }
    find_drift(work, p, state, choice, p->value, true);
    if (!p->greatest) {
        vf_neg(work, work);
    }
    return vf_require(vf_low_sign(work) <= 0, "the policy is not the best: a choice does better") &&
           (vf_high_sign(work) <= 0 || vf_fail(VF_UNCHECKED, "the bounds do not rank two choices"));
}

static bool check_states(const policy *p) {
    const vf_chain *game = p->game;
    bool *leading = find_leading(p, p->goal && !p->greatest ? BY_EVERY : BY_SELECTED, NULL);
    bool *sure = vf_allocate((size_t)game->states + 1, sizeof(bool));
    vf_number *work = vf_numbers_new(2);
    bool ok = p->goal || find_sure(sure, p);
    for (long state = 0; ok && state < game->states; state++) {
        if (p->valued[state] && is_end(p, state)) {
            ok = vf_require(vf_is_exactly(&p->value[state], p->goal != NULL),
                            "the value is wrong where play has ended or arrived");
        } else if (p->valued[state]) {
            ok = p->goal ? vf_require(leading[state] || vf_is_exactly(&p->value[state], 0),
                                      "the chance is not 0 where play keeps from the goal")
                         : vf_require(leading[state], "the selected play never ends");
            for (long i = 0; ok && i < choice_count(game, state); i++) {
                ok = check_choice(p, state, game->first_choice[state] + i, sure, work);
            }
        }
    }
    free(leading);
    free(sure);
    vf_numbers_free(work, 2);
    return ok;
}

/* A state with no value counts as the best chance that it could have. */
static bool read_row(policy *p, long state) {
    const long choices = choice_count(p->game, state);
    long label = 0;
    if (!vf_whole(&label, state, state) || !vf_whole(&label, 0, choices > 0 ? choices - 1 : 0)) {
        return false;
    }
    p->selected[state] = p->game->first_choice[state] + label;
    p->valued[state] = !vf_accept("_");
    vf_set_si(&p->centre[state], p->greatest);
    if (p->valued[state] &&
        !(vf_fraction(p->centre[state].fraction) &&
          (!vf_accept("_") || vf_fail(VF_UNCHECKED, "the solver found no bounds to prove it by")) &&
          vf_fraction(p->radius[state].fraction))) {
        return false;
    }
    vf_set(&p->value[state], &p->centre[state]);
    if (!vf_is_exactly(&p->radius[state], 0)) {
        vf_widen(&p->value[state], &p->radius[state]);
    }
    return true;
}

static bool read_rows(policy *p) {
    const long stop = p->game->states;
    p->play = (vf_chain){.states = stop, .rewards = p->game->rewards, .numbers = p->game->numbers};
    p->play.number_count = p->game->number_count;
    p->selected = vf_allocate((size_t)stop + 1, sizeof(long));
    p->valued = vf_allocate((size_t)stop + 1, sizeof(bool));
    p->centre = vf_numbers_new((size_t)stop + 1);
    p->radius = vf_numbers_new((size_t)stop + 1);
    p->value = vf_numbers_new((size_t)stop + 1);
    p->valued[stop] = true;
    vf_set_si(&p->centre[stop], p->goal && p->goal[stop]);
    vf_set(&p->value[stop], &p->centre[stop]);
    bool ok = true;
    for (long state = 0; ok && state < stop; state++) {
        ok = read_row(p, state);
    }
    return ok;
}

/* The states that the selection reaches from the start keep their selected choice. */
static void derive_play(policy *p, long start) {
    const vf_chain *game = p->game;
    const size_t arrows = (size_t)vf_chain_arrows(game, game->states);
    const size_t rewards = (size_t)game->rewards;
    bool *reached = vf_allocate((size_t)game->states + 1, sizeof(bool));
    long *queue = vf_allocate(arrows + 1, sizeof(long));
    queue[0] = start;
    for (long i = 0, queued = 1; i < queued; i++) {
        if (!reached[queue[i]] && choice_count(game, queue[i]) > 0) {
            reached[queue[i]] = true;
            const long *run = &game->first_arrow[p->selected[queue[i]]];
            memcpy(queue + queued, game->target + run[0], (size_t)(run[1] - run[0]) * sizeof(long));
            queued += run[1] - run[0];
        }
    }
    vf_chain *play = &p->play;
    play->first_choice = vf_allocate((size_t)game->states + 2, sizeof(long));
    play->first_arrow = vf_allocate((size_t)game->states + 1, sizeof(long));
    play->target = vf_allocate(arrows + 1, sizeof(long));
    play->chance = vf_allocate(arrows + 1, sizeof(long));
    play->amounts = vf_allocate(arrows * rewards + 1, sizeof(long));
    for (long state = 0, choices = 0, to = 0; state <= game->states; state++) {
        const long *run = &game->first_arrow[p->selected[state]];
        for (long from = run[0]; reached[state] && from < run[1]; from++, to++) {
            play->target[to] = game->target[from];
            play->chance[to] = game->chance[from];
            memcpy(play->amounts + to * game->rewards, game->amounts + from * game->rewards,
                   rewards * sizeof(long));
        }
        choices += reached[state];
        play->first_choice[state + 1] = choices;
        play->first_arrow[choices] = to;
    }
    free(reached);
    free(queue);
}

static bool check_policy(vf_step *step) {
    policy *p = vf_allocate(1, sizeof(policy));
    step->data = p;
    step->free_data = policy_free;
    p->game = vf_read_chain();
    long start = 0;
    if (!p->game || !vf_whole(&start, 0, p->game->states - 1)) {
        return false;
    }
    p->greatest = vf_accept("greatest");
    bool ok = p->greatest || vf_expect("least");
    if (ok && vf_accept("chance")) {
        p->goal = vf_read_targets(p->game);
        ok = p->goal != NULL;
    } else {
        ok = ok && vf_expect("mean") && vf_read_reward(&p->reward);
    }
    if (!ok || !read_rows(p) || !vf_require(p->valued[start], "the start has no value") ||
        !check_states(p)) {
        return false;
    }
    derive_play(p, start);
    return true;
}

/* Reads "$n STATE". NULL is a failure. */
static const policy *read_position(long *state) {
    const vf_step *source = vf_reference("policy");
    const policy *p = source ? source->data : NULL;
    if (!p || !vf_whole(state, 0, p->game->states - 1) ||
        !vf_require(p->valued[*state], "the policy gives that state no value")) {
        return NULL;
    }
    return p;
}

static bool check_optimum(vf_step *step) {
    long state = 0;
    const policy *p = read_position(&state);
    if (p) {
        vf_set(&step->value, &p->value[state]);
    }
    return p != NULL;
}

static bool check_choice_made(vf_step *step) {
    long state = 0;
    const policy *p = read_position(&state);
    if (p) {
        vf_set_si(&step->value, p->selected[state] - p->game->first_choice[state]);
    }
    return p != NULL;
}

const vf_rule vf_policy_rules[] = {{"policy", VF_DATA, check_policy},
                                   {"optimum", VF_NUMBER, check_optimum},
                                   {"choice", VF_NUMBER, check_choice_made},
                                   {0}};

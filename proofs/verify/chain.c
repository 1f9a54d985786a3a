#include "proofs/verify/chain.h"

#include "proofs/verify/rules.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static void chain_free(void *data) {
    vf_chain *chain = data;
    free(chain->first_choice);
    free(chain->first_arrow);
    free(chain->target);
    free(chain->chance);
    free(chain->amounts);
    vf_numbers_free(chain->numbers, chain->number_count);
    free(chain);
}

static bool read_state(long *out, const vf_chain *chain) {
    *out = chain->states;
    return vf_accept("stop") || vf_whole(out, 0, chain->states - 1);
}

typedef struct {
    vf_chain *chain;
    long listed; /* numbers in the step's list; remainders come after them */
    size_t room; /* for numbers */
    long arrows;
    vf_number rest;
} reader;

static long keep_rest(reader *r) {
    vf_chain *chain = r->chain;
    if (chain->number_count == r->room) {
        r->room *= 2;
        vf_number *numbers = vf_allocate(r->room, sizeof(vf_number));
        memcpy(numbers, chain->numbers, chain->number_count * sizeof(vf_number));
        free(chain->numbers);
        chain->numbers = numbers;
    }
    vf_init(&chain->numbers[chain->number_count]);
    vf_set(&chain->numbers[chain->number_count], &r->rest);
    return (long)chain->number_count++;
}

static bool read_choice(reader *r) {
    vf_chain *chain = r->chain;
    vf_set_si(&r->rest, 1);
    while (!vf_accept(")")) {
        const long arrow = r->arrows++;
        if (!read_state(&chain->target[arrow], chain)) {
            return false;
        }
        if (vf_accept("_")) {
            chain->chance[arrow] = keep_rest(r);
            vf_set_si(&r->rest, 0);
        } else if (vf_whole(&chain->chance[arrow], 0, r->listed - 1)) {
            vf_sub(&r->rest, &r->rest, &chain->numbers[chain->chance[arrow]]);
        } else {
            return false;
        }
        const vf_number *chance = &chain->numbers[chain->chance[arrow]];
        bool ok = vf_low_sign(chance) > 0 || vf_require_order(&chain->numbers[VF_ZERO], true,
                                                              chance, "a chance is not positive");
        for (long i = 0; ok && i < chain->rewards; i++) {
            ok = vf_whole(&chain->amounts[arrow * chain->rewards + i], 0, r->listed - 1);
        }
        if (!ok) {
            return false;
        }
    }
    return vf_require(r->rest.exact && vf_low_sign(&r->rest) == 0,
                      "the chances of a choice are not shown to add up to 1");
}

static bool read_states(reader *r) {
    vf_chain *chain = r->chain;
    long choices = 0;
    for (long state = 0, label = 0; state < chain->states; state++) {
        if (!vf_whole(&label, state, state)) {
            return false;
        }
        while (vf_accept("(")) {
            if (!read_choice(r)) {
                return false;
            }
            chain->first_arrow[++choices] = r->arrows;
        }
        chain->first_choice[state + 1] = choices;
        chain->has_choices |= choices > chain->first_choice[state] + 1;
    }
    chain->first_choice[chain->states + 1] = choices;
    return true;
}

/* Each entry of an array takes a word of the step, so no array can need more entries than that. */
static bool check_chain(vf_step *step) {
    vf_chain *chain = vf_allocate(1, sizeof(vf_chain));
    const size_t words = vf_words_left();
    step->data = chain;
    step->free_data = chain_free;
    chain->id = step->id;
    if (!vf_whole(&chain->states, 1, (long)words) || !vf_whole(&chain->rewards, 0, INT_MAX) ||
        !vf_operands(&chain->numbers, &chain->number_count) ||
        !vf_require(chain->number_count > VF_ONE && vf_is_exactly(&chain->numbers[VF_ZERO], 0) &&
                        vf_is_exactly(&chain->numbers[VF_ONE], 1),
                    "the numbers of a chain do not begin with 0 and 1")) {
        return false;
    }
    chain->first_choice = vf_allocate((size_t)chain->states + 2, sizeof(long));
    chain->first_arrow = vf_allocate(words, sizeof(long));
    chain->target = vf_allocate(words, sizeof(long));
    chain->chance = vf_allocate(words, sizeof(long));
    chain->amounts = vf_allocate(words, sizeof(long));
    reader r = {.chain = chain, .listed = (long)chain->number_count, .room = chain->number_count};
    vf_init(&r.rest);
    const bool ok = read_states(&r);
    vf_clear(&r.rest);
    if (ok && vf_words_left() == (size_t)chain->states + 1 && vf_accept("labels")) {
        vf_current.next = vf_current.end;
    }
    return ok;
}

const vf_chain *vf_read_chain(void) {
    const vf_step *step = vf_reference(NULL);
    return step && vf_require(strcmp(step->kind, "chain") == 0 || strcmp(step->kind, "policy") == 0,
                              "it names a step that is not a chain")
               ? step->data
               : NULL;
}

bool vf_read_reward(long *out) {
    *out = VF_STEPS;
    return vf_accept("steps") || vf_whole(out, 0, LONG_MAX);
}

bool *vf_read_targets(const vf_chain *chain) {
    bool *marked = vf_allocate((size_t)chain->states + 1, sizeof(bool));
    bool ok = vf_expect("[");
    for (long state = 0; ok && !vf_accept("]");) {
        ok = read_state(&state, chain);
        marked[ok ? state : 0] = true;
    }
    if (!ok) {
        free(marked);
    }
    return ok ? marked : NULL;
}

const vf_rule vf_chain_rules[] = {{"chain", VF_DATA, check_chain}, {0}};

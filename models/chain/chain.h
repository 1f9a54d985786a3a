/* A finite Markov chain with rewards, and with choices where a player has them. Every front end
 * builds this one type, and it does not change once it is built.
 *
 * A state has a run of choices, and a choice a run of arrows whose chances are positive and add
 * up to 1. Play ends at a state with no choices, and on an arrow to XO_STOP. */
#ifndef XO_MODELS_CHAIN_CHAIN_H
#define XO_MODELS_CHAIN_CHAIN_H

#include "exact/containers.h"
#include "numeric/number.h"

#define XO_STOP UINT32_MAX

/* Chances and amounts are shared: each distinct number is stored once and known by its id. */
typedef uint32_t xo_number_id;
enum { XO_ZERO_ID, XO_ONE_ID };

typedef struct {
    uint32_t target; /* several arrows of a choice may share one */
    xo_number_id chance;
} xo_arrow;

/* Rewards are numbered from 0; this one is 1 on every arrow and is not stored. */
#define XO_STEPS UINT32_MAX

/* The amount for each arrow; arrows past the end earn nothing. */
typedef XO_ARRAY(xo_number_id) xo_reward;

/* Appends the name of a state, for a message. A chain may have none. */
typedef void (*xo_state_namer)(xo_text *text, const void *data, uint32_t state);

typedef struct {
    XO_ARRAY(uint32_t) first_choice; /* for each state, and one past the last */
    XO_ARRAY(uint32_t) first_arrow;  /* for each choice, and one past the last */
    XO_ARRAY(xo_arrow) arrows;
    XO_ARRAY(xo_reward) rewards;
    XO_ARRAY(xo_number) numbers;
    xo_index number_index;
    xo_doubt doubt; /* of all its numbers together */
    xo_state_namer namer;
    const void *namer_data;
} xo_chain;

void xo_chain_init(xo_chain *chain, xo_state_namer namer, const void *namer_data);
void xo_chain_clear(xo_chain *chain);

xo_number_id xo_chain_share(xo_chain *chain, const xo_number *x);

/* States are added in the order of their numbers. Each call adds to the latest of its parent. */
void xo_chain_add_state(xo_chain *chain);
void xo_chain_add_choice(xo_chain *chain);
void xo_chain_add_arrow(xo_chain *chain, uint32_t target, xo_number_id chance);
void xo_chain_set_amount(xo_chain *chain, uint32_t reward, xo_number_id amount);

static inline uint32_t xo_chain_state_count(const xo_chain *chain) {
    return (uint32_t)chain->first_choice.count - 1;
}

static inline const xo_number *xo_chain_number(const xo_chain *chain, xo_number_id id) {
    return &chain->numbers.items[id];
}

static inline xo_number_id xo_chain_amount(const xo_chain *chain, uint32_t reward, uint32_t arrow) {
    if (reward == XO_STEPS) {
        return XO_ONE_ID;
    }
    const bool stored = reward < chain->rewards.count && arrow < chain->rewards.items[reward].count;
    return stored ? chain->rewards.items[reward].items[arrow] : XO_ZERO_ID;
}

/* The numbers first..end - 1. */
typedef struct {
    uint32_t first;
    uint32_t end;
} xo_id_range;

/* A selection says which of its choices each state takes, from 0; NULL takes the first. */
static inline xo_id_range xo_chain_arrows(const xo_chain *chain, const uint32_t *selection,
                                          uint32_t state) {
    const uint32_t *choices = &chain->first_choice.items[state];
    if (choices[0] == choices[1]) {
        return (xo_id_range){0, 0};
    }
    const uint32_t choice = choices[0] + (selection ? selection[state] : 0);
    return (xo_id_range){chain->first_arrow.items[choice], chain->first_arrow.items[choice + 1]};
}

static inline xo_id_range xo_chain_choices(const xo_chain *chain, uint32_t state) {
    return (xo_id_range){chain->first_choice.items[state], chain->first_choice.items[state + 1]};
}

static inline xo_id_range xo_choice_arrows(const xo_chain *chain, uint32_t choice) {
    return (xo_id_range){chain->first_arrow.items[choice], chain->first_arrow.items[choice + 1]};
}

static inline uint32_t xo_chain_choice_count(const xo_chain *chain) {
    return (uint32_t)chain->first_arrow.count - 1;
}

/* Where play is meant to arrive. */
typedef struct {
    const bool *states; /* one for each state */
    bool stop;          /* arrows to XO_STOP arrive too */
} xo_targets;

/* A state's name, for a message. */
typedef struct {
    char text[XO_MESSAGE_BYTES];
} xo_state_name;
xo_state_name xo_chain_name(const xo_chain *chain, uint32_t state);

#endif

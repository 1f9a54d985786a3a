#include "models/chain/chain.h"

void xo_chain_init(xo_chain *chain, xo_state_namer namer, const void *namer_data) {
    *chain = (xo_chain){.namer = namer, .namer_data = namer_data};
    *XO_PUSH(chain->first_choice) = 0;
    *XO_PUSH(chain->first_arrow) = 0;
    xo_chain_share(chain, &XO_NUMBER_ZERO);
    xo_chain_share(chain, &XO_NUMBER_ONE);
}

void xo_chain_clear(xo_chain *chain) {
    for (size_t i = 0; i < chain->rewards.count; i++) {
        xo_free(chain->rewards.items[i].items);
    }
    xo_numbers_free(chain->numbers.items, chain->numbers.count);
    xo_index_clear(&chain->number_index);
    xo_free(chain->first_choice.items);
    xo_free(chain->first_arrow.items);
    xo_free(chain->arrows.items);
    xo_free(chain->rewards.items);
    *chain = (xo_chain){0};
}

typedef struct {
    const xo_chain *chain;
    const xo_number *number;
} number_key;

/* Two formulas may give the same ball, and a certificate must tell them apart. */
static inline bool is_number(const void *key, uint32_t id) {
    const number_key *wanted = key;
    const xo_number *kept = xo_chain_number(wanted->chain, id);
    if (xo_number_is_short(wanted->number)) {
        return !kept->doubt && memcmp(kept->fraction, wanted->number->fraction, sizeof(fmpq)) == 0;
    }
    return xo_number_identical(kept, wanted->number) &&
           (xo_number_is_exact(kept) || kept->step == wanted->number->step);
}

xo_number_id xo_chain_share(xo_chain *chain, const xo_number *x) {
    const uint64_t hash = xo_number_is_short(x)
                              ? xo_hash_mix(xo_hash_mix(0, (uint64_t)*fmpq_numref(x->fraction)),
                                            (uint64_t)*fmpq_denref(x->fraction))
                              : xo_number_hash(0, x);
    xo_number_id id = xo_index_find(&chain->number_index, hash, is_number, &(number_key){chain, x});
    if (id == XO_ABSENT) {
        id = (xo_number_id)chain->numbers.count;
        xo_number_set(XO_PUSH(chain->numbers), x);
        xo_index_add(&chain->number_index, hash, id);
        chain->doubt |= x->doubt;
    }
    return id;
}

void xo_chain_add_state(xo_chain *chain) {
    *XO_PUSH(chain->first_choice) = (uint32_t)chain->first_arrow.count - 1;
}

void xo_chain_add_choice(xo_chain *chain) {
    *XO_PUSH(chain->first_arrow) = (uint32_t)chain->arrows.count;
    chain->first_choice.items[chain->first_choice.count - 1]++;
}

void xo_chain_add_arrow(xo_chain *chain, uint32_t target, xo_number_id chance) {
    *XO_PUSH(chain->arrows) = (xo_arrow){target, chance};
    chain->first_arrow.items[chain->first_arrow.count - 1]++;
}

void xo_chain_set_amount(xo_chain *chain, uint32_t reward, xo_number_id amount) {
    while (chain->rewards.count <= reward) {
        *XO_PUSH(chain->rewards) = (xo_reward){0};
    }
    xo_reward *amounts = &chain->rewards.items[reward];
    while (amounts->count < chain->arrows.count) {
        *XO_PUSH(*amounts) = XO_ZERO_ID;
    }
    amounts->items[amounts->count - 1] = amount;
}

xo_state_name xo_chain_name(const xo_chain *chain, uint32_t state) {
    xo_text text = {0};
    if (chain->namer) {
        chain->namer(&text, chain->namer_data, state);
    } else {
        xo_text_add(&text, "a state");
    }
    xo_state_name name;
    snprintf(name.text, sizeof name.text, "%s", xo_text_string(&text));
    xo_text_clear(&text);
    return name;
}

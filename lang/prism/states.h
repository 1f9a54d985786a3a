/* The states of a PRISM model, packed into words and numbered as they are found. */
#ifndef XO_LANG_PRISM_STATES_H
#define XO_LANG_PRISM_STATES_H

#include "lang/prism/model.h"

/* Where a variable's distance from its lowest value is kept. */
typedef struct {
    size_t word;
    unsigned shift;
    uint64_t mask;
    slong low;
} xo_pm_field;

typedef struct {
    const xo_pm_model *model;
    xo_pm_field *fields;
    size_t width; /* the words of one state */
    XO_ARRAY(uint64_t) words;
    uint32_t count;
    xo_index index;
} xo_pm_store;

void xo_pm_store_init(xo_pm_store *store, const xo_pm_model *model);
void xo_pm_store_clear(xo_pm_store *store);

/* Gives the state's number, which is the next one if the state is new. */
bool xo_pm_store_find(uint32_t *state, xo_pm_store *store, const uint64_t *packed, xo_context *ctx);

/* Adds the model's initial states, in the order of their values. Overwrites the frame. */
bool xo_pm_store_initial(xo_pm_store *store, xo_frame *frame);

/* Puts the values of the state's variables in the frame. */
void xo_pm_unpack(xo_frame *frame, const xo_pm_store *store, uint32_t state);

/* An xo_state_namer for a store: (x=1,b=true). */
void xo_pm_name_state(xo_text *text, const void *data, uint32_t state);

static inline const uint64_t *xo_pm_packed(const xo_pm_store *store, uint32_t state) {
    return &store->words.items[state * store->width];
}

static inline uint64_t xo_pm_hash(const xo_pm_store *store, const uint64_t *packed) {
    uint64_t hash = 0;
    for (size_t i = 0; i < store->width; i++) {
        hash = xo_hash_mix(hash, packed[i]);
    }
    return hash;
}

/* The distance of a variable from its lowest value. */
static inline uint64_t xo_pm_offset(const xo_pm_field *field, const uint64_t *packed) {
    return packed[field->word] >> field->shift & field->mask;
}

/* A slot for each variable and built-in label of the model. Release with xo_free. */
xo_value *xo_pm_slots_new(const xo_pm_model *model);

/* Sets such a slot to a value in its range, which for a bool is 0 or 1. */
static inline void xo_pm_set(xo_value *slot, slong value) {
    if (slot->kind == XO_VALUE_TRUTH) {
        slot->truth = value;
    } else {
        *fmpq_numref(slot->number.fraction) = value;
    }
}

#endif

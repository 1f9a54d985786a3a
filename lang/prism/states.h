/* The states of a PRISM model, packed into words and numbered as they are found. */
#ifndef XO_LANG_PRISM_STATES_H
#define XO_LANG_PRISM_STATES_H

#include "lang/prism/machine.h"

/* Where a variable's distance from its lowest value is kept. */
typedef struct {
    size_t word;
    unsigned shift;
    uint64_t mask;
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

/* Fails unless the limit allows that many more states. */
bool xo_pm_store_has_room(const xo_pm_store *store, double more, xo_context *ctx);

/* Adds the model's initial states, in the order of their values. */
bool xo_pm_store_initial(xo_pm_store *store, xo_pm_machine *machine);

void xo_pm_unpack(slong *values, const xo_pm_store *store, uint32_t state);

/* An xo_state_namer for a store: (x=1,b=true). */
void xo_pm_name_state(xo_text *text, const void *data, uint32_t state);

/* Changes a variable between two values in its range. Such changes combine by exclusive or. */
static inline void xo_pm_repack(uint64_t *packed, const xo_pm_store *store, size_t variable,
                                slong from, slong to) {
    const xo_pm_field *field = &store->fields[variable];
    const uint64_t low = (uint64_t)store->model->variables.items[variable].low;
    packed[field->word] ^= (((uint64_t)from - low) ^ ((uint64_t)to - low)) << field->shift;
}

#endif

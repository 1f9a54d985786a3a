/* What an expression gives. A function that gives a value takes an empty one, and leaves one that
 * is safe to clear even when it fails. */
#ifndef XO_LANG_MACHINE_VALUE_H
#define XO_LANG_MACHINE_VALUE_H

#include "lang/code/builtin.h"
#include "lang/code/code.h"
#include "models/random/random.h"

#include <stdatomic.h>

typedef enum {
    XO_VALUE_EMPTY,
    XO_VALUE_NUMBER,
    XO_VALUE_TRUTH,
    XO_VALUE_TEXT,
    XO_VALUE_LIST, /* this kind and those after it are shared by counting */
    XO_VALUE_STATE,
    XO_VALUE_RANDOM,
} xo_value_kind;

typedef struct xo_list xo_list;
typedef struct xo_variate xo_variate;

/* What minimize or maximize asks of the player. With neither a reward nor a goal, nothing. */
typedef struct {
    bool greatest;
    const xo_node *reward; /* its name in the sheet */
    xo_list *goal;         /* its one item is the goal */
} xo_aim;

typedef struct {
    const xo_definition *definition; /* NULL for stop */
    xo_list *arguments;              /* NULL when it has none, and for a bare name */
    xo_aim aim;
    const xo_node *goal; /* NULL, or an XO_NODE_GOAL; `arguments` are then the locals around it */
} xo_state;

/* A zeroed one is empty. */
typedef struct xo_value {
    xo_value_kind kind;
    xo_step truth_step; /* that gave a truth value; 0 for an input */
    union {
        xo_number number;
        bool truth;
        const char *text; /* kept by the sheet */
        xo_list *list;
        xo_state state;
        xo_variate *random;
    };
} xo_value;

/* Shared by counting, and never changed once it is. */
struct xo_list {
    XO_ARRAY(xo_value) values;
    atomic_size_t owners;
    uint64_t hash;
    size_t weight; /* items at every depth */
    int depth;
    xo_doubt doubt;
    bool holds_random;                /* at any depth */
    const struct xo_dataset *dataset; /* that it is the whole of, or a row of; else NULL */
    size_t row;
};

typedef enum {
    XO_RANDOM_NUMBER, /* numbers: its distribution */
    XO_RANDOM_EVENT,  /* chance */
    XO_RANDOM_LABEL,  /* numbers: the distribution of a position in labels */
    XO_RANDOM_ROLL,   /* draws of the one item of labels, as a list in rising order */
    XO_RANDOM_HAND,   /* draws from labels, which are in rising order, with none put back */
} xo_variate_shape;

/* A random value of a sheet (lang/machine/variate.h). Shared by counting, and never changed once
 * it is. Each shape above names the fields that it uses. */
struct xo_variate {
    atomic_size_t owners;
    xo_variate_shape shape;
    xo_random *numbers;
    xo_list *labels;
    xo_number chance;
    slong draws;
    bool unlisted;              /* some values may be absent from the labels */
    xo_norm_bound size, length; /* then these bound all numbers and lists in it */
    xo_doubt doubt;
    XO_ARRAY(uint64_t) sources; /* the draws that it rests on, in rising order */
};

static inline bool xo_holds_random(const xo_value *value) {
    return value->kind == XO_VALUE_RANDOM ||
           (value->kind == XO_VALUE_LIST && value->list->holds_random);
}

static inline bool xo_is_random(const xo_value *value, xo_variate_shape shape) {
    return value->kind == XO_VALUE_RANDOM && value->random->shape == shape;
}

/* These count one owner less or more for what a value holds. */
void xo_value_release(const xo_value *value);
void xo_value_share(const xo_value *value);

static inline void xo_value_clear(xo_value *value) {
    if (value->kind == XO_VALUE_NUMBER) {
        xo_number_clear(&value->number);
    } else if (value->kind >= XO_VALUE_LIST) {
        xo_value_release(value);
    }
    value->kind = XO_VALUE_EMPTY;
}

/* Each makes an empty value one of that kind; the number starts as 0 and the list as []. */
static inline xo_number *xo_value_make_number(xo_value *out) {
    out->kind = XO_VALUE_NUMBER;
    xo_number_init(&out->number);
    return &out->number;
}

/* The integer is one that a word holds. */
static inline void xo_value_make_integer(xo_value *out, slong integer) {
    *fmpq_numref(xo_value_make_number(out)->fraction) = integer;
}

static inline void xo_value_make_truth(xo_value *out, bool truth) {
    out->kind = XO_VALUE_TRUTH;
    out->truth = truth;
    out->truth_step = 0;
}

xo_list *xo_value_make_list(xo_value *out);

static inline void xo_value_copy(xo_value *out, const xo_value *value) {
    if (value->kind == XO_VALUE_NUMBER && !xo_number_is_short(&value->number)) {
        xo_number_set(xo_value_make_number(out), &value->number);
        return;
    }
    *out = *value;
    if (value->kind >= XO_VALUE_LIST) {
        xo_value_share(value);
    }
}

/* Moves the item in, leaving it empty. */
bool xo_list_push(xo_list *list, xo_value *item, xo_context *ctx);
bool xo_value_make_numbers(xo_value *out, const xo_number *numbers, size_t count, xo_context *ctx);

/* A copy of a list that holds only numbers, for xo_numbers_free. */
xo_number *xo_list_numbers(const xo_list *list);

static inline xo_doubt xo_value_doubt(const xo_value *value) {
    switch (value->kind) {
    case XO_VALUE_NUMBER:
        return value->number.doubt;
    case XO_VALUE_LIST:
        return value->list->doubt;
    case XO_VALUE_STATE:
        return value->state.arguments ? value->state.arguments->doubt : 0;
    case XO_VALUE_RANDOM:
        return value->random->doubt;
    default:
        return 0;
    }
}

uint64_t xo_value_hash(uint64_t hash, const xo_value *value);
bool xo_value_identical(const xo_value *a, const xo_value *b);

/* Whether it is the bare name of a state that has parameters. */
static inline bool xo_state_is_bare(const xo_state *state) {
    return state->definition && state->definition->parameter_count > 0 && !state->arguments;
}

static inline bool xo_state_has_aim(const xo_state *state) {
    return state->aim.reward || state->aim.goal;
}

/* For messages and names: numbers are brief, and long lists are cut short. */
void xo_value_write(xo_text *text, const xo_value *value);
void xo_write_call(xo_text *text, const char *name, const xo_value *arguments, size_t count);

/* "a number", "a list" and so on. */
const char *xo_value_kind_name(xo_value_kind kind);

bool xo_require_kind(const xo_value *value, xo_value_kind kind, xo_context *ctx);

/* Fails on a random value that a formula or a derivative would have to follow. */
bool xo_require_no_random_formula(const xo_value *value, xo_context *ctx);

/* A state with its arguments, or stop. */
bool xo_require_state(const xo_value *value, xo_context *ctx);

/* Imprecise when two states are not identical, and yet their bounds allow them to be the same.
 * Only a proof of continuity has such states. */
bool xo_require_told_apart(const xo_value *a, const xo_value *b, xo_context *ctx);

/* Numbers take any relation; all else is only equal or unequal. */
bool xo_values_relate(bool *truth, const xo_value *a, xo_relation relation, const xo_value *b,
                      xo_context *ctx);

#endif

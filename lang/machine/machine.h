/* The numeric machine: it runs compiled expressions at the effort of the context. Every failure
 * has its place. */
#ifndef XO_LANG_MACHINE_MACHINE_H
#define XO_LANG_MACHINE_MACHINE_H

#include "lang/machine/evaluator.h"
#include "lang/machine/word.h"
#include "numeric/accumulator.h"

/* The value as a word. `box` is empty, and stays so unless the word is XO_BOXED or XO_FAILED. */
xo_word xo_run(const xo_node *node, xo_value *box, xo_frame *frame);

/* The same, always as a value; the others fail unless it is of one kind. */
bool xo_evaluate(xo_value *out, const xo_node *node, xo_frame *frame);
bool xo_evaluate_as(xo_value *out, xo_value_kind kind, const xo_node *node, xo_frame *frame);
bool xo_evaluate_number(xo_number *out, const xo_node *node, xo_frame *frame);
bool xo_evaluate_truth(bool *out, const xo_node *node, xo_frame *frame);

/* xo_run for an argument of a state, which must be exact. */
xo_word xo_run_exact(const xo_node *node, xo_value *box, xo_frame *frame);

/* What a built-in function is handed. Its arguments are of the kinds that its record states;
 * those not given or not evaluated are empty. */
struct xo_call {
    xo_value *result;
    const xo_value *arguments;
    const xo_node *node;
    xo_frame *frame;
    xo_context *ctx;
    const fmpz *item; /* in f(...)[item], the one item of the result that is read; else NULL */
};

/* Whether the function is called once for each case of this argument. */
static inline bool xo_is_drawn(const xo_value *argument, xo_parameter_kind kind) {
    return kind == XO_TAKES_NUMBERS ? xo_holds_random(argument)
                                    : kind != XO_TAKES_ANY && argument->kind == XO_VALUE_RANDOM;
}

/* The argument, or NULL when it was not given. */
static inline const xo_number *xo_call_number(const xo_call *call, size_t position) {
    const xo_value *argument = &call->arguments[position];
    return argument->kind == XO_VALUE_NUMBER ? &argument->number : NULL;
}

/* Fails unless the index is that of an item of the list. */
bool xo_list_position(size_t *position, const xo_list *list, const xo_value *index,
                      xo_context *ctx);

/* For a clause whose slot holds an item: gives the names of its pattern, if any, their parts. */
bool xo_take_apart(const xo_node *clause, xo_frame *frame);

/* Takes the item apart, and runs the clause's test, if any. */
bool xo_clause_passes(bool *passes, const xo_node *clause, xo_frame *frame);

/* What is done at each turn of a loop. */
typedef struct {
    /* May move the item away, unless it stands in the slot of a variable. */
    bool (*visit)(xo_value *item, void *data, xo_frame *frame);
    void *data;
    slong most; /* a longer range is refused before its first item; 0 for a visitor that stops */
    const xo_node *clause; /* NULL, or the clause that takes each item, and may filter it out */
    bool done;             /* the visitor sets this to stop early */
    const xo_node *body;   /* NULL, or what each turn evaluates, which may then run in batches */
    const xo_word *ahead;  /* in a turn: NULL, or the word that a batch gave the body */
    xo_value *drawn; /* NULL, or takes a random value that stands for the list; none is visited */
} xo_visitor;

/* Adds a copy of the item to a list, which is empty until it has one. */
bool xo_set_aside(xo_value *list, const xo_value *item, xo_context *ctx);

/* In a turn, adds the number that the visitor's body gives to a sum or product. A random one is
 * set aside, unless `random_terms` is NULL. */
bool xo_accumulate(xo_accumulator *total, xo_value *random_terms, const xo_visitor *visitor,
                   xo_frame *frame);

/* Visits each item of an expression that gives a list, without making the list when it can. */
bool xo_each_item(const xo_node *node, xo_visitor *visitor, xo_frame *frame);

/* The same for the argument of a function that takes items. */
bool xo_call_each_item(const xo_call *call, xo_visitor *visitor);

/* Gives the variables of a loop each combination of values, and visits with a NULL item. */
bool xo_each_turn(const xo_node *loop, xo_visitor *visitor, xo_frame *frame);

typedef struct {
    xo_number first;
    xo_number step;
    bool endless;
    fmpz_t count; /* of one that ends; at most 0 when it is empty */
} xo_range;

/* The range must be cleared, even on failure. */
bool xo_range_read(xo_range *range, const xo_node *node, xo_frame *frame);
void xo_range_clear(xo_range *range);

/* Positions count from 0. */
void xo_range_value(xo_number *out, const xo_range *range, const fmpz_t position,
                    const xo_context *ctx);
bool xo_range_visit(const xo_range *range, const fmpz_t start, slong count, xo_visitor *visitor,
                    xo_frame *frame);

#endif

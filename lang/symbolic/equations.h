/* The body of a state, read as the equation that a question's answer meets in a general state. */
#ifndef XO_LANG_SYMBOLIC_EQUATIONS_H
#define XO_LANG_SYMBOLIC_EQUATIONS_H

#include "lang/code/builtin.h"
#include "lang/symbolic/read.h"

enum { XO_MOST_STATE_PARAMETERS = 8 };

/* A definition that gives an answer from some arguments of a state. */
typedef struct {
    uint32_t symbol;
    size_t
        places[XO_MOST_STATE_PARAMETERS]; /* for each of its parameters, that among the state's */
} xo_answer_function;

typedef struct {
    xo_game_question question;
    const xo_node *call; /* that asks it */
    xo_scope *asker;     /* of its goal */
    const xo_definition *state;
    const xo_expr *arguments[XO_MOST_STATE_PARAMETERS]; /* of the general state */
    xo_answer_function answer;
    xo_answer_function mean; /* for a variance */
} xo_general_state;

xo_expr *xo_answer_at(xo_expr_pool *pool, const xo_answer_function *answer,
                      const xo_expr *const *arguments);

/* Marks the parameters that some arrow from the state to itself may change. */
void xo_find_moving(bool *moves, const xo_definition *state, const xo_sheet *sheet);

/* In the shape that xo_solved_game asks for. It has no value where the sheet would be in error. */
const xo_expr *xo_read_equation(const xo_general_state *general);

#endif

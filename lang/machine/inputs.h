/* Rounded inputs at run time: a computation as a function over the box of the inputs that it reads.
 * Outside such a box, each input has its nominal value. */
#ifndef XO_LANG_MACHINE_INPUTS_H
#define XO_LANG_MACHINE_INPUTS_H

#include "lang/machine/evaluator.h"
#include "models/box.h"

/* Gives the input of a call of rounded or between. For a site with a figure, the side is of the
 * figure's size. */
bool xo_input_value(xo_number *out, const xo_node *call, const xo_box_side *side, xo_frame *frame);

/* The sizes that round to the figure. The side is initialised. */
void xo_figure_side(xo_box_side *side, const xo_figure *figure);
void xo_box_side_clear(xo_box_side *side);

typedef struct {
    const xo_node *call;
    uint32_t site;
    slong turn;
    const xo_figure *figure; /* or NULL */
    const char *name;        /* or NULL */
} xo_input;

typedef bool (*xo_computation)(xo_number *out, void *data, xo_context *ctx);

/* The caller sets the first three fields and the function's patience, and leaves the rest zero. */
typedef struct xo_input_box {
    xo_evaluator *evaluator;
    xo_computation compute;
    void *data;
    xo_box_function function;
    xo_number nominal; /* the value at the nominal inputs */
    XO_ARRAY(xo_input) inputs;
    XO_ARRAY(xo_box_side) sides;
    const xo_number *values; /* of the first function.count inputs, in an evaluation */
} xo_input_box;

/* Finds the inputs and runs the task, unless there are none. A branch may bring a new input to
 * light, and the task is then run again. The box is to be cleared also after a failure. */
bool xo_box_run(xo_input_box *box, bool (*task)(xo_input_box *, void *, xo_context *), void *data);
void xo_box_clear(xo_input_box *box);

/* The extreme as a number, with its step in a trace. */
bool xo_box_find_extreme(xo_number *out, xo_input_box *box, bool greatest, xo_context *ctx);

/* These two leave the steps of a certificate, and need a trace. */
bool xo_box_record_point(xo_number *out, xo_input_box *box, const fmpq *point, xo_context *ctx);
bool xo_box_record_bound(xo_number *out, xo_input_box *box, const xo_box_search *search,
                         bool greatest, xo_context *ctx);

/* "big", "xs[2]" or "1/319.7", and the value as the input is written: "1/319.68". */
void xo_input_write_name(xo_text *text, const xo_input_box *box, size_t input);
void xo_input_write_value(xo_text *text, const xo_input_box *box, size_t input, const fmpq_t value);

#endif

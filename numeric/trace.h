/* The record of a computation, from which a certificate is written
 * (docs/reference/certificates.md).
 *
 * A step is the text of one line of the certificate without its number and value, such as
 * "add $3 1/2"; a long one goes on over lines that start with a space. Arithmetic records itself.
 * An engine runs inside xo_record_begin and xo_record_end, and so leaves one step. */
#ifndef XO_NUMERIC_TRACE_H
#define XO_NUMERIC_TRACE_H

#include "exact/containers.h"
#include "numeric/number.h"

typedef enum { XO_STEP_DATA, XO_STEP_NUMBER, XO_STEP_TRUTH } xo_step_kind;

/* A statement with variables, as proofs/lean/statement.h writes it. */
typedef struct {
    char *title; /* in quotes */
    char *text;
    const char *lack; /* why it has no text that Lean would accept, or NULL */
    unsigned topics;
    double work;
} xo_stated_theorem;

typedef struct {
    char *line;
    char *name; /* NULL, or that of a definition with this value; only for Lean */
    xo_stated_theorem theorem;
    xo_step_kind kind;
    xo_number value; /* 0 or 1 for a truth */
    slong accuracy;
    bool weighty; /* it rests on more than exact arithmetic */
} xo_recorded;

/* A zeroed one is empty. Step n is steps.items[n - 1], and a step is never recorded twice. */
typedef struct xo_trace {
    XO_ARRAY(xo_recorded) steps;
    xo_index index;
    xo_step latest_truth; /* of the last comparison; 0 if it left no step */
    int folding;          /* above 0, exact arithmetic on plain inputs leaves no step */
    bool for_lean;        /* fractions are wanted, with their names and arithmetic */
    bool full;            /* past XO_MOST_RECORDED, so it lacks some */
} xo_trace;

void xo_trace_clear(xo_trace *trace);

static inline bool xo_tracing(const xo_context *ctx) {
    return ctx->trace && ctx->unrecorded == 0;
}

/* Appends a space and the step that gave x, or x itself when it is an input. */
void xo_trace_operand(xo_text *line, const xo_number *x, const xo_context *ctx);

/* The same for a list: " [ a b c ]". */
void xo_trace_operands(xo_text *line, const xo_number *numbers, size_t count,
                       const xo_context *ctx);

/* Appends a space and the text in quotes. */
void xo_trace_quote(xo_text *line, const char *text);

/* The same for a file's name. Its folders are left out, since a certificate is for publishing. */
void xo_trace_quote_path(xo_text *line, const char *path);

/* Adds a file that was read, with its SHA-256, to the context's origin if it has one. */
void xo_trace_input(const char *path, const xo_text *bytes, const xo_context *ctx);

/* Each records the line and releases it. They need ctx->trace, but not xo_tracing. A data step is
 * kept only if a later one names it as $n. */
xo_step xo_trace_data(xo_text *line, const xo_context *ctx);
void xo_trace_number(xo_number *out, xo_text *line, const xo_context *ctx);

/* Gives the step of x the name of a definition, unless it has one. */
void xo_trace_name(const xo_number *x, const char *name, const xo_context *ctx);

/* "and" or "or" of two truth steps, or "not" of `right`. A step of 0 is a truth that was an input,
 * which as `left` has left the answer to `right`. */
xo_step xo_trace_logic(bool truth, const char *kind, xo_step left, xo_step right,
                       const xo_context *ctx);

/* Whether a decision among these numbers needs a step: it does unless all are plain and exact. */
bool xo_trace_is_wanted(const xo_number *numbers, size_t count, const xo_context *ctx);

/* Sets the trace's latest_truth. */
void xo_trace_comparison(bool truth, const xo_number *a, xo_relation relation, const xo_number *b,
                         const xo_context *ctx);

/* The step of the latest comparison; 0 if it left none. */
static inline xo_step xo_latest_truth(const xo_context *ctx) {
    return xo_tracing(ctx) ? ctx->trace->latest_truth : 0;
}

/* 0 for no record, 1 while folding, and 2 for every step. What is kept at one detail cannot serve
 * at a higher one, since its steps would be missing. */
static inline int xo_trace_detail(const xo_context *ctx) {
    return !xo_tracing(ctx) ? 0 : ctx->trace->folding > 0 ? 1 : 2;
}

static inline void xo_trace_fold(const xo_context *ctx, int change) {
    if (ctx->trace) {
        ctx->trace->folding += change;
    }
}

/* Records `out` as the result of plain arithmetic, whose operands are copies, since the result may
 * have overwritten one. */
void xo_trace_operation(xo_number *out, const char *kind, const xo_number *operands, size_t count,
                        const xo_context *ctx);

/* One step under way. While it is, nothing else is recorded. */
typedef struct {
    bool active; /* whether the step is wanted at all */
    xo_text line;
} xo_recording;

/* Starts the line with the kind and the operands, which end in NULL; more may be appended. */
__attribute__((sentinel)) xo_recording xo_record_begin(xo_context *ctx, const char *kind, ...);

/* Records the line as the step that gave `out` if `ok`, which it returns. `out` may be NULL for a
 * caller that records its own steps. */
bool xo_record_end(xo_recording *recording, bool ok, xo_number *out, xo_context *ctx);

#endif

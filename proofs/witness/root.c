#include "proofs/witness/root.h"

#include "numeric/trace.h"

bool xo_record_root(xo_number *root, const xo_sign_change *change, xo_function f, void *data,
                    xo_context *ctx) {
    xo_text line = {0};
    xo_number value;
    xo_number_init(&value);
    xo_text_add(&line, "between ");
    xo_text_add_fmpq(&line, change->low.x.fraction);
    xo_text_add(&line, " ");
    xo_text_add_fmpq(&line, change->high.x.fraction);
    xo_trace_number(root, &line, ctx);
    ctx->effort.continuous = !xo_number_is_exact(root);
    const bool ok = f(&value, root, data, ctx);
    ctx->effort.continuous = false;
    if (ok) {
        /* The value's sign does not move the root. */
        if (value.step < 0) {
            xo_number_neg(&value, &value);
        }
        xo_text_add(&line, xo_number_is_exact(root) ? "exact_root" : "root");
        xo_trace_operand(&line, root, ctx);
        xo_trace_operand(&line, &value, ctx);
        xo_trace_number(root, &line, ctx);
    }
    xo_number_clear(&value);
    return ok;
}

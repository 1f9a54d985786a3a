#include "numeric/trace.h"

#include <assert.h>
#include <sha2.h>
#include <stdarg.h>
#include <stdlib.h>
#include <utf8proc.h>

void xo_trace_clear(xo_trace *trace) {
    for (size_t i = 0; i < trace->steps.count; i++) {
        xo_free(trace->steps.items[i].line);
        xo_free(trace->steps.items[i].name);
        xo_free(trace->steps.items[i].theorem.title);
        xo_free(trace->steps.items[i].theorem.text);
        xo_number_clear(&trace->steps.items[i].value);
    }
    xo_free(trace->steps.items);
    xo_index_clear(&trace->index);
    *trace = (xo_trace){0};
}

typedef struct {
    const xo_trace *trace;
    const char *line;
    const xo_number *value;
} step_key;

static bool is_step(const void *key, uint32_t item) {
    const step_key *wanted = key;
    const xo_recorded *step = &wanted->trace->steps.items[item];
    return strcmp(step->line, wanted->line) == 0 &&
           xo_number_identical(&step->value, wanted->value);
}

static xo_step record(xo_step_kind kind, xo_text *line, const xo_number *value, bool weighty,
                      const xo_context *ctx) {
    xo_trace *trace = ctx->trace;
    const uint64_t hash = xo_hash_string(xo_text_string(line));
    uint32_t item = xo_index_find(&trace->index, hash, is_step,
                                  &(step_key){trace, xo_text_string(line), value});
    trace->full |= item == XO_ABSENT && trace->steps.count == XO_MOST_RECORDED;
    if (item == XO_ABSENT && !trace->full) {
        item = (uint32_t)trace->steps.count;
        xo_index_add(&trace->index, hash, item);
        xo_recorded *step = XO_PUSH(trace->steps);
        *step = (xo_recorded){.line = xo_text_take(line),
                              .kind = kind,
                              .accuracy = ctx->effort.accuracy,
                              .weighty = weighty || value->doubt};
        xo_number_set(&step->value, value);
    }
    xo_text_clear(line);
    return item == XO_ABSENT ? 0 : (xo_step)item + 1;
}

/* NULL unless the number is still what its step gave: code may change a number in place. */
static const xo_recorded *step_of(const xo_number *x, const xo_context *ctx) {
    const size_t id = (size_t)abs(x->step);
    if (id == 0 || id > ctx->trace->steps.count) {
        return NULL;
    }
    const xo_recorded *step = &ctx->trace->steps.items[id - 1];
    xo_number value;
    xo_number_init(&value);
    (x->step < 0 ? xo_number_neg : xo_number_set)(&value, &step->value);
    const bool same = step->kind == XO_STEP_NUMBER && xo_number_identical(&value, x);
    xo_number_clear(&value);
    return same ? step : NULL;
}

void xo_trace_name(const xo_number *x, const char *name, const xo_context *ctx) {
    if (xo_tracing(ctx) && ctx->trace->for_lean && x->step > 0 && step_of(x, ctx) &&
        !step_of(x, ctx)->name) {
        ctx->trace->steps.items[x->step - 1].name = xo_string_copy(name);
    }
}

static bool is_weighty(const xo_number *x, const xo_context *ctx) {
    const xo_recorded *step = x ? step_of(x, ctx) : NULL;
    return step ? step->weighty : x && x->doubt;
}

bool xo_trace_is_wanted(const xo_number *numbers, size_t count, const xo_context *ctx) {
    bool wanted = false;
    for (size_t i = 0; xo_tracing(ctx) && !wanted && i < count; i++) {
        wanted = is_weighty(&numbers[i], ctx);
    }
    return wanted;
}

void xo_trace_operand(xo_text *line, const xo_number *x, const xo_context *ctx) {
    if (step_of(x, ctx)) {
        xo_text_format(line, " %s$%d", x->step < 0 ? "-" : "", abs(x->step));
    } else if (xo_number_is_exact(x)) {
        xo_text_add(line, " ");
        xo_text_add_fmpq(line, x->fraction);
    } else {
        /* No verifier knows this kind, so nothing that rests on it passes. */
        xo_text unknown = {0};
        xo_text_add(&unknown, "unrecorded");
        xo_text_format(line, " $%d", record(XO_STEP_NUMBER, &unknown, x, true, ctx));
    }
}

void xo_trace_operands(xo_text *line, const xo_number *numbers, size_t count,
                       const xo_context *ctx) {
    xo_text_add(line, " [");
    for (size_t i = 0; i < count; i++) {
        xo_trace_operand(line, &numbers[i], ctx);
    }
    xo_text_add(line, " ]");
}

void xo_trace_quote(xo_text *line, const char *text) {
    xo_text_add(line, " \"");
    for (const utf8proc_uint8_t *at = (const utf8proc_uint8_t *)text; *at;) {
        utf8proc_int32_t code = 0;
        const utf8proc_ssize_t length = utf8proc_iterate(at, -1, &code);
        const utf8proc_category_t category =
            length > 0 ? utf8proc_category(code) : UTF8PROC_CATEGORY_CC;
        const bool hidden = category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
                            category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
        for (const utf8proc_uint8_t *end = at + FLINT_MAX(length, 1); at < end; at++) {
            if (hidden || code == '"' || code == '%') {
                xo_text_format(line, "%%%02X", (unsigned)*at);
            } else {
                xo_text_append(line, (const char *)at, 1);
            }
        }
    }
    xo_text_add(line, "\"");
}

void xo_trace_quote_path(xo_text *line, const char *path) {
    const char *slash = strrchr(path, '/');
    xo_trace_quote(line, slash ? slash + 1 : path);
}

void xo_trace_input(const char *path, const xo_text *bytes, const xo_context *ctx) {
    if (ctx->origin) {
        char digest[SHA256_DIGEST_STRING_LENGTH];
        SHA256Data((const uint8_t *)xo_text_string(bytes), bytes->length, digest);
        xo_text_add(ctx->origin, "input");
        xo_trace_quote_path(ctx->origin, path);
        xo_text_format(ctx->origin, " %s\n", digest);
    }
}

xo_step xo_trace_data(xo_text *line, const xo_context *ctx) {
    assert(ctx->trace);
    return record(XO_STEP_DATA, line, &XO_NUMBER_ZERO, true, ctx);
}

void xo_trace_number(xo_number *out, xo_text *line, const xo_context *ctx) {
    assert(ctx->trace);
    out->step = record(XO_STEP_NUMBER, line, out, true, ctx);
}

static xo_step record_truth(bool truth, xo_text *line, bool weighty, const xo_context *ctx) {
    return record(XO_STEP_TRUTH, line, &(xo_number){.fraction = {{truth, 1}}}, weighty, ctx);
}

xo_step xo_trace_logic(bool truth, const char *kind, xo_step left, xo_step right,
                       const xo_context *ctx) {
    if (!xo_tracing(ctx) || right == 0 || (left == 0 && strcmp(kind, "not") != 0)) {
        return xo_tracing(ctx) ? right : 0;
    }
    xo_text line = {0};
    xo_text_add(&line, kind);
    if (left != 0) {
        xo_text_format(&line, " $%d", left);
    }
    xo_text_format(&line, " $%d", right);
    return record_truth(truth, &line, false, ctx);
}

void xo_trace_comparison(bool truth, const xo_number *a, xo_relation relation, const xo_number *b,
                         const xo_context *ctx) {
    const bool weighty = is_weighty(a, ctx) || is_weighty(b, ctx);
    ctx->trace->latest_truth = 0;
    if (weighty || ctx->trace->folding == 0) {
        xo_text line = {0};
        xo_text_add(&line, "compare");
        xo_trace_operand(&line, a, ctx);
        xo_text_format(&line, " %s", xo_relation_sign(relation));
        xo_trace_operand(&line, b, ctx);
        ctx->trace->latest_truth = record_truth(truth, &line, weighty, ctx);
    }
}

void xo_trace_operation(xo_number *out, const char *kind, const xo_number *operands, size_t count,
                        const xo_context *ctx) {
    const bool weighty =
        count > 0 && (is_weighty(&operands[0], ctx) || is_weighty(&operands[count - 1], ctx));
    if (!weighty && !out->doubt && ctx->trace->folding > 0) {
        out->step = 0;
        return;
    }
    xo_text line = {0};
    xo_text_add(&line, kind);
    for (size_t i = 0; i < count; i++) {
        xo_trace_operand(&line, &operands[i], ctx);
    }
    out->step = record(XO_STEP_NUMBER, &line, out, weighty, ctx);
}

xo_recording xo_record_begin(xo_context *ctx, const char *kind, ...) {
    xo_recording recording = {.active = xo_tracing(ctx)};
    if (recording.active) {
        xo_text_add(&recording.line, kind);
        va_list operands;
        va_start(operands, kind);
        for (const xo_number *x = va_arg(operands, const xo_number *); x;
             x = va_arg(operands, const xo_number *)) {
            xo_trace_operand(&recording.line, x, ctx);
        }
        va_end(operands);
    }
    ctx->unrecorded++;
    return recording;
}

bool xo_record_end(xo_recording *recording, bool ok, xo_number *out, xo_context *ctx) {
    ctx->unrecorded--;
    if (recording->active && ok && out) {
        xo_trace_number(out, &recording->line, ctx);
    }
    xo_text_clear(&recording->line);
    return ok;
}

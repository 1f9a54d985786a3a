#include "proofs/certificate.h"

#include <stdlib.h>

/* The next $ that is not in quoted text, or NULL. */
static const char *next_reference(const char *at) {
    for (at = strpbrk(at, "$\""); at && *at == '"'; at = strpbrk(at + 1, "$\"")) {
        at = strchr(at + 1, '"');
    }
    return at;
}

/* Steps only name earlier ones, so one pass from the last finds all that are needed. */
static void mark_needed(xo_step *numbers, const xo_trace *trace) {
    for (size_t id = trace->steps.count; id > 0; id--) {
        const xo_recorded *step = &trace->steps.items[id - 1];
        numbers[id] |= step->kind == XO_STEP_TRUTH && step->weighty;
        for (const char *at = numbers[id] ? next_reference(step->line) : NULL; at;
             at = next_reference(at + 1)) {
            numbers[strtol(at + 1, NULL, 10)] = 1;
        }
    }
}

static void write_step(xo_text *text, const xo_recorded *step, const xo_step *numbers) {
    const char *rest = step->line;
    for (const char *at = next_reference(rest); at; at = next_reference(rest)) {
        char *end = NULL;
        xo_text_append(text, rest, (size_t)(at - rest));
        xo_text_format(text, "$%d", numbers[strtol(at + 1, &end, 10)]);
        rest = end;
    }
    xo_text_add(text, rest);
    if (step->kind == XO_STEP_TRUTH) {
        xo_text_add(text, xo_number_is_zero(&step->value) ? " = false" : " = true");
    } else if (step->kind == XO_STEP_NUMBER && step->value.doubt) {
        xo_text_format(text, " ~ %ld", step->accuracy);
    } else if (step->kind == XO_STEP_NUMBER) {
        xo_text_add(text, " = ");
        xo_text_add_fmpq(text, step->value.fraction);
    }
    xo_text_add(text, "\n");
}

void xo_certificate_write(xo_text *text, const xo_step *conclusions, size_t count,
                          const xo_trace *trace) {
    /* First a mark for each step that is kept, and then its number in the file. */
    xo_step *numbers = XO_NEW(xo_step, trace->steps.count + 1);
    for (size_t i = 0; i < count; i++) {
        numbers[conclusions[i]] = 1;
    }
    mark_needed(numbers, trace);
    xo_text_add(text, "exactodds-certificate 2\n");
    xo_step written = 0;
    for (size_t id = 1; id <= trace->steps.count; id++) {
        if (numbers[id]) {
            numbers[id] = ++written;
            xo_text_format(text, "%d ", written);
            write_step(text, &trace->steps.items[id - 1], numbers);
        }
    }
    xo_text_format(text, "end %d\n", written);
    xo_free(numbers);
}

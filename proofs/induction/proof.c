#include "proofs/induction/proof.h"

#include <stdarg.h>

void xo_proof_say(xo_proof *proof, int depth, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    xo_text text = {0};
    xo_text_vformat(&text, format, arguments);
    va_end(arguments);
    *XO_PUSH(proof->lines) = (xo_proof_line){depth, xo_string_copy(label), xo_text_take(&text)};
}

void xo_proof_put_first(xo_proof *proof, xo_proof *first) {
    for (size_t i = 0; i < proof->lines.count; i++) {
        *XO_PUSH(first->lines) = proof->lines.items[i];
    }
    xo_free(proof->lines.items);
    proof->lines = first->lines;
    memset(&first->lines, 0, sizeof first->lines);
}

void xo_proof_unsay(xo_proof *proof, size_t count) {
    while (proof->lines.count > count) {
        xo_proof_line *line = &proof->lines.items[--proof->lines.count];
        xo_free(line->label);
        xo_free(line->text);
    }
}

void xo_proof_clear(xo_proof *proof) {
    xo_proof_unsay(proof, 0);
    for (size_t i = 0; i < proof->counterexample.count; i++) {
        xo_free(proof->counterexample.items[i].name);
        fmpq_clear(proof->counterexample.items[i].value);
    }
    for (size_t i = 0; i < proof->witness.values.count; i++) {
        fmpq_clear(proof->witness.values.items[i].value);
    }
    xo_free(proof->witness.values.items);
    xo_free(proof->lines.items);
    xo_free(proof->counterexample.items);
    *proof = (xo_proof){0};
}

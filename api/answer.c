#include "api/answer.h"

#include "report/format.h"

static void answer_clear(xo_answer *answer) {
    for (size_t i = 0; i < XO_COUNT(answer->fields); i++) {
        xo_free(answer->fields[i]);
    }
    for (size_t i = 0; i < answer->items.count; i++) {
        answer_clear(&answer->items.items[i]);
    }
    xo_free(answer->items.items);
    *answer = (xo_answer){0};
}

void xo_findings_clear(xo_findings *findings) {
    answer_clear(&findings->results);
    answer_clear(&findings->claims);
    answer_clear(&findings->proofs);
    answer_clear(&findings->tables);
}

static void set_string(xo_answer *answer, xo_answer_field field, const char *string) {
    if (string) {
        xo_free(answer->fields[field]);
        answer->fields[field] = xo_string_copy(string);
    }
}

static void set_decimal(xo_answer *answer, xo_answer_field field, const xo_decimal *x,
                        xo_unit unit) {
    xo_text text = {0};
    xo_decimal_write(&text, x, unit);
    answer->fields[field] = xo_text_take(&text);
}

static void set_fraction(xo_answer *answer, const fmpq_t x) {
    xo_text text = {0};
    xo_text_add_fmpq(&text, x);
    answer->fields[XO_ANSWER_FRACTION] = xo_text_take(&text);
}

void xo_diagnostic_set(xo_diagnostic *diagnostic, const xo_failure *problem) {
    xo_answer *answer = &diagnostic->answer;
    xo_place *place = &diagnostic->failure.place;
    diagnostic->failure = *problem;
    snprintf(diagnostic->message, sizeof diagnostic->message, "%s%s%s", problem->message,
             *problem->place.within ? ", " : "", problem->place.within);
    *answer = (xo_answer){0};
    answer->fields[XO_ANSWER_PROBLEM] = diagnostic->message;
    answer->fields[XO_ANSWER_CURE] = *problem->cure ? diagnostic->failure.cure : NULL;
    if (place->line > 0) {
        answer->fields[XO_ANSWER_FILE] = place->file;
        answer->line = place->line;
        answer->column = place->column;
    }
}

static void note_problem(xo_answer *answer, const xo_failure *problem) {
    if (!problem) {
        return;
    }
    xo_diagnostic told;
    xo_diagnostic_set(&told, problem);
    for (xo_answer_field field = XO_ANSWER_PROBLEM; field <= XO_ANSWER_FILE; field++) {
        set_string(answer, field, told.answer.fields[field]);
    }
    if (told.answer.line > 0) {
        answer->line = told.answer.line;
        answer->column = told.answer.column;
    }
}

static xo_answer *add_result(xo_answer *list, const xo_result *result) {
    xo_answer *answer = XO_PUSH(list->items);
    set_string(answer, XO_ANSWER_NAME, result->name);
    if (result->kind == XO_RESULT_NUMBER) {
        const xo_rounded *x = &result->rounded;
        if (x->settled) {
            set_decimal(answer, XO_ANSWER_DECIMAL, &x->nearest, x->unit);
        }
        set_decimal(answer, XO_ANSWER_LOWER, &x->lower, x->unit);
        set_decimal(answer, XO_ANSWER_UPPER, &x->upper, x->unit);
        if (result->fraction) {
            set_fraction(answer, result->fraction);
        }
    } else if (result->kind == XO_RESULT_TRUTH) {
        answer->truth = result->truth;
        set_string(answer, XO_ANSWER_TEXT, result->truth ? "true" : "false");
    } else if (result->kind == XO_RESULT_TEXT) {
        set_string(answer, XO_ANSWER_TEXT, result->text);
    } else if (result->kind == XO_RESULT_FORMULA) {
        set_string(answer, XO_ANSWER_FORMULA, result->text);
    }
    xo_text conditions = {0};
    xo_word_conditions(&conditions, result, 0);
    set_string(answer, XO_ANSWER_CONDITIONS, conditions.bytes);
    xo_text_clear(&conditions);
    for (size_t i = 0; result->range && i < 2; i++) {
        const xo_rounded *end = &result->range[i].rounded;
        if (end->settled) {
            set_decimal(answer, i == 0 ? XO_ANSWER_LEAST : XO_ANSWER_GREATEST, &end->nearest,
                        end->unit);
        }
    }
    for (size_t i = 0; i < result->items.count; i++) {
        add_result(answer, &result->items.items[i]);
    }
    note_problem(answer, result->problem);
    return answer;
}

static void add_claim(xo_findings *findings, const xo_claim *claim) {
    xo_answer *answer = add_result(&findings->claims, &claim->value);
    answer->line = claim->line;
    set_string(answer, XO_ANSWER_NAME, claim->expression);
    set_string(answer, XO_ANSWER_VERDICT, xo_verdict_name(claim->verdict));
    set_string(answer, XO_ANSWER_PRINTED, claim->printed);
    set_string(answer, XO_ANSWER_RIGHT, claim->right);
    set_string(answer, XO_ANSWER_WHY, claim->why);
    set_string(answer, XO_ANSWER_GUESS, claim->guess);
}

static void add_proof(xo_findings *findings, const xo_theorem *theorem) {
    const xo_proof *proof = &theorem->proof;
    xo_answer *answer = XO_PUSH(findings->proofs.items);
    answer->line = theorem->line;
    set_string(answer, XO_ANSWER_NAME, theorem->statement);
    set_string(answer, XO_ANSWER_VERDICT, xo_proof_verdict_name(proof->verdict));
    for (size_t i = 0; proof->verdict == XO_REFUTED && i < proof->counterexample.count; i++) {
        xo_answer *variable = XO_PUSH(answer->items);
        set_string(variable, XO_ANSWER_NAME, proof->counterexample.items[i].name);
        set_fraction(variable, proof->counterexample.items[i].value);
    }
    note_problem(answer, theorem->problem);
}

static void add_table(xo_findings *findings, const xo_table *table) {
    xo_answer *answer = XO_PUSH(findings->tables.items);
    set_string(answer, XO_ANSWER_NAME, table->title);
    for (size_t start = 0; start < table->cells.count; start += table->columns.count) {
        xo_answer *row = XO_PUSH(answer->items);
        for (size_t i = 0; i < table->columns.count; i++) {
            const xo_column *column = &table->columns.items[i];
            xo_text name = {0};
            xo_text_format(&name, "%s%s", column->name, column->percent ? " (%)" : "");
            set_string(add_result(row, &table->cells.items[start + i]), XO_ANSWER_NAME,
                       xo_text_string(&name));
            xo_text_clear(&name);
        }
    }
}

void xo_findings_fill(xo_findings *findings, const xo_report *report) {
    for (size_t i = 0; i < report->results.count; i++) {
        add_result(&findings->results, &report->results.items[i]);
    }
    for (size_t i = 0; i < report->claims.count; i++) {
        add_claim(findings, &report->claims.items[i]);
    }
    for (size_t i = 0; i < report->theorems.count; i++) {
        add_proof(findings, &report->theorems.items[i]);
    }
    for (size_t i = 0; i < report->tables.count; i++) {
        add_table(findings, &report->tables.items[i]);
    }
}

const char *xo_answer_get(const xo_answer *answer, xo_answer_field field) {
    return answer && (size_t)field < XO_COUNT(answer->fields) ? answer->fields[field] : NULL;
}

bool xo_answer_is_true(const xo_answer *answer) {
    return answer && answer->truth;
}

int xo_answer_line(const xo_answer *answer) {
    return answer ? answer->line : 0;
}

int xo_answer_column(const xo_answer *answer) {
    return answer ? answer->column : 0;
}

size_t xo_answer_count(const xo_answer *answer) {
    return answer ? answer->items.count : 0;
}

const xo_answer *xo_answer_item(const xo_answer *answer, size_t index) {
    return index < xo_answer_count(answer) ? &answer->items.items[index] : NULL;
}

const xo_answer *xo_answer_find(const xo_answer *answer, const char *name) {
    for (size_t i = 0; i < xo_answer_count(answer); i++) {
        const xo_answer *item = &answer->items.items[i];
        if (item->fields[XO_ANSWER_NAME] && strcmp(item->fields[XO_ANSWER_NAME], name) == 0) {
            return item;
        }
    }
    return NULL;
}

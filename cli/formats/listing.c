#include "cli/formats/listing.h"

#include "cli/formats/view.h"
#include "cli/formats/wording.h"
#include "report/report.h"

#define COLUMNS(...) view_of((const char *const[]){__VA_ARGS__, NULL})

static const char VALUE[] = "value";

static xo_view view_of(const char *const *names) {
    xo_view view = {0};
    for (; *names; names++) {
        xo_view_add_column(&view, "%s", *names);
    }
    return view;
}

/* Releases the view. Only its column of values gets bounds and fractions. */
static void write_view(xo_writer *writer, xo_view *view) {
    xo_request request = *writer->request;
    request.fractions = request.fractions || request.goal.exact;
    bool *figures = XO_NEW(bool, view->table.columns.count);
    for (size_t c = 0; c < view->table.columns.count; c++) {
        figures[c] = strcmp(view->table.columns.items[c].name, VALUE) == 0;
    }
    xo_view wide = xo_view_with_extras(&view->table, figures, &request);
    if (wide.table.cells.count > 0) {
        request.format->head(writer, &wide.table);
        request.format->rows(writer, &wide.table);
        if (request.format->foot) {
            request.format->foot(writer);
        }
    }
    xo_view_clear(&wide);
    xo_view_clear(view);
    xo_free(figures);
}

static void add_value(xo_view *view, const xo_result *value) {
    if (value->kind == XO_RESULT_UNKNOWN) {
        xo_view_add_text(view, "unknown");
    } else {
        *XO_PUSH(view->table.cells) = *value;
    }
}

static void add_line(xo_view *view, int line) {
    xo_view_add_text(view, "%d", line);
}

static void add_result(xo_view *view, const char *name, const xo_result *result) {
    if (result->kind != XO_RESULT_LIST || result->items.count == 0) {
        xo_view_add_text(view, "%s", name);
        add_value(view, result);
        xo_table_end_row(&view->table);
        return;
    }
    for (size_t i = 0; i < result->items.count; i++) {
        xo_text item = {0};
        xo_text_format(&item, "%s[%zu]", name, i);
        add_result(view, xo_text_string(&item), &result->items.items[i]);
        xo_text_clear(&item);
    }
}

static void add_results(xo_view *view, const xo_report *report) {
    for (size_t i = 0; i < report->results.count; i++) {
        const xo_result *result = &report->results.items[i];
        if (!result->tabled) {
            add_result(view, result->name, result);
        }
    }
}

static void add_claims(xo_view *view, const xo_report *report) {
    for (size_t i = 0; i < report->claims.count; i++) {
        const xo_claim *claim = &report->claims.items[i];
        const char *why = claim->value.problem ? claim->value.problem->message : claim->why;
        xo_view_add_text(view, "%s", claim->expression);
        add_value(view, &claim->value);
        add_line(view, claim->line);
        xo_view_add_text(view, "%s", xo_verdict_name(claim->verdict));
        xo_view_add_text(view, "%s", claim->printed ? claim->printed : "");
        xo_view_add_text(view, "%s", claim->right ? claim->right : "");
        xo_view_add_text(view, "%s", why ? why : "");
    }
}

static void add_proof_note(xo_view *view, const xo_theorem *theorem) {
    xo_text note = {0};
    if (theorem->proof.verdict == XO_REFUTED) {
        xo_text_add(&note, "fails at ");
        xo_word_counterexample(&note, &theorem->proof);
    } else if (theorem->problem) {
        xo_text_add(&note, theorem->problem->message);
    }
    xo_view_add_text(view, "%s", xo_text_string(&note));
    xo_text_clear(&note);
}

/* `among_claims` leaves blanks under the columns that only a claim fills. */
static void add_proofs(xo_view *view, const xo_report *report, bool among_claims) {
    for (size_t i = 0; i < report->theorems.count; i++) {
        const xo_theorem *theorem = &report->theorems.items[i];
        xo_view_add_text(view, "%s", theorem->statement);
        if (among_claims) {
            xo_table_add_blank(&view->table);
        }
        add_line(view, theorem->line);
        xo_view_add_text(view, "%s", xo_proof_verdict_name(theorem->proof.verdict));
        if (among_claims) {
            xo_table_add_blank(&view->table);
            xo_table_add_blank(&view->table);
        }
        add_proof_note(view, theorem);
    }
}

static xo_view claim_columns(const char *first) {
    return COLUMNS(first, VALUE, "line", "verdict", "printed", "should be", "note");
}

void xo_list_results(xo_writer *writer, const xo_report *report) {
    xo_view view = COLUMNS("name", VALUE);
    add_results(&view, report);
    write_view(writer, &view);
}

void xo_list_claims(xo_writer *writer, const xo_report *report) {
    xo_view view = claim_columns("claim");
    add_claims(&view, report);
    write_view(writer, &view);
}

static void list_reasoning(xo_writer *writer, const xo_theorem *theorem) {
    xo_view view = COLUMNS("step", "reasoning");
    xo_text title = {0};
    xo_text_format(&title, "The reasoning for line %d", theorem->line);
    view.table.title = title.bytes;
    for (size_t i = 0; i < theorem->proof.lines.count; i++) {
        const xo_proof_line *line = &theorem->proof.lines.items[i];
        xo_text label = {0};
        for (int depth = 0; depth < line->depth; depth++) {
            xo_text_add(&label, "· ");
        }
        xo_view_add_text(&view, "%s%s", xo_text_string(&label), line->label);
        xo_view_add_text(&view, "%s", line->text);
        xo_text_clear(&label);
    }
    write_view(writer, &view);
    xo_text_clear(&title);
}

void xo_list_entries(xo_writer *writer, const xo_report *report) {
    xo_list_results(writer, report);
    xo_list_claims(writer, report);
    xo_view view = COLUMNS("statement", "line", "verdict", "note");
    add_proofs(&view, report, false);
    write_view(writer, &view);
    for (size_t i = 0; i < report->theorems.count; i++) {
        list_reasoning(writer, &report->theorems.items[i]);
    }
}

static void add_methods(xo_view *view, const xo_result *result) {
    for (size_t i = 0; i < result->methods.count; i++) {
        const xo_method *method = result->methods.items[i];
        xo_view_add_text(view, "%s", result->name);
        xo_view_add_text(view, "%s (%s)", method->name, method->page);
        xo_view_add_text(view, "%s", method->bound);
    }
}

void xo_list_methods(xo_writer *writer) {
    const xo_report *report = writer->report;
    if (!writer->request->explain) {
        return;
    }
    xo_view view = COLUMNS("name", "method", "error");
    for (size_t i = 0; i < report->results.count; i++) {
        add_methods(&view, &report->results.items[i]);
    }
    for (size_t i = 0; i < report->claims.count; i++) {
        add_methods(&view, &report->claims.items[i].value);
    }
    write_view(writer, &view);
}

void xo_list_together(xo_writer *writer, const xo_report *report) {
    const bool judged = report->claims.count + report->theorems.count > 0;
    xo_view view = judged ? claim_columns("name") : COLUMNS("name", VALUE);
    add_results(&view, report);
    add_claims(&view, report);
    add_proofs(&view, report, true);
    write_view(writer, &view);
}

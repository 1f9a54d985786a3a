/* The report as JSON. Values are strings, so that no reader rounds them. It is written as it goes,
 * since building a tree of a table of thousands of rows takes longer than computing the table. */
#include "exact/unicode.h"
#include "report/format.h"

enum { INDENT = 2, REPLACEMENT_CHARACTER = 0xfffd };

typedef struct {
    xo_text *text;
    int depth;
    int flat_depth; /* what is this deep or deeper stays on one line; 0 when nothing does */
    bool first;     /* nothing is in the innermost object or array yet */
    bool explain;
    bool has_entries;
    bool has_tables;
    bool hidden;  /* what is being written belongs to another shard */
    size_t shown; /* the length of the text before that */
    xo_part part; /* of the table being written */
} writer;

static void add(writer *w, const char *text) {
    xo_text_add(w->text, text);
}

static void break_line(writer *w) {
    static const char LINE[] = "\n                                ";
    xo_text_append(w->text, LINE, FLINT_MIN(sizeof LINE - 1, (size_t)(1 + INDENT * w->depth)));
}

/* The key is NULL in an array. */
static void start_member(writer *w, const char *key) {
    if (!w->first) {
        add(w, w->flat_depth ? ", " : ",");
    }
    if (!w->flat_depth && w->depth > 0) {
        break_line(w);
    }
    if (key) {
        add(w, "\"");
        add(w, key);
        add(w, "\": ");
    }
    w->first = false;
}

static void open_with(writer *w, const char *key, const char *bracket, bool flat) {
    start_member(w, key);
    add(w, bracket);
    w->depth++;
    w->first = true;
    if (flat && !w->flat_depth) {
        w->flat_depth = w->depth;
    }
}

static void close_with(writer *w, const char *bracket) {
    w->depth--;
    if (!w->flat_depth && !w->first) {
        break_line(w);
    }
    add(w, bracket);
    w->first = false;
    if (w->flat_depth > w->depth) {
        w->flat_depth = 0;
    }
}

static void drop_hidden(writer *w) {
    w->text->length = w->hidden ? w->shown : w->text->length;
}

/* A shard goes through the whole report, and keeps only its own stretch of the bytes. These stand
 * just inside the brackets of the array that the shards divide. */
static void begin_part(writer *w, xo_part part) {
    if (part.continued) {
        drop_hidden(w);
        w->hidden = false;
        w->first = !part.follows;
    }
}

static void end_part(writer *w, xo_part part) {
    if (part.unfinished) {
        w->hidden = true;
        w->shown = w->text->length;
    }
}

static void put_literal(writer *w, const char *key, const char *literal) {
    start_member(w, key);
    add(w, literal);
}

/* NULL is null. Every character that could disturb a terminal is escaped. */
void xo_add_json_string(xo_text *text, const char *string) {
    xo_text_add(text, "\"");
    for (const char *at = string; *at;) {
        const xo_character character = xo_character_at(at);
        if (xo_is_control(character.code)) {
            xo_text_format(text, "\\u%04x",
                           character.code < 0 ? REPLACEMENT_CHARACTER : (unsigned)character.code);
        } else {
            xo_text_add(text, *at == '"' || *at == '\\' ? "\\" : "");
            xo_text_append(text, at, character.length);
        }
        at += character.length;
    }
    xo_text_add(text, "\"");
}

static void put_string(writer *w, const char *key, const char *string) {
    put_literal(w, key, string ? "" : "null");
    if (string) {
        xo_add_json_string(w->text, string);
    }
}

static void put_decimal(writer *w, const char *key, const xo_decimal *x, xo_unit unit) {
    put_literal(w, key, x ? "\"" : "null");
    if (x) {
        xo_decimal_write(w->text, x, unit);
        add(w, "\"");
    }
}

static void put_number(writer *w, const xo_result *result) {
    const xo_rounded *x = &result->rounded;
    const bool known = result->kind == XO_RESULT_NUMBER;
    put_decimal(w, "decimal", known && x->settled ? &x->nearest : NULL, x->unit);
    put_decimal(w, "lower", known ? &x->lower : NULL, x->unit);
    put_decimal(w, "upper", known ? &x->upper : NULL, x->unit);
    put_literal(w, "exact", result->fraction ? "\"" : "null");
    if (result->fraction) {
        xo_text_add_fmpq(w->text, result->fraction);
        add(w, "\"");
    }
}

static void put_methods(writer *w, const xo_result *result) {
    open_with(w, "methods", "[", false);
    for (size_t i = 0; i < result->methods.count; i++) {
        open_with(w, NULL, "{", true);
        put_string(w, "name", result->methods.items[i]->name);
        put_string(w, "bound", result->methods.items[i]->bound);
        put_string(w, "page", result->methods.items[i]->page);
        close_with(w, "}");
    }
    close_with(w, "]");
}

static void put_value(writer *w, const char *key, const xo_result *result) {
    open_with(w, key, "{", !result->name && result->kind != XO_RESULT_LIST);
    put_string(w, "name", result->name);
    if (result->kind == XO_RESULT_LIST) {
        open_with(w, "items", "[", false);
        for (size_t i = 0; i < result->items.count; i++) {
            put_value(w, NULL, &result->items.items[i]);
        }
        close_with(w, "]");
    } else if (result->kind == XO_RESULT_TRUTH) {
        put_literal(w, "truth", result->truth ? "true" : "false");
    } else if (result->kind == XO_RESULT_TEXT) {
        put_string(w, "text", result->text);
    } else if (result->kind == XO_RESULT_FORMULA) {
        put_string(w, "formula", result->text);
    } else {
        put_number(w, result);
    }
    if (result->kind == XO_RESULT_FORMULA || result->conditions.count > 0) {
        open_with(w, "conditions", "[", true);
        for (size_t i = 0; i < result->conditions.count; i++) {
            put_string(w, NULL, result->conditions.items[i]);
        }
        close_with(w, "]");
    }
    if (result->range) {
        put_value(w, "least", &result->range[0]);
        put_value(w, "greatest", &result->range[1]);
        put_string(w, "matters_most", result->strongest);
    }
    if (w->explain && result->name) {
        put_methods(w, result);
    }
    if (result->problem) {
        put_string(w, "undecided", result->problem->message);
    }
    close_with(w, "}");
}

static void put_claim(writer *w, const xo_claim *claim) {
    open_with(w, NULL, "{", false);
    start_member(w, "line");
    xo_text_format(w->text, "%d", claim->line);
    put_string(w, "expression", claim->expression);
    put_string(w, "printed", claim->printed);
    put_string(w, "verdict", xo_verdict_name(claim->verdict));
    put_value(w, "value", &claim->value);
    put_string(w, "right", claim->right);
    put_string(w, "why", claim->why);
    if (claim->inputs.count > 0) {
        open_with(w, "inputs", "[", true);
        for (size_t i = 0; i < claim->inputs.count; i++) {
            open_with(w, NULL, "{", true);
            put_string(w, "name", claim->inputs.items[i].name);
            put_string(w, "value", claim->inputs.items[i].value);
            close_with(w, "}");
        }
        close_with(w, "]");
    }
    if (claim->guess) {
        put_string(w, "guess", claim->guess);
    }
    if (claim->note) {
        put_string(w, "note", claim->note);
    }
    close_with(w, "}");
}

static void put_theorem(writer *w, const xo_theorem *theorem) {
    const xo_proof *proof = &theorem->proof;
    open_with(w, NULL, "{", false);
    start_member(w, "line");
    xo_text_format(w->text, "%d", theorem->line);
    put_string(w, "statement", theorem->statement);
    put_string(w, "verdict", xo_proof_verdict_name(proof->verdict));
    if (proof->verdict == XO_REFUTED) {
        open_with(w, "counterexample", "{", true);
        for (size_t i = 0; i < proof->counterexample.count; i++) {
            char *value = fmpq_get_str(NULL, 10, proof->counterexample.items[i].value);
            put_string(w, proof->counterexample.items[i].name, value);
            flint_free(value);
        }
        close_with(w, "}");
    }
    open_with(w, "reasoning", "[", false);
    for (size_t i = 0; i < proof->lines.count; i++) {
        open_with(w, NULL, "[", true);
        put_string(w, NULL, proof->lines.items[i].label);
        put_string(w, NULL, proof->lines.items[i].text);
        close_with(w, "]");
    }
    close_with(w, "]");
    if (theorem->problem) {
        put_string(w, "undecided", theorem->problem->message);
    }
    close_with(w, "}");
}

static writer *resume(const xo_writer *outer) {
    writer *w = outer->state;
    w->text = &outer->page->text;
    w->shown = w->text->length;
    w->explain = outer->options->explain;
    return w;
}

static void put_entries(writer *w, const xo_report *report) {
    open_with(w, "results", "[", false);
    for (size_t i = 0; i < report->results.count; i++) {
        put_value(w, NULL, &report->results.items[i]);
    }
    close_with(w, "]");
    open_with(w, "claims", "[", false);
    begin_part(w, report->claim_part);
    for (size_t i = 0; i < report->claims.count; i++) {
        put_claim(w, &report->claims.items[i]);
    }
    end_part(w, report->claim_part);
    close_with(w, "]");
    open_with(w, "proofs", "[", false);
    for (size_t i = 0; i < report->theorems.count; i++) {
        put_theorem(w, &report->theorems.items[i]);
    }
    close_with(w, "]");
    if (report->unexported.count > 0) {
        open_with(w, "not_exported", "[", false);
        for (size_t i = 0; i < report->unexported.count; i++) {
            put_string(w, NULL, report->unexported.items[i]);
        }
        close_with(w, "]");
    }
    w->has_entries = true;
}

static void write_open(xo_writer *outer) {
    writer *w = resume(outer);
    w->first = true;
    w->hidden = outer->report->continued;
    open_with(w, NULL, "{", false);
    drop_hidden(w);
}

/* Each key stands once, so the other entries follow the tables if more of them may come. */
static writer *enter_tables(const xo_writer *outer) {
    writer *w = resume(outer);
    if (!w->has_tables) {
        if (outer->finished) {
            put_entries(w, outer->report);
        }
        open_with(w, "tables", "[", false);
        w->has_tables = true;
    }
    return w;
}

static void write_head(xo_writer *outer, const xo_table *table) {
    writer *w = enter_tables(outer);
    open_with(w, NULL, "{", false);
    put_string(w, "title", table->title);
    open_with(w, "columns", "[", true);
    for (size_t i = 0; i < table->columns.count; i++) {
        char *name = xo_column_heading(&table->columns.items[i]);
        put_string(w, NULL, name);
        xo_free(name);
    }
    close_with(w, "]");
    open_with(w, "rows", "[", false);
    w->part = table->part;
    begin_part(w, w->part);
    drop_hidden(w);
}

static void write_rows(xo_writer *outer, const xo_table *table) {
    writer *w = resume(outer);
    for (size_t start = 0; start < table->cells.count; start += table->columns.count) {
        open_with(w, NULL, "[", false);
        for (size_t i = 0; i < table->columns.count; i++) {
            put_value(w, NULL, &table->cells.items[start + i]);
        }
        close_with(w, "]");
    }
    drop_hidden(w);
}

static void write_foot(xo_writer *outer) {
    writer *w = resume(outer);
    end_part(w, w->part);
    close_with(w, "]");
    close_with(w, "}");
    drop_hidden(w);
}

static void write_close(xo_writer *outer) {
    writer *w = enter_tables(outer);
    close_with(w, "]");
    if (!w->has_entries) {
        put_entries(w, outer->report);
    }
    close_with(w, "}");
    xo_page_end_line(outer->page);
    drop_hidden(w);
}

const xo_format xo_json_format = {.name = "json",
                                  .ending = ".json",
                                  .for_programs = true,
                                  .has_extras = true,
                                  .joins = true,
                                  .state_size = sizeof(writer),
                                  .open = write_open,
                                  .head = write_head,
                                  .rows = write_rows,
                                  .foot = write_foot,
                                  .close = write_close};

/* One page that needs nothing else: no scripts, fonts or pictures from outside. */
#include "cli/formats/svg.h"
#include "cli/formats/wording.h"
#include "cli/request/request.h"

/* A plot is drawn at both widths, so that its lettering stays legible on a phone. */
enum { WIDE_PLOT = 760, NARROW_PLOT = 340 };

static const char STYLE[] =
    ":root{color-scheme:light dark;--ink:#1d232b;--dim:#5c6673;--paper:#fff;--panel:#f5f6f8;"
    "--rule:#dde1e6;--good:#13744a;--near:#8a5a00;--bad:#be2431;--open:#1f66b5}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--ink:#e4e8ed;--dim:#9aa5b2;"
    "--paper:#14181d;--panel:#1d232a;--rule:#323a44;--good:#5fce98;--near:#e6b450;--bad:#ff8a8f;"
    "--open:#7db7f5}}\n"
    "body{max-width:48rem;margin:0 auto;padding:2rem 1rem;background:var(--paper);color:var(--ink);"
    "font:1rem/1.55 system-ui,sans-serif;font-variant-numeric:tabular-nums;"
    "overflow-wrap:anywhere}\n"
    "h1{font-size:1.7rem;line-height:1.25;margin:0}\n"
    "h2{font-size:1.15rem;margin:2.2rem 0 .7rem;break-after:avoid}\n"
    "p{margin:.3rem 0}header p,small,dt,th,a{color:var(--dim)}\n"
    "code,ol{font:.875rem/1.6 ui-monospace,Menlo,Consolas,monospace}\n"
    "dl{display:grid;grid-template-columns:fit-content(45%) 1fr;margin:.4rem 0 0}\n"
    "dt,dd{margin:0;padding:.1rem 0}dt{padding-right:1.2rem}dd small{display:block}\n"
    ".results>*{padding-block:.4rem;border-top:1px solid var(--rule)}.results dd{font-weight:600}"
    "dd small{font-weight:400}\n"
    "article{--tone:var(--open);margin:.6rem 0;padding:.65rem .9rem;background:var(--panel);"
    "border-left:4px solid var(--tone);border-radius:4px;break-inside:avoid}\n"
    ".holds,.proved{--tone:var(--good)}.truncated,.carried{--tone:var(--near)}"
    ".wrong,.refuted{--tone:var(--bad)}\n"
    "article b{color:var(--tone)}article a{float:right;font-size:.85rem}"
    "article>code{display:block}\n"
    ".table{overflow-x:auto;margin:1.8rem 0}table{border-collapse:collapse;overflow-wrap:normal}\n"
    "caption{text-align:left;font-weight:600;padding-bottom:.4rem}\n"
    "th,td{padding:.25rem .7rem;text-align:left;border-bottom:1px solid var(--rule)}"
    "th{font-size:.875rem;border-color:var(--dim)}.number{text-align:right}"
    "td.number{white-space:nowrap}\n"
    "figure{margin:1rem 0;break-inside:avoid}svg{display:block;width:100%;height:auto}"
    "svg+svg{display:none}\n"
    "@media screen and (max-width:34rem){svg{display:none}svg+svg{display:block}"
    ".results{display:block}.results dt{padding-bottom:0}.results dd{border:0;padding-top:0}}\n"
    "ol{margin:0;padding:.8rem .8rem .8rem 3.4rem;background:var(--panel);border-radius:4px}\n"
    "li{white-space:pre-wrap;min-height:1.6em}li::marker{color:var(--dim);"
    "content:counter(list-item) '  '}li:target{background:var(--rule)}\n"
    "@media print{body{max-width:none;padding:0;font-size:10pt}.table{overflow:visible}}\n";

static void open_page(xo_writer *writer) {
    const xo_request *request = writer->request;
    const char *title = request->operand ? request->operand : request->command->name;
    const char *slash = request->command->takes_expression ? NULL : strrchr(title, '/');
    title = slash ? slash + 1 : strcmp(title, "-") == 0 ? "Report" : title;
    xo_text *out = &writer->page->text;
    xo_text_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    xo_markup_add(out, "<title>", title, "</title>\n");
    xo_text_format(out, "<style>\n%s</style>\n</head>\n<body>\n", STYLE);
    xo_markup_add(out, "<header><h1>", title, "</h1>\n");
    xo_text_add(out, "<p>Computed by exactodds. Each value is exact, or correctly rounded from "
                     "proven bounds.</p></header>\n<main>\n");
}

static void write_pair(xo_text *out, const char *term, const char *text) {
    if (text) {
        xo_markup_add(out, "<dt>", term, "</dt>");
        xo_markup_add(out, "<dd>", text, "</dd>\n");
    }
}

static void write_value(xo_writer *writer, const char *term, const xo_result *result) {
    xo_text *out = &writer->page->text;
    xo_wording wording = xo_wording_of(result, writer->request->goal.exact);
    xo_markup_add(out, "<dt>", term, "</dt>");
    xo_markup_add(out, wording.rounded ? "<dd>≈&nbsp;" : "<dd>", xo_text_string(&wording.decimal),
                  "");
    if (wording.fraction.length > 0) {
        xo_markup_add(out, "<small>exactly ", wording.fraction.bytes, "</small>");
    }
    if (result->problem) {
        xo_markup_add(out, "<small>", result->problem->message, "</small>");
    }
    for (size_t i = 0; writer->request->explain && i < result->methods.count; i++) {
        xo_markup_add(out, "<small>by ", result->methods.items[i]->name, "; error: ");
        xo_markup_add(out, "", result->methods.items[i]->bound, "</small>");
    }
    xo_text_add(out, "</dd>\n");
    xo_wording_clear(&wording);
}

static void write_results(xo_writer *writer, const xo_report *fresh) {
    bool any = false;
    for (size_t i = 0; i < fresh->results.count; i++) {
        const xo_result *result = &fresh->results.items[i];
        if (!result->tabled) {
            xo_text_add(&writer->page->text,
                        any ? "" : "<h2>Results</h2>\n<dl class=\"results\">\n");
            write_value(writer, result->name, result);
            any = true;
        }
    }
    xo_text_add(&writer->page->text, any ? "</dl>\n" : "");
}

static void open_card(xo_text *out, const char *verdict, int line, const char *statement) {
    xo_text_format(out, "<article class=\"%s\"><a href=\"#line-%d\">line %d</a><b>%s</b>\n",
                   verdict, line, line, verdict);
    xo_markup_add(out, "<code>", statement, "</code>\n<dl>\n");
}

static void write_claim(xo_writer *writer, const xo_claim *claim) {
    xo_text *out = &writer->page->text;
    open_card(out, xo_verdict_name(claim->verdict), claim->line, claim->expression);
    write_pair(out, "printed", claim->printed);
    if (claim->right) {
        xo_markup_add(out, "<dt>should be</dt><dd><strong>", claim->right, "</strong></dd>\n");
    }
    if (claim->value.kind != XO_RESULT_TRUTH) {
        write_value(writer, "true value", &claim->value);
    }
    write_pair(out, "why", claim->why);
    xo_text_add(out, "</dl></article>\n");
}

static void write_theorem(xo_text *out, const xo_theorem *theorem) {
    const xo_proof *proof = &theorem->proof;
    open_card(out, xo_proof_verdict_name(proof->verdict), theorem->line, theorem->statement);
    for (size_t i = 0; i < proof->lines.count; i++) {
        const xo_proof_line *line = &proof->lines.items[i];
        xo_text_format(out, "<dt style=\"padding-left:%dem\"", line->depth);
        xo_markup_add(out, ">", line->label, "</dt>");
        xo_markup_add(out, "<dd>", line->text, "</dd>\n");
    }
    if (proof->verdict == XO_REFUTED) {
        xo_text values = {0};
        xo_word_counterexample(&values, proof);
        write_pair(out, "fails at", values.bytes);
        xo_text_clear(&values);
    }
    write_pair(out, "because", theorem->problem ? theorem->problem->message : NULL);
    xo_text_add(out, "</dl></article>\n");
}

static void write_entries(xo_writer *writer, const xo_report *fresh) {
    xo_text *out = &writer->page->text;
    write_results(writer, fresh);
    size_t holding = 0;
    for (size_t i = 0; i < fresh->claims.count; i++) {
        holding += fresh->claims.items[i].verdict == XO_HOLDS;
    }
    if (fresh->claims.count > 0) {
        xo_text_format(out, "<h2>Claims <small>%zu of %zu hold%s</small></h2>\n", holding,
                       fresh->claims.count, holding == 1 ? "s" : "");
    }
    for (size_t i = 0; i < fresh->claims.count; i++) {
        write_claim(writer, &fresh->claims.items[i]);
    }
    for (size_t i = 0; i < fresh->theorems.count; i++) {
        xo_text_add(out, i == 0 ? "<h2>Proofs</h2>\n" : "");
        write_theorem(out, &fresh->theorems.items[i]);
    }
}

static void write_head(xo_writer *writer, const xo_table *table) {
    xo_text *out = &writer->page->text;
    xo_text_add(out, "<div class=\"table\"><table>\n");
    if (table->title) {
        xo_markup_add(out, "<caption>", table->title, "</caption>\n");
    }
    xo_text_add(out, "<thead><tr>");
    for (size_t c = 0; c < table->columns.count; c++) {
        const bool numeric = xo_column_has_number(table, c);
        xo_markup_add(out, numeric ? "<th class=\"number\">" : "<th>", table->columns.items[c].name,
                      "</th>");
    }
    xo_text_add(out, "</tr></thead>\n<tbody>\n");
}

static void write_rows(xo_writer *writer, const xo_table *table) {
    xo_text *out = &writer->page->text;
    const size_t columns = table->columns.count;
    for (size_t i = 0; i < table->cells.count; i++) {
        const xo_result *cell = &table->cells.items[i];
        char *text = xo_cell_wording(cell, table->columns.items[i % columns].percent);
        xo_text_add(out, i % columns == 0 ? "<tr>" : "");
        xo_markup_add(out, cell->kind == XO_RESULT_NUMBER ? "<td class=\"number\">" : "<td>", text,
                      (i + 1) % columns == 0 ? "</td></tr>\n" : "</td>");
        xo_free(text);
    }
}

static void write_foot(xo_writer *writer) {
    xo_text_add(&writer->page->text, "</tbody></table></div>\n");
}

static void write_sheet(xo_writer *writer, const char *sheet) {
    xo_text *out = &writer->page->text;
    xo_text_add(out, "<h2>Sheet</h2>\n");
    for (size_t i = 0; i < writer->request->given.count; i++) {
        const xo_given_option *given = &writer->request->given.items[i];
        if (strcmp(given->option->name, "set") == 0) {
            xo_markup_add(out, "<p>Run with <code>", given->value, "</code></p>\n");
        }
    }
    xo_text_add(out, "<ol>\n");
    for (int number = 1; *sheet; number++) {
        const size_t length = strcspn(sheet, "\n");
        char *line = xo_string_slice(sheet, length);
        xo_text_format(out, "<li id=\"line-%d\"", number);
        xo_markup_add(out, ">", line, "</li>\n");
        xo_free(line);
        sheet += length + (sheet[length] == '\n');
    }
    xo_text_add(out, "</ol>\n");
}

static void close_page(xo_writer *writer) {
    const xo_report *report = writer->report;
    xo_text *out = &writer->page->text;
    for (size_t i = 0; i < report->plots.count; i++) {
        xo_text_add(out, i == 0 ? "<h2>Plots</h2>\n<figure>\n" : "<figure>\n");
        xo_svg_write_plot(out, &report->plots.items[i], WIDE_PLOT, 0);
        xo_svg_write_plot(out, &report->plots.items[i], NARROW_PLOT, 0);
        xo_text_add(out, "</figure>\n");
    }
    for (size_t i = 0; i < report->problems.count; i++) {
        xo_markup_add(out, "<p>Some values are not settled: ", report->problems.items[i].message,
                      ".</p>\n");
    }
    if (report->sheet) {
        write_sheet(writer, report->sheet);
    }
    xo_text_add(out, "</main>\n</body>\n</html>\n");
}

const xo_format xo_html_format = {.name = "html",
                                  .ending = ".html",
                                  .draws_plots = true,
                                  .open = open_page,
                                  .entries = write_entries,
                                  .head = write_head,
                                  .rows = write_rows,
                                  .foot = write_foot,
                                  .close = close_page};

/* The report as one HTML page that needs no scripts, fonts or pictures from outside, and its plots
 * as SVG, within that page or alone. */
#include "exact/unicode.h"
#include "report/format.h"
#include "report/plot.h"
#include "report/typeset.h"

#include <math.h>

/* SVG */

/* In pixels. LETTER is a generous width for one terminal column of lettering. */
enum { WIDTH = 720, LETTER = 7, LINE = 20, PAD = 10, KEY = 34, FOOT = 52, WIDEST_BAR = 36 };

static const struct {
    const char *colour; /* each shows on white and on near-black */
    const char *dashes;
} PENS[XO_MOST_PLOT_SERIES] = {
    {"#2f7fd8", "none"}, {"#dd6b14", "8 5"}, {"#1d9c6c", "1 5"},         {"#c453a8", "10 5 1 5"},
    {"#8b6fe0", "16 5"}, {"#b08f00", "4 4"}, {"#de4b57", "8 5 1 5 1 5"}, {"#7d8794", "4 10"},
};

static const char *entity_for(int32_t code) {
    switch (code) {
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '&':
        return "&amp;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    default:
        return xo_is_control(code) && code != '\t' ? "�" : NULL;
    }
}

/* Adds `before`, the user's text as text, and `after`. Safe in a quoted attribute too. */
static void add_markup(xo_text *out, const char *before, const char *text, const char *after) {
    xo_text_add(out, before);
    while (*text) {
        const xo_character character = xo_character_at(text);
        const char *entity = entity_for(character.code);
        xo_text_append(out, entity ? entity : text, entity ? strlen(entity) : character.length);
        text += character.length;
    }
    xo_text_add(out, after);
}

/* The rectangle between the ends of the axes. */
typedef struct {
    double left;
    double bottom;
    double width;
    double height;
    double bar; /* the width of the bars of one point together; 0 for lines */
} frame;

static int area_height(int width) {
    return width / 4 + 6 * LINE;
}

static int plot_height(const xo_plot *plot, int width) {
    return (int)plot->points.columns.count * LINE + area_height(width) + FOOT;
}

static frame frame_of(const xo_plot *plot, int width) {
    frame f = {.left = fmin(width / 2.0, xo_axis_label_length(&plot->up) * LETTER + 2 * PAD),
               .bottom = plot_height(plot, width) - FOOT,
               .height = area_height(width)};
    f.width = width - f.left -
              fmin(width / 4.0, xo_axis_label_length(&plot->across) * LETTER / 2.0 + PAD);
    if (plot->bars) {
        f.bar = WIDEST_BAR;
        for (size_t i = 1; i < xo_plot_length(plot); i++) {
            const double gap = xo_plot_place(plot, i, 0) - xo_plot_place(plot, i - 1, 0);
            f.bar = fmin(f.bar, fmax(1, gap * f.width * 0.75));
        }
        f.left += f.bar / 2;
        f.width -= f.bar;
    }
    return f;
}

static void write_axes(xo_text *out, const xo_plot *plot, const frame *f) {
    const double left = f->left - f->bar / 2;
    const char *const rule = "stroke=\"currentColor\" stroke-opacity";
    for (size_t i = 0; i < plot->up.ticks.count; i++) {
        const xo_tick *tick = &plot->up.ticks.items[i];
        const double y = f->bottom - tick->place * f->height;
        xo_text_format(out, "<path d=\"M%.1f %.1fh%.1f\" %s=\".13\"/>", left, y, f->width + f->bar,
                       rule);
        xo_text_format(out, "<text x=\"%.1f\" y=\"%.1f\" dy=\"4\" text-anchor=\"end\">%s</text>\n",
                       left - LETTER, y, tick->label);
    }
    const double room = f->width / (double)(plot->across.ticks.count - 1);
    const size_t every = (size_t)ceil((xo_axis_label_length(&plot->across) + 1) * LETTER / room);
    for (size_t i = 0; i < plot->across.ticks.count; i++) {
        const xo_tick *tick = &plot->across.ticks.items[i];
        const double x = f->left + tick->place * f->width;
        xo_text_format(out, "<path d=\"M%.1f %.1fv%.1f\" %s=\".13\"/>", x, f->bottom + 4,
                       -f->height - 4, rule);
        if (i % every == 0) {
            xo_text_format(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"middle\">%s</text>\n", x,
                           f->bottom + LINE, tick->label);
        }
    }
    xo_text_format(out, "<path d=\"M%.1f %.1fV%.1fh%.1f\" fill=\"none\" %s=\".55\"/>\n", left,
                   f->bottom - f->height, f->bottom, f->width + f->bar, rule);
    xo_text_format(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"middle\" font-size=\"13\"",
                   f->left + f->width / 2, f->bottom + 2 * LINE);
    add_markup(out, ">", plot->points.columns.items[0].name, "</text>\n");
}

static void write_legend(xo_text *out, const xo_plot *plot, size_t series, int width) {
    const char *name = plot->points.columns.items[series + 1].name;
    const int room = width - 2 * PAD - KEY;
    xo_text_format(out, "<text x=\"%d\" y=\"%zu\" font-size=\"13\"", PAD + KEY,
                   (series + 1) * LINE);
    if (xo_page_measure(name) * LETTER > room + room / 8) {
        xo_text_format(out, " textLength=\"%d\" lengthAdjust=\"spacingAndGlyphs\"", room);
    }
    add_markup(out, ">", name, "</text>\n");
}

/* The path starts with the series' key in the legend. A lone point is the round cap of "h0". */
static void write_series(xo_text *out, const xo_plot *plot, size_t series, const frame *f) {
    const double bar = f->bar / (double)(plot->points.columns.count - 1);
    const size_t key = (series + 1) * LINE - 4;
    if (plot->bars) {
        xo_text_format(out, "<path fill=\"%s\" d=\"M%d %zum0-5h24v10h-24z", PENS[series].colour,
                       PAD, key);
    } else {
        xo_text_format(
            out,
            "<path fill=\"none\" stroke=\"%s\" stroke-dasharray=\"%s\" stroke-width=\"2.2\" "
            "stroke-linecap=\"round\" stroke-linejoin=\"round\" d=\"M%d %zuh26",
            PENS[series].colour, PENS[series].dashes, PAD, key);
    }
    bool joined = false;
    for (size_t i = 0; i < xo_plot_length(plot); i++) {
        const double x = f->left + xo_plot_place(plot, i, 0) * f->width;
        const double y = f->bottom - xo_plot_place(plot, i, series + 1) * f->height;
        if (!isnan(y) && plot->bars) {
            xo_text_format(out, "M%.2f %.1fV%.1fh%.2fV%.1fz", x - f->bar / 2 + bar * (double)series,
                           y, f->bottom - plot->up.zero * f->height, bar, y);
        } else if (!isnan(y)) {
            xo_text_format(out, joined ? "L%.1f %.1f" : "M%.1f %.1fh0", x, y);
        }
        joined = !isnan(y);
    }
    xo_text_add(out, "\"/>\n");
}

/* One svg element, with its lettering in the current colour. */
static void write_plot(xo_text *out, const xo_plot *plot, int width, int top) {
    const int height = plot_height(plot, width);
    const frame f = frame_of(plot, width);
    xo_text_format(out,
                   "<svg role=\"img\" y=\"%d\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
                   "font-family=\"system-ui, sans-serif\" font-size=\"12\" fill=\"currentColor\">",
                   top, width, height, width, height);
    add_markup(out, "<title>", plot->points.title, "</title>\n");
    write_axes(out, plot, &f);
    for (size_t i = 0; i + 1 < plot->points.columns.count; i++) {
        write_series(out, plot, i, &f);
        write_legend(out, plot, i, width);
    }
    xo_text_add(out, "</svg>\n");
}

static void write_document(xo_writer *writer) {
    const xo_report *report = writer->report;
    xo_text *out = &writer->page->text;
    xo_text plots = {0};
    int height = 0;
    for (size_t i = 0; i < report->plots.count; i++) {
        write_plot(&plots, &report->plots.items[i], WIDTH, height);
        height += plot_height(&report->plots.items[i], WIDTH) + PAD;
    }
    if (height > 0) {
        xo_text_format(out,
                       "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                       "viewBox=\"0 0 %d %d\" color=\"#1d232b\">\n"
                       "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n",
                       WIDTH, height, WIDTH, height, plots.bytes);
    }
    xo_text_clear(&plots);
}

const xo_format xo_svg_format = {.name = "svg",
                                 .ending = ".svg",
                                 .draws_plots = true,
                                 .needs_plot = true,
                                 .omits_methods = true,
                                 .close = write_document};

/* HTML */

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
    ".holds,.consistent,.proved{--tone:var(--good)}.truncated,.carried{--tone:var(--near)}"
    ".wrong,.refuted{--tone:var(--bad)}\n"
    "article b{color:var(--tone)}article a{float:right;font-size:.85rem}"
    "article>code{display:block}\n"
    ".table{overflow-x:auto;margin:1.8rem 0}table{border-collapse:collapse;overflow-wrap:normal}\n"
    "caption{text-align:left;font-weight:600;padding-bottom:.4rem}\n"
    "th,td{padding:.25rem .7rem;text-align:left;border-bottom:1px solid var(--rule)}"
    "th{font-size:.875rem;border-color:var(--dim)}.number{text-align:right}"
    "td.number{white-space:nowrap}\n"
    ".chart{width:100%;max-width:34rem;table-layout:fixed}.chart :is(th,td){padding:0;border:0;"
    "text-align:center;font-size:min(.8rem,2.7vw);line-height:1.1}.chart td{height:min(2.4rem,7vw);"
    "border:1px solid "
    "var(--paper);background:var(--panel);color:var(--dim);print-color-adjust:exact}"
    ".chart .played{background:var(--good);color:var(--paper)}"
    ".chart .mixed{background:var(--near);color:var(--paper)}\n"
    ".formula{font:1.1em/1.4 'STIX Two Text',Cambria,Georgia,serif}.formula i{font-size:0}"
    ".over{display:inline-grid;vertical-align:middle;text-align:center}"
    ".over>span+span{border-top:1px solid}\n"
    "figure{margin:1rem 0;break-inside:avoid}svg{display:block;width:100%;height:auto}"
    "svg+svg{display:none}\n"
    "@media screen and (max-width:34rem){svg{display:none}svg+svg{display:block}"
    ".results{display:block}.results dt{padding-bottom:0}.results dd{border:0;padding-top:0}}\n"
    "ol{margin:0;padding:.8rem .8rem .8rem 3.4rem;background:var(--panel);border-radius:4px}\n"
    "li{white-space:pre-wrap;min-height:1.6em}li::marker{color:var(--dim);"
    "content:counter(list-item) '  '}li:target{background:var(--rule)}\n"
    "@media print{body{max-width:none;padding:0;font-size:10pt}.table{overflow:visible}}\n";

/* The product's own words, between two pieces of markup. */
#define SAY(before, after, ...)                                                                    \
    add_markup(&writer->page->text, before, xo_say(writer->page->language, __VA_ARGS__).text, after)

static void open_page(xo_writer *writer) {
    const char *title = writer->options->title;
    xo_text *out = &writer->page->text;
    xo_text_format(out,
                   "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
                   writer->page->language ? writer->page->language->name : "en");
    add_markup(out, "<title>", title, "</title>\n");
    xo_text_format(out, "<style>\n%s</style>\n</head>\n<body>\n", STYLE);
    add_markup(out, "<header><h1>", title, "</h1>\n");
    SAY("<p>", "</p></header>\n<main>\n",
        "Computed by exactodds. Each value is exact, or correctly rounded from proven bounds.");
}

static void write_pair(xo_writer *writer, const char *term, const char *text) {
    if (text) {
        SAY("<dt>", "</dt>", "%s", term);
        add_markup(&writer->page->text, "<dd>", text, "</dd>\n");
    }
}

static void write_asides(xo_text *out, const xo_result *result) {
    for (size_t i = 0; i <= result->items.count; i++) {
        xo_text aside = {0};
        xo_word_aside(&aside, i < result->items.count ? &result->items.items[i] : result);
        if (aside.length > 0) {
            xo_text_format(out, i < result->items.count ? "<small>[%zu] " : "<small>", i);
            add_markup(out, "", aside.bytes, "</small>");
        }
        xo_text_clear(&aside);
    }
}

static void add_name(xo_text *out, const char *name) {
    add_markup(out, "<var>", name, "</var>");
}

/* `wording` starts with the text of a formula. A hidden slash keeps a copied fraction readable. */
static void add_result(xo_text *out, const xo_result *result, const char *wording) {
    static const xo_typesetting MATH = {{"<span class=\"over\"><span><i>(</i>",
                                         "<i>) / (</i></span><span>", "<i>)</i></span></span>"},
                                        {"<sup><i>^</i>", "</sup>"},
                                        "<i>*</i>&#8202;",
                                        "−",
                                        " ",
                                        add_name};
    bool formulas = result->kind == XO_RESULT_FORMULA;
    for (size_t i = 0; i < result->items.count; i++) {
        formulas |= result->items.items[i].kind == XO_RESULT_FORMULA;
    }
    if (!formulas) {
        add_markup(out, "", wording, "");
    } else if (result->kind == XO_RESULT_FORMULA) {
        xo_text_add(out, "<span class=\"formula\">");
        xo_typeset(out, result->text, &MATH);
        add_markup(out, "</span>", wording + strlen(result->text), "");
    }
    for (size_t i = 0; formulas && i < result->items.count; i++) {
        char *item = xo_cell_wording(&result->items.items[i], false);
        xo_text_add(out, i > 0 ? ", " : "[");
        add_result(out, &result->items.items[i], item);
        xo_text_add(out, i + 1 < result->items.count ? "" : "]");
        xo_free(item);
    }
}

static void write_value(xo_writer *writer, const char *term, const xo_result *result) {
    xo_text *out = &writer->page->text;
    xo_wording wording = xo_wording_of(result, writer->options->exact);
    add_markup(out, "<dt>", term, "</dt>");
    xo_text_add(out, wording.rounded ? "<dd>≈&nbsp;" : "<dd>");
    add_result(out, result, xo_text_string(&wording.decimal));
    if (wording.fraction.length > 0) {
        SAY("<small>", " ", "exactly");
        add_markup(out, "", wording.fraction.bytes, "</small>");
    }
    write_asides(out, result);
    if (result->problem) {
        add_markup(out, "<small>", result->problem->message, "</small>");
    }
    for (size_t i = 0; writer->options->explain && i < result->methods.count; i++) {
        add_markup(out, "<small>by ", result->methods.items[i]->name, "; error: ");
        add_markup(out, "", result->methods.items[i]->bound, "</small>");
    }
    xo_text_add(out, "</dd>\n");
    xo_wording_clear(&wording);
}

static void write_results(xo_writer *writer, const xo_report *fresh) {
    bool any = false;
    for (size_t i = 0; i < fresh->results.count; i++) {
        const xo_result *result = &fresh->results.items[i];
        if (!result->tabled) {
            if (!any) {
                SAY("<h2>", "</h2>\n<dl class=\"results\">\n", "Results");
            }
            write_value(writer, result->name, result);
            any = true;
        }
    }
    xo_text_add(&writer->page->text, any ? "</dl>\n" : "");
}

static void open_card(xo_writer *writer, const char *verdict, int line, const char *statement) {
    xo_text *out = &writer->page->text;
    xo_text_format(out, "<article class=\"%s\"><a href=\"#line-%d\">", verdict, line);
    SAY("", "</a>", "line %d", line);
    SAY("<b>", "</b>\n", "%s", verdict);
    add_markup(out, "<code>", statement, "</code>\n<dl>\n");
}

static void write_claim(xo_writer *writer, const xo_claim *claim) {
    xo_text *out = &writer->page->text;
    open_card(writer, xo_verdict_name(claim->verdict), claim->line, claim->expression);
    write_pair(writer, "printed", claim->printed);
    if (claim->right) {
        SAY("<dt>", "</dt>", "should be");
        add_markup(out, "<dd><strong>", claim->right, "</strong></dd>\n");
    }
    if (claim->value.kind != XO_RESULT_TRUTH) {
        write_value(writer, xo_say(writer->page->language, "true value").text, &claim->value);
    }
    write_pair(writer, "why", claim->why);
    write_pair(writer, "a guess", claim->guess);
    write_pair(writer, "note", claim->note);
    xo_text_add(out, "</dl></article>\n");
}

static void write_theorem(xo_writer *writer, const xo_theorem *theorem) {
    xo_text *out = &writer->page->text;
    const xo_proof *proof = &theorem->proof;
    open_card(writer, xo_proof_verdict_name(proof->verdict), theorem->line, theorem->statement);
    for (size_t i = 0; i < proof->lines.count; i++) {
        const xo_proof_line *line = &proof->lines.items[i];
        xo_text_format(out, "<dt style=\"padding-left:%dem\"", line->depth);
        SAY(">", "</dt>", "%s", line->label);
        add_markup(out, "<dd>", line->text, "</dd>\n");
    }
    if (proof->verdict == XO_REFUTED) {
        xo_text values = {0};
        xo_word_counterexample(&values, proof);
        write_pair(writer, "fails at", values.bytes);
        xo_text_clear(&values);
    }
    write_pair(writer, "because", theorem->problem ? theorem->problem->message : NULL);
    xo_text_add(out, "</dl></article>\n");
}

static void write_entries(xo_writer *writer, const xo_report *fresh) {
    write_results(writer, fresh);
    size_t holding = 0;
    for (size_t i = 0; i < fresh->claims.count; i++) {
        holding += fresh->claims.items[i].verdict == XO_HOLDS;
    }
    if (fresh->claims.count > 0) {
        SAY("<h2>", " ", "Claims");
        SAY("<small>", "</small></h2>\n", "%zu of %zu hold%s", holding, fresh->claims.count,
            holding == 1 ? "s" : "");
    }
    for (size_t i = 0; i < fresh->claims.count; i++) {
        write_claim(writer, &fresh->claims.items[i]);
    }
    for (size_t i = 0; i < fresh->theorems.count; i++) {
        if (i == 0) {
            SAY("<h2>", "</h2>\n", "Proofs");
        }
        write_theorem(writer, &fresh->theorems.items[i]);
    }
}

static void write_head(xo_writer *writer, const xo_table *table) {
    xo_text *out = &writer->page->text;
    xo_text_format(out, "<div class=\"table\"><table%s>\n", table->chart ? " class=\"chart\"" : "");
    if (table->title) {
        add_markup(out, "<caption>", table->title, "</caption>\n");
    }
    xo_text_add(out, "<thead><tr>");
    for (size_t c = 0; c < table->columns.count; c++) {
        const bool numeric = xo_column_has_number(table, c);
        add_markup(out, numeric ? "<th class=\"number\">" : "<th>", table->columns.items[c].name,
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
        xo_text_add(out, cell->kind == XO_RESULT_NUMBER ? "<td class=\"number\">"
                         : !table->chart || strcmp(text, XO_NOT_CHARTED) == 0 ? "<td>"
                         : strchr(text, '%') ? "<td class=\"mixed\">"
                                             : "<td class=\"played\">");
        add_result(out, cell, text);
        xo_text_add(out, (i + 1) % columns == 0 ? "</td></tr>\n" : "</td>");
        xo_free(text);
    }
}

static void write_foot(xo_writer *writer) {
    xo_text_add(&writer->page->text, "</tbody></table></div>\n");
}

static void write_sheet(xo_writer *writer, const char *sheet) {
    xo_text *out = &writer->page->text;
    SAY("<h2 class=\"sheet\">", "</h2>\n", "Sheet");
    for (size_t i = 0; i < writer->options->setting_count; i++) {
        add_markup(out, "<p>Run with <code>", writer->options->settings[i], "</code></p>\n");
    }
    xo_text_add(out, "<ol>\n");
    for (int number = 1; *sheet; number++) {
        const size_t length = strcspn(sheet, "\n");
        char *line = xo_string_slice(sheet, length);
        xo_text_format(out, "<li id=\"line-%d\"", number);
        add_markup(out, ">", line, "</li>\n");
        xo_free(line);
        sheet += length + (sheet[length] == '\n');
    }
    xo_text_add(out, "</ol>\n");
}

static void close_page(xo_writer *writer) {
    const xo_report *report = writer->report;
    xo_text *out = &writer->page->text;
    for (size_t i = 0; i < report->plots.count; i++) {
        if (i == 0) {
            SAY("<h2>", "</h2>\n", "Plots");
        }
        xo_text_add(out, "<figure>\n");
        write_plot(out, &report->plots.items[i], WIDE_PLOT, 0);
        write_plot(out, &report->plots.items[i], NARROW_PLOT, 0);
        xo_text_add(out, "</figure>\n");
    }
    for (size_t i = 0; i < report->problems.count; i++) {
        SAY("<p>", ": ", "Some values are not settled");
        add_markup(out, "", report->problems.items[i].message, ".</p>\n");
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

/* The report as text for a terminal. */
#include "report/listing.h"
#include "report/plot.h"

#include <math.h>

enum { INDENT = 2, GAP = 2 };

/* It lasts to the end of the expression. */
#define SAY(words) xo_say(page->language, "%s", words).text

/* Results: `name = 3/10 = 0.3`, with a row for each item of a long list. */

enum { MOST_ALIGNED_NAME = 32, SIGN_WIDTH = 3 };

static bool fits_one_line(const xo_result *list, const xo_wording *wording, int room) {
    for (size_t i = 0; i < list->items.count; i++) {
        const xo_result *item = &list->items.items[i];
        if (item->kind == XO_RESULT_LIST || item->range || item->conditions.count > 0) {
            return false;
        }
    }
    room -= SIGN_WIDTH + xo_page_measure(xo_text_string(&wording->decimal));
    if (wording->fraction.length > 0) {
        room -= SIGN_WIDTH + xo_page_measure(wording->fraction.bytes);
    }
    return list->items.count == 0 || (room >= 0 && !wording->open);
}

static void write_answer(xo_page *page, const xo_wording *wording, bool remark) {
    if (wording->fraction.length > 0) {
        xo_page_add(page, XO_PLAIN, page->column > 0 ? " = " : "");
        xo_page_add(page, XO_PLAIN, xo_text_string(&wording->fraction));
    }
    if (page->column > 0) {
        xo_page_add(page, XO_PLAIN,
                    remark             ? "   "
                    : wording->open    ? " is "
                    : wording->rounded ? " ≈ "
                                       : " = ");
    } else if (wording->rounded) {
        xo_page_add(page, XO_PLAIN, "≈ ");
    }
    xo_page_add(page, wording->open ? XO_YELLOW : XO_BOLD, xo_text_string(&wording->decimal));
    xo_page_end_line(page);
}

/* Rows of one length that hold no lists and begin with a name, as those of a policy do. */
static bool is_matrix(const xo_result *list) {
    bool table = true;
    for (size_t i = 0; table && i < list->items.count; i++) {
        const xo_result *row = &list->items.items[i];
        table = row->kind == XO_RESULT_LIST && row->items.count > 1 &&
                row->items.count == list->items.items[0].items.count &&
                row->items.items[0].kind == XO_RESULT_TEXT;
        for (size_t j = 0; table && j < row->items.count; j++) {
            table = row->items.items[j].kind != XO_RESULT_LIST && !row->items.items[j].range;
        }
    }
    return table;
}

/* The decimal comes first, so that a column can be read down. */
static xo_text cell_text(const xo_result *cell, bool exact) {
    xo_wording wording = xo_wording_of(cell, exact);
    xo_text text = {0};
    xo_text_format(&text, "%s%s",
                   cell->kind != XO_RESULT_NUMBER || wording.open ? ""
                   : wording.rounded                              ? "≈ "
                                                                  : "= ",
                   xo_text_string(&wording.decimal));
    if (wording.fraction.length > 0) {
        xo_text_format(&text, " (%s)", wording.fraction.bytes);
    }
    xo_wording_clear(&wording);
    return text;
}

static void write_matrix(xo_page *page, const xo_result *list, bool exact, int indent) {
    const size_t columns = list->items.items[0].items.count;
    const size_t count = list->items.count * columns;
    xo_text *cells = XO_NEW(xo_text, count);
    int *widths = XO_NEW(int, columns);
    for (size_t i = 0; i < count; i++) {
        cells[i] = cell_text(&list->items.items[i / columns].items.items[i % columns], exact);
        const int width = xo_page_measure(xo_text_string(&cells[i]));
        widths[i % columns] = FLINT_MAX(widths[i % columns], width);
    }
    for (size_t first = 0; first < count; first += columns) {
        int column = indent;
        for (size_t j = 0; j < columns; j++) {
            xo_page_pad(page, column);
            xo_page_add(page, j > 0 ? XO_BOLD : XO_PLAIN, xo_text_string(&cells[first + j]));
            xo_text_clear(&cells[first + j]);
            column += widths[j] + INDENT;
        }
        xo_page_end_line(page);
    }
    xo_free(cells);
    xo_free(widths);
}

static void write_value(xo_page *page, const xo_result *result, bool exact, int sign_column,
                        int indent);

static void write_items(xo_page *page, const xo_result *list, bool exact, int indent) {
    const int index_width = snprintf(NULL, 0, "[%zu]", list->items.count - 1);
    for (size_t i = 0; i < list->items.count; i++) {
        xo_page_pad(page, indent + index_width - snprintf(NULL, 0, "[%zu]", i));
        xo_page_format(page, XO_DIM, "[%zu]", i);
        write_value(page, &list->items.items[i], exact, 0, indent + INDENT);
    }
}

/* A line under a value or a claim, unless the text is empty. It clears the text. */
static void write_aside(xo_page *page, int column, xo_text *text) {
    if (text->length > 0) {
        xo_page_pad(page, column);
        xo_page_add(page, XO_DIM, "└ ");
        xo_page_add(page, XO_PLAIN,
                    text->length < XO_MESSAGE_BYTES ? SAY(text->bytes) : text->bytes);
        xo_page_end_line(page);
    }
    xo_text_clear(text);
}

/* Goes on from the name, if there is one, that is already on the line. */
static void write_value(xo_page *page, const xo_result *result, bool exact, int sign_column,
                        int indent) {
    xo_wording wording = xo_wording_of(result, exact);
    xo_text aside = {0};
    xo_word_aside(&aside, result);
    const bool one_line =
        result->kind != XO_RESULT_LIST ||
        fits_one_line(result, &wording, page->width - FLINT_MAX(sign_column, page->column));
    if (one_line) {
        xo_page_pad(page, sign_column);
        write_answer(page, &wording, result->remark);
    }
    xo_wording_clear(&wording);
    if (!one_line) {
        if (aside.length > 0) {
            xo_page_format(page, XO_PLAIN, page->column > 0 ? ", %s" : "%s", aside.bytes);
            xo_text_clear(&aside);
        }
        if (page->column > 0) {
            xo_page_add(page, XO_PLAIN, ":");
            xo_page_end_line(page);
        }
        (is_matrix(result) ? write_matrix : write_items)(page, result, exact, indent);
    }
    write_aside(page, indent, &aside);
}

static void write_results(xo_page *page, const xo_report *report,
                          const xo_report_options *options) {
    const bool named = !options->bare_answer || report->results.count > 1;
    int sign_column = 0;
    for (size_t i = 0; named && i < report->results.count; i++) {
        const int width = xo_page_measure(report->results.items[i].name);
        if (width <= MOST_ALIGNED_NAME && !report->results.items[i].tabled) {
            sign_column = FLINT_MAX(sign_column, width);
        }
    }
    bool started = false;
    for (size_t i = 0; i < report->results.count; i++) {
        const xo_result *result = &report->results.items[i];
        if (!result->tabled) {
            if (!started) {
                xo_page_start_part(page);
                started = true;
            }
            xo_page_add(page, XO_PLAIN, named ? result->name : "");
            write_value(page, result, options->exact, sign_column, named ? INDENT : 0);
        }
    }
}

/* Tables: text to the left, and numbers aligned on the point. The first batch fixes the columns; a
 * wider cell after it pushes the rest of its row to the right. */

/* In terminal columns. */
typedef struct {
    int start;
    int width;
    int before_point; /* the most that a number takes; both are 0 in a column with no number */
    int from_point;
} column_layout;

typedef struct {
    column_layout *columns; /* of the table that is being written */
} text_state;

static int before_point(const char *number) {
    return (int)strspn(number, "-0123456789");
}

static void lay_out_columns(column_layout *layouts, const xo_table *table) {
    int start = 0;
    for (size_t c = 0; c < table->columns.count; c++) {
        column_layout at = {.start = start, .width = xo_page_measure(table->columns.items[c].name)};
        for (size_t i = c; i < table->cells.count; i += table->columns.count) {
            char *text = xo_cell_wording(&table->cells.items[i], table->columns.items[c].percent);
            const int width = xo_page_measure(text);
            at.width = FLINT_MAX(at.width, width);
            if (table->cells.items[i].kind == XO_RESULT_NUMBER) {
                const int before = before_point(text);
                at.before_point = FLINT_MAX(at.before_point, before);
                at.from_point = FLINT_MAX(at.from_point, width - before);
            }
            xo_free(text);
        }
        at.width = FLINT_MAX(at.width, at.before_point + at.from_point);
        layouts[c] = at;
        start += at.width + GAP;
    }
}

/* An empty text leaves no spaces at the end of its line. */
static void write_at(xo_page *page, int column, xo_style style, const char *text) {
    if (*text) {
        xo_page_pad(page, page->column > 0 ? FLINT_MAX(column, page->column + GAP) : column);
        xo_page_add(page, style, text);
    }
}

static void write_heading(xo_page *page, const xo_table *table, const column_layout *layouts) {
    if (table->title) {
        xo_page_add(page, XO_BOLD, table->title);
        xo_page_end_line(page);
    }
    for (size_t c = 0; c < table->columns.count; c++) {
        const column_layout *at = &layouts[c];
        const char *name = table->columns.items[c].name;
        const bool numeric = at->before_point + at->from_point > 0;
        write_at(page, at->start + (numeric ? at->width - xo_page_measure(name) : 0), XO_DIM, name);
    }
    xo_page_end_line(page);
}

static void write_head(xo_writer *writer, const xo_table *table) {
    text_state *state = writer->state;
    state->columns = XO_NEW(column_layout, table->columns.count);
    lay_out_columns(state->columns, table);
    xo_page_start_part(writer->page);
    write_heading(writer->page, table, state->columns);
}

static void write_rows(xo_writer *writer, const xo_table *table) {
    const text_state *state = writer->state;
    for (size_t i = 0; i < table->cells.count; i++) {
        const size_t c = i % table->columns.count;
        const column_layout *at = &state->columns[c];
        char *text = xo_cell_wording(&table->cells.items[i], table->columns.items[c].percent);
        const bool number = table->cells.items[i].kind == XO_RESULT_NUMBER;
        const int indent = number ? at->width - at->from_point - before_point(text) : 0;
        const xo_style style = !table->chart                       ? XO_PLAIN
                               : strcmp(text, XO_NOT_CHARTED) == 0 ? XO_DIM
                               : strchr(text, '%')                 ? XO_YELLOW
                                                                   : XO_GREEN;
        write_at(writer->page, at->start + indent, style, text);
        if (c + 1 == table->columns.count) {
            xo_page_end_line(writer->page);
        }
        xo_free(text);
    }
}

static void write_foot(xo_writer *writer) {
    xo_free(((text_state *)writer->state)->columns);
}

/* Plots: a character is a grid of braille dots, or a bar's block. */

enum { ROWS_WANTED = 16, MOST_COLUMNS = 72, LEAST_COLUMNS = 24, DOTS_ACROSS = 2, DOTS_UP = 4 };
enum { EIGHTHS = 8, MARK_SPACING = 12 };

static const xo_style SERIES_STYLES[XO_MOST_PLOT_SERIES] = {
    XO_CYAN, XO_YELLOW, XO_GREEN, XO_RED, XO_PLAIN, XO_CYAN, XO_YELLOW, XO_GREEN};
static const char *const MARKS[XO_MOST_PLOT_SERIES] = {"o", "x", "+", "*", "#", "@", "%", "&"};
static const char *const BLOCKS[EIGHTHS] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};

typedef struct {
    unsigned dots;
    const char *sign; /* stands in place of the dots */
    xo_style style;
} glyph;

typedef struct {
    const xo_plot *plot;
    glyph *cells; /* from the bottom row up */
    int columns;
    int rows;
    int margin;
    bool blocks; /* several series of bars would hide each other, so they are lines */
} canvas;

static int column_at(const canvas *c, double place) {
    return (int)lround(place * (c->columns - 1));
}

/* The ends of an axis lie in the middle of their characters, as the ticks do. */
static glyph *put_dot(const canvas *c, double across, double up, xo_style style) {
    static const unsigned bits[DOTS_UP][DOTS_ACROSS] = {{64, 128}, {4, 32}, {2, 16}, {1, 8}};
    const int x = (int)((across * (c->columns - 1) + 0.5) * DOTS_ACROSS);
    const int y = (int)((up * (c->rows - 1) + 0.5) * DOTS_UP);
    glyph *at = &c->cells[y / DOTS_UP * c->columns + x / DOTS_ACROSS];
    at->dots |= bits[y % DOTS_UP][x % DOTS_ACROSS];
    at->style = at->sign ? at->style : style;
    return at;
}

static void draw_line(const canvas *c, size_t series) {
    const size_t count = c->plot->points.columns.count - 1;
    int next_mark = (int)(series * MARK_SPACING / count);
    for (size_t i = 0; i < xo_plot_length(c->plot); i++) {
        const double x = xo_plot_place(c->plot, i, 0);
        const double y = xo_plot_place(c->plot, i, series + 1);
        if (isnan(y)) {
            continue;
        }
        const bool joined = i > 0 && !isnan(xo_plot_place(c->plot, i - 1, series + 1));
        const double dx = joined ? xo_plot_place(c->plot, i - 1, 0) - x : 0;
        const double dy = joined ? xo_plot_place(c->plot, i - 1, series + 1) - y : 0;
        const int steps =
            (int)ceil(fmax(fabs(dx) * c->columns * DOTS_ACROSS, fabs(dy) * c->rows * DOTS_UP));
        for (int k = 1; k < steps; k++) {
            put_dot(c, x + dx * k / steps, y + dy * k / steps, SERIES_STYLES[series]);
        }
        glyph *at = put_dot(c, x, y, SERIES_STYLES[series]);
        if (count > 1 && !at->sign && column_at(c, x) >= next_mark) {
            at->sign = MARKS[series];
            next_mark = column_at(c, x) + MARK_SPACING;
        }
    }
}

/* Bars that share a column show the tallest. */
static void draw_bars(const canvas *c) {
    long heights[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < xo_plot_length(c->plot); i++) {
        const double y = xo_plot_place(c->plot, i, 1);
        const int column = column_at(c, xo_plot_place(c->plot, i, 0));
        const long height = y > 0 ? lround(y * (c->rows - 0.5) * EIGHTHS) : 0;
        heights[column] = FLINT_MAX(heights[column], height);
    }
    for (int i = 0; i < c->rows * c->columns; i++) {
        const long left = heights[i % c->columns] - (long)(i / c->columns) * EIGHTHS;
        if (left > 0) {
            c->cells[i] =
                (glyph){.sign = BLOCKS[FLINT_MIN(left, EIGHTHS) - 1], .style = SERIES_STYLES[0]};
        }
    }
}

static void write_canvas_row(xo_page *page, const canvas *c, int row) {
    const int spacing = (c->rows - 1) / (int)(c->plot->up.ticks.count - 1);
    const bool ticked = row % spacing == 0;
    xo_page_format(page, XO_DIM, "%*s %s", c->margin,
                   ticked ? c->plot->up.ticks.items[row / spacing].label : "", ticked ? "┤" : "│");
    for (int i = 0; i < c->columns; i++) {
        const glyph *at = &c->cells[row * c->columns + i];
        /* U+2800 plus the dots, in UTF-8. */
        const char braille[] = {'\xe2', (char)(0xa0 | at->dots >> 6),
                                (char)(0x80 | (at->dots & 0x3f)), '\0'};
        if (at->sign || at->dots) {
            xo_page_pad(page, c->margin + 2 + i);
            xo_page_add(page, at->style, at->sign ? at->sign : braille);
        }
    }
    xo_page_end_line(page);
}

static void write_axis(xo_page *page, const canvas *c) {
    const xo_axis *axis = &c->plot->across;
    bool ticked[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < axis->ticks.count; i++) {
        ticked[column_at(c, axis->ticks.items[i].place)] = true;
    }
    xo_text rule = {0};
    for (int i = 0; i < c->columns; i++) {
        xo_text_add(&rule, ticked[i] ? "┬" : "─");
    }
    xo_page_format(page, XO_DIM, "%*s └%s ", c->margin, "", xo_text_string(&rule));
    xo_text_clear(&rule);
    xo_page_add_clipped(page, XO_PLAIN, c->plot->points.columns.items[0].name);
    xo_page_end_line(page);
    for (size_t i = 0; i < axis->ticks.count; i++) {
        const xo_tick *tick = &axis->ticks.items[i];
        const int start = c->margin + 2 + column_at(c, tick->place) - (int)strlen(tick->label) / 2;
        if (i == 0 || start > page->column) {
            xo_page_pad(page, start);
            xo_page_add(page, XO_DIM, tick->label);
        }
    }
    xo_page_end_line(page);
}

static void write_plot(xo_page *page, const xo_plot *plot) {
    const size_t count = plot->points.columns.count - 1;
    const int steps = (int)plot->up.ticks.count - 1;
    canvas c = {.plot = plot,
                .rows = FLINT_MAX(ROWS_WANTED / steps, 1) * steps + 1,
                .blocks = plot->bars && count == 1 && plot->up.zero <= 0};
    c.margin = xo_axis_label_length(&plot->up);
    const int room = page->width - c.margin - MARK_SPACING;
    c.columns = FLINT_MAX(LEAST_COLUMNS, FLINT_MIN(MOST_COLUMNS, room));
    c.cells = XO_NEW(glyph, (size_t)c.rows * (size_t)c.columns);
    for (size_t i = 0; i < count; i++) {
        if (count > 1) {
            xo_page_format(page, SERIES_STYLES[i], "⠒%s⠒ ", MARKS[i]);
        }
        xo_page_add_clipped(page, XO_BOLD, plot->points.columns.items[i + 1].name);
        xo_page_end_line(page);
        if (c.blocks) {
            draw_bars(&c);
        } else {
            draw_line(&c, i);
        }
    }
    for (int row = c.rows - 1; row >= 0; row--) {
        write_canvas_row(page, &c, row);
    }
    write_axis(page, &c);
    xo_free(c.cells);
}

static void write_plots(xo_page *page, const xo_report *report) {
    for (size_t i = 0; i < report->plots.count; i++) {
        xo_page_start_part(page);
        write_plot(page, &report->plots.items[i]);
    }
}

/* Claims: aligned columns, a note under each that does not hold, and a count. */

enum { MOST_PRINTED_WIDTH = 20, USUAL_VALUE_WIDTH = 16, LEAST_EXPRESSION_WIDTH = 12 };

static const xo_style VERDICT_STYLES[XO_VERDICT_COUNT] = {
    [XO_HOLDS] = XO_GREEN,    [XO_CONSISTENT] = XO_GREEN, [XO_TRUNCATED] = XO_YELLOW,
    [XO_CARRIED] = XO_YELLOW, [XO_WRONG] = XO_RED,        [XO_TOO_CLOSE] = XO_CYAN,
};

/* The width of the line numbers, and where each of the other columns starts. */
typedef struct {
    int line_width;
    int verdict;
    int expression;
    int printed;
    int value;
} claim_layout;

typedef struct {
    const char *line;
    const char *verdict;
    const char *expression;
    const char *printed;
    const char *value;
} claim_row;

/* A cell past `most` does not widen its column: it pushes the rest of its row to the next line. */
static void widen(int *width, int needed, int most) {
    if (needed > *width && needed <= most) {
        *width = needed;
    }
}

static claim_layout lay_out_claims(const xo_report *report, const claim_row *headings,
                                   const xo_page *page) {
    const int page_width = page->width;
    int line = xo_page_measure(headings->line);
    int verdict = xo_page_measure(headings->verdict);
    int expression = xo_page_measure(headings->expression);
    int printed = -GAP; /* no column, until a claim has a figure */
    for (size_t i = 0; i < report->claims.count; i++) {
        const xo_claim *claim = &report->claims.items[i];
        line = FLINT_MAX(line, snprintf(NULL, 0, "%d", claim->line));
        widen(&verdict, xo_page_measure(SAY(xo_verdict_name(claim->verdict))), page_width);
        if (claim->printed) {
            widen(&printed, xo_page_measure(headings->printed), MOST_PRINTED_WIDTH);
            widen(&printed, xo_page_measure(claim->printed), MOST_PRINTED_WIDTH);
        }
    }
    claim_layout columns = {
        .line_width = line, .verdict = line + GAP, .expression = line + GAP + verdict + GAP};
    const int room = page_width - columns.expression - GAP - printed - GAP - USUAL_VALUE_WIDTH;
    for (size_t i = 0; i < report->claims.count; i++) {
        const xo_claim *claim = &report->claims.items[i];
        const int borrowed = claim->printed ? 0 : printed + GAP; /* the empty cell beside it */
        widen(&expression, xo_page_measure(claim->expression) - borrowed,
              FLINT_MAX(room, LEAST_EXPRESSION_WIDTH));
    }
    columns.printed = columns.expression + expression + GAP;
    columns.value = columns.printed + printed + GAP;
    return columns;
}

static void move_to(xo_page *page, int column) {
    if (page->column + GAP > column) {
        xo_page_end_line(page);
    }
    xo_page_pad(page, column);
}

static void write_claim_row(xo_page *page, const claim_layout *columns, const claim_row *cells,
                            xo_style verdict, xo_style rest) {
    xo_page_pad(page, columns->line_width - xo_page_measure(cells->line));
    xo_page_add(page, XO_DIM, cells->line);
    move_to(page, columns->verdict);
    xo_page_add(page, verdict, SAY(cells->verdict));
    move_to(page, columns->expression);
    xo_page_add_clipped(page, rest, cells->expression);
    if (cells->printed && columns->printed < columns->value) {
        move_to(page, columns->printed);
        xo_page_add(page, rest, cells->printed);
    }
    move_to(page, columns->value);
    xo_page_add(page, rest, cells->value);
    xo_page_end_line(page);
}

static void write_note(xo_page *page, const claim_layout *columns, const xo_claim *claim) {
    if (!claim->right && !claim->why) {
        return;
    }
    xo_page_pad(page, columns->expression);
    xo_page_add(page, VERDICT_STYLES[claim->verdict], "└ ");
    xo_page_add(page, XO_PLAIN, claim->why ? claim->why : "");
    if (claim->right) {
        xo_page_format(page, XO_PLAIN, "%s%s ", claim->why ? "; " : "", SAY("should be"));
        xo_page_add(page, XO_BOLD, claim->right);
    }
    xo_page_end_line(page);
}

static void write_claim(xo_page *page, const claim_layout *columns, const xo_claim *claim,
                        bool exact) {
    char line[sizeof "-2147483648"];
    snprintf(line, sizeof line, "%d", claim->line);
    xo_wording value = xo_wording_of(&claim->value, exact);
    if (exact && value.fraction.length > 0) {
        xo_text_format(&value.decimal, " (%s)", value.fraction.bytes);
    }
    const claim_row cells = {line, xo_verdict_name(claim->verdict), claim->expression,
                             claim->printed, xo_text_string(&value.decimal)};
    write_claim_row(page, columns, &cells, VERDICT_STYLES[claim->verdict], XO_PLAIN);
    write_note(page, columns, claim);
    xo_text remarks = {0};
    xo_word_remarks(&remarks, claim);
    write_aside(page, columns->expression, &remarks);
    xo_wording_clear(&value);
}

static void write_count(xo_page *page, const xo_report *report) {
    size_t counts[XO_VERDICT_COUNT] = {0};
    for (size_t i = 0; i < report->claims.count; i++) {
        counts[report->claims.items[i].verdict]++;
    }
    xo_page_add(page, XO_BOLD,
                xo_say(page->language, "%zu claim%s", report->claims.count,
                       report->claims.count == 1 ? "" : "s")
                    .text);
    const char *separator = ": ";
    for (xo_verdict verdict = XO_HOLDS; verdict <= XO_TOO_CLOSE; verdict++) {
        if (counts[verdict] > 0) {
            const bool plural = verdict == XO_HOLDS && counts[verdict] > 1;
            xo_page_add(page, XO_PLAIN, separator);
            xo_page_format(page, VERDICT_STYLES[verdict], "%zu %s", counts[verdict],
                           SAY(plural ? "hold" : xo_verdict_name(verdict)));
            separator = ", ";
        }
    }
    xo_page_end_line(page);
}

static void write_columns(xo_page *page, const xo_report *report, bool exact) {
    const xo_phrase words[] = {xo_say(page->language, "line"), xo_say(page->language, "verdict"),
                               xo_say(page->language, "claim"), xo_say(page->language, "printed"),
                               xo_say(page->language, "true value")};
    const claim_row headings = {words[0].text, words[1].text, words[2].text, words[3].text,
                                words[4].text};
    const claim_layout columns = lay_out_claims(report, &headings, page);
    xo_page_start_part(page);
    write_claim_row(page, &columns, &headings, XO_DIM, XO_DIM);
    for (size_t i = 0; i < report->claims.count; i++) {
        write_claim(page, &columns, &report->claims.items[i], exact);
    }
}

static void write_claims(xo_writer *writer, const xo_report *report) {
    if (report->claims.count == 0) {
        return;
    }
    if (xo_wants_extras(writer->options)) {
        xo_list_claims(writer, report);
    } else {
        write_columns(writer->page, report, writer->options->exact);
    }
    xo_page_start_part(writer->page);
    write_count(writer->page, report);
}

/* Proofs: each statement with its verdict, and the reasoning under it. */

enum { LABEL_WIDTH = 12 };

static const xo_style PROOF_STYLES[] = {
    [XO_PROVED] = XO_GREEN, [XO_REFUTED] = XO_RED, [XO_UNPROVED] = XO_CYAN};

static void write_line(xo_page *page, int depth, const char *label, const char *text) {
    const int margin = INDENT * (depth + 1);
    xo_page_pad(page, margin);
    xo_page_format(page, XO_DIM, "%s ", SAY(label));
    xo_page_pad(page, margin + LABEL_WIDTH);
    xo_page_add(page, XO_PLAIN, text);
    xo_page_end_line(page);
}

static void write_counterexample(xo_page *page, const xo_proof *proof) {
    xo_text text = {0};
    xo_word_counterexample(&text, proof);
    write_line(page, 0, "fails at", xo_text_string(&text));
    xo_text_clear(&text);
}

static void write_theorem(xo_page *page, const xo_theorem *theorem) {
    const xo_proof *proof = &theorem->proof;
    xo_page_start_part(page);
    xo_page_format(page, XO_DIM, "%s  ", xo_say(page->language, "line %d", theorem->line).text);
    xo_page_add(page, PROOF_STYLES[proof->verdict], SAY(xo_proof_verdict_name(proof->verdict)));
    xo_page_format(page, XO_BOLD, "  %s", theorem->statement);
    xo_page_end_line(page);
    for (size_t i = 0; i < proof->lines.count; i++) {
        const xo_proof_line *line = &proof->lines.items[i];
        write_line(page, line->depth, line->label, line->text);
    }
    if (proof->verdict == XO_REFUTED) {
        write_counterexample(page, proof);
    }
    if (proof->lines.count == 0 && theorem->problem) {
        write_line(page, 0, "because", theorem->problem->message);
    }
}

static void write_proofs(xo_page *page, const xo_report *report) {
    size_t counts[XO_COUNT(PROOF_STYLES)] = {0};
    for (size_t i = 0; i < report->theorems.count; i++) {
        write_theorem(page, &report->theorems.items[i]);
        counts[report->theorems.items[i].proof.verdict]++;
    }
    if (report->theorems.count == 0) {
        return;
    }
    xo_page_start_part(page);
    xo_page_add(page, XO_BOLD,
                xo_say(page->language, "%zu statement%s", report->theorems.count,
                       report->theorems.count == 1 ? "" : "s")
                    .text);
    const char *separator = ": ";
    for (xo_proof_verdict verdict = XO_PROVED; verdict <= XO_UNPROVED; verdict++) {
        if (counts[verdict] > 0) {
            xo_page_add(page, XO_PLAIN, separator);
            xo_page_format(page, PROOF_STYLES[verdict], "%zu %s", counts[verdict],
                           SAY(xo_proof_verdict_name(verdict)));
            separator = ", ";
        }
    }
    xo_page_end_line(page);
}

/* The methods that --explain adds. */

static void write_methods_of(xo_page *page, const xo_result *result) {
    if (result->methods.count == 0) {
        return;
    }
    xo_page_add_clipped(page, XO_BOLD, result->name);
    xo_page_end_line(page);
    for (size_t i = 0; i < result->methods.count; i++) {
        const xo_method *method = result->methods.items[i];
        xo_page_pad(page, INDENT);
        xo_page_format(page, XO_PLAIN, "by %s", method->name);
        xo_page_format(page, XO_DIM, " (%s)", method->page);
        xo_page_end_line(page);
        xo_page_pad(page, 2 * INDENT);
        xo_page_format(page, XO_PLAIN, "error: %s", method->bound);
        xo_page_end_line(page);
    }
}

static void write_methods(xo_page *page, const xo_report *report) {
    xo_page_start_part(page);
    for (size_t i = 0; i < report->results.count; i++) {
        write_methods_of(page, &report->results.items[i]);
    }
    for (size_t i = 0; i < report->claims.count; i++) {
        write_methods_of(page, &report->claims.items[i].value);
    }
}

/* The whole report */

static void write_entries(xo_writer *writer, const xo_report *fresh) {
    if (xo_wants_extras(writer->options)) {
        xo_list_results(writer, fresh);
    } else {
        write_results(writer->page, fresh, writer->options);
    }
    write_plots(writer->page, fresh);
    write_claims(writer, fresh);
    write_proofs(writer->page, fresh);
}

static void write_close(xo_writer *writer) {
    if (writer->options->explain) {
        write_methods(writer->page, writer->report);
    }
}

const xo_format xo_plain_format = {.name = "text",
                                   .ending = ".txt",
                                   .draws_plots = true,
                                   .state_size = sizeof(text_state),
                                   .entries = write_entries,
                                   .head = write_head,
                                   .rows = write_rows,
                                   .foot = write_foot,
                                   .close = write_close};

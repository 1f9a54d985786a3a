/* Plots in the text report. A character is a grid of braille dots, or a bar's block. */
#include "cli/formats/text.h"
#include "report/plot.h"

#include <math.h>

enum { ROWS_WANTED = 16, MOST_COLUMNS = 72, LEAST_COLUMNS = 24, DOTS_ACROSS = 2, DOTS_UP = 4 };
enum { EIGHTHS = 8, MARK_SPACING = 12 };

static const xo_style STYLES[XO_MOST_PLOT_SERIES] = {XO_CYAN,  XO_YELLOW, XO_GREEN,  XO_RED,
                                                     XO_PLAIN, XO_CYAN,   XO_YELLOW, XO_GREEN};
static const char *const MARKS[XO_MOST_PLOT_SERIES] = {"o", "x", "+", "*", "#", "@", "%", "&"};
static const char *const BLOCKS[EIGHTHS] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};

typedef struct {
    unsigned dots;
    const char *sign; /* stands in place of the dots */
    xo_style style;
} cell;

typedef struct {
    const xo_plot *plot;
    cell *cells; /* from the bottom row up */
    int columns;
    int rows;
    int margin;
    bool blocks; /* several series of bars would hide each other, so they are lines */
} canvas;

static int column_at(const canvas *c, double place) {
    return (int)lround(place * (c->columns - 1));
}

/* The ends of an axis lie in the middle of their characters, as the ticks do. */
static cell *put_dot(const canvas *c, double across, double up, xo_style style) {
    static const unsigned bits[DOTS_UP][DOTS_ACROSS] = {{64, 128}, {4, 32}, {2, 16}, {1, 8}};
    const int x = (int)((across * (c->columns - 1) + 0.5) * DOTS_ACROSS);
    const int y = (int)((up * (c->rows - 1) + 0.5) * DOTS_UP);
    cell *at = &c->cells[y / DOTS_UP * c->columns + x / DOTS_ACROSS];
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
            put_dot(c, x + dx * k / steps, y + dy * k / steps, STYLES[series]);
        }
        cell *at = put_dot(c, x, y, STYLES[series]);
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
            c->cells[i] = (cell){.sign = BLOCKS[FLINT_MIN(left, EIGHTHS) - 1], .style = STYLES[0]};
        }
    }
}

static void write_row(xo_page *page, const canvas *c, int row) {
    const int spacing = (c->rows - 1) / (int)(c->plot->up.ticks.count - 1);
    const bool ticked = row % spacing == 0;
    xo_page_format(page, XO_DIM, "%*s %s", c->margin,
                   ticked ? c->plot->up.ticks.items[row / spacing].label : "", ticked ? "┤" : "│");
    for (int i = 0; i < c->columns; i++) {
        const cell *at = &c->cells[row * c->columns + i];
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
    c.cells = XO_NEW(cell, (size_t)c.rows * (size_t)c.columns);
    for (size_t i = 0; i < count; i++) {
        if (count > 1) {
            xo_page_format(page, STYLES[i], "⠒%s⠒ ", MARKS[i]);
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
        write_row(page, &c, row);
    }
    write_axis(page, &c);
    xo_free(c.cells);
}

void xo_text_write_plots(xo_page *page, const xo_report *report) {
    for (size_t i = 0; i < report->plots.count; i++) {
        xo_page_start_part(page);
        write_plot(page, &report->plots.items[i]);
    }
}

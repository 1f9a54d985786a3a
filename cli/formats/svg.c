#include "cli/formats/svg.h"

#include "cli/request/request.h"
#include "exact/unicode.h"
#include "report/plot.h"

#include <math.h>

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

void xo_markup_add(xo_text *out, const char *before, const char *text, const char *after) {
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
    xo_markup_add(out, ">", plot->points.columns.items[0].name, "</text>\n");
}

static void write_legend(xo_text *out, const xo_plot *plot, size_t series, int width) {
    const char *name = plot->points.columns.items[series + 1].name;
    const int room = width - 2 * PAD - KEY;
    xo_text_format(out, "<text x=\"%d\" y=\"%zu\" font-size=\"13\"", PAD + KEY,
                   (series + 1) * LINE);
    if (xo_page_measure(name) * LETTER > room + room / 8) {
        xo_text_format(out, " textLength=\"%d\" lengthAdjust=\"spacingAndGlyphs\"", room);
    }
    xo_markup_add(out, ">", name, "</text>\n");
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

void xo_svg_write_plot(xo_text *out, const xo_plot *plot, int width, int top) {
    const int height = plot_height(plot, width);
    const frame f = frame_of(plot, width);
    xo_text_format(out,
                   "<svg role=\"img\" y=\"%d\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
                   "font-family=\"system-ui, sans-serif\" font-size=\"12\" fill=\"currentColor\">",
                   top, width, height, width, height);
    xo_markup_add(out, "<title>", plot->points.title, "</title>\n");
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
        xo_svg_write_plot(&plots, &report->plots.items[i], WIDTH, height);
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

/* Laying out a plot, which every format then draws alike. */
#ifndef XO_REPORT_PLOT_H
#define XO_REPORT_PLOT_H

#include "report/report.h"

/* Chooses the axes and places the points, of which at least one has a value. */
void xo_plot_lay_out(xo_plot *plot);

/* Of its longest label, in characters. */
int xo_axis_label_length(const xo_axis *axis);

static inline size_t xo_plot_length(const xo_plot *plot) {
    return plot->points.cells.count / plot->points.columns.count;
}

/* From 0 to 1 along the axis, and NaN in a gap. Column 0 is the variable. */
static inline double xo_plot_place(const xo_plot *plot, size_t row, size_t column) {
    return plot->places[row * plot->points.columns.count + column];
}

#endif

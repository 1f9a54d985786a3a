#include "report/output.h"

#include "report/listing.h"

extern const xo_format xo_plain_format;
extern const xo_format xo_json_format;
extern const xo_format xo_csv_format;
extern const xo_format xo_markdown_format;
extern const xo_format xo_latex_format;
extern const xo_format xo_html_format;
extern const xo_format xo_svg_format;

const xo_format *const xo_formats[] = {
    &xo_plain_format, &xo_json_format, &xo_csv_format, &xo_markdown_format,
    &xo_latex_format, &xo_html_format, &xo_svg_format, NULL,
};

char *xo_format_names(void) {
    xo_text names = {0};
    for (const xo_format *const *format = xo_formats; *format; format++) {
        xo_text_format(&names, "%s%s", format == xo_formats ? "" : ", ", (*format)->name);
    }
    return xo_text_take(&names);
}

/* How much of the report has been written. */
typedef struct {
    bool opened;
    bool in_table; /* its head is written, and its foot is not */
    size_t results;
    size_t kept_tables;
    size_t tables; /* kept or streamed, and written or left out */
} position;

typedef struct {
    xo_page page;
    xo_writer writer;
    position at;
    bool *figures; /* which columns of the table have bounds and fractions */
} cursor;

struct xo_output {
    xo_sink sink;
    xo_sender send;
    void *data;
    xo_context *ctx;
    cursor streaming;
    position sent;    /* where the cursor stood after the last piece was sent */
    void *sent_state; /* and the format's state then */
    bool any_sent;
    bool lost; /* a piece could not be sent */
};

#define EMIT(p, event, ...)                                                                        \
    ((p)->writer.options->format->event ? (p)->writer.options->format->event(__VA_ARGS__) : (void)0)

static void *new_state(const xo_report_options *options) {
    return XO_NEW(char, options->format->state_size + 1);
}

static void cursor_init(cursor *p, const xo_report *report, const xo_report_options *options) {
    *p = (cursor){.page = xo_page_new(options->width, options->colour),
                  .writer = {&p->page, options, report, .state = new_state(options)}};
    p->page.language = options->language;
}

static void cursor_clear(cursor *p) {
    xo_text_clear(&p->page.text);
    xo_free(p->writer.state);
    xo_free(p->figures);
}

static bool send_page(xo_output *output, cursor *p, xo_context *ctx) {
    if (p->page.text.length > 0) {
        output->lost = output->lost || !output->send(output->data, &p->page.text, ctx);
        output->any_sent = true;
    }
    output->sent = p->at;
    memcpy(output->sent_state, p->writer.state, p->writer.options->format->state_size);
    p->page.continued = output->any_sent;
    p->page.text.length = 0;
    return !output->lost;
}

static bool table_is_wanted(const cursor *p) {
    const xo_report_options *options = p->writer.options;
    return options->table > 0 ? p->at.tables == (size_t)options->table
                              : p->at.tables == 1 || !options->format->holds_one_table;
}

static void write_rows(cursor *p, const xo_table *table) {
    const xo_report_options *options = p->writer.options;
    if (!table_is_wanted(p)) {
        return;
    }
    if (!p->at.in_table) {
        bool *figures = xo_figure_columns(table);
        xo_free(p->figures);
        p->figures = figures;
        /* The first cells must not decide this, since each shard has its own. */
        for (size_t c = 0; table->variables > 0 && c < table->columns.count; c++) {
            p->figures[c] = c >= table->variables;
        }
    }
    xo_report_options extras = *options;
    extras.fractions = options->fractions || (options->exact && table->variables > 0);
    const bool widened = xo_wants_extras(&extras) && !options->format->has_extras;
    xo_view view = widened ? xo_view_with_extras(table, p->figures, &extras) : (xo_view){0};
    const xo_table *shown = widened ? &view.table : table;
    if (!p->at.in_table) {
        EMIT(p, head, &p->writer, shown);
        p->at.in_table = true;
    }
    EMIT(p, rows, &p->writer, shown);
    xo_view_clear(&view);
}

static void end_table(cursor *p) {
    if (p->at.in_table) {
        EMIT(p, foot, &p->writer);
        p->at.in_table = false;
    }
}

/* Writes the results and the kept tables that are new. */
static void catch_up(cursor *p) {
    const xo_report *report = p->writer.report;
    if (!p->at.opened) {
        EMIT(p, open, &p->writer);
        p->at.opened = true;
    }
    end_table(p);
    if (p->at.results < report->results.count) {
        const xo_report fresh = {.results = {.items = report->results.items + p->at.results,
                                             .count = report->results.count - p->at.results}};
        EMIT(p, entries, &p->writer, &fresh);
        p->at.results = report->results.count;
    }
    while (p->at.kept_tables < report->tables.count) {
        p->at.tables++;
        write_rows(p, &report->tables.items[p->at.kept_tables++]);
        end_table(p);
    }
}

static bool sink_begin(void *data, const xo_report *report, const xo_table *table) {
    (void)report;
    (void)table;
    xo_output *output = data;
    catch_up(&output->streaming);
    output->streaming.at.tables++;
    return send_page(output, &output->streaming, output->ctx);
}

static bool sink_rows(void *data, const xo_table *table) {
    xo_output *output = data;
    if (table->cells.count > 0) {
        write_rows(&output->streaming, table);
    }
    return send_page(output, &output->streaming, output->ctx);
}

static bool sink_end(void *data, const xo_table *table) {
    xo_output *output = data;
    if (!output->streaming.at.in_table) {
        xo_table empty = *table;
        empty.cells.count = 0;
        write_rows(&output->streaming, &empty);
    }
    end_table(&output->streaming);
    return send_page(output, &output->streaming, output->ctx);
}

xo_output *xo_output_new(const xo_report *report, const xo_report_options *options, xo_sender send,
                         void *data, xo_context *ctx) {
    xo_output *output = XO_NEW(xo_output, 1);
    *output = (xo_output){.sink = {output, sink_begin, sink_rows, sink_end},
                          .send = send,
                          .data = data,
                          .ctx = ctx,
                          .sent_state = new_state(options)};
    cursor_init(&output->streaming, report, options);
    return output;
}

const xo_sink *xo_output_sink(const xo_output *output) {
    return &output->sink;
}

static void write_rest(cursor *p) {
    xo_report rest = *p->writer.report;
    if (rest.document) {
        xo_text_add(&p->page.text, rest.document);
        return;
    }
    catch_up(p);
    for (size_t i = 0; !p->writer.options->format->draws_plots && i < rest.plots.count; i++) {
        p->at.tables++;
        write_rows(p, &rest.plots.items[i].points);
        end_table(p);
    }
    rest.results.count = 0;
    rest.tables.count = 0;
    EMIT(p, entries, &p->writer, &rest);
    EMIT(p, close, &p->writer);
}

static bool check_chosen_table(const cursor *p, xo_context *ctx) {
    const slong chosen = p->writer.options->table;
    return (size_t)chosen <= p->at.tables ||
           xo_fail(ctx, XO_INVALID, "there is no table %ld: the report has %zu", chosen,
                   p->at.tables);
}

static bool check_plots(const xo_writer *writer, xo_context *ctx) {
    const xo_format *format = writer->options->format;
    return !format->needs_plot || writer->report->plots.count > 0 ||
           xo_fail(ctx, XO_INVALID, "there is no plot to write as %s", format->name) ||
           xo_cure(ctx, "run a sheet with a line such as: plot f(n) for n in 0..100");
}

bool xo_output_finish(xo_output *output, bool complete, xo_context *ctx) {
    const xo_report_options *options = output->streaming.writer.options;
    cursor last;
    cursor_init(&last, output->streaming.writer.report, options);
    last.writer.finished = true;
    last.at = output->sent;
    last.page.continued = output->any_sent;
    memcpy(last.writer.state, output->sent_state, options->format->state_size);
    const bool told = output->lost && !complete; /* as the command's own failure */
    write_rest(&last);
    const bool ok =
        (!complete || (check_chosen_table(&last, ctx) && check_plots(&last.writer, ctx))) &&
        (send_page(output, &last, ctx) || told);
    cursor_clear(&last);
    return ok;
}

size_t xo_output_tables_left_out(const xo_output *output) {
    const xo_report_options *options = output->streaming.writer.options;
    const bool unasked = options->format->holds_one_table && options->table == 0;
    return unasked && output->sent.tables > 1 ? output->sent.tables - 1 : 0;
}

void xo_output_free(xo_output *output) {
    if (output) {
        cursor_clear(&output->streaming);
        xo_free(output->sent_state);
        xo_free(output);
    }
}

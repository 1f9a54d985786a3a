#include "cli/output.h"

#include "cli/formats/view.h"
#include "cli/streams/file.h"
#include "cli/streams/progress.h"

#include <pthread.h>
#include <unistd.h>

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
} pen;

struct xo_output {
    xo_sink sink;
    xo_context *ctx;
    xo_file file;
    pen streaming;
    /* Guards the file and what follows. Nothing is allocated or released under it, since a thread
     * that does so during a rescue never returns. */
    pthread_mutex_t lock;
    position sent;
    void *sent_state;
    bool any_sent;
    bool lost;
    const pen *owner; /* the one pen that may send */
};

#define EMIT(p, event, ...)                                                                        \
    ((p)->writer.request->format->event                                                            \
         ? (p)->writer.request->format->event(&(p)->writer, ##__VA_ARGS__)                         \
         : (void)0)

static void *new_state(const xo_request *request) {
    return XO_NEW(char, request->format->state_size + 1);
}

static void pen_init(pen *p, int descriptor, const xo_report *report, const xo_request *request) {
    *p = (pen){.page = xo_page_open(descriptor),
               .writer = {&p->page, request, report, .state = new_state(request)}};
}

static void pen_clear(pen *p) {
    xo_text_clear(&p->page.text);
    xo_free(p->writer.state);
    xo_free(p->figures);
}

static bool send_page(xo_output *output, pen *p, xo_context *ctx) {
    pthread_mutex_lock(&output->lock);
    if (output->owner == p) {
        if (p->page.text.length > 0 && isatty(output->file.descriptor)) {
            xo_progress_erase();
        }
        output->lost = output->lost || !xo_file_write(&output->file, &p->page.text, ctx);
        output->any_sent = output->any_sent || p->page.text.length > 0;
        output->sent = p->at;
        memcpy(output->sent_state, p->writer.state, p->writer.request->format->state_size);
    }
    const bool ok = !output->lost;
    p->page.continued = output->any_sent;
    pthread_mutex_unlock(&output->lock);
    p->page.text.length = 0;
    return ok;
}

static bool table_is_wanted(const pen *p) {
    const xo_request *request = p->writer.request;
    return request->table > 0 ? p->at.tables == (size_t)request->table
                              : p->at.tables == 1 || !request->format->holds_one_table;
}

static void write_rows(pen *p, const xo_table *table) {
    const xo_request *request = p->writer.request;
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
    xo_request extras = *request;
    extras.fractions = request->fractions || (request->goal.exact && table->variables > 0);
    const bool widened = xo_wants_extras(&extras) && !request->format->has_extras;
    xo_view view = widened ? xo_view_with_extras(table, p->figures, &extras) : (xo_view){0};
    const xo_table *shown = widened ? &view.table : table;
    if (!p->at.in_table) {
        EMIT(p, head, shown);
        p->at.in_table = true;
    }
    EMIT(p, rows, shown);
    xo_view_clear(&view);
}

static void end_table(pen *p) {
    if (p->at.in_table) {
        EMIT(p, foot);
        p->at.in_table = false;
    }
}

/* Writes the results and the kept tables that are new. */
static void catch_up(pen *p) {
    const xo_report *report = p->writer.report;
    if (!p->at.opened) {
        EMIT(p, open);
        p->at.opened = true;
    }
    end_table(p);
    if (p->at.results < report->results.count) {
        const xo_report fresh = {.results = {.items = report->results.items + p->at.results,
                                             .count = report->results.count - p->at.results}};
        EMIT(p, entries, &fresh);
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

xo_output *xo_output_open(const xo_report *report, const xo_request *request, xo_context *ctx) {
    xo_output *output = XO_NEW(xo_output, 1);
    *output = (xo_output){.sink = {output, sink_begin, sink_rows, sink_end},
                          .ctx = ctx,
                          .file = {.path = "the output", .descriptor = STDOUT_FILENO},
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .owner = &output->streaming};
    if (request->output && !xo_file_open(&output->file, request->output, ctx)) {
        xo_free(output);
        return NULL;
    }
    output->sent_state = new_state(request);
    pen_init(&output->streaming, output->file.descriptor, report, request);
    return output;
}

const xo_sink *xo_output_sink(const xo_output *output) {
    return &output->sink;
}

static void write_rest(pen *p) {
    xo_report rest = *p->writer.report;
    if (rest.document) {
        xo_text_add(&p->page.text, rest.document);
        return;
    }
    catch_up(p);
    for (size_t i = 0; !p->writer.request->format->draws_plots && i < rest.plots.count; i++) {
        p->at.tables++;
        write_rows(p, &rest.plots.items[i].points);
        end_table(p);
    }
    rest.results.count = 0;
    rest.tables.count = 0;
    EMIT(p, entries, &rest);
    EMIT(p, close);
}

static bool check_chosen_table(const pen *p, xo_context *ctx) {
    const slong chosen = p->writer.request->table;
    return (size_t)chosen <= p->at.tables ||
           xo_fail(ctx, XO_INVALID, "there is no table %ld: the report has %zu", chosen,
                   p->at.tables);
}

static bool check_plots(const xo_writer *writer, xo_context *ctx) {
    const xo_format *format = writer->request->format;
    return !format->needs_plot || writer->report->plots.count > 0 ||
           xo_fail(ctx, XO_INVALID, "there is no plot to write as %s", format->name) ||
           xo_cure(ctx, "run a sheet with a line such as: plot f(n) for n in 0..100");
}

bool xo_output_finish(xo_output *output, bool complete, xo_context *ctx) {
    const xo_request *request = output->streaming.writer.request;
    pen last;
    pen_init(&last, output->file.descriptor, output->streaming.writer.report, request);
    last.writer.finished = true;
    pthread_mutex_lock(&output->lock);
    output->owner = &last;
    last.at = output->sent;
    last.page.continued = output->any_sent;
    memcpy(last.writer.state, output->sent_state, request->format->state_size);
    const bool told = output->lost && !complete; /* as the command's own failure */
    pthread_mutex_unlock(&output->lock);
    write_rest(&last);
    bool ok = (!complete || (check_chosen_table(&last, ctx) && check_plots(&last.writer, ctx))) &&
              (send_page(output, &last, ctx) || told);
    pen_clear(&last);
    if (request->output) {
        const bool keep = ok && complete;
        ok = xo_file_close(&output->file, keep, ctx) || (ok && !keep);
    }
    return ok;
}

size_t xo_output_tables_left_out(const xo_output *output) {
    const xo_request *request = output->streaming.writer.request;
    const bool unasked = request->format->holds_one_table && request->table == 0;
    return unasked && output->sent.tables > 1 ? output->sent.tables - 1 : 0;
}

void xo_output_free(xo_output *output) {
    pen_clear(&output->streaming);
    xo_free(output->sent_state);
    xo_free(output);
}

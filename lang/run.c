#include "lang/run.h"

#include "exact/guard.h"
#include "lang/builtins/catalogue.h"
#include "lang/builtins/files.h"
#include "lang/code/dependence.h"
#include "lang/machine/dataset.h"
#include "lang/random/operators.h"
#include "lang/sheet/compile.h"
#include "lang/sheet/parse.h"
#include "lang/statements/statements.h"
#include "lang/states/graph.h"
#include "lang/text/suggest.h"

typedef struct {
    xo_report *report;
    const xo_source *source;
    const xo_run_options *options;
    bool (*parse)(xo_sheet *sheet, const xo_source *source, xo_context *ctx);
} run_job;

/* A sheet with no output shows its own definitions. */
static void show_definitions(xo_sheet *sheet, const xo_source *source) {
    for (size_t i = 0; i < sheet->definitions.count; i++) {
        const xo_definition *definition = &sheet->definitions.items[i];
        if (definition->span.source == source && !definition->is_state && definition->body.root &&
            definition->parameter_count == 0) {
            xo_node *name = xo_node_new(sheet, XO_NODE_NAME, definition->span, NULL, 0);
            name->name = definition->name;
            *XO_PUSH(sheet->statements) = (xo_statement){
                .kind = XO_STATEMENT_SHOW, .formula.root = name, .text = definition->name};
        }
    }
}

/* A setting that replaces nothing and that nothing uses is a typing slip. */
static bool check_settings(const xo_sheet *sheet, size_t own_count, xo_context *ctx) {
    for (size_t i = own_count; i < sheet->definitions.count; i++) {
        const xo_definition *setting = &sheet->definitions.items[i];
        if (!setting->used) {
            xo_suggestion suggestion = {.typed = setting->name};
            for (size_t j = 0; j < own_count; j++) {
                xo_suggestion_offer(&suggestion, sheet->definitions.items[j].name);
            }
            return xo_fail_at(ctx, setting->span, "there is no %s to set", setting->name) ||
                   (suggestion.best ? xo_cure(ctx, "did you mean %s?", suggestion.best)
                                    : xo_cure(ctx, "set a name that is defined or used"));
        }
    }
    return true;
}

/* NULL once a later setting has replaced it. */
static const xo_definition *definition_from(const xo_sheet *sheet, const xo_source *setting) {
    for (size_t i = 0; i < sheet->definitions.count; i++) {
        if (sheet->definitions.items[i].span.source == setting) {
            return &sheet->definitions.items[i];
        }
    }
    return NULL;
}

/* Refuses a name that is set twice, and notes those that nothing uses. */
static bool check_settings_take_effect(const xo_sheet *sheet, const xo_source *settings,
                                       const run_job *job, xo_context *ctx) {
    xo_text idle = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < job->options->setting_count; i++) {
        const xo_definition *definition = definition_from(sheet, &settings[i]);
        const xo_span whole = {&settings[i], 0, (uint32_t)settings[i].length};
        ok = definition || xo_fail_at(ctx, whole, "this name is set twice") ||
             xo_cure(ctx, "keep one of its settings");
        if (ok && !definition->used) {
            xo_text_format(&idle, "%s%s", idle.length > 0 ? " or " : "", definition->name);
        }
    }
    if (idle.length > 0) {
        job->report->idle_settings = xo_text_take(&idle);
    }
    return ok;
}

/* `settings` has room for one more source, the start of the diagram, which is the last statement.
 */
static bool load(xo_sheet *sheet, xo_source *settings, const run_job *job, xo_context *ctx) {
    bool ok = job->parse(sheet, job->source, ctx);
    const size_t own_count = sheet->definitions.count;
    if (ok && sheet->statements.count == 0) {
        show_definitions(sheet, job->source);
    }
    for (size_t i = 0; ok && i < job->options->setting_count; i++) {
        const char *text = job->options->settings[i];
        ok = xo_source_from_text(&settings[i], "--set", text, strlen(text), ctx) &&
             xo_parse_setting(sheet, &settings[i], ctx);
    }
    const char *graph = job->options->graph;
    if (ok && graph) {
        xo_source *start = &settings[job->options->setting_count];
        ok = xo_source_from_text(start, "--graph", graph, strlen(graph), ctx) &&
             xo_parse_shown(sheet, start, ctx);
    }
    const xo_sheet_task *task = job->options->task;
    ok = ok && (!task || task->extend(task->data, sheet, ctx));
    sheet->run_random = xo_run_random;
    return ok && xo_check_named_files(sheet, ctx) && xo_compile(sheet, xo_builtins, ctx) &&
           check_settings(sheet, own_count, ctx) &&
           check_settings_take_effect(sheet, settings, job, ctx) &&
           (job->options->shard.count == 0 || task ||
            xo_require_table(sheet, job->options->writes_all_tables, ctx));
}

static bool run_statements(xo_report *report, const xo_run_options *options,
                           xo_evaluator *evaluator) {
    const xo_goal *goal = &options->goal;
    const xo_sheet *sheet = evaluator->sheet;
    xo_printed printed;
    xo_printed_init(&printed, sheet);
    bool ok = true;
    for (size_t i = 0; ok && i < sheet->statements.count; i++) {
        const xo_statement *statement = &sheet->statements.items[i];
        switch (statement->kind) {
        case XO_STATEMENT_SHOW:
            ok = xo_run_show(report, statement, goal, evaluator);
            break;
        case XO_STATEMENT_PLOT:
            ok = xo_run_plot(report, statement, evaluator);
            break;
        case XO_STATEMENT_PROVE:
            ok = xo_run_prove(report, statement, evaluator);
            break;
        case XO_STATEMENT_TABLE:
            ok = xo_run_table(report, statement, goal, options->shard, evaluator);
            break;
        case XO_STATEMENT_CLAIM:
            ok = xo_run_claim(report, statement, NULL, &printed, goal, evaluator);
            break;
        }
    }
    xo_printed_clear(&printed);
    return ok;
}

static bool draw_graph(xo_report *report, xo_evaluator *evaluator) {
    const xo_sheet *sheet = evaluator->sheet;
    xo_text dot = {0};
    const bool ok = xo_graph_write(
        &dot, &sheet->statements.items[sheet->statements.count - 1].formula, evaluator);
    report->document = ok ? xo_text_take(&dot) : NULL;
    xo_text_clear(&dot);
    return ok;
}

static bool run_loaded(const xo_sheet *sheet, const run_job *job, xo_context *ctx) {
    xo_evaluator evaluator;
    xo_evaluator_init(&evaluator, sheet, ctx);
    const xo_sheet_task *task = job->options->task;
    const bool ok = task                  ? task->run(task->data, &evaluator)
                    : job->options->graph ? draw_graph(job->report, &evaluator)
                                          : run_statements(job->report, job->options, &evaluator);
    xo_evaluator_clear(&evaluator);
    return ok;
}

static bool run(void *data, xo_context *ctx) {
    const run_job *job = data;
    xo_datasets datasets = {.lock = XO_MUTEX_INITIALIZER};
    xo_sheet sheet = {.encoding = job->options->encoding, .datasets = &datasets};
    const size_t source_count = job->options->setting_count + 1;
    xo_source *settings = XO_NEW(xo_source, source_count);
    const bool ok = load(&sheet, settings, job, ctx) && run_loaded(&sheet, job, ctx);
    xo_sheet_clear(&sheet);
    xo_datasets_clear(&datasets);
    for (size_t i = 0; i < source_count; i++) {
        xo_source_clear(&settings[i]);
    }
    xo_free(settings);
    return ok;
}

bool xo_run_sheet(xo_report *report, const xo_source *source, const xo_run_options *options,
                  xo_context *ctx) {
    report->sheet = xo_string_copy(source->text);
    report->continued = options->shard.index > 0;
    return xo_on_large_stack(run, &(run_job){report, source, options, xo_parse_sheet}, ctx);
}

bool xo_run_expression(xo_report *report, const xo_source *source, const xo_run_options *options,
                       xo_context *ctx) {
    return xo_on_large_stack(run, &(run_job){report, source, options, xo_parse_shown}, ctx);
}

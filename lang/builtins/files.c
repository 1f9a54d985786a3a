/* Reading a user's table. */
#include "lang/builtins/files.h"

#include "lang/builtins/catalogue.h"
#include "lang/machine/dataset.h"
#include "lang/machine/machine.h"

static bool require_text(const xo_call *call, size_t position) {
    return call->arguments[position].kind == XO_VALUE_TEXT ||
           xo_fail_at(call->ctx, call->node->children[position]->span,
                      "this must be text in quotes") ||
           xo_cure(call->ctx, "write it as in read(\"rates.csv\", \"success\")");
}

static bool apply_read(const xo_call *call) {
    const xo_value *column = &call->arguments[1];
    if (!require_text(call, 0) || (column->kind != XO_VALUE_EMPTY && !require_text(call, 1))) {
        return false;
    }
    const xo_sheet *sheet = call->frame->evaluator->sheet;
    char *path = xo_path_beside(call->node->span.source, call->arguments[0].text);
    const xo_dataset *data = xo_datasets_open(sheet->datasets, path, sheet->encoding, call->ctx);
    xo_free(path);
    if (data && column->kind == XO_VALUE_TEXT) {
        return xo_dataset_index(call->result, data->rows.list, column->text, call->ctx);
    }
    if (data) {
        xo_value_copy(call->result, &data->rows);
    }
    return data != NULL;
}

static const xo_builtin BUILTINS[] = {
    {.name = "read",
     .parameters = {{.name = "file", .kind = XO_TAKES_ANY, .textual = true},
                    {.name = "column", .kind = XO_TAKES_ANY, .optional = true}},
     .help = "The rows of a table in a file beside the sheet, or one column of it as a list. "
             "A column's name in quotes also indexes the table or a row.",
     .example = "saved = false; rates = if saved then read(\"rates.csv\", \"success\") else "
                "[30%, 50%]; claim product(rates) == 15%",
     .records = true,
     .apply = apply_read},
};

const xo_builtin_group xo_file_builtins = {"Files", BUILTINS, XO_COUNT(BUILTINS)};

/* A search of all that a computed path could be. Text is never joined or cut, so it is a text of
 * the sheet, or a cell of a table that such a text leads to. */
typedef struct {
    const xo_sheet *sheet;
    XO_ARRAY(const xo_source *) readers; /* the sources with a `read` whose path is computed */
    XO_ARRAY(xo_file_status) files;
    XO_ARRAY(xo_dataset *) tables;
} path_search;

static bool is_new_file(path_search *search, const char *path, const xo_context *ctx) {
    const xo_file_status file = xo_file_status_of(path, ctx);
    bool fresh = file.exists && file.regular;
    for (size_t i = 0; fresh && i < search->files.count; i++) {
        fresh = !xo_same_identity(search->files.items[i], file);
    }
    if (fresh) {
        *XO_PUSH(search->files) = file;
    }
    return fresh;
}

/* A file that is no table names nothing, and is no fault until the sheet reads it. */
static bool check_path(path_search *search, const xo_source *reader, const char *text,
                       xo_context *ctx) {
    char *path = xo_path_beside(reader, text);
    bool ok = xo_check_input_path(path, ctx) && xo_work(ctx, 1);
    if (ok && search->readers.count > 0 && is_new_file(search, path, ctx)) {
        xo_context aside;
        xo_context_init(&aside);
        aside.files = ctx->files;
        xo_dataset *table = xo_dataset_read(path, search->sheet->encoding, 0, &aside);
        if (table) {
            *XO_PUSH(search->tables) = table;
        }
    }
    xo_free(path);
    return ok;
}

static bool check_text(path_search *search, const char *text, xo_context *ctx) {
    bool ok = true;
    for (size_t i = 0; ok && i < search->readers.count; i++) {
        ok = check_path(search, search->readers.items[i], text, ctx);
    }
    return ok;
}

static bool check_cells(path_search *search, const xo_dataset *data, xo_context *ctx) {
    bool ok = true;
    for (size_t column = 0; column < xo_data_columns(data->table); column++) {
        for (size_t row = 0;
             ok && !data->columns[column].numeric && row < xo_data_rows(data->table); row++) {
            const xo_data_cell cell = xo_data_at(data->table, row, column);
            ok = check_text(search, cell.text, ctx) || xo_at(ctx, cell.span);
        }
    }
    return ok;
}

static bool is_read(const xo_node *node) {
    return node->kind == XO_NODE_NAME && node->count > 0 &&
           strcmp(node->name, BUILTINS[0].name) == 0;
}

static bool has_literal_path(const xo_node *call) {
    return call->children[0]->kind == XO_NODE_TEXT && !call->children[0]->label;
}

static void add_reader(path_search *search, const xo_source *source) {
    for (size_t i = 0; i < search->readers.count; i++) {
        if (search->readers.items[i] == source) {
            return;
        }
    }
    *XO_PUSH(search->readers) = source;
}

bool xo_check_named_files(const xo_sheet *sheet, xo_context *ctx) {
    bool replaces = false;
    for (size_t i = 0; ctx->files && i < XO_COUNT(ctx->files->replaced); i++) {
        const char *path = ctx->files->replaced[i];
        replaces = replaces || (path && xo_file_exists(path, ctx));
    }
    path_search search = {.sheet = sheet};
    for (size_t i = 0; replaces && i < sheet->words.count; i++) {
        const xo_node *word = sheet->words.items[i];
        if (is_read(word) && !has_literal_path(word)) {
            add_reader(&search, word->span.source);
        }
    }
    bool ok = true;
    for (size_t i = 0; replaces && ok && i < sheet->words.count; i++) {
        const xo_node *word = sheet->words.items[i];
        if (word->kind == XO_NODE_TEXT) {
            ok = check_text(&search, word->name, ctx);
        } else if (is_read(word) && has_literal_path(word)) {
            ok = check_path(&search, word->span.source, word->children[0]->name, ctx);
        }
        ok = ok || xo_at(ctx, word->span);
    }
    for (size_t i = 0; i < search.tables.count; i++) {
        ok = ok && check_cells(&search, search.tables.items[i], ctx);
        xo_dataset_free(search.tables.items[i]);
    }
    xo_free((void *)search.readers.items);
    xo_free(search.files.items);
    xo_free((void *)search.tables.items);
    return ok;
}

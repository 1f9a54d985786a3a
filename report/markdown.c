/* The report as Markdown, in the pipe tables of GitHub's dialect. */
#include "report/listing.h"

static const xo_escape ESCAPES[] = {
    {"\\", "\\\\"}, {"`", "\\`"},  {"*", "\\*"},   {"_", "\\_"}, {"[", "\\["}, {"]", "\\]"},
    {"|", "\\|"},   {"~", "\\~"},  {"#", "\\#"},   {"$", "\\$"}, {"^", "\\^"}, {"://", "\\://"},
    {"<", "&lt;"},  {">", "&gt;"}, {"&", "&amp;"}, {NULL, NULL},
};

static void write_cell(xo_text *out, const char *text, bool last) {
    xo_text_add(out, "| ");
    xo_add_escaped(out, text, ESCAPES);
    xo_text_add(out, last ? " |\n" : " ");
}

static void write_head(xo_writer *writer, const xo_table *table) {
    xo_text *out = &writer->page->text;
    xo_page_start_part(writer->page);
    if (table->title) {
        xo_text_add(out, "### ");
        xo_add_escaped(out, table->title, ESCAPES);
        xo_text_add(out, "\n\n");
    }
    for (size_t c = 0; c < table->columns.count; c++) {
        write_cell(out, table->columns.items[c].name, c + 1 == table->columns.count);
    }
    for (size_t c = 0; c < table->columns.count; c++) {
        xo_text_add(out, xo_column_has_number(table, c) ? "| ---: " : "| --- ");
    }
    xo_text_add(out, "|\n");
}

static void write_rows(xo_writer *writer, const xo_table *table) {
    for (size_t i = 0; i < table->cells.count; i++) {
        const size_t c = i % table->columns.count;
        char *text = xo_cell_wording(&table->cells.items[i], table->columns.items[c].percent);
        write_cell(&writer->page->text, text, c + 1 == table->columns.count);
        xo_free(text);
    }
}

const xo_format xo_markdown_format = {.name = "markdown",
                                      .ending = ".md",
                                      .entries = xo_list_entries,
                                      .head = write_head,
                                      .rows = write_rows,
                                      .close = xo_list_methods};

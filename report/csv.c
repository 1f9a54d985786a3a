/* The report as CSV: one header and its rows. */
#include "exact/unicode.h"
#include "report/listing.h"

#include <csv.h>

typedef struct {
    bool has_table;
} state;

/* A spreadsheet would run it. A negative number or fraction is only ever itself. */
static bool looks_like_formula(const char *text) {
    if (xo_is_numeral(text)) {
        return false;
    }
    xo_character first = xo_plain_character_at(text);
    while (first.code > 0 && first.code <= ' ') {
        text += first.length;
        first = xo_plain_character_at(text);
    }
    return first.code == '=' || first.code == '+' || first.code == '-' || first.code == '@';
}

static void write_field(xo_text *out, const char *text, size_t column, size_t columns) {
    xo_text field = {0};
    xo_text_add(&field, looks_like_formula(text) ? "'" : "");
    while (*text) {
        const xo_character character = xo_character_at(text);
        const bool shown = !xo_is_control(character.code) || strchr("\t\r\n", *text);
        xo_text_append(&field, shown ? text : "?", shown ? character.length : 1);
        text += character.length;
    }
    const char *bytes = xo_text_string(&field);
    /* Readers skip an empty line, trim bare spaces, and may also split at a semicolon or a tab. */
    const bool quoted = field.length == 0 ? columns == 1
                                          : strpbrk(bytes, ",;\"\t\r\n") || *bytes == ' ' ||
                                                bytes[field.length - 1] == ' ';
    if (quoted) {
        const size_t room = 2 * field.length + 2;
        char *written = XO_NEW(char, room);
        xo_text_append(out, written, csv_write(written, room, bytes, field.length));
        xo_free(written);
    } else {
        xo_text_add(out, bytes);
    }
    xo_text_add(out, column + 1 < columns ? "," : "\n");
    xo_text_clear(&field);
}

static void write_head(xo_writer *writer, const xo_table *table) {
    ((state *)writer->state)->has_table = true;
    for (size_t c = 0; !table->part.continued && c < table->columns.count; c++) {
        char *name = xo_column_heading(&table->columns.items[c]);
        write_field(&writer->page->text, name, c, table->columns.count);
        xo_free(name);
    }
}

static void write_rows(xo_writer *writer, const xo_table *table) {
    for (size_t i = 0; i < table->cells.count; i++) {
        char *text = xo_cell_wording(&table->cells.items[i], false);
        write_field(&writer->page->text, text, i % table->columns.count, table->columns.count);
        xo_free(text);
    }
}

static void write_close(xo_writer *writer) {
    if (!((state *)writer->state)->has_table) {
        xo_list_together(writer, writer->report);
    }
}

const xo_format xo_csv_format = {.name = "csv",
                                 .ending = ".csv",
                                 .for_programs = true,
                                 .holds_one_table = true,
                                 .omits_methods = true,
                                 .joins = true,
                                 .state_size = sizeof(state),
                                 .head = write_head,
                                 .rows = write_rows,
                                 .close = write_close};

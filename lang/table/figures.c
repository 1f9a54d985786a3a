/* A column as printed figures, which keep their last digits and their words. */
#include "lang/table/column.h"

static bool is_blank(xo_data_cell cell) {
    static const char *const blanks[] = {"", "-", "--", "–", "—", "―", "ー", "n/a", "N/A"};
    bool blank = false;
    for (size_t i = 0; i < XO_COUNT(blanks); i++) {
        blank = blank || strcmp(cell.text, blanks[i]) == 0;
    }
    return blank;
}

/* The decimal mark of a figure such as "about 1,5" is that of the number inside it. */
static bool mark_of_figure(xo_marks *mark, xo_column_reader *in, xo_data_cell cell) {
    const char *start = cell.text;
    while (*start && !xo_starts_numeral(start)) {
        start += xo_character_at(start).length;
    }
    *mark = xo_quantity_marks(start);
    if (*mark == 0 && *start) {
        char *number = xo_string_slice(start, strspn(start, "0123456789.,"));
        *mark = xo_quantity_marks(number);
        xo_free(number);
    }
    const bool has_mark = strpbrk(start, ".,") || strstr(start, "．") || strstr(start, "，");
    return *mark != XO_EITHER_MARK || !has_mark || xo_column_settle_mark(mark, in, cell, false);
}

static void write_figure(xo_text *figure, const char *text, xo_marks mark) {
    int32_t before = 0;
    for (const char *at = text; *at; at += xo_character_at(at).length) {
        const size_t length = xo_character_at(at).length;
        const int32_t code = xo_peek(at);
        const bool digit_next = xo_is_digit(xo_peek(at + length));
        const bool groups =
            mark && xo_is_digit(before) && digit_next &&
            (code == ' ' || code == '\'' || code == U'’' || (code == '.' && mark == XO_COMMA));
        if (groups || (digit_next && code == ',' && mark == XO_COMMA)) {
            xo_text_add(figure, groups ? "," : ".");
        } else {
            xo_text_append(figure, at, length);
        }
        before = code;
    }
}

bool xo_data_figures(char **texts, const xo_data_table *table, size_t column, xo_arena *arena,
                     xo_context *ctx) {
    xo_column_reader in = xo_column_start(table, column, ctx);
    bool ok = true;
    for (size_t row = 0; ok && row < xo_data_rows(table) + xo_data_totals(table); row++) {
        const xo_data_cell cell = xo_data_at(table, row, column);
        xo_marks mark = 0;
        ok = xo_work(ctx, 1) && (mark_of_figure(&mark, &in, cell) || xo_at(ctx, cell.span));
        if (ok && !is_blank(cell)) {
            xo_text figure = {0};
            write_figure(&figure, cell.text, mark);
            texts[row] = memcpy(xo_arena_take(arena, figure.length + 1), xo_text_string(&figure),
                                figure.length);
            xo_text_clear(&figure);
        }
    }
    return ok;
}

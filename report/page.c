#include "report/page.h"

#include "exact/unicode.h"

enum { USUAL_WIDTH = 100, LEAST_WIDTH = 60 };

static const char *const STYLE_CODES[] = {
    [XO_BOLD] = "1",   [XO_DIM] = "2",     [XO_RED] = "1;31",
    [XO_GREEN] = "32", [XO_YELLOW] = "33", [XO_CYAN] = "36",
};

xo_page xo_page_new(int width, bool colour) {
    return (xo_page){.colour = colour,
                     .width = width > 0 ? FLINT_MAX(width, LEAST_WIDTH) : USUAL_WIDTH};
}

static int character_width(const char *text, xo_character character) {
    return character.length == 1 || xo_is_control(character.code)
               ? 1
               : xo_display_width(text, character.length);
}

/* The printable ASCII that the text starts with, of which each byte takes one column. */
static int plain_length(const char *text) {
    int length = 0;
    while (text[length] >= ' ' && text[length] <= '~') {
        length++;
    }
    return length;
}

int xo_page_measure(const char *text) {
    int width = plain_length(text);
    text += width;
    while (*text) {
        const xo_character character = xo_character_at(text);
        width += character_width(text, character);
        text += character.length;
    }
    return width;
}

void xo_page_add(xo_page *page, xo_style style, const char *text) {
    const bool styled = page->colour && style != XO_PLAIN && *text;
    if (styled) {
        xo_text_format(&page->text, "\033[%sm", STYLE_CODES[style]);
    }
    const int plain = plain_length(text);
    xo_text_append(&page->text, text, (size_t)plain);
    page->column += plain;
    text += plain;
    while (*text) {
        const xo_character character = xo_character_at(text);
        if (xo_is_control(character.code)) {
            xo_text_add(&page->text, *text == '\t' || *text == '\n' ? " " : "?");
        } else {
            xo_text_append(&page->text, text, character.length);
        }
        page->column += character_width(text, character);
        text += character.length;
    }
    if (styled) {
        xo_text_add(&page->text, "\033[0m");
    }
}

void xo_page_format(xo_page *page, xo_style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    xo_text text = {0};
    xo_text_vformat(&text, format, arguments);
    va_end(arguments);
    xo_page_add(page, style, xo_text_string(&text));
    xo_text_clear(&text);
}

void xo_page_add_clipped(xo_page *page, xo_style style, const char *text) {
    int room = page->width - page->column;
    if (xo_page_measure(text) <= room) {
        xo_page_add(page, style, text);
        return;
    }
    const char *end = text;
    while (*end) {
        const xo_character character = xo_character_at(end);
        room -= character_width(end, character);
        if (room < 1) {
            break;
        }
        end += character.length;
    }
    xo_page_format(page, style, "%.*s…", (int)(end - text), text);
}

void xo_page_pad(xo_page *page, int column) {
    for (; page->column < column; page->column++) {
        xo_text_add(&page->text, " ");
    }
}

void xo_page_end_line(xo_page *page) {
    xo_text_add(&page->text, "\n");
    page->column = 0;
}

void xo_page_start_part(xo_page *page) {
    if (page->continued || page->text.length > 0) {
        xo_page_end_line(page);
    }
}

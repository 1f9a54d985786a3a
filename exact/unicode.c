#include "exact/unicode.h"

#include <utf8proc.h>

enum { ASCII_LAST = 0x7f, FULL_WIDTH_FIRST = 0xff01, FULL_WIDTH_LAST = 0xff5e };

xo_character xo_character_at(const char *text) {
    int32_t code = (uint8_t)*text;
    if (code <= ASCII_LAST) {
        return (xo_character){code, code != '\0'};
    }
    const utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, -1, &code);
    return length > 0 ? (xo_character){code, (size_t)length} : (xo_character){-1, 1};
}

static int32_t plain_form(int32_t code) {
    if (code <= ASCII_LAST) {
        return code == '\t' ? ' ' : code;
    }
    if (code >= FULL_WIDTH_FIRST && code <= FULL_WIDTH_LAST) {
        return code - FULL_WIDTH_FIRST + '!';
    }
    switch (code) {
    case U'×':
        return '*';
    case U'÷':
        return '/';
    case U'−':
        return '-';
    case U'“':
    case U'”':
        return '"';
    default:
        return utf8proc_category(code) == UTF8PROC_CATEGORY_ZS ? ' ' : code;
    }
}

xo_character xo_plain_character_at(const char *text) {
    if (*text >= ' ' && *text <= '~') {
        return (xo_character){*text, 1};
    }
    xo_character character = xo_character_at(text);
    character.code = plain_form(character.code);
    return character;
}

bool xo_is_control(int32_t code) {
    const bool sets_direction = code == 0x61c || code == 0x200e || code == 0x200f ||
                                (code >= 0x202a && code <= 0x202e) ||
                                (code >= 0x2066 && code <= 0x206f);
    const bool breaks_line = code == 0x2028 || code == 0x2029;
    const bool invalid_in_xml = code == 0xfffe || code == 0xffff;
    return code < ' ' || (code >= 0x7f && code < 0xa0) || sets_direction || breaks_line ||
           invalid_in_xml;
}

int xo_display_width(const char *text, size_t length) {
    int width = 0;
    for (size_t at = 0; at < length && text[at];) {
        const xo_character character = xo_character_at(text + at);
        width += character.code < ' ' ? 1 : utf8proc_charwidth(character.code);
        at += character.length;
    }
    return width;
}

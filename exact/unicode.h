/* Characters: decoding, plain forms and width on a terminal. */
#ifndef XO_EXACT_UNICODE_H
#define XO_EXACT_UNICODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int32_t code;  /* 0 at the end of the text, and -1 for a byte that is not UTF-8 */
    size_t length; /* in bytes */
} xo_character;

/* The first character of a terminated string. */
xo_character xo_character_at(const char *text);

/* The same in its plain form: full-width forms, the signs for times, divided by and minus, curly
 * quotes and every kind of space become ASCII. Nothing else does, so a superscript stays one. */
xo_character xo_plain_character_at(const char *text);

static inline bool xo_is_digit(int32_t code) {
    return code >= '0' && code <= '9';
}

/* Whether no output may pass it on: it could command a terminal, or break or reorder a line and so
 * disguise a figure. That includes a byte that is not UTF-8. */
bool xo_is_control(int32_t code);

/* Terminal columns taken by the first `length` bytes. */
int xo_display_width(const char *text, size_t length);

#endif

/* Names as they are compared: in one letter case and width. */
#ifndef XO_LANG_TABLE_KEY_H
#define XO_LANG_TABLE_KEY_H

/* What a key leaves out: spaces and full stops, all punctuation, or also what is in brackets. */
typedef enum { XO_NO_SPACES, XO_NO_PUNCTUATION, XO_NO_UNIT } xo_key_kind;
enum { XO_KEY_KINDS = XO_NO_UNIT + 1 };

/* For xo_free. */
char *xo_key_of(const char *text, xo_key_kind kind);

#endif

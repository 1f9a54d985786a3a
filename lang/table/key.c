#include "lang/table/key.h"

#include "exact/limits.h"
#include "exact/text.h"
#include "lang/text/unicode.h"

#include <stdlib.h>
#include <utf8proc.h>

char *xo_key_of(const char *text, xo_key_kind kind) {
    /* Folding takes quadratic time on a run of accents, and so long a text is no name. */
    const bool name = strnlen(text, XO_MOST_NAME_BYTES + 1) <= XO_MOST_NAME_BYTES;
    uint8_t *folded = name ? utf8proc_NFKC_Casefold((const uint8_t *)text) : NULL;
    xo_text key = {0};
    int depth = 0;
    for (const char *at = (const char *)folded; at && *at;) {
        const xo_character character = xo_character_at(at);
        const utf8proc_category_t category = utf8proc_category(character.code);
        const bool in_word = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
        depth += (category == UTF8PROC_CATEGORY_PS) - (category == UTF8PROC_CATEGORY_PE);
        if (kind != XO_NO_SPACES ? in_word && (depth <= 0 || kind != XO_NO_UNIT)
                                 : *at != ' ' && *at != '.') {
            xo_text_append(&key, at, character.length);
        }
        at += character.length;
    }
    free(folded);
    /* A name such as # has nothing else to go by. */
    xo_text_add(&key, key.length > 0 ? "" : text);
    return xo_text_take(&key);
}

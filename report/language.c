#include "report/language.h"

/* A line of a catalogue is a pattern, a tab and its translation. In a pattern, {} stands for any
 * text. In a translation, {1} is the first such text as it is, and {t1} is that text translated. */

enum { MOST_PARTS = 9 };

static const char PAGE_ONLY[] = "# The page";

typedef struct {
    const char *start;
    size_t length;
} part;

/* Each {} takes as little as it can. */
static bool matches(part *parts, const char *pattern, const char *text) {
    for (; *pattern != '\t' && strncmp(pattern, "{}", 2) != 0; pattern++, text++) {
        if (*pattern != *text) {
            return false;
        }
    }
    if (*pattern == '\t') {
        return *text == '\0';
    }
    for (*parts = (part){text, 0}; text[parts->length];) {
        if (matches(parts + 1, pattern + 2, text + ++parts->length)) {
            return true;
        }
    }
    return false;
}

static void add_translation(xo_text *out, const xo_language *language, const char *text) {
    part parts[MOST_PARTS] = {{0}};
    const char *line = language && strlen(text) < XO_MESSAGE_BYTES ? language->catalogue : "";
    for (; *line && (*line == '#' || *line == '\n' || !matches(parts, line, text));) {
        line = strncmp(line, PAGE_ONLY, strlen(PAGE_ONLY)) == 0 ? "" : strchr(line, '\n') + 1;
    }
    if (!*line) {
        xo_text_add(out, text);
        return;
    }
    for (const char *at = strchr(line, '\t') + 1; *at != '\n'; at++) {
        if (*at != '{') {
            xo_text_append(out, at, 1);
            continue;
        }
        const bool translated = at[1] == 't';
        at += 2 + translated;
        char *piece = xo_string_slice(parts[at[-1] - '1'].start, parts[at[-1] - '1'].length);
        add_translation(out, translated ? language : NULL, piece);
        xo_free(piece);
    }
}

static void translate_string(char **string, const xo_language *language) {
    if (*string) {
        xo_text text = {0};
        add_translation(&text, language, *string);
        xo_free(*string);
        *string = xo_text_take(&text);
    }
}

/* A translation that would not fit is left out. */
static void translate_within(char *buffer, size_t size, const xo_language *language) {
    xo_text text = {0};
    add_translation(&text, language, buffer);
    if (text.length < size) {
        memcpy(buffer, xo_text_string(&text), text.length + 1);
    }
    xo_text_clear(&text);
}

xo_phrase xo_say(const xo_language *language, const char *format, ...) {
    xo_phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    if (language) {
        translate_within(phrase.text, sizeof phrase.text, language);
    }
    return phrase;
}

void xo_translate_failure(xo_failure *failure, const xo_language *language) {
    if (failure && language) {
        translate_within(failure->message, sizeof failure->message, language);
        translate_within(failure->cure, sizeof failure->cure, language);
        translate_within(failure->place.within, sizeof failure->place.within, language);
    }
}

static void translate_table(xo_table *table, const xo_language *language) {
    translate_string(&table->title, language);
    for (size_t i = 0; i < table->columns.count; i++) {
        translate_string(&table->columns.items[i].name, language);
    }
    for (size_t i = 0; !table->chart && i < table->cells.count; i++) {
        translate_string(&table->cells.items[i].text, language);
    }
}

void xo_translate_report(xo_report *report, const xo_language *language, bool names) {
    if (!language) {
        return;
    }
    for (size_t i = 0; i < report->results.count; i++) {
        xo_result *result = &report->results.items[i];
        xo_translate_failure(result->problem, language);
        if (names || result->remark) {
            translate_string(&result->name, language);
        }
        if (names) {
            translate_string(&result->text, language);
        }
    }
    for (size_t i = 0; i < report->claims.count; i++) {
        xo_claim *claim = &report->claims.items[i];
        xo_translate_failure(claim->value.problem, language);
        translate_string(&claim->why, language);
        translate_string(&claim->guess, language);
        translate_string(&claim->note, language);
    }
    for (size_t i = 0; i < report->theorems.count; i++) {
        xo_translate_failure(report->theorems.items[i].problem, language);
    }
    for (size_t i = 0; i < report->problems.count; i++) {
        xo_translate_failure(&report->problems.items[i], language);
    }
    for (size_t i = 0; names && i < report->tables.count; i++) {
        translate_table(&report->tables.items[i], language);
    }
}

#include "lang/text/source.h"

#include "exact/unicode.h"
#include "numeric/trace.h"

#include <iconv.h>

enum { BEFORE_PLACE_BYTES = 100, EXCERPT_BYTES = 200 };
enum { MOST_UTF8_BYTES = 4, MILESTONE_BYTES = 1024 };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

static xo_text_place position_after(xo_text_place position, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        position.line += text[i] == '\n';
        position.column = text[i] == '\n' ? 1 : position.column + !continues_character(text[i]);
    }
    return position;
}

static void set_milestones(xo_source *source) {
    const size_t last = source->length / MILESTONE_BYTES;
    source->milestones = XO_NEW(xo_text_place, last + 1);
    source->milestones[0] = (xo_text_place){1, 1};
    for (size_t i = 0; i < last; i++) {
        source->milestones[i + 1] = position_after(
            source->milestones[i], source->text + i * MILESTONE_BYTES, MILESTONE_BYTES);
    }
}

static bool check_encoding(const xo_source *source, xo_context *ctx) {
    for (size_t at = 0; at < source->length;) {
        const xo_character character = xo_character_at(source->text + at);
        if (character.code <= 0) {
            const xo_span span = {source, (uint32_t)at, 1};
            return xo_fail_at(ctx, span, "this is not UTF-8 text") ||
                   xo_cure(ctx, "save the file as UTF-8, or name its encoding, as in --encoding "
                                "windows-1252, --encoding cp932 or --encoding utf-16");
        }
        at += character.length;
    }
    return true;
}

bool xo_source_from_text(xo_source *source, const char *name, const char *text, size_t length,
                         xo_context *ctx) {
    *source = (xo_source){.name = xo_string_copy(name)};
    if (length > XO_MOST_FILE_BYTES) {
        return xo_fail(ctx, XO_LIMIT, "%s is past the limit of %d MiB", name,
                       XO_MOST_FILE_BYTES >> 20);
    }
    const size_t mark = sizeof BYTE_ORDER_MARK - 1;
    source->text = XO_NEW(char, length + 1);
    for (size_t at = length >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
         at < length; at++) {
        if (text[at] != '\r') {
            source->text[source->length++] = text[at];
        } else if (at + 1 == length || text[at + 1] != '\n') {
            source->text[source->length++] = '\n';
        }
    }
    set_milestones(source);
    return check_encoding(source, ctx);
}

static bool decode(xo_source *source, const char *name, const xo_text *bytes, const char *encoding,
                   xo_context *ctx) {
    if (!encoding || bytes->length > XO_MOST_FILE_BYTES) {
        return xo_source_from_text(source, name, xo_text_string(bytes), bytes->length, ctx);
    }
    char *in = bytes->bytes;
    size_t unread = bytes->length;
    size_t room = MOST_UTF8_BYTES * unread;
    char *text = XO_NEW(char, room + 1); /* first: a jump from it would lose the converter */
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        xo_free(text);
        return xo_fail(ctx, XO_INVALID, "there is no encoding '%s'", encoding) ||
               xo_cure(ctx, "common ones are windows-1252, cp932 and utf-16; iconv -l lists all");
    }
    char *out = text;
    /* The second call gives a last letter that was held back in case an accent followed. */
    const bool whole = iconv(converter, &in, &unread, &out, &room) != (size_t)-1 &&
                       iconv(converter, NULL, NULL, &out, &room) != (size_t)-1;
    iconv_close(converter);
    bool ok = xo_source_from_text(source, name, text, (size_t)(out - text), ctx);
    if (ok && !whole) {
        const xo_span end = {source, (uint32_t)source->length, 0};
        ok = xo_fail_at(ctx, end, "what follows here is not %s text", encoding) ||
             xo_cure(ctx, "give --encoding the name that the file was saved with");
    }
    xo_free(text);
    return ok;
}

xo_file_status xo_file_status_of(const char *path, const xo_context *ctx) {
    return ctx->files ? ctx->files->status(ctx->files->data, path) : (xo_file_status){0};
}

bool xo_file_exists(const char *path, const xo_context *ctx) {
    return xo_file_status_of(path, ctx).exists;
}

bool xo_same_file(const char *a, const char *b, const xo_context *ctx) {
    const xo_file_status first = xo_file_status_of(a, ctx);
    const xo_file_status second = xo_file_status_of(b, ctx);
    return first.exists && second.exists && xo_same_identity(first, second);
}

bool xo_check_input_path(const char *path, xo_context *ctx) {
    for (size_t i = 0; ctx->files && i < XO_COUNT(ctx->files->replaced); i++) {
        const char *replaced = ctx->files->replaced[i];
        if (replaced && xo_same_file(path, replaced, ctx) && xo_file_status_of(path, ctx).regular) {
            return xo_fail(ctx, XO_INVALID, "this command would replace %s, which is its input",
                           replaced) ||
                   xo_cure(ctx, "give the report or the certificate another name");
        }
    }
    return true;
}

bool xo_source_from_file(xo_source *source, const char *path, const char *encoding,
                         xo_context *ctx) {
    *source = (xo_source){0};
    if (!ctx->files) {
        return xo_fail(ctx, XO_INVALID, "cannot read %s: there are no files here", path);
    }
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    xo_text bytes = {0};
    const bool ok = ctx->files->read(ctx->files->data, &bytes, path, ctx) &&
                    xo_check_input_path(path, ctx) && decode(source, name, &bytes, encoding, ctx);
    if (ok) {
        xo_trace_input(path, &bytes, ctx);
    }
    xo_text_clear(&bytes);
    return ok;
}

void xo_source_clear(xo_source *source) {
    xo_free(source->name);
    xo_free(source->text);
    xo_free(source->milestones);
    *source = (xo_source){0};
}

char *xo_path_beside(const xo_source *source, const char *path) {
    const char *slash = strrchr(source->name, '/');
    xo_text joined = {0};
    if (slash && *path != '/') {
        xo_text_append(&joined, source->name, (size_t)(slash + 1 - source->name));
    } else if (strcmp(path, "-") == 0) {
        xo_text_add(&joined, "./"); /* a file, and not standard input */
    }
    xo_text_add(&joined, path);
    return xo_text_take(&joined);
}

static xo_text_place position_of(xo_span span) {
    const size_t past = span.offset % MILESTONE_BYTES;
    return position_after(span.source->milestones[span.offset / MILESTONE_BYTES],
                          span.source->text + span.offset - past, past);
}

int xo_span_line(xo_span span) {
    return position_of(span).line;
}

/* Copies the line around the place, with stand-ins for what a terminal should not be sent. */
static void copy_excerpt(xo_place *place, xo_span span) {
    const char *start = span.source->text + span.offset;
    const char *end = start + span.length;
    const size_t reach = FLINT_MIN(span.offset, BEFORE_PLACE_BYTES + 1);
    const char *line = start; /* its beginning, or a place before the excerpt */
    while (line > start - reach && line[-1] != '\n') {
        line--;
    }
    const char *at = start - line > BEFORE_PLACE_BYTES ? start - BEFORE_PLACE_BYTES : line;
    while (at > line && at < start && continues_character(*at)) {
        at++;
    }
    xo_text text = {0};
    xo_text_add(&text, at > line ? "..." : "");
    place->caret_start = (int)text.length;
    place->caret_width = 0;
    while (*at && *at != '\n' && text.length < EXCERPT_BYTES) {
        const xo_character character = xo_character_at(at);
        const bool control = xo_is_control(character.code);
        const char *shown = !control ? at : character.code == '\t' ? " " : "?";
        const size_t length = control ? 1 : character.length;
        xo_text_append(&text, shown, length);
        if (at < end) {
            *(at < start ? &place->caret_start : &place->caret_width) +=
                xo_display_width(shown, length);
        }
        at += character.length;
    }
    xo_text_add(&text, *at && *at != '\n' ? "..." : "");
    snprintf(place->excerpt, sizeof place->excerpt, "%s", xo_text_string(&text));
    place->caret_width = FLINT_MAX(place->caret_width, 1);
    xo_text_clear(&text);
}

void xo_failure_locate(xo_context *ctx, xo_span span) {
    xo_place *place = &ctx->failure.place;
    if (place->line > 0 || !span.source) {
        return;
    }
    const xo_text_place position = position_of(span);
    place->line = position.line;
    place->column = position.column;
    snprintf(place->file, sizeof place->file, "%s", span.source->name);
    copy_excerpt(place, span);
}

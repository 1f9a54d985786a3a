#include "lang/sheet/include.h"

#include "lang/sheet/expression.h"

/* NULL for the outermost sheet. */
static const xo_source *includer_of(const xo_sheet *sheet, const xo_source *source) {
    for (size_t i = 0; i < sheet->included.count; i++) {
        if (&sheet->included.items[i]->source == source) {
            return sheet->included.items[i]->by;
        }
    }
    return NULL;
}

static bool check_chain(const xo_sheet *sheet, const xo_source *by, const char *path,
                        xo_context *ctx) {
    int depth = 0;
    for (const xo_source *outer = by; outer; outer = includer_of(sheet, outer), depth++) {
        if (xo_same_file(outer->name, path, ctx)) {
            return xo_fail(ctx, XO_INVALID, "the includes go in a circle: %s leads back to itself",
                           outer->name) ||
                   xo_cure(ctx, "move what the sheets share into one that includes neither");
        }
    }
    return depth <= XO_MOST_INCLUDE_DEPTH ||
           xo_fail(ctx, XO_LIMIT, "the includes are past the limit of %d levels",
                   XO_MOST_INCLUDE_DEPTH);
}

static bool include_once(xo_sheet *sheet, const xo_source *by, const char *path,
                         xo_sheet_parser parse, xo_context *ctx) {
    for (size_t i = 0; i < sheet->included.count; i++) {
        if (xo_same_file(sheet->included.items[i]->source.name, path, ctx)) {
            return true;
        }
    }
    xo_included *file = XO_ARENA_NEW(&sheet->arena, xo_included, 1);
    file->by = by;
    *XO_PUSH(sheet->included) = file;
    const size_t own = sheet->statements.count;
    const bool ok = xo_source_from_file(&file->source, path, sheet->encoding, ctx) &&
                    parse(sheet, &file->source, ctx);
    xo_sheet_drop_statements(sheet, own);
    return ok;
}

bool xo_parse_include(xo_parser *parser, xo_sheet_parser parse) {
    xo_context *ctx = parser->ctx;
    const xo_token *first = ++parser->at;
    const xo_node *name = first->kind == XO_TOKEN_TEXT ? xo_parse_expression(parser) : NULL;
    if (!name || name->kind != XO_NODE_TEXT) {
        return xo_fail_at(ctx, first->span, "include takes the name of a file in quotes") ||
               xo_cure(ctx, "write it as in: include \"machine.odds\"");
    }
    const xo_source *by = name->span.source;
    char *path = xo_path_beside(by, name->name);
    const bool ok = check_chain(parser->sheet, by, path, ctx) &&
                    include_once(parser->sheet, by, path, parse, ctx);
    xo_free(path);
    return ok || xo_at(ctx, name->span);
}

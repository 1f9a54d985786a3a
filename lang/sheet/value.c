#include "lang/sheet/value.h"

#include "exact/guard.h"
#include "lang/sheet/lexer.h"
#include "lang/table/quantity.h"

#include <json.h>

bool xo_is_value_setting(const char *text) {
    return strncmp(text + strcspn(text, ":="), ":=", 2) == 0;
}

typedef struct {
    xo_sheet *sheet;
    xo_span name; /* the place of every part of the value */
    xo_context *ctx;
} reader;

/* A string is a number if it is written as one: 5000, -2.5%, 1e-30 or 1/319.7. */
static xo_node *read_string(const reader *in, json_object *string, bool is_text) {
    const char *text = json_object_get_string(string);
    const size_t length = (size_t)json_object_get_string_len(string);
    if (strlen(text) < length) {
        (void)xo_fail_at(in->ctx, in->name, "this text holds a NUL");
        return NULL;
    }
    if (!is_text && strspn(text, "0123456789+-./%eE") == length) {
        xo_number *number = xo_sheet_number(in->sheet);
        if (xo_quantity_read(&(xo_quantity){0}, number->fraction, text, XO_POINT, in->ctx)) {
            xo_node *node = xo_node_new(in->sheet, XO_NODE_NUMBER, in->name, NULL, 0);
            node->number = number;
            return node;
        }
        if (in->ctx->failure.status != XO_INVALID) {
            xo_failure_locate(in->ctx, in->name);
            return NULL;
        }
    }
    xo_node *node = xo_node_new(in->sheet, XO_NODE_TEXT, in->name, NULL, 0);
    node->name = xo_sheet_keep(in->sheet, text, length);
    return node;
}

/* The depth is at most that which json-c reads. */
static xo_node *read_value(const reader *in, json_object *value) {
    json_object *text = NULL;
    if (json_object_is_type(value, json_type_array)) {
        xo_node *list =
            xo_node_new(in->sheet, XO_NODE_LIST, in->name, NULL, json_object_array_length(value));
        for (size_t i = 0; i < list->count; i++) {
            list->children[i] = read_value(in, json_object_array_get_idx(value, i));
            if (!list->children[i] || !xo_work(in->ctx, 1)) {
                return NULL;
            }
            list->height = FLINT_MAX(list->height, list->children[i]->height + 1);
        }
        return list;
    }
    if (json_object_is_type(value, json_type_boolean)) {
        xo_node *truth = xo_node_new(in->sheet, XO_NODE_TRUTH, in->name, NULL, 0);
        truth->index = json_object_get_boolean(value) != 0;
        return truth;
    }
    if (json_object_is_type(value, json_type_string) ||
        (json_object_object_get_ex(value, "text", &text) &&
         json_object_is_type(text, json_type_string))) {
        return read_string(in, text ? text : value, text != NULL);
    }
    /* Many writers of JSON round its numbers, so none is taken. */
    (void)(xo_fail_at(in->ctx, in->name, "this value is not a string, true, false or a list") ||
           xo_cure(in->ctx, "put a number in quotes, as in: --set 'p:=[\"1/6\", \"0.5\"]'"));
    return NULL;
}

static bool check_name(xo_span name, xo_context *ctx) {
    xo_source alone = {0};
    xo_tokens tokens = {0};
    const bool ok = xo_source_from_text(&alone, "--set", name.source->text, name.length, ctx) &&
                    xo_lex(&tokens, &alone, ctx) && tokens.items[0].kind == XO_TOKEN_NAME &&
                    tokens.items[0].span.length == name.length;
    xo_free(tokens.items);
    xo_source_clear(&alone);
    return ok || xo_fail_at(ctx, name, "this cannot be the name of a definition") ||
           xo_cure(ctx, "a name starts with a letter, and is not a word of the language");
}

static void release_tree(void *root) {
    json_object_put(root);
}

bool xo_read_value_setting(xo_definition *definition, xo_sheet *sheet, const xo_source *source,
                           xo_context *ctx) {
    const reader in = {sheet, {source, 0, (uint32_t)strcspn(source->text, ":")}, ctx};
    if (!check_name(in.name, ctx)) {
        return false;
    }
    char *name = xo_plain_name(in.name);
    *definition = (xo_definition){xo_sheet_keep(sheet, name, strlen(name)), .span = in.name};
    xo_free(name);
    const char *json = source->text + in.name.length + strlen(":=");
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    json_object *root = json_tokener_parse_ex(tokener, json, (int)strlen(json) + 1);
    json_tokener_free(tokener);
    xo_cleanup tree;
    xo_cleanup_push(&tree, release_tree, root);
    definition->body.root = read_value(&in, root);
    xo_cleanup_pop(&tree);
    return definition->body.root != NULL;
}

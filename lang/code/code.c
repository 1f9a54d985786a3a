#include "lang/code/code.h"

void xo_sheet_drop_statements(xo_sheet *sheet, size_t kept) {
    while (sheet->statements.count > kept) {
        xo_figure_free(sheet->statements.items[--sheet->statements.count].figure);
    }
}

void xo_sheet_clear(xo_sheet *sheet) {
    for (size_t i = 0; i < sheet->numbers.count; i++) {
        xo_number_clear(sheet->numbers.items[i]);
    }
    xo_sheet_drop_statements(sheet, 0);
    for (size_t i = 0; i < sheet->included.count; i++) {
        xo_source_clear(&sheet->included.items[i]->source);
    }
    for (size_t i = 0; i < sheet->input_sites.count; i++) {
        xo_figure_free(sheet->input_sites.items[i].own_figure);
    }
    xo_free(sheet->input_sites.items);
    xo_free(sheet->included.items);
    xo_free((void *)sheet->words.items);
    xo_free(sheet->definitions.items);
    xo_free(sheet->statements.items);
    xo_free(sheet->assumptions.items);
    xo_free((void *)sheet->assumption_texts.items);
    xo_free(sheet->rewards.items);
    xo_free(sheet->choices.items);
    xo_free(sheet->numbers.items);
    xo_index_clear(&sheet->definition_index);
    xo_arena_clear(&sheet->arena);
    *sheet = (xo_sheet){0};
}

typedef struct {
    const xo_sheet *sheet;
    const char *name;
} name_key;

static bool has_name(const void *key, uint32_t definition) {
    const name_key *wanted = key;
    return strcmp(wanted->sheet->definitions.items[definition].name, wanted->name) == 0;
}

uint32_t xo_sheet_definition(const xo_sheet *sheet, const char *name) {
    return xo_index_find(&sheet->definition_index, xo_hash_string(name), has_name,
                         &(name_key){sheet, name});
}

uint32_t xo_sheet_reward(const xo_sheet *sheet, const char *name) {
    for (uint32_t reward = 0; reward < sheet->rewards.count; reward++) {
        if (strcmp(sheet->rewards.items[reward], name) == 0) {
            return reward;
        }
    }
    return XO_ABSENT;
}

void xo_sheet_define(xo_sheet *sheet, const xo_definition *definition) {
    xo_index_add(&sheet->definition_index, xo_hash_string(definition->name),
                 (uint32_t)sheet->definitions.count);
    *XO_PUSH(sheet->definitions) = *definition;
}

const char *xo_sheet_keep(xo_sheet *sheet, const char *bytes, size_t length) {
    return memcpy(XO_ARENA_NEW(&sheet->arena, char, length + 1), bytes, length);
}

xo_number *xo_sheet_number(xo_sheet *sheet) {
    xo_number *number = XO_ARENA_NEW(&sheet->arena, xo_number, 1);
    xo_number_init(number);
    *XO_PUSH(sheet->numbers) = number;
    return number;
}

xo_node *xo_node_new(xo_sheet *sheet, xo_node_kind kind, xo_span span, xo_node *const *children,
                     size_t count) {
    xo_node *node = XO_ARENA_NEW(&sheet->arena, xo_node, 1);
    *node = (xo_node){.kind = kind, .span = span, .count = count};
    node->children = XO_ARENA_NEW(&sheet->arena, xo_node *, count);
    for (size_t i = 0; children && i < count; i++) {
        node->children[i] = children[i];
        node->height = FLINT_MAX(node->height, children[i] ? children[i]->height + 1 : 0);
    }
    if (kind == XO_NODE_NAME || kind == XO_NODE_TEXT) {
        *XO_PUSH(sheet->words) = node;
    }
    return node;
}

bool xo_uses_variable(const xo_node *node, uint32_t slot) {
    bool uses = node && node->kind == XO_NODE_LOCAL && node->index == slot;
    for (size_t i = 0; node && !uses && i < node->count; i++) {
        uses = xo_uses_variable(node->children[i], slot);
    }
    return uses;
}

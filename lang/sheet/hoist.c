#include "lang/sheet/hoist.h"

static bool is_variable(const xo_node *node, const xo_node *loop) {
    bool found = false;
    for (size_t i = 1; node->kind == XO_NODE_LOCAL && i < loop->count; i++) {
        found = found || node->index == loop->children[i]->index;
    }
    return found;
}

static bool is_computed(const xo_node *node) {
    return node->count > 0 && (node->kind == XO_NODE_BUILTIN || node->kind == XO_NODE_DEFINED ||
                               node->kind == XO_NODE_INDEX ||
                               (node->kind >= XO_NODE_NEGATE && node->kind <= XO_NODE_POWER));
}

static void define(xo_sheet *sheet, xo_node *node, const xo_formula *table) {
    xo_node *body = XO_ARENA_NEW(&sheet->arena, xo_node, 1);
    *body = *node;
    *node = (xo_node){.kind = XO_NODE_DEFINED,
                      .span = body->span,
                      .name = body->name ? body->name : "a part of the table",
                      .index = (uint32_t)sheet->definitions.count,
                      .relation = body->relation};
    *XO_PUSH(sheet->definitions) = (xo_definition){
        .name = node->name, .span = node->span, .body = {.root = body, .slots = table->slots}};
}

/* Says whether the node varies with the row, and if so hoists those of its children that do not.
 * Nothing moves out of a loop, whose form a built-in may read. */
static bool hoist(xo_sheet *sheet, xo_node *node, const xo_formula *table, bool may_move) {
    const bool columns = node == table->root->children[0];
    may_move = may_move && node->kind != XO_NODE_LOOP;
    bool varies = columns || is_variable(node, table->root);
    bool *fixed = XO_NEW(bool, node->count);
    for (size_t i = 0; i < node->count; i++) {
        const bool child_varies =
            node->children[i] && hoist(sheet, node->children[i], table, may_move);
        fixed[i] = node->children[i] && !child_varies;
        varies = varies || child_varies;
    }
    /* In f(...)[i] a built-in is told which item is read. */
    for (size_t i = node->kind == XO_NODE_INDEX; may_move && varies && i < node->count; i++) {
        if (fixed[i] && is_computed(node->children[i])) {
            define(sheet, node->children[i], table);
        }
    }
    xo_free(fixed);
    return varies;
}

void xo_hoist_constants(xo_sheet *sheet) {
    for (size_t i = 0; i < sheet->statements.count; i++) {
        const xo_statement *statement = &sheet->statements.items[i];
        if (statement->kind == XO_STATEMENT_TABLE) {
            hoist(sheet, statement->formula.root->children[0], &statement->formula, true);
        }
    }
}

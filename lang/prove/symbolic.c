#include "lang/prove/symbolic.h"

typedef XO_ARRAY(size_t) definitions;

static void note_uses(definitions *users, const xo_node *node, size_t user) {
    if (node->kind == XO_NODE_DEFINED) {
        *XO_PUSH(users[node->index]) = user;
    }
    for (size_t i = 0; i < node->count; i++) {
        if (node->children[i]) {
            note_uses(users, node->children[i], user);
        }
    }
}

/* Spreads from the definitions that have no formula to all that use them. */
bool *xo_find_symbolic(const xo_sheet *sheet) {
    const size_t count = sheet->definitions.count;
    bool *symbolic = XO_NEW(bool, count);
    definitions *users = XO_NEW(definitions, count);
    definitions waiting = {0};
    for (size_t i = 0; i < count; i++) {
        const xo_node *body = sheet->definitions.items[i].body.root;
        if (body) {
            note_uses(users, body, i);
        } else {
            *XO_PUSH(waiting) = i;
        }
    }
    while (waiting.count > 0) {
        const size_t next = waiting.items[--waiting.count];
        for (size_t i = 0; !symbolic[next] && i < users[next].count; i++) {
            *XO_PUSH(waiting) = users[next].items[i];
        }
        symbolic[next] = true;
    }
    for (size_t i = 0; i < count; i++) {
        xo_free(users[i].items);
    }
    xo_free(users);
    xo_free(waiting.items);
    return symbolic;
}

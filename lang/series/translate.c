#include "lang/series/translate.h"

#include "exact/guard.h"
#include "lang/code/builtin.h"
#include "lang/machine/machine.h"
#include "lang/series/counting.h"
#include "lang/series/folds.h"
#include "lang/series/powers.h"
#include "lang/series/quotients.h"
#include "lang/series/signs.h"

xo_scope xo_scope_new(xo_reader *reader, xo_frame *frame) {
    return (xo_scope){
        .reader = reader, .frame = frame, .moving = XO_NEW(const xo_sequence *, frame->slot_count)};
}

bool xo_node_moves(const xo_node *node, const xo_scope *scope) {
    bool moves = node->kind == XO_NODE_LOCAL && scope->moving[node->index];
    for (size_t i = node->count; !moves && i-- > 0;) {
        moves = node->children[i] && xo_node_moves(node->children[i], scope);
    }
    return moves;
}

static const xo_sequence *first_value(const xo_node *node, const xo_scope *scope) {
    xo_reader *reader = scope->reader;
    xo_value value = {0};
    const xo_sequence *form = NULL;
    if (xo_evaluate(&value, node, scope->frame)) {
        form = value.kind == XO_VALUE_NUMBER  ? xo_form_constant(reader, &value.number)
               : value.kind == XO_VALUE_TRUTH ? xo_form_whole(reader, value.truth)
                                              : xo_reader_refuse(reader, "it is not a number");
    }
    xo_value_clear(&value);
    return form;
}

/* Any function is constant over a stretch in which its arguments are. */
static const xo_sequence *translate_other(const xo_node *node, const xo_scope *scope) {
    for (size_t i = 0; i < node->count; i++) {
        const xo_node *child = node->children[i];
        if (!child || !xo_node_moves(child, scope)) {
            continue;
        }
        const xo_sequence *form = xo_translate(child, scope);
        if (!form) {
            return NULL;
        }
        if (!xo_form_is_constant(form)) {
            return xo_reader_refuse(scope->reader, "it is no power, factorial or polynomial in "
                                                   "the index");
        }
    }
    return first_value(node, scope);
}

static const xo_sequence *translate_call(const xo_node *node, const xo_scope *scope) {
    xo_evaluator *evaluator = scope->frame->evaluator;
    const xo_definition *definition = &evaluator->sheet->definitions.items[node->index];
    if (definition->is_state) {
        return translate_other(node, scope);
    }
    for (const xo_scope *outer = scope; outer; outer = outer->caller) {
        if (outer->definition == definition) {
            return xo_reader_refuse(scope->reader, "the function calls itself");
        }
    }
    if (!definition->body.root) {
        return xo_reader_refuse(scope->reader, "it is an unknown");
    }
    xo_frame frame;
    xo_frame_init(&frame, evaluator, &definition->body);
    xo_scope inner = xo_scope_new(scope->reader, &frame);
    inner.definition = definition;
    inner.caller = scope;
    inner.call = node;
    inner.first_own_slot = (uint32_t)node->count;
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++) {
        if (xo_node_moves(node->children[i], scope)) {
            const xo_sequence *form = xo_translate(node->children[i], scope);
            ok = form != NULL;
            inner.moving[i] = ok && !xo_form_is_constant(form) ? form : NULL;
        }
        ok = ok && xo_evaluate(&frame.slots[i], node->children[i], scope->frame);
    }
    const xo_sequence *form = ok ? xo_translate(definition->body.root, &inner) : NULL;
    xo_free(inner.moving);
    xo_frame_clear(&frame);
    return form;
}

static const xo_sequence *translate_known(const xo_node *node, bool moves, const xo_scope *scope);

/* The node moves, so its first child does if no other does. That spares a long row of operators,
 * which nests to the left, a search at each of them. */
static bool translate_children(const xo_sequence **forms, const xo_node *node,
                               const xo_scope *scope) {
    bool others_move = false;
    for (size_t i = 1; i < node->count; i++) {
        others_move = others_move || xo_node_moves(node->children[i], scope);
    }
    for (size_t i = 0; i < node->count; i++) {
        const xo_node *child = node->children[i];
        const bool moves = (i == 0 && !others_move) || xo_node_moves(child, scope);
        forms[i] = translate_known(child, moves, scope);
        if (!forms[i]) {
            return false;
        }
    }
    return true;
}

static const xo_sequence *form_sqrt(xo_reader *reader, const xo_sequence *form) {
    return xo_form_pow(reader, form, 0, xo_form_constant(reader, &XO_NUMBER_HALF));
}

static const struct {
    const char *name;
    const xo_sequence *(*form)(xo_reader *, const xo_sequence *);
} OF_ONE[] = {{"abs", xo_form_abs},
              {"sqrt", form_sqrt},
              {"exp", xo_form_exp},
              {"factorial", xo_form_factorial}};

static const char *const FOLDS[] = {[XO_FOLD_SUM] = "sum",
                                    [XO_FOLD_PRODUCT] = "product",
                                    [XO_FOLD_MIN] = "min",
                                    [XO_FOLD_MAX] = "max"};

static const xo_sequence *translate_builtin(const xo_node *node, const xo_scope *scope) {
    xo_reader *reader = scope->reader;
    const char *name = node->builtin->name;
    for (size_t i = 0; i < XO_COUNT(OF_ONE); i++) {
        if (strcmp(name, OF_ONE[i].name) == 0) {
            return OF_ONE[i].form(reader, xo_translate(node->children[0], scope));
        }
    }
    for (size_t i = 0; i < XO_COUNT(FOLDS); i++) {
        if (strcmp(name, FOLDS[i]) == 0) {
            return xo_translate_items(node->children[0], (xo_fold)i, scope);
        }
    }
    const xo_sequence *forms[XO_MOST_LAW_ARGUMENTS] = {0};
    if (strcmp(name, "binomial") == 0) {
        return translate_children(forms, node, scope) ? xo_form_binomial(reader, forms[0], forms[1])
                                                      : NULL;
    }
    const xo_law *law = xo_law_find(name);
    if (!law) {
        return translate_other(node, scope);
    }
    xo_number *first = xo_reader_number(reader, 0);
    return translate_children(forms, node, scope) && xo_evaluate_number(first, node, scope->frame)
               ? xo_form_law(reader, law, forms, first)
               : NULL;
}

/* Expressions with the same name have the same value throughout a reading. 0 for one that has no
 * name, as it holds the variable of a loop or is very long. */
static uint32_t name_of(const xo_node *node, const xo_scope *scope) {
    enum { MOST_NAMES = 256, MOST_HEIGHT = 16 };
    if (node->kind == XO_NODE_LOCAL && node->index < scope->first_own_slot && scope->call) {
        return name_of(scope->call->children[node->index], scope->caller);
    }
    if ((node->kind == XO_NODE_LOCAL && node->index >= scope->first_own_slot) ||
        node->kind == XO_NODE_LOOP || node->kind == XO_NODE_TEXT || node->height > MOST_HEIGHT ||
        scope->reader->names.count > MOST_NAMES || !xo_reader_spend(scope->reader, 0)) {
        return 0;
    }
    const xo_figure *const *printed = node->kind == XO_NODE_DEFINED ? scope->frame->printed : NULL;
    xo_text text = {0};
    xo_text_format(&text, "%d %u %s %d ", node->kind, node->index,
                   node->builtin ? node->builtin->name : "", printed && printed[node->index]);
    if (node->kind == XO_NODE_NUMBER) {
        xo_text_add_fmpq(&text, node->number->fraction);
    }
    for (size_t i = 0; i < node->count; i++) {
        const xo_node *child = node->children[i];
        const uint32_t name = child ? name_of(child, scope) : 0;
        if (child && name == 0) {
            xo_text_clear(&text);
            return 0;
        }
        xo_text_format(&text, " %d:%u", child ? (int)child->relation : 0, name);
    }
    return xo_reader_name(scope->reader, &text);
}

static const xo_sequence *translate_arithmetic(const xo_node *node, const xo_scope *scope) {
    xo_reader *reader = scope->reader;
    const xo_sequence *forms[2] = {0};
    if (!translate_children(forms, node, scope)) {
        return NULL;
    }
    switch (node->kind) {
    case XO_NODE_NEGATE:
        return xo_form_mul(reader, forms[0], xo_form_whole(reader, -1));
    case XO_NODE_NOT:
        return xo_form_add(reader, xo_form_whole(reader, 1), -1, forms[0]);
    case XO_NODE_MULTIPLY:
        return xo_form_mul(reader, forms[0], forms[1]);
    case XO_NODE_DIVIDE:
        forms[1] = xo_form_invert(reader, forms[1]);
        if (!forms[1]) {
            xo_failure_locate(reader->ctx, node->children[1]->span);
        }
        return xo_form_mul(reader, forms[0], forms[1]);
    case XO_NODE_POWER:
        return xo_form_pow(reader, forms[0],
                           xo_form_is_constant(forms[1]) ? 0 : name_of(node->children[0], scope),
                           forms[1]);
    default:
        return xo_form_add(reader, forms[0], node->kind == XO_NODE_ADD ? 1 : -1, forms[1]);
    }
}

static const xo_sequence *translate_comparison(const xo_node *node, const xo_scope *scope) {
    xo_reader *reader = scope->reader;
    const xo_sequence *left = xo_translate(node->children[0], scope);
    bool truth = true;
    for (size_t i = 1; left && truth && i < node->count; i++) {
        const xo_sequence *right = xo_translate(node->children[i], scope);
        int sign = 0;
        const bool ok =
            xo_form_sign(&sign, reader, xo_form_add(reader, left, -1, right)) &&
            xo_number_relate(&truth, xo_reader_number(reader, sign), node->children[i]->relation,
                             xo_reader_number(reader, 0), reader->ctx);
        left = ok ? right : NULL;
    }
    return left ? xo_form_whole(reader, truth) : NULL;
}

/* As in the evaluator, only the side that is needed is read. */
static const xo_sequence *translate_branch(const xo_node *node, const xo_scope *scope) {
    const xo_sequence *condition = xo_translate(node->children[0], scope);
    if (!condition) {
        return NULL;
    }
    const bool truth = condition->count > 0;
    if (node->kind == XO_NODE_IF) {
        return xo_translate(node->children[truth ? 1 : 2], scope);
    }
    return truth == (node->kind == XO_NODE_AND) ? xo_translate(node->children[1], scope)
                                                : condition;
}

static const xo_sequence *translate_moving(const xo_node *node, const xo_scope *scope) {
    switch (node->kind) {
    case XO_NODE_LOCAL:
        return scope->moving[node->index];
    case XO_NODE_DEFINED:
        return translate_call(node, scope);
    case XO_NODE_BUILTIN:
        return translate_builtin(node, scope);
    case XO_NODE_NEGATE:
    case XO_NODE_NOT:
    case XO_NODE_ADD:
    case XO_NODE_SUBTRACT:
    case XO_NODE_MULTIPLY:
    case XO_NODE_DIVIDE:
    case XO_NODE_POWER:
        return translate_arithmetic(node, scope);
    case XO_NODE_COMPARE:
        return translate_comparison(node, scope);
    case XO_NODE_IF:
    case XO_NODE_AND:
    case XO_NODE_OR:
        return translate_branch(node, scope);
    case XO_NODE_INDEX:
        return translate_other(node, scope);
    default:
        return xo_reader_refuse(scope->reader, "it is a list that changes with the index");
    }
}

static const xo_sequence *translate_known(const xo_node *node, bool moves, const xo_scope *scope) {
    xo_context *ctx = scope->reader->ctx;
    const xo_sequence *form = NULL;
    if (xo_stack_has_room(ctx) && xo_reader_spend(scope->reader, 1)) {
        form = moves ? translate_moving(node, scope) : first_value(node, scope);
    }
    if (!form) {
        xo_failure_locate(ctx, node->span);
    }
    return form;
}

const xo_sequence *xo_translate(const xo_node *node, const xo_scope *scope) {
    return translate_known(node, xo_node_moves(node, scope), scope);
}

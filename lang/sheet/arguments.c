#include "lang/sheet/arguments.h"

#include "lang/sheet/parser.h"

static bool place_argument(xo_node **places, const xo_node *call, size_t position,
                           const xo_parameter *parameters, size_t count, xo_context *ctx) {
    xo_node *argument = call->children[position];
    size_t place = argument->label ? count : position;
    for (size_t i = 0; argument->label && i < count; i++) {
        place = strcmp(parameters[i].name, argument->label) == 0 ? i : place;
    }
    if (place >= count && argument->label) {
        return xo_fail_at(ctx, argument->span, "%s has no argument named %s", call->name,
                          argument->label);
    }
    if (place >= count) {
        return xo_fail_at(ctx, argument->span, "%s takes %s%zu argument%s, not %zu", call->name,
                          count && parameters[count - 1].optional ? "at most " : "", count,
                          count == 1 ? "" : "s", call->count);
    }
    if (places[place]) {
        return xo_fail_at(ctx, argument->span, "%s is given its %s twice", call->name,
                          parameters[place].name);
    }
    places[place] = argument;
    return (parameters[place].kind != XO_TAKES_LOOP &&
            parameters[place].kind != XO_TAKES_EQUATION) ||
           (argument->kind == XO_NODE_LOOP && argument->count == 2) ||
           xo_fail_at(ctx, argument->span, "%s takes a loop over one variable", call->name);
}

bool xo_arrange_arguments(xo_sheet *sheet, xo_node *call, const xo_parameter *parameters,
                          size_t count, xo_context *ctx) {
    const bool gathers = count == 1 && parameters[0].kind == XO_TAKES_ITEMS;
    /* A comma between digits is a separator unless that leaves room for doubt. */
    const bool flexible = gathers || (count > 0 && parameters[count - 1].optional);
    if (call->grouping.length &&
        ((flexible && call->spaced) || (!gathers && call->count > count))) {
        return xo_refuse_grouping(ctx, call->grouping);
    }
    if (gathers && call->count > 1) {
        call->children[0] =
            xo_node_new(sheet, XO_NODE_LIST, call->span, call->children, call->count);
        call->count = 1;
    }
    xo_node **places = XO_ARENA_NEW(&sheet->arena, xo_node *, count);
    bool ok = true;
    for (size_t i = 0; ok && i < call->count; i++) {
        ok = place_argument(places, call, i, parameters, count, ctx);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok =
            places[i] || parameters[i].optional ||
            xo_fail_at(ctx, call->span, "%s lacks its argument %s", call->name, parameters[i].name);
    }
    if (!ok) {
        xo_text signature = {0};
        xo_write_signature(&signature, call->name, parameters, count);
        xo_failure_set_cure(ctx, "write %s%s", signature.bytes,
                            count ? "" : " alone, with * after it to multiply");
        xo_text_clear(&signature);
    }
    call->children = places;
    call->count = count;
    return ok;
}

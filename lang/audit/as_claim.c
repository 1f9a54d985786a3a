#include "lang/audit/as_claim.h"

#include "lang/sheet/write.h"

static void add_rounded(xo_text *out, const xo_figure *figure) {
    if (!figure->text[strspn(figure->text, "0123456789./%")]) {
        xo_text_format(out, "rounded(%s)\n", figure->text);
        return;
    }
    xo_text_add(out, figure->odds ? "1/rounded(" : "rounded(");
    xo_text_add_fmpq(out, figure->odds ? figure->size : figure->value);
    xo_text_format(out, ", 10^%ld)\n", figure->last_place + figure->proportion);
}

/* A rounded input gets a name, since it is one number wherever the formula has it. */
static void add_input(xo_text *claim, xo_text *definitions, const xo_node *node,
                      const xo_sheet *sheet, size_t column, size_t cell) {
    if (node->kind == XO_NODE_TEXT) {
        xo_text_add(claim, "\"");
        xo_write_words(claim, node->name);
        xo_text_add(claim, "\"");
    } else if (node->kind == XO_NODE_NUMBER) {
        xo_text number = {0};
        xo_write_number(&number, "", node->number);
        xo_text_format(claim, strpbrk(number.bytes, "-/") ? "(%s)" : "%s", number.bytes);
        xo_text_clear(&number);
    } else {
        xo_text name = {0};
        xo_text_format(&name, "cell%zu_input%zu", cell, column + 1);
        xo_text_add(claim, name.bytes);
        xo_text_add(&name, " = ");
        if (!strstr(xo_text_string(definitions), name.bytes)) {
            xo_text_add(definitions, name.bytes);
            add_rounded(definitions, sheet->input_sites.items[node->index].figure);
        }
        xo_text_clear(&name);
    }
}

void xo_check_as_claim(xo_text *out, const xo_column_check *check, const xo_sheet *sheet,
                       size_t cell, const char *printed) {
    xo_text claim = {0};
    xo_text definitions = {0};
    bool blank = false;
    for (size_t at = 0; at < check->source.length && check->source.text[at] != '#';) {
        const xo_check_input *input = NULL;
        for (size_t i = 0; i < check->inputs.count; i++) {
            input =
                check->inputs.items[i].node->span.offset == at ? &check->inputs.items[i] : input;
        }
        const xo_node *node = input ? input->node : NULL;
        blank = blank || (node && node->kind == XO_NODE_BUILTIN && !node->number);
        if (node && !blank) {
            add_input(&claim, &definitions, node, sheet, input->column, cell);
        } else {
            xo_text_append(&claim, check->source.text + at, 1);
        }
        at += node ? node->span.length : 1;
    }
    if (blank) {
        xo_text_add(out, "# This row lacks an input.\n");
    } else {
        xo_text_format(out, "%sclaim %s ~ %s\n", xo_text_string(&definitions), claim.bytes,
                       printed);
    }
    xo_text_clear(&claim);
    xo_text_clear(&definitions);
}

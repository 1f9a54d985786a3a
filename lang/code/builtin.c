#include "lang/code/builtin.h"

const xo_builtin *xo_catalogue_find(xo_catalogue catalogue, const char *name) {
    for (; *catalogue; catalogue++) {
        for (size_t i = 0; i < (*catalogue)->count; i++) {
            if (strcmp((*catalogue)->builtins[i].name, name) == 0) {
                return &(*catalogue)->builtins[i];
            }
        }
    }
    return NULL;
}

const xo_builtin *xo_catalogue_shorter(xo_catalogue catalogue, const xo_builtin *builtin) {
    const xo_builtin *found = NULL;
    for (; *catalogue; catalogue++) {
        const xo_builtin *last = xo_catalogue_find(
            (xo_catalogue)(const xo_builtin_group *[]){*catalogue, NULL}, builtin->name);
        found = last ? last : found;
    }
    return found == builtin ? NULL : found;
}

void xo_catalogue_offer(xo_suggestion *suggestion, xo_catalogue catalogue) {
    for (; *catalogue; catalogue++) {
        for (size_t i = 0; i < (*catalogue)->count; i++) {
            xo_suggestion_offer(suggestion, (*catalogue)->builtins[i].name);
        }
    }
}

size_t xo_builtin_parameter_count(const xo_builtin *builtin) {
    size_t count = 0;
    while (count < XO_MOST_PARAMETERS && builtin->parameters[count].name) {
        count++;
    }
    return count;
}

void xo_write_signature(xo_text *text, const char *name, const xo_parameter *parameters,
                        size_t count) {
    xo_text_add(text, name);
    for (size_t i = 0; i < count; i++) {
        xo_text_add(text, i == 0 ? "(" : ", ");
        xo_text_format(text, parameters[i].optional ? "[%s]" : "%s", parameters[i].name);
    }
    xo_text_add(text, count > 0 ? ")" : "");
}

/* A sheet that is typed a statement at a time. A question runs with only the definitions that it
 * rests on, so that an unfinished or faulty one does not stand in the way of others. */
#include "api/calc.h"
#include "exact/guard.h"
#include "lang/sheet/lexer.h"
#include "lang/sheet/parse.h"

typedef struct {
    char *text;
    xo_strings defines;
    xo_strings mentions;
    bool asks;
    bool always; /* it is an assumption or an include */
    bool needed;
} entry;

typedef XO_ARRAY(entry) entries;

struct xo_notebook {
    entries all;
    xo_text sheet; /* as it was last given out */
};

static void entry_clear(entry *it) {
    xo_free(it->text);
    xo_strings_clear(&it->defines);
    xo_strings_clear(&it->mentions);
}

static void entries_clear(entries *list) {
    for (size_t i = 0; i < list->count; i++) {
        entry_clear(&list->items[i]);
    }
    xo_free(list->items);
}

xo_notebook *xo_notebook_new(void) {
    return XO_NEW(xo_notebook, 1);
}

void xo_notebook_free(xo_notebook *notebook) {
    if (notebook) {
        entries_clear(&notebook->all);
        xo_text_clear(&notebook->sheet);
        xo_free(notebook);
    }
}

static bool has(const xo_strings *names, const char *name) {
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

/* ---- Reading what was typed ---- */

typedef struct {
    const char *typed;
    entries read;
    bool unfinished;
    char *faulty; /* the text that does not parse, or NULL */
} reading;

/* Each of several unknowns is an entry of its own, to be replaced alone. */
static void add_entries(reading *in, const xo_sheet *sheet, const char *text) {
    const bool always = sheet->assumptions.count + sheet->included.count > 0;
    const bool unknowns =
        !always && sheet->definitions.count > 0 && !sheet->definitions.items[0].body.root;
    for (size_t i = 0; i < (unknowns ? sheet->definitions.count : 1); i++) {
        entry *it = XO_PUSH(in->read);
        xo_text own = {0};
        xo_text_add(&own, unknowns ? "unknown " : text);
        for (size_t j = 0; j < sheet->definitions.count; j++) {
            const xo_definition *definition = &sheet->definitions.items[j];
            if (!unknowns || j == i) {
                *XO_PUSH(it->defines) = xo_string_copy(definition->name);
            }
            for (size_t k = 0; unknowns && j == i && k <= definition->parameter_count; k++) {
                xo_text_add(&own, k == 0 ? "" : k == 1 ? "(" : ", ");
                xo_text_add(&own, k == 0 ? definition->name : definition->parameters[k - 1]->name);
                xo_text_add(&own, k > 0 && k == definition->parameter_count ? ")" : "");
            }
        }
        for (size_t j = 0; !unknowns && j < sheet->words.count; j++) {
            *XO_PUSH(it->mentions) = xo_string_copy(sheet->words.items[j]->name);
        }
        it->text = xo_text_take(&own);
        it->asks = sheet->statements.count > 0;
        it->always = always;
    }
}

/* A bare expression is shown. */
static void read_statement(reading *in, const xo_token *first, const xo_token *last,
                           xo_context *ctx) {
    xo_text text = {0};
    xo_text_format(&text, "%s%.*s", xo_starts_statement(first) ? "" : "show ",
                   (int)(last->span.offset + last->span.length - first->span.offset),
                   first->span.source->text + first->span.offset);
    xo_source source = {0};
    xo_sheet sheet = {0};
    if (xo_source_from_text(&source, "sheet", text.bytes, text.length, ctx) &&
        xo_parse_sheet(&sheet, &source, ctx)) {
        add_entries(in, &sheet, text.bytes);
    } else {
        in->faulty = xo_text_take(&text);
    }
    xo_sheet_clear(&sheet);
    xo_source_clear(&source);
    xo_text_clear(&text);
}

static bool read_typed(void *data, xo_context *ctx) {
    reading *in = data;
    xo_source source = {0};
    xo_tokens tokens = {0};
    const bool ok = xo_source_from_text(&source, "sheet", in->typed, strlen(in->typed), ctx) &&
                    xo_lex(&tokens, &source, ctx);
    const xo_token *first = tokens.items;
    int depth = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        const xo_token *at = &tokens.items[i];
        if (at->kind >= XO_TOKEN_OPEN && at->kind <= XO_TOKEN_CLOSE_BLOCK) {
            depth += (at->kind - XO_TOKEN_OPEN) % 2 == 0 ? 1 : -1;
        }
        if (at->kind == XO_TOKEN_END) {
            in->unfinished = depth > 0 || (i > 0 && at[-1].kind >= XO_TOKEN_COMMA);
        }
        if (ok && depth == 0 && at->kind <= XO_TOKEN_NEWLINE) {
            if (at > first && !in->faulty) {
                read_statement(in, first, at - 1, ctx);
            }
            first = at + 1;
        }
    }
    in->faulty = ok ? in->faulty : xo_string_copy(in->typed);
    xo_free(tokens.items);
    xo_source_clear(&source);
    return true;
}

static bool read_entries(reading *in, xo_calc *calc) {
    const xo_files files = xo_host_files(&calc->host);
    xo_context_init(&calc->ctx);
    calc->ctx.files = &files;
    const bool ok = xo_on_large_stack(read_typed, in, &calc->ctx);
    calc->ctx.files = NULL;
    return ok;
}

static void reading_clear(reading *in) {
    entries_clear(&in->read);
    xo_free(in->faulty);
}

bool xo_notebook_awaits_more(const char *typed, xo_calc *calc) {
    reading in = {.typed = typed};
    if (!read_entries(&in, calc)) {
        return false;
    }
    reading_clear(&in);
    return in.unfinished;
}

/* ---- Keeping and asking ---- */

static void drop(xo_notebook *notebook, size_t index) {
    entries *all = &notebook->all;
    entry_clear(&all->items[index]);
    memmove(all->items + index, all->items + index + 1, (--all->count - index) * sizeof(entry));
}

bool xo_notebook_forget(xo_notebook *notebook, const char *name) {
    const size_t before = notebook->all.count;
    for (size_t i = before; i-- > 0;) {
        const entry *it = &notebook->all.items[i];
        if (has(&it->defines, name) || ((it->asks || it->always) && has(&it->mentions, name))) {
            drop(notebook, i);
        }
    }
    return notebook->all.count < before;
}

static void add_with_needs(xo_text *sheet, entry *it, entries *all) {
    it->needed = true;
    xo_text_format(sheet, "%s\n", it->text);
    for (entry *other = all->items; other < all->items + all->count; other++) {
        bool needs = other->always;
        for (size_t i = 0; i < other->defines.count; i++) {
            needs = needs || has(&it->mentions, other->defines.items[i]);
        }
        if (needs && !other->needed) {
            add_with_needs(sheet, other, all);
        }
    }
}

static xo_calc_status ask(entries *all, entry *question, xo_calc *calc) {
    for (size_t i = 0; i < all->count; i++) {
        all->items[i].needed = false;
    }
    xo_text sheet = {0};
    add_with_needs(&sheet, question, all);
    const xo_calc_status status = xo_calc_write_sheet(calc, sheet.bytes);
    xo_text_clear(&sheet);
    return status;
}

/* It takes the place of an entry that defines the same name, or that has the same text. */
static void keep(xo_notebook *notebook, entry *it) {
    entry *place = NULL;
    for (size_t i = 0; i < notebook->all.count; i++) {
        entry *old = &notebook->all.items[i];
        if (strcmp(old->text, it->text) == 0 ||
            (!old->always && !it->always && it->defines.count > 0 &&
             has(&old->defines, it->defines.items[0]))) {
            place = old;
        }
    }
    if (place) {
        entry_clear(place);
    }
    *(place ? place : XO_PUSH(notebook->all)) = *it;
    *it = (entry){0};
}

xo_calc_status xo_notebook_enter(xo_notebook *notebook, const char *typed, xo_calc *calc) {
    reading in = {.typed = typed};
    if (!read_entries(&in, calc)) {
        return xo_calc_conclude(calc, false);
    }
    xo_calc_status status =
        in.faulty ? xo_calc_write_sheet(calc, in.faulty) : xo_calc_conclude(calc, true);
    for (size_t i = 0; status == XO_CALC_OK && i < in.read.count; i++) {
        entry *it = &in.read.items[i];
        status = it->asks ? ask(&notebook->all, it, calc) : status;
        if (status == XO_CALC_OK || status == XO_CALC_UNDECIDED) {
            keep(notebook, it);
        }
    }
    reading_clear(&in);
    return status;
}

const char *xo_notebook_sheet(xo_notebook *notebook) {
    xo_text_clear(&notebook->sheet);
    for (int asks = 0; asks <= 1; asks++) {
        for (size_t i = 0; i < notebook->all.count; i++) {
            if (notebook->all.items[i].asks == asks) {
                xo_text_format(&notebook->sheet, "%s\n", notebook->all.items[i].text);
            }
        }
    }
    return xo_text_string(&notebook->sheet);
}

const char *xo_notebook_name(const xo_notebook *notebook, size_t index) {
    for (size_t i = 0; i < notebook->all.count; i++) {
        const xo_strings *names = &notebook->all.items[i].defines;
        if (index < names->count) {
            return names->items[index];
        }
        index -= names->count;
    }
    return NULL;
}

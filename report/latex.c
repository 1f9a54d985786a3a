/* The report as a LaTeX fragment, with the rules of booktabs. A tabular neither wraps nor breaks
 * across pages, so a large table becomes several: each with the header and the row's labels. */
#include "exact/unicode.h"
#include "report/listing.h"
#include "report/typeset.h"

#include <stdlib.h>
#include <utf8proc.h>

/* A user's text as LaTeX source that prints it */

/* Places to break a word, and lines of source that fit TeX's buffer. */
enum { BREAK_EVERY = 16, LINE_BYTES = 1000 };

/* \xochar{C}{HEX} sets C. pdfLaTeX stops at a character that the document has not set up, so it
 * prints the code of that instead. Some Latin letters exist only in the font encoding T1. */
static const char MACROS[] =
    "\\providecommand\\xochar[2]{\\ifdefined\\Umathchar#1\\else\n"
    "  \\ifcsname u8:\\detokenize{#1}\\endcsname\n"
    "  \\ifnum\"#2<\"370 \\UseTextSymbol{T1}{#1}\\else\\ifnum\"#2<\"1E00 #1\\else\n"
    "  \\UseTextSymbol{T1}{#1}\\fi\\fi\\else{[U+#2]}\\fi\\fi}\n";

typedef struct {
    const char *sign;
    const char *written;
} spelling;

/* A bracket or a star would be read as an argument of the row's end before it, and some pairs would
 * be set as one sign. */
static const spelling ESCAPES[] = {
    {"\\", "\\textbackslash{}"},
    {"{", "\\{"},
    {"}", "\\}"},
    {"$", "\\$"},
    {"&", "\\&"},
    {"#", "\\#"},
    {"%", "\\%"},
    {"_", "\\_"},
    {"^", "\\textasciicircum{}"},
    {"~", "\\textasciitilde{}"},
    {"<", "\\textless{}"},
    {">", "\\textgreater{}"},
    {"|", "\\textbar{}"},
    {"\"", "\\texttt{\"}"},
    {"`", "\\textasciigrave{}"},
    {"[", "{[}"},
    {"]", "{]}"},
    {"*", "{*}"},
    {"--", "-{}-{}"},
    {"''", "'{}'{}"},
};

/* Set in math mode, whose fonts every document has. */
static const spelling SYMBOLS[] = {
    {"α", "\\alpha"},
    {"β", "\\beta"},
    {"γ", "\\gamma"},
    {"δ", "\\delta"},
    {"ε", "\\varepsilon"},
    {"ϵ", "\\epsilon"},
    {"ζ", "\\zeta"},
    {"η", "\\eta"},
    {"θ", "\\theta"},
    {"ϑ", "\\vartheta"},
    {"ι", "\\iota"},
    {"κ", "\\kappa"},
    {"λ", "\\lambda"},
    {"μ", "\\mu"},
    {"ν", "\\nu"},
    {"ξ", "\\xi"},
    {"π", "\\pi"},
    {"ρ", "\\rho"},
    {"σ", "\\sigma"},
    {"ς", "\\varsigma"},
    {"τ", "\\tau"},
    {"υ", "\\upsilon"},
    {"φ", "\\varphi"},
    {"ϕ", "\\phi"},
    {"χ", "\\chi"},
    {"ψ", "\\psi"},
    {"ω", "\\omega"},
    {"Γ", "\\Gamma"},
    {"Δ", "\\Delta"},
    {"Θ", "\\Theta"},
    {"Λ", "\\Lambda"},
    {"Ξ", "\\Xi"},
    {"Π", "\\Pi"},
    {"Σ", "\\Sigma"},
    {"Υ", "\\Upsilon"},
    {"Φ", "\\Phi"},
    {"Ψ", "\\Psi"},
    {"Ω", "\\Omega"},
    {"≈", "\\approx"},
    {"≤", "\\leq"},
    {"≥", "\\geq"},
    {"≠", "\\neq"},
    {"∞", "\\infty"},
    {"√", "\\surd"},
    {"∈", "\\in"},
    {"∑", "\\sum"},
    {"ℓ", "\\ell"},
    {"♠", "\\spadesuit"},
    {"♥", "\\heartsuit"},
    {"♦", "\\diamondsuit"},
    {"♣", "\\clubsuit"},
    {"ο", "o"},
    {"−", "-"},
    {"Α", "\\mathrm{A}"},
    {"Β", "\\mathrm{B}"},
    {"Ε", "\\mathrm{E}"},
    {"Ζ", "\\mathrm{Z}"},
    {"Η", "\\mathrm{H}"},
    {"Ι", "\\mathrm{I}"},
    {"Κ", "\\mathrm{K}"},
    {"Μ", "\\mathrm{M}"},
    {"Ν", "\\mathrm{N}"},
    {"Ο", "\\mathrm{O}"},
    {"Ρ", "\\mathrm{P}"},
    {"Τ", "\\mathrm{T}"},
    {"Χ", "\\mathrm{X}"},
    {"₀", "{}_0"},
    {"₁", "{}_1"},
    {"₂", "{}_2"},
    {"₃", "{}_3"},
    {"₄", "{}_4"},
    {"₅", "{}_5"},
    {"₆", "{}_6"},
    {"₇", "{}_7"},
    {"₈", "{}_8"},
    {"₉", "{}_9"},
};

static const spelling *find(const spelling *spellings, size_t count, const char *text) {
    for (size_t i = 0; i < count; i++) {
        if (*text == *spellings[i].sign &&
            strncmp(text, spellings[i].sign, strlen(spellings[i].sign)) == 0) {
            return &spellings[i];
        }
    }
    return NULL;
}

/* Chinese, Japanese and Korean, whose packages take their characters as they are. */
static bool is_east_asian(int32_t code) {
    return (code >= 0x2e80 && code < 0xa000) || (code >= 0xac00 && code < 0xd800) ||
           (code >= 0xf900 && code < 0xfb00) || (code >= 0xff00 && code < 0xfff0) ||
           (code >= 0x20000 && code < 0x40000);
}

/* The letters of Latin-1 that every font encoding has: all but eth and thorn. */
static bool is_common_letter(int32_t code) {
    return code >= 0xc0 && code <= 0xff && code != 0xd0 && code != 0xde && code != 0xf0 &&
           code != 0xfe;
}

/* Gives the number of bytes that it took. */
static size_t add_sign(xo_text *out, const char *text) {
    const xo_character character = xo_character_at(text);
    const spelling *escape = find(ESCAPES, XO_COUNT(ESCAPES), text);
    const spelling *symbol = *text & 0x80 ? find(SYMBOLS, XO_COUNT(SYMBOLS), text) : NULL;
    if (escape) {
        xo_text_add(out, escape->written);
    } else if (symbol) {
        xo_text_format(out, "$%s$", symbol->written);
    } else if (xo_is_control(character.code)) {
        xo_text_add(out, strchr("\t\r\n", *text) ? " " : "?");
    } else if (character.length == 1 || is_common_letter(character.code) ||
               is_east_asian(character.code)) {
        xo_text_append(out, text, character.length);
    } else {
        xo_text_format(out, "\\xochar{%.*s}{%04X}", (int)character.length, text,
                       (unsigned)character.code);
    }
    return escape ? strlen(escape->sign) : character.length;
}

/* With `breakable`, a line may also end inside a long word or number. */
static void add_text(xo_text *out, const char *text, bool breakable) {
    /* pdfLaTeX knows é, but not e with an accent after it. */
    char *composed = (char *)utf8proc_NFC((const uint8_t *)text);
    size_t line_start = out->length;
    size_t unbroken = 0;
    for (const char *at = composed ? composed : text; *at;) {
        unbroken = *at == ' ' ? 0 : unbroken + 1;
        if (breakable && unbroken > BREAK_EVERY) {
            xo_text_add(out, "\\allowbreak{}");
            unbroken = 1;
        }
        if (*at != ' ' && out->length - line_start > LINE_BYTES) {
            xo_text_add(out, "%\n");
            line_start = out->length;
        }
        at += add_sign(out, at);
    }
    free(composed);
}

/* Tables */

/* Widths are in digits of the article class at 10 pt, where a digit takes 5 pt of a line of 345. */
enum { LINE_WIDTH = 69, COLUMN_GAP = 3, MOST_UNWRAPPED = 30, POWER_WIDTH = 3, PAGE_LINES = 40 };

typedef struct {
    size_t width;
    bool wraps;
    bool numeric;
} column_layout;

typedef struct {
    xo_text *out;
    const xo_table *table;
    char **cells; /* the wording of each */
    column_layout *columns;
    size_t labels; /* the first columns, which every tabular repeats */
} layout;

/* Capitals and the widest small letters take about a digit and a half. */
static size_t measure(const char *text) {
    size_t wide = 0;
    for (const char *at = text; *at; at++) {
        wide += (*at >= 'A' && *at <= 'Z') || strchr("mw%+=<>", *at);
    }
    const bool power = xo_is_numeral(text) && strchr(text, 'e');
    return (size_t)xo_page_measure(text) + (wide + 1) / 2 + (power ? POWER_WIDTH : 0);
}

static column_layout measure_column(const layout *l, size_t column) {
    const xo_table *table = l->table;
    size_t width = measure(table->columns.items[column].name);
    for (size_t i = column; i < table->cells.count; i += table->columns.count) {
        width = FLINT_MAX(width, measure(l->cells[i]));
    }
    return (column_layout){FLINT_MIN(width, MOST_UNWRAPPED), width > MOST_UNWRAPPED,
                           xo_column_has_number(table, column)};
}

/* A sheet's variables or else the first column, as far as they leave room for another. */
static size_t count_labels(const layout *l) {
    const size_t wanted = FLINT_MIN(FLINT_MAX(l->table->variables, 1), l->table->columns.count);
    size_t used = MOST_UNWRAPPED + COLUMN_GAP;
    size_t labels = 0;
    while (labels < wanted && (used += l->columns[labels].width + COLUMN_GAP) <= LINE_WIDTH) {
        labels++;
    }
    return labels;
}

/* One past the last of the columns from `first` that fit beside the labels. */
static size_t end_of_columns(const layout *l, size_t first) {
    size_t used = 0;
    for (size_t c = 0; c < l->labels; c++) {
        used += l->columns[c].width + COLUMN_GAP;
    }
    size_t end = first;
    while (end < l->table->columns.count &&
           (used += l->columns[end].width + COLUMN_GAP) <= LINE_WIDTH) {
        end++;
    }
    return end;
}

static size_t row_count(const xo_table *table) {
    return table->columns.count > 0 ? table->cells.count / table->columns.count : 0;
}

/* One past the last of the rows from `first` that fit on a page. */
static size_t end_of_rows(const layout *l, size_t first) {
    const size_t columns = l->table->columns.count;
    size_t lines = 0;
    size_t end = first;
    for (; end < row_count(l->table); end++) {
        size_t widest = 0;
        for (size_t c = 0; c < columns; c++) {
            widest = FLINT_MAX(widest, measure(l->cells[end * columns + c]));
        }
        lines += widest <= MOST_UNWRAPPED ? 1 : 1 + widest / (MOST_UNWRAPPED / 2);
        if (end > first && lines > PAGE_LINES) {
            break;
        }
    }
    return end;
}

static void add_numeral(xo_text *out, const char *numeral, bool breakable) {
    const bool negative = *numeral == '-';
    const int length = (int)strcspn(numeral, "e");
    const char *power =
        numeral[length] ? numeral + length + 1 + (numeral[length + 1] == '+') : NULL;
    if (breakable) {
        char *digits = xo_string_slice(numeral + negative, (size_t)(length - negative));
        xo_text_add(out, negative ? "$-$" : "");
        add_text(out, digits, true);
        xo_free(digits);
        if (power) {
            xo_text_format(out, "\\allowbreak${}\\times 10^{%s}$", power);
        }
    } else if (power) {
        xo_text_format(out, "$%.*s \\times 10^{%s}$", length, numeral, power);
    } else {
        xo_text_format(out, negative ? "$%s$" : "%s", numeral);
    }
}

static void add_name(xo_text *out, const char *name) {
    const bool letter = !name[1] && *name != '_';
    xo_text_add(out, letter ? "" : "\\mbox{\\itshape ");
    add_text(out, name, false);
    xo_text_add(out, letter ? "" : "}");
}

static void add_formula(const layout *l, const xo_result *cell) {
    static const xo_typesetting MATH = {
        {"\\displaystyle\\frac{", "}{", "}"}, {"^{", "}"}, "\\,", "-", " ", add_name};
    xo_typesetting style = MATH;
    style.space = strlen(cell->text) > LINE_BYTES ? "\n" : MATH.space;
    xo_text_add(l->out, "$");
    xo_typeset(l->out, cell->text, &style);
    xo_text_add(l->out, "$");
}

static void add_cell(const layout *l, size_t row, size_t column) {
    const size_t at = row * l->table->columns.count + column;
    const bool number = l->table->cells.items[at].kind == XO_RESULT_NUMBER;
    const bool breakable = measure(l->cells[at]) > MOST_UNWRAPPED;
    if (number && xo_is_numeral(l->cells[at])) {
        add_numeral(l->out, l->cells[at], breakable);
    } else if (l->table->cells.items[at].kind == XO_RESULT_FORMULA) {
        add_formula(l, &l->table->cells.items[at]);
        add_text(l->out, l->cells[at] + strlen(l->table->cells.items[at].text), breakable);
    } else {
        add_text(l->out, l->cells[at], breakable);
    }
    xo_text_add(l->out, number && l->table->columns.items[column].percent ? "\\%" : "");
}

typedef struct {
    size_t first;
    size_t end;
} range;

/* The column after `column` among the labels and then `shown`. */
static size_t next_column(const layout *l, size_t column, range shown) {
    return column + 1 == l->labels ? shown.first : column + 1;
}

/* The header when `row` is NULL. */
static void add_row(const layout *l, const size_t *row, range shown) {
    for (size_t c = l->labels > 0 ? 0 : shown.first; c < shown.end; c = next_column(l, c, shown)) {
        const column_layout *column = &l->columns[c];
        xo_text_add(l->out, column->wraps ? "\\raggedright " : "");
        if (row) {
            add_cell(l, *row, c);
        } else {
            add_text(l->out, l->table->columns.items[c].name, column->wraps);
        }
        /* \raggedright takes over the short command that ends a row. */
        xo_text_add(l->out, next_column(l, c, shown) < shown.end ? " & "
                            : column->wraps                      ? " \\tabularnewline\n"
                                                                 : " \\\\\n");
    }
}

static void add_tabular(const layout *l, range rows, range shown) {
    xo_text_add(l->out, "\\begin{tabular}{");
    for (size_t c = l->labels > 0 ? 0 : shown.first; c < shown.end; c = next_column(l, c, shown)) {
        const column_layout *column = &l->columns[c];
        if (column->wraps) {
            xo_text_format(l->out, "p{%dem}", MOST_UNWRAPPED / 2);
        } else {
            xo_text_add(l->out, column->numeric ? "r" : "l");
        }
    }
    xo_text_add(l->out, "}\n\\toprule\n");
    add_row(l, NULL, shown);
    xo_text_add(l->out, "\\midrule\n");
    for (size_t row = rows.first; row < rows.end; row++) {
        add_row(l, &row, shown);
    }
    xo_text_add(l->out, "\\bottomrule\n\\end{tabular}\n");
}

typedef struct {
    bool has_macros;
    bool has_tabular; /* of the table under way */
} state;

static void write_tabulars(xo_writer *writer, const xo_table *table) {
    state *written = writer->state;
    const size_t columns = table->columns.count;
    layout l = {&writer->page->text, table, XO_NEW(char *, table->cells.count),
                XO_NEW(column_layout, columns), 0};
    for (size_t i = 0; i < table->cells.count; i++) {
        l.cells[i] = xo_cell_wording(&table->cells.items[i], false);
    }
    for (size_t c = 0; c < columns; c++) {
        l.columns[c] = measure_column(&l, c);
    }
    l.labels = count_labels(&l);
    range rows = {0};
    do {
        rows = (range){rows.end, end_of_rows(&l, rows.end)};
        range shown = {.end = l.labels};
        do {
            shown = (range){shown.end, end_of_columns(&l, shown.end)};
            xo_text_add(l.out, written->has_tabular ? "\n\\medskip\\noindent\n" : "");
            add_tabular(&l, rows, shown);
            written->has_tabular = true;
        } while (shown.end < columns);
    } while (rows.end < row_count(table));
    for (size_t i = 0; i < table->cells.count; i++) {
        xo_free(l.cells[i]);
    }
    xo_free((void *)l.cells);
    xo_free(l.columns);
}

static void write_head(xo_writer *writer, const xo_table *table) {
    state *written = writer->state;
    xo_text *out = &writer->page->text;
    xo_page_start_part(writer->page);
    xo_text_add(out, written->has_macros ? "" : MACROS);
    *written = (state){.has_macros = true};
    xo_text_add(out, "\\medskip\\noindent\n");
    if (table->title) {
        xo_text_add(out, "\\textbf{");
        add_text(out, table->title, true);
        xo_text_add(out, "}\\par\\nopagebreak\\smallskip\\noindent\n");
    }
}

static void write_rows(xo_writer *writer, const xo_table *table) {
    if (table->cells.count > 0 || !((state *)writer->state)->has_tabular) {
        write_tabulars(writer, table);
    }
}

const xo_format xo_latex_format = {.name = "latex",
                                   .ending = ".tex",
                                   .state_size = sizeof(state),
                                   .entries = xo_list_entries,
                                   .head = write_head,
                                   .rows = write_rows,
                                   .close = xo_list_methods};

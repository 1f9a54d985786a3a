#include "cli/formats/latex_text.h"

#include "exact/unicode.h"

#include <stdlib.h>
#include <utf8proc.h>

/* Places to break a word, and lines of source that fit TeX's buffer. */
enum { BREAK_EVERY = 16, LINE_BYTES = 1000 };

/* \xochar{C}{HEX} sets C. pdfLaTeX stops at a character that the document has not set up, so it
 * prints the code of that instead. Some Latin letters exist only in the font encoding T1. */
const char xo_latex_macros[] =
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

void xo_latex_add_text(xo_text *out, const char *text, bool breakable) {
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

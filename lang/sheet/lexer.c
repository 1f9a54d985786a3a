#include "lang/sheet/lexer.h"

#include "lang/text/scan.h"

#include <stdlib.h>
#include <utf8proc.h>

typedef struct {
    const char *spelling;
    xo_token_kind kind;
} spelling;

static const spelling KEYWORDS[] = {
    {"if", XO_TOKEN_IF},   {"then", XO_TOKEN_THEN}, {"else", XO_TOKEN_ELSE},
    {"for", XO_TOKEN_FOR}, {"in", XO_TOKEN_IN},     {"and", XO_TOKEN_AND},
    {"or", XO_TOKEN_OR},   {"not", XO_TOKEN_NOT},   {"stop", XO_TOKEN_STOP},
    {"inf", XO_TOKEN_INF}, {"true", XO_TOKEN_TRUE}, {"false", XO_TOKEN_FALSE},
};

/* A symbol stands before any that it starts with. */
static const spelling SYMBOLS[] = {
    {"..", XO_TOKEN_RANGE},     {"->", XO_TOKEN_ARROW},     {"→", XO_TOKEN_ARROW},
    {"+=", XO_TOKEN_EARN},      {"-=", XO_TOKEN_LOSE},      {"==", XO_TOKEN_EQUAL},
    {"!=", XO_TOKEN_UNEQUAL},   {"≠", XO_TOKEN_UNEQUAL},    {"<=", XO_TOKEN_AT_MOST},
    {"≤", XO_TOKEN_AT_MOST},    {"≦", XO_TOKEN_AT_MOST},    {">=", XO_TOKEN_AT_LEAST},
    {"≥", XO_TOKEN_AT_LEAST},   {"≧", XO_TOKEN_AT_LEAST},   {"<", XO_TOKEN_LESS},
    {">", XO_TOKEN_GREATER},    {"=", XO_TOKEN_DEFINE},     {"+", XO_TOKEN_PLUS},
    {"-", XO_TOKEN_MINUS},      {"*", XO_TOKEN_TIMES},      {"/", XO_TOKEN_DIVIDE},
    {"^", XO_TOKEN_POWER},      {"%", XO_TOKEN_PERCENT},    {",", XO_TOKEN_COMMA},
    {"(", XO_TOKEN_OPEN},       {")", XO_TOKEN_CLOSE},      {"[", XO_TOKEN_OPEN_LIST},
    {"]", XO_TOKEN_CLOSE_LIST}, {"{", XO_TOKEN_OPEN_BLOCK}, {"}", XO_TOKEN_CLOSE_BLOCK},
    {";", XO_TOKEN_NEWLINE},    {"∞", XO_TOKEN_INF},        {"~", XO_TOKEN_FIGURE},
    {"〜", XO_TOKEN_FIGURE},
};

/* What other notations write, and what a sheet writes instead. */
static const struct {
    const char *spelling;
    const char *cure;
} HABITS[] = {
    {"**", "write a power with ^, as in 2^10"},
    {"//", "a comment starts with #, and floor(a / b) divides to a whole number"},
    {"...", "a range has two points, as in 1..10"},
    {"<>", "write != for unequal"},
    {"&", "write and"},
    {"|", "write or between conditions, and abs(x) for a size"},
    {"!", "write factorial(n) for n!, and not for the opposite of a condition"},
    {"√", "write sqrt(x)"},
    {"°", "angles are in radians: write 30 * pi / 180"},
    {"≈", "write ~ before a printed figure"},
    {"≒", "write ~ before a printed figure"},
    {"–", "write - for minus"},
    {"—", "write - for minus"},
    {"·", "write * to multiply"},
    {"・", "write * to multiply"},
    {"、", "write a comma"},
    {"'", "text stands between double quotes"},
    {"$", "leave out currency signs, except in the figure after ~"},
    {"¥", "leave out currency signs, except in the figure after ~"},
    {"￥", "leave out currency signs, except in the figure after ~"},
    {".", "a decimal point needs a digit after it, and a range has two points, as in 1..10"},
};

typedef struct {
    xo_tokens *tokens;
    const xo_source *source;
    const char *at;
    int line;
    XO_ARRAY(xo_token) open; /* brackets not yet closed */
    xo_context *ctx;
} lexer;

static xo_span span_of(const lexer *lex, const char *start, const char *end) {
    return (xo_span){lex->source, (uint32_t)(start - lex->source->text), (uint32_t)(end - start)};
}

/* The end of `word` when the text starts with it in any width, or NULL. Letter case counts. */
static const char *after_word(const char *text, const char *word) {
    while (*word) {
        const xo_character found = xo_plain_character_at(text);
        const xo_character wanted = xo_character_at(word);
        if (found.code != wanted.code) {
            return NULL;
        }
        text += found.length;
        word += wanted.length;
    }
    return text;
}

static void emit(lexer *lex, xo_token_kind kind, const char *end) {
    *XO_PUSH(*lex->tokens) = (xo_token){span_of(lex, lex->at, end), kind, lex->line};
    lex->at = end;
}

static bool is_letter(int32_t code) {
    const utf8proc_category_t category = utf8proc_category(code);
    return code == '_' || (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) ||
           category == UTF8PROC_CATEGORY_NL;
}

static bool continues_name(int32_t code) {
    const utf8proc_category_t category = utf8proc_category(code);
    return is_letter(code) || (code >= (int32_t)U'₀' && code <= (int32_t)U'₉') ||
           (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ND);
}

/* Spaces, and the invisible marks that come along with text pasted from a page. */
static bool is_blank(int32_t code) {
    return code == ' ' || utf8proc_category(code) == UTF8PROC_CATEGORY_CF;
}

static const char *skip_while(const char *at, bool (*belongs)(int32_t)) {
    for (xo_character c = xo_plain_character_at(at); c.code && belongs(c.code);
         c = xo_plain_character_at(at)) {
        at += c.length;
    }
    return at;
}

char *xo_plain_name(xo_span span) {
    xo_text folded = {0};
    for (uint32_t at = 0; at < span.length;) {
        const xo_character character = xo_plain_character_at(span.source->text + span.offset + at);
        uint8_t bytes[4];
        xo_text_append(&folded, (const char *)bytes,
                       (size_t)utf8proc_encode_char(character.code, bytes));
        at += (uint32_t)character.length;
    }
    char *composed = (char *)utf8proc_NFC((const uint8_t *)xo_text_string(&folded));
    char *name = xo_string_copy(composed ? composed : xo_text_string(&folded));
    free(composed);
    xo_text_clear(&folded);
    return name;
}

static bool lex_word(lexer *lex) {
    const char *end = skip_while(lex->at, continues_name);
    if (end - lex->at > XO_MOST_NAME_BYTES) {
        return xo_fail(lex->ctx, XO_LIMIT, "this name is past the limit of %d bytes",
                       XO_MOST_NAME_BYTES) ||
               xo_at(lex->ctx, span_of(lex, lex->at, end));
    }
    xo_token_kind kind = XO_TOKEN_NAME;
    for (size_t i = 0; i < XO_COUNT(KEYWORDS); i++) {
        kind = after_word(lex->at, KEYWORDS[i].spelling) == end ? KEYWORDS[i].kind : kind;
    }
    emit(lex, kind, end);
    return true;
}

static bool lex_number(lexer *lex) {
    xo_numeral numeral;
    fmpz_t digits;
    fmpz_init(digits);
    const bool ok = xo_numeral_scan(&numeral, digits, lex->at, lex->ctx) ||
                    xo_at(lex->ctx, span_of(lex, lex->at, lex->at + numeral.length));
    fmpz_clear(digits);
    emit(lex, XO_TOKEN_NUMBER, lex->at + numeral.length);
    return ok;
}

static bool lex_text(lexer *lex) {
    const char *end = after_word(lex->at, "\"");
    while (*end && *end != '\n' && !after_word(end, "\"")) {
        end += xo_character_at(end).length;
    }
    if (!after_word(end, "\"")) {
        return xo_fail_at(lex->ctx, span_of(lex, lex->at, end), "this text has no end") ||
               xo_cure(lex->ctx, "close it with \" on the same line");
    }
    emit(lex, XO_TOKEN_TEXT, after_word(end, "\""));
    return true;
}

/* The figure runs from after the ~ to a comment or the end of the statement. */
static bool lex_figure(lexer *lex, const char *after_sign) {
    const char *start = skip_while(after_sign, is_blank);
    const char *end = start;
    for (const char *at = start;
         *at && *at != '\n' && !after_word(at, "#") && !after_word(at, ";");) {
        const xo_character character = xo_plain_character_at(at);
        at += character.length;
        end = is_blank(character.code) ? end : at;
    }
    if (start == end) {
        return xo_fail_at(lex->ctx, span_of(lex, lex->at, after_sign), "no figure follows ~") ||
               xo_cure(lex->ctx, "put the figure as it was printed, as in: claim r ~ 79.75%%");
    }
    lex->at = start;
    emit(lex, XO_TOKEN_FIGURE, end);
    return true;
}

static bool refuse_unclosed(const lexer *lex) {
    const xo_token *open = &lex->open.items[lex->open.count - 1];
    const int pair = (int)(open->kind - XO_TOKEN_OPEN);
    return xo_fail_at(lex->ctx, open->span, "this %c is never closed", "()[]{}"[pair]) ||
           xo_cure(lex->ctx, "add the missing %c", "()[]{}"[pair + 1]);
}

static bool match_bracket(lexer *lex, xo_token token) {
    if (token.kind < XO_TOKEN_OPEN || token.kind > XO_TOKEN_CLOSE_BLOCK) {
        return true;
    }
    if ((token.kind - XO_TOKEN_OPEN) % 2 == 0) {
        *XO_PUSH(lex->open) = token;
        return lex->open.count <= XO_MOST_NESTING ||
               xo_fail(lex->ctx, XO_LIMIT, "brackets are nested past the limit of %d",
                       XO_MOST_NESTING) ||
               xo_at(lex->ctx, token.span);
    }
    const xo_token_kind open =
        lex->open.count ? lex->open.items[lex->open.count - 1].kind : XO_TOKEN_END;
    if (open + 1 == token.kind) {
        lex->open.count--;
        return true;
    }
    if (open == XO_TOKEN_END || open == XO_TOKEN_OPEN_BLOCK) {
        return xo_fail_at(lex->ctx, token.span, "this bracket closes nothing") ||
               xo_cure(lex->ctx, "remove it, or add the opening one");
    }
    return refuse_unclosed(lex);
}

static bool refuse_superscript(const lexer *lex) {
    xo_text power = {0};
    const char *end = lex->at;
    xo_text_add(&power, xo_take(&end, "⁻") ? "-" : "");
    xo_take_raised_digits(&power, &end);
    const bool ok = end == lex->at ||
                    xo_fail_at(lex->ctx, span_of(lex, lex->at, end), "%.*s is not read as a power",
                               (int)(end - lex->at), lex->at) ||
                    xo_cure(lex->ctx, "write ^%s", power.bytes);
    xo_text_clear(&power);
    return ok;
}

static bool lex_symbol(lexer *lex) {
    const char *end = NULL;
    xo_token_kind kind = XO_TOKEN_END;
    for (size_t i = 0; i < XO_COUNT(SYMBOLS) && !end; i++) {
        end = after_word(lex->at, SYMBOLS[i].spelling);
        kind = SYMBOLS[i].kind;
    }
    if (*lex->at == '.' && is_letter(xo_plain_character_at(lex->at + 1).code)) {
        return xo_fail_at(lex->ctx, span_of(lex, lex->at, lex->at + 1), ". has no meaning here") ||
               xo_cure(lex->ctx, "a name has no point in it: write binom_cdf for SciPy's "
                                 "binom.cdf, binom_quantile for binom.ppf, and binom_sf for R's "
                                 "pbinom with lower.tail = FALSE");
    }
    for (size_t i = 0; i < XO_COUNT(HABITS); i++) {
        const char *habit = after_word(lex->at, HABITS[i].spelling);
        if (habit && (!end || habit > end)) {
            return xo_fail_at(lex->ctx, span_of(lex, lex->at, habit), "%s has no meaning here",
                              HABITS[i].spelling) ||
                   xo_cure(lex->ctx, "%s", HABITS[i].cure);
        }
    }
    if (!end) {
        const xo_character character = xo_character_at(lex->at);
        return refuse_superscript(lex) &&
               (xo_fail_at(lex->ctx, span_of(lex, lex->at, lex->at + character.length),
                           "the character U+%04X has no meaning here", (unsigned)character.code) ||
                xo_cure(lex->ctx, "remove it; a comment starts with #"));
    }
    if (kind == XO_TOKEN_FIGURE) {
        return lex_figure(lex, end);
    }
    emit(lex, kind, end);
    return match_bracket(lex, lex->tokens->items[lex->tokens->count - 1]);
}

static void lex_newline(lexer *lex) {
    const bool bracketed =
        lex->open.count > 0 && lex->open.items[lex->open.count - 1].kind != XO_TOKEN_OPEN_BLOCK;
    const bool runs_on =
        lex->tokens->count > 0 && lex->tokens->items[lex->tokens->count - 1].kind >= XO_TOKEN_COMMA;
    if (!bracketed && !runs_on) {
        emit(lex, XO_TOKEN_NEWLINE, lex->at);
    }
    lex->at++;
    lex->line++;
}

static bool lex_token(lexer *lex) {
    const xo_character first = xo_plain_character_at(lex->at);
    if (first.code == '\n') {
        lex_newline(lex);
    } else if (first.code == '#') {
        lex->at += strcspn(lex->at, "\n");
    } else if (is_blank(first.code)) {
        lex->at += first.length;
    } else if (is_letter(first.code)) {
        return lex_word(lex);
    } else if (first.code == '"') {
        return lex_text(lex);
    } else {
        return xo_starts_numeral(lex->at) ? lex_number(lex) : lex_symbol(lex);
    }
    return true;
}

bool xo_lex(xo_tokens *tokens, const xo_source *source, xo_context *ctx) {
    lexer lex = {.tokens = tokens, .source = source, .at = source->text, .line = 1, .ctx = ctx};
    bool ok = true;
    while (ok && *lex.at) {
        ok = lex_token(&lex) && xo_work(ctx, 1);
    }
    ok = ok && (lex.open.count == 0 || refuse_unclosed(&lex));
    if (tokens->count > 0) {
        /* A message about what is missing points just after the last thing written. */
        const xo_span last = tokens->items[tokens->count - 1].span;
        lex.at = source->text + last.offset + last.length;
    }
    emit(&lex, XO_TOKEN_END, lex.at);
    xo_free(lex.open.items);
    return ok;
}

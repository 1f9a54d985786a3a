#include "proofs/verify/identity/statement.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 200 };

struct statement statement;

/* An operand is a number, a condition, or a number that may be inf. */
static const struct spelling {
    const char *word;
    operation operation;
    int relation;
    const char *operands;
} SPELLINGS[] = {
    {"+", OP_ADD, 0, "nn"},
    {"-", OP_SUBTRACT, 0, "nn"},
    {"*", OP_MULTIPLY, 0, "nn"},
    {"/", OP_DIVIDE, 0, "nn"},
    {"^", OP_POWER, 0, "nn"},
    {"binomial", OP_BINOMIAL, 0, "nn"},
    {"factorial", OP_FACTORIAL, 0, "n"},
    {"sum", OP_SUM, 0, "nni"},
    {"product", OP_PRODUCT, 0, "nni"},
    {"limit", OP_LIMIT, 0, "nn"},
    {"if", OP_IF, 0, "cnn"},
    {"<", OP_COMPARE, NEGATIVE, "nn"},
    {"<=", OP_COMPARE, AT_MOST, "nn"},
    {"==", OP_COMPARE, ZERO, "nn"},
    {"!=", OP_COMPARE, NONZERO, "nn"},
    {">=", OP_COMPARE, AT_LEAST, "nn"},
    {">", OP_COMPARE, POSITIVE, "nn"},
    {"and", OP_AND, 0, "cc"},
    {"or", OP_OR, 0, "cc"},
    {"not", OP_NOT, 0, "c"},
    {0},
};

void must_read(bool read) {
    if (!read) {
        statement.unreadable = true;
        give_up("");
    }
}

static void require_form(bool condition, const char *what) {
    must_read(condition || vf_fail(VF_UNREADABLE, "%s", what));
}

static void require_room(size_t count, size_t most) {
    if (count >= most) {
        give_up("the statement is past the limit");
    }
}

static symbol *accept_symbol(void) {
    const char *next = vf_words_left() > 0 ? *vf_current.next : "";
    const size_t i = *next == '@' ? strtoul(next + 1, NULL, 10) : SIZE_MAX;
    char word[32];
    snprintf(word, sizeof word, "@%zu", i);
    return i < statement.symbol_count && vf_accept(word) ? &statement.symbols[i] : NULL;
}

const symbol *read_symbol(void) {
    const symbol *found = accept_symbol();
    require_form(found, "a symbol is expected");
    return found;
}

static const symbol *read_variable(void) {
    const symbol *found = read_symbol();
    require_form(found->kind == VARIABLE, "a variable is expected");
    return found;
}

poly read_number(void) {
    mpq_ptr value = poly_new_fraction();
    must_read(vf_fraction(value));
    return poly_fraction(value);
}

static const formula *read_formula(char type, size_t depth) {
    require_room(depth, MOST_DEPTH);
    if (type == 'i' && vf_accept("inf")) {
        return NULL;
    }
    const struct spelling *spelling = SPELLINGS;
    while (spelling->word && !vf_accept(spelling->word)) {
        spelling++;
    }
    formula *f = poly_allocate(1, sizeof(formula));
    *f = (formula){.operation = spelling->operation, .relation = spelling->relation};
    if (spelling->word) {
        f->count = strlen(spelling->operands);
        f->symbol = f->operation >= OP_SUM && f->operation <= OP_LIMIT ? read_variable() : NULL;
    } else if ((f->symbol = accept_symbol()) != NULL) {
        f->operation = OP_SYMBOL;
        f->count = f->symbol->arity;
        f->calls = f->symbol->kind == DEFINED;
    } else {
        f->number = read_number();
    }
    require_form((type == 'c') == (f->operation >= OP_COMPARE),
                 "a condition and a number are confused");
    for (size_t i = 0; i < f->count; i++) {
        f->operands[i] =
            read_formula((spelling->word ? spelling->operands + i : "n")[0], depth + 1);
        f->calls = f->calls || (f->operands[i] && f->operands[i]->calls);
    }
    return f;
}

/* A name is a label, but stands inside formulas. So one that could be read as anything else, or as
 * an earlier symbol, gets the symbol's number: k@2 for a second k, and @2 for "n + 1". */
static const char *shown_name(const char *word) {
    static const char RESERVED[] =
        " and binomial else factorial for if in inf limit not or product sum then ";
    const size_t quotes = word[0] == '"', length = strlen(word) - 2 * quotes;
    require_room(length, LONGEST_NAME);
    const char *text = word + quotes;
    const bool plain =
        !isdigit((unsigned char)*text) && length > 0 &&
        strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789") == length;
    const size_t room = length + sizeof "@18446744073709551615";
    char *name = poly_allocate(room, 1);
    snprintf(name, room, " %.*s ", (int)length, text);
    bool taken = !plain || strstr(RESERVED, name);
    snprintf(name, room, "%.*s", plain ? (int)length : 0, text);
    for (size_t i = 0; !taken && i < statement.symbol_count; i++) {
        taken = strcmp(statement.symbols[i].name, name) == 0;
    }
    if (taken) {
        snprintf(name + strlen(name), room - length, "@%zu", statement.symbol_count);
    }
    return name;
}

static bool read_declaration(void) {
    symbol declared = {.kind = VARIABLE};
    if (vf_accept("unknown")) {
        declared.kind = UNKNOWN;
    } else if (vf_accept("defined")) {
        declared.kind = DEFINED;
    } else if (!vf_accept("variable")) {
        return false;
    }
    long arity = 0;
    const char *word = vf_word();
    must_read(word && vf_whole(&arity, 0, declared.kind == VARIABLE ? 0 : INT32_MAX));
    declared.name = shown_name(word);
    declared.arity = (size_t)arity;
    require_room(declared.arity, MOST_ARGUMENTS + 1);
    require_room(statement.symbol_count, MOST_SYMBOLS);
    statement.symbols[statement.symbol_count++] = declared;
    return true;
}

static quantifier read_range(void) {
    quantifier range = {.variable = read_variable()};
    range.first = read_formula('n', 0);
    range.last = read_formula('i', 0);
    return range;
}

static void read_game(symbol *s) {
    s->equation = read_formula('n', 0);
    s->states = poly_allocate(s->arity, sizeof(quantifier));
    for (size_t i = 0; i < s->arity; i++) {
        must_read(vf_expect("for"));
        s->states[i] = read_range();
        bool own = s->states[i].variable == s->parameters[i];
        for (size_t j = 0; j < i; j++) {
            own = own && s->parameters[j] != s->parameters[i];
        }
        require_form(own, "a game's ranges are not those of its parameters");
    }
    must_read(vf_expect("rank"));
    s->rank = read_formula('n', 0);
}

void read_statement(void) {
    if (vf_accept("named")) {
        statement.title = vf_word();
        must_read(statement.title);
    }
    while (read_declaration()) {
    }
    for (symbol *s = statement.symbols; s < statement.symbols + statement.symbol_count; s++) {
        if (s->kind == DEFINED) {
            must_read(vf_expect("define"));
            require_form(read_symbol() == s, "the definitions are out of order");
            for (size_t i = 0; i < s->arity; i++) {
                s->parameters[i] = read_variable();
            }
            s->body = read_formula('n', 0);
            if (vf_accept("solves")) {
                read_game(s);
            }
        }
    }
    while (vf_accept("assume")) {
        require_room(statement.assumption_count, MOST_ASSUMPTIONS);
        const formula *assumption = read_formula('c', 0);
        require_form(assumption->operation == OP_COMPARE, "an assumption is not a comparison");
        statement.assumptions[statement.assumption_count++] = assumption;
    }
    while (vf_accept("lemma")) {
        require_room(statement.lemma_count, MOST_LEMMAS);
        statement.lemmas[statement.lemma_count++] = read_formula('c', 0);
    }
    while (vf_accept("for")) {
        require_room(statement.quantifier_count, MOST_QUANTIFIERS);
        statement.quantifiers[statement.quantifier_count++] = read_range();
    }
    must_read(vf_expect("left"));
    statement.left = read_formula('n', 0);
    must_read(vf_expect("right"));
    statement.right = read_formula('n', 0);
}

static void print_formula(FILE *out, const formula *f, bool bracketed);

/* In the pattern, a digit is that operand, and # is the index. */
static void print_pattern(FILE *out, const char *pattern, const formula *f, bool bracketed) {
    for (; *pattern; pattern++) {
        if (*pattern >= '0' && *pattern <= '9') {
            print_formula(out, f->operands[*pattern - '0'], bracketed || strchr(pattern, '.'));
        } else if (*pattern == '#') {
            fputs(f->symbol->name, out);
        } else {
            fputc(*pattern, out);
        }
    }
}

static void print_formula(FILE *out, const formula *f, bool bracketed) {
    static const char *const PATTERNS[OP_NOT + 1] = {
        [OP_BINOMIAL] = "binomial(0, 1)",
        [OP_FACTORIAL] = "factorial(0)",
        [OP_SUM] = "sum(0 for # in 1..2)",
        [OP_PRODUCT] = "product(0 for # in 1..2)",
        [OP_LIMIT] = "limit(0 for # in 1..inf)",
        [OP_IF] = "(if 0 then 1 else 2)",
        [OP_NOT] = "not (0)",
    };
    if (!f) {
        fputs("inf", out);
    } else if (f->operation == OP_NUMBER) {
        mpq_srcptr value = poly_constant(f->number);
        const bool simple = mpq_sgn(value) >= 0 && poly_is_whole(f->number);
        gmp_fprintf(out, bracketed && !simple ? "(%Qd)" : "%Qd", value);
    } else if (f->operation == OP_SYMBOL) {
        fputs(f->symbol->name, out);
        for (size_t i = 0; i < f->count; i++) {
            fputs(i == 0 ? "(" : ", ", out);
            print_formula(out, f->operands[i], false);
        }
        fputs(f->count > 0 ? ")" : "", out);
    } else if (PATTERNS[f->operation]) {
        print_pattern(out, PATTERNS[f->operation], f, false);
    } else {
        const struct spelling *s = SPELLINGS;
        while (s->operation != f->operation || s->relation != f->relation) {
            s++;
        }
        print_pattern(out, bracketed ? "(0 " : "0 ", f, true);
        fputs(s->word, out);
        print_pattern(out, bracketed ? " 1)" : " 1", f, true);
    }
}

static void print_ranges(FILE *out, const quantifier *ranges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%s %s in ", i == 0 ? " for" : ",", ranges[i].variable->name);
        print_pattern(out, "0..1", &(formula){.operands = {ranges[i].first, ranges[i].last}}, true);
    }
}

void print_statement(FILE *out) {
    if (statement.title) {
        fprintf(out, "%s, read as ", statement.title);
    }
    print_formula(out, statement.left, false);
    fputs(" == ", out);
    print_formula(out, statement.right, false);
    print_ranges(out, statement.quantifiers, statement.quantifier_count);
    for (size_t i = 0; i < statement.lemma_count; i++) {
        fputs("; and ", out);
        print_formula(out, statement.lemmas[i], false);
    }
    for (const symbol *s = statement.symbols; s < statement.symbols + statement.symbol_count; s++) {
        if (s->kind == UNKNOWN) {
            fprintf(out, "; %s is any real %s", s->name, s->arity > 0 ? "function" : "number");
        } else if (s->kind == DEFINED) {
            fprintf(out, "; where %s", s->name);
            for (size_t i = 0; i < s->arity; i++) {
                fprintf(out, "%s%s", i == 0 ? "(" : ", ", s->parameters[i]->name);
            }
            fputs(s->arity > 0 ? ")" : "", out);
            fputs(s->equation ? " is the only solution of " : " = ", out);
            print_formula(out, s->equation ? s->equation : s->body, false);
            print_ranges(out, s->states, s->equation ? s->arity : 0);
        }
    }
    for (size_t i = 0; i < statement.assumption_count; i++) {
        fputs(i == 0 ? "; assuming for all whole values that " : " and ", out);
        print_formula(out, statement.assumptions[i], false);
    }
}

/* Each field of each kind of step, changed in turn. The verifier must refuse the file, unless the
 * field is only a hint, so that --show states the same as before. Where the changed statement is
 * true too, the line of kinds.txt says so after its #, as KIND:FIELD or KIND:*, with the reason. */
#include "tests/support/certificate.h"

#include <ctype.h>
#include <stdlib.h>

static const char *const OPPOSITES[][2] = {
    {"true", "false"},     {"holds", "wrong"}, {"truncated", "carried"},
    {"least", "greatest"}, {"min", "max"},     {"within", "after"},
    {"total", "square"},   {"plain", "odds"},  {"stop", "0"},
    {"inf", "3"},          {"==", "!="},       {"<", ">="},
    {">", "<="},           {"+", "-"},         {"*", "/"},
    {"sum", "product"},    {"mean", "chance"}, {"steps", "0"},
    {"roll", "draw"},      {"AhKh", "AhTs"},   {"Qh7h2c", "Qh7c2c"},
    {"@0", "@1"},          {"over", "*"},
};

/* False for a word that has no other form. */
static bool change(xo_text *out, const char *word) {
    for (size_t i = 0; i < 2 * XO_COUNT(OPPOSITES); i++) {
        if (strcmp(word, OPPOSITES[i / 2][i % 2]) == 0 && !isdigit(*word)) {
            xo_text_add(out, OPPOSITES[i / 2][1 - i % 2]);
            return true;
        }
    }
    if (*word == '$') {
        xo_text_format(out, "-%s", word);
    } else if (strchr(word, '/') && *word != '"') {
        xo_text_format(out, "%s%ld", word, random_between(1, 9));
    } else if (isdigit(word[*word == '-']) && strchr(word, '.')) {
        xo_text_format(out, "%s%ld%s", *word == '-' ? "-" : "", random_between(1, 9),
                       word + (*word == '-'));
    } else if (word[strspn(word, "-0123456789")] == '\0' && strlen(word) < 9) {
        const long x = strtol(word, NULL, 10);
        xo_text_format(out, "%ld", x < 5 ? x + 1 : x * random_between(2, 3));
    } else if (word[strspn(word, "0123456789abcdef")] == '\0') {
        xo_text_format(out, "%ld%s", random_between(1, 9), word);
    }
    return out->length > 0;
}

/* The report without the values that the verifier found, and without labels. */
static char *statement_in(const char *report) {
    xo_text kept = {0};
    for (const char *line = report; *line; line = strchr(line, '\n') + 1) {
        if (strncmp(line, "      lies", 10) != 0 && strncmp(line, "      labels", 12) != 0) {
            xo_text_append(&kept, line, strcspn(line, "\n") + 1);
        }
    }
    return xo_text_take(&kept);
}

static bool stays_true(const char *sheet, const char *kind, int field) {
    char one[96];
    char all[96];
    snprintf(one, sizeof one, " %s:%d ", kind, field);
    snprintf(all, sizeof all, " %s:* ", kind);
    const bool is_upper_bound = strcmp(kind, "result") == 0 && field == 6;
    return is_upper_bound || strstr(sheet, one) || strstr(sheet, all);
}

static void corrupt_each_field(const char *sheet, const char *text, xo_text *faults) {
    const program_run clean = verify_shown(text);
    assert_exit(clean, 0);
    char *statement = statement_in(clean.out);
    xo_text met = {0};
    char kind[64] = "";
    bool repeated = false;
    int field = 0;
    for (const char *at = strchr(text, '\n') + 1; strncmp(at, "end ", 4) != 0;) {
        const size_t length =
            *at == '"' ? (size_t)(strchr(at + 1, '"') - at) + 1 : strcspn(at, " \n");
        char *word = xo_string_slice(at, length);
        xo_text changed = {0};
        field = at[-1] == '\n' ? -1 : field + 1;
        if (field == 0) {
            snprintf(kind, sizeof kind, " %s ", word);
            repeated = strstr(xo_text_string(&met), kind) &&
                       strstr(" add sub mul div pow compare result ", kind);
            xo_text_add(&met, kind);
            snprintf(kind, sizeof kind, "%s", word);
        } else if (field > 0 && !repeated && random_between(1, 100) <= rounds(100) &&
                   change(&changed, word)) {
            xo_text whole = {0};
            xo_text_format(&whole, "%.*s%s%s", (int)(at - text), text, changed.bytes, at + length);
            const program_run run =
                run_program((program_call){.program = XO_VERIFIER,
                                           .arguments = WORDS("--show", "--quick", "-"),
                                           .input = whole.bytes});
            char *now = run.status == 0 ? statement_in(run.out) : NULL;
            if (run.status > 3 ||
                (now && strcmp(now, statement) != 0 && !stays_true(sheet, kind, field))) {
                xo_text_format(faults, "%.22s %s:%d %.9s>%.9s\n", sheet, kind, field, word,
                               changed.bytes);
            }
            xo_free(now);
            xo_text_clear(&whole);
        }
        xo_text_clear(&changed);
        xo_free(word);
        at += length + strspn(at + length, " \n");
    }
    xo_text_clear(&met);
    xo_free(statement);
}

TEST(a_changed_field_is_refused_or_true) {
    FILE *file = fopen(XO_SOURCE_DIR "/tests/proofs/kinds.txt", "r");
    xo_text all = {0};
    xo_text faults = {0};
    for (char sheet[1024]; fgets(sheet, sizeof sheet, file);) {
        char *text = CERTIFY_SHEET(sheet);
        corrupt_each_field(sheet, text, &faults);
        xo_text_add(&all, text);
        xo_free(text);
    }
    fclose(file);
    const char *rules =
        run_program((program_call){.program = XO_VERIFIER, .arguments = WORDS("--rules")}).out;
    for (const char *at = rules; (at = strpbrk(at, ":,")); at++) {
        char kind[64];
        snprintf(kind, sizeof kind, "%.*s ", (int)strcspn(at + 1, ",\n"), at + 1);
        const bool found = strstr(all.bytes, kind);
        *strrchr(kind, ' ') = '\n';
        if (!found && !strstr(all.bytes, kind)) {
            xo_text_format(&faults, "no sheet has%s\n", kind);
        }
    }
    ck_assert_msg(faults.length == 0, "%.2000s", faults.bytes);
    xo_text_clear(&all);
}

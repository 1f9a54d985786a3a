#include "proofs/verify/describe.h"

#include "proofs/verify/chain.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

enum { MOST_NESTED_BYTES = 160, MOST_DIGITS = 60, MOST_ITEMS = 10, MOST_LABEL_BYTES = 200 };

typedef const char *const *cursor;

/* In a pattern, a mark and a digit k stand for the step's k-th operand or list: & as a SUBJECT, @
 * as a CLAUSE and # as a FACTOR. A kind with no pattern and no printer is written as a function. */
static const struct pattern {
    const char *kind;
    const char *text;
} PATTERNS[] = {
    {"add", "#0 + #1"},
    {"sub", "#0 - #1"},
    {"mul", "#0 * #1"},
    {"div", "#0 / #1"},
    {"pow", "#0 ^ #1"},
    {"compare", "@0 @1 @2"},
    {"and", "@0 and @1"},
    {"or", "@0 or @1"},
    {"not", "not #0"},
    {"sorted", "@0 in rising order"},
    {"item", "item @1 of @0"},
    {"tournament", "a tournament with the stacks @0 and the prizes @1"},
    {"equity", "the ICM equity of player @1 in @0"},
    {"finishes", "a field with the stacks @0"},
    {"finish", "the ICM chance of place @2 for player @1 in @0"},
    {"pot_share", "the share of the pot of hand @1 in @0"},
    {"pot_won", "the chance that hand @1 wins alone in @0"},
    {"pot_tied", "the chance that hand @1 shares the pot in @0"},
    {"order_chance", "the chance of the places @1 in @0"},
    {"optimum", "the best value at state @1 under @0"},
    {"choice", "the choice at state @1 under @0"},
    {"bounded", "@0 from state @1, with n = @2"},
    {"pmf", "the chance that @0 is @1"},
    {"cdf", "the chance that @0 is at most @1"},
    {"sf", "the chance that @0 is more than @1"},
    {"quantile", "the quantile @1 of @0"},
    {"clopper_pearson_low", "the low Clopper-Pearson end for @1 of @0 at alpha = @2"},
    {"clopper_pearson_high", "the high Clopper-Pearson end for @1 of @0 at alpha = @2"},
    {"binomtest", "the two-sided p-value of @0 successes in @1 tries of chance @2"},
    {"fisher_exact", "the two-sided p-value of the table [[@0, @1], [@2, @3]]"},
    {"random_constant", "a random value that is always @0"},
    {"random_die", "a die with the faces 1 to @0"},
    {"random_indicator", "a random value that is 1 with chance @0, and else 0"},
    {"random_binom", "the successes in @0 tries of chance @1"},
    {"random_nbinom", "the failures before @0 successes of chance @1"},
    {"random_geom", "the tries up to a success of chance @0"},
    {"random_poisson", "a Poisson count of mean @0"},
    {"random_hypergeom", "the successes in @2 draws from @0 items, of which @1 are successes"},
    {"random_affine", "a draw of @0, times #1, plus #2"},
    {"random_sum", "the sum of independent draws of @0 and @1"},
    {"random_product", "the product of independent draws of @0 and @1"},
    {"random_max", "the greater of independent draws of @0 and @1"},
    {"random_min", "the lesser of independent draws of @0 and @1"},
    {"random_repeat", "the sum of n draws of @1, where n is a draw of @0"},
    {"random_highest", "the sum of the @1 highest of @2 draws of @0"},
    {"random_lowest", "the sum of the @1 lowest of @2 draws of @0"},
    {"random_explode", "the sum of draws of @0, until one is not its greatest value"},
    {"random_total", "@0, as a random value"},
    {"random_ruin", "the chance that the running sum of @1 draws of @0 ever loses @2"},
    {"random_mean", "the mean of @0"},
    {"random_variance", "the variance of @0"},
    {"random_chance", "the chance that @0 @1 @2"},
    {"random_quantile", "the quantile @1 of @0"},
    {"between", "any number from @0 to @1"},
    {"allowed", "an input from @2 to @3, here at @4"},
    {"extreme", "the @0 value of &2 over all allowed inputs"},
    {"variable", "a variable at @1"},
    {"slope", "the derivative of &0 in @1"},
    {"cutoff", "a chance in a game that was cut off, which lies from @0 to @1"},
    {"root", "a value of the unknown @0 at which @1 is 0"},
    {"exact_root", "@0, offered as a root since @1 is 0"},
    {"truth", "it is @2 that &1"},
    {"asserted", "&3"},
    {0},
};

static void say(const char *text) {
    fputs(text, stdout);
}

/* Unicode's format characters and separators of lines, which iswprint lets through. */
static bool is_invisible(wchar_t c) {
    return c == 0xad || c == 0x61c || c == 0x180e || (c >= 0x200b && c <= 0x200f) ||
           (c >= 0x2028 && c <= 0x202e) || (c >= 0x2060 && c <= 0x206f) || c == 0xfeff ||
           (c >= 0xfff9 && c <= 0xfffb) || (c >= 0xe0000 && c <= 0xe007f);
}

void vf_print_text(FILE *out, const char *text, size_t length) {
    for (const char *end = text + length; text < end;) {
        wchar_t c = 0;
        const size_t size = mbrtowc(&c, text, (size_t)(end - text), &(mbstate_t){0});
        if (size == 0 || size > (size_t)(end - text)) {
            fprintf(out, "\\x%02X", (unsigned)(unsigned char)*text++);
        } else if (!iswprint((wint_t)c) || is_invisible(c)) {
            fprintf(out, "\\u{%X}", (unsigned)c);
            text += size;
        } else {
            fwrite(text, 1, size, out);
            text += size;
        }
    }
}

/* A run of spaces becomes one, so that a label cannot pad its way to a line of its own. */
void vf_print_label(const char *word, bool whole) {
    const size_t quoted = *word == '"';
    const char *at = word + quoted;
    const char *end = word + strlen(word) - quoted;
    char *text = vf_allocate(strlen(word), 2);
    size_t length = 0;
    for (; at < end && (whole || length < MOST_LABEL_BYTES || (*at & 0xc0) == 0x80); at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtol((const char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        if (byte == '"' || byte == '\\') {
            text[length++] = '\\';
        }
        if (byte != ' ' || length == 0 || text[length - 1] != ' ') {
            text[length++] = byte;
        }
    }
    say("\"");
    vf_print_text(stdout, text, length);
    say(at < end ? "\"..." : "\"");
    free(text);
}

/* Only runs of digits are cut, so an exponent or a denominator stays in sight. */
static void print_word(const char *word, bool whole) {
    while (*word) {
        const size_t digits = strspn(word, "0123456789");
        if (!whole && digits > MOST_DIGITS) {
            printf("%.*s[%zu more digits]", MOST_DIGITS / 2, word, digits - MOST_DIGITS / 2);
        } else {
            fwrite(word, 1, digits ? digits : 1, stdout);
        }
        word += digits ? digits : 1;
    }
}

/* A fraction, as a decimal where it has a short one. */
static void print_figure(const char *word, bool whole) {
    mpq_t x;
    mpq_init(x);
    mpq_set_str(x, word + (*word == '-'), 10);
    mpq_canonicalize(x);
    int places = 0;
    for (; places < MOST_DIGITS && mpz_cmp_ui(mpq_denref(x), 1) != 0; places++) {
        mpz_mul_ui(mpq_numref(x), mpq_numref(x), 10);
        mpq_canonicalize(x);
    }
    char digits[MOST_DIGITS];
    const int length = gmp_snprintf(digits, sizeof digits, "%0*Zd", places + 1, mpq_numref(x));
    if (places > 0 && length < MOST_DIGITS) {
        printf("%s%.*s.%s", *word == '-' ? "-" : "", length - places, digits,
               digits + length - places);
    } else {
        print_word(word, whole);
    }
    mpq_clear(x);
}

static const char *pattern_of(const vf_step *step) {
    const struct pattern *pattern = PATTERNS;
    while (pattern->kind && !vf_is(pattern->kind, step->kind)) {
        pattern++;
    }
    return pattern->text;
}

/* Whether the step and all the numbers that it names take no more than that room. */
static bool fits(const vf_step *step, long *room) {
    *room -= (long)strlen(step->kind);
    for (cursor word = step->first; *room >= 0 && word < step->last; word++) {
        const vf_step *named = vf_step_named(*word);
        *room -= (long)strnlen(*word, MOST_NESTED_BYTES) + 1;
        if (named && named->type != VF_DATA) {
            fits(named, room);
        }
    }
    return *room >= 0;
}

typedef enum {
    SUBJECT,  /* written out in any case */
    ARGUMENT, /* written out if it is short, and else as $n */
    CLAUSE,   /* the same, and in brackets unless it is arithmetic or a comparison */
    FACTOR,   /* the same, and in brackets unless it is a single thing */
} position;

static bool is_function(const vf_step *step);

static bool is_formula(const vf_step *step) {
    const char *pattern = pattern_of(step);
    return (pattern && *pattern == '#') || vf_is(step->kind, "compare");
}

/* An unknown keeps its $n, since two with the same range are not the same number. */
static void print_operand(const char *word, position where, bool whole) {
    const vf_step *step = vf_step_named(word);
    const bool negated = *word == '-';
    const bool nested = step && (where == SUBJECT ||
                                 (step->type != VF_DATA && !vf_is(step->kind, "between") &&
                                  !vf_is(step->kind, "allowed") && !vf_is(step->kind, "variable") &&
                                  fits(step, &(long){MOST_NESTED_BYTES})));
    const bool outer = where == FACTOR && (negated || strchr(word, '/'));
    const bool inner = nested && !is_function(step) &&
                       (where == FACTOR || negated || (where == CLAUSE && !is_formula(step)));
    printf("%s%s%s", outer ? "(" : "", step && negated ? "-" : "", inner ? "(" : "");
    if (nested) {
        vf_print_step(step, whole);
    } else if (step) {
        printf("$%ld", step->id);
    } else {
        print_word(word, whole);
    }
    printf("%s%s", inner ? ")" : "", outer ? ")" : "");
}

/* Steps over one word or list. */
static cursor after(cursor word) {
    for (const bool list = vf_is(*word, "["); list && !vf_is(*word, "]");) {
        word++;
    }
    return word + 1;
}

static void print_item(cursor word, position where, bool whole) {
    if (!vf_is(*word, "[")) {
        print_operand(*word, where, whole);
        return;
    }
    const long count = after(word) - word - 2;
    say("[");
    for (long i = 0; i < count && (whole || i < MOST_ITEMS); i++) {
        say(i > 0 ? ", " : "");
        print_operand(word[i + 1], ARGUMENT, whole);
    }
    if (!whole && count > MOST_ITEMS) {
        printf(", and %ld more", count - MOST_ITEMS);
    }
    say("]");
}

static void print_pattern(const char *pattern, cursor first, bool whole) {
    for (; *pattern; pattern++) {
        if (!strchr("&@#", *pattern)) {
            putchar(*pattern);
            continue;
        }
        cursor word = first;
        for (char k = '0'; k < pattern[1]; k++) {
            word = after(word);
        }
        print_item(word, *pattern == '&' ? SUBJECT : *pattern == '@' ? CLAUSE : FACTOR, whole);
        pattern++;
    }
}

static void print_reward(const char *word) {
    printf("%s%s", vf_is(word, "steps") ? "" : "reward ", word);
}

static void print_horizon(const char *word) {
    if (!vf_is(word, "_")) {
        printf(", a chain built only for %s steps", word);
    }
}

/* Each state's label, or NULL. */
static cursor state_labels(const vf_step *step) {
    const vf_chain *chain = step->data;
    return vf_is(step->last[-chain->states - 1], "labels") ? step->last - chain->states : NULL;
}

static cursor print_arrow(cursor word, const vf_step *step) {
    const vf_chain *chain = step->data;
    cursor numbers = step->first + 3;
    say("\n          ");
    if (vf_is(word[1], "_")) {
        say("else");
    } else {
        print_operand(numbers[strtol(word[1], NULL, 10)], ARGUMENT, true);
    }
    printf(" -> %s%s", vf_is(*word, "stop") ? "" : "state ", *word);
    for (long reward = 0; reward < chain->rewards; reward++) {
        const long amount = strtol(word[2 + reward], NULL, 10);
        if (amount != VF_ZERO) {
            printf(", reward %ld += ", reward);
            print_operand(numbers[amount], ARGUMENT, true);
        }
    }
    return word + 2 + chain->rewards;
}

static void print_chain(const vf_step *step, bool whole) {
    const vf_chain *chain = step->data;
    const long arrows = vf_chain_arrows(chain, chain->states);
    printf("a chain of %ld state%s and %ld arrow%s", chain->states, chain->states == 1 ? "" : "s",
           arrows, arrows == 1 ? "" : "s");
    cursor labels = state_labels(step);
    cursor word = after(step->first + 2);
    for (long state = 0; whole && state < chain->states; state++, word++) {
        const long choices = chain->first_choice[state + 1] - chain->first_choice[state];
        printf("\n      state %ld%s", state, choices == 0 ? " ends play" : "");
        if (labels) {
            say("; label ");
            vf_print_label(labels[state], true);
        }
        for (long choice = 0; choice < choices; choice++) {
            if (choices > 1) {
                printf("\n        choice %ld", choice);
            }
            for (word += 2; !vf_is(*word, ")");) {
                word = print_arrow(word, step);
            }
        }
    }
}

/* What a `solution` is about. */
static void print_quantity(const vf_step *solution, bool whole) {
    cursor word = solution->first;
    if (vf_is(word[1], "reach")) {
        print_pattern("reaching #2", word, whole);
    } else {
        print_reward(vf_is(word[1], "rate") ? vf_step_named(word[2])->first[2] : word[2]);
    }
    if (vf_is(word[1], "round")) {
        print_pattern(" until #3", word, whole);
    }
    print_pattern(" on #0", word, whole);
    if (vf_is(word[3], "given")) {
        print_pattern(", given that play reaches #2", vf_step_named(word[4])->first, whole);
    }
}

static void print_solution(const vf_step *step, bool whole) {
    printf("a witness of the kind %s, for ", step->first[1]);
    print_quantity(step, whole);
}

static void print_answer(const vf_step *step, bool whole) {
    say(vf_is(step->kind, "reach")  ? "the chance of "
        : vf_is(step->kind, "mean") ? "the mean total of "
        : vf_is(step->kind, "rate") ? "the long-run rate of "
                                    : "the variance of the total of ");
    print_quantity(vf_step_named(*step->first), whole);
    print_pattern(", from state #1", step->first, whole);
}

static void print_total(const vf_step *step, bool whole) {
    (void)whole;
    if (vf_is(step->first[2], "steps")) {
        say("the steps taken");
    } else {
        printf("the total of reward %ld", strtol(step->first[2], NULL, 10));
    }
    printf(" from state %ld of $%ld", strtol(step->first[1], NULL, 10),
           vf_step_named(*step->first)->id);
    print_horizon(step->first[3]);
}

static void print_bounded_values(const vf_step *step, bool whole) {
    cursor horizon = after(step->first + 2);
    cursor ending = horizon;
    while (ending < step->last && !vf_is(*ending, "ending")) {
        ending++;
    }
    const bool within = vf_is(step->first[1], "within");
    if (ending == step->last) {
        print_pattern(within ? "the chance of reaching #2 within n steps on #0"
                             : "the chance of being in #2 after n steps on #0",
                      step->first, whole);
    } else {
        print_pattern("the mean worth of the state, by the list #1,", ending, whole);
        print_pattern(within ? " on reaching #2 or after n steps on #0" : " after n steps on #0",
                      step->first, whole);
    }
    print_horizon(*horizon);
    for (cursor word = horizon + 1; word < ending; word = after(word)) {
        if (vf_is(*word, "earning")) {
            say(", plus the mean total of ");
            print_reward(word[1]);
        } else if (vf_is(*word, "holding")) {
            print_pattern(", with play halted at #1", word, whole);
        } else if (vf_is(*word, "min") || vf_is(*word, "max")) {
            printf(", played for the %s value", vf_is(*word, "min") ? "least" : "greatest");
        }
    }
}

static void print_policy(const vf_step *step, bool whole) {
    print_pattern("the play of #0 from state #1 with the #2 ", step->first, whole);
    if (vf_is(step->first[3], "chance")) {
        print_pattern("chance of reaching #4", step->first, whole);
    } else {
        say("mean total of ");
        print_reward(step->first[4]);
        say(", among policies that are sure to end");
    }
    const vf_chain *game = vf_step_named(*step->first)->data;
    cursor row = after(step->first + 4);
    for (long state = 0; whole && state < game->states;
         state++, row += vf_is(row[2], "_") ? 3 : 4) {
        if (!vf_is(row[2], "_") && game->first_choice[state + 1] > game->first_choice[state] + 1) {
            printf("\n      state %ld takes choice %s", state, row[1]);
        }
    }
}

static void print_polynomial(const char *sign, cursor list, bool whole) {
    const long count = after(list) - list - 2;
    if (count == 1 && vf_is(list[1], "1")) {
        return;
    }
    printf(" %s (", sign);
    bool any = false;
    for (long power = 0; power < count; power++) {
        if (vf_is(list[power + 1], "0")) {
            continue;
        }
        say(any ? " + " : "");
        any = true;
        print_operand(list[power + 1], FACTOR, whole);
        say(power > 0 ? " * n" : "");
        if (power > 1) {
            printf("^%ld", power);
        }
    }
    say(any ? ")" : "0)");
}

static void print_term(cursor word, cursor end, bool whole) {
    print_pattern(vf_is(word[1], "1") ? "#0" : "#0 * #1^n", word, whole);
    print_polynomial("*", word + 2, whole);
    word = after(word + 2);
    print_polynomial("/", word, whole);
    for (word = after(word); word < end && vf_is(*word, "gamma"); word += 4) {
        print_pattern(" * rising(#2, #1 * n)^#3", word, whole);
    }
    if (word < end && vf_is(*word, "powers")) {
        cursor exponent = after(word + 1) + 1;
        for (cursor offset = word + 2; !vf_is(*offset, "]"); offset++, exponent++) {
            print_pattern(" * (n + #0)^", offset, whole);
            print_operand(*exponent, FACTOR, whole);
        }
    }
}

static void print_terms(cursor word, cursor end, const char *open, const char *close, bool whole) {
    bool any = false;
    for (; word < end; word++) {
        if (vf_is(*word, "term")) {
            printf("%s%s", any ? " + " : "", open);
            print_term(word + 1, end, whole);
            say(close);
            any = true;
        }
    }
    say(any ? "" : "0");
}

static void print_series(const vf_step *step, bool whole) {
    const bool limit = vf_is(step->kind, "limit");
    say(limit ? "limit(" : vf_is(step->kind, "series") ? "sum(" : "product(");
    print_terms(step->first, step->last, "", "", whole);
    print_pattern(limit || vf_is(*step->first, "inf") ? " for n in 0..inf)"
                                                      : " for n in 0..#0 - 1)",
                  step->first, whole);
}

/* How a remainder is printed, with a digit for each operand and I for 1; NULL for a group. */
static const char *remainder_pattern(const char *word) {
    return vf_is(word, "+")       ? "(0 + 1)"
           : vf_is(word, "*")     ? "0 * 1"
           : vf_is(word, "over")  ? "(I / (0 + 1) - I / 0)"
           : vf_is(word, "power") ? "(exp(1 + 2 * (log(I + 0) - 0)) - I)"
                                  : NULL;
}

static cursor skip_remainders(cursor word, int count) {
    for (; count > 0; word++) {
        count += vf_is(*word, "(") ? -1 : vf_is(*word, "power") ? 2 : 1;
        for (const bool group = vf_is(*word, "("); group && !vf_is(*word, ")");) {
            word++;
        }
    }
    return word;
}

static void print_remainder(cursor word, bool whole) {
    const char *pattern = remainder_pattern(*word);
    if (!pattern) {
        say("(");
        print_terms(word, skip_remainders(word, 1) - 1, "", "", whole);
        say(")");
    }
    for (; pattern && *pattern; pattern++) {
        if (isdigit((unsigned char)*pattern)) {
            print_remainder(skip_remainders(word + 1, *pattern - '0'), whole);
        } else {
            putchar(*pattern == 'I' ? '1' : *pattern);
        }
    }
}

static void print_envelope(const vf_step *step, bool whole) {
    say(vf_is(step->kind, "rest_of_sum")     ? "sum(r(n)"
        : vf_is(step->kind, "rest_of_limit") ? "limit(r(n)"
                                             : "product(1 + r(n)");
    if (step->first < step->last && vf_is(*step->first, "exactly")) {
        say(vf_is(step->kind, "rest_of_limit")
                ? " for n in 0..inf), where r(n) = "
                : " for n in 0..N), for any N up to inf, where r(n) = ");
        print_remainder(step->first + 1, whole);
    } else {
        say(" for n in 0..inf), for any r with |r(n)| <= ");
        print_terms(step->first, step->last, "|", "|", whole);
    }
}

static void print_outcomes(const vf_step *step, bool whole) {
    const bool uniform = vf_is(step->kind, "random_uniform");
    const long count = (step->last - step->first) / (uniform ? 1 : 2);
    say(uniform ? "a die with the faces " : "a random value that is ");
    for (long i = 0; i < count && (whole || i < MOST_ITEMS); i++) {
        print_pattern(i > 0 ? ", @0" : "@0", step->first + i, whole);
        print_pattern(uniform ? "" : " with chance @0", step->first + count + i, whole);
    }
    if (!whole && count > MOST_ITEMS) {
        printf(", and %ld more", count - MOST_ITEMS);
    }
}

/* In full, each source has a line, and its cases follow in their order. */
static void print_cases(const vf_step *step, bool whole) {
    cursor word = step->first + 1;
    say("a random value given case by case");
    if (vf_is(*step->first, "all")) {
        say(", with none left out");
    } else if (vf_is(*word, "norm")) {
        print_pattern(", with (E |X|^p)^(1/p) <= #1 * p^#2 over all cases, listed or not", word,
                      whole);
        word += 3;
    } else {
        say(vf_is(*word++, "_") ? ", with some left out"
                                : ", which is 0 or 1 in the cases left out");
    }
    for (int depth = 0; word < step->last && (whole || depth == 0); word++) {
        if (vf_is(*word, "(")) {
            printf("\n      %*s", 2 * (depth < MOST_ITEMS ? depth : MOST_ITEMS), "");
            depth++;
            print_pattern(vf_is(word[1], "roll") ? "for each pool of @2 from @3, among @4:"
                                                 : "for each hand of @2 from @3, held @4 times:",
                          word, whole);
            word = after(after(word + 3)) - 1;
        } else if (vf_is(*word, ")")) {
            depth--;
            say(";");
        } else {
            print_pattern(vf_is(*word, "_") ? " out" : " #0", word, whole);
        }
    }
    say(whole ? "" : " ...");
}

static void print_result(const vf_step *step, bool whole) {
    cursor word = step->first;
    say("the value");
    if (!vf_is(word[3], "_")) {
        say(" rounds to ");
        print_word(word[3], whole);
    }
    if (vf_is(word[3], "_") || (whole && vf_is(word[6], "_"))) {
        say(vf_is(word[3], "_") ? " lies from " : " and lies from ");
        print_word(vf_is(word[4], "_") ? "-inf" : word[4], whole);
        say(" to ");
        print_word(vf_is(word[5], "_") ? "inf" : word[5], whole);
    }
    if (!vf_is(word[6], "_")) {
        say(" and is exactly ");
        print_word(word[6], whole);
    }
    print_pattern(", for &1", word, whole);
}

static void print_claim(const vf_step *step, bool whole) {
    cursor word = step->first;
    const char *value = vf_is(word[6], "odds") ? "1 / (&0)" : "&0";
    const bool bound = strchr("<>", *word[6]);
    printf("%s%s ", bound ? "bound " : "figure", bound ? word[6] : "");
    print_figure(word[7], whole);
    for (int i = 0; !bound && i < 2; i++) {
        say(i == 0 ? ", unit " : ", margin ");
        print_figure(word[8 + i], whole);
    }
    say(", for ");
    print_pattern(value, word + 4, whole);
    if (vf_is(word[3], "carried")) {
        say("; the figure fits only ");
        print_pattern(value, word + 5, whole);
    }
    for (word += 10; word < step->last; word += 2) {
        print_pattern(vf_is(*word, "at") ? "; the verdict is that of &1"
                                         : "; no inputs do better than &1",
                      word, whole);
    }
}

static const struct printer {
    const char *kind;
    void (*print)(const vf_step *step, bool whole);
} PRINTERS[] = {
    {"chain", print_chain},
    {"solution", print_solution},
    {"reach", print_answer},
    {"mean", print_answer},
    {"variance", print_answer},
    {"rate", print_answer},
    {"total", print_total},
    {"outlook", print_bounded_values},
    {"policy", print_policy},
    {"series", print_series},
    {"series_product", print_series},
    {"limit", print_series},
    {"rest_of_sum", print_envelope},
    {"rest_of_product", print_envelope},
    {"rest_of_limit", print_envelope},
    {"random_uniform", print_outcomes},
    {"random_outcomes", print_outcomes},
    {"random_cases", print_cases},
    {"result", print_result},
    {"claim", print_claim},
    {0},
};

static const struct printer *printer_of(const vf_step *step) {
    const struct printer *printer = PRINTERS;
    while (printer->kind && !vf_is(printer->kind, step->kind)) {
        printer++;
    }
    return printer;
}

static bool is_function(const vf_step *step) {
    const struct printer *printer = printer_of(step);
    return printer->print ? printer->print == print_series : !pattern_of(step);
}

void vf_print_step(const vf_step *step, bool whole) {
    const struct printer *printer = printer_of(step);
    const char *pattern = pattern_of(step);
    if (printer->print) {
        printer->print(step, whole);
    } else if (pattern) {
        print_pattern(pattern, step->first, whole);
    } else if (step->words) {
        say(step->words);
    } else {
        say(step->kind);
        for (cursor word = step->first; word < step->last; word = after(word)) {
            say(word == step->first ? "(" : ", ");
            print_item(word, ARGUMENT, whole);
        }
        say(step->first < step->last ? ")" : "");
    }
}

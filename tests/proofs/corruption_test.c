/* Real certificates of every subject, corrupted at seeded places. */
#include "tests/support/certificate.h"

#include <stdlib.h>

static const char *const SHEETS[] = {
    "a = 1/7\nclaim a ~ 0.14\nclaim 700 * a ~ 98\nclaim sqrt(a) ~ 0.37\nshow exp(a), a + 1",
    "state s(n) { if n == 3 { stop }; yen += n + 1; 1/3 -> s(n + 1); 1/9 -> stop; else -> s(0) }\n"
    "show mean(s(0), yen), variance(s(0), yen), reach(s(0), s(3)), cdf(s(0), yen, 9),\n"
    " quantile(s(0), yen, 90%), reach(s(0), s(2), within = 5)",
    "state s { yen += 2; 1/pi -> stop; else -> s }\nshow mean(s, yen)",
    "state s(n) { if n == 2 { stop }\n choice a { yen += 1; 1/3 -> s(n + 1); else -> s(0) }\n"
    " choice b { yen += 4; 1 -> s(n + 1) } }\nshow mean(minimize(s(0), yen), yen)",
    "show icm([5000, 3000, 2000], [50, 30, 20]), binom_cdf(3, 10, 1/3), poisson_sf(4, 2.5)",
    "show sum(n / 3^n for n in 1..inf), sum(1 / factorial(n) for n in 0..inf)",
    "unknown r\nprove (1 - r) * sum(r^k for k in 0..n) == 1 - r^(n + 1) for n in 0..inf\nshow 1/3",
};

typedef struct {
    size_t start;
    size_t end; /* after the line break */
} range;

typedef XO_ARRAY(range) ranges;

static ranges steps_of(const char *text) {
    ranges steps = {0};
    for (const char *at = strchr(text, '\n') + 1; strncmp(at, "end ", 4) != 0;) {
        if (*at != ' ') {
            XO_PUSH(steps)->start = (size_t)(at - text);
        }
        at = strchr(at, '\n') + 1;
        steps.items[steps.count - 1].end = (size_t)(at - text);
    }
    return steps;
}

/* The verifier's status on the steps in that order, under a last line that counts them rightly. */
static int status_of_order(const char *text, const ranges *steps, const size_t *order,
                           size_t count) {
    xo_text changed = {0};
    xo_text_append(&changed, text, steps->items[0].start);
    for (size_t i = 0; i < count; i++) {
        const range step = steps->items[order[i]];
        xo_text_append(&changed, text + step.start, step.end - step.start);
    }
    xo_text_format(&changed, "end %zu\n", count);
    const int status = verify(changed.bytes).status;
    xo_text_clear(&changed);
    return status;
}

static bool is_named(const char *text, size_t step) {
    char word[32];
    const int length = snprintf(word, sizeof word, "$%zu", step + 1);
    const char *at = strstr(text, word);
    while (at && at[length] != ' ' && at[length] != '\n') {
        at = strstr(at + 1, word);
    }
    return at != NULL;
}

static void corrupt_structure(char *text, const ranges *steps) {
    const size_t count = steps->count;
    const size_t chosen = (size_t)random_between(0, (slong)count - 2);
    size_t *order = XO_NEW(size_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        order[i] = i + (i >= chosen);
    }
    /* Dropping a step that nothing names only leaves less stated. */
    ck_assert_int_eq(status_of_order(text, steps, order, count - 1), is_named(text, chosen));
    for (size_t i = 0; i <= count; i++) {
        order[i] = i - (i > chosen);
    }
    ck_assert_int_eq(status_of_order(text, steps, order, count + 1), 1);
    for (size_t i = 0; i < count; i++) {
        order[i] = i == chosen ? i + 1 : i == chosen + 1 ? chosen : i;
    }
    ck_assert_int_eq(status_of_order(text, steps, order, count), 1);
    xo_free(order);
    char *cut = xo_string_slice(text, (size_t)random_between(0, (slong)strlen(text) - 2));
    const int status = verify(cut).status;
    ck_assert_msg(status == 1 || status == 2, "%s", cut);
    xo_free(cut);
}

static bool is_digit_at(const char *text, size_t at) {
    return text[at] >= '0' && text[at] <= '9';
}

/* The status with one digit changed, which is then put back. */
static int status_with_digit(char *text, size_t at) {
    const char digit = text[at];
    text[at] = (char)('0' + (digit - '0' + random_between(1, 9)) % 10);
    const program_run run = verify_shown(text);
    text[at] = digit;
    return run.status;
}

/* The word that stands `back` words before the last of the step. */
static range word_from_end(const char *text, range step, int back) {
    range word = {step.end, step.end};
    for (int i = 0; i <= back; i++) {
        word.end = word.start - 1;
        for (word.start = word.end; text[word.start - 1] != ' ';) {
            word.start--;
        }
    }
    return word;
}

static void assert_digit_matters(char *text, range word) {
    const size_t at = (size_t)random_between((slong)word.start, (slong)word.end - 1);
    if (is_digit_at(text, at)) {
        const int status = status_with_digit(text, at);
        ck_assert_msg(status == 1 || status == 2, "exit %d at byte %zu of\n%.3000s", status, at,
                      text);
    }
}

static void corrupt_values(char *text, range step) {
    const bool result = strncmp(strchr(text + step.start, ' '), " result ", 8) == 0;
    const range last = word_from_end(text, step, 0);
    if (result || strncmp(text + last.start - 3, " = ", 3) == 0) {
        assert_digit_matters(text, last);
    }
    if (!result) {
        return;
    }
    assert_digit_matters(text, word_from_end(text, step, 3));
    const range lower = word_from_end(text, step, 2);
    const range upper = word_from_end(text, step, 1);
    const size_t length = upper.end - upper.start;
    if (lower.end - lower.start == length &&
        memcmp(text + lower.start, text + upper.start, length) != 0) {
        char *narrowed = xo_string_copy(text);
        const bool raise = random_between(0, 1);
        memcpy(narrowed + (raise ? lower : upper).start, text + (raise ? upper : lower).start,
               length);
        ck_assert_int_eq(verify(narrowed).status, 1);
        xo_free(narrowed);
    }
}

TEST(every_false_corruption_is_rejected) {
    for (size_t i = 0; i < XO_COUNT(SHEETS); i++) {
        char *text = CERTIFY_SHEET(SHEETS[i]);
        assert_valid(text);
        ranges steps = steps_of(text);
        for (int round = 0; round < rounds(6); round++) {
            corrupt_structure(text, &steps);
        }
        for (int round = 0; round < rounds(40); round++) {
            corrupt_values(text, steps.items[random_between(0, (slong)steps.count - 1)]);
        }
        xo_free(steps.items);
        xo_free(text);
    }
}

#include "tests/support/certificate.h"

enum { INVALID = 1, UNREADABLE = 2, UNCHECKED = 3 };

/* The symbols of every step here, in order, each written as its letter. */
static const char LETTERS[] = "nmkjxrspcf";
#define SYMBOLS                                                                                    \
    " variable \"n\" 0 variable \"m\" 0 variable \"k\" 0 variable \"j\" 0 variable \"x\" 0"        \
    " unknown \"r\" 0 unknown \"s\" 0 unknown \"p\" 1 unknown \"c\" 1 "
#define F(body) "defined \"f\" 1 define f x " body " "
#define ALL_N " for n 0 inf "
#define RATE " assume < 0 r assume < r 1 "
#define CHANCES " assume < 0 p k assume <= p k 1 "
#define FIBONACCI F("if < x 2 x + f - x 1 f - x 2")
#define CLIMB F("if == x 0 0 / + c - x 1 f - x 1 p - x 1") CHANCES

static const char *step_of(const char *kind, const char *words) {
    static char step[4000];
    int length = snprintf(step, sizeof step, "1 %s" SYMBOLS, kind);
    for (const char *at = words; *at; at++) {
        const bool alone = (at == words || at[-1] == ' ') && (at[1] == ' ' || at[1] == '\0');
        const char *letter = alone ? strchr(LETTERS, *at) : NULL;
        const size_t room = sizeof step - (size_t)length;
        length += letter ? snprintf(step + length, room, "@%td", letter - LETTERS)
                         : snprintf(step + length, room, "%c", *at);
    }
    return step;
}

static void proved(const char *words) {
    assert_valid(step_of("identity", words));
}

static void refuted(const char *words) {
    assert_rejected(step_of("identity", words), INVALID, "a small instance refutes it");
}

static void unchecked(const char *words, const char *reason) {
    assert_rejected(step_of("identity", words), UNCHECKED, reason);
}

TEST(sums_and_products) {
    proved(ALL_N "left sum k ^ k 3 1 n right ^ sum k k 1 n 2 induction n 1");
    proved(ALL_N "left sum k sum j j 1 k 1 n right binomial + n 2 3");
    proved(ALL_N "left sum k - n k 0 n right / * n + n 1 2");
    proved(ALL_N "left sum k / 1 * - * 2 k 1 + * 2 k 1 0 n right / - -1 n + * 2 n 1");
    proved(ALL_N "left product k - * 2 k 1 1 n right / factorial * 2 n * ^ 2 n factorial n");
    proved(ALL_N "left sum k * ^ -1 k k 0 n right / - * ^ -1 n + * 2 n 1 1 4");
    proved(ALL_N "left * - 1 r sum k ^ r k 0 n right - 1 ^ r + n 1");
    proved("assume == + r s 1" ALL_N "left sum k * s ^ r k 0 n right - 1 ^ r + n 1");
    proved("for m 0 inf for n m inf left sum k c k m n right + c m sum k c k + m 1 n");
    proved("for m 0 inf" ALL_N "left sum k binomial k m 0 n right binomial + n 1 + m 1");
    proved(ALL_N "left product k ^ 2 k 1 n right ^ 2 / * n + n 1 2");
    proved(ALL_N "left sum k / 1 k + n 1 * 2 n right sum k / ^ -1 + k 1 k 1 * 2 n");
    proved("for n 0 1 left ^ 2 * n n right ^ 2 n");
    proved(
        ALL_N
        "left sum k * * ^ k 2 binomial n k * ^ r k ^ - 1 r - n k 0 n right * * n r + - 1 r * n r");
    refuted(ALL_N "left sum k * ^ -1 k binomial n k 0 n right 0");
    proved("for n 0 40 left product k - n k 0 40 right 0");
}

TEST(recursions) {
    proved(F("if == x 0 1 / f - x 1 + 1 f - x 1") ALL_N "left f n right / 1 + n 1");
    proved(F("+ 1 sum k f k 0 - x 1") ALL_N "left f n right ^ 2 n");
    unchecked(F("if == x 0 9 - f - x 1 1") ALL_N "left / f n f n right 1", "divisor");
    proved(FIBONACCI "assume == ^ r 2 + r 1" ALL_N "left ^ r + n 1 right + * f + n 1 r f n");
    proved(CLIMB ALL_N "left f n right sum k / c k product j p j k - n 1 0 - n 1");
    proved(FIBONACCI "for n 1 inf left - * f + n 1 f - n 1 ^ f n 2 right ^ -1 n");
    proved(FIBONACCI "for m 0 inf" ALL_N "left f + + m n 1 right + * f + m 1 f + n 1 * f m f n");
    proved(F("if or == x 0 not > x -5 1 + 1 sum k f k 0 - x 1") ALL_N "left f n right ^ 2 n");
}

TEST(series_and_limits) {
    proved(RATE "left sum k * k ^ r k 0 inf right / r ^ - 1 r 2");
    proved(RATE ALL_N "left sum k ^ r + * 2 k 1 n inf right / ^ r + * 2 n 1 - 1 ^ r 2");
    proved(RATE "left limit n sum k ^ r k 0 n 0 right / 1 - 1 r");
    proved("left limit n - / ^ n 2 + n 1 n 0 right -1");
    unchecked("assume > r 0 assume != r 1 left sum k ^ r k 0 inf right sum k ^ r k 0 inf", "ratio");
    unchecked("left sum k ^ -1 k 0 inf right 1/2", "ratio");
    unchecked("left sum k ^ 2 k 0 inf right -1", "ratio");
    unchecked("left sum k / ^ 1/2 k + k 1 0 inf right 2", "geometric type");
    unchecked("left sum k ^ 1/2 * k k 0 inf right 2", "geometric type");
    unchecked("left limit n ^ -1 n 0 right 0", "not shown to exist");
    unchecked("left limit n n 0 right 0", "not shown to exist");
    unchecked("assume > r 9 assume > s 9 left limit n / 1 + ^ s n ^ r n 0 right 0",
              "no leading term");
    unchecked("left product k 1/2 0 inf right 0", "no end");
}

TEST(false_statements) {
    refuted(ALL_N "left sum k k 1 n right + 1 / * n + n 1 2 induction n 1");
    refuted(ALL_N "left sum k k 1 n right n");
    refuted(CLIMB ALL_N "left f n right sum k / c k product j p k k - n 1 0 - n 1");
    refuted(ALL_N "left ^ 0 n right 0");
    refuted(ALL_N "left sum k 1 5 n right - n 4");
    refuted(ALL_N "left product k 2 3 n right ^ 2 - n 2");
    refuted(ALL_N "left sum k / 1 n 1 n right 1");
    refuted(F("if == x 0 0 if == x 1 7 f - x 2") ALL_N "left f n right 0 induction n 1");
    refuted("for m 0 inf for n 0 m left sum k 1 1 m right sum k if == n m 2 1 1 m induction m 1");
    unchecked(ALL_N "left product k - n k 0 40 right 0 induction n 41", "not shown to be equal");
    refuted(ALL_N "left * n c 0 right 0 induction n 1");
}

TEST(values_that_may_not_exist) {
    unchecked(ALL_N "left / n n right 1", "divisor");
    unchecked(CHANCES ALL_N "left / - 1 p n - 1 p n right 1", "divisor");
    unchecked(ALL_N "left * 0 sum k / 1 - k 7 0 n right 0", "divisor");
    unchecked(ALL_N "left if > n 3 * 0 / 1 - n 9 0 right 0", "divisor");
    unchecked(ALL_N "left * r ^ r - n 1 right ^ r n", "power may divide");
    unchecked(ALL_N "left * n factorial - n 1 right factorial n", "negative");
    unchecked(ALL_N "left c / n 2 right c / n 2", "whole");
    unchecked(ALL_N "left ^ ^ -1 / n 2 2 right ^ -1 n", "whole");
    unchecked("assume != r 0" ALL_N "left ^ ^ r 2 / n 2 right ^ r n", "whole");
    unchecked("left ^ -1 1/2 right 1", "whole");
    unchecked("left - n n right 0", "no range");
    unchecked(F("if == x 0 0 f - x 2") ALL_N "left * 0 f n right 0", "end with a value");
    unchecked(F("if == x 0 0 if < x 99 0 f x") ALL_N "left * 0 f n right 0", "end with a value");
    unchecked(F("if == x 0 0 / f - x 1 - x 9") ALL_N "left * 0 f n right 0", "end with a value");
    unchecked(F("if <= x 0 0 if > x 99 f - x 1/2 0") ALL_N "left * 0 f n right 0",
              "end with a value");
    unchecked(F("if == x 0 0 f - x 1") "for n -1 inf left * 0 f n right 0", "limit");
}

TEST(limits_and_form) {
    unchecked("left ^ ^ 3 1000000 1000000 right 0", "limit");
    assert_rejected(step_of("identity", "left < 1 2 right 1"), UNREADABLE, "confused");
    assert_rejected(step_of("identity", "for r 0 1 left 1 right 1"), UNREADABLE, "variable");
    assert_rejected(step_of("identity", "for @99 0 1 left 1 right 1"), UNREADABLE, "symbol");
    assert_rejected(step_of("identity", "assume not < 1 2 left 1 right 1"), UNREADABLE,
                    "not a comparison");
    assert_rejected(step_of("identity", "defined \"f\" 0 define r 1 left 1 right 1"), UNREADABLE,
                    "out of order");
}

/* Each call lies 1,400 products deep in a divisor. */
TEST(a_deep_divisor_does_not_overflow_the_stack) {
    enum { DEPTH = 1400 };
    xo_text step = {0};
    xo_text_add(&step, "1 identity variable \"x\" 0 defined \"f\" 1 define @1 @0 / 1");
    for (int i = 0; i < DEPTH; i++) {
        xo_text_add(&step, " *");
    }
    xo_text_add(&step, " @1 + @0 1");
    for (int i = 0; i < DEPTH; i++) {
        xo_text_add(&step, " 1");
    }
    xo_text_add(&step, " left @1 0 right 1");
    assert_rejected(step.bytes, UNCHECKED, "step 1");
    xo_text_clear(&step);
}

TEST(counterexamples) {
    const char *step =
        step_of("counterexample", CLIMB "for n 0 5 left f n right n at n 2 at p 1 1/2 "
                                        "elsewhere p 1 elsewhere c 1 sides 4 2");
    assert_valid(step);
    assert_tampered(step, "sides 4", "sides 5", INVALID, "not what the step states");
    assert_tampered(step, "sides 4 2", "sides 4 3", INVALID, "not what the step states");
    assert_tampered(step, "at @7 1 1/2", "at @7 1 1/2 at @7 9 2", INVALID, "break an assumption");
    assert_tampered(step, "elsewhere @7 1", "at @7 0 1 elsewhere @7 2", INVALID, "break");
    assert_tampered(step, "for @0 0 5", "for @0 0 1", INVALID, "outside its range");
    assert_tampered(step, "for @0 0 5", "for @0 3 5", INVALID, "outside its range");
    assert_tampered(step, "at @0 2", "at @0 1/2", INVALID, "outside its range");
    assert_tampered(step, "at @0 2", "", UNCHECKED, "missing");
    assert_tampered(step, "assume", "assume < @2 100 assume", UNCHECKED, "not decided");
    assert_rejected(step_of("counterexample", "left 1 right 1 sides 1 1"), INVALID, "are equal");
    assert_valid(
        step_of("counterexample", RATE "left sum k ^ r k 1 inf right 2 at r 1/2 sides 1 2"));
    assert_rejected(step_of("counterexample", "left sum k c k 0 inf right 1 at c 0 1 elsewhere c 0 "
                                              "sides 0 1"),
                    UNCHECKED, "not decided");
}

/* The sum of a k + b from `first` to n, against its closed form with or without an error. */
TEST(random_arithmetic_series) {
    for (int i = 0; i < rounds(20); i++) {
        const long a = (long)n_randint(rng, 9) - 4, b = (long)n_randint(rng, 9) - 4,
                   first = (long)n_randint(rng, 7) - 3;
        const long error = i % 2 * (1 + (long)n_randint(rng, 3));
        char words[400];
        snprintf(words, sizeof words,
                 "for n %ld inf left sum k + * %ld k %ld %ld n "
                 "right + %ld * - n %ld + %ld * %ld / + n %ld 2",
                 first - 1, a, b, first, error, first - 1, b, a, first);
        (error != 0 ? refuted : proved)(words);
    }
}

TEST(the_provers_steps_verify) {
    const char *setting = "unknown r\nassume 0 < r < 1\n";
    xo_text sheet = {0};
    xo_text_format(&sheet, "%sprove sum(r^k for k in n..inf) == r^n / (1 - r) for n in 0..inf",
                   setting);
    assert_certified(sheet.bytes, "identity");
    xo_text_add(&sheet, "\nprove sum(r^k for k in 1..inf) == 1 / (1 - r)");
    assert_certified(sheet.bytes, "counterexample");
    xo_text_clear(&sheet);
}

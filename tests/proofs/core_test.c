#include "tests/support/certificate.h"

#include <flint/perm.h>
#include <stdlib.h>

static const char SHEET[] =
    "a = 1/3\nclaim a ~ 0.33\nclaim 300 * a ~ 99\nclaim 2 * a ~ 66%\nclaim a ~ 0.5\n"
    "claim sqrt(2) * a ~ 1/2.1\nclaim -a ~ -0.30 ± 0.04\nclaim a < 1 and not [a, 2] == [a, 3]\n"
    "claim a ~ -0\nclaim 2 * a ~ -0\nclaim -2 * a ~ -0\nclaim 2 < 1 or a == 1\n"
    "show exp(pi * sqrt(163)) - 262537412640768744, (349/350)^(10^12), sort([pi, 3]), log(8, 2),\n"
    " log(3, 2), round(-pi, 2), factorial(10^12), factorial(20), binomial(1/2, 5), mod(-7, 3),\n"
    " binomial(10^9, 10^6), binomial(52, 5), ceil(pi), abs(1 - pi), min(1/3, pi), (-pi)^3,\n"
    " least(n > pi for n in 1..9), border(1/319.7, 4000), 0.99999999999996, a < 2, 0";

TEST(arithmetic_and_every_verdict_are_certified) {
    const char *const *options[] = {WORDS("run", "-"), WORDS("run", "-", "--digits", "60"),
                                    WORDS("run", "-", "--places", "0", "--set", "factorial(n)=n")};
    for (size_t i = 0; i < XO_COUNT(options); i++) {
        char *certificate = certificate_of((program_call){.arguments = options[i], .input = SHEET});
        assert_valid(certificate);
        assert_has(verify(certificate).out,
                   "truncated: figure 0.66, unit 0.01, margin 0, for 2 * (1 / 3)");
        assert_has(certificate, " compare 3 > $"); /* it steered least, though nothing names it */
        xo_free(certificate);
    }
}

static void add_random_expression(xo_text *text, int depth) {
    static const char *const forms[][3] = {{"(", " + ", ")"},
                                           {"(", " - ", ")"},
                                           {"(", " * ", ")"},
                                           {"(", " / (1 + abs(", ")))"},
                                           {"min(", ", ", ")"},
                                           {"(sqrt(abs(", ") + 1) * ", ")"},
                                           {"(exp(", " / 9000) - ", ")"},
                                           {"((", ")^3 + ", ")"},
                                           {"(log(2 + abs(", ")) + ", ")"}};
    if (depth == 0) {
        xo_text_format(text, "(%ld/%ld)", random_between(-99, 99), random_between(100, 130));
        return;
    }
    const char *const *form = forms[random_between(0, XO_COUNT(forms) - 1)];
    xo_text_add(text, form[0]);
    add_random_expression(text, depth - 1);
    xo_text_add(text, form[1]);
    add_random_expression(text, (int)random_between(0, depth - 1));
    xo_text_add(text, form[2]);
}

/* The verifier is a second method on MPFR, so this also checks the solver's digits. */
TEST(random_expressions_are_certified) {
    xo_text sheet = {0};
    for (int round = 0; round < rounds(300); round++) {
        xo_text_add(&sheet, "show ");
        add_random_expression(&sheet, 3);
        xo_text_add(&sheet, "\n");
    }
    assert_certified(sheet.bytes, "result");
    xo_text_clear(&sheet);
}

TEST(each_false_step_meets_its_own_check) {
    const char *cases[][2] = {
        {"1 add 1 2 = 4", "less than it states"},
        {"1 add 1 2 = 2", "more than it states"},
        {"1 div 1 0 ~ 9", "divides by zero"},
        {"1 log 0 ~ 9", "at most 0"},
        {"1 mod 1 0 ~ 9", "divides by zero"},
        {"1 pow 0 -1 ~ 9", "divides by zero"},
        {"1 pow -1 1/2 ~ 9", "not whole"},
        {"1 log 8 0 = 0", "base of at most 0"},
        {"1 log 1 1 = 7", "base 1"},
        {"1 log 8 2 = 4", "less than it states"},
        {"1 factorial -1 = 1", "not of a count"},
        {"1 binomial 3 1/2 = 1", "no whole number"},
        {"1 compare 1 < 1 = true", "opposite truth"},
        {"1 compare 1 < 2 = true\n2 not $1 = true", "opposite truth"},
        {"1 compare 1 < 2 = true\n2 add $1 1 = 2", "not a number"},
        {"1 pi ~ 9\n2 not $1 = true", "no truth value"},
        {"1 pi ~ 9\n2 item $1 0 = 3", "not of the kind sorted"},
        {"1 sorted [ 2 1 ]\n2 item $1 2 = 3", "not from 0 to 1"},
        {"1 add $1 1 = 1", "earlier step"},
        {"2 pi ~ 9\n2 pi ~ 9", "does not follow"},
        {"1 result \"x\" 1/8 places 0.12 _ _ _", "rounded"},
        {"1 result \"x\" -1/8 places -0.12 _ _ _", "rounded"},
        {"1 result \"x\" 1/8 places 0.14 _ _ _", "rounded"},
        {"1 result \"x\" -1/2 places 0 _ _ _", "rounded"},
        {"1 result \"x\" 1/100 digits 0 _ _ _", "rounded"},
        {"1 result \"x\" 996/1000 digits 1.00 _ _ _", "rounded"},
        {"1 result \"x\" 1/3 digits 0.33 0.34 0.34 _", "below its lower"},
        {"1 result \"x\" 1/3 digits 0.33 0.33 0.33 _", "above its upper"},
        {"1 result \"x\" 1/3 digits _ _ _ 1/2", "below the fraction"},
        {"1 result \"x\" 1/3 digits _ _ _ 1/4", "above the fraction"},
        {"1 compare 1 < 2 = true\n2 truth \"x\" $1 false", "states the opposite"},
        {"1 compare 1 < 2 = true\n2 asserted 1 \"x\" wrong $1", "verdict is another"},
        {"1 claim 1 \"x\" \"0.66\" holds 2/3 _ plain 33/50 1/100 0", "verdict is another"},
        {"1 claim 1 \"x\" \"0.67\" truncated 33/50 _ plain 67/100 1/100 0", "verdict is another"},
        {"1 claim 1 \"x\" \"9\" carried 1 8 plain 9 1 0", "verdict is another"},
    };
    for (size_t i = 0; i < XO_COUNT(cases); i++) {
        assert_rejected(cases[i][0], 1, cases[i][1]);
    }
}

TEST(what_cannot_be_checked_is_named) {
    assert_rejected("1 pi ~ 9\n2 oracle $1 = 3", 3, "step 2 (oracle)");
    assert_quickly_rejected("1 pi ~ 9\n2 div $1 $1 = 1", 3, "do not rule out");
    assert_quickly_rejected("1 pi ~ 9\n2 compare $1 == $1 = true", 3, "do not decide");
    assert_rejected("1 add 1 2 ~ 9\n2 factorial $1 = 6", 3, "not known exactly");
    assert_rejected("1 exp -800000000000000000000 ~ 9\n"
                    "2 result \"x\" $1 digits 1e-347435585522601462121 _ _ _",
                    3, "limit of 2^62");
    assert_rejected("1 exp 800000000000000000000 ~ 9\n"
                    "2 result \"x\" -$1 digits -1e347435585522601462121 _ _ _",
                    3, "limit of 2^62");
    assert_rejected("1 round 1/3 2000000 ~ 9", 3, "limit");
    assert_rejected("1 pi ~ 99999999999", 3, "limit of precision");
    assert_rejected("1 factorial 1000000000000 ~ 100000", 3, "limit of precision");
}

/* Step 2 is 0, but only within bounds. Each of the later ones has no value there. */
TEST(nothing_is_proved_of_a_value_that_may_not_exist) {
    static const char *const STEPS[] = {"div 1 $2", "pow $2 -1", "mod 1 $2", "pow -1 $1",
                                        "series 3 term 1 1 [ 1 ] [ $2 1 ] direct"};
    for (size_t i = 0; i < XO_COUNT(STEPS); i++) {
        xo_text steps = {0};
        xo_text_format(&steps, "1 pi ~ 9\n2 sub $1 $1 ~ 9\n3 %s ~ 9\n4 pow $3 0 = 1", STEPS[i]);
        assert_quickly_rejected(steps.bytes, 3, "step 3");
        xo_text_clear(&steps);
    }
}

TEST(a_near_tie_is_decided_by_sharper_arithmetic) {
    assert_certified("show 3.178199504775 + (1/3)^17725, floor(8 * (6/8 + (1/3)^13512)),\n"
                     " log(1 - 10^-3000), 1 - 10^-100000 < 1",
                     "floor");
    assert_rejected("1 pow 1/3 20000 ~ 9\n2 add 1/2 $1 ~ 9\n3 compare $2 <= 1/2 = true", 1,
                    "opposite truth");
}

/* Each pair is the same number, as a product and by gamma functions. */
TEST(long_binomials_agree_with_their_products) {
    static const char *const ARGUMENTS[] = {"1/2 300", "-7/2 301",   "601/2 402",
                                            "-3 301",  "2001/2 300", "900 300"};
    for (size_t i = 0; i < XO_COUNT(ARGUMENTS); i++) {
        xo_text steps = {0};
        fmpq_t n, factor, product;
        fmpq_init(n);
        fmpq_init(factor);
        fmpq_init(product);
        char *upper = xo_string_slice(ARGUMENTS[i], strcspn(ARGUMENTS[i], " "));
        fmpq_set_str(n, upper, 10);
        fmpq_one(product);
        for (slong k = strtol(ARGUMENTS[i] + strlen(upper), NULL, 10); k > 0; k--) {
            fmpq_sub_si(factor, n, k - 1);
            fmpq_mul(product, product, factor);
            fmpq_div_fmpz(product, product, &k);
        }
        xo_text_format(&steps, "1 binomial %s = ", ARGUMENTS[i]);
        xo_text_add_fmpq(&steps, product);
        xo_text_format(&steps,
                       "\n2 binomial %s ~ 40\n3 div $2 $1 ~ 40\n"
                       "4 result \"x\" $3 places 1.000000000000 _ _ _",
                       ARGUMENTS[i]);
        assert_valid(steps.bytes);
        xo_text_clear(&steps);
        xo_free(upper);
        fmpq_clear(n);
        fmpq_clear(factor);
        fmpq_clear(product);
    }
}

TEST(lists_of_any_length_are_sorted) {
    for (int round = 0; round < rounds(20); round++) {
        const slong count = random_between(1, 70);
        slong *order = _perm_init(count);
        _perm_randtest(order, count, rng);
        xo_text steps = {0};
        xo_text_add(&steps, "1 sorted [");
        for (slong i = 0; i < count; i++) {
            xo_text_format(&steps, " %ld", order[i]);
        }
        xo_text_add(&steps, " ]");
        for (slong i = 0; i < count; i++) {
            xo_text_format(&steps, "\n%ld item $1 %ld = %ld", i + 2, i, i);
        }
        assert_valid(steps.bytes);
        xo_text_clear(&steps);
        _perm_clear(order);
    }
    /* Of bounds that overlap, the greater may lie as high as either. */
    assert_valid("1 between 1 4 ~ 9\n2 between 2 3 ~ 9\n3 sorted [ $1 $2 ]\n4 item $3 0 ~ 9\n"
                 "5 item $3 1 ~ 9\n6 compare $4 <= 3 = true\n7 compare $5 >= 2 = true");
    assert_quickly_rejected("1 between 1 4 ~ 9\n2 between 2 3 ~ 9\n3 sorted [ $1 $2 ]\n"
                            "4 item $3 1 ~ 9\n5 compare $4 <= 3 = true",
                            3, "step 5");
}

TEST(the_command_line_is_checked) {
    const program_run help =
        run_program((program_call){.program = XO_VERIFIER, .arguments = WORDS("--help")});
    assert_exit(help, 0);
    assert_has(help.out, "--quick");
    const program_run bare =
        run_program((program_call){.program = XO_VERIFIER, .arguments = WORDS("--quick")});
    assert_exit(bare, 2);
    const program_run absent =
        run_program((program_call){.program = XO_VERIFIER, .arguments = WORDS("absent")});
    assert_exit(absent, 2);
    assert_has(absent.err, "No such file");
}

TEST(a_report_that_is_lost_is_a_failure) {
    program_call call = {.program = XO_VERIFIER,
                         .arguments = WORDS("-"),
                         .input = "exactodds-certificate 1\nend 0\n",
                         .output_path = "/dev/full"};
    const program_run run = run_program(call);
    assert_exit(run, 3);
    assert_has(run.err, "cannot write");
    call.output_path = NULL;
    call.closed_pipe = true;
    const program_run piped = run_program(call);
    assert_exit(piped, 3);
}

TEST(a_broken_file_is_unreadable) {
    const char *cases[][2] = {
        {"exactodds-certificate 3\nend 0\n", "version"},
        {"exactodds\nend 0\n", "does not start"},
        {"exactodds-certificate 1\n1 pi ~ 9\n", "cut short"},
        {"1 result \"x 1 digits 1 _ _ _", "quote"},
        {"1 add 1 = 1", "too soon"},
        {"1 add 1 2 3 = 3", "left over"},
        {"1 add 1 1/0 = 3", "not a fraction"},
        {"1 result \"x\" 10 digits 1e\t1 _ _ _", "not a decimal"},
        {"1 input \"x\" 12ab", "not a SHA-256"},
        {"1 unproved theory 1 \"x\" \"y\"", "lacks"},
        {"1 chain 1 0 [ 0 1 ] 0 labels \"a\" \"b\"", "left over"},
        {"1 pi", "no value"},
        {"x pi ~ 9", "whole number"},
        {"1 compare 1 2 = true", "relation"},
        {"1 result \"x\" 1 digits 1e _ _ _", "not a decimal"},
    };
    for (size_t i = 0; i < XO_COUNT(cases); i++) {
        assert_rejected(cases[i][0], 2, cases[i][1]);
    }
    assert_rejected("exactodds-certificate 1\n1 pi ~ 9\nend 2\n", 1, "number at its end");
    assert_exit(verify(""), 2);
}

TEST(a_certificate_is_written_whole_or_not_at_all) {
    program_run run = RUN("eval", "1/3", "--certificate", "no/such/folder");
    assert_exit(run, 2);
    assert_has(run.out, "1/3");
    assert_has(run.err, "cannot write");
    assert_exit(RUN("eval", "1/3", "--certificate", "/dev/full"), 3);
    run = RUN("eval", "1/0", "--certificate", "/dev/stdout");
    assert_exit(run, 2);
    ck_assert_str_eq(run.out, "");
}

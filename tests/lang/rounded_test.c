#include "tests/support/program.h"
#include "tests/support/sheet.h"

TEST(a_figure_stands_for_all_that_rounds_to_it) {
    assert_holds("claim range(rounded(319.7)) == [319.65, 319.75]\n"
                 "claim range(rounded(-0.50)) == [-0.505, -0.495]\n"
                 "claim range(rounded(1/319.7)) == [1/319.75, 1/319.65]\n"
                 "claim range(rounded(1500, 100)) == [1450, 1550]");
    assert_refused("x = 1/3\nshow rounded(x)", XO_INVALID, "as it was printed");
    assert_refused("show rounded(1550, 100)", XO_INVALID, "no multiple");
    assert_refused("show between(2, 1)", XO_INVALID, "no number lies");
    assert_refused("show range(5)", XO_INVALID, "rests on rounded inputs");
}

TEST(a_name_is_one_number_wherever_it_appears) {
    assert_gives("x = between(1, 2)\ny = x + 1\nshow range(y - x), range(x - between(1, 2)), x",
                 "[1, 1]; [-1, 1]; 3/2");
    assert_gives("xs = [between(0, 1) for i in 1..3]\nshow range(xs[0] - xs[2])", "[-1, 1]");
    assert_refused("show range(sum(between(0, 1) for i in 1..3))", XO_INVALID, "each turn");
    assert_refused("x = between(0, 1)\nf(t) = range(t * x)\nshow f(x)", XO_INVALID, "before range");
}

TEST(extremes_inside_the_box_are_found) {
    assert_holds("x = between(0, 1)\n"
                 "claim range(x^2 * (1 - x))[1] ~ 0.148148148148\n"   /* 4/27 */
                 "claim range(x * exp(-3 * x))[1] ~ 0.122626480390\n" /* 1 / (3 e) */
                 "claim range(binom_pmf(2, 4, x))[1] ~ 0.375000000000\n"
                 "claim range(abs(x - 1/3))[1] == 2/3\n"
                 "claim range(solve(y^3 == 1 + x * (1 - x) for y in 0..2))[1] ~ 1.07721734502");
    assert_holds(
        "x = [between(0, 1) for i in 0..9]\n"
        "claim range(sum(x[i] * (1 - x[i]) for i in 0..9)) == [0, 5/2]\n"
        "claim range(product(x[i]^(i + 1) * (1 - x[i]) for i in 0..9))[1] * 11^11 ~ 1.00000000000");
}

TEST(steps_and_branches_are_followed) {
    assert_gives("p = rounded(0.6%)\nshow range(geom_quantile(90%, p)), range(floor(1/p)), "
                 "range(if p > 0.6% then 1 else 2)",
                 "[354, 418]; [153, 181]; [1, 2]");
    assert_refused("x = between(0, 1)\nshow range(1 / (x - 1/3))", XO_UNDECIDED, "no bounds");
    assert_refused("x = between(0, 1)\nshow range(norm_cdf(1 / x))", XO_UNDECIDED, "no bounds");
    assert_refused("x = between(0, 6)\nshow range(chance(die(6) > x))", XO_UNDECIDED, "bracketed");
    assert_gives("x = between(0, 1)\nshow range(binom_cdf(2, 5, x))", "[0, 1]");
}

TEST(inputs_at_which_the_game_is_in_error_are_left_out) {
    assert_holds(
        "p = rounded(100%)\nstate s { p -> stop; else -> s }\n"
        "claim range(mean(s, steps))[0] ~ 1.00000\nclaim range(mean(s, steps))[1] ~ 1.00503");
}

/* Each has the inputs a, b and c, from 0 to 1. */
static const char *const MODELS[] = {
    "f = (a - b)^2 * c + a * b / (1 + c)",
    "f = exp(a * b) - log(1 + c) * sqrt(a) + max(a, b) * min(b, c)",
    "f = binom_sf(12, 30, a) + poisson_cdf(2, 5 * b) * nbinom_cdf(3, 2, c) - geom_pmf(3, a)",
    "f = sum(k * (a * b)^k for k in 0..inf) - c",
    "f = icm([a, b, c, 1/2], [5, 3, 2])[0] - 4 * a",
    "state s(n) { if n == 4 { stop }; yen += c; (if n < 2 then a else b) -> s(n + 1); "
    "else -> s(max(0, n - 2)) }\nf = variance(s(0), yen) / mean(s(0), steps)^2",
    "state s(n) { if n == 3 { stop }; a -> s(n + 1); b * (1 - a) -> s(0); else -> s(n) }\n"
    "f = reach(s(0), stop, within = 6) - a * c",
    "state s(n) { if n == 3 { stop }; choice x { yen += 1; a -> s(n + 1); else -> s(0) }; "
    "choice y { yen += 5 * c; b -> s(n + 1); else -> s(n) } }\nf = mean(minimize(s(0), yen), yen)",
    "f = solve(y^3 + a * y == b + c for y in 0..2)",
    "f = poisson_binom_cdf(1, [a, b, 1/2]) - c",
};

/* The points are evaluated with no tracker at all. */
TEST(random_points_of_a_box_lie_in_its_range) {
    for (int round = 0; round < rounds(5 * (int)XO_COUNT(MODELS)); round++) {
        const char *model = MODELS[(size_t)round % XO_COUNT(MODELS)];
        slong lows[3], widths[3];
        xo_text sheet = {0};
        xo_text_add(&sheet, model);
        for (int i = 0; i < 3; i++) {
            lows[i] = random_between(10, 70);
            widths[i] = random_between(1, 20);
            xo_text_format(&sheet, "\n%c = between(%ld%%, %ld%%)", 'a' + i, lows[i],
                           lows[i] + widths[i]);
        }
        xo_text_add(&sheet, "\nshow range(f)");
        const program_run found = RUN_SHEET(sheet.bytes, "--format", "json", "--places", "6");
        ck_assert_msg(found.status == 0 || strstr(model, "minimize"), "%s\n%s", sheet.bytes,
                      found.err);
        xo_text_clear(&sheet);
        xo_text_format(&sheet, "%s\na = 0; b = 0; c = 0\ntable %s <= f <= ", model,
                       json_at(found, "/results/0/items/0/lower"));
        xo_text_format(&sheet, "%s for ", json_at(found, "/results/0/items/1/upper"));
        for (int i = 0; i < 3; i++) {
            xo_text_format(&sheet, "%s%c in [%ld%%, %ld%%, %ld / 10000]", i > 0 ? ", " : "",
                           'a' + i, lows[i], lows[i] + widths[i],
                           100 * lows[i] + random_between(0, 100) * widths[i]);
        }
        const program_run points = RUN_SHEET(sheet.bytes, "--format", "csv");
        assert_exit(points, 0);
        assert_has(points.out, "true");
        ck_assert_msg(!strstr(points.out, "false"), "%s\n%s", sheet.bytes, points.out);
        xo_text_clear(&sheet);
    }
}

TEST(a_figure_is_wrong_only_for_all_allowed_inputs) {
    /* The square of 2.45 to 2.55 runs from 6.0025 to 6.5025. */
    assert_gives("x = rounded(2.5)\nclaim x^2 ~ 6.25\nclaim x^2 ~ 6.50\nclaim x^2 ~ 6.51\n"
                 "claim x^2 ~ 6.00\nclaim x^2 ~ 5.99\nclaim x^2 ~ 6.002\nclaim x^2 ~ 6.001",
                 "holds; consistent; wrong; consistent; wrong; consistent; wrong");
    assert_gives(
        "x = rounded(2.5)\nclaim x > 2.54\nclaim x > 2.55\nclaim x == 2.46\nclaim 2 < x < 2.47",
        "consistent; wrong; consistent; consistent");
    assert_gives("x = between(1.06, 1.08)\nclaim x ~ 1.0", "truncated");
}

TEST(consistent_passes_unless_strict_and_names_its_inputs) {
    const char *sheet = "x = rounded(2.5)\ny = rounded(1.000)\nclaim x * y ~ 2.540";
    const program_run run = RUN_SHEET(sheet, "--format", "json");
    assert_exit(run, 0);
    assert_json(run, "/claims/0/inputs/0/name", "x");
    assert_has(json_at(run, "/claims/0/note"), "x matters most");
    assert_exit(RUN_SHEET(sheet, "--strict"), 1);
}

TEST(show_gives_the_range_in_every_format) {
    const char *sheet = "x = rounded(2.5)\ny = rounded(1.000)\nshow 2 * x + y";
    const program_run run = RUN_SHEET(sheet, "--format", "json");
    assert_json(run, "/results/0/least/exact", "11799/2000");
    assert_json(run, "/results/0/greatest/exact", "12201/2000");
    assert_json(run, "/results/0/matters_most", "x");
    static const char *const FORMATS[] = {"text", "csv", "markdown", "html", "latex"};
    for (size_t i = 0; i < XO_COUNT(FORMATS); i++) {
        assert_has(RUN_SHEET(sheet, "--format", FORMATS[i]).out, "6.1005");
    }
}

TEST(a_slip_is_guessed_and_changes_no_verdict) {
    static const char *const CASES[][2] = {{"claim 0.4683 ~ 0.4863", "swapped"},
                                           {"claim 0.4683 ~ 4.683", "ten"},
                                           {"claim 0.4683 ~ 0.4683%", "hundred"},
                                           {"claim 0.4683 ~ 53.17%", "complement"},
                                           {"claim 0.4683 ~ 0.4711", "missing"}};
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        const program_run run = RUN_SHEET(CASES[i][0], "--format", "json");
        assert_json(run, "/claims/0/verdict", "wrong");
        assert_has(json_at(run, "/claims/0/guess"), CASES[i][1]);
    }
}

static program_run audit(const char *table, const char *const *arguments) {
    return run_program((program_call){.arguments = arguments, .files = WORDS("t.csv", table)});
}
#define AUDIT(table, ...) audit(table, WORDS("audit", "t.csv", "--format", "json", __VA_ARGS__))

TEST(an_audit_takes_long_decimals_as_rounded) {
    const char *table = "a,b,c\n2.50,0.5,12.52\n2.50,0.5,12.60\n";
    program_run run = AUDIT(table, "--check", "c = 10 * a * b");
    assert_json(run, "/results/0/text", "a");
    assert_json(run, "/claims/0/verdict", "consistent");
    assert_json(run, "/claims/1/verdict", "wrong");
    run = AUDIT(table, "--check", "c = 10 * a * b", "--unrounded", "all");
    assert_json(run, "/claims/0/verdict", "wrong");
    run = AUDIT(table, "--check", "c = 10 * a * b", "--rounded", "b");
    assert_json(run, "/claims/1/verdict", "consistent");
    assert_exit(AUDIT(table, "--check", "c = a", "--rounded", "a", "--unrounded", "a"), 2);
    assert_exit(AUDIT(table, "--check", "c = a", "--rounded", "nothing"), 2);
}

TEST(an_audit_checks_reported_tests_and_passes_over_cells_that_it_does_not_use) {
    const char *table = "test,df,x,p\nt,60,2.0,< .05\nz,,1.4,p < .05\nz,,2.58,.01\n";
    const program_run run = AUDIT(table, "--rounded", "x", "--check",
                                  "p = 2 * (if test == \"t\" then t_sf(x, df) else norm_sf(x))");
    assert_json(run, "/claims/0/verdict", "consistent");
    assert_json(run, "/claims/1/verdict", "wrong");
    assert_json(run, "/claims/2/verdict", "holds");
    assert_exit(AUDIT(table, "--check", "p = 2 * t_sf(x, df)"), 2);
}

TEST(an_audit_guesses_the_neighbouring_row) {
    const program_run run =
        AUDIT("n,square\n31,961\n37,1681\n41,1681\n", "--check", "square = n^2");
    assert_has(json_at(run, "/claims/1/guess"), "row");
}

TEST(a_total_allows_for_the_inputs_of_every_row) {
    const program_run run =
        AUDIT("name,a,b\nx,1.00,10.00\ny,2.00,20.00\nTotal,,30.09\n", "--check", "b = 10 * a");
    assert_json(run, "/claims/2/verdict", "consistent");
    assert_json(
        AUDIT("name,a,b\nx,1.00,10.00\ny,2.00,20.00\nTotal,,30.12\n", "--check", "b = 10 * a"),
        "/claims/2/verdict", "wrong");
}

TEST(several_variables_go_down_the_side) {
    const program_run run = AUDIT("n,k,2,3\n10,1,21,31\n,2,22,33\n20,1,41,61\n", "--down", "n",
                                  "--down", "k", "--across", "p", "--check", "v = n * p + k");
    assert_json(run, "/claims/2/verdict", "holds");
    assert_json(run, "/claims/3/verdict", "wrong");
    assert_json(run, "/claims/5/verdict", "holds");
}

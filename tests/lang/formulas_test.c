#include "tests/support/program.h"
#include "tests/support/sheet.h"

#define RUSH "state rush { r -> rush, hits += 1; else -> stop }\n"

static void assert_formula(const char *sheet, const char *formula, const char *conditions) {
    const program_run run = RUN_SHEET(sheet, "--format", "json");
    assert_exit(run, 0);
    assert_json(run, "/results/0/formula", formula);
    assert_json(run, "/results/0/conditions", conditions);
}

TEST(a_formula_is_in_lowest_terms_and_factored_where_shorter) {
    assert_formula("unknown x\nshow (x^2 - 1) / (x - 1)", "1 + x", "[\"x != 1\"]");
    assert_formula("unknown x\nshow (1 - x)^5", "(1 - x)^5", "[]");
    assert_formula("unknown x\nshow (1 - x) * sum(x^k for k in 0..5)", "1 - x^6", "[]");
    assert_formula("unknown p(i)\nshow p(2) * p(0) * p(1)", "p(0) * p(1) * p(2)", "[]");
}

TEST(what_a_formula_needs_is_a_condition) {
    assert_formula("unknown p, q\nassume q < 1/2, p < q\nshow max(p, 1/2) * p", "p / 2",
                   "[\"q < 1/2\",\"p < q\"]");
    assert_formula("unknown r\n" RUSH "show mean(rush, hits)", "r / (1 - r)", "[\"0 < r < 1\"]");
    assert_formula("unknown r, other\nassume 0 <= r <= 1, other > 0\n" RUSH "show mean(rush, hits)",
                   "r / (1 - r)", "[\"0 <= r <= 1\",\"r < 1\"]");
    assert_formula("unknown r\nshow sum(k * r^k for k in 0..inf)", "r / (1 - r)^2",
                   "[\"-1 < r < 1\"]");
    assert_formula("unknown a, b\nassume a > 0\nshow solve(a * x == b for x in 0..inf)", "b / a",
                   "[\"a > 0\",\"b >= 0\"]");
}

TEST(what_has_no_formula_says_so) {
    static const char *const CASES[][2] = {
        {"sqrt(x)", "has no formula"},
        {"2^x", "unknown exponent"},
        {"pi * x", "fractions"},
        {"sum(x^k / k for k in 1..inf)", "this series"},
        {"chance(binom(3, x) > 1)", "random values"},
        {"if x > y then 1 else 2", "sign of x - y"},
        {"solve(t^2 == x for t in 0..inf)", "not linear"},
        {"sum(k for k in 1..x)", "the length of a range rests on an unknown"},
    };
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet, "unknown x, y\nshow %s", CASES[i][0]);
        assert_refused(sheet.bytes, XO_UNDECIDED, CASES[i][1]);
        xo_text_clear(&sheet);
    }
    assert_refused("unknown x, y, z\nshow (1 + x + y + z)^100", XO_LIMIT, "limit");
    assert_refused("unknown a, b\nstate s { a -> stop; b -> s }\nshow mean(s, steps)", XO_INVALID,
                   "else");
}

TEST(orders_kinks_and_idle_ends_go_piece_by_piece) {
    assert_formula("unknown p\nassume 0 < p < 1/2\nshow sort([2, 1/2, p])[0]", "p",
                   "[\"0 < p < 1/2\"]");
    assert_formula("unknown p\nshow derivative(p * abs(p), p)", "-2 * p", "[\"p < 0\"]");
    assert_formula("unknown p, q\nassume 0 < p < 1\nstate u { p -> u, y += 1; else -> v }\n"
                   "state v { 1 -> v, y += q }\nshow mean(u, y)",
                   "p / (1 - p)", "[\"0 < p < 1\",\"q == 0\"]");
    assert_refused("unknown p\nassume 0 < p < 1\nshow least(p^k < 1/2 for k in 1..inf)", XO_LIMIT,
                   "limit of work");
}

static void write_random_game(xo_text *sheet) {
    static const char *const CHANCES[] = {"p", "q", "1/3", "p * q", "1 - p", "p^2", "q / (1 + p)"};
    static const char *const GAINS[] = {"1", "c", "c * p", "2 - c", "0"};
    const slong count = random_between(1, 5);
    xo_text_format(sheet, "state s(n) {\n  if n == %ld { stop }\n", count);
    for (slong n = 0; n < count; n++) {
        const char *first = CHANCES[random_between(0, XO_COUNT(CHANCES) - 1)];
        xo_text_format(sheet,
                       "  if n == %ld { %s -> s(n + 1), yen += %s; (1 - (%s)) / 2 -> %s; else -> "
                       "s(%ld), yen += 1 }\n",
                       n, first, GAINS[random_between(0, XO_COUNT(GAINS) - 1)], first,
                       random_between(0, 2) == 0 ? "stop" : "s(n)", random_between(0, n));
    }
    xo_text_format(sheet, "}\ngoal = s(%ld)\n", count);
}

/* The numeric engines share no elimination ring with the formulas. */
TEST(formulas_agree_with_the_numeric_engine_at_random_values) {
    static const char *const QUESTIONS[] = {"mean(s(0), yen)",
                                            "variance(s(0), yen)",
                                            "reach(s(0), goal)",
                                            "mean(s(0), steps, given = goal)",
                                            "reach(s(0), goal, within = 6)",
                                            "icm([p, q, 1, 2], [5, 3, c])[1]",
                                            "sum((c + k) * k * (p * q)^k for k in 2..inf)",
                                            "binom_sf(2, 6, p) + nbinom_cdf(2, 3, q)",
                                            "derivative(variance(s(0), yen), p)"};
    for (int round = 0; round < rounds(8 * (int)XO_COUNT(QUESTIONS)); round++) {
        const char *question = QUESTIONS[(size_t)round % XO_COUNT(QUESTIONS)];
        xo_text game = {0};
        xo_text sheet = {0};
        write_random_game(&game);
        xo_text_format(&sheet, "unknown p, q, c\nassume 0 < p < 1, 0 < q < 1, c > 0\n%sshow %s",
                       game.bytes, question);
        const program_run run = RUN_SHEET(sheet.bytes, "--format", "json");
        ck_assert_msg(run.status == 0, "%s\n%s", sheet.bytes, run.err);
        const bool constant = strcmp(json_at(run, "/results/0/formula"), "missing") == 0;
        xo_text_clear(&sheet);
        xo_text_format(&sheet, "p = %ld/97; q = %ld/89; c = %ld/7\n%sclaim %s == %s",
                       random_between(1, 96), random_between(1, 88), random_between(1, 20),
                       game.bytes, question,
                       json_at(run, constant ? "/results/0/exact" : "/results/0/formula"));
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
        xo_text_clear(&game);
    }
}

TEST(a_closed_game_has_a_rate_and_a_table_has_formulas) {
    assert_formula("unknown p, q\nstate a { p -> b, w += 1; else -> a }\nstate b { q -> a; else -> "
                   "b }\nshow rate(a, w)",
                   "p * q / (p + q)", "[\"0 < p < 1\",\"0 < q < 1\"]");
    assert_has(RUN_SHEET("unknown p\ntable p^n / (p - n) for n in 1..2", "--format", "csv").out,
               "2,\"'-p^2 / (2 - p), where p != 2\"");
}

TEST(the_best_choice_changes_at_the_prices_shown) {
    /* Plain costs 10 / 30%, and the stone twice its price. */
    program_run run = RUN_SHEET("unknown price\nassume price > 0\n"
                                "state s { choice plain { yen += 10; 30% -> stop; else -> s }; "
                                "choice stone { yen += price; 50% -> stop; else -> s } }\n"
                                "show policy(minimize(s, yen))",
                                "--format", "json");
    assert_json(run, "/results/0/items/0/items/1/text", "stone");
    assert_json(run, "/results/0/conditions", "[\"0 < price < 50/3\"]");
    assert_json(run, "/results/1/items/0/items/1/text", "plain");
    assert_json(run, "/results/1/conditions", "[\"price >= 50/3\"]");
    assert_json(run, "/results/2", "missing");
    run =
        RUN_SHEET("unknown x\nshow if x^2 == 2 or x >= 3 then 1 / (x - 4) else 0", "--digits", "3");
    assert_has(run.out, "where x == ≈-1.41\n");
    assert_has(run.out, "where ≈-1.41 < x < ≈1.41\n");
    assert_has(run.out, "where 3 <= x < 4\n");
    assert_has(run.out, "where x > 4\n");
}

TEST(a_derivative_follows_all_that_rests_on_the_name) {
    assert_holds("r = 80%\ns = r^2\n" RUSH
                 "claim derivative(variance(rush, hits), r) == (1 + r) / (1 - r)^3\n"
                 "claim derivative(derivative(1 / (1 - r), r), r) == 2 / (1 - r)^3\n"
                 "claim derivative(s * r, r) == 3 * r^2 and derivative(s * r, s) == r\n"
                 "claim derivative(binom_sf(0, 5, r), r) == 5 * (1 - r)^4\n"
                 "claim derivative(max(r, 1/2) + abs(1 - 2 * r) + floor(3 * r), r) == 3\n"
                 "claim derivative(sum(k * r^k for k in 0..inf), r) == (1 + r) / (1 - r)^3\n"
                 "claim abs(derivative(r^r, r) - r^r * (1 + log(r))) < 10^-30\n"
                 "claim abs(derivative(exp(s) + log(r, 2), r) - 2 * r * exp(s) - 1 / (r * log(2))) "
                 "< 10^-30\n"
                 "claim [derivative(x^3, x) for x in 1..2] == [3, 12]\n"
                 "claim range(derivative(t^2, t)) == [0, 2]\nt = between(0, 1)");
    assert_formula("unknown p(i)\nshow derivative(p(0) * p(1)^2 - p(1), p(1))",
                   "2 * p(0) * p(1) - 1", "[]");
}

/* A central difference errs by h^2 / 6 times the third derivative. */
TEST(derivatives_agree_with_differences) {
    static const char *const FUNCTIONS[] = {"sin(x) + 2 * cos(x) + 3 * tan(x)",
                                            "asin(x) + 2 * acos(x) + 3 * atan(x)",
                                            "sinh(x) + 2 * cosh(x) + 3 * tanh(x)",
                                            "gamma(x) + 2 * loggamma(x) + 3 * digamma(x)",
                                            "zeta(x) + 2 * erf(x) + 5 * erfc(x)",
                                            "geom_cdf(3, x) + 2 * geom_sf(4, x) + geom_pmf(3, x)",
                                            "poisson_binom_sf(1, [x, 1/2, x])"};
    for (size_t i = 0; i < XO_COUNT(FUNCTIONS); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet,
                       "f(x) = %s\np = 1/3\nh = 1e-20\n"
                       "claim abs(derivative(f(p), p) - (f(p + h) - f(p - h)) / (2 * h)) < 1e-30",
                       FUNCTIONS[i]);
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
    }
    assert_gives("x = 0\nshow derivative(binom_cdf(0, 5, x), x), derivative(binom_cdf(2, 5, x), x)",
                 "-5; 0");
    /* The cheap try is taken each time, and costs 1 + (1 - p) + (1 - p)^2. */
    assert_gives("state s { choice a { yen += 1; p -> stop; else -> s }; choice b { yen += 9; 1 -> "
                 "stop } }\n"
                 "p = 1/3\nshow derivative(mean(minimize(s, yen), yen, within = 3), p)",
                 "-7/3");
}

TEST(a_derivative_that_may_not_exist_is_not_given) {
    static const char *const KINKS[] = {"abs(r - 0.8)", "floor(5 * r)", "if r < 0.8 then 0 else 1",
                                        "if r * (1.6 - r) < 0.64 then 0 else 1"};
    for (size_t i = 0; i < XO_COUNT(KINKS); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet, "r = 0.8\nshow derivative(%s, r)", KINKS[i]);
        assert_refused(sheet.bytes, XO_UNDECIDED, "no derivative");
        xo_text_clear(&sheet);
    }
    assert_refused("r = 0.8\nshow derivative(sum(r^k / (1 + r^k) for k in 1..inf), r)",
                   XO_UNDECIDED, "no rule");
    assert_refused("r = 0.8\nshow derivative(3, r)", XO_INVALID, "does not depend");
    assert_refused("unknown r\nf(x) = derivative(x * r, r)\nshow f(r^2)", XO_INVALID, "may depend");
}

TEST(formulas_are_typeset_and_names_stay_text) {
    const char *sheet = "unknown my_rate\nshow -my_rate^12 / (1 - my_rate)";
    assert_has(RUN_SHEET(sheet, "--format", "latex").out,
               "$-\\displaystyle\\frac{\\mbox{\\itshape my\\_rate}^{12}}{1 - \\mbox{\\itshape "
               "my\\_rate}}$");
    assert_has(RUN_SHEET(sheet, "--format", "html").out, "<var>my_rate</var><sup><i>^</i>12</sup>");
}

/* ---- Proofs about games ---- */

#define LADDERS                                                                                    \
    "unknown p(i), r\nassume 0 < p(i) <= 1, 0 < r < 1\n"                                           \
    "state back(m, top) { if m == top { stop }; p(m) -> back(m + 1, top); else -> back(0, top) "   \
    "}\n"                                                                                          \
    "state g(i, n) { if i == 0 or i == n { stop }; 1/2 -> g(i + 1, n); else -> g(i - 1, n) }\n"    \
    "state left(k) { if k == 0 { stop }; r -> left(k - 1); else -> left(k) }\n"                    \
    "climb(n) = sum(1 / product(p(j) for j in i..n - 1) for i in 0..n - 1)\n"

TEST(formulas_of_games_are_proved_for_all_sizes) {
    assert_gives(
        LADDERS
        "prove mean(back(m, n), steps) == climb(n) - climb(m) for m in 0..inf, n in m..inf\n"
        "prove mean(g(i, n), steps) == i * (n - i) for n in 1..inf, i in 0..n\n"
        "prove mean(g(n, 2 * n), steps) == n^2 for n in 1..inf\n"
        "prove variance(g(i, n), steps) == i * (n - i) * (i^2 + (n - i)^2 - 2) / 3 for n in "
        "1..inf, i in 0..n\n"
        "prove reach(g(i, n), g(k, m) if k == m) == i / n for n in 1..inf, i in 0..n\n"
        "prove mean(left(n), steps) == n / r for n in 0..inf",
        "proved; proved; proved; proved; proved; proved");
    assert_gives(LADDERS "prove mean(back(0, n), steps) == climb(n) for n in 0..inf", "proved");
}

/* Each solves the equations, or does so in small games, and is false. */
TEST(a_solution_is_no_proof_unless_play_ends_and_stays_in_range) {
    static const char *const SHEETS[] = {
        "state w(i, n) { if i == 0 { stop }; if i == 20 { 1 -> w(i, n) } else { 1 -> w(i - 1, n) } "
        "}\n"
        "prove reach(w(i, n), stop) == 1 for n in 1..inf, i in 0..n",
        "state w(i) { if i == 0 { stop }; if i < 9 { 1 -> w(i - 1) } else { 1/3 -> w(i - 1); else "
        "-> w(i + 1) } }\n"
        "prove reach(w(i), stop) == 1 for i in 0..inf",
        "state w(i, n) { if i == 0 { stop }; if i == n and n > 7 { 1 -> w(i + 1, n) } else if i > "
        "n { 1 -> w(i, n) } "
        "else { 1 -> w(i - 1, n) } }\nprove reach(w(i, n), stop) == 1 for n in 1..inf, i in 0..n",
        "state w(i) { if i <= 0 { stop }; if i < 9 { 1 -> w(i - 1) } else { 2 -> w(i - 1); -1 -> "
        "stop } }\n"
        "prove reach(w(i), stop) == 1 for i in 0..inf",
        "state w(i) { if i <= 0 { stop }; 1 -> w(i - 1) }\nprove mean(w(i), steps) == i for i in "
        "0..inf\n"
        "prove mean(w(n + 9 + n^2 * (n - 1) * (n - 2) * (n - 3) * (n - 4) / 7), steps) == n + 9 + "
        "n^2 * (n - 1) * (n - 2) * (n - 3) * (n - 4) / 7 for n in 0..inf",
    };
    for (size_t i = 0; i < XO_COUNT(SHEETS); i++) {
        const program_run run = RUN_SHEET(SHEETS[i], "--format", "json");
        assert_json(run, i + 1 < XO_COUNT(SHEETS) ? "/proofs/0/verdict" : "/proofs/1/verdict",
                    "undecided");
    }
}

TEST(mutated_formulas_of_games_are_never_proved) {
    for (int round = 0; round < rounds(12); round++) {
        xo_text sheet = {0};
        xo_text_format(&sheet,
                       LADDERS
                       "prove mean(g(i, n), steps) == i * (n - i) + "
                       "(if n == %ld and i == %ld then 1 else 0) for n in 1..inf, i in 0..n",
                       random_between(3, 14), random_between(0, 3));
        ck_assert_str_ne(json_at(RUN_SHEET(sheet.bytes, "--format", "json"), "/proofs/0/verdict"),
                         "proved");
        xo_text_clear(&sheet);
    }
}

TEST(one_size_and_short_ranges_are_proved_by_formulas) {
    assert_gives(LADDERS RUSH
                 "prove variance(rush, hits) == r / (1 - r)^2\n"
                 "prove mean(rush, hits) == 1 / (1 - r)\n"
                 "prove sum(icm([r, n, 2], [5, 3])) == 8 for n in 1..4\n"
                 "prove reach(g(i, n), g(n, n), within = 3) == i / n for n in 1..inf, i in 0..n",
                 "proved; refuted; proved; refuted");
    assert_refused("unknown r\n" RUSH "prove mean(rush, hits) * (1 - r) == r", XO_UNDECIDED,
                   "assume 0 < r < 1");
}

/* ---- PRISM ---- */

static const char COIN[] =
    "dtmc\nconst double p;\nconst int N;\nconst double q = 1 - p;\n"
    "module m\n s : [0..N];\n [] s<N -> p : (s'=s+1) + q : (s'=0);\nendmodule\n"
    "rewards true : 1; endrewards\n";
#define PRISM(...)                                                                                 \
    run_program((program_call){.arguments = WORDS("prism", "m.prism", __VA_ARGS__),                \
                               .files = WORDS("m.prism", COIN)})

TEST(a_prism_constant_may_be_left_unknown) {
    const program_run run = PRISM("--param", "p", "--const", "N=2", "--property", "R=? [ F s=N ]",
                                  "--property", "P=? [ F<=3 s=N ]", "--format", "json");
    assert_json(run, "/results/0/formula", "(1 + p) / p^2");
    assert_json(run, "/results/0/conditions", "[\"0 < p < 1\"]");
    assert_json(run, "/results/1/formula", "p^2 * (2 - p)");
    assert_has(PRISM("--param", "N", "--property", "P=? [ F s=1 ]").err, "only a double");
    assert_has(PRISM("--param", "p", "--const", "N=2,p=0.5").err, "given twice");
    assert_has(PRISM("--param", "p", "--const", "N=2").err, "needs a property");
}

TEST(ranges_of_prism_constants_give_a_table) {
    ck_assert_str_eq(
        PRISM("--const", "N=1:2,p=0.25:0.25:0.6", "--property", "R=? [ F s=N ]", "--format", "csv")
            .out,
        "N,p,R=? [ F s=N ]\n1,0.25,4\n1,0.5,2\n2,0.25,20\n2,0.5,6\n");
    assert_has(PRISM("--const", "N=1:2", "--param", "p", "--property", "R=? [ F s=N ]").out,
               "(1 + p) / p^2");
    assert_has(PRISM("--const", "N=2,p=true?0.5:1", "--property", "R=? [ F s=N ]").out, "= 6");
    assert_has(PRISM("--const", "N=2:1,p=0.5", "--property", "R=? [ F s=N ]").err, "empty");
    assert_has(PRISM("--const", "N=1:x,p=0.5", "--property", "R=? [ F s=N ]").err, "plain numbers");
    assert_has(PRISM("--const", "N=1,p=0.5:1:1.5", "--property", "R=? [ F s=N ]").err,
               "where p=3/2");
    assert_exit(PRISM("--const", "N=1:1e9,p=0.5", "--property", "R=? [ F s=N ]"), 3);
}

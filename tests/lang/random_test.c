/* Random values in sheets, against worked examples and against plain enumeration by loops. */
#include "tests/support/sheet.h"

#define SUITE "lang/random"

TEST(operators_take_one_independent_draw_of_each_operand) {
    assert_gives("show chance(die(6) + die(6) == 7), mean(2 * die(6) - 1), variance(2 * die(6))",
                 "1/6; 6; 35/3");
    assert_gives("show mean(10 - die(6)), mean(-die(4) / 2), mean(12 / die(4)), mean(die(3)^2)",
                 "13/2; -5/4; 25/4; 14/3");
    assert_gives("show mean(2^die(3)), mean(floor(die(6) / 2)), mean(mod(die(6), 4))",
                 "14/3; 3/2; 3/2");
    assert_gives("show mean(max(die(2), die(2), die(2))), mean(min([die(6), 2]))", "15/8; 11/6");
    assert_gives("show chance(9 <= repeat(3, die(6)) <= 12), chance(5 > die(6) >= 2)",
                 "13/27; 1/2");
    assert_gives("show chance(5 < die(6) < 2), chance(1 < 2 < die(4) < die(4))", "0; 1/16");
    assert_gives("show chance(die(6) in [1, 2, 2]), chance(die(6) not in 2..5)", "1/3; 1/3");
    assert_gives("show chance(die(2) == 1 or not die(3) == 1), chance(true and die(4) > 3)",
                 "5/6; 1/4");
    assert_gives("show mean(if die(6) > 4 then die(10) else -1), mean([5, 7, 30][die(3) - 1])",
                 "7/6; 14");
    assert_gives("show mean(if die(6) > 6 then 1/0 else 1), chance(die(6) > 6 and 1/0 > 0)",
                 "1; 0");
    assert_gives("show mean(die(die(2))), mean(binom(die(3), 1/2)), mean(factorial(die(3)))",
                 "5/4; 1; 3");
}

TEST(functions_of_items_take_random_ones) {
    assert_gives("show mean(sum(die(k) for k in [4, 6, 8])), mean(product([die(2), 3, die(2)]))",
                 "21/2; 27/4");
    assert_gives("show variance(sum(die(2) for k in 1..3000))", "750");
    assert_gives("show pmf(count(die(6) == 6 for k in 1..3), 2), chance(any(die(2) == 1, false, "
                 "die(2) == 1)), chance(all(die(k) == 1 for k in 1..4))",
                 "5/72; 3/4; 1/24");
    assert_gives("show mean(sort([die(2), die(2)])[1]), chance([die(2), die(3)] == [1, 1])",
                 "7/4; 1/6");
}

TEST(values_may_be_text_lists_or_inexact) {
    assert_gives("coin = die([\"H\", \"T\", \"T\"])\nshow chance(coin == \"H\"), pmf(coin, \"T\"), "
                 "pmf(roll(2, coin), [\"H\", \"T\"])",
                 "1/3; 2/3; 4/9");
    assert_gives("show mean(a * b for [a, b] in outcomes([[25%, [2, 4]], [75%, [0, 1]]]))", "2");
    assert_gives("show mean(outcomes([[50%, die(3)], [50%, 10]])), chance(die([true, false]))",
                 "6; 1/2");
    assert_gives("show mean(sqrt(die(2))), chance(sqrt(die(6)) > 2), quantile(sqrt(die(4)), 1/2), "
                 "quantile(sqrt(die(4)), 1)",
                 "~1.20710678119; 1/3; ~1.41421356237; 2");
    assert_gives("show mean(repeat(10, pi * die(3)))", "~62.8318530718");
    assert_gives("show mean(sum(roll(1000, die(6)))), mean(max(roll(2, die(2)))), "
                 "chance(6 in roll(2, die(6))), mean(sum(roll(3, die(2))[1..2]))",
                 "3500; 7/4; 11/36; 27/8");
    assert_gives(
        "show pmf(draw(2, [[2, \"b\"], [1, \"z\"], [2, \"a\"]]), [[2, \"a\"], [2, \"b\"]])", "1/3");
    assert_gives("show pmf(roll(2, roll(1, die(2))), [[1], [2]])", "1/2");
}

TEST(a_loop_names_draws_and_conditions_on_its_test) {
    assert_gives("show mean(a for a in die(6), b in die(6) if a + b >= 10)", "16/3");
    assert_gives("show mean(sum(r) for n in die(4), r in roll(n, die(6)))", "35/4");
    assert_gives("show mean(b for n in die(3) - 1 if n > 0, b in die(n))", "5/4");
    assert_gives(
        "square = x * x for x in die(3)\nshow mean(square), mean((-x for x in square) + 1)",
        "14/3; -11/3");
    assert_gives("show mean(if hit then die(3) else 0 for hit in die(4) > 1)", "3/2");
    assert_gives("show chance(die(6) > x for x in die(6)), len([(x for x in die(6))])", "5/12; 1");
    assert_gives("squares = k^2 for k in 1..3\nshow squares, (k for k in [4])[0]", "[1, 4, 9]; 4");
    assert_refused("show mean(x for x in die(6) if x > 6)", XO_INVALID, "impossible");
    assert_refused("show mean(1 / (x - 3) for x in die(6))", XO_INVALID, "where x = 3");
    assert_refused("show mean(x for x in die(6) if x > die(6))", XO_INVALID, "for x in X if");
}

TEST(a_value_that_enters_twice_is_refused) {
    static const char *const TWICE[] = {
        "mean(x + x)",
        "variance(y - x)",
        "chance(x == x)",
        "chance(x > 3 and x < 9)",
        "chance(1 < x < y)",
        "mean(if x > 3 then x else 0)",
        "mean(max(x, 7 - x))",
        "mean(sum(x for k in 1..3))",
        "mean(sum([x, 1, y]))",
        "mean(dice[0] * dice[0])",
        "mean(sum(d + d for d in [die(6)]))",
        "mean(double(die(6)))",
        "mean(sum(both(die(6))))",
        "mean(plus(1) + plus(1))",
        "mean(sum(pair(6)) + sum(pair(6)))",
        "mean(fact(die(3)))",
        "mean(repeat(x, die(6)) + x)",
        "mean((k + x for k in die(2)) + x)",
        "mean([x, 1][min(x, 2) - 1])",
        "mean(binomial(x, y))",
        "mean(floor(x / 2) + x)",
        "chance(any(x == k for k in 1..2))",
        "chance([x, 1] == [2, y])",
    };
    for (size_t i = 0; i < XO_COUNT(TWICE); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet,
                       "x = die(6); y = x + 1; dice = [die(6), die(6)]; double(a) = a + a\n"
                       "both(a) = [a, a]; plus(n) = x + n; pair(n) = both(die(n))\n"
                       "fact(n) = if n == 0 then 1 else n * fact(n - 1)\nshow %s",
                       TWICE[i]);
        assert_refused(sheet.bytes, XO_INVALID, "repeat(2, ");
        xo_text_clear(&sheet);
    }
    assert_refused("x = die(6); plus(n) = x + n\n"
                   "table mean(plus(1) + plus(1)) for x in [die(4)]",
                   XO_INVALID, "twice");
}

TEST(fresh_draws_and_exclusive_uses_are_allowed) {
    assert_gives("x = die(6)\nshow variance(repeat(7, x) + x), mean(x) + variance(x), "
                 "chance(a > x for a in x), mean(if die(2) == 1 then x else 2 * x)",
                 "70/3; 77/12; 5/12; 21/4");
    assert_gives("d(n) = die(n); two(n) = [d(n), d(n)]; up(a) = a + d(6)\n"
                 "show variance(d(6) + d(6)), variance(sum(two(6)) + sum(two(6))), "
                 "variance(up(0) - up(0))",
                 "35/6; 35/3; 35/6");
    assert_gives("dice = [die(6) for k in 1..3]\nshow variance(sum(dice)), "
                 "chance(dice[0] > dice[2])",
                 "35/4; 5/12");
    assert_gives("left(n) = if n <= 0 then 0 else 1 + (if die(2) == 1 then left(n - 1) else "
                 "left(n - 2))\nshow mean(left(3)), mean(left(60)) > 40",
                 "9/4; true");
}

TEST(other_input_with_two_readings_gets_a_cure) {
    assert_refused("show sum(x for x in die(6))", XO_INVALID, "one draw");
    assert_refused("show [x for x in die(6)]", XO_INVALID, "one draw");
    assert_refused("show mean(x * k for k in 1..3, x in die(6))", XO_INVALID, "one draw");
    assert_refused("show mean(x * k for x in die(6), k in 1..3)", XO_INVALID, "die([...])");
    assert_refused("show mean([1, 2])", XO_INVALID, "die(list)");
    assert_refused("show mean(die(6) > 3)", XO_INVALID, "chance(");
    assert_refused("show (die(6) > 3) + 1", XO_INVALID, "chance(");
    assert_refused("show chance(die(6))", XO_INVALID, "chance(X > 3)");
    assert_refused("show roll(3, 6)", XO_INVALID, "die(6)");
    assert_refused("show draw(3, [1, 2])", XO_INVALID, "roll(");
    assert_refused("show outcomes([[10, 30%], [-1, 70%]])", XO_INVALID, "[chance, value]");
    assert_refused("show outcomes([[30%, 10], [60%, -1]])", XO_INVALID, "0.9");
    assert_refused("claim die(6) > 0", XO_INVALID, "claim chance(");
    assert_refused("claim die(6) ~ 3.5", XO_INVALID, "mean(X)");
    assert_refused("table die(n) for n in 1..2", XO_INVALID, "mean(X)");
    assert_refused("state s(n) { 1 -> s(die(6)) }\nshow mean(s(0), steps)", XO_INVALID,
                   "pmf(X, k)");
    assert_refused("state s { cost += die(6); 1 -> stop }\nshow mean(s, cost)", XO_INVALID,
                   "random value");
    assert_refused("state s { 1 -> stop }\nshow mean(s)", XO_INVALID, "mean(start, steps)");
    assert_refused("state s { 1 -> stop }\nshow cdf(s, steps)", XO_INVALID, "lacks its argument x");
}

TEST(too_many_cases_are_refused_before_the_first) {
    assert_refused("show mean(1/0 + a for a in die(1000), b in die(1000), c in die(1000))",
                   XO_LIMIT, "100000000 cases");
    assert_refused("show mean(1/0 + n for n in die(100), r in roll(n, die(6)))", XO_LIMIT,
                   "100000000 cases");
    assert_refused("show chance(h[0] == 1 for h in draw(13, 1..52))", XO_LIMIT, "limit");
}

TEST(endless_values_are_bounded_and_never_cut_off) {
    /* E x^2 = (2 - p) / p^2, E 1/x = log 2 and E r^x = p r / (1 - (1 - p) r). */
    assert_gives("show mean(x^2 for x in geom(1/2)), mean(1 / geom(1/2)), mean(0.9^geom(1/2))",
                 "~6.00000000000; ~0.693147180560; ~0.818181818182");
    assert_gives("show chance(mod(x, 2) == 0 for x in geom(1/2)), "
                 "mean(x for x in geom(1/2) if x > 3), chance(1 / x > 0.3 for x in geom(1/3))",
                 "~0.333333333333; ~5.00000000000; ~0.703703703704");
    assert_gives("show chance(1 / (x - 6) > 0 for x in explode(die(6)))", "~0.166666666667");
    assert_refused("show mean(2^x for x in geom(1/2))", XO_UNDECIDED, "");
    assert_refused("show mean(if x > 1000 then 2^x else 0 for x in geom(1/2))", XO_UNDECIDED, "");
    assert_gives("f(n) = if n == 0 then 1 else n * f(n - 1)\n"
                 "show mean(f(x) for x in 3 * binom(1, 1/pi))",
                 "~2.59154943092");
}

TEST(a_sheets_own_names_hide_the_new_ones) {
    assert_gives("die = 6; repeat(n) = 2 * n; highest(roll, draw) = max(roll, draw)\n"
                 "state binom { chance += 1; choice explode { 1 -> stop } }\n"
                 "show repeat(die), highest(1, 2), mean(minimize(binom, chance), chance)",
                 "12; 2; 1");
    assert_gives("state s { x += 1; 1 -> stop }\nx = 3\nshow cdf(die(6), x), cdf(s, x, 1)",
                 "1/2; 1");
}

/* Against enumeration */

/* One expression in two forms: of random values, and of the variables of a loop over their faces.
 */
typedef struct {
    xo_text random;
    xo_text plain;
    xo_text clauses;
    int variables;
    slong cases;
} twin;

enum { MOST_VARIABLES = 5 };

static void add_both(twin *out, const char *text) {
    xo_text_add(&out->random, text);
    xo_text_add(&out->plain, text);
}

static void add_draws(twin *out) {
    xo_text faces = {0};
    const slong count = random_between(1, 3);
    for (slong i = 0; i < count; i++) {
        xo_text_format(&faces, "%s%ld/%ld", i ? ", " : "", random_between(-3, 5),
                       random_between(0, 3) ? 1 : random_between(2, 3));
    }
    const int v = out->variables;
    const slong form = v + 3 > MOST_VARIABLES ? 0 : random_between(0, 6);
    const int draws = form <= 1 ? 1 : form <= 4 ? 2 : 3;
    static const char *const BEFORE[] = {
        "", "", "repeat(2, ", "roll(2, ", "lowest(1, 2, ", "highest(2, 3, ", "roll(3, "};
    static const char *const AFTER[] = {"", "", ")", ")[1]", ")", ")", ")[1]"};
    xo_text_format(&out->random, "%sdie([%s])%s", BEFORE[form], faces.bytes, AFTER[form]);
    xo_text list = {0};
    for (int i = 0; i < draws; i++) {
        xo_text_format(&list, "%sv%d", i ? ", " : "", v + i);
        xo_text_format(&out->clauses, "%sv%d in [%s]", v + i ? ", " : "", v + i, faces.bytes);
        out->cases *= count;
    }
    static const char *const KEPT[] = {"0..0", "0..0", "0..1", "1..1", "0..0", "1..2", "1..1"};
    xo_text_format(&out->plain, "sum(sort([%s])[%s])", list.bytes, KEPT[form]);
    out->variables += draws;
    xo_text_clear(&list);
    xo_text_clear(&faces);
}

/* In a form, N is a number and T a test. */
static void add_form(twin *out, const char *form, int depth) {
    static const char *const NUMBERS[] = {
        "(N + N)",      "(N - N)",
        "(N * N)",      "(N / (1 + abs(N)))",
        "(-N)",         "max(N, N)",
        "min(N, 1, N)", "floor(N / 2)",
        "(N)^2",        "mod(N, 3)",
        "(2 - N)",      "sum([N, N])",
        "round(N, 0)",  "(if T then N else N)",
        "count(T, T)",  "[4, N, 7][mod(ceil(N), 3)]",
    };
    static const char *const TESTS[] = {
        "N < N",       "N >= N",    "N == N",   "N != 1",  "0 < N <= 3",     "N <= N < N",
        "2 >= N > -1", "(T and T)", "(T or T)", "(not T)", "N in [1, 2, 1]", "any(T, T)",
    };
    for (; *form; form++) {
        if (*form == 'T') {
            add_form(out, TESTS[random_between(0, depth > 0 ? XO_COUNT(TESTS) - 1 : 6)], depth - 1);
        } else if (*form != 'N') {
            add_both(out, (char[]){*form, '\0'});
        } else if (depth > 0 && random_between(0, 3) > 0) {
            add_form(out, NUMBERS[random_between(0, XO_COUNT(NUMBERS) - 1)], depth - 1);
        } else if (out->variables == 0 ||
                   (out->variables < MOST_VARIABLES && random_between(0, 3))) {
            add_draws(out);
        } else {
            add_both(out, (char[]){(char)('0' + random_between(0, 3)), '\0'});
        }
    }
}

static void twin_clear(twin *it) {
    xo_text_clear(&it->random);
    xo_text_clear(&it->plain);
    xo_text_clear(&it->clauses);
}

/* X is a random value, and `all` lists its equally likely cases. */
static void check_questions(xo_text *sheet) {
    xo_text_format(sheet,
                   "\nn = len(all); m = sum(all) / n; at = all[mod(%ld, n)]; q = %ld/7\n"
                   "claim mean(X) == m\nclaim variance(X) == sum((v - m)^2 for v in all) / n\n"
                   "claim pmf(X, at) == count(v == at for v in all) / n\n"
                   "claim cdf(X, at) == count(v <= at for v in all) / n\n"
                   "claim sf(X, at - 1/2) == count(v > at - 1/2 for v in all) / n\n"
                   "claim quantile(X, q) == sort(all)[ceil(q * n) - 1]\n",
                   random_between(0, 1000), random_between(1, 7));
    assert_holds(sheet->bytes);
    xo_text_clear(sheet);
}

TEST(expressions_agree_with_loops_over_their_faces) {
    for (int round = 0; round < rounds(600); round++) {
        twin it = {.cases = 1};
        add_form(&it, "N", 3);
        xo_text sheet = {0};
        xo_text_format(&sheet, "X = %s\nall = [%s for %s]", it.random.bytes, it.plain.bytes,
                       it.clauses.bytes);
        check_questions(&sheet);
        twin_clear(&it);
    }
}

TEST(conditioned_loops_agree_with_filtered_ones) {
    for (int round = 0; round < rounds(300); round++) {
        twin a = {.cases = 1};
        add_form(&a, "N", 1);
        twin b = {.cases = 1};
        add_form(&b, "N", 1);
        /* The test holds where both are at their greatest. */
        const char *test = round % 2 ? "a + b >= max(as) + max(bs) - 2" : "a == max(as) or b < a";
        xo_text sheet = {0};
        xo_text_format(&sheet,
                       "as = [%s for %s]\nbs = [%s for %s]\n"
                       "X = a * b - a + die([0, b]) for a in die([%s]), b in %s if %s\n"
                       "all = [a * b - a + c for a in as, b in bs if %s, c in [0, b]]",
                       a.plain.bytes, a.clauses.bytes, b.plain.bytes, b.clauses.bytes,
                       a.random.bytes, b.random.bytes, test, test);
        if (a.cases * b.cases < 1000) {
            check_questions(&sheet);
        }
        xo_text_clear(&sheet);
        twin_clear(&a);
        twin_clear(&b);
    }
}

TEST(hands_agree_with_loops_over_positions) {
    for (int round = 0; round < rounds(100); round++) {
        xo_text sheet = {0};
        xo_text_add(&sheet, "deck = [2");
        for (slong cards = random_between(2, 7); cards > 0; cards--) {
            xo_text_format(&sheet, ", %ld", random_between(1, 4));
        }
        xo_text_add(&sheet,
                    "]\nscore(h) = 100 * h[0] + 10 * h[1] + h[2]; last = len(deck) - 1\n"
                    "X = score(h) for h in draw(3, deck)\n"
                    "all = [score(sort(deck[[i, j, k]])) for i in 0..last, j in i + 1..last, "
                    "k in j + 1..last]");
        check_questions(&sheet);
    }
}

/* A thinned Poisson count is one too, and a binomial count of draws is a fixed one with blanks. */
TEST(a_random_number_of_draws_may_be_large) {
    assert_holds(
        "claim abs(sf(repeat(poisson(3000), binom(1, 1/3)), 1100) / poisson_sf(1100, 1000) - 1) < "
        "1e-20\n"
        "claim pmf(repeat(binom(60, 1/2), die(2)), 41) == pmf(repeat(60, die([0, 0, 1, 2])), 41)");
    assert_refused("show sf(repeat(geom(1/10^4), die(10^4)), 5)", XO_LIMIT, "limit");
}

TEST(a_bound_may_be_irrational) {
    assert_gives(
        "show cdf(die(6), pi), chance(die(6) == sqrt(2)), chance(die(6) / die(2) > sqrt(2))",
        "1/2; 0; 3/4");
    assert_gives("X = x / (x + 1) for x in die(3)\nshow pmf(X, sqrt(1/2)), sf(X, sqrt(1/2))",
                 "0; 1/3");
    assert_refused("show cdf(die(6), 2 + " HIDDEN_ZERO ")", XO_UNDECIDED, "");
    assert_refused("show pmf(die(6), 2 + " HIDDEN_ZERO ")", XO_UNDECIDED, "");
}

TEST(the_quantiles_at_0_and_1_are_the_extremes) {
    assert_gives("show quantile(die(4) * (die(3) - 2), 0), quantile(min(geom(1/2), 9), 1)",
                 "-4; 9");
    assert_refused("show quantile(geom(1/2), 1)", XO_INVALID, "no greatest");
}

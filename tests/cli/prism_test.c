/* Each expected value is worked out by hand from the small models here. */
#include "tests/support/program.h"

/* A fair walk on 0..4 from 1, which ends at 4 with chance x/4 after x(4 - x) steps on average. */
#define WALK_RULES                                                                                 \
    " [] x>0 & x<4 -> 0.5:(x'=x+1) + 0.5:(x'=x-1);\nendmodule\nrewards true : x; endrewards\n"
static const char WALK[] = "dtmc\nmodule m\n x:[0..4] init 1;\n" WALK_RULES;
static const char WALKS[] = "dtmc\nmodule m\n x:[0..4];\n" WALK_RULES "init x>0 & x<4 endinit\n";

/* Waiting is free, a gamble for 1 may be lost for good, and a draw for 2 wins one time in four. */
static const char GAME[] = "mdp\nmodule m\n s:[0..2];\n [wait] s=0 -> true;\n"
                           " [gamble] s=0 -> 0.5:(s'=1) + 0.5:(s'=2);\n"
                           " [draw] s=0 -> 0.25:(s'=1) + 0.75:true;\nendmodule\n"
                           "rewards [gamble] true : 1; [draw] true : 2; endrewards\n";

static const char WEATHER[] =
    "dtmc\nmodule m\n wet:bool;\n [] !wet -> 0.25:(wet'=true) + 0.75:true;\n"
    " [] wet -> 0.5:(wet'=false) + 0.5:true;\nendmodule\n"
    "rewards wet : 6; endrewards\n";

static program_run check(const char *model, const char *property) {
    return run_program((program_call){
        .arguments = WORDS("prism", "m.prism", "--property", property, "--format", "json"),
        .files = WORDS("m.prism", model)});
}

static void expect(const char *model, const char *property, const char *field, const char *value) {
    char pointer[64];
    snprintf(pointer, sizeof pointer, "/results/0/%s", field);
    const program_run run = check(model, property);
    assert_exit(run, 0);
    ck_assert_msg(strcmp(json_at(run, pointer), value) == 0, "%s: %s", property, run.out);
}

static void expect_refusal(const char *model, const char *property, const char *words) {
    const program_run run = check(model, property);
    assert_exit(run, 2);
    ck_assert_msg(strstr(run.out, words) || strstr(run.err, words), "%s%s", run.out, run.err);
}

TEST(chances_of_paths) {
    expect(WALK, "P=? [ F x=4 ]", "exact", "1/4");
    expect(WALK, "P=? [ G x>0 ]", "exact", "1/4");
    expect(WALK, "P=? [ x<3 U x=0 ]", "exact", "2/3");
    expect(WALK, "P=? [ X x=2 ]", "exact", "1/2");
    expect(WALK, "P=? [ F<=3 x=0 ]", "exact", "5/8");
    expect(WALK, "P=? [ G<=3 x>0 ]", "exact", "3/8");
    expect(WALK, "P=? [ F[2,2] x=1 ]", "exact", "1/4");
    expect(WALK, "P=? [ x!=2 U[1,3] x=2 ]", "exact", "1/2");
    expect(WALK, "P=? [ x!=2 U[2,3] x=1 ]", "exact", "0");
    expect(WALK, "P=? [ G[2,3] x>0 ]", "exact", "3/8");
    expect(WALK, "P=? [ F>=1 x=1 ]", "exact", "1/3");
}

TEST(paths_in_brackets_negated_weak_and_released) {
    static const char *const CASES[][2] = {
        {"P=? [ ((F x=4)) ]", "1/4"},
        {"P=? [ !(F x=4) ]", "3/4"},
        {"P=? [ !(!(G x>0)) ]", "1/4"},
        {"P=? [ !(X x=2) ]", "1/2"},
        {"P=? [ !(x<3 U x=0) ]", "1/3"},
        {"P=? [ (x<3) U (x=0) ]", "2/3"},
        {"P=? [ !(x>2) U x=0 ]", "2/3"},
        {"P=? [ x=1 ]", "1"},
        {"P=? [ !(x=1) ]", "0"},
        {"P=? [ x>0 W x=3 ]", "1/3"},
        {"P=? [ x<4 W false ]", "3/4"},
        {"P=? [ x>0 W<=2 x=3 ]", "1/2"},
        {"P=? [ x=2 R x>0 ]", "1/2"},
        {"P=? [ x=0 R x>0 ]", "1/4"},
        {"P=? [ !(x!=2 U[2,3] x=0) ]", "1/2"},
        {"R=? [ (F x=0 | x=4) ]", "5"},
        {"P=? [ F<=true ? 3 : 1 x=0 ]", "5/8"},
    };
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        expect(WALK, CASES[i][0], "exact", CASES[i][1]);
    }
    expect(GAME, "Pmin=? [ s=0 W s=1 ]", "exact", "1/2");
    expect(GAME, "Pmax=? [ !(F s>0) ]", "exact", "1");
}

TEST(thresholds_of_0_and_1_need_no_digits) {
    expect(WEATHER, "P>=1 [ F<=1000000000 wet ]", "truth", "false");
    expect(WEATHER, "P>0 [ G<=1000000000 !wet ]", "truth", "true");
}

/* The search of the graph against the chances themselves, in every state of a random model. */
TEST(bounded_thresholds_of_0_and_1_agree_with_the_chances) {
    for (int round = 0; round < rounds(10); round++) {
        xo_text model = {0};
        xo_text_add(&model, "mdp module m s:[0..6];");
        for (int i = 0; i < 11; i++) {
            xo_text_format(&model, "[] s=%d -> 0.5:(s'=%ld) + 0.5:(s'=%ld);", i % 7,
                           random_between(FLINT_MAX(i % 7 - 1, 0), 6), random_between(i % 7, 6));
        }
        xo_text_add(&model, "endmodule init true endinit");
        xo_text property = {0};
        xo_text_add(&property, "filter(forall, true");
        for (int steps = 0; steps <= 8; steps++) {
            char path[32];
            snprintf(path, sizeof path, "[ s!=2 %c<=%d s>4 ]", "UW"[round % 2], steps);
            xo_text_format(&property,
                           " & (P>0 %s <=> Pmin=? %s > 0) & (P>=1 %s <=> Pmin=? %s >= 1)"
                           " & (P<=0 %s <=> Pmax=? %s <= 0) & (P<1 %s <=> Pmax=? %s < 1)",
                           path, path, path, path, path, path, path, path);
        }
        xo_text_add(&property, ")");
        expect(model.bytes, property.bytes, "truth", "true");
        xo_text_clear(&model);
        xo_text_clear(&property);
    }
}

#define TOSS(updates)                                                                              \
    "dtmc const double p = pow(0.5, 0.5); const double q = log(3, 10);"                            \
    " module m x:[0..3]; [] x=0 -> " updates "; endmodule"

/* The digits are those of 1/sqrt(2), sqrt(2) - 1 and 1 / (1 + sqrt(2) log10(3)), from Python's
 * decimal. */
TEST(irrational_chances_add_up_by_algebra) {
    expect(TOSS("p:(x'=1) + 1-p:(x'=2)"), "P=? [ F x=1 ]", "decimal", "0.707106781187");
    expect(TOSS("p:(x'=1) + 1-p:(x'=2)"),
           "1e36 * (2*P=? [ F x=1 ] - 1.41421356237309504880168872420969807)", "decimal",
           "8.56967187538");
    expect(TOSS("2*p*(1-p):(x'=1) + p^2:(x'=2) + (-p+1)^2:(x'=3)"), "P=? [ F x=1 ]", "decimal",
           "0.414213562373");
    expect(TOSS("p/(p+q):(x'=1) + (x=0 ? q : p)*(q+p)^-1:(x'=2)"), "P=? [ F x=1 ]", "decimal",
           "0.597103564303");
    expect_refusal(TOSS("p:(x'=1) + 0.2928932188134524:(x'=2)"), "x", "1 minus the others");
}

TEST(rounded_chances_are_told_what_to_write) {
    expect_refusal(TOSS("0.3333333333333333:(x'=1) + 0.6666666666666666:(x'=2)"), "x",
                   "if you mean 1/3, 2/3, write those");
    expect_refusal(TOSS("0.167:(x'=1) + 0.167:(x'=2) + 0.667:(x'=3)"), "x", "1/6, 1/6, 2/3");
    expect_refusal(TOSS("0.5:(x'=1) + 0.4:(x'=2)"), "x", "1 minus the others");
}

TEST(a_renaming_reaches_functions) {
    expect("dtmc module a x:[0..9]; [] x=0 -> (x'=min(2, 5) + func(floor, 0.5)); endmodule"
           " module b = a [x=y, min=max, floor=ceil] endmodule",
           "filter(max, 10*x + y)", "exact", "26");
}

TEST(an_int_with_no_range_starts_at_0) {
    expect("dtmc module m x:int; [] x>-2 & x<1 -> 0.5:(x'=x+1) + 0.5:(x'=x-1); endmodule",
           "P=? [ F x=-2 ]", "exact", "1/3");
}

TEST(properties_that_hold_none_are_refused) {
    expect_refusal(WALK, "// P=? [ F x=4 ]", "holds no property");
}

TEST(deadlocks_are_counted) {
    assert_has(check(WALK, "x").out, "2 deadlocks");
    ck_assert_ptr_null(strstr(check(WEATHER, "wet").out, "deadlock"));
}

TEST(means_are_infinite_where_the_goal_may_be_missed) {
    expect(WALK, "T=? [ F x=0 | x=4 ]", "exact", "3");
    expect(WALK, "R=? [ F x=0 | x=4 ]", "exact", "5");
    expect(WALK, "R=? [ C<=7 ]", "exact", "7");
    expect(WALK, "R=? [ F x=4 ]", "text", "infinity");
    expect(WALK, "R>1000 [ F x=4 ]", "truth", "true");
    expect(WALK, "R<=1000 [ F x=4 ]", "truth", "false");
    expect(GAME, "Rmin=? [ F s=1 ]", "exact", "8");
    expect(GAME, "Rmax=? [ F s>0 ]", "text", "infinity");
    expect(GAME, "Rmin=? [ F s=2 ]", "text", "infinity");
}

TEST(thresholds_hold_for_all_policies) {
    expect(GAME, "Pmax=? [ F s=2 ]", "exact", "1/2");
    expect(GAME, "Pmin=? [ G s<2 ]", "exact", "1/2");
    expect(GAME, "Pmax=? [ F<=2 s=1 ]", "exact", "5/8");
    expect(GAME, "P<=0.5 [ F s=2 ]", "truth", "true");
    expect(GAME, "P<0.5 [ F s=2 ]", "truth", "false");
    expect(GAME, "P>0 [ F s=1 ]", "truth", "false");
    expect(GAME, "P<1 [ F s=1 ]", "truth", "false");
    expect(GAME, "P<1 [ F s=2 ]", "truth", "true");
    expect_refusal(GAME, "P=? [ F s=1 ]", "Pmin");
}

TEST(the_long_run) {
    expect(WEATHER, "S=? [ wet ]", "exact", "1/3");
    expect(WEATHER, "R=? [ S ]", "exact", "2");
    expect(WALK, "S=? [ x=4 ]", "exact", "1/4");
}

TEST(nested_operators_and_filters) {
    expect(WALK, "P=? [ F P>=0.75 [ F x=4 ] ]", "exact", "1/3");
    expect(WALK, "P=? [ F x=4 ] / P=? [ F x=2 ]", "exact", "1/2");
    expect(WALK, "filter(sum, P=? [ F x=4 ])", "exact", "5/2");
    expect(WALK, "filter(avg, T=? [ F x=0 | x=4 ])", "exact", "2");
    expect(WALK, "filter(count, P>0 [ F x=4 ])", "exact", "4");
    expect(WALK, "filter(first, P=? [ F x=0 ], x<3)", "exact", "1");
    expect(WALK, "filter(min, T=? [ F x=4 ])", "exact", "0");
    expect(WALK, "filter(exists, x<4 & P>0.7 [ F x=4 ])", "truth", "true");
    expect(WALK, "filter(forall, x>0 => P>0 [ F x=4 ])", "truth", "true");
    expect(WALK, "filter(sum, P>0.5 [ F x=4 ] ? x : filter(max, 10*x))", "exact", "127");
    expect(WALK, "filter(count, P>0 [ F x=4 ] <=> P>0 [ F x=0 ])", "exact", "3");
    expect(GAME, "filter(sum, Pmax=? [ F s=2 ])", "exact", "3/2");
    expect(GAME, "filter(sum, Rmin=? [ F s=1 ], s<2)", "exact", "8");
    expect_refusal(WALK, "filter(state, x, x>2)", "2 match");
    expect_refusal(WALK, "filter(max, x, x>4)", "no reachable state");
    expect_refusal(WALK, "T=? [ F x=4 ] - T=? [ F x=0 ]", "infinite");
}

TEST(irrational_arithmetic_is_redone_at_a_higher_precision) {
    /* sqrt(2) = 1.41421356237309504880168872420969807856967187537694... */
    expect(WALK, "1e36 * (pow(2, 0.5)*x - 1.41421356237309504880168872420969807)", "decimal",
           "8.56967187538");
}

TEST(infinite_means_in_arithmetic) {
    static const char *const CASES[][3] = {
        {"1 - \"never\"", "text", "-infinity"},  {"-\"never\" * -2", "text", "infinity"},
        {"\"never\" / -2", "text", "-infinity"}, {"2 / \"never\"", "exact", "0"},
        {"min(\"never\", 2)", "exact", "2"},     {"max(2, \"never\")", "text", "infinity"},
    };
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        xo_text text = {0};
        xo_text_format(&text, "%s; \"never\": T=? [ F x=4 ]", CASES[i][0]);
        expect(WALK, text.bytes, CASES[i][1], CASES[i][2]);
        xo_text_clear(&text);
    }
    expect_refusal(WALK, "0 * T=? [ F x=4 ]", "infinite");
    expect_refusal(WALK, "floor(T=? [ F x=4 ])", "infinite");
}

TEST(ints_from_operators_follow_the_rules_for_ints) {
    expect(WALK, "round(10 * P=? [ F x=4 ])", "exact", "3");
    expect(WALK, "mod(-1, filter(count, x>1))", "exact", "2");
    expect_refusal(WALK, "mod(filter(count, x>1), -2)", "divisor above 0");
    expect_refusal(WALK, "pow(filter(count, x>1), -1)", "exponent of at least 0");
}

TEST(an_error_in_one_property_leaves_the_others_answered) {
    const program_run run = check(GAME, "Pmax=? [ F s=2 ]; S=? [ s=1 ]; Rmin=? [ F s=1 ]");
    assert_exit(run, 2);
    assert_json(run, "/results/0/exact", "1/2");
    assert_has(json_at(run, "/results/1/undecided"), "not supported");
    assert_json(run, "/results/2/exact", "8");
}

TEST(a_property_that_is_not_supported_leaves_the_others_answered) {
    const program_run run = check(WALK, "\"nested\": P=? [ F G\n x=4 ] /\n 2\nP=? [ F x=4 ]\n"
                                        "R=? [ I=3 ]; P=? [ F x=0 ]");
    assert_exit(run, 2);
    assert_json(run, "/results/0/name", "nested");
    assert_has(run.err, "(G) is not supported");
    assert_json(run, "/results/1/exact", "1/4");
    assert_has(json_at(run, "/results/2/undecided"), "(I) is not supported");
    assert_json(run, "/results/3/exact", "3/4");
}

TEST(a_property_that_cannot_be_read_leaves_the_others_answered) {
    static const struct {
        const char *text;
        int status;
        const char *words;
    } cases[] = {
        {"P=? [ F x=9223372036854775808 ]", 3, "64 bits"},
        {"P=? [ F<=9223372036854775807 x=4 ]", 3, "steps"},
        {"P=? [ F x\u22653 ]", 2, "no meaning"},
        {"# a remark", 2, "no meaning"},
        {"P=? [ F \"end ]", 2, "not closed"},
        {"P=? [ F (x=4 ]", 2, "expected )"},
        {"P=? [ F x=4", 2, "expected ]"},
        {"\"low\": x", 2, "already declared"},
        {"label \"end\" = y=4;", 2, "y is unknown"},
        {"const k; label \"end\" = x=k; P=? [ F \"end\" ]", 2, "k has no value"},
    };
    for (size_t i = 0; i < XO_COUNT(cases); i++) {
        xo_text text = {0};
        xo_text_format(&text, "\"low\": P=? [ F x=0 ]\n%s\nP=? [ F x=4 ]", cases[i].text);
        const program_run run = check(WALK, text.bytes);
        assert_exit(run, cases[i].status);
        assert_has(run.err, cases[i].words);
        assert_json(run, "/results/0/exact", "3/4");
        assert_has(run.out, "\"1/4\"");
        xo_text_clear(&text);
    }
}

TEST(a_malformed_definition_stops_only_the_properties_that_use_it) {
    static const char *const CASES[][3] = {
        {"const k = 4", "x=k", "expected a semicolon"},
        {"const k", "x=k", "expected = or a semicolon"},
        {"const k 4;", "x=k", "expected = or a semicolon"},
        {"formula f = (x=4", "f", "expected a semicolon"},
        {"label end = x=4;", "\"end\"", "in double quotes"},
        {"const = 4;", "x=k", "expected a name"},
        {"const F = 4;", "x=F", "reserved"},
        {"const k = 3; const k = 4;", "x=k", "already declared"},
    };
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        xo_text text = {0};
        xo_text_format(&text, "P=? [ F x=0 ]\n%s\nR=? [ C<=7 ]\nP=? [ F %s ]", CASES[i][0],
                       CASES[i][1]);
        const program_run run = check(WALK, text.bytes);
        assert_exit(run, 2);
        assert_has(json_at(run, "/results/0/undecided"), CASES[i][2]);
        assert_json(run, "/results/1/exact", "3/4");
        assert_json(run, "/results/2/exact", "7");
        ck_assert_str_ne(json_at(run, "/results/3/undecided"), "missing");
        xo_text_clear(&text);
    }
}

TEST(a_missing_semicolon_does_not_swallow_the_next_property) {
    const program_run run = check(WALK, "const k = 4\nP=? [ F x=0 ];");
    assert_exit(run, 2);
    assert_json(run, "/results/1/exact", "3/4");
}

TEST(a_definition_may_take_several_lines) {
    expect(
        WALK,
        "const int\nk\n=\nmin\n(4,\n5);\nformula f = !\nfalse ?\nP\nmax=? [ true\nU x=k ]\n: 0;\nf",
        "exact", "1/4");
}

TEST(a_faulty_property_is_not_read_in_part_by_another) {
    const program_run run = check(WALK, "\"a\": 1 000; \"a\" + 1; x");
    assert_exit(run, 2);
    assert_has(json_at(run, "/results/1/undecided"), "before 000");
}

TEST(several_initial_states) {
    expect(WALKS, "P=? [ F x=4 ]", "items/0/exact", "1/4");
    expect(WALKS, "P=? [ F x=4 ]", "items/1/exact", "3/4");
    expect(WALKS, "P>0.25 [ F x=4 ]", "truth", "false");
    expect(WALKS, "filter(max, T=? [ F x=0 | x=4 ], \"init\")", "exact", "4");
}

TEST(the_search_for_initial_states_has_a_limit) {
    const program_run run = check("dtmc module m x:[0..2000000000]; y:[0..2000000000]; endmodule "
                                  "init x*y=1000003 endinit",
                                  "x");
    assert_exit(run, 3);
    assert_has(run.err, "limit of 20000000 states");
}

TEST(certificates_are_accepted) {
    static const char SCRIPT[] =
        "\"$1\" prism m.prism --properties m.props --certificate c && \"$2\" c";
    static const char *const CASES[][2] = {
        {WALK, "R>9 [ F x=4 ]; S=? [ x=4 ]; P=? [ x!=2 U[1,3] x=2 ]; P>=1 [ F x=0 | x=4 ]"},
        {WEATHER, "P>=1 [ F<=1000000000 wet ]; P=? [ wet R[1,3] !wet ]"},
        {TOSS("p*q:(x'=1) + p*(1-q):(x'=2) + 1-p:true"), "P=? [ F x=1 ]; p * T=? [ F x>0 ] + q"},
        {GAME, "filter(range, Rmin=? [ F s=1 ]); filter(sum, Pmin=? [ G s<2 ]); Rmax=? [ C<=5 ]"},
    };
    for (size_t i = 0; i < XO_COUNT(CASES); i++) {
        const program_run run = run_program(
            (program_call){.program = "/bin/sh",
                           .arguments = WORDS("-c", SCRIPT, "sh", XO_PROGRAM, XO_VERIFIER),
                           .files = WORDS("m.prism", CASES[i][0], "m.props", CASES[i][1])});
        assert_exit(run, 0);
        assert_has(run.out, "Valid");
    }
}

TEST(a_faulty_definition_is_not_read_in_part_by_a_later_property) {
    const program_run run = run_program((program_call){
        .arguments = WORDS("prism", "m.pm", "--property", "const k = 1 000; k; k + 1"),
        .files = WORDS("m.pm", "dtmc module m x : bool; endmodule")});
    assert_exit(run, 2);
    assert_has(run.err, "before 000");
    ck_assert_str_eq(run.out, "");
}

#define SUITE "lang/prism_explore"
#include "tests/support/test.h"

#include "lang/prism/explore.h"

static xo_source source;
static xo_pm_model model;
static xo_pm_space *space;

/* Follows every reward structure. With `halts`, the model's first guard is where play stops. */
static bool explore_until(const char *text, bool halts) {
    assert_ok(xo_source_from_text(&source, "model", text, strlen(text), ctx));
    model = (xo_pm_model){0};
    assert_ok(xo_pm_read(&model, &(xo_pm_input){.model = &source}, ctx));
    const bool wanted[] = {true, true};
    space = xo_pm_explore(
        &model, (xo_pm_extent){wanted, halts ? model.commands.items[0].guard : NULL, NULL}, ctx);
    return space != NULL;
}

static bool explore(const char *text) {
    return explore_until(text, false);
}

static void release(void) {
    xo_pm_space_free(space);
    xo_pm_model_clear(&model);
    xo_source_clear(&source);
}

/* Each choice in brackets, and each arrow as its chance, target and first reward. */
static void assert_choices(uint32_t state, const char *expected) {
    const xo_chain *chain = xo_pm_chain(space);
    xo_text text = {0};
    for (uint32_t choice = chain->first_choice.items[state];
         choice < chain->first_choice.items[state + 1]; choice++) {
        xo_text_add(&text, "[");
        for (uint32_t at = chain->first_arrow.items[choice];
             at < chain->first_arrow.items[choice + 1]; at++) {
            const xo_arrow arrow = chain->arrows.items[at];
            xo_text_add_fmpq(&text, xo_chain_number(chain, arrow.chance)->fraction);
            xo_text_add(&text, xo_chain_name(chain, arrow.target).text);
            xo_text_add_fmpq(&text,
                             xo_chain_number(chain, xo_chain_amount(chain, 0, at))->fraction);
            xo_text_add(&text, ";");
        }
        xo_text_add(&text, "]");
    }
    ck_assert_str_eq(xo_text_string(&text), expected);
    xo_text_clear(&text);
}

#define PAIR                                                                                       \
    " module a x:[0..2]; [go] x=0 -> 0.25:(x'=1) + 0.75:(x'=2); [go] x=0 -> (x'=2); endmodule"     \
    " module b y:bool; [go] !y -> 1/3:(y'=x=0) + 2/3:true; [] x=0 -> true; endmodule"              \
    " rewards x=0:10; x>0:7; [go] true:3; [] true:6; endrewards"

TEST(an_mdp_has_a_choice_for_each_combination_of_commands) {
    assert_ok(explore("mdp" PAIR));
    assert_choices(0,
                   "[1(x=0,y=false)16;]"
                   "[1/12(x=1,y=true)13;1/6(x=1,y=false)13;1/4(x=2,y=true)13;1/2(x=2,y=false)13;]"
                   "[1/3(x=2,y=true)13;2/3(x=2,y=false)13;]");
    release();
}

TEST(a_dtmc_weighs_moves_and_their_rewards_equally) {
    assert_ok(explore("dtmc" PAIR));
    assert_choices(0, "[1/3(x=0,y=false)14;1/36(x=1,y=true)14;1/18(x=1,y=false)14;"
                      "7/36(x=2,y=true)14;7/18(x=2,y=false)14;]");
    release();
}

TEST(a_blocked_action_leaves_a_deadlock_that_earns_only_state_rewards) {
    assert_ok(explore("dtmc" PAIR));
    assert_choices(2, "[1(x=1,y=false)7;]");
    bool marks[5];
    xo_node label = {XO_NODE_LOCAL, .index = (uint32_t)model.variables.count + XO_PM_DEADLOCK};
    assert_ok(xo_pm_mark(marks, space, &label, ctx));
    ck_assert(!marks[0] && marks[1] && marks[2] && marks[3] && marks[4]);
    label.index = (uint32_t)model.variables.count + XO_PM_INITIAL;
    assert_ok(xo_pm_mark(marks, space, &label, ctx));
    ck_assert(marks[0] && !marks[1]);
    release();
}

TEST(updates_read_the_old_state_across_words) {
    assert_ok(
        explore("dtmc const B=2000000000; module m x:[-B..B] init -B; y:[-B..B] init 5;"
                "z:[-B..B] init B; [] true -> 1:(x'=y)&(y'=z)&(z'=x) + 0:(z'=z+1); endmodule"));
    ck_assert_uint_eq(xo_chain_state_count(xo_pm_chain(space)), 3);
    assert_choices(0, "[1(x=5,y=2000000000,z=-2000000000)0;]");
    release();
}

TEST(play_is_not_followed_past_a_halt) {
    assert_ok(explore_until("dtmc module m x:[0..9]; [] x=3 -> true; [] x<9 -> (x'=x+1); endmodule",
                            true));
    ck_assert_uint_eq(xo_chain_state_count(xo_pm_chain(space)), 4);
    assert_choices(3, "");
    release();
}

TEST(functions_of_variables_are_exact) {
    static const char *const cases[][2] = {
        {"mod(x,4)", "1"},          {"floor(x/2)", "-4"},      {"ceil(x/2)", "-3"},
        {"round(x/2)", "-3"},       {"pow(x,3)", "-343"},      {"pow(x/2,-2)", "4/49"},
        {"log(1-x,2)", "3"},        {"min(x/3,-2)", "-7/3"},   {"max(x/3,-2)", "-2"},
        {"-x/70<0.1 ? 1 : 2", "2"}, {"floor(log(-x,2))", "2"}, {"x*0.1+0.7=0 ? 0.5 : x", "1/2"},
    };
    for (size_t i = 0; i < XO_COUNT(cases); i++) {
        xo_text text = {0};
        xo_text_format(&text,
                       "dtmc module m x:[-7..0]; [] true -> true; endmodule"
                       " rewards true : (%s); endrewards",
                       cases[i][0]);
        assert_ok(explore(xo_text_string(&text)));
        xo_number value;
        xo_number_init(&value);
        assert_ok(
            xo_pm_value_at(&value, space, model.rewards.items[0].items.items[0].amount, 0, ctx));
        assert_fraction(&value, cases[i][1]);
        xo_number_clear(&value);
        xo_text_clear(&text);
        release();
    }
}

TEST(initial_states_are_those_that_a_plain_count_finds) {
    static const char *const signs[] = {"<", "<=", "=", "!=", ">=", ">"};
    for (int round = 0; round < rounds(100); round++) {
        const slong sign = random_between(0, 5);
        const slong bound = random_between(-6, 6);
        uint32_t expected = 0;
        for (slong x = -3; x <= 4; x++) {
            for (slong y = 0; y <= 5; y++) {
                const slong gap = (x > 0 ? x - y : x + y) - bound;
                const bool holds[] = {gap<0, gap <= 0, gap == 0, gap != 0, gap >= 0, gap> 0};
                expected += (holds[sign] || x * y == 4) && y % 3 != 2;
            }
        }
        xo_text text = {0};
        xo_text_format(&text,
                       "dtmc module m x:[-3..4]; y:[0..5]; [] true -> true; endmodule init"
                       " ((x>0 ? x-y : x+y) %s %ld | x*y=4) & !(mod(y,3)=2) endinit",
                       signs[sign], bound);
        assert_ok(explore(xo_text_string(&text)));
        ck_assert_uint_eq(xo_pm_initial_count(space), expected);
        xo_text_clear(&text);
        release();
    }
}

#define WIDE "dtmc module m x:[0..1000000000]; y:[0..1000000000]; [] true -> true; endmodule "

TEST(wide_ranges_are_pruned_or_refused_at_once) {
    assert_ok(explore(WIDE "init x+y=2 endinit"));
    ck_assert_uint_eq(xo_pm_initial_count(space), 3);
    release();
    assert_fails(explore(WIDE "init x>5 endinit"), XO_LIMIT, "limit");
    release();
    assert_fails(explore(WIDE "init x+y<0 endinit"), XO_INVALID, "no state");
    release();
    ck_assert_uint_lt(ctx->operations, 10000);
}

#define GRID "dtmc module m x:[-3..4]; y:[0..5]; b:bool; [] %s -> true; endmodule init %s endinit"

TEST(pruning_keeps_every_state_that_meets_the_init_condition) {
    enum { STATES = 8 * 6 * 2 };
    static const char *const conditions[] = {
        "x>0 => y-x>=2", "b <=> x+y<3",    "!(x!=y | b)",          "(b ? x : y-2) <= 1",
        "x*y=4 & !b",    "x/2 > y-3",      "mod(x,3)=1 & y>x",     "-x = min(y, 2)",
        "x<0 ? b : y=5", "floor(y/2) = x", "max(x,y) < 2 | x-y>2",
    };
    for (size_t i = 0; i < XO_COUNT(conditions); i++) {
        xo_text text = {0};
        xo_text_format(&text, GRID, conditions[i], "true");
        assert_ok(explore(text.bytes));
        bool marks[STATES];
        assert_ok(xo_pm_mark(marks, space, model.commands.items[0].guard, ctx));
        uint32_t expected = 0;
        for (size_t state = 0; state < STATES; state++) {
            expected += marks[state];
        }
        release();
        xo_text_clear(&text);
        xo_text_format(&text, GRID, "true", conditions[i]);
        assert_ok(explore(text.bytes));
        ck_assert_uint_eq(xo_pm_initial_count(space), expected);
        release();
        xo_text_clear(&text);
    }
}

TEST(a_guard_may_fail_at_a_value_that_is_never_reached) {
    assert_ok(explore("dtmc module m x:[0..3] init 3; [] 2/x<1 -> (x'=x-1); endmodule"));
    ck_assert_uint_eq(xo_chain_state_count(xo_pm_chain(space)), 2);
    release();
}

TEST(a_faulty_command_is_named_with_its_state) {
    static const char *const cases[][2] = {
        {"x=1 -> 0.5:true + x/4:true", "add up to 0.75"},
        {"x=1 -> 2*x:true + -x:true", "negative"},
        {"x=1 -> (x'=x+2)", "sets x to 3"},
        {"x=1 -> 1/(x-1):true", "zero"},
        {"1/(x-1)>0 -> true", "zero"},
        {"x=1 -> (x'=mod(1,x-1))", "mod"},
        {"x=1 -> (x'=pow(2,-x))", "exponent"},
        {"x=1 -> (x'=pow(x+1,64))", "limit"},
        {"x=1 -> (x'=pow(x+1,62))", "sets x to 4611686018427387904"},
        {"x=1 & x+9223372036854775807>0 -> true", "64 bits"},
        {"x=1 & (x+1)*4294967296*4294967296*0=0 -> true", "64 bits"},
        {"x=1 & -(-9223372036854775807-x)>0 -> true", "64 bits"},
        {"x=1 & floor(x*1e19)>0 -> true", "64 bits"},
        {"x=1 -> pow(x/2,0.5):true + 1-pow(x/3,0.5):true", "not shown to be 1"},
        {"x=1 -> pow(x/2,0.5):true + 1-pow(x/2,0.5)+1e-300:true", "not shown to be 1"},
        {"x=1 -> pow(2*x,0.5):true + 1-pow(2*x,0.5):true", "negative"},
    };
    for (size_t i = 0; i < XO_COUNT(cases); i++) {
        xo_text text = {0};
        xo_text_format(&text,
                       "dtmc module m x:[0..2]; b:bool; [] x=0 -> (x'=1);\n[] %s;\nendmodule",
                       cases[i][0]);
        ck_assert(!explore(xo_text_string(&text)));
        assert_has(ctx->failure.message, cases[i][1]);
        ck_assert_int_eq(ctx->failure.place.line, 2);
        assert_has(ctx->failure.place.within, "(x=1,b=false)");
        xo_text_clear(&text);
        release();
    }
}

#include "models/chain/solver.h"
#include "models/refine.h"
#include "tests/support/test.h"

static const xo_climb_total COST = {.kind = XO_TOTAL_COST};
static const xo_climb_total TRIES = {.kind = XO_TOTAL_TRIES};

/* The first method always gives a way up; the others have gaps and chances of 0. */
static xo_ladder random_ladder(slong lowest, slong top, size_t methods) {
    xo_ladder ladder = {.lowest = lowest};
    for (size_t i = 0; i < methods; i++) {
        xo_refine_method *method = XO_PUSH(ladder.methods);
        for (slong level = lowest; level < top;) {
            xo_refine_rule *rule = xo_refine_add_rule(method, level, level + random_between(0, 2));
            fmpq_set_si(rule->chance.fraction, random_between(i == 0, 6), 6);
            fmpq_set_si(rule->cost.fraction, random_between(0, 9), 2);
            rule->fall = (xo_fall){(xo_fall_kind)random_between(XO_FALL_STAY, XO_FALL_TO_LEVEL),
                                   random_between(lowest, level)};
            level = rule->last + random_between(1, i == 0 ? 1 : 2);
        }
    }
    return ladder;
}

static void ask_engine(xo_number *out, xo_chain_ask ask, const xo_climb *climb, uint32_t reward) {
    xo_chain chain;
    xo_climb_chain(&chain, climb, ctx);
    xo_solver *solver = xo_solver_new(&chain);
    const xo_chain_question question = {ask, (uint32_t)(climb->from - climb->lowest),
                                        .reward = reward};
    assert_ok(xo_chain_answer(out, solver, &question, ctx));
    ck_assert(xo_number_is_exact(out));
    xo_solver_free(solver);
    xo_chain_clear(&chain);
}

/* A method's uses are the cost when it costs 1 and the others nothing. */
static void price_only(xo_ladder *ladder, size_t method) {
    for (size_t i = 0; i < ladder->methods.count; i++) {
        for (size_t r = 0; r < ladder->methods.items[i].rules.count; r++) {
            xo_number_set_si(&ladder->methods.items[i].rules.items[r].cost, i == method);
        }
    }
}

TEST(closed_forms_agree_with_the_general_engine) {
    xo_number *x = xo_numbers_new(2);
    for (int round = 0; round < rounds(300); round++) {
        const slong lowest = random_between(0, 3);
        const slong to = lowest + random_between(1, 25);
        xo_ladder ladder = random_ladder(lowest, to, (size_t)random_between(1, 3));
        xo_climb climb = {0};
        assert_ok(xo_climb_choose(&climb, &ladder, random_between(lowest, to), to, ctx));
        for (int tries = 0; tries < 2; tries++) {
            const uint32_t reward = tries ? XO_STEPS : XO_CLIMB_COST;
            assert_ok(xo_climb_mean(x, &climb, tries ? TRIES : COST, ctx));
            ask_engine(x + 1, XO_ASK_MEAN, &climb, reward);
            ck_assert(xo_number_identical(x, x + 1));
            assert_ok(xo_climb_variance(x, &climb, tries ? TRIES : COST, ctx));
            ask_engine(x + 1, XO_ASK_VARIANCE, &climb, reward);
            ck_assert(xo_number_identical(x, x + 1));
        }
        const size_t last = ladder.methods.count - 1;
        assert_ok(xo_climb_mean(x, &climb, (xo_climb_total){XO_TOTAL_USES, last}, ctx));
        price_only(&ladder, last);
        ask_engine(x + 1, XO_ASK_MEAN, &climb, XO_CLIMB_COST);
        ck_assert(xo_number_identical(x, x + 1));
        xo_climb_clear(&climb);
        xo_ladder_clear(&ladder);
    }
    xo_numbers_free(x, 2);
}

/* Tries every method from the level up, and counts the plans that cost just `least`. */
static int count_best_plans(xo_climb *plan, const xo_ladder *ladder, slong level,
                            const xo_number *least) {
    int count = 0;
    if (level == plan->to) {
        xo_number cost;
        xo_number_init(&cost);
        ask_engine(&cost, XO_ASK_MEAN, plan, XO_CLIMB_COST);
        const int order = fmpq_cmp(cost.fraction, least->fraction);
        ck_assert_int_ge(order, 0);
        xo_number_clear(&cost);
        return order == 0;
    }
    for (size_t i = 0; i < ladder->methods.count; i++) {
        const xo_refine_rule *rule = xo_refine_rule_at(&ladder->methods.items[i], level);
        if (rule && !xo_number_is_zero(&rule->chance)) {
            plan->steps[level] = (xo_climb_step){i, rule, xo_refine_fall(ladder, rule, level)};
            count += count_best_plans(plan, ladder, level + 1, least);
        }
    }
    return count;
}

TEST(no_plan_beats_the_best_mix) {
    enum { TOP = 5 };
    xo_number least;
    xo_number_init(&least);
    for (int round = 0; round < rounds(60); round++) {
        xo_ladder ladder = random_ladder(0, TOP, 3);
        xo_climb_step steps[TOP];
        xo_climb plan = {.from = random_between(0, TOP - 1), .to = TOP, .steps = steps};
        xo_climb best = {0};
        assert_ok(xo_climb_choose(&best, &ladder, plan.from, TOP, ctx));
        assert_ok(xo_climb_mean(&least, &best, COST, ctx));
        ck_assert_int_ge(count_best_plans(&plan, &ladder, 0, &least), 1);
        xo_climb_clear(&best);
        xo_ladder_clear(&ladder);
    }
    xo_number_clear(&least);
}

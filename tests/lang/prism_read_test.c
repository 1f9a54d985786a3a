#include "lang/prism/model.h"
#include "tests/support/test.h"

#include <string.h>

#define WALK "module m x : [0..3]; b : bool; [go] x<3 -> (x'=x+1); endmodule "
#define PAID WALK "rewards true : 1; endrewards rewards \"cost\" [go] b : x/2; endrewards "

static xo_source sources[3];
static xo_pm_model model;

static void forget(void) {
    xo_pm_model_clear(&model);
    for (size_t i = 0; i < XO_COUNT(sources); i++) {
        xo_source_clear(&sources[i]);
    }
}

static bool load(const char *text, const char *properties, const char *constants) {
    const char *const texts[] = {text, properties, constants};
    const char *const names[] = {"model", "properties", "--const"};
    forget();
    for (size_t i = 0; i < XO_COUNT(sources); i++) {
        assert_ok(xo_source_from_text(&sources[i], names[i], texts[i], strlen(texts[i]), ctx));
    }
    const xo_pm_input input = {&sources[0], &sources[1], 1, &sources[2], .constant_count = 1};
    return xo_pm_read(&model, &input, ctx);
}

static const xo_pm_property *property(const char *text) {
    assert_ok(load(PAID, text, ""));
    ck_assert_uint_eq(model.properties.count, 1);
    return &model.properties.items[0];
}

static const xo_pm_query *query_of(const xo_node *node) {
    ck_assert_int_eq(node->kind, XO_NODE_QUERY);
    return &model.queries.items[node->index];
}

static bool is_literal(const xo_node *node, slong value) {
    return node->kind == XO_NODE_NUMBER ? fmpq_cmp_si(node->number->fraction, value) == 0
                                        : node->kind == XO_NODE_TRUTH && node->index == value;
}

TEST(operators_bind_and_fold_as_the_manual_says) {
    static const struct {
        const char *text;
        slong value;
    } cases[] = {
        {"1+2*3", 7},
        {"10-3-2", 5},
        {"-2^2", 4},
        {"2^3^2", 512},
        {"(2^3)^2", 64},
        {"2^-1^2", 2},
        {"min(4)+max(2)", 6},
        {"2*3^2", 18},
        {"!1=2", 1},
        {"!true|true", 1},
        {"true|true&false", 1},
        {"1<2=2<3", 1},
        {"false=>true=>false", 1},
        {"false=>true<=>false", 1},
        {"true|true<=>false", 0},
        {"false?1:false?2:3", 3},
        {"min(4,2,3)", 2},
        {"max(1,2,5,3)", 5},
        {"floor(-1.5)", -2},
        {"ceil(13.5)", 14},
        {"round(-1.5)", -1},
        {"round(2.5)", 3},
        {"mod(-1,5)", 4},
        {"func(pow,2,8)", 256},
        {"ceil(log(9,2))", 4},
        {"floor(log(8,2))", 3},
        {"0.1+0.2=0.3", 1},
        {"0>0 ? floor(1/0) : 6", 6},
        {"false & 1/0>1", 0},
    };
    for (size_t i = 0; i < XO_COUNT(cases); i++) {
        const xo_pm_property *read = property(cases[i].text);
        ck_assert_msg(read->type != XO_PM_REAL && is_literal(read->root, cases[i].value), "%s",
                      cases[i].text);
    }
    assert_fraction(property("22/7")->root->number, "22/7");
    assert_fraction(property("4/2")->root->number, "2");
    assert_fraction(property("2.5e-3 + .5")->root->number, "201/400");
    assert_fraction(property("pow(9.0, 0.5)")->root->number, "3");
    assert_fraction(property("true ? 1 : 0.5")->root->number, "1");
    ck_assert_int_eq(property("true ? x : 0.5")->type, XO_PM_REAL);
    forget();
}

TEST(constants_come_in_any_order) {
    assert_ok(
        load("const a = c+1; const int c = 2*N; const N; const double p; const bool on;\n"
             "probabilistic global g : [-N..a] init c; // a comment\n"
             "module m y : bool init on; [] y -> p : true + 1-p : (g'=0) & (y'=!y); endmodule",
             "", "N=max(1,3),p=1/3,on=true"));
    ck_assert(!model.has_choices);
    const xo_pm_variable *variables = model.variables.items;
    ck_assert(variables[0].low == -3 && variables[0].high == 7 && variables[0].initial == 6);
    ck_assert_int_eq(variables[1].initial, 1);
    const xo_pm_update *updates = model.commands.items[0].updates.items;
    assert_fraction(updates[1].chance->number, "2/3");
    ck_assert(updates[0].assignments.count == 0 && updates[1].assignments.count == 2);
    forget();
}

TEST(renaming_swaps_at_once_and_reaches_into_formulas) {
    assert_ok(load("const K=1; const L=2; formula ahead = x>y;\n"
                   "module two = one [x=y, y=x, a=b, K=L] endmodule\n"
                   "module one x : [0..K]; [a] ahead -> (x'=K); endmodule init x=y endinit",
                   "ahead", ""));
    ck_assert(model.has_choices && model.initial != NULL);
    for (size_t i = 0; i < 2; i++) {
        const xo_pm_command *command = &model.commands.items[i];
        const xo_pm_assignment *assignment = command->updates.items[0].assignments.items;
        ck_assert_str_eq(model.variables.items[i].name, i == 0 ? "y" : "x");
        ck_assert_str_eq(model.actions.items[command->action], i == 0 ? "b" : "a");
        ck_assert_int_eq(command->guard->children[0]->index, (slong)i);
        ck_assert_int_eq(command->guard->children[1]->index, 1 - (slong)i);
        ck_assert(assignment->variable == i && is_literal(assignment->value, 2 - (slong)i));
    }
    ck_assert_int_eq(model.properties.items[0].root->children[0]->index, 1);
    forget();
}

TEST(queries_keep_their_paths_and_bounds) {
    static const struct {
        const char *text;
        xo_pm_path path;
        int sense;
        slong least, most, rewards;
    } cases[] = {
        {"P=?[F b]", XO_PM_UNTIL, 0, 0, -1, 0},
        {"Pmin=?[b U<=2+3 x=1]", XO_PM_UNTIL, -1, 0, 5, 0},
        {"Pmax=?[G<5 (b)]", XO_PM_ALWAYS, 1, 0, 4, 0},
        {"P>=0.5[F>2 !b]", XO_PM_UNTIL, 0, 3, -1, 0},
        {"P=?[F>=2 b]", XO_PM_UNTIL, 0, 2, -1, 0},
        {"P=?[F[2,4] b]", XO_PM_UNTIL, 0, 2, 4, 0},
        {"const T=3; P=?[F=T b]", XO_PM_UNTIL, 0, 3, 3, 0},
        {"P=?[X P<1[F \"deadlock\"]]", XO_PM_NEXT, 0, 0, -1, 0},
        {"R{\"cost\"}max=?[F b]", XO_PM_EARNED, 1, 0, -1, 1},
        {"R{2}<7[C<=9]", XO_PM_CUMULATIVE, 0, 0, 9, 1},
        {"Rmin=?[S]", XO_PM_RATE, -1, 0, -1, 0},
        {"Tmax=?[F b]", XO_PM_EARNED, 1, 0, -1, XO_PM_STEPS},
        {"S=?[b]", XO_PM_STEADY, 0, 0, -1, 0},
    };
    for (size_t i = 0; i < XO_COUNT(cases); i++) {
        const xo_pm_query *query = query_of(property(cases[i].text)->root);
        ck_assert_msg(query->path == cases[i].path && query->sense == cases[i].sense &&
                          query->least_steps == cases[i].least &&
                          query->most_steps == cases[i].most && query->rewards == cases[i].rewards,
                      "%s", cases[i].text);
    }
    assert_fraction(query_of(property("P>1/3[F b]")->root)->threshold, "1/3");
    ck_assert_int_eq(property("filter(count, b)")->type, XO_PM_INT);
    const xo_node *label = property("filter(max, x, \"init\")")->root->children[1];
    ck_assert(label->kind == XO_NODE_LOCAL &&
              label->index == model.variables.count + XO_PM_INITIAL);
    ck_assert_int_eq(property("P=?[F b {x=1}{min}]")->root->index, XO_PM_FILTER_MIN);
    ck_assert_int_eq(property("P=?[F b {x=1}{min}{max}]")->root->index, XO_PM_FILTER_RANGE);
    forget();
}

TEST(a_properties_file_has_names_and_definitions) {
    assert_ok(load(WALK,
                   "\"rest\": 1-\"top\"\nconst k; formula f = x=k; label \"end\" = f;\n"
                   "\"top\": P=? [ F \"end\" ];\nb ? \"end\" : // why\n  false\n"
                   "\"end\": P>0 [ F \"end\" ]",
                   "k=3"));
    const xo_pm_property *items = model.properties.items;
    ck_assert_uint_eq(model.properties.count, 4);
    ck_assert_str_eq(items[0].text, "rest");
    ck_assert(is_literal(query_of(items[0].root->children[1])->right->children[1], 3));
    ck_assert_str_eq(items[2].text, "b ? \"end\" : false");
    ck_assert_int_eq(query_of(items[3].root)->right->kind, XO_NODE_COMPARE);
    forget();
}

TEST(bad_input_is_named) {
    static const char *const cases[][4] = {
        {"ctmc " WALK, "", "", "(ctmc) is not supported"},
        {WALK "system m endsystem", "", "", "endsystem"},
        {WALK "formula f = b; module n = m [x=y, b=c, f=c] endmodule", "", "", "formula f"},
        {"module m x : clock; endmodule", "", "", "(clock) is not supported"},
        {"dtmc", "", "", "no module"},
        {"module m x : [1..0]; endmodule", "", "", "empty"},
        {"module m x : [0..1] init 2; endmodule", "", "", "outside its range"},
        {"module m x : [0..1] init 1; endmodule init true endinit", "", "", "endinit"},
        {"module m x : [0..4/2]; endmodule", "", "", "an int is needed"},
        {WALK "module n [] true -> (x'=0); endmodule", "", "", "belongs to m"},
        {"global g : bool; module m [a] true -> (g'=g); endmodule", "", "", "the global g"},
        {"module m x : bool; [] x -> (x'=x) & (x'=x); endmodule", "", "", "twice"},
        {WALK "module n = m [x=y] endmodule", "", "", "rename the variable b"},
        {"module m = n [x=y] endmodule module n = m [x=y] endmodule", "", "", "circle"},
        {WALK "rewards [og] true : 1; endrewards", "", "", "action og"},
        {WALK "const x = 1;", "", "", "already declared"},
        {WALK "const N; const M = N;", "", "", "N has no value"},
        {WALK "const N;", "", "N=1,N=2", "twice"},
        {WALK "const N;", "", "M=1", "M is unknown"},
        {WALK "const N;", "", "N=0.5", "an int is needed"},
        {WALK "const N=1;", "", "N=1", "already has a value"},
        {WALK "const a = c; const c = a;", "", "", "itself"},
        {WALK "formula f = f+1;", "", "", "itself"},
        {WALK "const a = x;", "", "", "depends on the state"},
        {WALK "const double a = 1+1/0;", "", "", "zero"},
        {WALK "const double a = pow(0.5, 0.5);", "P>a[F b]", "", "irrational"},
        {WALK "const a = pow(2, 0.5);", "", "", "an int is needed"},
        {WALK, "max(b)", "", "a number is needed"},
        {WALK "const a = 2^63;", "", "", "limit"},
        {WALK "const a = 9^(9^18);", "", "", "limit"},
        {WALK "const a = 2^-1;", "", "", "negative power"},
        {WALK "const a = mod(1, 0);", "", "", "divisor"},
        {WALK, "\"a\": \"a\"", "", "itself"},
        {WALK, "x & b", "", "a bool is needed"},
        {WALK, "floor(1, 2)", "", "1 argument"},
        {WALK, "P=?[(F b) & (F x=1)]", "", "LTL"},
        {WALK, "P=?[(F b) U b]", "", "LTL"},
        {WALK, "P=?[G b W b]", "", "LTL"},
        {PAID, "R=?[!(F b)]", "", "expected F"},
        {WALK, "P=?[F G b]", "", "LTL"},
        {WALK, "P=?[b U b U b]", "", "LTL"},
        {WALK, "P=?[F^{rew{1}<=2} b]", "", "reward bound"},
        {WALK, "E[F b]", "", "(E) is not supported"},
        {WALK, "multi(P>0[F b])", "", "(multi) is not supported"},
        {WALK, "P>2[F b]", "", "0 to 1"},
        {WALK, "P=?[F[3,2] b]", "", "no number of steps"},
        {WALK, "P=?[F<=T b]", "", "T is unknown"},
        {WALK, "R=?[F b]", "", "no rewards"},
        {PAID, "R=?[I=2]", "", "I=k"},
        {PAID, "R{3}=?[S]", "", "1 to 2"},
    };
    for (size_t i = 0; i < XO_COUNT(cases); i++) {
        ck_assert_msg(!load(cases[i][0], cases[i][1], cases[i][2]), "%s", cases[i][3]);
        assert_has(ctx->failure.message, cases[i][3]);
        ck_assert_int_eq(ctx->failure.place.line, 1);
    }
    forget();
}

TEST(a_slip_has_a_place_and_a_suggestion) {
    assert_fails(load("module m count : bool;\n[] cuont -> true; endmodule", "", ""), XO_INVALID,
                 "cuont");
    ck_assert(ctx->failure.place.line == 2 && ctx->failure.place.column == 4);
    ck_assert_str_eq(ctx->failure.cure, "did you mean count?");
    assert_fails(load(WALK, "x==1", ""), XO_INVALID, "expression");
    assert_has(ctx->failure.cure, "not ==");
    assert_fails(load(WALK "label \"done\" = b;", "P=?[F done]", ""), XO_INVALID, "done");
    ck_assert_str_eq(ctx->failure.cure, "did you mean \"done\"?");
    forget();
}

TEST(huge_expressions_meet_a_limit) {
    const char *const pieces[] = {"(", "-", "x+", "b?1:"};
    xo_text text = {0};
    for (size_t i = 0; i < XO_COUNT(pieces); i++) {
        for (int j = 0; j <= XO_MOST_PRISM_HEIGHT; j++) {
            xo_text_add(&text, pieces[i]);
        }
        assert_fails(load(WALK, xo_text_string(&text), ""), XO_LIMIT, "limit");
        xo_text_clear(&text);
    }
    xo_text_add(&text, WALK "formula f0 = x;");
    for (int i = 0; i < 80; i++) {
        xo_text_format(&text, "formula f%d = f%d + f%d;", i + 1, i, i);
    }
    assert_fails(load(xo_text_string(&text), "f80", ""), XO_LIMIT, "written out");
    xo_text_clear(&text);
    forget();
}

TEST(text_cut_short_is_read_or_has_a_placed_error) {
    const char *const whole[] = {
        "const N; formula f = x<N; " PAID "module n = m [x=y, b=c] endmodule init f endinit",
        "\"a\": filter(min, R{\"cost\"}max=? [ F P>0.1 [ b U[1,2] f {b} ] ], b ? f : \"init\")",
        "N=(1+2)"};
    for (size_t part = 0; part < XO_COUNT(whole); part++) {
        for (size_t length = 0; length <= strlen(whole[part]); length++) {
            char *cut = xo_string_slice(whole[part], length);
            const bool ok = load(part == 0 ? cut : whole[0], part == 1 ? cut : whole[1],
                                 part == 2 ? cut : whole[2]);
            ck_assert_msg(ok || (whole[part][length] != '\0' && ctx->failure.place.line == 1), "%s",
                          cut);
            xo_free(cut);
        }
    }
    forget();
}
